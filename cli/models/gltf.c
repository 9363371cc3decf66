// Reads glTF 2, as JSON or GLB. Each node of the scene that has a mesh is a part, or one for each instance.
//
// It follows the Khronos specification of glTF 2.0 and of each extension. Transforms stay in double.
#include "models/readers.h"

#include "models/binary.h"
#include "models/child_process.h"
#include "models/gltf_mesh.h"
#include "shell/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

// Those that are read, and the starts of those that have no bearing on the shape.
static const char *const READ[] = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                   "EXT_meshopt_compression", GLTF_DRACO};
static const char *const LOOKS[] = {"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_",
                                    "KHR_lights_",    "EXT_lights_",  "KHR_technique"};

typedef struct node_state {
    placement where; // In the scene.
    bool has_parent, is_placed, is_in_scene;
} node_state;

typedef struct gltf_reader {
    gltf_document document;
    const model_file *file;
    model *scene;
    bool may_use_draco;
    node_state *nodes;
    size_t
        *plain_meshes; // For each mesh, 1 more than its number in the model with no skin and its own weights.
    size_t *waiting, waiting_count;
} gltf_reader;

static size_t word_at(text_span bytes, size_t offset) {
    return (size_t)decode_number(bytes.text + offset, (number_type){NUMBER_UNSIGNED, 4}, false);
}

static bool is_glb(text_span bytes) {
    return bytes.size >= GLB_HEADER_BYTES && memcmp(bytes.text, "glTF", 4) == 0;
}

static bool split_glb(text_span bytes, const char *name, text_span *json, text_span *binary) {
    place where = {.file = name};
    if (word_at(bytes, 4) != 2)
        return report_error_at(where, "it says that it is GLB of version %zu; only 1 and 2 are read",
                               word_at(bytes, 4));
    size_t end = word_at(bytes, 8) < bytes.size ? word_at(bytes, 8) : bytes.size;
    *json = (text_span){"", 0};
    for (size_t start = GLB_HEADER_BYTES; start + CHUNK_HEADER_BYTES <= end;) {
        text_span chunk = {bytes.text + start + CHUNK_HEADER_BYTES, word_at(bytes, start)};
        if (chunk.size > bytes.size - start - CHUNK_HEADER_BYTES)
            return report_error_at(where, "a chunk reaches past the end of the file, which is cut short");
        if (memcmp(chunk.text - 4, "JSON", 4) == 0 && json->size == 0)
            *json = chunk;
        if (memcmp(chunk.text - 4, "BIN", 4) == 0 && !binary->text)
            *binary = chunk;
        start += CHUNK_HEADER_BYTES + chunk.size;
    }
    return true;
}

static json_t *parse(text_span bytes, const char *name, text_span *binary) {
    text_span text = bytes;
    if (is_glb(bytes) && !split_glb(bytes, name, &text, binary))
        return NULL;
    char *checked = copy_as_utf8(skip_byte_order_mark(text));
    json_error_t error;
    json_t *root = json_loads(checked, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    free(checked);
    if (!root)
        report_error_at((place){.file = name, .line = error.line > 0 ? (size_t)error.line : 0},
                        "the JSON of this glTF is damaged: %s", quote(error.text).text);
    return root;
}

static bool lists_extension(const json_t *root, const char *list, const char *name) {
    const json_t *names = json_object_get(root, list);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_is_string(json_array_get(names, i)) &&
            strcmp(json_string_value(json_array_get(names, i)), name) == 0)
            return true;
    return false;
}

static bool is_understood(const char *extension) {
    for (size_t i = 0; i < sizeof READ / sizeof *READ; i++)
        if (strcmp(extension, READ[i]) == 0)
            return true;
    for (size_t i = 0; i < sizeof LOOKS / sizeof *LOOKS; i++)
        if (strncmp(extension, LOOKS[i], strlen(LOOKS[i])) == 0)
            return true;
    return false;
}

static bool check_extensions(gltf_document *document) {
    const json_t *required = gltf_member(document, document->root, "extensionsRequired", JSON_ARRAY);
    // This one moves the whole scene, whether or not it is listed as required.
    const char *unread = gltf_extension(document, document->root, "CESIUM_RTC") ? "CESIUM_RTC" : NULL;
    for (size_t i = 0; !unread && i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        unread = !name ? "" : is_understood(name) ? NULL : name;
    }
    if (unread)
        gltf_fail(document, "it needs the extension %s, which is not read; export it without that",
                  quote(unread).text);
    return !document->has_failed;
}

static placement placement_of_columns(const double matrix[16]) {
    placement where;
    for (int i = 0; i < 12; i++)
        where.rows[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
    return where;
}

// Dividing by the squared length makes a rounded quaternion a pure turn, and a quarter turn exact.
static placement compose(const double translation[3], const double rotation[4], const double scale[3]) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double square = (x * x + y * y) + (z * z + w * w);
    double turn[3][3] = {{(w * w - y * y) + (x * x - z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
                         {2 * (x * y + w * z), (w * w - z * z) + (y * y - x * x), 2 * (y * z - w * x)},
                         {2 * (x * z - w * y), 2 * (y * z + w * x), (w * w - x * x) + (z * z - y * y)}};
    placement where;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            where.rows[row][column] =
                (square > 0 ? turn[row][column] / square : row == column) * scale[column];
        where.rows[row][3] = translation[row];
    }
    return where;
}

static placement local_placement(gltf_document *document, const json_t *node) {
    double matrix[16], translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    gltf_numbers(document, node, "translation", translation, 3);
    gltf_numbers(document, node, "rotation", rotation, 4);
    gltf_numbers(document, node, "scale", scale, 3);
    placement composed = compose(translation, rotation, scale);
    if (!gltf_numbers(document, node, "matrix", matrix, 16))
        return composed;
    placement given = placement_of_columns(matrix);
    if (!is_in_place(&composed) && !is_in_place(&given))
        gltf_fail(document,
                  "a node has both a matrix and a translation, rotation or scale; keep one of them");
    return is_in_place(&given) ? composed : given;
}

// GLTF_ABSENT after an error.
static size_t node_in_list(gltf_document *document, const json_t *list, size_t position) {
    size_t index = gltf_as_whole(document, json_array_get(list, position), "a node's index", GLTF_ABSENT);
    return gltf_item(document, "nodes", index) && !document->has_failed ? index : GLTF_ABSENT;
}

static const json_t *children_of(gltf_document *document, size_t node) {
    return gltf_member(document, gltf_item(document, "nodes", node), "children", JSON_ARRAY);
}

// All of them, as a joint need not be in the scene. Those in a loop are left unplaced.
static bool place_nodes(gltf_reader *reader) {
    gltf_document *document = &reader->document;
    size_t count = gltf_count(document, "nodes");
    for (size_t node = 0; node < count; node++) {
        const json_t *children = children_of(document, node);
        for (size_t i = 0; i < json_array_size(children); i++) {
            size_t child = node_in_list(document, children, i);
            if (child == GLTF_ABSENT || reader->nodes[child].has_parent)
                return gltf_fail(document, "nodes[%zu] has two parents, but nodes must form trees", child);
            reader->nodes[child].has_parent = true;
        }
        reader->nodes[node].where = local_placement(document, gltf_item(document, "nodes", node));
    }
    for (size_t node = 0; node < count; node++)
        if (!reader->nodes[node].has_parent)
            reader->waiting[reader->waiting_count++] = node;
    while (!document->has_failed && reader->waiting_count > 0) {
        size_t node = reader->waiting[--reader->waiting_count];
        reader->nodes[node].is_placed = true;
        const json_t *children = children_of(document, node);
        for (size_t i = 0; i < json_array_size(children); i++) {
            size_t child = reader->waiting[reader->waiting_count++] = node_in_list(document, children, i);
            reader->nodes[child].where =
                place_within(&reader->nodes[node].where, &reader->nodes[child].where);
        }
    }
    for (size_t node = 0; node < count; node++)
        if (!reader->nodes[node].is_placed)
            return gltf_fail(document, "nodes[%zu] lies in or below a loop, but nodes must form trees", node);
    return !document->has_failed;
}

static placement *place_joints(gltf_reader *reader, size_t index, size_t *count) {
    gltf_document *document = &reader->document;
    const json_t *skin = gltf_item(document, "skins", index),
                 *nodes = gltf_member(document, skin, "joints", JSON_ARRAY);
    size_t accessor = gltf_whole(document, skin, "inverseBindMatrices", GLTF_ABSENT);
    gltf_array unbinding = accessor == GLTF_ABSENT ? (gltf_array){0} : gltf_accessor(document, accessor, 16);
    *count = json_array_size(nodes);
    if (accessor != GLTF_ABSENT && unbinding.count < *count)
        gltf_fail(document, "skins[%zu] has %zu joints, but %zu inverse bind matrices", index, *count,
                  unbinding.count);
    placement *joints = allocate(*count, sizeof *joints);
    for (size_t i = 0; i < *count && gltf_spend(document, 1); i++) {
        size_t node = node_in_list(document, nodes, i);
        placement unbind = unbinding.values ? placement_of_columns(&unbinding.values[16 * i]) : IN_PLACE;
        if (node != GLTF_ABSENT)
            joints[i] = place_within(&reader->nodes[node].where, &unbind);
    }
    return joints;
}

static void add_part(gltf_reader *reader, const char *name, size_t mesh, const placement *where) {
    if (reader->scene->part_count == MAX_MODEL_PARTS)
        gltf_fail(&reader->document, "it has more than %d parts", MAX_MODEL_PARTS);
    if (gltf_spend(&reader->document, sizeof(model_part) / sizeof(double) + strlen(name) / sizeof(double)))
        model_add_part(reader->scene, (text_span){name, strlen(name)}, mesh, where);
}

static void add_instances(gltf_reader *reader, const json_t *instancing, const char *name, size_t mesh,
                          const placement *where) {
    static const char *const NAMES[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const double DEFAULTS[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    gltf_document *document = &reader->document;
    const json_t *attributes = gltf_member(document, instancing, "attributes", JSON_OBJECT);
    gltf_array arrays[3] = {{0}};
    size_t count = GLTF_ABSENT;
    for (size_t k = 0; k < 3; k++) {
        size_t accessor = gltf_whole(document, attributes, NAMES[k], GLTF_ABSENT);
        if (accessor == GLTF_ABSENT)
            continue;
        arrays[k] = gltf_accessor(document, accessor, k == 1 ? 4 : 3);
        if (count != GLTF_ABSENT && count != arrays[k].count)
            gltf_fail(document, "the attributes of EXT_mesh_gpu_instancing differ in their counts");
        count = arrays[k].count;
    }
    if (count == GLTF_ABSENT)
        gltf_fail(document, "EXT_mesh_gpu_instancing has no TRANSLATION, ROTATION or SCALE");
    for (size_t i = 0; !document->has_failed && i < count; i++) {
        const double *values[3];
        for (size_t k = 0; k < 3; k++)
            values[k] = arrays[k].values ? &arrays[k].values[i * arrays[k].width] : DEFAULTS[k];
        placement instance = compose(values[0], values[1], values[2]), both = place_within(where, &instance);
        add_part(reader, name, mesh, &both);
    }
}

static const char *name_of(const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "name"));
    return name && *name ? name : NULL;
}

static void add_node(gltf_reader *reader, size_t index) {
    gltf_document *document = &reader->document;
    const json_t *node = gltf_item(document, "nodes", index);
    size_t source = gltf_whole(document, node, "mesh", GLTF_ABSENT),
           skin = gltf_whole(document, node, "skin", GLTF_ABSENT);
    const json_t *mesh = source == GLTF_ABSENT ? NULL : gltf_item(document, "meshes", source);
    if (!mesh)
        return;
    const json_t *instancing = gltf_extension(document, node, "EXT_mesh_gpu_instancing");
    if (instancing && skin != GLTF_ABSENT)
        gltf_fail(document, "nodes[%zu] has both a skin and EXT_mesh_gpu_instancing; export it without one",
                  index);
    gltf_pose pose = {gltf_member(document, node, "weights", JSON_ARRAY),
                      .node = &reader->nodes[index].where};
    placement *joints = skin == GLTF_ABSENT ? NULL : place_joints(reader, skin, &pose.joint_count);
    pose.joints = joints;
    size_t unshared = 0, *number = joints || pose.weights ? &unshared : &reader->plain_meshes[source];
    if (*number == 0 &&
        gltf_add_mesh(document, source, &pose, reader->file, reader->may_use_draco, reader->scene))
        *number = reader->scene->mesh_count;
    free(joints);
    char made_up[32];
    snprintf(made_up, sizeof made_up, "nodes[%zu]", index);
    const char *name = name_of(node) ? name_of(node) : name_of(mesh) ? name_of(mesh) : made_up;
    if (instancing)
        add_instances(reader, instancing, name, *number - 1, pose.node);
    else
        add_part(reader, name, *number - 1, skin == GLTF_ABSENT ? pose.node : &IN_PLACE);
}

// So that the first comes out first.
static void await_nodes(gltf_reader *reader, const json_t *list) {
    for (size_t i = json_array_size(list); i-- > 0;) {
        size_t node = node_in_list(&reader->document, list, i);
        if (node == GLTF_ABSENT || reader->nodes[node].is_in_scene) {
            gltf_fail(&reader->document, "nodes[%zu] is in the scene twice, but nodes must form trees", node);
            return;
        }
        reader->nodes[node].is_in_scene = true;
        reader->waiting[reader->waiting_count++] = node;
    }
}

static bool add_scene(gltf_reader *reader) {
    gltf_document *document = &reader->document;
    if (gltf_count(document, "scenes") == 0)
        return gltf_fail(document, "it has no scene, so nothing in it has a place; export it with one");
    const json_t *scene = gltf_item(document, "scenes", gltf_whole(document, document->root, "scene", 0));
    await_nodes(reader, gltf_member(document, scene, "nodes", JSON_ARRAY));
    while (!document->has_failed && reader->waiting_count > 0) {
        size_t node = reader->waiting[--reader->waiting_count];
        add_node(reader, node);
        await_nodes(reader, children_of(document, node));
    }
    return !document->has_failed;
}

static bool read_document(gltf_reader *reader, const json_t *root) {
    gltf_document *document = &reader->document;
    gltf_open(document, reader->scene, root, reader->file->bytes.size);
    reader->nodes = allocate(gltf_count(document, "nodes"), sizeof *reader->nodes);
    reader->waiting = allocate(gltf_count(document, "nodes"), sizeof *reader->waiting);
    reader->plain_meshes = allocate(gltf_count(document, "meshes"), sizeof *reader->plain_meshes);
    reader->scene->frame = (model_frame){.unit = METRE, .axes = Y_UP};
    bool succeeded = check_extensions(document) && gltf_protect_files(document) && place_nodes(reader) &&
                     add_scene(reader);
    free(reader->nodes);
    free(reader->waiting);
    free(reader->plain_meshes);
    gltf_close(document);
    return succeeded;
}

static bool read_with_draco(model_file *file, model *scene) {
    gltf_reader reader = {.file = file, .scene = scene, .may_use_draco = true};
    json_t *root = parse(file->bytes, scene->file, &reader.document.binary_chunk);
    bool succeeded = root && read_document(&reader, root);
    json_decref(root);
    return succeeded;
}

// In version 1, these are objects.
static bool is_version_1(const json_t *root) {
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    return json_is_object(json_object_get(root, "meshes")) && !(version && *version == '2');
}

bool read_gltf(model_file *file, model *scene) {
    if (is_glb(file->bytes) && word_at(file->bytes, 4) == 1)
        return read_with_assimp(file, scene);
    gltf_reader reader = {.file = file, .scene = scene};
    json_t *root = parse(file->bytes, scene->file, &reader.document.binary_chunk);
    if (!root)
        return false;
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    bool succeeded = false;
    if (is_version_1(root))
        succeeded = read_with_assimp(file, scene);
    else if (!version || *version != '2')
        report_error_at((place){.file = scene->file},
                        "this JSON is no glTF 2, whose asset has the version \"2.0\"");
    else if (lists_extension(root, "extensionsUsed", GLTF_DRACO) ||
             lists_extension(root, "extensionsRequired", GLTF_DRACO))
        succeeded = read_in_child_process("Draco", read_with_draco, file, scene);
    else
        succeeded = read_document(&reader, root);
    json_decref(root);
    return succeeded;
}
