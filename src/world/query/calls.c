// A world's public queries, single and in batches.
#include "base/float_guard.h"
#include "world/world.h"

static vcni_target target_of(const vcn_world *world) {
    return (vcni_target){&vcni_world_target, world};
}

vcn_status vcn_world_overlap_box(const vcn_world *world, const vcn_box *box, const vcn_filter *filter,
                                 uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_overlap_box(world, box, filter, ids, capacity, count));
    return vcni_find_ids(target_of(world), VCNI_INPUT_BOX, box, filter, ids, capacity, count);
}

vcn_status vcn_world_overlap_ball(const vcn_world *world, const vcn_ball *ball, const vcn_filter *filter,
                                  uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_overlap_ball(world, ball, filter, ids, capacity, count));
    return vcni_find_ids(target_of(world), VCNI_INPUT_BALL, ball, filter, ids, capacity, count);
}

vcn_status vcn_world_overlap_point(const vcn_world *world, const float point[3], const vcn_filter *filter,
                                   uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_overlap_point(world, point, filter, ids, capacity, count));
    return vcni_find_ids(target_of(world), VCNI_INPUT_POINT, point, filter, ids, capacity, count);
}

vcn_status vcn_world_overlap_body(const vcn_world *world, uint32_t id, const vcn_filter *filter,
                                  uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_overlap_body(world, id, filter, ids, capacity, count));
    return vcni_find_ids(target_of(world), VCNI_INPUT_ID, &id, filter, ids, capacity, count);
}

vcn_status vcn_world_cast_ray(const vcn_world *world, const vcn_ray *ray, const vcn_filter *filter,
                              vcn_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_cast_ray(world, ray, filter, hits, max_hits, count));
    return vcni_find_hits(target_of(world), VCNI_INPUT_RAY, ray, filter, hits, max_hits, count);
}

vcn_status vcn_world_cast_box(const vcn_world *world, const vcn_box_cast *cast, const vcn_filter *filter,
                              vcn_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_cast_box(world, cast, filter, hits, max_hits, count));
    return vcni_find_hits(target_of(world), VCNI_INPUT_BOX_CAST, cast, filter, hits, max_hits, count);
}

vcn_status vcn_world_nearest(const vcn_world *world, const vcn_ball *reach, const vcn_filter *filter,
                             vcn_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_nearest(world, reach, filter, hits, max_hits, count));
    return vcni_find_hits(target_of(world), VCNI_INPUT_BALL, reach, filter, hits, max_hits, count);
}

vcn_status vcn_world_overlap_box_batch(const vcn_world *world, const vcn_box *boxes, size_t count,
                                       const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                       vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_world_overlap_box_batch(world, boxes, count, filters, filter_count, batch, error));
    vcni_inputs inputs = {boxes, sizeof *boxes, count, filters, filter_count};
    return vcni_find_id_lists(target_of(world), VCNI_INPUT_BOX, inputs, batch, error);
}

vcn_status vcn_world_overlap_ball_batch(const vcn_world *world, const vcn_ball *balls, size_t count,
                                        const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                        vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_world_overlap_ball_batch(world, balls, count, filters, filter_count, batch, error));
    vcni_inputs inputs = {balls, sizeof *balls, count, filters, filter_count};
    return vcni_find_id_lists(target_of(world), VCNI_INPUT_BALL, inputs, batch, error);
}

vcn_status vcn_world_overlap_point_batch(const vcn_world *world, const float *points, size_t stride,
                                         size_t count, const vcn_filter *filters, size_t filter_count,
                                         vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_overlap_point_batch(world, points, stride, count, filters,
                                                                filter_count, batch, error));
    if (vcni_check_stride(&stride, 3 * sizeof *points, error))
        return VCN_ERROR_ARGUMENT;
    vcni_inputs inputs = {points, stride, count, filters, filter_count};
    return vcni_find_id_lists(target_of(world), VCNI_INPUT_POINT, inputs, batch, error);
}

vcn_status vcn_world_overlap_body_batch(const vcn_world *world, const uint32_t *ids, size_t count,
                                        const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                        vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_world_overlap_body_batch(world, ids, count, filters, filter_count, batch, error));
    vcni_inputs inputs = {ids, sizeof *ids, count, filters, filter_count};
    return vcni_find_id_lists(target_of(world), VCNI_INPUT_ID, inputs, batch, error);
}

vcn_status vcn_world_cast_ray_batch(const vcn_world *world, const vcn_ray *rays, size_t count,
                                    const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                    vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_cast_ray_batch(world, rays, count, filters, filter_count,
                                                           max_hits, batch, error));
    vcni_inputs inputs = {rays, sizeof *rays, count, filters, filter_count};
    return vcni_find_hit_lists(target_of(world), VCNI_INPUT_RAY, inputs, max_hits, batch, error);
}

vcn_status vcn_world_cast_box_batch(const vcn_world *world, const vcn_box_cast *casts, size_t count,
                                    const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                    vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_cast_box_batch(world, casts, count, filters, filter_count,
                                                           max_hits, batch, error));
    vcni_inputs inputs = {casts, sizeof *casts, count, filters, filter_count};
    return vcni_find_hit_lists(target_of(world), VCNI_INPUT_BOX_CAST, inputs, max_hits, batch, error);
}

vcn_status vcn_world_nearest_batch(const vcn_world *world, const vcn_ball *reaches, size_t count,
                                   const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                   vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_nearest_batch(world, reaches, count, filters, filter_count,
                                                          max_hits, batch, error));
    vcni_inputs inputs = {reaches, sizeof *reaches, count, filters, filter_count};
    return vcni_find_hit_lists(target_of(world), VCNI_INPUT_BALL, inputs, max_hits, batch, error);
}
