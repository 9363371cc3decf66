// Two placed meshes against each other. The shapes have been checked, and nothing here allocates.
#ifndef VICINAL_COLLISION_MESH_PAIR_MESH_PAIR_H
#define VICINAL_COLLISION_MESH_PAIR_MESH_PAIR_H

#include <vicinal/collision_query.h>

#include "collision/shape/shape.h"

typedef struct vcni_pair_walk {
    double reach; // `meet` may lower it. Below zero, the walk ends.

    // Gets once each pair of triangles within the reach, and some others. They are placed and rounded.
    void (*meet)(struct vcni_pair_walk *walk, const uint32_t ids[2], const vcni_triangle triangles[2]);
} vcni_pair_walk;

void vcni_walk_mesh_pair(const vcn_shape *a, const vcn_shape *b, vcni_pair_walk *walk);

// The same, and quicker where `meet` lowers the reach to each distance that it finds.
void vcni_walk_mesh_pair_nearest_first(const vcn_shape *a, const vcn_shape *b, vcni_pair_walk *walk);

// The same, but may leave out the triangles of `a` after `*last_id`, which `meet` may lower.
void vcni_walk_mesh_pair_up_to(const vcn_shape *a, const vcn_shape *b, const uint32_t *last_id,
                               vcni_pair_walk *walk);

// The same for two different triangles of one mesh. Each pair comes in one of its two orders.
void vcni_walk_mesh_self(const vcn_shape *shape, vcni_pair_walk *walk);

// Covers all that is reported as at most `distance`.
double vcni_reach_for(float distance);

// Replaces `best` if the triangles are closer, or as close with lower ids.
void vcni_keep_closest_pair(vcn_separation *best, const uint32_t ids[2], const vcni_triangle triangles[2]);

// As those of collision/pair.h.
bool vcni_meshes_within(const vcn_shape *a, const vcn_shape *b, float margin);
vcn_separation vcni_meshes_distance(const vcn_shape *a, const vcn_shape *b, float max_distance);

#endif
