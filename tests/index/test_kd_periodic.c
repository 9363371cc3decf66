// A kd-tree whose axes wrap around, against a look at every point.
#include <math.h>
#include <stdlib.h>

#include "support/index/kd_model.h"
#include "support/index/length.h"

enum { MAX_AXES = 5, QUERY_COUNT = 24, MAX_WANTED = 60 };

// The model lends its options, its random numbers and its list of points.
typedef struct torus {
    kd_model model;
    double periods[MAX_AXES], scale;
    bool is_lattice;
} torus;

// On a lattice many distances tie, and many gaps are exactly half a period.
static void draw_point(torus *space, bool may_be_outside, double *point) {
    rng *random = &space->model.random;
    for (size_t axis = 0; axis < space->model.options.dimensions; axis++) {
        double share =
            space->is_lattice ? (double)random_below(random, 8) / 8 : random_between(random, 0, 0.9999);
        share += may_be_outside ? (double)random_below(random, 7) - 3 : 0;
        point[axis] = share * (space->periods[axis] > 0 ? space->periods[axis] : -space->scale);
        if (space->model.options.precision == VCN_PRECISION_FLOAT)
            point[axis] = (float)point[axis];
    }
}

static double distance_around(const torus *space, const double *query, size_t item) {
    size_t dimensions = space->model.options.dimensions;
    double gaps[MAX_AXES];
    for (size_t axis = 0; axis < dimensions; axis++) {
        double period = space->periods[axis];
        double wrapped = period > 0 ? fmod(query[axis], period) : query[axis];
        double gap =
            fabs(space->model.points[item * dimensions + axis] - (wrapped + (wrapped < 0 ? period : 0)));
        gaps[axis] = period > 0 ? fmin(gap, period - gap) : gap;
    }
    return length_of_gaps(gaps, dimensions);
}

static bool is_even(void *context, size_t query, uint32_t id) {
    (void)context, (void)query;
    return id % 2 == 0;
}

static void require_in_order(const torus *space, const double *query, const vcn_neighbor *found,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        require(space->model.is_present[found[i].id]);
        require(found[i].distance == distance_around(space, query, (size_t)found[i].id));
        require(i == 0 || found[i - 1].distance < found[i].distance ||
                (found[i - 1].distance == found[i].distance && found[i - 1].id < found[i].id));
    }
}

static void ask(torus *space, vcn_kd_cursor *cursor, vcn_batch *batch) {
    kd_model *model = &space->model;
    double query[MAX_AXES], packed[MAX_AXES];
    draw_point(space, random_one_in(&model->random, 3), query);
    kd_model_pack(model, query, packed);
    double radius = random_one_in(&model->random, 4)
                        ? INFINITY
                        : space->scale * (double)random_below(&model->random, 9) / 8;
    vcn_filter filter = {.accept = random_one_in(&model->random, 4) ? is_even : NULL};

    uint32_t *ids = allocate_array(model->capacity, sizeof *ids);
    size_t total, listed = 0;
    require_ok(vcn_kd_tree_overlap_ball(model->tree, packed, radius, &filter, ids, model->capacity, &total));
    for (uint32_t id = 0; id < model->capacity; id++)
        if (model->is_present[id] && !(filter.accept && id % 2) &&
            distance_around(space, query, id) <= radius)
            require(listed < total && ids[listed++] == id);
    require(listed == total);
    require_ok(vcn_kd_tree_overlap_ball_batch(model->tree, packed, 0, 1, radius, &filter, 1, batch, NULL));
    require(vcn_batch_ids(batch).offsets[1] == total);
    require(same_bytes(vcn_batch_ids(batch).items, ids, total * sizeof *ids));

    vcn_neighbor *all = allocate_array(total + 1, sizeof *all);
    require_ok(vcn_kd_cursor_start(cursor, model->tree, packed, radius, &filter, NULL));
    for (size_t i = 0; i <= total; i++) {
        bool is_found;
        require_ok(vcn_kd_cursor_next(cursor, &all[i], &is_found, NULL));
        require(is_found == (i < total));
        require(!is_found || (all[i].distance <= radius && !(filter.accept && all[i].id % 2)));
    }
    require_in_order(space, query, all, total);

    size_t wanted = 1 + random_below(&model->random, random_one_in(&model->random, 2) ? 3 : MAX_WANTED),
           count;
    vcn_neighbor nearest[MAX_WANTED];
    require_ok(vcn_kd_tree_nearest(model->tree, packed, radius, &filter, nearest, wanted, &count));
    require(count == (total < wanted ? total : wanted) && same_bytes(nearest, all, count * sizeof *all));
    free(all);
    free(ids);
}

// Enough queries that a plain tree would search them in packets.
static void ask_in_a_batch(torus *space, vcn_batch *batch) {
    enum { COUNT = 600, WANTED = 3 };
    kd_model *model = &space->model;
    double(*packed)[MAX_AXES] = allocate_array(COUNT, sizeof *packed);
    for (size_t i = 0; i < COUNT; i++) {
        double query[MAX_AXES];
        draw_point(space, false, query);
        kd_model_pack(model, query, packed[i]);
    }
    require_ok(vcn_kd_tree_nearest_batch(model->tree, packed, sizeof *packed, COUNT, INFINITY, NULL, 0,
                                         WANTED, batch, NULL));
    vcn_neighbor_lists lists = vcn_batch_neighbors(batch);
    for (size_t i = 0, count; i < COUNT; i++) {
        vcn_neighbor nearest[WANTED];
        require_ok(vcn_kd_tree_nearest(model->tree, packed[i], INFINITY, NULL, nearest, WANTED, &count));
        require(lists.offsets[i + 1] - lists.offsets[i] == count);
        require(same_bytes(lists.items + lists.offsets[i], nearest, count * sizeof *nearest));
    }
    free(packed);
}

// One at a time, which leaves several parts and holes in them.
static void change(torus *space) {
    kd_model *model = &space->model;
    uint32_t id = (uint32_t)random_below(&model->random, model->capacity);
    double *point = &model->points[id * model->options.dimensions], packed[MAX_AXES];
    draw_point(space, false, point);
    kd_model_pack(model, point, packed);
    bool stays = !model->is_present[id] || random_one_in(&model->random, 2);
    if (stays)
        require_ok((model->is_present[id] ? vcn_kd_tree_move : vcn_kd_tree_add)(model->tree, &id, packed, 0,
                                                                                1, NULL));
    else
        require_ok(vcn_kd_tree_remove(model->tree, &id, 1, NULL));
    model->is_present[id] = stays;
}

static void play(uint64_t seed) {
    torus space = {.model = {.options = {.dimensions = (unsigned)(1 + seed % MAX_AXES),
                                         .precision = (vcn_precision)(seed % 2),
                                         .simd = (vcn_simd)(VCN_SIMD_SCALAR + seed % 3)},
                             .id_step = 1,
                             .capacity = 1500,
                             .random = {seed}}};
    kd_model *model = &space.model;
    const double scales[] = {1, 1, 0x1p60, seed % 2 ? 0x1p-600 : 0x1p-80};
    space.scale = scales[random_below(&model->random, COUNT_OF(scales))];
    space.is_lattice = random_one_in(&model->random, 2);
    for (size_t axis = 0; axis < model->options.dimensions; axis++)
        space.periods[axis] = space.scale * (double)(random_below(&model->random, 4) + (axis == 0));
    model->options.periods = space.periods;
    kd_model_start(model);

    vcn_kd_cursor *cursor;
    vcn_batch *batch;
    require_ok(vcn_kd_cursor_create(NULL, &cursor, NULL));
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    for (size_t step = 0; step < QUERY_COUNT; step++) {
        set_context(CONTEXT_STEP, "step %zu", step);
        ask(&space, cursor, batch);
        for (size_t i = 0; i < step * step / 2; i++)
            change(&space);
        if (random_one_in(&model->random, 12))
            kd_model_reload(model);
    }
    ask_in_a_batch(&space, batch);
    vcn_batch_destroy(batch);
    vcn_kd_cursor_destroy(cursor);
    kd_model_destroy(model);
}

TEST(distances_go_the_shorter_way_round) {
    run_rounds(120, play);
}

TEST(bad_periods_and_points_outside_them_are_refused) {
    vcn_kd_tree *tree;
    vcn_error error = {0};
    const double bad[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require_error(
            vcn_kd_tree_create(&(vcn_kd_tree_options){.dimensions = 1, .periods = &bad[i]}, &tree, &error),
            &error, VCN_ERROR_ARGUMENT, 0);

    require_ok(vcn_kd_tree_create(&(vcn_kd_tree_options){.dimensions = 2, .periods = (double[]){0, 4}}, &tree,
                                  NULL));
    require_error(vcn_kd_tree_add(tree, NULL, (float[]){-9, 0, 9, 4}, 0, 2, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require_ok(vcn_kd_tree_add(tree, NULL, (float[]){-9, 0}, 0, 1, NULL));
    require_error(vcn_kd_tree_move(tree, NULL, (float[]){0, -1}, 0, 1, &error), &error, VCN_ERROR_GEOMETRY,
                  0);
    vcn_kd_tree_destroy(tree);
}

TEST(the_file_of_version_2_keeps_its_periods) {
    byte_array file = read_test_data("kd-tree-format-2.bin");
    vcn_kd_tree *tree;
    require_ok(vcn_kd_tree_load(file.bytes, file.size, NULL, &tree, NULL));
    require(same_bytes(vcn_kd_tree_get_options(tree).periods, (double[]){10, 0}, 2 * sizeof(double)));
    vcn_neighbor nearest;
    size_t count;
    require_ok(vcn_kd_tree_nearest(tree, (double[]){0.5, 3}, INFINITY, NULL, &nearest, 1, &count));
    require(count == 1 && nearest.id == 1 && nearest.distance == 1);
    byte_array again = save_kd_tree(tree);
    require(again.size == file.size && same_bytes(again.bytes, file.bytes, file.size));
    vcn_kd_tree_destroy(tree);
    free(again.bytes);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_go_the_shorter_way_round),
        cmocka_unit_test(bad_periods_and_points_outside_them_are_refused),
        cmocka_unit_test(the_file_of_version_2_keeps_its_periods),
    };
    return RUN_TESTS(tests);
}
