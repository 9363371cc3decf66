// A model as a scene of the library, in which a repeated mesh is stored once.
//
// The other parts are joined into one mesh. That is faster, and no ray slips through the seams between them.
#ifndef CLI_SURFACE_PLACED_MODEL_H
#define CLI_SURFACE_PLACED_MODEL_H

#include "solids/float_mesh.h"

#include <vicinal/collision_scene.h>

#include <float.h>

/// Rounding to float moves a point and a triangle together by less than this share of their coordinates.
#define ROUNDING (4.0 * FLT_EPSILON)

typedef struct shared_mesh {
    float_mesh rounded;

    // Known only if the model has sides.
    vcn_mesh *repaired; ///< NULL if it needs no repair.
    size_t solid_count; ///< The triangles that bound a solid, which come first.
    bool is_solid;      ///< It has no open triangles.
    bool has_cracks;
    bool is_inside_out; ///< So it may be a cavity of another part.
} shared_mesh;

typedef struct placed_model {
    const model *source;
    exact_box bounds;
    float_space space;
    double reach; ///< The largest `float_mesh_magnitude` of its shapes.

    vcn_scene *scene; ///< A part with a shared mesh has its number as its id. The joined ones are one more.
    shared_mesh *shared; ///< For each mesh of the source; all zeros if no parts share it.
    shared_mesh joined;
    size_t joined_count, *joined_parts, *first_triangles;

    // Known only if the model has sides.
    size_t open_count, *open_parts; ///< Those with a shared mesh that is no solid.
} placed_model;

typedef struct triangle_id {
    size_t part, triangle;
} triangle_id;

/// `source` and `tasks` must outlive it. `has_sides` prepares for `placed_model_contains`. Release it either
/// way.
bool placed_model_create(const model *source, bool has_sides, const vcn_tasks *tasks, placed_model *placed);
void placed_model_release(placed_model *placed);

/// From the `id` and `triangle` of a hit or contact.
triangle_id placed_model_locate(const placed_model *placed, uint32_t id, uint32_t triangle);

/// Whether a solid holds the point, or all parts together, as repaired, wind around it at least half a time.
/// Threads may ask at once.
bool placed_model_contains(const placed_model *placed, const double point[3]);

#endif
