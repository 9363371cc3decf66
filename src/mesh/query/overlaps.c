// The triangles that touch a box or a ball.
#include <vicinal/mesh_query.h>

#include "base/float_guard.h"
#include "base/sort.h"
#include "geometry/closest.h"
#include "geometry/triangle_box.h"
#include "mesh/kernels.h"
#include "mesh/query/calls.h"

typedef struct triangle_list {
    const vcn_filter *filter;
    size_t query;
    uint32_t *triangles;
    size_t capacity, count; // The count goes on past the capacity.
} triangle_list;

typedef struct box_search {
    vcni_visit base;
    const vcn_mesh *mesh;
    const vcn_box *box;
    triangle_list *list;
} box_search;

typedef struct ball_search {
    vcni_near_search base;
    const float *center;
    triangle_list *list;
} ball_search;

static void offer(triangle_list *list, uint32_t triangle) {
    if (list->filter->accept && !list->filter->accept(list->filter->context, list->query, triangle))
        return;
    if (list->count < list->capacity)
        list->triangles[list->count] = triangle;
    list->count++;
}

static bool touches_box(const vcni_triangle_leaf *leaf, unsigned lane, const vcn_box *box) {
    vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
    vcn_box bounds = vcni_triangle_box(&triangle);
    return vcni_boxes_overlap(&bounds, box) && vcni_triangle_touches_box(&triangle, box);
}

static void meet_box(vcni_visit *base, const vcni_node *node, unsigned lanes) {
    const box_search *search = (box_search *)base;
    for (; lanes; lanes &= lanes - 1) {
        vcn_box bounds = vcni_lane_box(node, vcni_lowest_bit(lanes));
        bool is_within = vcni_box_contains(search->box, &bounds);
        const vcni_triangle_leaf *leaf =
            &search->mesh->leaves[node->refs[vcni_lowest_bit(lanes)] & ~VCNI_LEAF];
        for (unsigned lane = 0; lane < VCNI_LANES && leaf->triangles[lane] != VCNI_NONE; lane++)
            if (is_within || touches_box(leaf, lane, search->box))
                offer(search->list, leaf->triangles[lane]);
    }
}

static void meet_ball(vcni_near_search *base, const vcni_triangle_leaf *leaf, unsigned lane) {
    const ball_search *search = (ball_search *)base;
    vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
    vcni_closest closest = vcni_closest_on_triangle(&triangle, search->center);
    if (vcni_closest_distance(&closest) <= base->reach)
        offer(search->list, leaf->triangles[lane]);
}

static size_t finish(const triangle_list *list) {
    if (list->count <= list->capacity)
        vcni_sort_ids(list->triangles, list->count);
    return list->count;
}

static size_t find_in_box(const vcn_mesh *mesh, const vcn_box *box, triangle_list list) {
    box_search search = {{.layers = UINT64_MAX, .leaf = meet_box}, mesh, box, &list};
    if (mesh->triangle_count)
        mesh->tree.kernels->visit_box(mesh->tree.nodes, 0, box, &search.base);
    return finish(&list);
}

static size_t find_in_ball(const vcn_mesh *mesh, const vcn_ball *ball, triangle_list list) {
    ball_search search = {{ball->radius, meet_ball}, ball->center, &list};
    if (mesh->triangle_count)
        mesh->kernels->search_near(mesh, ball->center, &search.base);
    return finish(&list);
}

static const char *fault_of_box(const void *box) {
    return vcni_range_fault(box);
}

vcn_status vcn_mesh_overlap_box(const vcn_mesh *mesh, const vcn_box *box, const vcn_filter *filter,
                                uint32_t *triangles, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_overlap_box(mesh, box, filter, triangles, capacity, count));
    vcn_status status = vcni_mesh_begin_list(mesh, box, fault_of_box, filter, triangles || !capacity, count);
    if (status != VCN_OK)
        return status;
    *count =
        find_in_box(mesh, box, (triangle_list){filter ? filter : &vcni_no_filter, 0, triangles, capacity, 0});
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

vcn_status vcn_mesh_overlap_ball(const vcn_mesh *mesh, const vcn_ball *ball, const vcn_filter *filter,
                                 uint32_t *triangles, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_overlap_ball(mesh, ball, filter, triangles, capacity, count));
    vcn_status status =
        vcni_mesh_begin_list(mesh, ball, vcni_mesh_ball_fault, filter, triangles || !capacity, count);
    if (status != VCN_OK)
        return status;
    *count = find_in_ball(mesh, ball,
                          (triangle_list){filter ? filter : &vcni_no_filter, 0, triangles, capacity, 0});
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

static size_t answer_box(const void *context, size_t query, void *results, size_t capacity) {
    const vcni_mesh_batch *queries = context;
    triangle_list list = {vcni_filter_at(&queries->inputs, query), query, results, capacity, 0};
    return find_in_box(queries->mesh, vcni_input_at(&queries->inputs, query), list);
}

static size_t answer_ball(const void *context, size_t query, void *results, size_t capacity) {
    const vcni_mesh_batch *queries = context;
    triangle_list list = {vcni_filter_at(&queries->inputs, query), query, results, capacity, 0};
    return find_in_ball(queries->mesh, vcni_input_at(&queries->inputs, query), list);
}

vcn_status vcn_mesh_overlap_box_batch(const vcn_mesh *mesh, const vcn_box *boxes, size_t count,
                                      const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                      vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_mesh_overlap_box_batch(mesh, boxes, count, filters, filter_count, batch, error));
    vcni_mesh_batch queries = {.mesh = mesh,
                               .inputs = {boxes, sizeof *boxes, count, filters, filter_count},
                               .fault_of = fault_of_box,
                               .answer = answer_box,
                               .kind = VCNI_RESULT_ID};
    return vcni_mesh_run_batch(&queries, batch, error);
}

vcn_status vcn_mesh_overlap_ball_batch(const vcn_mesh *mesh, const vcn_ball *balls, size_t count,
                                       const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                       vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_mesh_overlap_ball_batch(mesh, balls, count, filters, filter_count, batch, error));
    vcni_mesh_batch queries = {.mesh = mesh,
                               .inputs = {balls, sizeof *balls, count, filters, filter_count},
                               .fault_of = vcni_mesh_ball_fault,
                               .answer = answer_ball,
                               .kind = VCNI_RESULT_ID};
    return vcni_mesh_run_batch(&queries, batch, error);
}
