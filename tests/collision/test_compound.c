// Making compounds: nesting, refitting, filters, and what is refused.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/compound_sample.h"
#include "support/counting_allocator.h"

static const float ORIGIN[3] = {0, 0, 0};

static vcn_transform scaled(float x, float y, float z) {
    return vcn_transform_make(NULL, NULL, (float[3]){x, y, z});
}

static void require_refused(const vcn_shape *shapes, size_t count, vcn_status expected, size_t index,
                            const char *words) {
    vcn_compound *compound;
    vcn_error error;
    vcn_status status = vcn_compound_create(shapes, count, NULL, &compound, &error);
    require(status != VCN_OK && !compound && strstr(error.message, words));
    require_error(status, &error, expected, index);
}

TEST(bad_children_are_refused_by_position) {
    vcn_shape shapes[3] = {box_at(0, 0, 0, 1, 1, 1), box_at(0, 0, 0, 1, 1, 1), box_at(0, 0, 0, 1, -1, 1)};
    require_refused(shapes, 3, VCN_ERROR_GEOMETRY, 2, "negative size");
    shapes[1] = vcn_shape_ball(ORIGIN, NAN);
    require_refused(shapes, 3, VCN_ERROR_GEOMETRY, 1, "radius");
    shapes[1] = vcn_shape_compound(NULL, NULL);
    require_refused(shapes, 3, VCN_ERROR_ARGUMENT, 1, "NULL compound");
    shapes[1] = vcn_shape_plane(NULL);
    require_refused(shapes, 3, VCN_ERROR_ARGUMENT, 1, "Shape 1");
    require_refused(shapes, 0, VCN_ERROR_ARGUMENT, 0, "at least one");
    require_refused(NULL, 1, VCN_ERROR_ARGUMENT, 0, "shapes");

    vcn_compound *compound;
    require(vcn_compound_create(shapes, 1, NULL, NULL, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_compound_create(shapes, 1, &(vcn_compound_options){.reserved = {0, 1}}, &compound, NULL) ==
            VCN_ERROR_ARGUMENT);
    require(vcn_compound_refit(NULL, NULL) == VCN_ERROR_ARGUMENT && vcn_compound_child_count(NULL) == 0);
    require(vcn_compound_find_part(NULL, 0).child == VCN_NO_ID);
    vcn_compound_destroy(NULL);
}

TEST(nested_compounds_are_flattened_up_to_the_depth) {
    vcn_transform step = vcn_transform_make((float[3]){0, 2, 0}, NULL, NULL);
    vcn_shape shapes[3] = {vcn_shape_ball(ORIGIN, 0.5F), vcn_shape_ball(ORIGIN, 0.5F),
                           box_at(3, 0, 0, 1, 1, 1)};
    vcn_compound *compound = create_compound(shapes, 1);
    for (int depth = 2; depth <= VCN_COMPOUND_MAX_DEPTH; depth++) {
        shapes[1] = vcn_shape_compound(compound, &step);
        vcn_compound *outer = create_compound(shapes, 3);
        vcn_compound_destroy(compound);
        compound = outer;
    }
    const uint32_t count = 2 * VCN_COMPOUND_MAX_DEPTH - 1;
    require(vcn_compound_child_count(compound) == count);
    for (uint32_t i = 0; i < count; i++) {
        vcn_shape child;
        require_ok(vcn_compound_get_child(compound, i, &step, &child));
        bool is_ball = i < VCN_COMPOUND_MAX_DEPTH;
        require(child.kind == (is_ball ? VCN_SHAPE_BALL : VCN_SHAPE_BOX));
        require(child.transform.rows[1][3] == 2 * (float)(is_ball ? i + 1 : count - i));
        require(vcn_compound_child_source(compound, i) == (i == 0 ? 0U : i + 1 < count ? 1U : 2U));
    }
    require(vcn_compound_get_child(compound, count, NULL, shapes) == VCN_ERROR_ID);
    require(vcn_compound_child_source(compound, count) == VCN_NO_ID);
    require(vcn_compound_find_part(compound, count).child == VCN_NO_ID);
    shapes[1] = vcn_shape_compound(compound, NULL);
    require_refused(shapes, 3, VCN_ERROR_LIMIT, 1, "VCN_COMPOUND_MAX_DEPTH");
    vcn_compound_destroy(compound);
}

TEST(too_many_children_or_parts_are_refused_before_any_is_copied) {
    enum { ACROSS = 100, COUNT = 9000, ROW = 501 };
    vcn_shape *shapes = make_tiles(ACROSS, 1);
    vcn_compound *floor = create_compound(shapes, (size_t)ACROSS * ACROSS);
    for (size_t i = 0; i < COUNT; i++)
        shapes[i] = vcn_shape_compound(floor, NULL);
    require_refused(shapes, COUNT, VCN_ERROR_LIMIT, 100, "VCN_COMPOUND_MAX_CHILDREN");
    vcn_heightfield *field;
    require_ok(vcn_heightfield_create(
        &(vcn_heightfield_data){.column_count = ROW, .row_count = ROW, .cell_size = {1, 1}}, NULL, &field,
        NULL));
    for (size_t i = 0; i < COUNT; i++)
        shapes[i] = vcn_shape_heightfield(field, NULL);
    require_refused(shapes, COUNT, VCN_ERROR_LIMIT, UINT32_MAX / (2 * (ROW - 1) * (ROW - 1)), "parts");
    vcn_heightfield_destroy(field);
    vcn_compound_destroy(floor);
    free(shapes);
}

// Alone and in a batch that is long enough for the vector code.
static void require_placing_refused(const vcn_compound *compound, vcn_transform place, const char *words) {
    vcn_shape shapes[8];
    vcn_transform places[8];
    for (size_t i = 0; i < 8; i++) {
        shapes[i] = vcn_shape_compound(compound, NULL);
        places[i] = i == 5 ? place : shapes[i].transform;
    }
    vcn_scene *scene;
    vcn_error error;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, 8, NULL, NULL));
    require_error(vcn_scene_move(scene, NULL, places, 8, &error), &error, VCN_ERROR_GEOMETRY, 5);
    shapes[5].transform = place;
    require_error(vcn_scene_set_shapes(scene, NULL, shapes, 8, &error), &error, VCN_ERROR_GEOMETRY, 5);
    require(vcn_shape_check(&shapes[5], &error) == VCN_ERROR_GEOMETRY && strstr(error.message, words));
    vcn_scene_destroy(scene);
}

TEST(a_transform_must_suit_every_child) {
    vcn_shape shapes[2] = {box_at(0, 0, 0, 1, 1, 1), vcn_shape_ball(ORIGIN, 1)};
    vcn_compound *sharp = create_compound(shapes, 1), *rounded = create_compound(shapes, 2);
    vcn_transform uneven = scaled(1, 2, 1), mirror = scaled(-3, 3, 3);
    shapes[0] = vcn_shape_compound(sharp, &uneven);
    shapes[1] = vcn_shape_compound(rounded, &mirror);
    require(vcn_shape_check(&shapes[0], NULL) == VCN_OK && vcn_shape_check(&shapes[1], NULL) == VCN_OK);
    require_placing_refused(rounded, uneven, "unevenly");
    require_placing_refused(sharp, scaled(2e18F, 1, 1), "VCN_MAX_COORDINATE");
    shapes[1].transform = uneven;
    require_refused(shapes, 2, VCN_ERROR_GEOMETRY, 1, "unevenly");

    vcn_transform turn = vcn_transform_make(NULL, (float[4]){1, 2, 3, 4}, NULL), small = scaled(1e-30F, 1, 1);
    vcn_compound *turned = create_compound((vcn_shape[]){vcn_shape_box((float[3]){1, 1, 1}, &turn)}, 1);
    vcn_compound *thin = create_compound((vcn_shape[]){vcn_shape_box((float[3]){1, 1, 1}, &small)}, 1);
    require_placing_refused(turned, scaled(1, 1e-8F, 1), "flattens a child");
    require_placing_refused(thin, small, "flattens a child");
    vcn_compound_destroy(sharp);
    vcn_compound_destroy(rounded);
    vcn_compound_destroy(turned);
    vcn_compound_destroy(thin);
}

TEST(each_allocation_may_fail) {
    vcn_shape *tiles = make_tiles(9, 1);
    counting_allocator *allocator = counting_allocator_create();
    vcn_compound *compound = NULL;
    size_t granted = 0;
    for (; !compound; granted++) {
        counting_allocator_refuse_after(allocator, granted);
        vcn_status status = vcn_compound_create(
            tiles, 81, &(vcn_compound_options){.allocator = &allocator->interface}, &compound, NULL);
        require(compound ? status == VCN_OK : status == VCN_ERROR_MEMORY && allocator->live_bytes == 0);
    }
    size_t request_count = allocator->request_count;
    require_ok(vcn_compound_refit(compound, NULL));
    require(granted > 3 && allocator->request_count == request_count);
    vcn_compound_destroy(compound);
    counting_allocator_destroy(allocator);
    free(tiles);
}

// A box, and beside it a level heightfield of one cell.
static vcn_compound *create_yard(vcn_heightfield **field) {
    require_ok(vcn_heightfield_create(
        &(vcn_heightfield_data){.column_count = 2, .row_count = 2, .cell_size = {2, 2}}, NULL, field, NULL));
    return create_compound((vcn_shape[]){box_at(-1, -1, 1, 1, 1, 1), vcn_shape_heightfield(*field, NULL)}, 2);
}

TEST(a_refit_follows_a_child_that_was_edited) {
    vcn_heightfield *field;
    vcn_compound *yard = create_yard(&field);
    vcn_shape shapes[2] = {vcn_shape_compound(yard, NULL), vcn_shape_ball((float[3]){1.5F, 5.25F, 1}, 0.5F)};
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, 2, NULL, NULL));
    for (int step = 0; step < 3; step++) {
        float height = step ? 4.875F + 0.125F * (float)step : 0;
        require_ok(
            vcn_heightfield_set_heights(field, NULL, (float[]){height, height, height, height}, 0, NULL));
        require_ok(vcn_compound_refit(yard, NULL));
        require_ok(vcn_scene_move(scene, NULL, &shapes[0].transform, 1, NULL));
        require_ok(vcn_scene_update(scene, NULL));
        vcn_manifolds found = vcn_scene_manifolds(scene);
        require(found.count == (step > 0));
        require(!step || (found.items->children[0] == 1 && found.items->triangles[0] < 2 &&
                          fabsf(found.items->points[0].depth - (height - 4.75F)) < 1e-3F));
    }
    vcn_scene_destroy(scene);
    vcn_compound_destroy(yard);
    vcn_heightfield_destroy(field);
}

static bool is_that_part(void *context, size_t query, uint32_t part) {
    (void)query;
    return part == *(const uint32_t *)context;
}

TEST(a_filter_gets_parts_and_only_convex_children_move) {
    vcn_heightfield *field;
    vcn_compound *yard = create_yard(&field);
    vcn_shape target = vcn_shape_compound(yard, NULL), lid = box_at(0, 1, 1, 3, 0.5F, 3);
    vcn_sweep drop = {.shape = lid, .motion = {0, -1, 0}};
    vcn_contact contacts[16];
    size_t count;
    bool is_stopped;
    for (uint32_t part = 0; part < 4; part++) {
        vcn_filter filter = {.accept = is_that_part, .context = &part};
        require_ok(vcn_shape_sweep(&drop, &target, &filter, contacts, &is_stopped));
        require(is_stopped == (part < 3) && (!is_stopped || contacts->triangle == part));
        require_ok(vcn_shape_contacts(&lid, &target, 1, &filter, contacts, COUNT_OF(contacts), &count));
        require((count > 0) == (part < 3));
        for (size_t i = 0; i < count; i++)
            require(contacts[i].triangle == part);
    }
    drop.shape = target;
    require(vcn_shape_sweep(&drop, &lid, NULL, contacts, &is_stopped) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_contacts(&target, &lid, 0, NULL, contacts, 1, &count) == VCN_ERROR_ARGUMENT);
    vcn_compound_destroy(yard);
    vcn_heightfield_destroy(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_children_are_refused_by_position),
        cmocka_unit_test(nested_compounds_are_flattened_up_to_the_depth),
        cmocka_unit_test(too_many_children_or_parts_are_refused_before_any_is_copied),
        cmocka_unit_test(a_transform_must_suit_every_child),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_refit_follows_a_child_that_was_edited),
        cmocka_unit_test(a_filter_gets_parts_and_only_convex_children_move),
    };
    return RUN_TESTS(tests);
}
