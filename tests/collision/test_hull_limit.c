// Hulls with a limit on their corners, against the distance of every point by brute force.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/gap_oracle.h"
#include "support/counting_allocator.h"
#include "support/test.h"

static vcn_hull *limited(const float *points, size_t count, size_t limit) {
    vcn_hull *hull;
    require_ok(vcn_hull_create(points, 0, count, &(vcn_hull_options){.max_corners = limit}, &hull, NULL));
    return hull;
}

static bool are_same_hulls(const vcn_hull *a, const vcn_hull *b) {
    vcn_mesh_data first = vcn_hull_get_data(a), second = vcn_hull_get_data(b);
    return first.vertex_count == second.vertex_count && first.triangle_count == second.triangle_count &&
           same_bytes(first.positions, second.positions, first.vertex_count * sizeof(float[3])) &&
           same_bytes(first.indices, second.indices, first.triangle_count * sizeof(uint32_t[3])) &&
           vcn_hull_deviation(a) == vcn_hull_deviation(b);
}

static void require_true_deviation(const vcn_hull *hull, const float *points, size_t count, double scale) {
    vcn_shape placed = vcn_shape_hull(hull, NULL);
    convex_body body = body_of(&placed, 0);
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        convex_body point = point_body(vcni_vec_of(points + 3 * i));
        farthest = fmax(farthest, signed_distance(&point, &body));
    }
    require(farthest <= vcn_hull_deviation(hull) + 1e-13 * scale);
    require(vcn_hull_deviation(hull) <= farthest + 1e-6 * scale);
}

static void limit_a_cloud(uint64_t seed) {
    rng random = {seed};
    size_t count = 1 + random_below(&random, 120);
    shape cloud = make_cloud((cloud_kind)(seed % CLOUD_KIND_COUNT), count, &random);
    double scale = ldexp(1, 30 * ((int)random_below(&random, 3) - 1));
    float *points = allocate_array(count, sizeof(float[3]));
    float *shuffled = allocate_array(count, sizeof(float[3]));
    uint32_t *order = random_order(&random, count);
    for (size_t i = 0; i < 3 * count; i++)
        shuffled[3 * (size_t)order[i / 3] + i % 3] = points[i] =
            (float)(cloud.positions[i / 3][i % 3] * scale);

    size_t limit = 4 + random_below(&random, 12);
    vcn_hull *full = limited(points, count, 0), *hull = limited(points, count, limit);
    vcn_hull *other = limited(shuffled, count, limit);
    require(are_same_hulls(hull, other) && vcn_hull_deviation(full) == 0);
    vcn_mesh_data all = vcn_hull_get_data(full), kept = vcn_hull_get_data(hull);
    require(all.vertex_count > limit ? kept.vertex_count == limit : are_same_hulls(hull, full));
    for (size_t i = 0; i < kept.vertex_count; i++) {
        size_t at = 0;
        while (at < all.vertex_count && !same_bytes(all.positions + 3 * at, kept.positions + 3 * i, 12))
            at++;
        require(at < all.vertex_count);
    }
    require_true_deviation(hull, points, count, scale);

    vcn_hull_destroy(full), vcn_hull_destroy(hull), vcn_hull_destroy(other);
    free(points), free(shuffled), free(order);
    shape_free(&cloud);
}

TEST(the_kept_corners_are_points_and_the_deviation_is_that_of_the_farthest) {
    run_rounds(200, limit_a_cloud);
}

TEST(a_bumpy_box_keeps_its_eight_corners) {
    enum { COUNT = 2000 };
    static float points[COUNT][3];
    rng random = {1};
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double side = i >> axis & 1 ? 1 : -1;
            double share = i < 8           ? side
                           : axis == i % 3 ? side * random_between(&random, 1, 1.01)
                                           : random_between(&random, -0.9, 0.9);
            points[i][axis] = (float)(share * (double)(axis + 1));
        }
    }
    vcn_hull *hull = limited(points[0], COUNT, 8), *box = limited(points[0], 8, 0);
    require(
        same_bytes(vcn_hull_get_data(hull).positions, vcn_hull_get_data(box).positions, 8 * sizeof *points));
    require(vcn_hull_deviation(hull) < 0.03F);
    vcn_hull_destroy(hull), vcn_hull_destroy(box);
}

TEST(a_thin_plate_keeps_a_volume) {
    const float points[][3] = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 0.001F, 0}};
    vcn_hull *hull = limited(points[0], COUNT_OF(points), 4);
    vcn_shape plate = vcn_shape_hull(hull, NULL);
    vcn_mass_properties properties;
    require_ok(vcn_shape_mass(&plate, 1, &properties, NULL));
    require(fabs(properties.volume - 0.002 / 3) < 1e-9);
    vcn_hull_destroy(hull);
}

// The manual gives this bound.
TEST(a_ball_deviates_by_less_than_five_radii_over_the_limit) {
    rng random = {2};
    shape cloud = make_cloud(CLOUD_SPHERE, 3000, &random);
    for (size_t limit = 4; limit <= 256; limit *= 2) {
        vcn_hull *hull = limited(cloud.positions[0], cloud.vertex_count, limit);
        set_context(CONTEXT_STEP, "%zu corners deviate by %g", limit, (double)vcn_hull_deviation(hull));
        require(vcn_hull_deviation(hull) < 5 / (double)limit);
        vcn_hull_destroy(hull);
    }
    shape_free(&cloud);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
    rng random = {3};
    shape cloud = make_cloud(CLOUD_SPHERE, 100, &random);
    counting_allocator *allocator = counting_allocator_create();
    vcn_hull_options options = {.allocator = &allocator->interface, .max_corners = 40};
    vcn_hull *hull = NULL;
    for (size_t granted = 0; !hull; granted++) {
        counting_allocator_refuse_after(allocator, granted);
        vcn_status status = vcn_hull_create(cloud.positions[0], 0, 100, &options, &hull, NULL);
        require(hull ? status == VCN_OK : status == VCN_ERROR_MEMORY && allocator->live_bytes == 0);
    }
    require(vcn_hull_get_data(hull).vertex_count == 40);
    vcn_hull_destroy(hull);
    counting_allocator_destroy(allocator);
    shape_free(&cloud);
}

TEST(a_limit_out_of_range_is_refused) {
    const float point[3] = {0};
    vcn_hull *hull;
    vcn_error error;
    vcn_hull_options options = {.max_corners = 3};
    require_error(vcn_hull_create(point, 0, 1, &options, &hull, &error), &error, VCN_ERROR_ARGUMENT, 0);
    options.max_corners = VCN_HULL_MAX_KEPT_CORNERS + 1;
    require_error(vcn_hull_create(point, 0, 1, &options, &hull, &error), &error, VCN_ERROR_LIMIT, 0);
    require(!hull && vcn_hull_deviation(NULL) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kept_corners_are_points_and_the_deviation_is_that_of_the_farthest),
        cmocka_unit_test(a_bumpy_box_keeps_its_eight_corners),
        cmocka_unit_test(a_thin_plate_keeps_a_volume),
        cmocka_unit_test(a_ball_deviates_by_less_than_five_radii_over_the_limit),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(a_limit_out_of_range_is_refused),
    };
    return RUN_TESTS(tests);
}
