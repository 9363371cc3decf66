// Applies changes to the trees: removes, moves and inserts proxies, and grafts on a batch of newcomers.
#include "world/trees/forest.h"

#include "bvh/edit.h"
#include "bvh/kernels.h"

// A batch this large, also as a share of its tree, is built into a subtree and grafted on. That is faster
// than inserting it, but may overlap the rest, so the whole tree is then rebuilt over the next frames.
enum { MIN_GRAFT = 256, GRAFT_SHARE = 8 };

// Proxies are taken in batches, so that their leaves can be fetched together.
enum { BATCH = 16 };

static void note_edit(vcni_forest *forest, uint32_t slot) {
    forest->edit_count++;
    if (forest->rebuild.is_active && forest->rebuild.tree == forest->proxies->trees[slot])
        vcni_proxy_set(forest->proxies, VCNI_MISSED, slot, true);
}

static void remove_proxy(vcni_forest *forest, uint32_t slot) {
    vcni_tree_editor editor = vcni_forest_editor(forest, forest->proxies->trees[slot]);
    vcni_tree_remove(&editor, slot);
    note_edit(forest, slot);
}

static bool move_proxy(vcni_forest *forest, uint32_t slot, const vcn_box *box) {
    vcni_tree_editor editor = vcni_forest_editor(forest, forest->proxies->trees[slot]);
    note_edit(forest, slot);
    return vcni_tree_move(&editor, slot, box);
}

void vcni_forest_shrink(vcni_forest *forest, uint32_t slot, const vcn_box *box) {
    // A move within the leaf needs no memory.
    move_proxy(forest, slot, box);
}

void vcni_forest_remove_departed(vcni_forest *forest, const bool edits[2]) {
    const vcni_bodies *bodies = forest->bodies;
    if (edits[0])
        vcni_forest_find_places(forest);
    VCNI_FOR_QUEUED (word, bodies) {
        const uint64_t *flags = bodies->flags[word];
        for (uint64_t departed = flags[VCNI_VISIBLE] & (flags[VCNI_REFILTERED] | ~flags[VCNI_LIVE]);
             departed;) {
            uint32_t slot = vcni_bit_take(&departed, word);
            if (edits[vcni_tree_is_static(forest->proxies->trees[slot])])
                remove_proxy(forest, slot);
        }
    }
}

// The tree that a proxy belongs in with its new box.
static size_t tree_for(const vcni_forest *forest, const vcni_item_move *move) {
    size_t small_tree = forest->proxies->trees[move->item] & ~(size_t)VCNI_LARGE_TREE;
    bool is_large =
        vcni_box_longest_edge(&move->box) > forest->state.large_sizes[vcni_tree_is_static(small_tree)];
    return small_tree + (is_large ? VCNI_LARGE_TREE : 0);
}

static bool insert_proxy(vcni_forest *forest, const vcni_item_move *move) {
    size_t tree = tree_for(forest, move);
    forest->proxies->trees[move->item] = (uint8_t)tree;
    note_edit(forest, move->item);
    vcni_tree_editor editor = vcni_forest_editor(forest, tree);
    return vcni_tree_insert(&editor, move->item, &move->box);
}

static bool move_batch(vcni_forest *forest, const vcni_item_move *const *moves, size_t count) {
    const vcni_proxies *proxies = forest->proxies;
    const vcni_node *nodes[BATCH];
    const vcni_node *leaves[BATCH];
    for (size_t i = 0; i < count; i++) {
        nodes[i] = forest->trees.items[proxies->trees[moves[i]->item]].nodes.items;
        leaves[i] = &nodes[i][vcni_place_node(proxies->places[moves[i]->item])];
        vcni_node_prefetch(leaves[i]);
    }
    for (size_t i = 0; i < count; i++)
        vcni_node_prefetch(&nodes[i][vcni_place_node(leaves[i]->parent)]);

    for (size_t i = 0; i < count; i++) {
        bool keeps_tree = tree_for(forest, moves[i]) == proxies->trees[moves[i]->item];
        if (!keeps_tree)
            remove_proxy(forest, moves[i]->item);
        if (!(keeps_tree ? move_proxy(forest, moves[i]->item, &moves[i]->box)
                         : insert_proxy(forest, moves[i])))
            return false;
    }
    return true;
}

static bool is_edited(const vcni_forest *forest, const vcni_item_move *move, const bool edits[2],
                      bool is_new) {
    return vcni_is(forest->bodies, VCNI_REFILTERED, move->item) == is_new &&
           edits[vcni_is(forest->bodies, VCNI_STATIC, move->item)];
}

// Threads do what they can in the first tree, and mark the moves that they did.
static bool share_moves(vcni_forest *forest, const vcni_move_array *moves, const bool edits[2]) {
    vcni_tree_editor editor = vcni_forest_editor(forest, 0);
    if (!VCNI_RESIZE(&forest->settings->memory, &forest->marks, 2 * moves->count))
        return false;
    for (size_t i = 0; i < moves->count; i++)
        forest->marks.items[i] = is_edited(forest, &moves->items[i], edits, false) &&
                                 forest->proxies->trees[moves->items[i].item] == 0 &&
                                 tree_for(forest, &moves->items[i]) == 0;
    return vcni_tree_move_many(&editor, &forest->settings->tasks, moves->items, moves->count,
                               forest->marks.items);
}

static bool move_proxies(vcni_forest *forest, const vcni_move_array *moves, const bool edits[2]) {
    bool is_shared =
        edits[0] && vcni_tree_can_share(forest->trees.items, &forest->settings->tasks, moves->count);
    if (is_shared && !share_moves(forest, moves, edits))
        return false;
    const vcni_item_move *batch[BATCH];
    size_t count = 0;
    for (size_t i = 0; i < moves->count; i++) {
        if (is_shared && forest->marks.items[i]) {
            note_edit(forest, moves->items[i].item);
            continue;
        }
        batch[count] = &moves->items[i];
        count += is_edited(forest, batch[count], edits, false);
        if (count == BATCH && !move_batch(forest, batch, count))
            return false;
        count %= BATCH;
    }
    return move_batch(forest, batch, count);
}

// Newcomers have their exact boxes.
static bool graft(vcni_forest *forest, size_t tree, const vcni_move_array *moves, size_t count) {
    vcni_point_array *points = &forest->points;
    points->count = 0;
    if (!VCNI_RESERVE(&forest->settings->memory, points, count))
        return false;
    for (const vcni_item_move *move = moves->items; move < moves->items + moves->count; move++) {
        if (vcni_is(forest->bodies, VCNI_REFILTERED, move->item) && tree_for(forest, move) == tree) {
            points->items[points->count++] = vcni_build_point_of(&move->box, move->item);
            forest->proxies->trees[move->item] = (uint8_t)tree;
            note_edit(forest, move->item);
        }
    }
    vcni_tree_editor editor = vcni_forest_editor(forest, tree);
    vcni_build build = {.points = points->items, .count = count, .boxes = forest->bodies->boxes};
    if (!vcni_build_all(&build, &editor, &forest->settings->tasks))
        return false;
    // The subtree may be as tall as the tree, so it goes in as its children.
    vcni_node root = editor.tree->nodes.items[build.root];
    vcni_tree_free_node(editor.tree, build.root);
    for (unsigned lane = 0; lane < root.count; lane++)
        if (!vcni_tree_graft(&editor, root.refs[lane]))
            return false;
    editor.tree->item_count += count;
    *vcni_built_count(forest, tree) = 0;
    return true;
}

static bool insert_newcomers(vcni_forest *forest, const vcni_move_array *moves, const bool edits[2]) {
    // For each tree, the newcomers that were grafted on.
    uint32_t grafted[VCNI_MAX_PARTITIONS * VCNI_TREES_PER_PARTITION];
    memset(grafted, 0, forest->trees.count * sizeof *grafted);
    const vcni_item_move *end = moves->items + moves->count;
    for (const vcni_item_move *move = moves->items; moves->count >= MIN_GRAFT && move < end; move++)
        if (is_edited(forest, move, edits, true))
            grafted[tree_for(forest, move)]++;
    for (size_t tree = 0; tree < forest->trees.count; tree++) {
        size_t size = forest->trees.items[tree].item_count;
        if (grafted[tree] < vcni_max_size(MIN_GRAFT, size / GRAFT_SHARE) || grafted[tree] > size)
            grafted[tree] = 0;
        else if (!graft(forest, tree, moves, grafted[tree]))
            return false;
    }
    for (const vcni_item_move *move = moves->items; move < end; move++)
        if (is_edited(forest, move, edits, true) && !grafted[tree_for(forest, move)] &&
            !insert_proxy(forest, move))
            return false;
    return true;
}

bool vcni_forest_place(vcni_forest *forest, const vcni_move_array *moves, const bool edits[2]) {
    if (moves->count == 0)
        return true;
    for (int side = 0; side < 2; side++)
        if (edits[side] &&
            vcni_member_count(forest->bodies, side) > 2 * forest->state.scales[side].body_count &&
            !vcni_forest_measure(forest, side))
            return false;
    vcni_tree *first = forest->trees.items;
    return (!edits[0] || vcni_tree_reserve_for_edits(first, &forest->settings->memory, first->item_count)) &&
           move_proxies(forest, moves, edits) && insert_newcomers(forest, moves, edits);
}
