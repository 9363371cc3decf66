// Starts a walk: brings two placed meshes into one space in which `float` can bound their distances.
#include "collision/mesh_pair/kernels.h"

// The least extent that counts for a mesh, which keeps a scaled column finite however flat the mesh is.
static const float LEAST_EXTENT = 0x1p-90F;

// At least any coordinate, and any term of one, that placing the mesh gives.
static double magnitude_of(const vcn_shape *shape) {
    const vcn_box *bounds = &vcni_shape_surface(shape)->tree.bounds;
    double magnitude = vcni_size(vcni_transform_column(&shape->transform, 3));
    for (int axis = 0; axis < 3; axis++)
        magnitude += vcni_size(vcni_transform_column(&shape->transform, axis)) *
                     vcni_max(vcni_max(-bounds->min[axis], bounds->max[axis]), LEAST_EXTENT);
    return magnitude;
}

// The squareness is one over Gershgorin's bound on the largest eigenvalue of the normals' dot products.
static void set_axes(vcni_pair_frame *frame, int own, const vcn_transform *transform) {
    vcni_vec normals[3];
    for (int axis = 0; axis < 3; axis++) {
        normals[axis] = vcni_unit(vcni_cross(vcni_transform_column(transform, (axis + 1) % 3),
                                             vcni_transform_column(transform, (axis + 2) % 3)));
        vcni_vec_store(frame->axes[3 * own + axis], normals[axis]);
    }
    vcni_vec skews = {vcni_dot(normals[0], normals[1]), vcni_dot(normals[1], normals[2]),
                      vcni_dot(normals[2], normals[0])};
    frame->sides[own].squareness = (float)(1 / (1 + VCNI_PAIR_SLACK + vcni_size(skews)));
}

static void set_side(vcni_pair_frame *frame, int own, const vcn_shape *shape, vcni_vec center) {
    vcni_pair_side *side = &frame->sides[own];
    side->shape = shape;
    side->mesh = vcni_shape_surface(shape);
    for (int i = 0; i < 3; i++) {
        vcni_vec column = vcni_times(vcni_transform_column(&shape->transform, i), 0.5 * frame->scale);
        vcni_vec_store(side->columns[i], column);
        side->lengths[i] = (float)vcni_length(column);
        side->slack_per_unit[i] = (float)(VCNI_PAIR_SLACK * vcni_size(column));
        for (int axis = 0; axis < VCNI_PAIR_AXES; axis++)
            side->shadows[axis][i] = (float)fabs(vcni_dot(column, vcni_vec_of(frame->axes[axis])));
    }
    vcni_vec origin = vcni_transform_column(&shape->transform, 3);
    vcni_vec offset = vcni_sub(origin, center);
    vcni_vec_store(side->origin, vcni_times(offset, frame->scale));
    // What the meshes' origins have in common enters only the one rounding of a placed vertex.
    double slack = VCNI_PAIR_SLACK * vcni_size(offset) + 0x1p-23 * vcni_size(origin) + FLT_TRUE_MIN;
    side->slack = (float)(slack * frame->scale) + VCNI_PAIR_TINY;
}

// Returns NULL if there is nothing to walk.
static const vcni_mesh_pair_kernels *set_frame(vcni_pair_frame *frame, const vcn_shape *a,
                                               const vcn_shape *b) {
    const vcn_mesh *first = vcni_shape_surface(a), *second = vcni_shape_surface(b);
    if (!first->triangle_count || !second->triangle_count)
        return NULL;
    frame->scale = vcni_working_scale((float)(magnitude_of(a) + magnitude_of(b)));
    set_axes(frame, 0, &a->transform);
    set_axes(frame, 1, &b->transform);
    vcni_vec center = vcni_transform_column(&a->transform, 3);
    vcni_vec_store(frame->center, vcni_times(center, frame->scale));
    set_side(frame, 0, a, center);
    set_side(frame, 1, b, center);
    vcn_simd simd = first->tree.simd < second->tree.simd ? first->tree.simd : second->tree.simd;
    return VCNI_KERNELS(mesh_pair_kernels, simd);
}

void vcni_walk_mesh_pair_up_to(const vcn_shape *a, const vcn_shape *b, const uint32_t *last_id,
                               vcni_pair_walk *walk) {
    vcni_pair_frame frame;
    const vcni_mesh_pair_kernels *kernels = set_frame(&frame, a, b);
    if (kernels)
        kernels->walk_pair(&frame, last_id, walk);
}

void vcni_walk_mesh_pair(const vcn_shape *a, const vcn_shape *b, vcni_pair_walk *walk) {
    vcni_walk_mesh_pair_up_to(a, b, NULL, walk);
}

void vcni_walk_mesh_pair_nearest_first(const vcn_shape *a, const vcn_shape *b, vcni_pair_walk *walk) {
    vcni_pair_frame frame;
    const vcni_mesh_pair_kernels *kernels = set_frame(&frame, a, b);
    if (kernels)
        kernels->walk_nearest_first(&frame, walk);
}

void vcni_walk_mesh_self(const vcn_shape *shape, vcni_pair_walk *walk) {
    vcni_pair_frame frame;
    const vcni_mesh_pair_kernels *kernels = set_frame(&frame, shape, shape);
    if (kernels)
        kernels->walk_self(&frame, walk);
}
