// Runs the builder on a snapshot of a tree, through a background task or in slices.
#include "world/trees/rebuild.h"

#include "base/float_guard.h"

// In the builder's units. A slice takes about a tenth of a millisecond, or a sixtieth of a large build.
enum { MIN_SLICE = 32768, ITEMS_PER_SLICE_UNIT = 4 };

// A smaller tree is done in a slice or two, which is less trouble than a task.
enum { MIN_BACKGROUND_ITEMS = 4096 };

static bool build_slice(vcni_rebuild *rebuild, size_t budget) {
    if (!vcni_build_continue(&rebuild->build, &rebuild->editor, budget))
        return false;
    rebuild->shadow.root = rebuild->build.root;
    rebuild->shadow.item_count = rebuild->build.count;
    vcni_atomic_store(&rebuild->is_built, true);
    return true;
}

static void build_in_background(void *argument, size_t index) {
    VCNI_GUARD_FLOATS_VOID(build_in_background(argument, index));
    vcni_rebuild *rebuild = argument;
    while (!vcni_atomic_load(&rebuild->is_cancelled) && !build_slice(rebuild, MIN_SLICE)) {
    }
}

static void take_snapshot(vcni_rebuild *rebuild, const vcni_tree *source) {
    uint32_t count = 0;
    for (size_t index = 0; index < source->nodes.count; index++) {
        const vcni_node *node = &source->nodes.items[index];
        for (unsigned lane = 0; node->height == 0 && lane < node->count; lane++, count++) {
            rebuild->boxes.items[count] = vcni_lane_box(node, lane);
            rebuild->slots.items[count] = node->refs[lane];
            rebuild->points.items[count] = vcni_build_point_of(&rebuild->boxes.items[count], count);
        }
    }
    memset(rebuild->places.items, 0xff, rebuild->places.count * sizeof(uint32_t));
}

bool vcni_rebuild_begin(vcni_rebuild *rebuild, vcni_settings *settings, const vcni_tree *source,
                        unsigned tree, size_t slot_count) {
    vcni_memory *memory = &settings->memory;
    size_t count = source->item_count;
    rebuild->is_active = true;
    rebuild->tree = tree;
    rebuild->build = (vcni_build){.count = count};
    if (!VCNI_RESERVE(memory, &rebuild->boxes, count) || !VCNI_RESERVE(memory, &rebuild->slots, count) ||
        !VCNI_RESERVE(memory, &rebuild->points, count) ||
        !VCNI_RESIZE(memory, &rebuild->places, slot_count) ||
        !vcni_tree_reserve_nodes(&rebuild->shadow, memory, vcni_build_node_count(&rebuild->build))) {
        vcni_rebuild_end(rebuild, settings);
        return false;
    }
    take_snapshot(rebuild, source);
    rebuild->build.points = rebuild->points.items;
    rebuild->build.boxes = rebuild->boxes.items;
    rebuild->build.refs = rebuild->slots.items;
    rebuild->editor = (vcni_tree_editor){&rebuild->shadow, rebuild->places.items, memory, settings->bvh};
    vcni_build_start(&rebuild->build, &rebuild->editor);
    if (settings->tasks.start && count >= MIN_BACKGROUND_ITEMS)
        rebuild->task = settings->tasks.start(settings->tasks.context, build_in_background, rebuild);
    return true;
}

static void join_task(vcni_rebuild *rebuild, const vcni_settings *settings) {
    if (rebuild->task)
        settings->tasks.wait(settings->tasks.context, rebuild->task);
    rebuild->task = NULL;
}

bool vcni_rebuild_advance(vcni_rebuild *rebuild, const vcni_settings *settings) {
    if (vcni_atomic_load(&rebuild->is_built)) {
        join_task(rebuild, settings);
        return true;
    }
    return !rebuild->task &&
           build_slice(rebuild, vcni_max_size(MIN_SLICE, rebuild->build.count / ITEMS_PER_SLICE_UNIT));
}

void vcni_rebuild_end(vcni_rebuild *rebuild, vcni_settings *settings) {
    if (!rebuild->is_active)
        return;
    vcni_atomic_store(&rebuild->is_cancelled, true);
    join_task(rebuild, settings);
    vcni_memory *memory = &settings->memory;
    VCNI_FREE(memory, &rebuild->shadow.nodes);
    VCNI_FREE(memory, &rebuild->places);
    VCNI_FREE(memory, &rebuild->boxes);
    VCNI_FREE(memory, &rebuild->slots);
    VCNI_FREE(memory, &rebuild->points);
    memset(rebuild, 0, sizeof *rebuild);
}
