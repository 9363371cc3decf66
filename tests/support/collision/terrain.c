#include "support/collision/terrain.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "support/test.h"

float rounded_height(float height) {
    int exponent;
    frexpf(height, &exponent);
    exponent = exponent < -125 ? -125 : exponent;
    return (float)ldexp(round(ldexp((double)height, 20 - exponent)), exponent - 20) + 0.0F;
}

static bool may_be_hole(const terrain *land, size_t cell) {
    return cell > 0 && cell + 1 < (land->columns - 1) * (land->rows - 1);
}

static double draw_height(size_t style, double x, double z, rng *random) {
    double wave = sin(0.4 * x) * cos(0.3 * z + 1);
    switch (style) {
    case 0:
        return 0.5;
    case 1:
        return wave;
    case 2:
        return random_between(random, -1, 1);
    default:
        return floor(2 * wave) / 2;
    }
}

terrain draw_terrain(size_t columns, size_t rows, double scale, vcn_simd simd, rng *random) {
    terrain land = {
        .columns = columns, .rows = rows, .relief = scale * (random_one_in(random, 2) ? 1 : 0.25)};
    bool is_square = random_one_in(random, 2);
    for (int side = 0; side < 2; side++)
        land.cell_size[side] = (float)(scale * (is_square ? 1 : random_between(random, 0.3, 2)));
    land.heights = allocate_array(columns * rows, sizeof(float));
    land.holes = allocate_array((columns - 1) * (rows - 1), sizeof(bool));
    size_t style = random_below(random, 4);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            land.heights[row * columns + column] =
                (float)(land.relief * draw_height(style, (double)column, (double)row, random));
    size_t holes_in_ten = (const size_t[]){0, 0, 1, 9}[random_below(random, 4)];
    for (size_t cell = 1; may_be_hole(&land, cell); cell++)
        land.holes[cell] = random_below(random, 10) < holes_in_ten;
    vcn_heightfield_data data = {.column_count = columns,
                                 .row_count = rows,
                                 .cell_size = {land.cell_size[0], land.cell_size[1]},
                                 .heights = land.heights,
                                 .holes = land.holes};
    require_ok(vcn_heightfield_create(&data, &(vcn_heightfield_options){.simd = simd}, &land.field, NULL));
    for (size_t i = 0; i < columns * rows; i++)
        land.heights[i] = rounded_height(land.heights[i]);
    return land;
}

vcn_heightfield_region edit_terrain(terrain *land, rng *random) {
    enum { MOST = 6 };
    bool is_of_holes = random_one_in(random, 3);
    size_t columns = land->columns - is_of_holes, rows = land->rows - is_of_holes;
    vcn_heightfield_region region;
    region.column = random_below(random, columns);
    region.row = random_below(random, rows);
    region.column_count = 1 + random_below(random, vcni_min_size(columns - region.column, MOST));
    region.row_count = 1 + random_below(random, vcni_min_size(rows - region.row, MOST));
    double reach = land->relief * (random_one_in(random, 6) ? 3 : 0.5);
    bool opens = random_one_in(random, 2);
    float heights[MOST * MOST];
    bool holes[MOST * MOST];
    for (size_t i = 0; i < region.column_count * region.row_count; i++) {
        size_t at =
            (region.row + i / region.column_count) * columns + region.column + i % region.column_count;
        heights[i] = (float)random_between(random, -reach, reach);
        if (is_of_holes)
            land->holes[at] = holes[i] = opens && may_be_hole(land, at);
        else
            land->heights[at] = rounded_height(heights[i]);
    }
    require_ok(is_of_holes ? vcn_heightfield_set_holes(land->field, &region, holes, 0, NULL)
                           : vcn_heightfield_set_heights(land->field, &region, heights, 0, NULL));
    return region;
}

void sample_position(const terrain *land, size_t column, size_t row, float position[3]) {
    position[0] = (float)column * land->cell_size[0];
    position[1] = land->heights[row * land->columns + column];
    position[2] = (float)row * land->cell_size[1];
}

void mesh_terrain(terrain *land) {
    size_t cell_count = (land->columns - 1) * (land->rows - 1), count = 0;
    float(*corners)[3][3] = allocate_array(2 * cell_count, sizeof *corners);
    land->numbers = resize_array(land->numbers, 2 * cell_count, sizeof(uint32_t));
    for (size_t number = 0; number < 2 * cell_count; number++) {
        size_t column = number / 2 % (land->columns - 1), row = number / 2 / (land->columns - 1);
        if (land->holes[number / 2])
            continue;
        sample_position(land, column, row, corners[count][0]);
        sample_position(land, column + number % 2, row + 1, corners[count][1]);
        sample_position(land, column + 1, row + 1 - number % 2, corners[count][2]);
        land->numbers[count++] = (uint32_t)number;
    }
    vcn_mesh_destroy(land->mesh);
    vcn_mesh_data data = {
        .positions = (const float *)corners, .vertex_count = 3 * count, .triangle_count = count};
    require_ok(vcn_mesh_create(&data, NULL, &land->mesh, NULL));
    free(corners);
}

void terrain_free(terrain *land) {
    vcn_heightfield_destroy(land->field);
    vcn_mesh_destroy(land->mesh);
    free(land->heights);
    free(land->holes);
    free(land->numbers);
}
