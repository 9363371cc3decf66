// Reads 3MF with its production extension, which spreads objects over several files of the archive. Each mesh
// that the build places, directly or through components, is a part.
//
// Slicers store modifiers and support blockers as meshes too, and say so only in a file of their own
// settings.
#include "models/readers.h"

#include "formats/numbers.h"
#include "models/archive.h"
#include "models/blocks.h"
#include "models/mesh_draft.h"
#include "models/references.h"
#include "models/xml.h"
#include "shell/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define PRODUCTION "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
#define NO_OBJECT SIZE_MAX

enum { KEY_BYTES = 64, TEXT_BYTES = 1024 };

// Ends of the namespaces that may be required.
static const char *const UNDERSTOOD[] = {"/core/2015/02", "/production/2015/06", "/material/2015/02",
                                         "/trianglesets/2021/07"};

// Elements of other extensions that give an object its shape.
static const char *const UNREAD_SHAPES[] = {"beamlattice", "booleanshape", "displacementmesh", "levelset",
                                            "mirrormesh"};

typedef struct package {
    archive *zip;
    model *scene;
    block_set objects; // The first is the build.
    name_set members;  // The numbers in the archive, as bytes, of the model files. The first is the root.

    int64_t member; // The one being read.
    size_t object;
    mesh_draft draft;

    // In a slicer's settings.
    size_t volume;        // The block of a component, or NO_OBJECT for a range of triangles.
    uint64_t first, last; // That range.
    name_set components;  // "OBJECT ID" for each component.
    size_t *component_blocks, component_capacity;
} package;

static bool is_named(const xml_element *element, const char *name) {
    return strcmp(element->name, name) == 0;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool read_numbers(const xml_element *element, const char *name, double *values, size_t count) {
    const char *text = xml_attribute(element, name), *next = text ? text : "";
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < count; i++) {
        next += strspn(next, " ");
        char word[TEXT_BYTES];
        size_t size = strcspn(next, " ");
        parsed_number number = {0};
        is_valid = size < sizeof word;
        if (is_valid) {
            memcpy(word, next, size);
            word[size] = '\0';
            is_valid = parse_number(word, &number);
        }
        values[i] = number.value;
        next += size;
    }
    return (is_valid && !next[strspn(next, " ")]) ||
           report_error_at(element->where, "%s of <%s> must be %zu number%s, not %s", name, element->name,
                           count, plural(count), quote(text ? text : "").text);
}

static bool read_id(const xml_element *element, const char *name, uint64_t *id) {
    const char *text = xml_attribute(element, name);
    return (text && parse_whole((text_span){text, strlen(text)}, id)) ||
           report_error_at(element->where, "<%s> needs a whole number as its %s", element->name, name);
}

// Until it is defined, it has a fault.
static size_t find_object(package *job, int64_t member, uint64_t id) {
    char text[KEY_BYTES + TEXT_BYTES];
    snprintf(text, sizeof text, "%" PRId64 " %" PRIu64, member, id);
    size_t count = job->objects.keys.count, object = blocks_find(&job->objects, text);
    if (object == count) {
        snprintf(text, sizeof text, "it places object %" PRIu64 ", which it does not have", id);
        replace_text(&job->objects.blocks[object].fault, text);
    }
    return object;
}

static bool find_member(package *job, const char *path, place where, int64_t *member) {
    char *plain = unescape_uri(path);
    *member = archive_find(job->zip, path);
    *member = *member >= 0 ? *member : archive_find(job->zip, plain);
    free(plain);
    if (*member < 0)
        return report_error_at(where, "the archive has no file %s", quote(path).text);
    name_set_add(&job->members, (text_span){(const char *)member, sizeof *member});
    return true;
}

static int64_t member_at(const package *job, size_t position) {
    int64_t member;
    memcpy(&member, name_set_text(&job->members, (uint32_t)position).text, sizeof member);
    return member;
}

static bool visit_relationship(void *context, const xml_element *element) {
    package *job = context;
    const char *type = xml_attribute(element, "Type"), *target = xml_attribute(element, "Target");
    return !type || !target || !ends_with(type, "/3dmodel") || job->members.count > 0 ||
           find_member(job, target, element->where, &job->member);
}

static bool check_extensions(const xml_element *element) {
    const char *required = xml_attribute(element, "requiredextensions");
    char *list = copy_text(required ? required : ""), *rest = NULL;
    bool succeeded = true;
    for (char *prefix = strtok_r(list, " ", &rest); succeeded && prefix;
         prefix = strtok_r(NULL, " ", &rest)) {
        const char *uri = xml_namespace(element, prefix);
        succeeded = false;
        for (size_t i = 0; uri && i < sizeof UNDERSTOOD / sizeof *UNDERSTOOD; i++)
            succeeded |= ends_with(uri, UNDERSTOOD[i]);
        if (!succeeded)
            report_error_at(element->where,
                            "it needs the extension %s, which is not read; export it as plain meshes",
                            quote(uri ? uri : prefix).text);
    }
    free(list);
    return succeeded;
}

static bool start_model(package *job, const xml_element *element) {
    const char *name = xml_attribute(element, "unit");
    double unit = name ? unit_named(name) : MILLIMETRE;
    if (unit == 0)
        return report_error_at(element->where, "the unit %s is unknown", quote(name).text);
    if (job->member == member_at(job, 0))
        job->scene->frame = (model_frame){.unit = unit, .axes = Z_UP};
    else if (name && unit != job->scene->frame.unit)
        return report_error_at(element->where, "its files differ in their units; export it as one model");
    return check_extensions(element);
}

static bool end_object(package *job) {
    size_t object = job->object;
    job->object = NO_OBJECT;
    if (object == NO_OBJECT || job->draft.vertex_count == 0)
        return true;
    block_add_item(&job->objects.blocks[object], (block_item){true, job->scene->mesh_count, IN_PLACE});
    return draft_finish_mesh(&job->draft, job->scene);
}

static bool start_object(package *job, const xml_element *element) {
    uint64_t id = 0;
    if (!read_id(element, "id", &id))
        return false;
    job->object = find_object(job, job->member, id);
    block *object = &job->objects.blocks[job->object];
    if (object->fallback_name)
        return report_error_at(element->where, "two objects have the id %" PRIu64, id);
    char made_up[KEY_BYTES];
    snprintf(made_up, sizeof made_up, "Object_%" PRIu64, id);
    replace_text(&object->fallback_name, made_up);
    replace_text(&object->name, xml_attribute(element, "name"));
    replace_text(&object->fault, NULL);
    return true;
}

static bool add_vertex(package *job, const xml_element *element) {
    double position[3];
    return read_numbers(element, "x", &position[0], 1) && read_numbers(element, "y", &position[1], 1) &&
           read_numbers(element, "z", &position[2], 1) &&
           draft_add_vertex(&job->draft, position, element->where);
}

static bool add_triangle(package *job, const xml_element *element) {
    static const char *const NAMES[] = {"v1", "v2", "v3"};
    for (int corner = 0; corner < 3; corner++) {
        double vertex = 0;
        if (!read_numbers(element, NAMES[corner], &vertex, 1) ||
            !draft_add_checked_corner(&job->draft, vertex, job->draft.vertex_count, element->where))
            return false;
    }
    return draft_end_face(&job->draft, element->where);
}

static size_t number_component(package *job, size_t outer, uint64_t id) {
    char key[KEY_BYTES];
    int size = snprintf(key, sizeof key, "%zu %" PRIu64, outer, id);
    size_t count = job->components.count,
           number = name_set_add(&job->components, (text_span){key, (size_t)size});
    job->component_blocks =
        reserve(job->component_blocks, &job->component_capacity, count + 1, sizeof(size_t));
    job->component_blocks[count] = NO_OBJECT;
    return number;
}

// An item of the build or a component. Its matrix has a row for each axis, and then one for the move.
static bool add_use(package *job, const xml_element *element, size_t outer) {
    double matrix[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const char *path = xml_attribute(element, PRODUCTION " path"),
               *transform = xml_attribute(element, "transform");
    int64_t member = job->member;
    uint64_t id = 0;
    if (!read_id(element, "objectid", &id) ||
        (path && *path && !find_member(job, path, element->where, &member)) ||
        (transform && *transform && !read_numbers(element, "transform", matrix, 12)))
        return false;
    block_item item = {.target = find_object(job, member, id)};
    for (int i = 0; i < 12; i++)
        item.where.rows[i % 3][i / 3] = matrix[i];
    block_add_item(&job->objects.blocks[outer], item);
    size_t number = number_component(job, outer, id);
    job->component_blocks[number] = item.target;
    return true;
}

static void note_unread_shape(package *job, const xml_element *element) {
    for (size_t i = 0; job->object != NO_OBJECT && i < sizeof UNREAD_SHAPES / sizeof *UNREAD_SHAPES; i++) {
        if (!is_named(element, UNREAD_SHAPES[i]))
            continue;
        char text[TEXT_BYTES];
        snprintf(text, sizeof text, "an object has a <%s>, which is not read; export it as plain meshes",
                 element->name);
        replace_text(&job->objects.blocks[job->object].fault, text);
    }
}

static bool visit_model(void *context, const xml_element *element) {
    package *job = context;
    if (element->depth == 0)
        return start_model(job, element);
    if (element->depth <= 2) {
        if (!end_object(job))
            return false;
        if (is_named(element, "object"))
            return start_object(job, element);
        return !is_named(element, "item") || job->member != member_at(job, 0) || add_use(job, element, 0);
    }
    if (job->object != NO_OBJECT && is_named(element, "vertex"))
        return add_vertex(job, element);
    if (job->object != NO_OBJECT && is_named(element, "triangle"))
        return add_triangle(job, element);
    if (job->object != NO_OBJECT && is_named(element, "component"))
        return add_use(job, element, job->object);
    note_unread_shape(job, element);
    return true;
}

static bool has_attribute(const xml_element *element, const char *name, const char *value) {
    const char *found = xml_attribute(element, name);
    return found && strcmp(found, value) == 0;
}

static const uint32_t LEFT_OUT = UINT32_MAX;

static bool leave_out_volume(package *job, place where) {
    if (job->volume != NO_OBJECT) {
        job->objects.blocks[job->volume].item_count = 0;
        return true;
    }
    const block *object = &job->objects.blocks[job->object];
    model_mesh *mesh =
        object->item_count == 1 && object->items->is_mesh ? &job->scene->meshes[object->items->target] : NULL;
    if (!mesh || job->first > job->last || job->last >= mesh->triangle_count)
        return report_error_at(where, "the slicer's settings name triangles that their object does not have");
    for (size_t i = job->first; i <= job->last && mesh->triangles[i][0] != LEFT_OUT; i++)
        mesh->triangles[i][0] = LEFT_OUT;
    return true;
}

static bool apply_volume_kind(package *job, const char *kind, place where) {
    if (!kind || strcmp(kind, "ModelPart") == 0 || strcmp(kind, "normal_part") == 0)
        return true;
    if (strcmp(kind, "NegativeVolume") != 0 && strcmp(kind, "negative_part") != 0)
        return leave_out_volume(job, where);
    replace_text(
        &job->objects.blocks[job->object].fault,
        "an object has a negative volume, which only the slicer can subtract; export the result as STL");
    return true;
}

// PrusaSlicer has <volume firstid lastid> in each <object id>. Bambu Studio and OrcaSlicer have <part id
// subtype>.
static bool visit_settings(void *context, const xml_element *element) {
    package *job = context;
    uint64_t id = 0;
    if (element->depth == 1) {
        bool is_object = is_named(element, "object");
        if (is_object && !read_id(element, "id", &id))
            return false;
        job->object = is_object ? find_object(job, member_at(job, 0), id) : NO_OBJECT;
    }
    if (job->object == NO_OBJECT)
        return true;
    if (element->depth <= 2) {
        job->volume = NO_OBJECT;
        job->first = UINT64_MAX;
    }
    if (is_named(element, "volume"))
        return read_id(element, "firstid", &job->first) && read_id(element, "lastid", &job->last);
    if (is_named(element, "part")) {
        if (!read_id(element, "id", &id))
            return false;
        size_t number = number_component(job, job->object, id);
        job->volume = job->component_blocks[number];
        return apply_volume_kind(job, xml_attribute(element, "subtype"), element->where);
    }
    const char *value = xml_attribute(element, "value");
    size_t named = element->depth == 2 ? job->object : job->volume;
    if (has_attribute(element, "key", "name") && named != NO_OBJECT && !job->objects.blocks[named].name)
        replace_text(&job->objects.blocks[named].name, value);
    if (has_attribute(element, "key", "modifier") && has_attribute(element, "value", "1"))
        return leave_out_volume(job, element->where);
    return !has_attribute(element, "key", "volume_type") || apply_volume_kind(job, value, element->where);
}

static bool visit_member(package *job, int64_t member, xml_visitor *visit) {
    if (member < 0)
        return true;
    size_t size = 0;
    char *text = archive_read(job->zip, member, &size);
    job->member = member;
    job->object = NO_OBJECT;
    bool succeeded = text && xml_visit((text_span){text, size}, job->scene->file, visit, job);
    free(text);
    return succeeded;
}

static void remove_left_out(model_mesh *mesh) {
    size_t kept = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        if (mesh->triangles[i][0] != LEFT_OUT)
            memmove(mesh->triangles[kept++], mesh->triangles[i], sizeof *mesh->triangles);
    mesh->triangle_count = kept;
}

static bool read_package(package *job) {
    place where = {.file = job->scene->file};
    size_t build = blocks_find(&job->objects, "");
    if (!visit_member(job, archive_find(job->zip, "_rels/.rels"), visit_relationship) ||
        (job->members.count == 0 && !find_member(job, "3D/3dmodel.model", where, &job->member)))
        return false;
    for (size_t i = 0; i < job->members.count; i++)
        if (!visit_member(job, member_at(job, i), visit_model) || !end_object(job))
            return false;
    if (!visit_member(job, archive_find(job->zip, "Metadata/Slic3r_PE_model.config"), visit_settings) ||
        !visit_member(job, archive_find(job->zip, "Metadata/model_settings.config"), visit_settings))
        return false;
    for (size_t i = 0; i < job->scene->mesh_count; i++)
        remove_left_out(&job->scene->meshes[i]);
    return job->objects.blocks[build].item_count > 0
               ? blocks_unfold(&job->objects, build, job->scene)
               : report_error_at(where,
                                 "its build places no object; save it as a project, not as a sliced file");
}

bool read_3mf(model_file *file, model *scene) {
    package job = {archive_open(file->bytes, scene->file), .scene = scene};
    bool succeeded = job.zip && read_package(&job);
    archive_close(job.zip);
    blocks_release(&job.objects);
    name_set_release(&job.members);
    name_set_release(&job.components);
    free(job.component_blocks);
    draft_release(&job.draft);
    return succeeded;
}
