// Writes a hierarchy's shape, and reads one back while proving that it is a tree over all the items.
#include "bvh/hierarchy/saved.h"

#include "base/bitset.h"

// A node and a leaf are each saved as a row of eight words.
enum { COUNTS_SIZE = 16, ROW_SIZE = 32 };

_Static_assert(VCNI_LANES * 4 == ROW_SIZE && VCNI_LEAF == 0x80000000U && VCNI_NONE == UINT32_MAX,
               "rows are copied as they are");

size_t vcni_hierarchy_saved_size(const vcni_hierarchy *hierarchy) {
    return COUNTS_SIZE + (hierarchy->node_count + hierarchy->leaf_count) * ROW_SIZE;
}

void vcni_hierarchy_save(const vcni_hierarchy *hierarchy, uint8_t **cursor) {
    vcni_put_u64(cursor, hierarchy->node_count);
    vcni_put_u64(cursor, hierarchy->leaf_count);
    for (size_t index = 0; index < hierarchy->node_count; index++)
        vcni_put_words(cursor, hierarchy->nodes[index].refs, VCNI_LANES);
    vcni_put_words(cursor, hierarchy->leaves, hierarchy->leaf_count * VCNI_LANES);
}

vcn_status vcni_saved_tree_open(vcni_saved_tree *saved, const vcni_format *format, vcni_reader content,
                                uint64_t item_count, vcn_error *error) {
    const uint8_t *counts = vcni_take(&content, 1, COUNTS_SIZE);
    if (!counts)
        return vcni_fail_damaged(error, format, 0, "it has no tree");
    uint64_t node_count = vcni_get_u64(&counts);
    uint64_t leaf_count = vcni_get_u64(&counts);
    const uint8_t *nodes = vcni_take(&content, node_count, ROW_SIZE);
    const uint8_t *leaves = vcni_take(&content, leaf_count, ROW_SIZE);
    if (!nodes || !leaves || content.cursor != content.end)
        return vcni_fail_damaged(error, format, 0, "its counts do not match its size");
    if (item_count > VCN_BVH_MAX_ITEMS || node_count > VCN_BVH_MAX_ITEMS || leaf_count > item_count ||
        leaf_count * VCNI_LANES < item_count || (node_count == 0) != (item_count == 0))
        return vcni_fail_damaged(error, format, 0, "no tree has its counts of nodes, leaves and items");
    *saved =
        (vcni_saved_tree){format, nodes, leaves, (size_t)node_count, (size_t)leaf_count, (size_t)item_count};
    return VCN_OK;
}

// Which of some numbered things have been referred to.
typedef struct mark_set {
    uint64_t *marks;
    size_t size, marked;
} mark_set;

// False if there is no such thing, or it was marked before.
static bool mark(mark_set *things, uint32_t number) {
    if (number >= things->size || vcni_bit(things->marks, number))
        return false;
    vcni_bit_set(things->marks, number);
    things->marked++;
    return true;
}

// The number of words before the padding; 0 if there are none, or the padding is not at the end.
static unsigned row_length(const uint32_t row[VCNI_LANES]) {
    unsigned used = 0;
    for (unsigned lane = 0; lane < VCNI_LANES; lane++)
        used |= (unsigned)(row[lane] != VCNI_NONE) << lane;
    return used & (used + 1) ? 0 : vcni_lowest_bit(used + 1);
}

// Each of these returns NULL, or what is wrong with row `*index`.

// Until the nodes are linked, `height` holds a node's depth, and 0 in one that no parent has claimed.
static const char *read_nodes(vcni_hierarchy *hierarchy, const uint8_t *bytes, mark_set leaves,
                              size_t *index) {
    vcni_node *nodes = hierarchy->nodes;
    for (size_t i = 0; i < hierarchy->node_count; i++)
        nodes[i].height = 0;
    for (*index = 0; *index < hierarchy->node_count; ++*index) {
        vcni_node *node = &nodes[*index];
        vcni_get_words(bytes + *index * ROW_SIZE, node->refs, VCNI_LANES);
        node->count = (uint8_t)row_length(node->refs);
        if (node->count == 0)
            return "a node is empty or has a gap";
        if (*index > 0 && node->height == 0)
            return "a node has no parent before it";
        if (node->height + 1 >= VCNI_MAX_HEIGHT)
            return "its tree is too deep";
        for (unsigned lane = 0; lane < node->count; lane++) {
            uint32_t ref = node->refs[lane];
            if (ref & VCNI_LEAF ? !mark(&leaves, ref & ~VCNI_LEAF)
                                : ref <= *index || ref >= hierarchy->node_count || nodes[ref].height)
                return "a node has a child that is missing, comes before it, or has another parent";
            if (!(ref & VCNI_LEAF))
                nodes[ref].height = node->height + 1;
        }
    }
    *index = 0;
    return leaves.marked == leaves.size ? NULL : "a leaf has no parent";
}

static const char *read_leaves(vcni_hierarchy *hierarchy, const uint8_t *bytes, mark_set items,
                               size_t *index) {
    vcni_get_words(bytes, hierarchy->leaves, hierarchy->leaf_count * VCNI_LANES);
    for (*index = 0; *index < hierarchy->leaf_count; ++*index) {
        const uint32_t *row = hierarchy->leaves[*index].items;
        unsigned count = row_length(row);
        if (count == 0)
            return "a leaf is empty or has a gap";
        for (unsigned lane = 0; lane < count; lane++)
            if (!mark(&items, row[lane]))
                return "a leaf has an item that is missing, or is held twice";
    }
    *index = 0;
    return items.marked == items.size ? NULL : "an item is in no leaf";
}

vcn_status vcni_hierarchy_load(vcni_hierarchy *hierarchy, const vcni_saved_tree *saved, vcn_error *error) {
    if (saved->item_count == 0)
        return VCN_OK;
    size_t leaf_words = vcni_divide_up(saved->leaf_count, 64);
    size_t word_count = leaf_words + vcni_divide_up(saved->item_count, 64);
    uint64_t *marks;
    if (!vcni_hierarchy_allocate(hierarchy, saved->node_count, saved->leaf_count, saved->item_count) ||
        !VCNI_ALLOCATE(&hierarchy->memory, &marks, word_count))
        return vcni_fail_memory(error);
    memset(marks, 0, word_count * sizeof *marks);
    size_t index;
    const char *fault = read_nodes(hierarchy, saved->nodes, (mark_set){marks, saved->leaf_count, 0}, &index);
    if (!fault)
        fault = read_leaves(hierarchy, saved->leaves, (mark_set){marks + leaf_words, saved->item_count, 0},
                            &index);
    VCNI_RELEASE(&hierarchy->memory, marks, word_count);
    if (fault)
        return vcni_fail_damaged(error, saved->format, index, fault);
    vcni_hierarchy_link(hierarchy);
    return VCN_OK;
}
