// Walks a compound's tree in its own space, with the box of a query taken there.
#include "collision/compound/compound.h"

// The box is widened by this share of the coordinates, far more than inverting any valid transform loses.
static const double SLACK = 0x1p-30;

typedef struct walker {
    const vcn_shape *compound;
    vcni_child_walk *walk;
    bool is_moving;
    double low[3], high[3], motion[3];
    double stretches[3]; // From a length in the world to the most that it spans along an axis here.
    double scales[3];    // From a gap along an axis here to a share of the distance in the world.
} walker;

static walker start_walk(const vcn_shape *compound, vcni_child_walk *walk) {
    walker state = {.compound = compound, .walk = walk};
    vcni_inverse inverse = vcni_transform_invert(&compound->transform);
    vcni_vec origin = vcni_transform_column(&compound->transform, 3);
    vcn_box box = walk->path.box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = vcni_max(box.min[axis], -FLT_MAX);
        box.max[axis] = vcni_min(box.max[axis], FLT_MAX);
    }
    vcni_vec min = vcni_vec_of(box.min), max = vcni_vec_of(box.max);
    vcni_vec center = vcni_sub(vcni_times(vcni_add(min, max), 0.5), origin);
    vcni_vec half = vcni_times(vcni_sub(max, min), 0.5), direction = vcni_vec_of(walk->path.direction);
    double slack = vcni_placing_error(compound->compound, &compound->transform) +
                   SLACK * (vcni_size(center) + vcni_size(half));
    vcni_vec normals[3];
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec row = inverse.rows[axis];
        state.stretches[axis] = vcni_length(row);
        double reach = vcni_dot(vcni_abs(row), half) + slack * state.stretches[axis];
        state.low[axis] = vcni_dot(row, center) - reach;
        state.high[axis] = vcni_dot(row, center) + reach;
        state.motion[axis] = vcni_dot(row, direction);
        normals[axis] = vcni_times(row, 1 / state.stretches[axis]);
    }
    // The squared gaps add up to at most 1 + skew times the squared distance, by Gershgorin's theorem.
    double skew = fabs(vcni_dot(normals[0], normals[1])) + fabs(vcni_dot(normals[1], normals[2])) +
                  fabs(vcni_dot(normals[2], normals[0]));
    for (int axis = 0; axis < 3; axis++)
        state.scales[axis] = 1 / (state.stretches[axis] * sqrt(1 + skew));
    state.is_moving = vcni_size(direction) > 0;
    return state;
}

static double least_distance(const walker *state, const vcni_node *node, unsigned lane) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double gap =
            vcni_greater(node->min[axis][lane] - state->high[axis], state->low[axis] - node->max[axis][lane]);
        gap = vcni_greater(gap, 0) * state->scales[axis];
        sum += gap * gap;
    }
    return sqrt(sum);
}

// NaN if the path misses the box.
static double first_t(const walker *state, const vcni_node *node, unsigned lane) {
    double enter = 0, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double reach = state->walk->reach * state->stretches[axis], motion = state->motion[axis];
        double from = node->min[axis][lane] - state->high[axis] - reach;
        double to = node->max[axis][lane] - state->low[axis] + reach;
        if (motion == 0) {
            leave = from > 0 || to < 0 ? -1 : leave;
            continue;
        }
        enter = vcni_greater((motion > 0 ? from : to) / motion, enter);
        leave = vcni_lesser((motion > 0 ? to : from) / motion, leave);
    }
    return enter <= leave ? enter : NAN;
}

// Of `first_t` or `least_distance`, with room for a result that rounds to the limit.
static bool is_in_range(const walker *state, double key) {
    const vcni_child_walk *walk = state->walk;
    return walk->reach >= 0 && walk->path.max_t >= 0 &&
           key <= (state->is_moving ? walk->path.max_t : walk->reach) * (1 + 0x1p-22) + FLT_TRUE_MIN;
}

static void visit_node(const walker *state, const vcni_node *node, bool is_leaf) {
    double keys[VCNI_LANES];
    uint32_t refs[VCNI_LANES];
    int count = 0;
    for (unsigned lane = 0; lane < node->count; lane++) {
        double key = state->is_moving ? first_t(state, node, lane) : least_distance(state, node, lane);
        if (!is_in_range(state, key))
            continue;
        int at = count++;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            refs[at] = refs[at - 1];
        }
        keys[at] = key;
        refs[at] = node->refs[lane];
    }
    const vcn_bvh *tree = state->compound->compound->tree;
    for (int i = 0; i < count && is_in_range(state, keys[i]); i++) {
        if (is_leaf) {
            vcn_shape placed = vcni_child_shape(state->compound, refs[i]);
            state->walk->meet(state->walk, refs[i], &placed);
        } else if (refs[i] & VCNI_LEAF) {
            visit_node(state, &tree->leaves[refs[i] & ~VCNI_LEAF], true);
        } else {
            visit_node(state, &tree->tree.nodes[refs[i]], false);
        }
    }
}

void vcni_walk_children(const vcn_shape *compound, vcni_child_walk *walk) {
    walker state = start_walk(compound, walk);
    visit_node(&state, compound->compound->tree->tree.nodes, false);
}
