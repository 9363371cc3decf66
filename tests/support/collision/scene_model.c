// The pairs and events of the plain scene.
#include "support/collision/scene_model.h"

#include <math.h>
#include <string.h>

#include "support/test.h"
#include "world/validate.h"

void scene_model_flush(scene_model *model) {
    memcpy(model->visible, model->latest, sizeof model->visible);
}

// The widest gap between their bounds along an axis, and how large those are.
static double gap_of_bounds(const vcn_shape *a, const vcn_shape *b, double *size) {
    vcn_box first, second;
    require_ok(vcn_shape_bounds(a, &first));
    require_ok(vcn_shape_bounds(b, &second));
    double gap = -INFINITY;
    *size = 0;
    for (int axis = 0; axis < 3; axis++) {
        gap = fmax(gap, fmax((double)first.min[axis] - second.max[axis],
                             (double)second.min[axis] - first.max[axis]));
        *size += ((double)first.max[axis] - first.min[axis]) + ((double)second.max[axis] - second.min[axis]);
    }
    return gap;
}

bool are_bounds_apart(const vcn_shape *a, const vcn_shape *b, float margin) {
    double size;
    return gap_of_bounds(a, b, &size) > margin;
}

typedef enum verdict { NO_PAIR, PAIR, IN_DOUBT } verdict;

static verdict judge(const model_shape *a, const model_shape *b, float margin) {
    const vcn_body_options *first = &a->options;
    const vcn_body_options *second = &b->options;
    if (!a->is_present || !b->is_present || (first->is_static && second->is_static) ||
        (first->group && first->group == second->group) || !(first->layers & ~second->ignored_layers) ||
        !(second->layers & ~first->ignored_layers))
        return NO_PAIR;
    double size, gap = gap_of_bounds(&a->shape, &b->shape, &size);
    if (gap > margin + 1e-13 * size)
        return NO_PAIR;
    vcn_separation separation;
    require_ok(vcn_shape_distance(&a->shape, &b->shape, margin, &separation));
    return separation.distance > margin ? NO_PAIR : gap > margin ? IN_DOUBT : PAIR;
}

static void list_if(model_pairs *list, vcn_pair pair, bool condition) {
    if (condition)
        list->items[list->count++] = pair;
}

void scene_model_update(scene_model *model) {
    scene_model_flush(model);
    model->pairs.count = model->began.count = model->ended.count = 0;
    for (size_t a = 0; a < MODEL_SHAPES; a++) {
        for (size_t b = a + 1; b < MODEL_SHAPES; b++) {
            vcn_pair pair = {model->ids[a], model->ids[b]};
            bool was = model->is_paired[a][b];
            verdict found = model->is_excluded[a][b]
                                ? NO_PAIR
                                : judge(&model->latest[a], &model->latest[b], model->margin);
            bool is = found == PAIR, is_renewed = model->was_removed[a] || model->was_removed[b];
            model->was_in_doubt[a][b] = model->is_in_doubt[a][b];
            model->is_in_doubt[a][b] = found == IN_DOUBT;
            bool has_events = !model->was_in_doubt[a][b] && !model->is_in_doubt[a][b];
            list_if(&model->pairs, pair, is);
            list_if(&model->began, pair, has_events && is && (!was || is_renewed));
            list_if(&model->ended, pair, has_events && was && (!is || is_renewed));
            model->is_paired[a][b] = is;
        }
    }
    memset(model->was_removed, 0, sizeof model->was_removed);
}

static size_t index_of(const scene_model *model, uint32_t id) {
    size_t index = 0;
    while (index < MODEL_SHAPES && model->ids[index] != id)
        index++;
    require(index < MODEL_SHAPES);
    return index;
}

static bool same_pairs(const scene_model *model, vcn_pairs found, const model_pairs *expected) {
    size_t count = 0;
    for (const vcn_pair *pair = found.items; found.count--; pair++) {
        size_t a = index_of(model, pair->a), b = index_of(model, pair->b);
        if (model->is_in_doubt[a][b] || (expected != &model->pairs && model->was_in_doubt[a][b]))
            continue;
        if (count == expected->count || !same_bytes(pair, &expected->items[count++], sizeof *pair))
            return false;
    }
    return count == expected->count;
}

static bool same_shape(const vcn_shape *a, const vcn_shape *b) {
    return a->kind == b->kind && a->radius == b->radius && a->hull == b->hull && a->mesh == b->mesh &&
           same_bytes(a->half_size, b->half_size, sizeof a->half_size) &&
           same_bytes(&a->transform, &b->transform, sizeof a->transform);
}

void require_scene_equals(const vcn_scene *scene, const scene_model *model) {
    require(vcni_world_validate(vcn_scene_world(scene)) == NULL);
    require(same_pairs(model, vcn_scene_pairs(scene), &model->pairs));
    require(same_pairs(model, vcn_scene_began(scene), &model->began));
    require(same_pairs(model, vcn_scene_ended(scene), &model->ended));
    for (size_t i = 0; i < MODEL_SHAPES; i++) {
        const model_shape *expected = &model->latest[i];
        vcn_shape found;
        vcn_body_options options;
        vcn_status status = vcn_scene_get_body(scene, model->ids[i], &found, &options);
        require(status == (expected->is_present ? VCN_OK : VCN_ERROR_ID));
        require(vcn_scene_is_sensor(scene, model->ids[i]) == expected->is_sensor);
        for (size_t other = i; other < MODEL_SHAPES; other++)
            require(vcn_scene_is_excluded(scene, model->ids[other], model->ids[i]) ==
                    model->is_excluded[i][other]);
        require(status != VCN_OK ||
                (same_shape(&found, &expected->shape) && options.group == expected->options.group &&
                 options.layers == expected->options.layers));
    }
}
