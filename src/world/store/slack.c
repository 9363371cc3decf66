// Gives slack to bodies that barely move, and tight boxes to those that rest.
#include "world/store/slack.h"

// Each update looks at one word in this many for bodies that barely move, and for those that rest. A body
// rests if it did not change between two looks.
enum { CALM_INTERVAL = 8, REST_INTERVAL = 128 };

// Calming a body and waking it cost as much as watching its candidates for some dozens of frames. So its
// slack must be this many times the way that it went between two looks. And slack is seldom more than this
// share of a body.
static const float SLACK_IN_LOOKS = 6;
static const float LIKELY_SLACK = 1.0F / 32;

enum { CALM_BATCH = 16 };

static const float AT_REST = -1;

// An update puts so many bodies to rest at most, and one more for every few that changed.
enum { MIN_RESTING = 16, CHANGES_PER_RESTING = 8 };

// Positive if the boxes are apart.
static float gap_between(const vcn_box *a, const vcn_box *b) {
    float gap = -INFINITY;
    for (int axis = 0; axis < 3; axis++)
        gap = vcni_max(gap, vcni_max(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]));
    return gap;
}

static float room_within(const vcn_box *box, const vcn_box *fat) {
    float room = FLT_MAX;
    for (int axis = 0; axis < 3; axis++)
        room = vcni_min(room, vcni_min(box->min[axis] - fat->min[axis], fat->max[axis] - box->max[axis]));
    return room * VCNI_ROUND_DOWN;
}

static void set_reference(vcni_proxies *proxies, uint32_t slot, const vcn_box *box, float slack) {
    if (slot / 64 >= proxies->references.count)
        return;
    vcni_references *word = &proxies->references.items[slot / 64];
    for (int axis = 0; axis < 3; axis++) {
        word->boxes[slot % 64 / 8][axis][slot % 8] = box->min[axis];
        word->boxes[slot % 64 / 8][axis + 3][slot % 8] = box->max[axis];
    }
    word->slacks[slot % 64] = slack;
}

static bool cover_references(vcni_proxies *proxies, const vcni_bodies *bodies, vcni_memory *memory,
                             size_t word) {
    size_t known = proxies->references.count;
    if (word < known)
        return true;
    // The bodies that move are likely to follow, and those behind them are not.
    size_t last = word;
    VCNI_FOR_WORDS (later, bodies->dirty_words, word,
                    word < proxies->references.capacity ? word : bodies->word_count)
        last = later;
    if (!VCNI_RESERVE_TIGHTLY(memory, &proxies->references, last + 1))
        return false;
    for (; known <= word; known++) {
        proxies->references.items[known] = (vcni_references){0};
        for (size_t i = 0; i < 64; i++)
            proxies->references.items[known].slacks[i] = AT_REST;
    }
    proxies->references.count = known;
    return true;
}

// Takes up to `slack`, and returns what it took. Candidates that leave the body less than `wanted` stay
// watched, and half of a gap is left to an active partner.
static float calm(vcni_store *store, const vcni_bodies *bodies, uint32_t slot, float wanted, float slack) {
    const vcni_proxies *proxies = store->proxies;
    VCNI_FOR_EDGES (edge, store, slot) {
        uint32_t other = vcni_edge_body(store, edge ^ 1);
        bool is_active = vcni_proxy_is(proxies, VCNI_ACTIVE, other);
        vcn_box reference = bodies->boxes[other];
        float taken = is_active ? 0 : vcni_reference_of(proxies, bodies, other, &reference);
        float gap = gap_between(&bodies->boxes[slot], &reference);
        // Boxes that are apart begin to overlap when they use up their gap exactly.
        float room = vcni_min(fabsf(gap), FLT_MAX) * VCNI_ROUND_DOWN - (gap > 0 ? FLT_MIN : 0);
        room = is_active ? room / 2 : room - taken;
        if (room < wanted)
            continue;
        slack = vcni_min(slack, room);
        vcni_pair_set(store, VCNI_WATCHED, edge / 2, is_active);
    }
    vcni_proxy_set(proxies, VCNI_ACTIVE, slot, false);
    return slack;
}

static void shrink(vcni_store *store, vcni_forest *forest, uint32_t slot, const vcn_box *fat) {
    const vcni_proxies *proxies = store->proxies;
    vcni_forest_shrink(forest, slot, fat);
    proxies->fat_boxes[slot] = *fat;
    // An edge that is unlinked still leads on.
    VCNI_FOR_EDGES (edge, store, slot)
        if (!vcni_boxes_overlap(fat, &proxies->fat_boxes[vcni_edge_body(store, edge ^ 1)]))
            vcni_store_unlink(store, edge / 2);
}

// Bodies that are about to be calmed.
typedef struct calm_batch {
    size_t count;
    uint32_t slots[CALM_BATCH];
    float wanted[CALM_BATCH], slacks[CALM_BATCH];
} calm_batch;

// Each body waits for the one before, and each edge for the one before. So first, all is fetched side by
// side.
static void calm_all(vcni_store *store, const vcni_bodies *bodies, calm_batch *batch) {
    vcni_proxies *proxies = store->proxies;
    vcni_walk walk = vcni_walk_of(store, batch->slots, batch->count);
    uint32_t edges[VCNI_WALK_BATCH];
    for (size_t count; (count = vcni_walk_on(&walk, edges)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            uint32_t other = vcni_edge_body(store, edges[i] ^ 1);
            vcni_prefetch(vcni_pair_word(store, VCNI_WATCHED, edges[i] / 2));
            vcni_prefetch(&bodies->boxes[other]);
            if (other / 64 >= proxies->references.count)
                continue;
            const vcni_references *word = &proxies->references.items[other / 64];
            vcni_prefetch(&word->slacks[other % 64]);
            for (int side = 0; side < 6; side += 2)
                vcni_prefetch(word->boxes[other % 64 / 8][side]);
        }
    }
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t slot = batch->slots[i];
        set_reference(proxies, slot, &bodies->boxes[slot],
                      calm(store, bodies, slot, batch->wanted[i], batch->slacks[i]));
    }
    batch->count = 0;
}

static void calm_slow_bodies(vcni_store *store, vcni_forest *forest, const vcni_fat_rule *rule, size_t word,
                             calm_batch *batch) {
    const vcni_bodies *bodies = forest->bodies;
    vcni_proxies *proxies = store->proxies;
    const uint64_t *flags = proxies->flags[word];
    for (uint64_t slots = bodies->flags[word][VCNI_CHANGED] & flags[VCNI_ACTIVE] & flags[VCNI_FAT]; slots;) {
        uint32_t slot = vcni_bit_take(&slots, word);
        const vcn_box *box = &bodies->boxes[slot];
        vcn_box smaller;
        if (vcni_fat_is_oversized(rule, box, &store->proxies->fat_boxes[slot], &smaller))
            shrink(store, forest, slot, &smaller);
        float most = vcni_box_longest_edge(box) * (LIKELY_SLACK / SLACK_IN_LOOKS);
        float speed = vcni_box_speed(box, &bodies->queued_boxes[slot]);
        if (!(speed <= most) || !cover_references(proxies, bodies, &forest->settings->memory, word))
            continue;
        // An active body's reference is where it was at the last look, or at some other time.
        vcn_box before;
        vcni_reference_of(proxies, bodies, slot, &before);
        bool was_seen = proxies->references.items[word].slacks[slot % 64] >= 0;
        float wanted = (was_seen ? vcni_box_speed(box, &before) : speed) * SLACK_IN_LOOKS;
        // At the first look, it might as well be creeping as trembling.
        float needed = was_seen ? wanted : wanted * CALM_INTERVAL;
        float slack = room_within(box, &proxies->fat_boxes[slot]);
        if (!(needed <= vcni_min(slack, most * SLACK_IN_LOOKS))) {
            set_reference(proxies, slot, box, slack);
            continue;
        }
        batch->slots[batch->count] = slot;
        batch->wanted[batch->count] = wanted;
        batch->slacks[batch->count] = slack;
        if (++batch->count == CALM_BATCH)
            calm_all(store, bodies, batch);
    }
}

// Returns what is left of the budget.
static size_t put_to_rest(vcni_store *store, vcni_forest *forest, size_t word, size_t budget) {
    uint64_t *flags = store->proxies->flags[word];
    uint64_t resting = (flags[VCNI_ACTIVE] | flags[VCNI_FAT]) & ~flags[VCNI_RESTLESS];
    flags[VCNI_RESTLESS] = 0;
    for (; resting && budget; budget--) {
        uint32_t slot = vcni_bit_take(&resting, word);
        const vcn_box *box = &forest->bodies->boxes[slot];
        if (vcni_proxy_is(store->proxies, VCNI_FAT, slot)) {
            shrink(store, forest, slot, box);
            vcni_proxy_set(store->proxies, VCNI_FAT, slot, false);
            store->proxies->fat_count--;
        }
        // The box of a calm body lies within its slack, so the candidates that are not watched need not be.
        if (vcni_proxy_is(store->proxies, VCNI_ACTIVE, slot))
            calm(store, forest->bodies, slot, 0, 0);
        set_reference(store->proxies, slot, box, AT_REST);
    }
    return budget;
}

void vcni_calm_bodies(vcni_store *store, vcni_forest *forest, const vcni_fat_rule *rule, size_t tick,
                      size_t changed_count) {
    const vcni_bodies *bodies = forest->bodies;
    uint64_t due = UINT64_MAX / ((1U << CALM_INTERVAL) - 1) << tick % CALM_INTERVAL;
    calm_batch batch;
    batch.count = 0;
    for (size_t at = 0; changed_count && at * 64 < bodies->word_count; at++)
        for (uint64_t words = bodies->dirty_words[at] & due; words;)
            calm_slow_bodies(store, forest, rule, vcni_bit_take(&words, at), &batch);
    calm_all(store, bodies, &batch);
    size_t budget = MIN_RESTING + changed_count / CHANGES_PER_RESTING;
    for (size_t word = tick % REST_INTERVAL; budget && word * 64 < store->proxies->slot_count;
         word += REST_INTERVAL)
        budget = put_to_rest(store, forest, word, budget);
}
