// Saves a kd-tree's points, and builds a tree from them on loading. docs/formats.md describes the bytes.
#include "base/float_guard.h"
#include "base/frame.h"
#include "index/kd_tree/nodes.h"

enum { HEADER_SIZE = 16 };

// Version 2 adds the periods. A tree without any is saved as version 1, which older libraries read.
static const vcni_format formats[] = {{"VCNKDTRE", "kd-tree", 1, HEADER_SIZE, vcni_wide_checksum},
                                      {"VCNKDTRE", "kd-tree", 2, HEADER_SIZE, vcni_wide_checksum}};

// With the zeros that fill the last word.
static uint64_t records_size(vcni_kd_layout layout, uint64_t count) {
    return (count * vcni_kd_record_size(layout) + 7) / 8 * 8;
}

static void put_leaf(vcni_kd_layout layout, const char *leaf, uint8_t **cursor) {
    for (size_t lane = 0; lane < VCNI_KD_LEAF; lane++) {
        uint32_t id = vcni_kd_leaf_ids(layout, leaf)[lane];
        if (id == VCN_NO_ID)
            continue;
        vcni_put_u32(cursor, id);
        for (size_t axis = 0; axis < layout.dimensions; axis++) {
            double value = vcni_kd_get(layout, leaf, vcni_kd_at(axis, lane));
            if (layout.size == sizeof(float))
                vcni_put_u32(cursor, vcni_float_bits((float)value));
            else
                vcni_put_u64(cursor, vcni_double_bits(value));
        }
    }
}

vcn_status vcn_kd_tree_save(const vcn_kd_tree *tree, void *bytes, size_t capacity, size_t *size) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_save(tree, bytes, capacity, size));
    if (!tree || !size)
        return VCN_ERROR_ARGUMENT;
    uint8_t *cursor = NULL;
    const vcni_format *format = &formats[tree->is_periodic];
    size_t period_count = tree->is_periodic ? tree->layout.dimensions : 0;
    size_t content_size =
        HEADER_SIZE + period_count * sizeof(double) + (size_t)records_size(tree->layout, tree->ids.count);
    vcn_status status = vcni_frame_begin(format, content_size, bytes, capacity, size, &cursor);
    if (status != VCN_OK)
        return status;
    const uint8_t *end = cursor + content_size;
    vcni_put_u32(&cursor, (uint32_t)tree->layout.dimensions);
    vcni_put_u32(&cursor, (uint32_t)tree->layout.size);
    vcni_put_u64(&cursor, tree->ids.count);
    for (size_t axis = 0; axis < period_count; axis++)
        vcni_put_u64(&cursor, vcni_double_bits(tree->periods[axis]));
    for (const vcni_kd_part *part = tree->parts; part < tree->parts + VCNI_KD_PARTS; part++)
        for (size_t leaf = 0; leaf < part->leaf_count; leaf++)
            put_leaf(tree->layout, vcni_kd_leaf(tree->layout, part, leaf), &cursor);
    if (cursor < end)
        vcni_put_u32(&cursor, 0);
    vcni_frame_seal(format, bytes, *size);
    return VCN_OK;
}

static vcn_status add_saved_points(vcn_kd_tree *tree, vcni_reader content, size_t count, vcn_error *error) {
    vcni_kd_layout layout = tree->layout;
    char *points = vcni_allocate(&tree->memory, count * vcni_kd_record_size(layout));
    if (!points)
        return vcni_fail_memory(error);
    uint32_t *ids = (uint32_t *)(points + count * vcni_kd_point_size(layout));
    for (size_t i = 0; i < count; i++) {
        ids[i] = vcni_get_u32(&content.cursor);
        for (size_t at = i * layout.dimensions; at < (i + 1) * layout.dimensions; at++) {
            if (layout.size == sizeof(float)) {
                vcni_kd_set(layout, points, at, vcni_get_float(&content.cursor));
            } else {
                uint64_t bits = vcni_get_u64(&content.cursor);
                memcpy(points + at * sizeof bits, &bits, sizeof bits);
            }
        }
    }
    vcn_error cause;
    vcn_status status = vcn_kd_tree_add(tree, ids, points, 0, count, &cause);
    vcni_release(&tree->memory, points, count * vcni_kd_record_size(layout));
    if (status == VCN_OK)
        return VCN_OK;
    if (status == VCN_ERROR_MEMORY)
        return vcni_fail_memory(error);
    return vcni_fail_damaged(error, formats, cause.index,
                             status == VCN_ERROR_ID ? "an id is VCN_NO_ID or comes twice"
                                                    : "a coordinate is NaN or out of range");
}

// False unless they are all there and valid, and some axis wraps.
static bool get_periods(vcni_reader *content, size_t dimensions, double *periods) {
    const uint8_t *cursor = vcni_take(content, dimensions, sizeof(double));
    bool wraps = false;
    for (size_t axis = 0; cursor && axis < dimensions; axis++) {
        uint64_t bits = vcni_get_u64(&cursor);
        memcpy(&periods[axis], &bits, sizeof bits);
        if (!(periods[axis] >= 0 && periods[axis] <= VCN_INDEX_MAX_COORDINATE))
            return false;
        wraps |= periods[axis] > 0;
    }
    return wraps;
}

vcn_status vcn_kd_tree_load(const void *bytes, size_t size, const vcn_kd_tree_options *options,
                            vcn_kd_tree **tree, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_load(bytes, size, options, tree, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    *tree = NULL;
    vcni_reader content;
    bool is_periodic = bytes && size > VCNI_MAGIC_SIZE && ((const uint8_t *)bytes)[VCNI_MAGIC_SIZE] > 1;
    const vcni_format *format = &formats[is_periodic];
    vcn_status status = vcni_frame_open(format, bytes, size, &content, error);
    if (status != VCN_OK)
        return status;
    vcni_kd_layout layout;
    layout.dimensions = vcni_get_u32(&content.cursor);
    layout.size = vcni_get_u32(&content.cursor);
    uint64_t count = vcni_get_u64(&content.cursor);
    if (layout.dimensions == 0 || layout.dimensions > VCN_KD_TREE_MAX_DIMENSIONS ||
        (layout.size != sizeof(float) && layout.size != sizeof(double)))
        return vcni_fail_damaged(error, format, 0, "no tree has its dimensions or precision");
    double periods[VCN_KD_TREE_MAX_DIMENSIONS] = {0};
    if (is_periodic && !get_periods(&content, layout.dimensions, periods))
        return vcni_fail_damaged(error, format, 0, "no periodic tree has its periods");
    if (count > VCN_KD_TREE_MAX_POINTS ||
        records_size(layout, count) != (uint64_t)(content.end - content.cursor))
        return vcni_fail_damaged(error, format, 0, "its size does not match its number of points");
    const uint8_t *padding = content.cursor + count * vcni_kd_record_size(layout);
    if (padding < content.end && vcni_get_u32(&padding))
        return vcni_fail_damaged(error, format, 0, "its padding is not zero");

    vcn_kd_tree_options chosen = options ? *options : (vcn_kd_tree_options){0};
    chosen.periods = periods;
    chosen.dimensions = (unsigned)layout.dimensions;
    chosen.precision = layout.size == sizeof(float) ? VCN_PRECISION_FLOAT : VCN_PRECISION_DOUBLE;
    status = vcn_kd_tree_create(&chosen, tree, error);
    if (status == VCN_OK && count)
        status = add_saved_points(*tree, content, (size_t)count, error);
    if (status != VCN_OK) {
        vcn_kd_tree_destroy(*tree);
        *tree = NULL;
    }
    return status;
}
