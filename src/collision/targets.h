// What a convex shape is tested against, one shape or a whole scene, so that contacts and sweeps are written
// once for both.
#ifndef VICINAL_COLLISION_TARGETS_H
#define VICINAL_COLLISION_TARGETS_H

#include <vicinal/collision_query.h>

#include "collision/compound/compound.h"

typedef struct vcni_target_visit {
    vcn_box_cast path; // Perhaps with no direction. `meet` may lower `max_t`.

    // Gets once, in no fixed order, each shape whose box the path reaches, and perhaps others.
    // `target` lasts only for the call. A compound comes as its children, which share its id.
    void (*meet)(struct vcni_target_visit *visit, uint32_t id, const vcn_shape *target);

    // Set before each call of `meet`, for `vcni_part_of`: that of a child, and else VCN_NO_ID.
    uint32_t first_part;
} vcni_target_visit;

typedef struct vcni_targets {
    void (*visit)(const struct vcni_targets *targets, vcni_target_visit *visit); // May be called repeatedly.
    const void *owner;

    const vcn_filter *filter; // Never NULL. Its `skip_side` applies to triangles.
    size_t query;             // The position that its callbacks get.
    bool accepts_triangles;   // Its `accept` gets triangles. Otherwise `visit` has applied it to the shapes.
    vcn_simd simd;            // The best instruction set allowed.
} vcni_targets;

// For a `visit`: hands a shape to `meet`, or else the children of a compound that the path reaches.
void vcni_meet_target(const vcni_targets *targets, vcni_target_visit *visit, uint32_t id,
                      const vcn_shape *target);

// Whether the filter's `accept` lets a triangle through, or a part of a compound.
static inline bool vcni_accepts_triangle(const vcni_targets *targets, uint32_t triangle) {
    const vcn_filter *filter = targets->filter;
    return !targets->accepts_triangles || !filter->accept ||
           filter->accept(filter->context, targets->query, triangle);
}

// One shape, with the id 0.
vcni_targets vcni_single_target(const vcn_shape *target, const vcn_filter *filter, size_t query);

// As `vcn_shape_contacts` and `vcn_shape_sweep`, with the arguments checked.

size_t vcni_find_contacts(const vcn_shape *shape, const vcni_targets *targets, float margin,
                          vcn_contact *contacts, size_t max_contacts);
bool vcni_cast_shape(const vcn_sweep *sweep, const vcni_targets *targets, vcn_contact *contact);

// The checks, which let a compound of convex children pass. On a fault, `*fault` ends a sentence about the
// query.
vcn_status vcni_convex_check(const vcn_shape *shape, const char **fault);
vcn_status vcni_sweep_check(const vcn_sweep *sweep, const char **fault);

// The checks of a shape, a convex shape and a sweep, in the form that batches take.
vcn_status vcni_check_any_input(const void *shape, const char **fault);
vcn_status vcni_check_convex_input(const void *shape, const char **fault);
vcn_status vcni_check_sweep_input(const void *sweep, const char **fault);

#endif
