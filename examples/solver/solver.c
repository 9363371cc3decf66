// The solver: bodies, contacts and wheels, and the step that moves them.
#include "solver.h"

#include <stdio.h>
#include <stdlib.h>

#define MARGIN 0.04F        // Points come this far ahead of touching, so that bodies can stop in time.
#define STIFFNESS 500.0F    // Of a contact or joint, as the angular frequency of a spring.
#define DAMPING 10.0F       // Of that spring, as a multiple of the critical damping.
#define SHOCK_DAMPING 1.5F  // The same for a wheel's suspension.
#define MAX_PUSH_SPEED 1.0F // At which overlapping bodies part.

void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "solver: %s\n", vcn_status_name(status));
        exit(EXIT_FAILURE);
    }
}

static void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    check(memory ? VCN_OK : VCN_ERROR_MEMORY);
    return memory;
}

static vcn_transform transform_of(const body *one) {
    return vcn_transform_make((float[]){one->position.x, one->position.y, one->position.z}, one->rotation,
                              NULL);
}

simulation create_simulation(void) {
    simulation made = {.bodies = resize(NULL, MAX_BODIES * sizeof(body)),
                       .transforms = resize(NULL, MAX_BODIES * sizeof(vcn_transform)),
                       .moving_ids = resize(NULL, MAX_BODIES * sizeof(uint32_t)),
                       .wheels = resize(NULL, MAX_WHEELS * sizeof(wheel)),
                       .friction = 0.6F,
                       .spin_drag = 2};
    check(
        vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true}, &made.scene, NULL));
    return made;
}

void destroy_simulation(const simulation *sim) {
    vcn_scene_destroy(sim->scene);
    free(sim->bodies);
    free(sim->transforms);
    free(sim->moving_ids);
    free(sim->contacts);
    free(sim->wheels);
}

body *add_body(simulation *sim, vcn_shape shape, float mass, vec position, const float rotation[4]) {
    check(sim->body_count < MAX_BODIES ? VCN_OK : VCN_ERROR_LIMIT);
    uint32_t id = sim->body_count++;
    body *added = &sim->bodies[id];
    *added = (body){.position = position, .rotation = {rotation[0], rotation[1], rotation[2], rotation[3]}};
    if (mass > 0) {
        vcn_box box;
        check(vcn_shape_bounds(&shape, &box));
        vec size = plus(vec_of(box.max), -1, vec_of(box.min));
        float x = size.x * size.x, y = size.y * size.y, z = size.z * size.z;
        added->inverse_mass = 1 / mass;
        added->inverse_inertia = scaled(12 / mass, (vec){1 / (y + z), 1 / (z + x), 1 / (x + y)});
        sim->moving_ids[sim->moving_count++] = id;
    }
    shape.transform = transform_of(added);
    check(vcn_scene_add(sim->scene, &id, &shape, 1, &(vcn_body_options){.is_static = mass == 0}, NULL));
    return added;
}

wheel *add_wheel(simulation *sim, body *chassis, body *tire, float springiness) {
    check(sim->wheel_count < MAX_WHEELS ? VCN_OK : VCN_ERROR_LIMIT);
    vcn_pair ids = {(uint32_t)(chassis - sim->bodies), (uint32_t)(tire - sim->bodies)};
    check(vcn_scene_exclude_pairs(sim->scene, &ids, 1, NULL));
    wheel *added = &sim->wheels[sim->wheel_count++];
    *added = (wheel){.bodies = {chassis, tire},
                     .mount = rotated(chassis->rotation, -1, plus(tire->position, -1, chassis->position)),
                     .axle = rotated(chassis->rotation, -1, rotated(tire->rotation, 1, (vec){0, 1, 0})),
                     .springiness = springiness};
    return added;
}

// A unit impulse is a push along `direction` at `where`, and a torque of `twist`.
static axis make_axis(couple pair, vec where, vec direction, vec twist, float impulse) {
    axis made = {.direction = direction, .impulse = impulse};
    float inverse_mass = 0;
    for (int side = 0; side < 2; side++) {
        const body *one = side ? pair.b : pair.a;
        made.levers[side] = plus(twist, 1, cross(plus(where, -1, one->position), direction));
        vec own = rotated(one->rotation, -1, made.levers[side]), ease = one->inverse_inertia;
        made.spins[side] = rotated(one->rotation, 1, (vec){own.x * ease.x, own.y * ease.y, own.z * ease.z});
        inverse_mass +=
            one->inverse_mass * dot(direction, direction) + dot(made.levers[side], made.spins[side]);
    }
    made.mass = 1 / inverse_mass;
    return made;
}

static void gather_contacts(simulation *sim) {
    vcn_manifolds manifolds = vcn_scene_manifolds(sim->scene);
    if (sim->contact_capacity < 4 * manifolds.count) {
        sim->contact_capacity = 8 * manifolds.count;
        sim->contacts = resize(sim->contacts, sim->contact_capacity * sizeof(contact));
    }
    sim->contact_count = 0;
    for (size_t m = 0; m < manifolds.count; m++) {
        vcn_manifold *manifold = &manifolds.items[m];
        vec normal = vec_of(manifold->normal), across = square_to(normal);
        const vec directions[3] = {normal, across, cross(normal, across)};
        for (uint32_t i = 0; i < manifold->point_count; i++) {
            contact *made = &sim->contacts[sim->contact_count++];
            made->bodies = (couple){&sim->bodies[manifold->a], &sim->bodies[manifold->b]};
            made->point = &manifold->points[i];
            vec midway = plus(vec_of(made->point->point), -made->point->depth / 2, normal);
            // The warm start: the last step's impulse, which is zero in a new point.
            for (int k = 0; k < 3; k++)
                made->axes[k] = make_axis(made->bodies, midway, directions[k], (vec){0, 0, 0},
                                          dot(vec_of(made->point->carried), directions[k]));
        }
    }
}

static void prepare_wheel(wheel *joint) {
    const body *chassis = joint->bodies.a, *tire = joint->bodies.b;
    vec up = rotated(chassis->rotation, 1, (vec){0, 1, 0}), axle = rotated(chassis->rotation, 1, joint->axle);
    const vec directions[3] = {up, cross(up, axle), axle}, none = {0, 0, 0};
    vec offset =
        plus(plus(tire->position, -1, chassis->position), -1, rotated(chassis->rotation, 1, joint->mount));
    vec tilt = cross(axle, rotated(tire->rotation, 1, (vec){0, 1, 0}));
    for (int i = 0; i < WHEEL_AXIS_COUNT; i++) {
        vec direction = directions[i % 3];
        bool turns = i >= WHEEL_YAW;
        joint->axes[i] = make_axis(joint->bodies, tire->position, turns ? none : direction,
                                   turns ? direction : none, joint->axes[i].impulse);
        joint->errors[i] = dot(turns ? tilt : offset, direction);
    }
}

static void push(couple pair, const axis *along, float impulse) {
    body *a = pair.a, *b = pair.b;
    a->velocity = plus(a->velocity, -impulse * a->inverse_mass, along->direction);
    b->velocity = plus(b->velocity, impulse * b->inverse_mass, along->direction);
    a->spin = plus(a->spin, -impulse, along->spins[0]);
    b->spin = plus(b->spin, impulse, along->spins[1]);
}

static void set_impulse(couple pair, axis *along, float impulse) {
    push(pair, along, impulse - along->impulse);
    along->impulse = impulse;
}

static float parting_speed(couple pair, const axis *along) {
    return dot(plus(pair.b->velocity, -1, pair.a->velocity), along->direction) +
           dot(pair.b->spin, along->levers[1]) - dot(pair.a->spin, along->levers[0]);
}

// How far the bodies have parted so far in this step.
static float parting(couple pair, const axis *along) {
    return dot(plus(pair.b->shift, -1, pair.a->shift), along->direction) +
           dot(pair.b->turn, along->levers[1]) - dot(pair.a->turn, along->levers[0]);
}

// The impulse that makes the bodies part at `speed`.
static float impulse_for(couple pair, const axis *along, float speed) {
    return along->impulse + along->mass * (speed - parting_speed(pair, along));
}

// That of a damped spring which is stretched by `error`.
static float spring_impulse(couple pair, const axis *along, float error, float frequency, float damping,
                            float max_speed) {
    float phase = frequency * SUBSTEP_TIME, drag = 2 * damping + phase;
    return phase * drag / (1 + phase * drag) *
           impulse_for(pair, along, fminf(-error * frequency / drag, max_speed));
}

// Without `is_springy` it only stops the bodies, which takes back the speed that the spring gave them. Across
// a gap, a speculative point lets the bodies just close it.
static void solve_normal(contact *touch, bool is_springy) {
    axis *normal = &touch->axes[0];
    float gap = parting(touch->bodies, normal) - touch->point->depth;
    float impulse = gap > 0 || !is_springy
                        ? impulse_for(touch->bodies, normal, -fmaxf(gap, 0) / SUBSTEP_TIME)
                        : spring_impulse(touch->bodies, normal, gap, STIFFNESS, DAMPING, MAX_PUSH_SPEED);
    set_impulse(touch->bodies, normal, impulse > 0 ? impulse : 0);
}

static void solve_friction(contact *touch, float friction) {
    axis *tangents = &touch->axes[1];
    float u = impulse_for(touch->bodies, &tangents[0], 0), v = impulse_for(touch->bodies, &tangents[1], 0);
    float length = sqrtf(u * u + v * v), limit = friction * touch->axes[0].impulse;
    float share = length > limit ? limit / length : 1;
    set_impulse(touch->bodies, &tangents[0], share * u);
    set_impulse(touch->bodies, &tangents[1], share * v);
}

static void solve_wheel(wheel *joint, bool is_springy) {
    couple pair = joint->bodies;
    axis *motor = &joint->axes[WHEEL_ROLL];
    float most = joint->torque * SUBSTEP_TIME;
    set_impulse(pair, motor, fmaxf(-most, fminf(impulse_for(pair, motor, joint->spin), most)));
    for (int i = 0; i < WHEEL_ROLL; i++) {
        axis *along = &joint->axes[i];
        float error = joint->errors[i] + parting(pair, along);
        set_impulse(pair, along,
                    i == WHEEL_UP
                        ? spring_impulse(pair, along, error, joint->springiness, SHOCK_DAMPING, INFINITY)
                    : is_springy ? spring_impulse(pair, along, error, STIFFNESS, DAMPING, INFINITY)
                                 : impulse_for(pair, along, 0));
    }
}

static void solve_constraints(simulation *sim, bool is_springy) {
    for (size_t i = 0; i < sim->wheel_count; i++)
        solve_wheel(&sim->wheels[i], is_springy);
    for (size_t i = 0; i < sim->contact_count; i++) {
        solve_normal(&sim->contacts[i], is_springy);
        solve_friction(&sim->contacts[i], sim->friction);
    }
}

static void warm_start(couple pair, const axis *axes, int count) {
    for (int i = 0; i < count; i++)
        push(pair, &axes[i], axes[i].impulse);
}

static void take_substep(simulation *sim) {
    for (uint32_t i = 0; i < sim->moving_count; i++) {
        body *one = &sim->bodies[sim->moving_ids[i]];
        one->velocity.y -= GRAVITY * SUBSTEP_TIME;
        one->spin = scaled(1 - sim->spin_drag * SUBSTEP_TIME, one->spin);
    }
    for (size_t i = 0; i < sim->contact_count; i++)
        warm_start(sim->contacts[i].bodies, sim->contacts[i].axes, 3);
    for (size_t i = 0; i < sim->wheel_count; i++)
        warm_start(sim->wheels[i].bodies, sim->wheels[i].axes, WHEEL_AXIS_COUNT);
    solve_constraints(sim, true);
    for (uint32_t i = 0; i < sim->moving_count; i++) {
        body *one = &sim->bodies[sim->moving_ids[i]];
        one->shift = plus(one->shift, SUBSTEP_TIME, one->velocity);
        one->turn = plus(one->turn, SUBSTEP_TIME, one->spin);
    }
    solve_constraints(sim, false);
}

static void carry_impulses(const simulation *sim) {
    for (size_t i = 0; i < sim->contact_count; i++) {
        const contact *touch = &sim->contacts[i];
        vec sum = {0, 0, 0};
        for (const axis *along = touch->axes; along < touch->axes + 3; along++)
            sum = plus(sum, along->impulse, along->direction);
        float *carried = touch->point->carried;
        carried[0] = sum.x, carried[1] = sum.y, carried[2] = sum.z;
    }
}

static void finish_move(body *one) {
    float *rotation = one->rotation;
    vec half = scaled(0.5F, one->turn), old = vec_of(rotation);
    vec xyz = plus(plus(old, rotation[3], half), 1, cross(half, old));
    float w = rotation[3] - dot(half, old), length = sqrtf(dot(xyz, xyz) + w * w);
    rotation[0] = xyz.x / length, rotation[1] = xyz.y / length, rotation[2] = xyz.z / length;
    rotation[3] = w / length;
    one->position = plus(one->position, 1, one->shift);
    one->shift = one->turn = (vec){0, 0, 0};
}

void take_step(simulation *sim) {
    check(vcn_scene_update(sim->scene, NULL));
    gather_contacts(sim);
    for (size_t i = 0; i < sim->wheel_count; i++)
        prepare_wheel(&sim->wheels[i]);
    for (int i = 0; i < SUBSTEP_COUNT; i++)
        take_substep(sim);
    carry_impulses(sim);
    for (uint32_t i = 0; i < sim->moving_count; i++) {
        finish_move(&sim->bodies[sim->moving_ids[i]]);
        sim->transforms[i] = transform_of(&sim->bodies[sim->moving_ids[i]]);
    }
    check(vcn_scene_move(sim->scene, sim->moving_ids, sim->transforms, sim->moving_count, NULL));
}
