// Clashes whose kinds are known, the limits of the tolerance, and errors.
#include <math.h>

#include "support/collision/clash_check.h"
#include "support/collision/placed.h"
#include "support/counting_allocator.h"

#define AT(...) ((const double[]){__VA_ARGS__})

static const float TOLERANCE = 0x1p-10F;

static shape box(const double low[3], const double high[3]) {
    shape made = {0};
    shape_add_box(&made, low, high);
    return made;
}

static shape and_box(shape made, const double low[3], const double high[3]) {
    shape_add_box(&made, low, high);
    return made;
}

// A path of `count` points (x, y), drawn out along z in `strips` strips.
static shape sheet(const double *path, int count, int strips) {
    shape made = {0};
    for (int i = 0; i + 1 < count; i++)
        for (int strip = 0; strip < strips; strip++) {
            const double *at = &path[2 * i];
            double low = (double)strip / strips, high = (strip + 1.0) / strips;
            double corners[4][3] = {
                {at[0], at[1], low}, {at[2], at[3], low}, {at[2], at[3], high}, {at[0], at[1], high}};
            shape_add_quad(&made, corners, NULL);
        }
    return made;
}

// These free the parts.

static vcn_clash expect_with(shape a, shape b, vcn_clash_options options, vcn_clash_kind kind) {
    vcn_clash clash = require_clash((shape[]){a, b}, NULL, &options, kind);
    shape_free(&a);
    shape_free(&b);
    return clash;
}

// Exactly, also sheared; and turned, with a tolerance.
static void expect_kinds(shape a, shape b, vcn_clash_kind exact, vcn_clash_kind tolerant) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        rng random = {seed};
        vcn_transform shear = random_clash_shear(&random),
                      turn = draw_transform(TRANSFORM_RIGID, 10, &random);
        shear.rows[0][3] = shear.rows[1][3] = shear.rows[2][3] = 0;
        set_context(CONTEXT_ROUND, "sheared, seed %d", (int)seed);
        require_clash((shape[]){a, b}, &shear, NULL, exact);
        set_context(CONTEXT_ROUND, "turned, seed %d", (int)seed);
        require_clash((shape[]){a, b}, &turn, &(vcn_clash_options){.tolerance = TOLERANCE}, tolerant);
    }
    expect_with(a, b, (vcn_clash_options){0}, exact);
}

static void expect(shape a, shape b, vcn_clash_kind kind) {
    expect_kinds(a, b, kind, kind);
}

static shape moved_cube(double x) {
    return box(AT(x, 0, 0), AT(x + 1, 1, 1));
}

TEST(a_cube_against_itself_moved_along_x) {
    const vcn_clash_options options = {.clearance = 0.5F};
    expect_with(make_cube(), moved_cube(0), options, VCN_CLASH_DUPLICATE);
    vcn_clash clash = expect_with(make_cube(), moved_cube(0.75), options, VCN_CLASH_OVERLAP);
    require(clash.point[0] >= 0.75F && clash.point[0] <= 1);
    clash = expect_with(make_cube(), moved_cube(1), options, VCN_CLASH_TOUCH);
    require(clash.distance == 0 && clash.point[0] == 1);
    clash = expect_with(make_cube(), moved_cube(1.25), options, VCN_CLASH_NEAR);
    require(clash.distance == 0.25F && clash.point[0] == 1);
    expect_with(make_cube(), moved_cube(1.5), options, VCN_CLASH_NEAR);
    expect_with(make_cube(), moved_cube(1.75), options, VCN_CLASH_NONE);
    expect_with(make_cube(), moved_cube(1000), (vcn_clash_options){.clearance = INFINITY}, VCN_CLASH_NEAR);
}

static shape hollow(void) {
    // Swapping the ends mirrors the inner box, so that it faces into the cavity.
    return and_box(box(AT(-1, -1, -1), AT(2, 2, 2)), AT(1, 0, 0), AT(0, 1, 1));
}

TEST(a_cavity_is_not_part_of_its_solid) {
    expect(hollow(), make_cube(), VCN_CLASH_TOUCH);
    expect(hollow(), box(AT(0.25, 0.25, 0.25), AT(0.5, 0.5, 0.5)), VCN_CLASH_NONE);
    expect(hollow(), box(AT(-1, -1, -1), AT(2, 2, 2)), VCN_CLASH_CONTAINS);
    expect(hollow(), box(AT(-0.5, -0.5, -0.5), AT(1.5, 1.5, 1.5)), VCN_CLASH_OVERLAP);
    expect(hollow(), and_box(make_cube(), AT(1.25, 0, 0), AT(1.5, 1, 1)), VCN_CLASH_OVERLAP);
}

TEST(every_piece_of_a_part_counts) {
    expect(and_box(make_cube(), AT(3, 0, 0), AT(4, 1, 1)), moved_cube(3), VCN_CLASH_CONTAINS);
    expect(and_box(make_cube(), AT(3, 0, 0), AT(4, 1, 1)), and_box(make_cube(), AT(5, 0, 0), AT(6, 1, 1)),
           VCN_CLASH_OVERLAP);
    vcn_clash clash = expect_with(box(AT(-9, -9, -9), AT(9, 9, 9)), make_cube(), (vcn_clash_options){0},
                                  VCN_CLASH_CONTAINS);
    require(!clash.a_is_inner && clash.point[0] >= 0 && clash.point[0] <= 1);
}

TEST(triangles_with_no_area_only_touch) {
    shape spiked = make_cube();
    uint32_t tip = shape_add_vertex(&spiked, 3.5, 0.5, 0.5);
    shape_add_triangle(&spiked, 0, tip, tip);
    require_clash((shape[]){spiked, spiked}, NULL, NULL, VCN_CLASH_DUPLICATE);
    expect(spiked, moved_cube(3), VCN_CLASH_TOUCH);
    expect(box(AT(0, 0, 0), AT(2, 0, 0)), make_cube(), VCN_CLASH_TOUCH);
    expect((shape){0}, make_cube(), VCN_CLASH_NONE);
}

static shape flat(int strips) {
    return sheet(AT(-1, 0, 1, 0), 2, strips);
}

TEST(open_surfaces_overlap_only_where_they_pass_through) {
    expect(flat(1), sheet(AT(-1, 0, 0.25, 0, 1, 0), 3, 4), VCN_CLASH_DUPLICATE);
    expect(flat(1), sheet(AT(0, 0, 2, 0), 2, 2), VCN_CLASH_TOUCH);
    expect(flat(1), sheet(AT(0, -1, 0.5, 1), 2, 2), VCN_CLASH_OVERLAP);
    expect(flat(1), sheet(AT(-1, -0x1p-6, 1, 0x1p-6), 2, 2), VCN_CLASH_OVERLAP);
    expect(flat(1), sheet(AT(0, 0, 0, 1), 2, 2), VCN_CLASH_TOUCH);
    expect(flat(1), sheet(AT(-1, 1, 0, 0, 1, 1), 3, 2), VCN_CLASH_TOUCH);
    expect(flat(1), sheet(AT(1, -1, 0, 0, 1, 1), 3, 2), VCN_CLASH_OVERLAP);
    expect(sheet(AT(1, 0, 0, 0, 0, 1), 3, 4), sheet(AT(1, 1, 0, 0, -1, 0), 3, 1), VCN_CLASH_OVERLAP);
    expect(sheet(AT(1, 0, 0, 0, 0, 1), 3, 4), sheet(AT(1, 2, 0, 0, 2, 1), 3, 1), VCN_CLASH_TOUCH);
    expect_kinds(flat(1), sheet(AT(0, -TOLERANCE / 2, 0, 1), 2, 2), VCN_CLASH_OVERLAP, VCN_CLASH_TOUCH);
    expect_kinds(flat(1), sheet(AT(-1, 1, 0, -TOLERANCE / 2, 1, 1), 3, 2), VCN_CLASH_OVERLAP,
                 VCN_CLASH_TOUCH);
    expect(flat(1), sheet(AT(0, -6 * TOLERANCE, 0, 1), 2, 2), VCN_CLASH_OVERLAP);
}

TEST(an_open_surface_against_a_solid) {
    expect(make_cube(), flat(2), VCN_CLASH_TOUCH);
    expect(make_cube(), sheet(AT(0, 0, 1, 1), 2, 2), VCN_CLASH_CONTAINS);
    expect(make_cube(), sheet(AT(0, 0, 2, 2), 2, 2), VCN_CLASH_OVERLAP);
    // The second cube has a T-junction.
    shape split = make_cube();
    uint32_t *last = split.indices[split.triangle_count - 1];
    const float *from = split.positions[last[0]], *to = split.positions[last[1]];
    uint32_t middle = shape_add_vertex(&split, (from[0] + to[0]) / 2, (from[1] + to[1]) / 2, 1);
    uint32_t first = last[0];
    last[0] = middle;
    shape_add_triangle(&split, first, middle, last[2]);
    expect(make_cube(), split, VCN_CLASH_DUPLICATE);
}

TEST(thin_plates_overlap_where_they_pass_through_each_other) {
    for (int tenths = 1; tenths < 40; tenths += 2) {
        double thickness = tenths * (TOLERANCE / 10.0);
        const double *low = AT(-1, 0, -0.5), *high = AT(1, thickness, 1.5);
        expect(box(low, high), box(AT(0, -1, 0), AT(thickness, 1, 1)), VCN_CLASH_OVERLAP);
        expect(box(low, high), sheet(AT(0, -1, 0.5, 1), 2, 2), VCN_CLASH_OVERLAP);
        expect(box(low, high), box(AT(0, -1, 0), AT(thickness, 0, 1)), VCN_CLASH_TOUCH);
        expect_kinds(box(low, high), box(AT(0, -1, 0), AT(thickness, TOLERANCE / 2, 1)), VCN_CLASH_OVERLAP,
                     VCN_CLASH_TOUCH);
    }
}

// The sizes are in tolerances.
static shape small_box(const double low[3], const double high[3]) {
    shape made = box(low, high);
    shape_scale(&made, -10);
    return made;
}

// From -50 to 50 along z, or in two lengths that meet at 0. It leans along x.
static shape thin_pipe(double radius, double lean, bool has_joint) {
    enum { SEGMENTS = 7 };
    shape made = {0};
    for (int length = 0; length <= has_joint; length++)
        for (int i = 0; i < SEGMENTS; i++) {
            double corners[4][3];
            for (int corner = 0; corner < 4; corner++) {
                double angle = (i + (corner == 1 || corner == 2)) % SEGMENTS * 2 * acos(-1) / SEGMENTS;
                corners[corner][2] = corner < 2 ? 50 * length - 50 : has_joint ? 50 * length : 50;
                corners[corner][0] = radius * cos(angle) + lean * corners[corner][2];
                corners[corner][1] = radius * sin(angle);
            }
            shape_add_quad(&made, corners, NULL);
        }
    shape_scale(&made, -10);
    return made;
}

static shape open_wall(double left) {
    shape made = {0};
    shape_add_quad(&made, (double[4][3]){{left, -400, 0}, {400, -400, 0}, {400, 400, 0}, {left, 400, 0}},
                   NULL);
    shape_scale(&made, -10);
    return made;
}

static void expect_tolerant(shape a, shape b, vcn_clash_kind kind) {
    const vcn_clash_options options = {.tolerance = TOLERANCE};
    for (uint64_t seed = 0; seed < 4; seed++) {
        rng random = {seed};
        vcn_transform turn = draw_transform(TRANSFORM_RIGID, 10, &random);
        require_clash((shape[]){a, b}, &turn, &options, kind);
    }
    expect_with(a, b, options, kind);
}

TEST(a_part_that_goes_right_through_another_overlaps_it_however_thin_either_is) {
    const double sizes[] = {0.01, 0.3, 1.2, 1.25, 1.9};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        double bar = sizes[i % COUNT_OF(sizes)] / 2, board = sizes[i / COUNT_OF(sizes)];
        set_context(CONTEXT_ROUND, "a bar of %g, a board of %g", 2 * bar, board);
        for (int is_short = 0; is_short < 2; is_short++) {
            const double *low = AT(-bar, -bar, is_short ? -1.2 : -50), *high = AT(bar, bar, 50);
            expect_tolerant(small_box(low, high), small_box(AT(-3, -50, 0), AT(3, 50, board)),
                            VCN_CLASH_OVERLAP);
            expect_tolerant(small_box(low, high), open_wall(-400), VCN_CLASH_OVERLAP);
        }
        expect_tolerant(thin_pipe(bar, (double)(i % 4), i % 2), open_wall(-400), VCN_CLASH_OVERLAP);
        expect_tolerant(thin_pipe(bar, (double)(i % 4), i % 2), small_box(AT(-50, -50, 0), AT(50, 50, board)),
                        VCN_CLASH_OVERLAP);
    }
}

TEST(what_a_move_of_the_tolerance_would_free_only_touches) {
    const double *low = AT(-0.2, -0.2, -50), *high = AT(0.2, 0.2, 50);
    expect_tolerant(small_box(AT(-0.2, -0.2, -0.9), high), open_wall(-400), VCN_CLASH_TOUCH);
    expect_tolerant(small_box(low, high), open_wall(-0.7), VCN_CLASH_TOUCH);
    expect_tolerant(small_box(low, high), small_box(AT(-0.7, -50, 0), AT(50, 50, 0.5)), VCN_CLASH_TOUCH);
    expect_tolerant(small_box(low, high), small_box(AT(-50, -0.2, 0), AT(50, 0.2, 0.5)), VCN_CLASH_TOUCH);
    // A bar in a hole that is a little too tight.
    shape board = {0};
    for (int side = 0; side < 4; side++)
        for (int face = 0; face < 4; face++) {
            double corners[4][3];
            for (int corner = 0; corner < 4; corner++) {
                int around = (side + (corner == 1 || corner == 2)) % 4, across = (face + corner / 2) % 4;
                double radius = across < 2 ? 0.15 : 50;
                corners[corner][0] = around < 2 ? radius : -radius;
                corners[corner][1] = around % 3 ? radius : -radius;
                corners[corner][2] = across % 3 ? 1.25 : 0;
            }
            shape_add_quad(&board, corners, NULL);
        }
    shape_scale(&board, -10);
    expect_tolerant(small_box(low, high), board, VCN_CLASH_TOUCH);
}

TEST(a_sheet_that_runs_along_another_overlaps_it_if_it_leaves_on_the_far_side) {
    for (int strips = 1; strips < 20; strips += 6) {
        expect(flat(1), sheet(AT(-0.5, 1, -0.5, 0, 0, 0, 0.5, 0, 0.5, -1), 5, strips), VCN_CLASH_OVERLAP);
        expect(flat(1), sheet(AT(-0.5, 1, -0.5, 0, 0, 0, 0.5, 0, 0.5, 1), 5, strips), VCN_CLASH_TOUCH);
    }
}

static shape two_shells(void) {
    return and_box(box(AT(0, 0, 0), AT(3, 3, 3)), AT(4, 1, 1), AT(1, 4, 4));
}

TEST(shells_that_overlap_are_one_solid_and_their_buried_faces_no_surface) {
    expect(two_shells(), box(AT(1.5, 1.5, 1.5), AT(2.5, 2.5, 2.5)), VCN_CLASH_CONTAINS);
    expect(two_shells(), box(AT(2, 2, 2), AT(3.5, 3.5, 3.5)), VCN_CLASH_CONTAINS);
    expect(two_shells(), box(AT(1, 1, 1), AT(3, 3, 3)), VCN_CLASH_CONTAINS);
    expect(two_shells(), box(AT(3, 0, 0), AT(4, 1, 1)), VCN_CLASH_TOUCH);
    expect(two_shells(), box(AT(2, 2, 3), AT(2.5, 2.5, 3 + TOLERANCE / 2)), VCN_CLASH_CONTAINS);
    expect(and_box(box(AT(-1, -1, -1), AT(3, 3, 3)), AT(0, 0, 0), AT(2, 2, 2)),
           box(AT(0.5, 0.5, 0.5), AT(1, 1, 1)), VCN_CLASH_CONTAINS);
}

TEST(a_piece_that_both_parts_have_is_an_overlap_from_little_over_two_tolerances) {
    const double *high = AT(2.25 * TOLERANCE, 2.25 * TOLERANCE, 2.25 * TOLERANCE);
    expect(and_box(moved_cube(3), AT(0, 0, 0), high), and_box(moved_cube(5), AT(0, 0, 0), high),
           VCN_CLASH_OVERLAP);
}

// Along z, with its ends as fans.
static shape cylinder(uint32_t segments, double x, double radius, double bottom, double top) {
    shape made = {0};
    for (uint32_t i = 0; i < 2 * segments; i++) {
        double angle = i % segments * 2 * acos(-1) / segments;
        shape_add_vertex(&made, x + radius * cos(angle), radius * sin(angle), i < segments ? bottom : top);
    }
    const uint32_t hubs[2] = {shape_add_vertex(&made, x, 0, bottom), shape_add_vertex(&made, x, 0, top)};
    for (uint32_t i = 0; i < segments; i++) {
        uint32_t next = (i + 1) % segments;
        shape_add_triangle(&made, hubs[0], next, i);
        shape_add_triangle(&made, hubs[1], segments + i, segments + next);
        shape_add_triangle(&made, i, next, segments + next);
        shape_add_triangle(&made, i, segments + next, segments + i);
    }
    return made;
}

// Each face is cut into its own number of strips, wound either way, and stops short of its edges.
static shape cracked_cube(double crack) {
    shape made = {0};
    for (int face = 0; face < 6; face++)
        for (int strip = 0, count = 1 << face % 4; strip < count; strip++) {
            double corners[4][3];
            for (int i = 0; i < 4; i++) {
                corners[i][face % 3] = face >= 3;
                corners[i][(face + 1) % 3] = crack + (1 - 2 * crack) * (strip + (i == 1 || i == 2)) / count;
                corners[i][(face + 2) % 3] = i < 2 ? crack : 1 - crack;
            }
            shape_add_quad(&made, corners, NULL);
        }
    return made;
}

TEST(a_shell_with_hairline_cracks_is_a_solid_but_one_with_a_hole_is_not) {
    for (int i = 0; i < 2; i++) {
        double crack = i * 0x1p-9;
        expect(cracked_cube(crack), box(AT(0.25, 0.25, 0.25), AT(0.5, 0.5, 0.5)), VCN_CLASH_CONTAINS);
        expect(cracked_cube(crack), box(AT(0.25, 0.25, 1), AT(1.5, 0.5, 2)), VCN_CLASH_TOUCH);
        expect(cracked_cube(crack), box(AT(0.25, 0.25, 0.5), AT(1.5, 0.5, 2)), VCN_CLASH_OVERLAP);
        shape holed = cracked_cube(crack);
        holed.triangle_count--;
        expect(holed, box(AT(0.25, 0.25, 0.25), AT(0.5, 0.5, 0.5)), VCN_CLASH_NONE);
    }
}

static vcn_shape stored(shape_store *store, shape made) {
    vcn_shape placed = vcn_shape_mesh(store_mesh(store, &made), NULL);
    shape_free(&made);
    return placed;
}

TEST(a_repaired_mesh_can_come_with_its_report) {
    shape_store store = {0};
    vcn_shape dirty = stored(&store, two_shells()), pin = stored(&store, box(AT(1, 1, 1), AT(3, 3, 3)));
    vcn_mesh *repaired;
    vcn_repair_report report;
    require_ok(vcn_mesh_repair(dirty.mesh, NULL, &repaired, NULL, &report, NULL));
    const vcn_shape solid = vcn_shape_mesh(repaired, NULL);
    const vcn_clash_options options = {.repairs = {NULL, &report}};
    vcn_clash clash;
    vcn_error error;
    require_ok(vcn_shape_clash(&pin, &solid, &options, &clash, NULL));
    require(clash.kind == VCN_CLASH_CONTAINS && clash.a_is_inner);
    require_error(vcn_shape_clash(&solid, &pin, &options, &clash, &error), &error, VCN_ERROR_ARGUMENT, 1);
    vcn_mesh_destroy(repaired);
    shape_store_free(&store);
}

TEST(fans_and_long_strips_clash_as_any_triangles_do) {
    enum { SEGMENTS = 600 };
    rng random = {1};
    const vcn_transform turn = draw_transform(TRANSFORM_RIGID, 10, &random);
    const struct {
        double radius, bottom;
        vcn_clash_kind kind;
    } uppers[] = {{1, 1, VCN_CLASH_TOUCH},
                  {1, 1.125, VCN_CLASH_NEAR},
                  {1, 0.999, VCN_CLASH_OVERLAP},
                  {0.5, 0, VCN_CLASH_CONTAINS}};
    for (size_t i = 0; i < 2 * COUNT_OF(uppers); i++) {
        double bottom = uppers[i / 2].bottom;
        shape parts[2] = {cylinder(SEGMENTS, 0, 1, 0, 1),
                          cylinder(SEGMENTS, 0.25, uppers[i / 2].radius, bottom, bottom + 1)};
        vcn_clash_options options = {.clearance = 1, .tolerance = i % 2 ? 1e-4F : 0};
        vcn_clash clash = require_clash(parts, i % 2 ? &turn : NULL, &options, uppers[i / 2].kind);
        require(fabs(clash.distance - fmax(bottom - 1, 0)) < 1e-5);
        shape_free(&parts[0]);
        shape_free(&parts[1]);
    }
}

TEST(the_tolerance_holds_up_to_itself_and_not_at_twice_that) {
    const vcn_clash_options options = {.tolerance = TOLERANCE};
    for (int times = 1; times <= 2; times++) {
        double off = (double)times * TOLERANCE;
        bool holds = times == 1;
        vcn_clash gap =
            expect_with(make_cube(), moved_cube(1 + off), options, holds ? VCN_CLASH_TOUCH : VCN_CLASH_NONE);
        require(!holds || gap.distance == TOLERANCE);
        expect_with(make_cube(), moved_cube(1 - off), options, holds ? VCN_CLASH_TOUCH : VCN_CLASH_OVERLAP);
        expect_with(make_cube(), moved_cube(off), options, holds ? VCN_CLASH_DUPLICATE : VCN_CLASH_OVERLAP);
        expect_with(make_cube(), box(AT(0.5, 0.25, 0.25), AT(1 + off, 0.5, 0.5)), options,
                    holds ? VCN_CLASH_CONTAINS : VCN_CLASH_OVERLAP);
        expect_with(hollow(), box(AT(-off, 0, 0), AT(1 + off, 1, 1)), options,
                    holds ? VCN_CLASH_TOUCH : VCN_CLASH_OVERLAP);
    }
    expect_with(make_cube(), moved_cube(1e6), (vcn_clash_options){.tolerance = 3e38F}, VCN_CLASH_DUPLICATE);
    expect_with(make_cube(), moved_cube(1), (vcn_clash_options){.tolerance = 1e-44F}, VCN_CLASH_TOUCH);
}

TEST(a_mirrored_copy_is_a_duplicate_and_given_measures_save_the_repair) {
    shape_store store = {0};
    vcn_shape cube = stored(&store, make_cube()), mirrored = cube;
    mirrored.transform.rows[0][0] = -1;
    mirrored.transform.rows[0][3] = 1;
    vcn_clash clash;
    require_ok(vcn_shape_clash(&cube, &mirrored, NULL, &clash, NULL));
    require(clash.kind == VCN_CLASH_DUPLICATE);

    vcn_shape large = stored(&store, box(AT(-9, -9, -9), AT(9, 9, 9)));
    vcn_mesh_measures measures;
    require_ok(vcn_mesh_measure(large.mesh, &measures, NULL));
    size_t counts[2];
    for (int i = 0; i < 2; i++) {
        counting_allocator *allocator = counting_allocator_create();
        vcn_clash_options options = {.measures = {NULL, i ? &measures : NULL},
                                     .allocator = &allocator->interface};
        require_ok(vcn_shape_clash(&cube, &large, &options, &clash, NULL));
        require(clash.kind == VCN_CLASH_CONTAINS && clash.a_is_inner);
        counts[i] = allocator->request_count;
        counting_allocator_destroy(allocator);
    }
    require(counts[1] < counts[0]);
    shape_store_free(&store);
}

static void refuse_each_allocation(vcn_shape a, vcn_shape b, float tolerance, vcn_clash_kind kind) {
    for (size_t granted = 0;; granted++) {
        counting_allocator *allocator = counting_allocator_create();
        counting_allocator_refuse_after(allocator, granted);
        vcn_clash_options options = {.tolerance = tolerance, .allocator = &allocator->interface};
        vcn_clash clash = {.kind = VCN_CLASH_NEAR};
        vcn_error error;
        vcn_status status = vcn_shape_clash(&a, &b, &options, &clash, &error);
        bool was_refused = allocator->refusal_count > 0;
        counting_allocator_destroy(allocator);
        if (!was_refused) {
            require(status == VCN_OK && clash.kind == kind && granted > 0);
            return;
        }
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require(clash.kind == VCN_CLASH_NEAR);
    }
}

TEST(each_refused_allocation_is_an_error_with_no_leak) {
    shape_store store = {0};
    for (int i = 0; i < 2; i++) {
        float tolerance = i ? TOLERANCE : 0;
        refuse_each_allocation(stored(&store, make_cube()),
                               stored(&store, box(AT(1, 0.25, 0.25), AT(2, 0.5, 0.5))), tolerance,
                               VCN_CLASH_TOUCH);
        refuse_each_allocation(stored(&store, flat(1)), stored(&store, sheet(AT(1, -1, 0, 0, 1, 1), 3, 2)),
                               tolerance, VCN_CLASH_OVERLAP);
    }
    vcn_shape cube = stored(&store, make_cube());
    refuse_each_allocation(cube, stored(&store, box(AT(-1, -1, -1), AT(2, 2, 2))), 0, VCN_CLASH_CONTAINS);
    refuse_each_allocation(stored(&store, thin_pipe(0.1, 1, true)), stored(&store, open_wall(-400)),
                           TOLERANCE, VCN_CLASH_OVERLAP);
    refuse_each_allocation(stored(&store, cylinder(100, 0, 1, 0, 1)),
                           stored(&store, cylinder(100, 0.25, 1, 0.5, 2)), 0, VCN_CLASH_OVERLAP);
    refuse_each_allocation(cube, stored(&store, cracked_cube(0)), 0, VCN_CLASH_DUPLICATE);
    refuse_each_allocation(cube, cube, 0, VCN_CLASH_DUPLICATE);
    // So many strips cut the cube's faces that the lists of cells must grow.
    refuse_each_allocation(cube, stored(&store, sheet(AT(-1, 0, 2, 0), 2, 150)), TOLERANCE, VCN_CLASH_TOUCH);
    shape_store_free(&store);
}

TEST(bad_arguments_are_refused) {
    shape_store store = {0};
    vcn_shape cube = stored(&store, make_cube()), ball = vcn_shape_ball(NULL, 1), flattened = cube;
    flattened.transform.rows[0][0] = 0;
    vcn_clash clash;
    vcn_error error;
    require_error(vcn_shape_clash(NULL, &cube, NULL, &clash, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_shape_clash(&cube, &ball, NULL, &clash, &error), &error, VCN_ERROR_ARGUMENT, 1);
    require_error(vcn_shape_clash(&cube, &flattened, NULL, &clash, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_shape_clash(&cube, &cube, NULL, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    const vcn_clash_options bad[] = {{.clearance = -1},  {.clearance = NAN},      {.tolerance = -1},
                                     {.tolerance = NAN}, {.tolerance = INFINITY}, {.reserved = {1}}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require_error(vcn_shape_clash(&cube, &cube, &bad[i], &clash, &error), &error, VCN_ERROR_ARGUMENT, 0);
    shape_store_free(&store);
}

TEST(kinds_have_names) {
    const char *const names[] = {"none", "near", "touch", "overlap", "contains", "duplicate", "unknown"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(vcn_clash_kind_name((vcn_clash_kind)i), names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_against_itself_moved_along_x),
        cmocka_unit_test(a_cavity_is_not_part_of_its_solid),
        cmocka_unit_test(every_piece_of_a_part_counts),
        cmocka_unit_test(triangles_with_no_area_only_touch),
        cmocka_unit_test(open_surfaces_overlap_only_where_they_pass_through),
        cmocka_unit_test(an_open_surface_against_a_solid),
        cmocka_unit_test(thin_plates_overlap_where_they_pass_through_each_other),
        cmocka_unit_test(a_part_that_goes_right_through_another_overlaps_it_however_thin_either_is),
        cmocka_unit_test(what_a_move_of_the_tolerance_would_free_only_touches),
        cmocka_unit_test(a_sheet_that_runs_along_another_overlaps_it_if_it_leaves_on_the_far_side),
        cmocka_unit_test(shells_that_overlap_are_one_solid_and_their_buried_faces_no_surface),
        cmocka_unit_test(a_piece_that_both_parts_have_is_an_overlap_from_little_over_two_tolerances),
        cmocka_unit_test(a_shell_with_hairline_cracks_is_a_solid_but_one_with_a_hole_is_not),
        cmocka_unit_test(a_repaired_mesh_can_come_with_its_report),
        cmocka_unit_test(fans_and_long_strips_clash_as_any_triangles_do),
        cmocka_unit_test(the_tolerance_holds_up_to_itself_and_not_at_twice_that),
        cmocka_unit_test(a_mirrored_copy_is_a_duplicate_and_given_measures_save_the_repair),
        cmocka_unit_test(each_refused_allocation_is_an_error_with_no_leak),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(kinds_have_names),
    };
    return RUN_TESTS(tests);
}
