// The JSON of a glTF 2 file, and the numbers that its accessors give.
//
// After the first error, which is reported, `has_failed` is set and the functions give harmless values. So a
// caller checks it once after a run of them.
#ifndef CLI_MODELS_GLTF_DATA_H
#define CLI_MODELS_GLTF_DATA_H

#include "models/readers.h"

#include <jansson.h>

#define GLTF_ABSENT SIZE_MAX

/// Accessors and meshes can be used again and again, and an accessor needs no data at all. So a file may
/// unfold to this many numbers for each of its bytes, and that many more.
enum { GLTF_NUMBERS_PER_BYTE = 100, GLTF_SPARE_NUMBERS = 1000000 };

/// `count` elements of `width` numbers each.
typedef struct gltf_array {
    double *values;
    size_t count, width;
} gltf_array;

typedef struct gltf_document {
    const model *scene;
    const json_t *root;
    text_span binary_chunk; ///< Of a GLB.
    bool has_failed;
    uint64_t numbers_left;

    // By index, and filled on first use.
    struct gltf_bytes *buffers, *views;
    gltf_array *accessors;
} gltf_document;

void gltf_open(gltf_document *document, const model *scene, const json_t *root, size_t file_size);
void gltf_close(gltf_document *document);

/// Returns false.
PRINTF_LIKE(2) bool gltf_fail(gltf_document *document, const char *format, ...);

/// Takes from `numbers_left`. False if that, or anything before it, has failed.
bool gltf_spend(gltf_document *document, uint64_t count);

/// The member if it is there, else NULL. Another type is an error.
const json_t *gltf_member(gltf_document *document, const json_t *object, const char *key, json_type type);
const json_t *gltf_extension(gltf_document *document, const json_t *object, const char *name);

/// Of a value, which may be NULL, and of an object's member.
size_t gltf_as_whole(gltf_document *document, const json_t *value, const char *key, size_t fallback);
size_t gltf_whole(gltf_document *document, const json_t *object, const char *key, size_t fallback);

/// Leaves `values` alone, and returns false, if the member is absent.
bool gltf_numbers(gltf_document *document, const json_t *object, const char *key, double *values,
                  size_t count);

/// An object of one of the lists at the top, such as "nodes". It is an error if there is none.
const json_t *gltf_item(gltf_document *document, const char *list, size_t index);
size_t gltf_count(const gltf_document *document, const char *list);

/// Valid until the document is closed. Empty after an error.
text_span gltf_view(gltf_document *document, size_t index);
gltf_array gltf_accessor(gltf_document *document, size_t index, size_t width);

/// Takes whole numbers to the range from 0 or -1 to 1, if the accessor says so.
void gltf_normalize(gltf_document *document, size_t accessor, gltf_array *array);

/// Reports an error if an output would replace the file of any buffer or image.
bool gltf_protect_files(gltf_document *document);

#endif
