// A heightfield by itself: what it stores, what it refuses, its memory and its saved bytes.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/bvh/saved.h"
#include "support/collision/terrain.h"
#include "support/counting_allocator.h"
#include "support/test.h"

static const float SAMPLE_HEIGHTS[15] = {0, 1, 2.5F, -3, 0.1F, 4, 1e6F, -1e-3F, 2, 2, 0, 1, 0.7F, 8, -8};
static const bool SAMPLE_HOLES[8] = {false, true, false, false, false, false, false, true};

// That of tests/data/heightfield-format-1.bin.
static vcn_heightfield_data sample_data(void) {
    return (vcn_heightfield_data){.column_count = 5,
                                  .row_count = 3,
                                  .cell_size = {0.5F, 3},
                                  .heights = SAMPLE_HEIGHTS,
                                  .holes = SAMPLE_HOLES};
}

static vcn_heightfield *create(vcn_heightfield_data data) {
    vcn_heightfield *field;
    require_ok(vcn_heightfield_create(&data, NULL, &field, NULL));
    return field;
}

static byte_array save(const vcn_heightfield *field) {
    byte_array saved;
    require(vcn_heightfield_save(field, NULL, 0, &saved.size) == VCN_ERROR_BUFFER);
    saved.bytes = allocate_array(saved.size, 1);
    require_ok(vcn_heightfield_save(field, saved.bytes, saved.size, &saved.size));
    return saved;
}

static void require_saves_as(const vcn_heightfield *field, byte_array expected) {
    byte_array saved = save(field);
    require(saved.size == expected.size && same_bytes(saved.bytes, expected.bytes, saved.size));
    free(saved.bytes);
}

static void require_triangles(const terrain *land) {
    vcn_mesh_data data = vcn_mesh_get_data(land->mesh);
    size_t next = 0, cell_count = (land->columns - 1) * (land->rows - 1);
    for (uint32_t number = 0; number < 2 * cell_count + 3; number++) {
        vcn_heightfield_triangle triangle;
        bool exists = next < data.triangle_count && land->numbers[next] == number;
        require(vcn_heightfield_get_triangle(land->field, number, &triangle) == exists);
        if (!exists)
            continue;
        require(triangle.row * (land->columns - 1) + triangle.column == number / 2);
        require(same_bytes(triangle.corners, data.positions + 9 * next++, sizeof triangle.corners));
    }
    require(vcn_heightfield_get_info(land->field).hole_count == cell_count - data.triangle_count / 2);
}

static void require_matches(const vcn_heightfield *field, const terrain *land) {
    size_t sample_count = land->columns * land->rows, cell_count = (land->columns - 1) * (land->rows - 1);
    float *heights = allocate_array(sample_count, sizeof *heights);
    bool *holes = allocate_array(cell_count, sizeof *holes);
    require_ok(vcn_heightfield_get_heights(field, NULL, heights, 0, NULL));
    require_ok(vcn_heightfield_get_holes(field, NULL, holes, 0, NULL));
    require(same_bytes(heights, land->heights, sample_count * sizeof *heights));
    require(same_bytes(holes, land->holes, cell_count));
    const vcn_shape twins[2] = {vcn_shape_heightfield(field, NULL), vcn_shape_mesh(land->mesh, NULL)};
    vcn_box bounds[2];
    for (int i = 0; i < 2; i++)
        require_ok(vcn_shape_bounds(&twins[i], &bounds[i]));
    require(same_bytes(&bounds[0], &bounds[1], sizeof *bounds));
    free(heights);
    free(holes);
}

// On a line of the grid, next to one, or anywhere.
static float draw_place(size_t count, float cell_size, rng *random) {
    float line = (float)random_below(random, count) * cell_size;
    switch (random_below(random, 4)) {
    case 0:
        return line;
    case 1:
        return nextafterf(line, random_one_in(random, 2) ? INFINITY : -INFINITY);
    default:
        return line + cell_size * (float)random_between(random, -1, 1);
    }
}

static void require_heights_of_rays(const terrain *land, rng *random) {
    for (int step = 0; step < 50; step++) {
        float x = draw_place(land->columns, land->cell_size[0], random);
        float z = draw_place(land->rows, land->cell_size[1], random);
        vcn_ray down = {{x, (float)(4 * land->relief), z}, {0, -1, 0}, 0, INFINITY};
        vcn_surface_hit hit;
        size_t count;
        require_ok(vcn_mesh_cast_ray(land->mesh, &down, NULL, &hit, 1, &count));
        float height;
        uint32_t number;
        require(vcn_heightfield_height_at(land->field, x, z, &height, &number) == (count == 1));
        require(!count || fabsf(height - hit.point[1]) <= 1e-6 * land->relief);
        require(!count || number / 2 == land->numbers[hit.triangle] / 2);
    }
}

static void play_edits(uint64_t seed) {
    rng random = {seed};
    size_t columns = 2 + random_below(&random, 40), rows = 2 + random_below(&random, 40);
    terrain land =
        draw_terrain(columns, rows, pow(10, random_between(&random, -15, 15)), VCN_SIMD_BEST, &random);
    for (int step = 0; step < 6; step++) {
        for (int edit = 0; edit < step; edit++)
            edit_terrain(&land, &random);
        mesh_terrain(&land);
        require_matches(land.field, &land);
    }
    require_triangles(&land);
    require_heights_of_rays(&land, &random);

    byte_array saved = save(land.field);
    vcn_heightfield *loaded;
    require_ok(vcn_heightfield_load(saved.bytes, saved.size, NULL, &loaded, NULL));
    require_matches(loaded, &land);
    require_saves_as(loaded, saved);
    vcn_heightfield_destroy(loaded);
    free(saved.bytes);
    terrain_free(&land);
}

TEST(after_any_edits_it_reads_back_and_saves_as_its_model) {
    run_rounds(150, play_edits);
}

TEST(any_height_replaces_any_other_and_is_off_by_under_a_millionth) {
    vcn_heightfield *field =
        create((vcn_heightfield_data){.column_count = 3, .row_count = 2, .cell_size = {1, 1}});
    const float edges[] = {VCN_MAX_COORDINATE, -VCN_MAX_COORDINATE, 65535, 1048575, FLT_MIN, -0.0F};
    rng random = {1};
    for (size_t i = 0; i < 10000; i++) {
        float given = i < COUNT_OF(edges) ? edges[i] : (float)pow(10, random_between(&random, -37, 18));
        vcn_heightfield_region one = {i % 3, i / 3 % 2, 1, 1};
        float kept;
        require_ok(vcn_heightfield_set_heights(field, &one, &given, 0, NULL));
        require_ok(vcn_heightfield_get_heights(field, &one, &kept, 0, NULL));
        require(fabs((double)kept - given) <= 1e-6 * fabsf(given) && fabsf(kept) <= VCN_MAX_COORDINATE);
        require(i < 2 || i >= COUNT_OF(edges) || kept == given);
    }
    vcn_heightfield_destroy(field);
}

TEST(rows_may_lie_apart_and_unaligned) {
    enum { STRIDE = 23 };
    char bytes[1 + 3 * STRIDE] = {0}, read[sizeof bytes] = {0};
    for (size_t i = 0; i < COUNT_OF(SAMPLE_HEIGHTS); i++)
        memcpy(bytes + 1 + i / 5 * STRIDE + i % 5 * 4, &(float){rounded_height(SAMPLE_HEIGHTS[i])}, 4);
    vcn_heightfield_data data = sample_data();
    data.heights = (const void *)(bytes + 1);
    data.row_stride = STRIDE;
    vcn_heightfield *field = create(data);
    require_ok(vcn_heightfield_get_heights(field, NULL, (void *)(read + 1), STRIDE, NULL));
    require(same_bytes(read, bytes, sizeof bytes));

    const vcn_heightfield_region middle = {1, 0, 2, 2};
    const bool mask[8] = {true, false, true, true, true, true, false, false};
    const bool expected[8] = {false, false, true, false, false, true, false, true};
    bool holes[8] = {[7] = true};
    require_ok(vcn_heightfield_set_holes(field, &middle, mask + 1, 4, NULL));
    require_ok(vcn_heightfield_get_holes(field, &middle, holes + 1, 4, NULL));
    require(same_bytes(holes, expected, sizeof holes));
    require_ok(vcn_heightfield_get_holes(field, NULL, holes, 0, NULL));
    require(same_bytes(holes, expected, sizeof holes));
    vcn_heightfield_destroy(field);
}

static void require_refused(vcn_heightfield_data data, vcn_status expected, size_t index, const char *words) {
    vcn_heightfield *field;
    vcn_error error;
    vcn_status status = vcn_heightfield_create(&data, NULL, &field, &error);
    require(status != VCN_OK && !field && strstr(error.message, words));
    require_error(status, &error, expected, index);
}

TEST(bad_sizes_and_heights_are_refused_by_position) {
    const float bad_sizes[] = {0, -1, NAN, INFINITY, 6e17F}, bad_heights[] = {NAN, -INFINITY, 2e18F};
    for (size_t side = 0; side < 2; side++) {
        vcn_heightfield_data data = sample_data();
        size_t *count = side ? &data.row_count : &data.column_count;
        for (size_t i = 0; i < COUNT_OF(bad_sizes); i++) {
            data.cell_size[side] = bad_sizes[i];
            require_refused(data, VCN_ERROR_GEOMETRY, side, "cell_size");
        }
        *count = 1;
        require_refused(data, VCN_ERROR_ARGUMENT, side, side ? "rows" : "columns");
        *count = VCN_HEIGHTFIELD_MAX_SIDE + 1;
        require_refused(data, VCN_ERROR_LIMIT, side, "16386");
    }
    for (size_t i = 0; i < COUNT_OF(bad_heights); i++) {
        float heights[15] = {[13] = bad_heights[i]};
        vcn_heightfield_data data = sample_data();
        data.heights = heights;
        require_refused(data, VCN_ERROR_GEOMETRY, 13, "column 3, row 2");
    }
    vcn_heightfield_data data = sample_data();
    data.row_stride = 5;
    require_refused(data, VCN_ERROR_ARGUMENT, 0, "row_stride");
    data.reserved[3] = 1;
    require_refused(data, VCN_ERROR_ARGUMENT, 0, "vcn_heightfield_data");
}

TEST(a_bad_edit_changes_nothing) {
    vcn_heightfield *field = create(sample_data());
    byte_array before = save(field);
    vcn_error error;
    float heights[4] = {9, 9, 9, NAN};
    vcn_heightfield_region corner = {3, 1, 2, 2};
    vcn_status status = vcn_heightfield_set_heights(field, &corner, heights, 0, &error);
    require(strstr(error.message, "column 4, row 2"));
    require_error(status, &error, VCN_ERROR_GEOMETRY, 3);
    require_error(vcn_heightfield_set_holes(field, &corner, SAMPLE_HOLES, 0, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_error(
        vcn_heightfield_set_heights(field, &(vcn_heightfield_region){0, SIZE_MAX, 1, 2}, heights, 0, &error),
        &error, VCN_ERROR_ARGUMENT, 1);
    require_error(vcn_heightfield_set_heights(field, &corner, NULL, 0, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
    require_error(vcn_heightfield_set_holes(NULL, NULL, SAMPLE_HOLES, 0, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
    require_ok(vcn_heightfield_set_heights(field, &(vcn_heightfield_region){5, 0, 0, 3}, NULL, 0, NULL));
    require_saves_as(field, before);
    require(!vcn_heightfield_height_at(field, NAN, 0, NULL, NULL));
    require(!vcn_heightfield_height_at(field, 0, INFINITY, NULL, NULL));
    free(before.bytes);
    vcn_heightfield_destroy(field);
}

TEST(it_is_refused_where_a_solid_or_a_mesh_is_needed) {
    vcn_heightfield *field = create(sample_data());
    vcn_shape ground = vcn_shape_heightfield(field, NULL), lacking = vcn_shape_heightfield(NULL, NULL);
    size_t count;
    vcn_error error;
    require(vcn_shape_contacts(&ground, &ground, 0, NULL, NULL, 0, &count) == VCN_ERROR_ARGUMENT);
    require_error(vcn_shape_mass(&ground, 1, &(vcn_mass_properties){0}, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
    require_error(vcn_shape_check(&lacking, &error), &error, VCN_ERROR_ARGUMENT, 0);
    ground.radius = 1;
    require_error(vcn_shape_check(&ground, &error), &error, VCN_ERROR_ARGUMENT, 0);
    vcn_heightfield_destroy(field);
}

static float distance_from(const vcn_heightfield *field, const float point[3], uint32_t *triangle) {
    vcn_shape speck = vcn_shape_ball(point, 0), ground = vcn_shape_heightfield(field, NULL);
    vcn_separation found;
    require_ok(vcn_shape_distance(&speck, &ground, INFINITY, &found));
    *triangle = found.triangles[1];
    return found.distance;
}

TEST(the_longest_rows_and_columns_reach_their_ends) {
    enum { LAST = VCN_HEIGHTFIELD_MAX_SIDE - 2 };
    for (size_t side = 0; side < 2; side++) {
        vcn_heightfield *field = create((vcn_heightfield_data){
            .column_count = side ? 2 : LAST + 2, .row_count = side ? LAST + 2 : 2, .cell_size = {1, 1}});
        float point[3] = {0.75F + (float)(side ? 0 : LAST), 3, 0.25F + (float)(side ? LAST : 0)};
        uint32_t triangle;
        require(distance_from(field, point, &triangle) == 3 && triangle == 2 * LAST + 1);
        vcn_heightfield_destroy(field);
    }
}

TEST(one_that_is_all_holes_meets_nothing_until_a_hole_is_closed) {
    bool holes[8];
    memset(holes, true, sizeof holes);
    vcn_heightfield *field = create(
        (vcn_heightfield_data){.column_count = 5, .row_count = 3, .cell_size = {1, 1}, .holes = holes});
    const float point[3] = {3.25F, 2, 1.5F};
    uint32_t triangle;
    require(distance_from(field, point, &triangle) == INFINITY);
    vcn_shape ball = vcn_shape_ball(point, 5), ground = vcn_shape_heightfield(field, NULL);
    size_t count;
    require(vcn_shape_manifolds(&ball, &ground, 1, NULL, NULL, 0, &count, NULL) == VCN_OK && count == 0);
    require_ok(
        vcn_heightfield_set_holes(field, &(vcn_heightfield_region){3, 1, 1, 1}, &(bool){false}, 0, NULL));
    require(distance_from(field, point, &triangle) == 2 && triangle == 14);
    vcn_heightfield_destroy(field);
}

TEST(from_128_samples_a_side_it_takes_under_4_bytes_a_sample_and_edits_allocate_nothing) {
    const size_t sides[] = {128, 129, 130, 131, 138, 258, 512, 513};
    counting_allocator *allocator = counting_allocator_create();
    for (size_t i = 0; i < COUNT_OF(sides) * COUNT_OF(sides); i++) {
        vcn_heightfield_data data = {.column_count = sides[i % COUNT_OF(sides)],
                                     .row_count = sides[i / COUNT_OF(sides)],
                                     .cell_size = {1, 1}};
        vcn_heightfield *field;
        require_ok(vcn_heightfield_create(
            &data, &(vcn_heightfield_options){.allocator = &allocator->interface}, &field, NULL));
        require(allocator->live_bytes < 4 * data.column_count * data.row_count);
        require(allocator->live_bytes == vcn_heightfield_get_info(field).bytes);
        size_t request_count = allocator->request_count;
        vcn_heightfield_region region = {50, 60, 4, 2};
        require_ok(vcn_heightfield_set_heights(field, &region, SAMPLE_HEIGHTS, 0, NULL));
        require_ok(vcn_heightfield_set_holes(field, &region, SAMPLE_HOLES, 0, NULL));
        require(allocator->request_count == request_count);
        vcn_heightfield_destroy(field);
    }
    counting_allocator_destroy(allocator);
}

TEST(each_allocation_may_fail) {
    byte_array saved = read_test_data("heightfield-format-1.bin");
    vcn_heightfield_data data = sample_data();
    counting_allocator *allocator = counting_allocator_create();
    vcn_heightfield_options options = {.allocator = &allocator->interface};
    for (int loads = 0; loads < 2; loads++) {
        vcn_heightfield *field = NULL;
        for (size_t granted = 0; !field; granted++) {
            counting_allocator_refuse_after(allocator, granted);
            vcn_error error;
            vcn_status status = loads
                                    ? vcn_heightfield_load(saved.bytes, saved.size, &options, &field, &error)
                                    : vcn_heightfield_create(&data, &options, &field, &error);
            require(field ? granted > 0 : allocator->live_bytes == 0);
            if (!field)
                require_error(status, &error, VCN_ERROR_MEMORY, 0);
        }
        require_saves_as(field, saved);
        vcn_heightfield_destroy(field);
    }
    counting_allocator_destroy(allocator);
    free(saved.bytes);
}

TEST(damaged_bytes_are_refused_or_with_a_fitting_checksum_load_as_they_are) {
    byte_array saved = read_test_data("heightfield-format-1.bin");
    vcn_heightfield *field;
    for (size_t size = 0; size < saved.size; size++)
        require(vcn_heightfield_load(saved.bytes, size, NULL, &field, NULL) == VCN_ERROR_FORMAT);
    for (size_t bit = 0; bit < 8 * (saved.size - 8); bit++) {
        saved.bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        require(vcn_heightfield_load(saved.bytes, saved.size, NULL, &field, NULL) == VCN_ERROR_FORMAT);
        repair_checksum(saved);
        vcn_status status = vcn_heightfield_load(saved.bytes, saved.size, NULL, &field, NULL);
        require(status == (field ? VCN_OK : VCN_ERROR_FORMAT));
        if (field)
            require_saves_as(field, saved);
        vcn_heightfield_destroy(field);
        saved.bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        repair_checksum(saved);
    }
    free(saved.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_edits_it_reads_back_and_saves_as_its_model),
        cmocka_unit_test(any_height_replaces_any_other_and_is_off_by_under_a_millionth),
        cmocka_unit_test(rows_may_lie_apart_and_unaligned),
        cmocka_unit_test(bad_sizes_and_heights_are_refused_by_position),
        cmocka_unit_test(a_bad_edit_changes_nothing),
        cmocka_unit_test(it_is_refused_where_a_solid_or_a_mesh_is_needed),
        cmocka_unit_test(the_longest_rows_and_columns_reach_their_ends),
        cmocka_unit_test(one_that_is_all_holes_meets_nothing_until_a_hole_is_closed),
        cmocka_unit_test(from_128_samples_a_side_it_takes_under_4_bytes_a_sample_and_edits_allocate_nothing),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(damaged_bytes_are_refused_or_with_a_fitting_checksum_load_as_they_are),
    };
    return RUN_TESTS(tests);
}
