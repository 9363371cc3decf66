// Gives crowds that cannot pair trees of their own. Two partitions whose filters exclude each other are never
// searched against each other, whichever side's rule says so, and neither is one that excludes itself.
//
// Splitting bodies that do pair only adds searches, so a class gets a partition only once a search has met
// too many overlaps that it had to reject.
#include "world/trees/forest.h"

// A group that is a crowd by itself is also skipped by the trees' summaries, so groups leave most partitions
// to the layers.
enum { MAX_GROUP_PARTITIONS = 8 };

// 0 if there is none. With a `group` of 0 it is the one for the layers alone.
static size_t find_partition(const vcni_forest *forest, const vcni_class *member, uint32_t group) {
    for (size_t i = 1; i < forest->partitions.count; i++) {
        const vcni_class *filter = &forest->partitions.items[i].filter;
        if (filter->layers == member->layers && filter->ignored_layers == member->ignored_layers &&
            filter->group == group)
            return i;
    }
    return 0;
}

static size_t partition_of(const vcni_forest *forest, const vcni_class *member) {
    size_t own = member->group ? find_partition(forest, member, member->group) : 0;
    return own ? own : find_partition(forest, member, 0);
}

static void assign_word(vcni_forest *forest, size_t word, uint64_t slots) {
    const vcni_class *last = NULL;
    size_t tree = 0;
    while (slots) {
        uint32_t slot = vcni_bit_take(&slots, word);
        const vcni_class *member = vcni_class_of(forest->bodies, slot);
        if (member != last)
            tree = partition_of(forest, member) * VCNI_TREES_PER_PARTITION +
                   (member->is_static ? VCNI_STATIC_TREE : 0);
        last = member;
        forest->proxies->trees[slot] = (uint8_t)tree;
    }
}

void vcni_forest_assign(vcni_forest *forest) {
    const vcni_bodies *bodies = forest->bodies;
    for (size_t word = 0; forest->state.is_lost && word < bodies->word_count; word++)
        assign_word(forest, word, bodies->flags[word][VCNI_LIVE]);
    if (!forest->state.is_lost)
        VCNI_FOR_QUEUED (word, bodies)
            assign_word(forest, word, bodies->flags[word][VCNI_REFILTERED]);
}

// Partitions whose bodies are all gone become free.
static void release_unused(vcni_forest *forest) {
    const vcni_classes *classes = &forest->bodies->class_table;
    uint64_t used = 1;
    for (size_t i = 0; i < classes->table.count; i++)
        if (classes->table.items[i].users)
            used |= (uint64_t)1 << partition_of(forest, &classes->table.items[i]);
    for (size_t i = 1; i < forest->partitions.count; i++)
        if (!(used >> i & 1))
            forest->partitions.items[i] = (vcni_partition){0};
}

static bool add_partition(vcni_forest *forest, const vcni_class *member, uint32_t group) {
    if (find_partition(forest, member, group))
        return false;
    size_t group_count = 0;
    for (size_t i = 1; i < forest->partitions.count; i++)
        group_count += forest->partitions.items[i].filter.group != 0;
    size_t vacant = find_partition(forest, &(vcni_class){0}, 0);
    size_t index = vacant ? vacant : forest->partitions.count;
    if (index == VCNI_MAX_PARTITIONS || (group && group_count == MAX_GROUP_PARTITIONS) ||
        !vcni_forest_reserve_partitions(forest, index + 1))
        return false;
    forest->partitions.items[index].filter =
        (vcni_class){.layers = member->layers, .ignored_layers = member->ignored_layers, .group = group};
    return true;
}

static bool part_classes(vcni_forest *forest, const vcni_class *a, const vcni_class *b) {
    // The first partition is the cheapest, so the larger class stays where it is if it can.
    const vcni_class *fewer = a->users < b->users || (a->users == b->users && a > b) ? a : b;
    if (vcni_layers_may_pair(a, b))
        return add_partition(forest, fewer, fewer->group) ||
               add_partition(forest, fewer == a ? b : a, a->group);
    bool are_apart = partition_of(forest, a) != partition_of(forest, b);
    return add_partition(forest, fewer, 0) ||
           (are_apart && !vcni_layers_may_pair(a, a) && add_partition(forest, a, 0)) ||
           (are_apart && !vcni_layers_may_pair(b, b) && add_partition(forest, b, 0));
}

bool vcni_forest_partition(vcni_forest *forest, const vcni_search *search) {
    const vcni_class *classes = forest->bodies->class_table.table.items;
    release_unused(forest);
    bool has_added = false;
    for (const vcni_pair_sink *sink = search->sinks; sink < search->sinks + search->sink_count; sink++)
        for (size_t i = 0; i < sink->sample_count; i++)
            has_added |=
                part_classes(forest, &classes[sink->samples[2 * i]], &classes[sink->samples[2 * i + 1]]);
    if (has_added)
        vcni_forest_discard(forest);
    return has_added;
}
