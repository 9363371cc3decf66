// How a shape moved between two frames, and how far that can have moved it against another. While the sum of
// those distances stays below the slack of a pair's last test, the pair needs no new one.
#ifndef VICINAL_COLLISION_MANIFOLD_MOTION_H
#define VICINAL_COLLISION_MANIFOLD_MOTION_H

#include "collision/shape/packed.h"
#include "geometry/vector.h"

// A turn about `center`, and then a shift.
typedef struct vcni_motion {
    float turn[3], cosine; // Twice the vector of its quaternion, and the scalar.
    float shift[3];
    float center[3];
    float radius; // The shape lay within this distance of `center`. FLT_MAX for a mesh.
    float error;  // What rounding and strain may add. Infinite if the shape did more than move.
} vcni_motion;

// Of a shape that was left alone, and of one that is new. Each counts as larger than any other.
extern const vcni_motion vcni_no_motion, vcni_unknown_motion;

// A ball around a shape that is no mesh.
typedef struct vcni_bounding_ball {
    vcni_vec center;
    double radius;
} vcni_bounding_ball;

vcni_bounding_ball vcni_ball_around(const vcni_packed_shape *shape);

// How far a convex shape can move against a mesh before they come within the margin, judging by the ball
// around it. 0 if that ball is too near.
float vcni_clearance(const vcni_packed_shape *shape, const vcni_packed_shape *mesh, float margin);

#endif
