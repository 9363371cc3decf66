// A kd-tree on copies, sorted points, bad input, a refusing allocator and damaged bytes, and its memory.
#include <math.h>
#include <stdlib.h>

#include "support/bvh/saved.h"
#include "support/index/kd_model.h"
#include "support/threads.h"

static kd_model model_of(unsigned dimensions, kd_style style, uint32_t id_step, size_t capacity) {
    kd_model model = {
        .options = {.dimensions = dimensions}, .style = style, .id_step = id_step, .capacity = capacity};
    kd_model_start(&model);
    return model;
}

static bool count_call(void *context, size_t query, uint32_t id) {
    (void)query;
    (void)id;
    ++*(size_t *)context;
    return true;
}

static void search_copies(void *argument, size_t thread) {
    (void)argument;
    (void)thread;
    size_t total = 200000, count, calls = 0;
    float *points = allocate_array(total, 3 * sizeof *points);
    uint32_t *ids = random_order(&(rng){1}, total);
    vcn_kd_tree *tree;
    require_ok(vcn_kd_tree_create(NULL, &tree, NULL));
    require_ok(vcn_kd_tree_add(tree, ids, points, 0, total, NULL));
    vcn_neighbor found[60];
    // Were ties not pruned, this would measure 4e10 distances.
    for (size_t i = 0; i < scaled_down(total); i++) {
        require_ok(vcn_kd_tree_nearest(tree, &points[3 * i], INFINITY, NULL, found, 1, &count));
        require(count == 1 && found[0].id == 0 && found[0].distance == 0);
    }
    require_ok(vcn_kd_tree_remove(tree, NULL, 5, NULL));
    vcn_filter counter = {.accept = count_call, .context = &calls};
    require_ok(vcn_kd_tree_nearest(tree, (float[]){3, 4, 0}, 5, &counter, found, COUNT_OF(found), &count));
    require(count == COUNT_OF(found) && calls < 1000);
    for (size_t i = 0; i < count; i++)
        require(found[i].id == 5 + i && found[i].distance == 5);
    vcn_kd_tree_destroy(tree);
    free(points);
    free(ids);
}

TEST(copies_of_one_point_need_little_stack_and_go_by_id) {
    run_on_threads(1, search_copies, NULL);
}

TEST(a_search_among_copies_of_several_points_meets_the_lowest_ids_first) {
    kd_model model = model_of(1, KD_LATTICE, 1, 50000);
    require_ok(kd_model_change(&model, KD_ADD, model.capacity, NULL));
    size_t count, calls = 0;
    vcn_filter counter = {.accept = count_call, .context = &calls};
    vcn_neighbor found[40];
    for (int x = -3; x <= 3; x++)
        require_ok(vcn_kd_tree_nearest(model.tree, &(float){(float)x}, INFINITY, &counter, found,
                                       COUNT_OF(found), &count));
    set_context(CONTEXT_STEP, "%zu calls", calls);
    require(calls < 7 * 3 * COUNT_OF(found));
    kd_model_destroy(&model);
}

typedef struct probe {
    double x;
    size_t node_count, point_count;
} probe;

static bool count_nodes_over(void *context, const vcn_index_node *node) {
    probe *at = context;
    at->node_count += node->min[0] <= at->x && at->x <= node->max[0];
    at->point_count += node->is_leaf ? node->count : 0;
    return true;
}

TEST(points_added_in_sorted_order_give_a_shallow_tree) {
    kd_model model = model_of(2, KD_SORTED, 1, 10000);
    while (model.count < model.capacity)
        require_ok(kd_model_change(&model, KD_ADD, 1, NULL));
    kd_model_validate(&model);
    kd_model_ask(&model, 3, NULL);
    require(vcn_kd_tree_get_stats(model.tree).height == 4); // 32 points in a leaf, and 8 children in a node.
    for (size_t x = 0; x < 2 * model.count; x += 998) {
        probe at = {.x = (double)x};
        vcn_kd_tree_walk(model.tree, count_nodes_over, &at);
        require(at.node_count > 0 && at.node_count <= 4 && at.point_count == model.count);
    }
    kd_model_destroy(&model);
}

TEST(a_bad_coordinate_is_refused_by_position) {
    size_t total = 1000000, at = 765432, count;
    double *points = allocate_array(total, sizeof *points);
    vcn_kd_tree *tree;
    vcn_batch *batch;
    vcn_error error;
    require_ok(vcn_kd_tree_create(&(vcn_kd_tree_options){.dimensions = 1, .precision = VCN_PRECISION_DOUBLE},
                                  &tree, NULL));
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    const double bad[] = {NAN, INFINITY, -2 * VCN_INDEX_MAX_COORDINATE};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        points[at] = bad[i];
        require_error(vcn_kd_tree_add(tree, NULL, points, 0, total, &error), &error, VCN_ERROR_GEOMETRY, at);
        require_error(vcn_kd_tree_move(tree, NULL, &points[at - 1], 0, 2, &error), &error, VCN_ERROR_GEOMETRY,
                      1);
        require_error(vcn_kd_tree_nearest_batch(tree, &points[at - 1], 0, 2, 1, NULL, 0, 1, batch, &error),
                      &error, VCN_ERROR_GEOMETRY, 1);
        require(vcn_kd_tree_overlap_ball(tree, &bad[i], 1, NULL, NULL, 0, &count) == VCN_ERROR_GEOMETRY);
    }
    require(vcn_kd_tree_overlap_ball(tree, points, NAN, NULL, NULL, 0, &count) == VCN_ERROR_GEOMETRY);
    const vcn_range ranges[] = {{.max = 1}, {.min = 1}, {.max = NAN}};
    require_error(vcn_kd_tree_overlap_range_batch(tree, ranges, 2, NULL, 0, batch, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require(vcn_kd_tree_count_range(tree, &ranges[2], NULL, &count) == VCN_ERROR_GEOMETRY);
    require_error(vcn_kd_tree_add(tree, NULL, points, 12, 1, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require(vcn_kd_tree_get_stats(tree).item_count == 0);
    vcn_batch_destroy(batch);
    vcn_kd_tree_destroy(tree);
    free(points);
}

TEST(a_bad_id_changes_nothing) {
    const float points[6] = {0};
    for (uint32_t id_step = 1; id_step <= 1000; id_step *= 1000) {
        kd_model model = model_of(3, KD_UNIFORM, id_step, 100);
        require_ok(kd_model_change(&model, KD_ADD, 90, NULL));
        uint32_t present = model.order[0] * id_step, absent = model.order[90] * id_step;
        const uint32_t to_remove[][2] = {{present, absent}, {present, VCN_NO_ID}, {present, present}};
        const uint32_t to_add[][2] = {{absent, present}, {absent, absent}, {absent, VCN_NO_ID}};
        vcn_error error;
        for (size_t i = 0; i < COUNT_OF(to_add); i++) {
            require_error(vcn_kd_tree_remove(model.tree, to_remove[i], 2, &error), &error, VCN_ERROR_ID, 1);
            require_error(vcn_kd_tree_move(model.tree, to_remove[i % 2], points, 0, 2, &error), &error,
                          VCN_ERROR_ID, 1);
            require_error(vcn_kd_tree_add(model.tree, to_add[i], points, 0, 2, &error), &error, VCN_ERROR_ID,
                          1);
            kd_model_validate(&model);
        }
        kd_model_destroy(&model);
    }
}

// Refuses each request of a change in turn. A removal succeeds all the same, and so may a move.
static size_t count_failures(kd_model *model, kd_change change, size_t count) {
    for (size_t granted = 0;; granted++) {
        vcn_error error;
        counting_allocator_refuse_after(model->allocator,
                                        granted + (change == KD_REMOVE ? model->count % 3 : 0));
        vcn_status status = kd_model_change(model, change, count, &error);
        counting_allocator_refuse_none(model->allocator);
        kd_model_validate(model);
        if (status == VCN_OK)
            return granted;
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
    }
}

TEST(a_refused_allocation_changes_nothing) {
    for (uint32_t id_step = 1; id_step <= 1000; id_step *= 1000) {
        kd_model model = model_of(3, KD_UNIFORM, id_step, 1000);
        vcn_kd_tree *other;
        counting_allocator_refuse_after(model.allocator, 0);
        require(vcn_kd_tree_create(&model.options, &other, NULL) == VCN_ERROR_MEMORY && !other);
        require(count_failures(&model, KD_ADD, 600) == 3);
        for (size_t step = 0; model.count < model.capacity; step++)
            count_failures(&model, KD_ADD, step % 20);
        require(count_failures(&model, KD_MOVE, 300) == 2);
        kd_model_ask(&model, 3, NULL);
        while (model.count)
            require(count_failures(&model, KD_REMOVE, 50) == 0);
        kd_model_destroy(&model);
    }
}

TEST(a_cursor_outlives_a_refusal_but_not_a_change) {
    kd_model model = model_of(1, KD_SORTED, 1, 300);
    require_ok(kd_model_change(&model, KD_ADD, 300, NULL));
    vcn_kd_cursor *cursor;
    vcn_error error;
    vcn_neighbor found;
    bool is_found;
    counting_allocator_refuse_after(model.allocator, 0);
    require_error(
        vcn_kd_cursor_create(&(vcn_kd_cursor_options){.allocator = model.options.allocator}, &cursor, &error),
        &error, VCN_ERROR_MEMORY, 0);
    require_ok(
        vcn_kd_cursor_create(&(vcn_kd_cursor_options){.allocator = model.options.allocator}, &cursor, NULL));
    require_error(vcn_kd_cursor_next(cursor, &found, &is_found, &error), &error, VCN_ERROR_ARGUMENT, 0);
    counting_allocator_refuse_after(model.allocator, 0);
    require_error(vcn_kd_cursor_start(cursor, model.tree, &(float){0}, INFINITY, NULL, &error), &error,
                  VCN_ERROR_MEMORY, 0);
    require_ok(vcn_kd_cursor_start(cursor, model.tree, &(float){0}, INFINITY, NULL, NULL));
    counting_allocator_refuse_after(model.allocator, 0);
    require_error(vcn_kd_cursor_next(cursor, &found, &is_found, &error), &error, VCN_ERROR_MEMORY, 0);
    for (size_t i = 0; i < model.count; i++) {
        require_ok(vcn_kd_cursor_next(cursor, &found, &is_found, NULL));
        require(is_found && found.id == model.order[i] && found.distance == (double)i);
    }
    require_ok(kd_model_change(&model, KD_MOVE, 1, NULL));
    require_error(vcn_kd_cursor_next(cursor, &found, &is_found, &error), &error, VCN_ERROR_ARGUMENT, 0);
    vcn_kd_cursor_destroy(cursor);
    kd_model_destroy(&model);
}

static void change_within_bound(kd_model *model, kd_change change, size_t count) {
    require_ok(kd_model_change(model, change, count, NULL));
    size_t content = model->count * (model->options.dimensions * sizeof(float) + sizeof(uint32_t));
    set_context(CONTEXT_STEP, "%zu bytes for %zu, ids %u apart", model->allocator->live_bytes, content,
                model->id_step);
    require(model->allocator->live_bytes <= 2 * content + 4096);
}

TEST(memory_stays_within_twice_the_content) {
    for (uint32_t id_step = 1; id_step <= 1000; id_step *= 1000) {
        kd_model model = model_of(3, KD_UNIFORM, id_step, scaled_down(30000));
        while (model.count < model.capacity)
            change_within_bound(&model, KD_ADD, 500);
        for (int step = 0; step < 20; step++)
            change_within_bound(&model, KD_MOVE, 200);
        while (model.count)
            change_within_bound(&model, KD_REMOVE, 50);
        kd_model_destroy(&model);
    }
}

// The file holds 41 points of two floats: (i, -i / 2) with the id 1000 i, for i from 0 to 40.
static const char sample_file[] = "kd-tree-format-1.bin";

TEST(the_file_of_version_1_loads_once_no_allocation_is_refused) {
    byte_array saved = read_test_data(sample_file);
    counting_allocator *allocator = counting_allocator_create();
    vcn_kd_tree_options options = {.allocator = &allocator->interface};
    vcn_kd_tree *tree = NULL;
    for (size_t granted = 0; !tree; granted++) {
        vcn_error error;
        counting_allocator_refuse_after(allocator, granted);
        vcn_status status = vcn_kd_tree_load(saved.bytes, saved.size, &options, &tree, &error);
        if (allocator->refusal_count > granted) {
            require_error(status, &error, VCN_ERROR_MEMORY, 0);
            require(!tree && allocator->live_bytes == 0);
        } else {
            require(status == VCN_OK && tree && granted > 0);
        }
    }
    require(vcn_kd_tree_get_stats(tree).item_count == 41 && vcn_kd_tree_get_options(tree).dimensions == 2);
    for (uint32_t i = 0; i <= 40; i++) {
        float point[2];
        require_ok(vcn_kd_tree_get_point(tree, 1000 * i, point));
        require(point[0] == (float)i && point[1] == -0.5F * (float)i);
    }
    vcn_kd_tree_destroy(tree);
    counting_allocator_destroy(allocator);
    free(saved.bytes);
}

static void require_damaged(const unsigned char *bytes, size_t size) {
    vcn_kd_tree *tree;
    require(vcn_kd_tree_load(bytes, size, NULL, &tree, NULL) == VCN_ERROR_FORMAT && !tree);
}

TEST(damaged_bytes_are_refused) {
    byte_array saved = read_test_data(sample_file);
    for (size_t at = 0; at < saved.size; at++) {
        require_damaged(saved.bytes, at);
        saved.bytes[at] ^= 1U << at % 8;
        require_damaged(saved.bytes, saved.size);
        saved.bytes[at] ^= 1U << at % 8;
    }
    // With a right checksum, all ones or (at the second id) a repeat is wrong in any four bytes.
    for (size_t at = 0; at < saved.size - 8; at += 4) {
        byte_array changed = read_test_data(sample_file);
        for (size_t i = 0; i < 4; i++)
            changed.bytes[at + i] = at == 44 ? saved.bytes[32 + i] : 0xff;
        repair_checksum(changed);
        require_damaged(changed.bytes, changed.size);
        free(changed.bytes);
    }
    free(saved.bytes);
}

TEST(distances_whose_squares_underflow_keep_their_order_and_value) {
    for (int exponent = -1074; exponent < -400; exponent += 7) {
        double unit = ldexp(1, exponent);
        const double points[] = {6 * unit, 8 * unit, 3 * unit, -4 * unit, 0, 0};
        vcn_kd_tree *tree = NULL;
        require_ok(vcn_kd_tree_create(
            &(vcn_kd_tree_options){.dimensions = 2, .precision = VCN_PRECISION_DOUBLE}, &tree, NULL));
        require_ok(vcn_kd_tree_add(tree, NULL, points, 0, 3, NULL));
        vcn_neighbor found[3];
        uint32_t ids[3];
        size_t count;
        require_ok(vcn_kd_tree_nearest(tree, points + 4, INFINITY, NULL, found, 3, &count));
        for (size_t i = 0; i < 3; i++)
            require(found[i].id == 2 - i && found[i].distance == 5 * (double)i * unit);
        require_ok(vcn_kd_tree_overlap_ball(tree, points + 4, 9 * unit, NULL, ids, 3, &count));
        require(count == 2 && ids[0] == 1);
        vcn_kd_tree_destroy(tree);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_of_one_point_need_little_stack_and_go_by_id),
        cmocka_unit_test(a_search_among_copies_of_several_points_meets_the_lowest_ids_first),
        cmocka_unit_test(points_added_in_sorted_order_give_a_shallow_tree),
        cmocka_unit_test(a_bad_coordinate_is_refused_by_position),
        cmocka_unit_test(a_bad_id_changes_nothing),
        cmocka_unit_test(a_refused_allocation_changes_nothing),
        cmocka_unit_test(a_cursor_outlives_a_refusal_but_not_a_change),
        cmocka_unit_test(memory_stays_within_twice_the_content),
        cmocka_unit_test(the_file_of_version_1_loads_once_no_allocation_is_refused),
        cmocka_unit_test(damaged_bytes_are_refused),
        cmocka_unit_test(distances_whose_squares_underflow_keep_their_order_and_value),
    };
    return RUN_TESTS(tests);
}
