// Decides whether one piece stops a move, and where.
//
// The signed gap between two convex shapes is a convex function of t. The plane that separates them at one
// moment is its tangent, so Newton's steps from the left never pass a contact. This is the ray cast of van
// den Bergen, "Ray Casting against General Convex Objects with Application to Continuous Collision Detection"
// (2004), carried on below zero to tell going into a piece from sliding over it.
#include "collision/shape_cast/piece.h"

#include "collision/planar/plane.h"
#include "collision/shape/hull.h"

// The share of the coordinates that may be lost in `double`.
static const double NOISE = 0x1p-44;

// A search aims this many tolerances below its goal, so that it arrives in a finite number of steps.
static const double OVERSHOOT = 0.125;

// A shape up to this many tolerances wide can pass between two triangles without going into either.
static const double THIN = 4;

// Short moves that each go in by less than the tolerance would add up and wear a skin away. So within the
// skin, a move is judged as if it were at least this many tolerances long.
static const double SHORT_MOVE = 16;

// Within this many tolerances of its edge, a face counts as met at the rim.
static const double RIM = 3;

// The cosine up to which two normals belong to different faces.
static const double DISTINCT = 0.99;

// A graze halves the distance left with each step, and anything else is much faster.
enum { MAX_STEPS = 64 };

// A hull with more faces is no tile of a floor, and each face costs a search of its corners.
enum { MAX_TILE_FACES = 64 };

// A gap to get down to: `level`, less `depth` tolerances, less `drift * t`.
typedef struct gap_goal {
    double level, depth, drift;
    double limit; // Of t.
} gap_goal;

static vcni_vec opposite(vcni_vec a) {
    return vcni_times(a, -1);
}

// In a plane, the edges of a piece's outline are its faces.
static bool is_planar(const vcni_piece *piece) {
    return vcni_size(piece->plane) > 0;
}

size_t vcni_face_count(const vcni_piece *piece) {
    const vcni_convex *convex = &piece->convex;
    if (is_planar(piece) && !piece->is_one_sided) {
        vcni_plane_frame frame = vcni_frame_in_plane(convex->origin, piece->plane);
        vcni_outline outline = vcni_outline_of(convex, &frame);
        return outline.count <= MAX_TILE_FACES ? vcni_edge_count(&outline) : 0;
    }
    if (convex->core == VCNI_CORE_HULL)
        return convex->hull->triangle_count <= MAX_TILE_FACES ? convex->hull->triangle_count : 0;
    return convex->core == VCNI_CORE_BOX ? 3 : convex->core >= VCNI_CORE_TRIANGLE;
}

vcni_vec vcni_face_normal(const vcni_piece *piece, size_t face) {
    const vcni_convex *convex = &piece->convex;
    if (is_planar(piece) && !piece->is_one_sided) {
        vcni_plane_frame frame = vcni_frame_in_plane(convex->origin, piece->plane);
        vcni_outline outline = vcni_outline_of(convex, &frame);
        return vcni_lift_direction(&frame, vcni_edge_normal(&outline, face));
    }
    if (convex->core == VCNI_CORE_TRIANGLE)
        return piece->front;
    if (convex->core == VCNI_CORE_HALF_SPACE)
        return convex->vectors[0];
    face = convex->core == VCNI_CORE_CURVED ? 1 : face; // Its caps.
    vcni_vec local = {face == 0, face == 1, face == 2};
    if (convex->core == VCNI_CORE_HULL) {
        vcni_triangle triangle;
        for (int corner = 0; corner < 3; corner++)
            memcpy(triangle.corners[corner], convex->hull->corners[convex->hull->triangles[face][corner]],
                   sizeof triangle.corners[corner]);
        local = vcni_unit(vcni_triangle_normal(&triangle));
    }
    const vcni_vec *axes = convex->vectors;
    const vcni_vec normals[3] = {vcni_cross(axes[1], axes[2]), vcni_cross(axes[2], axes[0]),
                                 vcni_cross(axes[0], axes[1])};
    return vcni_unit(vcni_combine(normals, local));
}

static double noise_of(const vcni_move *move, const vcni_piece *piece) {
    return NOISE * (move->magnitude + vcni_size(piece->magnitudes)) + DBL_MIN;
}

// Rounding moves a piece on each axis by a share of its coordinates there. So a level floor is precise in
// height however wide it is.
double vcni_tolerance(const vcni_move *move, const vcni_piece *piece, vcni_vec normal) {
    double along = vcni_dot(vcni_abs(normal), piece->magnitudes);
    return VCNI_CONTACT_SHARE * vcni_greater(move->magnitude, along) + 64 * noise_of(move, piece);
}

double vcni_separation(const vcni_move *move, const vcni_piece *piece, vcni_vec normal) {
    const vcni_convex *shape = &move->shape;
    const vcni_convex *other = &piece->convex;
    vcni_vec corners =
        vcni_sub(vcni_convex_support(shape, opposite(normal)), vcni_convex_support(other, normal));
    return vcni_dot(normal, vcni_add(vcni_sub(shape->origin, other->origin), corners)) -
           (shape->radius + other->radius);
}

bool vcni_are_cores_touching(const vcni_move *move, const vcni_piece *piece, double gap, vcni_vec normal) {
    return gap + move->shape.radius + piece->convex.radius <= vcni_tolerance(move, piece, normal);
}

static bool has_normal(const vcni_approach *approach) {
    return vcni_size(approach->normal) > 0;
}

static vcni_convex shape_at(const vcni_move *move, double t) {
    vcni_convex moved = move->shape;
    moved.origin = vcni_add(moved.origin, vcni_times(move->motion, t));
    return moved;
}

static double height_at(const vcni_move *move, const vcni_approach *approach, double t) {
    return approach->separation + t * vcni_dot(approach->normal, move->motion);
}

static vcni_approach approach_along(const vcni_move *move, const vcni_piece *piece, vcni_vec normal) {
    return (vcni_approach){
        .normal = normal, .separation = vcni_separation(move, piece, normal), .distance = INFINITY};
}

// The side of a triangle that the shape starts on. One that lies in its plane is at its front.
static vcni_approach approach_face(const vcni_move *move, const vcni_piece *piece) {
    if (vcni_size(piece->front) == 0)
        return (vcni_approach){.distance = INFINITY};
    vcni_approach front = approach_along(move, piece, piece->front);
    if (front.separation >= -vcni_tolerance(move, piece, front.normal))
        return front;
    vcni_approach back = approach_along(move, piece, opposite(piece->front));
    return back.separation > front.separation ? back : front;
}

// Where sharp shapes just touch, the normal that led there may be better than the one that is measured.
static void measure(const vcni_move *move, const vcni_piece *piece, vcni_approach *approach) {
    vcni_convex moved = shape_at(move, approach->t);
    vcni_gap gap = is_planar(piece) ? vcni_gap_in_plane(&moved, &piece->convex, piece->plane)
                                    : vcni_convex_gap(&moved, &piece->convex, INFINITY);
    vcni_approach found = approach_along(move, piece, gap.normal);
    if (!has_normal(approach) || height_at(move, &found, approach->t) >
                                     height_at(move, approach, approach->t) + noise_of(move, piece)) {
        approach->normal = found.normal;
        approach->separation = found.separation;
    }
    approach->distance = gap.distance;
    approach->point = gap.points[1];
}

// Moves the approach on to where the gap first reaches the goal. If it never does, the normal is the proof.
static bool advance(const vcni_move *move, const vcni_piece *piece, gap_goal goal, vcni_approach *approach) {
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        double tolerance = vcni_tolerance(move, piece, approach->normal);
        double aim = goal.level - goal.depth * tolerance - goal.drift * approach->t;
        if (approach->distance < aim + (goal.depth > 0 ? 0 : noise_of(move, piece)))
            return true;
        aim -= goal.depth > 0 ? OVERSHOOT * tolerance : 0;
        double height = height_at(move, approach, approach->t) - aim;
        double closing = -vcni_dot(approach->normal, move->motion) - goal.drift;
        if (height > 0 && closing <= 0)
            return false;
        // However poor the normal, the gap closes no faster than the shape moves.
        double least = approach->distance < INFINITY ? (approach->distance - aim) / move->speed : 0;
        approach->t += vcni_greater(height > 0 ? height / closing : 0, least);
        if (approach->t > goal.limit)
            return false;
        measure(move, piece, approach);
    }
    return true;
}

// A rounded motion strays from the true one by a share of the way.
static double drift_of(const vcni_move *move) {
    return VCNI_CONTACT_SHARE * move->speed;
}

static bool starts_within(const vcni_move *move, double distance, double level) {
    return distance <= level + VCNI_CONTACT_SHARE * move->magnitude;
}

bool vcni_approach_start(const vcni_move *move, const vcni_piece *piece, vcni_approach *approach) {
    *approach = approach_face(move, piece);
    if (has_normal(approach)) {
        double lowest = move->skin - vcni_tolerance(move, piece, approach->normal) / 2;
        if (approach->separation >= lowest && height_at(move, approach, 1) + drift_of(move) >= lowest)
            return false;
        if (!starts_within(move, approach->separation, move->skin))
            return true;
    }
    measure(move, piece, approach);
    return true;
}

// Whether the gap at the touch is that to the plane of a face, also with the shape a little to any side.
static bool is_well_over(const vcni_move *move, const vcni_piece *piece, const vcni_approach *touch,
                         vcni_vec face) {
    vcni_approach along = approach_along(move, piece, face);
    double widest = height_at(move, &along, touch->t) + noise_of(move, piece);
    vcni_vec sideways = is_planar(piece) ? vcni_cross(face, piece->plane) : vcni_square_to(face);
    for (int side = 0; side < 4; side++, sideways = vcni_cross(face, sideways)) {
        vcni_convex moved = shape_at(move, touch->t);
        moved.origin =
            vcni_add(moved.origin, vcni_times(sideways, RIM * vcni_tolerance(move, piece, sideways)));
        vcni_gap gap = is_planar(piece) ? vcni_gap_in_plane(&moved, &piece->convex, piece->plane)
                                        : vcni_convex_distance(&moved, &piece->convex, widest);
        if (gap.distance > widest)
            return false;
    }
    return true;
}

// A wall is met on a face. The side of the floor's next piece is met at its rim.
static bool meets_face(const vcni_move *move, const vcni_piece *piece, const vcni_approach *touch) {
    // The edge of a triangle may lie inside its mesh.
    if (is_planar(piece) && piece->convex.core == VCNI_CORE_TRIANGLE && !piece->is_one_sided)
        return false;
    for (size_t face = 0; face < vcni_face_count(piece); face++) {
        vcni_vec normal = vcni_face_normal(piece, face);
        double facing = vcni_dot(normal, touch->normal);
        if (fabs(facing) > DISTINCT &&
            is_well_over(move, piece, touch, vcni_times(normal, facing < 0 ? -1 : 1)))
            return true;
    }
    return false;
}

// The tolerance is larger through the top of a deep tile than through its side, so a shape can seem to go
// into the side while it only slides over the top. If so, takes the top's normal.
static bool skims_face(const vcni_move *move, const vcni_piece *piece, vcni_approach *inside) {
    if (!vcni_are_cores_touching(move, piece, inside->distance, inside->normal))
        return false;
    for (size_t face = 0; face < vcni_face_count(piece); face++) {
        vcni_vec normal = vcni_face_normal(piece, face);
        if (vcni_size(normal) == 0 || fabs(vcni_dot(normal, move->motion)) > drift_of(move))
            continue;
        double lowest = move->clearance - vcni_tolerance(move, piece, normal) / 2;
        for (int side = 0; side < 2; side++, normal = opposite(normal)) {
            vcni_approach along = approach_along(move, piece, normal);
            if (along.separation >= lowest) {
                *inside = along;
                return true;
            }
        }
    }
    return false;
}

// Takes the approach from the first touch to where the move has gone into the piece, if it does.
static bool goes_into(const vcni_move *move, const vcni_piece *piece, double start_gap,
                      vcni_approach *approach) {
    const vcni_approach touch = *approach;
    double level = start_gap < move->skin ? vcni_greater(start_gap, 0) : move->skin;
    double tolerance = vcni_tolerance(move, piece, approach->normal);
    bool is_worn = start_gap < move->skin - tolerance;
    double stretch = is_worn ? vcni_greater(1, SHORT_MOVE * tolerance / move->speed) : 1;
    if (!advance(move, piece, (gap_goal){level, 1, drift_of(move), stretch}, approach))
        return false;
    if (move->clearance >= level)
        return true;
    // A shape that slides within its skin comes nearer to the floor's next piece too, but its line passes
    // over that. Beyond the end of the move, the error of the line grows with each length of it. A line
    // may also pass the end of a wall's piece before it gets to the clearance, but has met its face by then.
    double drift = drift_of(move) + vcni_tolerance(move, piece, approach->normal) / (2 * stretch);
    return advance(move, piece, (gap_goal){move->clearance, 0.5, drift, DBL_MAX}, approach) ||
           meets_face(move, piece, &touch);
}

// A shape with no width along `normal`, which kept it out of the piece, may still pass through its surface.
static bool slips_through(const vcni_move *move, const vcni_piece *piece, vcni_vec normal,
                          vcni_approach *approach) {
    vcni_approach touch = *approach;
    double slack = vcni_tolerance(move, piece, normal) + drift_of(move) * touch.t;
    if (vcni_convex_width(&move->shape, normal) > THIN * slack)
        return false;
    vcni_approach face = approach_face(move, piece);
    bool has_front = has_normal(&face);
    if (!has_front)
        face = approach_along(move, piece, opposite(normal));
    double tolerance = vcni_tolerance(move, piece, face.normal);
    if (face.separation < (has_front ? -tolerance : tolerance) ||
        height_at(move, &face, 1) + drift_of(move) >= -tolerance)
        return false;
    approach->is_crossing =
        starts_within(move, touch.distance, 0) || advance(move, piece, (gap_goal){.limit = 1}, &touch);
    approach->crossing_t = touch.t;
    return approach->is_crossing;
}

static bool is_contact_normal(const vcni_move *move, const vcni_piece *piece, const vcni_approach *candidate,
                              const vcni_approach *touch) {
    double slack = 2 * vcni_tolerance(move, piece, candidate->normal) + drift_of(move) * touch->t;
    double height = height_at(move, candidate, touch->t);
    // A shape that slides within its skin is as near to the next piece's face before it gets there.
    bool is_flush = move->clearance < move->skin && fabs(height - move->clearance) <= slack;
    // A normal that the move only slides along would leave the caller nothing to take out of it.
    return vcni_dot(candidate->normal, move->motion) < -drift_of(move) &&
           (height >= touch->distance - slack || is_flush);
}

static vcni_approach nearest_edge(const vcni_move *move, const vcni_piece *piece, vcni_vec normal) {
    vcni_vec nearest = {0, 0, 0};
    for (size_t edge = 0, count = vcni_face_count(piece); edge < count; edge++) {
        vcni_vec face = vcni_face_normal(piece, edge);
        nearest = vcni_dot(face, normal) > vcni_dot(nearest, normal) ? face : nearest;
    }
    return approach_along(move, piece, nearest);
}

vcni_approach vcni_nearest_face(const vcni_move *move, const vcni_piece *piece, vcni_vec normal) {
    if (is_planar(piece) && !piece->is_one_sided)
        return nearest_edge(move, piece, normal);
    if (piece->convex.core != VCNI_CORE_BOX)
        return approach_face(move, piece);
    const vcni_vec *edges = piece->convex.vectors;
    vcni_vec nearest = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec face = vcni_unit(vcni_cross(edges[(axis + 1) % 3], edges[(axis + 2) % 3]));
        face = vcni_dot(face, normal) < 0 ? opposite(face) : face;
        nearest = vcni_dot(face, normal) > vcni_dot(nearest, normal) ? face : nearest;
    }
    return approach_along(move, piece, nearest);
}

// A shape that sinks slowly into a floor may first touch the rim of the next piece, from the side. The
// piece's face, or the side that the shape goes in by, is the floor's normal.
static vcni_vec contact_normal(const vcni_move *move, const vcni_piece *piece, const vcni_approach *touch,
                               const vcni_approach *inside) {
    bool prefers_inside = vcni_dot(inside->normal, touch->normal) < DISTINCT ||
                          vcni_are_cores_touching(move, piece, touch->distance, touch->normal);
    vcni_vec normal =
        prefers_inside && is_contact_normal(move, piece, inside, touch) ? inside->normal : touch->normal;
    vcni_approach face = vcni_nearest_face(move, piece, normal);
    return is_contact_normal(move, piece, &face, touch) ? face.normal : normal;
}

bool vcni_approach_stop(const vcni_move *move, const vcni_piece *piece, double limit,
                        vcni_approach *approach) {
    double start_gap = approach->distance;
    if (!starts_within(move, start_gap, move->skin) &&
        !advance(move, piece, (gap_goal){.level = move->skin, .limit = limit}, approach))
        return false;
    vcni_approach inside = *approach;
    bool enters = goes_into(move, piece, start_gap, &inside) && !skims_face(move, piece, &inside);
    if (!enters && !slips_through(move, piece, inside.normal, approach))
        return false;
    approach->normal = contact_normal(move, piece, approach, &inside);
    return true;
}

// A segment of a chain does not hold a shape whose middle is behind it, or one that is on its way out.
static bool lets_through(const vcni_move *move, const vcni_piece *piece, const vcni_approach *approach) {
    vcni_convex moved = shape_at(move, approach->t);
    vcni_vec start = vcni_add(piece->convex.origin, piece->convex.vectors[0]);
    double tolerance = vcni_tolerance(move, piece, piece->front);
    return vcni_dot(vcni_sub(vcni_convex_middle(&moved), start), piece->front) <
               -tolerance - drift_of(move) ||
           (vcni_dot(move->motion, piece->front) > drift_of(move) && approach->distance < -tolerance);
}

// A contact that is level with the triangle's rim is on the side that the shape starts on.
bool vcni_is_skipped(const vcni_move *move, const vcni_piece *piece, const vcni_approach *approach,
                     vcn_side side) {
    if (piece->is_one_sided)
        return side == VCN_SIDE_FRONT || lets_through(move, piece, approach);
    if (side == VCN_SIDE_NONE || vcni_size(piece->front) == 0)
        return false;
    double facing = vcni_dot(approach->normal, piece->front);
    if (fabs(facing) < VCNI_CONTACT_SHARE || approach->distance < -move->shape.radius)
        facing = vcni_dot(approach_face(move, piece).normal, piece->front);
    return side == (facing > 0 ? VCN_SIDE_FRONT : VCN_SIDE_BACK);
}
