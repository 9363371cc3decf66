// Sets up, summarises, discards, copies and frees the forest.
#include "world/trees/forest.h"

bool vcni_forest_init(vcni_forest *forest, vcni_settings *settings, vcni_bodies *bodies,
                      vcni_proxies *proxies) {
    forest->settings = settings;
    forest->bodies = bodies;
    forest->proxies = proxies;
    forest->state.is_lost = true;
    vcni_atomic_store(&forest->packing, VCNI_LAZY_UNREAD);
    return vcni_forest_reserve_partitions(forest, 1);
}

bool vcni_forest_reserve_partitions(vcni_forest *forest, size_t count) {
    vcni_memory *memory = &forest->settings->memory;
    if (!VCNI_RESERVE(memory, &forest->partitions, count) ||
        !VCNI_RESERVE(memory, &forest->trees, count * VCNI_TREES_PER_PARTITION))
        return false;
    while (forest->partitions.count < count)
        forest->partitions.items[forest->partitions.count++] = (vcni_partition){0};
    while (forest->trees.count < count * VCNI_TREES_PER_PARTITION)
        forest->trees.items[forest->trees.count++] = (vcni_tree){0};
    return true;
}

void vcni_forest_discard(vcni_forest *forest) {
    vcni_rebuild_end(&forest->rebuild, forest->settings);
    vcni_proxies_make_tight(forest->proxies);
    for (size_t tree = 0; tree < forest->trees.count; tree++)
        vcni_tree_clear(&forest->trees.items[tree]);
    vcni_atomic_store(&forest->packing, VCNI_LAZY_UNREAD);
    forest->state.is_lost = true;
    forest->is_hash_current = false;
}

void vcni_forest_find_places(vcni_forest *forest) {
    if (!forest->state.lacks_places)
        return;
    for (size_t tree = 0; tree < forest->trees.count; tree += VCNI_TREES_PER_PARTITION) {
        const vcni_tree *small = &forest->trees.items[tree];
        for (uint32_t index = 0; index < small->nodes.count; index++) {
            const vcni_node *node = &small->nodes.items[index];
            for (unsigned lane = 0; node->height == 0 && lane < node->count; lane++) {
                forest->proxies->places[node->refs[lane]] = vcni_place(index, lane);
                forest->proxies->trees[node->refs[lane]] = (uint8_t)tree;
            }
        }
    }
    forest->state.lacks_places = false;
}

// A search or query can skip a whole crowd that it could only reject. Removing a body leaves a summary too
// generous, which is safe.
static void summarize(const vcni_bodies *bodies, vcni_node *nodes, uint32_t index) {
    vcni_node *node = &nodes[index];
    if (node->has_summary)
        return;
    uint64_t layers = 0;
    uint64_t ignored_layers = UINT64_MAX;
    uint32_t any_group_bits = 0;
    uint32_t all_group_bits = UINT32_MAX;
    for (unsigned lane = 0; lane < node->count; lane++) {
        vcni_class part;
        if (node->height == 0) {
            part = *vcni_class_of(bodies, node->refs[lane]);
        } else {
            summarize(bodies, nodes, node->refs[lane]);
            const vcni_node *child = &nodes[node->refs[lane]];
            part = (vcni_class){
                .layers = child->layers, .ignored_layers = child->ignored_layers, .group = child->group};
        }
        layers |= part.layers;
        ignored_layers &= part.ignored_layers;
        any_group_bits |= part.group;
        all_group_bits &= part.group;
    }
    node->layers = layers;
    node->ignored_layers = ignored_layers;
    node->group = any_group_bits == all_group_bits ? any_group_bits : 0;
    node->has_summary = true;
}

static void summarize_tree(const vcni_bodies *bodies, const vcni_tree *tree) {
    const vcni_classes *classes = &bodies->class_table;
    if (tree->item_count && (classes->excluding_count || classes->layered_count))
        summarize(bodies, tree->nodes.items, tree->root);
}

// Queries need only the layers. So a tree that lasts for one update gets no summary of groups alone, unless
// one of them has proved to be a crowd.
void vcni_forest_summarize(vcni_forest *forest) {
    const vcni_classes *classes = &forest->bodies->class_table;
    bool skips_first = forest->is_hash_current && forest->partitions.count == 1 && !classes->ignoring_count &&
                       !classes->layered_count;
    for (size_t tree = skips_first; tree < forest->trees.count; tree++)
        summarize_tree(forest->bodies, &forest->trees.items[tree]);
}

void vcni_forest_pack(const vcni_forest *forest) {
    vcni_forest *own = (vcni_forest *)forest;
    if (!vcni_lazy_begin(&own->packing))
        return;
    // Bodies that were added since may have moved the column.
    own->hash.set.boxes = own->bodies->boxes;
    // The reader may itself be one of the world's tasks.
    vcni_hash_pack(&own->hash, own->settings, &(vcn_tasks){.thread_count = 1}, own->trees.items);
    summarize_tree(own->bodies, own->trees.items);
    vcni_lazy_end(&own->packing);
}

void vcni_forest_free_scratch(vcni_forest *forest) {
    vcni_memory *memory = &forest->settings->memory;
    forest->is_hash_current = false;
    vcni_hash_free(&forest->hash, memory);
    VCNI_FREE(memory, &forest->points);
    VCNI_FREE(memory, &forest->members);
    VCNI_FREE(memory, &forest->slots);
    VCNI_FREE(memory, &forest->boxes);
    VCNI_FREE(memory, &forest->marks);
}

void vcni_forest_trim(vcni_forest *forest) {
    vcni_forest_pack(forest);
    vcni_forest_free_scratch(forest);
    for (size_t tree = 0; tree < forest->trees.count; tree++)
        VCNI_TRIM(&forest->settings->memory, &forest->trees.items[tree].nodes);
}

bool vcni_forest_reserve_copy(vcni_forest *forest, const vcni_forest *source) {
    vcni_forest_pack(source);
    // An empty array loses its room if it fails to grow, and a tree that was put off counts on that room.
    if (source->trees.items[0].nodes.count > forest->trees.items[0].nodes.capacity)
        vcni_forest_pack(forest);
    // A partition that nothing is assigned to stays empty. Its filter of no layers matches no body.
    if (!vcni_forest_reserve_partitions(forest, source->partitions.count))
        return false;
    for (size_t tree = 0; tree < source->trees.count; tree++)
        if (!VCNI_RESERVE(&forest->settings->memory, &forest->trees.items[tree].nodes,
                          source->trees.items[tree].nodes.count))
            return false;
    return true;
}

void vcni_forest_copy(vcni_forest *forest, const vcni_forest *source) {
    vcni_forest_discard(forest);
    for (size_t tree = 0; tree < source->trees.count; tree++)
        vcni_tree_copy(&forest->trees.items[tree], &source->trees.items[tree]);
    for (size_t i = 0; i < forest->partitions.count; i++)
        forest->partitions.items[i] =
            i < source->partitions.count ? source->partitions.items[i] : (vcni_partition){0};
    forest->state = source->state;
}

void vcni_forest_free(vcni_forest *forest) {
    vcni_memory *memory = &forest->settings->memory;
    vcni_rebuild_end(&forest->rebuild, forest->settings);
    vcni_forest_free_scratch(forest);
    for (size_t tree = 0; tree < forest->trees.count; tree++)
        VCNI_FREE(memory, &forest->trees.items[tree].nodes);
    VCNI_FREE(memory, &forest->trees);
    VCNI_FREE(memory, &forest->partitions);
}
