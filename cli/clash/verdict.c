// The library decides exactly, but on vertices rounded to float. Rounding can turn a contact into a thin gap
// or overlap, so the most that it may have moved the parts is added to the tolerance. Gaps are then measured
// in double.
#include "clash/verdict.h"

#include "surface/triangle.h"

#include <float.h>
#include <stdio.h>
#include <vicinal/collision_query.h>
#include <vicinal/mesh_query.h>

// Steps of float or double: up to three roundings of half a step, along the diagonal of three axes.
static const double ROUNDING_STEPS = 3;

// A part that is fewer blurs across could lie well within another, and seem only to touch it.
static const double MIN_BLURS_ACROSS = 4;

// The search for a gap in double tries this many pairs of triangles for each triangle, and that many more.
enum { TRIES_PER_TRIANGLE = 32, SPARE_TRIES = 1 << 17 };

typedef struct pair_view {
    const assembly_part *parts[2];
    float_space space;
    vcn_shape shapes[2];
    double blur;  // The most by which rounding to float may have changed a distance between the parts.
    double noise; // The same for double.
} pair_view;

static double blur_in(const assembly_part *part, const float_space *space) {
    double magnitude = float_mesh_magnitude(&part->mesh->rounded, part->where, space);
    // A transform was already rounded when it was read. Where that costs more, loading has warned of it.
    if (!part->is_as_read)
        magnitude = fmax(magnitude, fmin(farthest_coordinate(&part->bounds),
                                         MAX_FLOAT_DISTANCE * longest_side(&part->bounds)));
    return ROUNDING_STEPS * FLT_EPSILON * magnitude;
}

static double noise_of(const assembly_part *part) {
    return ROUNDING_STEPS * DBL_EPSILON * farthest_coordinate(&part->bounds);
}

double part_blur(const assembly_part *part) {
    return 2 * blur_in(part, &part->space) + noise_of(part);
}

static bool is_unrounded(const assembly_part *part, const float_space *space) {
    const float_mesh *mesh = &part->mesh->rounded;
    return part->is_as_read && mesh->is_exact && mesh->space.scale == space->scale &&
           largest_magnitude(difference(mesh->space.origin, space->origin).at) == 0;
}

static pair_view view_pair(const assembly_part *a, const assembly_part *b) {
    pair_view view = {{a, b},
                      longest_side(&a->bounds) >= longest_side(&b->bounds) ? a->space : b->space,
                      .noise = noise_of(a) + noise_of(b)};
    for (int i = 0; i < 2; i++)
        view.shapes[i] = float_mesh_place(&view.parts[i]->mesh->rounded, view.parts[i]->where, &view.space);
    if (!is_unrounded(a, &view.space) || !is_unrounded(b, &view.space))
        view.blur = blur_in(a, &view.space) + blur_in(b, &view.space) + view.noise;
    return view;
}

static double distance_between(exact_triangle a, exact_triangle b) {
    return length_of(triangle_gap(&a, &b).at);
}

typedef struct gap_search {
    const assembly_part *other;
    exact_triangle triangle;
    double least, enough;
    uint64_t tries_left;
} gap_search;

static bool keep_least_gap(void *context, size_t query, uint32_t index) {
    (void)query;
    gap_search *search = context;
    if (search->least <= search->enough)
        return false;
    exact_triangle other = model_triangle(&search->other->source, 0, index);
    search->least =
        search->tries_left-- > 0 ? fmin(search->least, distance_between(search->triangle, other)) : 0;
    return false;
}

// Tries all triangles that float cannot tell from the nearest, until two are near enough. For parts as read.
// Where that would be each of one part's long triangles with each of the other's, float's touch stands.
static double search_gap(const pair_view *view, double known, double enough) {
    bool is_a_smaller =
        model_triangle_count(&view->parts[0]->source) < model_triangle_count(&view->parts[1]->source);
    const model *walked = &view->parts[!is_a_smaller]->source;
    gap_search search = {view->parts[is_a_smaller], .least = known, .enough = enough};
    search.tries_left = SPARE_TRIES + TRIES_PER_TRIANGLE * (model_triangle_count(walked) +
                                                            model_triangle_count(&search.other->source));
    const float_mesh *mesh = &search.other->mesh->rounded;
    vcn_filter filter = {.accept = keep_least_gap, .context = &search};
    for (size_t i = 0, count = 0; i < model_triangle_count(walked) && search.least > enough; i++) {
        search.triangle = model_triangle(walked, 0, i);
        exact_box near = grow_box(triangle_bounds(&search.triangle), search.least + view->blur);
        vcn_box box = float_space_box(&mesh->space, &near);
        vcn_mesh_overlap_box(mesh->mesh, &box, &filter, NULL, 0, &count);
    }
    return search.least;
}

// Between the triangles at the place where float found the parts nearest.
static vcn_status gap_at(const pair_view *view, const float point[3], double *gap) {
    vcn_shape spot = vcn_shape_ball(point, 0);
    exact_triangle triangles[2];
    for (int own = 0; own < 2; own++) {
        vcn_separation nearest;
        vcn_status status = vcn_shape_distance(&spot, &view->shapes[own], INFINITY, &nearest);
        if (status != VCN_OK)
            return status;
        triangles[own] = model_triangle(&view->parts[own]->source, 0, nearest.triangles[1]);
    }
    *gap = distance_between(triangles[0], triangles[1]);
    return VCN_OK;
}

// Gives a touch or a near miss its distance, and the kind that follows from that.
static vcn_status measure_gap(const pair_view *view, const vcn_clash *clash, clash_margins margins,
                              verdict *pair) {
    double gap = 0;
    vcn_status status = clash->distance == 0 && view->blur == 0 ? VCN_OK : gap_at(view, clash->point, &gap);
    if (status != VCN_OK)
        return status;
    bool is_known_exactly = view->parts[0]->is_as_read && view->parts[1]->is_as_read;
    double doubt = is_known_exactly ? view->noise : view->blur;
    if (pair->kind == VCN_CLASH_TOUCH && is_known_exactly) {
        gap = search_gap(view, gap, margins.tolerance + doubt);
        if (gap > margins.tolerance + doubt)
            pair->kind = VCN_CLASH_NEAR;
    }
    if (pair->kind == VCN_CLASH_NEAR && gap > margins.clearance)
        pair->kind = VCN_CLASH_NONE;
    pair->distance = pair->kind == VCN_CLASH_TOUCH && gap <= doubt ? 0 : gap;
    return VCN_OK;
}

// Never short of the length, since the doubles have the last word.
static float widened(const pair_view *view, double length) {
    return float_space_length(&view->space, length * (1 + FLT_EPSILON) + view->blur);
}

vcn_status judge_pair(const assembly *whole, clash_margins margins, verdict *pair, vcn_error *error) {
    pair_view view = view_pair(&whole->parts[pair->a], &whole->parts[pair->b]);
    vcn_clash_options options = {
        .clearance = widened(&view, margins.clearance),
        .tolerance = widened(&view, margins.tolerance),
        .measures = {&view.parts[0]->mesh->measures, &view.parts[1]->mesh->measures}};
    vcn_shape shapes[2] = {view.shapes[0], view.shapes[1]};
    for (int own = 0; own < 2; own++) {
        // A part that has only lines and points keeps them, which a repair drops.
        const measured_mesh *mesh = view.parts[own]->mesh;
        if (mesh->repaired && mesh->measures.area > 0) {
            shapes[own].mesh = mesh->repaired;
            options.repairs[own] = &mesh->repair;
        }
    }
    vcn_clash clash;
    vcn_status status = vcn_shape_clash(&shapes[0], &shapes[1], &options, &clash, error);
    if (status != VCN_OK)
        return status;
    // Rounding forgives what is thinner than the blur, which must not be a whole part.
    double least_size = fmin(longest_side(&view.parts[0]->bounds), longest_side(&view.parts[1]->bounds));
    if ((clash.kind == VCN_CLASH_TOUCH || clash.kind == VCN_CLASH_DUPLICATE) &&
        view.blur > margins.tolerance && least_size > 0 && least_size < MIN_BLURS_ACROSS * view.blur) {
        snprintf(error->message, sizeof error->message,
                 "one is too small beside the other for float; split the larger, or give --tolerance %.2g",
                 1.1 * view.blur);
        return VCN_ERROR_LIMIT;
    }
    *pair = (verdict){pair->a, pair->b, clash.kind, .a_is_inner = clash.a_is_inner};
    for (int axis = 0; axis < 3; axis++)
        pair->point.at[axis] = clash.point[axis] / view.space.scale + view.space.origin[axis];
    return clash.kind == VCN_CLASH_TOUCH || clash.kind == VCN_CLASH_NEAR
               ? measure_gap(&view, &clash, margins, pair)
               : VCN_OK;
}
