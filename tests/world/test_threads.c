// Many threads read one world at once, and worlds on different threads share one pool.
#include <stdlib.h>

#include "base/float_guard.h"
#include "support/threads.h"
#include "support/world/actions.h"
#include "support/world/random_query.h"

static bool count_region(void *context, const vcn_region *region) {
    *(size_t *)context += region->count;
    return true;
}

/// Makes every call that takes a const world.
static void read_world(void *argument, size_t thread) {
    const trial *run = argument;
    const subject *tested = run->subjects[thread % run->world_count];
    const vcn_world *world = tested->world;
    rng random = {thread};
    vcn_batch *batch = NULL;
    require_ok(vcn_batch_create(&(vcn_batch_options){.tasks = vcn_pool_tasks(tested->pool)}, &batch, NULL));
    for (query_kind kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        query queries[300];
        for (size_t i = 0; i < COUNT_OF(queries); i++)
            queries[i] = random_query(kind, &run->oracle.visible, &random);
        query_batch questions = {queries, COUNT_OF(queries), .max_hits = 4};
        require_ok(ask_world_batch(world, &questions, batch, NULL));
        for (size_t i = 0; i < COUNT_OF(queries); i += 30) {
            answer expected = ask_model(&run->oracle, &queries[i], NULL, 0, questions.max_hits);
            answer single = ask_world(world, &queries[i], NULL,
                                      query_gives_hits(kind) ? questions.max_hits : expected.count);
            answer batched = read_batch(batch, &questions, i);
            require_same_answer(single, expected);
            require_same_answer(batched, expected);
            free(expected.items);
            free(single.items);
            free(batched.items);
        }
    }
    vcn_batch_destroy(batch);

    vcn_world *copy = NULL;
    require_ok(vcn_world_create(NULL, &copy, NULL));
    require_ok(vcn_world_copy(copy, world, NULL));
    require_same_content(copy, world);
    vcn_world_destroy(copy);

    size_t region_items = 0;
    vcn_world_walk(world, count_region, &region_items);
    require(region_items >= run->oracle.visible.count);
    compare_bodies(world, &run->oracle, &random);
    compare_lists(lists_of(world), &run->oracle);
}

// The threads come first after each change, so that anything a world puts off until a query would be a race.
TEST(any_number_of_threads_may_read_a_world_at_once) {
    const settings pooled[] = {{VCN_METHOD_HASH, .thread_count = 2, .uses_pool = true},
                               {VCN_METHOD_TREE, .thread_count = 3, .uses_pool = true}};
    scene stage = {.body_count = 6000, .layout = LAYOUT_MIXED_SIZES};
    trial *run = trial_create(&(trial_options){.world_count = COUNT_OF(pooled), .settings = pooled});
    add_bodies(run, &stage, 4200, &static_body);
    add_bodies(run, &stage, 1000, NULL);
    trial_update(run);
    run_on_threads(6, read_world, run);

    add_bodies(run, &stage, 1500, &static_body);
    move_bodies(run, &stage, 100, MOTION_TELEPORT);
    trial_update(run);
    move_bodies(run, &stage, 100, MOTION_FAST);
    run_on_threads(6, read_world, run);
    trial_destroy(run);
}

enum { PLAYER_COUNT = 3 };

typedef struct game {
    const vcn_tasks *tasks;
    uint64_t hashes[PLAYER_COUNT];
} game;

static void play_alone(void *argument, size_t player) {
    VCNI_GUARD_FLOATS_VOID(play_alone(argument, player));
    game *shared = argument;
    scene stage = {.body_count = 16000};
    uint32_t *ids = scene_new_ids(&stage, &(body_set){0}, stage.body_count);
    vcn_box *boxes = scene_boxes(&stage, stage.body_count);
    vcn_world *world = NULL;
    require_ok(
        vcn_world_create(&(vcn_world_options){.method = player, .tasks = shared->tasks}, &world, NULL));
    require_ok(vcn_world_add(world, NULL, boxes, 9000, NULL, NULL));
    require_ok(vcn_world_add(world, ids + 9000, boxes + 9000, 5000, &static_body, NULL));
    for (int frame = 0; frame < 6; frame++) {
        if (frame == 2)
            require_ok(vcn_world_add(world, ids + 14000, boxes + 14000, 2000, &static_body, NULL));
        for (uint32_t id = 0; id < 9000; id++)
            boxes[id] = scene_moved_box(&stage, id, &boxes[id], MOTION_FAST);
        require_ok(vcn_world_move(world, NULL, boxes, 9000, NULL));
        require_ok(vcn_world_update(world, NULL));
    }
    shared->hashes[player] = vcn_world_hash(world);
    vcn_world_destroy(world);
    free(ids);
    free(boxes);
}

TEST(worlds_that_share_a_pool_stay_in_lockstep_with_one_that_has_no_threads) {
    game unthreaded = {0};
    play_alone(&unthreaded, 0);

    vcn_pool *pool = NULL;
    require_ok(vcn_pool_create(3, &pool, NULL));
    game on_threads = {.tasks = vcn_pool_tasks(pool)}, in_tasks = on_threads;
    run_on_threads(PLAYER_COUNT, play_alone, &on_threads);
    in_tasks.tasks->run(in_tasks.tasks->context, play_alone, &in_tasks, PLAYER_COUNT);
    vcn_pool_destroy(pool);
    for (size_t player = 0; player < PLAYER_COUNT; player++) {
        assert_int_equal(on_threads.hashes[player], unthreaded.hashes[0]);
        assert_int_equal(in_tasks.hashes[player], unthreaded.hashes[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_may_read_a_world_at_once),
        cmocka_unit_test(worlds_that_share_a_pool_stay_in_lockstep_with_one_that_has_no_threads),
    };
    return RUN_TESTS(tests);
}
