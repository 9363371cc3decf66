// Measures each gap the shorter way round its axis, which is the minimum image convention.
//
// Most queries reach no face of the periodic box, and the plain kernels answer those. Rounding never reverses
// an order, so the distance to a node is a true lower bound here too.
#include "index/kd_tree/periodic.h"

#include "index/k_nearest.h"

typedef struct search {
    const vcn_kd_tree *tree;
    const vcni_kd_part *part;
    double point[VCN_KD_TREE_MAX_DIMENSIONS]; // Wrapped into the box.
    vcn_neighbor worst;                       // What a point must precede.
    size_t count;
    const vcni_kd_nearest *nearest; // One of these two.
    const vcni_kd_overlap *ball;
} search;

// No distance below this goes through a face. It is negative for a point outside the box.
static double clearance(const vcn_kd_tree *tree, const void *point) {
    double least = INFINITY;
    for (size_t axis = 0; axis < tree->layout.dimensions; axis++) {
        double period = tree->periods[axis];
        double value = vcni_kd_get(tree->layout, point, axis);
        if (period > 0)
            least = vcni_lesser(least, vcni_lesser(value, period - value) - period * 0x1p-48);
    }
    return least;
}

static search start(const vcn_kd_tree *tree, const void *point, double max_distance) {
    search state = {.tree = tree, .worst = {VCN_NO_ID, max_distance}};
    for (size_t axis = 0; axis < tree->layout.dimensions; axis++) {
        double period = tree->periods[axis];
        double value = vcni_kd_get(tree->layout, point, axis);
        if (period > 0 && (value < 0 || value >= period))
            value = fmod(value, period);
        state.point[axis] = value < 0 ? value + period : value;
    }
    return state;
}

// Infinite for a hole or an absent child, though of either sign.
VCNI_ALWAYS_INLINE double gap_at(vcni_kd_layout layout, const search *state, const char *block, bool is_leaf,
                                 size_t axis, size_t lane) {
    double point = state->point[axis];
    double period = state->tree->periods[axis];
    double min = vcni_kd_get(layout, block, is_leaf ? vcni_kd_at(axis, lane) : vcni_kd_min_at(axis, lane));
    double max = is_leaf ? min : vcni_kd_get(layout, block, vcni_kd_max_at(axis, lane));
    double nearest = fabs(vcni_lesser(vcni_greater(point, min), max) - point);
    double farthest = vcni_greater(point - min, max - point);
    return vcni_lesser(nearest, period > 0 ? period - farthest : INFINITY);
}

VCNI_ALWAYS_INLINE void add_squares(vcni_kd_layout layout, const search *state, const char *block,
                                    bool is_leaf, double *restrict squares) {
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        for (size_t lane = 0; lane < (is_leaf ? VCNI_KD_LEAF : VCNI_KD_WIDTH); lane++) {
            double gap = gap_at(layout, state, block, is_leaf, axis, lane);
            squares[lane] += gap * gap;
        }
    }
}

static double tiny_distance(const search *state, const char *block, bool is_leaf, size_t lane) {
    double sum = 0;
    for (size_t axis = 0; axis < state->tree->layout.dimensions; axis++) {
        double gap = gap_at(state->tree->layout, state, block, is_leaf, axis, lane);
        sum = vcni_add_tiny_gap(sum, 0, gap, gap);
    }
    return vcni_tiny_distance(sum);
}

// Returns the lanes that may be no farther than the worst, and sets only their distances.
static uint32_t measure(const search *state, const char *block, bool is_leaf, double *distances) {
    vcni_kd_layout layout = state->tree->layout;
    double squares[VCNI_KD_LEAF] = {0};
    if (is_leaf && layout.size == sizeof(double))
        add_squares((vcni_kd_layout){layout.dimensions, sizeof(double)}, state, block, true, squares);
    else if (is_leaf)
        add_squares((vcni_kd_layout){layout.dimensions, sizeof(float)}, state, block, true, squares);
    else
        add_squares(layout, state, block, false, squares);

    double limit = vcni_kd_square_above(state->worst.distance * state->worst.distance);
    uint32_t near = 0;
    for (size_t lane = 0; lane < (is_leaf ? VCNI_KD_LEAF : VCNI_KD_WIDTH); lane++)
        near |= (uint32_t)(squares[lane] <= limit) << lane;
    for (uint32_t lanes = near; lanes; lanes &= lanes - 1) {
        size_t lane = vcni_lowest_bit(lanes);
        distances[lane] = vcni_is_tiny_square(squares[lane]) ? tiny_distance(state, block, is_leaf, lane)
                                                             : sqrt(squares[lane]);
    }
    return near;
}

static void keep(search *state, vcn_neighbor found) {
    const vcni_kd_nearest *nearest = state->nearest;
    if (!vcni_kd_accepts(nearest ? nearest->filter : state->ball->filter, (uint32_t)found.id))
        return;
    if (nearest) {
        state->count = vcni_k_nearest_add(nearest->neighbors, state->count, nearest->wanted, found);
        if (state->count == nearest->wanted)
            state->worst = nearest->neighbors[0];
    } else if (state->count++ < state->ball->capacity) {
        state->ball->ids[state->count - 1] = (uint32_t)found.id;
    }
}

static void search_leaf(search *state, const char *leaf) {
    const uint32_t *ids = vcni_kd_leaf_ids(state->tree->layout, leaf);
    double distances[VCNI_KD_LEAF];
    for (uint32_t lanes = measure(state, leaf, true, distances); lanes; lanes &= lanes - 1) {
        vcn_neighbor found = {ids[vcni_lowest_bit(lanes)], distances[vcni_lowest_bit(lanes)]};
        if (vcni_kd_precedes(found, state->worst))
            keep(state, found);
    }
}

// Takes the nearest child that may hold a result, or returns VCNI_KD_WIDTH.
static size_t take_child(const search *state, const char *node, const double *distances, uint32_t *waiting) {
    const uint32_t *ids = vcni_kd_lowest_ids(state->tree->layout, node);
    vcn_neighbor best = state->worst;
    size_t taken = VCNI_KD_WIDTH;
    for (uint32_t lanes = *waiting; lanes; lanes &= lanes - 1) {
        size_t lane = vcni_lowest_bit(lanes);
        if (vcni_kd_precedes((vcn_neighbor){ids[lane], distances[lane]}, best)) {
            best = (vcn_neighbor){ids[lane], distances[lane]};
            taken = lane;
        }
    }
    *waiting &= ~(1U << taken);
    return taken;
}

static void search_below(search *state, size_t level, size_t index) {
    if (level == 0) {
        search_leaf(state, vcni_kd_leaf(state->tree->layout, state->part, index));
        return;
    }
    const char *node = vcni_kd_node(state->tree->layout, state->part, level, index);
    double distances[VCNI_KD_WIDTH];
    uint32_t waiting = measure(state, node, false, distances);
    for (size_t lane; (lane = take_child(state, node, distances, &waiting)) < VCNI_KD_WIDTH;)
        search_below(state, level - 1, index * VCNI_KD_WIDTH + lane);
}

static void search_parts(search *state) {
    double distances[VCNI_KD_PARTS];
    uint32_t waiting = measure(state, state->tree->top, false, distances);
    for (size_t lane; (lane = take_child(state, state->tree->top, distances, &waiting)) < VCNI_KD_PARTS;) {
        state->part = &state->tree->parts[lane];
        search_below(state, state->part->root_level, 0);
    }
}

size_t vcni_kd_periodic_nearest(const vcn_kd_tree *tree, const vcni_kd_nearest *query) {
    double room = clearance(tree, query->point);
    size_t count = room > 0 ? tree->kernels->nearest(tree, query) : 0;
    double reach = count == query->wanted ? query->neighbors[count - 1].distance : query->max_distance;
    if (reach < room)
        return count;
    // Wrapping only shortens distances, so the plain neighbours bound the search.
    search state = start(tree, query->point, reach);
    state.nearest = query;
    search_parts(&state);
    vcni_k_nearest_sort(query->neighbors, state.count, query->wanted);
    return state.count;
}

size_t vcni_kd_periodic_ball(const vcn_kd_tree *tree, const vcni_kd_overlap *query) {
    if (query->radius < clearance(tree, query->center))
        return tree->kernels->overlap(tree, query);
    search state = start(tree, query->center, query->radius);
    state.ball = query;
    search_parts(&state);
    return state.count;
}

void vcni_kd_periodic_distances(const vcn_kd_tree *tree, const char *block, bool is_leaf, const void *point,
                                double *distances) {
    for (size_t lane = 0; lane < (is_leaf ? VCNI_KD_LEAF : VCNI_KD_WIDTH); lane++)
        distances[lane] = INFINITY;
    search state = start(tree, point, INFINITY);
    measure(&state, block, is_leaf, distances);
}
