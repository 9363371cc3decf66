// The shapes nearest to a point. A mesh's triangles are measured as placed, so any transform is right, and
// its tree only has to propose them.
#include "collision/convex/ray.h"
#include "collision/planar/plane.h"
#include "collision/scene/queries.h"
#include "geometry/closest.h"
#include "mesh/kernels.h"

// Up to this spread of its squared scales, a transform keeps a ball nearly round.
static const double EVEN_SPREAD = 0x1p-17;

// Far wider than the roundings of `double`, as a share of the coordinates, and than those of a `float`.
static const double SLACK = 0x1p-40;
static const double WIDENING = 1 + 0x1p-20;

typedef struct scene_search {
    vcni_shape_visit visit;
    vcni_scene_query query;
    const float *point;
    vcni_nearest_hits nearest;
    uint32_t first_part; // Of the child that it is at, or VCN_NO_ID.
} scene_search;

typedef struct placed_closest {
    vcni_triangle triangle;
    vcni_closest closest;
} placed_closest;

typedef struct mesh_search {
    vcni_near_search near; // In the mesh's space.
    const scene_search *scene;
    const vcn_shape *shape;
    vcn_hit box;
    bool is_identity;
    vcni_vec offset; // From the transform's origin to the point.
    vcni_vec local_point;
    double slack;                    // Covers the errors of a distance.
    double local_scale, local_slack; // From a distance to the reach of `near`.
    uint64_t limit;                  // The rank of `best`, or of the radius with VCNI_NONE.
    placed_closest best;
} mesh_search;

static double reach_of(const mesh_search *search) {
    return vcni_rank_distance(search->limit) * WIDENING + search->slack;
}

static void set_limit(mesh_search *search, uint64_t limit) {
    search->limit = limit;
    search->near.reach = (float)(reach_of(search) * search->local_scale + search->local_slack);
}

static int orientation_from(vcni_vec point, const vcni_triangle *triangle) {
    const float(*corners)[3] = triangle->corners;
    if (!vcni_is_float_point(point, FLT_MAX))
        return vcni_sign(vcni_dot(vcni_triangle_normal(triangle), vcni_sub(point, vcni_vec_of(corners[0]))));
    float exact[3];
    vcni_vec_store(exact, point);
    return vcni_orient_3d(corners[0], corners[1], corners[2], exact);
}

static vcn_surface_hit describe(const mesh_search *search, const placed_closest *found, uint64_t rank) {
    const vcn_shape *shape = search->shape;
    const vcn_mesh *mesh = vcni_shape_surface(shape);
    vcn_surface_hit hit = {.id = search->box.id,
                           .triangle = (uint32_t)rank,
                           .distance = vcni_rank_distance(rank),
                           .side =
                               vcni_mesh_side(mesh, orientation_from(search->local_point, &found->triangle))};
    vcni_facet facet = vcni_facet_of(mesh, &found->triangle);
    vcni_describe_hit(mesh, &facet, found->closest.u, found->closest.v, &hit);
    vcni_vec point = vcni_triangle_point(&found->triangle, found->closest.u, found->closest.v);
    vcni_vec_store(hit.point, vcni_transform_point(&shape->transform, point));
    vcni_place_normal(&shape->transform, hit.normal);
    if (shape->kind == VCN_SHAPE_CHAIN) {
        vcni_vec front = vcni_segment_front(mesh, &shape->transform, hit.triangle);
        vcni_vec_store(hit.normal, front);
        hit.side = vcni_mesh_side(
            mesh, vcni_sign(vcni_dot(
                      front, vcni_sub(search->offset, vcni_transform_direction(&shape->transform, point)))));
    }
    hit.triangle = vcni_part_of(search->scene->first_part, hit.triangle);
    return hit;
}

static vcni_closest measure(const mesh_search *search, const vcni_triangle *triangle) {
    if (search->is_identity)
        return vcni_closest_on_triangle(triangle, search->scene->point);
    vcni_convex placed = vcni_convex_of_triangle(&search->shape->transform, triangle);
    return vcni_closest_on_corners(placed.vectors, search->offset);
}

static void meet_triangle(vcni_near_search *near, const vcni_triangle_leaf *leaf, unsigned lane) {
    mesh_search *search = (mesh_search *)near;
    placed_closest found = {.triangle = vcni_leaf_triangle(leaf, lane)};
    found.closest = measure(search, &found.triangle);
    uint64_t rank = vcni_hit_rank(vcni_max(vcni_closest_distance(&found.closest), search->box.distance),
                                  leaf->triangles[lane]);
    if (rank >= search->limit)
        return;
    const vcn_filter *filter = search->scene->query.filter;
    if (filter->skip_side != VCN_SIDE_NONE || filter->accept_hit) {
        vcn_surface_hit hit = describe(search, &found, rank);
        if (!vcni_scene_accepts_hit(search->scene->query, &hit))
            return;
    }
    search->best = found;
    set_limit(search, rank);
}

// No point of a box of the mesh, once placed, is nearer than this. It is the larger of the gaps to the box
// around it and along the line to its centre; the first is tight nearby and the second from afar.
static double least_distance(const mesh_search *search, vcn_box box) {
    const vcn_transform *transform = &search->shape->transform;
    vcni_vec center = vcni_times(vcni_add(vcni_vec_of(box.min), vcni_vec_of(box.max)), 0.5);
    vcni_vec away = vcni_sub(vcni_transform_direction(transform, center), search->offset);
    vcni_vec gaps = vcni_abs(away);
    double squared_length = vcni_dot(away, away);
    double along = squared_length;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec half =
            vcni_times(vcni_transform_column(transform, axis), ((double)box.max[axis] - box.min[axis]) / 2);
        gaps = vcni_sub(gaps, vcni_abs(half));
        along -= fabs(vcni_dot(half, away));
    }
    gaps = (vcni_vec){gaps.x > 0 ? gaps.x : 0, gaps.y > 0 ? gaps.y : 0, gaps.z > 0 ? gaps.z : 0};
    double around = vcni_length(gaps);
    along = along > 0 ? along / sqrt(squared_length) : 0;
    return around > along ? around : along;
}

// For any transform: places the tree's boxes, and opens the nearest first.
static void search_placed(mesh_search *search, uint32_t ref) {
    const vcn_mesh *mesh = vcni_shape_surface(search->shape);
    if (ref & VCNI_LEAF) {
        vcni_triangle_leaf scratch;
        const vcni_triangle_leaf *leaf = vcni_mesh_leaf(mesh, ref, &scratch);
        for (unsigned lane = 0; lane < VCNI_LANES; lane++)
            if (leaf->triangles[lane] != VCNI_NONE)
                meet_triangle(&search->near, leaf, lane);
        return;
    }
    vcni_node scratch;
    const vcni_node *node = vcni_mesh_node(mesh, ref, &scratch);
    double distances[VCNI_LANES] = {0};
    for (unsigned lane = 0; lane < node->count; lane++)
        distances[lane] = least_distance(search, vcni_lane_box(node, lane));
    for (;;) {
        unsigned nearest = 0;
        for (unsigned lane = 1; lane < node->count; lane++)
            nearest = distances[lane] < distances[nearest] ? lane : nearest;
        if (distances[nearest] > reach_of(search))
            return;
        distances[nearest] = INFINITY;
        search_placed(search, node->refs[nearest]);
    }
}

// Bounds on the squares of the least and the most that a transform stretches, by Gershgorin's circles.
static void bound_squared_scales(const vcn_transform *transform, double *least, double *most) {
    *least = INFINITY;
    *most = 0;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec column = vcni_transform_column(transform, axis);
        double square = vcni_dot(column, column);
        double skew = fabs(vcni_dot(column, vcni_transform_column(transform, (axis + 1) % 3))) +
                      fabs(vcni_dot(column, vcni_transform_column(transform, (axis + 2) % 3)));
        *least = fmin(*least, square - skew);
        *most = fmax(*most, square + skew);
    }
}

static bool is_identity(const vcn_transform *transform) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (transform->rows[row][column] != (row == column ? 1.0F : 0.0F))
                return false;
    return true;
}

static bool find_on_mesh(const scene_search *scene, vcn_hit box, const vcn_shape *shape,
                         vcn_surface_hit *hit) {
    const vcn_mesh *mesh = vcni_shape_surface(shape);
    if (mesh->triangle_count == 0)
        return false;
    mesh_search search = {
        .near.meet = meet_triangle,
        .scene = scene,
        .shape = shape,
        .box = box,
        .is_identity = is_identity(&shape->transform),
        .offset = vcni_sub(vcni_vec_of(scene->point), vcni_transform_column(&shape->transform, 3))};
    vcni_inverse inverse = vcni_transform_invert(&shape->transform);
    search.local_point = vcni_inverse_apply(&inverse, search.offset);
    double least;
    double most;
    bound_squared_scales(&shape->transform, &least, &most);
    search.slack = (vcni_size(search.offset) + sqrt(most) * mesh->extent) * SLACK + FLT_TRUE_MIN;

    float rounded[3];
    vcni_vec_store(rounded, search.local_point);
    bool is_even = most - least <= most * EVEN_SPREAD && vcni_is_within(rounded, VCN_MAX_COORDINATE);
    if (is_even) {
        search.local_scale = 1 / sqrt(least);
        search.local_slack =
            vcni_size(vcni_sub(vcni_vec_of(rounded), search.local_point)) * WIDENING + FLT_TRUE_MIN;
    }
    set_limit(&search, vcni_hit_rank(vcni_rank_distance(scene->nearest.limit), VCNI_NONE));
    if (is_even)
        mesh->kernels->search_near(mesh, rounded, &search.near);
    else
        search_placed(&search, 0);
    if ((uint32_t)search.limit == VCNI_NONE)
        return false;
    *hit = describe(&search, &search.best, search.limit);
    return true;
}

static float meet_shape(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *shape);

// A search of its own for the one nearest hit on a compound.
typedef struct child_search {
    vcni_child_walk walk;
    scene_search search;
    const vcn_compound *compound;
    vcn_hit box;
} child_search;

static void meet_child(vcni_child_walk *walk, uint32_t child, const vcn_shape *placed) {
    child_search *children = (child_search *)walk;
    children->search.first_part = children->compound->children[child].first_part;
    walk->reach = meet_shape(&children->search.visit, children->box, placed);
}

static bool find_on_children(const scene_search *scene, vcn_hit box, const vcn_shape *shape,
                             vcn_surface_hit *hit) {
    float reach = vcni_rank_distance(scene->nearest.limit);
    child_search children = {
        {{.box = vcni_box_of_point(scene->point)}, reach, meet_child}, *scene, shape->compound, box};
    children.search.nearest = vcni_nearest_hits_in(hit, 1, reach);
    vcni_walk_children(shape, &children.walk);
    return children.search.nearest.count;
}

// No hit is nearer than its shape's box, by which the world's trees prune.
static float meet_shape(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *shape) {
    scene_search *search = (scene_search *)visit;
    vcn_surface_hit hit;
    bool is_found;
    if (vcni_is_surface(shape->kind)) {
        is_found = find_on_mesh(search, box, shape, &hit);
    } else if (vcni_is_compound(shape->kind)) {
        is_found = find_on_children(search, box, shape, &hit);
    } else {
        vcni_convex convex = vcni_convex_of_shape(shape);
        hit = vcni_convex_nearest(&convex, search->point);
        hit.id = box.id;
        hit.triangle = search->first_part;
        hit.distance = vcni_max(hit.distance, box.distance);
        is_found =
            vcni_nearest_hits_want(&search->nearest, &hit) && vcni_scene_accepts_hit(search->query, &hit);
    }
    if (is_found && vcni_nearest_hits_want(&search->nearest, &hit))
        vcni_nearest_hits_keep(&search->nearest, &hit);
    return vcni_rank_distance(search->nearest.limit);
}

size_t vcni_scene_nearest(vcni_scene_query query, const vcn_ball *reach, vcn_surface_hit *hits,
                          size_t max_hits) {
    if (max_hits == 0)
        return 0;
    scene_search search = {{.meet = meet_shape},
                           query,
                           reach->center,
                           vcni_nearest_hits_in(hits, max_hits, reach->radius),
                           VCN_NO_ID};
    vcn_box_cast range = {.box = vcni_box_of_point(reach->center), .max_t = reach->radius};
    vcni_visit_shapes(query, VCNI_SHAPE_BALL, &range, &search.visit);
    return vcni_nearest_hits_sort(&search.nearest);
}
