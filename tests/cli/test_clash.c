// `clash`, on boxes and wedges whose answers are known.
#include "model_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CLASH_HEADER "a,b,kind,distance\n"

enum { RANDOM_BOXES = 60 };

typedef struct test_box {
    double min[3], max[3];
} test_box;

// `lean` shears it: y and z rise by that much of x.
static void put_box(FILE *file, const char *name, test_box box, double lean) {
    fprintf(file, "o %s\n", name);
    for (int corner = 0; corner < 8; corner++) {
        double x = (corner & 1 ? box.max : box.min)[0];
        fprintf(file, "v %.17g %.17g %.17g\n", x, (corner & 2 ? box.max : box.min)[1] + lean * x,
                (corner & 4 ? box.max : box.min)[2] + lean * x);
    }
    fputs("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n", file);
}

static void write_two_cubes(double shift) {
    FILE *file = create_file("in.obj");
    put_box(file, "a", (test_box){{0, 0, 0}, {1, 1, 1}}, 0);
    put_box(file, "b", (test_box){{shift, 0, 0}, {shift + 1, 1, 1}}, 0);
    fclose(file);
}

static void expect_cubes(double shift, const char *options, const char *row) {
    char command[128];
    write_two_cubes(shift);
    snprintf(command, sizeof command, "vicinal clash in.obj %s | tail -n +2", options);
    expect_output(command, row);
}

static void a_moved_cube_goes_through_the_kinds(void **state) {
    (void)state;
    expect_cubes(0, "--clearance 0.5", "a,b,duplicate,0\n");
    expect_cubes(0.75, "--clearance 0.5", "a,b,overlap,0\n");
    expect_cubes(1, "--clearance 0.5", "a,b,touch,0\n");
    expect_cubes(1.25, "--clearance 0.5", "a,b,near,0.25\n");
    expect_cubes(1.25, "--clearance 0", "");
}

static void gaps_are_decided_in_double(void **state) {
    (void)state;
    expect_cubes(1.25, "--clearance 0.25", "a,b,near,0.25\n");
    expect_cubes(1.25, "--clearance 0.249999999999", "");
    expect_cubes(1.1, "--clearance 0.2", "a,b,near,0.10000000000000009\n");
    expect_cubes(1 + 0x1p-30, "", "");
    expect_cubes(1 + 0x1p-30, "--clearance 1", "a,b,near,9.313225746154785e-10\n");
}

static void a_tolerance_makes_thin_gaps_and_overlaps_touch(void **state) {
    (void)state;
    expect_cubes(0.999, "", "a,b,overlap,0\n");
    expect_cubes(0.999, "--tolerance 0.01", "a,b,touch,0\n");
    expect_cubes(1.0078125, "--tolerance 0.01", "a,b,touch,0.0078125\n");
    expect_cubes(1.0625, "--tolerance 0.01", "");
    expect_cubes(0.001, "--tolerance 0.01", "a,b,duplicate,0\n");
}

static const char *kind_of_boxes(const test_box *a, const test_box *b, double *gap) {
    bool shares_volume = true, holds = true, is_held = true;
    *gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        double apart = fmax(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]);
        *gap = hypot(*gap, fmax(apart, 0));
        shares_volume &= apart < 0;
        holds &= a->min[axis] <= b->min[axis] && b->max[axis] <= a->max[axis];
        is_held &= b->min[axis] <= a->min[axis] && a->max[axis] <= b->max[axis];
    }
    if (holds || is_held)
        return holds && is_held ? "duplicate" : "contains";
    return shares_volume ? "overlap" : *gap == 0 ? "touch" : "near";
}

// Corners lie on a grid, so that many boxes touch.
static void write_random_boxes(test_box *boxes, double low, double step, double lean) {
    FILE *file = create_file("in.obj");
    for (int i = 0; i < RANDOM_BOXES; i++) {
        for (int axis = 0; axis < 3; axis++) {
            uint32_t first = random_below(5);
            boxes[i].min[axis] = low + step * first;
            boxes[i].max[axis] = low + step * (first + 1 + random_below(3));
        }
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        put_box(file, name, boxes[i], lean);
    }
    fclose(file);
}

// Leaning changes distances but no kinds, so it goes with no clearance.
static void check_random_boxes(double low, double step, double lean, double clearance) {
    test_box boxes[RANDOM_BOXES];
    write_random_boxes(boxes, low, step, lean);
    char text[128];
    snprintf(text, sizeof text, "vicinal clash in.obj --threads 3 --clearance %.17g | tail -n +2", clearance);
    const char *out = run(text).out;
    for (int a = 0; a < RANDOM_BOXES; a++) {
        for (int b = a + 1; b < RANDOM_BOXES; b++) {
            double gap = 0, printed = 0;
            size_t size = (size_t)snprintf(text, sizeof text, "%d,%d,%s,", a, b,
                                           kind_of_boxes(&boxes[a], &boxes[b], &gap));
            if (gap > clearance)
                continue;
            if (strncmp(out, text, size) != 0)
                fail_msg("expected %s but found %.40s at %g with a lean of %g", text, out, low, lean);
            out += size;
            read_numbers(&out, &printed, 1);
            assert_true(fabs(printed - gap) <= 1e-9 * gap);
        }
    }
    assert_string_equal(out, "");
}

static void random_boxes_match_their_formulas_at_any_coordinates(void **state) {
    (void)state;
    check_random_boxes(0, 1, 0, 1.5);
    check_random_boxes(0.1, 0.3, 0, 0.45);
    check_random_boxes(5400000.1, 0.7, 0, 1.05);
}

static void contacts_on_slopes_survive_rounding(void **state) {
    (void)state;
    check_random_boxes(0, 1, 0.5, 0);
    check_random_boxes(0.1, 0.3, 0.7, 0);
    check_random_boxes(5400000.1, 0.7, 0.3, 0);
}

static void small_parts_far_from_each_other_keep_their_detail(void **state) {
    (void)state;
    FILE *file = create_file("in.obj");
    put_box(file, "home", (test_box){{0, 0, 0}, {1, 1, 1}}, 0);
    put_box(file, "a", (test_box){{5400000.1, 0, 0}, {5400000.3, 1, 1}}, 0);
    put_box(file, "b", (test_box){{5400000.3, 0.1, 0}, {5400000.7, 0.6, 1}}, 0);
    put_box(file, "c", (test_box){{5400000.699, 0.2, 0}, {5400001, 0.7, 1}}, 0);
    fclose(file);
    expect_output("vicinal clash in.obj", CLASH_HEADER "a,b,touch,0\nb,c,overlap,0\n");
}

static void a_part_that_rounding_could_hide_is_refused(void **state) {
    (void)state;
    FILE *file = create_file("in.obj");
    put_box(file, "ground", (test_box){{-10000.1, -10000, -9}, {10000, 10000, 0}}, 0);
    put_box(file, "rivet", (test_box){{0, 0, -0.002}, {0.004, 0.004, 0.002}}, 0);
    fclose(file);
    expect_failure("vicinal clash in.obj -o out.csv", 1,
                   "too small beside the other for float; split the larger, or give --tolerance");
    expect_output("vicinal clash in.obj --tolerance 0.01", CLASH_HEADER "ground,rivet,touch,0\n");
}

static void placed_parts_may_be_mirrored_stretched_or_flattened(void **state) {
    (void)state;
    write_cube_gltf(
        "in.gltf",
        "{\"children\":[1,2,3,4,5]},{\"name\":\"a\",\"mesh\":0,\"translation\":[100.1,0,0]},"
        "{\"name\":\"mirror\",\"mesh\":0,\"translation\":[102.1,0,0],\"scale\":[-1,1,1]},"
        "{\"name\":\"long\",\"mesh\":0,\"translation\":[101.8,0.25,0.25],\"scale\":[3,0.5,0.5]},"
        "{\"name\":\"flat\",\"mesh\":0,\"translation\":[100.1,1.25,0],\"scale\":[0.5,0,1]},"
        "{\"name\":\"core\",\"mesh\":0,\"translation\":[100.3,0.25,0.25],\"scale\":[0.3,0.3,0.3]}");
    expect_output("vicinal clash in.gltf --clearance 0.3 --details 2>err | cut -d, -f1-4,8",
                  "a,b,kind,distance,inner\na,mirror,touch,0,\na,flat,near,0.25,\na,core,contains,0,"
                  "core\nmirror,long,overlap,0,\n");
}

static void open_surfaces_cross_or_touch(void **state) {
    (void)state;
    write_file("in.obj",
               "o floor\n" TRIANGLE_OBJ "o through\nv 0.1 0.1 -1\nv 0.2 0.1 1\nv 0.1 0.2 1\nf 4 5 6\n"
               "o upon\nv 0.6 0.1 0\nv 0.7 0.1 0\nv 0.6 0.1 1\nf 7 8 9\n");
    outcome result = run("vicinal clash in.obj");
    assert_string_equal(result.out, CLASH_HEADER "floor,through,overlap,0\nfloor,upon,touch,0\n");
    expect_contains(result.err,
                    "3 of 3 parts were taken as open surfaces, wholly or in part; the first is 'floor'");
}

static void each_part_gets_a_name_of_its_own(void **state) {
    (void)state;
    write_file("in.obj", TRIANGLE_OBJ "o =bolt\nf 1 2 3\no =bolt\nf 1 2 3\no nut, M8\nf 1 2 3\n");
    write_file("one.obj", TRIANGLE_OBJ);
    expect_output("vicinal clash in.obj 2>err | head -n 4",
                  CLASH_HEADER "0,'=bolt#1,duplicate,0\n0,'=bolt#2,duplicate,0\n0,\"nut, M8\",duplicate,0\n");
    expect_output("vicinal clash one.obj in.obj one.obj --json 2>err | head -n 5 | cut -d'\"' -f4,8",
                  "one.obj\"in.obj:0\none.obj\"in.obj:=bolt#1\none.obj\"in.obj:=bolt#2\none.obj\"in.obj:nut, "
                  "M8\none.obj\"one.obj~5\n");
    expect_contains(run("vicinal clash one.obj").err, "a single part");
}

static void an_unnamed_node_takes_the_name_of_its_mesh(void **state) {
    (void)state;
    write_cube_gltf("in.gltf", "{\"mesh\":0,\"children\":[1]},{\"mesh\":0}");
    expect_output("sed 's/\"primitives/\"name\":\"bolt\",&/' in.gltf >named.gltf; vicinal clash named.gltf",
                  CLASH_HEADER "bolt#0,bolt#1,duplicate,0\n");
}

static void chosen_kinds_fail_a_script_and_keep_the_results(void **state) {
    (void)state;
    write_two_cubes(1);
    expect_output("vicinal clash in.obj --fail && vicinal clash in.obj --fail-on near,overlap -o out.csv",
                  CLASH_HEADER "a,b,touch,0\n");
    expect_failure("vicinal clash in.obj --fail-on overlap,touch -o out.csv", 1, "fails with 1 clash");
    expect_failure("vicinal clash in.obj --fail-on any -o out.csv", 1, "fails with 1 clash");
    write_two_cubes(0.5);
    expect_failure("vicinal clash in.obj --fail -o out.csv", 1, "fails with 1 clash");
    expect_output("cat out.csv", CLASH_HEADER "a,b,overlap,0\n");
}

static void mistakes_are_named_and_leave_no_files(void **state) {
    (void)state;
    write_two_cubes(1);
    expect_failure("vicinal clash in.obj --fail-on overlap,", 2, "--fail-on takes any, or some of");
    expect_failure("vicinal clash in.obj --clearance 5mm", 2, "in the file's units, not '5mm'");
    expect_failure("vicinal clash in.obj --picture p.jpg", 2, "ends in .png");
    expect_failure("vicinal clash in.obj -o ./in.obj", 2, "would replace the input");
    expect_failure("vicinal clash - -", 2, "only one");
    expect_failure("vicinal clash in.obj lost.obj -o out.csv --picture out.png", 1, "lost.obj");
    expect_failure("echo v 0 0 0 | vicinal clash in.obj -", 1, "standard input: the model has 1 vertex");
    expect_output("ls -A", "in.obj\n");
}

static void the_kinds_that_fail_add_up(void **state) {
    (void)state;
    expect_output("vicinal solid cube -o a.obj && vicinal solid sphere -o b.obj", "");
    expect_output("vicinal clash a.obj b.obj --fail-on touch >/dev/null", "");
    expect_failure("vicinal clash a.obj b.obj --fail --fail-on touch >/dev/null", 1,
                   "the check fails with 1 clash");
    expect_failure("vicinal clash a.obj b.obj --fail-on overlap --fail-on touch >/dev/null", 1,
                   "the kinds that count: overlap,touch");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_moved_cube_goes_through_the_kinds),
        CLI_TEST(gaps_are_decided_in_double),
        CLI_TEST(a_tolerance_makes_thin_gaps_and_overlaps_touch),
        CLI_TEST(random_boxes_match_their_formulas_at_any_coordinates),
        CLI_TEST(contacts_on_slopes_survive_rounding),
        CLI_TEST(small_parts_far_from_each_other_keep_their_detail),
        CLI_TEST(a_part_that_rounding_could_hide_is_refused),
        CLI_TEST(placed_parts_may_be_mirrored_stretched_or_flattened),
        CLI_TEST(open_surfaces_cross_or_touch),
        CLI_TEST(each_part_gets_a_name_of_its_own),
        CLI_TEST(an_unnamed_node_takes_the_name_of_its_mesh),
        CLI_TEST(chosen_kinds_fail_a_script_and_keep_the_results),
        CLI_TEST(mistakes_are_named_and_leave_no_files),
        CLI_TEST(the_kinds_that_fail_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
