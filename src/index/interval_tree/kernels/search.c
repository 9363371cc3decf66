// Finds the intervals that overlap a range.
//
// The search follows one path, to the last interval that starts in time. Everything to the left of that path
// has started, so there only the ends matter, and the leaders of a branch can stand in for it.
#include "base/simd/simd.h"
#include "base/sort.h"
#include "index/interval_tree/kernels.h"

enum { SLOTS = VCNI_INTERVAL_SLOTS, FETCHED_LEVELS = 2 };

// What a search reads of a leaf or of a list of leaders that has started: the ends, and the ids after them.
enum { ENDS_AND_IDS_BYTES = SLOTS * (sizeof(double) + sizeof(uint32_t)) };

typedef struct search {
    d4 lowest_lanes;
    double lowest;
    const vcn_interval_tree *tree;
    const vcn_filter *filter; // NULL unless it has `accept`.
    size_t position;
    uint32_t *ids;
    size_t capacity, count;
} search;

VCNI_ALWAYS_INLINE uint32_t at_least(const double values[SLOTS], d4 limit) {
    uint32_t bits = 0;
    for (unsigned first = 0; first < SLOTS; first += 4)
        bits |= d4_at_most(limit, d4_load(values + first)) << first;
    return bits;
}

VCNI_ALWAYS_INLINE uint32_t at_most(const double values[SLOTS], d4 limit) {
    uint32_t bits = 0;
    for (unsigned first = 0; first < SLOTS; first += 4)
        bits |= d4_at_most(d4_load(values + first), limit) << first;
    return bits;
}

static bool only_counts(const search *found) {
    return found->count >= found->capacity && !found->filter;
}

static void report_singly(search *found, const uint32_t ids[SLOTS], uint32_t chosen) {
    const vcn_filter *filter = found->filter;
    for (; chosen && !only_counts(found); chosen &= chosen - 1) {
        uint32_t id = ids[vcni_lowest_bit(chosen)];
        if (filter && !filter->accept(filter->context, found->position, id))
            continue;
        if (found->count < found->capacity)
            found->ids[found->count] = id;
        found->count++;
    }
    found->count += vcni_count_bits(chosen);
}

VCNI_ALWAYS_INLINE void report(search *found, const uint32_t ids[SLOTS], uint32_t chosen) {
    if (found->filter || found->count + SLOTS > found->capacity) {
        report_singly(found, ids, chosen);
        return;
    }
    uint32_t *to = found->ids + found->count;
    found->count += vcni_count_bits(chosen);
    for (unsigned first = 0; first < SLOTS; first += 8) {
        copy_set_lanes(to, ids + first, chosen >> first & 0xff);
        to += lane_count(chosen >> first & 0xff);
    }
}

// Counts the children in which every interval is an answer, and returns the others.
static uint32_t count_whole_children(search *found, const vcni_interval_branch *branch, uint32_t children) {
    uint32_t whole = children & at_least(branch->least_ends, found->lowest_lanes);
    for (uint32_t rest = whole; rest; rest &= rest - 1)
        found->count += branch->sizes[vcni_lowest_bit(rest)];
    return children & ~whole;
}

// All the intervals below `children` start in time, and each child has one that ends late enough.
static void search_started(search *found, const vcni_interval_branch *branch, unsigned level,
                           uint32_t children) {
    if (only_counts(found))
        children = count_whole_children(found, branch, children);
    const uint32_t *items = branch->node.items;
    for (uint32_t rest = children; rest; rest &= rest - 1) {
        uint32_t index = items[vcni_lowest_bit(rest)];
        if (level == 1)
            vcni_interval_fetch(vcni_interval_leaf_at(found->tree, index)->max, ENDS_AND_IDS_BYTES);
        else
            vcni_interval_fetch(vcni_interval_branch_at(found->tree, index)->leader_ends, ENDS_AND_IDS_BYTES);
    }
    for (; children; children &= children - 1) {
        uint32_t index = items[vcni_lowest_bit(children)];
        if (level == 1) {
            const vcni_interval_node *leaf = vcni_interval_leaf_at(found->tree, index);
            report(found, leaf->items, at_least(leaf->max, found->lowest_lanes));
            continue;
        }
        const vcni_interval_branch *child = vcni_interval_branch_at(found->tree, index);
        if (child->leader_ends[SLOTS - 1] < found->lowest)
            report(found, child->leader_ids, at_least(child->leader_ends, found->lowest_lanes));
        else
            search_started(found, child, level - 1, at_least(child->node.max, found->lowest_lanes));
    }
}

static void search_path(search *found, d4 highest) {
    const vcn_interval_tree *tree = found->tree;
    const vcni_interval_node *node = vcni_interval_node_at(tree, tree->height - 1, tree->root);
    for (unsigned level = tree->height - 1; level > 0; level--) {
        const vcni_interval_branch *branch = (const void *)node;
        uint32_t started = at_most(node->min, highest);
        if (!started)
            return;
        // The next node on the path arrives while those to its left are searched. High ones are in the cache.
        unsigned slot = vcni_bit_width(started) - 1;
        const vcni_interval_node *next = vcni_interval_node_at(tree, level - 1, node->items[slot]);
        if (level <= FETCHED_LEVELS)
            vcni_interval_fetch(next, sizeof *next);
        uint32_t lasting = at_least(node->max, found->lowest_lanes);
        if (lasting & started >> 1)
            search_started(found, branch, level, lasting & started >> 1);
        if (!(lasting >> slot & 1))
            return;
        node = next;
    }
    report(found, node->items, at_most(node->min, highest) & at_least(node->max, found->lowest_lanes));
}

// A rank sort, which reads whole vectors. With the scalar one of base/sort.c, a query takes 40% longer.
VCNI_ALWAYS_INLINE void sort_by_rank(uint32_t *ids, size_t count, unsigned vector_count) {
    const uint32_t sign = 0x80000000U;
    uint32_t keys[SLOTS];
    i8 vectors[SLOTS / 8];
    for (unsigned i = 0; i < vector_count; i++) {
        vectors[i] = i8_xor(i8_load(ids + 8 * i), i8_set(sign));
        i8_store(keys + 8 * i, vectors[i]);
    }
    uint32_t used = UINT32_MAX >> (SLOTS - count);
    for (size_t at = 0; at < count; at++) {
        uint32_t smaller = 0;
        for (unsigned i = 0; i < vector_count; i++)
            smaller |= m8_bits(i8_less(vectors[i], i8_set(keys[at]))) << 8 * i;
        ids[vcni_count_bits(smaller & used)] = keys[at] ^ sign;
    }
}

static void sort_answers(uint32_t *ids, size_t count, size_t capacity) {
    if (count > SLOTS || capacity < SLOTS)
        vcni_sort_ids(ids, count);
    else if (count > 16)
        sort_by_rank(ids, count, 4);
    else
        sort_by_rank(ids, count, 2);
}

static size_t search_tree(const vcn_interval_tree *tree, const vcni_interval_query *query, uint32_t *ids,
                          size_t capacity) {
    const vcn_filter *filter = query->filter && query->filter->accept ? query->filter : NULL;
    search found = {d4_set(query->lowest), query->lowest, tree, filter, query->position, ids, capacity, 0};
    if (tree->height)
        search_path(&found, d4_set(query->highest));
    if (found.count > 1 && found.count <= capacity)
        sort_answers(ids, found.count, capacity);
    return found.count;
}

const vcni_interval_kernels VCNI_KERNEL(interval_kernels) = {search_tree};
