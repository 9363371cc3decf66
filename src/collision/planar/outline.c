// The gap between two convex outlines, by the separating axis test (SAT), and their points, by clipping.
//
// The edge along which two polygons lie farthest apart gives their depth. If they are apart, their nearest
// points lie on that edge and on the one that the other polygon turns to it.
#include "collision/planar/outline.h"

#include "collision/shape/hull.h"

// Points of a manifold that are closer than this share of the smaller shape's size are one.
static const double SAME_POINT = 0x1p-10;

// The share of the coordinates that may be lost in `double`.
static const double NOISE = 0x1p-46;

vcni_plane_frame vcni_frame_in_plane(vcni_vec origin, vcni_vec normal) {
    if (normal.x == 0 && normal.y == 0)
        return (vcni_plane_frame){origin, {1, 0, 0}, {0, 1, 0}};
    vcni_vec u = vcni_square_to(normal);
    return (vcni_plane_frame){origin, u, vcni_cross(normal, u)};
}

static double cross(vcni_xy a, vcni_xy b) {
    return a.x * b.y - a.y * b.x;
}

static double size_of(vcni_xy a) {
    return vcni_greater(fabs(a.x), fabs(a.y));
}

static vcni_xy place(const vcni_outline *outline, vcni_vec local) {
    const vcni_xy *axes = outline->vectors;
    return vcni_xy_along(vcni_xy_along(vcni_xy_along((vcni_xy){0, 0}, axes[0], local.x), axes[1], local.y),
                         axes[2], local.z);
}

static vcni_vec rim_corner(const vcn_hull *hull, size_t corner) {
    return vcni_vec_of(hull->corners[hull->rim.corners[corner]]);
}

static void outline_hull(vcni_outline *outline, const vcn_hull *hull) {
    outline->hull = hull;
    outline->count = hull->rim.count;
    for (int axis = 0; axis < 3; axis++)
        outline->size =
            vcni_greater(outline->size, size_of(outline->vectors[axis]) * hull->polytope.half_size[axis]);
    if (outline->count > 2)
        outline->turn =
            cross(place(outline, hull->rim.axes[0]), place(outline, hull->rim.axes[1])) < 0 ? -1 : 1;
}

// The two longest of its three half edges span it.
static void outline_box(vcni_outline *outline) {
    vcni_xy *vectors = outline->vectors;
    vcni_xy a = vectors[0], b = vectors[1];
    if (size_of(vectors[2]) > vcni_lesser(size_of(a), size_of(b)))
        *(size_of(a) < size_of(b) ? &a : &b) = vectors[2];
    outline->size = vcni_greater(size_of(a), size_of(b));
    outline->turn = cross(a, b) < 0 ? -1 : 1;
    outline->count = cross(a, b) != 0 ? 4 : outline->size > 0 ? 2 : 1;
    vectors[0] = vcni_xy_along(a, b, 1);
    vectors[1] = outline->count == 4 ? vcni_xy_sub(b, a) : vcni_xy_negate(vectors[0]);
    vectors[2] = vcni_xy_negate(vectors[0]);
    vectors[3] = vcni_xy_negate(vectors[1]);
}

// One with no area is its longest edge.
static void outline_triangle(vcni_outline *outline) {
    vcni_xy *corners = outline->vectors;
    double area = cross(vcni_xy_sub(corners[1], corners[0]), vcni_xy_sub(corners[2], corners[0]));
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        double half = size_of(vcni_xy_sub(corners[(i + 1) % 3], corners[i])) / 2;
        longest = half > outline->size ? i : longest;
        outline->size = vcni_greater(half, outline->size);
    }
    outline->turn = area < 0 ? -1 : 1;
    outline->count = 3;
    if (fabs(area) > NOISE * outline->size * (size_of(corners[0]) + outline->size))
        return;
    vcni_xy ends[2] = {corners[longest], corners[(longest + 1) % 3]};
    corners[0] = ends[0];
    corners[1] = ends[1];
    outline->count = outline->size > 0 ? 2 : 1;
}

vcni_outline vcni_outline_of(const vcni_convex *convex, const vcni_plane_frame *frame) {
    vcni_outline outline = {.count = 1,
                            .origin = vcni_flatten_direction(frame, vcni_sub(convex->origin, frame->origin)),
                            .turn = 1,
                            .radius = convex->radius};
    for (int i = 0; i < 3; i++)
        outline.vectors[i] = vcni_flatten_direction(frame, convex->vectors[i]);
    if (convex->core == VCNI_CORE_SEGMENT) {
        outline.size = size_of(vcni_xy_sub(outline.vectors[0], outline.vectors[1])) / 2;
        outline.count = outline.size > 0 ? 2 : 1;
    } else if (convex->core == VCNI_CORE_TRIANGLE) {
        outline_triangle(&outline);
    } else if (convex->core == VCNI_CORE_BOX) {
        outline_box(&outline);
    } else if (convex->core == VCNI_CORE_HULL) {
        outline_hull(&outline, convex->hull);
    }
    outline.size += outline.radius;
    return outline;
}

static size_t after(const vcni_outline *outline, size_t corner) {
    return corner + 1 < outline->count ? corner + 1 : 0;
}

static size_t before(const vcni_outline *outline, size_t corner) {
    return (corner ? corner : outline->count) - 1;
}

vcni_xy vcni_hull_outline_corner(const vcni_outline *outline, size_t corner) {
    return vcni_xy_along(outline->origin, place(outline, rim_corner(outline->hull, corner)), 1);
}

void vcni_place_corners(vcni_outline *outline, vcni_xy *corners, size_t room) {
    if (outline->count > room)
        return;
    for (size_t i = 0; i < outline->count; i++)
        corners[i] = vcni_outline_corner(outline, i);
    outline->placed = corners;
}

vcni_xy vcni_edge_normal(const vcni_outline *outline, size_t edge) {
    size_t end = after(outline, edge);
    vcni_xy along =
        outline->hull
            ? place(outline, vcni_sub(rim_corner(outline->hull, end), rim_corner(outline->hull, edge)))
            : vcni_xy_sub(outline->vectors[end], outline->vectors[edge]);
    double length = vcni_xy_length(along) * outline->turn;
    return length != 0 ? (vcni_xy){along.y / length, -along.x / length} : (vcni_xy){0, 0};
}

static double height_of(const vcni_outline *outline, size_t corner, vcni_xy direction) {
    return vcni_xy_dot(vcni_outline_corner(outline, corner), direction);
}

size_t vcni_farthest_corner(const vcni_outline *outline, vcni_xy direction) {
    size_t farthest = 0;
    double top = -INFINITY;
    for (size_t i = 0; i < outline->count; i++) {
        double height = height_of(outline, i, direction);
        farthest = height > top ? i : farthest;
        top = vcni_greater(height, top);
    }
    return farthest;
}

double vcni_outline_level(const vcni_outline *outline, vcni_xy direction) {
    return height_of(outline, vcni_farthest_corner(outline, direction), direction) + outline->radius;
}

// Follows the farthest corner while a direction turns, as rotating calipers do, so two polygons take time in
// proportion to their corners.
typedef struct caliper {
    const vcni_outline *outline;
    bool goes_forward;
    vcni_xy direction;
    size_t corner;
} caliper;

// Returns the height of the farthest corner.
static double turn_to(caliper *jaw, vcni_xy direction) {
    const vcni_outline *outline = jaw->outline;
    if (vcni_xy_dot(jaw->direction, direction) < 0.5)
        jaw->corner = vcni_farthest_corner(outline, direction);
    jaw->direction = direction;
    double top = height_of(outline, jaw->corner, direction);
    for (size_t steps = 1; steps < outline->count; steps++) {
        size_t next = jaw->goes_forward ? after(outline, jaw->corner) : before(outline, jaw->corner);
        double height = height_of(outline, next, direction);
        if (height < top)
            break;
        top = height;
        jaw->corner = next;
    }
    return top;
}

bool vcni_outline_holds(const vcni_outline *outer, const vcni_outline *inner, double tolerance) {
    caliper jaw = {.outline = inner, .goes_forward = inner->turn == outer->turn};
    for (size_t edge = 0; edge < vcni_edge_count(outer); edge++) {
        vcni_xy normal = vcni_edge_normal(outer, edge);
        if (size_of(normal) > 0 &&
            turn_to(&jaw, normal) + inner->radius > height_of(outer, edge, normal) + tolerance)
            return false;
    }
    return outer->count > 2;
}

typedef struct edge_axis {
    double separation; // Of the cores.
    vcni_xy normal;
    size_t edge, corner; // The latter is the other outline's lowest.
} edge_axis;

static edge_axis best_edge(const vcni_outline *own, const vcni_outline *other) {
    edge_axis best = {.separation = -INFINITY};
    caliper jaw = {.outline = other, .goes_forward = own->turn == other->turn};
    for (size_t edge = 0; edge < vcni_edge_count(own); edge++) {
        vcni_xy normal = vcni_edge_normal(own, edge);
        if (size_of(normal) == 0)
            continue;
        double separation = -turn_to(&jaw, vcni_xy_negate(normal)) - height_of(own, edge, normal);
        if (separation > best.separation)
            best = (edge_axis){separation, normal, edge, jaw.corner};
    }
    return best;
}

// An edge as seen along a normal, with its ends in the order of their places along the tangent.
typedef struct side {
    size_t corners[2];
    double places[2], heights[2];
} side;

static side side_between(const vcni_outline *outline, size_t from, size_t to, vcni_xy normal) {
    vcni_xy tangent = vcni_xy_left(normal);
    bool is_swapped = height_of(outline, to, tangent) < height_of(outline, from, tangent);
    side made = {.corners = {is_swapped ? to : from, is_swapped ? from : to}};
    for (int end = 0; end < 2; end++) {
        made.places[end] = height_of(outline, made.corners[end], tangent);
        made.heights[end] = height_of(outline, made.corners[end], normal);
    }
    return made;
}

// Of the two edges at a corner, the one that faces most along `facing`.
static side side_at(const vcni_outline *outline, size_t corner, vcni_xy facing, vcni_xy normal) {
    size_t previous = before(outline, corner);
    double earlier = vcni_xy_dot(vcni_edge_normal(outline, previous), facing);
    double later = vcni_xy_dot(vcni_edge_normal(outline, corner), facing);
    if (vcni_greater(earlier, later) < 0x1p-20)
        return side_between(outline, corner, corner, normal);
    return side_between(outline, corner, earlier > later ? previous : after(outline, corner), normal);
}

static double height_at(const side *edge, double at) {
    double width = edge->places[1] - edge->places[0];
    double share = width > 0 ? vcni_lesser(vcni_greater((at - edge->places[0]) / width, 0), 1) : 0;
    return edge->heights[0] + share * (edge->heights[1] - edge->heights[0]);
}

static vcni_xy point_at(vcni_xy normal, double at, double height) {
    return vcni_xy_along(vcni_xy_along((vcni_xy){0, 0}, normal, height), vcni_xy_left(normal), at);
}

static double noise_of(const vcni_outline *first, const vcni_outline *second) {
    return NOISE * (size_of(vcni_outline_corner(first, 0)) + size_of(vcni_outline_corner(second, 0)) +
                    first->size + second->size);
}

// The gap between the cores, for the best axis of either, which belongs to `own`. That comes first in the
// result, whose feature is a corner of `other`.
static vcni_planar_gap gap_from_edge(const vcni_outline *own, const vcni_outline *other, edge_axis axis) {
    vcni_xy normal = axis.normal;
    side edge = side_between(own, axis.edge, after(own, axis.edge), normal);
    double lowest = height_of(other, axis.corner, vcni_xy_left(normal));
    int end = lowest > edge.places[1];
    vcni_planar_gap gap = {
        normal, {point_at(normal, lowest, edge.heights[0]), axis.separation, (uint32_t)axis.corner}, true};
    if (!end && lowest >= edge.places[0])
        return gap;

    // The lowest corner is beyond an end of the edge, so that end is nearest.
    gap.nearest.point = vcni_outline_corner(own, edge.corners[end]);
    side across = side_at(other, axis.corner, vcni_xy_negate(normal), normal);
    double noise = noise_of(own, other);
    if (across.places[0] <= edge.places[end] && edge.places[end] <= across.places[1] &&
        axis.separation <= noise)
        return gap;
    if (other->count == 2)
        across = side_between(other, 0, 1, normal);
    vcni_xy start = vcni_outline_corner(other, across.corners[0]);
    vcni_xy along = vcni_xy_sub(vcni_outline_corner(other, across.corners[1]), start);
    double squared = vcni_xy_dot(along, along);
    double share = squared > 0 ? vcni_xy_dot(vcni_xy_sub(gap.nearest.point, start), along) / squared : 0;
    vcni_xy step =
        vcni_xy_sub(vcni_xy_along(start, along, vcni_lesser(vcni_greater(share, 0), 1)), gap.nearest.point);
    double distance = vcni_xy_length(step);
    if (share > 0 && share < 1)
        gap.nearest.distance = axis.separation > 0 ? distance : axis.separation;
    else if (distance > noise && axis.separation >= -noise)
        return (vcni_planar_gap){{step.x / distance, step.y / distance},
                                 {gap.nearest.point, distance, (uint32_t)across.corners[share >= 1]},
                                 false};
    return gap;
}

static vcni_planar_gap gap_of_points(const vcni_outline *first, const vcni_outline *second) {
    vcni_xy point = vcni_outline_corner(first, 0), step = vcni_xy_sub(vcni_outline_corner(second, 0), point);
    double distance = vcni_xy_length(step);
    vcni_xy normal = distance > 0 ? (vcni_xy){step.x / distance, step.y / distance} : (vcni_xy){0, 1};
    return (vcni_planar_gap){normal, {point, distance, 0}, false};
}

vcni_planar_gap vcni_outline_gap(const vcni_outline *first, const vcni_outline *second, double bias) {
    edge_axis own = best_edge(first, second), other = best_edge(second, first);
    vcni_planar_gap gap;
    if (other.separation > own.separation + bias * vcni_lesser(first->size, second->size)) {
        gap = gap_from_edge(second, first, other);
        gap.nearest.point = vcni_xy_along(gap.nearest.point, gap.normal, gap.nearest.distance);
        gap.normal = vcni_xy_negate(gap.normal);
        gap.nearest.feature |= VCNI_FIRST_CORNERS;
    } else {
        gap = own.separation > -INFINITY ? gap_from_edge(first, second, own) : gap_of_points(first, second);
        gap.nearest.feature |= VCNI_SECOND_CORNERS;
    }
    gap.nearest.point = vcni_xy_along(gap.nearest.point, gap.normal, first->radius);
    gap.nearest.distance -= first->radius + second->radius;
    gap.nearest.distance = fabs(gap.nearest.distance) <= noise_of(first, second) ? 0 : gap.nearest.distance;
    return gap;
}

size_t vcni_clip_outlines(const vcni_outline *first, const vcni_outline *second, vcni_xy normal,
                          vcni_planar_point points[2]) {
    vcni_xy back = vcni_xy_negate(normal);
    side own = side_at(first, vcni_farthest_corner(first, normal), normal, normal);
    side other = side_at(second, vcni_farthest_corner(second, back), back, normal);
    double places[2];
    for (int end = 0; end < 2; end++) {
        bool is_own = end ? own.places[1] <= other.places[1] : own.places[0] >= other.places[0];
        places[end] = is_own ? own.places[end] : other.places[end];
        double height = height_at(&own, places[end]) + first->radius;
        points[end] = (vcni_planar_point){point_at(normal, places[end], height),
                                          height_at(&other, places[end]) - second->radius - height,
                                          is_own ? VCNI_FIRST_CORNERS | (uint32_t)own.corners[end]
                                                 : VCNI_SECOND_CORNERS | (uint32_t)other.corners[end]};
    }
    double width = places[1] - places[0];
    if (width > SAME_POINT * vcni_lesser(first->size, second->size))
        return 2;
    points[0] = points[points[1].distance < points[0].distance];
    return width >= -noise_of(first, second);
}

size_t vcni_points_of_gap(const vcni_outline *first, const vcni_outline *second, const vcni_planar_gap *gap,
                          double margin, vcni_planar_point points[2]) {
    size_t count = gap->is_on_edge ? vcni_clip_outlines(first, second, gap->normal, points) : 0;
    if (count == 0) {
        points[0] = gap->nearest;
        return 1;
    }
    size_t deeper = count == 2 && points[1].distance < points[0].distance;
    if (count == 2 && points[!deeper].distance <= margin)
        return 2;
    points[0] = points[deeper];
    return 1;
}
