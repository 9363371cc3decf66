// Sorts pairs of convex shapes by their kinds, and hands them to the kernels eight at a time.
#include "collision/manifold/kernels.h"
#include "collision/planar/pairs.h"

// The convex kinds are numbered without the mesh that stands among them.
enum { CONVEX_KINDS = VCN_SHAPE_CONE, KIND_PAIRS = CONVEX_KINDS * (CONVEX_KINDS + 1) / 2 };

static inline unsigned number_of_pair(unsigned a, unsigned b) {
    unsigned low = a < b ? a : b, high = a < b ? b : a;
    low -= low > VCN_SHAPE_MESH;
    high -= high > VCN_SHAPE_MESH;
    return high * (high + 1) / 2 + low;
}

// Those whose normals mostly have a closed form.
static bool has_quick_attempt(vcn_shape_kind a, vcn_shape_kind b, bool wants_points) {
    if (a > VCN_SHAPE_MESH || b > VCN_SHAPE_MESH)
        return wants_points && a != VCN_SHAPE_HULL && b != VCN_SHAPE_HULL;
    return a == b && (a == VCN_SHAPE_BOX || a == VCN_SHAPE_BALL);
}

typedef struct pair_list {
    const vcni_collider *collider;
    const vcni_packed_shape *const *shapes[2];
    vcni_collision *results;
} pair_list;

vcni_collider vcni_collider_of(vcn_simd simd, float margin, bool wants_points) {
    // No two shapes are farther apart.
    return (vcni_collider){VCNI_KERNELS(manifold_kernels, simd), VCNI_KERNELS(planar_kernels, simd),
                           vcni_min(margin, 4 * VCN_MAX_COORDINATE), wants_points, simd};
}

// `items` are positions in the list. Those that need another attempt are moved to its front and counted.
static size_t attempt_all(const pair_list *list, uint16_t *items, size_t count, vcni_attempt attempt) {
    size_t left = 0;
    for (size_t first = 0; first < count; first += 8) {
        vcni_lane_pairs pairs;
        pairs.count = (unsigned)vcni_min_size(count - first, 8);
        pairs.reversed = 0;
        for (unsigned lane = 0; lane < 8; lane++) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the first `count` items are set
            size_t item = items[first + (lane < pairs.count ? lane : 0)];
            unsigned is_reversed = list->shapes[0][item]->kind > list->shapes[1][item]->kind;
            pairs.firsts[lane] = list->shapes[is_reversed][item];
            pairs.seconds[lane] = list->shapes[!is_reversed][item];
            pairs.results[lane] = &list->results[item];
            pairs.reversed |= is_reversed << lane;
        }
        unsigned again = list->collider->kernels->collide_lanes(list->collider, &pairs, attempt);
        for (; again; again &= again - 1)
            items[left++] = items[first + vcni_lowest_bit(again)];
    }
    return left;
}

// The items are all of the same two kinds, and there is at least one.
static void collide_items(const pair_list *list, uint16_t *items, size_t count) {
    const vcni_collider *collider = list->collider;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): the first `count` items are set
    vcn_shape_kind a = list->shapes[0][items[0]]->kind, b = list->shapes[1][items[0]]->kind;
    if (collider->planar_kernels && (a != VCN_SHAPE_BALL || b != VCN_SHAPE_BALL))
        count = vcni_collide_flat_pairs(collider, list->shapes, items, count, list->results);
    if (count && has_quick_attempt(a, b, collider->wants_points))
        count = attempt_all(list, items, count, VCNI_ATTEMPT_QUICK);
    if (count)
        count = attempt_all(list, items, count, VCNI_ATTEMPT_GJK);
    if (count)
        attempt_all(list, items, count, VCNI_ATTEMPT_EXACT);
}

void vcni_collide_convex(const vcni_collider *collider, const vcni_packed_shape *const *firsts,
                         const vcni_packed_shape *const *seconds, size_t count, vcni_collision *results) {
    uint16_t items[KIND_PAIRS][VCNI_COLLIDE_BATCH];
    uint16_t counts[KIND_PAIRS] = {0};
    for (size_t i = 0; i < count; i++) {
        unsigned kinds = number_of_pair(firsts[i]->kind, seconds[i]->kind);
        items[kinds][counts[kinds]++] = (uint16_t)i;
        results[i].is_sunk_in_plane = false;
    }
    pair_list list = {collider, {firsts, seconds}, results};
    for (unsigned kinds = 0; kinds < KIND_PAIRS; kinds++)
        if (counts[kinds])
            collide_items(&list, items[kinds], counts[kinds]);
}

void vcni_collide_alike(const vcni_collider *collider, const vcni_packed_shape *const *firsts,
                        const vcni_packed_shape *const *seconds, size_t count, vcni_collision *results) {
    uint16_t items[VCNI_COLLIDE_BATCH];
    for (size_t i = 0; i < count; i++) {
        items[i] = (uint16_t)i;
        results[i].is_sunk_in_plane = false;
    }
    if (count)
        collide_items(&(pair_list){collider, {firsts, seconds}, results}, items, count);
}
