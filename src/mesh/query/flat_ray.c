// Crosses a ray with the edges of triangles in its plane.
//
// Which side of the ray a corner lies on is worked out from that corner alone, so no ray slips through a
// joint. A crossing lies inside the mesh if another triangle covers the ray just beyond it.
#include "mesh/query/flat_ray.h"

#include "mesh/query/nearest_hits.h"

// Crossings within this share of the mesh's coordinates are at one place.
static const double SAME_PLACE = 0x1p-22;

typedef struct edge_crossing {
    double t, share; // The latter along the edge from `corner` to the next.
    int corner;
} edge_crossing;

// What a triangle covers of the ray's line.
typedef struct chord {
    uint32_t id;
    vcni_triangle triangle;
    edge_crossing ends[2];
    int turn; // 1 if its corners go counter-clockwise, and 0 if it has no area.
} chord;

typedef struct flat_walk {
    vcni_flat_ray *ray;
    vcni_vec up, aside; // Across the plane, and to the left of the ray.
    double slack;       // In t.

    // While a crossing is judged: whose it is, and which end.
    const chord *own;
    int end;
    bool is_hidden;
} flat_walk;

static double on_axis(vcni_vec a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static bool reaches_box(const flat_walk *walk, const vcn_box *box, double from, double to) {
    const vcni_flat_ray *ray = walk->ray;
    double room = 2 * SAME_PLACE * ray->mesh->extent + 0x1p-48 * vcni_size(ray->origin);
    for (int axis = 0; axis < 3; axis++) {
        double speed = on_axis(ray->direction, axis), start = on_axis(ray->origin, axis);
        double low = box->min[axis] - start - room, high = box->max[axis] - start + room;
        if (axis == ray->axis || (speed == 0 && low <= 0 && high >= 0))
            continue;
        if (speed == 0)
            return false;
        from = vcni_greater(from, (speed > 0 ? low : high) / speed);
        to = vcni_lesser(to, (speed > 0 ? high : low) / speed);
    }
    return from <= to;
}

static bool find_chord(const flat_walk *walk, chord *found) {
    const vcni_flat_ray *ray = walk->ray;
    float(*corners)[3] = found->triangle.corners;
    double sides[3], ts[3];
    for (int i = 0; i < 3; i++) {
        vcni_vec offset = vcni_sub(vcni_vec_of(corners[i]), ray->origin);
        sides[i] = vcni_dot(offset, walk->aside);
        ts[i] = vcni_dot(offset, ray->direction) / vcni_dot(ray->direction, ray->direction);
    }
    found->turn = vcni_sign(vcni_exact_orient_2d(corners[0], corners[1], corners[2], ray->axis));
    found->ends[0].t = INFINITY;
    found->ends[1].t = -INFINITY;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (vcni_sign(sides[i]) == vcni_sign(sides[next]))
            continue;
        double share = sides[i] / (sides[i] - sides[next]);
        edge_crossing crossing = {share < 1 ? ts[i] + share * (ts[next] - ts[i]) : ts[next], share, i};
        found->ends[0] = crossing.t < found->ends[0].t ? crossing : found->ends[0];
        found->ends[1] = crossing.t > found->ends[1].t ? crossing : found->ends[1];
        if (found->turn == 0)
            break;
    }
    return found->ends[0].t < INFINITY;
}

// Outwards, or for a segment to its front.
static vcni_vec normal_of(const flat_walk *walk, const chord *own, int end) {
    int corner = own->ends[end].corner;
    vcni_vec edge = vcni_sub(vcni_vec_of(own->triangle.corners[(corner + 1) % 3]),
                             vcni_vec_of(own->triangle.corners[corner]));
    return vcni_unit(vcni_times(vcni_cross(edge, walk->up), own->turn < 0 ? -1 : 1));
}

static bool is_at_front(const flat_walk *walk, const chord *own, int end) {
    return own->turn ? end == 0 : vcni_dot(normal_of(walk, own, end), walk->ray->direction) < 0;
}

static bool hides(const flat_walk *walk, const chord *other) {
    const chord *own = walk->own;
    double t = own->ends[walk->end].t, first = other->ends[0].t - t, last = other->ends[1].t - t;
    if (other->id == own->id || first > walk->slack || last < -walk->slack)
        return false;
    if (own->turn && other->turn && (walk->end ? last > walk->slack : first < -walk->slack))
        return true;
    int end = other->turn ? walk->end : 0;
    return other->id < own->id && fabs(end ? last : first) <= walk->slack &&
           is_at_front(walk, other, end) == is_at_front(walk, own, walk->end);
}

static void walk_tree(flat_walk *walk, uint32_t ref);

static void judge_chord(const flat_walk *walk, const chord *own) {
    vcni_flat_ray *ray = walk->ray;
    for (int end = 0; end < (own->turn ? 2 : 1); end++) {
        const edge_crossing *crossing = &own->ends[end];
        if (crossing->t < 0 || crossing->t > ray->max_t)
            continue;
        flat_walk around = *walk;
        around.own = own;
        around.end = end;
        walk_tree(&around, 0);
        if (around.is_hidden)
            continue;
        double weights[3] = {0};
        weights[crossing->corner] = 1 - crossing->share;
        weights[(crossing->corner + 1) % 3] = crossing->share;
        vcn_surface_hit hit = {.id = own->id,
                               .triangle = own->id,
                               .distance = (float)crossing->t + 0.0F,
                               .side = is_at_front(walk, own, end) ? VCN_SIDE_FRONT : VCN_SIDE_BACK};
        vcni_facet facet = vcni_facet_of(ray->mesh, &own->triangle);
        vcni_describe_hit(ray->mesh, &facet, weights[1], weights[2], &hit);
        vcni_vec_store(hit.normal, normal_of(walk, own, end));
        ray->meet(ray, &hit);
    }
}

static void walk_leaf(flat_walk *walk, const vcni_triangle_leaf *leaf) {
    vcni_flat_ray *ray = walk->ray;
    for (unsigned lane = 0; lane < VCNI_LANES && leaf->triangles[lane] != VCNI_NONE; lane++) {
        chord found = {.id = leaf->triangles[lane], .triangle = vcni_leaf_triangle(leaf, lane)};
        if (!find_chord(walk, &found) || (ray->accepts && !ray->accepts(ray, found.id)))
            continue;
        if (walk->own)
            walk->is_hidden |= hides(walk, &found);
        else
            judge_chord(walk, &found);
    }
}

// The children that the ray comes to first go first, as far as their order along it tells.
static void walk_tree(flat_walk *walk, uint32_t ref) {
    const vcni_flat_ray *ray = walk->ray;
    if (ref & VCNI_LEAF) {
        walk_leaf(walk, &ray->mesh->leaves[ref & ~VCNI_LEAF]);
        return;
    }
    const vcni_node *node = &ray->mesh->tree.nodes[ref];
    vcn_box ends[2] = {vcni_lane_box(node, 0), vcni_lane_box(node, node->count - 1U)};
    bool goes_back =
        vcni_dot(vcni_sub(vcni_vec_of(ends[1].min), vcni_vec_of(ends[0].min)), ray->direction) < 0;
    double t = walk->own ? walk->own->ends[walk->end].t : 0;
    for (unsigned i = 0; i < node->count && !walk->is_hidden; i++) {
        unsigned lane = goes_back ? node->count - 1U - i : i;
        vcn_box box = vcni_lane_box(node, lane);
        if (reaches_box(walk, &box, t - walk->slack, (walk->own ? t : ray->max_t) + walk->slack))
            walk_tree(walk, node->refs[lane]);
    }
}

void vcni_cast_flat_ray(vcni_flat_ray *ray) {
    vcni_vec up = {ray->axis == 0, ray->axis == 1, ray->axis == 2};
    ray->direction = vcni_across(ray->direction, up);
    double speed = vcni_length(ray->direction);
    if (speed == 0)
        return;
    double room = SAME_PLACE * ray->mesh->extent + 0x1p-48 * vcni_size(ray->origin);
    walk_tree(
        &(flat_walk){.ray = ray, .up = up, .aside = vcni_cross(up, ray->direction), .slack = room / speed},
        0);
}

static int axis_of(const vcn_mesh *mesh, const vcn_ray *ray) {
    int axis = 2;
    while (axis >= 0 && !(mesh->flat_axes >> axis & 1 && ray->direction[axis] == 0 &&
                          ray->origin[axis] == mesh->tree.bounds.min[axis]))
        axis--;
    return axis;
}

typedef struct wire_cast {
    vcni_flat_ray ray;
    float min_t;
    const vcn_filter *filter;
    size_t query;
    vcni_nearest_hits nearest;
} wire_cast;

static bool accepts_triangle(vcni_flat_ray *ray, uint32_t triangle) {
    const wire_cast *cast = (const wire_cast *)ray;
    return cast->filter->accept(cast->filter->context, cast->query, triangle);
}

static void keep_hit(vcni_flat_ray *ray, vcn_surface_hit *hit) {
    wire_cast *cast = (wire_cast *)ray;
    const vcn_filter *filter = cast->filter;
    if (hit->distance < cast->min_t || hit->side == filter->skip_side ||
        !vcni_nearest_hits_want(&cast->nearest, hit) ||
        (filter->accept_hit && !filter->accept_hit(filter->context, cast->query, hit)))
        return;
    vcni_nearest_hits_keep(&cast->nearest, hit);
    ray->max_t = vcni_rank_distance(cast->nearest.limit) * (1 + 0x1p-23) + FLT_TRUE_MIN;
}

size_t vcni_cast_ray_at_wire(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter, size_t query,
                             vcn_surface_hit *hits, size_t max_hits) {
    wire_cast cast = {{mesh, axis_of(mesh, ray), vcni_vec_of(ray->origin), vcni_vec_of(ray->direction),
                       ray->max_t * (1 + 0x1p-23) + FLT_TRUE_MIN, keep_hit,
                       filter->accept ? accepts_triangle : NULL},
                      ray->min_t,
                      filter,
                      query,
                      vcni_nearest_hits_in(hits, max_hits, ray->max_t)};
    if (cast.ray.axis >= 0)
        vcni_cast_flat_ray(&cast.ray);
    return vcni_nearest_hits_sort(&cast.nearest);
}
