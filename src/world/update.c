// The public flush and update: they fit the world to its size, apply the queue, and roll back a failure.
#include "world/world.h"

#include "base/error.h"
#include "base/float_guard.h"

// The memory that a world allows itself.
enum { BYTES_PER_BODY = 200, BYTES_PER_PAIR = 48, BYTES_PER_WORLD = 4096 };

// A world that needed less for a window of updates gives memory back. The window doubles each time, so that a
// scene with regular bursts stops allocating.
enum { FIRST_WINDOW = 8, MAX_WINDOW_DOUBLINGS = 6 };

static void drop_broad_phase(vcn_world *world) {
    if (world->broad) {
        vcni_broad_phase_write_view(world->broad);
        world->past_repack_count += world->broad->forest.repack_count;
        world->past_swap_count += world->broad->forest.swap_count;
    }
    vcni_broad_phase_destroy(world->broad);
    world->broad = NULL;
    VCNI_FREE(&world->settings.memory, &world->small_tree.nodes);
    vcni_tree_clear(&world->small_tree);
    world->is_small_tree_lost = true;
}

// Everything that is derived from the bodies names their slots.
static void compact(vcn_world *world) {
    drop_broad_phase(world);
    vcni_bodies_compact(&world->bodies, &world->settings.memory);
}

static bool fit_to_size(vcn_world *world) {
    if (vcni_bodies_can_go_home(&world->bodies))
        compact(world);
    bool is_small = world->settings.method == VCN_METHOD_AUTO && world->bodies.slot_count <= VCNI_SMALL_WORLD;
    if (is_small == !world->broad)
        return true;
    drop_broad_phase(world);
    if (!is_small)
        world->broad = vcni_broad_phase_create(&world->settings, &world->bodies, &world->lists);
    return is_small || world->broad;
}

static vcn_status apply_queue(vcn_world *world, bool is_update, vcn_error *error) {
    if (!fit_to_size(world))
        return vcni_fail_memory(error);
    vcni_queue_exchange(&world->bodies, &world->settings.tasks);
    vcn_status status;
    if (world->broad)
        status = is_update ? vcni_broad_phase_update(world->broad) : vcni_broad_phase_flush(world->broad);
    else
        status = is_update ? vcni_small_update(world) : vcni_small_flush(world);
    if (status == VCN_OK)
        return VCN_OK;
    vcni_queue_exchange(&world->bodies, &world->settings.tasks);
    if (status == VCN_ERROR_MEMORY)
        return vcni_fail_memory(error);
    return vcni_fail(error, status, 0, "More than %zu pairs overlap, which is the limit that max_pairs sets.",
                     world->settings.max_pairs);
}

void vcni_world_settle(vcn_world *world) {
    if (world->broad)
        vcni_broad_phase_settle(world->broad);
    vcni_queue_settle(&world->bodies);
}

// None of this changes a result, so it may run out of memory: queries are then slow until the next update.
static void give_back_memory(vcn_world *world) {
    vcni_bodies *bodies = &world->bodies;
    if (bodies->slot_count > 2 * bodies->used_count + 64) {
        compact(world);
        apply_queue(world, false, NULL);
        vcni_world_settle(world);
    } else if (world->broad) {
        vcni_broad_phase_trim(world->broad);
    }
    vcni_lists_trim(&world->lists, &world->settings.memory);
}

// The wait doubles each time, so that a scene that takes two approaches by turns stops allocating.
static void free_idle_memory(vcn_world *world, size_t budget) {
    vcni_demand *demand = &world->demand;
    if (world->broad->has_idle_memory) {
        world->broad->has_idle_memory = false;
        demand->has_idle_memory = true;
        demand->idle_age = 0;
    }
    if (demand->idle_age + 1 < 1 << demand->idle_doublings) {
        demand->idle_age++;
    } else if (demand->has_idle_memory && world->settings.memory.bytes > budget) {
        vcni_broad_phase_free_idle(world->broad);
        demand->has_idle_memory = false;
        demand->idle_doublings += demand->idle_doublings < MAX_WINDOW_DOUBLINGS;
    }
}

static void follow_demand(vcn_world *world) {
    vcni_demand *demand = &world->demand;
    const vcni_lists *lists = &world->lists;
    size_t now = world->bodies.used_count * (BYTES_PER_BODY + 2 * world->bodies.payload_size) +
                 (lists->pair_count + lists->events.ended.count / 2) * BYTES_PER_PAIR + BYTES_PER_WORLD;
    demand->recent_peak = vcni_max_size(demand->recent_peak, now);
    if (world->broad)
        free_idle_memory(world, now);
    if (++demand->age < (unsigned)FIRST_WINDOW << demand->doublings)
        return;
    size_t recent = demand->recent_peak;
    demand->peak = vcni_max_size(demand->peak, recent);
    demand->age = 0;
    demand->recent_peak = 0;
    if (world->settings.memory.bytes <= recent || recent > demand->peak - demand->peak / 5)
        return;
    give_back_memory(world);
    demand->peak = recent;
    demand->doublings += demand->doublings < MAX_WINDOW_DOUBLINGS;
}

vcn_status vcn_world_update(vcn_world *world, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_update(world, error));
    if (!world)
        return vcni_fail_null(error, "world");
    const vcni_scene_hook *scene = world->settings.scene;
    if (world->bodies.has_changes) {
        vcn_status status = apply_queue(world, true, error);
        if (status != VCN_OK)
            return status;
        if (scene)
            scene->commit(scene->context);
        vcni_world_settle(world);
        world->has_updated = true;
    } else {
        const bool *keep;
        if (scene && !scene->test(scene->context, (vcn_pairs){0}, &keep))
            return vcni_fail_memory(error);
        vcni_lists_publish_nothing(&world->lists);
        if (scene)
            scene->commit(scene->context);
        world->changed_count = 0;
        if (world->broad)
            vcni_broad_phase_idle(world->broad);
    }
    if (world->broad)
        world->changed_count = world->broad->census.changed;
    follow_demand(world);
    return VCN_OK;
}

bool vcni_world_needs_flush(const vcn_world *world) {
    return world->bodies.has_queue || vcni_world_lacks_trees(world);
}

vcn_status vcn_world_flush(vcn_world *world, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_flush(world, error));
    if (!world)
        return vcni_fail_null(error, "world");
    return vcni_world_needs_flush(world) ? apply_queue(world, false, error) : VCN_OK;
}

vcn_pairs vcn_world_pairs(const vcn_world *world) {
    if (world && world->broad)
        vcni_broad_phase_write_view(world->broad);
    return world ? vcni_pairs_of(&world->lists.pairs) : (vcn_pairs){0};
}

vcn_pairs vcn_world_began(const vcn_world *world) {
    return world ? vcni_lists_began(&world->lists) : (vcn_pairs){0};
}

vcn_pairs vcn_world_ended(const vcn_world *world) {
    return world ? vcni_pairs_of(&world->lists.events.ended) : (vcn_pairs){0};
}
