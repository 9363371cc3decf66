// The quick search for eight queries that lie close together, one in each lane. They share the way down the
// tree and each point that is loaded, and so the mispredicted branches too.
#include "index/kd_tree/kernels/keys.h"

enum { LANES = VCNI_PACKET_QUERIES, MAX_WANTED = 32 };

typedef struct packet {
    float points[3][LANES];
    float limits[LANES]; // No point with a greater key can be a neighbour.

    // Each query's lowest keys in order. The one after the wanted shows whether another may tie.
    f8 ranks[MAX_WANTED + 1];
    size_t wanted;

    size_t leaf_count;
    const char *leaves[MAX_LEAVES];
} packet;

// A node on the way down. Here the lanes are its children.
typedef struct frame {
    f8 squares[LANES]; // From each query.
    f8 keys;           // From the nearest query, or infinite once taken.
} frame;

VCNI_ALWAYS_INLINE void spread_lane(size_t dimensions, const packet *all, size_t lane, f8 *point) {
    for (size_t axis = 0; axis < dimensions; axis++)
        point[axis] = f8_set(all->points[axis][lane]);
}

VCNI_ALWAYS_INLINE void open_node(size_t dimensions, const packet *all, const char *node, frame *at) {
    f8 lowest = f8_set(INFINITY);
    for (size_t lane = 0; lane < LANES; lane++) {
        f8 point[3];
        spread_lane(dimensions, all, lane, point);
        at->squares[lane] = child_squares(dimensions, node, point);
        lowest = f8_rough_min(lowest, at->squares[lane]);
    }
    at->keys = keys_of_children(lowest);
}

// Returns VCNI_KD_WIDTH if no child that is left may hold a neighbour of any query.
VCNI_ALWAYS_INLINE size_t take_needed(const packet *all, frame *at) {
    m8 is_needed = f8_at_most(at->squares[0], f8_set(all->limits[0]));
    for (size_t lane = 1; lane < LANES; lane++)
        is_needed = m8_or(is_needed, f8_at_most(at->squares[lane], f8_set(all->limits[lane])));
    at->keys = f8_select(is_needed, at->keys, f8_set(INFINITY));
    return take_nearest(&at->keys, FLT_MAX);
}

VCNI_ALWAYS_INLINE f8 slot_squares(size_t dimensions, const char *leaf, size_t slot, const f8 *points) {
    f8 squares = f8_set(LEAST_KEY);
    for (size_t axis = 0; axis < dimensions; axis++) {
        f8 gap = f8_sub(f8_set(((const float *)leaf)[vcni_kd_at(axis, slot)]), points[axis]);
        squares = f8_rough_mul_add(gap, gap, squares);
    }
    return squares;
}

VCNI_ALWAYS_INLINE void insert(packet *all, size_t wanted, f8 squares, size_t slot) {
    f8 keys = keys_of(squares, SOURCE_MASK, i8_set((uint32_t)(all->leaf_count * VCNI_KD_LEAF + slot)));
    for (size_t rank = 0; rank <= wanted; rank++) {
        f8 held = all->ranks[rank];
        all->ranks[rank] = f8_rough_min(held, keys);
        keys = f8_rough_max(held, keys);
    }
}

// For one neighbour, a key stands for the nearest point of a whole leaf, which halves the work.
VCNI_ALWAYS_INLINE void rank_whole_leaf(size_t dimensions, packet *all, const char *leaf, const f8 *points) {
    f8 lowest = f8_set(INFINITY);
    for (size_t slot = 0; slot < VCNI_KD_LEAF; slot += 2)
        lowest = f8_rough_min(lowest, f8_rough_min(slot_squares(dimensions, leaf, slot, points),
                                                   slot_squares(dimensions, leaf, slot + 1, points)));
    insert(all, 1, lowest, 0);
}

VCNI_ALWAYS_INLINE void rank_points(size_t dimensions, packet *all, const char *leaf, const f8 *points) {
    f8 limits = f8_load(all->limits);
    f8 squares[VCNI_KD_LEAF];
    uint32_t slots = 0;
    for (size_t slot = 0; slot < VCNI_KD_LEAF; slot++) {
        squares[slot] = slot_squares(dimensions, leaf, slot, points);
        slots |= (uint32_t)(m8_bits(f8_at_most(squares[slot], limits)) != 0) << slot;
    }
    for (size_t wanted = all->wanted; slots; slots &= slots - 1)
        insert(all, wanted, squares[vcni_lowest_bit(slots)], vcni_lowest_bit(slots));
}

VCNI_ALWAYS_INLINE void rank_leaf(size_t dimensions, packet *all, const char *leaf) {
    f8 points[3];
    for (size_t axis = 0; axis < dimensions; axis++)
        points[axis] = f8_load(all->points[axis]);
    if (all->wanted == 1)
        rank_whole_leaf(dimensions, all, leaf, points);
    else
        rank_points(dimensions, all, leaf, points);
    all->leaves[all->leaf_count++] = leaf;
    f8_store(all->limits,
             f8_min(f8_mul(all->ranks[all->wanted - 1], f8_set(KEY_SLACK)), f8_load(all->limits)));
}

// Returns false if that takes more leaves than a key can name.
VCNI_ALWAYS_INLINE bool rank_part(vcni_kd_layout layout, packet *all, const vcni_kd_part *part) {
    frame frames[VCNI_KD_MAX_LEVELS];
    size_t level = part->root_level;
    for (size_t index = 0, child = 0;; index = index * VCNI_KD_WIDTH + child, level--) {
        if (level > 0) {
            open_node(layout.dimensions, all, vcni_kd_node(layout, part, level, index), &frames[level]);
        } else {
            if (all->leaf_count == MAX_LEAVES)
                return false;
            rank_leaf(layout.dimensions, all, vcni_kd_leaf(layout, part, index));
            index /= VCNI_KD_WIDTH;
            level++;
        }
        for (; level <= part->root_level; index /= VCNI_KD_WIDTH, level++)
            if ((child = take_needed(all, &frames[level])) < VCNI_KD_WIDTH)
                break;
        if (level > part->root_level)
            return true;
    }
}

VCNI_ALWAYS_INLINE void start(vcni_kd_layout layout, packet *all, const vcni_kd_packet *queries) {
    for (size_t axis = 0; axis < layout.dimensions; axis++)
        for (size_t lane = 0; lane < LANES; lane++)
            all->points[axis][lane] = (float)vcni_kd_get(layout, queries->points[lane], axis);
    f8_store(all->limits, f8_set(first_limit(queries->max_distance)));
    all->wanted = queries->wanted;
    for (size_t rank = 0; rank <= all->wanted; rank++)
        all->ranks[rank] = f8_set(INFINITY);
    all->leaf_count = 0;
}

// Offers each point of the leaf that `key` names, if it is within the lane's limit.
VCNI_ALWAYS_INLINE void confirm_leaf(vcni_kd_layout layout, const packet *all, size_t lane, float key,
                                     const vcni_kd_nearest *query, size_t *count) {
    const char *leaf = all->leaves[source_of(key) / VCNI_KD_LEAF];
    f8 point[3];
    spread_lane(layout.dimensions, all, lane, point);
    m8 are_near[4];
    for (size_t i = 0; i < 4; i++)
        are_near[i] =
            f8_at_most(leaf_squares(layout.dimensions, leaf, 8 * i, point), f8_set(all->limits[lane]));
    for (uint32_t slots = m8_bits_of_four(are_near); slots; slots &= slots - 1)
        confirm_point(layout, leaf, vcni_lowest_bit(slots), query, count);
}

// `keys` has a row of lanes for each rank.
VCNI_ALWAYS_INLINE size_t confirm_lane(vcni_kd_layout layout, const packet *all, const float *keys,
                                       size_t lane, const vcni_kd_nearest *query) {
    size_t count = 0;
    for (size_t rank = 0; rank < all->wanted && keys[rank * LANES + lane] <= all->limits[lane]; rank++) {
        if (all->wanted == 1)
            confirm_leaf(layout, all, lane, keys[lane], query, &count);
        else
            confirm_key(layout, all->leaves, keys[rank * LANES + lane], query, &count);
    }
    return count;
}

// A query is searched again alone if more points may tie than it has ranks, or if they are too far for
// `float`. Returns how many were.
VCNI_ALWAYS_INLINE unsigned confirm(vcni_kd_layout layout, const vcn_kd_tree *tree, const packet *all,
                                    const vcni_kd_packet *queries) {
    f8 limits = f8_load(all->limits);
    unsigned unsure =
        m8_bits(m8_or(f8_at_most(all->ranks[all->wanted], limits), f8_at_most(f8_set(GREATEST_KEY), limits)));
    float keys[MAX_WANTED * LANES];
    for (size_t rank = 0; rank < all->wanted; rank++)
        f8_store(keys + rank * LANES, all->ranks[rank]);
    vcn_neighbor *neighbors = queries->neighbors;
    for (size_t lane = 0; lane < LANES; neighbors += queries->counts[lane++]) {
        vcni_kd_nearest query = {queries->points[lane], queries->max_distance, {0}, neighbors, all->wanted};
        queries->counts[lane] = unsure >> lane & 1 ? VCNI_KERNEL(kd_nearest)(tree, &query)
                                                   : confirm_lane(layout, all, keys, lane, &query);
    }
    return lane_count(unsure);
}

// With more leaves than this, eight single searches are quicker.
static size_t worthwhile_leaves(size_t wanted) {
#ifdef VCNI_SIMD_AVX2
    return 10 + wanted;
#else
    return 8 + wanted / 2;
#endif
}

VCNI_ALWAYS_INLINE vcni_packet_outcome search_as(vcni_kd_layout layout, const vcn_kd_tree *tree,
                                                 const vcni_kd_packet *queries) {
    packet all;
    start(layout, &all, queries);
    frame top;
    open_node(layout.dimensions, &all, tree->top, &top);
    for (size_t part; (part = take_needed(&all, &top)) < VCNI_KD_WIDTH;)
        if (!rank_part(layout, &all, &tree->parts[part]))
            return VCNI_PACKET_DECLINED;
    bool repeated_few = confirm(layout, tree, &all, queries) <= LANES / 4;
    return repeated_few && all.leaf_count <= worthwhile_leaves(all.wanted) ? VCNI_PACKET_QUICK
                                                                           : VCNI_PACKET_SLOW;
}

vcni_packet_outcome VCNI_KERNEL(kd_nearest_packet)(const vcn_kd_tree *tree, const vcni_kd_packet *queries) {
    if (tree->layout.size != sizeof(float) || queries->wanted > MAX_WANTED)
        return VCNI_PACKET_DECLINED;
    if (tree->layout.dimensions == 3)
        return search_as((vcni_kd_layout){3, sizeof(float)}, tree, queries);
    if (tree->layout.dimensions == 2)
        return search_as((vcni_kd_layout){2, sizeof(float)}, tree, queries);
    return VCNI_PACKET_DECLINED;
}
