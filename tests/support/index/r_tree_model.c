// A plain list of entries beside an R-tree, and the comparison of their answers.
#include "support/index/r_tree_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/index/length.h"

r_tree_model r_model_create(vcn_r_tree *tree, const vcn_r_reader_options *options, rect_style style,
                            uint64_t seed) {
    r_tree_model model = {.tree = tree,
                          .dimensions = vcn_r_tree_get_options(tree).dimensions,
                          .style = style,
                          .id_mask = UINT64_MAX,
                          .random = {seed}};
    require_ok(vcn_r_reader_create(tree, options, &model.reader, NULL));
    return model;
}

r_tree_model r_model_in_memory(vcn_r_tree_options options, rect_style style, uint64_t seed) {
    vcn_r_tree *tree = NULL;
    require_ok(vcn_r_tree_create(&options, &tree, NULL));
    return r_model_create(tree, &(vcn_r_reader_options){.allocator = options.allocator}, style, seed);
}

void r_model_destroy(r_tree_model *model) {
    vcn_r_reader_destroy(model->reader);
    vcn_r_tree_destroy(model->tree);
    free_entries(&model->entries);
}

static double within_range(double coordinate) {
    return fmax(-VCN_INDEX_MAX_COORDINATE, fmin(coordinate, VCN_INDEX_MAX_COORDINATE));
}

static void draw_side(r_tree_model *model, size_t axis, double shared, double *min, double *max) {
    rng *random = &model->random;
    double start = random_between(random, -100, 100);
    double length = random_between(random, 0, 4);
    switch (model->style) {
    case RECTS_ON_A_GRID:
        start = trunc(start / 20);
        length = floor(length);
        break;
    case RECTS_SORTED:
        start = (double)model->drawn_count;
        break;
    case RECTS_COLLINEAR:
        start = axis ? 7 : start;
        length = axis ? 0 : length;
        break;
    case RECTS_NESTED:
        start = -shared;
        length = 2 * shared;
        break;
    case RECTS_IDENTICAL:
        start = length = 1;
        break;
    case RECTS_POINTS:
        length = 0;
        break;
    case RECTS_OF_ALL_SCALES:
        *min = within_range(ldexp(start, (int)random_below(random, 1600) - 1080));
        *max = within_range(*min + ldexp(length, (int)random_below(random, 1600) - 1080));
        return;
    case RECTS_LARGE:
        length = random_between(random, 0, 100 - start);
        break;
    default:
        break;
    }
    *min = within_range(ldexp(start, model->exponent));
    *max = within_range(ldexp(start + length, model->exponent));
}

vcn_rect r_model_draw_rect(r_tree_model *model) {
    vcn_rect rect = {{0, 0, NAN}, {0, 0, NAN}};
    double shared = random_between(&model->random, 0, 100);
    for (size_t axis = 0; axis < model->dimensions; axis++)
        draw_side(model, axis, shared, &rect.min[axis], &rect.max[axis]);
    model->drawn_count++;
    return rect;
}

static entry_list copy_with_room(const entry_list *entries, size_t room) {
    entry_list copy = {allocate_array(entries->count + room, sizeof(uint64_t)),
                       allocate_array(entries->count + room, sizeof(vcn_rect)), entries->count};
    for (size_t i = 0; i < entries->count; i++) {
        copy.ids[i] = entries->ids[i];
        copy.rects[i] = entries->rects[i];
    }
    return copy;
}

entry_list copy_entries(const entry_list *entries) {
    return copy_with_room(entries, 0);
}

void free_entries(entry_list *entries) {
    free(entries->ids);
    free(entries->rects);
    *entries = (entry_list){0};
}

r_change r_model_draw_change(r_tree_model *model, r_change_kind kind, size_t count) {
    r_change change = {kind, copy_with_room(&(entry_list){0}, count), allocate_array(count, sizeof(vcn_rect)),
                       copy_with_room(&model->entries, count)};
    entry_list *all = &change.outcome;
    for (size_t i = 0; i < count && (kind == CHANGE_ADD || all->count); i++) {
        size_t at = kind == CHANGE_ADD ? all->count++ : random_below(&model->random, all->count);
        if (kind == CHANGE_ADD) {
            all->ids[at] = random_bits(&model->random) & model->id_mask;
            all->rects[at] = r_model_draw_rect(model);
        }
        change.from.ids[i] = all->ids[at];
        change.from.rects[i] = all->rects[at];
        change.from.count++;
        if (kind == CHANGE_MOVE)
            change.to[i] = all->rects[at] = r_model_draw_rect(model);
        if (kind == CHANGE_REMOVE) {
            all->ids[at] = all->ids[--all->count];
            all->rects[at] = all->rects[all->count];
        }
    }
    return change;
}

vcn_status r_change_try(const r_change *change, vcn_r_tree *tree, vcn_error *error) {
    const entry_list *from = &change->from;
    if (change->kind == CHANGE_ADD)
        return vcn_r_tree_add(tree, from->ids, from->rects, from->count, error);
    if (change->kind == CHANGE_REMOVE)
        return vcn_r_tree_remove(tree, from->ids, from->rects, from->count, error);
    return vcn_r_tree_move(tree, from->ids, from->rects, change->to, from->count, error);
}

void r_model_end_change(r_tree_model *model, r_change *change, bool was_made) {
    free_entries(was_made ? &model->entries : &change->outcome);
    if (was_made)
        model->entries = change->outcome;
    free_entries(&change->from);
    free(change->to);
}

void r_model_change(r_tree_model *model, r_change_kind kind, size_t count) {
    r_change change = r_model_draw_change(model, kind, count);
    vcn_error error;
    if (r_change_try(&change, model->tree, &error) != VCN_OK)
        fail_test("%s", error.message);
    r_model_end_change(model, &change, true);
}

typedef struct digest {
    size_t dimensions;
    uint64_t sum;
} digest;

static bool add_to_digest(void *context, size_t query, uint64_t id, const vcn_rect *rect) {
    digest *all = context;
    for (size_t i = 0; i < 2 * all->dimensions; i++) {
        double coordinate = (i % 2 ? rect->max : rect->min)[i / 2] + 0.0;
        uint64_t bits;
        memcpy(&bits, &coordinate, sizeof bits);
        id = scramble(id + query, bits);
    }
    all->sum += id;
    return false;
}

void r_model_require_content(r_tree_model *model) {
    const entry_list *entries = &model->entries;
    vcn_error error;
    if (vcn_r_reader_check(model->reader, &error) != VCN_OK)
        fail_test("%s", error.message);
    digest expected = {model->dimensions, 0};
    digest found = expected;
    vcn_rect bounds = {{0}, {0}};
    for (size_t i = 0; i < entries->count; i++) {
        const vcn_rect *rect = &entries->rects[i];
        add_to_digest(&expected, 0, entries->ids[i], rect);
        for (size_t axis = 0; axis < model->dimensions; axis++) {
            if (i == 0 || rect->min[axis] < bounds.min[axis])
                bounds.min[axis] = rect->min[axis] + 0.0;
            if (i == 0 || rect->max[axis] > bounds.max[axis])
                bounds.max[axis] = rect->max[axis] + 0.0;
        }
    }
    const vcn_rect everything = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    size_t count = 1;
    require_ok(vcn_r_reader_window(model->reader, &everything, VCN_RELATION_WITHIN,
                                   &(vcn_r_filter){.accept = add_to_digest, .context = &found}, NULL, 0,
                                   &count, NULL));
    require(count == 0 && found.sum == expected.sum);
    vcn_r_tree_stats stats;
    require_ok(vcn_r_reader_get_stats(model->reader, &stats, NULL));
    require(stats.entry_count == entries->count && same_bytes(&stats.bounds, &bounds, sizeof bounds));
}

static bool accept_most(void *context, size_t query, uint64_t id, const vcn_rect *rect) {
    (void)context;
    (void)query;
    return scramble(id, rect->min[0] > 0) % 4 != 0;
}

// Sometimes less than the rectangle's distance, and sometimes none.
static double made_up_distance(void *context, size_t query, uint64_t id, const vcn_rect *rect,
                               double distance) {
    (void)context;
    (void)query;
    const double additions[] = {0, 0, -1, 1, 2.5, 30, NAN, INFINITY};
    return distance + additions[scramble(id, rect->max[1] > 0) % COUNT_OF(additions)];
}

static vcn_r_filter draw_filter(rng *random) {
    vcn_r_filter filter = {.accept = random_one_in(random, 3) ? accept_most : NULL};
    filter.distance = random_one_in(random, 3) ? made_up_distance : NULL;
    return filter;
}

static vcn_rect draw_window(r_tree_model *model) {
    const entry_list *entries = &model->entries;
    rng *random = &model->random;
    vcn_rect window = entries->count && !random_one_in(random, 4)
                          ? entries->rects[random_below(random, entries->count)]
                          : r_model_draw_rect(model);
    double growth = random_one_in(random, 2) ? 0 : ldexp((double)random_below(random, 60), model->exponent);
    for (size_t axis = 0; axis < model->dimensions; axis++) {
        window.min[axis] = within_range(window.min[axis] - growth);
        window.max[axis] += random_one_in(random, 12) ? INFINITY : growth;
    }
    return window;
}

static bool is_related(const vcn_rect *rect, const vcn_rect *window, vcn_relation relation,
                       size_t dimensions) {
    const vcn_rect *inner = relation == VCN_RELATION_WITHIN ? rect : window;
    const vcn_rect *outer = relation == VCN_RELATION_WITHIN ? window : rect;
    for (size_t axis = 0; axis < dimensions; axis++) {
        if (relation == VCN_RELATION_INTERSECTS
                ? rect->max[axis] < window->min[axis] || rect->min[axis] > window->max[axis]
                : inner->min[axis] < outer->min[axis] || inner->max[axis] > outer->max[axis])
            return false;
    }
    return true;
}

static int compare_ids(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static int compare_neighbors(const void *left, const void *right) {
    const vcn_neighbor *a = left;
    const vcn_neighbor *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return compare_ids(&a->id, &b->id);
}

static void require_window(r_tree_model *model) {
    const entry_list *entries = &model->entries;
    vcn_rect window = draw_window(model);
    vcn_relation relation = (vcn_relation)random_below(&model->random, 3);
    vcn_r_filter filter = draw_filter(&model->random);
    uint64_t *expected = allocate_array(entries->count, sizeof *expected);
    size_t expected_count = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (is_related(&entries->rects[i], &window, relation, model->dimensions) &&
            (!filter.accept || accept_most(NULL, 0, entries->ids[i], &entries->rects[i])))
            expected[expected_count++] = entries->ids[i];
    qsort(expected, expected_count, sizeof *expected, compare_ids);

    size_t capacity = expected_count - (expected_count && random_one_in(&model->random, 8));
    uint64_t *ids = allocate_array(capacity, sizeof *ids);
    size_t count = 0;
    vcn_status status =
        vcn_r_reader_window(model->reader, &window, relation, &filter, ids, capacity, &count, NULL);
    require(count == expected_count && status == (capacity < count ? VCN_ERROR_BUFFER : VCN_OK));
    require(status != VCN_OK || same_bytes(ids, expected, count * sizeof *ids));
    free(ids);
    free(expected);
}

static size_t list_neighbors(const r_tree_model *model, const double *point, double max_distance,
                             const vcn_r_filter *filter, vcn_neighbor *neighbors) {
    size_t count = 0;
    for (size_t i = 0; i < model->entries.count; i++) {
        const vcn_rect *rect = &model->entries.rects[i];
        uint64_t id = model->entries.ids[i];
        double gaps[3];
        for (size_t axis = 0; axis < model->dimensions; axis++)
            gaps[axis] = point[axis] - fmin(fmax(point[axis], rect->min[axis]), rect->max[axis]);
        double length = length_of_gaps(gaps, model->dimensions);
        double real = filter->distance ? made_up_distance(NULL, 0, id, rect, length) : 0;
        double distance = fmax(real, length);
        if (isfinite(real) && distance <= max_distance && (!filter->accept || accept_most(NULL, 0, id, rect)))
            neighbors[count++] = (vcn_neighbor){id, distance};
    }
    qsort(neighbors, count, sizeof *neighbors, compare_neighbors);
    return count;
}

static void require_nearest(r_tree_model *model) {
    rng *random = &model->random;
    vcn_rect place = draw_window(model);
    vcn_r_filter filter = draw_filter(random);
    double max_distance =
        random_one_in(random, 2) ? INFINITY : ldexp((double)random_below(random, 30), model->exponent);
    size_t wanted = random_below(random, random_one_in(random, 8) ? 500 : 12);
    vcn_neighbor *expected = allocate_array(model->entries.count, sizeof *expected);
    size_t expected_count = list_neighbors(model, place.min, max_distance, &filter, expected);

    vcn_neighbor *found = allocate_array(wanted, sizeof *found);
    size_t count = 0;
    require_ok(
        vcn_r_reader_nearest(model->reader, place.min, max_distance, &filter, found, wanted, &count, NULL));
    require(count == (wanted < expected_count ? wanted : expected_count));
    require(same_bytes(found, expected, count * sizeof *found));

    require_ok(vcn_r_reader_start(model->reader, place.min, max_distance, &filter, NULL));
    for (size_t i = 0; i <= count; i++) {
        vcn_neighbor next;
        bool is_found = false;
        require_ok(vcn_r_reader_next(model->reader, &next, &is_found, NULL));
        require(is_found == (i < expected_count) &&
                (!is_found || same_bytes(&next, &expected[i], sizeof next)));
    }
    free(found);
    free(expected);
}

void r_model_require_answers(r_tree_model *model) {
    require_window(model);
    require_nearest(model);
}

void r_model_require_batches(r_tree_model *model, vcn_batch *batch, size_t count) {
    rng *random = &model->random;
    vcn_rect *windows = allocate_array(count, sizeof *windows);
    vcn_r_filter *filters = allocate_array(count + 1, sizeof *filters);
    for (size_t i = 0; i < count; i++) {
        windows[i] = draw_window(model);
        filters[i] = draw_filter(random);
    }
    size_t filter_count = random_one_in(random, 2) ? count : random_below(random, 2);
    vcn_relation relation = (vcn_relation)random_below(random, 3);
    size_t wanted = random_below(random, count < 100 ? 200 : 8);
    size_t room = model->entries.count + wanted;
    uint64_t *single = allocate_array(room, sizeof(vcn_neighbor));

    require_ok(vcn_r_reader_window_batch(model->reader, windows, count, relation, filters, filter_count,
                                         batch, NULL));
    vcn_wide_id_lists ids = vcn_batch_wide_ids(batch);
    require(ids.query_count == count);
    for (size_t i = 0, found = 0; i < count; i++) {
        const vcn_r_filter *filter = filter_count ? &filters[i % filter_count] : NULL;
        require_ok(
            vcn_r_reader_window(model->reader, &windows[i], relation, filter, single, room, &found, NULL));
        require(found == ids.offsets[i + 1] - ids.offsets[i]);
        require(same_bytes(single, ids.items + ids.offsets[i], found * sizeof *single));
    }

    require_ok(vcn_r_reader_nearest_batch(model->reader, (const double *)windows, sizeof *windows, count, 90,
                                          filters, filter_count, wanted, batch, NULL));
    vcn_neighbor_lists neighbors = vcn_batch_neighbors(batch);
    require(neighbors.query_count == count);
    for (size_t i = 0, found = 0; i < count; i++) {
        const vcn_r_filter *filter = filter_count ? &filters[i % filter_count] : NULL;
        require_ok(vcn_r_reader_nearest(model->reader, windows[i].min, 90, filter, (vcn_neighbor *)single,
                                        wanted, &found, NULL));
        require(found == neighbors.offsets[i + 1] - neighbors.offsets[i]);
        require(same_bytes(single, neighbors.items + neighbors.offsets[i], found * sizeof(vcn_neighbor)));
    }
    free(single);
    free(filters);
    free(windows);
}
