#include "mpi/scene.h"

#include <math.h>
#include <stdlib.h>

static double draw(random_scene *scene, double low, double high) {
    double value = random_between(&scene->random, low, high);
    return scene->spacing > 0 ? scene->spacing * round(value / scene->spacing) : value;
}

// Mostly alike, but some are points, some are large, and the first may span everything.
static void size_body(random_scene *scene, scene_body *body) {
    bool is_giant = body == scene->bodies && random_one_in(&scene->random, 2);
    double scale = random_one_in(&scene->random, 20) ? 4 : random_one_in(&scene->random, 20) ? 0 : 1;
    double radius = is_giant ? scene->side : scale * draw(scene, 0.1, 0.6);
    body->radius = scene->has_radii ? radius : 0;
    for (int c = 0; c < 3; c++) {
        double half = radius * (random_one_in(&scene->random, 3) ? 2 : 1);
        body->box.min[c] = (float)(body->position[c] - half);
        body->box.max[c] = (float)(body->position[c] + half);
    }
}

static void place_body(random_scene *scene, scene_body *body) {
    for (int c = 0; c < 3; c++)
        body->position[c] = scene->offset + draw(scene, 0, scene->side);
    for (int axis = 0; axis < 3 && scene->is_unwrapped; axis++) {
        double cells = (double)random_below(&scene->random, 41) - 20;
        for (int c = 0; c < 3 && scene->cell.is_periodic[axis]; c++)
            body->position[c] += cells * scene->cell.vectors[axis][c];
    }
    for (int c = 0; c < 3 && scene->has_outliers && !scene->has_cell; c++)
        if (random_one_in(&scene->random, 50))
            body->position[c] = draw(scene, -1, 1) * (scene->options.kind == VCN_MPI_BOXES ? 3e38 : 9e99);
    if (scene->options.dimensions == 2)
        body->position[2] = 0;
    size_body(scene, body);
}

static void give_options(random_scene *scene, scene_body *body) {
    body->options = (vcn_body_options){0};
    if (!scene->has_options)
        return;
    body->options.is_static = random_one_in(&scene->random, 4);
    body->options.group = (uint32_t)random_below(&scene->random, 4);
    body->options.layers = random_below(&scene->random, 4) << 40;
    body->options.ignored_layers = random_below(&scene->random, 2) << 40;
}

static void make_cell(random_scene *scene) {
    bool is_tilted = random_one_in(&scene->random, 2);
    int dimensions = (int)scene->options.dimensions;
    for (int axis = 0; axis < dimensions; axis++) {
        scene->cell.is_periodic[axis] = !random_one_in(&scene->random, 5);
        scene->cell.origin[axis] = scene->offset + draw(scene, -1, 1);
        for (int c = 0; c < dimensions && is_tilted; c++)
            scene->cell.vectors[axis][c] = draw(scene, -0.3, 0.3) * scene->side;
        scene->cell.vectors[axis][axis] = random_one_in(&scene->random, 6) ? -scene->side : scene->side;
    }
}

void make_scene(random_scene *scene, uint64_t seed) {
    *scene = (random_scene){.random = {seed}};
    rng *random = &scene->random;
    vcn_mpi_domain_options *options = &scene->options;
    bool are_particles = seed % 2 == 1;
    options->kind = are_particles ? VCN_MPI_PARTICLES : VCN_MPI_BOXES;
    options->dimensions = are_particles && random_one_in(random, 4) ? 2 : 3;
    options->skin = random_one_in(random, 5) ? 0 : 0.3;
    options->has_events = !random_one_in(random, 4);
    options->simd = (vcn_simd)random_below(random, VCN_SIMD_AVX512 + 1);
    scene->has_radii = !are_particles || random_one_in(random, 2);
    if (are_particles && (!scene->has_radii || random_one_in(random, 2)))
        options->cutoff = 1.2;
    scene->has_options = !are_particles && random_one_in(random, 2);
    scene->spacing = random_one_in(random, 3) ? 0.3 : 0;
    scene->offset = random_one_in(random, 4) ? 1e4 : 0;
    // A tiny scene has empty ranks, and a cell that is narrower than the cutoff.
    bool is_tiny = random_one_in(random, 4);
    scene->slot_count = is_tiny ? 1 + random_below(random, 6) : 100 + random_below(random, MOST_SLOTS - 100);
    scene->side = is_tiny ? 0.9 : options->dimensions == 2 ? 18 : 7.2;
    scene->has_cell = are_particles && !random_one_in(random, 5);
    scene->is_unwrapped = random_one_in(random, 3);
    scene->has_outliers = random_one_in(random, 4);
    if (scene->has_cell)
        make_cell(scene);
    // Ids differ only in their high bits, or run past the greatest to 0.
    uint64_t id_step = random_one_in(random, 2) ? 1 : (UINT64_C(1) << 55) + random_below(random, 2);
    for (size_t slot = 0; slot < scene->slot_count; slot++) {
        scene_body *body = &scene->bodies[slot];
        body->id = (slot - 1) * id_step;
        body->exists = !random_one_in(random, 8);
        place_body(scene, body);
        give_options(scene, body);
    }
}

static void move_body(scene_body *body, size_t axis, double length) {
    body->position[axis] += length;
    body->box.min[axis] += (float)length;
    body->box.max[axis] += (float)length;
}

void drift_scene(random_scene *scene) {
    for (size_t slot = 0; slot < scene->slot_count; slot++)
        move_body(&scene->bodies[slot], 0, slot % 2 ? 0.14 : -0.14);
}

void nudge_scene(random_scene *scene) {
    for (scene_body *body = scene->bodies; body < scene->bodies + scene->slot_count; body++) {
        if (random_one_in(&scene->random, 2))
            continue;
        for (unsigned c = 0; c < scene->options.dimensions; c++)
            move_body(body, c, random_between(&scene->random, -0.03, 0.03));
        if (scene->has_radii)
            body->radius += random_between(&scene->random, 0, 0.03);
    }
}

void deform_scene(random_scene *scene) {
    // Along x, in proportion to x or to y.
    size_t by = random_below(&scene->random, 2);
    double strain = random_between(&scene->random, -1, 1) * (random_one_in(&scene->random, 2) ? 0.2 : 0.02);
    double move = random_one_in(&scene->random, 2) ? 0 : random_between(&scene->random, -1, 1);
    bool go_along = !random_one_in(&scene->random, 4);
    for (scene_body *body = scene->bodies; body < scene->bodies + scene->slot_count && go_along; body++)
        body->position[0] += move + strain * (body->position[by] - scene->cell.origin[by]);
    scene->cell.origin[0] += move;
    for (int axis = 0; axis < 3; axis++)
        scene->cell.vectors[axis][0] += strain * scene->cell.vectors[axis][by];
}

void upset_scene(random_scene *scene) {
    size_t change = random_below(&scene->random, 5);
    size_t odds = random_one_in(&scene->random, 2) ? 3 : scene->slot_count;
    if (change == 0 && scene->has_cell) {
        scene->cell.is_periodic[0] = !scene->cell.is_periodic[0];
        return;
    }
    for (scene_body *body = scene->bodies; body < scene->bodies + scene->slot_count; body++) {
        if (!random_one_in(&scene->random, odds))
            continue;
        if (change <= 1 && scene->has_options)
            give_options(scene, body);
        else if (change == 2)
            size_body(scene, body);
        else if (change == 3)
            place_body(scene, body);
        else
            body->exists = !body->exists;
    }
}

size_t slot_of(const random_scene *scene, uint64_t id) {
    size_t slot = scene->slot_count > 1 ? (size_t)((id - scene->bodies[0].id) / -scene->bodies[0].id) : 0;
    require(slot < scene->slot_count && scene->bodies[slot].id == id);
    return slot;
}

scene_pair ordered_pair(uint64_t a, uint64_t b, const int32_t shift[3]) {
    return a <= b ? (scene_pair){a, b, {shift[0], shift[1], shift[2]}, 0}
                  : (scene_pair){b, a, {-shift[0], -shift[1], -shift[2]}, 0};
}

static int order_pairs(const void *left, const void *right) {
    const scene_pair *p = left;
    const scene_pair *q = right;
    if (p->a != q->a || p->b != q->b)
        return p->a < q->a || (p->a == q->a && p->b < q->b) ? -1 : 1;
    int c = p->shift[0] != q->shift[0] ? 0 : p->shift[1] != q->shift[1] ? 1 : 2;
    return p->shift[c] - q->shift[c];
}

void sort_pairs(pair_list list) {
    qsort(list.items, list.count, sizeof *list.items, order_pairs);
}

static pair_list pairs_of_world(const scene_body *bodies, size_t count) {
    vcn_world *world;
    require_ok(vcn_world_create(NULL, &world, NULL));
    for (uint32_t i = 0; i < count; i++)
        require_ok(vcn_world_add(world, &i, &bodies[i].box, 1, &bodies[i].options, NULL));
    require_ok(vcn_world_update(world, NULL));
    vcn_pairs pairs = vcn_world_pairs(world);
    pair_list list = {allocate_array(pairs.count, sizeof(scene_pair)), pairs.count};
    for (size_t i = 0; i < pairs.count; i++)
        list.items[i] =
            ordered_pair(bodies[pairs.items[i].a].id, bodies[pairs.items[i].b].id, (int32_t[3]){0});
    vcn_world_destroy(world);
    return list;
}

static pair_list pairs_of_list(const random_scene *scene, const scene_body *bodies, size_t count) {
    vcn_neighbor_list_options options = {.cutoff = scene->options.cutoff,
                                         .dimensions = scene->options.dimensions};
    vcn_particles particles = {.count = count,
                               .positions = bodies->position,
                               .stride = sizeof *bodies,
                               .radii = &bodies->radius,
                               .radius_stride = sizeof *bodies};
    vcn_neighbor_list *neighbors;
    require_ok(vcn_neighbor_list_create(&options, &neighbors, NULL));
    require_ok(vcn_neighbor_list_update(neighbors, &particles, &scene->cell, NULL));
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(neighbors);
    int32_t *shifts = allocate_array(rows.pair_count, 3 * sizeof *shifts);
    require_ok(vcn_neighbor_list_read(neighbors, 0, count, shifts, NULL, NULL, rows.pair_count));
    pair_list list = {allocate_array(rows.pair_count, sizeof(scene_pair)), rows.pair_count};
    for (size_t a = 0; a < count; a++)
        for (size_t i = rows.offsets[a]; i < rows.offsets[a + 1]; i++)
            list.items[i] = ordered_pair(bodies[a].id, bodies[rows.neighbors[i]].id, shifts + 3 * i);
    free(shifts);
    vcn_neighbor_list_destroy(neighbors);
    return list;
}

pair_list pairs_on_one_machine(const random_scene *scene) {
    scene_body *bodies = allocate_array(MOST_SLOTS, sizeof *bodies);
    size_t count = 0;
    for (size_t slot = 0; slot < scene->slot_count; slot++)
        if (scene->bodies[slot].exists)
            bodies[count++] = scene->bodies[slot];
    pair_list list = scene->options.kind == VCN_MPI_BOXES ? pairs_of_world(bodies, count)
                                                          : pairs_of_list(scene, bodies, count);
    free(bodies);
    sort_pairs(list);
    return list;
}
