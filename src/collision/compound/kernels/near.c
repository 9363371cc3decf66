// Finds the children of two shapes that may touch, in two steps. The trees propose the pairs whose boxes
// overlap in the second's space. Eight at a time, those are then tried on one separating axis: the line
// between the nearest points of their sleeves, as far as three projections find them.
//
// A transform may overflow, so each test asks whether two things are apart, which NaN is not.
#include "collision/compound/kernels.h"

#include "collision/manifold/kernels/lanes.h"

// Covers the roundings of a mapped box, as a share of its terms.
static const float ROUNDING = 0x1p-20F;

// Testing this many leaves takes less time than choosing among them.
enum { FEW_LEAVES = 6 };

// Pairs are sifted once there are this many.
enum { PROPOSALS = 64, ROOM = PROPOSALS + (FEW_LEAVES + 1) * VCNI_LANES };

typedef struct box8 {
    f8 min[3], max[3];
} box8;

typedef struct box_lanes {
    float min[3][FEW_LEAVES * VCNI_LANES], max[3][FEW_LEAVES * VCNI_LANES];
} box_lanes;

typedef struct pair_search {
    const vcni_near_query *query;
    vcni_near_children *receiver; // NULL once it has ended the search.
    size_t count;
    uint32_t proposals[2][ROOM];
} pair_search;

typedef struct sleeve8 {
    v8 center, axes[3];
    f8 radius, inverse_squares[3];
} sleeve8;

VCNI_ALWAYS_INLINE v8 turn(const vcn_transform *transform, const f8 vector[3]) {
    v8 given = {vector[0], vector[1], vector[2]};
    return (v8){v8_dot(v8_set(transform->rows[0]), given), v8_dot(v8_set(transform->rows[1]), given),
                v8_dot(v8_set(transform->rows[2]), given)};
}

VCNI_ALWAYS_INLINE sleeve8 load_sleeves(const vcni_search_side *side, const uint32_t children[8]) {
    f8 numbers[16];
    for (int lane = 0; lane < 8; lane++) {
        const float *sleeve = (const float *)(const void *)&side->children[children[lane]].sleeve;
        numbers[lane] = f8_load(sleeve);
        numbers[8 + lane] = f8_load(sleeve + 5);
    }
    f8_transpose(numbers);
    f8_transpose(numbers + 8);
    const vcn_transform *transform = &side->to_common;
    const float shift[3] = {transform->rows[0][3], transform->rows[1][3], transform->rows[2][3]};
    sleeve8 sleeves = {
        .center = v8_add(turn(transform, numbers), v8_set(shift)),
        .radius = f8_scale(numbers[3], side->stretch),
        .axes = {turn(transform, numbers + 4), turn(transform, numbers + 10), turn(transform, numbers + 13)}};
    for (int i = 0; i < 3; i++)
        sleeves.inverse_squares[i] =
            f8_div(f8_set(1), f8_add(v8_dot(sleeves.axes[i], sleeves.axes[i]), f8_set(0x1p-60F)));
    return sleeves;
}

// The nearest point of the box if its edges are square, and else some other.
VCNI_ALWAYS_INLINE v8 project(const sleeve8 *sleeves, v8 point) {
    v8 arm = v8_sub(point, sleeves->center), nearest = sleeves->center;
    for (int i = 0; i < 3; i++) {
        f8 share = f8_mul(v8_dot(arm, sleeves->axes[i]), sleeves->inverse_squares[i]);
        nearest = v8_along(nearest, sleeves->axes[i], f8_clamp(share, f8_set(-1), f8_set(1)));
    }
    return nearest;
}

static unsigned sleeves_apart(const vcni_near_query *query, const uint32_t firsts[8],
                              const uint32_t seconds[8]) {
    sleeve8 a = load_sleeves(&query->sides[0], firsts), b = load_sleeves(&query->sides[1], seconds);
    v8 on_a = project(&a, project(&b, a.center));
    v8 line = v8_sub(project(&b, on_a), on_a);
    f8 length = f8_add(f8_sqrt(v8_dot(line, line)), f8_set(0x1p-50F));
    f8 needed = f8_mul(f8_add(f8_add(a.radius, b.radius), f8_set(query->reach)), length);
    needed =
        f8_add(needed, v8_sum(v8_add(v8_abs(v8_project(a.axes, line)), v8_abs(v8_project(b.axes, line)))));
    return m8_bits(f8_less(needed, v8_dot(line, v8_sub(b.center, a.center))));
}

static void sift_proposals(pair_search *search) {
    size_t count = search->count;
    search->count = 0;
    for (int side = 0; side < 2; side++)
        i8_store(search->proposals[side] + count, i8_set(0));
    // With no branch between them, the long chains of the tests overlap.
    size_t kept = 0;
    uint32_t survivors[2][ROOM];
    for (size_t first = 0; first < count; first += 8) {
        const uint32_t *firsts = search->proposals[0] + first, *seconds = search->proposals[1] + first;
        unsigned lanes =
            first_lanes(vcni_min_size(count - first, 8)) & ~sleeves_apart(search->query, firsts, seconds);
        copy_set_lanes(survivors[0] + kept, firsts, lanes);
        copy_set_lanes(survivors[1] + kept, seconds, lanes);
        kept += lane_count(lanes);
    }
    for (size_t i = 0; i < kept && search->receiver; i++)
        if (!search->receiver->found(search->receiver, survivors[0][i], survivors[1][i]))
            search->receiver = NULL;
}

VCNI_ALWAYS_INLINE box8 boxes_of(const vcni_node *node) {
    box8 boxes;
    for (int axis = 0; axis < 3; axis++) {
        boxes.min[axis] = f8_load(node->min[axis]);
        boxes.max[axis] = f8_load(node->max[axis]);
    }
    return boxes;
}

VCNI_ALWAYS_INLINE box8 repeat_box(const vcn_box *box) {
    box8 boxes;
    for (int axis = 0; axis < 3; axis++) {
        boxes.min[axis] = f8_set(box->min[axis]);
        boxes.max[axis] = f8_set(box->max[axis]);
    }
    return boxes;
}

VCNI_ALWAYS_INLINE box8 map_boxes(const vcni_near_query *query, box8 boxes) {
    f8 centers[3], halves[3];
    for (int axis = 0; axis < 3; axis++) {
        centers[axis] = f8_scale(f8_add(boxes.max[axis], boxes.min[axis]), 0.5F);
        halves[axis] = f8_scale(f8_sub(boxes.max[axis], boxes.min[axis]), 0.5F);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *row = query->to_second.rows[axis];
        f8 center = f8_set(row[3]), size = f8_abs(center), half = f8_set(query->padding[axis]);
        for (int i = 0; i < 3; i++) {
            f8 term = f8_scale(centers[i], row[i]);
            center = f8_add(center, term);
            size = f8_add(size, f8_abs(term));
            half = f8_add(half, f8_scale(halves[i], fabsf(row[i])));
        }
        half = f8_add(half, f8_scale(f8_add(size, half), ROUNDING));
        boxes.min[axis] = f8_sub(center, half);
        boxes.max[axis] = f8_add(center, half);
    }
    return boxes;
}

// Of the first `count` lanes, those in which the boxes are not apart.
VCNI_ALWAYS_INLINE unsigned lanes_near(box8 a, box8 b, unsigned count) {
    m8 apart[3];
    for (int axis = 0; axis < 3; axis++)
        apart[axis] = m8_or(f8_less(a.max[axis], b.min[axis]), f8_less(b.max[axis], a.min[axis]));
    return ((1U << count) - 1) & ~m8_bits(m8_or(m8_or(apart[0], apart[1]), apart[2]));
}

// At most FEW_LEAVES.
VCNI_ALWAYS_INLINE void propose(pair_search *search, uint32_t first, const vcn_box *box,
                                const vcni_node *leaves, size_t leaf_count) {
    box8 boxes = repeat_box(box);
    size_t count = search->count;
    for (const vcni_node *leaf = leaves; leaf < leaves + leaf_count; leaf++) {
        unsigned lanes = lanes_near(boxes_of(leaf), boxes, leaf->count);
        i8_store(search->proposals[0] + count, i8_set(first));
        copy_set_lanes(search->proposals[1] + count, leaf->refs, lanes);
        count += lane_count(lanes);
    }
    search->count = count;
    if (count >= PROPOSALS)
        sift_proposals(search);
}

static void descend_second(pair_search *search, uint32_t first, const vcn_box *box, uint32_t index) {
    const vcn_bvh *tree = search->query->sides[1].compound->tree;
    const vcni_node *node = &tree->tree.nodes[index];
    for (unsigned lanes = lanes_near(boxes_of(node), repeat_box(box), node->count);
         lanes && search->receiver;) {
        uint32_t ref = node->refs[take_lane(&lanes)];
        if (ref & VCNI_LEAF)
            propose(search, first, box, &tree->leaves[ref & ~VCNI_LEAF], 1);
        else
            descend_second(search, first, box, ref);
    }
}

// For the children in at most FEW_LEAVES of the first shape.
static void search_second(pair_search *search, const vcni_node *leaves, size_t leaf_count) {
    const vcn_bvh *tree = search->query->sides[1].compound->tree;
    box_lanes boxes;
    uint64_t near = 0;
    for (size_t i = 0; i < leaf_count; i++) {
        box8 mapped = map_boxes(search->query, boxes_of(&leaves[i]));
        for (int axis = 0; axis < 3; axis++) {
            f8_store(boxes.min[axis] + VCNI_LANES * i, mapped.min[axis]);
            f8_store(boxes.max[axis] + VCNI_LANES * i, mapped.max[axis]);
        }
        near |= (uint64_t)lanes_near(mapped, repeat_box(&tree->tree.bounds), leaves[i].count)
                << VCNI_LANES * i;
    }
    for (; near; near &= near - 1) {
        unsigned at = vcni_lowest_bit(near);
        uint32_t child = leaves[at / VCNI_LANES].refs[at % VCNI_LANES];
        vcn_box box = {{boxes.min[0][at], boxes.min[1][at], boxes.min[2][at]},
                       {boxes.max[0][at], boxes.max[1][at], boxes.max[2][at]}};
        if (tree->tree.leaf_count <= FEW_LEAVES)
            propose(search, child, &box, tree->leaves, tree->tree.leaf_count);
        else
            descend_second(search, child, &box, 0);
    }
}

static void descend_first(pair_search *search, uint32_t index) {
    const vcni_search_side *sides = search->query->sides;
    const vcn_bvh *tree = sides[0].compound->tree;
    const vcni_node *node = &tree->tree.nodes[index];
    for (unsigned lanes = lanes_near(map_boxes(search->query, boxes_of(node)),
                                     repeat_box(&sides[1].compound->tree->tree.bounds), node->count);
         lanes && search->receiver;) {
        uint32_t ref = node->refs[take_lane(&lanes)];
        if (ref & VCNI_LEAF)
            search_second(search, &tree->leaves[ref & ~VCNI_LEAF], 1);
        else
            descend_first(search, ref);
    }
}

static void find_near_children(const vcni_near_query *query, vcni_near_children *receiver) {
    pair_search search;
    search.query = query;
    search.receiver = receiver;
    search.count = 0;
    const vcn_compound *first = query->sides[0].compound;
    if (!first) {
        vcni_node leaf;
        box8 boxes = repeat_box(&query->sides[0].children->box);
        for (int axis = 0; axis < 3; axis++) {
            f8_store(leaf.min[axis], boxes.min[axis]);
            f8_store(leaf.max[axis], boxes.max[axis]);
        }
        leaf.refs[0] = 0;
        leaf.count = 1;
        search_second(&search, &leaf, 1);
    } else if (first->tree->tree.leaf_count <= FEW_LEAVES) {
        search_second(&search, first->tree->leaves, first->tree->tree.leaf_count);
    } else {
        descend_first(&search, 0);
    }
    sift_proposals(&search);
}

const vcni_compound_kernels VCNI_KERNEL(compound_kernels) = {find_near_children};
