// Makes the terrain and the shapes, and draws them. Round shapes are drawn as hulls, but collide as they are.
#include "pile.h"

#include "mesh_painter.h"
#include "support.h"

enum { SIDE = 25, KIND_COUNT = 6, RINGS = 7, SECTORS = 14, PER_LAYER = 16 };

static const float CELL = 2.0F * BASIN_RADIUS / (SIDE - 1);
static const char *const COLORS[KIND_COUNT] = {"surface", "structure", "back", "query", "split", "item"};

static vcn_heightfield *terrain;
static vcn_shape shapes[KIND_COUNT];
static vcn_hull *outlines[KIND_COUNT];

static void create_terrain(void) {
    float heights[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            float x = CELL * (float)column - BASIN_RADIUS, z = CELL * (float)row - BASIN_RADIUS;
            heights[row][column] =
                fminf(0.05F * (x * x + z * z), 2) + 0.18F * sinf(1.4F * x) * cosf(1.1F * z);
        }
    }
    // Shown as physics:
    // Once
    vcn_heightfield_data data = {SIDE, SIDE, {CELL, CELL}, .heights = heights[0]};
    check(vcn_heightfield_create(&data, NULL, &terrain, &error));
    vcn_shape wheel = vcn_shape_cylinder(0.2F, 0.45F, NULL);
    // End.
    shapes[0] = wheel;
}

// The hull of the shape's points that are nearest to many around it.
static vcn_hull *outline_of(const vcn_shape *shape) {
    float points[RINGS * SECTORS + SECTORS][3];
    for (int i = 0; i < (RINGS + 1) * SECTORS; i++) {
        int ring = i / SECTORS;
        double down = FULL_TURN / 2 * ring / RINGS, around = FULL_TURN * i / SECTORS;
        float far[3] = {(float)(50 * sin(down) * cos(around)), (float)(50 * cos(down)),
                        (float)(50 * sin(down) * sin(around))};
        vcn_shape speck = vcn_shape_ball(far, 0);
        vcn_separation nearest;
        check(vcn_shape_distance(shape, &speck, INFINITY, &nearest));
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = nearest.points[0][axis];
    }
    vcn_hull *outline = NULL;
    check(vcn_hull_create(points[0], 0, sizeof points / sizeof *points, NULL, &outline, &error));
    return outline;
}

static void create_shapes(void) {
    float corners[14][3];
    restart_random();
    for (int i = 0; i < 3 * 14; i++) // In opposite pairs, so that the rock's centre of mass is its origin.
        corners[i / 3][i % 3] = i < 3 * 7 ? (float)random_between(-0.42, 0.42) : -corners[i / 3 - 7][i % 3];
    vcn_hull *rock = NULL;
    check(vcn_hull_create(corners[0], 0, 14, NULL, &rock, &error));
    shapes[1] = vcn_shape_box((float[]){0.42F, 0.25F, 0.3F}, NULL);
    shapes[2] = vcn_shape_ball(NULL, 0.35F);
    shapes[3] = vcn_shape_capsule(NULL, (float[]){0, 0.3F, 0}, 0.22F);
    shapes[4] = vcn_shape_cone(0.35F, 0.38F, NULL);
    shapes[5] = vcn_shape_hull(rock, NULL);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        outlines[kind] = shapes[kind].hull ? rock : outline_of(&shapes[kind]);
}

simulation create_pile(uint32_t count) {
    if (!terrain) {
        create_terrain();
        create_shapes();
    }
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_heightfield(terrain, NULL), 0, (vec){-BASIN_RADIUS, 0, -BASIN_RADIUS}, UPRIGHT);
    restart_random();
    for (uint32_t i = 0; i < count; i++) {
        float rotation[4], length = 0;
        for (int k = 0; k < 4; k++) {
            rotation[k] = (float)random_between(-1, 1);
            length += rotation[k] * rotation[k];
        }
        for (int k = 0; k < 4; k++)
            rotation[k] /= sqrtf(length);
        uint32_t layer = i / PER_LAYER, row = i / 4 % 4;
        vec place = {1.2F * ((float)(i % 4) - 1.5F), 1.5F + 1.2F * (float)layer, 1.2F * ((float)row - 1.5F)};
        add_body(&sim, shapes[i % KIND_COUNT], 1, place, rotation);
    }
    check(vcn_scene_flush(sim.scene, &error));
    return sim;
}

static void paint_terrain(void) {
    uint32_t pixel = page_color("ground");
    vcn_heightfield_triangle triangle;
    for (uint32_t number = 0; vcn_heightfield_get_triangle(terrain, number, &triangle); number++) {
        for (int corner = 0; corner < 3; corner++) {
            triangle.corners[corner][0] -= BASIN_RADIUS;
            triangle.corners[corner][2] -= BASIN_RADIUS;
        }
        paint_front(triangle.corners[0], pixel);
    }
}

void paint_pile(const simulation *sim, uint32_t picked) {
    for (uint32_t id = TERRAIN_ID + 1; id < sim->body_count; id++) {
        const body *one = &sim->bodies[id];
        vcn_mesh_data data = vcn_hull_get_data(outlines[(id - 1) % KIND_COUNT]);
        const uint32_t *indices = data.indices;
        uint32_t pixel = page_color(id == picked ? "found" : COLORS[(id - 1) % KIND_COUNT]);
        for (size_t i = 0; i < data.triangle_count; i++) {
            float corners[3][3];
            for (size_t k = 0; k < 3; k++) {
                vec at = plus(one->position, 1,
                              rotated(one->rotation, 1, vec_of(data.positions + 3 * indices[3 * i + k])));
                corners[k][0] = at.x, corners[k][1] = at.y, corners[k][2] = at.z;
            }
            paint_front(corners[0], pixel);
        }
    }
    paint_terrain();
}
