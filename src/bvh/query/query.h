// Queries against boxes, for the world and the BVH: the rules of vicinal/world_query.h, written once.
//
// The structure finds the items in a query's range. Checking the arguments, ranking hits, refining them in
// order, sorting ids and running batches all happen here.
#ifndef VICINAL_BVH_QUERY_QUERY_H
#define VICINAL_BVH_QUERY_QUERY_H

#include "bvh/inputs.h"
#include "bvh/kernels.h"

// What the caller passed. An id stands for the box of that item, which it does not find.
typedef enum vcni_input {
    VCNI_INPUT_BOX,
    VCNI_INPUT_POINT,
    VCNI_INPUT_ID,
    VCNI_INPUT_BALL,
    VCNI_INPUT_RAY,
    VCNI_INPUT_BOX_CAST
} vcni_input;

typedef enum vcni_shape { VCNI_SHAPE_BOX, VCNI_SHAPE_BALL, VCNI_SHAPE_CAST } vcni_shape;

typedef struct vcni_item_visit vcni_item_visit;

// What a kind of structure must do for its queries.
typedef struct vcni_target_type {
    const char *name; // Of the argument, for errors.

    // Calls `vcni_visit_report` for each item in the range of the visit, in any order.
    void (*visit)(vcni_item_visit *visit);

    // Sets a box around most items, and returns how many those are.
    size_t (*get_bulk)(const void *owner, vcn_box *bulk);

    // Only for VCNI_INPUT_ID: an item's box or NULL, and for NULL the end of a sentence about the query.
    const vcn_box *(*find_box)(const void *owner, uint32_t id);
    const char *unknown_id_fault;
} vcni_target_type;

typedef struct vcni_target {
    const vcni_target_type *type;
    const void *owner; // NULL is refused.
} vcni_target;

// The public calls, with all their checks.

vcn_status vcni_find_ids(vcni_target target, vcni_input kind, const void *input, const vcn_filter *filter,
                         uint32_t *ids, size_t capacity, size_t *count);
vcn_status vcni_find_hits(vcni_target target, vcni_input kind, const void *input, const vcn_filter *filter,
                          vcn_hit *hits, size_t max_hits, size_t *count);

// For ids, NULL items stand for 0, 1, 2, ...
vcn_status vcni_find_id_lists(vcni_target target, vcni_input kind, vcni_inputs inputs, vcn_batch *batch,
                              vcn_error *error);
vcn_status vcni_find_hit_lists(vcni_target target, vcni_input kind, vcni_inputs inputs, size_t max_hits,
                               vcn_batch *batch, vcn_error *error);

// A checked query, in the one form that single calls and batches share.
typedef struct vcni_query {
    vcni_target target;
    vcni_shape shape;
    vcn_box_cast cast; // A box uses only `box`; a ball has its centre there, and its radius in `max_t`.
    uint32_t skipped_id;
    const vcn_filter *filter; // Never NULL.
    size_t index;             // In the batch.
} vcni_query;

// Writes the nearest hits in order, and returns how many.
size_t vcni_query_hits(const vcni_query *query, vcn_hit *hits, size_t max_hits);

// One pass over a structure, and the steps that its `visit` is made of.
struct vcni_item_visit {
    vcni_visit nodes; // Comes with its range set; the structure sets the rest.
    const vcni_query *query;

    // Ranks a hit. An overlap query has none, and its ids are listed here, which saves a call for each.
    void (*found)(vcni_item_visit *visit, vcn_hit hit);
    uint32_t *ids;
    size_t count, capacity;
};

static inline void vcni_visit_tree(vcni_item_visit *visit, const vcni_bvh_kernels *kernels,
                                   const vcni_node *nodes, uint32_t root) {
    const vcni_query *query = visit->query;
    if (query->shape == VCNI_SHAPE_BOX)
        kernels->visit_box(nodes, root, &query->cast.box, &visit->nodes);
    else if (query->shape == VCNI_SHAPE_BALL)
        kernels->visit_near(nodes, root, query->cast.box.min, &visit->nodes);
    else
        kernels->visit_cast(nodes, root, &query->cast, &visit->nodes);
}

// The exact test of whether `box` is in range.
static inline bool vcni_visit_reaches(const vcni_item_visit *visit, const vcn_box *box, float *distance) {
    const vcni_query *query = visit->query;
    *distance = 0;
    if (query->shape == VCNI_SHAPE_BOX)
        return vcni_boxes_overlap(box, &query->cast.box);
    *distance = query->shape == VCNI_SHAPE_BALL ? vcni_box_distance(box, query->cast.box.min)
                                                : vcni_box_entry(box, &query->cast);
    return *distance <= visit->nodes.farthest;
}

// The same for a lane that a kernel passed, whose test of an overlap was exact already.
static inline bool vcni_visit_reaches_lane(const vcni_item_visit *visit, const vcni_node *leaf, unsigned lane,
                                           float *distance) {
    *distance = 0;
    if (visit->query->shape == VCNI_SHAPE_BOX)
        return true;
    vcn_box box = vcni_lane_box(leaf, lane);
    return vcni_visit_reaches(visit, &box, distance);
}

// Takes an item in range, unless the query hides it. Layers and groups are left to the structure.
static inline void vcni_visit_report(vcni_item_visit *visit, uint32_t id, float distance) {
    const vcni_query *query = visit->query;
    const vcn_filter *filter = query->filter;
    if (id == query->skipped_id || (filter->accept && !filter->accept(filter->context, query->index, id)))
        return;
    if (visit->found)
        visit->found(visit, (vcn_hit){id, distance});
    else if (visit->count++ < visit->capacity)
        visit->ids[visit->count - 1] = id;
}

#endif
