// Reads the insides of a world.
#include "support/world/paths.h"

#include "world/world.h"

bool tests_all_pairs(const vcn_world *world) {
    return world->broad == NULL;
}

bool has_pair_store(const vcn_world *world) {
    return world->broad && world->broad->store.is_active;
}

bool has_retested(const vcn_world *world) {
    return world->broad && world->broad->has_unsorted;
}

bool has_unwritten_list(const vcn_world *world) {
    return !vcni_lazy_is_done(&world->lists.view);
}

bool has_unpacked_tree(const vcn_world *world) {
    return world->broad && !vcni_lazy_is_done(&world->broad->forest.packing);
}

size_t slot_count_of(const vcn_world *world) {
    return world->bodies.slot_count;
}

size_t partition_count_of(const vcn_world *world) {
    return world->broad ? world->broad->forest.partitions.count : 0;
}

bool puts_up_with_rejections(const vcn_world *world) {
    return world->broad && vcni_is_paused(&world->broad->strategy, VCNI_PAUSE_PARTITIONS);
}

size_t watched_count_of(const vcn_world *world) {
    return world->broad->store.counts[VCNI_WATCHED];
}

wakefulness wakefulness_of(const vcn_world *world, uint32_t id) {
    uint32_t slot = vcni_find_slot(&world->bodies, id);
    vcn_box reference;
    if (!has_pair_store(world) || vcni_proxy_is(&world->broad->proxies, VCNI_ACTIVE, slot))
        return BODY_ACTIVE;
    return vcni_reference_of(&world->broad->proxies, &world->bodies, slot, &reference) > 0 ? BODY_HAS_SLACK
                                                                                           : BODY_AT_REST;
}

size_t shared_edit_count_of(const vcn_world *world) {
    const vcni_forest *forest = &world->broad->forest;
    size_t count = 0;
    for (size_t i = 0; i < forest->marks.count / 2; i++)
        count += forest->marks.items[i];
    return count;
}

unsigned sorted_id_bits_of(const vcn_world *world) {
    return vcni_key_format_of(&world->bodies).id_bits;
}
