// Reads attributes by their positions, which are the same in IFC2X3, IFC4 and IFC4X3.
#include "models/ifc_facts.h"

#include "models/vector.h"
#include "shell/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { GUID = 0, NAME = 2, REPRESENTATION = 6, PROJECT_UNITS = 8, MAX_CONVERSIONS = 8 };

// In micrometres. IfcConvert merges the corners of what is narrower.
static const double LEAST_FACE_WIDTH = 100;

// The file has classes in capitals. These are the words in the names of all kinds of IfcProduct.
static const char WORDS[] =
    "Accessory Action Activity Actuator Addition Air Alarm Alignment Anchor Annotation Appliance Assembly "
    "Audio Bar Beam Bearing Board Boiler Borehole Box Bridge Building Built Bundle Burner Cable Caisson "
    "Cant Carrier Case Chamber Chamfer Chiller Chimney Civil Coil Column Common Communications Component "
    "Compressor Condenser Conduit Connection Control Controller Conversion Conveyor Cooled Cooler Cooling "
    "Course Covering Curtain Curve Cut Damper Deep Device Discrete Distribution Door Duct Earthworks Edge "
    "Electric Electrical Element Elemented Energy Engine Equipment Evaporative Evaporator Exchanger "
    "External Facility Fan Fastener Feature Fill Filter Fire Fitting Fixture Flight Flow Footing "
    "Foundation Furnishing Furniture Generator Geographic Geomodel Geoslice Geotechnical Grid Heat Heater "
    "Horizontal Humidifier Ifc Impact Instrument Interceptor Isolator Item Junction Kerb Lamp Light "
    "Linear Liquid Marine Mechanical Medical Member Mesh Meter Mobile Mooring Motor Moving Navigation "
    "Opening Outlet Part Pavement Pile Pipe Planar Plate Point Port Positioning Product Projection "
    "Protection Protective Proxy Pump Rail Railing Railway Ramp Reaction Recovery Referent Reinforced "
    "Reinforcing Road Roof Rounded Sanitary Segment Sensor Shading Sign Signal Silencer Site Slab Soil "
    "Solar Space Spatial Stack Stair Standard Storage Storey Stratum Structural Structure Subtraction "
    "Suppression Surface Switching System Tank Telecommunications Tendon Terminal Time To Tower Track "
    "Transformer Transport Transportation Treatment Tripping Tube Unit Unitary Valve Varying Vehicle "
    "Vertical Vibration Virtual Visual Voiding Wall Waste Window Zone ";

static const struct {
    const char *name;
    double size;
} PREFIXES[] = {{"$", 1e6},       {".MILLI.", 1e3}, {".CENTI.", 1e4}, {".DECI.", 1e5}, {".DECA.", 1e7},
                {".HECTO.", 1e8}, {".KILO.", 1e9},  {".MICRO.", 1},   {".NANO.", 1e-3}};

// Such as a foot, which is 12 inches, each of which is 25.4 mm. 0 if it is unknown.
static double size_of_unit(const step_file *file, const step_entity *unit) {
    double factor = 1;
    for (int i = 0; i < MAX_CONVERSIONS && unit && !step_is(unit, "IFCSIUNIT"); i++) {
        const step_entity *measure = step_follow(file, step_value(unit, 3));
        factor *= step_number(step_value(measure, 0), 0);
        unit = step_follow(file, step_value(measure, 1));
    }
    for (size_t i = 0; step_is(unit, "IFCSIUNIT") && i < sizeof PREFIXES / sizeof *PREFIXES; i++)
        if (step_equals(step_value(unit, 2), PREFIXES[i].name))
            return factor * PREFIXES[i].size;
    return 0;
}

static const step_entity *first_of_type(const step_file *file, const char *type) {
    for (size_t i = 0; i < file->count; i++)
        if (step_is(&file->entities[i], type))
            return &file->entities[i];
    return NULL;
}

// Writers disagree on whether the scale includes the ratio of the units. A map's own is close to 1.
static map_position find_map_position(const step_file *file, double unit) {
    const step_entity *conversion = first_of_type(file, "IFCMAPCONVERSION");
    conversion = conversion ? conversion : first_of_type(file, "IFCMAPCONVERSIONSCALED");
    if (!conversion)
        return (map_position){0};
    double map_unit =
        size_of_unit(file, step_follow(file, step_value(step_follow(file, step_value(conversion, 1)), 6)));
    map_unit = map_unit > 0 ? map_unit : unit;
    double given = step_number(step_value(conversion, 7), 1), converted = given * map_unit / unit;
    map_position position = {.scale = fabs(converted - 1) < 0.1 ? converted
                                      : fabs(given - 1) < 0.1   ? given
                                                                : 1};
    vector x_axis = unit_vector(
        (double[]){step_number(step_value(conversion, 5), 1), step_number(step_value(conversion, 6), 0), 0});
    position.x_axis[0] = largest_magnitude(x_axis.at) > 0 ? x_axis.at[0] : 1;
    position.x_axis[1] = x_axis.at[1];
    for (size_t axis = 0; axis < 3; axis++)
        position.origin[axis] = step_number(step_value(conversion, 2 + axis), 0) * map_unit;
    return position;
}

static vector read_point(const step_file *file, text_span reference) {
    vector point;
    text_span list = step_value(step_follow(file, reference), 0), item;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = step_next(&list, &item) ? step_number(item, NAN) : NAN;
    return point;
}

// That of the first context in 3D.
static void find_world_system(const step_file *file, model_frame *frame) {
    const step_entity *system = NULL;
    for (const step_entity *at = file->entities; !system && at < file->entities + file->count; at++)
        if (step_is(at, "IFCGEOMETRICREPRESENTATIONCONTEXT") && step_number(step_value(at, 2), 0) == 3)
            system = step_follow(file, step_value(at, 4));
    static const double USUAL[3][3] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
    frame->has_world_system = true;
    for (size_t row = 0; row < 3; row++) {
        vector given = read_point(file, step_value(system, row));
        if (!isfinite(length_of(given.at)))
            continue;
        given = row == 0 ? advance(USUAL[0], frame->unit, given.at) : unit_vector(given.at);
        memcpy(frame->world_system[row], difference(given.at, USUAL[row]).at, sizeof given.at);
    }
}

bool ifc_find_frame(const step_file *file, const char *name, model_frame *frame) {
    *frame = (model_frame){.axes = Z_UP};
    text_span units =
        step_value(step_follow(file, step_value(first_of_type(file, "IFCPROJECT"), PROJECT_UNITS)), 0);
    for (text_span unit; frame->unit == 0 && step_next(&units, &unit);)
        if (step_equals(step_value(step_follow(file, unit), 1), ".LENGTHUNIT."))
            frame->unit = size_of_unit(file, step_follow(file, unit));
    if (!(frame->unit > 0 && isfinite(frame->unit)))
        return report_error_at((place){.file = name},
                               "it has no IfcProject with a known unit of length; export it again");
    frame->map = find_map_position(file, frame->unit);
    find_world_system(file, frame);
    return true;
}

static void spell_class(text_span type, char *text) {
    for (size_t done = 0; done < type.size;) {
        text_span longest = {type.text + done, 0};
        for (const char *word = WORDS; *word; word += strcspn(word, " ") + 1) {
            size_t size = strcspn(word, " ");
            if (size > longest.size && size <= type.size - done &&
                strncasecmp(word, type.text + done, size) == 0)
                longest = (text_span){word, size};
        }
        longest.size = longest.size > 0 ? longest.size : type.size - done;
        memcpy(text + done, longest.text, longest.size);
        done += longest.size;
    }
}

char *ifc_element_name(const step_entity *element) {
    char *name = step_string(step_value(element, NAME)), *guid = step_string(step_value(element, GUID));
    size_t room = strlen(name) + strlen(guid) + sizeof "__";
    char *text = allocate(element->type.size + room, 1);
    spell_class(element->type, text);
    snprintf(text + element->type.size, room, "_%s_%s", name, guid);
    free(name);
    free(guid);
    return text;
}

static bool has_word(text_span text, const char *word) {
    for (size_t i = 0; i + strlen(word) <= text.size; i++)
        if (strncasecmp(text.text + i, word, strlen(word)) == 0)
            return true;
    return false;
}

// Through mapped items, which place the shapes of a type.
static bool is_surface(const step_file *file, const step_entity *shape) {
    for (int depth = 0; shape && depth < MAX_CONVERSIONS; depth++) {
        text_span items = step_value(shape, 3), first;
        step_next(&items, &first);
        const step_entity *item = step_follow(file, first);
        if (!step_is(item, "IFCMAPPEDITEM"))
            return item && !step_is(item, "IFCGEOMETRICSET") && !step_is(item, "IFCBOUNDINGBOX") &&
                   !step_is(item, "IFCPOLYLINE") && !has_word(item->type, "POINT") &&
                   !(has_word(item->type, "CURVE") && !has_word(item->type, "SOLID"));
        shape = step_follow(file, step_value(step_follow(file, step_value(item, 0)), 1));
    }
    return false;
}

bool ifc_has_body(const step_file *file, const step_entity *entity) {
    const step_entity *product = step_follow(file, step_value(entity, REPRESENTATION));
    if (!step_is(product, "IFCPRODUCTDEFINITIONSHAPE") || step_is(entity, "IFCSPACE") ||
        has_word(entity->type, "IFCOPENING"))
        return false;
    text_span shapes = step_value(product, 2);
    for (text_span item; step_next(&shapes, &item);) {
        const step_entity *shape = step_follow(file, item);
        text_span use = step_value(shape, 1);
        if ((step_equals(use, "'Body'") || step_equals(use, "'Facetation'") || step_equals(use, "$")) &&
            is_surface(file, shape))
            return true;
    }
    return false;
}

static bool is_thin_loop(const step_file *file, const step_entity *loop, double unit) {
    text_span points = step_value(loop, 0), item;
    if (!step_is(loop, "IFCPOLYLOOP") || !step_next(&points, &item))
        return false;
    vector first = read_point(file, item), last = {{0}};
    double doubled_area = 0, reach = 0;
    while (step_next(&points, &item)) {
        vector next = difference(read_point(file, item).at, first.at);
        doubled_area += length_of(cross(last.at, next.at).at);
        reach = fmax(reach, length_of(next.at));
        last = next;
    }
    return doubled_area * unit <= reach * LEAST_FACE_WIDTH;
}

bool ifc_is_dispensable(const step_file *file, const step_entity *entity, double unit) {
    if (!entity)
        return false;
    if (!step_is(entity, "IFCFACE"))
        return is_thin_loop(file, entity, unit) || has_word(entity->type, "MATERIAL") ||
               has_word(entity->type, "STYLE") || has_word(entity->type, "COLOUR") ||
               has_word(entity->type, "TEXTURE");
    text_span bounds = step_value(entity, 0);
    for (text_span bound; step_next(&bounds, &bound);)
        if (!is_thin_loop(file, step_follow(file, step_value(step_follow(file, bound), 0)), unit))
            return false;
    return true;
}
