// Moves and tree edits that are shared among threads give what one thread does.
#include <math.h>
#include <stdlib.h>

#include "support/world/actions.h"
#include "support/world/paths.h"

/// Enough for a tree whose subtrees can be handed out.
enum { BODY_COUNT = 9000 };

/// The first world has no threads. An audit compares the saved bytes of the others with its own.
static trial *start_with_threads(vcn_method method, scene *stage, uint64_t seed) {
    settings chosen[] = {
        {.method = method}, {method, .thread_count = 3, .uses_pool = true}, {method, .thread_count = 16}};
    for (size_t i = 0; i < COUNT_OF(chosen); i++)
        chosen[i].simd = varied_settings(i, seed).simd;
    trial *run = trial_create(&(trial_options){seed, COUNT_OF(chosen), .settings = chosen});
    add_bodies(run, stage, stage->body_count, NULL);
    trial_update(run);
    return run;
}

static size_t shared_step_count(const trial *run) {
    return run->subjects[2]->manual->run_count;
}

/// In random order, and some bodies twice, of which the last box counts.
static void move_shuffled(trial *run, scene *stage, size_t count, change_kind kind) {
    uint32_t *ids = allocate_array(count, sizeof *ids);
    vcn_box *boxes = allocate_array(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++) {
        const model_body *body =
            &run->oracle.given.items[random_below(&stage->random, run->oracle.given.count)];
        ids[i] = body->id;
        boxes[i] = scene_moved_box(stage, body->id, &body->box, MOTION_ERRATIC);
    }
    size_t steps = shared_step_count(run);
    trial_change(run, (change){kind, ids, boxes, .count = count});
    require(shared_step_count(run) > steps);
    trial_audit(run);

    // The first fault is named, whichever thread meets its own first.
    size_t at = random_below(&stage->random, count - 1);
    ids[count - 1] = VCN_NO_ID;
    if (kind == CHANGE_MOVE)
        boxes[at].min[0] = NAN;
    else
        ids[at] = VCN_NO_ID - 2;
    trial_refuse(run, (change){kind, ids, boxes, .count = count},
                 kind == CHANGE_MOVE ? VCN_ERROR_GEOMETRY : VCN_ERROR_ID, at);
    free(ids);
    free(boxes);
}

static void play_shared_moves(uint64_t seed) {
    scene stage = {.body_count = 5000, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = start_with_threads(VCN_METHOD_AUTO, &stage, seed);
    move_shuffled(run, &stage, stage.body_count, CHANGE_MOVE);
    trial_update(run);
    // The same order twice, with other bodies in some of the slots that the first time found.
    move_crowd(run, &stage, 0, 1, MOTION_FAST);
    remove_bodies(run, &stage, 100);
    trial_update(run);
    add_bodies(run, &stage, 100, NULL);
    move_crowd(run, &stage, 0, 1, MOTION_FAST);
    // More items than slots.
    move_shuffled(run, &stage, 3 * stage.body_count, CHANGE_MOVE_STRIDED);
    trial_update(run);
    trial_destroy(run);
}

TEST(moves_with_any_ids_give_the_same_bytes_on_any_number_of_threads) {
    run_rounds(ID_STYLE_COUNT, play_shared_moves);
}

/// Draws some bodies towards the nearest of a few points, which fills some subtrees and drains others.
static void gather(trial *run, scene *stage, size_t count) {
    const float spacing = 16;
    uint32_t *ids = random_order(&stage->random, run->oracle.given.count);
    vcn_box *boxes = allocate_array(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++) {
        const model_body *body = &run->oracle.given.items[ids[i]];
        ids[i] = body->id;
        for (int axis = 0; axis < 3; axis++) {
            float low = body->box.min[axis];
            boxes[i].min[axis] = low + 0.3F * (spacing * roundf(low / spacing) - low);
            boxes[i].max[axis] = boxes[i].min[axis] + 1;
        }
    }
    trial_change(run, (change){CHANGE_MOVE, ids, boxes, .count = count});
    free(ids);
    free(boxes);
}

static void play_shared_edits(uint64_t seed) {
    scene stage = {.body_count = BODY_COUNT, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = start_with_threads(VCN_METHOD_TREE, &stage, seed);
    // Layers give the nodes summaries, which edits must keep.
    if (seed % 2)
        add_bodies(run, &stage, 100, &(vcn_body_options){.layers = 2, .ignored_layers = 2});
    size_t shared_counts[3] = {0};
    for (size_t frame = 0; frame < 16; frame++) {
        gather(run, &stage, BODY_COUNT / 20);
        move_bodies(run, &stage, 20, MOTION_TELEPORT);
        replace_bodies(run, &stage, seed % 2 ? 5 : 0);
        if (frame % 3 == 2)
            trial_flush(run);
        else
            trial_update(run);
        for (size_t i = 0; i < run->world_count; i++)
            shared_counts[i] += shared_edit_count_of(run->subjects[i]->world);
    }
    // Under WASI a pool has only one thread.
    bool has_pool_threads = vcn_pool_tasks(run->subjects[1]->pool)->thread_count > 1;
    require(shared_counts[0] == 0 && (shared_counts[1] > 1000) == has_pool_threads &&
            shared_counts[2] > 1000);
    trial_destroy(run);
}

TEST(tree_edits_give_the_same_bytes_on_any_number_of_threads) {
    run_rounds(2, play_shared_edits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_with_any_ids_give_the_same_bytes_on_any_number_of_threads),
        cmocka_unit_test(tree_edits_give_the_same_bytes_on_any_number_of_threads),
    };
    return RUN_TESTS(tests);
}
