// Chains and other flat ground: no ghost corners, one side, rays, scenes, saving, and what is refused.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/flat.h"
#include "support/counting_allocator.h"

enum { TILES = 24 };

typedef enum ground_kind {
    ONE_CHAIN,
    TWO_CHAINS,
    TILE_ROWS,
    CHAIN_AND_TILES,
    FLAT_MESH,
    GROUND_KINDS
} ground_kind;

// A floor at y = 0 from x = -6 to 6, in pieces of 0.5. The shape on it has the id MOVER.
typedef struct floor_scene {
    vcn_scene *scene;
    vcn_chain *chains[2];
    vcn_mesh *mesh;
} floor_scene;

enum { MOVER = 2 * TILES };

static vcn_chain *floor_chain(int first, int count) {
    float points[TILES + 1][2] = {{0}};
    for (int i = 0; i <= count; i++)
        points[i][0] = 6 - 0.5F * (float)(first + i);
    vcn_chain *chain;
    require_ok(vcn_chain_create(points[0], 0, (size_t)count + 1, NULL, &chain, NULL));
    return chain;
}

static vcn_mesh *floor_mesh(void) {
    static const int CORNERS[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    float points[12 * TILES][3] = {{0}};
    for (int i = 0; i < 12 * TILES; i++) {
        int column = i / 12 + CORNERS[i % 6][0], row = i / 6 % 2 + CORNERS[i % 6][1];
        points[i][0] = 0.5F * (float)column - 6;
        points[i][1] = -0.25F * (float)row;
    }
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create(&(vcn_mesh_data){.positions = points[0],
                                                .vertex_count = COUNT_OF(points),
                                                .triangle_count = COUNT_OF(points) / 3},
                               NULL, &mesh, NULL));
    return mesh;
}

static floor_scene make_floor(ground_kind kind, vcn_shape mover) {
    floor_scene floor = {0};
    vcn_shape shapes[2 * TILES];
    size_t count = 0;
    for (int i = 0; i < (kind == TWO_CHAINS ? 2 : kind == ONE_CHAIN || kind == CHAIN_AND_TILES); i++) {
        floor.chains[i] = floor_chain(i * TILES / 2, kind == ONE_CHAIN ? TILES : TILES / 2);
        shapes[count++] = vcn_shape_chain(floor.chains[i], NULL);
    }
    for (int i = 0; i < (kind == TILE_ROWS ? 2 * TILES : kind == CHAIN_AND_TILES ? TILES : 0); i++) {
        int column = i / 2;
        vcn_transform place = vcn_transform_2d(0.5F * (float)column - 5.75F, i % 2 ? -0.375F : -0.125F, 1, 0);
        shapes[count++] = vcn_shape_rectangle(0.25F, 0.125F, &place);
    }
    if (kind == FLAT_MESH) {
        floor.mesh = floor_mesh();
        shapes[count++] = vcn_shape_mesh(floor.mesh, NULL);
    }
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = 0.02F, .keeps_manifolds = true}, &floor.scene, NULL));
    require_ok(vcn_scene_add(floor.scene, NULL, shapes, count, &(vcn_body_options){.is_static = true}, NULL));
    require_ok(
        vcn_scene_add(floor.scene, &(uint32_t){MOVER}, &mover, 1, &(vcn_body_options){.group = 1}, NULL));
    return floor;
}

static void free_floor(floor_scene *floor) {
    vcn_scene_destroy(floor->scene);
    vcn_chain_destroy(floor->chains[0]);
    vcn_chain_destroy(floor->chains[1]);
    vcn_mesh_destroy(floor->mesh);
}

static vcn_manifolds move_to(vcn_scene *scene, vcn_shape *mover, float x, float y) {
    mover->transform = vcn_transform_2d(x, y, 1, 0);
    require_ok(vcn_scene_move(scene, &(uint32_t){MOVER}, &mover->transform, 1, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    return vcn_scene_manifolds(scene);
}

static const vcn_filter NOT_THE_MOVER = {.skip_group = 1};

static bool is_stopped(const vcn_scene *scene, vcn_shape shape, float x, float y, float skin,
                       vcn_contact *contact) {
    bool result;
    require_ok(vcn_scene_sweep(scene, &(vcn_sweep){.shape = shape, .motion = {x, y}, .skin = skin},
                               &NOT_THE_MOVER, contact, &result));
    return result;
}

// Each reaches 0.5 below its position.
static vcn_shape mover_number(int number) {
    vcn_shape shape = number == 0 ? vcn_shape_circle(0.5F, NULL)
                      : number == 1
                          ? vcn_shape_segment((float[]){0, -0.25F}, (float[]){0, 0.25F}, 0.25F, NULL)
                          : vcn_shape_rectangle(0.625F, number == 2 ? 0.5F : 0.375F, NULL);
    shape.radius = number == 3 ? 0.125F : shape.radius;
    return shape;
}

static void require_level(vcn_manifolds found, float depth) {
    float deepest = -INFINITY;
    for (const vcn_manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        require(manifold->normal[1] > 0.9998F && manifold->normal[2] == 0 && manifold->point_count <= 2);
        for (uint32_t i = 0; i < manifold->point_count; i++)
            deepest = fmaxf(deepest, manifold->points[i].depth);
    }
    require(fabsf(deepest - depth) < 1e-4F);
}

static void slide(ground_kind kind, vcn_shape mover, float depth) {
    floor_scene floor = make_floor(kind, mover);
    for (int step = -60; step < 60; step++) {
        set_context(CONTEXT_STEP, "depth %g, step %d", (double)depth, step);
        require_level(
            move_to(floor.scene, &mover, 0.0125F * (float)step + 0.001F * (float)(step % 2), 0.5F - depth),
            depth);
        vcn_contact contacts[16];
        size_t count;
        require_ok(vcn_scene_contacts(floor.scene, &mover, 0.02F, &NOT_THE_MOVER, contacts, 16, &count));
        require(count > 0 && fabsf(contacts[0].depth - depth) < 1e-4F);
        for (size_t i = 0; i < count; i++)
            require(contacts[i].normal[1] > 0.9998F);
        for (int skin = 0; skin < 2 && depth <= 0; skin++) {
            require(
                !is_stopped(floor.scene, mover, step % 3 ? 3.0F : -3.0F, 0, 0.02F * (float)skin, contacts));
            require(is_stopped(floor.scene, mover, 3, -0.5F, 0.02F * (float)skin, contacts));
            require(contacts[0].normal[1] > 0.9998F);
        }
    }
    free_floor(&floor);
}

TEST(shapes_slide_over_the_seams_of_any_flat_floor) {
    static const float DEPTHS[] = {-0.01F, 0, 0.01F, 0.2F};
    for (ground_kind kind = 0; kind < GROUND_KINDS; kind++) {
        for (int i = 0; i < 16; i++) {
            set_context(CONTEXT_ROUND, "ground %d, mover %d", (int)kind, i / 4);
            slide(kind, mover_number(i / 4), DEPTHS[i % 4]);
        }
    }
}

TEST(a_box_with_thickness_slides_over_a_chain_too) {
    slide(ONE_CHAIN, vcn_shape_box((float[]){0.625F, 0.5F, 0.5F}, NULL), 0.01F);
    slide(ONE_CHAIN, vcn_shape_box((float[]){0.625F, 0.5F, 0.5F}, NULL), 0);
}

TEST(a_chain_holds_from_its_front_only) {
    for (int number = 0; number < 4; number++) {
        vcn_shape mover = mover_number(number);
        floor_scene floor = make_floor(ONE_CHAIN, mover);
        vcn_contact contact;
        require(move_to(floor.scene, &mover, 0, -2).count == 0 &&
                !is_stopped(floor.scene, mover, 1, 4, 0.01F, &contact));
        for (int step = 0; step < 3; step++) {
            require(move_to(floor.scene, &mover, 0, -0.2F + 1e-6F * (float)step).count == 0);
            require(vcn_scene_pairs(floor.scene).count == 1);
        }
        require(!is_stopped(floor.scene, mover, 0, 1, 0, &contact) &&
                !is_stopped(floor.scene, mover, 0, -1, 0, &contact));
        require_level(move_to(floor.scene, &mover, 0, 0.2F), 0.3F);
        require(!is_stopped(floor.scene, mover, 0, 1, 0, &contact));
        require(is_stopped(floor.scene, mover, 0, -1, 0, &contact) && contact.t == 0 &&
                fabsf(contact.depth - 0.3F) < 1e-6F);
        move_to(floor.scene, &mover, 0.2F, 2.5F);
        require(is_stopped(floor.scene, mover, 0, -4, 0, &contact) && contact.t == 0.5F &&
                contact.normal[1] == 1);
        free_floor(&floor);
    }
}

static void walk(vcn_character *hero, const vcn_scene *scene, float x, float y) {
    require_ok(vcn_character_move(hero, scene, (float[]){x, y, 0}, &NOT_THE_MOVER, NULL));
    require(hero->position[2] == 0 && !hero->report.is_stuck && !hero->report.hit_wall);
}

TEST(a_character_gets_out_of_any_flat_floor_walks_on_it_and_jumps_through_a_chain) {
    for (int i = 0; i < 4 * GROUND_KINDS; i++) {
        set_context(CONTEXT_ROUND, "ground %d, mover %d", i / 4, i % 4);
        vcn_shape body = mover_number(i % 4);
        floor_scene floor = make_floor((ground_kind)(i / 4), body);
        require_ok(vcn_scene_update(floor.scene, NULL));
        vcn_character hero = vcn_character_make(&body, (float[]){-2.1F, 0.4F, 0}, NULL);
        for (int step = 0; step < 40; step++) {
            walk(&hero, floor.scene, step ? 0.11F : 0, -0.1F);
            require(hero.report.footing == VCN_FOOTING_GROUND &&
                    fabsf(hero.position[1] - 0.5F - hero.skin) < 1e-4F);
        }
        require(fabsf(hero.position[0] - 2.19F) < 1e-3F);
        hero.position[1] = -1;
        for (int step = 1; step <= 20 && i / 4 == ONE_CHAIN; step++) {
            walk(&hero, floor.scene, 0, 0.11F);
            require(fabsf(hero.position[1] + 1 - 0.11F * (float)step) < 0.01F);
        }
        free_floor(&floor);
    }
}

TEST(a_compound_of_flat_shapes_rests_on_any_flat_floor) {
    const vcn_transform places[] = {vcn_transform_2d(-1, 0, 1, 0), vcn_transform_2d(1, 0, 0, 1)};
    const vcn_shape children[] = {vcn_shape_circle(0.5F, &places[0]),
                                  vcn_shape_rectangle(0.5F, 0.3F, &places[1])};
    vcn_compound *compound;
    require_ok(vcn_compound_create(children, 2, NULL, &compound, NULL));
    for (ground_kind kind = 0; kind < GROUND_KINDS; kind++) {
        vcn_shape mover = vcn_shape_compound(compound, NULL);
        floor_scene floor = make_floor(kind, mover);
        for (int step = 0; step < 100; step++) {
            set_context(CONTEXT_ROUND, "ground %d, step %d", (int)kind, step);
            require_level(move_to(floor.scene, &mover, 0.026F * (float)step - 1.3F, 0.49F), 0.01F);
        }
        free_floor(&floor);
    }
    vcn_compound_destroy(compound);
}

TEST(a_chain_in_a_compound_keeps_its_front_and_its_segments) {
    vcn_chain *chain = floor_chain(0, TILES);
    vcn_transform below = vcn_transform_2d(0, -9, -1, 0);
    const vcn_shape children[] = {vcn_shape_chain(chain, &below), vcn_shape_chain(chain, NULL)};
    vcn_compound *compound;
    require_ok(vcn_compound_create(children, 2, NULL, &compound, NULL));
    vcn_shape level = vcn_shape_compound(compound, NULL), mover = mover_number(2);
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &level, 1, NULL, NULL));
    require_ok(vcn_scene_add(scene, &(uint32_t){MOVER}, &mover, 1, &(vcn_body_options){.group = 1}, NULL));
    require_level(move_to(scene, &mover, 0.1F, 0.4F), 0.1F);
    for (int step = 0; step < 3; step++)
        require(move_to(scene, &mover, 0.1F, -0.4F + 1e-6F * (float)step).count == 0 &&
                vcn_scene_pairs(scene).count == 1);
    vcn_contact contact;
    require(!is_stopped(scene, mover, 0, 3, 0, &contact));
    move_to(scene, &mover, 0.1F, 2.5F);
    require(is_stopped(scene, mover, 0, -4, 0, &contact) && contact.t == 0.5F && contact.normal[1] == 1);
    vcn_surface_hit hits[2];
    size_t counts[2];
    require_ok(vcn_scene_cast_ray(scene, &(vcn_ray){{5.3F, 1, 0}, {0, -1, 0}, 0, 99}, NULL, &hits[0], 1,
                                  &counts[0]));
    require_ok(vcn_scene_nearest(scene, &(vcn_ball){{5.3F, 1, 0}, 99}, NULL, &hits[1], 1, &counts[1]));
    for (int i = 0; i < 2; i++)
        require(counts[i] == 1 && hits[i].triangle == TILES + 1 && hits[i].normal[1] == 1 &&
                hits[i].side == VCN_SIDE_FRONT);
    vcn_scene_destroy(scene);
    vcn_compound_destroy(compound);
    vcn_chain_destroy(chain);
}

static bool name_chain(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    *name = 7;
    return kind == VCN_SHAPE_CHAIN && geometry == context;
}

static const void *find_chain(void *context, vcn_shape_kind kind, uint64_t name) {
    return kind == VCN_SHAPE_CHAIN && name == 7 ? context : NULL;
}

static void reload(floor_scene *floor) {
    vcn_geometry_names names = {.name = name_chain, .find = find_chain, .context = floor->chains[0]};
    unsigned char bytes[4096];
    size_t size;
    uint64_t hash = vcn_scene_hash(floor->scene, &names);
    require_ok(vcn_scene_save(floor->scene, &names, bytes, sizeof bytes, &size, NULL));
    vcn_scene_destroy(floor->scene);
    require_ok(vcn_scene_load(bytes, size, &names, NULL, &floor->scene, NULL));
    vcn_shape shape;
    require_ok(vcn_scene_get_body(floor->scene, 0, &shape, NULL));
    require(vcn_scene_hash(floor->scene, &names) == hash && shape.kind == VCN_SHAPE_CHAIN &&
            shape.chain == floor->chains[0]);
}

TEST(impulses_are_carried_over_the_joints_and_through_saving) {
    vcn_shape mover = mover_number(2);
    floor_scene floor = make_floor(ONE_CHAIN, mover);
    for (int step = 0; step < 100; step++) {
        vcn_manifolds found = move_to(floor.scene, &mover, 0.075F * (float)step - 4, 0.49F);
        require(found.count == 1 && found.items->point_count == 2 && found.items->triangles[0] < TILES);
        for (vcn_manifold_point *point = found.items->points; point < found.items->points + 2; point++) {
            float side = point->point[0] < mover.transform.rows[0][3] ? -1.0F : 1.0F;
            require(point->carried[0] == side * (float)step);
            point->carried[0] += side;
        }
        reload(&floor);
    }
    move_to(floor.scene, &mover, 0, -0.2F);
    reload(&floor);
    require(vcn_scene_pairs(floor.scene).count == 1 && vcn_scene_manifolds(floor.scene).count == 0);
    free_floor(&floor);
}

// A convex polygon, as a loop or a fan of triangles with each side in three parts.
typedef struct island {
    flat_shape oracle;
    vcn_shape shape;
    vcn_chain *chain;
    vcn_mesh *mesh;
} island;

static island random_island(rng *random, const flat_plane *plane, double size, bool is_mesh) {
    island made = {.oracle.count = 3 + random_below(random, 6)};
    double mirror = random_one_in(random, 2) ? -1 : 1;
    size_t count = 3 * made.oracle.count;
    float points[3 * FLAT_CORNERS + 1][3] = {{0}};
    uint32_t indices[3 * FLAT_CORNERS][3];
    for (size_t i = 0; i < made.oracle.count; i++) {
        double angle = 6.283 * ((double)i + random_between(random, 0, 0.3)) / (double)made.oracle.count;
        made.oracle.corners[i][0] = 3 * size * cos(angle) * mirror;
        made.oracle.corners[i][1] = 3 * size * sin(angle);
    }
    for (size_t i = 0; i < count; i++) {
        const double *from = made.oracle.corners[i / 3],
                     *to = made.oracle.corners[(i / 3 + 1) % made.oracle.count];
        for (int axis = 0; axis < 2; axis++)
            points[i][axis] =
                (float)((from[axis] + (to[axis] - from[axis]) * (double)(i % 3) / 3) * (axis ? 1 : mirror));
        memcpy(indices[i], (uint32_t[]){(uint32_t)i, (uint32_t)((i + 1) % count), (uint32_t)count},
               sizeof *indices);
    }
    vcn_transform place = {0};
    for (int i = 0; i < 12; i++)
        place.rows[i / 4][i % 4] =
            (float)(i % 4 == 3 ? plane->origin[i / 4] : plane->axes[i % 4][i / 4] * (i % 4 ? 1 : mirror));
    vcn_mesh_data fan = {
        .positions = points[0], .vertex_count = count + 1, .indices = indices, .triangle_count = count};
    require_ok(is_mesh ? vcn_mesh_create(&fan, NULL, &made.mesh, NULL)
                       : vcn_chain_create(points[0], sizeof *points, count,
                                          &(vcn_chain_options){.is_loop = true}, &made.chain, NULL));
    made.shape = is_mesh ? vcn_shape_mesh(made.mesh, &place) : vcn_shape_chain(made.chain, &place);
    return made;
}

// The shape is put just off the island, or a little way into it.
static void require_contact(rng *random, const flat_plane *plane, const island *land, flat_shape flat,
                            double size) {
    double angle = random_between(random, 0, 6.283), goal = size * random_between(random, -0.02, 0.05),
           far = 9 * size;
    flat_shape moved = flat;
    for (int halvings = 1; halvings <= 16; halvings++) {
        double step = ldexp(9 * size, -halvings);
        moved = flat_shifted(flat, far * cos(angle), far * sin(angle));
        far += flat_distance(&land->oracle, &moved) > goal ? -step : step;
    }
    moved = flat_shifted(flat, far * cos(angle), far * sin(angle));
    float shift[3];
    flat_direction(plane, far * cos(angle), far * sin(angle), shift);
    for (int axis = 0; axis < 3; axis++)
        moved.shape.transform.rows[axis][3] += shift[axis];
    double distance = flat_distance(&land->oracle, &moved), deepest = -INFINITY;
    if (fabs(distance - goal) > 0.01 * size) // Its line misses the island.
        return;
    vcn_manifold found[VCN_MAX_MANIFOLDS];
    size_t count;
    require_ok(vcn_shape_manifolds(&land->shape, &moved.shape, (float)(0.1 * size), NULL, found,
                                   COUNT_OF(found), &count, NULL));
    for (size_t i = 0; i < count; i++) {
        require(found[i].point_count <= 2 && found[i].triangles[0] < 3 * land->oracle.count);
        for (uint32_t k = 0; k < found[i].point_count; k++)
            deepest = fmax(deepest, found[i].points[k].depth);
    }
    set_context(CONTEXT_STEP, "kinds %d and %d, %zu corners: depth %g in %zu manifolds at a distance of %g",
                land->shape.kind, flat.shape.kind, flat.count, deepest / size, count, distance / size);
    require(deepest >= -distance - 1e-3 * size && deepest <= -distance + (distance > 0 ? 1e-3 : 0.05) * size);
}

static void require_crossings(rng *random, const flat_plane *plane, const island *land, double size) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &land->shape, 1, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    // Some go through a joint, and along the edges within a fan.
    double angle = random_between(random, 0, 6.283);
    const double *corner = land->oracle.corners[0];
    bool is_aimed = random_one_in(random, 2);
    double x = is_aimed ? 2 * corner[0] : 6 * size * cos(angle),
           y = is_aimed ? 2 * corner[1] : 6 * size * sin(angle);
    vcn_ray ray = {.max_t = INFINITY};
    flat_point(plane, x, y, ray.origin);
    flat_direction(plane, -x, -y, ray.direction);
    vcn_surface_hit hits[4];
    size_t count;
    require_ok(vcn_scene_cast_ray(scene, &ray, NULL, hits, 4, &count));
    require(count == 2 && hits[0].side == VCN_SIDE_FRONT && hits[1].side == VCN_SIDE_BACK);
    for (size_t i = 0; i < count; i++) {
        double normal[3];
        in_plane(plane, hits[i].normal, false, normal);
        flat_shape dot = flat_dot((double[]){x * (1 - hits[i].distance), y * (1 - hits[i].distance)});
        require(fabs(flat_separation(&land->oracle, &dot, normal[0], normal[1])) < 1e-4 * size);
    }
    vcn_ball reach = {{ray.origin[0], ray.origin[1], ray.origin[2]}, INFINITY};
    flat_shape start = flat_dot((double[]){x, y});
    require_ok(vcn_scene_nearest(scene, &reach, NULL, hits, 1, &count));
    require(count == 1 && fabs(hits[0].distance - flat_distance(&land->oracle, &start)) < 1e-4 * size);
    vcn_scene_destroy(scene);
}

static void play_island(uint64_t seed) {
    rng random = {seed};
    double size = ldexp(1, 20 * (int)random_below(&random, 3) - 20);
    bool is_mesh = random_one_in(&random, 3);
    flat_plane plane = is_mesh || random_one_in(&random, 2) ? level_plane(size) : slanted_plane(&random);
    island land = random_island(&random, &plane, size, is_mesh);
    flat_shape flat = random_flat_shape(&random, &plane, size);
    // The middle of a thin shape would be behind the chain.
    flat.radius = flat.shape.radius =
        fmaxf(flat.shape.radius, flat.count == 4 && flat.shape.half_size[1] > 0 ? 0 : (float)(0.1 * size));
    require_contact(&random, &plane, &land, flat, size);
    require_crossings(&random, &plane, &land, size);
    vcn_hull_destroy(flat.hull);
    vcn_chain_destroy(land.chain);
    vcn_mesh_destroy(land.mesh);
}

TEST(a_loop_or_a_fan_acts_as_the_polygon_that_it_outlines) {
    run_rounds(2000, play_island);
}

// The same hills as a chain, a filled mesh or a polygon for each segment.
typedef struct hills {
    floor_scene floor;
    vcn_hull *tiles[TILES];
} hills;

static hills random_hills(rng *random, ground_kind kind) {
    hills made = {0};
    float points[TILES + 1][2][3] = {{{0}}}; // The top and the bottom.
    uint32_t indices[TILES][6];
    double roughness = random_one_in(random, 2) ? 0.02 : 0.5;
    for (uint32_t i = 0; i <= TILES; i++) {
        points[i][0][0] = points[i][1][0] = 6 - 0.5F * (float)i;
        points[i][0][1] = (float)random_between(random, -roughness, roughness) / 2;
        points[i][1][1] = -3;
    }
    vcn_shape shapes[TILES];
    for (uint32_t i = 0; i < TILES; i++) {
        memcpy(indices[i], (uint32_t[]){2 * i, 2 * i + 2, 2 * i + 1, 2 * i + 1, 2 * i + 2, 2 * i + 3},
               sizeof *indices);
        require_ok(vcn_hull_create(points[i][0], 0, 4, NULL, &made.tiles[i], NULL));
        shapes[i] = vcn_shape_hull(made.tiles[i], NULL);
    }
    vcn_mesh_data data = {.positions = points[0][0],
                          .vertex_count = 2 * COUNT_OF(points),
                          .indices = indices,
                          .triangle_count = 2 * COUNT_OF(indices)};
    require_ok(vcn_mesh_create(&data, NULL, &made.floor.mesh, NULL));
    require_ok(vcn_chain_create(points[0][0], sizeof *points, TILES + 1, NULL, &made.floor.chains[0], NULL));
    if (kind != TILE_ROWS)
        shapes[0] = kind == FLAT_MESH ? vcn_shape_mesh(made.floor.mesh, NULL)
                                      : vcn_shape_chain(made.floor.chains[0], NULL);
    require_ok(vcn_scene_create(NULL, &made.floor.scene, NULL));
    require_ok(vcn_scene_add(made.floor.scene, NULL, shapes, kind == TILE_ROWS ? TILES : 1, NULL, NULL));
    require_ok(vcn_scene_update(made.floor.scene, NULL));
    return made;
}

static void play_hills(uint64_t seed) {
    static const ground_kind KINDS[] = {ONE_CHAIN, FLAT_MESH, TILE_ROWS};
    rng random = {seed};
    hills land = random_hills(&random, KINDS[seed % 3]);
    flat_plane plane = level_plane(0);
    for (int i = 0; i < 20; i++) {
        flat_shape flat = random_flat_shape(&random, &plane, 1);
        vcn_shape shape = flat.shape;
        shape.radius = fmaxf(shape.radius, flat.count == 4 && shape.half_size[1] > 0 ? 0 : 0.05F);
        shape.transform.rows[1][3] = 4;
        vcn_contact contacts[64];
        require(is_stopped(land.floor.scene, shape, 0, -8, 0, contacts) && contacts->normal[1] > 0);
        float depth = 0.02F * contacts->normal[1];
        shape.transform.rows[1][3] -= 8 * contacts->t + 0.02F;
        size_t count;
        require_ok(
            vcn_scene_contacts(land.floor.scene, &shape, 0.02F, NULL, contacts, COUNT_OF(contacts), &count));
        set_context(CONTEXT_STEP, "shape %d of %zu corners, radius %g: %zu contacts, %g deep", i, flat.count,
                    (double)shape.radius, count, (double)contacts->depth);
        require(count > 0 && contacts->depth > 0.5F * depth && contacts->depth < 0.03F);
        for (size_t k = 0; k < count; k++)
            require(contacts[k].normal[1] > 0.7F && contacts[k].normal[2] == 0);
        vcn_hull_destroy(flat.hull);
    }
    free_floor(&land.floor);
    for (int i = 0; i < TILES; i++)
        vcn_hull_destroy(land.tiles[i]);
}

TEST(a_shape_that_is_dropped_into_hills_gets_only_their_normals_and_its_depth) {
    run_rounds(300, play_hills);
}

TEST(a_closest_point_on_a_chain_tells_the_side) {
    floor_scene floor = make_floor(ONE_CHAIN, mover_number(0));
    require_ok(vcn_scene_update(floor.scene, NULL));
    for (int y = -1; y < 2; y += 2) {
        vcn_surface_hit hit;
        size_t count;
        require_ok(vcn_scene_nearest(floor.scene, &(vcn_ball){{5.3F, (float)y, 0}, 2}, &NOT_THE_MOVER, &hit,
                                     1, &count));
        require(count == 1 && hit.triangle == 1 && hit.distance == 1 && hit.normal[1] == 1);
        require(hit.side == (y > 0 ? VCN_SIDE_FRONT : VCN_SIDE_BACK));
    }
    free_floor(&floor);
}

TEST(bad_points_are_refused_by_position) {
    float points[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}};
    const vcn_chain_options loop = {.is_loop = true};
    vcn_chain *chain;
    vcn_hull *hull;
    vcn_error error;
    require_error(vcn_chain_create(points[0], 0, 4, &loop, &chain, &error), &error, VCN_ERROR_GEOMETRY, 3);
    require_error(vcn_chain_create(points[0], 0, 2, &loop, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(points[0], 0, 1, NULL, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(points[0], 4, 3, NULL, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(NULL, 0, 3, NULL, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(
        vcn_chain_create(points[0], 0, 3, &(vcn_chain_options){.reserved_bytes[6] = 1}, &chain, &error),
        &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(points[0], 0, VCN_CHAIN_MAX_POINTS + 1, NULL, &chain, &error), &error,
                  VCN_ERROR_LIMIT, 0);
    require_error(vcn_hull_create_2d(points[0], 0, VCN_HULL_MAX_POINTS + 1, NULL, &hull, &error), &error,
                  VCN_ERROR_LIMIT, 0);
    points[2][1] = 0;
    require_error(vcn_chain_create(points[0], 0, 4, NULL, &chain, &error), &error, VCN_ERROR_GEOMETRY, 2);
    points[1][1] = NAN;
    require_error(vcn_chain_create(points[0], 0, 4, NULL, &chain, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_hull_create_2d(points[0], 0, 4, NULL, &hull, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require(!chain && !hull);
    vcn_transform unturned = vcn_transform_2d(0, 0, 0, 0);
    const vcn_shape bad[] = {vcn_shape_chain(NULL, NULL), vcn_shape_circle(1, &unturned),
                             vcn_shape_rectangle(-1, 1, NULL), vcn_shape_segment(NULL, points[0], 0, NULL)};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require_error(vcn_shape_check(&bad[i], &error), &error, i ? VCN_ERROR_GEOMETRY : VCN_ERROR_ARGUMENT,
                      0);
}

TEST(each_allocation_may_fail) {
    static const float POINTS[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 2}};
    counting_allocator *allocator = counting_allocator_create();
    for (int is_chain = 0; is_chain < 2; is_chain++) {
        vcn_chain *chain = NULL;
        vcn_hull *hull = NULL;
        for (size_t granted = 0; !chain && !hull; granted++) {
            counting_allocator_refuse_after(allocator, granted);
            vcn_status status =
                is_chain
                    ? vcn_chain_create(POINTS[0], 0, 4,
                                       &(vcn_chain_options){.allocator = &allocator->interface}, &chain, NULL)
                    : vcn_hull_create_2d(POINTS[0], 0, 4,
                                         &(vcn_hull_options){.allocator = &allocator->interface}, &hull,
                                         NULL);
            require(chain || hull ? status == VCN_OK && granted > 0
                                  : status == VCN_ERROR_MEMORY && allocator->live_bytes == 0);
        }
        vcn_chain_destroy(chain);
        vcn_hull_destroy(hull);
    }
    counting_allocator_destroy(allocator);
}

static vcn_chain *chain_of(const float *points, size_t count) {
    vcn_chain *chain;
    require_ok(vcn_chain_create(points, 0, count, NULL, &chain, NULL));
    return chain;
}

TEST(two_chains_that_cross_at_their_joints_have_normals_within_the_plane) {
    vcn_chain *chains[] = {
        chain_of((float[]){-1, 0.25F, -0.75F, -0.25F, -0.5F, -0.25F, -0.25F, -0.25F, 0, 0.25F}, 5),
        chain_of((float[]){-0.5F, 0.75F, -0.5F, 0.25F, -0.5F, -0.25F, -0.5F, -0.75F}, 4)};
    vcn_shape a = vcn_shape_chain(chains[0], NULL), b = vcn_shape_chain(chains[1], NULL);
    vcn_manifold found[VCN_MAX_MANIFOLDS];
    size_t count;
    require_ok(vcn_shape_manifolds(&a, &b, 0.02F, NULL, found, VCN_MAX_MANIFOLDS, &count, NULL));
    require(count > 0);
    for (size_t i = 0; i < count; i++)
        require(found[i].normal[2] == 0);
    vcn_chain_destroy(chains[0]);
    vcn_chain_destroy(chains[1]);
}

// Any two segments that cross lie in one plane, but their chains need not.
TEST(two_chains_in_different_planes_only_touch) {
    vcn_chain *chain = chain_of((float[]){1, 0, -1, 0, -2, 1}, 3);
    for (int i = 1; i < 40; i++) {
        vcn_transform turn = vcn_transform_make(NULL, (float[]){0.3F, 0.05F * (float)i, 0.7F, 1}, NULL);
        vcn_shape a = vcn_shape_chain(chain, NULL), b = vcn_shape_chain(chain, &turn);
        vcn_proximity found;
        require_ok(vcn_shape_signed_distance(&a, &b, INFINITY, &found));
        require(fabsf(found.distance) < 1e-5F);
    }
    vcn_chain_destroy(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_slide_over_the_seams_of_any_flat_floor),
        cmocka_unit_test(a_box_with_thickness_slides_over_a_chain_too),
        cmocka_unit_test(a_chain_holds_from_its_front_only),
        cmocka_unit_test(a_character_gets_out_of_any_flat_floor_walks_on_it_and_jumps_through_a_chain),
        cmocka_unit_test(a_compound_of_flat_shapes_rests_on_any_flat_floor),
        cmocka_unit_test(a_chain_in_a_compound_keeps_its_front_and_its_segments),
        cmocka_unit_test(impulses_are_carried_over_the_joints_and_through_saving),
        cmocka_unit_test(a_loop_or_a_fan_acts_as_the_polygon_that_it_outlines),
        cmocka_unit_test(a_shape_that_is_dropped_into_hills_gets_only_their_normals_and_its_depth),
        cmocka_unit_test(a_closest_point_on_a_chain_tells_the_side),
        cmocka_unit_test(bad_points_are_refused_by_position),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(two_chains_that_cross_at_their_joints_have_normals_within_the_plane),
        cmocka_unit_test(two_chains_in_different_planes_only_touch),
    };
    return RUN_TESTS(tests);
}
