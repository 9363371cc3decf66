// Saves and loads a BVH, in the format that docs/formats.md describes.
#include "base/float_guard.h"
#include "bvh/boxes/bvh.h"

#include "bvh/hierarchy/saved.h"

enum { HEADER_SIZE = 8, BOX_WORDS = 6, BOX_SIZE = 4 * BOX_WORDS };

static const vcni_format bvh_format = {"VCNBOXES", "BVH", 1, HEADER_SIZE, vcni_wide_checksum};

static void put_boxes(const vcn_bvh *bvh, uint8_t *boxes) {
    for (size_t index = 0; index < bvh->tree.leaf_count; index++) {
        const vcni_node *leaf = &bvh->leaves[index];
        for (unsigned lane = 0; lane < leaf->count; lane++) {
            vcn_box box = vcni_lane_box(leaf, lane);
            uint8_t *cursor = boxes + (size_t)leaf->refs[lane] * BOX_SIZE;
            vcni_put_words(&cursor, &box, BOX_WORDS);
        }
    }
}

vcn_status vcn_bvh_save(const vcn_bvh *bvh, void *bytes, size_t capacity, size_t *size) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_save(bvh, bytes, capacity, size));
    if (size)
        *size = 0;
    if (!bvh || !size)
        return VCN_ERROR_ARGUMENT;
    size_t boxes_size = bvh->tree.item_count * BOX_SIZE;
    uint8_t *cursor;
    vcn_status status =
        vcni_frame_begin(&bvh_format, HEADER_SIZE + boxes_size + vcni_hierarchy_saved_size(&bvh->tree), bytes,
                         capacity, size, &cursor);
    if (status != VCN_OK)
        return status;
    vcni_put_u64(&cursor, bvh->tree.item_count);
    put_boxes(bvh, cursor);
    cursor += boxes_size;
    vcni_hierarchy_save(&bvh->tree, &cursor);
    vcni_frame_seal(&bvh_format, bytes, *size);
    return VCN_OK;
}

static void get_saved_boxes(const void *owner, size_t first, size_t count, vcn_box *boxes) {
    const vcni_box_list *list = owner;
    vcni_get_words(list->bytes + first * BOX_SIZE, boxes, count * BOX_WORDS);
}

static vcn_status find_parts(const void *bytes, size_t size, vcni_box_list *boxes, vcni_saved_tree *tree,
                             vcn_error *error) {
    vcni_reader content;
    vcn_status status = vcni_frame_open(&bvh_format, bytes, size, &content, error);
    if (status != VCN_OK)
        return status;
    uint64_t count = vcni_get_u64(&content.cursor);
    *boxes = (vcni_box_list){get_saved_boxes, vcni_take(&content, count, BOX_SIZE), BOX_SIZE, (size_t)count};
    if (!boxes->bytes)
        return vcni_fail_damaged(error, &bvh_format, 0, "it counts more boxes than it holds");
    status = vcni_saved_tree_open(tree, &bvh_format, content, count, error);
    if (status != VCN_OK)
        return status;
    const char *fault = NULL;
    size_t bad = vcni_find_bad_box(boxes, &fault);
    if (fault)
        return vcni_fail(error, VCN_ERROR_FORMAT, bad, "The saved BVH is damaged: box %zu %s.", bad, fault);
    return VCN_OK;
}

vcn_status vcn_bvh_load(const void *bytes, size_t size, const vcn_bvh_options *options, vcn_bvh **bvh,
                        vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_load(bytes, size, options, bvh, error));
    if (!bvh)
        return vcni_fail_null(error, "bvh");
    *bvh = NULL;
    vcni_box_list boxes;
    vcni_saved_tree tree;
    vcn_bvh *loaded = NULL;
    vcn_status status = find_parts(bytes, size, &boxes, &tree, error);
    if (status == VCN_OK)
        status = vcni_bvh_allocate(options, &loaded, error);
    if (status == VCN_OK)
        status = vcni_hierarchy_load(&loaded->tree, &tree, error);
    if (status == VCN_OK && !vcni_bvh_finish(loaded, &boxes))
        status = vcni_fail_memory(error);
    if (status == VCN_OK)
        *bvh = loaded;
    else
        vcn_bvh_destroy(loaded);
    return status;
}
