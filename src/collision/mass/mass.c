// The public calls for mass properties.
#include <vicinal/collision_mass.h>
#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "collision/compound/compound.h"
#include "collision/mass/moments.h"
#include "collision/shape/shape.h"

// Among several shells, one that is inside out would pass for a cavity, wherever it is.
static vcn_status check_shells(const vcn_mesh *mesh, const char *subject, vcn_error *error) {
    vcn_bvh_options tree = {.allocator = &mesh->tree.memory.allocator};
    vcn_repair_report report;
    vcn_status status =
        vcn_mesh_repair(mesh, &(vcn_repair_options){.tree = &tree}, NULL, NULL, &report, error);
    if (status != VCN_OK || report.flipped_count == 0)
        return status;
    return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                     "%s is a mesh with %zu triangles whose fronts face into its solid. Repair it first.",
                     subject, report.flipped_count);
}

static vcn_status weigh_mesh(const vcn_shape *shape, const char *subject, vcni_mass_moments *moments,
                             vcn_error *error) {
    vcn_mesh_measures measures;
    vcn_status status = vcn_mesh_measure(shape->mesh, &measures, error);
    if (status != VCN_OK)
        return status;
    if (measures.open_edge_count)
        return vcni_fail(
            error, VCN_ERROR_GEOMETRY, 0,
            "%s is a mesh with %zu open edges, so it encloses no volume. Close it, or take its hull.",
            subject, measures.open_edge_count);
    if (measures.miswound_edge_count)
        return vcni_fail(
            error, VCN_ERROR_GEOMETRY, 0,
            "%s is a mesh whose triangles wind against each other at %zu edges. Repair it first.", subject,
            measures.miswound_edge_count);
    *moments = measures.is_closed ? vcni_mesh_moments(shape) : (vcni_mass_moments){0};
    if (moments->measure < 0)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "%s is a mesh whose fronts face inwards. Give it the other winding, or repair it.",
                         subject);
    return measures.component_count > 1 ? check_shells(shape->mesh, subject, error) : VCN_OK;
}

// `subject` starts a sentence about the shape.
static vcn_status weigh_solid(const vcn_shape *shape, const char *subject, vcni_mass_moments *moments,
                              vcn_error *error) {
    bool has_rims = shape->kind == VCN_SHAPE_CYLINDER || shape->kind == VCN_SHAPE_CONE;
    // That would take elliptic integrals.
    if (has_rims && shape->radius > 0 && shape->half_size[0] != shape->half_size[2])
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "%s is an oval %s with a radius; give it none, or a round section.", subject,
                         vcni_kinds[shape->kind].name);
    vcn_status status = VCN_OK;
    vcni_mass_moments local = {0};
    switch (shape->kind) {
    case VCN_SHAPE_BALL:
        local = vcni_capsule_moments(local.origin, (vcni_vec){0, 0, 0}, shape->radius);
        break;
    case VCN_SHAPE_CAPSULE:
        local = vcni_capsule_moments(local.origin, vcni_vec_of(shape->half_size), shape->radius);
        break;
    case VCN_SHAPE_BOX:
        local = vcni_box_moments(shape);
        break;
    case VCN_SHAPE_CYLINDER:
        local = vcni_cylinder_moments(shape);
        break;
    case VCN_SHAPE_CONE:
        local = vcni_cone_moments(shape);
        break;
    case VCN_SHAPE_HULL:
        local = vcni_hull_moments(shape);
        break;
    case VCN_SHAPE_MESH:
        status = weigh_mesh(shape, subject, &local, error);
        break;
    default:
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "%s is a %s, which encloses no finite volume.",
                         subject, vcni_kinds[shape->kind].name);
    }
    *moments = vcni_place_moments(&local, &shape->transform);
    return status;
}

static vcn_status weigh_flat(const vcn_shape *shape, const char *subject, vcni_mass_moments *moments,
                             vcn_error *error) {
    if (shape->kind > VCN_SHAPE_HULL)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "%s is a %s; only a ball, capsule, box or hull has a mass in the plane.", subject,
                         vcni_kinds[shape->kind].name);
    *moments = vcni_outline_moments(shape);
    return VCN_OK;
}

// A child with no volume adds nothing.
static vcn_status weigh_children(const vcn_shape *shape, bool is_flat, vcni_mass_moments *sum,
                                 vcn_error *error) {
    *sum = (vcni_mass_moments){0};
    // Weighed at the origin, so that a far-off position rounds no child's place.
    vcn_shape unmoved = *shape;
    for (int axis = 0; axis < 3; axis++)
        unmoved.transform.rows[axis][3] = 0;
    for (uint32_t child = 0; child < shape->compound->child_count; child++) {
        vcn_shape placed = vcni_child_shape(&unmoved, child);
        vcni_mass_moments part;
        vcn_error cause;
        vcn_status status = (is_flat ? weigh_flat : weigh_solid)(&placed, "It", &part, &cause);
        if (status != VCN_OK)
            return vcni_fail(error, status, child, "Child %lu cannot be weighed. %s", (unsigned long)child,
                             cause.message);
        if (sum->measure == 0)
            *sum = part;
        else
            vcni_add_moments(sum, &part);
    }
    sum->origin = vcni_add(sum->origin, vcni_transform_column(&shape->transform, 3));
    return VCN_OK;
}

// Gives moments about the centre.
static vcn_status weigh(const vcn_shape *shape, double density, bool is_flat, vcni_mass_moments *moments,
                        vcn_error *error) {
    vcn_status status = vcn_shape_check(shape, error);
    if (status != VCN_OK)
        return status;
    if (!(density > 0 && density <= FLT_MAX))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "The density is %g; it must be above 0 and at most FLT_MAX.", density);
    status = vcni_is_compound(shape->kind)
                 ? weigh_children(shape, is_flat, moments, error)
                 : (is_flat ? weigh_flat : weigh_solid)(shape, "The shape", moments, error);
    if (status != VCN_OK)
        return status;
    if (!(moments->measure >= DBL_MIN))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The shape has no %s",
                         is_flat ? "area when seen along z."
                                 : "volume. For a flat one, there is vcn_shape_mass_2d.");
    *moments = vcni_center_moments(moments);
    return VCN_OK;
}

vcn_status vcn_shape_mass(const vcn_shape *shape, double density, vcn_mass_properties *properties,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_mass(shape, density, properties, error));
    vcni_mass_moments moments;
    vcn_status status =
        properties ? weigh(shape, density, false, &moments, error) : vcni_fail_null(error, "properties");
    if (status != VCN_OK)
        return status;
    vcni_vec x = vcni_times(moments.second[0], density);
    vcni_vec y = vcni_times(moments.second[1], density);
    vcni_vec z = vcni_times(moments.second[2], density);
    *properties = (vcn_mass_properties){.volume = moments.measure,
                                        .mass = moments.measure * density,
                                        .center = {moments.origin.x, moments.origin.y, moments.origin.z},
                                        .inertia = {{y.y + z.z, 0 - x.y, 0 - x.z},
                                                    {0 - x.y, x.x + z.z, 0 - y.z},
                                                    {0 - x.z, 0 - y.z, x.x + y.y}}};
    vcni_find_principal_axes(properties);
    return VCN_OK;
}

vcn_status vcn_shape_mass_2d(const vcn_shape *shape, double density, vcn_mass_properties_2d *properties,
                             vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_mass_2d(shape, density, properties, error));
    vcni_mass_moments moments;
    vcn_status status =
        properties ? weigh(shape, density, true, &moments, error) : vcni_fail_null(error, "properties");
    if (status == VCN_OK)
        *properties =
            (vcn_mass_properties_2d){.area = moments.measure,
                                     .mass = moments.measure * density,
                                     .center = {moments.origin.x, moments.origin.y},
                                     .inertia = (moments.second[0].x + moments.second[1].y) * density};
    return status;
}
