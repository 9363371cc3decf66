// Finds the children of two compounds whose boxes overlap, both as one compound sees them and as the other
// does. That is the separating axis test on the six faces of two oriented boxes, eight boxes at a time.
//
// A map may overflow, so each test asks whether boxes are apart, which NaN is not.
#include "collision/compound/kernels.h"

#include "base/simd/simd.h"

// Covers the roundings of a mapped box, as a share of its terms.
static const float ROUNDING = 0x1p-20F;

typedef struct box8 {
    f8 min[3], max[3];
} box8;

typedef struct pair_search {
    const vcn_compound *compounds[2];
    const vcni_box_map *maps;
    vcni_child_search *receiver;
    uint32_t first;
    const vcn_box *own_box; // Of that child in its own compound; NULL if there is only one.
    vcn_box box;            // In the second compound.
} pair_search;

VCNI_ALWAYS_INLINE box8 boxes_of(const vcni_node *node) {
    box8 boxes;
    for (int axis = 0; axis < 3; axis++) {
        boxes.min[axis] = f8_load(node->min[axis]);
        boxes.max[axis] = f8_load(node->max[axis]);
    }
    return boxes;
}

VCNI_ALWAYS_INLINE box8 map_boxes(const vcni_box_map *map, box8 boxes) {
    f8 centers[3], halves[3];
    for (int axis = 0; axis < 3; axis++) {
        centers[axis] = f8_mul(f8_add(boxes.max[axis], boxes.min[axis]), f8_set(0.5F));
        halves[axis] = f8_mul(f8_sub(boxes.max[axis], boxes.min[axis]), f8_set(0.5F));
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *row = map->transform.rows[axis];
        f8 center = f8_set(row[3]), size = f8_abs(center), half = f8_set(map->padding[axis]);
        for (int i = 0; i < 3; i++) {
            f8 term = f8_mul(f8_set(row[i]), centers[i]);
            center = f8_add(center, term);
            size = f8_add(size, f8_abs(term));
            half = f8_add(half, f8_mul(f8_set(fabsf(row[i])), halves[i]));
        }
        half = f8_add(half, f8_mul(f8_add(size, half), f8_set(ROUNDING)));
        boxes.min[axis] = f8_sub(center, half);
        boxes.max[axis] = f8_add(center, half);
    }
    return boxes;
}

VCNI_ALWAYS_INLINE unsigned lanes_apart(box8 boxes, const vcn_box *box) {
    m8 apart[3];
    for (int axis = 0; axis < 3; axis++)
        apart[axis] = m8_or(f8_less(f8_set(box->max[axis]), boxes.min[axis]),
                            f8_less(boxes.max[axis], f8_set(box->min[axis])));
    return m8_bits(m8_or(m8_or(apart[0], apart[1]), apart[2]));
}

VCNI_ALWAYS_INLINE unsigned used_lanes(const vcni_node *node) {
    return (1U << node->count) - 1;
}

static void search_leaf(const pair_search *search, const vcni_node *leaf) {
    box8 boxes = boxes_of(leaf);
    unsigned lanes = used_lanes(leaf) & ~lanes_apart(boxes, &search->box);
    if (lanes && search->own_box)
        lanes &= ~lanes_apart(map_boxes(&search->maps[1], boxes), search->own_box);
    uint32_t children[VCNI_LANES];
    size_t count = 0;
    for (; lanes; lanes &= lanes - 1)
        children[count++] = leaf->refs[vcni_lowest_bit(lanes)];
    if (count)
        search->receiver->found(search->receiver, search->first, children, count);
}

static void search_second(const pair_search *search, uint32_t index) {
    const vcn_bvh *tree = search->compounds[1]->tree;
    const vcni_node *node = &tree->tree.nodes[index];
    for (unsigned lanes = used_lanes(node) & ~lanes_apart(boxes_of(node), &search->box); lanes;
         lanes &= lanes - 1) {
        uint32_t ref = node->refs[vcni_lowest_bit(lanes)];
        if (ref & VCNI_LEAF)
            search_leaf(search, &tree->leaves[ref & ~VCNI_LEAF]);
        else
            search_second(search, ref);
    }
}

typedef struct box_lanes {
    float min[3][VCNI_LANES], max[3][VCNI_LANES];
} box_lanes;

VCNI_ALWAYS_INLINE void store_boxes(box_lanes *to, box8 boxes) {
    for (int axis = 0; axis < 3; axis++) {
        f8_store(to->min[axis], boxes.min[axis]);
        f8_store(to->max[axis], boxes.max[axis]);
    }
}

VCNI_ALWAYS_INLINE vcn_box box_in(const box_lanes *boxes, unsigned lane) {
    return (vcn_box){{boxes->min[0][lane], boxes->min[1][lane], boxes->min[2][lane]},
                     {boxes->max[0][lane], boxes->max[1][lane], boxes->max[2][lane]}};
}

static void search_first(pair_search *search, uint32_t ref) {
    const vcn_compound *compound = search->compounds[0];
    bool is_leaf = ref & VCNI_LEAF;
    const vcni_node *node =
        is_leaf ? &compound->tree->leaves[ref & ~VCNI_LEAF] : &compound->tree->tree.nodes[ref];
    box8 mapped = map_boxes(&search->maps[0], boxes_of(node));
    box_lanes stored;
    store_boxes(&stored, mapped);
    for (unsigned lanes = used_lanes(node) & ~lanes_apart(mapped, &search->compounds[1]->tree->tree.bounds);
         lanes; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        if (!is_leaf) {
            search_first(search, node->refs[lane]);
            continue;
        }
        search->first = node->refs[lane];
        search->own_box = &compound->children[search->first].box;
        search->box = box_in(&stored, lane);
        search_second(search, 0);
    }
}

static void find_children(const vcn_box *box, const vcni_box_map *map, const vcn_compound *compound,
                          vcni_child_search *search) {
    box8 boxes;
    for (int axis = 0; axis < 3; axis++) {
        boxes.min[axis] = f8_set(box->min[axis]);
        boxes.max[axis] = f8_set(box->max[axis]);
    }
    box_lanes stored;
    store_boxes(&stored, map_boxes(map, boxes));
    search_second(&(pair_search){{NULL, compound}, NULL, search, VCN_NO_ID, NULL, box_in(&stored, 0)}, 0);
}

static void find_child_pairs(const vcn_compound *first, const vcn_compound *second,
                             const vcni_box_map maps[2], vcni_child_search *search) {
    search_first(&(pair_search){.compounds = {first, second}, .maps = maps, .receiver = search}, 0);
}

const vcni_compound_kernels VCNI_KERNEL(compound_kernels) = {find_children, find_child_pairs};
