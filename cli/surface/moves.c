// The library finds the triangle that stops a move, in float; its t, normal and depth are polished in double.
#include "surface/surface.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "surface/triangle.h"

#include <stdlib.h>

enum { MAX_NEWTON_STEPS = 8 }; // One settles a face. Each doubles the digits on an edge or a corner.

// A polished normal this far from the library's belongs to another contact, such as the edge of a seam.
static const double MIN_NORMAL_COSINE = 0.999;

// The share of a move from `first` to `last`.
typedef struct stretch {
    double first, last;
} stretch;

static double move_size(const exact_move *move) {
    return move->radius + move->skin + length_of(move->half_axis);
}

// Leaves out what is so far from the model that it would only cost digits. It may leave nothing.
static stretch stretch_near_model(const placed_model *placed, const exact_move *move) {
    double margin = FAR_REACHES * (placed->reach + move_size(move));
    stretch near = {0, 1};
    for (int axis = 0; axis < 3; axis++) {
        double below = placed->bounds.min[axis] - move->start[axis] - margin;
        double above = placed->bounds.max[axis] - move->start[axis] + margin;
        double step = move->motion[axis];
        if (step != 0) {
            near.first = fmax(near.first, fmin(below / step, above / step));
            near.last = fmin(near.last, fmax(below / step, above / step));
        } else if (below > 0 || above < 0) {
            near.last = -1;
        }
    }
    return near;
}

static vcn_sweep map_move(const float_space *space, const exact_move *move, stretch near) {
    float center[3], half_axis[3];
    float_space_point(space, advance(move->start, near.first, move->motion).at, center);
    float_space lengths = {.scale = space->scale};
    float_space_point(&lengths, move->half_axis, half_axis);
    float radius = float_space_length(space, move->radius);
    vcn_sweep sweep = {.skin = float_space_length(space, move->skin)};
    sweep.shape = largest_magnitude(move->half_axis) > 0 ? vcn_shape_capsule(center, half_axis, radius)
                                                         : vcn_shape_ball(center, radius);
    float_space_point(&lengths, advance((double[3]){0}, near.last - near.first, move->motion).at,
                      sweep.motion);
    return sweep;
}

// From the triangle to the axis of the shape at `t`.
static vector gap_at(const exact_move *move, const exact_triangle *triangle, double t) {
    vector center = advance((double[3]){0}, t, move->motion);
    exact_triangle axis, seen;
    for (int corner = 0; corner < 3; corner++) {
        for (int i = 0; i < 3; i++) {
            axis.corners[corner][i] = center.at[i] + (corner == 0 ? -1 : 1) * move->half_axis[i];
            seen.corners[corner][i] = triangle->corners[corner][i] - move->start[i];
        }
    }
    return triangle_gap(&seen, &axis);
}

// Takes the direction of `gap` as the normal, if it is the library's but for rounding.
static bool polish_normal(const exact_triangle *triangle, const vector *gap, surface_point *found) {
    vector normal = unit_vector(gap->at), face = triangle_normal(triangle);
    if (!(dot(normal.at, found->normal.at) >= MIN_NORMAL_COSINE))
        return false;
    bool is_on_face = length_of(cross(normal.at, face.at).at) < FLT_EPSILON && length_of(face.at) > 0;
    found->normal =
        is_on_face ? advance((double[3]){0}, copysign(1, dot(normal.at, face.at)), face.at) : normal;
    return true;
}

static void polish_start(const exact_move *move, const exact_triangle *triangle, double blur,
                         surface_point *found) {
    vector gap = gap_at(move, triangle, 0);
    double depth = move->radius - length_of(gap.at);
    if (polish_normal(triangle, &gap, found) && found->depth > 0 && depth > 0 &&
        fabs(depth - found->depth) <= blur)
        found->depth = depth;
}

// The distance is convex in t, so Newton's method from before the contact never passes it.
static void polish_stop(const exact_move *move, const exact_triangle *triangle, double blur,
                        surface_point *found) {
    double clearance = move->radius + move->skin, noise = blur * (DBL_EPSILON / FLT_EPSILON);
    double slack = blur / fabs(dot(found->normal.at, move->motion));
    double t = fmax(0, found->distance - slack);
    surface_point polished = *found;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        vector gap = gap_at(move, triangle, t);
        double distance = length_of(gap.at);
        if (distance > noise && !polish_normal(triangle, &gap, &polished))
            return;
        if (distance - clearance <= noise)
            break;
        t -= (distance - clearance) / dot(polished.normal.at, move->motion);
    }
    polished.distance = clamp(t, 0, 1);
    if (fabs(t - found->distance) <= slack)
        *found = polished;
}

static surface_point describe_stop(const surface *target, const exact_move *move, size_t query,
                                   const vcn_contact *contact) {
    const placed_model *placed = &target->placed;
    stretch near = stretch_near_model(placed, move);
    surface_point found = {.query = query,
                           .distance = near.first + contact->t * (near.last - near.first),
                           .normal = {{contact->normal[0], contact->normal[1], contact->normal[2]}},
                           .depth = contact->depth / placed->space.scale};
    exact_triangle triangle = surface_triangle(target, contact->id, contact->triangle, &found);
    double blur = FAR_REACHES * ROUNDING * (placed->reach + move_size(move));
    (found.distance > 0 ? polish_stop : polish_start)(move, &triangle, blur, &found);
    return found;
}

bool surface_sweep(surface *target, const exact_move *moves, size_t count, surface_points *stops) {
    vcn_sweep *sweeps = allocate(count, sizeof *sweeps);
    size_t *queries = allocate(count, sizeof *queries), sweep_count = 0;
    for (size_t i = 0; i < count; i++) {
        stretch near = stretch_near_model(&target->placed, &moves[i]);
        if (near.first <= near.last) {
            queries[sweep_count] = i;
            sweeps[sweep_count++] = map_move(&target->placed.space, &moves[i], near);
        }
    }
    vcn_error error;
    vcn_status status =
        vcn_scene_sweep_batch(target->placed.scene, sweeps, sweep_count, NULL, 0, target->batch, &error);
    target->found = reserve(target->found, &target->found_capacity, sweep_count, sizeof *target->found);
    *stops = (surface_points){target->found, 0};
    vcn_contact_lists lists = vcn_batch_contacts(target->batch);
    for (size_t i = 0; status == VCN_OK && i < sweep_count; i++)
        if (lists.offsets[i] < lists.offsets[i + 1])
            target->found[stops->count++] =
                describe_stop(target, &moves[queries[i]], queries[i], &lists.items[lists.offsets[i]]);
    free(sweeps);
    free(queries);
    return check_status(status, &error, NULL);
}
