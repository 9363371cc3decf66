// Numbers that flush-to-zero would take for 0, and arithmetic that would trap, with their right answers.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "floats.h"
#include "support/test.h"

static const vcn_range ABOVE_ZERO = {0, 10, .excludes_min = true};

TEST(a_range_that_excludes_0_leaves_out_the_point_at_0) {
    const double wide[] = {0, 1, 2};
    const float narrow[] = {0, 1, 2};
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        vcn_kd_tree_options options = {.dimensions = 1,
                                       .precision = is_wide ? VCN_PRECISION_DOUBLE : VCN_PRECISION_FLOAT};
        vcn_kd_tree *tree = NULL;
        size_t count;
        require_ok(vcn_kd_tree_create(&options, &tree, NULL));
        require_ok(vcn_kd_tree_add(tree, NULL, is_wide ? (const void *)wide : narrow, 0, 3, NULL));
        require_ok(vcn_kd_tree_count_range(tree, &ABOVE_ZERO, NULL, &count));
        assert_int_equal(count, 2);
        vcn_kd_tree_destroy(tree);
    }
}

TEST(a_range_that_excludes_0_leaves_out_the_interval_at_0) {
    const vcn_interval intervals[] = {{0, 0}, {1, 1}, {2, 2}};
    vcn_interval_tree *tree = NULL;
    size_t count;
    require_ok(vcn_interval_tree_create(NULL, &tree, NULL));
    require_ok(vcn_interval_tree_add(tree, NULL, intervals, 3, NULL));
    require_ok(vcn_interval_tree_count_range(tree, &ABOVE_ZERO, NULL, &count));
    assert_int_equal(count, 2);
    vcn_interval_tree_destroy(tree);
}

TEST(rectangles_a_subnormal_gap_away_are_at_that_distance) {
    const vcn_rect rects[] = {{{3 * DBL_TRUE_MIN, 4 * DBL_TRUE_MIN}, {1, 1}}, {{-1, 0}, {-DBL_TRUE_MIN, 0}}};
    vcn_r_tree *tree = NULL;
    vcn_r_reader *reader = NULL;
    vcn_neighbor found[2];
    size_t count;
    require_ok(vcn_r_tree_create(NULL, &tree, NULL));
    require_ok(vcn_r_tree_add(tree, NULL, rects, 2, NULL));
    require_ok(vcn_r_reader_create(tree, NULL, &reader, NULL));
    require_ok(vcn_r_reader_window(reader, &(vcn_rect){{0}, {0}}, VCN_RELATION_INTERSECTS, NULL, NULL, 0,
                                   &count, NULL));
    require_ok(vcn_r_reader_nearest(reader, (const double[]){0, 0}, INFINITY, NULL, found, 2, &count, NULL));
    require(count == 2 && found[0].id == 1 && found[0].distance == DBL_TRUE_MIN);
    require(found[1].distance == 5 * DBL_TRUE_MIN);
    vcn_r_reader_destroy(reader);
    vcn_r_tree_destroy(tree);
}

// Along an axis, so the other two divide by zero.
TEST(a_ray_passes_a_subnormal_gap_from_a_triangle) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    vcn_mesh *mesh = NULL;
    require_ok(vcn_mesh_create(&(vcn_mesh_data){.positions = corners, .vertex_count = 3, .triangle_count = 1},
                               NULL, &mesh, NULL));
    for (int hits = 0; hits < 2; hits++) {
        vcn_ray ray = {.origin = {hits ? FLT_TRUE_MIN : -FLT_TRUE_MIN, 0.5F, 1},
                       .direction = {0, 0, -1},
                       .max_t = INFINITY};
        bool is_blocked;
        require_ok(vcn_mesh_blocks_ray(mesh, &ray, NULL, &is_blocked));
        assert_int_equal(is_blocked, hits);
    }
    vcn_mesh_destroy(mesh);
}

TEST(nan_is_refused_without_a_signal) {
    vcn_shape ball = vcn_shape_ball(NULL, NAN);
    require(vcn_shape_check(&ball, NULL) == VCN_ERROR_GEOMETRY);
}

// As a job system whose threads all have the host's environment.
static void run_as_host(void *run_count, vcn_task_fn *task, void *argument, size_t count) {
    ++*(size_t *)run_count;
    uint64_t before = swap_in_hostile_floats();
    for (size_t i = 0; i < count; i++)
        task(argument, i);
    swap_out_hostile_floats(before, "A task");
}

static bool accept_in_default_environment(void *context, size_t query, uint32_t id) {
    (void)context, (void)query, (void)id;
    volatile float tiny = FLT_TRUE_MIN;
    volatile float one = 1;
    return tiny + tiny == 2 * FLT_TRUE_MIN && one + 0x1p-30F == 1 && one - 0x1p-30F == 1;
}

TEST(tasks_and_callbacks_have_the_default_environment_on_the_hosts_threads) {
    enum { COUNT = 2000 };
    vcn_box *boxes = allocate_array(COUNT, sizeof *boxes);
    for (size_t i = 0; i < COUNT; i++)
        boxes[i].min[0] = boxes[i].max[0] = (float)i * FLT_TRUE_MIN;
    size_t run_count = 0;
    vcn_tasks tasks = {.run = run_as_host, .context = &run_count, .thread_count = 4};
    vcn_bvh *bvh = NULL;
    vcn_batch *batch = NULL;
    require_ok(vcn_bvh_create(boxes, 0, COUNT, &(vcn_bvh_options){.tasks = &tasks}, &bvh, NULL));
    require_ok(vcn_batch_create(&(vcn_batch_options){.tasks = &tasks}, &batch, NULL));
    vcn_filter filter = {.accept = accept_in_default_environment};
    require_ok(vcn_bvh_overlap_box_batch(bvh, boxes, COUNT, &filter, 1, batch, NULL));
    vcn_id_lists lists = vcn_batch_ids(batch);
    require(run_count > 0);
    for (size_t i = 0; i < COUNT; i++)
        require(lists.offsets[i + 1] == i + 1 && lists.items[i] == i);
    vcn_batch_destroy(batch);
    vcn_bvh_destroy(bvh);
    free(boxes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_that_excludes_0_leaves_out_the_point_at_0),
        cmocka_unit_test(a_range_that_excludes_0_leaves_out_the_interval_at_0),
        cmocka_unit_test(rectangles_a_subnormal_gap_away_are_at_that_distance),
        cmocka_unit_test(a_ray_passes_a_subnormal_gap_from_a_triangle),
        cmocka_unit_test(nan_is_refused_without_a_signal),
        cmocka_unit_test(tasks_and_callbacks_have_the_default_environment_on_the_hosts_threads),
    };
    return RUN_TESTS(tests);
}
