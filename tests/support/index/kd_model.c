// Makes the same random changes to a kd-tree and to a list.
#include "support/index/kd_model.h"

#include <stdlib.h>

#include "index/kd_tree/nodes.h"

void kd_model_start(kd_model *model) {
    model->allocator = counting_allocator_create();
    model->options.allocator = &model->allocator->interface;
    require_ok(vcn_kd_tree_create(&model->options, &model->tree, NULL));
    model->order = random_order(&model->random, model->capacity);
    model->is_present = allocate_array(model->capacity, sizeof(bool));
    model->points = allocate_array(model->capacity * model->options.dimensions, sizeof(double));
}

void kd_model_destroy(kd_model *model) {
    vcn_kd_tree_destroy(model->tree);
    counting_allocator_destroy(model->allocator);
    free(model->order);
    free(model->is_present);
    free(model->points);
}

double kd_model_draw(kd_model *model) {
    bool is_double = model->options.precision == VCN_PRECISION_DOUBLE;
    double largest = is_double ? VCN_INDEX_MAX_COORDINATE : 0x1.fffffep127;
    double value = random_between(&model->random, -1, 1);
    if (model->style == KD_LATTICE)
        value = round(3 * value); // Zero comes with both signs.
    else if (model->style == KD_SORTED)
        value = (double)model->drawn++;
    else if (model->style == KD_HUGE)
        value = largest * (random_one_in(&model->random, 4) ? round(value) : value);
    else if (model->style == KD_TINY)
        value *= is_double ? 1e-160 : 1e-42; // The squares, or the floats themselves, are subnormal.
    else if (model->style == KD_ANY_SCALE)
        value = ldexp(value * largest, -(int)random_below(&model->random, is_double ? 1575 : 280));
    else if (model->style == KD_IDENTICAL)
        value = 0.1;
    return is_double ? value : (float)value;
}

static void draw_point(kd_model *model, double *point) {
    static const double slopes[] = {1, -2, 0};
    for (size_t axis = 0; axis < model->options.dimensions; axis++)
        point[axis] = axis > 0 && model->style == KD_COLLINEAR ? point[0] * slopes[axis % COUNT_OF(slopes)]
                                                               : kd_model_draw(model);
}

size_t kd_model_coordinate_size(const kd_model *model) {
    return model->options.precision == VCN_PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
}

void kd_model_pack(const kd_model *model, const double *point, void *packed) {
    for (size_t axis = 0; axis < model->options.dimensions; axis++)
        vcni_kd_set(model->tree->layout, packed, axis, point[axis]);
}

// An item may move twice in a call. Those to be removed go to the end of the present ones.
static uint32_t choose_item(kd_model *model, kd_change change, size_t position) {
    if (change == KD_ADD)
        return model->order[model->count + position];
    if (change == KD_MOVE)
        return model->order[random_below(&model->random, model->count)];
    size_t last = model->count - 1 - position;
    size_t at = random_below(&model->random, last + 1);
    uint32_t item = model->order[at];
    model->order[at] = model->order[last];
    model->order[last] = item;
    return item;
}

vcn_status kd_model_change(kd_model *model, kd_change change, size_t count, vcn_error *error) {
    size_t dimensions = model->options.dimensions;
    count = vcni_min_size(count, change == KD_ADD ? model->capacity - model->count : model->count);
    size_t stride = (dimensions + random_below(&model->random, 2)) * kd_model_coordinate_size(model);
    uint32_t *ids = allocate_array(count, sizeof *ids);
    double *points = allocate_array(count * dimensions, sizeof *points);
    char *packed = allocate_array(count, stride);
    for (size_t i = 0; i < count; i++) {
        ids[i] = choose_item(model, change, i) * model->id_step;
        draw_point(model, &points[i * dimensions]);
        kd_model_pack(model, &points[i * dimensions], packed + i * stride);
    }
    vcn_status status = change == KD_ADD    ? vcn_kd_tree_add(model->tree, ids, packed, stride, count, error)
                        : change == KD_MOVE ? vcn_kd_tree_move(model->tree, ids, packed, stride, count, error)
                                            : vcn_kd_tree_remove(model->tree, ids, count, error);
    for (size_t i = 0; status == VCN_OK && i < count; i++) {
        size_t item = ids[i] / model->id_step;
        model->count -= model->is_present[item];
        model->is_present[item] = change != KD_REMOVE;
        model->count += model->is_present[item];
        memcpy(&model->points[item * dimensions], &points[i * dimensions], dimensions * sizeof *points);
    }
    free(ids);
    free(points);
    free(packed);
    return status;
}

byte_array save_kd_tree(const vcn_kd_tree *tree) {
    byte_array saved = {0};
    require(vcn_kd_tree_save(tree, NULL, 0, &saved.size) == VCN_ERROR_BUFFER);
    saved.bytes = allocate_array(saved.size, 1);
    require_ok(vcn_kd_tree_save(tree, saved.bytes, saved.size, &saved.size));
    return saved;
}

void kd_model_reload(kd_model *model) {
    byte_array saved = save_kd_tree(model->tree);
    vcn_kd_tree_destroy(model->tree);
    vcn_kd_tree_options options = model->options;
    options.dimensions = 0;
    options.precision = VCN_PRECISION_FLOAT;
    require_ok(vcn_kd_tree_load(saved.bytes, saved.size, &options, &model->tree, NULL));
    options = vcn_kd_tree_get_options(model->tree);
    require(options.dimensions == model->options.dimensions && options.precision == model->options.precision);
    free(saved.bytes);
}
