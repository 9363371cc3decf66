// A small world tests every pair, eight at a time. With its bodies in leaves by id, the pairs come out
// sorted, and a few nodes over those leaves serve the queries.
#include "world/world.h"

#include "base/sort.h"
#include "world/kernels.h"

static bool has_same_bodies(const vcn_world *world) {
    uint64_t differing = world->is_small_tree_lost;
    for (size_t word = 0; word < world->bodies.word_count; word++)
        differing |= world->bodies.flags[word][VCNI_LIVE] ^ world->bodies.flags[word][VCNI_VISIBLE];
    return differing == 0;
}

// `slots` has room for a leaf more than the bodies need.
static void list_by_id(const vcn_world *world, uint32_t *slots) {
    const vcni_bodies *bodies = &world->bodies;
    if (has_same_bodies(world)) {
        for (size_t leaf = 0; leaf * VCNI_LANES < bodies->live_count; leaf++)
            memcpy(slots + leaf * VCNI_LANES, world->small_tree.nodes.items[leaf].refs,
                   VCNI_LANES * sizeof *slots);
        return;
    }
    size_t count = 0;
    for (size_t word = 0; word < bodies->word_count; word++)
        for (uint64_t live = bodies->flags[word][VCNI_LIVE]; live;)
            slots[count++] = bodies->ids[vcni_bit_take(&live, word)];
    if (!vcni_slots_are_ids(bodies)) {
        vcni_sort_ids(slots, count);
        for (size_t i = 0; i < count; i++)
            slots[i] = vcni_find_slot(bodies, slots[i]);
    }
    memset(slots + count, 0, VCNI_LANES * sizeof *slots);
}

static bool pack_tree(vcn_world *world) {
    vcni_tree *tree = &world->small_tree;
    size_t count = world->bodies.live_count;
    uint32_t slots[VCNI_SMALL_WORLD + VCNI_LANES];
    list_by_id(world, slots);
    size_t leaves = vcni_divide_up(count, VCNI_LANES);
    size_t parents = vcni_divide_up(leaves, VCNI_LANES);
    size_t nodes = leaves + parents + (parents > 1);
    vcni_tree_clear(tree);
    if (nodes > tree->nodes.capacity) {
        VCNI_FREE(&world->settings.memory, &tree->nodes);
        if (!VCNI_ALLOCATE(&world->settings.memory, &tree->nodes.items, nodes))
            return false;
        tree->nodes.capacity = nodes;
    }
    if (count)
        world->settings.kernels->pack_in_order(tree, world->bodies.boxes, slots, count);
    return true;
}

static bool find_pairs(vcn_world *world) {
    const vcni_bodies *bodies = &world->bodies;
    vcni_pair_array *found = &world->lists.found;
    size_t count;
    found->count = 0;
    while ((count = world->settings.kernels->test_all_pairs(&world->small_tree, found->items,
                                                            found->capacity)) > found->capacity)
        if (!VCNI_RESERVE(&world->settings.memory, found, count))
            return false;
    found->count = count;
    if (!bodies->class_table.excluding_count && bodies->static_count < 2 && vcni_slots_are_ids(bodies))
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        vcn_pair slots = found->items[i];
        const vcni_class *a = vcni_class_of(bodies, slots.a);
        const vcni_class *b = vcni_class_of(bodies, slots.b);
        found->items[kept] = (vcn_pair){bodies->ids[slots.a], bodies->ids[slots.b]};
        kept += (size_t)vcni_classes_may_pair(a, b) & (size_t) !(a->is_static & b->is_static);
    }
    found->count = kept;
    return true;
}

static vcn_status conclude(vcn_world *world, vcn_status status) {
    world->is_small_tree_lost = status != VCN_OK;
    if (status == VCN_OK)
        vcni_queue_commit(&world->bodies);
    else
        vcni_tree_clear(&world->small_tree);
    return status;
}

vcn_status vcni_small_update(vcn_world *world) {
    if (!pack_tree(world) || !find_pairs(world))
        return conclude(world, VCN_ERROR_MEMORY);
    const vcni_bodies *bodies = &world->bodies;
    uint64_t unchanged = 0;
    size_t changed_count = 0;
    for (size_t word = 0; word < bodies->word_count; word++) {
        unchanged |= vcni_members_in_word(bodies, word, false) & ~bodies->flags[word][VCNI_CHANGED];
        changed_count += vcni_count_bits(bodies->flags[word][VCNI_CHANGED]);
    }
    vcn_status status =
        vcni_lists_publish_found(&world->lists, &world->settings, bodies, NULL, unchanged == 0);
    if (status == VCN_OK)
        world->changed_count = changed_count;
    return conclude(world, status);
}

vcn_status vcni_small_flush(vcn_world *world) {
    return conclude(world, pack_tree(world) ? VCN_OK : VCN_ERROR_MEMORY);
}
