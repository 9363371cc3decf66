// Creates, refits and describes a BVH.
#include "bvh/boxes/bvh.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "bvh/hierarchy/inspect.h"
#include "bvh/inputs.h"

enum { BOXES_PER_READ = 64 };

static void get_given_boxes(const void *owner, size_t first, size_t count, vcn_box *boxes) {
    const vcni_box_list *list = owner;
    for (size_t i = 0; i < count; i++)
        memcpy(&boxes[i], list->bytes + (first + i) * list->stride, sizeof *boxes);
}

size_t vcni_find_bad_box(const vcni_box_list *boxes, const char **fault) {
    for (size_t first = 0; first < boxes->count; first += BOXES_PER_READ) {
        vcn_box read[BOXES_PER_READ];
        size_t count = vcni_min_size(boxes->count - first, BOXES_PER_READ);
        boxes->get(boxes, first, count, read);
        for (size_t i = 0; i < count; i++) {
            if (!vcni_box_is_valid(&read[i])) {
                *fault = vcni_box_fault(&read[i]);
                return first + i;
            }
        }
    }
    return boxes->count;
}

static vcn_status read_boxes(vcni_box_list *list, const vcn_box *boxes, size_t stride, size_t count,
                             vcn_error *error) {
    if (!boxes && count)
        return vcni_fail_null(error, "boxes");
    if (vcni_check_stride(&stride, sizeof *boxes, error))
        return VCN_ERROR_ARGUMENT;
    if (count > VCN_BVH_MAX_ITEMS)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "A BVH holds at most %d boxes, not %zu.",
                         VCN_BVH_MAX_ITEMS, count);
    *list = (vcni_box_list){get_given_boxes, (const uint8_t *)boxes, stride, count};
    const char *fault = NULL;
    size_t bad = vcni_find_bad_box(list, &fault);
    return fault ? vcni_fail(error, VCN_ERROR_GEOMETRY, bad, "Box %zu %s.", bad, fault) : VCN_OK;
}

typedef struct box_fitting {
    vcn_bvh *bvh;
    const vcni_box_list *boxes;
} box_fitting;

static vcn_box fit_leaf(void *owner, uint32_t index, uint32_t place) {
    const box_fitting *fitting = owner;
    const uint32_t *items = fitting->bvh->tree.leaves[index].items;
    vcni_node *leaf = &fitting->bvh->leaves[index];
    vcn_box boxes[VCNI_LANES];
    unsigned count = 0;
    for (; count < VCNI_LANES && items[count] != VCNI_NONE; count++)
        fitting->boxes->get(fitting->boxes, items[count], 1, &boxes[count]);
    vcn_box bounds = VCNI_EMPTY_BOX;
    vcni_node_clear_lanes(leaf);
    for (unsigned lane = 0; lane < count; lane++) {
        vcni_set_lane_box(leaf, lane, &boxes[lane]);
        vcni_box_include(&bounds, &boxes[lane]);
    }
    memcpy(leaf->refs, items, sizeof leaf->refs);
    vcni_node_init_header(leaf, 0, count, place);
    return bounds;
}

vcn_status vcni_bvh_allocate(const vcn_bvh_options *options, vcn_bvh **bvh, vcn_error *error) {
    vcn_bvh created = {0};
    vcn_status status = vcni_hierarchy_init(&created.tree, options, error);
    if (status != VCN_OK)
        return status;
    *bvh = vcni_allocate(&created.tree.memory, sizeof created);
    if (!*bvh)
        return vcni_fail_memory(error);
    **bvh = created;
    return VCN_OK;
}

bool vcni_bvh_finish(vcn_bvh *bvh, const vcni_box_list *boxes) {
    if (!VCNI_ALLOCATE(&bvh->tree.memory, &bvh->leaves, bvh->tree.leaf_count))
        return false;
    vcni_hierarchy_refit(&bvh->tree, fit_leaf, &(box_fitting){bvh, boxes});
    return true;
}

vcn_status vcn_bvh_create(const vcn_box *boxes, size_t stride, size_t count, const vcn_bvh_options *options,
                          vcn_bvh **bvh, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_create(boxes, stride, count, options, bvh, error));
    if (!bvh)
        return vcni_fail_null(error, "bvh");
    *bvh = NULL;
    vcni_box_list list;
    vcn_bvh *created = NULL;
    vcn_status status = read_boxes(&list, boxes, stride, count, error);
    if (status == VCN_OK)
        status = vcni_bvh_allocate(options, &created, error);
    if (status != VCN_OK)
        return status;
    vcn_builder builder = options ? options->builder : VCN_BUILDER_SAH;
    if (!vcni_hierarchy_build(&created->tree, builder, count, list.get, &list) ||
        !vcni_bvh_finish(created, &list)) {
        vcn_bvh_destroy(created);
        return vcni_fail_memory(error);
    }
    *bvh = created;
    return VCN_OK;
}

void vcn_bvh_destroy(vcn_bvh *bvh) {
    if (!bvh)
        return;
    VCNI_RELEASE(&bvh->tree.memory, bvh->leaves, bvh->tree.leaf_count);
    vcni_hierarchy_release(&bvh->tree);
    vcni_release(&bvh->tree.memory, bvh, sizeof *bvh);
}

vcn_status vcn_bvh_refit(vcn_bvh *bvh, const vcn_box *boxes, size_t stride, size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_refit(bvh, boxes, stride, count, error));
    if (!bvh)
        return vcni_fail_null(error, "bvh");
    if (count != bvh->tree.item_count)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The BVH has %zu boxes, but the refit gives %zu.",
                         bvh->tree.item_count, count);
    vcni_box_list list;
    vcn_status status = read_boxes(&list, boxes, stride, count, error);
    if (status == VCN_OK)
        vcni_hierarchy_refit(&bvh->tree, fit_leaf, &(box_fitting){bvh, &list});
    return status;
}

bool vcn_bvh_bounds(const vcn_bvh *bvh, vcn_box *bounds) {
    VCNI_GUARD_FLOATS(bool, vcn_bvh_bounds(bvh, bounds));
    return bvh && vcni_hierarchy_bounds(&bvh->tree, bounds);
}

vcn_bvh_stats vcn_bvh_get_stats(const vcn_bvh *bvh) {
    VCNI_GUARD_FLOATS(vcn_bvh_stats, vcn_bvh_get_stats(bvh));
    return bvh ? vcni_hierarchy_stats(&bvh->tree, sizeof *bvh->leaves) : (vcn_bvh_stats){0};
}

void vcn_bvh_walk(const vcn_bvh *bvh, vcn_region_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_bvh_walk(bvh, visit, context));
    if (bvh)
        vcni_hierarchy_walk(&bvh->tree, visit, context);
}
