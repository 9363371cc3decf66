// A small rigid-body solver on a scene's manifolds, which drops mixed shapes into a bowl.
//
//     rigid_bodies [BODIES [STEPS]]
//
// The scene finds the contact points and keeps each one's impulse from step to step. The solver takes
// substeps with soft contacts, after the "soft step" of Erin Catto's Box2D 3. Up is y; lengths are in metres.
// It has no sleeping, joints or bounce, and a body that moves half its thickness in a step can pass a mesh.
#include <vicinal/vicinal.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define STEP_TIME (1.0F / 60)
#define SUBSTEP_TIME (STEP_TIME / SUBSTEP_COUNT)
#define GRAVITY 9.81F
#define MARGIN 0.04F        // Points come this far ahead of touching, so that bodies can stop in time.
#define STIFFNESS 500.0F    // Of a contact, as the angular frequency of a spring.
#define DAMPING 10.0F       // Of that spring, as a multiple of the critical damping.
#define MAX_PUSH_SPEED 1.0F // At which overlapping bodies part.
#define SPIN_DRAG 2.0F      // A second. It stands in for rolling resistance, without which balls never rest.

enum { SUBSTEP_COUNT = 8, MAX_BODIES = 4096 };

typedef struct vec {
    float x, y, z;
} vec;

// Its centre of mass is its shape's origin, and its id in the scene is its index.
typedef struct body {
    vec position, velocity, spin;
    float rotation[4];
    float inverse_mass;  // 0 for a static body.
    vec inverse_inertia; // About its own axes.
    vec shift, turn;     // So far in this step.
} body;

// One direction in which a contact point pushes b, and a the other way.
typedef struct axis {
    vec direction;
    vec levers[2], spins[2]; // For a and b: the torque of a unit impulse, and the spin that it gives.
    float mass, impulse;
} axis;

typedef struct contact {
    body *a, *b;
    vcn_manifold_point *point;
    axis axes[3]; // The normal and two tangents.
} contact;

typedef struct simulation {
    vcn_scene *scene;
    body *bodies;
    vcn_transform *transforms;
    uint32_t *moving_ids;
    uint32_t body_count, moving_count;
    float friction;
    contact *contacts; // Made anew in each step: all that lasts is in the scene and the bodies.
    size_t contact_count, contact_capacity;
} simulation;

static void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "rigid_bodies: %s\n", vcn_status_name(status));
        exit(EXIT_FAILURE);
    }
}

static void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    check(memory ? VCN_OK : VCN_ERROR_MEMORY);
    return memory;
}

static vec vec_of(const float *xyz) {
    return (vec){xyz[0], xyz[1], xyz[2]};
}

static vec scaled(float times, vec a) {
    return (vec){times * a.x, times * a.y, times * a.z};
}

static vec plus(vec a, float times, vec b) {
    return (vec){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static float dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// `sign` is 1 from a body's own space to the world's, and -1 back.
static vec rotated(const float rotation[4], float sign, vec a) {
    vec half = scaled(sign, vec_of(rotation));
    return plus(a, 2, cross(half, plus(cross(half, a), rotation[3], a)));
}

static vcn_transform transform_of(const body *one) {
    return vcn_transform_make((float[]){one->position.x, one->position.y, one->position.z}, one->rotation,
                              NULL);
}

static simulation create_simulation(void) {
    simulation made = {.bodies = resize(NULL, MAX_BODIES * sizeof(body)),
                       .transforms = resize(NULL, MAX_BODIES * sizeof(vcn_transform)),
                       .moving_ids = resize(NULL, MAX_BODIES * sizeof(uint32_t)),
                       .friction = 0.6F};
    check(
        vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true}, &made.scene, NULL));
    return made;
}

static void destroy_simulation(const simulation *sim) {
    vcn_scene_destroy(sim->scene);
    free(sim->bodies);
    free(sim->transforms);
    free(sim->moving_ids);
    free(sim->contacts);
}

// `shape` comes unplaced, and gets the inertia of the box around it. A mass of 0 makes a static body.
static body *add_body(simulation *sim, vcn_shape shape, float mass, vec position, const float rotation[4]) {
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

static axis make_axis(const contact *pair, vec where, vec direction) {
    // The warm start: the last step's impulse, which is zero in a new point.
    axis made = {.direction = direction, .impulse = dot(vec_of(pair->point->carried), direction)};
    float inverse_mass = 0;
    for (int side = 0; side < 2; side++) {
        const body *one = side ? pair->b : pair->a;
        made.levers[side] = cross(plus(where, -1, one->position), direction);
        vec own = rotated(one->rotation, -1, made.levers[side]), ease = one->inverse_inertia;
        made.spins[side] = rotated(one->rotation, 1, (vec){own.x * ease.x, own.y * ease.y, own.z * ease.z});
        inverse_mass += one->inverse_mass + dot(made.levers[side], made.spins[side]);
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
        vec normal = vec_of(manifold->normal);
        vec across = cross(normal, fabsf(normal.x) < 0.6F ? (vec){1, 0, 0} : (vec){0, 1, 0});
        across = scaled(1 / sqrtf(dot(across, across)), across);
        for (uint32_t i = 0; i < manifold->point_count; i++) {
            contact *made = &sim->contacts[sim->contact_count++];
            made->a = &sim->bodies[manifold->a];
            made->b = &sim->bodies[manifold->b];
            made->point = &manifold->points[i];
            vec midway = plus(vec_of(made->point->point), -made->point->depth / 2, normal);
            made->axes[0] = make_axis(made, midway, normal);
            made->axes[1] = make_axis(made, midway, across);
            made->axes[2] = make_axis(made, midway, cross(normal, across));
        }
    }
}

static void push(const contact *pair, const axis *along, float impulse) {
    body *a = pair->a, *b = pair->b;
    a->velocity = plus(a->velocity, -impulse * a->inverse_mass, along->direction);
    b->velocity = plus(b->velocity, impulse * b->inverse_mass, along->direction);
    a->spin = plus(a->spin, -impulse, along->spins[0]);
    b->spin = plus(b->spin, impulse, along->spins[1]);
}

static void set_impulse(const contact *pair, axis *along, float impulse) {
    push(pair, along, impulse - along->impulse);
    along->impulse = impulse;
}

static float parting_speed(const contact *pair, const axis *along) {
    return dot(plus(pair->b->velocity, -1, pair->a->velocity), along->direction) +
           dot(pair->b->spin, along->levers[1]) - dot(pair->a->spin, along->levers[0]);
}

// Without `is_springy` it only stops the bodies, which takes back the speed that the spring gave them.
static void solve_normal(contact *pair, bool is_springy) {
    axis *normal = &pair->axes[0];
    float gap = -pair->point->depth + dot(plus(pair->b->shift, -1, pair->a->shift), normal->direction) +
                dot(pair->b->turn, normal->levers[1]) - dot(pair->a->turn, normal->levers[0]);
    float wanted_speed = 0, firmness = 1;
    if (gap > 0) { // A speculative point lets the bodies just close the gap.
        wanted_speed = -gap / SUBSTEP_TIME;
    } else if (is_springy) {
        const float phase = STIFFNESS * SUBSTEP_TIME, drag = 2 * DAMPING + phase;
        wanted_speed = fminf(-gap * STIFFNESS / drag, MAX_PUSH_SPEED);
        firmness = phase * drag / (1 + phase * drag);
    }
    float impulse =
        firmness * (normal->impulse + normal->mass * (wanted_speed - parting_speed(pair, normal)));
    set_impulse(pair, normal, impulse > 0 ? impulse : 0);
}

static void solve_friction(contact *pair, float friction) {
    axis *tangents = &pair->axes[1];
    float u = tangents[0].impulse - tangents[0].mass * parting_speed(pair, &tangents[0]);
    float v = tangents[1].impulse - tangents[1].mass * parting_speed(pair, &tangents[1]);
    float length = sqrtf(u * u + v * v), limit = friction * pair->axes[0].impulse;
    float share = length > limit ? limit / length : 1;
    set_impulse(pair, &tangents[0], share * u);
    set_impulse(pair, &tangents[1], share * v);
}

static void solve_contacts(simulation *sim, bool is_springy) {
    for (size_t i = 0; i < sim->contact_count; i++) {
        solve_normal(&sim->contacts[i], is_springy);
        solve_friction(&sim->contacts[i], sim->friction);
    }
}

static void take_substep(simulation *sim) {
    for (uint32_t i = 0; i < sim->moving_count; i++) {
        body *one = &sim->bodies[sim->moving_ids[i]];
        one->velocity.y -= GRAVITY * SUBSTEP_TIME;
        one->spin = scaled(1 - SPIN_DRAG * SUBSTEP_TIME, one->spin);
    }
    for (size_t i = 0; i < sim->contact_count; i++)
        for (const axis *along = sim->contacts[i].axes; along < sim->contacts[i].axes + 3; along++)
            push(&sim->contacts[i], along, along->impulse);
    solve_contacts(sim, true);
    for (uint32_t i = 0; i < sim->moving_count; i++) {
        body *one = &sim->bodies[sim->moving_ids[i]];
        one->shift = plus(one->shift, SUBSTEP_TIME, one->velocity);
        one->turn = plus(one->turn, SUBSTEP_TIME, one->spin);
    }
    solve_contacts(sim, false);
}

static void carry_impulses(const simulation *sim) {
    for (size_t i = 0; i < sim->contact_count; i++) {
        const contact *pair = &sim->contacts[i];
        vec sum = {0, 0, 0};
        for (const axis *along = pair->axes; along < pair->axes + 3; along++)
            sum = plus(sum, along->impulse, along->direction);
        float *carried = pair->point->carried;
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

static void take_step(simulation *sim) {
    check(vcn_scene_update(sim->scene, NULL));
    gather_contacts(sim);
    for (int i = 0; i < SUBSTEP_COUNT; i++)
        take_substep(sim);
    carry_impulses(sim);
    for (uint32_t i = 0; i < sim->moving_count; i++) {
        finish_move(&sim->bodies[sim->moving_ids[i]]);
        sim->transforms[i] = transform_of(&sim->bodies[sim->moving_ids[i]]);
    }
    check(vcn_scene_move(sim->scene, sim->moving_ids, sim->transforms, sim->moving_count, NULL));
}

// The rest of the file is the scene.

static const float UPRIGHT[4] = {0, 0, 0, 1};

// Bumpy, 24 m wide, with a rim that rises from 6 m out.
static vcn_mesh *create_bowl(void) {
    enum { CELLS = 32, ROW = CELLS + 1 };
    static vec corners[ROW * ROW];
    static uint32_t indices[CELLS * CELLS * 6];
    uint32_t *next = indices;
    for (uint32_t i = 0; i < ROW * ROW; i++) {
        uint32_t column = i % ROW, row = i / ROW;
        float x = 24.0F / CELLS * (float)column - 12, z = 24.0F / CELLS * (float)row - 12;
        float rim = fmaxf(0, fmaxf(fabsf(x), fabsf(z)) - 6);
        corners[i] = (vec){x, rim + 0.15F * sinf(1.3F * x) * cosf(1.1F * z), z};
        const uint32_t cell[6] = {i, i + ROW, i + 1, i + 1, i + ROW, i + ROW + 1};
        for (int k = 0; k < 6 && column < CELLS && row < CELLS; k++)
            *next++ = cell[k];
    }
    vcn_mesh_data data = {.positions = &corners[0].x,
                          .vertex_count = sizeof corners / sizeof corners[0],
                          .indices = indices,
                          .triangle_count = (size_t)(next - indices) / 3};
    vcn_mesh *bowl;
    check(vcn_mesh_create(&data, NULL, &bowl, NULL));
    return bowl;
}

// 20 corners on a spiral around a ball.
static vcn_hull *create_rock(void) {
    vec corners[20];
    for (int i = 0; i < 20; i++) {
        float y = 0.1F * (float)i - 0.95F, out = sqrtf(1 - y * y), angle = 2.4F * (float)i;
        corners[i] = scaled(0.33F, (vec){out * cosf(angle), y, out * sinf(angle)});
    }
    vcn_hull *rock;
    check(vcn_hull_create(&corners[0].x, 0, 20, NULL, &rock, NULL));
    return rock;
}

// In layers of 17 by 17, from `height` up, each turned its own way.
static void drop_shapes(simulation *sim, const vcn_hull *rock, int count, float height) {
    const float origin[3] = {0, 0, 0};
    const vcn_shape shapes[] = {
        vcn_shape_ball(origin, 0.25F), vcn_shape_capsule(origin, (float[]){0, 0.15F, 0}, 0.18F),
        vcn_shape_box((float[]){0.22F, 0.16F, 0.19F}, NULL), vcn_shape_hull(rock, NULL)};
    for (int i = 0; i < count; i++) {
        int column = i % 17 - 8, row = i / 17 % 17 - 8, layer = i / 17 / 17;
        vec position = plus((vec){0, height, 0}, 0.7F, (vec){(float)column, (float)layer, (float)row});
        float angle = (float)i, sine = sinf(0.7F * angle);
        float rotation[4] = {sine * cosf(angle), 0, sine * sinf(angle), cosf(0.7F * angle)};
        add_body(sim, shapes[i % 4], 1, position, rotation);
    }
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 300;
    if (argc > 3 || count < 1 || count > 2000 || steps < 1) {
        fputs("usage: rigid_bodies [BODIES [STEPS]], with 1 to 2000 bodies and at least one step\n", stderr);
        return EXIT_FAILURE;
    }
    vcn_mesh *bowl = create_bowl();
    vcn_hull *rock = create_rock();
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_mesh(bowl, NULL), 0, (vec){0, 0, 0}, UPRIGHT);
    drop_shapes(&sim, rock, (int)count, 0.6F);
    for (long step = 1; step <= steps; step++) {
        take_step(&sim);
        int resting_count = 0;
        for (uint32_t i = 1; i < sim.body_count; i++)
            resting_count += dot(sim.bodies[i].velocity, sim.bodies[i].velocity) < 0.01F * 0.01F;
        if (step % 30 == 0)
            printf("step %ld: %zu contact points, %d bodies at rest\n", step, sim.contact_count,
                   resting_count);
    }
    destroy_simulation(&sim);
    vcn_hull_destroy(rock);
    vcn_mesh_destroy(bowl);
    return EXIT_SUCCESS;
}
