// assimp turns, mirrors or scales many formats so that y is up, in a right-handed frame. This takes that
// back, and notes the frame instead. The table follows the importers of assimp 5.2.5.
#include "models/assimp_formats.h"

#include "models/archive.h"
#include "models/binary.h"
#include "models/vector.h"
#include "models/xml.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TURNED_BY_ROOT = 1, // The root node's transform is assimp's own.
    SCALED_BY_ROOT = 2, // And it scales to metres.
    MIRRORED = 4,       // z is negated throughout.
    HAS_Y_UP = 8,
    HAS_Z_UP = 16,
    IN_METRES = 32,
    HAS_BONES = 64,
    STORES_FLOATS = 128,
    NOT_TRUSTED = 256 // It has a reader of its own here, but its name and first bytes did not show it.
};

typedef bool frame_finder(const struct aiScene *source, text_span bytes, place where, model_frame *frame);
static frame_finder check_collada, find_fbx_frame, find_amf_frame, find_x3d_frame, find_open_gex_frame;

// By how the importer's name starts.
static const struct {
    const char *importer;
    unsigned traits;
    frame_finder *find_frame;
} FORMATS[] = {{"Collada", TURNED_BY_ROOT | SCALED_BY_ROOT | HAS_BONES, check_collada},
               {"Autodesk FBX", HAS_BONES, find_fbx_frame},
               {"Discreet 3DS", TURNED_BY_ROOT | STORES_FLOATS, NULL},
               {"ASE", TURNED_BY_ROOT, NULL},
               {"Quake Mesh", TURNED_BY_ROOT | STORES_FLOATS, NULL},
               {"Quake II Mesh", TURNED_BY_ROOT | STORES_FLOATS, NULL},
               {"Quake III Mesh", TURNED_BY_ROOT | STORES_FLOATS, NULL},
               {"Return To Castle", TURNED_BY_ROOT | STORES_FLOATS, NULL},
               {"Inter-Quake", TURNED_BY_ROOT | STORES_FLOATS, NULL},
               {"Doom 3", TURNED_BY_ROOT, NULL},
               {"Direct3D", MIRRORED | HAS_Y_UP, NULL},
               {"LightWave", MIRRORED | HAS_Y_UP | IN_METRES | STORES_FLOATS, NULL},
               {"BlitzBasic", MIRRORED | HAS_Y_UP | STORES_FLOATS, NULL},
               {"MMD", MIRRORED | HAS_Y_UP | STORES_FLOATS, NULL},
               {"Unreal", MIRRORED | STORES_FLOATS, NULL},
               {"Blender", HAS_Z_UP | STORES_FLOATS, NULL},
               {"glTF Importer", HAS_Y_UP | IN_METRES, NULL},
               {"Additive manufacturing", HAS_Z_UP, find_amf_frame},
               {"Extensible 3D", HAS_Y_UP | IN_METRES, find_x3d_frame},
               {"Open Game Engine", HAS_Z_UP | IN_METRES, find_open_gex_frame},
               {"glTF2", NOT_TRUSTED, NULL},
               {"3mf", NOT_TRUSTED, NULL},
               {"Industry Foundation", NOT_TRUSTED, NULL},
               {"Drawing Interchange", NOT_TRUSTED, NULL},
               {"Wavefront", NOT_TRUSTED, NULL},
               {"Stereolithography", NOT_TRUSTED, NULL},
               {"Stanford", NOT_TRUSTED, NULL},
               {"OFF", NOT_TRUSTED, NULL}};

static const void *find_fact(const struct aiScene *source, const char *key, enum aiMetadataType type) {
    const struct aiMetadata *facts = source->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++)
        if (strcmp(facts->mKeys[i].data, key) == 0 && facts->mValues[i].mType == type)
            return facts->mValues[i].mData;
    return NULL;
}

// A unit that came through float, such as 0.0254, is meant as the decimal.
static double decimal_of(double rounded) {
    char text[32];
    snprintf(text, sizeof text, "%.7g", rounded);
    return strtod(text, NULL);
}

static bool are_three_axes(model_axes axes) {
    return abs(axes.right) * abs(axes.up) * abs(axes.front) == 6 &&
           abs(axes.right) + abs(axes.up) + abs(axes.front) == 6;
}

static int find_fbx_axis(const struct aiScene *source, const char *key, const char *sign_key) {
    const int32_t *axis = find_fact(source, key, AI_INT32), *sign = find_fact(source, sign_key, AI_INT32);
    return axis && sign && *axis >= 0 && *axis < 3 ? (*axis + 1) * (*sign < 0 ? -1 : 1) : 0;
}

// assimp gives 1 for a weight of 0, so the file is asked. In binary, a 'D' and a double follow the name.
static bool has_fbx_morph(text_span bytes) {
    static const char NAME[] = "DeformPercent";
    for (size_t i = 0; i + sizeof NAME + sizeof(double) <= bytes.size; i++) {
        if (memcmp(bytes.text + i, NAME, strlen(NAME)) != 0)
            continue;
        const char *value = bytes.text + i + sizeof NAME;
        if ((value[-1] == ':' && strtod(value, NULL) != 0) ||
            (value[-1] == 'D' &&
             decode_number(value, (number_type){NUMBER_REAL, sizeof(double)}, false) != 0))
            return true;
    }
    return false;
}

static bool find_fbx_frame(const struct aiScene *source, text_span bytes, place where, model_frame *frame) {
    if (has_fbx_morph(bytes))
        return report_error_at(where,
                               "a blend shape has a weight, which assimp does not apply; " ASSIMP_WAY_OUT);
    const float *centimetres = find_fact(source, "UnitScaleFactor", AI_FLOAT);
    const double *exact = find_fact(source, "UnitScaleFactor", AI_DOUBLE);
    frame->unit = decimal_of((centimetres ? *centimetres : exact ? *exact : 0) * 10 * MILLIMETRE);
    frame->axes = (model_axes){find_fbx_axis(source, "CoordAxis", "CoordAxisSign"),
                               find_fbx_axis(source, "UpAxis", "UpAxisSign"),
                               find_fbx_axis(source, "FrontAxis", "FrontAxisSign")};
    return are_three_axes(frame->axes) ||
           report_error_at(where, "the axes that it states contradict each other; " ASSIMP_WAY_OUT);
}

// Any node or mesh may have an asset of its own, but assimp heeds only the file's.
static bool has_one_frame(const char *text, const model_frame *frame) {
    for (const char *next = text; (next = strstr(next, "<unit ")); next++) {
        char *tag = copy_span((text_span){next, strcspn(next + 1, "<>") + 1});
        const char *key = strstr(tag, "meter=");
        for (char *comma = tag; (comma = strchr(comma, ','));) // Some write 0,01.
            *comma = '.';
        double unit = key && key[6] ? strtod(key + 7, NULL) * METRE : METRE;
        free(tag);
        if (fabs(unit / frame->unit - 1) > 1e-5)
            return false;
    }
    for (const char *next = text; (next = strstr(next, "<up_axis>"));) {
        next += strlen("<up_axis>");
        if (next[strspn(next, " \t\r\n")] != 'X' + frame->axes.up - 1)
            return false;
    }
    return true;
}

static size_t count_text(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

// It is searched as text, since assimp takes XML that a strict parser does not.
static bool check_collada_text(const char *text, place where, const model_frame *frame) {
    static const char *const MISREAD[] = {"<ph>", "<trifans", "<skew", "<brep", "<morph"};
    for (size_t i = 0; i < sizeof MISREAD / sizeof *MISREAD; i++)
        if (strstr(text, MISREAD[i]))
            return report_error_at(where, "assimp leaves out or misreads its <%.*s>; " ASSIMP_WAY_OUT,
                                   (int)strcspn(MISREAD[i] + 1, ">"), MISREAD[i] + 1);
    if (count_text(text, "<skin ") > count_text(text, "<bind_shape_matrix"))
        return report_error_at(
            where, "assimp flattens a <skin> that has no <bind_shape_matrix>; add one, or " ASSIMP_WAY_OUT);
    return has_one_frame(text, frame) ||
           report_error_at(where, "it has a unit or an up axis that assimp does not heed; " ASSIMP_WAY_OUT);
}

static bool check_collada(const struct aiScene *source, text_span bytes, place where, model_frame *frame) {
    (void)source;
    if (!is_archive(bytes))
        return check_collada_text(bytes.text, where, frame);
    archive *zip = archive_open(bytes, where.file);
    int64_t member = zip ? archive_find_extension(zip, "dae") : -1;
    char *text = member < 0 ? NULL : archive_read(zip, member, &(size_t){0});
    bool succeeded = member < 0 ? zip != NULL : text && check_collada_text(text, where, frame);
    archive_close(zip);
    free(text);
    return succeeded;
}

static bool visit_amf(void *frame, const xml_element *element) {
    const char *unit = xml_attribute(element, "unit");
    if (element->depth == 0)
        ((model_frame *)frame)->unit = unit ? unit_named(unit) : MILLIMETRE;
    return (strcmp(element->name, "rx") != 0 && strcmp(element->name, "ry") != 0 &&
            strcmp(element->name, "rz") != 0) ||
           report_error_at(element->where,
                           "assimp takes the angle <%s> of an instance for its position; " ASSIMP_WAY_OUT,
                           element->name);
}

static bool find_amf_frame(const struct aiScene *source, text_span bytes, place where, model_frame *frame) {
    (void)source;
    return xml_visit(bytes, where.file, visit_amf, frame);
}

static bool visit_x3d(void *frame, const xml_element *element) {
    const char *category = xml_attribute(element, "category"),
               *text = xml_attribute(element, "conversionFactor");
    if (strcmp(element->name, "unit") != 0 || !category || !text)
        return true;
    double factor = strtod(text, NULL);
    if (strcmp(category, "length") == 0)
        ((model_frame *)frame)->unit = factor * METRE;
    return strcmp(category, "angle") != 0 || factor == 1 ||
           report_error_at(element->where, "assimp takes all angles for radians; " ASSIMP_WAY_OUT);
}

static bool find_x3d_frame(const struct aiScene *source, text_span bytes, place where, model_frame *frame) {
    (void)source;
    return xml_visit(bytes, where.file, visit_x3d, frame);
}

// As in: Metric (key = "up") {string {"z"}}
static const char *find_metric(text_span bytes, const char *key) {
    const char *next = strstr(bytes.text, key);
    for (int i = 0; next && i < 2; i++)
        next = strchr(next + 1, '{');
    return next ? next + 1 + strspn(next + 1, " \t\r\n\"") : NULL;
}

static bool find_open_gex_frame(const struct aiScene *source, text_span bytes, place where,
                                model_frame *frame) {
    (void)source;
    const char *distance = find_metric(bytes, "\"distance\")"), *up = find_metric(bytes, "\"up\")");
    if (distance && strncmp(distance, "0x", 2) == 0) {
        float metres;
        memcpy(&metres, &(uint32_t){(uint32_t)strtoul(distance, NULL, 16)}, sizeof metres);
        frame->unit = decimal_of(metres * METRE);
    } else if (distance) {
        frame->unit = decimal_of(strtod(distance, NULL) * METRE);
    }
    frame->axes = up && *up == 'y' ? Y_UP : Z_UP;
    return frame->unit > 0 || report_error_at(where, "its metric of distance is not above 0");
}

// The rows of the root's transform are the file's axes that assimp takes to the right, up and to the front.
static bool take_frame_from_root(assimp_format *format, bool has_unit, place where) {
    int axes[3] = {0};
    bool is_plain = true;
    double scale = largest_magnitude(format->root.rows[0]);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double value = format->root.rows[row][column];
            is_plain &= value == 0 || (column < 3 && axes[row] == 0 && fabs(value) == scale);
            axes[row] = value == 0 ? axes[row] : value > 0 ? column + 1 : -column - 1;
        }
    }
    format->frame.axes = (model_axes){axes[0], axes[1], axes[2]};
    format->frame.unit = has_unit ? decimal_of(scale * METRE) : 0;
    format->root = IN_PLACE;
    return (is_plain && are_three_axes(format->frame.axes)) ||
           report_error_at(where, "assimp moves or flattens the whole scene, so the file's coordinates are "
                                  "lost; " ASSIMP_WAY_OUT);
}

bool describe_assimp_format(const struct aiScene *source, text_span bytes, place where,
                            assimp_format *format) {
    const struct aiString *importer = find_fact(source, "SourceAsset_Format", AI_AISTRING);
    size_t i = 0, count = sizeof FORMATS / sizeof *FORMATS;
    while (importer && i < count &&
           strncmp(importer->data, FORMATS[i].importer, strlen(FORMATS[i].importer)) != 0)
        i++;
    if (!importer || i == count)
        return true;
    unsigned traits = FORMATS[i].traits;
    if (traits & NOT_TRUSTED)
        return report_error_at(
            where,
            "its name does not show its format, which seems to be that of the %s; give the "
            "extension with --format",
            importer->data);
    format->has_bones = traits & HAS_BONES;
    format->stores_floats = traits & STORES_FLOATS;
    format->frame.unit = (traits & IN_METRES) ? METRE : 0;
    format->frame.axes = (traits & HAS_Y_UP) ? Y_UP : (traits & HAS_Z_UP) ? Z_UP : (model_axes){0};
    if (traits & MIRRORED) {
        format->frame.axes.front *= -1;
        format->root = place_within(&(placement){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}}}, &format->root);
    }
    if ((traits & TURNED_BY_ROOT) && !take_frame_from_root(format, traits & SCALED_BY_ROOT, where))
        return false;
    return !FORMATS[i].find_frame || FORMATS[i].find_frame(source, bytes, where, &format->frame);
}
