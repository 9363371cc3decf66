// Follows accessors through buffer views to buffers, and checks every offset on the way.
#include "models/gltf_data.h"

#include "models/binary.h"
#include "models/load.h"
#include "models/references.h"
#include "shell/memory.h"

#include <b64/cdecode.h>
#include <limits.h>
#include <math.h>
#include <meshoptimizer.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct gltf_bytes {
    text_span span; // No text until it is loaded.
    char *owned;
} gltf_bytes;

static const text_span NO_BYTES = {"", 0};

size_t gltf_count(const gltf_document *document, const char *list) {
    return json_array_size(json_object_get(document->root, list));
}

void gltf_open(gltf_document *document, const model *scene, const json_t *root, size_t file_size) {
    document->scene = scene;
    document->root = root;
    document->numbers_left = GLTF_SPARE_NUMBERS + (uint64_t)GLTF_NUMBERS_PER_BYTE * file_size;
    document->buffers = allocate(gltf_count(document, "buffers"), sizeof(gltf_bytes));
    document->views = allocate(gltf_count(document, "bufferViews"), sizeof(gltf_bytes));
    document->accessors = allocate(gltf_count(document, "accessors"), sizeof(gltf_array));
}

void gltf_close(gltf_document *document) {
    for (size_t i = gltf_count(document, "buffers"); i-- > 0;)
        free(document->buffers[i].owned);
    for (size_t i = gltf_count(document, "bufferViews"); i-- > 0;)
        free(document->views[i].owned);
    for (size_t i = gltf_count(document, "accessors"); i-- > 0;)
        free(document->accessors[i].values);
    free(document->buffers);
    free(document->views);
    free(document->accessors);
}

bool gltf_fail(gltf_document *document, const char *format, ...) {
    if (document->has_failed)
        return false;
    document->has_failed = true;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return report_error_at((place){.file = document->scene->file}, "%s", text);
}

bool gltf_spend(gltf_document *document, uint64_t count) {
    if (count > document->numbers_left)
        return gltf_fail(document,
                         "it unfolds to over %d numbers for each of its bytes, so it is probably damaged",
                         GLTF_NUMBERS_PER_BYTE);
    document->numbers_left -= count;
    return !document->has_failed;
}

const json_t *gltf_member(gltf_document *document, const json_t *object, const char *key, json_type type) {
    const json_t *member = json_object_get(object, key);
    if (!member || json_is_null(member))
        return NULL;
    if (json_typeof(member) == type)
        return member;
    gltf_fail(document, "%s must be %s", quote(key).text,
              type == JSON_OBJECT  ? "an object"
              : type == JSON_ARRAY ? "an array"
                                   : "a string");
    return NULL;
}

const json_t *gltf_extension(gltf_document *document, const json_t *object, const char *name) {
    return gltf_member(document, json_object_get(object, "extensions"), name, JSON_OBJECT);
}

size_t gltf_as_whole(gltf_document *document, const json_t *value, const char *key, size_t fallback) {
    double number = json_number_value(value);
    if (json_is_number(value) && number >= 0 && number <= MAX_MODEL_BYTES && number == floor(number))
        return (size_t)number;
    if (value)
        gltf_fail(document, "%s must be a whole number from 0 to 4e9", quote(key).text);
    return fallback;
}

size_t gltf_whole(gltf_document *document, const json_t *object, const char *key, size_t fallback) {
    return gltf_as_whole(document, json_object_get(object, key), key, fallback);
}

static size_t required_whole(gltf_document *document, const json_t *object, const char *key) {
    if (!json_object_get(object, key))
        gltf_fail(document, "a buffer, a view or an accessor has no %s", quote(key).text);
    return gltf_whole(document, object, key, 0);
}

bool gltf_numbers(gltf_document *document, const json_t *object, const char *key, double *values,
                  size_t count) {
    const json_t *list = gltf_member(document, object, key, JSON_ARRAY);
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_size(list) != count || !json_is_number(json_array_get(list, i)))
            return gltf_fail(document, "%s must be %zu number%s", quote(key).text, count, plural(count));
        values[i] = json_number_value(json_array_get(list, i));
    }
    return list;
}

const json_t *gltf_item(gltf_document *document, const char *list, size_t index) {
    const json_t *item = json_array_get(json_object_get(document->root, list), index);
    if (json_is_object(item))
        return item;
    if (index == GLTF_ABSENT)
        gltf_fail(document, "an index into '%s' is missing", list);
    else
        gltf_fail(document, "it uses %s[%zu], but there is no such object", list, index);
    return NULL;
}

static const char *string_member(gltf_document *document, const json_t *object, const char *key) {
    const json_t *member = gltf_member(document, object, key, JSON_STRING);
    return member ? json_string_value(member) : "";
}

static bool is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

static char *path_of_uri(const char *uri) {
    return unescape_uri(strncasecmp(uri, "file:///", strlen("file:///")) == 0 ? uri + strlen("file://")
                                                                              : uri);
}

bool gltf_protect_files(gltf_document *document) {
    static const char *const LISTS[] = {"buffers", "images"};
    for (size_t list = 0; list < 2; list++) {
        for (size_t i = 0; !document->has_failed && i < gltf_count(document, LISTS[list]); i++) {
            const json_t *item = json_array_get(json_object_get(document->root, LISTS[list]), i);
            const char *uri = json_string_value(json_object_get(item, "uri"));
            if (!uri || is_data_uri(uri))
                continue;
            char *path = path_of_uri(uri);
            document->has_failed =
                !protect_reference(document->scene, path) || !protect_reference(document->scene, uri);
            free(path);
        }
    }
    return !document->has_failed;
}

static char *decode_data_uri(gltf_document *document, const char *uri, size_t *size) {
    static const char MARK[] = ";base64,";
    const char *mark = strstr(uri, MARK), *code = mark ? mark + strlen(MARK) : "";
    size_t code_size = strspn(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/\r\n");
    if (!mark || code[code_size + strspn(code + code_size, "=\r\n")] || code_size > INT_MAX) {
        gltf_fail(document, "the data in a buffer's URI is not base64, or is over 2 GB");
        return NULL;
    }
    char *bytes = allocate(code_size + 1, 1);
    base64_decodestate state;
    base64_init_decodestate(&state);
    *size = (size_t)base64_decode_block(code, (int)code_size, bytes, &state);
    return bytes;
}

static char *read_uri(gltf_document *document, const char *uri, size_t limit, size_t *size) {
    if (is_data_uri(uri))
        return decode_data_uri(document, uri, size);
    char *path = path_of_uri(uri), *bytes = NULL;
    if (strstr(path, "://"))
        gltf_fail(document,
                  "the buffer %s is not fetched; put it beside the model, and give its name as the URI",
                  quote(uri).text);
    else
        bytes = read_reference(document->scene, path, limit, size);
    free(path);
    document->has_failed |= !bytes;
    document->numbers_left += bytes ? (uint64_t)GLTF_NUMBERS_PER_BYTE * *size : 0;
    return bytes;
}

static text_span load_buffer(gltf_document *document, size_t index) {
    const json_t *buffer = gltf_item(document, "buffers", index);
    size_t size = required_whole(document, buffer, "byteLength");
    const char *uri = string_member(document, buffer, "uri");
    if (document->has_failed)
        return NO_BYTES;
    gltf_bytes *bytes = &document->buffers[index];
    if (!bytes->span.text && *uri)
        bytes->span.text = bytes->owned = read_uri(document, uri, size, &bytes->span.size);
    else if (!bytes->span.text && index == 0)
        bytes->span = document->binary_chunk;
    if (bytes->span.text && bytes->span.size >= size)
        return (text_span){bytes->span.text, size};
    gltf_fail(document, "buffers[%zu] should have %zu bytes, but has %zu; it is missing or cut short", index,
              size, bytes->span.size);
    return NO_BYTES;
}

// Of a buffer view, or of its extension for meshopt.
static text_span slice_buffer(gltf_document *document, const json_t *view, size_t index) {
    text_span buffer = load_buffer(document, required_whole(document, view, "buffer"));
    size_t start = gltf_whole(document, view, "byteOffset", 0),
           size = required_whole(document, view, "byteLength");
    if (start <= buffer.size && size <= buffer.size - start)
        return (text_span){buffer.text + start, size};
    gltf_fail(document, "bufferViews[%zu] reaches past the end of its buffer", index);
    return NO_BYTES;
}

// meshoptimizer asserts these conditions.
static bool decode_meshopt(const char *mode, const char *filter, text_span source, size_t count,
                           size_t stride, void *target) {
    const unsigned char *bytes = (const unsigned char *)source.text;
    bool is_index = stride == 2 || stride == 4;
    if (strcmp(mode, "TRIANGLES") == 0)
        return is_index && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(target, count, stride, bytes, source.size) == 0;
    if (strcmp(mode, "INDICES") == 0)
        return is_index && meshopt_decodeIndexSequence(target, count, stride, bytes, source.size) == 0;
    if (strcmp(mode, "ATTRIBUTES") != 0 || stride == 0 || stride % 4 != 0 || stride > 256 ||
        meshopt_decodeVertexBuffer(target, count, stride, bytes, source.size) != 0)
        return false;
    if (strcmp(filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(target, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(target, count, stride);
    else if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8)
        meshopt_decodeFilterOct(target, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

static void unpack_view(gltf_document *document, const json_t *packing, size_t index) {
    text_span source = slice_buffer(document, packing, index);
    size_t count = required_whole(document, packing, "count"),
           stride = required_whole(document, packing, "byteStride");
    const char *mode = string_member(document, packing, "mode"),
               *filter = string_member(document, packing, "filter");
    if (!gltf_spend(document, (uint64_t)count * stride / 4))
        return;
    gltf_bytes *bytes = &document->views[index];
    bytes->owned = allocate(count * stride, 1);
    bytes->span = (text_span){bytes->owned, count * stride};
    if (!decode_meshopt(mode, filter, source, count, stride, bytes->owned))
        gltf_fail(document, "the EXT_meshopt_compression data of bufferViews[%zu] is damaged", index);
}

text_span gltf_view(gltf_document *document, size_t index) {
    const json_t *view = gltf_item(document, "bufferViews", index);
    const json_t *packing = gltf_extension(document, view, "EXT_meshopt_compression");
    if (document->has_failed)
        return NO_BYTES;
    if (!packing)
        return slice_buffer(document, view, index);
    if (!document->views[index].owned)
        unpack_view(document, packing, index);
    return document->has_failed ? NO_BYTES : document->views[index].span;
}

static number_type component_type(gltf_document *document, const json_t *object) {
    size_t code = required_whole(document, object, "componentType");
    if (code >= BYTE && code <= UNSIGNED_SHORT)
        return (number_type){code % 2 == 0 ? NUMBER_SIGNED : NUMBER_UNSIGNED, code < SHORT ? 1 : 2};
    if (code != UNSIGNED_INT && code != FLOAT)
        gltf_fail(document, "an accessor has the unknown componentType %zu", code);
    return (number_type){code == FLOAT ? NUMBER_REAL : NUMBER_UNSIGNED, 4};
}

// `source` is an accessor, or the indices or the values of a sparse one.
static void unpack_elements(gltf_document *document, const json_t *source, number_type type,
                            gltf_array *array, size_t accessor) {
    size_t view = gltf_whole(document, source, "bufferView", GLTF_ABSENT), size = array->width * type.size;
    text_span bytes = gltf_view(document, view);
    size_t stride = gltf_whole(document, gltf_item(document, "bufferViews", view), "byteStride", 0);
    size_t start = gltf_whole(document, source, "byteOffset", 0);
    stride = stride > 0 ? stride : size;
    if (stride < size ||
        (array->count > 0 && start + (uint64_t)(array->count - 1) * stride + size > bytes.size))
        gltf_fail(document, "accessors[%zu] does not fit into its buffer view", accessor);
    for (size_t i = 0; !document->has_failed && i < array->count; i++)
        for (size_t k = 0; k < array->width; k++)
            array->values[i * array->width + k] =
                decode_number(bytes.text + start + i * stride + k * type.size, type, false);
}

static gltf_array new_array(gltf_document *document, size_t count, size_t width) {
    count = gltf_spend(document, (uint64_t)count * width) ? count : 0;
    return (gltf_array){allocate(count * width, sizeof(double)), count, width};
}

static void apply_sparse(gltf_document *document, const json_t *sparse, number_type type, size_t accessor) {
    const json_t *index_source = gltf_member(document, sparse, "indices", JSON_OBJECT);
    gltf_array *array = &document->accessors[accessor];
    gltf_array indices = new_array(document, required_whole(document, sparse, "count"), 1);
    gltf_array values = new_array(document, indices.count, array->width);
    unpack_elements(document, index_source, component_type(document, index_source), &indices, accessor);
    unpack_elements(document, gltf_member(document, sparse, "values", JSON_OBJECT), type, &values, accessor);
    for (size_t i = 0; !document->has_failed && i < indices.count; i++) {
        if (indices.values[i] >= 0 && indices.values[i] < (double)array->count)
            memcpy(&array->values[(size_t)indices.values[i] * array->width], &values.values[i * array->width],
                   array->width * sizeof(double));
        else
            gltf_fail(document, "the sparse accessors[%zu] sets element %.10g of %zu", accessor,
                      indices.values[i], array->count);
    }
    free(indices.values);
    free(values.values);
}

void gltf_normalize(gltf_document *document, size_t accessor, gltf_array *array) {
    const json_t *object = gltf_item(document, "accessors", accessor);
    number_type type = component_type(document, object);
    if (!json_is_true(json_object_get(object, "normalized")) || type.kind == NUMBER_REAL)
        return;
    double largest = ldexp(1, 8 * (int)type.size - (type.kind == NUMBER_SIGNED)) - 1;
    for (size_t i = 0; i < array->count * array->width; i++)
        array->values[i] = fmax(array->values[i] / largest, -1);
}

gltf_array gltf_accessor(gltf_document *document, size_t index, size_t width) {
    const char *shape = width == 16 ? "MAT4" : (const char *[]){"SCALAR", "VEC2", "VEC3", "VEC4"}[width - 1];
    const json_t *accessor = gltf_item(document, "accessors", index);
    number_type type = component_type(document, accessor);
    if (strcmp(string_member(document, accessor, "type"), shape) != 0 || (width == 16 && type.size != 4))
        gltf_fail(document, "accessors[%zu] must be of the type %s%s", index, shape,
                  width == 16 ? ", in floats" : "");
    if (!document->has_failed && !document->accessors[index].values) {
        gltf_array *array = &document->accessors[index];
        *array = new_array(document, required_whole(document, accessor, "count"), width);
        if (json_object_get(accessor, "bufferView"))
            unpack_elements(document, accessor, type, array, index);
        const json_t *sparse = gltf_member(document, accessor, "sparse", JSON_OBJECT);
        if (sparse)
            apply_sparse(document, sparse, type, index);
        gltf_normalize(document, index, array);
    }
    return document->has_failed ? (gltf_array){.width = width} : document->accessors[index];
}
