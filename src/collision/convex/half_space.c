// Gaps, rays and nearest points for a plane. Each needs only heights above it.
#include "collision/convex/half_space.h"

#include "collision/convex/difference.h"

// Stands in for infinity, so that products with zero stay numbers.
static const double ENDLESS = 0x1p120;

vcni_vec vcni_half_space_support(const vcni_convex *space, vcni_vec direction) {
    vcni_vec normal = vcni_half_space_normal(space);
    if (vcni_dot(direction, normal) <= 0)
        return vcni_times(vcni_unit(direction), ENDLESS);
    // The second step takes out what rounding left of the normal.
    vcni_vec aside = vcni_across(vcni_across(direction, normal), normal);
    return vcni_size(aside) <= 0x1p-44 * vcni_size(direction) ? (vcni_vec){0, 0, 0}
                                                              : vcni_times(vcni_unit(aside), ENDLESS);
}

// Two planes face each other squarely unless they meet within VCN_MAX_COORDINATE of the second's origin.
static vcni_gap gap_of_two(const vcni_convex *first, const vcni_convex *second) {
    vcni_vec normal = vcni_half_space_normal(second);
    vcni_vec facing = vcni_half_space_normal(first);
    vcni_vec slope = vcni_cross(vcni_cross(normal, facing), normal);
    double height = vcni_height_above(first, second->origin);
    bool is_opposed = vcni_dot(normal, facing) < 0;
    if (is_opposed && vcni_length(slope) * VCN_MAX_COORDINATE <= fabs(height) + DBL_MIN)
        return (vcni_gap){
            height, normal, {vcni_add(second->origin, vcni_times(normal, height)), second->origin}};
    // Straight into the first if that leads into the second too, and else along the second's surface.
    vcni_vec way = is_opposed ? vcni_times(slope, 1 / vcni_dot(slope, slope)) : facing;
    vcni_vec shared = vcni_sub(second->origin, vcni_times(way, vcni_greater(height, 0)));
    return (vcni_gap){-INFINITY, normal, {shared, shared}};
}

static vcni_gap gap_of_convex(const vcni_convex *convex, const vcni_convex *space) {
    vcni_vec normal = vcni_half_space_normal(space);
    vcni_vec offset = vcni_sub(convex->origin, space->origin);
    vcni_vec lowest = vcni_convex_support(convex, vcni_times(normal, -1));
    double distance = vcni_dot(offset, normal) + vcni_dot(lowest, normal) - convex->radius;
    double size = vcni_dot(vcni_add(vcni_abs(offset), vcni_abs(lowest)), vcni_abs(normal)) + convex->radius;
    distance = fabs(distance) <= VCNI_CONVEX_NOISE * size ? 0 : distance;
    vcni_vec point = vcni_add(convex->origin, vcni_sub(lowest, vcni_times(normal, convex->radius)));
    return (vcni_gap){distance, normal, {point, vcni_sub(point, vcni_times(normal, distance))}};
}

vcni_gap vcni_half_space_gap(const vcni_convex *other, const vcni_convex *space, bool wants_depth) {
    vcni_gap gap =
        other->core == VCNI_CORE_HALF_SPACE ? gap_of_two(other, space) : gap_of_convex(other, space);
    return wants_depth || gap.distance > 0 ? gap : (vcni_gap){0, gap.normal, {gap.points[0], gap.points[0]}};
}

static vcn_surface_hit make_hit(const vcni_convex *space, double distance, vcni_vec point, bool is_front) {
    vcn_surface_hit hit = {.triangle = VCN_NO_ID,
                           .distance = (float)distance + 0.0F,
                           .side = is_front ? VCN_SIDE_FRONT : VCN_SIDE_BACK};
    vcni_vec_store(hit.point, point);
    vcni_vec_store(hit.normal, vcni_half_space_normal(space));
    return hit;
}

static vcni_gap gap_of_point(const vcni_convex *space, vcni_vec point) {
    return gap_of_convex(&(vcni_convex){.core = VCNI_CORE_POINT, .origin = point}, space);
}

// Found from afar, a point is off the surface by the roundings of the distance.
static vcni_vec onto_surface(const vcni_convex *space, vcni_vec point) {
    return vcni_sub(point, vcni_times(vcni_half_space_normal(space), vcni_height_above(space, point)));
}

size_t vcni_half_space_cast_ray(const vcni_convex *space, const vcn_ray *ray, vcn_surface_hit *hit) {
    vcni_vec origin = vcni_vec_of(ray->origin);
    vcni_vec direction = vcni_vec_of(ray->direction);
    double height = gap_of_point(space, origin).distance;
    double rate = vcni_dot(direction, vcni_half_space_normal(space));
    double t = height == 0 ? 0 : rate == 0 ? -1 : -height / rate;
    if (!(t >= 0 && t <= FLT_MAX && (float)t >= ray->min_t && (float)t <= ray->max_t))
        return 0;
    vcni_vec point = onto_surface(space, vcni_add(origin, vcni_times(direction, t)));
    if (vcni_greater(vcni_greater(fabs(point.x), fabs(point.y)), fabs(point.z)) > VCN_MAX_COORDINATE)
        return 0;
    *hit = make_hit(space, t, point, rate <= 0);
    return 1;
}

vcn_surface_hit vcni_half_space_nearest(const vcni_convex *space, const float point[3]) {
    vcni_gap gap = gap_of_point(space, vcni_vec_of(point));
    return (float)gap.distance <= 0 ? make_hit(space, 0, vcni_vec_of(point), false)
                                    : make_hit(space, gap.distance, onto_surface(space, gap.points[1]), true);
}

// The height of a point of a mesh is `level + dot(slope, point)`, in the mesh's space.
typedef struct low_walk {
    const vcn_shape *mesh;
    vcni_convex_walk *walk;
    vcni_vec slope;
    double level; // Less all that rounding may add to a height.
} low_walk;

static double least_height(const low_walk *state, vcn_box box) {
    vcni_vec slope = state->slope;
    vcni_vec lowest = {slope.x < 0 ? box.max[0] : box.min[0], slope.y < 0 ? box.max[1] : box.min[1],
                       slope.z < 0 ? box.max[2] : box.min[2]};
    return state->level + vcni_dot(slope, lowest);
}

static void visit(const low_walk *state, uint32_t ref) {
    const vcn_mesh *mesh = vcni_shape_surface(state->mesh);
    if (ref & VCNI_LEAF) {
        vcni_triangle_leaf scratch;
        const vcni_triangle_leaf *leaf = vcni_mesh_leaf(mesh, ref, &scratch);
        for (unsigned lane = 0; lane < VCNI_LANES && leaf->triangles[lane] != VCNI_NONE; lane++) {
            vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
            if (least_height(state, vcni_triangle_box(&triangle)) > state->walk->reach)
                continue;
            vcni_convex placed = vcni_convex_of_triangle(&state->mesh->transform, &triangle);
            state->walk->meet(state->walk, leaf->triangles[lane], &placed);
        }
        return;
    }
    vcni_node scratch;
    const vcni_node *node = vcni_mesh_node(mesh, ref, &scratch);
    double heights[VCNI_LANES] = {0};
    for (unsigned lane = 0; lane < node->count; lane++)
        heights[lane] = least_height(state, vcni_lane_box(node, lane));
    for (unsigned round = 0; round < node->count; round++) {
        unsigned lowest = 0;
        for (unsigned lane = 1; lane < node->count; lane++)
            lowest = heights[lane] < heights[lowest] ? lane : lowest;
        if (heights[lowest] > state->walk->reach)
            return;
        heights[lowest] = INFINITY;
        visit(state, node->refs[lowest]);
    }
}

void vcni_walk_near_half_space(const vcni_convex *space, const vcn_shape *mesh, vcni_convex_walk *walk) {
    vcni_vec normal = vcni_half_space_normal(space);
    vcni_vec axes[4];
    for (int axis = 0; axis < 4; axis++)
        axes[axis] = vcni_transform_column(&mesh->transform, axis);
    double size =
        vcni_size(vcni_sub(axes[3], space->origin)) +
        (vcni_size(axes[0]) + vcni_size(axes[1]) + vcni_size(axes[2])) * vcni_shape_surface(mesh)->extent;
    low_walk state = {mesh,
                      walk,
                      {vcni_dot(axes[0], normal), vcni_dot(axes[1], normal), vcni_dot(axes[2], normal)},
                      vcni_height_above(space, axes[3]) - 8 * VCNI_CONVEX_NOISE * size};
    visit(&state, 0);
}
