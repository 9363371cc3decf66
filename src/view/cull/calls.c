// The public calls that cull a world, BVH, scene or mesh, singly and in batches.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/sort.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "collision/shape/shape.h"
#include "view/cull/search.h"

typedef struct cull_target {
    vcni_cull_fn *cull;
    const void *owner;
    const char *name; // Of the argument, for errors.
} cull_target;

typedef struct frustum_list {
    cull_target target;
    vcni_inputs inputs;
} frustum_list;

static vcn_status check_mesh_view(const vcn_mesh_view *view, vcn_error *error) {
    if (vcni_check_reserved(view->reserved, sizeof view->reserved, "vcn_mesh_view", error))
        return VCN_ERROR_ARGUMENT;
    vcn_shape placed = vcn_shape_mesh(view->mesh, view->transform);
    const char *fault;
    vcn_status status = vcni_shape_check(&placed, &fault);
    return status == VCN_OK ? status : vcni_fail(error, status, 0, "The mesh view %s.", fault);
}

static vcn_status check_target(cull_target target, vcn_error *error) {
    if (!target.owner)
        return vcni_fail_null(error, target.name);
    return target.cull == vcni_cull_mesh_view ? check_mesh_view(target.owner, error) : VCN_OK;
}

static size_t answer(const void *context, size_t query, void *ids, size_t capacity) {
    const frustum_list *list = context;
    vcni_cull_search search = {
        vcni_input_at(&list->inputs, query), vcni_filter_at(&list->inputs, query), query, ids, capacity, 0};
    list->target.cull(&search, list->target.owner);
    if (search.count <= capacity)
        vcni_sort_many_ids(search.ids, search.count, search.capacity);
    return search.count;
}

static vcn_status cull_one(cull_target target, const vcn_frustum *frustum, const vcn_filter *filter,
                           uint32_t *ids, size_t capacity, size_t *count) {
    if (count)
        *count = 0;
    if (!frustum || (!ids && capacity) || !count || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    vcn_status status = check_target(target, NULL);
    if (status != VCN_OK)
        return status;
    if (vcni_frustum_fault(frustum))
        return VCN_ERROR_GEOMETRY;
    frustum_list list = {target, {frustum, sizeof *frustum, 1, filter, filter != NULL}};
    *count = answer(&list, 0, ids, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

static vcn_status cull_many(cull_target target, const vcn_frustum *frusta, size_t count,
                            const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                            vcn_error *error) {
    frustum_list list = {target, {frusta, sizeof *frusta, count, filters, filter_count}};
    vcn_status status = check_target(target, error);
    if (status == VCN_OK)
        status = vcni_inputs_check(&list.inputs, vcni_frustum_input_fault, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_ID, .context = &list, .answer = answer, .is_heavy = true};
    return vcni_batch_run(batch, &request, error);
}

vcn_status vcn_world_cull(const vcn_world *world, const vcn_frustum *frustum, const vcn_filter *filter,
                          uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_cull(world, frustum, filter, ids, capacity, count));
    return cull_one((cull_target){vcni_cull_world, world, "world"}, frustum, filter, ids, capacity, count);
}

vcn_status vcn_world_cull_batch(const vcn_world *world, const vcn_frustum *frusta, size_t count,
                                const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_world_cull_batch(world, frusta, count, filters, filter_count, batch, error));
    return cull_many((cull_target){vcni_cull_world, world, "world"}, frusta, count, filters, filter_count,
                     batch, error);
}

vcn_status vcn_bvh_cull(const vcn_bvh *bvh, const vcn_frustum *frustum, const vcn_filter *filter,
                        uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bvh_cull(bvh, frustum, filter, ids, capacity, count));
    return cull_one((cull_target){vcni_cull_bvh, bvh, "bvh"}, frustum, filter, ids, capacity, count);
}

vcn_status vcn_bvh_cull_batch(const vcn_bvh *bvh, const vcn_frustum *frusta, size_t count,
                              const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                              vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_bvh_cull_batch(bvh, frusta, count, filters, filter_count, batch, error));
    return cull_many((cull_target){vcni_cull_bvh, bvh, "bvh"}, frusta, count, filters, filter_count, batch,
                     error);
}

vcn_status vcn_scene_cull(const vcn_scene *scene, const vcn_frustum *frustum, const vcn_filter *filter,
                          uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_cull(scene, frustum, filter, ids, capacity, count));
    return cull_one((cull_target){vcni_cull_scene, scene, "scene"}, frustum, filter, ids, capacity, count);
}

vcn_status vcn_scene_cull_batch(const vcn_scene *scene, const vcn_frustum *frusta, size_t count,
                                const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_scene_cull_batch(scene, frusta, count, filters, filter_count, batch, error));
    return cull_many((cull_target){vcni_cull_scene, scene, "scene"}, frusta, count, filters, filter_count,
                     batch, error);
}

vcn_status vcn_mesh_cull(const vcn_mesh_view *mesh, const vcn_frustum *frustum, const vcn_filter *filter,
                         uint32_t *triangles, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_cull(mesh, frustum, filter, triangles, capacity, count));
    return cull_one((cull_target){vcni_cull_mesh_view, mesh, "mesh"}, frustum, filter, triangles, capacity,
                    count);
}

vcn_status vcn_mesh_cull_batch(const vcn_mesh_view *mesh, const vcn_frustum *frusta, size_t count,
                               const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                               vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_mesh_cull_batch(mesh, frusta, count, filters, filter_count, batch, error));
    return cull_many((cull_target){vcni_cull_mesh_view, mesh, "mesh"}, frusta, count, filters, filter_count,
                     batch, error);
}
