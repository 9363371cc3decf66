// A node's box lies along the longest edge below it, and is split across the middle of its triangles'
// centres.
#include "collision/clash/obb_tree.h"

enum { LEAF_TRIANGLES = 4 };

// From this depth on a node is cut into equal halves, so 2^32 triangles stay within the stack.
enum { HALVING_DEPTH = 48, MAX_DEPTH = HALVING_DEPTH + 32 };

typedef struct vcni_obb_node {
    vcni_obb box;
    uint32_t first, end; // In `order`.
    uint32_t children;   // The first of the two; 0 until it is split.
    uint32_t depth;
} node;

vcni_obb_fit vcni_start_obb(vcni_vec along, vcni_vec normal) {
    vcni_vec x = vcni_size(along) > 0 ? vcni_unit(along) : (vcni_vec){1, 0, 0};
    vcni_vec y = vcni_cross(vcni_unit(normal), x);
    y = vcni_dot(y, y) > 0.25 ? vcni_unit(y) : vcni_square_to(x);
    return (vcni_obb_fit){
        {x, y, vcni_cross(x, y)}, {DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};
}

void vcni_add_to_obb(vcni_obb_fit *fit, vcni_vec point) {
    for (int axis = 0; axis < 3; axis++) {
        double along = vcni_dot(fit->axes[axis], point);
        fit->low[axis] = along < fit->low[axis] ? along : fit->low[axis];
        fit->high[axis] = along > fit->high[axis] ? along : fit->high[axis];
    }
}

vcni_obb vcni_finish_obb(const vcni_obb_fit *fit) {
    vcni_obb box = {0};
    for (int axis = 0; axis < 3; axis++) {
        box.axes[axis] = fit->axes[axis];
        box.half_sizes[axis] = (fit->high[axis] - fit->low[axis]) / 2;
        box.center =
            vcni_add(box.center, vcni_times(fit->axes[axis], (fit->high[axis] + fit->low[axis]) / 2));
    }
    return box;
}

vcni_obb vcni_segment_obb(vcni_vec from, vcni_vec to) {
    vcni_obb_fit fit = vcni_start_obb(vcni_sub(to, from), (vcni_vec){0});
    vcni_add_to_obb(&fit, from);
    vcni_add_to_obb(&fit, to);
    return vcni_finish_obb(&fit);
}

// Of the triangles that `ids` names.
static vcni_obb fit_triangles(const vcni_triangle *triangles, const uint32_t *ids, size_t count) {
    enum { MAX_SAMPLES = 16 };
    const vcni_triangle *longest = &triangles[ids[0]];
    vcni_vec along = {0};
    for (size_t i = 0; i < count; i += 1 + count / MAX_SAMPLES)
        for (int corner = 0; corner < 3; corner++) {
            const float(*corners)[3] = triangles[ids[i]].corners;
            vcni_vec edge = vcni_sub(vcni_vec_of(corners[(corner + 1) % 3]), vcni_vec_of(corners[corner]));
            if (vcni_dot(edge, edge) > vcni_dot(along, along)) {
                along = edge;
                longest = &triangles[ids[i]];
            }
        }
    vcni_obb_fit fit = vcni_start_obb(along, vcni_triangle_normal(longest));
    for (size_t i = 0; i < count; i++)
        for (int corner = 0; corner < 3; corner++)
            vcni_add_to_obb(&fit, vcni_vec_of(triangles[ids[i]].corners[corner]));
    return vcni_finish_obb(&fit);
}

vcni_obb vcni_triangle_obb(const vcni_triangle *triangle) {
    return fit_triangles(triangle, &(uint32_t){0}, 1);
}

static void add_node(vcni_obb_tree *tree, uint32_t first, uint32_t end, uint32_t depth) {
    node added = {fit_triangles(tree->triangles, tree->order + first, end - first), first, end, 0, depth};
    VCNI_APPEND(tree->scratch, &tree->nodes, added);
}

void vcni_obb_tree_init(vcni_obb_tree *tree, vcni_scratch *scratch, const vcni_triangle *triangles,
                        uint32_t count, double extent) {
    *tree = (vcni_obb_tree){scratch, triangles, vcni_scratch_take(scratch, count, sizeof(uint32_t)), count,
                            .slack = 0x1p-44 * extent};
    for (uint32_t i = 0; tree->order && i < count; i++)
        tree->order[i] = i;
    if (tree->order && count > 0)
        add_node(tree, 0, count, 0);
}

void vcni_obb_tree_release(vcni_obb_tree *tree) {
    if (tree->scratch)
        VCNI_FREE(&tree->scratch->memory, &tree->nodes);
}

static vcni_vec corner_sum(const vcni_obb_tree *tree, uint32_t at) {
    const float(*corners)[3] = tree->triangles[tree->order[at]].corners;
    return vcni_add(vcni_add(vcni_vec_of(corners[0]), vcni_vec_of(corners[1])), vcni_vec_of(corners[2]));
}

// Returns where the second half starts.
static uint32_t partition(vcni_obb_tree *tree, const node *parent) {
    vcni_obb_fit centers = vcni_start_obb(parent->box.axes[0], parent->box.axes[2]);
    for (uint32_t at = parent->first; at < parent->end; at++)
        vcni_add_to_obb(&centers, corner_sum(tree, at));
    int widest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (centers.high[axis] - centers.low[axis] > centers.high[widest] - centers.low[widest])
            widest = axis;
    double middle = (centers.low[widest] + centers.high[widest]) / 2;
    uint32_t split = parent->first;
    for (uint32_t at = parent->first; at < parent->end; at++) {
        bool is_low = vcni_dot(centers.axes[widest], corner_sum(tree, at)) < middle;
        uint32_t id = tree->order[at];
        tree->order[at] = tree->order[split];
        tree->order[split] = id;
        split += is_low;
    }
    bool is_usable = split > parent->first && split < parent->end && parent->depth < HALVING_DEPTH;
    return is_usable ? split : parent->first + (parent->end - parent->first) / 2;
}

static void split_node(vcni_obb_tree *tree, uint32_t index) {
    node parent = tree->nodes.items[index];
    uint32_t middle = partition(tree, &parent);
    tree->nodes.items[index].children = (uint32_t)tree->nodes.count;
    add_node(tree, parent.first, middle, parent.depth + 1);
    add_node(tree, middle, parent.end, parent.depth + 1);
}

static double squared_excess(double gap) {
    return gap > 0 ? gap * gap : 0;
}

static double shadow_radius(const vcni_obb *box, vcni_vec direction) {
    return box->half_sizes[0] * fabs(vcni_dot(box->axes[0], direction)) +
           box->half_sizes[1] * fabs(vcni_dot(box->axes[1], direction)) +
           box->half_sizes[2] * fabs(vcni_dot(box->axes[2], direction));
}

// Judged along the axes of each box, and across both long ones.
static bool are_apart(const vcni_obb *a, const vcni_obb *b, double reach) {
    vcni_vec offset = vcni_sub(b->center, a->center);
    double radii[2][3];
    for (int i = 0; i < 3; i++) {
        radii[0][i] = a->half_sizes[i];
        radii[1][i] = b->half_sizes[i];
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double cosine = fabs(vcni_dot(a->axes[i], b->axes[j]));
            radii[0][i] += cosine * b->half_sizes[j];
            radii[1][j] += cosine * a->half_sizes[i];
        }
    for (int own = 0; own < 2; own++) {
        double sum = 0;
        for (int i = 0; i < 3; i++)
            sum += squared_excess(fabs(vcni_dot(offset, (own ? b : a)->axes[i])) - radii[own][i]);
        if (sum > reach * reach)
            return true;
    }
    vcni_vec across = vcni_cross(a->axes[0], b->axes[0]);
    double gap = fabs(vcni_dot(offset, across)) - shadow_radius(a, across) - shadow_radius(b, across);
    return squared_excess(gap) > reach * reach * vcni_dot(across, across);
}

// To order boxes by: the squared distance, and among those that hold the point, a little for their centres.
static double remoteness(const vcni_obb *box, vcni_vec point) {
    vcni_vec offset = vcni_sub(point, box->center);
    double sum = 0x1p-60 * vcni_dot(offset, offset);
    for (int axis = 0; axis < 3; axis++)
        sum += squared_excess(fabs(vcni_dot(offset, box->axes[axis])) - box->half_sizes[axis]);
    return sum;
}

void vcni_search_obb_tree(vcni_obb_tree *tree, vcni_obb_search *search) {
    uint32_t stack[MAX_DEPTH + 2];
    size_t height = tree->nodes.count > 0;
    stack[0] = 0;
    while (height > 0 && search->reach >= 0 && !tree->scratch->has_failed) {
        uint32_t index = stack[--height];
        const node *at = &tree->nodes.items[index];
        if (are_apart(&at->box, &search->box, search->reach + tree->slack))
            continue;
        if (at->end - at->first <= LEAF_TRIANGLES) {
            for (uint32_t i = at->first, end = at->end; i < end && search->reach >= 0; i++)
                search->visit(search, tree->order[i]);
            continue;
        }
        if (!at->children)
            split_node(tree, index);
        if (tree->scratch->has_failed)
            return;
        uint32_t first = tree->nodes.items[index].children;
        const node *children = &tree->nodes.items[first];
        bool is_second_nearer = remoteness(&children[1].box, search->box.center) <
                                remoteness(&children[0].box, search->box.center);
        stack[height++] = first + !is_second_nearer;
        stack[height++] = first + is_second_nearer;
    }
}

typedef struct gathering {
    vcni_obb_search search;
    vcni_scratch *scratch;
    vcni_u32_array *ids;
} gathering;

static void gather(vcni_obb_search *search, uint32_t triangle) {
    gathering *list = (gathering *)search;
    VCNI_APPEND(list->scratch, list->ids, triangle);
}

void vcni_gather_from_obb_tree(vcni_obb_tree *tree, vcni_obb box, double reach, vcni_u32_array *ids) {
    gathering list = {{box, reach, gather}, tree->scratch, ids};
    ids->count = 0;
    vcni_search_obb_tree(tree, &list.search);
}
