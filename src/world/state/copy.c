// Copies one world into another, with its trees and its pair store, so that a rollback costs no rebuild.
#include <vicinal/world_state.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "world/world.h"

static bool reserve(vcn_world *world, vcni_broad_phase *broad, const vcn_world *source) {
    vcni_memory *memory = &world->settings.memory;
    return vcni_bodies_reserve_copy(&world->bodies, memory, &source->bodies) &&
           vcni_lists_reserve_copy(&world->lists, memory, &source->lists) &&
           (source->broad ? broad && vcni_broad_phase_reserve_copy(broad, source->broad)
                          : VCNI_RESERVE(memory, &world->small_tree.nodes, source->small_tree.nodes.count));
}

vcn_status vcn_world_copy(vcn_world *world, const vcn_world *source, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_copy(world, source, error));
    if (!world || !source)
        return vcni_fail_null(error, world ? "source" : "world");
    if (world == source)
        return VCN_OK;
    vcni_broad_phase *broad = world->broad;
    if (source->broad && !broad)
        broad = vcni_broad_phase_create(&world->settings, &world->bodies, &world->lists);
    if (!reserve(world, broad, source)) {
        if (broad != world->broad)
            vcni_broad_phase_destroy(broad);
        return vcni_fail_memory(error);
    }

    vcni_bodies_copy(&world->bodies, &source->bodies);
    vcni_lists_copy(&world->lists, &source->lists);
    vcni_tree_copy(&world->small_tree, &source->small_tree);
    if (source->broad)
        vcni_broad_phase_copy(broad, source->broad);
    else
        vcni_broad_phase_destroy(broad);
    world->broad = source->broad ? broad : NULL;
    world->is_small_tree_lost = source->is_small_tree_lost;
    world->changed_count = source->changed_count;
    world->has_updated = source->has_updated;
    return VCN_OK;
}
