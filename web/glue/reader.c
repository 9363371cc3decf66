// A module of its own that reads one OBJ or STL file with the tool's readers. page/read_model.ts runs it in a
// worker and then drops it, so it frees nothing. Errors go to standard error, as in the tool.
#include "page.h"

#include "models/readers.h"
#include "models/vector.h"
#include "shell/memory.h"

enum { MAX_TRIANGLES = 500000 }; // More are too slow to turn.

/// Returns room for the file's bytes.
char *FOR_PAGE(reserve_file)(size_t size);

/// Returns the number of triangles, or 0 after an error.
size_t FOR_PAGE(read_file)(bool is_stl);

/// Three corners for each triangle, with y up, and moved and scaled to fit the ball of radius 1 around the
/// origin.
const float *FOR_PAGE(fitted_corners)(void);

static model_file file;
static bool is_z_up;
static model scene = {.file = "the file"};

char *reserve_file(size_t size) {
    char *bytes = allocate(size + 1, 1);
    file.bytes = (text_span){bytes, size};
    return bytes;
}

size_t read_file(bool is_stl) {
    place where = {.file = scene.file};
    is_z_up = is_stl; // As CAD programs and slicers have it.
    file.format = is_stl ? "stl" : "obj";
    if (!(is_stl ? read_stl : read_obj)(&file, &scene))
        return 0;
    uint64_t count = model_triangle_count(&scene);
    if (count == 0)
        return report_error_at(where, "there are no triangles");
    if (count > MAX_TRIANGLES)
        return report_error_at(where, "there are %zu triangles; this page shows up to %d", (size_t)count,
                               MAX_TRIANGLES);
    return (size_t)count;
}

const float *fitted_corners(void) {
    exact_box bounds = model_bounds(&scene);
    vector diagonal = difference(bounds.max, bounds.min), center = advance(bounds.min, 0.5, diagonal.at);
    double side = longest_side(&bounds);
    double radius = length_of(divide(diagonal, side).at) / 2; // In sides, so that no square underflows.
    float *corners = allocate((size_t)model_triangle_count(&scene), sizeof(float[3][3])), *next = corners;
    for (size_t part = 0; part < scene.part_count; part++) {
        for (size_t i = 0; i < model_part_mesh(&scene, part)->triangle_count; i++) {
            exact_triangle triangle = model_triangle(&scene, part, i);
            for (int corner = 0; corner < 3; corner++) {
                vector fitted = divide(divide(difference(triangle.corners[corner], center.at), side), radius);
                if (is_z_up)
                    fitted = (vector){{fitted.at[0], fitted.at[2], -fitted.at[1]}};
                for (int axis = 0; axis < 3; axis++)
                    *next++ = (float)fitted.at[axis];
            }
        }
    }
    return corners;
}
