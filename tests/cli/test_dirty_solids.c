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

static void shells_that_overlap_are_solid_where_they_do(void **state) {
    (void)state;
    WRITE_BOXES("in.obj", cube(0, 4, "", FRONT), cube(1, 5, "", FRONT));
    expect_pin("contains -1.25\n");
    WRITE_BOXES("in.obj", cube(0, 4, "", FRONT), cube(1, 5, "", BACK));
    expect_pin("contains -1.25\n");
    WRITE_BOXES("in.obj", cube(0, 4, "", FRONT), cube(1, 3, "", FRONT));
    expect_pin("contains -0.75\n");
    WRITE_BOXES("in.obj", cube(0, 4, "o tank\n", FRONT BACK), cube(1, 3, "o block\n", FRONT BACK));
    expect_pin("contains contains contains -0.75\n");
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
        CLI_TEST(a_cavity_stays_hollow),
        CLI_TEST(joined_groups_stay_apart_from_what_they_touch),
        CLI_TEST(a_tolerance_does_not_forgive_going_right_through),
        CLI_TEST(models_are_compared_in_one_frame),
        CLI_TEST(a_turned_shaft_touches_its_bushing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
