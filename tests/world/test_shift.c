// Shifts of the origin, among other changes, against the model.
#include <float.h>
#include <math.h>

#include "support/world/actions.h"

static void shift_at_random(trial *run, scene *stage) {
    vcn_box origin = {0};
    double reach = ldexp(1, (int)random_below(&stage->random, 12));
    for (int axis = 0; axis < 3; axis++)
        origin.min[axis] = (float)random_between(&stage->random, -reach, reach);
    require_ok(trial_change(run, (change){.kind = CHANGE_SHIFT, .boxes = &origin}));
}

static void shift_among_changes(uint64_t seed) {
    scene stage = varied_scene(seed, seed % 2 ? 400 : 60);
    trial *run = start_varied_trial(&stage, seed);
    for (int step = 0; step < 24; step++) {
        if (step % 3 == 1)
            shift_at_random(run, &stage);
        else
            act_at_random(run, &stage);
    }
    trial_update(run);
    trial_destroy(run);
}

TEST(shifted_worlds_follow_the_model) {
    run_rounds(12, shift_among_changes);
}

static trial *start_lattice(scene *stage) {
    *stage = (scene){.body_count = 500, .layout = LAYOUT_LATTICE};
    trial *run = trial_create(NULL);
    fill_scene(run, stage);
    trial_update(run);
    require(run->oracle.pairs.count > 100);
    return run;
}

TEST(boxes_that_just_touch_stay_pairs_however_the_shift_rounds) {
    scene stage;
    trial *run = start_lattice(&stage);
    for (int step = 0; step < 8; step++) {
        shift_at_random(run, &stage);
        trial_update(run);
        require(vcn_world_ended(trial_world(run)).count == 0 && vcn_world_began(trial_world(run)).count == 0);
    }
    trial_destroy(run);
}

TEST(a_shift_that_overflows_or_is_no_number_changes_nothing) {
    scene stage;
    trial *run = start_lattice(&stage);
    trial_add(run, 9999, (vcn_box){{0, 0, 0}, {1, FLT_MAX, 1}}, NULL);
    trial_refuse(run, (change){.kind = CHANGE_SHIFT, .boxes = &(vcn_box){.min = {1, -1e38F, 1}}},
                 VCN_ERROR_GEOMETRY, 0);
    trial_refuse(run, (change){.kind = CHANGE_SHIFT, .boxes = &(vcn_box){.min = {1, 1, NAN}}},
                 VCN_ERROR_GEOMETRY, 0);
    trial_refuse(run, (change){.kind = CHANGE_SHIFT, .boxes = &(vcn_box){.min = {INFINITY, 1, 1}}},
                 VCN_ERROR_GEOMETRY, 0);
    require(vcn_world_shift_origin(NULL, (float[]){0, 0, 0}, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_world_shift_origin(run->subjects[0]->world, NULL, NULL) == VCN_ERROR_ARGUMENT);
    trial_remove(run, 9999);
    require_ok(trial_change(run, (change){.kind = CHANGE_SHIFT, .boxes = &(vcn_box){.min = {1, -1e38F, 1}}}));
    trial_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shifted_worlds_follow_the_model),
        cmocka_unit_test(boxes_that_just_touch_stay_pairs_however_the_shift_rounds),
        cmocka_unit_test(a_shift_that_overflows_or_is_no_number_changes_nothing),
    };
    return RUN_TESTS(tests);
}
