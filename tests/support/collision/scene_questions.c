// Draws queries to a scene and answers them without its trees. Rays and points go to each shape in a scene of
// its own; contacts and sweeps, which look across seams, get all shapes as a list.
#include <math.h>

#include "collision/targets.h"
#include "support/collision/scene_model.h"
#include "support/test.h"

enum { MOST_HITS_ON_A_SHAPE = 64 };

static bool accept_most(void *context, size_t query, uint32_t id) {
    (void)context;
    (void)query;
    return scramble(1, id) % 4 != 0;
}

static bool accept_most_hits(void *context, size_t query, const vcn_surface_hit *hit) {
    return accept_most(context, query, hit->id + hit->triangle) && hit->point[1] < 2;
}

static vcn_filter draw_filter(rng *random) {
    vcn_filter filter = {0};
    filter.layers = random_one_in(random, 4) ? random_below(random, 8) : 0;
    filter.skip_group = random_one_in(random, 4);
    filter.skip_side = random_one_in(random, 3) ? (vcn_side)random_below(random, 3) : VCN_SIDE_NONE;
    filter.accept = random_one_in(random, 4) ? accept_most : NULL;
    filter.accept_hit = random_one_in(random, 4) ? accept_most_hits : NULL;
    return filter;
}

static void draw_point(float point[3], transform_kind placing, rng *random) {
    for (int axis = 0; axis < 3; axis++) {
        double value = random_between(random, -3, 3);
        point[axis] = (float)(placing == TRANSFORM_LATTICE ? round(2 * value) / 2 : value);
    }
}

static vcn_ray draw_ray(transform_kind placing, rng *random) {
    vcn_ray ray = {.max_t = INFINITY};
    draw_point(ray.origin, placing, random);
    draw_point(ray.direction, placing, random);
    size_t flat_axis = random_below(random, 6);
    float back = (const float[]){0, 1, 3, 1e6F}[random_below(random, 4)];
    for (size_t axis = 0; axis < 3; axis++) {
        ray.direction[axis] = axis == flat_axis ? 0 : ray.direction[axis];
        ray.origin[axis] -= back * ray.direction[axis];
    }
    ray.min_t = random_one_in(random, 4) ? back : 0;
    ray.max_t = random_one_in(random, 4) ? back + 0.5F : INFINITY;
    return ray;
}

static bool shows(const vcn_filter *filter, const scene_model *model, size_t i) {
    const model_shape *body = &model->visible[i];
    return body->is_present && (!filter->layers || (filter->layers & body->options.layers)) &&
           (!filter->skip_group || filter->skip_group != body->options.group) &&
           (!filter->accept || filter->accept(NULL, 0, model->ids[i]));
}

// Shapes come in the order of their ids, so a hit goes behind those at its own distance.
static void insert_hit(vcn_surface_hit *hits, size_t *count, size_t capacity, vcn_surface_hit hit) {
    size_t at = *count;
    for (; at > 0 && hits[at - 1].distance > hit.distance; at--)
        if (at < capacity)
            hits[at] = hits[at - 1];
    if (at < capacity)
        hits[at] = hit;
    *count += *count < capacity;
}

static void ask_lone_shape(scene_questions *questions, size_t q, const vcn_scene *lone, uint32_t id) {
    struct scene_answer *answer = &questions->answers[q];
    vcn_filter filter = {.skip_side = questions->filters[q].skip_side,
                         .accept_hit = questions->filters[q].accept_hit};
    vcn_surface_hit hits[MOST_HITS_ON_A_SHAPE];
    size_t count;
    require_ok(vcn_scene_cast_ray(lone, &questions->rays[q], &filter, hits, COUNT_OF(hits), &count));
    for (size_t i = 0; i < count; i++)
        insert_hit(answer->hits, &answer->hit_count, questions->max_results, hits[i]);
    require_ok(vcn_scene_nearest(lone, &questions->reaches[q], &filter, hits, 1, &count));
    if (count)
        insert_hit(answer->nearest, &answer->nearest_count, questions->max_results, hits[0]);
    vcn_shape target;
    bool overlaps;
    require_ok(vcn_scene_get_body(lone, id, &target, NULL));
    require_ok(vcn_shape_overlap(&questions->shapes[q], &target, &overlaps));
    require_ok(vcn_scene_overlap(lone, &questions->shapes[q], NULL, &answer->overlaps[answer->overlap_count],
                                 1, &count));
    require(count == overlaps || (overlaps && are_bounds_apart(&questions->shapes[q], &target, 0)));
    answer->overlap_count += count;
}

// A test of two shapes takes a gap far below the size of the larger for touching. A scene knows better if
// their boxes are apart. This says so only for such gaps, so a box that is too small still shows.
static bool is_lost_in_rounding(const vcn_shape *target, const vcn_box_cast *path) {
    vcn_box bounds;
    require_ok(vcn_shape_bounds(target, &bounds));
    double gap = -INFINITY, size = 0;
    for (int axis = 0; axis < 3; axis++) {
        double motion = (double)path->direction[axis] * path->max_t;
        double low = path->box.min[axis] + fmin(motion, 0), high = path->box.max[axis] + fmax(motion, 0);
        gap = fmax(gap, fmax(low - bounds.max[axis], bounds.min[axis] - high));
        size += high - low + bounds.max[axis] - bounds.min[axis];
    }
    return gap > 0 && gap < 0x1p-40 * size;
}

static void visit_all(const vcni_targets *targets, vcni_target_visit *visit) {
    const scene_model *model = targets->owner;
    for (size_t i = 0; i < MODEL_SHAPES; i++)
        if (shows(targets->filter, model, i) && !is_lost_in_rounding(&model->visible[i].shape, &visit->path))
            vcni_meet_target(targets, visit, model->ids[i], &model->visible[i].shape);
}

static void answer_all(scene_questions *questions, const scene_model *model) {
    vcn_scene *lone;
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = model->margin}, &lone, NULL));
    for (size_t i = 0; i < MODEL_SHAPES; i++) {
        if (!model->visible[i].is_present)
            continue;
        require_ok(vcn_scene_add(lone, &model->ids[i], &model->visible[i].shape, 1, NULL, NULL));
        require_ok(vcn_scene_flush(lone, NULL));
        for (size_t q = 0; q < QUESTION_COUNT; q++)
            if (shows(&questions->filters[q], model, i))
                ask_lone_shape(questions, q, lone, model->ids[i]);
        require_ok(vcn_scene_remove(lone, &model->ids[i], 1, NULL));
    }
    vcn_scene_destroy(lone);
    for (size_t q = 0; q < QUESTION_COUNT; q++) {
        struct scene_answer *answer = &questions->answers[q];
        vcni_targets targets = {.visit = visit_all, .owner = model, .filter = &questions->filters[q]};
        answer->contact_count = vcni_find_contacts(&questions->convex_shapes[q], &targets, questions->margin,
                                                   answer->contacts, questions->max_results);
        answer->stop_count = vcni_cast_shape(&questions->sweeps[q], &targets, &answer->stop);
    }
}

static void lay_out_questions(scene_questions *questions, size_t q, scene_layout *layout, rng *random) {
    vcn_sweep *sweep = &questions->sweeps[q];
    lay_out_shape(layout, &questions->shapes[q], random);
    lay_out_shape(layout, &questions->convex_shapes[q], random);
    lay_out_shape(layout, &sweep->shape, random);
    lay_out_point(layout, questions->rays[q].origin);
    lay_out_point(layout, questions->reaches[q].center);
    questions->reaches[q].radius = layout_length(layout, questions->reaches[q].radius);
    sweep->skin = layout_length(layout, sweep->skin);
    for (int axis = 0; axis < 3; axis++) {
        questions->rays[q].direction[axis] = layout_length(layout, questions->rays[q].direction[axis]);
        sweep->motion[axis] = layout_length(layout, sweep->motion[axis]);
    }
}

scene_questions draw_scene_questions(const scene_model *model, shape_store *store, scene_layout *layout,
                                     rng *random) {
    transform_kind placing = layout->placing;
    scene_questions questions = {0};
    questions.max_results = random_one_in(random, 2) ? 1 : 1 + random_below(random, MOST_ANSWERS);
    questions.margin = layout_length(layout, (float)random_below(random, 2) / 2);
    for (size_t q = 0; q < QUESTION_COUNT; q++) {
        questions.filters[q] = draw_filter(random);
        questions.rays[q] = draw_ray(placing, random);
        draw_point(questions.reaches[q].center, placing, random);
        questions.reaches[q].radius = random_one_in(random, 2) ? INFINITY : 0.5F;
        questions.shapes[q] = draw_any_placed(store, placing, 4, random);
        questions.convex_shapes[q] = draw_convex(store, placing, 4, random);
        questions.sweeps[q].shape = draw_convex(store, placing, 6, random);
        draw_point(questions.sweeps[q].motion, placing, random);
        questions.sweeps[q].skin = (float)random_below(random, 2) / 64;
        lay_out_questions(&questions, q, layout, random);
    }
    answer_all(&questions, model);
    return questions;
}

static bool same_list(const void *found, size_t count, const void *expected, size_t expected_count,
                      size_t item_size) {
    return count == expected_count && same_bytes(found, expected, count * item_size);
}

void require_single_answers(const vcn_scene *scene, const scene_questions *questions) {
    size_t most = questions->max_results;
    for (size_t q = 0; q < QUESTION_COUNT; q++) {
        const struct scene_answer *answer = &questions->answers[q];
        const vcn_filter *filter = &questions->filters[q];
        vcn_surface_hit hits[MOST_ANSWERS];
        uint32_t ids[MODEL_SHAPES];
        vcn_contact contacts[MOST_ANSWERS];
        size_t count;
        bool is_stopped;
        require_ok(vcn_scene_cast_ray(scene, &questions->rays[q], filter, hits, most, &count));
        require(same_list(hits, count, answer->hits, answer->hit_count, sizeof *hits));
        require_ok(vcn_scene_blocks_ray(scene, &questions->rays[q], filter, &is_stopped));
        require(is_stopped == (count > 0));
        require_ok(vcn_scene_nearest(scene, &questions->reaches[q], filter, hits, most, &count));
        require(same_list(hits, count, answer->nearest, answer->nearest_count, sizeof *hits));
        require_ok(vcn_scene_overlap(scene, &questions->shapes[q], filter, ids, COUNT_OF(ids), &count));
        require(same_list(ids, count, answer->overlaps, answer->overlap_count, sizeof *ids));
        require_ok(vcn_scene_contacts(scene, &questions->convex_shapes[q], questions->margin, filter,
                                      contacts, most, &count));
        require(same_list(contacts, count, answer->contacts, answer->contact_count, sizeof *contacts));
        require_ok(vcn_scene_sweep(scene, &questions->sweeps[q], filter, contacts, &is_stopped));
        require(same_list(contacts, is_stopped, &answer->stop, answer->stop_count, sizeof *contacts));
    }
}

#define LIST_EQUALS(lists, q, expected, count)                                                               \
    same_list((lists).items + (lists).offsets[q], (lists).offsets[(q) + 1] - (lists).offsets[q], expected,   \
              count, sizeof *(expected))

void require_batch_answers(const vcn_scene *scene, const scene_questions *questions, vcn_batch *batch) {
    const size_t n = QUESTION_COUNT;
    const vcn_filter *filters = questions->filters;
    const struct scene_answer *answers = questions->answers;
    size_t most = questions->max_results;
    bool is_blocked[QUESTION_COUNT];
    require_ok(vcn_scene_cast_ray_batch(scene, questions->rays, n, filters, n, most, batch, NULL));
    require_ok(vcn_scene_blocks_ray_batch(scene, questions->rays, n, filters, n, is_blocked, batch, NULL));
    for (size_t q = 0; q < n; q++) {
        require(LIST_EQUALS(vcn_batch_surface_hits(batch), q, answers[q].hits, answers[q].hit_count));
        require(is_blocked[q] == (answers[q].hit_count > 0));
    }
    require_ok(vcn_scene_nearest_batch(scene, questions->reaches, n, filters, n, most, batch, NULL));
    for (size_t q = 0; q < n; q++)
        require(LIST_EQUALS(vcn_batch_surface_hits(batch), q, answers[q].nearest, answers[q].nearest_count));
    require_ok(vcn_scene_overlap_batch(scene, questions->shapes, n, filters, n, batch, NULL));
    for (size_t q = 0; q < n; q++)
        require(LIST_EQUALS(vcn_batch_ids(batch), q, answers[q].overlaps, answers[q].overlap_count));
    require_ok(vcn_scene_contacts_batch(scene, questions->convex_shapes, n, questions->margin, filters, n,
                                        most, batch, NULL));
    for (size_t q = 0; q < n; q++)
        require(LIST_EQUALS(vcn_batch_contacts(batch), q, answers[q].contacts, answers[q].contact_count));
    require_ok(vcn_scene_sweep_batch(scene, questions->sweeps, n, filters, n, batch, NULL));
    for (size_t q = 0; q < n; q++)
        require(LIST_EQUALS(vcn_batch_contacts(batch), q, &answers[q].stop, answers[q].stop_count));
}
