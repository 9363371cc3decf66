// `clash` and `closest --signed` on solids as exporters leave them.
#include "model_files.h"

#include <math.h>

// The faces of the last eight vertices, and the same seen from within.
#define LID "f -8 -6 -5 -7\n"
#define SIDES "f -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
#define BACK_LID "f -7 -5 -6 -8\n"
#define BACK_SIDES "f -2 -1 -3 -4\nf -4 -3 -7 -8\nf -5 -1 -2 -6\nf -6 -2 -4 -8\nf -3 -1 -5 -7\n"
#define FRONT LID SIDES
#define BACK BACK_LID BACK_SIDES

typedef struct test_box {
    double min[3], max[3];
    const char *before, *faces;
} test_box;

static test_box cube(double low, double high, const char *before, const char *faces) {
    return (test_box){{low, low, low}, {high, high, high}, before, faces};
}

// The list ends with a box that has no faces.
static void write_boxes(const char *path, const test_box *boxes) {
    FILE *file = create_file(path);
    for (const test_box *box = boxes; box->faces; box++) {
        fputs(box->before, file);
        for (int i = 0; i < 8; i++)
            fprintf(file, "v %g %g %g\n", (i & 1 ? box->max : box->min)[0], (i & 2 ? box->max : box->min)[1],
                    (i & 4 ? box->max : box->min)[2]);
        fputs(box->faces, file);
    }
    fclose(file);
}

#define WRITE_BOXES(path, ...) write_boxes(path, (const test_box[]){__VA_ARGS__, {.faces = NULL}})

// Of a pin from 2 to 2.5 in in.obj, and of its middle.
static void expect_pin(const char *kinds_and_distance) {
    WRITE_BOXES("pin.obj", cube(2, 2.5, "", FRONT));
    expect_output(
        "(vicinal clash in.obj pin.obj | tail -n +2 | cut -d, -f3; printf 'x,y,z\\n2.25,2.25,2.25\\n' | "
        "vicinal closest in.obj - --signed | tail -n 1 | cut -d, -f2) | xargs",
        kinds_and_distance);
}

static void a_cube_is_solid_however_its_faces_are_doubled_wound_or_grouped(void **state) {
    (void)state;
    const char *const faces[] = {FRONT BACK,
                                 FRONT FRONT,
                                 FRONT "f -8 -6 -5\n",
                                 BACK,
                                 BACK_LID SIDES,
                                 "g lid\n" LID "g sides\n" SIDES,
                                 "o lid\n" BACK_LID "o sides\n" SIDES,
                                 "g lid\n" LID BACK_LID "g sides\n" SIDES BACK_SIDES};
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
        WRITE_BOXES("in.obj", cube(0, 4, "o tank\n", faces[i]));
        expect_pin("contains -1.75\n");
    }
}

// The nearest way out leads to where the two cubes cut each other, at (4, 1, 2.25) and the like.
#define TO_CREASE "contains -2.1505813167606567\n"

static void shells_that_overlap_are_solid_where_they_do(void **state) {
    (void)state;
    WRITE_BOXES("in.obj", cube(0, 4, "", FRONT), cube(1, 5, "", FRONT));
    expect_pin(TO_CREASE);
    WRITE_BOXES("in.obj", cube(0, 4, "", FRONT), cube(1, 5, "", BACK));
    expect_pin(TO_CREASE);
    WRITE_BOXES("in.obj", cube(0, 4, "", FRONT), cube(1, 3, "", FRONT));
    expect_pin("contains -1.75\n");
    WRITE_BOXES("in.obj", cube(0, 4, "o tank\n", FRONT BACK), cube(1, 3, "o block\n", FRONT BACK));
    expect_pin("contains contains contains -1.75\n");
}

enum { GRID = 6, UNION_BOXES = 4, UNION_POINTS = 100 };

static bool holds_voxel(const test_box *boxes, const int at[3]) {
    for (const test_box *box = boxes; box->faces; box++) {
        int axis = 0;
        while (axis < 3 && at[axis] >= box->min[axis] && at[axis] < box->max[axis])
            axis++;
        if (axis == 3)
            return true;
    }
    return false;
}

static double distance_by_voxels(const test_box *boxes, const double point[3]) {
    double least[2] = {INFINITY, INFINITY};
    for (int i = 0, side = GRID + 2; i < side * side * side; i++) {
        const int at[3] = {i % side - 1, i / side % side - 1, i / side / side - 1};
        double sum = 0;
        for (int axis = 0; axis < 3; axis++)
            sum += pow(fmax(0, fmax(at[axis] - point[axis], point[axis] - at[axis] - 1)), 2);
        bool is_held = holds_voxel(boxes, at);
        least[is_held] = fmin(least[is_held], sqrt(sum));
    }
    return least[1] - least[0];
}

static void a_signed_distance_ignores_buried_faces(void **state) {
    (void)state;
    for (int round = 0; round < 20; round++) {
        test_box boxes[UNION_BOXES + 1] = {0};
        for (test_box *box = boxes; box < boxes + UNION_BOXES; box++) {
            *box = cube(0, 0, round % 2 ? "o box\n" : "", FRONT);
            for (int axis = 0; axis < 3; axis++) {
                box->min[axis] = random_below(GRID / 2 + 1);
                box->max[axis] = GRID - random_below(GRID - (uint32_t)box->min[axis]);
            }
        }
        write_boxes("in.obj", boxes);
        double points[UNION_POINTS][3];
        FILE *file = create_file("in.csv");
        fputs("x,y,z\n", file);
        for (int i = 0; i < 3 * UNION_POINTS; i++) {
            points[i / 3][i % 3] = random_below(4) ? random_between(0, GRID) : random_below(GRID + 1);
            fprintf(file, "%.17g%c", points[i / 3][i % 3], i % 3 == 2 ? '\n' : ',');
        }
        fclose(file);
        const char *text = run("vicinal closest in.obj in.csv --signed | tail -n +2 | cut -d, -f2").out;
        for (int i = 0; i < UNION_POINTS; i++) {
            double distance = NAN;
            read_numbers(&text, &distance, 1);
            assert_true(fabs(distance - distance_by_voxels(boxes, points[i])) < 1e-12);
        }
    }
}

// One face of a cube of side 4.
static void put_grid(FILE *file, int face, int cuts, double low_x, bool is_reversed) {
    for (int i = 0, axis = face / 2; i < 4 * cuts * cuts; i++) {
        int row = i / 4 / cuts + (i % 4 == 1 || i % 4 == 2), column = i / 4 % cuts + (i % 4 > 1);
        double at[3];
        at[axis] = 4 * (face % 2);
        at[(axis + 1) % 3] = 4.0 * row / cuts;
        at[(axis + 2) % 3] = 4.0 * column / cuts;
        fprintf(file, "v %f %f %f\n", low_x + at[0], at[1], at[2]);
        if (i % 4 == 3)
            fputs(is_reversed ? "f -1 -2 -3 -4\n" : "f -4 -3 -2 -1\n", file);
    }
}

// Each face is a group with a grid of its own, so no two share an edge. Half of them face inwards.
static void put_faces_as_grids(FILE *file, const char *names, double low_x) {
    for (int face = 0; face < 6; face++) {
        fprintf(file, "g %c\n", names[face]);
        put_grid(file, face, face + 1, low_x, false);
    }
}

static void groups_are_joined_across_t_junctions_but_objects_are_not(void **state) {
    (void)state;
    for (int low_x = 3; low_x <= 4; low_x++) {
        FILE *file = create_file("in.obj");
        put_faces_as_grids(file, "abcdef", 0);
        put_faces_as_grids(file, "uvwxyz", low_x);
        fclose(file);
        expect_pin(low_x == 3 ? "overlap contains -1.75\n" : "touch contains -1.75\n");
    }
}

static void cracked_bodies_that_touch_within_one_part_stay_solid(void **state) {
    (void)state;
    for (int round = 0; round < 16; round++) {
        FILE *file = create_file("in.obj");
        for (int face = 0; face < 12; face++)
            put_grid(file, face % 6, 1 + (int)random_below(6), face < 6 ? 0 : 4, face % 2 == 0);
        fclose(file);
        expect_output("printf 'x,y,z\\n2,2,1\\n6,2,1\\n' | vicinal closest in.obj - --signed | cut -d, -f2",
                      "distance\n-1\n-1\n");
    }
}

static void sheets_within_a_solid_leave_it_solid(void **state) {
    (void)state;
    WRITE_BOXES("in.obj", cube(0, 4, "o tank\n", FRONT),
                (test_box){{-9, -9, 2.125}, {9, 9, 3}, "o a\n", BACK_LID},
                (test_box){{-9, -9, 2}, {9, 9, 3}, "o b\n", BACK_LID});
    outcome result = run("printf 'x,y,z\\n2.25,2.25,2.25\\n' | vicinal closest in.obj - --signed");
    expect_contains(result.out, "\n0,-");
}

static void faces_whose_two_sides_are_a_group_each_are_joined(void **state) {
    (void)state;
    WRITE_BOXES("in.obj", cube(0, 4, "", "g a\n" LID "g b\n" BACK_LID "g c\n" SIDES "g d\n" BACK_SIDES));
    expect_pin("duplicate contains contains -1.75\n");
}

static void a_cavity_stays_hollow(void **state) {
    (void)state;
    const char *const faces[][2] = {{FRONT, BACK},
                                    {BACK, FRONT},
                                    {FRONT BACK, FRONT BACK},
                                    {BACK_LID SIDES, LID BACK_SIDES},
                                    {"g lid\n" LID "g sides\n" SIDES, "g inside\n" BACK}};
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
        WRITE_BOXES("in.obj", cube(0, 4, "o tank\n", faces[i][0]), cube(1, 3, "", faces[i][1]));
        expect_pin("0.75\n");
    }
}

static void joined_groups_stay_apart_from_what_they_touch(void **state) {
    (void)state;
    WRITE_BOXES("in.obj", cube(0, 1, "o a\n", "g lid\n" LID "g sides\n" SIDES),
                (test_box){{0, 0, -1}, {1, 1, 0}, "o b\n", "g floor\n" LID "g walls\n" SIDES},
                cube(0, 1, "o copy\n", "g top\n" LID "g rest\n" SIDES),
                (test_box){{-1, 0, 0}, {0, 1, 1}, "o sheet\n", LID});
    outcome result = run("vicinal clash in.obj --picture out.png | grep -v sheet");
    assert_string_equal(result.out,
                        "a,b,kind,distance\nlid+sides,floor+walls,touch,0\nlid+sides,top+rest,duplicate,0\n"
                        "floor+walls,top+rest,touch,0\n");
    expect_contains(result.err,
                    "1 of 4 parts was taken as an open surface, wholly or in part; it is 'sheet'");
}

static void a_tolerance_does_not_forgive_going_right_through(void **state) {
    (void)state;
    const test_box bar = {{0, 0, -500}, {12, 12, 500}, "o bar\n", FRONT};
    WRITE_BOXES("in.obj", bar, (test_box){{-600, -600, 0}, {600, 600, 12.5}, "o board\n", FRONT});
    expect_output("vicinal clash in.obj --tolerance 10", "a,b,kind,distance\nbar,board,overlap,0\n");
    WRITE_BOXES("in.obj", bar, (test_box){{-600, -600, 0}, {600, 600, 1}, "o wall\n", LID BACK_LID});
    expect_output("vicinal clash in.obj --tolerance 10 2>err", "a,b,kind,distance\nbar,wall,overlap,0\n");
    WRITE_BOXES("in.obj", bar, (test_box){{-600, -600, 491}, {600, 600, 503.5}, "o board\n", FRONT});
    expect_output("vicinal clash in.obj --tolerance 10", "a,b,kind,distance\nbar,board,touch,0\n");
}

static void a_bar_through_a_small_plate_overlaps_it_unless_at_its_edge(void **state) {
    (void)state;
    const test_box bar = {{-6, -6, -500}, {6, 6, 500}, "o bar\n", FRONT};
    for (int half = 11; half < 20; half += 2) {
        WRITE_BOXES("in.obj", bar, (test_box){{-half, -half, 0}, {half, half, 2}, "o plate\n", FRONT});
        expect_output("vicinal clash in.obj --tolerance 10", "a,b,kind,distance\nbar,plate,overlap,0\n");
        WRITE_BOXES("in.obj", bar, (test_box){{-3, -half, 0}, {99, half, 2}, "o plate\n", FRONT});
        expect_output("vicinal clash in.obj --tolerance 10", "a,b,kind,distance\nbar,plate,touch,0\n");
    }
}

static void models_are_compared_in_one_frame(void **state) {
    (void)state;
    WRITE_BOXES("a.obj", cube(0, 1, "", FRONT));
    WRITE_BOXES("b.obj", cube(20, 30, "", FRONT));
    expect_output("vicinal clash a.obj b.obj --model-unit a.obj=in --model-unit b.obj=mm",
                  "a,b,kind,distance\na.obj,b.obj,overlap,0\n");
}

// Revolves a closed profile of four points (radius, height) about a slanted axis.
static void put_revolved(FILE *file, const char *name, const double profile[4][2], int segments) {
    fprintf(file, "o %s\n", name);
    for (int i = 0; i < 4 * segments; i++) {
        const double *at = profile[i % 4];
        int segment = i / 4;
        double x = at[0] * cos(segment * 2 * acos(-1) / segments),
               y = at[0] * sin(segment * 2 * acos(-1) / segments);
        fprintf(file, "v %.9f %.9f %.9f\n", (2 * x - y + 2 * at[1]) / 3, (2 * x + 2 * y - at[1]) / 3,
                (2 * y - x + 2 * at[1]) / 3);
    }
    for (int i = 0, count = 4 * segments; i < count; i++) {
        int along = i - i % 4 + (i + 1) % 4;
        fprintf(file, "f %d %d %d %d\n", i - count, along - count, (along + 4) % count - count,
                (i + 4) % count - count);
    }
}

static void a_turned_shaft_touches_its_bushing(void **state) {
    (void)state;
    FILE *file = create_file("in.obj");
    put_revolved(file, "shaft", (const double[4][2]){{0, -50}, {10, -50}, {10, 50}, {0, 50}}, 512);
    put_revolved(file, "bushing", (const double[4][2]){{10, -30}, {15, -30}, {15, 30}, {10, 30}}, 512);
    fclose(file);
    expect_output("vicinal clash in.obj", "a,b,kind,distance\nshaft,bushing,touch,0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_cube_is_solid_however_its_faces_are_doubled_wound_or_grouped),
        CLI_TEST(shells_that_overlap_are_solid_where_they_do),
        CLI_TEST(a_signed_distance_ignores_buried_faces),
        CLI_TEST(groups_are_joined_across_t_junctions_but_objects_are_not),
        CLI_TEST(cracked_bodies_that_touch_within_one_part_stay_solid),
        CLI_TEST(sheets_within_a_solid_leave_it_solid),
        CLI_TEST(faces_whose_two_sides_are_a_group_each_are_joined),
        CLI_TEST(a_cavity_stays_hollow),
        CLI_TEST(joined_groups_stay_apart_from_what_they_touch),
        CLI_TEST(a_tolerance_does_not_forgive_going_right_through),
        CLI_TEST(a_bar_through_a_small_plate_overlaps_it_unless_at_its_edge),
        CLI_TEST(models_are_compared_in_one_frame),
        CLI_TEST(a_turned_shaft_touches_its_bushing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
