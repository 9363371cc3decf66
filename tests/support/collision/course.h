// Obstacle courses for characters. One course is built in many ways and walked by many bodies, which should
// all come to the same. Courses are described with y up, and then turned.
#ifndef TESTS_SUPPORT_COLLISION_COURSE_H
#define TESTS_SUPPORT_COLLISION_COURSE_H

#include <vicinal/vicinal.h>

#include "geometry/vector.h"
#include "support/collision/placed.h"

// Of every body, which has the defaults of `vcn_character_make`.
#define BODY_RADIUS 0.3
#define BODY_HEIGHT 1.8
#define BODY_SKIN 0.01
#define BODY_REACH (BODY_RADIUS + BODY_SKIN)

typedef enum body_kind { BODY_CAPSULE, BODY_BOX, BODY_PRISM, BODY_CYLINDER, BODY_KIND_COUNT } body_kind;
typedef enum material { MATERIAL_HULLS, MATERIAL_MESH, MATERIAL_FINE_MESH, MATERIAL_COUNT } material;
typedef enum course_frame { FRAME_Y_UP, FRAME_Z_UP, FRAME_SKEW, FRAME_COUNT } course_frame;

typedef struct course {
    body_kind body;
    material material;
    double stride;

    vcn_transform frame;
    vcn_scene *scene;
    shape_store store;
    uint32_t shape_count;

    vcn_character character;
    size_t airborne_count; ///< Of the strides since it was put down that did not end on the ground.
    double highest;        ///< Of its feet since then.
} course;

course start_course(body_kind body, material made_of, course_frame frame, double stride);
void end_course(course *run);

/// Calls `play` with every body and material, in strides from a millimetre to metres, and the frames in turn.
void on_every_course(void (*play)(course *run));

/// Ground from z = -3 to 3 under a line of points (x, y), which go along x or straight up or down.
void add_profile(course *run, const double (*points)[2], size_t count);

/// The hull of some points, or its surface. Returns its id.
uint32_t add_solid(course *run, const double (*points)[3], size_t count);
uint32_t add_block(course *run, vcni_vec low, vcni_vec high);

/// Makes the character, with the bottom of its skin at `feet`.
void put_down(course *run, vcni_vec feet);

/// One move. The batch of changes to the scene is flushed first.
void take_stride(course *run, vcni_vec motion);

/// The whole motion, in equal strides of at most the course's.
void travel(course *run, vcni_vec motion);

/// Where the bottom of its skin is.
vcni_vec feet_of(const course *run);

void require_feet(const course *run, vcni_vec expected, double tolerance);

#endif
