// The manifolds of two surfaces, found where they are just parted.
//
// The depth of two triangles that cross says little about their meshes. So the shape is first moved out of
// the target as a whole. There, nearest points and normals are well defined, whichever way the triangles
// face. The nearest pair gives a normal, and all pairs that are no nearer along it give its points. The
// nearest pair that is left gives the next. Each depth is then the gap there, less the part of the move along
// the normal.
#include "collision/proximity/surface_pair.h"

#include "base/numbers.h"
#include "collision/manifold/kernels.h"
#include "collision/pair.h"
#include "collision/proximity/parting.h"

enum { MAX_NORMALS = 8, SPOKES = 8 };

// A pair belongs to a normal if it is no nearer along it than the nearest, by this share of its triangles.
static const double FLATNESS = 0x1p-12;

// Depths within this share of the smaller shape's radius count as equal.
static const double SLOP = 0x1p-12;

// A later point must be this much better to be chosen, so that ties do not flicker.
static const double LEAD = 1.04;

// Points are looked for within this many triangles' sizes of the nearest, which bounds the number of pairs.
static const double MAX_REACH = 2;

typedef struct contact_point {
    vcni_vec point; // On the shape, while it is parted.
    double gap;
    double score;
    uint32_t triangles[2], corner;
} contact_point;

typedef struct gatherer {
    vcni_element_walk walk;
    vcni_vec shift; // Parts the shapes.
    double margin, rounding, slop;
    vcni_gap planes[MAX_NORMALS]; // The last is being gathered.
    int plane_count;

    // The deepest point, and the outermost in each direction within the plane.
    vcni_vec spokes[SPOKES];
    contact_point points[SPOKES + 1];
    vcni_element_pair next;
} gatherer;

static bool goes_before(const contact_point *a, const contact_point *b) {
    if (a->triangles[0] != b->triangles[0])
        return a->triangles[0] < b->triangles[0];
    return a->triangles[1] != b->triangles[1] ? a->triangles[1] < b->triangles[1] : a->corner < b->corner;
}

static double depth_of(const gatherer *all, vcni_vec normal, double gap) {
    return vcni_dot(normal, all->shift) - gap;
}

// A gap counts against a point, or one on a steep side would hide the foot beneath it.
static double score_of(const gatherer *all, int spoke, const contact_point *found) {
    return (spoke < SPOKES ? vcni_dot(all->spokes[spoke], found->point) : 0) - found->gap;
}

static void offer(gatherer *all, contact_point found) {
    if (found.gap > all->walk.reach ||
        depth_of(all, all->planes[all->plane_count - 1].normal, found.gap) < -all->margin)
        return;
    for (int i = 0; i <= SPOKES; i++) {
        contact_point *kept = &all->points[i];
        found.score = score_of(all, i, &found);
        // The same corner comes up with many triangles, and should keep one name.
        if (found.score > kept->score + all->rounding / 64 ||
            (found.score >= kept->score - all->rounding / 64 && goes_before(&found, kept)))
            *kept = found;
    }
}

// Seen along the normal: the corners of each triangle that lie over the other, and where their edges cross.
static void offer_overlap(gatherer *all, const vcni_convex *const both[2], const vcni_element elements[2]) {
    vcni_vec normal = all->planes[all->plane_count - 1].normal;
    vcni_vec corners[2][3], edges[2][3], sides[2][3];
    for (int own = 0; own < 2; own++) {
        for (int i = 0; i < 3; i++) {
            corners[own][i] = vcni_add(both[own]->origin, both[own]->vectors[i]);
            edges[own][i] = vcni_sub(both[own]->vectors[(i + 1) % 3], both[own]->vectors[i]);
            sides[own][i] = vcni_cross(normal, edges[own][i]);
        }
    }
    contact_point found = {.triangles = {elements[0].triangle, elements[1].triangle}};
    for (int own = 0; own < 2; own++) {
        vcni_vec face = vcni_cross(edges[!own][0], edges[!own][1]);
        double area = vcni_dot(face, normal);
        for (int i = 0; i < 3 && fabs(area) > FLATNESS * vcni_size(face); i++) {
            bool is_over = true;
            for (int k = 0; k < 3; k++)
                is_over &=
                    vcni_dot(sides[!own][k], vcni_sub(corners[own][i], corners[!own][k])) / area >= -0x1p-30;
            double height = vcni_dot(face, vcni_sub(corners[own][i], corners[!own][0])) / area;
            found.gap = own ? -height : height;
            found.point = own ? vcni_sub(corners[1][i], vcni_times(normal, height)) : corners[0][i];
            found.corner = (uint32_t)(3 * own + i);
            if (is_over)
                offer(all, found);
        }
    }
    for (int i = 0; i < 9; i++) {
        vcni_vec own = edges[0][i / 3], other = edges[1][i % 3];
        vcni_vec span = vcni_sub(corners[1][i % 3], corners[0][i / 3]);
        double area = vcni_dot(sides[0][i / 3], other);
        if (!(fabs(area) > 0x1p-20 * vcni_size(own) * vcni_size(other)))
            continue;
        double along = -vcni_dot(sides[1][i % 3], span) / area,
               across = -vcni_dot(sides[0][i / 3], span) / area;
        if (along < 0 || along > 1 || across < 0 || across > 1)
            continue;
        found.point = vcni_add(corners[0][i / 3], vcni_times(own, along));
        found.gap =
            vcni_dot(normal, vcni_sub(vcni_times(own, along), vcni_add(span, vcni_times(other, across))));
        found.corner = (uint32_t)(6 + i);
        offer(all, found);
    }
}

static void gather_pair(vcni_element_walk *walk, const vcni_element elements[2]) {
    gatherer *all = (gatherer *)walk;
    vcni_convex first = vcni_shifted(&elements[0].convex, all->shift);
    const vcni_convex *second = &elements[1].convex;
    double slack = all->rounding + FLATNESS * vcni_lesser(vcni_core_size(&first), vcni_core_size(second));
    for (int i = 0; i < all->plane_count; i++) {
        const vcni_gap *plane = &all->planes[i];
        double separation = vcni_separation_along(&first, second, plane->normal);
        if (separation < plane->distance - slack)
            continue;
        if (i == all->plane_count - 1 && depth_of(all, plane->normal, separation) >= -all->margin)
            offer_overlap(all, (const vcni_convex *const[]){&first, second}, elements);
        return;
    }
    double limit = vcni_lesser(walk->reach, all->next.gap.distance);
    vcni_gap gap = vcni_element_gap(elements, all->shift, limit);
    if (gap.distance <= limit && depth_of(all, gap.normal, gap.distance) >= -all->margin &&
        vcni_beats_pair(gap.distance, 0, elements, &all->next))
        all->next = (vcni_element_pair){{elements[0], elements[1]}, gap, 0};
}

static void begin_normal(gatherer *all, const vcn_shape *shape) {
    // No two lie along an axis or a diagonal, where the corners of a square would tie.
    static const double SLOPES[SPOKES / 2][2] = {{12, 5}, {5, 12}, {-5, 12}, {-12, 5}};
    const vcni_element_pair *pair = &all->next;
    vcni_vec normal = pair->gap.normal;
    all->planes[all->plane_count++] = pair->gap;
    // They turn with the shape, so the same corners stay the outermost.
    vcni_vec side = vcni_unit(vcni_transform_column(&shape->transform, 0));
    if (fabs(vcni_dot(side, normal)) > 0.8)
        side = vcni_transform_column(&shape->transform, 2);
    side = vcni_unit(vcni_across(side, normal));
    side = vcni_size(side) > 0 ? side : vcni_square_to(normal);
    for (int i = 0; i < SPOKES; i++) {
        const double *slope = SLOPES[i % (SPOKES / 2)];
        vcni_vec spoke = vcni_add(vcni_times(side, slope[0]), vcni_times(vcni_cross(normal, side), slope[1]));
        all->spokes[i] = vcni_times(spoke, (i < SPOKES / 2 ? 1 : -1) / 13.0);
    }
    // It stands in until a corner is as good.
    contact_point nearest = {pair->gap.points[0],
                             pair->gap.distance,
                             0,
                             {pair->elements[0].triangle, pair->elements[1].triangle},
                             15};
    for (int i = 0; i <= SPOKES; i++) {
        all->points[i] = nearest;
        all->points[i].score = score_of(all, i, &nearest) - all->rounding / 8;
    }
    all->next.gap.distance = INFINITY;
}

// How much a point adds to those chosen: its distance from the only one, or else the area that it adds to
// their outline, which goes counter-clockwise. `*at` is where in the outline it belongs.
static double gain_of(const contact_point *const *chosen, int count, vcni_vec point, vcni_vec normal,
                      int *at) {
    *at = count;
    if (count == 1)
        return vcni_length(vcni_across(vcni_sub(point, chosen[0]->point), normal));
    double most = 0;
    for (int i = 0; i < count; i++) {
        vcni_vec edge = vcni_sub(chosen[(i + 1) % count]->point, chosen[i]->point);
        double area = vcni_dot(vcni_cross(vcni_sub(point, chosen[i]->point), edge), normal);
        *at = area > most ? i + 1 : *at;
        most = vcni_greater(most, area);
    }
    return most;
}

// Adds up to three points to the first, which span much of the area.
static int spread_points(const gatherer *all, vcni_vec normal, const contact_point *chosen[4]) {
    double least = 16 * all->rounding;
    for (int count = 1; count < 4; count++) {
        const contact_point *best = NULL;
        double most = least;
        int place = 0;
        for (int i = 0; i < SPOKES; i++) {
            int at;
            double gain = gain_of(chosen, count, all->points[i].point, normal, &at);
            if (gain > most * LEAD) {
                best = &all->points[i];
                most = gain;
                place = at;
            }
        }
        if (!best)
            return count;
        least = count == 1 ? most * (least + FLATNESS * most) : least;
        for (int i = count; i > place; i--)
            chosen[i] = chosen[i - 1];
        chosen[place] = best;
    }
    return 4;
}

// They go by their places, which do not flicker, unless that leaves out a point that is clearly the deepest.
static int choose_points(const gatherer *all, vcni_vec normal, const contact_point *chosen[4]) {
    chosen[0] = &all->points[0];
    int count = spread_points(all, normal, chosen);
    for (int i = 0; i < count; i++)
        if (chosen[i]->gap <= all->points[SPOKES].gap + all->slop)
            return count;
    chosen[0] = &all->points[SPOKES];
    return spread_points(all, normal, chosen);
}

static vcni_ground_manifold finish_normal(const gatherer *all) {
    vcni_vec normal = all->planes[all->plane_count - 1].normal;
    const contact_point *chosen[4];
    vcni_ground_manifold made = {.manifold.point_count = (uint32_t)choose_points(all, normal, chosen),
                                 .compound = {.is_set = true, .children = {VCN_NO_ID, VCN_NO_ID}}};
    // A solver takes the points in turn, so an order that followed their depths would make it tremble.
    for (uint32_t k = 1; k < made.manifold.point_count; k++) {
        const contact_point *point = chosen[k];
        uint32_t at = k;
        for (; at > 0 && vcni_dot(all->spokes[0], vcni_sub(point->point, chosen[at - 1]->point)) < 0; at--)
            chosen[at] = chosen[at - 1];
        chosen[at] = point;
    }
    vcni_vec_store(made.manifold.normal, vcni_times(normal, -1));
    float deepest = -INFINITY;
    for (uint32_t k = 0; k < made.manifold.point_count; k++) {
        const contact_point *point = chosen[k];
        float depth = (float)vcni_greater(depth_of(all, normal, point->gap), -all->margin);
        vcni_vec_store(made.manifold.points[k], vcni_sub(point->point, all->shift));
        made.manifold.points[k][3] = depth;
        // A corner keeps its name while it slides from one triangle to the next.
        uint64_t own = point->corner / 3 == 1 ? 0 : point->triangles[0];
        uint64_t other = point->corner < 3 ? 0 : point->triangles[1];
        made.manifold.features[k] = (uint32_t)vcni_mix(own << 32 | other) * 16 + point->corner;
        made.triangles[k] = point->triangles[1];
        made.compound.triangle = depth > deepest ? point->triangles[0] : made.compound.triangle;
        deepest = vcni_max(deepest, depth);
    }
    return made;
}

double vcni_surface_radius(const vcn_shape *surface) {
    vcni_convex around = vcni_convex_around(surface);
    return vcni_core_reach(&around, around.origin, (vcni_vec){0, 0, 0});
}

void vcni_collide_surfaces(const vcni_collider *collider, const vcni_packed_shape *shape,
                           const vcni_packed_shape *target, vcni_ground_collision *result) {
    const vcn_shape first = vcni_unpack_shape(shape), second = vcni_unpack_shape(target);
    result->is_within = vcni_shapes_within(&first, &second, collider->margin);
    result->count = 0;
    result->slack = 0;
    if (!result->is_within || !collider->wants_points)
        return;
    const vcni_obstacles obstacles = {.shape = &second};
    gatherer all = {.walk.meet = gather_pair,
                    .margin = collider->margin,
                    .rounding = vcni_clearance_for(&first, &second)};
    all.next = vcni_nearest_elements(&first, all.shift, &obstacles, INFINITY);
    if (all.next.gap.distance < all.rounding / 2) {
        vcni_parting_query query = {&first, &obstacles, false, all.rounding};
        vcni_parting parting;
        if (vcni_find_parting(&query, &all.next, &parting) == VCNI_PARTED) {
            all.shift = parting.clear;
            all.next = vcni_nearest_elements(&first, all.shift, &obstacles, INFINITY);
        }
    }
    const vcni_element *nearest = all.next.elements;
    double size = vcni_greater(vcni_core_size(&nearest[0].convex), vcni_core_size(&nearest[1].convex));
    all.walk.reach = all.rounding + vcni_lesser(all.margin + vcni_length(all.shift),
                                                all.next.gap.distance + MAX_REACH * size);
    double room = all.margin - (vcni_size(all.shift) > 0 ? 0 : all.next.gap.distance) - 4 * all.rounding;
    double radius = vcni_lesser(vcni_surface_radius(&first), vcni_surface_radius(&second));
    result->slack = (float)vcni_lesser(vcni_greater(room, 0), VCNI_CARRY_SHARE * radius / 2);
    all.slop = all.rounding + SLOP * radius;
    while (all.next.gap.distance < INFINITY && all.plane_count < MAX_NORMALS) {
        begin_normal(&all, &first);
        vcni_walk_obstacles(&first, all.shift, &obstacles, &all.walk);
        result->manifolds[result->count++] = finish_normal(&all);
    }
}
