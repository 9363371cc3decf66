// The upkeep that keeps the trees good, a little in each frame. None of it changes a result, so whatever runs
// out of memory here is simply left undone.
#include "world/trees/forest.h"

#include "bvh/edit.h"

// One subtree may be repacked for this many edits, so the cost follows the frame's own.
enum { EDITS_PER_REPACK = 256 };

enum { MIN_REBUILD_ITEMS = 256, MIN_REPLAY = 512 };

// A tree that has doubled was mostly made by insertions; one with few items to a node was mostly emptied.
static bool needs_rebuild(const vcni_forest *forest, size_t number) {
    const vcni_tree *tree = &forest->trees.items[number];
    return tree->item_count >= MIN_REBUILD_ITEMS &&
           (tree->item_count > 2 * *vcni_built_count(forest, number) ||
            tree->item_count < 2 * (tree->nodes.count - tree->free_count));
}

static void begin_due_rebuild(vcni_forest *forest) {
    const vcni_proxies *proxies = forest->proxies;
    for (unsigned tree = 0; tree < forest->trees.count; tree++) {
        if (needs_rebuild(forest, tree)) {
            for (size_t word = 0; word * 64 < proxies->slot_count; word++)
                proxies->flags[word][VCNI_MISSED] = 0;
            vcni_forest_find_places(forest);
            vcni_rebuild_begin(&forest->rebuild, forest->settings, &forest->trees.items[tree], tree,
                               proxies->slot_count);
            return;
        }
    }
}

static bool replay_body(vcni_forest *forest, uint32_t slot) {
    vcni_rebuild *rebuild = &forest->rebuild;
    if (rebuild->places.items[slot] != VCNI_NONE)
        vcni_tree_remove(&rebuild->editor, slot);
    rebuild->places.items[slot] = VCNI_NONE;
    const vcni_bodies *bodies = forest->bodies;
    bool belongs = vcni_is(bodies, VCNI_VISIBLE, slot) && forest->proxies->trees[slot] == rebuild->tree;
    return !belongs ||
           vcni_tree_insert(&rebuild->editor, slot, vcni_proxy_box(forest->proxies, bodies, slot));
}

static bool cover_new_slots(vcni_forest *forest) {
    vcni_rebuild *rebuild = &forest->rebuild;
    size_t known = rebuild->places.count;
    if (!VCNI_RESIZE(&forest->settings->memory, &rebuild->places, forest->proxies->slot_count))
        return false;
    memset(rebuild->places.items + known, 0xff, (rebuild->places.count - known) * sizeof(uint32_t));
    rebuild->editor.places = rebuild->places.items;
    return true;
}

static void swap_in(vcni_forest *forest) {
    vcni_rebuild *rebuild = &forest->rebuild;
    vcni_tree *tree = &forest->trees.items[rebuild->tree];
    vcni_tree old = *tree;
    *tree = rebuild->shadow;
    rebuild->shadow = old;
    vcni_tree_find_places(tree, forest->proxies->places);
    *vcni_built_count(forest, rebuild->tree) = tree->item_count;
    forest->swap_count++;
}

// Replays the changes that the new tree missed, faster than they come, and swaps it in when none is left.
// Returns whether the rebuild goes on.
static bool catch_up(vcni_forest *forest) {
    if (!cover_new_slots(forest))
        return false;
    size_t budget = MIN_REPLAY + 2 * forest->edit_count;
    for (size_t word = 0; word * 64 < forest->proxies->slot_count; word++) {
        for (uint64_t *missed = &forest->proxies->flags[word][VCNI_MISSED]; *missed;) {
            if (budget-- == 0)
                return true;
            if (!replay_body(forest, vcni_bit_take(missed, word)))
                return false;
        }
    }
    swap_in(forest);
    return false;
}

void vcni_forest_tidy(vcni_forest *forest) {
    if (forest->state.is_lost)
        return;
    for (size_t tree = 0; tree < forest->trees.count; tree++) {
        vcni_tree_editor editor = vcni_forest_editor(forest, tree);
        if (editor.tree->stale_count)
            forest->repack_count += vcni_tree_repack(&editor, 1 + forest->edit_count / EDITS_PER_REPACK);
    }
    if (!forest->rebuild.is_active)
        begin_due_rebuild(forest);
    else if (vcni_rebuild_advance(&forest->rebuild, forest->settings) && !catch_up(forest))
        vcni_rebuild_end(&forest->rebuild, forest->settings);
    forest->edit_count = 0;
    vcni_forest_summarize(forest);
}
