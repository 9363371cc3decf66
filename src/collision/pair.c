// The distance between two shapes of any kinds. All decisions are taken on the distance as rounded to
// `float`, so they agree with what the caller sees.
#include "collision/pair.h"

#include "collision/compound/compound.h"
#include "collision/compound/distance.h"
#include "collision/convex/mesh_walk.h"
#include "collision/mesh_pair/mesh_pair.h"
#include "collision/planar/plane.h"
#include "collision/shape/hull.h"

static const vcn_separation TOO_FAR = {.distance = INFINITY, .triangles = {VCN_NO_ID, VCN_NO_ID}};

// No greater distance rounds to `distance`.
static double reach_of(float distance) {
    return distance * (1 + 0x1p-23) + FLT_TRUE_MIN;
}

static int compare_floats(const float *a, const float *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

// Rounding depends on which shape comes first, so they are put in an order that their values decide.
static bool is_out_of_order(const vcn_shape *a, const vcn_shape *b) {
    if (vcni_form_of(a->kind) != vcni_form_of(b->kind))
        return vcni_form_of(a->kind) > vcni_form_of(b->kind);
    if (a->kind != b->kind)
        return a->kind > b->kind;
    int order = compare_floats(&a->radius, &b->radius, 1);
    order = order ? order : compare_floats(a->half_size, b->half_size, 3);
    for (int row = 0; row < 3 && !order; row++)
        order = compare_floats(a->transform.rows[row], b->transform.rows[row], 4);
    if (order || a->kind != VCN_SHAPE_HULL || a->hull == b->hull)
        return order > 0;
    if (a->hull->corner_count != b->hull->corner_count)
        return a->hull->corner_count > b->hull->corner_count;
    for (size_t i = 0; i < a->hull->corner_count && !order; i++)
        order = compare_floats(a->hull->corners[i], b->hull->corners[i], 3);
    return order > 0;
}

typedef struct nearest_search {
    vcni_convex_walk walk;
    vcni_convex convex;
    bool takes_any; // The first piece within the distance will do.
    bool has_found;
    vcn_separation best; // Its distance starts as the greatest allowed.
    bool is_at_wire;
} nearest_search;

static void meet_piece(vcni_convex_walk *walk, uint32_t triangle, const vcni_convex *piece) {
    nearest_search *search = (nearest_search *)walk;
    vcn_separation *best = &search->best;
    bool loses_ties = triangle > best->triangles[1];
    if (loses_ties && best->distance == 0)
        return;
    vcni_gap gap = vcni_convex_distance(&search->convex, piece, walk->reach);
    if (triangle == VCN_NO_ID || search->is_at_wire)
        vcni_close_rounding_gap(&search->convex, piece, &gap);
    float distance = (float)gap.distance;
    if (gap.distance > walk->reach || distance > best->distance || (distance == best->distance && loses_ties))
        return;
    search->has_found = true;
    best->distance = distance;
    best->triangles[1] = triangle;
    vcni_vec_store(best->points[0], gap.points[0]);
    vcni_vec_store(best->points[1], gap.points[1]);
    walk->reach = search->takes_any ? -INFINITY : reach_of(distance);
}

// At least one of the shapes is convex, or a plane.
static vcn_separation find_separation(const vcn_shape *a, const vcn_shape *b, float max_distance,
                                      bool takes_any) {
    // A plane comes after a surface in that order, but it is the one that searches the other's triangles.
    bool is_swapped = vcni_is_surface(a->kind) || (!vcni_is_surface(b->kind) && is_out_of_order(a, b));
    const vcn_shape *second = is_swapped ? a : b;
    nearest_search search = {{reach_of(max_distance), meet_piece},
                             vcni_convex_of_shape(is_swapped ? b : a),
                             takes_any,
                             false,
                             TOO_FAR,
                             vcni_is_surface(second->kind) && vcni_shape_surface(second)->is_wire};
    search.best.distance = max_distance;
    if (vcni_is_surface(second->kind)) {
        vcni_walk_near_convex(&search.convex, second, &search.walk);
    } else {
        vcni_convex piece = vcni_convex_of_shape(second);
        meet_piece(&search.walk, VCN_NO_ID, &piece);
    }
    if (!search.has_found)
        return TOO_FAR;
    vcn_separation found = search.best;
    for (int i = 0; is_swapped && i < 2; i++) {
        memcpy(found.points[i], search.best.points[!i], sizeof found.points[i]);
        found.triangles[i] = search.best.triangles[!i];
    }
    return found;
}

bool vcni_shapes_within(const vcn_shape *a, const vcn_shape *b, float margin) {
    if (vcni_is_compound(a->kind) || vcni_is_compound(b->kind))
        return vcni_compound_within(a, b, margin);
    if (vcni_is_surface(a->kind) && vcni_is_surface(b->kind))
        return vcni_meshes_within(a, b, margin);
    return find_separation(a, b, margin, true).distance < INFINITY;
}

vcn_separation vcni_shapes_distance(const vcn_shape *a, const vcn_shape *b, float max_distance) {
    if (vcni_is_compound(a->kind) || vcni_is_compound(b->kind))
        return vcni_compound_distance(a, b, max_distance);
    if (vcni_is_surface(a->kind) && vcni_is_surface(b->kind))
        return vcni_meshes_distance(a, b, max_distance);
    return find_separation(a, b, max_distance, false);
}
