// The queries of a BSP tree: its fragments in order of depth, for the painter's algorithm, and what is solid.
#include <vicinal/mesh_query.h>

#include "base/compiler.h"
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "view/bsp/bsp.h"
#include "view/planes.h"

typedef struct listing {
    const vcn_bsp *bsp;
    const vcn_frustum *frustum;
    const vcn_filter *filter; // NULL if it hides nothing.
    size_t query;
    bool is_reversed; // Front to back.
    uint32_t *fragments;
    size_t capacity;
} listing;

static inline bool faces_eye(const vcn_plane *plane, const double eye[4]) {
    const double *normal = plane->normal;
    return (normal[0] * eye[0] + normal[1] * eye[1]) + (normal[2] * eye[2] + plane->offset * eye[3]) > 0;
}

static bool passes_filter(const listing *job, uint32_t fragment) {
    const vcn_filter *filter = job->filter;
    bool shows_front =
        faces_eye(&job->bsp->planes.items[fragment], job->frustum->eye) != job->frustum->is_left_handed;
    if (filter->skip_side == (shows_front ? VCN_SIDE_FRONT : VCN_SIDE_BACK))
        return false;
    return !filter->accept || filter->accept(filter->context, job->query, job->bsp->polygons.items[fragment]);
}

// This and the like take the number of fragments so far, and return the new one.
static inline size_t list_fragment(const listing *job, uint32_t fragment, size_t count) {
    if (job->filter && !passes_filter(job, fragment))
        return count;
    if (count < job->capacity)
        job->fragments[count] = fragment;
    return count + 1;
}

// Returns false if the box is outside. Else clears the bits of the planes that it is wholly within.
static bool narrow_planes(const vcn_frustum *frustum, const vcn_box *box, uint32_t *planes) {
    for (uint32_t left = *planes; left; left &= left - 1) {
        unsigned index = vcni_lowest_bit(left);
        const vcn_plane *plane = &frustum->planes[index];
        vcn_plane opposite = {{-plane->normal[0], -plane->normal[1], -plane->normal[2]}, -plane->offset};
        if (vcni_box_is_behind(&opposite, box))
            *planes &= ~(1U << index);
        else if (vcni_box_is_behind(plane, box))
            return false;
    }
    return true;
}

// A bit for each shell that is listed after all that it holds.
static uint32_t find_late_shells(const listing *job, const vcni_bsp_node *node) {
    const vcn_plane *planes = job->bsp->planes.items + node->first;
    uint32_t facing = 0;
    for (uint32_t i = node->shell_count; i-- > 0;)
        facing = 2 * facing + faces_eye(&planes[i], job->frustum->eye);
    return facing ^ node->inward_shells ^ (job->is_reversed ? UINT32_MAX : 0);
}

// Lists a subtree of which nothing is hidden. Each part's place then follows from the sizes, so the nodes can
// be read as they are stored, with no branch that depends on the eye.
static void list_whole_subtree(const listing *job, const vcni_bsp_node *node, uint32_t *fragments) {
    const double *eye = job->frustum->eye;
    const vcn_plane *planes = job->bsp->planes.items;
    uint32_t reversal = job->is_reversed ? UINT32_MAX : 0;
    uint32_t starts[VCN_BSP_MAX_DEPTH + 2]; // Of the subtrees that wait, the next one last.
    starts[0] = 0;
    for (size_t waiting = 1; waiting; node++) {
        uint32_t low = starts[--waiting];
        uint32_t high = low + vcni_bsp_subtree_size(node) - 1;
        uint32_t fragment = node->first;
        uint32_t flips = node->inward_shells ^ reversal;
        for (uint32_t end = fragment + node->shell_count; fragment < end; fragment++, flips >>= 1) {
            uint32_t is_late = (faces_eye(&planes[fragment], eye) ^ flips) & 1;
            // The end that it does not take is written again later.
            fragments[low] = fragments[high] = fragment;
            low += 1 - is_late;
            high -= is_late;
        }

        uint32_t front = node->sizes[VCNI_BSP_FRONT];
        uint32_t back = node->sizes[VCNI_BSP_BACK];
        uint32_t inner = node->inner_count;
        uint32_t if_front_last = (0U - faces_eye(&node->plane, eye)) ^ reversal;
        uint32_t middle = low + ((back & if_front_last) | (front & ~if_front_last));
        for (uint32_t i = 0; i < inner; i++)
            fragments[middle + i] = fragment + (reversal ? inner - 1 - i : i);
        starts[waiting] = low + ((front + inner) & ~if_front_last);
        waiting += back != 0;
        starts[waiting] = low + ((back + inner) & if_front_last);
        waiting += front != 0;
    }
}

static size_t list_subtree(const listing *job, uint32_t index, uint32_t planes, size_t count) {
    if (planes && !narrow_planes(job->frustum, &job->bsp->boxes.items[index], &planes))
        return count;
    const vcni_bsp_node *node = &job->bsp->nodes.items[index];
    if (!planes && !job->filter && count + vcni_bsp_subtree_size(node) <= job->capacity) {
        list_whole_subtree(job, node, job->fragments + count);
        return count + vcni_bsp_subtree_size(node);
    }
    uint32_t shells = (uint32_t)((UINT64_C(1) << node->shell_count) - 1);
    uint32_t late = find_late_shells(job, node) & shells;
    for (uint32_t early = shells & ~late; early; early &= early - 1)
        count = list_fragment(job, node->first + vcni_lowest_bit(early), count);

    bool is_front_last = faces_eye(&node->plane, job->frustum->eye) != job->is_reversed;
    uint32_t first_child = node->children[is_front_last ? VCNI_BSP_BACK : VCNI_BSP_FRONT];
    uint32_t last_child = node->children[is_front_last ? VCNI_BSP_FRONT : VCNI_BSP_BACK];
    if (first_child)
        count = list_subtree(job, first_child, planes, count);
    uint32_t inner = node->first + node->shell_count;
    for (uint32_t i = 0; i < node->inner_count; i++)
        count = list_fragment(job, inner + (job->is_reversed ? node->inner_count - 1 - i : i), count);
    if (last_child)
        count = list_subtree(job, last_child, planes, count);

    while (late) {
        unsigned innermost = vcni_bit_width(late) - 1;
        count = list_fragment(job, node->first + innermost, count);
        late ^= 1U << innermost;
    }
    return count;
}

typedef struct order_queries {
    const vcn_bsp *bsp;
    vcni_inputs frusta;
    vcn_order order;
} order_queries;

static size_t answer(const void *context, size_t query, void *results, size_t capacity) {
    const order_queries *queries = context;
    const vcn_filter *filter = vcni_filter_at(&queries->frusta, query);
    listing job = {.bsp = queries->bsp,
                   .frustum = vcni_input_at(&queries->frusta, query),
                   .filter = filter->accept || filter->skip_side ? filter : NULL,
                   .query = query,
                   .is_reversed = queries->order == VCN_ORDER_FRONT_TO_BACK,
                   .fragments = results,
                   .capacity = capacity};
    return job.bsp->nodes.count ? list_subtree(&job, 0, (1U << job.frustum->plane_count) - 1, 0) : 0;
}

// Culling can do without an eye, but an order cannot.
static const char *view_fault(const void *frustum) {
    const double *eye = ((const vcn_frustum *)frustum)->eye;
    if (eye[0] == 0 && eye[1] == 0 && eye[2] == 0 && eye[3] == 0)
        return "has an eye of zeros; for one at the origin, set its fourth number to 1";
    return vcni_frustum_fault(frustum);
}

vcn_status vcn_bsp_order(const vcn_bsp *bsp, const vcn_frustum *frustum, vcn_order order,
                         const vcn_filter *filter, uint32_t *fragments, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_order(bsp, frustum, order, filter, fragments, capacity, count));
    if (!bsp || !frustum || !count || (!fragments && capacity) || (unsigned)order > VCN_ORDER_FRONT_TO_BACK ||
        vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    if (view_fault(frustum))
        return VCN_ERROR_GEOMETRY;
    order_queries queries = {bsp, {frustum, sizeof *frustum, 1, filter, filter != NULL}, order};
    *count = answer(&queries, 0, fragments, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

vcn_status vcn_bsp_order_batch(const vcn_bsp *bsp, const vcn_frustum *frusta, size_t count, vcn_order order,
                               const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                               vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_bsp_order_batch(bsp, frusta, count, order, filters, filter_count, batch, error));
    if (!bsp)
        return vcni_fail_null(error, "bsp");
    if ((unsigned)order > VCN_ORDER_FRONT_TO_BACK)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The argument `order` is no vcn_order.");
    order_queries queries = {bsp, {frusta, sizeof *frusta, count, filters, filter_count}, order};
    vcn_status status = vcni_inputs_check(&queries.frusta, view_fault, batch, error);
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_ID, .context = &queries, .answer = answer, .is_heavy = true};
    return status == VCN_OK ? vcni_batch_run(batch, &request, error) : status;
}

// Solid space, from how often the uncut polygons wind around a point.
//
// The tree's cells cannot say: a plane that is no polygon's leaves cells with no side to be on, and solids
// that overlap have polygons inside them.

static const char *point_fault(const void *point) {
    return vcni_point_fault(point, VCN_MAX_COORDINATE);
}

// The point is valid, so the queries cannot fail.
static bool is_solid_at(const vcn_bsp *bsp, const float point[3]) {
    float winding_number = 0;
    (void)vcn_mesh_winding_number(bsp->surface, point, &winding_number);
    if (winding_number >= (bsp->is_solid_far_away ? -0.5F : 0.5F))
        return true;
    vcn_ball spot = {{point[0], point[1], point[2]}, 0};
    size_t touched = 0;
    (void)vcn_mesh_overlap_ball(bsp->surface, &spot, NULL, NULL, 0, &touched);
    return touched > 0;
}

vcn_status vcn_bsp_contains(const vcn_bsp *bsp, const float point[3], bool *is_solid) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_contains(bsp, point, is_solid));
    if (!bsp || !point || !is_solid)
        return VCN_ERROR_ARGUMENT;
    if (point_fault(point))
        return VCN_ERROR_GEOMETRY;
    *is_solid = is_solid_at(bsp, point);
    return VCN_OK;
}

typedef struct solid_queries {
    const vcn_bsp *bsp;
    vcni_inputs points;
    bool *is_solid;
} solid_queries;

static size_t answer_contains(const void *context, size_t query, void *results, size_t capacity) {
    (void)results;
    (void)capacity;
    const solid_queries *queries = context;
    queries->is_solid[query] = is_solid_at(queries->bsp, vcni_input_at(&queries->points, query));
    return 0;
}

vcn_status vcn_bsp_contains_batch(const vcn_bsp *bsp, const float *points, size_t stride, size_t count,
                                  bool *is_solid, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_contains_batch(bsp, points, stride, count, is_solid, batch, error));
    if (!bsp)
        return vcni_fail_null(error, "bsp");
    if (!is_solid && count)
        return vcni_fail_null(error, "is_solid");
    solid_queries queries = {.bsp = bsp, .points = {.items = points, .stride = stride, .count = count}};
    queries.is_solid = is_solid;
    vcn_status status = vcni_check_stride(&queries.points.stride, 3 * sizeof *points, error);
    if (status == VCN_OK)
        status = vcni_inputs_check(&queries.points, point_fault, batch, error);
    vcni_batch_request request = {.count = count, .context = &queries, .answer = answer_contains};
    return status == VCN_OK ? vcni_batch_run_unlisted(batch, &request, error) : status;
}
