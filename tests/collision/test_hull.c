// Hulls against brute force: every point against every face, and every corner in every direction.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collision/shape/hull.h"
#include "support/collision/placed.h"
#include "support/counting_allocator.h"
#include "support/mesh/dyadic.h"
#include "support/test.h"

static dyadic difference(const float *to, const float *from, int axis) {
    return dyadic_subtract(dyadic_of(to[axis % 3]), dyadic_of(from[axis % 3]));
}

// One component of the triangle's normal.
static dyadic exact_area(const float *a, const float *b, const float *c, int axis) {
    return dyadic_subtract(dyadic_multiply(difference(b, a, axis + 1), difference(c, a, axis + 2)),
                           dyadic_multiply(difference(b, a, axis + 2), difference(c, a, axis + 1)));
}

static bool are_in_line(const float *a, const float *b, const float *c) {
    return !exact_area(a, b, c, 0).sign && !exact_area(a, b, c, 1).sign && !exact_area(a, b, c, 2).sign;
}

static int side_of(const float *a, const float *b, const float *c, const float *point) {
    dyadic volume = dyadic_of(0);
    for (int axis = 0; axis < 3; axis++)
        volume = dyadic_add(volume, dyadic_multiply(exact_area(a, b, c, axis), difference(point, a, axis)));
    return volume.sign;
}

static int side_of_face(const vcn_hull *hull, size_t face, const float *point) {
    const uint32_t *corners = hull->triangles[face];
    return side_of(hull->corners[corners[0]], hull->corners[corners[1]], hull->corners[corners[2]], point);
}

// A face that goes from one corner to the other, or SIZE_MAX. Sets `*third` to its remaining corner.
static size_t find_edge(const vcn_hull *hull, size_t face_count, uint32_t from, uint32_t to,
                        uint32_t *third) {
    for (size_t face = 0; face < face_count; face++) {
        for (int i = 0; i < 3; i++) {
            *third = hull->triangles[face][(i + 2) % 3];
            if (hull->triangles[face][i] == from && hull->triangles[face][(i + 1) % 3] == to)
                return face;
        }
    }
    return SIZE_MAX;
}

static void require_solid(const vcn_hull *hull) {
    size_t *creases = allocate_array(hull->corner_count, sizeof *creases);
    for (size_t face = 0; face < hull->triangle_count; face++) {
        const uint32_t *corners = hull->triangles[face];
        for (int i = 0; i < 3; i++) {
            uint32_t across;
            require(find_edge(hull, hull->triangle_count, corners[(i + 1) % 3], corners[i], &across) !=
                    SIZE_MAX);
            creases[corners[i]] += side_of_face(hull, face, hull->corners[across]) != 0;
        }
    }
    for (size_t i = 0; i < hull->corner_count; i++)
        require(creases[i] >= 3);
    free(creases);
}

// The outline of one side has an edge for each corner, with all points inside and no third corner on it.
static void require_polygon(const vcn_hull *hull, const shape *cloud) {
    size_t outline_count = 0;
    for (size_t edge = 0; edge < 3 * (hull->triangle_count / 2); edge++) {
        const uint32_t *corners = hull->triangles[edge / 3];
        uint32_t third;
        if (find_edge(hull, hull->triangle_count / 2, corners[(edge + 1) % 3], corners[edge % 3], &third) !=
            SIZE_MAX)
            continue;
        outline_count++;
        const float *from = hull->corners[corners[edge % 3]];
        const float *to = hull->corners[corners[(edge + 1) % 3]];
        for (int axis = 0; axis < 3; axis++) {
            int inward = exact_area(from, to, hull->corners[corners[(edge + 2) % 3]], axis).sign;
            for (size_t i = 0; inward && i < cloud->vertex_count; i++)
                require(exact_area(from, to, cloud->positions[i], axis).sign != -inward);
        }
        for (size_t i = 0; i < hull->corner_count; i++)
            require(hull->corners[i] == from || hull->corners[i] == to ||
                    !are_in_line(from, to, hull->corners[i]));
    }
    require(outline_count == hull->corner_count);
}

static void require_segment(const vcn_hull *hull, const shape *cloud) {
    const float *from = hull->corners[0];
    const float *to = hull->corners[hull->corner_count - 1];
    require(hull->corner_count == 1 || (hull->corner_count == 2 && !same_bytes(from, to, sizeof(float[3]))));
    for (size_t i = 0; i < cloud->vertex_count; i++) {
        const float *point = cloud->positions[i];
        require(are_in_line(from, to, point));
        for (int axis = 0; axis < 3; axis++)
            require(fminf(from[axis], to[axis]) <= point[axis] && point[axis] <= fmaxf(from[axis], to[axis]));
    }
}

static bool is_among(const shape *cloud, const float *corner) {
    for (size_t i = 0; i < cloud->vertex_count; i++)
        if (cloud->positions[i][0] == corner[0] && cloud->positions[i][1] == corner[1] &&
            cloud->positions[i][2] == corner[2])
            return true;
    return false;
}

static void require_hull_of(const vcn_hull *hull, const shape *cloud) {
    for (size_t i = 0; i < hull->corner_count; i++)
        require(is_among(cloud, hull->corners[i]));
    if (!hull->triangle_count) {
        require_segment(hull, cloud);
        return;
    }
    require(hull->triangle_count == 2 * hull->corner_count - 4);
    bool is_solid = false;
    for (size_t face = 0; face < hull->triangle_count; face++) {
        const uint32_t *corners = hull->triangles[face];
        require(
            !are_in_line(hull->corners[corners[0]], hull->corners[corners[1]], hull->corners[corners[2]]));
        for (size_t i = 0; i < cloud->vertex_count; i++) {
            int side = side_of_face(hull, face, cloud->positions[i]);
            require(side <= 0);
            is_solid |= side < 0;
        }
    }
    if (is_solid)
        require_solid(hull);
    else
        require_polygon(hull, cloud);
}

// Also with few bits left, as denormals, and as large as allowed.
static shape draw_cloud(uint64_t seed, size_t most, rng *random) {
    shape cloud = make_cloud((cloud_kind)(seed % CLOUD_KIND_COUNT), 1 + random_below(random, most), random);
    float shift = random_one_in(random, 4) ? 0x1p21F : 0;
    for (size_t i = 0; i < cloud.vertex_count; i++)
        cloud.positions[i][1] += shift;
    const int exponents[] = {0, 0, -140, 37};
    shape_scale(&cloud, exponents[random_below(random, COUNT_OF(exponents))]);
    return cloud;
}

static void play_definition(uint64_t seed) {
    rng random = {seed};
    shape cloud = draw_cloud(seed, 40, &random);
    shape_store store = {0};
    require_hull_of(store_hull(&store, &cloud), &cloud);
    shape_store_free(&store);
    shape_free(&cloud);
}

TEST(a_hull_holds_all_points_and_has_only_true_corners) {
    run_rounds(200, play_definition);
}

static void play_shuffled(uint64_t seed) {
    rng random = {seed};
    shape cloud = draw_cloud(seed, 300, &random);
    size_t count = 2 * cloud.vertex_count;
    uint32_t *order = random_order(&random, count);
    enum { ODD_STRIDE = 13 };
    char *bytes = allocate_array(count, ODD_STRIDE);
    for (size_t i = 0; i < count; i++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = cloud.positions[order[i] / 2][axis];
            point[axis] = point[axis] == 0 && random_one_in(&random, 2) ? -0.0F : point[axis];
        }
        memcpy(bytes + i * ODD_STRIDE, point, sizeof point);
    }
    vcn_hull *shuffled;
    require_ok(vcn_hull_create((const void *)bytes, ODD_STRIDE, count, NULL, &shuffled, NULL));
    shape_store store = {0};
    vcn_mesh_data expected = vcn_hull_get_data(store_hull(&store, &cloud));
    vcn_mesh_data found = vcn_hull_get_data(shuffled);
    require(found.vertex_count == expected.vertex_count && found.triangle_count == expected.triangle_count);
    require(same_bytes(found.positions, expected.positions, found.vertex_count * sizeof(float[3])));
    require(same_bytes(found.indices, expected.indices, found.triangle_count * sizeof(uint32_t[3])));
    vcn_hull_destroy(shuffled);
    shape_store_free(&store);
    shape_free(&cloud);
    free(bytes);
    free(order);
}

TEST(order_repeats_and_the_sign_of_zero_change_no_byte) {
    run_rounds(100, play_shuffled);
}

static void require_farthest(const vcn_hull *hull, vcni_vec direction) {
    vcni_vec found = vcni_vec_of(hull->corners[vcni_hull_farthest(hull, direction)]);
    double rounding =
        1e-15 * vcni_size(direction) * (vcni_size(found) + hull->bounds.max[0] - hull->bounds.min[0]);
    for (size_t i = 0; i < hull->corner_count; i++)
        require(vcni_dot(vcni_sub(vcni_vec_of(hull->corners[i]), found), direction) <= 4 * rounding);
}

// Along a face's normal, either way, its corners all tie.
static void play_farthest(uint64_t seed) {
    rng random = {seed};
    shape cloud = draw_cloud(seed, 600, &random);
    shape_store store = {0};
    const vcn_hull *hull = store_hull(&store, &cloud);
    for (int i = 0; i < 27; i++) {
        const int parts[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        require_farthest(hull, (vcni_vec){parts[0], parts[1], parts[2]});
        double any[3];
        draw_direction(&random, any);
        require_farthest(hull, (vcni_vec){any[0], any[1], any[2]});
        if (!hull->triangle_count)
            continue;
        const uint32_t *face = hull->triangles[random_below(&random, hull->triangle_count)];
        vcni_vec first = vcni_vec_of(hull->corners[face[0]]);
        vcni_vec normal = vcni_cross(vcni_sub(vcni_vec_of(hull->corners[face[1]]), first),
                                     vcni_sub(vcni_vec_of(hull->corners[face[2]]), first));
        require_farthest(hull, vcni_times(normal, i % 2 ? 1 : -1));
    }
    shape_store_free(&store);
    shape_free(&cloud);
}

TEST(the_farthest_corner_is_found_in_any_direction) {
    run_rounds(100, play_farthest);
}

TEST(a_full_lattice_leaves_eight_corners) {
    shape cloud = {0};
    for (int x = 0; x < 20; x++)
        for (int y = 0; y < 20; y++)
            for (int z = 0; z < 20; z++)
                shape_add_vertex(&cloud, x + y, y - z, z + 3 * x);
    shape_store store = {0};
    vcn_mesh_data data = vcn_hull_get_data(store_hull(&store, &cloud));
    require(data.vertex_count == 8 && data.triangle_count == 12);
    shape_store_free(&store);
    shape_free(&cloud);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
    rng random = {1};
    for (cloud_kind kind = 0; kind < CLOUD_KIND_COUNT; kind++) {
        shape cloud = make_cloud(kind, 300, &random);
        counting_allocator *allocator = counting_allocator_create();
        vcn_hull_options options = {.allocator = &allocator->interface};
        vcn_hull *hull = NULL;
        for (size_t granted = 0; !hull; granted++) {
            counting_allocator_refuse_after(allocator, granted);
            vcn_error error = {0};
            vcn_status status = vcn_hull_create(cloud.positions[0], 0, 300, &options, &hull, &error);
            require(allocator->refusal_count == granted + !hull);
            if (!hull) {
                require_error(status, &error, VCN_ERROR_MEMORY, 0);
                require(allocator->live_bytes == 0);
            }
        }
        vcn_hull_destroy(hull);
        counting_allocator_destroy(allocator);
        shape_free(&cloud);
    }
}

TEST(bad_arguments_and_points_are_refused) {
    float points[6] = {0};
    vcn_hull *hull;
    vcn_error error = {0};
    require_error(vcn_hull_create(points, 0, 2, NULL, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_hull_create(NULL, 0, 2, NULL, &hull, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_hull_create(points, 0, 0, NULL, &hull, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_hull_create(points, 8, 2, NULL, &hull, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_hull_create(points, 0, VCN_HULL_MAX_POINTS + 1, NULL, &hull, &error), &error,
                  VCN_ERROR_LIMIT, 0);
    const vcn_hull_options options[] = {{.reserved = {[3] = 1}}, {.allocator = &(vcn_allocator){0}}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        require_error(vcn_hull_create(points, 0, 2, &options[i], &hull, &error), &error, VCN_ERROR_ARGUMENT,
                      0);
    const float bad[] = {NAN, -INFINITY, 2e18F};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        points[4] = bad[i];
        require_error(vcn_hull_create(points, 0, 2, NULL, &hull, &error), &error, VCN_ERROR_GEOMETRY, 1);
        require(!hull);
    }
    vcn_hull_destroy(NULL);
    require(vcn_hull_get_data(NULL).vertex_count == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_holds_all_points_and_has_only_true_corners),
        cmocka_unit_test(order_repeats_and_the_sign_of_zero_change_no_byte),
        cmocka_unit_test(the_farthest_corner_is_found_in_any_direction),
        cmocka_unit_test(a_full_lattice_leaves_eight_corners),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(bad_arguments_and_points_are_refused),
    };
    return RUN_TESTS(tests);
}
