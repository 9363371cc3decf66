// A scene's batches of changes: shapes with options of their own, and moves that are shared among threads.
#include <math.h>
#include <stdlib.h>

#include <vicinal/collision_scene.h>

#include "support/counting_allocator.h"
#include "support/manual_tasks.h"
#include "support/test.h"
#include "support/world/boxes.h"
#include "support/world/compare.h"
#include "support/world/subject.h"

enum { SHAPE_COUNT = 1000, EARLY_COUNT = 100 };

typedef struct cast {
    rng random;
    uint32_t ids[SHAPE_COUNT];
    vcn_shape shapes[SHAPE_COUNT];
    vcn_body_options options[SHAPE_COUNT];
} cast;

static vcn_transform random_place(rng *random) {
    float position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = (float)random_between(random, -7, 7);
    return vcn_transform_make(position, NULL, NULL);
}

/// Odd seeds give scattered ids.
static cast *draw_cast(uint64_t seed) {
    cast *balls = allocate_array(1, sizeof *balls);
    balls->random.state = seed;
    for (uint32_t i = 0; i < SHAPE_COUNT; i++) {
        balls->ids[i] = seed % 2 ? i * 0x9E3779B1U : i;
        balls->shapes[i] = vcn_shape_ball((float[3]){0}, (float)random_between(&balls->random, 0.2, 0.9));
        balls->shapes[i].transform = random_place(&balls->random);
        balls->options[i] = random_body_options(&balls->random);
    }
    return balls;
}

static void add_singly(vcn_scene *scene, const cast *balls, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        require_ok(vcn_scene_add(scene, &balls->ids[i], &balls->shapes[i], 1, &balls->options[i], NULL));
}

static vcn_scene *start_scene(const cast *balls, vcn_scene_options options) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(&options, &scene, NULL));
    add_singly(scene, balls, 0, EARLY_COUNT);
    require_ok(vcn_scene_update(scene, NULL));
    return scene;
}

static vcn_status add_the_rest(vcn_scene *scene, const cast *balls, vcn_error *error) {
    return vcn_scene_add_each(scene, balls->ids + EARLY_COUNT, balls->shapes + EARLY_COUNT,
                              SHAPE_COUNT - EARLY_COUNT, balls->options + EARLY_COUNT, error);
}

static void require_same_scene(const vcn_scene *scene, const vcn_scene *other, const cast *balls) {
    require_sound(vcn_scene_world(scene));
    require_same_content(vcn_scene_world(scene), vcn_scene_world(other));
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        vcn_shape shape = {0}, other_shape = {0};
        require(vcn_scene_get_body(scene, balls->ids[i], &shape, NULL) ==
                vcn_scene_get_body(other, balls->ids[i], &other_shape, NULL));
        require(shape.radius == other_shape.radius &&
                same_bytes(&shape.transform, &other_shape.transform, sizeof shape.transform));
    }
}

static void update_alike(vcn_scene *scene, vcn_scene *other, const cast *balls) {
    require_same_scene(scene, other, balls);
    require_ok(vcn_scene_update(scene, NULL));
    require_ok(vcn_scene_update(other, NULL));
    require(vcn_scene_began(scene).count > 0);
    require_same_scene(scene, other, balls);
}

static void add_after_faults(uint64_t seed) {
    cast *balls = draw_cast(seed);
    vcn_scene *scene = start_scene(balls, (vcn_scene_options){.simd = varied_settings(0, seed).simd});
    vcn_scene *plain = start_scene(balls, (vcn_scene_options){0});
    size_t index = 1 + random_below(&balls->random, SHAPE_COUNT - EARLY_COUNT - 1), at = EARLY_COUNT + index;
    const vcn_status statuses[] = {VCN_ERROR_ID, VCN_ERROR_ID, VCN_ERROR_GEOMETRY, VCN_ERROR_ARGUMENT};
    cast *spoiled = allocate_array(1, sizeof *spoiled);
    for (size_t fault = 0; fault < COUNT_OF(statuses); fault++) {
        *spoiled = *balls;
        if (statuses[fault] == VCN_ERROR_ID)
            spoiled->ids[at] = balls->ids[fault ? at - 1 : 0];
        else if (statuses[fault] == VCN_ERROR_GEOMETRY)
            spoiled->shapes[at].radius = NAN;
        else
            spoiled->options[at].reserved[0] = 1;
        vcn_error error = {0};
        require_error(add_the_rest(scene, spoiled, &error), &error, statuses[fault], index);
        require_same_scene(scene, plain, balls);
    }
    require_ok(add_the_rest(scene, balls, NULL));
    add_singly(plain, balls, EARLY_COUNT, SHAPE_COUNT);
    update_alike(scene, plain, balls);
    vcn_scene_destroy(scene);
    vcn_scene_destroy(plain);
    free(spoiled);
    free(balls);
}

TEST(adding_each_names_a_faulty_item_and_otherwise_equals_single_adds) {
    run_rounds(6, add_after_faults);
}

static void add_without_memory(uint64_t seed) {
    cast *balls = draw_cast(seed);
    counting_allocator *allocator = counting_allocator_create();
    vcn_status status = VCN_ERROR_MEMORY;
    for (size_t granted = 0; status != VCN_OK; granted++) {
        vcn_scene *scene = start_scene(balls, (vcn_scene_options){.allocator = &allocator->interface});
        vcn_scene *plain = start_scene(balls, (vcn_scene_options){0});
        vcn_error error = {0};
        counting_allocator_refuse_after(allocator, granted);
        status = add_the_rest(scene, balls, &error);
        counting_allocator_refuse_none(allocator);
        require(status != VCN_OK || granted > 1);
        if (status != VCN_OK) {
            require_error(status, &error, VCN_ERROR_MEMORY, 0);
            require_same_scene(scene, plain, balls);
            require_ok(add_the_rest(scene, balls, NULL));
        }
        add_singly(plain, balls, EARLY_COUNT, SHAPE_COUNT);
        update_alike(scene, plain, balls);
        vcn_scene_destroy(scene);
        vcn_scene_destroy(plain);
    }
    counting_allocator_destroy(allocator);
    free(balls);
}

TEST(adding_each_changes_nothing_whichever_allocation_fails) {
    run_rounds(2, add_without_memory);
}

/// Some shapes come twice, and a batch may have more items than the scene has shapes.
static void move_alike(vcn_scene *scene, vcn_scene *plain, cast *balls, size_t count) {
    uint32_t *ids = allocate_array(count, sizeof *ids);
    vcn_transform *places = allocate_array(count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        ids[i] = balls->ids[random_below(&balls->random, SHAPE_COUNT)];
        places[i] = random_place(&balls->random);
    }
    size_t at = random_below(&balls->random, count);
    vcn_transform place = places[at];
    vcn_error error = {0};
    places[at].rows[0][0] = 2;
    require_error(vcn_scene_move(scene, ids, places, count, &error), &error, VCN_ERROR_GEOMETRY, at);
    require_same_scene(scene, plain, balls);
    places[at] = place;

    require_ok(vcn_scene_move(scene, ids, places, count, NULL));
    for (size_t i = 0; i < count; i++)
        require_ok(vcn_scene_move(plain, &ids[i], &places[i], 1, NULL));
    free(ids);
    free(places);
}

static void play_shared_moves(uint64_t seed) {
    cast *balls = draw_cast(seed);
    manual_tasks *manual = manual_tasks_create(16, BACKGROUND_ABSENT, seed);
    vcn_pool *pool;
    require_ok(vcn_pool_create(3, &pool, NULL));
    bool uses_pool = seed / 2 % 2;
    vcn_scene *scene = start_scene(
        balls, (vcn_scene_options){.simd = varied_settings(0, seed).simd,
                                   .tasks = uses_pool ? vcn_pool_tasks(pool) : &manual->interface});
    vcn_scene *plain = start_scene(balls, (vcn_scene_options){0});
    require_ok(add_the_rest(scene, balls, NULL));
    require_ok(add_the_rest(plain, balls, NULL));
    for (size_t frame = 0; frame < 4; frame++) {
        size_t steps = manual->run_count;
        move_alike(scene, plain, balls, frame % 2 ? 3 * SHAPE_COUNT : SHAPE_COUNT);
        require(uses_pool || manual->run_count > steps);
        update_alike(scene, plain, balls);
    }
    vcn_scene_destroy(scene);
    vcn_scene_destroy(plain);
    vcn_pool_destroy(pool);
    manual_tasks_destroy(manual);
    free(balls);
}

TEST(moves_with_any_ids_on_threads_equal_single_moves) {
    run_rounds(4, play_shared_moves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adding_each_names_a_faulty_item_and_otherwise_equals_single_adds),
        cmocka_unit_test(adding_each_changes_nothing_whichever_allocation_fails),
        cmocka_unit_test(moves_with_any_ids_on_threads_equal_single_moves),
    };
    return RUN_TESTS(tests);
}
