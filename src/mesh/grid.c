// Stores a grid of heights, and makes its triangles, leaves and nodes.
#include "mesh/grid.h"

#include <math.h>

// A reference holds a block's column and row in this many bits each, and above them a node's depth.
enum { PLACE_BITS = 13, PLACE_MASK = (1 << PLACE_BITS) - 1 };

// Loads take four bytes at once.
enum { SPARE_BYTES = 4 };

// The cells of a node just above the leaves.
enum { TWIG_COLUMNS = 8, TWIG_ROWS = 4 };

static const vcni_height_range NO_HEIGHTS = {INFINITY, -INFINITY};

// The steps in column and row to each corner of a cell's two triangles, which face up.
static const uint8_t CORNER_STEPS[2][3][2] = {{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 1}, {1, 0}}};

// A block of this level is two to this power cells long, along the columns (0) or the rows (1).
static unsigned block_bits(uint32_t level, int side) {
    return 1 + level + (level + !side) / 2;
}

static uint32_t block_count(uint32_t cells, uint32_t level, int side) {
    return ((cells - 1) >> block_bits(level, side)) + 1;
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static size_t height_bytes(const vcni_grid *grid) {
    return (size_t)(grid->columns + 1) * (grid->rows + 1) * 7 / 2 + SPARE_BYTES;
}

static size_t hole_bytes(const vcni_grid *grid) {
    return (size_t)grid->columns * grid->rows / 8 + SPARE_BYTES;
}

bool vcni_grid_allocate(vcn_mesh *mesh, vcni_grid *grid, uint32_t columns, uint32_t rows,
                        const float cell_size[2]) {
    *grid = (vcni_grid){.columns = columns, .rows = rows, .cell_size = {cell_size[0], cell_size[1]}};
    for (size_t count = 0; count != 1; grid->range_count += count) {
        uint32_t level = ++grid->root_level;
        grid->levels[level] = (vcni_grid_level){(uint32_t)grid->range_count, block_count(columns, level, 0)};
        count = (size_t)block_count(columns, level, 0) * block_count(rows, level, 1);
    }
    mesh->grid = grid;
    mesh->triangle_count = (size_t)2 * columns * rows;
    vcni_memory *memory = &mesh->tree.memory;
    if (!VCNI_ALLOCATE(memory, &grid->heights, height_bytes(grid)) ||
        !VCNI_ALLOCATE(memory, &grid->holes, hole_bytes(grid)) ||
        !VCNI_ALLOCATE(memory, &grid->ranges, grid->range_count))
        return false;
    memset(grid->heights, 0, height_bytes(grid));
    memset(grid->holes, 0, hole_bytes(grid));
    return true;
}

void vcni_grid_release(vcn_mesh *mesh) {
    vcni_grid *grid = mesh->grid;
    VCNI_RELEASE(&mesh->tree.memory, grid->heights, height_bytes(grid));
    VCNI_RELEASE(&mesh->tree.memory, grid->holes, hole_bytes(grid));
    VCNI_RELEASE(&mesh->tree.memory, grid->ranges, grid->range_count);
}

void vcni_grid_set_height(vcni_grid *grid, uint32_t sample, float height) {
    uint32_t kept = (vcni_float_bits(height) + (1U << (VCNI_DROPPED_BITS - 1))) >> VCNI_DROPPED_BITS;
    float size = fabsf(vcni_float_from_bits(kept << VCNI_DROPPED_BITS));
    kept = size == 0 ? 0 : kept - (size > VCN_MAX_COORDINATE);
    uint8_t *bytes = grid->heights + sample * 7 / 2;
    uint32_t neighbor = sample % 2 ? bytes[0] & 0xfU : (bytes[3] & 0xf0U) << 24;
    vcni_put_u32(&bytes, kept << sample % 2 * 4 | neighbor);
}

void vcni_grid_set_hole(vcn_mesh *mesh, uint32_t column, uint32_t row, bool is_hole) {
    vcni_grid *grid = mesh->grid;
    if ((vcni_grid_holes(grid, column, row) & 1) == is_hole)
        return;
    uint32_t cell = row * grid->columns + column;
    grid->holes[cell / 8] ^= (uint8_t)(1U << cell % 8);
    mesh->triangle_count = is_hole ? mesh->triangle_count - 2 : mesh->triangle_count + 2;
}

static vcni_height_range joined(vcni_height_range a, vcni_height_range b) {
    return (vcni_height_range){vcni_min(a.low, b.low), vcni_max(a.high, b.high)};
}

static vcni_height_range range_of(float a, float b) {
    return (vcni_height_range){vcni_min(a, b), vcni_max(a, b)};
}

static vcni_height_range *range_at(const vcni_grid *grid, uint32_t level, uint32_t column, uint32_t row) {
    return &grid->ranges[grid->levels[level].first + row * grid->levels[level].columns + column];
}

// Cells beyond the grid's edge count as holes.
static void measure_leaves(const vcni_grid *grid, uint32_t column, uint32_t row,
                           vcni_height_range ranges[VCNI_LANES]) {
    uint32_t width = least(grid->columns - column, TWIG_COLUMNS), depth = least(grid->rows - row, TWIG_ROWS);
    float heights[TWIG_ROWS + 1][TWIG_COLUMNS + 1] = {{0}};
    for (uint32_t z = 0; z <= depth; z++)
        for (uint32_t x = 0, first = vcni_grid_sample(grid, column, row + z); x <= width; x++)
            heights[z][x] = vcni_grid_height(grid, first + x);
    for (int lane = 0; lane < VCNI_LANES; lane++)
        ranges[lane] = NO_HEIGHTS;
    for (uint32_t z = 0; z < depth; z++) {
        uint32_t solid = ~vcni_grid_holes(grid, column, row + z) & ((1U << width) - 1);
        const float *near = heights[z], *far = heights[z + 1];
        for (uint32_t x = 0; x < TWIG_COLUMNS; x++) {
            vcni_height_range *range = &ranges[z / 2 * 4 + x / 2];
            if (solid >> x & 1)
                *range = joined(*range, joined(range_of(near[x], far[x]), range_of(near[x + 1], far[x + 1])));
        }
    }
}

// The children of a node, row by row.
typedef struct family {
    uint32_t column, row; // Of the first.
    unsigned column_bits; // Two to this power are in a row.
    vcni_height_range ranges[VCNI_LANES];
} family;

static family family_of(const vcni_grid *grid, uint32_t level, uint32_t column, uint32_t row) {
    family children;
    children.column_bits = 1 + level % 2;
    children.column = column << children.column_bits;
    children.row = row << (3 - children.column_bits);
    if (level == 1) {
        measure_leaves(grid, 2 * children.column, 2 * children.row, children.ranges);
        return children;
    }
    uint32_t columns = grid->levels[level - 1].columns, rows = block_count(grid->rows, level - 1, 1);
    for (uint32_t i = 0; i < VCNI_LANES; i++) {
        uint32_t x = children.column + (i & ((1U << children.column_bits) - 1));
        uint32_t z = children.row + (i >> children.column_bits);
        children.ranges[i] = x < columns && z < rows ? *range_at(grid, level - 1, x, z) : NO_HEIGHTS;
    }
    return children;
}

static vcn_box box_of_block(const vcni_grid *grid, uint32_t level, uint32_t column, uint32_t row,
                            vcni_height_range range) {
    unsigned bits[2] = {block_bits(level, 0), block_bits(level, 1)};
    return (vcn_box){
        {vcni_grid_place(grid, 0, column << bits[0]), range.low, vcni_grid_place(grid, 1, row << bits[1])},
        {vcni_grid_place(grid, 0, least((column + 1) << bits[0], grid->columns)), range.high,
         vcni_grid_place(grid, 1, least((row + 1) << bits[1], grid->rows))}};
}

static void fit_node(vcni_grid *grid, uint32_t level, uint32_t column, uint32_t row) {
    family children = family_of(grid, level, column, row);
    vcni_height_range range = NO_HEIGHTS;
    for (int i = 0; i < VCNI_LANES; i++)
        range = joined(range, children.ranges[i]);
    *range_at(grid, level, column, row) = range;
}

void vcni_grid_fit(vcn_mesh *mesh, vcni_cell_span span) {
    vcni_grid *grid = mesh->grid;
    for (uint32_t level = 1; level <= grid->root_level; level++) {
        uint32_t columns = block_count(span.end[0], level, 0), rows = block_count(span.end[1], level, 1);
        for (uint32_t row = span.first[1] >> block_bits(level, 1); row < rows; row++)
            for (uint32_t column = span.first[0] >> block_bits(level, 0); column < columns; column++)
                fit_node(grid, level, column, row);
    }
    vcn_box *bounds = &mesh->tree.bounds;
    *bounds = mesh->triangle_count
                  ? box_of_block(grid, grid->root_level, 0, 0, *range_at(grid, grid->root_level, 0, 0))
                  : (vcn_box){0};
    mesh->extent =
        vcni_max(vcni_max(bounds->max[0], bounds->max[2]), vcni_max(0 - bounds->min[1], bounds->max[1]));
}

static void set_lane(vcni_node *node, unsigned lane, vcn_box box, uint32_t ref) {
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis][lane] = box.min[axis];
        node->max[axis][lane] = box.max[axis];
    }
    node->refs[lane] = ref;
}

const vcni_node *vcni_grid_node(const vcni_grid *grid, uint32_t ref, vcni_node *node) {
    uint32_t depth = ref >> 2 * PLACE_BITS, level = grid->root_level - depth;
    family children = family_of(grid, level, ref & PLACE_MASK, ref >> PLACE_BITS & PLACE_MASK);
    uint32_t mark = level == 1 ? VCNI_LEAF : (depth + 1) << 2 * PLACE_BITS;
    unsigned count = 0;
    for (uint32_t i = 0; i < VCNI_LANES; i++) {
        uint32_t x = children.column + (i & ((1U << children.column_bits) - 1));
        uint32_t z = children.row + (i >> children.column_bits);
        if (children.ranges[i].low <= children.ranges[i].high)
            set_lane(node, count++, box_of_block(grid, level - 1, x, z, children.ranges[i]),
                     mark | z << PLACE_BITS | x);
    }
    for (unsigned lane = count; lane < VCNI_LANES; lane++)
        set_lane(node, lane, VCNI_EMPTY_BOX, VCNI_NONE);
    node->count = (uint8_t)count;
    node->height = (uint8_t)(level - 1);
    node->item_lanes = (uint8_t)(level == 1 ? (1U << count) - 1 : 0);
    return node;
}

VCNI_ALWAYS_INLINE vcni_triangle triangle_of_cell(const vcni_grid *grid, uint32_t column, uint32_t row,
                                                  uint32_t half) {
    vcni_triangle triangle;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t x = column + CORNER_STEPS[half][corner][0], z = row + CORNER_STEPS[half][corner][1];
        triangle.corners[corner][0] = vcni_grid_place(grid, 0, x);
        triangle.corners[corner][1] = vcni_grid_height(grid, vcni_grid_sample(grid, x, z));
        triangle.corners[corner][2] = vcni_grid_place(grid, 1, z);
    }
    return triangle;
}

vcni_triangle vcni_grid_triangle(const vcni_grid *grid, uint32_t triangle) {
    return triangle_of_cell(grid, triangle / 2 % grid->columns, triangle / 2 / grid->columns, triangle % 2);
}

VCNI_ALWAYS_INLINE void put_triangle(vcni_triangle_leaf *leaf, unsigned lane, vcni_triangle triangle,
                                     uint32_t id) {
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++)
            leaf->corners[corner][axis][lane] = triangle.corners[corner][axis];
    leaf->triangles[lane] = id;
}

const vcni_triangle_leaf *vcni_grid_leaf(const vcni_grid *grid, uint32_t ref, vcni_triangle_leaf *leaf) {
    uint32_t column = 2 * (ref & PLACE_MASK), row = 2 * (ref >> PLACE_BITS & PLACE_MASK);
    unsigned count = 0;
    for (uint32_t z = row; z < least(row + 2, grid->rows); z++) {
        for (uint32_t x = column; x < least(column + 2, grid->columns); x++) {
            if (vcni_grid_holes(grid, x, z) & 1)
                continue;
            vcni_triangle halves[2] = {triangle_of_cell(grid, x, z, 0), triangle_of_cell(grid, x, z, 1)};
            for (uint32_t half = 0; half < 2; half++)
                put_triangle(leaf, count++, halves[half], 2 * (z * grid->columns + x) + half);
        }
    }
    for (unsigned lane = count; count && lane < VCNI_LANES; lane++)
        put_triangle(leaf, lane, vcni_leaf_triangle(leaf, 0), VCNI_NONE);
    return leaf;
}
