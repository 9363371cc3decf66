// Reads IFC, also zipped. Each element with a shape is a part, with its openings cut out.
//
// IfcConvert makes the triangles. It goes on, and succeeds, after it has dropped a shape, so its log is
// checked, and so is that every element with a body has come out.
#include "models/readers.h"

#include "formats/numbers.h"
#include "models/archive.h"
#include "models/ifc_convert.h"
#include "models/ifc_facts.h"
#include "shell/memory.h"

#include <jansson.h>
#include <stdlib.h>

#define WAY_OUT "; export it again, or to do without that, run IfcConvert yourself and give its OBJ"

static const step_entity *entity_at(const step_file *file, const char *text, const char *prefix) {
    uint64_t id = 0;
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0)
        return NULL;
    text += strlen(prefix);
    return parse_whole((text_span){text, strspn(text, "0123456789")}, &id) ? step_find(file, id) : NULL;
}

static const char *text_of(const json_t *entry, const char *key) {
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

static bool check_entry(const step_file *file, const json_t *entry, const model *scene) {
    const char *instance = text_of(entry, "instance"), *message = text_of(entry, "message");
    if (strcmp(text_of(entry, "level"), "Error") != 0 ||
        ifc_is_dispensable(file, entity_at(file, instance, "#"), scene->frame.unit))
        return true;
    return report_error_at((place){.file = scene->file}, "IfcConvert cannot read all of it: %s%s%s" WAY_OUT,
                           quote(message).text, *instance ? " " : "", *instance ? quote(instance).text : "");
}

static bool check_log(const step_file *file, const char *log, const model *scene) {
    bool succeeded = true;
    for (const char *line = log ? log : ""; succeeded && (line = strchr(line, '{'));) {
        text_span span = {line, strcspn(line, "\n")};
        char *text = copy_as_utf8(span);
        json_t *entry = json_loads(text, 0, NULL);
        succeeded =
            entry ? check_entry(file, entry, scene)
                  : !strstr(text, "\"Error\"") ||
                        report_error_at((place){.file = scene->file},
                                        "IfcConvert cannot read all of it: %s" WAY_OUT, quote(text).text);
        json_decref(entry);
        free(text);
        line += span.size;
    }
    return succeeded;
}

static int compare_parts(const void *a, const void *b) {
    const model_part *first = a, *second = b;
    return (first->object > second->object) - (first->object < second->object);
}

// Meanwhile `object` is the element's position among the entities, which puts the parts in the order of their
// ids.
static bool name_parts(const step_file *file, model *scene) {
    place where = {.file = scene->file};
    for (size_t i = 0; i < scene->part_count; i++) {
        model_part *part = &scene->parts[i];
        const step_entity *element = entity_at(file, part->name, "id-");
        if (!element)
            return report_error_at(where, "IfcConvert gave no shape that belongs to an element");
        char *name = ifc_element_name(element);
        free(part->name);
        part->name = copy_as_utf8((text_span){name, strlen(name)});
        part->object = (size_t)(element - file->entities);
        free(name);
    }
    qsort(scene->parts, scene->part_count, sizeof *scene->parts, compare_parts);
    for (size_t i = 0, part = 0; i < file->count; i++) {
        if (part < scene->part_count && scene->parts[part].object == i) {
            scene->parts[part++].object = 0;
        } else if (ifc_has_body(file, &file->entities[i])) {
            char *name = ifc_element_name(&file->entities[i]);
            report_error_at(where, "IfcConvert gave no shape for %s" WAY_OUT, quote(name).text);
            free(name);
            return false;
        }
    }
    return true;
}

static bool read_text(text_span text, model *scene) {
    step_file file;
    ifc_conversion converted = {0};
    text = skip_byte_order_mark(text);
    bool succeeded = step_index(text, scene->file, &file) &&
                     ifc_find_frame(&file, scene->file, &scene->frame) &&
                     run_ifc_convert(text, scene->file, &converted) &&
                     check_log(&file, converted.printed, scene) && check_log(&file, converted.log, scene);
    if (succeeded && !converted.obj)
        succeeded =
            report_error_at((place){.file = scene->file},
                            "IfcConvert failed on it; it has no shapes, or IfcConvert is older than 0.8");
    succeeded = succeeded && read_obj(&(model_file){.bytes = {converted.obj, converted.obj_size}}, scene) &&
                name_parts(&file, scene);
    free(file.entities);
    free(converted.obj);
    free(converted.printed);
    free(converted.log);
    return succeeded;
}

bool read_ifc(model_file *file, model *scene) {
    if (!is_archive(file->bytes))
        return read_text(file->bytes, scene);
    archive *zip = archive_open(file->bytes, scene->file);
    int64_t member = zip ? archive_find_extension(zip, "ifc") : -1;
    if (zip && member < 0)
        report_error_at((place){.file = scene->file}, "the archive has no .ifc file");
    size_t size = 0;
    char *text = member < 0 ? NULL : archive_read(zip, member, &size);
    archive_close(zip);
    bool succeeded = text && read_text((text_span){text, size}, scene);
    free(text);
    return succeeded;
}
