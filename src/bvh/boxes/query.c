// A BVH's queries: the tree proposes, and the exact box decides.
#include "base/float_guard.h"
#include "bvh/boxes/bvh.h"

#include "bvh/query/query.h"

static void test_leaf(vcni_visit *nodes, const vcni_node *leaf, unsigned lanes) {
    vcni_item_visit *visit = (vcni_item_visit *)nodes;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        float distance;
        if (vcni_visit_reaches_lane(visit, leaf, lane, &distance))
            vcni_visit_report(visit, leaf->refs[lane], distance);
    }
}

static void visit_boxes(vcni_item_visit *visit) {
    const vcn_bvh *bvh = visit->query->target.owner;
    visit->nodes.leaves = bvh->leaves;
    visit->nodes.leaf = test_leaf;
    if (bvh->tree.node_count)
        vcni_visit_tree(visit, bvh->tree.kernels, bvh->tree.nodes, 0);
}

static size_t get_bulk(const void *owner, vcn_box *bulk) {
    const vcn_bvh *bvh = owner;
    *bulk = bvh->tree.bounds;
    return bvh->tree.item_count;
}

static vcni_target target_of(const vcn_bvh *bvh) {
    static const vcni_target_type type = {.name = "bvh", .visit = visit_boxes, .get_bulk = get_bulk};
    return (vcni_target){&type, bvh};
}

vcn_status vcn_bvh_overlap_box(const vcn_bvh *bvh, const vcn_box *box, const vcn_filter *filter,
                               uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_overlap_box(bvh, box, filter, ids, capacity, count));
    return vcni_find_ids(target_of(bvh), VCNI_INPUT_BOX, box, filter, ids, capacity, count);
}

vcn_status vcn_bvh_overlap_ball(const vcn_bvh *bvh, const vcn_ball *ball, const vcn_filter *filter,
                                uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_overlap_ball(bvh, ball, filter, ids, capacity, count));
    return vcni_find_ids(target_of(bvh), VCNI_INPUT_BALL, ball, filter, ids, capacity, count);
}

vcn_status vcn_bvh_cast_ray(const vcn_bvh *bvh, const vcn_ray *ray, const vcn_filter *filter, vcn_hit *hits,
                            size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_cast_ray(bvh, ray, filter, hits, max_hits, count));
    return vcni_find_hits(target_of(bvh), VCNI_INPUT_RAY, ray, filter, hits, max_hits, count);
}

vcn_status vcn_bvh_cast_box(const vcn_bvh *bvh, const vcn_box_cast *cast, const vcn_filter *filter,
                            vcn_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_cast_box(bvh, cast, filter, hits, max_hits, count));
    return vcni_find_hits(target_of(bvh), VCNI_INPUT_BOX_CAST, cast, filter, hits, max_hits, count);
}

vcn_status vcn_bvh_nearest(const vcn_bvh *bvh, const vcn_ball *reach, const vcn_filter *filter, vcn_hit *hits,
                           size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_nearest(bvh, reach, filter, hits, max_hits, count));
    return vcni_find_hits(target_of(bvh), VCNI_INPUT_BALL, reach, filter, hits, max_hits, count);
}

vcn_status vcn_bvh_overlap_box_batch(const vcn_bvh *bvh, const vcn_box *boxes, size_t count,
                                     const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                     vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_bvh_overlap_box_batch(bvh, boxes, count, filters, filter_count, batch, error));
    vcni_inputs inputs = {boxes, sizeof *boxes, count, filters, filter_count};
    return vcni_find_id_lists(target_of(bvh), VCNI_INPUT_BOX, inputs, batch, error);
}

vcn_status vcn_bvh_overlap_ball_batch(const vcn_bvh *bvh, const vcn_ball *balls, size_t count,
                                      const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                      vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_bvh_overlap_ball_batch(bvh, balls, count, filters, filter_count, batch, error));
    vcni_inputs inputs = {balls, sizeof *balls, count, filters, filter_count};
    return vcni_find_id_lists(target_of(bvh), VCNI_INPUT_BALL, inputs, batch, error);
}

vcn_status vcn_bvh_cast_ray_batch(const vcn_bvh *bvh, const vcn_ray *rays, size_t count,
                                  const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                  vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_bvh_cast_ray_batch(bvh, rays, count, filters, filter_count, max_hits, batch, error));
    vcni_inputs inputs = {rays, sizeof *rays, count, filters, filter_count};
    return vcni_find_hit_lists(target_of(bvh), VCNI_INPUT_RAY, inputs, max_hits, batch, error);
}

vcn_status vcn_bvh_cast_box_batch(const vcn_bvh *bvh, const vcn_box_cast *casts, size_t count,
                                  const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                  vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_bvh_cast_box_batch(bvh, casts, count, filters, filter_count, max_hits, batch, error));
    vcni_inputs inputs = {casts, sizeof *casts, count, filters, filter_count};
    return vcni_find_hit_lists(target_of(bvh), VCNI_INPUT_BOX_CAST, inputs, max_hits, batch, error);
}

vcn_status vcn_bvh_nearest_batch(const vcn_bvh *bvh, const vcn_ball *reaches, size_t count,
                                 const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                 vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_nearest_batch(bvh, reaches, count, filters, filter_count, max_hits,
                                                        batch, error));
    vcni_inputs inputs = {reaches, sizeof *reaches, count, filters, filter_count};
    return vcni_find_hit_lists(target_of(bvh), VCNI_INPUT_BALL, inputs, max_hits, batch, error);
}
