// The ids and boxes that a call is given, and the errors that name one of them.
#ifndef VICINAL_WORLD_BODY_BATCH_H
#define VICINAL_WORLD_BODY_BATCH_H

#include "base/error.h"
#include "world/world.h"

typedef struct vcni_body_batch {
    const uint32_t *ids; // NULL counts from 0.
    size_t id_stride;
    const vcn_box *boxes;
    size_t box_stride;
    size_t count;
} vcni_body_batch;

static inline vcni_body_batch vcni_packed_batch(const uint32_t *ids, const vcn_box *boxes, size_t count) {
    return (vcni_body_batch){ids, sizeof *ids, boxes, sizeof *boxes, count};
}

static inline uint32_t vcni_batch_id(const vcni_body_batch *batch, size_t i) {
    return batch->ids ? *(const uint32_t *)((const char *)batch->ids + i * batch->id_stride) : (uint32_t)i;
}

static inline const vcn_box *vcni_batch_box(const vcni_body_batch *batch, size_t i) {
    return (const vcn_box *)((const char *)batch->boxes + i * batch->box_stride);
}

static inline vcn_status vcni_fail_box(const vcni_body_batch *batch, size_t i, vcn_error *error) {
    return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "The box of body %lu (item %zu) %s.",
                     (unsigned long)vcni_batch_id(batch, i), i, vcni_box_fault(vcni_batch_box(batch, i)));
}

static inline vcn_status vcni_fail_id(const vcni_body_batch *batch, size_t i, const char *cause,
                                      vcn_error *error) {
    return vcni_fail(error, VCN_ERROR_ID, i, "Id %lu (item %zu) %s.", (unsigned long)vcni_batch_id(batch, i),
                     i, cause);
}

#endif
