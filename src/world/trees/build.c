// Builds the trees of one side anew, from the top down or through the spatial hash.
#include "world/trees/forest.h"

#include "base/sort.h"
#include "bvh/edit.h"

// Measuring takes some microseconds, which a small scene notices. It is then done only every few frames.
enum { BODIES_PER_MEASURING = 262144, MAX_SCALE_AGE = 16 };

// A world that was queried goes on packing its tree with the pairs for this many updates.
enum { UPDATES_TO_PACK = 32 };

// The bodies of one side, by partition. Those of the first stay in place, and the others are listed.
typedef struct side {
    bool is_static;
    const vcn_box *boxes;
    uint32_t ends[VCNI_MAX_PARTITIONS]; // Of each partition's stretch of the forest's `slots`.
    size_t count;
} side;

static size_t partition_of(const vcni_forest *forest, uint32_t slot) {
    return forest->proxies->trees[slot] / VCNI_TREES_PER_PARTITION;
}

static bool list_side(vcni_forest *forest, side *listed) {
    const vcni_bodies *bodies = forest->bodies;
    listed->count = vcni_member_count(bodies, listed->is_static);
    memset(listed->ends, 0, sizeof listed->ends);
    if (forest->partitions.count == 1)
        return true;
    // The first partition's bodies all go to the spare place at the end.
    for (size_t word = 0; word < bodies->word_count; word++)
        for (uint64_t slots = vcni_members_in_word(bodies, word, listed->is_static); slots;)
            listed->ends[partition_of(forest, vcni_bit_take(&slots, word))]++;
    listed->ends[0] = 0;
    uint32_t total = vcni_counts_to_starts(listed->ends, forest->partitions.count, 1);
    if (!VCNI_RESERVE(&forest->settings->memory, &forest->slots, (size_t)total + 1))
        return false;
    listed->ends[0] = total;
    for (size_t word = 0; total && word < bodies->word_count; word++) {
        for (uint64_t slots = vcni_members_in_word(bodies, word, listed->is_static); slots;) {
            uint32_t slot = vcni_bit_take(&slots, word);
            size_t partition = partition_of(forest, slot);
            forest->slots.items[listed->ends[partition]] = slot;
            listed->ends[partition] += partition != 0;
        }
    }
    listed->ends[0] = 0;
    return true;
}

// The bodies of the side, without the first `listed_count` of the forest's `slots`.
static bool gather_in_place(vcni_forest *forest, const side *listed, size_t listed_count, vcni_box_set *set) {
    const vcni_bodies *bodies = forest->bodies;
    if (!VCNI_RESERVE(&forest->settings->memory, &forest->members, bodies->word_count))
        return false;
    for (size_t word = 0; word < bodies->word_count; word++)
        forest->members.items[word] = vcni_members_in_word(bodies, word, listed->is_static);
    for (size_t i = 0; i < listed_count; i++)
        vcni_bit_clear(forest->members.items, forest->slots.items[i]);
    *set = (vcni_box_set){listed->boxes, forest->members.items, bodies->word_count,
                          listed->count - listed_count, NULL};
    return true;
}

static bool gather(vcni_forest *forest, const side *listed, size_t partition, vcni_box_set *set) {
    if (partition == 0)
        return gather_in_place(forest, listed, listed->ends[forest->partitions.count - 1], set);
    const uint32_t *slots = forest->slots.items + listed->ends[partition - 1];
    size_t count = listed->ends[partition] - listed->ends[partition - 1];
    size_t word_count = vcni_divide_up(count, 64);
    vcni_memory *memory = &forest->settings->memory;
    if (!VCNI_RESERVE(memory, &forest->boxes, word_count * 64 + 1) ||
        !VCNI_RESERVE(memory, &forest->members, word_count))
        return false;
    for (size_t i = 0; i < count; i++)
        forest->boxes.items[i] = listed->boxes[slots[i]];
    memset(forest->boxes.items + count, 0, (word_count * 64 + 1 - count) * sizeof(vcn_box));
    for (size_t word = 0; word < word_count; word++)
        forest->members.items[word] = vcni_bits_in_range(word, 0, count);
    *set = (vcni_box_set){forest->boxes.items, forest->members.items, word_count, count, slots};
    return true;
}

static void set_scale(vcni_forest *forest, bool is_static, vcni_scale scale) {
    scale.body_count = vcni_member_count(forest->bodies, is_static);
    forest->state.scales[is_static] = scale;
    forest->state.large_sizes[is_static] = scale.cell_size * VCNI_LARGE_CELLS;
}

bool vcni_forest_measure(vcni_forest *forest, bool is_static) {
    side whole = {is_static, forest->bodies->boxes, .count = vcni_member_count(forest->bodies, is_static)};
    vcni_box_set set;
    if (!gather_in_place(forest, &whole, 0, &set))
        return false;
    set_scale(forest, is_static, vcni_measure_scale(&set));
    return true;
}

static void clear_side(vcni_forest *forest, bool is_static) {
    if (vcni_tree_is_static(forest->rebuild.tree) == is_static)
        vcni_rebuild_end(&forest->rebuild, forest->settings);
    for (size_t tree = 0; tree < forest->trees.count; tree++)
        if (vcni_tree_is_static(tree) == is_static)
            vcni_tree_clear(&forest->trees.items[tree]);
    if (is_static)
        return;
    if (vcni_atomic_load(&forest->packing) == VCNI_LAZY_READ)
        forest->updates_to_pack = UPDATES_TO_PACK;
    vcni_atomic_store(&forest->packing, VCNI_LAZY_UNREAD);
    forest->state.lacks_places = false;
    forest->is_hash_current = false;
}

// Builds one tree from the `count` boxes of the set that are in `chosen`.
static bool build_tree(vcni_forest *forest, size_t tree, const vcni_box_set *set, const uint64_t *chosen,
                       size_t count) {
    *vcni_built_count(forest, tree) = count;
    forest->points.count = 0;
    if (count == 0)
        return true;
    if (!VCNI_RESERVE(&forest->settings->memory, &forest->points, count))
        return false;
    for (size_t word = 0; word < set->word_count; word++) {
        for (uint64_t indices = chosen[word]; indices;) {
            uint32_t index = vcni_bit_take(&indices, word);
            forest->points.items[forest->points.count++] = vcni_build_point_of(&set->boxes[index], index);
            forest->proxies->trees[vcni_set_slot(set, index)] = (uint8_t)tree;
        }
    }
    vcni_tree_editor editor = vcni_forest_editor(forest, tree);
    vcni_build build = {
        .points = forest->points.items, .count = count, .boxes = set->boxes, .refs = set->slots};
    if (!vcni_build_all(&build, &editor, &forest->settings->tasks))
        return false;
    editor.tree->root = build.root;
    editor.tree->item_count = count;
    return true;
}

static bool build_partition(vcni_forest *forest, size_t small_tree, const vcni_box_set *set) {
    // The hash has no use for its own set of large bodies now.
    vcni_u64_array *large = &forest->hash.large;
    if (!VCNI_RESERVE(&forest->settings->memory, large, set->word_count))
        return false;
    float large_size = forest->state.large_sizes[vcni_tree_is_static(small_tree)];
    size_t large_count = 0;
    for (size_t word = 0; word < set->word_count; word++) {
        large->items[word] = 0;
        for (uint64_t indices = set->members[word]; indices;) {
            uint32_t index = vcni_bit_take(&indices, word);
            bool is_large = vcni_box_longest_edge(&set->boxes[index]) > large_size;
            large->items[word] |= (uint64_t)is_large << index % 64;
            large_count += is_large;
        }
        forest->members.items[word] &= ~large->items[word];
    }
    return build_tree(forest, small_tree, set, forest->members.items, set->count - large_count) &&
           build_tree(forest, small_tree + VCNI_LARGE_TREE, set, large->items, large_count);
}

bool vcni_forest_build(vcni_forest *forest, bool is_static, const vcn_box *boxes) {
    clear_side(forest, is_static);
    if (vcni_member_count(forest->bodies, is_static) == 0)
        return true;
    side listed = {is_static, boxes, {0}, 0};
    if (!vcni_forest_measure(forest, is_static) || !list_side(forest, &listed))
        return false;
    for (size_t partition = 0; partition < forest->partitions.count; partition++) {
        vcni_box_set set;
        if (!gather(forest, &listed, partition, &set) ||
            !build_partition(forest,
                             partition * VCNI_TREES_PER_PARTITION + (is_static ? VCNI_STATIC_TREE : 0), &set))
            return false;
    }
    return true;
}

static void refresh_scale(vcni_forest *forest, vcni_partition *partition, const vcni_box_set *set) {
    size_t measured = partition->scale.body_count;
    if (++partition->scale_age < MAX_SCALE_AGE && partition->scale_age * set->count < BODIES_PER_MEASURING &&
        set->count <= measured + measured / 8 && set->count >= measured - measured / 8)
        return;
    // Fat boxes would make the next ones fatter still.
    vcni_box_set exact = *set;
    exact.boxes = set->slots ? set->boxes : forest->bodies->boxes;
    partition->scale = vcni_measure_scale(&exact);
    partition->scale_age = 0;
}

static bool may_put_off_packing(vcni_forest *forest, const vcni_box_set *set) {
    if (set->boxes != forest->bodies->boxes)
        return false;
    if (forest->updates_to_pack > 0) {
        forest->updates_to_pack--;
        return false;
    }
    vcni_forest_summarize(forest);
    return vcni_forest_has_few_others(forest);
}

static vcn_status hash_partition(vcni_forest *forest, size_t number, const vcni_box_set *set,
                                 vcni_search *search, vcni_setback *setback) {
    vcni_partition *partition = &forest->partitions.items[number];
    size_t small_tree = number * VCNI_TREES_PER_PARTITION;
    vcni_tree *tree = &forest->trees.items[small_tree];
    vcni_hash *hash = &forest->hash;
    vcni_settings *settings = forest->settings;
    refresh_scale(forest, partition, set);
    bool will_be_edited = set->boxes == forest->proxies->fat_boxes;
    bool gave_up = false;
    if (forest->should_refit_trees && !will_be_edited)
        VCNI_FREE(&settings->memory, &tree->nodes);
    // Proxies will be moved within a tree of fat boxes, and a large one is cheaper to grow while it is empty.
    if ((will_be_edited && set->count > VCNI_CACHED_BOXES &&
         !vcni_tree_reserve_for_edits(tree, &settings->memory, set->count)) ||
        !vcni_hash_fill(hash, settings, set, &partition->scale, &gave_up))
        return VCN_ERROR_MEMORY;
    if (gave_up) {
        *setback = VCNI_CELLS_FAIL;
        return VCN_ERROR_LIMIT;
    }
    *vcni_built_count(forest, small_tree) = set->count - hash->large_count;
    if (!build_tree(forest, small_tree + VCNI_LARGE_TREE, set, hash->large.items, hash->large_count) ||
        !vcni_hash_prepare(hash, settings, tree))
        return VCN_ERROR_MEMORY;
    if (!search || (number && !vcni_classes_may_pair(&partition->filter, &partition->filter))) {
        vcni_hash_pack(hash, settings, &settings->tasks, tree);
        return VCN_OK;
    }
    bool is_put_off = may_put_off_packing(forest, set);
    vcn_status status = vcni_hash_search(hash, search, is_put_off ? NULL : tree);
    if (status == VCN_OK && is_put_off)
        vcni_atomic_store(&forest->packing, VCNI_LAZY_DUE);
    *setback = search->setback;
    return status;
}

vcn_status vcni_forest_hash(vcni_forest *forest, const vcn_box *boxes, vcni_search *search,
                            vcni_setback *setback) {
    clear_side(forest, false);
    forest->state.lacks_places = true;
    side listed = {false, boxes, {0}, 0};
    if (!list_side(forest, &listed))
        return VCN_ERROR_MEMORY;
    size_t largest = 0;
    // The first partition comes last, as the hash must still hold it if its tree is put off.
    for (size_t number = forest->partitions.count; number-- > 0;) {
        vcni_box_set set;
        if (!gather(forest, &listed, number, &set))
            return VCN_ERROR_MEMORY;
        vcn_status status = set.count ? hash_partition(forest, number, &set, search, setback) : VCN_OK;
        if (status != VCN_OK)
            return status;
        forest->is_hash_current = number == 0 && set.count;
        if (set.count > largest) {
            largest = set.count;
            set_scale(forest, false, forest->partitions.items[number].scale);
            forest->state.large_sizes[0] = forest->hash.grid.large_size;
        }
    }
    forest->should_refit_trees = false;
    return VCN_OK;
}
