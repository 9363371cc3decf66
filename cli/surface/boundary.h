// The boundary of all that a model holds: its triangles, less what is buried in another shell or part.
#ifndef CLI_SURFACE_BOUNDARY_H
#define CLI_SURFACE_BOUNDARY_H

#include "models/vector.h"
#include "surface/placed_model.h"

/// It is found only where it is asked for. It starts as all zeros.
typedef struct model_boundary {
    model pieces;         ///< One part, in the order of the triangles that it was cut from. It may be empty.
    triangle_id *sources; ///< Of each piece.

    float_mesh all;
    triangle_id *ids; ///< Of the triangles of `all`.
    struct cutting *runs;
    size_t run_count;
} model_boundary;

/// A gap in the model that is narrower than this is rounding, and counts as filled.
double least_gap(const placed_model *placed);

/// Whether the model, which has sides, holds the points that far before and behind `point`.
bool is_buried(const placed_model *placed, vector point, vector normal);

/// Release it either way.
bool boundary_create(const placed_model *placed, const vcn_tasks *tasks, model_boundary *boundary);

/// Finds at least what lies within each point's reach. Returns whether some of that had not been found.
bool boundary_extend(model_boundary *boundary, const vector *points, const double *reaches, size_t count,
                     const vcn_tasks *tasks);

/// Brings `pieces` and `sources` up to date.
bool boundary_gather(model_boundary *boundary);

void boundary_release(model_boundary *boundary);

#endif
