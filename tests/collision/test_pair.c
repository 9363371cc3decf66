// Overlap and distance through the public calls, and the batches and errors of those and of contacts.
#include <string.h>

#include "support/collision/gap_oracle.h"
#include "support/collision/placed.h"
#include "support/mesh/variants.h"
#include "support/test.h"

enum { MAX_CONTACTS = 300 };

typedef struct answers {
    vcn_separation separation;
    vcn_contact contacts[MAX_CONTACTS];
    size_t count;
} answers;

static answers ask(const vcn_shape *a, const vcn_shape *b, float margin) {
    answers found;
    memset(&found, 0, sizeof found);
    require_ok(vcn_shape_distance(a, b, INFINITY, &found.separation));
    require_ok(vcn_shape_contacts(a, b, margin, NULL, found.contacts, MAX_CONTACTS, &found.count));
    return found;
}

static void require_on(const vcn_shape *placed, uint32_t triangle, const float point[3]) {
    require((triangle == VCN_NO_ID) == (placed->kind != VCN_SHAPE_MESH));
    convex_body body = body_of(placed, triangle);
    convex_body probe = point_body(vcni_vec_of(point));
    require(signed_distance(&probe, &body) < 1e-5);
}

static void play_distance(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_shape a = with_small_hull(draw_convex(&store, placing, seed % 3 ? 1.5 : 6, &random), &store, &random);
    vcn_shape b = draw_placed(&store, seed % 4 ? VCN_SHAPE_MESH : VCN_SHAPE_BOX, placing, 1, &random);
    convex_body body = body_of(&a, 0);
    double expected = INFINITY;
    for (size_t i = 0; i < body_count(&b); i++) {
        convex_body other = body_of(&b, i);
        expected = fmin(expected, fmax(signed_distance(&body, &other), 0));
    }
    vcn_separation found = ask(&a, &b, 0).separation;
    require(fabs(found.distance - expected) < 1e-5);
    require_on(&a, found.triangles[0], found.points[0]);
    require_on(&b, found.triangles[1], found.points[1]);
    require(fabs(vcni_length(vcni_sub(vcni_vec_of(found.points[0]), vcni_vec_of(found.points[1]))) -
                 expected) < 1e-5);

    vcn_separation other;
    require_ok(vcn_shape_distance(&b, &a, found.distance, &other));
    require(other.distance == found.distance && other.triangles[0] == found.triangles[1]);
    require(same_bytes(other.points[0], found.points[1], sizeof other.points[0]));
    require_ok(vcn_shape_distance(&a, &b, nextafterf(found.distance, 0), &other));
    require(other.distance == (found.distance > 0 ? INFINITY : 0));
    bool overlaps;
    require_ok(vcn_shape_overlap(&b, &a, &overlaps));
    require(overlaps == (found.distance == 0));
    shape_store_free(&store);
}

TEST(distances_match_brute_force_on_vertices_transformed_beforehand) {
    run_rounds(200, play_distance);
}

static void play_scaling(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_shape a = draw_convex(&store, placing, 1, &random);
    vcn_shape b = draw_any_placed(&store, placing, 1, &random);
    answers plain = ask(&a, &b, 0.25F);
    float factor = seed % 2 ? 0x1p50F : 0x1p-50F;
    a = scaled_by(a, factor);
    b = scaled_by(b, factor);
    answers found = ask(&a, &b, 0.25F * factor);
    require(found.separation.distance == plain.separation.distance * factor && found.count == plain.count);
    for (size_t i = 0; i < found.count; i++) {
        require(found.contacts[i].depth == plain.contacts[i].depth * factor);
        require(same_bytes(found.contacts[i].normal, plain.contacts[i].normal, 3 * sizeof(float)));
    }
    shape_store_free(&store);
}

TEST(scaling_by_a_power_of_two_scales_the_answers_exactly) {
    run_rounds(200, play_scaling);
}

enum { BATCH_SIZE = 520 };

static void require_batch_equals(const vcn_shape *shapes, const vcn_shape *target, const vcn_shape *plain,
                                 vcn_batch *batch) {
    static vcn_separation separations[BATCH_SIZE];
    bool overlaps[BATCH_SIZE];
    require_ok(vcn_shape_contacts_batch(shapes, BATCH_SIZE, target, 1, 0.1F, NULL, 0, 70, batch, NULL));
    require_ok(vcn_shape_distance_batch(shapes, BATCH_SIZE, target, 1, INFINITY, separations, batch, NULL));
    require_ok(vcn_shape_overlap_batch(shapes, BATCH_SIZE, target, 1, overlaps, batch, NULL));
    vcn_contact_lists lists = vcn_batch_contacts(batch);
    require(lists.query_count == BATCH_SIZE && lists.offsets[BATCH_SIZE] > 0);
    for (size_t i = 0; i < BATCH_SIZE; i += 7) {
        answers expected = ask(&shapes[i], plain, 0.1F);
        size_t count = expected.count < 70 ? expected.count : 70;
        require(same_bytes(&separations[i], &expected.separation, sizeof separations[i]));
        require(overlaps[i] == (expected.separation.distance == 0));
        require(lists.offsets[i + 1] - lists.offsets[i] == count);
        require(same_bytes(lists.items + lists.offsets[i], expected.contacts, count * sizeof(vcn_contact)));
    }
}

TEST(batches_on_each_mesh_variant_give_the_bytes_of_single_queries) {
    rng random = {5};
    shape_store store = {0};
    static vcn_shape shapes[BATCH_SIZE];
    for (size_t index = 0; index < MESH_VARIANT_COUNT; index++) {
        transform_kind placing = (transform_kind)(index % TRANSFORM_KIND_COUNT);
        for (size_t i = 0; i < BATCH_SIZE; i++)
            shapes[i] = draw_convex(&store, placing, 4, &random);
        shape made = make_shape(index % 2 ? SHAPE_BUMPY_SPHERE : SHAPE_HEIGHT_FIELD, 120, &random);
        vcn_mesh_data data = shape_data(&made);
        mesh_variant variant = mesh_variant_create(&data, index);
        vcn_transform transform = draw_transform(placing, 1, &random);
        vcn_shape target = vcn_shape_mesh(variant.mesh, &transform);
        vcn_shape plain = vcn_shape_mesh(store_mesh(&store, &made), &transform);
        require_batch_equals(shapes, &target, &plain, variant.batch);
        mesh_variant_destroy(&variant);
        shape_free(&made);
    }
    shape_store_free(&store);
}

TEST(a_tie_goes_to_the_lowest_triangle_and_an_empty_mesh_is_infinitely_far) {
    shape_store store = {0};
    shape cube = make_cube();
    vcn_shape ball = vcn_shape_ball((float[]){0.5F, 0.5F, 3}, 0.5F);
    vcn_shape target = vcn_shape_mesh(store_mesh(&store, &cube), NULL);
    vcn_separation found = ask(&ball, &target, 0).separation;
    require(found.distance == 1.5F && found.triangles[1] == 10);
    target.mesh = store_mesh(&store, &(shape){0});
    answers nothing = ask(&ball, &target, INFINITY);
    require(nothing.separation.distance == INFINITY && nothing.count == 0);
    shape_free(&cube);
    shape_store_free(&store);
}

TEST(bad_arguments_are_refused_and_named) {
    vcn_shape good = vcn_shape_ball(NULL, 1);
    vcn_shape two[2] = {good, vcn_shape_ball(NULL, -1)};
    vcn_shape mesh = {.kind = VCN_SHAPE_MESH};
    vcn_separation separations[2];
    bool overlaps[2];
    size_t count = 1;
    require(vcn_shape_overlap(&good, NULL, overlaps) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_overlap(&good, &good, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_distance(&good, &two[1], 1, separations) == VCN_ERROR_GEOMETRY);
    require(vcn_shape_distance(&good, &good, NAN, separations) == VCN_ERROR_GEOMETRY);
    require(vcn_shape_contacts(&mesh, &good, 0, NULL, NULL, 0, &count) == VCN_ERROR_ARGUMENT && count == 0);
    require(vcn_shape_contacts(&good, &good, -1, NULL, NULL, 0, &count) == VCN_ERROR_GEOMETRY);
    require(vcn_shape_contacts(&good, &good, 0, NULL, NULL, 1, &count) == VCN_ERROR_ARGUMENT);

    vcn_batch *batch;
    vcn_error error = {0};
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_error(vcn_shape_overlap_batch(two, 2, &good, 1, overlaps, batch, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_shape_overlap_batch(two, 1, two, 2, overlaps, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_shape_overlap_batch(two, 1, two, 1, NULL, batch, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
    require_error(
        vcn_shape_distance_batch((vcn_shape[]){good, good}, 2, two, 2, 1, separations, batch, &error), &error,
        VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_shape_contacts_batch(&mesh, 1, two, 1, 0, NULL, 0, 4, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_ok(vcn_shape_contacts_batch(NULL, 0, NULL, 0, 0, NULL, 0, 4, batch, NULL));
    vcn_batch_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_match_brute_force_on_vertices_transformed_beforehand),
        cmocka_unit_test(scaling_by_a_power_of_two_scales_the_answers_exactly),
        cmocka_unit_test(batches_on_each_mesh_variant_give_the_bytes_of_single_queries),
        cmocka_unit_test(a_tie_goes_to_the_lowest_triangle_and_an_empty_mesh_is_infinitely_far),
        cmocka_unit_test(bad_arguments_are_refused_and_named),
    };
    return RUN_TESTS(tests);
}
