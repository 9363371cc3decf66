// Rays, closest points and moves on the surface of a whole model, asked and answered in double.
#ifndef CLI_SURFACE_SURFACE_H
#define CLI_SURFACE_SURFACE_H

#include "models/model.h"
#include "models/vector.h"
#include "surface/boundary.h"

#include <vicinal/collision_scene_query.h>
#include <vicinal/tasks.h>

/// A direction's largest component is at least this, so that t stays finite.
#define MIN_DIRECTION 1e-100

/// Coordinates are within MAX_MODEL_COORDINATE. `max_t` is 0 or more, and may be infinite.
typedef struct exact_ray {
    double origin[3], direction[3], max_t;
} exact_ray;

/// A ball, or with an axis a capsule. Coordinates are within MAX_MODEL_COORDINATE, and sizes well within.
typedef struct exact_move {
    double start[3], motion[3], half_axis[3], radius, skin;
} exact_move;

typedef struct surface_point {
    size_t query; ///< Its position in the batch.
    size_t part, triangle;
    double distance; ///< For a ray or a move, t.
    vector point;
    vector normal;   ///< For a ray: of length 1, out of the triangle's front. For a move: towards the shape.
    double depth;    ///< For a move that starts inside.
    bool is_on_edge; ///< For a ray.
} surface_point;

/// In the order of the queries, and valid until the next batch.
typedef struct surface_points {
    const surface_point *items;
    size_t count;
} surface_points;

typedef struct surface surface;

typedef enum surface_use {
    SURFACE_FOR_CASTS = 0, ///< Rays and moves.
    SURFACE_FOR_DISTANCES,
    SURFACE_FOR_SIGNED_DISTANCES
} surface_use;

/// `scene` has triangles. It and `tasks` must outlive the surface. NULL on failure.
surface *surface_create(const model *scene, surface_use use, const vcn_tasks *tasks);

/// Accepts NULL.
void surface_destroy(surface *target);

/// The first hit of each ray, or all its hits by t.
bool surface_cast_rays(surface *target, const exact_ray *rays, size_t count, bool wants_all,
                       surface_points *hits);

/// One for each point. If the surface is signed, the distance is negative inside the model, and is that to
/// its boundary.
bool surface_find_closest(surface *target, const vector *points, size_t count, surface_points *closest);

/// One for each move that is stopped. It has no `point`.
bool surface_sweep(surface *target, const exact_move *moves, size_t count, surface_points *stops);

// The rest is what the queries share among themselves.

/// A ray or move that goes more than this many times the model's reach away is cut short before it is
/// rounded.
#define FAR_REACHES 8.0

struct surface {
    placed_model placed;
    const vcn_tasks *tasks;
    bool is_signed;
    vcn_batch *batch;
    surface_point *found;
    size_t found_capacity;

    // Made when the closest point of a signed surface is first found to be buried.
    model_boundary boundary;
    surface *outer; ///< On the boundary's pieces, if it has any.
};

/// The triangle of a hit or contact, in double. Its part and number go into `found`.
exact_triangle surface_triangle(const surface *target, uint32_t id, uint32_t triangle, surface_point *found);

/// By distance, part and triangle; for `qsort`.
int compare_surface_points(const void *left, const void *right);

#endif
