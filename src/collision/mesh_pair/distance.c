// Whether two meshes come within a margin, and where they are closest.
//
// Distances are compared as they are reported, in `float`, so pairs that differ only by rounding are ties.
#include "collision/mesh_pair/mesh_pair.h"
#include "geometry/triangle_pair.h"

// Only triangles that meet are at 0.
static float reported(const vcni_triangle_gap *gap) {
    return gap->distance > 0 ? vcni_max((float)gap->distance, FLT_TRUE_MIN) : 0;
}

double vcni_reach_for(float distance) {
    return distance > 0 ? distance * (1 + 0x1p-23) + FLT_TRUE_MIN : distance;
}

typedef struct margin_search {
    vcni_pair_walk walk;
    float margin;
    bool is_within;
} margin_search;

static void test_margin(vcni_pair_walk *walk, const uint32_t ids[2], const vcni_triangle triangles[2]) {
    (void)ids;
    margin_search *search = (margin_search *)walk;
    if (search->margin == 0) {
        search->is_within = vcni_triangles_meet(&triangles[0], &triangles[1]);
    } else {
        vcni_triangle_gap gap = vcni_triangles_gap(&triangles[0], &triangles[1]);
        search->is_within = reported(&gap) <= search->margin;
    }
    if (search->is_within)
        walk->reach = -1;
}

bool vcni_meshes_within(const vcn_shape *a, const vcn_shape *b, float margin) {
    margin_search search = {{vcni_reach_for(margin), test_margin}, margin, false};
    vcni_walk_mesh_pair(a, b, &search.walk);
    return search.is_within;
}

typedef struct closest_search {
    vcni_pair_walk walk;
    vcn_separation best; // Until a pair is found, at the greatest distance allowed and behind all ids.
} closest_search;

void vcni_keep_closest_pair(vcn_separation *best, const uint32_t ids[2], const vcni_triangle triangles[2]) {
    bool wins_tie = ids[0] != best->triangles[0] ? ids[0] < best->triangles[0] : ids[1] < best->triangles[1];
    if (best->distance == 0 && !(wins_tie && vcni_triangles_meet(&triangles[0], &triangles[1])))
        return;
    vcni_triangle_gap gap = vcni_triangles_gap(&triangles[0], &triangles[1]);
    float distance = reported(&gap);
    if (distance > best->distance || (distance == best->distance && !wins_tie))
        return;
    best->distance = distance;
    for (int own = 0; own < 2; own++) {
        best->triangles[own] = ids[own];
        vcni_vec_store(best->points[own], gap.points[own]);
    }
}

static void keep_closest(vcni_pair_walk *walk, const uint32_t ids[2], const vcni_triangle triangles[2]) {
    vcn_separation *best = &((closest_search *)walk)->best;
    vcni_keep_closest_pair(best, ids, triangles);
    walk->reach = vcni_reach_for(best->distance);
}

// Meshes that meet are far quicker to search with no reach, and for nothing but the lowest ids.
vcn_separation vcni_meshes_distance(const vcn_shape *a, const vcn_shape *b, float max_distance) {
    closest_search search = {{0, keep_closest}, {.triangles = {VCN_NO_ID, VCN_NO_ID}}};
    vcn_separation *best = &search.best;
    vcni_walk_mesh_pair_up_to(a, b, &best->triangles[0], &search.walk);
    if (best->triangles[0] == VCN_NO_ID && max_distance > 0) {
        best->distance = max_distance;
        search.walk.reach = vcni_reach_for(max_distance);
        vcni_walk_mesh_pair_nearest_first(a, b, &search.walk);
    }
    if (best->triangles[0] == VCN_NO_ID)
        best->distance = INFINITY;
    return *best;
}
