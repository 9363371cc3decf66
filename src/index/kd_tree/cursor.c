// Gives points nearest first, from one queue of nodes and points (Hjaltason and Samet, 1999).
//
// A node waits under the distance of its box and its lowest id, so nothing below it can come before it.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/heap.h"
#include "bvh/inputs.h"
#include "index/kd_tree/periodic.h"

enum { POINT = UINT8_MAX, TOP = UINT8_MAX - 1 };

typedef struct entry {
    vcn_neighbor key;
    uint32_t index;
    uint8_t part;
    uint8_t level; // Or POINT or TOP.
} entry;

struct vcn_kd_cursor {
    vcni_memory memory;
    VCNI_ARRAY(entry) queue;
    const vcn_kd_tree *tree;
    uint64_t version;
    double point[VCN_KD_TREE_MAX_DIMENSIONS]; // Holds the bytes of the caller's.
    double max_distance;
    vcn_filter filter;
};

vcn_status vcn_kd_cursor_create(const vcn_kd_cursor_options *options, vcn_kd_cursor **cursor,
                                vcn_error *error) {
    if (!cursor)
        return vcni_fail_null(error, "cursor");
    *cursor = NULL;
    vcn_kd_cursor created = {0};
    if (VCNI_MEMORY_FROM_OPTIONS(&created.memory, options, "vcn_kd_cursor_options", error))
        return VCN_ERROR_ARGUMENT;
    *cursor = vcni_allocate(&created.memory, sizeof created);
    if (!*cursor)
        return vcni_fail_memory(error);
    **cursor = created;
    return VCN_OK;
}

void vcn_kd_cursor_destroy(vcn_kd_cursor *cursor) {
    if (!cursor)
        return;
    VCNI_FREE(&cursor->memory, &cursor->queue);
    vcni_release(&cursor->memory, cursor, sizeof *cursor);
}

static inline bool is_farther(const void *a, const void *b) {
    return vcni_kd_precedes(((const entry *)b)->key, ((const entry *)a)->key);
}

static const vcni_heap_order NEAREST_ON_TOP = {sizeof(entry), is_farther};

static entry child_of(const vcn_kd_tree *tree, entry parent, size_t lane) {
    if (parent.level == TOP)
        return (entry){.part = (uint8_t)lane, .level = (uint8_t)tree->parts[lane].root_level};
    return (entry){.index = parent.index * VCNI_KD_WIDTH + (uint32_t)lane,
                   .part = parent.part,
                   .level = parent.level ? (uint8_t)(parent.level - 1) : POINT};
}

static void measure(const vcn_kd_cursor *cursor, const char *block, bool is_leaf, double *distances) {
    const vcn_kd_tree *tree = cursor->tree;
    if (tree->is_periodic) {
        vcni_kd_periodic_distances(tree, block, is_leaf, cursor->point, distances);
        return;
    }
    tree->kernels->measure(tree->layout, block, is_leaf, cursor->point, distances);
    for (size_t lane = 0; lane < (is_leaf ? VCNI_KD_LEAF : VCNI_KD_WIDTH); lane++)
        distances[lane] =
            vcni_kd_distance(tree->layout, block, is_leaf, lane, cursor->point, distances[lane]);
}

static void expand(vcn_kd_cursor *cursor, entry parent) {
    const vcn_kd_tree *tree = cursor->tree;
    const vcni_kd_part *part = &tree->parts[parent.part];
    bool is_leaf = parent.level == 0;
    const char *block = parent.level == TOP ? tree->top
                        : is_leaf           ? vcni_kd_leaf(tree->layout, part, parent.index)
                                            : vcni_kd_node(tree->layout, part, parent.level, parent.index);
    const uint32_t *ids =
        is_leaf ? vcni_kd_leaf_ids(tree->layout, block) : vcni_kd_lowest_ids(tree->layout, block);
    double distances[VCNI_KD_LEAF];
    measure(cursor, block, is_leaf, distances);
    for (size_t lane = 0; lane < (is_leaf ? VCNI_KD_LEAF : VCNI_KD_WIDTH); lane++) {
        entry child = child_of(tree, parent, lane);
        child.key = (vcn_neighbor){ids[lane], distances[lane]};
        if (ids[lane] != VCN_NO_ID && child.key.distance <= cursor->max_distance)
            vcni_heap_push(NEAREST_ON_TOP, cursor->queue.items, cursor->queue.count++, &child);
    }
}

vcn_status vcn_kd_cursor_start(vcn_kd_cursor *cursor, const vcn_kd_tree *tree, const void *point,
                               double max_distance, const vcn_filter *filter, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_cursor_start(cursor, tree, point, max_distance, filter, error));
    if (!cursor || !tree || !point)
        return vcni_fail_null(error, !cursor ? "cursor" : !tree ? "tree" : "point");
    const char *fault = vcni_filter_fault(filter);
    if (fault)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The query %s.", fault);
    fault = max_distance >= 0 ? vcni_kd_point_fault(tree->layout, point)
                              : "has a largest distance that is negative or NaN";
    if (fault)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The query %s.", fault);
    if (!VCNI_RESERVE(&cursor->memory, &cursor->queue, 1))
        return vcni_fail_memory(error);
    cursor->tree = tree;
    cursor->version = tree->version;
    memcpy(cursor->point, point, vcni_kd_point_size(tree->layout));
    cursor->max_distance = max_distance;
    cursor->filter = filter ? *filter : vcni_no_filter;
    cursor->queue.items[0] = (entry){.level = TOP};
    cursor->queue.count = 1;
    return VCN_OK;
}

vcn_status vcn_kd_cursor_next(vcn_kd_cursor *cursor, vcn_neighbor *neighbor, bool *is_found,
                              vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_cursor_next(cursor, neighbor, is_found, error));
    if (!cursor || !neighbor || !is_found)
        return vcni_fail_null(error, !cursor ? "cursor" : !neighbor ? "neighbor" : "is_found");
    *is_found = false;
    if (!cursor->tree)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The cursor has not been started.");
    if (cursor->version != cursor->tree->version)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The tree has changed; start the cursor again.");
    while (cursor->queue.count && !*is_found) {
        if (!VCNI_RESERVE(&cursor->memory, &cursor->queue, cursor->queue.count + VCNI_KD_LEAF))
            return vcni_fail_memory(error);
        entry first = cursor->queue.items[0];
        vcni_heap_pop(NEAREST_ON_TOP, cursor->queue.items, cursor->queue.count--);
        if (first.level != POINT) {
            expand(cursor, first);
        } else if (vcni_kd_accepts(vcni_kd_filter_of(&cursor->filter, 0), (uint32_t)first.key.id)) {
            *neighbor = first.key;
            *is_found = true;
        }
    }
    return VCN_OK;
}
