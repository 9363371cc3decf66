// Heightfields in scenes: how an edit reaches the pairs, and seams, saving and culling.
#include <stdlib.h>

#include "support/collision/manifold_check.h"
#include "support/collision/terrain.h"
#include "support/test.h"

static const float MARGIN = 0.05F;
static const uint32_t GROUND = 0;

enum { SOLID_COUNT = 60 };

static vcn_scene *create_scene(const vcn_shape *ground, bool keeps_manifolds, bool is_static) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = keeps_manifolds},
                                &scene, NULL));
    require_ok(vcn_scene_add(scene, &GROUND, ground, 1, &(vcn_body_options){.is_static = is_static}, NULL));
    return scene;
}

// They do not pair with each other.
static void add_solid(vcn_scene *scene, uint32_t id, vcn_shape solid) {
    require_ok(vcn_scene_add(scene, &id, &solid, 1, &(vcn_body_options){.group = 1}, NULL));
}

static vcn_heightfield *create_level(size_t side) {
    vcn_heightfield *field;
    require_ok(vcn_heightfield_create(
        &(vcn_heightfield_data){.column_count = side, .row_count = side, .cell_size = {1, 1}}, NULL, &field,
        NULL));
    return field;
}

static bool has_pair(vcn_pairs pairs, uint32_t id) {
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i].a == GROUND && pairs.items[i].b == id)
            return true;
    return false;
}

static double greatest_depth(const vcn_manifold *manifolds, size_t count) {
    double depth = -INFINITY;
    for (size_t i = 0; i < count; i++)
        depth = fmax(depth, deepest_of(&manifolds[i]));
    return depth;
}

static void require_up_to_date(vcn_scene *scene, const vcn_shape *ground, const vcn_shape *solids,
                               bool keeps_manifolds) {
    for (uint32_t id = 1; id <= SOLID_COUNT; id++) {
        set_context(CONTEXT_SUBJECT, "shape %lu", (unsigned long)id);
        manifold_list fresh = manifolds_of(ground, &solids[id], MARGIN);
        require(has_pair(vcn_scene_pairs(scene), id) == (fresh.count > 0));
        vcn_manifolds kept = vcn_scene_pair_manifolds(scene, GROUND, id);
        require((kept.count > 0) == (keeps_manifolds && fresh.count > 0));
        require(!kept.count || fabs(greatest_depth(kept.items, kept.count) -
                                    greatest_depth(fresh.items, fresh.count)) < 2e-3);
    }
}

static vcn_shape draw_ball_on(const terrain *land, const vcn_shape *ground, rng *random) {
    float point[3];
    size_t column = random_below(random, land->columns);
    sample_position(land, column, random_below(random, land->rows), point);
    for (int axis = 0; axis < 3; axis++)
        point[axis] += (float)random_between(random, -0.5, 0.5) + (axis == 1 ? 0.3F : 0);
    double placed[3];
    place_point(&ground->transform, point, placed);
    return vcn_shape_ball((float[]){(float)placed[0], (float)placed[1], (float)placed[2]},
                          (float)random_between(random, 0.05, 0.4));
}

// Some shapes rest, and some creep, so that they have slack and carry their points along.
static void play_edits(uint64_t seed) {
    rng random = {seed};
    terrain land = draw_terrain(14, 12, 1, VCN_SIMD_BEST, &random);
    vcn_transform transform = draw_transform(random_below(&random, TRANSFORM_KIND_COUNT), 3, &random);
    vcn_shape ground = vcn_shape_heightfield(land.field, seed % 2 ? &transform : NULL),
              solids[SOLID_COUNT + 1];
    bool keeps_manifolds = seed % 3 != 0;
    vcn_scene *scene = create_scene(&ground, keeps_manifolds, seed % 7 != 0);
    for (uint32_t id = 1; id <= SOLID_COUNT; id++)
        add_solid(scene, id, solids[id] = draw_ball_on(&land, &ground, &random));
    for (int step = 0; step < 20; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        for (uint32_t id = 1; id <= SOLID_COUNT; id += 3) {
            shift_shape(&solids[id], (vcni_vec){1e-6, 0, 0});
            require_ok(vcn_scene_move(scene, &id, &solids[id].transform, 1, NULL));
        }
        uint32_t id = 1 + (uint32_t)random_below(&random, SOLID_COUNT);
        require_ok(vcn_scene_remove(scene, &id, 1, NULL));
        for (size_t edits = random_below(&random, 3); edits > 0; edits--) {
            if (random_one_in(&random, 3))
                require_ok(vcn_scene_flush(scene, NULL));
            vcn_heightfield_region region = edit_terrain(&land, &random);
            require_ok(vcn_scene_refresh_heightfield(scene, GROUND, &region, NULL));
        }
        add_solid(scene, id, solids[id] = draw_ball_on(&land, &ground, &random));
        require_ok(vcn_scene_update(scene, NULL));
        require_up_to_date(scene, &ground, solids, keeps_manifolds);
    }
    vcn_scene_destroy(scene);
    terrain_free(&land);
}

TEST(after_a_refresh_all_pairs_are_those_of_the_edited_ground) {
    run_rounds(150, play_edits);
}

static void set_height(vcn_scene *scene, vcn_heightfield *field, size_t column, size_t row, float height) {
    vcn_heightfield_region one = {column, row, 1, 1};
    require_ok(vcn_heightfield_set_heights(field, &one, &height, 0, NULL));
    require_ok(vcn_scene_refresh_heightfield(scene, GROUND, &one, NULL));
    require_ok(vcn_scene_update(scene, NULL));
}

TEST(an_edit_wakes_only_the_shapes_near_it_unless_the_range_of_heights_changes) {
    vcn_heightfield *field = create_level(40);
    vcn_shape ground = vcn_shape_heightfield(field, NULL);
    vcn_scene *scene = create_scene(&ground, true, true);
    for (uint32_t id = 1; id <= 9; id++)
        add_solid(scene, id, vcn_shape_ball((float[]){4.0F * (float)id, 0.5F, 20}, 0.5F));
    require_ok(vcn_scene_update(scene, NULL));
    for (uint32_t id = 1; id <= 9; id++)
        vcn_scene_pair_manifolds(scene, GROUND, id).items[0].points[0].carried[0] = (float)id;
    set_height(scene, field, 0, 0, 5);
    require(vcn_scene_manifolds(scene).count == 9);

    set_height(scene, field, 12, 20, 0.01F);
    vcn_manifolds woken = vcn_scene_manifolds(scene);
    require(woken.count == 1 && woken.items[0].b == 3 && fabs(deepest_of(woken.items) - 0.01) < 1e-4);
    require(vcn_scene_began(scene).count == 0 && vcn_scene_ended(scene).count == 0);
    require(vcn_scene_pair_manifolds(scene, GROUND, 7).items[0].points[0].carried[0] == 7);

    vcn_heightfield_region pit = {19, 19, 2, 2};
    require_ok(vcn_heightfield_set_holes(field, &pit, (bool[]){true, true, true, true}, 0, NULL));
    require_ok(vcn_scene_refresh_heightfield(scene, GROUND, &pit, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_ended(scene).count == 1 && has_pair(vcn_scene_ended(scene), 5));
    require(vcn_scene_manifolds(scene).count == 0);

    vcn_error error;
    require_error(vcn_scene_refresh_heightfield(scene, 77, NULL, &error), &error, VCN_ERROR_ID, 0);
    require_error(vcn_scene_refresh_heightfield(scene, 1, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(
        vcn_scene_refresh_heightfield(scene, GROUND, &(vcn_heightfield_region){0, 39, 1, 2}, &error), &error,
        VCN_ERROR_ARGUMENT, 1);
    vcn_scene_destroy(scene);
    vcn_heightfield_destroy(field);
}

TEST(a_box_that_slides_across_cells_and_onto_the_next_tile_gets_only_the_upward_normal) {
    vcn_heightfield *field = create_level(5);
    vcn_transform beside = vcn_transform_make((float[]){4, 0, 0}, NULL, NULL);
    vcn_shape tiles[2] = {vcn_shape_heightfield(field, NULL), vcn_shape_heightfield(field, &beside)};
    vcn_scene *scene = create_scene(&tiles[0], true, true);
    require_ok(
        vcn_scene_add(scene, &(uint32_t){1}, &tiles[1], 1, &(vcn_body_options){.is_static = true}, NULL));
    add_solid(scene, 2, vcn_shape_box((float[]){0.4F, 0.5F, 0.6F}, NULL));
    for (int step = 0; step < 1200; step++) {
        float along = 0.005F * (float)step;
        vcn_transform place = vcn_transform_make((float[]){1 + along, 0.48F, 1 + along / 3}, NULL, NULL);
        require_ok(vcn_scene_move(scene, &(uint32_t){2}, &place, 1, NULL));
        require_ok(vcn_scene_update(scene, NULL));
        vcn_manifolds found = vcn_scene_manifolds(scene);
        require(fabs(greatest_depth(found.items, found.count) - 0.02) < 1e-4);
        for (size_t i = 0; i < found.count; i++)
            require(found.items[i].normal[1] > 0.9999F);
    }
    vcn_scene_destroy(scene);
    vcn_heightfield_destroy(field);
}

static bool name_field(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    *name = 42;
    return kind == VCN_SHAPE_HEIGHTFIELD && geometry == context;
}

static const void *find_field(void *context, vcn_shape_kind kind, uint64_t name) {
    return kind == VCN_SHAPE_HEIGHTFIELD && name == 42 ? context : NULL;
}

// It is saved between a refresh and the update.
static void play_saving(uint64_t seed) {
    rng random = {seed};
    terrain land = draw_terrain(9, 9, 1, VCN_SIMD_BEST, &random);
    vcn_shape ground = vcn_shape_heightfield(land.field, NULL), held;
    vcn_scene *scenes[3] = {create_scene(&ground, true, true), NULL, create_scene(&ground, true, true)};
    for (uint32_t id = 1; id <= SOLID_COUNT; id++)
        add_solid(scenes[0], id, draw_ball_on(&land, &ground, &random));
    for (size_t updates = 1 + seed % 2; updates > 0; updates--)
        require_ok(vcn_scene_update(scenes[0], NULL));
    vcn_heightfield_region region = edit_terrain(&land, &random);
    require_ok(vcn_scene_refresh_heightfield(scenes[0], GROUND, &region, NULL));
    if (random_one_in(&random, 2))
        require_ok(vcn_scene_flush(scenes[0], NULL));

    const vcn_geometry_names names = {.name = name_field, .find = find_field, .context = land.field};
    size_t size;
    require(vcn_scene_save(scenes[0], &names, NULL, 0, &size, NULL) == VCN_ERROR_BUFFER);
    void *bytes = allocate_array(size, 1);
    require(vcn_scene_save(scenes[0], NULL, bytes, size, &size, NULL) == VCN_ERROR_ID);
    require_ok(vcn_scene_save(scenes[0], &names, bytes, size, &size, NULL));
    require_ok(vcn_scene_load(bytes, size, &names, NULL, &scenes[1], NULL));
    require_ok(vcn_scene_copy(scenes[2], scenes[0], NULL));
    for (int i = 0; i < 3; i++) {
        require_ok(vcn_scene_update(scenes[i], NULL));
        require(vcn_scene_hash(scenes[i], &names) == vcn_scene_hash(scenes[0], &names));
        require_ok(vcn_scene_get_body(scenes[i], GROUND, &held, NULL));
        require(held.kind == VCN_SHAPE_HEIGHTFIELD && held.heightfield == land.field);
    }
    for (int i = 0; i < 3; i++)
        vcn_scene_destroy(scenes[i]);
    free(bytes);
    terrain_free(&land);
}

TEST(a_copy_and_a_loaded_scene_go_on_as_the_original_does) {
    run_rounds(60, play_saving);
}

TEST(batches_give_what_single_calls_do) {
    rng random = {3};
    terrain land = draw_terrain(20, 20, 1, VCN_SIMD_BEST, &random);
    vcn_shape ground = vcn_shape_heightfield(land.field, NULL), solids[SOLID_COUNT];
    for (size_t i = 0; i < SOLID_COUNT; i++)
        solids[i] = draw_ball_on(&land, &ground, &random);
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_shape_manifolds_batch(solids, SOLID_COUNT, &ground, 1, MARGIN, batch, NULL));
    vcn_manifold_lists lists = vcn_batch_manifolds(batch);
    require(lists.offsets[SOLID_COUNT] > 0);
    for (size_t i = 0; i < SOLID_COUNT; i++) {
        manifold_list single = manifolds_of(&solids[i], &ground, MARGIN);
        require(are_same_manifolds(&single, lists.items + lists.offsets[i],
                                   lists.offsets[i + 1] - lists.offsets[i]));
    }
    vcn_batch_destroy(batch);
    terrain_free(&land);
}

TEST(it_is_culled_by_its_bounds_which_follow_edits) {
    vcn_heightfield *field = create_level(5);
    vcn_shape ground = vcn_shape_heightfield(field, NULL);
    vcn_scene *scene = create_scene(&ground, false, true);
    const vcn_frustum above = {.planes = {{{0, 1, 0}, -2}}, .plane_count = 1};
    for (int height = 1; height <= 3; height += 2) {
        set_height(scene, field, 2, 2, (float)height);
        size_t count;
        require_ok(vcn_scene_cull(scene, &above, NULL, &(uint32_t){0}, 1, &count));
        require(count == (height > 2));
    }
    vcn_scene_destroy(scene);
    vcn_heightfield_destroy(field);
}

TEST(in_a_compound_its_triangles_keep_their_numbers_whatever_its_holes) {
    vcn_heightfield *field = create_level(3);
    require_ok(vcn_heightfield_set_holes(field, NULL, (bool[]){true, true, true, false}, 0, NULL));
    const vcn_shape children[2] = {vcn_shape_heightfield(field, NULL), vcn_shape_ball((float[]){9, 0, 0}, 1)};
    vcn_compound *compound;
    require_ok(vcn_compound_create(children, 2, NULL, &compound, NULL));
    vcn_shape whole = vcn_shape_compound(compound, NULL), speck = vcn_shape_ball((float[]){1.7F, 1, 1.2F}, 0);
    vcn_separation found;
    require_ok(vcn_shape_distance(&speck, &whole, INFINITY, &found));
    vcn_compound_part part = vcn_compound_find_part(compound, found.triangles[1]);
    require(found.distance == 1 && part.child == 0 && part.triangle == 7);
    vcn_compound_destroy(compound);
    vcn_heightfield_destroy(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_refresh_all_pairs_are_those_of_the_edited_ground),
        cmocka_unit_test(an_edit_wakes_only_the_shapes_near_it_unless_the_range_of_heights_changes),
        cmocka_unit_test(a_box_that_slides_across_cells_and_onto_the_next_tile_gets_only_the_upward_normal),
        cmocka_unit_test(a_copy_and_a_loaded_scene_go_on_as_the_original_does),
        cmocka_unit_test(batches_give_what_single_calls_do),
        cmocka_unit_test(in_a_compound_its_triangles_keep_their_numbers_whatever_its_holes),
        cmocka_unit_test(it_is_culled_by_its_bounds_which_follow_edits),
    };
    return RUN_TESTS(tests);
}
