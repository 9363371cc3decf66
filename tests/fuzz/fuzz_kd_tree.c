// A saved kd-tree. What loads is searched and changed, then renumbered to suit the tests' model and its
// validator.
#include "fuzz/saved_input.h"
#include "support/index/kd_model.h"

#include <math.h>
#include <stdlib.h>

enum { CHANGE_COUNT = 5 };

static uint32_t *list_ids(const vcn_kd_tree *tree, size_t count) {
    vcn_range all[VCN_KD_TREE_MAX_DIMENSIONS];
    for (size_t axis = 0; axis < COUNT_OF(all); axis++)
        all[axis] = (vcn_range){.min = -INFINITY, .max = INFINITY};
    uint32_t *ids = allocate_array(count, sizeof *ids);
    size_t found;
    require_ok(vcn_kd_tree_overlap_range(tree, all, NULL, ids, count, &found));
    require(found == count);
    return ids;
}

// The ids ascend, so the i-th can become i without meeting one that is in use.
static void renumber(kd_model *model, uint32_t item, uint32_t id) {
    union {
        float floats[VCN_KD_TREE_MAX_DIMENSIONS];
        double doubles[VCN_KD_TREE_MAX_DIMENSIONS];
    } point;
    require_ok(vcn_kd_tree_get_point(model->tree, id, &point));
    if (item != id) {
        require_ok(vcn_kd_tree_remove(model->tree, &id, 1, NULL));
        require_ok(vcn_kd_tree_add(model->tree, &item, &point, 0, 1, NULL));
    }
    size_t dimensions = model->options.dimensions;
    bool is_double = model->options.precision == VCN_PRECISION_DOUBLE;
    for (size_t axis = 0; axis < dimensions; axis++)
        model->points[item * dimensions + axis] = is_double ? point.doubles[axis] : point.floats[axis];
    model->is_present[item] = true;
}

static void use(vcn_kd_tree *tree, counting_allocator *allocator, size_t saved_size) {
    byte_array again = save_kd_tree(tree);
    require(again.size == saved_size);
    free(again.bytes);

    size_t count = vcn_kd_tree_get_stats(tree).item_count, capacity = count + CHANGE_COUNT;
    kd_model model = {vcn_kd_tree_get_options(tree), KD_LATTICE,    1, capacity, .tree = tree,
                      .allocator = allocator,        .count = count};
    model.order = allocate_array(capacity, sizeof *model.order);
    model.is_present = allocate_array(capacity, sizeof *model.is_present);
    model.points = allocate_array(capacity * model.options.dimensions, sizeof *model.points);
    uint32_t *ids = list_ids(tree, count);
    for (uint32_t item = 0; item < capacity; item++) {
        model.order[item] = item;
        if (item < count)
            renumber(&model, item, ids[item]);
    }
    free(ids);
    kd_model_validate(&model);
    // The model neither measures round a periodic axis nor keeps its new points within one.
    if (!model.options.periods)
        kd_model_ask(&model, 1, NULL);
    for (kd_change change = model.options.periods ? KD_REMOVE : KD_ADD; change <= KD_REMOVE; change++)
        require_ok(kd_model_change(&model, change, CHANGE_COUNT, NULL));
    kd_model_validate(&model);
    kd_model_destroy(&model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    byte_array saved = copy_repaired(data, size);
    counting_allocator *allocator = counting_allocator_create();
    vcn_kd_tree_options options = {.simd = chosen_simd(data, size), .allocator = &allocator->interface};
    vcn_kd_tree *tree;
    vcn_error error = {0};
    if (is_accepted(vcn_kd_tree_load(saved.bytes, size, &options, &tree, &error), &error))
        use(tree, allocator, size);
    else
        counting_allocator_destroy(allocator);
    free(saved.bytes);
    return 0;
}
