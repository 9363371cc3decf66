// A convex shape on flat ground: chains, flat meshes and flat tiles in its plane, taken as one outline.
#ifndef VICINAL_COLLISION_PLANAR_GROUND_H
#define VICINAL_COLLISION_PLANAR_GROUND_H

#include "collision/manifold/ground.h"
#include "collision/planar/plane.h"

// As `vcni_collide_with_ground`, after `vcni_ground_begin`, but the targets may come in any order. Does
// nothing and returns false if none of them is a chain or flat ground.
bool vcni_collide_with_flat_ground(vcni_ground *ground);

// Goes through the triangles or segments of a target whose boxes reach the slanted box `around`, in order.
typedef struct vcni_part_cursor {
    const vcni_ground *ground;
    const vcn_mesh *mesh;
    vcn_box box;
    uint32_t next;
    size_t count, used;
    uint32_t ids[256 + 16];
} vcni_part_cursor;

void vcni_begin_parts(vcni_part_cursor *cursor, const vcni_ground *ground, uint32_t target,
                      const vcni_convex *around);
bool vcni_next_part(vcni_part_cursor *cursor, uint32_t *triangle);

// A contact of the shape, with its point on the shape and its normal pointing away from it.
typedef struct vcni_flat_contact {
    vcni_vec point, normal;
    double distance;
    uint32_t feature, triangle;
} vcni_flat_contact;

// The contacts of one target along one normal. They lie in a line, so its two ends stand for all.
typedef struct vcni_contact_row {
    vcni_vec tangent;
    vcni_flat_contact ends[2], deepest;
} vcni_contact_row;

typedef struct vcni_contact_rows {
    size_t count;
    vcni_contact_row items[VCN_MAX_MANIFOLDS];
} vcni_contact_rows;

// rows.c

void vcni_add_to_rows(vcni_contact_rows *rows, const vcni_ground *ground, vcni_flat_contact contact,
                      vcni_vec tangent);

// Gives the ground a manifold for each row, and empties them.
void vcni_give_rows(vcni_contact_rows *rows, vcni_ground *ground, uint32_t target);

// chain_in_space.c: for a shape that does not lie in the chain's plane.
void vcni_collide_with_chain_in_space(vcni_ground *ground, uint32_t target);

#endif
