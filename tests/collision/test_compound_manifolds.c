// The manifolds of compounds, against those of their children, across seams, and from frame to frame.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collision/shape/kind.h"
#include "support/collision/compound_sample.h"
#include "support/collision/manifold_check.h"
#include "support/manual_tasks.h"

static const float MARGIN = 0.02F;
static const vcn_body_options STATIC = {.is_static = true};

static bool names(const vcn_manifold *manifold, const compound_sample samples[2], uint32_t i, uint32_t j) {
    return manifold->children[0] == (samples[0].compound ? i : VCN_NO_ID) &&
           manifold->children[1] == (samples[1].compound ? j : VCN_NO_ID);
}

static bool has_same_geometry(const vcn_manifold *a, const vcn_manifold *b, bool is_reversed) {
    bool is_same = a->point_count == b->point_count && a->triangles[0] == b->triangles[is_reversed] &&
                   a->triangles[1] == b->triangles[!is_reversed];
    for (int axis = 0; axis < 3; axis++)
        is_same &= a->normal[axis] == (is_reversed ? -b->normal[axis] : b->normal[axis]);
    for (uint32_t k = 0; k < a->point_count; k++)
        is_same &= is_reversed ? a->points[k].depth == b->points[k].depth
                               : same_bytes(&a->points[k], &b->points[k], sizeof(float[4]));
    return is_same;
}

// At a seam a manifold may get another normal, or give way to a deeper one. One alone is the children's own.
static void require_manifolds_of_children(const compound_sample samples[2], float margin, double scale,
                                          const manifold_list *found) {
    size_t total = 0, same_count = 0, named_count = 0;
    double deepest = -INFINITY, rounding = 0;
    bool is_reversed = vcni_is_convex(samples[1].whole.kind); // A plain convex shape is always tested first.
    for (uint32_t i = 0; i < samples[0].count; i++) {
        for (uint32_t j = 0; j < samples[1].count; j++) {
            const vcn_shape *both[2] = {&samples[0].children[i], &samples[1].children[j]};
            manifold_list own = manifolds_of(both[is_reversed], both[!is_reversed], margin);
            for (size_t k = 0; k < own.count; k++) {
                deepest = fmax(deepest, deepest_of(&own.items[k]));
                rounding = 0x1p-20 * vcni_size(point_on(&own.items[k], 0, 0));
            }
            total += own.count;
            for (const vcn_manifold *next = found->items; next < found->items + found->count; next++) {
                if (!names(next, samples, i, j))
                    continue;
                require(own.count > 0);
                named_count++;
                same_count += has_same_geometry(next, &own.items[0], is_reversed);
            }
        }
    }
    require(named_count == found->count && (total > 0) == (found->count > 0));
    double kept = -INFINITY;
    for (size_t k = 0; k < found->count; k++)
        kept = fmax(kept, deepest_of(&found->items[k]));
    if (kept < deepest - scale / 256 - rounding)
        fail_test("The greatest depth is %g, but that of two children is %g.", kept, deepest);
    require(total != 1 || same_count == 1);
}

static void compare_with_children(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_transform frame = draw_frame(&random);
    bool has_surfaces = seed % 4 == 0;
    compound_sample samples[2];
    samples[seed % 2] = draw_compound(&store, seed % 5 ? 6 : 30, has_surfaces, &frame, &random);
    samples[!(seed % 2)] = seed % 3 ? draw_compound(&store, 12, seed % 8 == 0, &frame, &random)
                                    : draw_plain_sample(&store, true, &frame, &random);
    float margin = random_one_in(&random, 3) ? 0 : frame.rows[0][0] / 16;
    manifold_list found = manifolds_of(&samples[0].whole, &samples[1].whole, margin);
    require_manifolds_of_children(samples, margin, frame.rows[0][0], &found);
    require_same_in_scenes(&samples[0].whole, &samples[1].whole, margin, &found);
    compound_sample_free(&samples[0]);
    compound_sample_free(&samples[1]);
    shape_store_free(&store);
}

TEST(manifolds_come_from_the_children_that_touch) {
    run_rounds(500, compare_with_children);
}

// Some pairs have no compound, and some have more children in touch than one round takes.
static void compare_batch(uint64_t seed) {
    enum { COUNT = 150 };
    rng random = {seed};
    shape_store store = {0};
    compound_sample samples[3];
    for (int i = 0; i < 3; i++)
        samples[i] = draw_compound(&store, i ? 8 : SAMPLE_CHILDREN, i == 1, NULL, &random);
    vcn_shape shapes[2][COUNT];
    for (int i = 0; i < 2 * COUNT; i++) {
        vcn_shape *next = &shapes[i % 2][i / 2];
        *next =
            random_one_in(&random, 6) ? box_at(0, 0, 0, 1, 2, 1) : samples[random_below(&random, 3)].whole;
        next->transform = draw_transform(TRANSFORM_RIGID, 3, &random);
    }
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_shape_manifolds_batch(shapes[0], COUNT, shapes[1], COUNT, MARGIN, batch, NULL));
    vcn_manifold_lists lists = vcn_batch_manifolds(batch);
    for (size_t i = 0; i < COUNT; i++) {
        manifold_list own = manifolds_of(&shapes[0][i], &shapes[1][i], MARGIN);
        require(are_same_manifolds(&own, lists.items + lists.offsets[i],
                                   lists.offsets[i + 1] - lists.offsets[i]));
    }
    vcn_batch_destroy(batch);
    for (int i = 0; i < 3; i++)
        compound_sample_free(&samples[i]);
    shape_store_free(&store);
}

TEST(a_batch_gives_what_single_calls_do) {
    run_rounds(4, compare_batch);
}

// `side` is that of the ground. The points must hold the shape up out to `reach` from `center` each way.
static void require_level_support(const vcn_manifold *items, size_t count, int side, double depth,
                                  const vcn_transform *center, double reach) {
    double sign = side ? -1 : 1, farthest[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (const vcn_manifold *next = items; next < items + count; next++) {
        if (sign * next->normal[1] < 0.9999)
            fail_test("Children %u and %u have the normal %g, %g, %g.", next->children[0], next->children[1],
                      next->normal[0], next->normal[1], next->normal[2]);
        for (uint32_t k = 0; k < next->point_count; k++) {
            require(fabs(next->points[k].depth - depth) < 1e-4);
            for (int way = 0; way < 4; way++) {
                int axis = way / 2 * 2;
                double offset = next->points[k].point[axis] - center->rows[axis][3];
                farthest[way] = fmax(farthest[way], way % 2 ? offset : -offset);
            }
        }
    }
    for (int way = 0; way < 4; way++)
        if (farthest[way] < reach)
            fail_test("The points reach only %g out in direction %d.", farthest[way], way);
}

static vcn_transform draw_level_place(float height, rng *random) {
    float x = (float)random_between(random, -0.5, 0.5), z = (float)random_between(random, -0.5, 0.5);
    float sine = random_one_in(random, 2) ? 0 : (float)random_between(random, -1, 1);
    return vcn_transform_make((float[3]){x, height, z}, (float[4]){0, sine, 0, 1}, NULL);
}

// Four cubes side by side, 1 m across in all, around the origin.
static vcn_compound *create_slab(void) {
    vcn_shape *quarters = make_tiles(2, 0.5F);
    for (int i = 0; i < 4; i++)
        quarters[i].transform.rows[1][3] = 0;
    vcn_compound *slab = create_compound(quarters, 4);
    free(quarters);
    return slab;
}

static void rest_on_tiles(uint64_t seed) {
    rng random = {seed};
    size_t across = (size_t[]){4, 8, 48}[seed % 3];
    vcn_shape *tiles = make_tiles(across, 3.0F / (float)across);
    vcn_compound *floor = create_compound(tiles, across * across), *slab = create_slab();
    float depth = (float)random_between(&random, -0.01, 0.02);
    vcn_transform place = draw_level_place(0.25F - depth, &random);
    vcn_shape ground = vcn_shape_compound(floor, NULL), ball = vcn_shape_ball(NULL, 0.25F);
    ball.transform = place;
    vcn_shape movers[3] = {vcn_shape_box((float[3]){0.5F, 0.25F, 0.5F}, &place),
                           vcn_shape_compound(slab, &place), ball};
    for (int i = 0; i < 6; i++) {
        int side = i % 2;
        manifold_list found =
            manifolds_of(side ? &movers[i / 2] : &ground, side ? &ground : &movers[i / 2], MARGIN);
        require_level_support(found.items, found.count, side, depth, &place, i < 4 ? 0.45 : -1e-4);
    }
    // The floor may as well be the one that slides, on a single box.
    vcn_transform upside_down = vcn_transform_make(NULL, NULL, (float[3]){1, -1, 1});
    ground.transform = upside_down;
    movers[0].transform.rows[1][3] *= -1;
    manifold_list found = manifolds_of(&movers[0], &ground, MARGIN);
    require_level_support(found.items, found.count, 0, depth, &place, 0.45);
    vcn_compound_destroy(floor);
    vcn_compound_destroy(slab);
    free(tiles);
}

TEST(children_that_abut_give_no_ghost_normals) {
    run_rounds(150, rest_on_tiles);
}

TEST(a_shape_that_is_buried_in_a_seam_leaves_by_the_outer_face) {
    vcn_shape *tiles = make_tiles(4, 1);
    vcn_compound *floor = create_compound(tiles, 16);
    vcn_shape ground = vcn_shape_compound(floor, NULL);
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        float x = (float)random_between(&random, -0.025, 0.025),
              y = (float)random_between(&random, -0.2, -0.03);
        float z = i % 4 < 2 ? 0.5F : (float)random_between(&random, -0.02, 0.02);
        vcn_shape pebble =
            i % 2 ? vcn_shape_ball((float[3]){x, y, z}, 0.03F) : box_at(x, y, z, 0.03F, 0.03F, 0.03F);
        manifold_list found = manifolds_of(&ground, &pebble, MARGIN);
        require_level_support(found.items, found.count, 0, 0.03 - y, &pebble.transform, -0.03);
    }
    vcn_compound_destroy(floor);
    free(tiles);
}

static vcn_scene *create_scene(const vcn_tasks *tasks) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(
        &(vcn_scene_options){.margin = MARGIN, .tasks = tasks, .keeps_manifolds = true}, &scene, NULL));
    return scene;
}

TEST(compounds_and_plain_shapes_form_one_floor_in_a_scene) {
    vcn_shape *tiles = make_tiles(4, 0.75F);
    vcn_compound *rows[2] = {create_compound(tiles, 4), create_compound(tiles + 4, 4)}, *slab = create_slab();
    tiles[6] = vcn_shape_compound(rows[0], NULL);
    tiles[7] = vcn_shape_compound(rows[1], NULL);
    rng random = {1};
    for (int is_compound = 0; is_compound < 2; is_compound++) {
        vcn_scene *scene = create_scene(NULL);
        const uint32_t id = 99;
        vcn_shape mover = is_compound ? vcn_shape_compound(slab, NULL) : box_at(0, 0, 0, 0.5F, 0.25F, 0.5F);
        require_ok(vcn_scene_add(scene, NULL, tiles + 6, 10, &STATIC, NULL));
        require_ok(vcn_scene_add(scene, &id, &mover, 1, NULL, NULL));
        for (int step = 0; step < 400; step++) {
            set_context(CONTEXT_STEP, "step %d", step);
            vcn_transform place = draw_level_place(0.24F, &random);
            require_ok(vcn_scene_move(scene, &id, &place, 1, NULL));
            require_ok(vcn_scene_update(scene, NULL));
            vcn_manifolds found = vcn_scene_manifolds(scene);
            require_level_support(found.items, found.count, 0, 0.01, &place, 0.45);
        }
        vcn_scene_destroy(scene);
    }
    vcn_compound_destroy(rows[0]);
    vcn_compound_destroy(rows[1]);
    vcn_compound_destroy(slab);
    free(tiles);
}

// A brush of 100 balls on a floor, one of them lower than the rest, and against a wall that one grazes.
TEST(merging_keeps_the_outline_the_deepest_and_the_other_normals) {
    vcn_shape balls[101];
    for (int i = 0; i < 100; i++) {
        int column = i % 10, row = i / 10;
        balls[i] = vcn_shape_ball((float[3]){(float)column - 4.5F, i == 44 ? 0.2F : 0.25F, (float)row - 4.5F},
                                  0.25F);
    }
    balls[100] = vcn_shape_ball((float[3]){5.74F, 2, 0}, 0.25F);
    vcn_compound *brush = create_compound(balls, 101);
    vcn_compound *room =
        create_compound((vcn_shape[]){box_at(0, -1, 0, 9, 1, 9), box_at(7, 2, 0, 1, 2, 9)}, 2);
    vcn_shape a = vcn_shape_compound(room, NULL), b = vcn_shape_compound(brush, NULL);
    manifold_list found = manifolds_of(&a, &b, MARGIN);
    require(found.count == 3);
    for (const vcn_manifold *next = found.items; next < found.items + 3; next++) {
        if (next->children[1] == 100)
            require(next->children[0] == 1 && next->normal[0] == -1);
        else if (next->children[1] == 44)
            require(next->point_count == 1 && fabs(deepest_of(next) - 0.05) < 1e-6);
        else
            require_level_support(next, 1, 0, 0, &a.transform, 4.49);
    }
    require(found.items[2].children[1] == 100);
    vcn_compound_destroy(brush);
    vcn_compound_destroy(room);
}

TEST(of_too_many_normals_the_deepest_are_kept) {
    enum { COUNT = 30 };
    vcn_shape balls[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float angle = 0.2F * (float)i, reach = 1.1F - 1e-5F * (float)(i * 7 % COUNT);
        balls[i] = vcn_shape_ball((float[3]){reach * cosf(angle), reach * sinf(angle), 0}, 0.1F);
    }
    vcn_compound *ring = create_compound(balls, COUNT);
    vcn_shape a = vcn_shape_compound(ring, NULL), b = vcn_shape_ball(NULL, 1);
    manifold_list found = manifolds_of(&a, &b, MARGIN);
    require(found.count == VCN_MAX_MANIFOLDS);
    for (size_t i = 0; i < found.count; i++)
        require(found.items[i].children[0] * 7 % COUNT >= COUNT - VCN_MAX_MANIFOLDS);
    vcn_compound_destroy(ring);
}

// `across` squared feet, with their soles in y = 0.
static vcn_compound *create_feet(size_t across) {
    vcn_shape *feet = make_tiles(across, 1);
    for (size_t i = 0; i < across * across; i++)
        feet[i] =
            box_at(feet[i].transform.rows[0][3], 0.25F, feet[i].transform.rows[2][3], 0.1F, 0.25F, 0.1F);
    vcn_compound *compound = create_compound(feet, across * across);
    free(feet);
    return compound;
}

// Each point carries where it lies on the compound.
static void require_own_values(vcn_manifold *items, size_t count, const vcn_transform *place, bool is_first) {
    for (vcn_manifold *next = items; next < items + count; next++) {
        for (vcn_manifold_point *point = next->points; point < next->points + next->point_count; point++) {
            for (int axis = 0; axis < 3; axis += 2) {
                float local = 0;
                for (int i = 0; i < 3; i++)
                    local += place->rows[i][axis] * (point->point[i] - place->rows[i][3]);
                require(is_first || fabsf(point->carried[axis] - local) < 0.01F);
                point->carried[axis] = local;
            }
        }
    }
}

TEST(values_stay_with_their_points_while_a_compound_slides_and_rocks) {
    for (size_t across = 2; across <= 12; across += 5) {
        vcn_compound *feet = create_feet(across);
        vcn_shape shapes[2] = {box_at(0, -1, 0, 40, 1, 40), vcn_shape_compound(feet, NULL)};
        vcn_scene *scene = create_scene(NULL);
        require_ok(vcn_scene_add(scene, NULL, shapes, 2, NULL, NULL));
        vcn_manifold_cache cache = {0};
        manifold_list cached;
        for (int step = 0; step < 600; step++) {
            set_context(CONTEXT_STEP, "%zu feet, step %d", across * across, step);
            float time = (float)step / 600, way = time * time * time * time;
            float turn[4] = {2e-4F * way * sinf(40 * time), way, 2e-4F * way * cosf(30 * time), 1};
            shapes[1].transform = vcn_transform_make((float[3]){5 * way, -0.005F, 0}, turn, NULL);
            require_ok(vcn_scene_move(scene, &(uint32_t){1}, &shapes[1].transform, 1, NULL));
            require_ok(vcn_scene_update(scene, NULL));
            vcn_manifolds found = vcn_scene_manifolds(scene);
            require(found.count == (across == 2 ? 4 : 1));
            require_own_values(found.items, found.count, &shapes[1].transform, step == 0);
            require_ok(vcn_shape_manifolds(&shapes[0], &shapes[1], MARGIN, &cache, cached.items,
                                           VCN_MAX_MANIFOLDS, &cached.count, NULL));
            require(cached.count == found.count);
            require_own_values(cached.items, cached.count, &shapes[1].transform, step == 0);
        }
        vcn_scene_destroy(scene);
        vcn_compound_destroy(feet);
    }
}

enum { KINDS = 4, BODIES = 24 };

static bool name_compound(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    const compound_sample *samples = context;
    for (*name = 0; *name < KINDS && samples[*name].compound != geometry;)
        ++*name;
    return kind == VCN_SHAPE_COMPOUND && *name < KINDS;
}

static const void *find_compound(void *context, vcn_shape_kind kind, uint64_t name) {
    const compound_sample *samples = context;
    return kind == VCN_SHAPE_COMPOUND && name < KINDS ? samples[name].compound : NULL;
}

static void reload(vcn_scene **scene, const vcn_geometry_names *names) {
    size_t size;
    require(vcn_scene_save(*scene, names, NULL, 0, &size, NULL) == VCN_ERROR_BUFFER);
    void *bytes = allocate_array(size, 1);
    require_ok(vcn_scene_save(*scene, names, bytes, size, &size, NULL));
    vcn_scene_destroy(*scene);
    require(vcn_scene_load(bytes, size, NULL, NULL, scene, NULL) == VCN_ERROR_ID);
    require_ok(vcn_scene_load(bytes, size, names, NULL, scene, NULL));
    free(bytes);
}

static void require_true_pairs(const vcn_scene *scene, const vcn_shape shapes[BODIES]) {
    vcn_pairs pairs = vcn_scene_pairs(scene);
    size_t next = 0;
    for (uint32_t a = 0; a < BODIES; a++) {
        for (uint32_t b = a + 1; b < BODIES; b++) {
            vcn_separation separation;
            require_ok(vcn_shape_distance(&shapes[a], &shapes[b], MARGIN, &separation));
            if (separation.distance <= MARGIN)
                require(next < pairs.count && pairs.items[next].a == a && pairs.items[next++].b == b);
        }
    }
    require(next == pairs.count);
}

// One scene is left alone, one has threads and is copied, and one is flushed, saved and loaded.
static void replay_in_three_scenes(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    compound_sample samples[KINDS];
    for (int i = 0; i < KINDS; i++)
        samples[i] = draw_compound(&store, 4, i == 0, NULL, &random);
    vcn_geometry_names names = {name_compound, find_compound, .context = samples};
    vcn_shape shapes[BODIES];
    for (int i = 0; i < BODIES; i++) {
        shapes[i] = i % 6 == 5 ? box_at(0, 0, 0, 1, 1, 1) : samples[i % KINDS].whole;
        shapes[i].transform = draw_transform(TRANSFORM_RIGID, 5, &random);
    }
    manual_tasks *tasks = manual_tasks_create(4, BACKGROUND_ABSENT, seed);
    vcn_scene *scenes[3] = {create_scene(NULL), create_scene(&tasks->interface), create_scene(NULL)};
    for (int i = 0; i < 3; i++)
        require_ok(vcn_scene_add(scenes[i], NULL, shapes, BODIES, NULL, NULL));
    for (int step = 0; step < 20; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        for (uint32_t id = 0; id < BODIES; id++) {
            double stride = ldexp(0.1, -(int)(seed % 3 * 6 + random_below(&random, 4)));
            vcn_transform nudge = draw_tilt(stride, &random);
            nudge.rows[step % 3][3] = (float)stride;
            shapes[id].transform = vcn_transform_combine(&shapes[id].transform, &nudge);
            for (int i = 0; i < 3; i++)
                require_ok(vcn_scene_move(scenes[i], &id, &shapes[id].transform, 1, NULL));
        }
        require_ok(vcn_scene_flush(scenes[2], NULL));
        reload(&scenes[2], &names);
        if (step % 4 == 0)
            require_ok(vcn_scene_copy(scenes[1], scenes[2], NULL));
        for (int i = 0; i < 3; i++) {
            require_ok(vcn_scene_update(scenes[i], NULL));
            vcn_manifolds found = vcn_scene_manifolds(scenes[i]);
            for (size_t k = 0; k < found.count; k++)
                found.items[k].points[0].carried[0] += 1;
            require(vcn_scene_hash(scenes[i], &names) == vcn_scene_hash(scenes[0], &names));
        }
        require_true_pairs(scenes[0], shapes);
    }
    for (int i = 0; i < 3; i++)
        vcn_scene_destroy(scenes[i]);
    manual_tasks_destroy(tasks);
    for (int i = 0; i < KINDS; i++)
        compound_sample_free(&samples[i]);
    shape_store_free(&store);
}

TEST(threads_copies_and_saved_scenes_go_on_alike) {
    run_rounds(6, replay_in_three_scenes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(manifolds_come_from_the_children_that_touch),
        cmocka_unit_test(a_batch_gives_what_single_calls_do),
        cmocka_unit_test(children_that_abut_give_no_ghost_normals),
        cmocka_unit_test(a_shape_that_is_buried_in_a_seam_leaves_by_the_outer_face),
        cmocka_unit_test(compounds_and_plain_shapes_form_one_floor_in_a_scene),
        cmocka_unit_test(merging_keeps_the_outline_the_deepest_and_the_other_normals),
        cmocka_unit_test(of_too_many_normals_the_deepest_are_kept),
        cmocka_unit_test(values_stay_with_their_points_while_a_compound_slides_and_rocks),
        cmocka_unit_test(threads_copies_and_saved_scenes_go_on_alike),
    };
    return RUN_TESTS(tests);
}
