// Finds or counts the points in a ball or within ranges.
#include "index/kd_tree/kernels/measure.h"
#include "index/range.h"

typedef struct search {
    vcni_kd_layout layout;
    const vcni_kd_overlap *query;
    const vcni_kd_part *part;
    d4 center[VCN_KD_TREE_MAX_DIMENSIONS], min[VCN_KD_TREE_MAX_DIMENSIONS], max[VCN_KD_TREE_MAX_DIMENSIONS];
    double above, below; // Around the squared radius.
    size_t count;
} search;

static uint32_t points_in_ball(const search *state, const char *leaf) {
    double squares[VCNI_KD_LEAF];
    measure_lanes(state->layout, leaf, true, state->center, squares);
    uint32_t lanes = lanes_at_most(squares, VCNI_KD_LEAF, state->above);
    for (uint32_t rim = lanes & ~lanes_at_most(squares, VCNI_KD_LEAF, state->below); rim; rim &= rim - 1) {
        size_t lane = vcni_lowest_bit(rim);
        if (vcni_kd_distance(state->layout, leaf, true, lane, state->query->center, squares[lane]) >
            state->query->radius)
            lanes ^= 1U << lane;
    }
    return lanes;
}

// Of four lanes, those whose `low` is at least the range's min and whose `high` is at most its max.
VCNI_ALWAYS_INLINE unsigned within(const search *state, size_t axis, d4 low, d4 high) {
    return d4_at_most(state->min[axis], low) & d4_at_most(high, state->max[axis]);
}

static uint32_t points_in_ranges(const search *state, const char *leaf) {
    uint32_t lanes = UINT32_MAX;
    for (size_t axis = 0; axis < state->layout.dimensions; axis++) {
        uint32_t here = 0;
        for (size_t lane = 0; lane < VCNI_KD_LEAF; lane += 4) {
            d4 values = load_coordinates(state->layout, leaf, vcni_kd_at(axis, lane));
            here |= within(state, axis, values, values) << lane;
        }
        lanes &= here;
    }
    return lanes;
}

static void search_leaf(search *state, const char *leaf) {
    const vcni_kd_overlap *query = state->query;
    uint32_t lanes = query->center ? points_in_ball(state, leaf) : points_in_ranges(state, leaf);
    if (!query->filter.given && state->count >= query->capacity) {
        state->count += vcni_count_bits(lanes);
        return;
    }
    for (; lanes; lanes &= lanes - 1) {
        uint32_t id = vcni_kd_leaf_ids(state->layout, leaf)[vcni_lowest_bit(lanes)];
        if (!vcni_kd_accepts(query->filter, id))
            continue;
        if (state->count < query->capacity)
            query->ids[state->count] = id;
        state->count++;
    }
}

// The children to search. Once there is no room for ids, it counts those that lie wholly within the ranges.
static unsigned choose_children(search *state, const char *node) {
    vcni_kd_layout layout = state->layout;
    if (state->query->center) {
        double squares[VCNI_KD_WIDTH];
        measure_lanes(layout, node, false, state->center, squares);
        unsigned reached = lanes_at_most(squares, VCNI_KD_WIDTH, state->above);
        // Squares that underflow would rule out nothing.
        for (unsigned lanes = vcni_is_tiny_square(state->above) ? reached : 0; lanes; lanes &= lanes - 1) {
            size_t lane = vcni_lowest_bit(lanes);
            if (vcni_kd_distance(layout, node, false, lane, state->query->center, squares[lane]) >
                state->query->radius)
                reached ^= 1U << lane;
        }
        return reached;
    }
    unsigned touched = first_lanes(VCNI_KD_WIDTH);
    unsigned inside = touched;
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        d4 min[2] = {load_coordinates(layout, node, vcni_kd_min_at(axis, 0)),
                     load_coordinates(layout, node, vcni_kd_min_at(axis, 4))};
        d4 max[2] = {load_coordinates(layout, node, vcni_kd_max_at(axis, 0)),
                     load_coordinates(layout, node, vcni_kd_max_at(axis, 4))};
        touched &= within(state, axis, max[0], min[0]) | within(state, axis, max[1], min[1]) << 4;
        inside &= within(state, axis, min[0], max[0]) | within(state, axis, min[1], max[1]) << 4;
    }
    if (state->query->filter.given || state->count < state->query->capacity)
        return touched;
    for (unsigned lanes = inside; lanes; lanes &= lanes - 1)
        state->count += vcni_kd_counts(layout, node)[vcni_lowest_bit(lanes)];
    return touched & ~inside;
}

static void search_below(search *state, size_t level, size_t index) {
    if (level == 0) {
        search_leaf(state, vcni_kd_leaf(state->layout, state->part, index));
        return;
    }
    const char *node = vcni_kd_node(state->layout, state->part, level, index);
    for (unsigned lanes = choose_children(state, node); lanes; lanes &= lanes - 1)
        search_below(state, level - 1, index * VCNI_KD_WIDTH + vcni_lowest_bit(lanes));
}

size_t VCNI_KERNEL(kd_overlap)(const vcn_kd_tree *tree, const vcni_kd_overlap *query) {
    search state;
    state.layout = tree->layout;
    state.query = query;
    state.count = 0;
    state.above = vcni_kd_square_above(query->radius * query->radius);
    state.below = vcni_kd_square_below(query->radius * query->radius);
    if (query->center)
        spread_point(state.layout, query->center, state.center);
    // Finite ends keep holes and absent children out.
    for (size_t axis = 0; !query->center && axis < state.layout.dimensions; axis++) {
        state.min[axis] = d4_set(vcni_greater(vcni_range_lowest(&query->ranges[axis]), -DBL_MAX));
        state.max[axis] = d4_set(vcni_lesser(vcni_range_highest(&query->ranges[axis]), DBL_MAX));
    }
    for (unsigned parts = choose_children(&state, tree->top); parts; parts &= parts - 1) {
        state.part = &tree->parts[vcni_lowest_bit(parts)];
        search_below(&state, state.part->root_level, 0);
    }
    return state.count;
}
