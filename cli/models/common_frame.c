// Applies the options that override a file's frame, chooses the common frame, and moves the models into it.
#include "models/common_frame.h"

#include "formats/numbers.h"
#include "models/load.h"
#include "models/vector.h"
#include "shell/memory.h"
#include "shell/same_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct override {
    text_span file; // Empty for all files.
    model_frame frame;
} override;

static override *overrides;
static size_t override_count, override_capacity;

// Takes "[FILE=]VALUE", and returns the value.
static const char *add_override(const char *text, model_frame **frame) {
    const char *mark = strrchr(text, '=');
    overrides = reserve(overrides, &override_capacity, override_count + 1, sizeof *overrides);
    overrides[override_count] = (override){.file = {text, mark ? (size_t)(mark - text) : 0}};
    *frame = &overrides[override_count++].frame;
    return mark ? mark + 1 : text;
}

static bool add_unit(const char *text) {
    model_frame *frame = NULL;
    const char *name = add_override(text, &frame);
    parsed_number metres;
    frame->unit = parse_number(name, &metres) ? metres.value * METRE : unit_named(name);
    return (frame->unit > 0 && frame->unit <= MAX_MODEL_COORDINATE) ||
           report_error("--model-unit takes um, mm, cm, dm, m, km, in, ft, yd or a length in metres, as in "
                        "duct.obj=mm; not %s",
                        quote(text).text);
}

static bool add_up_axis(const char *text) {
    model_frame *frame = NULL;
    const char *name = add_override(text, &frame);
    if (strlen(name) != 1 || !strchr("xyzXYZ", *name))
        return report_error("--model-up takes x, y or z, as in duct.obj=y; not %s", quote(text).text);
    frame->axes = strcasecmp(name, "x") == 0 ? X_UP : strcasecmp(name, "y") == 0 ? Y_UP : Z_UP;
    return true;
}

void add_frame_options(command_line *line) {
    static const char *last_value;
    add_option(line, (option_spec){"model-unit", .value_name = "[FILE=]UNIT",
                                   .help = "take that model, or all, to be in mm, cm, m, in, ft and so on",
                                   .accepts = add_unit, .text = &last_value});
    add_option(line, (option_spec){"model-up", .value_name = "[FILE=]x|y|z",
                                   .help = "take that model, or all, to have this axis up",
                                   .accepts = add_up_axis, .text = &last_value});
}

static bool apply_override(const override *given, model *const *scenes, size_t count) {
    char *path = copy_span(given->file);
    bool is_used = !*path;
    for (size_t i = 0; i < count; i++) {
        if (!scenes[i]->file)
            continue;
        if (*path && strcmp(input_name(path), scenes[i]->file) != 0 && !is_same_file(path, scenes[i]->file))
            continue;
        is_used = true;
        if (given->frame.unit > 0)
            scenes[i]->frame.unit = given->frame.unit;
        else
            scenes[i]->frame.axes = given->frame.axes;
    }
    if (!is_used)
        report_error("--model-%s names %s, which is none of the models",
                     given->frame.unit > 0 ? "unit" : "up", quote(path).text);
    free(path);
    return is_used;
}

// What is said of one file goes before what is said of all, in whichever order they were typed.
static bool apply_overrides(model *const *scenes, size_t count) {
    for (int names_file = 0; names_file < 2; names_file++)
        for (size_t i = 0; i < override_count; i++)
            if ((overrides[i].file.size > 0) == names_file && !apply_override(&overrides[i], scenes, count))
                return false;
    return true;
}

// A micrometre, and as much at 1 km.
static bool have_one_world_system(const model_frame *a, const model_frame *b) {
    for (int row = 0; row < 3; row++)
        if (length_of(difference(a->world_system[row], b->world_system[row]).at) > (row == 0 ? 1 : 1e-9))
            return false;
    return true;
}

static bool check_world_systems(model *const *scenes, size_t count) {
    const model *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!scenes[i]->frame.has_world_system)
            continue;
        first = first ? first : scenes[i];
        if (!have_one_world_system(&first->frame, &scenes[i]->frame))
            return report_error_at((place){.file = scenes[i]->file},
                                   "its WorldCoordinateSystem differs from that of %s, and programs disagree "
                                   "on where that puts it; export both with one origin, or place it with "
                                   "IfcConvert's --model-offset and give the OBJ",
                                   first->file);
    }
    return true;
}

bool bring_into_one_frame(model *const *scenes, size_t count) {
    if (!apply_overrides(scenes, count) || !check_world_systems(scenes, count))
        return false;
    model_frame common = {0};
    for (size_t i = count; i-- > 0;) {
        if (scenes[i]->frame.unit > 0)
            common.unit = scenes[i]->frame.unit;
        if (scenes[i]->frame.axes.up != 0)
            common.axes = scenes[i]->frame.axes;
        if (scenes[i]->frame.map.scale > 0)
            common.map = scenes[i]->frame.map;
    }
    for (size_t i = 0; i < count; i++) {
        placement change = change_of_frame(&scenes[i]->frame, &common);
        scenes[i]->frame = common;
        if (is_in_place(&change))
            continue;
        for (size_t part = 0; part < scenes[i]->part_count; part++)
            scenes[i]->parts[part].where = place_within(&change, &scenes[i]->parts[part].where);
        if (!model_check_placements(scenes[i]))
            return false;
        report_summary("%s is brought into the frame of the models before it.", scenes[i]->file);
    }
    return true;
}

bool bring_all_into_one_frame(model *scenes, size_t count) {
    model **list = allocate(count, sizeof(model *));
    for (size_t i = 0; i < count; i++)
        list[i] = &scenes[i];
    bool succeeded = bring_into_one_frame(list, count);
    free(list);
    return succeeded;
}
