// Finds the plane that flat shapes share, and their gap within it.
#include "collision/planar/plane.h"

#include "mesh/query/nearest.h"

// No shape counts as in a plane that it leaves by more than this share of its size.
static const double MAX_WOBBLE = 0x1p-9;

// The share of the coordinates that may be lost in `double`.
static const double NOISE = 0x1p-48;

// What a core spans: nothing, a line, a plane or space.
typedef struct span {
    int dimension;
    vcni_vec direction; // Along the line, or across the plane. Of any length.
    double size;        // About half its width, radius included.
} span;

static span span_of_edges(vcni_vec a, vcni_vec b) {
    vcni_vec normal = vcni_cross(a, b);
    vcni_vec longer = vcni_size(a) > vcni_size(b) ? a : b;
    double size = vcni_size(longer);
    if (vcni_size(normal) > NOISE * size * size)
        return (span){2, normal, size};
    return (span){size > 0, longer, size};
}

static bool may_be_flat(const vcni_convex *convex) {
    const vcni_vec *vectors = convex->vectors;
    if (convex->core == VCNI_CORE_BOX)
        return vcni_size(vectors[0]) == 0 || vcni_size(vectors[1]) == 0 || vcni_size(vectors[2]) == 0;
    return convex->core == VCNI_CORE_HULL ? convex->hull->rim.count > 0 : convex->core <= VCNI_CORE_TRIANGLE;
}

static span span_of_core(const vcni_convex *convex) {
    const vcni_vec *vectors = convex->vectors;
    const vcni_vec none = {0, 0, 0};
    if (convex->core == VCNI_CORE_POINT)
        return (span){0};
    if (convex->core <= VCNI_CORE_TRIANGLE)
        return span_of_edges(
            vcni_times(vcni_sub(vectors[1], vectors[0]), 0.5),
            convex->core == VCNI_CORE_SEGMENT ? none : vcni_times(vcni_sub(vectors[2], vectors[0]), 0.5));
    for (int axis = 0; convex->core == VCNI_CORE_BOX && axis < 3; axis++)
        if (vcni_size(vectors[axis]) == 0)
            return span_of_edges(vectors[(axis + 1) % 3], vectors[(axis + 2) % 3]);
    if (convex->core == VCNI_CORE_HULL && convex->hull->rim.count)
        return span_of_edges(vcni_combine(vectors, convex->hull->rim.axes[0]),
                             vcni_combine(vectors, convex->hull->rim.axes[1]));
    return (span){.dimension = 3};
}

static span span_of(const vcni_convex *convex) {
    span found = span_of_core(convex);
    found.size += convex->radius;
    return found;
}

// Exactly 1 along an axis, which a product with the inverse length need not be.
static vcni_vec unit_of(vcni_vec a) {
    double length = vcni_length(a);
    return length > 0 ? (vcni_vec){a.x / length, a.y / length, a.z / length} : a;
}

static bool is_axis(vcni_vec direction) {
    return (direction.x != 0) + (direction.y != 0) + (direction.z != 0) == 1;
}

// The least and greatest height of a core over a plane through `origin`.
static void find_heights(const vcni_convex *convex, vcni_vec origin, vcni_vec normal, double heights[2]) {
    double offset = vcni_dot(vcni_sub(convex->origin, origin), normal);
    heights[0] = offset + vcni_dot(vcni_convex_support(convex, vcni_times(normal, -1)), normal);
    heights[1] = offset + vcni_dot(vcni_convex_support(convex, normal), normal);
}

// A plane along the axes can be given exactly, so there only that counts. `size` is that of the smaller
// shape.
static bool lie_in(const vcni_convex *first, const vcni_convex *second, vcni_vec normal, double size) {
    double own[2], other[2];
    find_heights(first, first->origin, normal, own);
    find_heights(second, first->origin, normal, other);
    double spread = vcni_greater(own[1], other[1]) - vcni_lesser(own[0], other[0]);
    double place = vcni_dot(vcni_abs(normal), vcni_add(vcni_abs(first->origin), vcni_abs(second->origin)));
    if (is_axis(normal) && own[0] == own[1] && other[0] == other[1])
        return spread <= vcni_lesser(NOISE * place, MAX_WOBBLE * size);
    double reach =
        vcni_core_size(first) + vcni_core_size(second) + vcni_size(vcni_sub(first->origin, second->origin));
    if (is_axis(normal) && (own[0] == own[1] || other[0] == other[1]))
        reach = vcni_core_size(own[0] == own[1] ? second : first);
    return spread <= vcni_lesser(VCNI_PLANE_TOLERANCE * (place + reach), MAX_WOBBLE * size);
}

static double smaller_size(span a, span b) {
    return a.size > 0 && (a.size < b.size || b.size == 0) ? a.size : b.size;
}

bool vcni_share_plane(const vcni_convex *first, const vcni_convex *second, vcni_vec *normal) {
    if (!may_be_flat(first) || !may_be_flat(second))
        return false;
    span a = span_of(first), b = span_of(second);
    if (a.dimension + b.dimension == 0)
        return false;
    if (a.dimension == 2 || b.dimension == 2) {
        bool takes_first =
            a.dimension == 2 && (b.dimension < 2 || vcni_size(a.direction) >= vcni_size(b.direction));
        *normal = unit_of(takes_first ? a.direction : b.direction);
        return lie_in(first, second, *normal, smaller_size(a, b));
    }
    *normal = (vcni_vec){0, 0, 1};
    if (a.direction.z == 0 && b.direction.z == 0 && lie_in(first, second, *normal, smaller_size(a, b)))
        return true;
    if (first->radius > 0 && second->radius > 0)
        return false;
    *normal = unit_of(vcni_cross(a.direction, b.direction));
    return vcni_size(*normal) > 0 && lie_in(first, second, *normal, smaller_size(a, b));
}

bool vcni_collide_in_plane(const vcni_convex *first, const vcni_convex *second, vcni_vec *normal) {
    if (!vcni_share_plane(first, second, normal))
        return false;
    if (vcni_is_level(*normal))
        return true;
    vcni_plane_frame frame = vcni_frame_in_plane(first->origin, *normal);
    vcni_outline a = vcni_outline_of(first, &frame), b = vcni_outline_of(second, &frame);
    double tolerance = MAX_WOBBLE * vcni_lesser(a.size, b.size);
    return !vcni_outline_holds(&a, &b, tolerance) && !vcni_outline_holds(&b, &a, tolerance);
}

bool vcni_are_circles(const vcni_convex *first, const vcni_convex *second) {
    return may_be_flat(first) && may_be_flat(second) && span_of_core(first).dimension == 0 &&
           span_of_core(second).dimension == 0 && vcni_convex_middle(first).z == vcni_convex_middle(second).z;
}

// Judges by the shape's middle and its farthest points along x and y.
static bool is_on_mesh(const vcni_convex *convex, const vcn_mesh *mesh, const vcn_transform *transform,
                       int axis) {
    static const vcni_vec WAYS[5] = {{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    vcni_inverse inverse = vcni_transform_invert(transform);
    for (int i = 0; i < 5; i++) {
        vcni_vec point =
            i ? vcni_add(convex->origin, vcni_convex_support(convex, WAYS[i])) : vcni_convex_middle(convex);
        point = vcni_sub(vcni_add(point, vcni_times(WAYS[i], convex->radius)),
                         vcni_transform_column(transform, 3));
        float local[3];
        vcni_vec_store(local, vcni_inverse_apply(&inverse, point));
        local[axis] = mesh->tree.bounds.min[axis];
        vcn_box place = vcni_box_of_point(local);
        if (!vcni_box_contains(&mesh->tree.bounds, &place) ||
            vcni_mesh_distance(mesh, local) > NOISE * mesh->extent)
            return false;
    }
    return true;
}

// The usual case in 2D: no z is other than that of the mesh's position.
static bool lies_level_in_wire(const vcni_convex *convex, const vcn_mesh *mesh,
                               const vcn_transform *transform) {
    const float *row = transform->rows[2];
    const vcni_vec *vectors = convex->vectors;
    if (!mesh->is_wire || !(mesh->flat_axes & 4) || mesh->tree.bounds.min[2] != 0 || row[0] != 0 ||
        row[1] != 0 || convex->origin.z != row[3] || vectors[0].z != 0 || vectors[1].z != 0)
        return false;
    return convex->core == VCNI_CORE_HULL ? convex->hull->rim.polygon.count > 0
                                          : convex->core <= VCNI_CORE_SEGMENT ||
                                                (convex->core == VCNI_CORE_BOX && vcni_size(vectors[2]) == 0);
}

bool vcni_lies_in_mesh(const vcni_convex *convex, const vcn_mesh *mesh, const vcn_transform *transform,
                       vcni_vec *normal) {
    if (lies_level_in_wire(convex, mesh, transform)) {
        const float(*rows)[4] = transform->rows;
        *normal =
            (vcni_vec){0, 0, (double)rows[0][0] * rows[1][1] < (double)rows[0][1] * rows[1][0] ? -1 : 1};
        return true;
    }
    span own = span_of(convex);
    for (int axis = 3; own.dimension < 3 && axis-- > 0;) {
        if (!(mesh->flat_axes >> axis & 1))
            continue;
        *normal = unit_of(vcni_cross(vcni_transform_column(transform, (axis + 1) % 3),
                                     vcni_transform_column(transform, (axis + 2) % 3)));
        if (!mesh->is_wire && !vcni_is_level(*normal))
            continue;
        vcni_convex slab = {.core = VCNI_CORE_BOX};
        const vcn_box *bounds = &mesh->tree.bounds;
        slab.origin = vcni_transform_point(
            transform, vcni_times(vcni_add(vcni_vec_of(bounds->min), vcni_vec_of(bounds->max)), 0.5));
        for (int i = 0; i < 3; i++)
            slab.vectors[i] = vcni_times(vcni_transform_column(transform, i),
                                         ((double)bounds->max[i] - bounds->min[i]) / 2);
        if (lie_in(convex, &slab, *normal, smaller_size(own, span_of(&slab))))
            return mesh->is_wire || !is_on_mesh(convex, mesh, transform, axis);
    }
    return false;
}

bool vcni_moves_in_plane(vcni_vec motion, vcni_vec normal) {
    return fabs(vcni_dot(motion, normal)) <= 4 * VCNI_PLANE_TOLERANCE * vcni_size(motion);
}

vcni_gap vcni_gap_in_plane(const vcni_convex *first, const vcni_convex *second, vcni_vec normal) {
    // A hull or triangle need not lie in the plane of its origin.
    double height = vcni_dot(vcni_convex_support(first, normal), normal);
    vcni_plane_frame frame = vcni_frame_in_plane(vcni_add(first->origin, vcni_times(normal, height)), normal);
    vcni_outline a = vcni_outline_of(first, &frame), b = vcni_outline_of(second, &frame);
    vcni_planar_gap found = vcni_outline_gap(&a, &b, 0);
    vcni_gap gap = {found.nearest.distance,
                    vcni_lift_direction(&frame, vcni_xy_negate(found.normal)),
                    {vcni_lift_point(&frame, found.nearest.point)}};
    gap.points[1] = vcni_sub(gap.points[0], vcni_times(gap.normal, gap.distance));
    return gap;
}

vcni_gap vcni_contact_gap(const vcni_convex *first, const vcni_convex *second, double limit) {
    vcni_vec normal;
    return vcni_collide_in_plane(first, second, &normal) ? vcni_gap_in_plane(first, second, normal)
                                                         : vcni_convex_gap(first, second, limit);
}

void vcni_close_rounding_gap(const vcni_convex *first, const vcni_convex *second, vcni_gap *gap) {
    if (gap->distance <= 0 || !may_be_flat(first) || !may_be_flat(second))
        return;
    double reach =
        vcni_size(first->origin) + vcni_size(second->origin) + vcni_core_size(first) + vcni_core_size(second);
    vcni_vec normal;
    if (gap->distance > 2 * VCNI_PLANE_TOLERANCE * reach || !vcni_share_plane(first, second, &normal) ||
        vcni_gap_in_plane(first, second, normal).distance > 0)
        return;
    *gap = vcni_convex_distance(first, second, INFINITY);
    gap->distance = 0;
    gap->points[1] = gap->points[0];
}

vcni_vec vcni_convex_middle(const vcni_convex *convex) {
    if (convex->core != VCNI_CORE_HULL)
        return convex->origin;
    const vcn_hull *hull = convex->hull;
    return vcni_add(convex->origin,
                    vcni_combine(convex->vectors,
                                 hull->rim.count ? hull->rim.middle : vcni_vec_of(hull->polytope.center)));
}

vcni_vec vcni_segment_front(const vcn_mesh *chain, const vcn_transform *transform, uint32_t segment) {
    vcni_triangle ends = vcni_mesh_triangle(chain, segment);
    vcni_vec up = vcni_cross(vcni_transform_column(transform, 0), vcni_transform_column(transform, 1));
    return unit_of(vcni_cross(vcni_transform_direction(transform, vcni_triangle_edge(&ends, 1)), up));
}

vcni_vec vcni_flatten_line(vcni_convex *convex, vcni_vec *start, vcni_vec *direction) {
    const vcni_vec none = {0, 0, 0};
    span own = convex->radius > 0 || !may_be_flat(convex) ? (span){0} : span_of(convex);
    vcni_vec normal = unit_of(own.dimension == 1 ? vcni_cross(own.direction, *direction) : own.direction);
    if (vcni_size(normal) == 0 || !vcni_moves_in_plane(*direction, normal))
        return none;
    double heights[2], height = vcni_dot(*start, normal);
    find_heights(convex, convex->origin, normal, heights);
    double spread = vcni_greater(heights[1], height) - vcni_lesser(heights[0], height);
    double reach =
        2 * vcni_dot(vcni_abs(normal), vcni_abs(convex->origin)) + vcni_core_size(convex) + vcni_size(*start);
    if ((is_axis(normal) && heights[0] == heights[1]) ||
        spread > vcni_lesser(VCNI_PLANE_TOLERANCE * reach, MAX_WOBBLE * own.size))
        return none;
    for (int i = 0; i < 3; i++)
        convex->vectors[i] = vcni_across(convex->vectors[i], normal);
    *start = vcni_across(*start, normal);
    *direction = vcni_across(*direction, normal);
    return vcni_times(normal, height);
}

int vcni_axis_of_flat_ray(const vcn_mesh *mesh, const vcn_transform *transform, const vcn_ray *ray) {
    vcni_inverse inverse = vcni_transform_invert(transform);
    vcni_vec origin = vcni_vec_of(ray->origin), position = vcni_transform_column(transform, 3);
    for (int axis = 3; axis-- > 0;) {
        vcni_vec row = inverse.rows[axis];
        if (!(mesh->flat_axes >> axis & 1) || !(mesh->is_wire || vcni_is_level(row)))
            continue;
        double height = vcni_dot(row, vcni_sub(origin, position)) - mesh->tree.bounds.min[axis];
        double place = vcni_dot(vcni_abs(row), vcni_add(vcni_abs(origin), vcni_abs(position)));
        double reach = vcni_size(row) * vcni_size(vcni_sub(origin, position)) + mesh->extent;
        if (is_axis(row) ? fabs(height) <= NOISE * place && vcni_dot(row, vcni_vec_of(ray->direction)) == 0
                         : fabs(height) <= VCNI_PLANE_TOLERANCE * (place + reach) &&
                               vcni_moves_in_plane(vcni_vec_of(ray->direction), unit_of(row)))
            return axis;
    }
    return -1;
}
