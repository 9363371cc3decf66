// The rules of sensors and of excluded pairs, and a large set of those against a table.
#include <stdlib.h>

#include "support/counting_allocator.h"
#include "support/random.h"
#include "support/test.h"

static const vcn_pair PAIR = {0, 1};

// All of the balls overlap.
static vcn_scene *create_balls(size_t count, const vcn_allocator *allocator) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.allocator = allocator, .keeps_manifolds = true}, &scene,
                                NULL));
    for (uint32_t id = 0; id < count; id++) {
        vcn_shape ball = vcn_shape_ball((const float[]){(float)id / (float)count, 0, 0}, 1);
        require_ok(vcn_scene_add(scene, &id, &ball, 1, NULL, NULL));
    }
    return scene;
}

static void require_update(vcn_scene *scene, size_t began, size_t ended, size_t manifolds) {
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_began(scene).count == began && vcn_scene_ended(scene).count == ended);
    require(vcn_scene_pair_manifolds(scene, 0, 1).count == manifolds);
}

TEST(excluding_ends_a_pair_and_including_begins_it) {
    for (int rests = 0; rests < 2; rests++) {
        vcn_scene *scene = create_balls(2, NULL);
        require_update(scene, 1, 0, 1);
        if (rests)
            require_update(scene, 0, 0, 1);
        require_ok(vcn_scene_exclude_pairs(scene, (const vcn_pair[]){{1, 0}, {0, 1}}, 2, NULL));
        require(vcn_scene_pairs(scene).count == 1);
        require_update(scene, 0, 1, 0);
        require_ok(vcn_scene_include_pairs(scene, &PAIR, 1, NULL));
        require_update(scene, 1, 0, 1);

        // Undone before an update, it leaves no trace.
        vcn_scene_manifolds(scene).items->points->carried[0] = 7;
        require_ok(vcn_scene_exclude_pairs(scene, &PAIR, 1, NULL));
        require_ok(vcn_scene_flush(scene, NULL));
        require_ok(vcn_scene_include_pairs(scene, &PAIR, 1, NULL));
        require_update(scene, 0, 0, 1);
        require(vcn_scene_manifolds(scene).items->points->carried[0] == 7);
        vcn_scene_destroy(scene);
    }
}

TEST(a_sensor_keeps_its_pairs_and_loses_its_manifolds) {
    vcn_scene *scene = create_balls(2, NULL);
    vcn_shape ball = vcn_shape_ball(NULL, 2);
    require_update(scene, 1, 0, 1);
    require_ok(vcn_scene_set_sensors(scene, NULL, 1, true, NULL));
    require_update(scene, 0, 0, 0);
    require_ok(vcn_scene_set_shapes(scene, NULL, &ball, 1, NULL));
    require_ok(vcn_scene_move(scene, NULL, &ball.transform, 1, NULL));
    require_update(scene, 0, 0, 0);
    require_ok(vcn_scene_set_sensors(scene, NULL, 1, false, NULL));
    require_update(scene, 0, 0, 1);
    vcn_scene_destroy(scene);
}

TEST(a_bad_batch_changes_nothing) {
    vcn_scene *scene = create_balls(2, NULL);
    vcn_error error;
    const vcn_pair bad[][2] = {{{0, 1}, {1, 2}}, {{0, 1}, {1, 1}}, {{0, 1}, {VCN_NO_ID, 1}}};
    uint64_t hash = vcn_scene_hash(scene, NULL);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        require_error(vcn_scene_exclude_pairs(scene, bad[i], 2, &error), &error, VCN_ERROR_ID, 1);
        require_error(vcn_scene_include_pairs(scene, bad[i], 2, &error), &error, VCN_ERROR_ID, 1);
    }
    require_error(vcn_scene_set_sensors(scene, NULL, 3, true, &error), &error, VCN_ERROR_ID, 2);
    require_error(vcn_scene_exclude_pairs(scene, NULL, 1, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_scene_set_sensors(NULL, NULL, 0, true, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require(vcn_scene_hash(scene, NULL) == hash);
    require(!vcn_scene_is_excluded(NULL, 0, 1) && !vcn_scene_is_sensor(NULL, 0));
    vcn_scene_destroy(scene);
}

enum { CROWD = 150, MOST_PAIRS = 2000 };

static void change_pairs(vcn_scene *scene, bool excluded[CROWD][CROWD], counting_allocator *allocator,
                         rng *random) {
    vcn_pair pairs[MOST_PAIRS];
    size_t count = random_below(random, MOST_PAIRS);
    bool excludes = !random_one_in(random, 3);
    for (size_t i = 0; i < count; i++) {
        uint32_t a = pairs[i].a = (uint32_t)random_below(random, CROWD);
        uint32_t b = pairs[i].b = (a + 1 + (uint32_t)random_below(random, CROWD - 1)) % CROWD;
        excluded[a][b] = excluded[b][a] = excludes;
    }
    uint64_t hash = vcn_scene_hash(scene, NULL);
    for (size_t granted = 0;; granted++) {
        counting_allocator_refuse_after(allocator, granted);
        vcn_status status =
            (excludes ? vcn_scene_exclude_pairs : vcn_scene_include_pairs)(scene, pairs, count, NULL);
        counting_allocator_refuse_none(allocator);
        if (status == VCN_OK)
            return;
        require(excludes && status == VCN_ERROR_MEMORY && vcn_scene_hash(scene, NULL) == hash);
    }
}

static void crowd_round(uint64_t seed) {
    rng random = {seed};
    counting_allocator *allocator = counting_allocator_create();
    vcn_scene *scene = create_balls(CROWD, &allocator->interface);
    bool(*excluded)[CROWD] = allocate_array(CROWD, sizeof *excluded);
    for (int step = 0; step < 30; step++) {
        change_pairs(scene, excluded, allocator, &random);
        for (int i = 0; i < 5; i++) {
            uint32_t id = (uint32_t)random_below(&random, CROWD);
            vcn_shape ball;
            require_ok(vcn_scene_get_body(scene, id, &ball, NULL));
            require_ok(vcn_scene_remove(scene, &id, 1, NULL));
            require_ok(vcn_scene_add(scene, &id, &ball, 1, NULL, NULL));
            for (size_t other = 0; other < CROWD; other++)
                excluded[id][other] = excluded[other][id] = false;
        }
        for (uint32_t i = 0; i < CROWD * CROWD; i++)
            require(vcn_scene_is_excluded(scene, i / CROWD, i % CROWD) == excluded[i / CROWD][i % CROWD]);
    }
    require_ok(vcn_scene_update(scene, NULL));
    vcn_pairs pairs = vcn_scene_pairs(scene);
    size_t at = 0;
    for (uint32_t a = 0; a < CROWD; a++)
        for (uint32_t b = a + 1; b < CROWD; b++)
            require(excluded[a][b] ||
                    (at < pairs.count && pairs.items[at].a == a && pairs.items[at++].b == b));
    require(at == pairs.count);
    free(excluded);
    vcn_scene_destroy(scene);
    counting_allocator_destroy(allocator);
}

TEST(thousands_of_excluded_pairs_follow_a_table) {
    run_rounds(3, crowd_round);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(excluding_ends_a_pair_and_including_begins_it),
                                       cmocka_unit_test(a_sensor_keeps_its_pairs_and_loses_its_manifolds),
                                       cmocka_unit_test(a_bad_batch_changes_nothing),
                                       cmocka_unit_test(thousands_of_excluded_pairs_follow_a_table)};
    return RUN_TESTS(tests);
}
