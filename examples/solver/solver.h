// A small rigid-body solver on a scene's manifolds, with wheels as its one kind of joint.
//
// The scene finds the contact points and keeps each one's impulse from step to step. The solver takes
// substeps with soft constraints, after the "soft step" of Erin Catto's Box2D 3. Up is y; lengths are in
// metres. It has no sleeping or bounce, and a body that moves half its thickness in a step can pass a mesh.
#ifndef EXAMPLES_SOLVER_SOLVER_H
#define EXAMPLES_SOLVER_SOLVER_H

#include <vicinal/vicinal.h>

#include "vec.h"

#define STEP_TIME (1.0F / 60)
#define SUBSTEP_TIME (STEP_TIME / SUBSTEP_COUNT)
#define GRAVITY 9.81F

enum { SUBSTEP_COUNT = 8, MAX_BODIES = 4096, MAX_WHEELS = 64 };

static const float UPRIGHT[4] = {0, 0, 0, 1};

// Its centre of mass is its shape's origin, and its id in the scene is its index.
typedef struct body {
    vec position, velocity, spin;
    float rotation[4];
    float inverse_mass;  // 0 for a static body.
    vec inverse_inertia; // About its own axes.
    vec shift, turn;     // So far in this step.
} body;

// One direction in which a constraint pushes or turns b, and a the other way.
typedef struct axis {
    vec direction;           // Zero if it only turns them.
    vec levers[2], spins[2]; // For a and b: the torque of a unit impulse, and the spin that it gives.
    float mass, impulse;
} axis;

typedef struct couple {
    body *a, *b;
} couple;

typedef struct contact {
    couple bodies;
    vcn_manifold_point *point;
    axis axes[3]; // The normal and two tangents.
} contact;

// What a wheel's joint acts on. Up, ahead and sideways are those of the wheel.
enum { WHEEL_UP, WHEEL_AHEAD, WHEEL_SIDEWAYS, WHEEL_YAW, WHEEL_CAMBER, WHEEL_ROLL, WHEEL_AXIS_COUNT };

// Holds b, whose own y is its axle, to a chassis a, on a spring along the chassis's y.
typedef struct wheel {
    couple bodies;
    vec mount, axle;    // In the chassis's space. The axle is level and of length 1; turn it to steer.
    float springiness;  // Of the suspension, as the angular frequency of the wheel alone.
    float spin, torque; // The motor aims at this spin about the axle, with at most this torque.

    axis axes[WHEEL_AXIS_COUNT];
    float errors[WHEEL_AXIS_COUNT]; // At the start of the step.
} wheel;

typedef struct simulation {
    vcn_scene *scene;
    body *bodies;
    vcn_transform *transforms;
    uint32_t *moving_ids;
    uint32_t body_count, moving_count;
    float friction;
    float spin_drag;   // A second. It stands in for rolling resistance, without which balls never rest.
    contact *contacts; // Made anew in each step: all that lasts of them is in the scene.
    size_t contact_count, contact_capacity;
    wheel *wheels;
    size_t wheel_count;
} simulation;

// Ends the program with a message if a call has failed.
void check(vcn_status status);

simulation create_simulation(void);
void destroy_simulation(const simulation *sim);

// `shape` comes unplaced, and gets the inertia of the box around it. A mass of 0 makes a static body.
body *add_body(simulation *sim, vcn_shape shape, float mass, vec position, const float rotation[4]);

// Joins two bodies as they lie. They no longer collide with each other, and the motor is off.
wheel *add_wheel(simulation *sim, body *chassis, body *tire, float springiness);

void take_step(simulation *sim);

#endif
