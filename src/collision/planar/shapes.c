// The conveniences of 2D, and the chain.
//
// A chain is a mesh whose triangles have no area: each is a segment, with its end twice. So all that walks a
// mesh serves it, and only its one side needs code of its own.
#include <vicinal/collision_2d.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "collision/shape/hull.h"
#include "collision/shape/kind.h"
#include "collision/shape/shape.h"
#include "mesh/create.h"

vcn_transform vcn_transform_2d(float x, float y, float cosine, float sine) {
    VCNI_GUARD_FLOATS(vcn_transform, vcn_transform_2d(x, y, cosine, sine));
    double length = sqrt((double)cosine * cosine + (double)sine * sine);
    float c = (float)(cosine / length), s = (float)(sine / length);
    return (vcn_transform){{{c, 0 - s, 0, x}, {s, c, 0, y}, {0, 0, 1, 0}}};
}

vcn_shape vcn_shape_circle(float radius, const vcn_transform *transform) {
    vcn_shape circle = vcn_shape_ball(NULL, radius);
    circle.transform = transform ? *transform : circle.transform;
    return circle;
}

vcn_shape vcn_shape_rectangle(float half_width, float half_height, const vcn_transform *transform) {
    return vcn_shape_box((const float[3]){half_width, half_height, 0}, transform);
}

vcn_shape vcn_shape_segment(const float from[2], const float to[2], float radius,
                            const vcn_transform *transform) {
    VCNI_GUARD_FLOATS(vcn_shape, vcn_shape_segment(from, to, radius, transform));
    float center[3] = {NAN, NAN, 0}, half_axis[3] = {0};
    for (int axis = 0; from && to && axis < 2; axis++) {
        center[axis] = (float)(((double)to[axis] + from[axis]) / 2);
        half_axis[axis] = (float)(((double)to[axis] - from[axis]) / 2);
    }
    vcn_shape capsule = vcn_shape_capsule(center, half_axis, radius);
    capsule.transform = transform ? vcn_transform_combine(transform, &capsule.transform) : capsule.transform;
    return capsule;
}

static vcn_status check_array(const float *points, size_t *stride, size_t count, vcn_error *error) {
    if (!points && count)
        return vcni_fail_null(error, "points");
    if (*stride && *stride < sizeof(float[2]))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The stride is %zu bytes, and a point takes 8.",
                         *stride);
    *stride = *stride ? *stride : sizeof(float[2]);
    return VCN_OK;
}

static vcn_status copy_points(const float *points, size_t stride, size_t count, float (*positions)[3],
                              vcn_error *error) {
    for (size_t i = 0; i < count; i++) {
        memcpy(positions[i], (const char *)points + i * stride, sizeof(float[2]));
        positions[i][2] = 0;
        if (!vcni_is_within(positions[i], VCN_MAX_COORDINATE))
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                             "Point %zu is NaN or beyond VCN_MAX_COORDINATE, 1e18.", i);
    }
    return VCN_OK;
}

vcn_status vcn_hull_create_2d(const float *points, size_t stride, size_t count,
                              const vcn_hull_options *options, vcn_hull **hull, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_hull_create_2d(points, stride, count, options, hull, error));
    // The other call refuses these before it reads a point.
    if (!hull || count == 0 || count > VCN_HULL_MAX_POINTS)
        return vcn_hull_create(points, 0, count, options, hull, error);
    *hull = NULL;
    vcni_memory memory;
    if (check_array(points, &stride, count, error) ||
        vcni_memory_init(&memory, options ? options->allocator : NULL, error))
        return VCN_ERROR_ARGUMENT;
    float(*positions)[3] = NULL;
    if (!VCNI_ALLOCATE(&memory, &positions, count))
        return vcni_fail_memory(error);
    vcn_status status = copy_points(points, stride, count, positions, error);
    if (status == VCN_OK)
        status = vcn_hull_create(positions[0], 0, count, options, hull, error);
    VCNI_RELEASE(&memory, positions, count);
    return status;
}

const uint32_t *vcn_hull_get_outline(const vcn_hull *hull, size_t *count) {
    if (count)
        *count = hull ? hull->rim.count : 0;
    return hull ? hull->rim.corners : NULL;
}

static vcn_status check_count(size_t count, bool is_loop, vcn_error *error) {
    if (count > VCN_CHAIN_MAX_POINTS)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "A chain has at most %d points, not %zu.",
                         VCN_CHAIN_MAX_POINTS, count);
    if (count < 2U + is_loop)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "%s points, not %zu.",
                         is_loop ? "A loop needs at least three" : "A chain needs at least two", count);
    return VCN_OK;
}

static vcn_status join_points(vcn_mesh *mesh, vcn_error *error) {
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t next = i + 1 < mesh->vertex_count ? i + 1 : 0;
        if (mesh->positions[i][0] == mesh->positions[next][0] &&
            mesh->positions[i][1] == mesh->positions[next][1])
            return next ? vcni_fail(error, VCN_ERROR_GEOMETRY, next,
                                    "Point %lu is the same as the one before it.", (unsigned long)next)
                        : vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                                    "Point %lu is the same as the first; a loop closes without that.",
                                    (unsigned long)i);
        mesh->indices[i][0] = i;
        mesh->indices[i][1] = mesh->indices[i][2] = next;
    }
    return VCN_OK;
}

vcn_status vcn_chain_create(const float *points, size_t stride, size_t count,
                            const vcn_chain_options *options, vcn_chain **chain, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_chain_create(points, stride, count, options, chain, error));
    if (!chain)
        return vcni_fail_null(error, "chain");
    *chain = NULL;
    vcn_chain_options given = options ? *options : (vcn_chain_options){0};
    uint64_t rest = 0;
    memcpy(&rest, given.reserved_bytes, sizeof given.reserved_bytes);
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_chain_options", error) ||
        vcni_check_reserved(&rest, sizeof rest, "vcn_chain_options", error) ||
        check_array(points, &stride, count, error))
        return VCN_ERROR_ARGUMENT;
    vcn_mesh *mesh = NULL;
    vcn_status status = check_count(count, given.is_loop, error);
    if (status == VCN_OK)
        status = vcni_mesh_allocate(
            &(vcn_mesh_data){.vertex_count = count, .triangle_count = count - !given.is_loop},
            &(vcn_bvh_options){.allocator = given.allocator}, &mesh, error);
    status = status == VCN_OK ? copy_points(points, stride, count, mesh->positions, error) : status;
    status = status == VCN_OK ? join_points(mesh, error) : status;
    if (status == VCN_OK && !vcni_mesh_finish(mesh, VCN_BUILDER_SAH))
        status = vcni_fail_memory(error);
    if (status == VCN_OK)
        *chain = (vcn_chain *)(void *)mesh;
    else
        vcn_mesh_destroy(mesh);
    return status;
}

void vcn_chain_destroy(vcn_chain *chain) {
    vcn_mesh_destroy((vcn_mesh *)(void *)chain);
}

vcn_shape vcn_shape_chain(const vcn_chain *chain, const vcn_transform *transform) {
    vcn_shape shape = vcn_shape_mesh(NULL, transform);
    shape.kind = VCN_SHAPE_CHAIN;
    shape.chain = chain;
    return shape;
}

static vcn_box bounds_of_chain(const vcn_shape *shape) {
    return vcni_shape_surface(shape)->tree.bounds;
}

static size_t segments_of_chain(const void *chain) {
    return ((const vcn_mesh *)chain)->triangle_count;
}

const vcni_kind_functions vcni_chain_functions = {.local_bounds = bounds_of_chain,
                                                  .part_count = segments_of_chain};
