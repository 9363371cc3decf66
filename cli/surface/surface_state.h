// What the queries of surface.h share.
#ifndef CLI_SURFACE_SURFACE_STATE_H
#define CLI_SURFACE_SURFACE_STATE_H

#include "surface/boundary.h"
#include "surface/surface.h"

#include <float.h>
#include <vicinal/collision_scene_query.h>

/// Rounding to float moves a point and a triangle together by less than this share of their coordinates.
#define ROUNDING (4.0 * FLT_EPSILON)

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
