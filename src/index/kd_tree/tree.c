// Creates and destroys a kd-tree, and checks the points that it is given.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/jobs.h"
#include "bvh/inputs.h"
#include "index/kd_tree/kernels.h"
#include "index/kd_tree/part.h"

static vcn_status read_periods(vcn_kd_tree *tree, const double *periods, vcn_error *error) {
    for (size_t axis = 0; periods && axis < tree->layout.dimensions; axis++) {
        if (!(periods[axis] >= 0 && periods[axis] <= VCN_INDEX_MAX_COORDINATE))
            return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                             "The period of axis %zu is negative, NaN or beyond 1e150.", axis);
        tree->periods[axis] = periods[axis];
        tree->is_periodic |= periods[axis] > 0;
    }
    return VCN_OK;
}

static vcn_status read_options(vcn_kd_tree *tree, const vcn_kd_tree_options *options, vcn_error *error) {
    if (options->dimensions > VCN_KD_TREE_MAX_DIMENSIONS)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "A kd-tree has at most %d dimensions, not %u.",
                         VCN_KD_TREE_MAX_DIMENSIONS, options->dimensions);
    if ((unsigned)options->precision > VCN_PRECISION_DOUBLE)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The option `precision` is no vcn_precision.");
    if (vcni_check_simd(options->simd, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_kd_tree_options", error) ||
        vcni_tasks_init(&tree->tasks, options->tasks, error) ||
        vcni_memory_init(&tree->memory, options->allocator, error))
        return VCN_ERROR_ARGUMENT;
    tree->layout.dimensions = options->dimensions ? options->dimensions : 3;
    tree->layout.size = options->precision == VCN_PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    tree->simd = vcn_simd_choose(options->simd);
    tree->kernels = VCNI_KERNELS(kd_kernels, tree->simd);
    return read_periods(tree, options->periods, error);
}

vcn_status vcn_kd_tree_create(const vcn_kd_tree_options *options, vcn_kd_tree **tree, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_create(options, tree, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    *tree = NULL;
    vcn_kd_tree created = {0};
    vcn_status status = read_options(&created, options ? options : &(vcn_kd_tree_options){0}, error);
    if (status != VCN_OK)
        return status;
    created.top = vcni_allocate(&created.memory, vcni_kd_node_size(created.layout));
    *tree = created.top ? vcni_allocate(&created.memory, sizeof created) : NULL;
    if (!*tree) {
        vcni_release(&created.memory, created.top, vcni_kd_node_size(created.layout));
        return vcni_fail_memory(error);
    }
    vcni_kd_clear_node(created.layout, created.top);
    **tree = created;
    return VCN_OK;
}

void vcn_kd_tree_destroy(vcn_kd_tree *tree) {
    if (!tree)
        return;
    for (size_t part = 0; part < VCNI_KD_PARTS; part++)
        vcni_kd_part_free(tree, part);
    vcni_id_table_free(&tree->ids, &tree->memory);
    vcni_release(&tree->memory, tree->top, vcni_kd_node_size(tree->layout));
    vcni_release(&tree->memory, tree, sizeof *tree);
}

vcn_status vcni_kd_check_points(vcni_kd_layout layout, const void *points, size_t *stride, size_t count,
                                const char *noun, vcn_error *error) {
    if (!points && count)
        return vcni_fail_null(error, "points");
    if (vcni_check_aligned_stride(stride, vcni_kd_point_size(layout), layout.size, error))
        return VCN_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++) {
        const char *fault = vcni_kd_point_fault(layout, (const char *)points + i * *stride);
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "%s %zu %s.", noun, i, fault);
    }
    return VCN_OK;
}

vcn_status vcni_kd_check_new_points(const vcn_kd_tree *tree, const void *points, size_t *stride, size_t count,
                                    vcn_error *error) {
    vcn_status status = vcni_kd_check_points(tree->layout, points, stride, count, "Point", error);
    for (size_t i = 0; status == VCN_OK && tree->is_periodic && i < count; i++) {
        for (size_t axis = 0; axis < tree->layout.dimensions; axis++) {
            double value = vcni_kd_get(tree->layout, (const char *)points + i * *stride, axis);
            if (tree->periods[axis] > 0 && (value < 0 || value >= tree->periods[axis]))
                return vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                                 "Point %zu is outside the periodic box: on axis %zu it must be 0 or more, "
                                 "and below the period.",
                                 i, axis);
        }
    }
    return status;
}
