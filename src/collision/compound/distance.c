// Measures a compound's children against the other shape, the nearest first. If that is a compound too, each
// child takes its turn against it in the same way.
#include "collision/compound/distance.h"

#include "collision/compound/compound.h"
#include "collision/pair.h"
#include "collision/shape/shape.h"

typedef struct child_search {
    vcni_child_walk walk;
    const vcn_shape *shapes[2];
    int side; // Of the compound.
    bool has_found;
    vcn_separation best; // Its distance starts as the greatest allowed.
} child_search;

static uint64_t parts_of(const vcn_separation *separation) {
    return (uint64_t)separation->triangles[0] << 32 | separation->triangles[1];
}

static void test_child(vcni_child_walk *walk, uint32_t child, const vcn_shape *placed) {
    (void)child;
    child_search *search = (child_search *)walk;
    search->has_found = vcni_shapes_within(placed, search->shapes[!search->side], search->best.distance);
    walk->reach = search->has_found ? -1 : walk->reach;
}

static void measure_child(vcni_child_walk *walk, uint32_t child, const vcn_shape *placed) {
    child_search *search = (child_search *)walk;
    vcn_separation *best = &search->best;
    int side = search->side;
    uint32_t first_part = search->shapes[side]->compound->children[child].first_part;
    if (side == 0 && best->distance == 0 && first_part > best->triangles[0])
        return;
    vcn_separation found = vcni_shapes_distance(side ? search->shapes[0] : placed,
                                                side ? placed : search->shapes[1], best->distance);
    found.triangles[side] = vcni_part_of(first_part, found.triangles[side]);
    if (found.distance == INFINITY || (found.distance == best->distance && parts_of(&found) > parts_of(best)))
        return;
    search->has_found = true;
    *best = found;
    walk->reach = found.distance;
}

static child_search search_children(const vcn_shape *a, const vcn_shape *b, float max_distance,
                                    bool takes_any) {
    int side = !vcni_is_compound(a->kind);
    child_search search = {
        {{.box = vcni_shape_bounds(side ? a : b)}, max_distance, takes_any ? test_child : measure_child},
        {a, b},
        side,
        false,
        {.distance = max_distance, .triangles = {VCN_NO_ID, VCN_NO_ID}}};
    vcni_walk_children(search.shapes[side], &search.walk);
    return search;
}

bool vcni_compound_within(const vcn_shape *a, const vcn_shape *b, float margin) {
    return search_children(a, b, margin, true).has_found;
}

vcn_separation vcni_compound_distance(const vcn_shape *a, const vcn_shape *b, float max_distance) {
    child_search search = search_children(a, b, max_distance, false);
    search.best.distance = search.has_found ? search.best.distance : INFINITY;
    return search.best;
}
