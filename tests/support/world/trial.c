// Applies each change to the worlds first, so that the model still holds the state that a failed call must
// have kept.
#include "support/world/trial.h"

#include <math.h>
#include <stdlib.h>

#include "support/world/random_query.h"

/// The model's pairs stand in for those that are not to be read.
static world_lists read_lists(const trial *run, const vcn_world *world) {
    if (!run->reads_only_events)
        return lists_of(world);
    return (world_lists){
        {run->oracle.pairs.items, run->oracle.pairs.count}, vcn_world_began(world), vcn_world_ended(world)};
}

static void hold_lists(trial *run) {
    for (size_t i = 0; i < run->world_count; i++)
        run->held[i] = read_lists(run, run->subjects[i]->world);
}

trial *trial_create(const trial_options *options) {
    trial_options given = options ? *options : (trial_options){0};
    trial *run = allocate_array(1, sizeof *run);
    run->rules = given.rules;
    run->random.state = scramble(given.seed, 0);
    run->memory = given.memory;
    run->world_count = given.world_count ? given.world_count : TRIAL_MAX_WORLDS;
    require(run->world_count <= TRIAL_MAX_WORLDS && (run->memory != MEMORY_GIVE_UP || run->world_count == 1));
    for (size_t i = 0; i < run->world_count; i++) {
        settings chosen = given.settings ? given.settings[i] : varied_settings(i, given.seed);
        run->subjects[i] = subject_create(&chosen, &run->rules, &run->oracle);
    }
    hold_lists(run);
    return run;
}

void trial_destroy(trial *run) {
    trial_audit(run);
    for (size_t i = 0; i < run->world_count; i++)
        subject_destroy(run->subjects[i]);
    model_release(&run->oracle);
    model_release(&run->spare_oracle);
    free(run);
}

const vcn_world *trial_world(const trial *run) {
    return run->subjects[0]->world;
}

static subject *select_subject(const trial *run, size_t index) {
    set_context(CONTEXT_SUBJECT, "%s", run->subjects[index]->description);
    return run->subjects[index];
}

static void check_world(const trial *run, size_t index) {
    const subject *tested = select_subject(run, index);
    require_sound(tested->world);
    compare_lists(read_lists(run, tested->world), &run->oracle);
    compare_lists(run->held[index], &run->oracle);
    require(vcn_world_get_stats(tested->world).memory_bytes +
                vcn_world_get_stats(tested->spare).memory_bytes ==
            tested->allocator->live_bytes);
}

static void check_unchanged(trial *run, size_t index, uint64_t hash_before) {
    subject *tested = run->subjects[index];
    check_world(run, index);
    compare_lists(lists_of(tested->world), &run->oracle);
    require(run->reads_only_events || vcn_world_hash(tested->world) == hash_before);
    rng random = {run->step_count}; // Apart from the trial's, so that a failure does not change the run.
    compare_bodies(tested->world, &run->oracle, &random);
    compare_random_queries(&tested, 1, &run->oracle, &random, 1);
}

static vcn_status change_once(trial *run, size_t index, const change *what) {
    subject *tested = select_subject(run, index);
    size_t refusals_before = tested->allocator->refusal_count;
    bool may_run_out = tested->allocator->refused_request > tested->allocator->request_count;
    bool may_fail = may_run_out || run->rules.max_pairs;
    uint64_t hash_before = may_fail && !run->reads_only_events ? vcn_world_hash(tested->world) : 0;
    tested->asked.count = 0;

    vcn_error error = {.index = SIZE_MAX};
    vcn_status status = change_world(tested->world, what, &error);
    if (status == VCN_OK) {
        require(error.index == SIZE_MAX);
        return status;
    }
    bool ran_out = tested->allocator->refusal_count > refusals_before && status != VCN_ERROR_LIMIT;
    require_error(status, &error, ran_out ? VCN_ERROR_MEMORY : VCN_ERROR_LIMIT, 0);
    require(ran_out || run->rules.max_pairs);
    check_unchanged(run, index, hash_before);
    return status;
}

static vcn_status change_refusing_in_turn(trial *run, size_t index, const change *what) {
    counting_allocator *allocator = run->subjects[index]->allocator;
    size_t most_bytes = allocator->live_bytes, granted = 0;
    vcn_status status;
    do {
        counting_allocator_refuse_after(allocator, granted);
        status = change_once(run, index, what);
        // A failed call may keep blocks that it grew. It will not ask for those again, so count from the
        // start.
        bool has_grown = allocator->live_bytes > most_bytes;
        most_bytes = has_grown ? allocator->live_bytes : most_bytes;
        granted = has_grown ? 1 : granted + 1;
    } while (status == VCN_ERROR_MEMORY);
    counting_allocator_refuse_none(allocator);
    return status;
}

static vcn_status change_subject(trial *run, size_t index, change what) {
    // The source has other settings in most steps, which must not matter.
    what.source = run->subjects[(index + run->step_count) % run->world_count]->spare;
    if (run->memory == MEMORY_REFUSE_IN_TURN)
        return change_refusing_in_turn(run, index, &what);
    vcn_status status = change_once(run, index, &what);
    return status == VCN_ERROR_MEMORY && run->memory == MEMORY_RETRY ? change_once(run, index, &what)
                                                                     : status;
}

// Room for two worlds in which each body lies in a hundred cells and all bodies pair.
static void limit_memory(trial *run, size_t body_count) {
    double count = (double)body_count, most_bytes = 2e6 + 3e4 * count + 200 * count * count;
    for (size_t i = 0; i < run->world_count; i++)
        run->subjects[i]->allocator->most_bytes = fmax(run->subjects[i]->allocator->most_bytes, most_bytes);
}

static void begin_step(trial *run, const change *what) {
    limit_memory(run, run->oracle.given.count + what->count);
    set_context(CONTEXT_STEP, "step %zu, %s (%zu items), with %zu bodies", ++run->step_count,
                change_name(what->kind), what->count, run->oracle.given.count);
    run->rules.narrow_phase_salt = run->step_count;
}

vcn_status trial_change(trial *run, change what) {
    begin_step(run, &what);
    vcn_status statuses[TRIAL_MAX_WORLDS] = {VCN_OK};
    for (size_t i = 0; i < run->world_count; i++)
        statuses[i] = change_subject(run, i, what);
    if (statuses[0] == VCN_ERROR_MEMORY && run->memory == MEMORY_GIVE_UP)
        return VCN_ERROR_MEMORY;

    if (what.kind < COUNT_OF(run->changed_counts))
        run->changed_counts[what.kind] += what.count;
    vcn_status expected = VCN_OK;
    bool replaces_content = what.kind == CHANGE_COPY || what.kind == CHANGE_LOAD;
    if (replaces_content)
        model_copy(&run->oracle, &run->spare_oracle);
    else
        expected = model_change(&run->oracle, &what, &run->rules);
    bool has_updated = what.kind == CHANGE_UPDATE && expected == VCN_OK;
    if (replaces_content || has_updated)
        hold_lists(run);

    for (size_t i = 0; i < run->world_count; i++) {
        const subject *tested = select_subject(run, i);
        require(statuses[i] == expected);
        if (expected == VCN_OK)
            require_same_pairs(
                "what the narrow phase was asked", (vcn_pairs){tested->asked.items, tested->asked.count},
                (vcn_pairs){run->oracle.asked.items, has_updated ? run->oracle.asked.count : 0});
        check_world(run, i);
    }
    return expected;
}

void trial_refuse(trial *run, change what, vcn_status expected, size_t index) {
    begin_step(run, &what);
    for (size_t i = 0; i < run->world_count; i++) {
        subject *tested = select_subject(run, i);
        counting_allocator_refuse_none(tested->allocator);
        uint64_t hash_before = vcn_world_hash(tested->world);
        vcn_error error = {0};
        require_error(change_world(tested->world, &what, &error), &error, expected, index);
        require(change_world(tested->world, &what, NULL) == expected);
        check_unchanged(run, i, hash_before);
    }
}

void trial_swap(trial *run) {
    model oracle = run->oracle;
    run->oracle = run->spare_oracle;
    run->spare_oracle = oracle;
    for (size_t i = 0; i < run->world_count; i++) {
        subject *tested = run->subjects[i];
        vcn_world *world = tested->world;
        tested->world = tested->spare;
        tested->spare = world;
    }
    hold_lists(run);
}

void trial_run_background(trial *run) {
    for (size_t i = 0; i < run->world_count; i++)
        if (run->subjects[i]->manual)
            manual_tasks_run_background(run->subjects[i]->manual);
}

void trial_audit(trial *run) {
    for (size_t i = 0; i < run->world_count; i++) {
        const subject *tested = select_subject(run, i);
        compare_bodies(tested->world, &run->oracle, &run->random);
        if (i > 0)
            require_same_content(tested->world, trial_world(run));
    }
    compare_random_queries(run->subjects, run->world_count, &run->oracle, &run->random, 3);
}

void trial_add(trial *run, uint32_t id, vcn_box box, const vcn_body_options *options) {
    require_ok(
        trial_change(run, (change){CHANGE_ADD, .ids = &id, .boxes = &box, .count = 1, .options = options}));
}

void trial_move(trial *run, uint32_t id, vcn_box box) {
    require_ok(trial_change(run, (change){CHANGE_MOVE, .ids = &id, .boxes = &box, .count = 1}));
}

void trial_remove(trial *run, uint32_t id) {
    require_ok(trial_change(run, (change){CHANGE_REMOVE, .ids = &id, .count = 1}));
}

void trial_set_options(trial *run, uint32_t id, const vcn_body_options *options) {
    require_ok(trial_change(run, (change){CHANGE_OPTIONS, .ids = &id, .count = 1, .options = options}));
}

void trial_flush(trial *run) {
    require_ok(trial_change(run, (change){.kind = CHANGE_FLUSH}));
}

void trial_update(trial *run) {
    require_ok(trial_change(run, (change){.kind = CHANGE_UPDATE}));
}
