// Floors and hills in 2D, of chains, tiles or a mesh: no ghost corners, one side, scenes and saving.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/flat.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_slide_over_the_seams_of_any_flat_floor),
        cmocka_unit_test(a_box_with_thickness_slides_over_a_chain_too),
        cmocka_unit_test(a_chain_holds_from_its_front_only),
        cmocka_unit_test(a_character_gets_out_of_any_flat_floor_walks_on_it_and_jumps_through_a_chain),
        cmocka_unit_test(a_compound_of_flat_shapes_rests_on_any_flat_floor),
        cmocka_unit_test(a_chain_in_a_compound_keeps_its_front_and_its_segments),
        cmocka_unit_test(impulses_are_carried_over_the_joints_and_through_saving),
        cmocka_unit_test(a_shape_that_is_dropped_into_hills_gets_only_their_normals_and_its_depth),
        cmocka_unit_test(a_closest_point_on_a_chain_tells_the_side),
    };
    return RUN_TESTS(tests);
}
