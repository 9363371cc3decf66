// Reads a primitive's vertices, adds the morph targets to them, blends their joints, and lists the triangles.
#include "models/gltf_mesh.h"

#include "models/draco.h"
#include "models/mesh_draft.h"
#include "models/vector.h"
#include "shell/memory.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

// A morph target's displacements and its weight, or four joints for each vertex and their weights.
typedef struct influence {
    gltf_array data, weights;
    double weight;
} influence;

typedef struct primitive {
    gltf_document *document;
    const gltf_pose *pose;
    const json_t *object, *attributes;
    place where;
    struct draco_mesh *packed;
    const json_t *packed_ids;
    double **owned;
    size_t owned_count, owned_capacity;

    gltf_array positions, indices, uvs;
    double uv_map[2][3];
    influence *influences; // The morph targets, then the sets of joints.
    size_t target_count, influence_count, influence_capacity;
} primitive;

static gltf_array own_array(primitive *piece, size_t count, size_t width) {
    piece->owned = reserve(piece->owned, &piece->owned_capacity, piece->owned_count + 1, sizeof(double *));
    piece->owned[piece->owned_count] = allocate(count * width, sizeof(double));
    piece->document->numbers_left += 2 * count * width;
    return (gltf_array){piece->owned[piece->owned_count++], count, width};
}

static gltf_array check_count(primitive *piece, gltf_array array, const char *name) {
    if (piece->positions.values && array.count != piece->positions.count)
        gltf_fail(piece->document, "a primitive has %zu vertices, but its %s has %zu", piece->positions.count,
                  name, array.count);
    return array;
}

// It has no values if it is absent.
static gltf_array read_attribute(primitive *piece, const char *name, size_t width) {
    gltf_document *document = piece->document;
    size_t accessor = gltf_whole(document, piece->attributes, name, GLTF_ABSENT);
    size_t id = gltf_whole(document, piece->packed_ids, name, GLTF_ABSENT);
    if (accessor == GLTF_ABSENT || document->has_failed)
        return (gltf_array){0};
    if (id == GLTF_ABSENT)
        return check_count(piece, gltf_accessor(document, accessor, width), name);
    gltf_array array = own_array(piece, draco_vertex_count(piece->packed), width);
    if (!draco_get_attribute(piece->packed, id, width, array.values))
        gltf_fail(document, "the " GLTF_DRACO " data of a primitive has no fitting %s", name);
    gltf_normalize(document, accessor, &array);
    return check_count(piece, array, name);
}

static void unpack_draco(primitive *piece, const json_t *packing) {
    gltf_document *document = piece->document;
    text_span bytes = gltf_view(document, gltf_whole(document, packing, "bufferView", GLTF_ABSENT));
    piece->packed = document->has_failed ? NULL : draco_decode(bytes.text, bytes.size);
    if (!piece->packed) {
        gltf_fail(document, "the " GLTF_DRACO " data of a primitive is damaged");
        return;
    }
    piece->packed_ids = gltf_member(document, packing, "attributes", JSON_OBJECT);
    piece->indices = own_array(piece, draco_corner_count(piece->packed), 1);
    draco_get_corners(piece->packed, piece->indices.values);
}

static void add_influence(primitive *piece, influence added) {
    piece->influences =
        reserve(piece->influences, &piece->influence_capacity, piece->influence_count + 1, sizeof added);
    piece->influences[piece->influence_count++] = added;
}

static void read_targets(primitive *piece, const json_t *weights) {
    gltf_document *document = piece->document;
    const json_t *targets = gltf_member(document, piece->object, "targets", JSON_ARRAY);
    for (size_t i = 0; json_array_size(weights) > 0 && i < json_array_size(targets); i++) {
        const json_t *weight = json_array_get(weights, i);
        if (!json_is_number(weight))
            gltf_fail(document, "'weights' must have a number for each of the %zu morph targets",
                      json_array_size(targets));
        size_t accessor = gltf_whole(document, json_array_get(targets, i), "POSITION", GLTF_ABSENT);
        if (accessor != GLTF_ABSENT && json_number_value(weight) != 0)
            add_influence(
                piece, (influence){check_count(piece, gltf_accessor(document, accessor, 3), "morph target"),
                                   .weight = json_number_value(weight)});
    }
    piece->target_count = piece->influence_count;
}

static void read_joints(primitive *piece) {
    for (size_t set = 0; piece->pose->joints; set++) {
        char joint_name[32], weight_name[32];
        snprintf(joint_name, sizeof joint_name, "JOINTS_%zu", set);
        snprintf(weight_name, sizeof weight_name, "WEIGHTS_%zu", set);
        influence added = {read_attribute(piece, joint_name, 4), read_attribute(piece, weight_name, 4), 0};
        if (!added.data.values != !added.weights.values)
            gltf_fail(piece->document, "a primitive has only one of %s and %s", joint_name, weight_name);
        if (!added.data.values || !added.weights.values)
            return;
        add_influence(piece, added);
    }
}

// Quantised coordinates get their range back from the KHR_texture_transform of the material's texture.
static void read_uvs(primitive *piece) {
    gltf_document *document = piece->document;
    const json_t *material = json_array_get(json_object_get(document->root, "materials"),
                                            gltf_whole(document, piece->object, "material", GLTF_ABSENT));
    const json_t *texture =
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    const json_t *change = gltf_extension(document, texture, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1},
           angle = json_number_value(json_object_get(change, "rotation"));
    gltf_numbers(document, change, "offset", offset, 2);
    gltf_numbers(document, change, "scale", scale, 2);
    double map[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                        {sin(angle) * scale[0], -cos(angle) * scale[1], 1 - offset[1]}}; // Its v goes down.
    memcpy(piece->uv_map, map, sizeof map);
    piece->uvs = read_attribute(piece, "TEXCOORD_0", 2);
}

// The weights should add up to 1, which rounded ones do not quite.
static placement blend_joints(const primitive *piece, size_t vertex) {
    if (piece->influence_count == piece->target_count)
        return *piece->pose->node;
    placement sum = {{{0}}};
    double total = 0;
    for (size_t set = piece->target_count; set < piece->influence_count; set++) {
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
            double joint = piece->influences[set].data.values[i],
                   weight = piece->influences[set].weights.values[i];
            if (weight != 0 && joint >= 0 && joint < (double)piece->pose->joint_count)
                add_weighted_placement(&sum, weight, &piece->pose->joints[(size_t)joint]);
            else if (weight != 0)
                gltf_fail(piece->document, "vertex %zu uses joint %g, but its skin has %zu", vertex, joint,
                          piece->pose->joint_count);
            total += weight;
        }
    }
    if (!(total > 0))
        gltf_fail(piece->document, "vertex %zu of a skinned mesh has no weights, so it has no place", vertex);
    for (int i = 0; total > 0 && i < 12; i++)
        sum.rows[i / 4][i % 4] /= total;
    return sum;
}

static bool add_vertex(const primitive *piece, size_t vertex, mesh_draft *draft) {
    vector morphed, placed;
    memcpy(morphed.at, &piece->positions.values[3 * vertex], sizeof morphed.at);
    for (const influence *target = piece->influences; target < piece->influences + piece->target_count;
         target++)
        morphed = advance(morphed.at, target->weight, &target->data.values[3 * vertex]);
    placed = morphed;
    if (piece->pose->joints) {
        placement blend = blend_joints(piece, vertex);
        place_point(&blend, morphed.at, placed.at);
    }
    return gltf_spend(piece->document, 1 + piece->influence_count) &&
           draft_add_vertex(draft, placed.at, piece->where);
}

static void set_uv(const primitive *piece, size_t vertex, mesh_draft *draft) {
    float uv[2] = {NAN, NAN};
    if (piece->uvs.values) {
        double given[3] = {piece->uvs.values[2 * vertex], piece->uvs.values[2 * vertex + 1], 1};
        double u = dot(piece->uv_map[0], given), v = dot(piece->uv_map[1], given);
        if (fabs(u) <= FLT_MAX && fabs(v) <= FLT_MAX)
            memcpy(uv, (float[]){(float)u, (float)v}, sizeof uv);
    }
    draft_set_uv(draft, uv);
}

// A position in the list of indices.
static size_t corner_of(size_t mode, size_t triangle, size_t corner) {
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static bool add_triangles(const primitive *piece, size_t mode, const model_file *file, mesh_draft *draft) {
    size_t vertex_count = piece->positions.count, first = draft->vertex_count;
    size_t index_count = piece->indices.values ? piece->indices.count : vertex_count;
    if (mode > TRIANGLE_FAN || (mode == TRIANGLES && index_count % 3 != 0))
        return report_error_at(piece->where,
                               "a primitive of mode %zu has %zu corners, which make no whole triangles", mode,
                               index_count);
    size_t count = mode < TRIANGLES || index_count < 3 ? 0
                   : mode == TRIANGLES                 ? index_count / 3
                                                       : index_count - 2;
    // Some writers keep the vertices of all meshes in one accessor. Then each corner gets a copy of its own.
    bool takes_all = count == 0 || vertex_count <= 3 * count || file->wants_only_vertices;
    for (size_t vertex = 0; takes_all && vertex < vertex_count; vertex++)
        if (!add_vertex(piece, vertex, draft))
            return false;
    placement first_blend = piece->pose->joints && vertex_count > 0 ? blend_joints(piece, 0) : IN_PLACE;
    bool is_turned = is_mirrored(&first_blend);
    for (size_t triangle = 0; triangle < count; triangle++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t position = corner_of(mode, triangle, is_turned ? 2 - corner : corner);
            double index = piece->indices.values ? piece->indices.values[position] : (double)position;
            if (!(index >= 0 && index < (double)vertex_count && index == floor(index)))
                return report_error_at(piece->where, "some faces use vertices that their mesh does not have");
            draft_add_corner(draft, (uint32_t)(takes_all ? first + (size_t)index : draft->vertex_count));
            if (!takes_all && !add_vertex(piece, (size_t)index, draft))
                return false;
            if (file->keeps_uvs)
                set_uv(piece, (size_t)index, draft);
        }
        if (!gltf_spend(piece->document, 3) || !draft_end_face(draft, piece->where))
            return false;
    }
    return true;
}

static void add_primitive(primitive *piece, const json_t *weights, const model_file *file, bool may_use_draco,
                          mesh_draft *draft) {
    gltf_document *document = piece->document;
    piece->attributes = gltf_member(document, piece->object, "attributes", JSON_OBJECT);
    if (!piece->attributes)
        gltf_fail(document, "a primitive has no 'attributes'");
    const json_t *packing = gltf_extension(document, piece->object, GLTF_DRACO);
    size_t mode = gltf_whole(document, piece->object, "mode", TRIANGLES);
    size_t indices = gltf_whole(document, piece->object, "indices", GLTF_ABSENT);
    if (packing && !may_use_draco)
        gltf_fail(document, "a primitive has " GLTF_DRACO ", which is missing from 'extensionsUsed'");
    else if (packing)
        unpack_draco(piece, packing);
    else if (indices != GLTF_ABSENT)
        piece->indices = gltf_accessor(document, indices, 1);
    piece->positions = read_attribute(piece, "POSITION", 3);
    if (!piece->positions.values) // The specification has such a primitive skipped.
        return;
    read_targets(piece, weights);
    read_joints(piece);
    if (file->keeps_uvs)
        read_uvs(piece);
    if (!document->has_failed && !add_triangles(piece, packing ? TRIANGLES : mode, file, draft))
        document->has_failed = true;
}

bool gltf_add_mesh(gltf_document *document, size_t index, const gltf_pose *pose, const model_file *file,
                   bool may_use_draco, model *scene) {
    const json_t *mesh = gltf_item(document, "meshes", index);
    const json_t *primitives = gltf_member(document, mesh, "primitives", JSON_ARRAY);
    const json_t *weights =
        pose->weights ? pose->weights : gltf_member(document, mesh, "weights", JSON_ARRAY);
    char label[1024];
    snprintf(label, sizeof label, "%s, meshes[%zu]", scene->file, index);
    mesh_draft draft = {0};
    for (size_t i = 0; i < json_array_size(primitives) && gltf_spend(document, 1); i++) {
        primitive piece = {document, pose, json_array_get(primitives, i), .where = {.file = label}};
        piece.influences = reserve(NULL, &piece.influence_capacity, 1, sizeof(influence));
        add_primitive(&piece, weights, file, may_use_draco, &draft);
        draco_destroy(piece.packed);
        while (piece.owned_count > 0)
            free(piece.owned[--piece.owned_count]);
        free(piece.owned);
        free(piece.influences);
    }
    document->has_failed = document->has_failed || !draft_finish_mesh(&draft, scene);
    draft_release(&draft);
    return !document->has_failed;
}
