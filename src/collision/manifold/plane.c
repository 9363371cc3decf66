// Finds where a shape stands on a plane.
//
// A plane has no edges, so nothing is clipped: the contacts are the shape's own corners within the margin.
// Four of them are chosen by growing a polygon, each time by the corner that stands out most from a side. The
// first two are the extremes along a direction that turns with the shape, so a resting shape keeps its
// points.
#include "collision/manifold/plane.h"

#include "collision/convex/half_space.h"
#include "collision/manifold/kernels.h"
#include "collision/pair.h"
#include "collision/shape/hull.h"

// A corner must stand out this many times as much as it is higher, to be preferred to a lower one. So a face
// within four degrees of the plane counts as lying on it.
static const double HEIGHT_WEIGHT = 16;

// A corner that stands out by less than this share of its rise is on the shape's upper side.
static const double MIN_OVERHANG = 0.25;

// Shares of the shape's size: points nearer than the first are one, and the chosen ones may miss the greatest
// depth by the second.
static const double SAME_PLACE = 0x1p-14, DEPTH_SHARE = 0x1p-12;

// These are square to no side of a regular shape, so rounding decides no tie.
static const vcni_vec FIRST_DIRECTION = {0.83, 0.47, 0.29};
static const double SIDEWAYS_BIAS = 0.07;

typedef struct low_point {
    vcni_vec at;   // On the core, from the shape's position.
    double height; // Of the surface there.
    uint32_t feature, triangle;
} low_point;

// One side of the polygon, and the best corner beyond it so far.
typedef struct side_search {
    vcni_vec outwards, ranking;
    double level, height; // Of the side, and of its higher end.
    double score;
    low_point best;
} side_search;

typedef struct footprint {
    vcni_convex_walk walk;
    const vcn_shape *shape;
    vcni_convex convex; // For a surface, only its origin is set.
    vcni_convex space;
    vcni_vec normal;
    double size;
    double base;  // The height of the shape's position, less its radius.
    double limit; // Of the heights that count.

    low_point deepest;
    size_t count, side_count;
    low_point points[4]; // Counter-clockwise from above.
    side_search sides[3];
} footprint;

static low_point low_point_at(const footprint *print, vcni_vec at, uint32_t feature, uint32_t triangle) {
    return (low_point){at, print->base + vcni_dot(at, print->normal), feature, triangle};
}

static void note_depth(footprint *print, const low_point *point) {
    const low_point *deepest = &print->deepest;
    if (point->height < deepest->height ||
        (point->height == deepest->height && point->feature < deepest->feature))
        print->deepest = *point;
}

// Ties go by feature, so the order of the offers does not matter.
static inline void offer(footprint *print, vcni_vec at, uint32_t feature, uint32_t triangle) {
    low_point point = low_point_at(print, at, feature, triangle);
    if (point.height > print->limit)
        return;
    note_depth(print, &point);
    for (side_search *side = print->sides; side < print->sides + print->side_count; side++) {
        double rise = vcni_greater(point.height - side->height, 0);
        double score = vcni_dot(at, side->ranking) - HEIGHT_WEIGHT * vcni_dot(at, print->normal);
        if (vcni_dot(at, side->outwards) > side->level + MIN_OVERHANG * rise &&
            (score > side->score || (score == side->score && feature < side->best.feature))) {
            side->score = score;
            side->best = point;
        }
    }
}

static void offer_triangle(vcni_convex_walk *walk, uint32_t id, const vcni_convex *triangle) {
    footprint *print = (footprint *)walk;
    vcni_vec offset = vcni_sub(triangle->origin, print->convex.origin);
    for (uint32_t corner = 0; corner < 3; corner++)
        offer(print, vcni_add(offset, triangle->vectors[corner]), 3 * id + corner, id);
}

// A cylinder or cone rolls on the lowest point of each rim. It stands on four points that are fixed in the
// lower rim, since the lowest point of a level one jumps about.
static void offer_rims(footprint *print) {
    const vcni_vec *axes = print->convex.vectors;
    vcni_vec down =
        vcni_unit((vcni_vec){-vcni_dot(axes[0], print->normal), 0, -vcni_dot(axes[2], print->normal)});
    down.x = vcni_size(down) > 0 ? down.x : 1;
    const vcn_transform *transform = &print->shape->transform;
    vcni_vec cap =
        vcni_unit(vcni_cross(vcni_transform_column(transform, 2), vcni_transform_column(transform, 0)));
    double tilt = vcni_length(vcni_cross(cap, print->normal));
    for (uint32_t end = 0; end < 2; end++) {
        double radius = end && print->shape->kind == VCN_SHAPE_CONE ? 0 : 1;
        double y = end ? 1 : -1;
        vcni_vec lowest = vcni_combine(axes, (vcni_vec){radius * down.x, y, radius * down.z});
        low_point point = low_point_at(print, lowest, 8 * end, VCN_NO_ID);
        note_depth(print, &point);
        if (tilt * HEIGHT_WEIGHT > 1)
            offer(print, lowest, 8 * end, VCN_NO_ID);
        bool is_lower = end == (vcni_dot(axes[1], print->normal) < 0);
        if (radius == 0 && is_lower)
            offer(print, lowest, 8 * end, VCN_NO_ID);
        for (uint32_t i = 0; radius > 0 && is_lower && tilt < 0.5 && i < 4; i++)
            offer(print, vcni_combine(axes, (vcni_vec){(i == 0) - (i == 2), y, (i == 1) - (i == 3)}),
                  8 * end + 1 + i, VCN_NO_ID);
    }
}

static void offer_all(footprint *print) {
    const vcni_convex *convex = &print->convex;
    if (!vcni_is_convex(print->shape->kind)) {
        vcni_walk_near_convex(&print->space, print->shape, &print->walk);
    } else if (convex->core == VCNI_CORE_CURVED) {
        offer_rims(print);
    } else if (convex->core <= VCNI_CORE_SEGMENT) {
        for (uint32_t end = 0; end < 2; end++)
            offer(print, convex->vectors[end], end, VCN_NO_ID);
    } else {
        const vcni_polytope *polytope =
            convex->core == VCNI_CORE_HULL ? &convex->hull->polytope : &vcni_unit_cube;
        for (uint32_t i = 0; i < polytope->corner_count; i++)
            offer(print, vcni_combine(convex->vectors, vcni_vec_of(polytope->corners[i])), i, VCN_NO_ID);
    }
}

static side_search search_along(vcni_vec outwards, vcni_vec ranking, double level, double height) {
    return (side_search){outwards, ranking, level, height, .score = -INFINITY};
}

static double distance_across(const footprint *print, const low_point *a, const low_point *b) {
    return vcni_size(vcni_cross(vcni_sub(a->at, b->at), print->normal));
}

static void find_ends(footprint *print, vcni_vec along) {
    vcni_vec back = vcni_times(along, -1);
    print->side_count = 2;
    print->sides[0] = search_along(along, along, -INFINITY, INFINITY);
    print->sides[1] = search_along(back, back, -INFINITY, INFINITY);
    offer_all(print);
    bool has_any = print->sides[0].score > -INFINITY;
    print->points[0] = has_any ? print->sides[0].best : print->deepest;
    print->points[1] = print->sides[1].best;
    print->count = 1 + (has_any && distance_across(print, &print->points[0], &print->points[1]) >
                                       SAME_PLACE * print->size);
}

static void insert(footprint *print, size_t after, const low_point *point) {
    for (size_t i = print->count++; i > after + 1; i--)
        print->points[i] = print->points[i - 1];
    print->points[after + 1] = *point;
}

// A single point has three sides, which face away from each other. Returns whether the polygon grew.
static bool grow(footprint *print, vcni_vec first_direction) {
    size_t count = print->count;
    print->side_count = count == 1 ? 3 : count;
    vcni_vec along = first_direction;
    for (size_t i = 0; i < print->side_count; i++) {
        const low_point *from = &print->points[i % count], *to = &print->points[(i + 1) % count];
        along = count == 1 ? vcni_add(vcni_times(along, -0.5),
                                      vcni_times(vcni_cross(print->normal, along), sqrt(0.75)))
                           : vcni_unit(vcni_across(vcni_sub(to->at, from->at), print->normal));
        vcni_vec outwards = vcni_cross(along, print->normal);
        print->sides[i] = search_along(outwards, vcni_add(outwards, vcni_times(along, SIDEWAYS_BIAS)),
                                       vcni_dot(from->at, outwards) + SAME_PLACE * print->size,
                                       vcni_greater(from->height, to->height));
    }
    offer_all(print);
    size_t best = 0;
    for (size_t i = 1; i < print->side_count; i++)
        best = print->sides[i].score - print->sides[i].level >
                       print->sides[best].score - print->sides[best].level
                   ? i
                   : best;
    // The two sides of a line cannot find the same corner.
    for (size_t i = print->side_count; i-- > 0;)
        if (print->sides[i].score > -INFINITY && (count == 2 || i == best))
            insert(print, count == 1 ? 0 : i, &print->sides[i].best);
    return print->count > count;
}

// The deepest of the points gets the greatest depth. One that is too far from that makes room for it.
static void keep_depth(footprint *print) {
    low_point *lowest = print->points, *nearest = print->points;
    for (low_point *point = print->points + 1; point < print->points + print->count; point++) {
        lowest = point->height < lowest->height ? point : lowest;
        if (distance_across(print, point, &print->deepest) < distance_across(print, nearest, &print->deepest))
            nearest = point;
    }
    if (lowest->height <= print->deepest.height + DEPTH_SHARE * print->size)
        lowest->height = print->deepest.height;
    else if (print->count < 4 && distance_across(print, nearest, &print->deepest) > SAME_PLACE * print->size)
        print->points[print->count++] = print->deepest;
    else
        *nearest = print->deepest;
}

// Mostly a ball, capsule or box has no more corners within the margin than a manifold holds. Returns false if
// there are more, or if two lie over each other.
static bool take_every_corner(footprint *print) {
    const vcni_convex *convex = &print->convex;
    if (!vcni_is_convex(print->shape->kind) || convex->core > VCNI_CORE_BOX)
        return false;
    bool is_box = convex->core == VCNI_CORE_BOX;
    vcni_vec rises = {vcni_dot(convex->vectors[0], print->normal),
                      vcni_dot(convex->vectors[1], print->normal),
                      vcni_dot(convex->vectors[2], print->normal)};
    print->count = 0;
    for (uint32_t i = 0; i < (is_box ? 8 : convex->core == VCNI_CORE_SEGMENT ? 2 : 1); i++) {
        vcni_vec weights = is_box ? vcni_vec_of(vcni_unit_cube.corners[i]) : (vcni_vec){1 - i, i, 0};
        double height = print->base + vcni_dot(rises, weights);
        if (height > print->limit)
            continue;
        if (print->count == 4)
            return false;
        low_point *point = &print->points[print->count++];
        *point = (low_point){vcni_combine(convex->vectors, weights), height, i, VCN_NO_ID};
        for (const low_point *other = print->points; other < point; other++)
            if (distance_across(print, point, other) <= SAME_PLACE * print->size)
                return false;
    }
    return print->count > 0;
}

static void choose_points(footprint *print) {
    if (take_every_corner(print))
        return;
    vcni_vec along =
        vcni_across(vcni_transform_direction(&print->shape->transform, FIRST_DIRECTION), print->normal);
    // The second step takes out what rounding left of the normal.
    along = vcni_unit(vcni_across(along, print->normal));
    along = vcni_size(along) > 0 ? along : vcni_square_to(print->normal);
    print->deepest = (low_point){.height = INFINITY};
    find_ends(print, along);
    size_t most = print->convex.core == VCNI_CORE_SEGMENT ? 2 : 4;
    while (print->count < most && grow(print, along))
        continue;
    keep_depth(print);
}

// About half its width.
static double size_of(const vcn_shape *shape, double radius) {
    vcn_box bounds = vcni_shape_local_bounds(shape);
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec parts = vcni_abs(vcni_transform_column(&shape->transform, axis));
        size = vcni_greater(size, vcni_greater(vcni_greater(parts.x, parts.y), parts.z) *
                                      ((double)bounds.max[axis] - bounds.min[axis]));
    }
    return size / 2 + radius;
}

// For a footprint whose shape, convex and space are set, and which is within the margin.
static vcni_fresh_manifold make_manifold(footprint *print, float margin, bool is_plane_first) {
    const vcni_convex *convex = &print->convex;
    print->normal = vcni_half_space_normal(&print->space);
    print->size = size_of(print->shape, convex->radius);
    print->base = vcni_height_above(&print->space, convex->origin) - convex->radius;
    // The distance was rounded to `float`, and the noise of `double` was taken for touching.
    double noise = vcni_dot(vcni_abs(vcni_sub(convex->origin, print->space.origin)), vcni_abs(print->normal));
    print->limit =
        margin * (1 + 0x1p-23) + 0x1p-40 * (noise + fabs(print->base) + print->size) + FLT_TRUE_MIN;
    print->walk = (vcni_convex_walk){print->limit, offer_triangle};
    choose_points(print);

    vcni_fresh_manifold manifold = {.point_count = (uint32_t)print->count};
    vcni_vec_store(manifold.normal, vcni_times(print->normal, is_plane_first ? 1 : -1));
    for (size_t i = 0; i < print->count; i++) {
        const low_point *point = &print->points[i];
        double drop = is_plane_first ? print->base + vcni_dot(point->at, print->normal) : 0;
        vcni_vec_store(
            manifold.points[i],
            vcni_add(convex->origin, vcni_sub(point->at, vcni_times(print->normal, convex->radius + drop))));
        manifold.points[i][3] = 0 - vcni_min((float)point->height, margin);
        manifold.features[i] = point->feature;
    }
    return manifold;
}

void vcni_collide_plane(const vcni_collider *collider, const vcni_packed_shape *first,
                        const vcni_packed_shape *second, vcni_collision *result) {
    bool is_plane_first = vcni_is_plane(first->kind);
    vcn_shape plane = vcni_unpack_shape(is_plane_first ? first : second);
    vcn_shape shape = vcni_unpack_shape(is_plane_first ? second : first);
    footprint print;
    print.shape = &shape;
    print.convex = vcni_convex_of_shape(&shape);
    print.space = vcni_convex_of_shape(&plane);
    double distance = vcni_half_space_gap(&print.convex, &print.space, true).distance;
    double room = fabs(distance - collider->margin) - 0x1p-20 * (fabs(distance) + collider->margin);
    *result = (vcni_collision){.is_within = (float)distance <= collider->margin};
    if (result->is_within && collider->wants_points) {
        result->manifold = make_manifold(&print, collider->margin, is_plane_first);
        room = vcni_lesser(room, VCNI_CARRY_SHARE * print.size);
    }
    result->slack = room > FLT_MIN ? (float)room : 0;
}

static void collide_with_surface(const vcni_collider *collider, const vcni_packed_shape *plane,
                                 const vcni_packed_shape *surface, vcni_ground_collision *result) {
    vcn_shape shapes[2] = {vcni_unpack_shape(plane), vcni_unpack_shape(surface)};
    result->is_within = vcni_shapes_within(&shapes[0], &shapes[1], collider->margin);
    result->count = result->is_within && collider->wants_points;
    result->slack = 0;
    if (!result->count)
        return;
    footprint print = {.shape = &shapes[1],
                       .convex.origin = vcni_transform_column(&surface->transform, 3),
                       .space = vcni_convex_of_shape(&shapes[0])};
    vcni_ground_manifold *made = result->manifolds;
    *made = (vcni_ground_manifold){.manifold = make_manifold(&print, collider->margin, true)};
    for (size_t i = 0; i < print.count; i++)
        made->triangles[i] = print.points[i].triangle;
}

void vcni_collide_plane_as_ground(const vcni_collider *collider, const vcni_packed_shape *shape,
                                  const vcni_packed_shape *target, vcni_ground_collision *result) {
    if (vcni_is_plane(shape->kind)) {
        collide_with_surface(collider, shape, target, result);
        return;
    }
    vcni_collision found;
    vcni_collide_plane(collider, shape, target, &found);
    result->is_within = found.is_within;
    result->count = found.is_within && collider->wants_points;
    result->slack = found.slack;
    result->manifolds[0] = (vcni_ground_manifold){.manifold = found.manifold,
                                                  .triangles = {VCN_NO_ID, VCN_NO_ID, VCN_NO_ID, VCN_NO_ID}};
}

vcni_convex vcni_box_under(const vcni_convex *space, const vcni_convex *convex, double size) {
    vcni_gap gap = vcni_half_space_gap(convex, space, true);
    double half = 16 * size + 2 * fabs(gap.distance);
    vcni_vec sideways = vcni_times(vcni_square_to(gap.normal), half);
    return (vcni_convex){
        .core = VCNI_CORE_BOX,
        .origin = vcni_sub(gap.points[1], vcni_times(gap.normal, half)),
        .vectors = {sideways, vcni_times(gap.normal, half), vcni_cross(sideways, gap.normal)}};
}
