// Checks the invariants of a world's bodies, trees, pair store and lists.
#include "world/validate.h"

#include "world/world.h"

static size_t count_flag(const vcni_bodies *bodies, vcni_flag flag) {
    size_t count = 0;
    for (size_t word = 0; word < bodies->word_count; word++)
        count += vcni_count_bits(bodies->flags[word][flag]);
    return count;
}

static const char *validate_word(const vcni_bodies *bodies, size_t word) {
    const uint64_t *flags = bodies->flags[word];
    uint64_t queued = vcni_queued_in_word(bodies, word);
    if ((flags[VCNI_MOVED] | flags[VCNI_REFILTERED]) & ~flags[VCNI_LIVE])
        return "a removed body has a change in the queue";
    bool is_queued = vcni_bit(bodies->queued_words, word);
    if ((queued && !(bodies->has_queue && is_queued)) ||
        (flags[VCNI_CHANGED] && !is_queued && !vcni_bit(bodies->dirty_words, word)))
        return "a change is not noted";
    if (is_queued && !bodies->has_queue)
        return "a word is still noted after its queue was applied";
    for (uint32_t slot = (uint32_t)word * 64; slot < vcni_min_size(word * 64 + 64, bodies->slot_count);
         slot++) {
        uint32_t id = bodies->ids[slot];
        bool is_used = vcni_used_in_word(bodies, word) >> slot % 64 & 1;
        if (is_used ? vcni_find_slot(bodies, id) != slot : id != VCN_NO_ID)
            return "an id does not lead to its slot";
        if (is_used && (id < bodies->lowest_id || id > bodies->highest_id || id & ~bodies->id_bits_used))
            return "an id lies outside the noted range";
    }
    return NULL;
}

static const char *validate_bodies(const vcni_bodies *bodies) {
    size_t used = 0;
    for (size_t word = 0; word < bodies->word_count; word++) {
        const char *fault = validate_word(bodies, word);
        if (fault)
            return fault;
        used += vcni_count_bits(vcni_used_in_word(bodies, word));
    }
    if (bodies->is_exchanged || used != bodies->used_count ||
        count_flag(bodies, VCNI_LIVE) != bodies->live_count ||
        count_flag(bodies, VCNI_STATIC) != bodies->static_count)
        return "a count of bodies is wrong";
    size_t users = 0;
    for (size_t number = 0; number < bodies->class_table.table.count; number++)
        users += bodies->class_table.table.items[number].users;
    return users == count_flag(bodies, VCNI_VISIBLE) + count_flag(bodies, VCNI_REFILTERED)
               ? NULL
               : "a filter class has lost count of its users";
}

static bool summary_covers(const vcni_node *node, const vcni_class *own) {
    return !node->has_summary ||
           (!(own->layers & ~node->layers) && !(node->ignored_layers & ~own->ignored_layers) &&
            (node->group == 0 || node->group == own->group));
}

static bool are_equal(const vcn_box *a, const vcn_box *b) {
    return vcni_box_contains(a, b) && vcni_box_contains(b, a);
}

static const char *validate_proxy(const vcni_forest *forest, size_t tree, uint32_t slot, uint32_t place) {
    const vcni_class *own = vcni_class_of(forest->bodies, slot);
    const vcni_class *filter = &forest->partitions.items[tree / VCNI_TREES_PER_PARTITION].filter;
    bool is_unplaced = forest->state.lacks_places && tree % VCNI_TREES_PER_PARTITION == 0;
    if ((forest->proxies->trees[slot] ^ tree) > (is_unplaced ? VCNI_LARGE_TREE : 0) ||
        own->is_static != vcni_tree_is_static(tree) ||
        (tree >= VCNI_TREES_PER_PARTITION &&
         (own->layers != filter->layers || own->ignored_layers != filter->ignored_layers ||
          (filter->group && own->group != filter->group))))
        return "a tree holds a body that does not belong in it";
    return forest->proxies->places[slot] == place || is_unplaced ? NULL : "a body has the wrong place";
}

static const char *validate_item(const vcn_world *world, const vcni_tree *trees, size_t tree,
                                 uint32_t place) {
    const vcni_bodies *bodies = &world->bodies;
    const vcni_node *nodes = trees[tree].nodes.items;
    uint32_t slot = nodes[vcni_place_node(place)].refs[vcni_place_lane(place)];
    if (slot >= bodies->slot_count || !vcni_is(bodies, VCNI_VISIBLE, slot))
        return "a tree holds a body that queries must not see";
    vcn_box held = vcni_place_box(nodes, place);
    const vcn_box *exact = &bodies->boxes[slot];
    if (!are_equal(&held, world->broad ? vcni_proxy_box(&world->broad->proxies, bodies, slot) : exact) ||
        !vcni_box_contains(&held, exact))
        return "a tree holds the wrong box for a body";
    for (uint32_t at = place; at != VCNI_NONE; at = nodes[vcni_place_node(at)].parent)
        if (!summary_covers(&nodes[vcni_place_node(at)], vcni_class_of(bodies, slot)))
            return "a summary leaves out a body";
    return world->broad ? validate_proxy(&world->broad->forest, tree, slot, place) : NULL;
}

// A check must not change what the world does next, so it leaves a tree that was put off as it is.
static const char *validate_trees(const vcn_world *world) {
    const vcni_forest *forest = world->broad ? &world->broad->forest : NULL;
    const vcni_tree *trees = forest ? forest->trees.items : &world->small_tree;
    size_t item_count = 0;
    if (forest && !vcni_lazy_is_done(&forest->packing))
        item_count = forest->hash.set.count - forest->hash.large_count;
    for (size_t number = 0; number < (forest ? forest->trees.count : 1); number++) {
        const vcni_tree *tree = &trees[number];
        const char *fault = vcni_tree_validate(tree);
        for (uint32_t at = 0; at < tree->nodes.count; at++)
            for (unsigned lane = 0;
                 !fault && tree->nodes.items[at].height == 0 && lane < tree->nodes.items[at].count; lane++)
                fault = validate_item(world, trees, number, vcni_place(at, lane));
        if (fault)
            return fault;
        item_count += tree->item_count;
    }
    return item_count == (vcni_world_lacks_trees(world) ? 0 : count_flag(&world->bodies, VCNI_VISIBLE))
               ? NULL
               : "the trees do not hold each body once";
}

static const char *validate_proxies(const vcni_proxies *proxies, const vcni_bodies *bodies) {
    size_t fat_count = 0;
    for (size_t word = 0; word * 64 < vcni_min_size(proxies->slot_count, bodies->slot_count); word++) {
        const uint64_t *flags = proxies->flags[word];
        if (flags[VCNI_FAT] & (~bodies->flags[word][VCNI_VISIBLE] | bodies->flags[word][VCNI_STATIC]))
            return "a static or absent body has a fat box";
        if ((flags[VCNI_MOVED_PROXY] | flags[VCNI_WOKEN]) && !vcni_bit(bodies->dirty_words, word))
            return "a moved proxy is not noted";
        fat_count += vcni_count_bits(flags[VCNI_FAT]);
    }
    return fat_count == proxies->fat_count ? NULL : "the count of fat boxes is wrong";
}

// In `double`, where these sums are as good as exact.
static bool stays_within_slack(const vcni_store *store, const vcni_bodies *bodies, uint32_t a, uint32_t b) {
    const vcni_proxies *proxies = store->proxies;
    if (vcni_proxy_is(proxies, VCNI_WOKEN, a) || vcni_proxy_is(proxies, VCNI_WOKEN, b))
        return true;
    if (vcni_proxy_is(proxies, VCNI_ACTIVE, a) || vcni_proxy_is(proxies, VCNI_ACTIVE, b))
        return false;
    vcn_box of_a;
    vcn_box of_b;
    double slack =
        (double)vcni_reference_of(proxies, bodies, a, &of_a) + vcni_reference_of(proxies, bodies, b, &of_b);
    double gap = -INFINITY;
    for (int axis = 0; axis < 3; axis++)
        gap =
            fmax(gap, fmax((double)of_a.min[axis] - of_b.max[axis], (double)of_b.min[axis] - of_a.max[axis]));
    return gap > slack || -gap >= slack;
}

static const char *validate_candidate(const vcni_store *store, const vcni_bodies *bodies, uint32_t slot) {
    uint32_t a = vcni_edge_body(store, 2 * slot);
    uint32_t b = vcni_edge_body(store, 2 * slot + 1);
    if (a == b || !vcni_is(bodies, VCNI_SETTLED, a) || !vcni_is(bodies, VCNI_SETTLED, b) ||
        !vcni_boxes_overlap(&store->proxies->fat_boxes[a], &store->proxies->fat_boxes[b]))
        return "a candidate is not of two bodies whose fat boxes overlap";
    if (vcni_proxy_is(store->proxies, VCNI_RENEWED, a) || vcni_proxy_is(store->proxies, VCNI_RENEWED, b))
        return NULL;
    if (!bodies->was_flushed && vcni_pair_is(store, VCNI_OVERLAPPING, slot) !=
                                    vcni_boxes_overlap(&bodies->boxes[a], &bodies->boxes[b]))
        return "a candidate is wrongly marked as overlapping or not";
    return vcni_pair_is(store, VCNI_WATCHED, slot) || stays_within_slack(store, bodies, a, b)
               ? NULL
               : "a candidate that can begin or end is not watched";
}

static const char *validate_edges(const vcni_store *store, const vcni_bodies *bodies) {
    size_t edge_count = 0;
    for (uint32_t body = 0; body < store->proxies->slot_count; body++) {
        uint32_t previous = VCNI_NONE;
        VCNI_FOR_EDGES (edge, store, body) {
            if (++edge_count > 2 * store->counts[VCNI_LINKED] ||
                !vcni_pair_is(store, VCNI_LINKED, edge / 2) || vcni_edge_body(store, edge) != body ||
                vcni_edge_link(store, edge)->previous != previous)
                return "a body's list of candidates is broken";
            const char *fault = edge % 2 ? NULL : validate_candidate(store, bodies, edge / 2);
            if (fault)
                return fault;
            previous = edge;
        }
    }
    return edge_count == 2 * store->counts[VCNI_LINKED] ? NULL : "a candidate is missing from a body's list";
}

static const char *validate_store(const vcni_store *store, const vcni_bodies *bodies, size_t pair_count) {
    size_t counts[VCNI_PAIR_FLAG_COUNT] = {0};
    for (size_t index = 0; index < store->pages.count; index++) {
        const vcni_page *page = store->pages.items[index];
        for (size_t word = 0; word < VCNI_PAGE_WORDS; word++) {
            for (int flag = 0; flag < VCNI_PAIR_FLAG_COUNT; flag++) {
                counts[flag] += vcni_count_bits(page->flags[flag][word]);
                if (page->flags[flag][word] &
                    ~page->flags[flag > VCNI_OVERLAPPING ? VCNI_OVERLAPPING : VCNI_LINKED][word])
                    return "a slot of the store has flags that exclude each other";
            }
        }
    }
    if (memcmp(counts, store->counts, sizeof counts) != 0 || counts[VCNI_ASKED] != store->asked.count ||
        counts[VCNI_TOUCHING] != (store->is_active ? pair_count : 0))
        return "a count of the store is wrong";
    return validate_edges(store, bodies);
}

// With `bodies`, each id must be settled.
static bool is_sound_list(vcn_pairs pairs, const vcni_bodies *bodies) {
    for (size_t i = 0; i < pairs.count; i++) {
        vcn_pair pair = pairs.items[i];
        if (pair.a >= pair.b || (i > 0 && vcni_pair_key(pairs.items[i - 1]) >= vcni_pair_key(pair)))
            return false;
        if (bodies && (vcni_find_slot_with(bodies, pair.a, VCNI_SETTLED) == VCNI_NONE ||
                       vcni_find_slot_with(bodies, pair.b, VCNI_SETTLED) == VCNI_NONE))
            return false;
    }
    return true;
}

static const char *validate_lists(const vcn_world *world) {
    const vcni_lists *lists = &world->lists;
    bool is_written = vcni_lazy_is_done(&lists->view);
    if (lists->pairs.capacity < lists->pair_count || (is_written && lists->pairs.count != lists->pair_count))
        return "the list of pairs has the wrong size";
    return (!is_written || is_sound_list(vcni_pairs_of(&lists->pairs), &world->bodies)) &&
                   is_sound_list(vcn_world_began(world), &world->bodies) &&
                   is_sound_list(vcn_world_ended(world), NULL)
               ? NULL
               : "a list of pairs is out of order or names an unknown body";
}

const char *vcni_world_validate(const vcn_world *world) {
    const vcni_broad_phase *broad = world->broad;
    const char *fault = validate_bodies(&world->bodies);
    if (!fault)
        fault = validate_trees(world);
    if (!fault && broad)
        fault = validate_proxies(&broad->proxies, &world->bodies);
    if (!fault && broad)
        fault = validate_store(&broad->store, &world->bodies, world->lists.pair_count);
    return fault ? fault : validate_lists(world);
}
