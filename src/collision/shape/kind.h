// The table of the kinds of shapes. All that differs between kinds is asked here.
#ifndef VICINAL_COLLISION_SHAPE_KIND_H
#define VICINAL_COLLISION_SHAPE_KIND_H

#include <vicinal/collision_shape.h>

#include <string.h>

#include "geometry/vector.h"

enum { VCNI_KIND_COUNT = VCN_SHAPE_CHAIN + 1 };

// Which algorithms serve a kind. A pair is put in this order.
typedef enum vcni_form {
    VCNI_FORM_CONVEX,
    VCNI_FORM_SURFACE, // Of triangles. Those of a chain have no area.
    VCNI_FORM_HALF_SPACE,
    VCNI_FORM_COMPOUND
} vcni_form;

// The points `start + s * direction` for s in `range`, beside a curved shape of half size 1.
typedef struct vcni_unit_line {
    vcni_vec start, direction;
    double slack; // The shape counts as this much larger.
    double range[2];
    vcni_vec normals[2]; // Outwards, at the ends of the range.
} vcni_unit_line;

typedef struct vcni_kind_functions {
    // Optional. Its address is not NULL, and its sizes and transform are finite and not flat. Returns the end
    // of a sentence about the shape, for VCN_ERROR_GEOMETRY, or NULL.
    const char *(*fault)(const vcn_shape *shape);

    // Before the transform, and without the radius.
    vcn_box (*local_bounds)(const vcn_shape *shape);

    // Optional: in place of the box around the turned local bounds.
    vcn_box (*bounds)(const vcn_shape *shape);

    // For a kind with an address: the number of its triangles, children or the like.
    size_t (*part_count)(const void *geometry);

    // A curved convex kind has these, for a half size of 1: its farthest point along a direction, and what
    // cuts a line down to its part within the shape. False means that there is none.
    vcni_vec (*support)(vcni_vec direction);
    bool (*cross_line)(vcni_unit_line *line);
} vcni_kind_functions;

typedef struct vcni_kind {
    const char *name;
    vcni_form form;
    uint32_t address_offset; // Of its pointer in `vcn_shape`, or 0 if its sizes say all.
    const vcni_kind_functions *functions;
    const char *lacks_address; // Ends a sentence about a shape whose pointer is NULL.
} vcni_kind;

extern const vcni_kind vcni_kinds[VCNI_KIND_COUNT];

extern const vcni_kind_functions vcni_ball_functions, vcni_capsule_functions, vcni_box_functions;
extern const vcni_kind_functions vcni_hull_functions, vcni_mesh_functions, vcni_heightfield_functions;
extern const vcni_kind_functions vcni_chain_functions;

extern const vcni_kind_functions vcni_cylinder_functions, vcni_cone_functions;

vcn_box vcni_bounds_of_half_size(const vcn_shape *shape);

static inline bool vcni_is_known_kind(uint32_t kind) {
    return kind < VCNI_KIND_COUNT && vcni_kinds[kind].functions;
}

// The rest take known kinds.

static inline vcni_form vcni_form_of(vcn_shape_kind kind) {
    return vcni_kinds[kind].form;
}

static inline bool vcni_is_convex(vcn_shape_kind kind) {
    return vcni_form_of(kind) == VCNI_FORM_CONVEX;
}

static inline bool vcni_is_surface(vcn_shape_kind kind) {
    return vcni_form_of(kind) == VCNI_FORM_SURFACE;
}

// Whether it points to geometry that shapes share, such as a hull.
static inline bool vcni_has_address(vcn_shape_kind kind) {
    return vcni_kinds[kind].address_offset != 0;
}

static inline const void *vcni_shape_address(const vcn_shape *shape) {
    const void *address;
    memcpy(&address, (const char *)shape + vcni_kinds[shape->kind].address_offset, sizeof address);
    return address;
}

static inline void vcni_set_shape_address(vcn_shape *shape, const void *address) {
    memcpy((char *)shape + vcni_kinds[shape->kind].address_offset, &address, sizeof address);
}

#endif
