// Repairs of boxes that were made dirty, against the union of the boxes.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/placed.h"
#include "support/counting_allocator.h"
#include "support/mesh/shapes.h"
#include "support/test.h"

#define BOX(...) ((lattice_box){__VA_ARGS__})

typedef enum dirt {
    CLEAN,
    INSIDE_OUT,
    MIXED,
    ONE_TWICE,
    DOUBLED,
    TWO_SIDED,
    TWO_SIDED_QUADS, // The back is cut along the other diagonal.
    DIRT_COUNT
} dirt;

typedef struct lattice_box {
    int min[3], max[3];
} lattice_box;

static void add_face(shape *made, const uint32_t ids[4], size_t start, bool is_reversed, rng *flips) {
    for (size_t i = 1; i < 3; i++) {
        bool is_flipped = is_reversed != (flips && random_one_in(flips, 2));
        shape_add_triangle(made, ids[start], ids[(start + i + is_flipped) % 4],
                           ids[(start + i + !is_flipped) % 4]);
    }
}

// The last face is the top.
static void add_box(shape *made, lattice_box box, dirt kind, rng *random) {
    static const uint32_t FACES[6][4] = {{0, 2, 3, 1}, {0, 1, 5, 4}, {2, 6, 7, 3},
                                         {0, 4, 6, 2}, {1, 3, 7, 5}, {4, 5, 7, 6}};
    uint32_t first = (uint32_t)made->vertex_count;
    for (int i = 0; i < 8; i++)
        shape_add_vertex(made, (i & 1 ? box.max : box.min)[0], (i & 2 ? box.max : box.min)[1],
                         (i & 4 ? box.max : box.min)[2]);
    for (size_t face = 0; face < 6; face++) {
        uint32_t ids[4];
        for (int i = 0; i < 4; i++)
            ids[i] = first + FACES[face][i];
        size_t start = random_below(random, 2);
        // A box that happens to be wound nearly all one way would be taken at its word.
        add_face(made, ids, start, kind == INSIDE_OUT || (kind == MIXED && face == 0),
                 kind == MIXED && face > 1 ? random : NULL);
        if (kind >= DOUBLED || (kind == ONE_TWICE && face == 0))
            add_face(made, ids, start + (kind == TWO_SIDED_QUADS), kind >= TWO_SIDED, NULL);
        made->triangle_count -= kind == ONE_TWICE && face == 0;
    }
}

static bool holds(const lattice_box *outer, const lattice_box *inner) {
    for (int axis = 0; axis < 3; axis++)
        if (inner->min[axis] < outer->min[axis] || inner->max[axis] > outer->max[axis])
            return false;
    return true;
}

static vcn_mesh *repair(const shape *made, vcn_simd simd, vcn_repair_report *report) {
    vcn_mesh_data data = shape_data(made);
    vcn_mesh *mesh, *repaired;
    require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
    require_ok(vcn_mesh_repair(mesh, &(vcn_repair_options){.tree = &(vcn_bvh_options){.simd = simd}},
                               &repaired, NULL, report, NULL));
    require(report->solid_count + report->open_count + report->dropped_count == made->triangle_count);
    vcn_mesh_destroy(mesh);
    return repaired;
}

static void place(const vcn_transform *transform, float point[3]) {
    const double given[3] = {point[0], point[1], point[2]};
    for (int axis = 0; axis < 3; axis++) {
        const float *row = transform->rows[axis];
        point[axis] = (float)(row[0] * given[0] + row[1] * given[1] + row[2] * given[2] + row[3]);
    }
}

typedef struct box_set {
    lattice_box boxes[8];
    int weights[8]; // -1 for a cavity.
    size_t count;
    int side;
} box_set;

// Frees the shape. Every other round, it is turned and rounded first.
static void require_union(shape made, const box_set *set, uint64_t seed) {
    rng random = {seed};
    vcn_transform turn =
        seed % 2 ? draw_transform(TRANSFORM_RIGID, 10, &random) : vcn_transform_make(NULL, NULL, NULL);
    for (size_t i = 0; i < made.vertex_count; i++)
        place(&turn, made.positions[i]);
    vcn_repair_report report;
    vcn_mesh *repaired = repair(&made, seed % 4 < 2 ? VCN_SIMD_SCALAR : 0, &report);
    vcn_mesh_measures measures;
    require_ok(vcn_mesh_measure(repaired, &measures, NULL));
    require(report.open_count == 0 && measures.is_closed && measures.is_consistently_wound);
    for (int i = 0; i < set->side * set->side * set->side; i++) {
        const int at[3] = {i % set->side, i / set->side % set->side, i / set->side / set->side};
        const lattice_box cell = {{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}};
        int expected = 0;
        for (size_t box = 0; box < set->count; box++)
            expected += holds(&set->boxes[box], &cell) * set->weights[box];
        float point[3] = {(float)at[0] + 0.5F, (float)at[1] + 0.5F, (float)at[2] + 0.5F}, turns;
        place(&turn, point);
        require_ok(vcn_mesh_winding_number(repaired, point, &turns));
        if (expected > 0 ? turns < 0.9 : fabsf(turns) > 0.1)
            fail_test("The cell %d, %d, %d is in %d boxes, but has the winding number %g.", at[0], at[1],
                      at[2], expected, turns);
    }
    vcn_mesh_destroy(repaired);
    shape_free(&made);
}

static lattice_box draw_box(rng *random, int side) {
    lattice_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = (int)random_below(random, (size_t)side);
        box.max[axis] = box.min[axis] + 1 + (int)random_below(random, (size_t)(side - box.min[axis]));
    }
    return box;
}

static int count_shared_corners(const lattice_box *a, const lattice_box *b) {
    int count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (a->min[axis] == b->min[axis]) + (a->min[axis] == b->max[axis]) +
                 (a->max[axis] == b->min[axis]) + (a->max[axis] == b->max[axis]);
    return count;
}

// Clean boxes share anything. Dirty ones lie not within each other, and share an edge at most.
static void play_overlapping(uint64_t seed) {
    rng random = {seed};
    bool is_dirty = random_one_in(&random, 2);
    box_set set = {.side = is_dirty ? 6 : 3};
    shape made = {0};
    for (size_t tries = 2 + random_below(&random, 6); tries > 0; tries--) {
        lattice_box box = draw_box(&random, set.side);
        bool fits = true;
        for (const lattice_box *other = set.boxes; is_dirty && other < set.boxes + set.count; other++)
            fits &= !holds(other, &box) && !holds(&box, other) && count_shared_corners(&box, other) <= 2;
        if (!fits)
            continue;
        add_box(&made, box, is_dirty ? (dirt)random_below(&random, DIRT_COUNT) : CLEAN, &random);
        set.weights[set.count] = 1;
        set.boxes[set.count++] = box;
    }
    require_union(made, &set, seed);
}

TEST(shells_that_overlap_stand_for_their_union) {
    run_rounds(600, play_overlapping);
}

static void play_stacked(uint64_t seed) {
    rng random = {seed};
    box_set set = {.side = 2};
    shape made = {0};
    for (int i = 0; i < 8; i++) {
        if (i != (int)(seed % 8) && random_one_in(&random, 3))
            continue;
        set.weights[set.count] = 1;
        set.boxes[set.count] =
            BOX({i & 1, i >> 1 & 1, i >> 2}, {(i & 1) + 1, (i >> 1 & 1) + 1, (i >> 2) + 1});
        add_box(&made, set.boxes[set.count++], (dirt)random_below(&random, DIRT_COUNT), &random);
    }
    require_union(made, &set, seed);
}

TEST(dirty_cubes_that_share_faces_make_one_solid) {
    run_rounds(300, play_stacked);
}

TEST(a_shell_within_another_is_a_cavity_unless_both_are_plainly_wound_alike) {
    for (uint64_t seed = 0; seed < (uint64_t)2 * DIRT_COUNT * DIRT_COUNT; seed++) {
        dirt outer = (dirt)(seed / 2 % DIRT_COUNT), inner = (dirt)(seed / 2 / DIRT_COUNT);
        static const int WINDINGS[DIRT_COUNT] = {
            [CLEAN] = 1, [INSIDE_OUT] = -1, [ONE_TWICE] = 1, [DOUBLED] = 1};
        set_context(CONTEXT_ROUND, "dirt %d within %d", inner, outer);
        box_set set = {{{{0, 0, 0}, {7, 7, 7}}, {{1, 1, 1}, {6, 6, 6}}, {{3, 3, 3}, {4, 4, 4}}},
                       {1, WINDINGS[outer] * WINDINGS[inner] > 0 ? 1 : -1, 1},
                       3,
                       7};
        rng random = {seed};
        shape made = {0};
        add_box(&made, set.boxes[2], inner, &random);
        add_box(&made, set.boxes[0], outer, &random);
        add_box(&made, set.boxes[1], inner, &random);
        require_union(made, &set, seed);
    }
}

static float winding_at(const vcn_mesh *mesh, float x, float y, float z) {
    float turns;
    require_ok(vcn_mesh_winding_number(mesh, (const float[]){x, y, z}, &turns));
    return turns;
}

TEST(a_shell_with_a_hole_stays_open_and_keeps_its_cavity) {
    for (dirt kind = CLEAN; kind <= MIXED; kind++) {
        rng random = {kind};
        shape made = {0};
        add_box(&made, BOX({2, 2, 2}, {4, 4, 4}), kind == INSIDE_OUT ? CLEAN : INSIDE_OUT, &random);
        add_box(&made, BOX({0, 0, 0}, {9, 9, 9}), kind, &random);
        made.triangle_count--;
        vcn_repair_report report;
        vcn_mesh *repaired = repair(&made, 0, &report);
        require(report.solid_count == 0 && report.shell_count == 0 && report.open_count == 23);
        require(winding_at(repaired, 1, 1, 1) > 0.9 && fabsf(winding_at(repaired, 3, 3, 3)) < 0.1);
        vcn_mesh_destroy(repaired);
        shape_free(&made);
    }
}

TEST(a_two_sided_sheet_is_one_open_sheet_and_a_fin_leaves_its_solid_closed) {
    for (size_t diagonal = 0; diagonal < 4; diagonal++) {
        shape made = diagonal < 2 ? (shape){0} : make_cube();
        const uint32_t ids[4] = {shape_add_vertex(&made, 0, 0, 0), shape_add_vertex(&made, 1, 0, 0),
                                 shape_add_vertex(&made, 1, -1, -1), shape_add_vertex(&made, 0, -1, -1)};
        add_face(&made, ids, 0, false, NULL);
        add_face(&made, ids, diagonal % 2, true, NULL);
        vcn_repair_report report;
        vcn_mesh_destroy(repair(&made, 0, &report));
        require(report.open_count == 2 && report.dropped_count == 2 && report.shell_count == diagonal / 2);
        shape_free(&made);
    }
}

TEST(a_two_sided_sheet_of_warped_quadrangles_is_open) {
    enum { SIDE = 4 };
    rng random = {1};
    shape made = {0};
    for (uint32_t y = 0; y <= SIDE; y++)
        for (uint32_t x = 0; x <= SIDE; x++) {
            uint32_t id = shape_add_vertex(&made, x, y, (double)random_below(&random, 100) / 1000);
            for (size_t side = 0; side < 2 && x > 0 && y > 0; side++)
                add_face(&made, (const uint32_t[]){id, id - 1, id - SIDE - 2, id - SIDE - 1}, side, side,
                         NULL);
        }
    vcn_repair_report report;
    vcn_mesh_destroy(repair(&made, 0, &report));
    require(report.solid_count == 0 && report.open_count == made.triangle_count / 2);
    shape_free(&made);
}

TEST(a_seam_that_rounding_has_opened_is_closed) {
    enum { SEGMENTS = 12 };
    shape made = {0};
    uint32_t top = shape_add_vertex(&made, 0, 0, 1), bottom = shape_add_vertex(&made, 0, 0, -1);
    for (uint32_t i = 0; i <= SEGMENTS; i++) {
        uint32_t id =
            shape_add_vertex(&made, cos(i * 2 * acos(-1) / SEGMENTS), sin(i * 2 * acos(-1) / SEGMENTS), 0);
        if (i > 0) {
            shape_add_triangle(&made, top, id - 1, id);
            shape_add_triangle(&made, bottom, id, id - 1);
        }
    }
    vcn_repair_report report;
    vcn_mesh_destroy(repair(&made, 0, &report));
    require(report.solid_count == made.triangle_count && report.flipped_count == 0);
    shape_free(&made);
}

TEST(triangles_keep_their_source_and_texture_under_either_winding) {
    vcn_mesh *cube, *mesh, *repaired;
    require_ok(vcn_mesh_create_cube(NULL, NULL, &cube, NULL));
    for (int is_clockwise = 0; is_clockwise < 2; is_clockwise++) {
        vcn_mesh_data data = vcn_mesh_get_data(cube);
        data.winding = is_clockwise ? VCN_WINDING_CLOCKWISE : VCN_WINDING_COUNTER_CLOCKWISE;
        uint32_t sources[12];
        vcn_repair_report report;
        require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
        require_ok(vcn_mesh_repair(mesh, NULL, &repaired, sources, &report, NULL));
        require(report.flipped_count == (is_clockwise ? 12U : 0U) &&
                winding_at(repaired, 0.5F, 0.5F, 0.5F) > 0.9);
        vcn_mesh_data result = vcn_mesh_get_data(repaired);
        for (size_t i = 0; i < 36; i++) {
            size_t source = (size_t)3 * sources[i / 3] + (is_clockwise ? (3 - i % 3) % 3 : i % 3);
            require(((const uint32_t *)result.indices)[i] == ((const uint32_t *)data.indices)[source]);
            require(same_bytes(&result.uvs[2 * i], &data.uvs[2 * source], 2 * sizeof(float)));
        }
        vcn_mesh_destroy(repaired);
        vcn_mesh_destroy(mesh);
    }
    vcn_mesh_destroy(cube);
}

static void play_any(uint64_t seed) {
    rng random = {seed};
    shape_kind kind = (shape_kind)(seed % SHAPE_KIND_COUNT);
    shape made = make_shape(kind, 200, &random);
    vcn_repair_report report;
    vcn_mesh *repaired = repair(&made, 0, &report), *solid;
    vcn_mesh_data data = vcn_mesh_get_data(repaired);
    data.triangle_count = report.solid_count;
    vcn_mesh_measures measures;
    require_ok(vcn_mesh_create(&data, NULL, &solid, NULL));
    require_ok(vcn_mesh_measure(solid, &measures, NULL));
    require(report.has_cracks || (measures.open_edge_count == 0 && measures.is_consistently_wound));
    require(!shape_kind_is_closed(kind) || kind == SHAPE_FAR_SPHERE ||
            (report.solid_count == made.triangle_count && report.flipped_count == 0));
    vcn_mesh_destroy(solid);
    vcn_mesh_destroy(repaired);
    shape_free(&made);
}

TEST(the_solid_of_any_mesh_is_closed_and_a_sound_one_stays_as_it_is) {
    run_rounds(300, play_any);
}

TEST(each_refused_allocation_is_an_error_that_changes_nothing) {
    rng random = {1};
    shape made = {0};
    add_box(&made, BOX({0, 0, 0}, {3, 3, 3}), TWO_SIDED_QUADS, &random);
    add_box(&made, BOX({3, 0, 0}, {6, 3, 3}), MIXED, &random);
    add_box(&made, BOX({1, 1, 1}, {2, 2, 2}), DOUBLED, &random);
    shape_add_triangle(&made, 0, 1, shape_add_vertex(&made, 0, -1, -1));
    vcn_mesh_data data = shape_data(&made);
    vcn_mesh *mesh, *repaired = NULL;
    require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
    for (size_t granted = 0, is_done = false; !is_done; granted++) {
        counting_allocator *allocator = counting_allocator_create();
        counting_allocator_refuse_after(allocator, granted);
        uint32_t sources[64] = {7};
        vcn_repair_report report = {.cavity_count = 7};
        vcn_error error;
        vcn_status status = vcn_mesh_repair(
            mesh, &(vcn_repair_options){.tree = &(vcn_bvh_options){.allocator = &allocator->interface}},
            &repaired, sources, &report, &error);
        is_done = allocator->refusal_count == 0;
        if (is_done) {
            require(status == VCN_OK && report.cavity_count == 1 && report.open_count == 1);
        } else {
            require_error(status, &error, VCN_ERROR_MEMORY, 0);
            require(!repaired && sources[0] == 7 && report.cavity_count == 7);
        }
        vcn_mesh_destroy(repaired);
        counting_allocator_destroy(allocator);
    }
    vcn_error error;
    require_error(vcn_mesh_repair(NULL, NULL, &repaired, NULL, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_mesh_repair(mesh, &(vcn_repair_options){.reserved = {1}}, NULL, NULL, NULL, &error),
                  &error, VCN_ERROR_ARGUMENT, 0);
    vcn_mesh_destroy(mesh);
    shape_free(&made);
    vcn_repair_report report;
    vcn_mesh_destroy(repair(&(shape){0}, 0, &report));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shells_that_overlap_stand_for_their_union),
        cmocka_unit_test(dirty_cubes_that_share_faces_make_one_solid),
        cmocka_unit_test(a_shell_within_another_is_a_cavity_unless_both_are_plainly_wound_alike),
        cmocka_unit_test(a_shell_with_a_hole_stays_open_and_keeps_its_cavity),
        cmocka_unit_test(a_two_sided_sheet_is_one_open_sheet_and_a_fin_leaves_its_solid_closed),
        cmocka_unit_test(a_two_sided_sheet_of_warped_quadrangles_is_open),
        cmocka_unit_test(a_seam_that_rounding_has_opened_is_closed),
        cmocka_unit_test(triangles_keep_their_source_and_texture_under_either_winding),
        cmocka_unit_test(the_solid_of_any_mesh_is_closed_and_a_sound_one_stays_as_it_is),
        cmocka_unit_test(each_refused_allocation_is_an_error_that_changes_nothing),
    };
    return RUN_TESTS(tests);
}
