// Finds where a ray's line enters and leaves a convex shape, and the point of it nearest to another.
// Balls, capsules, cylinders and cones have closed forms. Boxes and small hulls clip the line by their
// planes. All else, and a line that the planes leave in doubt, advances to the plane at the nearest point
// until it touches (van den Bergen, 2004), which needs no faces and takes few steps however many there are.
#include "collision/convex/ray.h"

#include "collision/convex/half_space.h"
#include "collision/planar/plane.h"
#include "collision/shape/hull.h"
#include "geometry/exact.h"

// Passing within this share of the shape's size is grazing it. It covers the roundings in `double`.
static const double SLACK = 0x1p-44;

// From more than this many times its size away, the line starts anew beside the shape.
static const double FAR = 16;

// A ray that starts on the surface hits it at t = 0. At a low angle, rounding moves the hit by many slacks.
static const double START_SLACKS = 256;

// The share of its distance to which a far point is brought in one step.
static const double CLOSER = 0x1p-20;

// The slowest approach, along a tangent, quarters the distance in each step.
enum { MAX_STEPS = 100 };

// The points `start + s * direction`, relative to the shape's origin. On the ray, t is `start_t + s`.
typedef struct line {
    vcni_vec start, direction;
    double start_t;
    double speed; // The length of the direction.
    double slack;
    double first_s, last_s; // The shape lies well between these.
} line;

typedef struct crossing {
    double s;
    vcni_vec normal; // Outwards, of any length.
} crossing;

typedef struct chord {
    crossing in, out;
} chord;

static const chord EMPTY_CHORD = {{.s = INFINITY}, {.s = -INFINITY}};
static const chord WHOLE_LINE = {{.s = -INFINITY}, {.s = INFINITY}};

static bool is_empty(const chord *found) {
    return found->in.s > found->out.s;
}

static vcni_vec point_at(const line *path, double s) {
    return vcni_add(path->start, vcni_times(path->direction, s));
}

// Returns the radius of a ball around the shape. A hull's own origin may be far from it.
static double enclose(const vcni_convex *convex, vcni_vec *center) {
    *center = (vcni_vec){0, 0, 0};
    double radius = convex->radius;
    for (int axis = 0; axis < 3; axis++) {
        double half = 1;
        if (convex->core == VCNI_CORE_HULL) {
            const vcn_box *bounds = &convex->hull->bounds;
            half = ((double)bounds->max[axis] - bounds->min[axis]) / 2;
            *center = vcni_add(*center, vcni_times(convex->vectors[axis], bounds->min[axis] + half));
        }
        radius += half * vcni_size(convex->vectors[axis]);
    }
    return radius;
}

// Returns false if the line passes clear of the ball around the shape.
static bool start_line(const vcni_convex *convex, const vcn_ray *ray, line *path) {
    vcni_vec origin = vcni_vec_of(ray->origin);
    vcni_vec direction = vcni_vec_of(ray->direction);
    double squared_speed = vcni_dot(direction, direction);
    if (squared_speed == 0)
        return false;
    vcni_vec center;
    double radius = enclose(convex, &center);
    *path = (line){
        .start = vcni_sub(origin, convex->origin), .direction = direction, .speed = sqrt(squared_speed)};
    double middle = vcni_dot(vcni_sub(center, path->start), direction) / squared_speed;
    double size = radius + vcni_size(center);
    // Both products are exact, so nothing is rounded before the long way has cancelled. `fma` would do, but
    // MinGW's rounds twice. The second turn makes up for the rounding of `middle` itself.
    for (int turn = 0; turn < 2 && fabs(middle) * path->speed > FAR * radius; turn++) {
        double high = vcni_high_half(middle);
        origin =
            vcni_add(vcni_add(origin, vcni_times(direction, high)), vcni_times(direction, middle - high));
        path->start_t += middle;
        path->start = vcni_sub(origin, convex->origin);
        middle = vcni_dot(vcni_sub(center, path->start), direction) / squared_speed;
    }
    if (path->start_t != 0) // What the new start was rounded at.
        size += vcni_size(convex->origin) / FAR + DBL_EPSILON * fabs(path->start_t) * path->speed;
    path->slack = SLACK * size;
    double reach = radius + 2 * path->slack;
    path->first_s = middle - 2 * reach / path->speed;
    path->last_s = middle + 2 * reach / path->speed;
    return vcni_length(vcni_sub(point_at(path, middle), center)) <= reach;
}

// Where `offset + s * direction` is `radius` long. The half chord comes from the nearest approach, which
// cancels less than a discriminant does.
static chord cross_round(vcni_vec offset, vcni_vec direction, double radius, double slack) {
    double squared_speed = vcni_dot(direction, direction);
    if (squared_speed == 0)
        return EMPTY_CHORD;
    double middle = -vcni_dot(offset, direction) / squared_speed;
    vcni_vec nearest = vcni_add(offset, vcni_times(direction, middle));
    double distance = vcni_length(nearest);
    if (distance > radius + slack)
        return EMPTY_CHORD;
    double half = distance < radius ? sqrt((radius - distance) * (radius + distance) / squared_speed) : 0;
    vcni_vec step = vcni_times(direction, half);
    if (radius <= slack) // Too thin to have a normal, so it faces the ray.
        return (chord){{middle, vcni_times(direction, -1)}, {middle, direction}};
    return (chord){{middle - half, vcni_sub(nearest, step)}, {middle + half, vcni_add(nearest, step)}};
}

static void widen(chord *all, const crossing *in, const crossing *out) {
    if (in && in->s < all->in.s)
        all->in = *in;
    if (out && out->s > all->out.s)
        all->out = *out;
}

// Where a ball's inner half counts at all, it is level with the capsule's side, as when it has no radius.
static void face_outwards(crossing *on_ball, vcni_vec end) {
    if (vcni_dot(on_ball->normal, end) < 0)
        on_ball->normal = vcni_across(on_ball->normal, end);
}

// The union of the balls at the ends and the side between them.
static chord cross_capsule(const vcni_convex *capsule, const line *path) {
    double half_length = vcni_length(capsule->vectors[0]);
    vcni_vec axis = vcni_unit(capsule->vectors[0]);
    chord all = EMPTY_CHORD;
    for (int end = 0; end < 2; end++) {
        chord ball = cross_round(vcni_sub(path->start, capsule->vectors[end]), path->direction,
                                 capsule->radius, path->slack);
        face_outwards(&ball.in, capsule->vectors[end]);
        face_outwards(&ball.out, capsule->vectors[end]);
        widen(&all, &ball.in, &ball.out);
    }
    if (half_length == 0)
        return all;
    chord side = cross_round(vcni_across(path->start, axis), vcni_across(path->direction, axis),
                             capsule->radius, path->slack);
    if (!is_empty(&side))
        widen(&all, fabs(vcni_dot(point_at(path, side.in.s), axis)) <= half_length ? &side.in : NULL,
              fabs(vcni_dot(point_at(path, side.out.s), axis)) <= half_length ? &side.out : NULL);
    return all;
}

typedef struct clipping {
    chord found;
    double outer[2], inner[2]; // Its range with all planes moved out, or in, by the slack.
} clipping;

static void narrow(double range[2], double from, double to) {
    range[0] = vcni_greater(from, range[0]);
    range[1] = vcni_lesser(to, range[1]);
}

static void clip(clipping *state, const line *path, vcni_vec normal, vcni_vec point) {
    double depth = vcni_dot(normal, vcni_sub(point, path->start));
    double rate = vcni_dot(normal, path->direction);
    double slack = path->slack * vcni_size(normal);
    if (rate == 0) {
        narrow(state->outer, depth < -slack ? INFINITY : -INFINITY, INFINITY);
        narrow(state->inner, depth <= slack ? INFINITY : -INFINITY, INFINITY);
        return;
    }
    double s = depth / rate;
    double doubt = slack / fabs(rate);
    if (rate < 0) {
        narrow(state->outer, s - doubt, INFINITY);
        narrow(state->inner, s + doubt, INFINITY);
        if (s > state->found.in.s)
            state->found.in = (crossing){s, normal};
    } else {
        narrow(state->outer, -INFINITY, s + doubt);
        narrow(state->inner, -INFINITY, s - doubt);
        if (s < state->found.out.s)
            state->found.out = (crossing){s, normal};
    }
}

// Where the axes take the normals of their planes: the cofactors, turned outwards again under a mirror.
static void find_normal_axes(const vcni_vec axes[3], vcni_vec normals[3]) {
    double sign = vcni_dot(axes[0], vcni_cross(axes[1], axes[2])) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        normals[axis] = vcni_times(vcni_cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]), sign);
}

static void clip_by_box(clipping *state, const vcni_convex *box, const line *path) {
    vcni_vec normals[3];
    find_normal_axes(box->vectors, normals);
    for (int face = 0; face < 6; face++) {
        double sign = face % 2 ? -1 : 1;
        clip(state, path, vcni_times(normals[face / 2], sign), vcni_times(box->vectors[face / 2], sign));
    }
}

static void clip_by_hull(clipping *state, const vcni_convex *convex, const line *path) {
    const vcn_hull *hull = convex->hull;
    vcni_vec normals[3];
    find_normal_axes(convex->vectors, normals);
    for (size_t i = 0; i < hull->triangle_count && state->outer[0] <= state->outer[1]; i++)
        clip(state, path, vcni_combine(normals, hull->normals[i]),
             vcni_combine(convex->vectors, vcni_vec_of(hull->corners[hull->triangles[i][0]])));
}

// Returns false if that leaves it open whether the line hits, as it does for a graze or a flat shape.
static bool cross_planes(const vcni_convex *convex, const line *path, chord *found) {
    clipping state = {WHOLE_LINE, {path->first_s, path->last_s}, {path->first_s, path->last_s}};
    if (convex->core == VCNI_CORE_BOX)
        clip_by_box(&state, convex, path);
    else
        clip_by_hull(&state, convex, path);
    bool is_miss = state.outer[0] > state.outer[1];
    *found = is_miss ? EMPTY_CHORD : state.found;
    return is_miss || state.inner[0] < state.inner[1];
}

// From one end of the line, forwards for a `sign` of 1. The normal is that of the last plane that it stepped
// to, since a gap of zero has no direction.
static bool advance(const vcni_convex *convex, const line *path, double sign, crossing *found) {
    vcni_convex at_origin = *convex;
    at_origin.origin = (vcni_vec){0, 0, 0};
    double to = sign > 0 ? path->last_s : path->first_s;
    *found = (crossing){sign > 0 ? path->first_s : path->last_s, vcni_times(path->direction, -sign)};
    for (int step = 0; step < MAX_STEPS; step++) {
        vcni_convex point = {.core = VCNI_CORE_POINT, .origin = point_at(path, found->s)};
        vcni_gap gap = vcni_convex_distance(&point, &at_origin, INFINITY);
        if (gap.distance <= path->slack)
            break;
        double rate = -sign * vcni_dot(gap.normal, path->direction);
        if (rate <= 0 || rate * sign * (to - found->s) < gap.distance)
            return false;
        *found = (crossing){found->s + sign * gap.distance / rate, gap.normal};
    }
    return true;
}

static chord cross_by_advancing(const vcni_convex *convex, const line *path) {
    chord found;
    if (!advance(convex, path, 1, &found.in))
        return EMPTY_CHORD;
    if (!advance(convex, path, -1, &found.out))
        found.out = found.in;
    if (is_empty(&found))
        found.out.s = found.in.s;
    return found;
}

// In the space where the shape has a half size of 1. Returns false if it is too flat to have one.
static bool cross_curved(const vcni_convex *convex, const line *path, chord *found) {
    vcni_vec normals[3];
    find_normal_axes(convex->vectors, normals);
    double volume = vcni_dot(convex->vectors[0], normals[0]), widest = 0;
    vcni_vec rows[3];
    for (int axis = 0; axis < 3 && volume > 0; axis++) {
        rows[axis] = vcni_times(normals[axis], 1 / volume);
        widest = vcni_greater(widest, vcni_length(rows[axis]));
    }
    if (!(volume > 0) || widest * path->slack > 0x1p-34)
        return false;
    double middle = (path->first_s + path->last_s) / 2;
    vcni_vec start = point_at(path, middle), way = path->direction;
    vcni_unit_line unit = {{vcni_dot(rows[0], start), vcni_dot(rows[1], start), vcni_dot(rows[2], start)},
                           {vcni_dot(rows[0], way), vcni_dot(rows[1], way), vcni_dot(rows[2], way)},
                           widest * path->slack / 16,
                           {path->first_s - middle, path->last_s - middle},
                           {{0, 0, 0}, {0, 0, 0}}};
    *found = EMPTY_CHORD;
    if (convex->curved->cross_line(&unit))
        *found = (chord){{middle + unit.range[0], vcni_combine(rows, unit.normals[0])},
                         {middle + unit.range[1], vcni_combine(rows, unit.normals[1])}};
    return true;
}

static chord cross(const vcni_convex *convex, const line *path) {
    if (convex->core == VCNI_CORE_POINT)
        return cross_round(path->start, path->direction, convex->radius, path->slack);
    if (convex->core == VCNI_CORE_SEGMENT)
        return cross_capsule(convex, path);
    bool has_planes =
        convex->core == VCNI_CORE_BOX || (convex->core == VCNI_CORE_HULL && convex->hull->normals);
    chord found;
    if (convex->core == VCNI_CORE_CURVED && convex->radius == 0 && cross_curved(convex, path, &found))
        return found;
    return has_planes && convex->radius == 0 && cross_planes(convex, path, &found)
               ? found
               : cross_by_advancing(convex, path);
}

static vcn_surface_hit make_hit(double distance, vcni_vec point, vcni_vec normal, vcn_side side) {
    vcn_surface_hit hit = {.triangle = VCN_NO_ID, .distance = (float)distance + 0.0F, .side = side};
    vcni_vec_store(hit.point, point);
    vcni_vec_store(hit.normal, vcni_unit(normal));
    return hit;
}

size_t vcni_convex_cast_ray(const vcni_convex *convex, const vcn_ray *ray, vcn_surface_hit hits[2]) {
    if (convex->core == VCNI_CORE_HALF_SPACE)
        return vcni_half_space_cast_ray(convex, ray, hits);
    line path;
    if (!start_line(convex, ray, &path))
        return 0;
    vcni_convex flat = *convex;
    vcni_vec lift = vcni_flatten_line(&flat, &path.start, &path.direction);
    chord found = cross(&flat, &path);
    size_t count = 0;
    for (int i = 0; i < 2 && !is_empty(&found); i++) {
        const crossing *end = i ? &found.out : &found.in;
        double t = path.start_t + end->s;
        t = fabs(t) * path.speed <= START_SLACKS * path.slack ? 0 : t;
        if (t >= 0 && t <= FLT_MAX && (float)t >= ray->min_t && (float)t <= ray->max_t)
            hits[count++] = make_hit(t, vcni_add(vcni_add(convex->origin, lift), point_at(&path, end->s)),
                                     end->normal, i ? VCN_SIDE_BACK : VCN_SIDE_FRONT);
    }
    return count;
}

static vcni_gap gap_to_point(const vcni_convex *convex, vcni_vec point) {
    const vcni_convex dot = {.core = VCNI_CORE_POINT, .origin = point};
    vcni_gap gap = vcni_convex_gap(&dot, convex, INFINITY);
    vcni_vec normal;
    return gap.distance <= 0 && vcni_collide_in_plane(&dot, convex, &normal)
               ? vcni_gap_in_plane(&dot, convex, normal)
               : gap;
}

vcn_surface_hit vcni_convex_nearest(const vcni_convex *convex, const float point[3]) {
    if (convex->core == VCNI_CORE_HALF_SPACE)
        return vcni_half_space_nearest(convex, point);
    vcni_gap gap = gap_to_point(convex, vcni_vec_of(point));
    if ((float)gap.distance <= 0)
        return make_hit(0, vcni_vec_of(point), gap.normal, VCN_SIDE_BACK);
    // Found from afar, the point is off the surface by the roundings of the distance. So come closer.
    vcni_vec center;
    double size = enclose(convex, &center) + FLT_TRUE_MIN;
    vcni_vec nearest = gap.points[1];
    double away = gap.distance * CLOSER;
    while (away > size) {
        nearest = gap_to_point(convex, vcni_add(nearest, vcni_times(gap.normal, away))).points[1];
        away *= CLOSER;
    }
    return make_hit(gap.distance, nearest, gap.normal, VCN_SIDE_FRONT);
}
