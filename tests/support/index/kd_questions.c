// Asks a kd-tree random queries, and answers them again by looking at every listed point.
#include <math.h>
#include <stdlib.h>

#include "support/index/kd_model.h"
#include "support/index/length.h"

// Queries in the form that batches take, and the batches' answers.
typedef struct quiz {
    kd_model *model;
    size_t point_size;
    double *points;
    char *packed;
    vcn_range *ranges;
    double radius, max_distance;
    size_t wanted;
    vcn_filter filter;
    vcn_batch *nearest, *in_ball, *in_range;
    size_t *counts;
    vcn_kd_cursor *cursor;
} quiz;

static bool accepts_most(void *context, size_t query, uint32_t id) {
    (void)context;
    return scramble(query, id) % 3 != 0;
}

// A single query has the number 0, so its number in the batch comes as the context.
static bool accepts_as_in_batch(void *context, size_t query, uint32_t id) {
    require(query == 0);
    return accepts_most(NULL, *(const size_t *)context, id);
}

static bool is_visible(const quiz *all, size_t query, uint32_t item) {
    return all->model->is_present[item] &&
           (!all->filter.accept || accepts_most(NULL, query, item * all->model->id_step));
}

static double distance_to(const kd_model *model, const double *point, size_t item) {
    double gaps[VCN_KD_TREE_MAX_DIMENSIONS];
    for (size_t axis = 0; axis < model->options.dimensions; axis++)
        gaps[axis] = model->points[item * model->options.dimensions + axis] - point[axis];
    return length_of_gaps(gaps, model->options.dimensions);
}

static int compare_neighbors(const void *left, const void *right) {
    const vcn_neighbor *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static void check_nearest(const quiz *all, size_t query, const vcn_filter *filter) {
    const kd_model *model = all->model;
    const char *point = all->packed + query * all->point_size;
    vcn_neighbor *expected = allocate_array(model->count, sizeof *expected);
    size_t total = 0;
    for (uint32_t item = 0; item < model->capacity; item++) {
        double distance = distance_to(model, &all->points[query * model->options.dimensions], item);
        if (is_visible(all, query, item) && distance <= all->max_distance)
            expected[total++] = (vcn_neighbor){item * model->id_step, distance};
    }
    qsort(expected, total, sizeof *expected, compare_neighbors);

    vcn_neighbor *found = allocate_array(all->wanted, sizeof *found);
    size_t count;
    require_ok(
        vcn_kd_tree_nearest(model->tree, point, all->max_distance, filter, found, all->wanted, &count));
    require(count == (total < all->wanted ? total : all->wanted));
    require(same_bytes(found, expected, count * sizeof *found));
    vcn_neighbor_lists lists = vcn_batch_neighbors(all->nearest);
    require(lists.offsets[query + 1] - lists.offsets[query] == count);
    require(!count || same_bytes(lists.items + lists.offsets[query], expected, count * sizeof *found));

    require_ok(vcn_kd_cursor_start(all->cursor, model->tree, point, all->max_distance, filter, NULL));
    for (size_t i = 0; i <= total && i <= 2 * all->wanted; i++) {
        bool is_found;
        require_ok(vcn_kd_cursor_next(all->cursor, found, &is_found, NULL));
        require(is_found == (i < total));
        require(!is_found || same_bytes(found, &expected[i], sizeof *found));
    }
    free(found);
    free(expected);
}

static bool is_in_ranges(const kd_model *model, const vcn_range *ranges, size_t item) {
    for (size_t axis = 0; axis < model->options.dimensions; axis++) {
        double value = model->points[item * model->options.dimensions + axis];
        vcn_range range = ranges[axis];
        if (value < range.min || value > range.max || (range.excludes_min && value == range.min) ||
            (range.excludes_max && value == range.max))
            return false;
    }
    return true;
}

static void check_overlap(const quiz *all, size_t query, const vcn_filter *filter, bool is_ball) {
    const kd_model *model = all->model;
    size_t first = query * model->options.dimensions;
    uint32_t *expected = allocate_array(model->count, sizeof *expected);
    size_t total = 0, count;
    for (uint32_t item = 0; item < model->capacity; item++)
        if (is_visible(all, query, item) &&
            (is_ball ? distance_to(model, &all->points[first], item) <= all->radius
                     : is_in_ranges(model, &all->ranges[first], item)))
            expected[total++] = item * model->id_step;
    for (size_t share = 1; share <= 2; share++) {
        size_t capacity = total / share;
        uint32_t *found = allocate_array(capacity, sizeof *found);
        vcn_status status = is_ball
                                ? vcn_kd_tree_overlap_ball(model->tree, all->packed + query * all->point_size,
                                                           all->radius, filter, found, capacity, &count)
                                : vcn_kd_tree_overlap_range(model->tree, &all->ranges[first], filter, found,
                                                            capacity, &count);
        require(count == total && status == (capacity < total ? VCN_ERROR_BUFFER : VCN_OK));
        require(capacity < total || same_bytes(found, expected, total * sizeof *found));
        free(found);
    }
    vcn_id_lists lists = vcn_batch_ids(is_ball ? all->in_ball : all->in_range);
    require(lists.offsets[query + 1] - lists.offsets[query] == total);
    require(!total || same_bytes(lists.items + lists.offsets[query], expected, total * sizeof *expected));
    if (!is_ball) {
        require_ok(vcn_kd_tree_count_range(model->tree, &all->ranges[first], filter, &count));
        require(count == total && all->counts[query] == total);
    }
    free(expected);
}

static size_t some_item(kd_model *model) {
    return model->order[random_below(&model->random, model->count)];
}

// Often that of a point in the tree or the next `double`, so that ends are met or just missed.
static double some_end(kd_model *model, size_t axis) {
    if (random_one_in(&model->random, 4))
        return kd_model_draw(model);
    double end = model->points[some_item(model) * model->options.dimensions + axis];
    return random_one_in(&model->random, 4) ? nextafter(end, 0) : end;
}

static vcn_range some_range(kd_model *model, size_t axis) {
    double a = some_end(model, axis);
    double b = some_end(model, axis);
    vcn_range range = {.min = fmin(a, b), .max = fmax(a, b)};
    // Few sides are bounded, or nothing would be found in many dimensions.
    if (random_below(&model->random, model->options.dimensions + 1) > 0)
        range.min = -INFINITY;
    if (random_below(&model->random, model->options.dimensions + 2) > 1)
        range.max = INFINITY;
    range.excludes_min = random_one_in(&model->random, 2);
    range.excludes_max = random_one_in(&model->random, 2);
    return range;
}

static quiz draw_quiz(kd_model *model, size_t count) {
    size_t dimensions = model->options.dimensions;
    quiz all = {.model = model,
                .point_size = dimensions * kd_model_coordinate_size(model),
                .points = allocate_array(count * dimensions, sizeof(double)),
                .packed = allocate_array(count * dimensions, kd_model_coordinate_size(model)),
                .ranges = allocate_array(count * dimensions, sizeof(vcn_range)),
                .counts = allocate_array(count, sizeof(size_t))};
    for (size_t query = 0; query < count; query++) {
        const double *listed = &model->points[some_item(model) * dimensions];
        bool is_listed = random_one_in(&model->random, 2);
        for (size_t axis = 0; axis < dimensions; axis++) {
            all.points[query * dimensions + axis] = is_listed ? listed[axis] : kd_model_draw(model);
            all.ranges[query * dimensions + axis] = some_range(model, axis);
        }
        kd_model_pack(model, &all.points[query * dimensions], all.packed + query * all.point_size);
    }
    double exact = distance_to(model, all.points, some_item(model));
    const double radii[] = {exact, exact, nextafter(exact, 0), exact / 4, 0, 1e200, INFINITY};
    const size_t wanted[] = {1, 1, 2, 10, 32, 48, 49, 130};
    all.radius = radii[random_below(&model->random, COUNT_OF(radii))];
    all.max_distance = random_one_in(&model->random, 2) ? all.radius : INFINITY;
    all.wanted = wanted[random_below(&model->random, COUNT_OF(wanted))];
    all.filter.accept = random_one_in(&model->random, 3) ? accepts_most : NULL;
    return all;
}

static void run_batches(quiz *all, size_t count, const vcn_tasks *tasks) {
    const vcn_kd_tree *tree = all->model->tree;
    vcn_batch_options options = {.tasks = tasks};
    require_ok(vcn_batch_create(&options, &all->nearest, NULL));
    require_ok(vcn_batch_create(&options, &all->in_ball, NULL));
    require_ok(vcn_batch_create(&options, &all->in_range, NULL));
    require_ok(vcn_kd_tree_nearest_batch(tree, all->packed, 0, count, all->max_distance, &all->filter, 1,
                                         all->wanted, all->nearest, NULL));
    require_ok(vcn_kd_tree_overlap_ball_batch(tree, all->packed, 0, count, all->radius, &all->filter, 1,
                                              all->in_ball, NULL));
    require_ok(
        vcn_kd_tree_overlap_range_batch(tree, all->ranges, count, &all->filter, 1, all->in_range, NULL));
    // This must leave the lists of the balls alone.
    require_ok(vcn_kd_tree_count_range_batch(tree, all->ranges, count, &all->filter, 1, all->counts,
                                             all->in_ball, NULL));
}

static void check_some_point(kd_model *model) {
    size_t item = random_below(&model->random, model->capacity);
    double expected[VCN_KD_TREE_MAX_DIMENSIONS] = {0}, found[VCN_KD_TREE_MAX_DIMENSIONS] = {0};
    if (model->is_present[item])
        kd_model_pack(model, &model->points[item * model->options.dimensions], expected);
    require(vcn_kd_tree_get_point(model->tree, (uint32_t)item * model->id_step, found) ==
            (model->is_present[item] ? VCN_OK : VCN_ERROR_ID));
    require(same_bytes(found, expected, sizeof found));
}

void kd_model_ask(kd_model *model, size_t count, const vcn_tasks *tasks) {
    quiz all = draw_quiz(model, count);
    run_batches(&all, count, tasks);
    require_ok(vcn_kd_cursor_create(NULL, &all.cursor, NULL));
    for (size_t query = 0; query < count; query++) {
        set_context(CONTEXT_QUERY, "query %zu, %zu wanted within %a, radius %a", query, all.wanted,
                    all.max_distance, all.radius);
        vcn_filter numbered = {.accept = accepts_as_in_batch, .context = &query};
        const vcn_filter *filter = all.filter.accept ? &numbered : NULL;
        check_nearest(&all, query, filter);
        check_overlap(&all, query, filter, true);
        check_overlap(&all, query, filter, false);
        check_some_point(model);
    }
    vcn_kd_cursor_destroy(all.cursor);
    vcn_batch_destroy(all.nearest);
    vcn_batch_destroy(all.in_ball);
    vcn_batch_destroy(all.in_range);
    free(all.points);
    free(all.packed);
    free(all.ranges);
    free(all.counts);
}
