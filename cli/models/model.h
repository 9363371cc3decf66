// A model as its file gives it: meshes in double, and the parts that place them in the scene.
#ifndef CLI_MODELS_MODEL_H
#define CLI_MODELS_MODEL_H

#include "formats/text_input.h"
#include "models/bounds.h"
#include "models/frame.h"

/// Unpacked. assimp takes the size in 32 bits.
#define MAX_MODEL_BYTES 4000000000

/// A gzipped model may unpack to this many times its size, and that many bytes more. Beyond, it is nearly all
/// repeats, which no mesh is.
enum { MAX_GZIP_GROWTH = 200, SPARE_GZIP_BYTES = 50000000 };

/// The largest magnitude of a coordinate in a model, or in a query to one.
#define MAX_MODEL_COORDINATE 1e18

/// The square of an area is still a normal double at this size.
#define MIN_MODEL_SIZE 1e-60

/// What lies this many times its own size from the origin has lost a third of its digits in float.
#define MAX_FLOAT_DISTANCE 256.0

/// In a format that can place a mesh many times.
enum { MAX_MODEL_PARTS = 10000000 / BUFFER_DIVISOR };

/// Vertices are not welded, and some may belong to no triangle.
typedef struct model_mesh {
    double (*positions)[3];
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    float (*uvs)[3][2]; ///< Of each triangle's corners; NaN where there are none. NULL unless asked for.
} model_mesh;

/// One use of a mesh.
typedef struct model_part {
    char *name; ///< UTF-8. It may be empty, or that of another part.
    size_t mesh;
    placement where;
    size_t object; ///< Parts with the same number are the groups of one OBJ object. 0 in other formats.
} model_part;

/// All zeros is an empty model.
typedef struct model {
    const char *file; ///< Its path, or "standard input".
    model_mesh *meshes;
    model_part *parts;
    size_t mesh_count, part_count, mesh_capacity, part_capacity;
    model_frame frame; ///< As far as the file or its format states it.
} model;

/// Corners that go counter-clockwise around the front.
typedef struct exact_triangle {
    double corners[3][3];
} exact_triangle;

void model_release(model *scene);

/// Takes over the mesh's arrays, and returns its number.
size_t model_add_mesh(model *scene, model_mesh mesh);

/// With '?' for each byte that is not UTF-8. Release it with `free`.
char *copy_as_utf8(text_span text);

/// Copies the name, as UTF-8.
void model_add_part(model *scene, text_span name, size_t mesh, const placement *where);

/// A model of just one part. It borrows from `scene`, and is not released.
model model_of_part(const model *scene, size_t part);

/// Likewise, of any parts that use the meshes of `scene`.
model model_of_parts(const model *scene, model_part *parts, size_t count);

/// For each mesh, how many parts use it. Release it with `free`.
size_t *model_mesh_uses(const model *scene);

const model_mesh *model_part_mesh(const model *scene, size_t part);

/// Of all parts, so a mesh counts once for each use.
uint64_t model_vertex_count(const model *scene);
uint64_t model_triangle_count(const model *scene);

/// Around the triangles, or around the vertices if there are no triangles. Inverted if there are neither.
exact_box model_bounds(const model *scene);

/// In its place in the scene. A mirrored part's corners are turned round, so that its outside stays outside.
exact_triangle model_triangle(const model *scene, size_t part, size_t triangle);

exact_box triangle_bounds(const exact_triangle *triangle);

#endif
