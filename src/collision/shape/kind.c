// The table of kinds, and the functions of the simplest ones.
#include "collision/shape/kind.h"

#include "collision/compound/compound.h"
#include "collision/shape/hull.h"
#include "collision/shape/plane.h"
#include "mesh/mesh.h"

const vcni_kind vcni_kinds[VCNI_KIND_COUNT] = {
    [VCN_SHAPE_BALL] = {"ball", VCNI_FORM_CONVEX, 0, &vcni_ball_functions, NULL},
    [VCN_SHAPE_CAPSULE] = {"capsule", VCNI_FORM_CONVEX, 0, &vcni_capsule_functions, NULL},
    [VCN_SHAPE_BOX] = {"box", VCNI_FORM_CONVEX, 0, &vcni_box_functions, NULL},
    [VCN_SHAPE_HULL] = {"hull", VCNI_FORM_CONVEX, offsetof(vcn_shape, hull), &vcni_hull_functions,
                        "has a NULL hull"},
    [VCN_SHAPE_MESH] = {"mesh", VCNI_FORM_SURFACE, offsetof(vcn_shape, mesh), &vcni_mesh_functions,
                        "has a NULL mesh"},

    [VCN_SHAPE_CYLINDER] = {"cylinder", VCNI_FORM_CONVEX, 0, &vcni_cylinder_functions, NULL},
    [VCN_SHAPE_CONE] = {"cone", VCNI_FORM_CONVEX, 0, &vcni_cone_functions, NULL},

    [VCN_SHAPE_PLANE] = {"plane", VCNI_FORM_HALF_SPACE, 0, &vcni_plane_functions, NULL},

    [VCN_SHAPE_HEIGHTFIELD] = {"heightfield", VCNI_FORM_SURFACE, offsetof(vcn_shape, heightfield),
                               &vcni_heightfield_functions, "has a NULL heightfield"},

    [VCN_SHAPE_COMPOUND] = {"compound", VCNI_FORM_COMPOUND, offsetof(vcn_shape, compound),
                            &vcni_compound_functions, "has a NULL compound"},

    [VCN_SHAPE_CHAIN] = {"chain", VCNI_FORM_SURFACE, offsetof(vcn_shape, chain), &vcni_chain_functions,
                         "has a NULL chain"},
};

static vcn_box bounds_of_ball(const vcn_shape *shape) {
    (void)shape;
    return (vcn_box){0};
}

vcn_box vcni_bounds_of_half_size(const vcn_shape *shape) {
    float x = fabsf(shape->half_size[0]), y = fabsf(shape->half_size[1]), z = fabsf(shape->half_size[2]);
    return (vcn_box){{-x, -y, -z}, {x, y, z}};
}

static const char *fault_of_box(const vcn_shape *shape) {
    const float *half = shape->half_size;
    return half[0] < 0 || half[1] < 0 || half[2] < 0 ? "is a box with a negative size" : NULL;
}

static vcn_box bounds_of_hull(const vcn_shape *shape) {
    return shape->hull->bounds;
}

static size_t triangles_of_hull(const void *hull) {
    return ((const vcn_hull *)hull)->triangle_count;
}

static vcn_box bounds_of_mesh(const vcn_shape *shape) {
    return shape->mesh->triangle_count ? shape->mesh->tree.bounds : (vcn_box){0};
}

static size_t triangles_of_mesh(const void *mesh) {
    return ((const vcn_mesh *)mesh)->triangle_count;
}

const vcni_kind_functions vcni_ball_functions = {.local_bounds = bounds_of_ball};
const vcni_kind_functions vcni_capsule_functions = {.local_bounds = vcni_bounds_of_half_size};
const vcni_kind_functions vcni_box_functions = {.fault = fault_of_box,
                                                .local_bounds = vcni_bounds_of_half_size};
const vcni_kind_functions vcni_hull_functions = {.local_bounds = bounds_of_hull,
                                                 .part_count = triangles_of_hull};
const vcni_kind_functions vcni_mesh_functions = {.local_bounds = bounds_of_mesh,
                                                 .part_count = triangles_of_mesh};
