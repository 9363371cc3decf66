#include "support/collision/flat.h"

#include <math.h>

flat_plane level_plane(double z) {
    return (flat_plane){{0, 0, (float)z}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

flat_plane slanted_plane(rng *random) {
    float turn[4];
    for (int i = 0; i < 4; i++)
        turn[i] = (float)random_between(random, -1, 1);
    // Some are the planes xz and yz, as a quarter turn gives them.
    if (random_one_in(random, 3)) {
        turn[0] = (float)random_below(random, 2);
        turn[1] = 1 - turn[0];
        turn[2] = 0;
        turn[3] = 1;
    }
    vcn_transform transform = vcn_transform_make(NULL, turn, NULL);
    flat_plane plane = {0};
    for (int i = 0; i < 9; i++)
        plane.axes[i / 3][i % 3] = transform.rows[i % 3][i / 3];
    return plane;
}

void flat_direction(const flat_plane *plane, double x, double y, float direction[3]) {
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)(x * plane->axes[0][axis] + y * plane->axes[1][axis]);
}

void flat_point(const flat_plane *plane, double x, double y, float point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (float)(plane->origin[axis] + x * plane->axes[0][axis] + y * plane->axes[1][axis]);
}

void in_plane(const flat_plane *plane, const float vector[3], bool is_point, double parts[3]) {
    for (int i = 0; i < 3; i++) {
        parts[i] = 0;
        for (int axis = 0; axis < 3; axis++)
            parts[i] += (vector[axis] - (is_point ? plane->origin[axis] : 0)) * plane->axes[i][axis];
    }
}

static float random_length(rng *random, double size) {
    return (float)(size * (random_one_in(random, 3) ? 0.5 : random_between(random, 0.1, 1)));
}

// Sets the shape and its corners before the transform.
static void choose_kind(rng *random, double size, flat_shape *flat, float corners[FLAT_CORNERS][2]) {
    float x = random_length(random, size);
    float y = random_one_in(random, 6) ? 0 : random_length(random, size);
    size_t kind = random_below(random, 5);
    flat->count = kind == 0   ? 1
                  : kind == 1 ? 2
                  : kind == 2 ? 4
                              : 2 + random_below(random, kind == 3 ? 7 : FLAT_CORNERS - 1);
    for (size_t i = 0; i < flat->count; i++) {
        double angle = 6.283 * ((double)i + random_between(random, 0, 0.7)) / (double)flat->count;
        corners[i][0] = kind == 0 ? 0 : kind > 2 ? (float)(x * (cos(angle) + 0.2)) : i % 2 ? -x : x;
        corners[i][1] = kind == 0          ? 0
                        : kind > 2         ? (float)((y + 0.1 * x) * sin(angle))
                        : i == 1 || i == 2 ? -y
                                           : y;
    }
    if (kind > 2)
        require_ok(vcn_hull_create_2d(corners[0], 0, flat->count, NULL, &flat->hull, NULL));
    flat->shape = kind == 0   ? vcn_shape_circle(x, NULL)
                  : kind == 1 ? vcn_shape_segment(corners[1], corners[0], 0, NULL)
                  : kind == 2 ? vcn_shape_rectangle(x, y, NULL)
                              : vcn_shape_hull(flat->hull, NULL);
    if (kind > 0 && random_one_in(random, 2))
        flat->shape.radius = random_length(random, size / 2);
}

flat_shape random_flat_shape(rng *random, const flat_plane *plane, double size) {
    flat_shape flat = {0};
    float corners[FLAT_CORNERS][2];
    choose_kind(random, size, &flat, corners);
    // Those on a grid meet edge to edge and corner to corner.
    bool is_on_grid = random_one_in(random, 3);
    double angle = random_between(random, 0, 6.283), place[2];
    double c = is_on_grid ? (double)random_below(random, 2) : cos(angle), s = is_on_grid ? 1 - c : sin(angle);
    for (int axis = 0; axis < 2; axis++)
        place[axis] =
            size * (is_on_grid ? ((double)random_below(random, 9) - 4) / 4 : random_between(random, -1, 1));
    double mirror = random_one_in(random, 4) ? -1 : 1;
    float columns[4][3];
    flat_direction(plane, c, s, columns[0]);
    flat_direction(plane, -s * mirror, c * mirror, columns[1]);
    flat_point(plane, place[0], place[1], columns[3]);
    for (int i = 0; i < 12; i++)
        flat.shape.transform.rows[i / 4][i % 4] =
            i % 4 == 2 ? (float)plane->axes[2][i / 4] : columns[i % 4][i / 4];
    flat.radius = flat.shape.radius;
    for (size_t i = 0; i < flat.count; i++) {
        flat.corners[i][0] = place[0] + c * corners[i][0] - s * mirror * corners[i][1];
        flat.corners[i][1] = place[1] + s * corners[i][0] + c * mirror * corners[i][1];
    }
    return flat;
}

flat_shape flat_dot(const double point[2]) {
    return (flat_shape){.count = 1, .corners = {{point[0], point[1]}}};
}

flat_shape flat_shifted(flat_shape shape, double x, double y) {
    for (size_t i = 0; i < shape.count; i++) {
        shape.corners[i][0] += x;
        shape.corners[i][1] += y;
    }
    return shape;
}

static double reach_of(const flat_shape *shape, double x, double y) {
    double reach = -INFINITY;
    for (size_t i = 0; i < shape->count; i++) {
        double own = shape->corners[i][0] * x + shape->corners[i][1] * y;
        reach = own > reach ? own : reach;
    }
    return reach + shape->radius;
}

double flat_separation(const flat_shape *a, const flat_shape *b, double x, double y) {
    return -reach_of(b, -x, -y) - reach_of(a, x, y);
}

double flat_distance(const flat_shape *a, const flat_shape *b) {
    double best = flat_separation(a, b, 0, 1);
    for (size_t i = 0; i < a->count + b->count; i++) {
        for (size_t j = 0; j < a->count + b->count; j++) {
            const double *from = i < a->count ? a->corners[i] : b->corners[i - a->count];
            const double *to = j < a->count ? a->corners[j] : b->corners[j - a->count];
            double x = to[0] - from[0], y = to[1] - from[1], length = sqrt(x * x + y * y);
            bool is_edge = (i < a->count) == (j < a->count);
            if (length > 0)
                best = fmax(best,
                            flat_separation(a, b, (is_edge ? y : x) / length, (is_edge ? -x : y) / length));
        }
    }
    return best;
}
