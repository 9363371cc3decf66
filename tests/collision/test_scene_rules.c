// What a scene refuses, what it costs in memory, and its large batches.
#include <math.h>
#include <stdlib.h>

#include "support/collision/placed.h"
#include "support/counting_allocator.h"
#include "support/manual_tasks.h"
#include "support/test.h"

static vcn_shape ball_at(float x) {
    return vcn_shape_ball((float[]){x, 0, 0}, 1);
}

// Balls 0 and 1, which touch.
static vcn_scene *two_balls(const vcn_scene_options *options) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(options, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, (vcn_shape[]){ball_at(0), ball_at(2)}, 2, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    return scene;
}

TEST(bad_options_are_refused) {
    vcn_scene *scene;
    vcn_error error;
    const vcn_scene_options bad[] = {
        {.margin = -1}, {.margin = NAN}, {.margin = INFINITY}, {.reserved[6] = 1}, {.max_pairs = SIZE_MAX}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require_error(vcn_scene_create(&bad[i], &scene, &error), &error, VCN_ERROR_ARGUMENT, 0);
    counting_allocator *allocator = counting_allocator_create();
    for (size_t granted = 0; granted < 2; granted++) {
        counting_allocator_refuse_after(allocator, granted);
        require_error(
            vcn_scene_create(&(vcn_scene_options){.allocator = &allocator->interface}, &scene, &error),
            &error, VCN_ERROR_MEMORY, 0);
        require(scene == NULL);
    }
    counting_allocator_destroy(allocator);
    require_error(vcn_scene_update(NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require(vcn_scene_pairs(NULL).count == 0);
    vcn_scene_destroy(NULL);
}

TEST(a_refused_batch_of_changes_leaves_no_trace) {
    vcn_scene *scene = two_balls(NULL);
    vcn_scene *wider = two_balls(&(vcn_scene_options){.margin = 1});
    uint64_t hash = vcn_world_hash(vcn_scene_world(scene));
    vcn_error error;
    const vcn_shape good[] = {ball_at(9), ball_at(9)};
    const vcn_shape bad[] = {ball_at(9), ball_at(NAN)};
    const vcn_transform uneven[] = {good[0].transform, vcn_transform_make(NULL, NULL, (float[]){1, 2, 1})};
    require_error(vcn_scene_add(scene, (uint32_t[]){5, 6}, bad, 2, NULL, &error), &error, VCN_ERROR_GEOMETRY,
                  1);
    require_error(vcn_scene_add(scene, (uint32_t[]){5, 5}, good, 2, NULL, &error), &error, VCN_ERROR_ID, 1);
    require_error(vcn_scene_add(scene, NULL, NULL, 2, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_scene_set_shapes(scene, NULL, bad, 2, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_scene_set_shapes(scene, (uint32_t[]){0, 5}, good, 2, &error), &error, VCN_ERROR_ID, 1);
    require_error(vcn_scene_move(scene, NULL, uneven, 2, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_scene_move(scene, (uint32_t[]){0, VCN_NO_ID}, uneven, 2, &error), &error, VCN_ERROR_ID,
                  1);
    require_error(vcn_scene_remove(scene, (uint32_t[]){0, 0}, 2, &error), &error, VCN_ERROR_ID, 1);
    require_error(vcn_scene_copy(scene, wider, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require(vcn_world_hash(vcn_scene_world(scene)) == hash);
    vcn_shape first;
    require_ok(vcn_scene_get_body(scene, 0, &first, NULL));
    require(first.transform.rows[0][3] == 0);
    vcn_scene_destroy(scene);
    vcn_scene_destroy(wider);
}

TEST(an_update_past_the_limit_keeps_what_queries_see) {
    vcn_scene *scene = two_balls(&(vcn_scene_options){.max_pairs = 1});
    vcn_shape between = vcn_shape_ball((float[]){1, 0, 0}, 3);
    require_ok(vcn_scene_add(scene, &(uint32_t){2}, &between, 1, NULL, NULL));
    vcn_error error;
    require_error(vcn_scene_update(scene, &error), &error, VCN_ERROR_LIMIT, 0);
    vcn_surface_hit hit;
    size_t count;
    require_ok(
        vcn_scene_cast_ray(scene, &(vcn_ray){{-5, 0, 0}, {1, 0, 0}, 0, INFINITY}, NULL, &hit, 1, &count));
    require(count == 1 && hit.id == 0 && hit.distance == 4 && vcn_scene_pairs(scene).count == 1);
    vcn_scene_destroy(scene);
}

// Falling ids are sparse at first, so the world stores them elsewhere, and moves them once they are dense.
TEST(shapes_follow_their_ids_as_those_become_dense) {
    enum { COUNT = 3000 };
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    for (uint32_t id = COUNT; id-- > 0;) {
        vcn_shape ball = ball_at(3 * (float)id);
        require_ok(vcn_scene_add(scene, &id, &ball, 1, NULL, NULL));
        if (id % 1000 == 0)
            require_ok(vcn_scene_flush(scene, NULL));
    }
    for (uint32_t id = 0; id < COUNT; id++) {
        vcn_surface_hit hit;
        size_t count;
        require_ok(vcn_scene_nearest(scene, &(vcn_ball){{3 * (float)id, 2, 0}, 1}, NULL, &hit, 1, &count));
        require(count == 1 && hit.id == id);
    }
    vcn_scene_destroy(scene);
}

static bool count_call(void *context, size_t query, uint32_t id) {
    *(size_t *)context += 1 + query + id;
    return true;
}

TEST(an_overlap_visits_only_real_overlaps_and_reports_a_short_buffer) {
    vcn_scene *scene = two_balls(NULL);
    vcn_shape in_both_boxes = vcn_shape_ball((float[]){0.9F, 0.9F, 0}, 0.3F);
    size_t sum = 0;
    size_t count;
    vcn_filter visitor = {.accept = count_call, .context = &sum};
    require(vcn_scene_overlap(scene, &in_both_boxes, &visitor, NULL, 0, &count) == VCN_ERROR_BUFFER);
    require(count == 1 && sum == 1);
    vcn_scene_destroy(scene);
}

TEST(bad_queries_are_refused) {
    vcn_scene *scene = two_balls(NULL);
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    const vcn_ray rays[] = {{.max_t = 1}, {.origin = {2e18F, 0, 0}, .max_t = 1}};
    const vcn_shape shapes[] = {ball_at(0), vcn_shape_mesh(NULL, NULL)};
    vcn_surface_hit hit;
    vcn_contact contact;
    size_t count;
    bool is_stopped;
    vcn_error error;
    require(vcn_scene_cast_ray(scene, &rays[1], NULL, &hit, 1, &count) == VCN_ERROR_GEOMETRY);
    require(vcn_scene_cast_ray(scene, rays, NULL, NULL, 1, &count) == VCN_ERROR_ARGUMENT);
    require(vcn_scene_blocks_ray(scene, rays, &(vcn_filter){.reserved[0] = 1}, &is_stopped) ==
            VCN_ERROR_ARGUMENT);
    require(vcn_scene_nearest(scene, &(vcn_ball){.radius = -1}, NULL, &hit, 1, &count) == VCN_ERROR_GEOMETRY);
    require(vcn_scene_contacts(scene, shapes, NAN, NULL, &contact, 1, &count) == VCN_ERROR_GEOMETRY);
    require(vcn_scene_sweep(NULL, &(vcn_sweep){.shape = shapes[0]}, NULL, &contact, &is_stopped) ==
            VCN_ERROR_ARGUMENT);
    require_error(vcn_scene_cast_ray_batch(scene, rays, 2, NULL, 0, 1, batch, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_scene_blocks_ray_batch(scene, rays, 1, NULL, 0, NULL, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_scene_overlap_batch(scene, shapes, 2, NULL, 0, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 1);
    require_error(vcn_scene_sweep_batch(scene, NULL, 1, NULL, 0, batch, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
    vcn_batch_destroy(batch);
    vcn_scene_destroy(scene);
}

static vcn_transform place_in_crowd(uint32_t id, size_t count, size_t frame) {
    rng random = {scramble(2, id)};
    vcn_transform transform = draw_transform(TRANSFORM_RIGID, 2 * cbrt((double)count), &random);
    transform.rows[0][3] += 0.05F * (float)((frame + id) % 2);
    return transform;
}

// One by one, so that the scene grows as it does in a game.
static vcn_scene *make_crowd(const vcn_scene_options *options, vcn_shape each, size_t count,
                             uint32_t spacing) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(options, &scene, NULL));
    for (uint32_t i = 0; i < count; i++) {
        each.transform = place_in_crowd(i * spacing, count, 0);
        require_ok(vcn_scene_add(scene, &(uint32_t){i * spacing}, &each, 1, NULL, NULL));
    }
    require_ok(vcn_scene_update(scene, NULL));
    return scene;
}

static void play_frame(vcn_scene *scene, size_t count, uint32_t spacing, size_t frame) {
    for (uint32_t i = 0; i < count; i++) {
        vcn_transform transform = place_in_crowd(i * spacing, count, frame);
        require_ok(vcn_scene_move(scene, &(uint32_t){i * spacing}, &transform, 1, NULL));
    }
    require_ok(vcn_scene_update(scene, NULL));
}

TEST(a_shape_costs_about_400_bytes_and_a_pair_48) {
    for (size_t count = 10000; count < 13000; count += 700) {
        for (uint32_t spacing = 1; spacing < 1000; spacing += 998) {
            counting_allocator *allocator = counting_allocator_create();
            vcn_scene *scene = make_crowd(&(vcn_scene_options){.allocator = &allocator->interface},
                                          ball_at(0), count, spacing);
            // While it begins to keep its pairs, it also holds what a search of everything took.
            for (size_t frame = 1; frame <= 8; frame++) {
                play_frame(scene, count, spacing, frame);
                set_context(CONTEXT_STEP, "frame %zu: %zu bytes each of %zu, ids %u apart", frame,
                            allocator->live_bytes / count, count, spacing);
                require(allocator->live_bytes <=
                        (frame < 3 ? 500 : 410) * count + 48 * vcn_scene_pairs(scene).count);
            }
            vcn_scene_destroy(scene);
            counting_allocator_destroy(allocator);
        }
    }
}

TEST(steady_frames_and_copies_allocate_nothing) {
    enum { COUNT = 500, WARM_UP = 12 };
    counting_allocator *allocator = counting_allocator_create();
    vcn_scene_options options = {.allocator = &allocator->interface};
    vcn_scene *scene = make_crowd(&options, ball_at(0), COUNT, 1);
    vcn_scene *saved = make_crowd(&options, ball_at(0), 1, 1);
    size_t warm_count = 0;
    for (size_t frame = 1; frame < 2 * (size_t)WARM_UP; frame++) {
        play_frame(scene, COUNT, 1, frame);
        require_ok(vcn_scene_copy(saved, scene, NULL));
        warm_count = frame <= WARM_UP ? allocator->request_count : warm_count;
    }
    require(allocator->request_count == warm_count && vcn_scene_pairs(saved).count > 0);
    vcn_scene_destroy(scene);
    vcn_scene_destroy(saved);
    counting_allocator_destroy(allocator);
}

static bool accept_by_position(void *context, size_t query, uint32_t id) {
    (void)context;
    return (query + id) % 3 != 0;
}

static bool accept_as_in_batch(void *context, size_t query, uint32_t id) {
    return accept_by_position(NULL, query + *(const size_t *)context, id);
}

static void require_batch_as_singles(const vcn_scene *scene, const vcn_ray *rays, size_t count,
                                     bool is_filtered, vcn_batch *batch) {
    const vcn_filter filter = {.accept = accept_by_position};
    bool *is_blocked = allocate_array(count, sizeof *is_blocked);
    require_ok(vcn_scene_cast_ray_batch(scene, rays, count, &filter, is_filtered, 1, batch, NULL));
    require_ok(vcn_scene_blocks_ray_batch(scene, rays, count, &filter, is_filtered, is_blocked, batch, NULL));
    vcn_surface_hit_lists lists = vcn_batch_surface_hits(batch);
    require(lists.offsets[count] > count / 4 && lists.offsets[count] < count);
    for (size_t i = 0; i < count; i++) {
        vcn_filter alone = {.accept = accept_as_in_batch, .context = &i};
        vcn_surface_hit hit;
        size_t found;
        require_ok(vcn_scene_cast_ray(scene, &rays[i], is_filtered ? &alone : NULL, &hit, 1, &found));
        require(found == lists.offsets[i + 1] - lists.offsets[i] && found == is_blocked[i]);
        require(same_bytes(&hit, lists.items + lists.offsets[i], found * sizeof hit));
    }
    free(is_blocked);
}

TEST(a_large_scene_gives_the_same_with_tasks_and_in_batches) {
    enum { COUNT = 5000, RAYS = 1500 };
    rng random = {3};
    shape_store store = {0};
    shape sphere = make_shape(SHAPE_BUMPY_SPHERE, 100, &random);
    vcn_shape each = vcn_shape_mesh(store_mesh(&store, &sphere), NULL);
    manual_tasks *tasks = manual_tasks_create(4, BACKGROUND_ABSENT, 1);
    vcn_scene *scenes[] = {make_crowd(NULL, each, COUNT, 1),
                           make_crowd(&(vcn_scene_options){.tasks = &tasks->interface}, each, COUNT, 1)};
    require(tasks->run_count > 0 && vcn_scene_pairs(scenes[0]).count > 100);
    require(vcn_world_hash(vcn_scene_world(scenes[0])) == vcn_world_hash(vcn_scene_world(scenes[1])));
    vcn_ray *rays = allocate_array(RAYS, sizeof *rays);
    for (uint32_t i = 0; i < RAYS; i++) {
        vcn_transform pose = place_in_crowd(COUNT + i, COUNT, 0);
        rays[i] = (vcn_ray){{pose.rows[0][3], pose.rows[1][3], pose.rows[2][3]},
                            {pose.rows[0][0], pose.rows[1][0], pose.rows[2][0]},
                            0,
                            INFINITY};
    }
    vcn_batch *batch;
    require_ok(vcn_batch_create(&(vcn_batch_options){.tasks = &tasks->interface}, &batch, NULL));
    for (size_t i = 0; i < 2; i++) {
        require_batch_as_singles(scenes[i], rays, RAYS, i == 1, batch);
        vcn_scene_destroy(scenes[i]);
    }
    vcn_batch_destroy(batch);
    manual_tasks_destroy(tasks);
    free(rays);
    shape_free(&sphere);
    shape_store_free(&store);
}

// Returns whether an allocation was refused.
static bool copy_and_regroup_with_refusal(const vcn_scene *source, size_t count, size_t granted) {
    counting_allocator *allocator = counting_allocator_create();
    vcn_scene *scene = two_balls(&(vcn_scene_options){.allocator = &allocator->interface});
    counting_allocator_refuse_after(allocator, granted);
    vcn_error error;
    vcn_status status = vcn_scene_copy(scene, source, &error);
    if (status != VCN_OK) {
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require(vcn_scene_pairs(scene).count == 1 &&
                vcn_scene_get_body(scene, 2, NULL, NULL) == VCN_ERROR_ID);
        require_ok(vcn_scene_copy(scene, source, NULL));
    }
    for (uint32_t id = 0; id < count; id++) {
        vcn_body_options options = {.group = id + 1};
        status = vcn_scene_set_body_options(scene, &id, 1, &options, &error);
        require_ok(vcn_scene_get_body(scene, id, NULL, &options));
        require(options.group == (status == VCN_OK ? id + 1 : 0));
        if (status != VCN_OK)
            require_error(status, &error, VCN_ERROR_MEMORY, 0);
    }
    bool was_refused = allocator->refusal_count > 0;
    counting_allocator_refuse_none(allocator);
    require_ok(vcn_scene_update(scene, NULL));
    vcn_pairs pairs = vcn_scene_pairs(scene), expected = vcn_scene_pairs(source);
    require(pairs.count == expected.count &&
            same_bytes(pairs.items, expected.items, pairs.count * sizeof(vcn_pair)));
    vcn_scene_destroy(scene);
    counting_allocator_destroy(allocator);
    return was_refused;
}

TEST(each_allocation_of_a_copy_and_of_new_options_may_fail) {
    enum { COUNT = 300 };
    vcn_scene *source = make_crowd(NULL, ball_at(0), COUNT, 1);
    size_t granted = 0;
    while (copy_and_regroup_with_refusal(source, COUNT, granted))
        granted++;
    require(granted > 2);
    vcn_scene_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_refused_batch_of_changes_leaves_no_trace),
        cmocka_unit_test(an_update_past_the_limit_keeps_what_queries_see),
        cmocka_unit_test(an_overlap_visits_only_real_overlaps_and_reports_a_short_buffer),
        cmocka_unit_test(shapes_follow_their_ids_as_those_become_dense),
        cmocka_unit_test(bad_queries_are_refused),
        cmocka_unit_test(a_shape_costs_about_400_bytes_and_a_pair_48),
        cmocka_unit_test(steady_frames_and_copies_allocate_nothing),
        cmocka_unit_test(a_large_scene_gives_the_same_with_tasks_and_in_batches),
        cmocka_unit_test(each_allocation_of_a_copy_and_of_new_options_may_fail),
    };
    return RUN_TESTS(tests);
}
