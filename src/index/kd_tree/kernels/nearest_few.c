// The quick search for a few neighbours of one query, with the points of a leaf in the lanes.
#include "index/kd_tree/kernels/keys.h"

enum { LIST_SIZE = 16, MAX_WANTED = 12 };

typedef struct shortlist {
    // The lowest keys in order, dealt out in turn, so that inserting one shifts a single vector.
    f8 even, odd;

    float limit; // No point with a greater key can be a neighbour.
    size_t leaf_count;
    const char *leaves[MAX_LEAVES];
} shortlist;

// The query, in the lanes of the tree's precision.
typedef struct spread {
    f8 floats[3];
    d4 doubles[3];
} spread;

// For eight of a leaf's points, or a node's children. Doubles are rounded only once they are squared
// distances, since rounded coordinates could lose a short gap altogether.
VCNI_ALWAYS_INLINE f8 estimate(vcni_kd_layout layout, const char *block, bool is_leaf, size_t first,
                               const spread *point) {
    if (layout.size == sizeof(float))
        return is_leaf ? leaf_squares(layout.dimensions, block, first, point->floats)
                       : child_squares(layout.dimensions, block, point->floats);
    double squares[8];
    float rounded[8];
    for (size_t lane = 0; lane < 8; lane += 4)
        d4_store(squares + lane, four_squares(layout, block, is_leaf, point->doubles, first + lane));
    for (size_t lane = 0; lane < 8; lane++)
        rounded[lane] = (float)squares[lane];
    return f8_add(f8_load(rounded), f8_set(LEAST_KEY));
}

VCNI_ALWAYS_INLINE unsigned children_around(size_t dimensions, const char *node, const f8 *point) {
    m8 holds[3];
    for (size_t axis = 0; axis < dimensions; axis++)
        holds[axis] = m8_and(f8_at_most(f8_load((const float *)node + vcni_kd_min_at(axis, 0)), point[axis]),
                             f8_at_most(point[axis], f8_load((const float *)node + vcni_kd_max_at(axis, 0))));
    return m8_bits(m8_and(m8_and(holds[0], holds[1]), holds[dimensions - 1]));
}

VCNI_ALWAYS_INLINE void list_keys(const shortlist *list, float keys[LIST_SIZE]) {
    f8_store(keys, list->even);
    f8_store(keys + 8, list->odd);
}

VCNI_ALWAYS_INLINE float key_at(const float keys[LIST_SIZE], size_t rank) {
    return keys[rank % 2 * 8 + rank / 2];
}

VCNI_ALWAYS_INLINE void list_leaf(vcni_kd_layout layout, shortlist *list, const char *leaf,
                                  const spread *point, size_t wanted) {
    float keys[VCNI_KD_LEAF];
    f8 lowest = f8_set(INFINITY);
    for (size_t first = 0; first < VCNI_KD_LEAF; first += 8) {
        f8 squares = estimate(layout, leaf, true, first, point);
        i8 source = i8_set((uint32_t)(list->leaf_count * VCNI_KD_LEAF + first));
        f8 eight = keys_of(squares, SOURCE_MASK, i8_add(source, i8_set_lanes(0xff)));
        f8_store(keys + first, eight);
        lowest = f8_rough_min(lowest, eight);
    }
    list->leaves[list->leaf_count++] = leaf;
    if (wanted == 1)
        list->limit = vcni_min(f8_lowest(lowest) * KEY_SLACK, list->limit);
    m8 are_near[4];
    for (size_t i = 0; i < 4; i++)
        are_near[i] = f8_at_most(f8_load(keys + 8 * i), f8_set(list->limit));
    for (uint32_t lanes = m8_bits_of_four(are_near); lanes; lanes &= lanes - 1) {
        f8 key = f8_set(keys[vcni_lowest_bit(lanes)]);
        f8 even = f8_rough_min(list->even, f8_rough_max(f8_shift_up(list->odd), key));
        list->odd = f8_rough_min(list->odd, f8_rough_max(list->even, key));
        list->even = even;
    }
    if (wanted > 1) {
        list_keys(list, keys);
        list->limit = vcni_min(key_at(keys, wanted - 1) * KEY_SLACK, list->limit);
    }
}

// Returns false if that takes more leaves than a key can name.
VCNI_ALWAYS_INLINE bool list_part(vcni_kd_layout layout, shortlist *list, const vcni_kd_part *part,
                                  const spread *point, size_t wanted) {
    f8 waiting[VCNI_KD_MAX_LEVELS];
    size_t level = part->root_level;
    for (size_t index = 0, lane = 0;; index = index * VCNI_KD_WIDTH + lane, level--) {
        if (level > 0) {
            const char *node = vcni_kd_node(layout, part, level, index);
            waiting[level] = keys_of_children(estimate(layout, node, false, 0, point));
            // A child that holds the point is known long before the distances are, and needs no ranking.
            unsigned around =
                layout.size == sizeof(float) ? children_around(layout.dimensions, node, point->floats) : 0;
            if (around) {
                lane = vcni_lowest_bit(around);
                m8 is_taken = i8_equal(i8_set_lanes(0xff), i8_set((uint32_t)lane));
                waiting[level] = f8_select(is_taken, f8_set(INFINITY), waiting[level]);
                continue;
            }
        } else {
            if (list->leaf_count == MAX_LEAVES)
                return false;
            list_leaf(layout, list, vcni_kd_leaf(layout, part, index), point, wanted);
            index /= VCNI_KD_WIDTH;
            level++;
        }
        for (; level <= part->root_level; index /= VCNI_KD_WIDTH, level++)
            if ((lane = take_nearest(&waiting[level], list->limit)) < VCNI_KD_WIDTH)
                break;
        if (level > part->root_level)
            return true;
    }
}

// Returns false if more points may tie than the list holds, or if the neighbours are too far for `float`.
VCNI_ALWAYS_INLINE bool confirm(vcni_kd_layout layout, const shortlist *list, const vcni_kd_nearest *query,
                                size_t *count) {
    float keys[LIST_SIZE];
    list_keys(list, keys);
    if (key_at(keys, LIST_SIZE - 1) <= list->limit || list->limit == GREATEST_KEY)
        return false;
    *count = 0;
    for (size_t rank = 0; key_at(keys, rank) <= list->limit; rank++)
        confirm_key(layout, list->leaves, key_at(keys, rank), query, count);
    return true;
}

VCNI_ALWAYS_INLINE bool search_as(vcni_kd_layout layout, const vcn_kd_tree *tree,
                                  const vcni_kd_nearest *query, size_t wanted, size_t *count) {
    spread point;
    for (size_t axis = 0; layout.size == sizeof(float) && axis < layout.dimensions; axis++)
        point.floats[axis] = f8_set((float)vcni_kd_get(layout, query->point, axis));
    if (layout.size == sizeof(double))
        spread_point(layout, query->point, point.doubles);
    shortlist list;
    list.even = list.odd = f8_set(INFINITY);
    list.limit = first_limit(query->max_distance);
    list.leaf_count = 0;
    f8 parts = keys_of_children(estimate(layout, tree->top, false, 0, &point));
    for (size_t lane; (lane = take_nearest(&parts, list.limit)) < VCNI_KD_WIDTH;)
        if (!list_part(layout, &list, &tree->parts[lane], &point, wanted))
            return false;
    return confirm(layout, &list, query, count);
}

bool VCNI_KERNEL(kd_nearest_few)(const vcn_kd_tree *tree, const vcni_kd_nearest *query, size_t *count) {
    size_t dimensions = tree->layout.dimensions;
    if (dimensions < 2 || dimensions > 3 || query->wanted > MAX_WANTED || query->filter.given)
        return false;
    // For one neighbour among doubles, the plain search is as quick.
    if (tree->layout.size == sizeof(double))
        return query->wanted > 1 &&
               (dimensions == 3
                    ? search_as((vcni_kd_layout){3, sizeof(double)}, tree, query, query->wanted, count)
                    : search_as((vcni_kd_layout){2, sizeof(double)}, tree, query, query->wanted, count));
    return dimensions == 3 ? search_as((vcni_kd_layout){3, sizeof(float)}, tree, query, query->wanted, count)
                           : search_as((vcni_kd_layout){2, sizeof(float)}, tree, query, query->wanted, count);
}
