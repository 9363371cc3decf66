// Chooses levels of detail (LOD). Sizes follow from distance alone, as if each object were straight ahead.
#include <vicinal/view_detail.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "bvh/inputs.h"
#include "view/camera.h"

typedef struct detail_rule {
    vcni_vec eye;
    bool is_parallel;
    double pixels_per_unit; // At a distance of 1, or in a parallel view at any.
    double max_error, min_size, hysteresis;
} detail_rule;

// An object on the screen, in pixels.
typedef struct footprint {
    double width;
    double radius; // At the object's nearest point, where an error shows most.
} footprint;

static uint8_t level_for(const detail_rule *rule, const vcn_detail_levels *model, footprint seen,
                         double scale) {
    if (seen.width * scale < rule->min_size)
        return VCN_DETAIL_HIDDEN;
    uint8_t level = 0;
    while (level + 1U < model->count &&
           (model->measure == VCN_DETAIL_BY_SIZE
                ? seen.width * scale < model->values[level]
                : model->values[level + 1] * seen.radius * scale <= rule->max_error))
        level++;
    return level;
}

static uint8_t choose_level(const detail_rule *rule, const vcn_detail_levels *model, const vcn_ball *ball,
                            uint8_t last) {
    double radius = ball->radius;
    double distance = vcni_length(vcni_sub(vcni_vec_of(ball->center), rule->eye));
    if (distance <= radius)
        return 0;
    footprint seen = {2 * radius * rule->pixels_per_unit, radius * rule->pixels_per_unit};
    if (!rule->is_parallel) {
        seen.width /= sqrt((distance - radius) * (distance + radius));
        seen.radius /= distance - radius;
    }
    uint8_t wanted = level_for(rule, model, seen, 1);
    bool is_known = last < model->count || last == VCN_DETAIL_HIDDEN;
    if (!is_known || wanted <= last)
        return wanted;
    uint8_t overdue = level_for(rule, model, seen, 1 + rule->hysteresis);
    return overdue > last ? overdue : last;
}

static const char *fault_of_model(const vcn_detail_levels *model) {
    if ((unsigned)model->measure > VCN_DETAIL_BY_SIZE)
        return "has no known measure";
    if (model->count < 1 || model->count > VCN_DETAIL_MAX_LEVELS)
        return "needs from 1 to VCN_DETAIL_MAX_LEVELS levels";
    bool is_by_size = model->measure == VCN_DETAIL_BY_SIZE;
    for (size_t i = 0; i < model->count; i++) {
        if (!(model->values[i] >= 0 && model->values[i] <= FLT_MAX))
            return "has a value that is negative, NaN or infinite";
        if (i > 0 &&
            (is_by_size ? model->values[i] > model->values[i - 1] : model->values[i] < model->values[i - 1]))
            return is_by_size ? "has sizes that rise, but the finest level comes first"
                              : "has errors that fall, but the finest level comes first";
    }
    return NULL;
}

static vcn_status check_objects(const vcni_inputs *balls, const uint32_t *models,
                                const vcn_detail_levels *model_levels, size_t model_count, vcn_error *error) {
    if (!balls->items && balls->count)
        return vcni_fail_null(error, "balls");
    if (!model_levels && model_count)
        return vcni_fail_null(error, "model_levels");
    for (size_t i = 0; i < model_count; i++)
        if (fault_of_model(&model_levels[i]))
            return vcni_fail(error, VCN_ERROR_ARGUMENT, i, "Model %zu %s.", i,
                             fault_of_model(&model_levels[i]));
    for (size_t i = 0; i < balls->count; i++) {
        const char *fault = vcni_ball_fault(vcni_input_at(balls, i), FLT_MAX);
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Ball %zu %s.", i, fault);
        size_t model = models ? models[i] : 0;
        if (model >= model_count)
            return vcni_fail(error, VCN_ERROR_ID, i, "Object %zu uses model %zu, but there are only %zu.", i,
                             model, model_count);
    }
    return VCN_OK;
}

// Zero stands for `usual`, and a negative value for zero.
static double or_default(float value, double usual) {
    return value > 0 ? value : value == 0 ? usual : 0;
}

static vcn_status read_rule(const vcn_camera *camera, const vcn_detail_options *options, detail_rule *rule,
                            vcn_error *error) {
    vcn_detail_options given = options ? *options : (vcn_detail_options){0};
    if (!isfinite(given.screen_height + (double)given.max_error + given.min_size + given.hysteresis) ||
        given.screen_height < 0 || given.max_error < 0)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The options must be finite, and the screen's height and the error not negative.");
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_detail_options", error))
        return VCN_ERROR_ARGUMENT;
    vcni_camera view;
    vcn_status status = vcni_camera_read(camera, &view, error);
    if (status != VCN_OK)
        return status;
    bool is_parallel = camera->parallel_height > 0;
    double view_height =
        is_parallel ? camera->parallel_height : 2 * view.half_angle.sine / view.half_angle.cosine;
    *rule = (detail_rule){view.eye,
                          is_parallel,
                          or_default(given.screen_height, 1080) / view_height,
                          or_default(given.max_error, 1),
                          or_default(given.min_size, 1),
                          or_default(given.hysteresis, 0.1)};
    return VCN_OK;
}

vcn_status vcn_camera_choose_levels(const vcn_camera *camera, const vcn_ball *balls, size_t stride,
                                    const uint32_t *models, size_t count,
                                    const vcn_detail_levels *model_levels, size_t model_count,
                                    const vcn_detail_options *options, uint8_t *levels, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_camera_choose_levels(camera, balls, stride, models, count, model_levels,
                                                           model_count, options, levels, error));
    detail_rule rule;
    vcni_inputs objects = {.items = balls, .stride = stride, .count = count};
    vcn_status status =
        levels || !count ? read_rule(camera, options, &rule, error) : vcni_fail_null(error, "levels");
    if (status == VCN_OK)
        status = vcni_check_stride(&objects.stride, sizeof *balls, error);
    if (status == VCN_OK)
        status = check_objects(&objects, models, model_levels, model_count, error);
    for (size_t i = 0; status == VCN_OK && i < count; i++)
        levels[i] =
            choose_level(&rule, &model_levels[models ? models[i] : 0], vcni_input_at(&objects, i), levels[i]);
    return status;
}
