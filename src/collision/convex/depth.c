// The axis of least penetration. It is square to two edges of the cores, so without a hull the separating
// axis test (SAT) tries all of those; a hull or a curved core takes EPA. Any axis parts the cores at its own
// depth, so a poor one does no harm.
#include "collision/convex/difference.h"

enum { MAX_SLIDES = 32 };

// How far outside a slide starts, as a share of the size. Less takes longer steps, with a rougher normal.
static const double SLIDE_HEIGHT = 0x1p-20;

static int list_edges(const vcni_convex *convex, vcni_vec *edges) {
    const vcni_vec *vectors = convex->vectors;
    int count = convex->core == VCNI_CORE_POINT ? 0 : convex->core == VCNI_CORE_SEGMENT ? 1 : 3;
    for (int i = 0; i < count; i++)
        edges[i] = convex->core == VCNI_CORE_BOX ? vectors[i] : vcni_sub(vectors[(i + 1) % 3], vectors[i]);
    return count;
}

static void try_both_ways(const vcni_difference *difference, vcni_vec normal, vcni_axis *best) {
    vcni_try_axis(difference, normal, best);
    vcni_try_axis(difference, vcni_times(normal, -1), best);
}

// Ties go to the second core's faces.
static vcni_axis best_across_edges(const vcni_difference *difference) {
    vcni_vec edges[6];
    int count = list_edges(difference->second, edges);
    count += list_edges(difference->first, edges + count);
    vcni_axis best = {.separation = -INFINITY};
    vcni_vec longest = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        longest = vcni_size(edges[i]) > vcni_size(longest) ? edges[i] : longest;
        for (int j = 0; j < i; j++)
            try_both_ways(difference, vcni_unit(vcni_steady_cross(edges[j], edges[i])), &best);
    }
    // For cores that lie in one line.
    try_both_ways(difference, vcni_square_to(longest), &best);
    return best;
}

// Seen from just outside, the nearest point has a normal that is no deeper. This ends at a local best.
static void slide_to_face(const vcni_difference *difference, vcni_axis *best) {
    for (int slide = 0; slide < MAX_SLIDES; slide++) {
        double before = best->separation;
        vcni_difference moved = *difference;
        moved.offset =
            vcni_add(moved.offset, vcni_times(best->normal, SLIDE_HEIGHT * moved.size - best->separation));
        vcni_try_axis(difference, vcni_gjk(&moved, best->normal, INFINITY).axis.normal, best);
        if (best->separation == before)
            return;
    }
}

vcni_axis vcni_penetration_axis(const vcni_difference *difference) {
    if (difference->first->core < VCNI_CORE_HULL && difference->second->core < VCNI_CORE_HULL)
        return best_across_edges(difference);
    vcni_axis best = {.separation = -INFINITY};
    if (!vcni_epa(difference, &best))
        slide_to_face(difference, &best);
    return best;
}
