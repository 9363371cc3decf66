// A contact at a triangle's rim is real if the surface ends there, as seen along its normal. If another
// triangle at that point goes on along the normal, it is a seam, and a face's normal takes over.
//
// Neighbours are found by position, so unwelded meshes, T-junctions and separate meshes need nothing more.
#include "collision/contacts/seams.h"

#include "collision/contacts/surface.h"
#include "collision/convex/difference.h"

// Directions with a smaller angle between them count as one.
static const double SAME_ANGLE = 0x1p-16;

// A way out that is this many times the triangle's shortest is worth a search for a better one.
static const double LONG_WAY = 1.5;

enum { MAX_LOWERINGS = 16 };

typedef struct seam_search {
    vcni_surface_walk surface;
    const vcni_convex *shape;
    const vcni_convex *wall; // The triangle whose contact is judged.
    vcni_convex point;
    vcni_vec normal;
    double crack;
    bool is_core_sunk, is_seam;
    vcni_axis way_out; // For a sunk core: the best face among the neighbours.
} seam_search;

// The shorter way for the core out of the triangle's plane, to the side that holds more of it.
static vcni_axis way_out_of_plane(const vcni_convex *shape, const vcni_convex *triangle, vcni_vec face) {
    vcni_difference difference = {shape, triangle, vcni_sub(shape->origin, triangle->origin), 0, 0};
    vcni_axis best = {.separation = -INFINITY};
    vcni_try_axis(&difference, face, &best);
    vcni_try_axis(&difference, vcni_times(face, -1), &best);
    return best;
}

static double separation_along(const vcni_convex *shape, const vcni_convex *triangle, vcni_vec normal) {
    vcni_difference difference = {shape, triangle, vcni_sub(shape->origin, triangle->origin), 0, 0};
    vcni_vec on_shape;
    return vcni_dot(vcni_difference_lowest(&difference, normal, &on_shape), normal);
}

static bool rises_from(const vcni_convex *triangle, vcni_vec point, vcni_vec normal, double crack) {
    for (int i = 0; i < 3; i++) {
        vcni_vec onward = vcni_sub(triangle->vectors[i], vcni_sub(point, triangle->origin));
        double length = vcni_length(onward);
        if (length > 2 * crack && vcni_dot(onward, normal) > SAME_ANGLE * length)
            return true;
    }
    return false;
}

static bool goes_on(const seam_search *search, const vcni_convex *triangle) {
    vcni_gap gap = vcni_convex_distance(&search->point, triangle, search->crack);
    return gap.distance <= search->crack &&
           rises_from(triangle, gap.points[1], search->normal, search->crack);
}

// An order for ties that does not depend on which comes first.
static bool is_better(const vcni_axis *a, const vcni_axis *b) {
    if (a->separation != b->separation)
        return a->separation > b->separation;
    if (a->normal.x != b->normal.x)
        return a->normal.x > b->normal.x;
    return a->normal.y != b->normal.y ? a->normal.y > b->normal.y : a->normal.z > b->normal.z;
}

static void meet_neighbour(vcni_convex_walk *walk, uint32_t id, const vcni_convex *triangle) {
    seam_search *search = (seam_search *)walk;
    if (!goes_on(search, triangle) || !vcni_accepts_triangle(search->surface.targets, id))
        return;
    vcni_vec face = vcni_face_of(triangle);
    vcni_axis way_out = way_out_of_plane(search->shape, triangle, face);
    if (vcni_skips_side(search->surface.targets, search->surface.mesh, vcni_dot(way_out.normal, face)))
        return;
    search->is_seam = true;
    if (!search->is_core_sunk)
        walk->reach = -INFINITY;
    else if (is_better(&way_out, &search->way_out))
        search->way_out = way_out;
}

// Keeps the best face at the point that turns away from `wall` and has all of it behind.
static void meet_ledge(vcni_convex_walk *walk, uint32_t id, const vcni_convex *triangle) {
    seam_search *search = (seam_search *)walk;
    vcni_vec face = vcni_face_of(triangle);
    vcni_axis way = way_out_of_plane(search->shape, triangle, face);
    if (vcni_dot(way.normal, search->normal) <= VCNI_GENTLE_BEND && is_better(&way, &search->way_out) &&
        !rises_from(search->wall, search->point.origin, way.normal, search->crack) &&
        vcni_convex_distance(&search->point, triangle, search->crack).distance <= search->crack &&
        vcni_accepts_triangle(search->surface.targets, id) &&
        !vcni_skips_side(search->surface.targets, search->surface.mesh, vcni_dot(way.normal, face)))
        search->way_out = way;
}

typedef enum seam_goal { ANY_SEAM, BEST_SEAM, BEST_LEDGE } seam_goal;

static seam_search search_at(const vcni_targets *targets, const vcni_convex *shape,
                             const vcni_convex *triangle, vcni_vec point, vcni_vec normal, seam_goal goal) {
    double crack = vcni_crack_at(shape, triangle, point);
    seam_search search = {.surface = {.triangles = {crack, goal == BEST_LEDGE ? meet_ledge : meet_neighbour},
                                      .targets = targets},
                          .shape = shape,
                          .wall = triangle,
                          .point = {.core = VCNI_CORE_POINT, .origin = point},
                          .normal = normal,
                          .crack = crack,
                          .is_core_sunk = goal != ANY_SEAM,
                          .way_out.separation = -INFINITY};
    double reach = crack + VCNI_CRACK * vcni_coordinates_at(triangle, point);
    vcni_walk_surface(&search.point, vcni_box_around(point, point, reach), &search.surface);
    return search;
}

static bool is_seam_along(const vcni_targets *targets, const vcni_convex *shape, const vcni_convex *triangle,
                          vcni_vec point, vcni_vec normal) {
    return search_at(targets, shape, triangle, point, normal, ANY_SEAM).is_seam;
}

// A shape that is sunk a little into a ledge meets the seams of the wall below, but leaves over the ledge.
// Returns the best face at the triangle's corners that is such a way and beats `best`, or else `best`.
static vcni_axis way_over_ledge(const vcni_targets *targets, const vcni_convex *shape,
                                const vcni_convex *triangle, vcni_axis best) {
    vcni_vec wall = best.normal;
    for (int i = 0; i < 3; i++) {
        vcni_vec corner = vcni_add(triangle->origin, triangle->vectors[i]);
        vcni_axis way = search_at(targets, shape, triangle, corner, wall, BEST_LEDGE).way_out;
        if (way.separation > best.separation && !is_seam_along(targets, shape, triangle, corner, way.normal))
            best = way;
    }
    return best;
}

// Lifts the shape clear of the triangle along `way_out`, and lowers it by Newton's steps until they touch.
static vcni_gap gap_along(const vcni_convex *shape, const vcni_convex *triangle, vcni_vec way_out,
                          double crack) {
    double lift = shape->radius - separation_along(shape, triangle, way_out);
    vcni_convex lifted = *shape;
    vcni_gap gap;
    for (int step = 0; step < MAX_LOWERINGS; step++) {
        lifted.origin = vcni_add(shape->origin, vcni_times(way_out, lift));
        gap = vcni_convex_distance(&lifted, triangle, INFINITY);
        double rate = vcni_dot(gap.normal, way_out);
        if (gap.distance <= crack * SAME_ANGLE || rate <= 0 || lift <= 0)
            break;
        lift = vcni_greater(lift - gap.distance / rate, 0);
    }
    return (vcni_gap){-lift, way_out, {vcni_sub(gap.points[1], vcni_times(way_out, lift)), gap.points[1]}};
}

typedef struct core_search {
    vcni_surface_walk surface;
    vcni_convex core;
} core_search;

static void meet_core(vcni_convex_walk *walk, uint32_t id, const vcni_convex *triangle) {
    core_search *search = (core_search *)walk;
    if (vcni_convex_distance(&search->core, triangle, 0).distance <= 0 &&
        vcni_accepts_triangle(search->surface.targets, id))
        walk->reach = -INFINITY;
}

static bool core_meets_any(const vcni_targets *targets, const vcni_convex *shape, vcni_core_place *core) {
    if (*core == VCNI_CORE_UNKNOWN) {
        core_search search = {{.triangles = {0, meet_core}, .targets = targets}, *shape};
        search.core.radius = 0;
        double reach = vcni_core_size(shape);
        reach += VCNI_CRACK * (reach + vcni_size(shape->origin));
        vcni_walk_surface(&search.core, vcni_box_around(shape->origin, shape->origin, reach),
                          &search.surface);
        *core = search.surface.triangles.reach < 0 ? VCNI_CORE_SUNK : VCNI_CORE_CLEAR;
    }
    return *core == VCNI_CORE_SUNK;
}

vcni_contact_place vcni_judge_contact(const vcni_targets *targets, const vcni_convex *shape,
                                      const vcn_shape *mesh, const vcni_convex *triangle, vcni_gap *gap,
                                      vcni_core_place *core) {
    vcni_vec face = vcni_face_of(triangle);
    vcni_contact_place place = VCNI_CONTACT_REAL;
    if (fabs(vcni_dot(face, gap->normal)) < 1 - SAME_ANGLE * SAME_ANGLE / 2) {
        vcni_axis own = way_out_of_plane(shape, triangle, face);
        bool crosses_plane = own.separation < 0 && vcni_size(face) > 0;
        // A core that leans into a floor may go through it in another triangle. One that stands beside a step
        // crosses the plane of its top as well, but is sunk into nothing.
        bool is_core_sunk = gap->distance <= -shape->radius ||
                            (crosses_plane && gap->distance <= 0 && core_meets_any(targets, shape, core));
        seam_search seam = search_at(targets, shape, triangle, gap->points[1], gap->normal,
                                     is_core_sunk ? BEST_SEAM : ANY_SEAM);
        if (seam.is_seam && seam.is_core_sunk) {
            // In a hollow corner, the neighbour's normal runs along this triangle and is no way out of it.
            bool keeps_own = own.separation >= seam.way_out.separation ||
                             own.separation >= separation_along(shape, triangle, seam.way_out.normal) ||
                             vcni_dot(own.normal, seam.way_out.normal) > VCNI_GENTLE_BEND;
            // Nor is that of a wall between tiles, since the floor goes on along it.
            keeps_own =
                keeps_own || (fabs(vcni_dot(own.normal, seam.way_out.normal)) <= SAME_ANGLE &&
                              is_seam_along(targets, shape, triangle, gap->points[1], seam.way_out.normal) &&
                              !is_seam_along(targets, shape, triangle, gap->points[1], own.normal));
            vcni_axis way_out = keeps_own ? own : seam.way_out;
            if (way_out.separation == -INFINITY)
                return VCNI_CONTACT_NONE;
            if (way_out.separation < LONG_WAY * gap->distance)
                way_out = way_over_ledge(targets, shape, triangle, way_out);
            *gap = gap_along(shape, triangle, way_out.normal, seam.crack);
        } else if (seam.is_seam) {
            gap->normal = own.normal;
            place = VCNI_CONTACT_BESIDE;
        }
    }
    // A normal in the triangle's plane has no side, so that of the shape counts.
    double facing = vcni_dot(face, gap->normal);
    if (fabs(facing) <= SAME_ANGLE)
        facing = vcni_dot(face, way_out_of_plane(shape, triangle, face).normal);
    return vcni_skips_side(targets, mesh, facing) ? VCNI_CONTACT_NONE : place;
}
