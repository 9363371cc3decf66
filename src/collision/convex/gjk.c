// The nearest points of any two cores, by GJK (Gilbert, Johnson and Keerthi, 1988).
//
// The distance is always that of two true points, and the separation always that along a true axis. The
// search ends when they agree, and does not rely on the distance falling, which rounding can hide.
#include "collision/convex/difference.h"

// Only a guard against cycles: a search ends long before.
enum { MAX_STEPS = 96, MAX_STALLS = 4 };

typedef struct simplex {
    vcni_vec corners[4], on_first[4];
    int count;
} simplex;

static vcni_vec weighted(const vcni_vec *points, const double *weights, int count) {
    vcni_vec sum = {0, 0, 0};
    for (int i = 0; i < count; i++)
        sum = vcni_add(sum, vcni_times(points[i], weights[i]));
    return sum;
}

// Follows the line from the last corner through the origin to the opposite face. The weights are judged by
// how near the origin they lead, so a flat tetrahedron is no special case.
static bool holds_origin(const simplex *shape, double noise, vcni_vec *point) {
    const vcni_vec *corners = shape->corners;
    vcni_vec normal = vcni_steady_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0]));
    double base = vcni_dot(normal, corners[0]);
    double apex = vcni_dot(normal, corners[3]);
    if (base == apex || (base < 0) == (apex < 0))
        return false;
    double share = base / (base - apex);
    vcni_vec face[3];
    for (int i = 0; i < 3; i++)
        face[i] = vcni_add(vcni_times(corners[i], 1 - share), vcni_times(corners[3], share));
    vcni_foot foot = vcni_foot_of_origin(face, 3);
    *point = vcni_add(vcni_times(weighted(shape->on_first, foot.weights, 3), 1 - share),
                      vcni_times(shape->on_first[3], share));
    return foot.squared_distance <= noise * noise / 4;
}

// Keeps the nearest of the three faces at the last corner. Where noise decides, one that uses more corners.
static vcni_foot keep_nearest_face(simplex *shape, double noise) {
    vcni_foot best = {0};
    double best_score = INFINITY;
    int dropped = 0;
    for (int i = 0; i < 3; i++) {
        vcni_vec face[3] = {shape->corners[0], shape->corners[1], shape->corners[2]};
        face[i] = shape->corners[3];
        vcni_foot foot = vcni_foot_of_origin(face, 3);
        int used = (foot.weights[0] > 0) + (foot.weights[1] > 0) + (foot.weights[2] > 0);
        double score = sqrt(foot.squared_distance) - (foot.weights[i] > 0 ? used * noise / 64 : 0);
        if (score < best_score) {
            best = foot;
            best_score = score;
            dropped = i;
        }
    }
    shape->corners[dropped] = shape->corners[3];
    shape->on_first[dropped] = shape->on_first[3];
    shape->count = 3;
    return best;
}

static void drop_unused(simplex *shape, const double weights[3]) {
    int kept = 0;
    for (int i = 0; i < shape->count; i++) {
        shape->corners[kept] = shape->corners[i];
        shape->on_first[kept] = shape->on_first[i];
        kept += weights[i] > 0;
    }
    shape->count = kept;
}

// The origin lies so nearly over the rim of the simplex that the new corner got no weight. The direction
// square to the whole simplex is then the better one.
static vcni_vec square_to_simplex(const simplex *shape) {
    const vcni_vec *corners = shape->corners;
    vcni_vec edge = vcni_sub(corners[1], corners[0]);
    if (shape->count == 2)
        return vcni_across(vcni_across(corners[0], edge), edge);
    vcni_vec normal = vcni_steady_cross(edge, vcni_sub(corners[2], corners[0]));
    return vcni_dot(normal, corners[0]) < 0 ? vcni_times(normal, -1) : normal;
}

vcni_nearest vcni_gjk(const vcni_difference *difference, vcni_vec guess, double limit) {
    double noise = difference->noise;
    vcni_nearest nearest = {.distance = INFINITY, .axis.separation = -INFINITY};
    simplex shape = {0};
    for (int step = 0, stalls = 0; step < MAX_STEPS && stalls <= MAX_STALLS; step++) {
        vcni_vec normal = vcni_unit(guess);
        normal = vcni_size(normal) > 0 ? normal : (vcni_vec){0, 1, 0};
        int last = shape.count++;
        shape.corners[last] = vcni_difference_lowest(difference, normal, &shape.on_first[last]);
        double separation = vcni_dot(shape.corners[last], normal);
        // An earlier normal may separate as well and still point less exactly between the nearest points.
        bool has_converged = nearest.distance - separation <= noise;
        if (has_converged || separation > nearest.axis.separation)
            nearest.axis = (vcni_axis){normal, separation};
        if (has_converged || separation > limit)
            break;

        vcni_vec shared;
        if (last == 3 && holds_origin(&shape, noise, &shared))
            return (vcni_nearest){0, shared, nearest.axis};
        vcni_foot foot =
            last == 3 ? keep_nearest_face(&shape, noise) : vcni_foot_of_origin(shape.corners, shape.count);
        double distance = sqrt(foot.squared_distance);
        stalls = distance < nearest.distance ? 0 : stalls + 1;
        if (distance <= nearest.distance + noise / 8)
            nearest.point = weighted(shape.on_first, foot.weights, shape.count);
        nearest.distance = vcni_lesser(distance, nearest.distance);
        if (distance <= noise)
            break;
        if (last > 0 && last < 3 && foot.weights[last] <= 0) {
            guess = square_to_simplex(&shape);
        } else {
            guess = foot.direction;
            drop_unused(&shape, foot.weights);
        }
    }
    return nearest;
}
