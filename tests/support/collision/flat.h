// Random shapes in a plane, and what they should give, by brute force on their corners.
#ifndef TESTS_SUPPORT_COLLISION_FLAT_H
#define TESTS_SUPPORT_COLLISION_FLAT_H

#include "support/random.h"
#include "support/test.h"

enum { FLAT_CORNERS = 20 };

/// The plane through `origin` along `axes[0]` and `axes[1]`. The third is its normal.
typedef struct flat_plane {
    double origin[3], axes[3][3];
} flat_plane;

/// The hull of the corners, grown by the radius, in the coordinates of a plane.
typedef struct flat_shape {
    vcn_shape shape;
    vcn_hull *hull;
    size_t count;
    double corners[FLAT_CORNERS][2], radius;
} flat_shape;

flat_plane level_plane(double z);
flat_plane slanted_plane(rng *random);

void flat_point(const flat_plane *plane, double x, double y, float point[3]);
void flat_direction(const flat_plane *plane, double x, double y, float direction[3]);

/// The coordinates of a point or a direction, and its part across the plane.
void in_plane(const flat_plane *plane, const float vector[3], bool is_point, double parts[3]);

/// Of any kind, about `size` across and as far from the plane's origin, perhaps mirrored or with a radius.
flat_shape random_flat_shape(rng *random, const flat_plane *plane, double size);

flat_shape flat_dot(const double point[2]);
flat_shape flat_shifted(flat_shape shape, double x, double y);

/// How far `b` lies beyond `a` along a direction of length 1.
double flat_separation(const flat_shape *a, const flat_shape *b, double x, double y);

/// Negative for an overlap: the best separation along and across the lines between any two corners.
double flat_distance(const flat_shape *a, const flat_shape *b);

#endif
