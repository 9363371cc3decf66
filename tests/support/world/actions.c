// Draws batches of bodies from the model and gives the changes to a trial.
#include "support/world/actions.h"

#include <math.h>
#include <stdlib.h>

/// Has room for one more body.
typedef struct selection {
    uint32_t *ids;
    vcn_box *boxes;
    size_t count;
} selection;

static selection empty_selection(size_t room) {
    return (selection){allocate_array(room + 1, sizeof(uint32_t)), allocate_array(room + 1, sizeof(vcn_box)),
                       0};
}

static void release(selection *chosen) {
    free(chosen->ids);
    free(chosen->boxes);
}

static void select_body(selection *chosen, scene *stage, const model_body *body, motion how) {
    chosen->ids[chosen->count] = body->id;
    chosen->boxes[chosen->count++] = scene_moved_box(stage, body->id, &body->box, how);
}

/// Different bodies, with their boxes after one step. All of them may come in the order of their ids.
static selection select_bodies(const trial *run, scene *stage, size_t count, motion how) {
    const body_set *bodies = &run->oracle.given;
    bool is_in_order = count >= bodies->count && !random_one_in(&stage->random, 3);
    count = count < bodies->count ? count : bodies->count;
    selection chosen = empty_selection(count);
    uint32_t *order = random_order(&stage->random, bodies->count);
    for (size_t i = 0; i < count; i++)
        select_body(&chosen, stage, &bodies->items[is_in_order ? i : order[i]], how);
    free(order);
    return chosen;
}

static selection select_newcomers(const trial *run, scene *stage, size_t count) {
    selection chosen = {.count = count};
    chosen.ids = scene_new_ids(stage, &run->oracle.given, count + 1);
    chosen.boxes = scene_boxes(stage, count + 1);
    return chosen;
}

/// Leaves out the ids when NULL says the same.
static change change_of(change_kind kind, const selection *chosen, const vcn_body_options *options) {
    size_t in_order = 0;
    while (in_order < chosen->count && chosen->ids[in_order] == in_order)
        in_order++;
    return (change){
        kind, in_order == chosen->count ? NULL : chosen->ids, chosen->boxes, chosen->count, options, NULL};
}

static void apply(trial *run, change_kind kind, selection chosen, const vcn_body_options *options) {
    trial_change(run, change_of(kind, &chosen, options));
    release(&chosen);
}

void add_bodies(trial *run, scene *stage, size_t count, const vcn_body_options *options) {
    apply(run, CHANGE_ADD, select_newcomers(run, stage, count), options);
}

static void add_with_any_options(trial *run, scene *stage, size_t count) {
    vcn_body_options options = random_body_options(&stage->random);
    add_bodies(run, stage, count, &options);
}

void fill_scene(trial *run, scene *stage) {
    size_t share = stage->body_count / 10;
    add_bodies(run, stage, stage->body_count - 4 * share, NULL);
    add_bodies(run, stage, share, &static_body);
    for (int batch = 0; batch < 3; batch++)
        add_with_any_options(run, stage, share);
}

/// Half the worlds choose for themselves. In a small world, even absurd lengths must do no harm.
static float random_length(rng *random, const scene *stage) {
    static const double lengths[] = {0.01, 0.3, 1, 2.5, 1e-30, 25, 1e6, 1e38};
    size_t choice_count = stage->body_count > 300 ? 4 : COUNT_OF(lengths);
    double length = ldexp(lengths[random_below(random, choice_count)], stage->exponent);
    return random_one_in(random, 2) ? to_finite_float(length) : 0;
}

trial *start_varied_trial(scene *stage, uint64_t seed) {
    settings tuned[3];
    for (size_t i = 0; i < COUNT_OF(tuned); i++) {
        tuned[i] = varied_settings(i, seed + seed / 21);
        tuned[i].cell_size = random_length(&stage->random, stage);
        tuned[i].padding = random_length(&stage->random, stage);
    }
    trial_options options = {seed, COUNT_OF(tuned), tuned,
                             .rules.has_narrow_phase = random_one_in(&stage->random, 3)};
    trial *run = trial_create(&options);
    if (!random_one_in(&stage->random, 4))
        fill_scene(run, stage);
    return run;
}

trial *start_trial_of_method(vcn_method method, trial_options options) {
    settings alike[3];
    for (size_t i = 0; i < COUNT_OF(alike); i++) {
        alike[i] = varied_settings(i, options.seed);
        alike[i].method = method;
    }
    options.world_count = COUNT_OF(alike);
    options.settings = alike;
    return trial_create(&options);
}

void move_bodies(trial *run, scene *stage, size_t count, motion how) {
    selection chosen = select_bodies(run, stage, count, how);
    if (chosen.count > 0 && random_one_in(&stage->random, 6)) {
        uint32_t repeated = chosen.ids[random_below(&stage->random, chosen.count)];
        select_body(&chosen, stage, find_body(&run->oracle.given, repeated), MOTION_ERRATIC);
    }
    apply(run, random_one_in(&stage->random, 4) ? CHANGE_MOVE_STRIDED : CHANGE_MOVE, chosen, NULL);
}

void move_crowd(trial *run, scene *stage, uint64_t crowd, size_t odds, motion how) {
    const body_set *bodies = &run->oracle.given;
    selection chosen = empty_selection(bodies->count);
    for (size_t i = 0; i < bodies->count; i++)
        if (!bodies->items[i].options.is_static && scramble(crowd, bodies->items[i].id) % odds == 0)
            select_body(&chosen, stage, &bodies->items[i], how);
    apply(run, CHANGE_MOVE, chosen, NULL);
}

void remove_bodies(trial *run, scene *stage, size_t count) {
    apply(run, CHANGE_REMOVE, select_bodies(run, stage, count, MOTION_NONE), NULL);
}

void replace_bodies(trial *run, scene *stage, size_t count) {
    selection chosen =
        select_bodies(run, stage, count, random_one_in(&stage->random, 2) ? MOTION_NONE : MOTION_ERRATIC);
    vcn_body_options options = random_body_options(&stage->random);
    if (trial_change(run, change_of(CHANGE_REMOVE, &chosen, NULL)) == VCN_OK) {
        if (random_one_in(&stage->random, 3))
            trial_change(run, (change){.kind = CHANGE_FLUSH});
        trial_change(run, change_of(CHANGE_ADD, &chosen, random_one_in(&stage->random, 2) ? &options : NULL));
    }
    release(&chosen);
}

void change_options(trial *run, scene *stage, size_t count) {
    vcn_body_options options = random_body_options(&stage->random);
    selection chosen = select_bodies(run, stage, count, MOTION_NONE);
    apply(run, CHANGE_OPTIONS, chosen, random_one_in(&stage->random, 3) ? NULL : &options);
}

void continue_on_copy(trial *run, change_kind how) {
    trial_swap(run);
    trial_change(run, (change){.kind = how});
}

/// Puts one fault into the batch, and returns the status that it must cause.
static vcn_status spoil(const trial *run, scene *stage, change_kind kind, selection *chosen, size_t at) {
    static const float not_finite[] = {NAN, INFINITY, -INFINITY};
    rng *random = &stage->random;
    const body_set *bodies = &run->oracle.given;
    if (kind <= CHANGE_MOVE_STRIDED && random_one_in(random, 2)) {
        float *corner = random_one_in(random, 2) ? chosen->boxes[at].min : chosen->boxes[at].max;
        size_t axis = random_below(random, 3);
        corner[axis] = not_finite[random_below(random, COUNT_OF(not_finite))];
        return VCN_ERROR_GEOMETRY;
    }
    if ((kind == CHANGE_ADD || kind == CHANGE_REMOVE) && at > 0 && random_one_in(random, 2)) {
        chosen->ids[at] = chosen->ids[random_below(random, at)];
    } else if (kind == CHANGE_ADD) {
        chosen->ids[at] = bodies->items[random_below(random, bodies->count)].id;
    } else {
        uint32_t *unknown = scene_new_ids(stage, bodies, 1);
        chosen->ids[at] = *unknown;
        free(unknown);
    }
    return VCN_ERROR_ID;
}

static void try_faulty_batch(trial *run, scene *stage, size_t count) {
    if (run->oracle.given.count == 0 || count == 0)
        return;
    change_kind kind = random_below(&stage->random, CHANGE_OPTIONS + 1);
    selection chosen = kind == CHANGE_ADD ? select_newcomers(run, stage, count)
                                          : select_bodies(run, stage, count, MOTION_TELEPORT);
    size_t at = random_below(&stage->random, chosen.count);
    vcn_status expected = spoil(run, stage, kind, &chosen, at);
    trial_refuse(run, change_of(kind, &chosen, &static_body), expected, at);
    release(&chosen);
}

static size_t random_batch_size(scene *stage) {
    const size_t limits[] = {2, 4, 4, 10, 2 + stage->body_count / 20, 2 + stage->body_count / 3};
    return random_below(&stage->random, limits[random_below(&stage->random, COUNT_OF(limits))]);
}

static void change_some_bodies(trial *run, scene *stage) {
    rng *random = &stage->random;
    size_t count = random_batch_size(stage);
    bool is_crowded = run->oracle.given.count > stage->body_count;
    switch (random_below(random, 10)) {
    case 0:
    case 1:
        if (is_crowded)
            remove_bodies(run, stage, count);
        else
            add_with_any_options(run, stage, count);
        break;
    case 2:
        remove_bodies(run, stage, random_one_in(random, 40) ? ALL_BODIES : count);
        break;
    case 3:
        replace_bodies(run, stage, count);
        break;
    case 4:
        change_options(run, stage, random_one_in(random, 20) ? ALL_BODIES : count);
        break;
    case 5:
        move_bodies(run, stage, ALL_BODIES, random_below(random, MOTION_COUNT));
        break;
    case 6:
        move_crowd(run, stage, 0, 2, MOTION_SLOW);
        break;
    default:
        move_bodies(run, stage, count, random_below(random, MOTION_COUNT));
    }
}

void act_at_random(trial *run, scene *stage) {
    size_t percent = random_below(&stage->random, 100);
    change_kind copy_or_load = random_one_in(&stage->random, 2) ? CHANGE_COPY : CHANGE_LOAD;
    if (percent < 52)
        change_some_bodies(run, stage);
    else if (percent < 76)
        trial_change(run, (change){.kind = CHANGE_UPDATE});
    else if (percent < 84)
        trial_change(run, (change){.kind = CHANGE_FLUSH});
    else if (percent < 91)
        trial_audit(run);
    else if (percent < 94)
        try_faulty_batch(run, stage, random_batch_size(stage));
    else if (percent < 97)
        continue_on_copy(run, copy_or_load);
    else if (percent < 99)
        trial_run_background(run);
    else if (run->spare_oracle.given.count > 0)
        trial_change(run, (change){.kind = copy_or_load});
}
