// The moments of boxes, hulls and closed meshes.
//
// A polyhedron is a sum of tetrahedra, one for each triangle. What a radius adds is cut up as by Steiner: a
// prism on each face, a wedge of a cylinder on each edge, and a sector of a ball on each corner.
#include "collision/mass/moments.h"
#include "collision/shape/hull.h"
#include "geometry/orientation.h"
#include "mesh/mesh.h"

// The two sides of a flat solid cancel to below this share of the terms that they sum.
static const double FLATNESS = 0x1p-48;

// The part on a face, on an edge or on a corner is a box along some axes times a ball in the other 1, 2 or 3.
vcni_mass_moments vcni_box_moments(const vcn_shape *shape) {
    static const double ball_measures[4] = {1, 2, VCNI_HALF_TURN, 4 * VCNI_HALF_TURN / 3};
    static const double mean_reaches[4] = {0, 0.5, 4 / (3 * VCNI_HALF_TURN), 0.375}; // Of |x| in that ball.
    double radius = shape->radius;
    double volume = 0;
    double squares[3] = {0};
    for (unsigned round_axes = 0; round_axes < 8; round_axes++) {
        unsigned count = (round_axes & 1) + (round_axes >> 1 & 1) + (round_axes >> 2);
        double part = ball_measures[count];
        for (int axis = 0; axis < 3; axis++)
            part *= round_axes >> axis & 1 ? radius : 2.0 * shape->half_size[axis];
        volume += part;
        for (int axis = 0; axis < 3; axis++) {
            double half = shape->half_size[axis];
            squares[axis] +=
                part * (round_axes >> axis & 1
                            ? half * (half + 2 * mean_reaches[count] * radius) + radius * radius / (count + 2)
                            : half * half / 3);
        }
    }
    return (vcni_mass_moments){.measure = volume,
                               .second = {{squares[0], 0, 0}, {0, squares[1], 0}, {0, 0, squares[2]}}};
}

// A triangle, with its corners counted from the origin of the moments.
typedef struct facet {
    vcni_triangle triangle;
    vcni_vec corners[3];
    vcni_vec sum;
} facet;

static facet facet_of(const vcni_mass_moments *moments, const float (*positions)[3], const uint32_t ids[3]) {
    facet made = {0};
    for (int i = 0; i < 3; i++) {
        memcpy(made.triangle.corners[i], positions[ids[i]], sizeof(float[3]));
        made.corners[i] = vcni_sub(vcni_vec_of(positions[ids[i]]), moments->origin);
        made.sum = vcni_add(made.sum, made.corners[i]);
    }
    return made;
}

// Over a simplex, p p^T integrates to a multiple of this.
static void add_corner_products(vcni_mass_moments *moments, const facet *face, double weight) {
    vcni_add_product(moments, weight, face->sum, face->sum);
    for (int i = 0; i < 3; i++)
        vcni_add_product(moments, weight, face->corners[i], face->corners[i]);
}

// `side` is -1 for triangles that wind clockwise.
static vcni_mass_moments enclose(vcni_vec origin, const float (*positions)[3], const uint32_t (*triangles)[3],
                                 size_t count, double side) {
    vcni_mass_moments moments = {.origin = origin};
    double magnitude = 0;
    for (size_t i = 0; i < count; i++) {
        facet face = facet_of(&moments, positions, triangles[i]);
        vcni_vec normal = vcni_triangle_normal(&face.triangle);
        double volume = side * vcni_dot(normal, face.corners[0]) / 6;
        magnitude += vcni_dot(vcni_abs(normal), vcni_abs(face.corners[0]));
        moments.measure += volume;
        moments.first = vcni_add(moments.first, vcni_times(face.sum, volume / 4));
        add_corner_products(&moments, &face, volume / 20);
    }
    return fabs(moments.measure) > FLATNESS * magnitude ? moments : (vcni_mass_moments){.origin = origin};
}

static void add_prism(vcni_mass_moments *moments, const facet *face, vcni_vec normal, double radius) {
    double volume = vcni_length(vcni_triangle_normal(&face->triangle)) / 2 * radius;
    moments->measure += volume;
    moments->first = vcni_add(
        moments->first, vcni_add(vcni_times(face->sum, volume / 3), vcni_times(normal, volume * radius / 2)));
    add_corner_products(moments, face, volume / 12);
    vcni_add_product(moments, volume * radius / 3, vcni_add(face->sum, vcni_times(normal, radius)), normal);
}

// The wedge on an edge spans the angle between the normals of its two triangles. Each of them adds the part
// from its own normal to the direction away from the origin, so neither has to find the other. The terms
// that hold that direction are left out, since they cancel.
static void add_half_wedge(vcni_mass_moments *moments, vcni_vec from, vcni_vec to, vcni_vec normal,
                           double radius) {
    double length = vcni_length(vcni_sub(to, from));
    vcni_vec along = vcni_unit(vcni_sub(to, from));
    vcni_vec middle = vcni_times(vcni_add(from, to), 0.5);
    vcni_vec outwards = vcni_cross(along, normal);
    vcni_vec away = vcni_cross(vcni_cross(along, middle), along); // The same bits for the other triangle.
    double angle = vcni_angle_of(vcni_dot(away, outwards), fabs(vcni_dot(away, normal)));

    double volume = angle * radius * radius / 2 * length;
    double spread = radius * radius * radius * radius / 8 * length;
    vcni_add_region_at(moments, middle, volume, vcni_times(outwards, radius * radius * radius / 3 * length));
    vcni_add_product(moments, volume * length * length / 12, along, along);
    vcni_add_product(moments, spread, normal, vcni_add(vcni_times(normal, angle), outwards));
    vcni_add_product(moments, spread * angle, outwards, outwards);

    // The sectors at the two ends lean away from the edge, by as much as the wedge is wide.
    vcni_add_product(moments, 2 * spread * angle, along, along);
}

// A sector's solid angle is a full turn less the angles of the triangles at its corner.
static void add_sector(vcni_mass_moments *moments, vcni_vec corner, double solid_angle, double radius) {
    vcni_add_region_at(moments, corner, solid_angle * radius * radius * radius / 3, (vcni_vec){0, 0, 0});
}

static void add_rounding(vcni_mass_moments *moments, const vcn_hull *hull, double radius) {
    for (size_t i = 0; i < hull->triangle_count; i++) {
        facet face = facet_of(moments, (const float(*)[3])hull->corners, hull->triangles[i]);
        vcni_vec normal = vcni_triangle_unit_normal(&face.triangle);
        add_prism(moments, &face, normal, radius);
        for (int corner = 0; corner < 3; corner++) {
            vcni_vec at = face.corners[corner];
            vcni_vec ahead = vcni_sub(face.corners[(corner + 1) % 3], at);
            vcni_vec behind = vcni_sub(face.corners[(corner + 2) % 3], at);
            add_half_wedge(moments, at, face.corners[(corner + 1) % 3], normal, radius);
            add_sector(moments, at,
                       -vcni_angle_of(vcni_length(vcni_cross(ahead, behind)), vcni_dot(ahead, behind)),
                       radius);
        }
    }
    for (size_t i = 0; i < hull->corner_count; i++)
        add_sector(moments, vcni_sub(vcni_vec_of(hull->corners[i]), moments->origin), 2 * VCNI_HALF_TURN,
                   radius);
    // About their own corners, the sectors add up to a ball.
    vcni_mass_moments ball = vcni_capsule_moments(moments->origin, (vcni_vec){0, 0, 0}, radius);
    for (int axis = 0; axis < 3; axis++)
        moments->second[axis] = vcni_add(moments->second[axis], ball.second[axis]);
}

vcni_mass_moments vcni_hull_moments(const vcn_shape *shape) {
    const vcn_hull *hull = shape->hull;
    vcni_vec first = vcni_vec_of(hull->corners[0]);
    vcni_vec offset = {0, 0, 0};
    for (size_t i = 1; i < hull->corner_count; i++)
        offset = vcni_add(offset, vcni_sub(vcni_vec_of(hull->corners[i]), first));
    offset = vcni_times(offset, 1 / (double)hull->corner_count);
    if (hull->triangle_count == 0)
        return vcni_capsule_moments(vcni_add(first, offset), offset, shape->radius);
    vcni_mass_moments moments = enclose(vcni_add(first, offset), (const float(*)[3])hull->corners,
                                        (const uint32_t(*)[3])hull->triangles, hull->triangle_count, 1);
    if (shape->radius > 0)
        add_rounding(&moments, hull, shape->radius);
    return moments;
}

vcni_mass_moments vcni_mesh_moments(const vcn_shape *shape) {
    const vcn_mesh *mesh = shape->mesh;
    const vcn_box *bounds = &mesh->tree.bounds;
    return enclose(vcni_times(vcni_add(vcni_vec_of(bounds->min), vcni_vec_of(bounds->max)), 0.5),
                   (const float(*)[3])mesh->positions, (const uint32_t(*)[3])mesh->indices,
                   mesh->triangle_count, mesh->winding == VCN_WINDING_CLOCKWISE ? -1 : 1);
}
