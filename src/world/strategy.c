// The cost model behind the world's choices.
#include "world/strategy.h"

// Rough nanoseconds on one core. Only their ratios matter.
static const float HASH_BODY = 20;       // Filing and sweeping a body.
static const float PACK_BODY = 16;       // Filing it and packing its tree.
static const float BUILD_BODY = 70;      // Building a tree from the top down.
static const float WALK_BODY = 30;       // Searching tree against tree.
static const float FIND_PAIR = 6;        // Finding a pair in a search of everything,
static const float SORT_PAIR = 12;       // sorting and comparing it,
static const float RETEST_PAIR = 3;      // or testing it against two sets of boxes,
static const float RETEST_BODY = 3;      // which are fetched from the cache,
static const float RETEST_FAR_BODY = 20; // or from memory if there are more than so many.
static const float CACHED_BODIES = 2 * VCNI_CACHED_BOXES;
static const float FILL_FACTOR = 2.5F;   // Filling the store, over a search of everything.
static const float EDIT_BODY = 110;      // Moving a proxy in its tree.
static const float PROBE_BODY = 120;     // Searching for a proxy's candidates,
static const float PROBE_CANDIDATE = 30; // and for each that it has or gets.
static const float CHECK_BODY = 2.5F;    // Checking a body against its slack or its fat box.
static const float TEST_WATCHED = 2;     // Testing a candidate in its page,
static const float TEST_OF_CHANGED = 16; // and through its body's list.
static const float STEP_EVENT = 20;      // Collecting and sorting an event.

// The trees and the store of so many bodies fit the caches.
static const float CACHED_TREE_BODIES = 12000;
static const float MAX_LATENCY_FACTOR = 3;

// The store is filled if it promises to cost this share or less, and left if it costs that many times more,
// so that a close call does not flicker.
static const float STORE_ADVANTAGE = 0.8F;
static const float DISADVANTAGE = 1.15F;

// A store that is left within so many updates did not pay for being filled.
enum { SHORT_STAY = 48 };

// The candidates that fit the memory which the world allows itself. The store is given up at several times
// that.
static const float CANDIDATES_PER_PAIR = 1.4F;
static const float CANDIDATES_PER_BODY = 1.4F;
static const float MAX_OVERRUN = 2;
enum { SPARE_CANDIDATES = 1024, UNKNOWN_PAIRS_PER_BODY = 8 };

// The caller's margin may multiply the pairs by this much before it is given up as a mistake.
static const float MAX_FIXED_GROWTH = 16;

// Fat boxes reach ahead by this share of a typical body, or of the spacing if bodies are tiny.
static const float REACH_IN_BODIES = 0.9F;
static const float REACH_IN_CELLS = 0.08F;
static const float LEAST_REACH = 1.0F / 64;

// The weight of the latest frame in a running mean, and the steps by which the reach follows the memory.
static const float LEARNING_RATE = 0.125F;
static const float REACH_CUT = 0.96F;
static const float REACH_RECOVERY = 1.02F;

// The overlaps that filters may reject for each body. At so many, they cost as much as another tree would.
enum { REJECTIONS_PER_BODY = 4, REJECTIONS_PER_PROBE = 32 };

enum { MAX_MOTION_SAMPLES = 32 };

// A failed attempt costs several frames' time, so its pause doubles while attempts keep failing.
static const unsigned SHORTEST_PAUSES[VCNI_PAUSE_KIND_COUNT] = {4, 32, 16, 2, 64};
enum { MAX_DOUBLINGS = 4 };

void vcni_strategy_pause(vcni_strategy *strategy, vcni_pause_kind kind) {
    vcni_pause *pause = &strategy->pauses[kind];
    pause->left = SHORTEST_PAUSES[kind] << pause->doublings;
    pause->doublings += pause->doublings < MAX_DOUBLINGS;
    pause->calm = 0;
    if (kind == VCNI_PAUSE_STORE)
        strategy->thrift = vcni_min(1 - (1 - strategy->thrift) / 4, 1 - LEAST_REACH);
}

// Failures are forgotten once as long as the longest pause has passed without one.
static void count_down(vcni_strategy *strategy) {
    for (int kind = 0; kind < VCNI_PAUSE_KIND_COUNT; kind++) {
        vcni_pause *pause = &strategy->pauses[kind];
        if (pause->left > 0)
            pause->left--;
        else if (pause->doublings > 0 && ++pause->calm == SHORTEST_PAUSES[kind] << MAX_DOUBLINGS)
            pause->doublings = 0;
    }
}

bool vcni_strategy_may_hash(const vcni_strategy *strategy, const vcni_settings *settings) {
    return settings->method != VCN_METHOD_TREE && !vcni_is_paused(strategy, VCNI_PAUSE_HASH);
}

size_t vcni_strategy_most_rejected(const vcni_strategy *strategy, size_t count, bool one_by_one) {
    return vcni_is_paused(strategy, VCNI_PAUSE_PARTITIONS)
               ? SIZE_MAX
               : vcni_min_size(count, SIZE_MAX / 64) *
                     (one_by_one ? REJECTIONS_PER_PROBE : REJECTIONS_PER_BODY);
}

static float dynamic_count(const vcni_situation *now) {
    return (float)vcni_member_count(now->forest->bodies, false);
}

static float affordable_candidates(const vcni_situation *now, size_t pair_count) {
    return CANDIDATES_PER_PAIR * (float)pair_count +
           CANDIDATES_PER_BODY * (float)now->forest->bodies->live_count;
}

// A narrow phase may drop most of the pairs whose boxes overlap.
static size_t overlap_count(const vcni_situation *now) {
    return vcni_max_size(now->pair_count, now->store->counts[VCNI_OVERLAPPING]);
}

size_t vcni_strategy_store_limit(const vcni_situation *now) {
    const vcni_settings *settings = now->forest->settings;
    float likely =
        affordable_candidates(now, overlap_count(now) + UNKNOWN_PAIRS_PER_BODY * now->census->renewed) *
        (settings->padding > 0 ? MAX_FIXED_GROWTH : MAX_OVERRUN);
    float most = vcni_min(1.5F * (float)settings->max_pairs, (float)VCNI_MAX_CANDIDATES);
    return (size_t)vcni_min(likely, most) + SPARE_CANDIDATES;
}

static float sorting_cost(const vcni_situation *now) {
    return SORT_PAIR * (float)overlap_count(now);
}

static float retesting_cost(const vcni_situation *now) {
    float fetched = vcni_min(dynamic_count(now), 2 * (float)now->pair_count);
    return RETEST_PAIR * (float)now->pair_count + SORT_PAIR * (float)now->event_count +
           (dynamic_count(now) > CACHED_BODIES ? RETEST_FAR_BODY : RETEST_BODY) * fetched;
}

static vcni_approach way_to_search_all(const vcni_situation *now) {
    float advantage = now->has_retested ? DISADVANTAGE : 1;
    return now->pair_count && retesting_cost(now) < sorting_cost(now) * advantage ? VCNI_RETEST_ALL
                                                                                  : VCNI_SORT_ALL;
}

static float search_all_cost(const vcni_strategy *strategy, const vcni_situation *now) {
    float per_body =
        vcni_strategy_may_hash(strategy, now->forest->settings) ? HASH_BODY : BUILD_BODY + WALK_BODY;
    float statics = vcni_min((float)now->forest->bodies->static_count, dynamic_count(now));
    return per_body * dynamic_count(now) + FIND_PAIR * (float)overlap_count(now) +
           (vcni_has_narrow_phase(now->forest->settings) ? sorting_cost(now)
                                                         : vcni_min(sorting_cost(now), retesting_cost(now))) +
           2 * WALK_BODY * statics + (float)now->forest->bodies->word_count * CHECK_BODY;
}

// How many of `candidates` a body has.
static float degree_of(const vcni_situation *now, float candidates) {
    return 2 * candidates / vcni_max(dynamic_count(now), 1);
}

// A step reads at random, so each read costs more the less of the world fits the caches.
static float latency_factor(const vcni_situation *now) {
    float size = (float)now->forest->bodies->live_count / CACHED_TREE_BODIES;
    return vcni_min(sqrtf(vcni_max(size, 1)), MAX_LATENCY_FACTOR);
}

static float step_cost(const vcni_situation *now, float moved_proxies, float candidates, float watched,
                       float events) {
    float changed = (float)now->census->changed;
    float degree = degree_of(now, candidates);
    float probing = moved_proxies * (EDIT_BODY + PROBE_BODY + PROBE_CANDIDATE * degree) +
                    (float)now->census->moved_proxies[1] * PROBE_BODY;
    float testing =
        vcni_min(watched * TEST_WATCHED, changed * degree * TEST_OF_CHANGED * latency_factor(now));
    return probing * latency_factor(now) + testing + changed * CHECK_BODY + events * STEP_EVENT;
}

bool vcni_strategy_tests_changed(const vcni_situation *now) {
    const vcni_store *store = now->store;
    return (float)now->census->changed * (1 + degree_of(now, (float)store->counts[VCNI_LINKED])) *
               TEST_OF_CHANGED <
           (float)(store->counts[VCNI_WATCHED] + store->pages.count * VCNI_PAGE_WORDS) * TEST_WATCHED;
}

bool vcni_strategy_flush_builds(const vcni_strategy *strategy, const vcni_situation *now) {
    float per_body = vcni_strategy_may_hash(strategy, now->forest->settings) ? PACK_BODY : BUILD_BODY;
    // Building costs an active store too.
    float building =
        per_body * dynamic_count(now) + (now->store->is_active ? search_all_cost(strategy, now) : 0);
    return (float)now->census->escaped[0] * EDIT_BODY > building;
}

typedef struct motion_estimate {
    float moved_count;
    float escape_rate; // The share of the moved bodies that would leave their fat boxes in a frame.
    float growth;      // The factor by which those boxes would multiply their pairs.
    float turnover;    // The share of their pairs that begin or end in a frame.
} motion_estimate;

static uint64_t moved_in_word(const vcni_forest *forest, size_t word) {
    const uint64_t *flags = forest->bodies->flags[word];
    return flags[VCNI_CHANGED] & ~forest->proxies->flags[word][VCNI_RENEWED] & ~flags[VCNI_STATIC];
}

static void add_sample(motion_estimate *motion, const vcni_fat_rule *rule, const vcni_bodies *bodies,
                       uint32_t slot, float weight) {
    float speed = vcni_box_speed(&bodies->boxes[slot], &bodies->queued_boxes[slot]);
    float size = vcni_max(vcni_box_longest_edge(&bodies->boxes[slot]), rule->reach);
    // A body gets only a share of its frames, and may turn before they are over.
    motion->escape_rate += weight * vcni_min(1.5F / vcni_fat_frames(rule, speed, size), 1);
    motion->growth += weight * vcni_fat_growth(rule, speed, size);
    motion->turnover += weight * vcni_min(2 * speed / size, 1);
    motion->moved_count += weight;
}

// Takes a body from some of the words, and weighs it by how many moved in that word.
static motion_estimate sample_motion(const vcni_fat_rule *rule, const vcni_situation *now) {
    const vcni_bodies *bodies = now->forest->bodies;
    motion_estimate motion = {0};
    size_t word_count = 0;
    for (size_t at = 0; at * 64 < bodies->word_count; at++)
        word_count += vcni_count_bits(bodies->dirty_words[at]);
    size_t step = word_count / MAX_MOTION_SAMPLES + 1;
    size_t skip = (rule->seed >> 8) % step;
    unsigned turn = rule->seed >> 26;
    VCNI_FOR_DIRTY (word, bodies) {
        if (skip > 0) {
            skip--;
            continue;
        }
        uint64_t moved = moved_in_word(now->forest, word);
        if (!moved)
            continue;
        skip = step - 1;
        turn = (turn + 37) % 64;
        uint64_t from_turn = moved >> turn ? moved >> turn << turn : moved;
        add_sample(&motion, rule, bodies, vcni_bit_take(&from_turn, word), (float)vcni_count_bits(moved));
    }
    float weight = vcni_max(motion.moved_count, 1);
    float renewed = (float)vcni_min_size(now->census->renewed, now->census->changed_dynamic);
    return (motion_estimate){(float)now->census->changed_dynamic - renewed, motion.escape_rate / weight,
                             vcni_max(motion.growth / weight, 1), motion.turnover / weight};
}

static bool store_would_pay(const vcni_strategy *strategy, const vcni_situation *now) {
    const vcni_settings *settings = now->forest->settings;
    // A world that was just loaded most often goes on calmly.
    if (settings->padding > 0 ||
        (2 * now->census->renewed > now->forest->bodies->live_count && strategy->tick == 1))
        return true;
    motion_estimate motion = sample_motion(&strategy->rule, now);
    if (vcni_is_paused(strategy, VCNI_PAUSE_FAT_BOXES))
        motion.escape_rate = 1;
    float pairs = (float)overlap_count(now);
    float moved_share = vcni_min(motion.moved_count / vcni_max(dynamic_count(now), 1), 1);
    float candidates = pairs * (1 + (motion.growth - 1) * moved_share);
    float renewed = (float)now->census->changed_dynamic - motion.moved_count;
    float cost = step_cost(now, motion.moved_count * motion.escape_rate + renewed, candidates, candidates,
                           pairs * moved_share * motion.turnover);
    return cost < search_all_cost(strategy, now) * STORE_ADVANTAGE;
}

static void set_rule(vcni_strategy *strategy, const vcni_situation *now) {
    float share = 1 - strategy->thrift;
    float room = affordable_candidates(now, overlap_count(now)) + SPARE_CANDIDATES;
    float candidates = (float)now->store->counts[VCNI_LINKED];
    if (candidates > room)
        share *= REACH_CUT;
    else if (candidates < room * STORE_ADVANTAGE && now->store->is_active)
        share *= REACH_RECOVERY;
    share = vcni_min(vcni_max(share, LEAST_REACH), 1);
    strategy->thrift = 1 - share;
    const vcni_scale *scale = &now->forest->state.scales[0];
    float reach = vcni_max(scale->typical_size * REACH_IN_BODIES, scale->cell_size * REACH_IN_CELLS);
    strategy->rule = (vcni_fat_rule){now->forest->settings->padding, vcni_min(reach, 1e36F) * share, 0.6F,
                                     strategy->rule.seed * 1664525U + 1013904223U};
}

static vcni_approach choose_with_store(vcni_strategy *strategy, const vcni_situation *now) {
    const vcni_store *store = now->store;
    float cost = step_cost(now, (float)now->census->moved_proxies[0], (float)store->counts[VCNI_LINKED],
                           (float)store->counts[VCNI_WATCHED], (float)now->event_count) /
                 vcni_max(search_all_cost(strategy, now), 1);
    strategy->step_cost += (vcni_min(cost, FILL_FACTOR) - strategy->step_cost) * LEARNING_RATE;
    bool keeps_paying = strategy->step_cost < DISADVANTAGE || cost < 1 || now->forest->settings->padding > 0;
    if (cost <= FILL_FACTOR && keeps_paying)
        return VCNI_STEP_STORE;
    // Many bodies that set off together, or are put elsewhere, leave their fat boxes in one frame.
    if (keeps_paying && store_would_pay(strategy, now))
        return VCNI_FILL_STORE;
    if (!keeps_paying && strategy->store_age < SHORT_STAY)
        vcni_strategy_pause(strategy, VCNI_PAUSE_FAT_BOXES);
    return way_to_search_all(now);
}

vcni_approach vcni_strategy_choose(vcni_strategy *strategy, const vcni_situation *now) {
    strategy->tick++;
    strategy->store_age++;
    count_down(strategy);
    set_rule(strategy, now);
    if (now->forest->settings->method == VCN_METHOD_HASH || vcni_is_paused(strategy, VCNI_PAUSE_STORE))
        return way_to_search_all(now);
    vcni_approach approach = way_to_search_all(now);
    if (now->store->is_active) {
        approach = choose_with_store(strategy, now);
    } else if (store_would_pay(strategy, now)) {
        approach = VCNI_FILL_STORE;
        strategy->store_age = 0;
        strategy->step_cost = STORE_ADVANTAGE / 2;
    }
    if (approach == VCNI_FILL_STORE)
        strategy->rule.least_share = 0.1F;
    return approach;
}
