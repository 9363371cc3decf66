// What scenes and culling may read of a world.
#include "world/world.h"

vcni_world_view vcni_world_view_of(const vcn_world *world) {
    const vcni_bodies *bodies = &world->bodies;
    vcni_world_view view = {world,
                            bodies->boxes,
                            vcni_slots_are_ids(bodies) ? NULL : bodies->ids,
                            bodies->payloads,
                            &world->small_tree,
                            1};
    if (world->broad) {
        vcni_forest_pack(&world->broad->forest);
        view.trees = world->broad->forest.trees.items;
        view.tree_count = world->broad->forest.trees.count;
    }
    if (vcni_world_lacks_trees(world))
        view.tree_count = 0;
    return view;
}

uint32_t vcni_world_next_slot(const vcn_world *world, uint32_t slot) {
    const vcni_bodies *bodies = &world->bodies;
    for (size_t word = slot / 64; word < bodies->word_count; word++) {
        uint64_t visible = bodies->flags[word][VCNI_VISIBLE] & vcni_bits_in_range(word, slot, SIZE_MAX);
        if (visible)
            return vcni_bit_take(&visible, word);
    }
    return VCNI_NONE;
}

bool vcni_world_passes_filter(const vcn_world *world, uint32_t slot, const vcn_filter *filter) {
    const vcni_class *own = vcni_class_of(&world->bodies, slot);
    return (!filter->layers || (own->layers & filter->layers)) &&
           (!filter->skip_group || own->group != filter->skip_group);
}

const vcni_bodies *vcni_world_body_table(const vcn_world *world) {
    return &world->bodies;
}

vcni_settings *vcni_world_settings(const vcn_world *world) {
    return (vcni_settings *)&world->settings;
}

void vcni_world_set_payload_size(vcn_world *world, size_t size) {
    world->bodies.payload_size = size;
}

const void *vcni_world_visible_payload(const vcn_world *world, uint32_t id) {
    return world->bodies.payloads + vcni_slot_of(&world->bodies, id) * world->bodies.payload_size;
}

bool vcni_world_shows(const vcn_world *world, uint32_t id) {
    return vcni_find_slot_with(&world->bodies, id, VCNI_VISIBLE) != VCNI_NONE;
}
