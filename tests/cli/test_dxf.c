// The surfaces of DXF, and the blocks that place them.
#include "model_files.h"

#include <string.h>

// A rectangle of 4 by 1.
#define FACE "0 3DFACE 10 0 20 0 30 0 11 4 21 0 31 0 12 4 22 1 32 0 13 0 23 1 33 0 "
#define BLOCK(name, rest) "0 BLOCK 2 " name " " rest "0 ENDBLK "
#define POINT(x, y, z) "10 " #x " 20 " #y " 30 " #z " "

// A space ends a line.
static void write_dxf(const char *blocks, const char *entities) {
    char text[4096];
    snprintf(text, sizeof text,
             "999 made-up 0 SECTION 2 BLOCKS %s0 ENDSEC 0 SECTION 2 ENTITIES %s0 ENDSEC 0 EOF ", blocks,
             entities);
    for (char *space; (space = strchr(text, ' '));)
        *space = '\n';
    write_file("in.dxf", text);
}

static void expect_dxf(const char *blocks, const char *entities, const char *rows) {
    write_dxf(blocks, entities);
    expect_parts("in.dxf", rows);
}

static void expect_bad_dxf(const char *blocks, const char *entities, const char *message) {
    write_dxf(blocks, entities);
    expect_failure("vicinal info in.dxf", 1, message);
}

static void an_insert_scales_about_the_base_point_then_turns_and_moves(void **state) {
    (void)state;
    copy_sample_models();
    expect_parts("turned.dxf", "B,2,,-1,0,0,0,4,0\n");
    expect_output("sed 's/^/  /; s/$/\\r/' turned.dxf | vicinal info - | cut -d, -f7", "min_x\n-1\n");
    expect_dxf(BLOCK("B", POINT(1, 0, 0) FACE), "0 INSERT 2 b " POINT(5400000.1, 0, 7) "41 2 42 3 50 90 ",
               "B,2,,5399997.1,-2,7,5400000.1,6,7\n");
    expect_dxf(BLOCK("B", FACE), "0 INSERT 2 B " POINT(1, 0, 2) "210 0 220 0 230 -1 ",
               "B,2,,-5,0,-2,-1,1,-2\n");
    expect_dxf(BLOCK("B", FACE), "0 INSERT 2 B 210 1 220 0 230 0 ", "B,2,,0,0,0,0,4,1\n");
}

static void inserts_nest_and_repeat(void **state) {
    (void)state;
    expect_dxf(BLOCK("A", "0 INSERT 2 B 10 10 ") BLOCK("B", FACE), "0 INSERT 2 A 50 180 ",
               "B,2,,-14,-1,0,-10,0,0\n");
    expect_dxf(BLOCK("B", FACE), "0 INSERT 2 B 41 2 70 3 71 2 44 10 45 5 ",
               "B,2,,0,0,0,8,1,0\nB,2,,10,0,0,18,1,0\nB,2,,20,0,0,28,1,0\nB,2,,0,5,0,8,6,0\nB,2,,10,5,0,18,6,"
               "0\nB,2,,20,5,0,28,6,0\n");
    expect_bad_dxf(BLOCK("B", FACE), "0 INSERT 2 B 70 30000 71 30000 ", "more than 10000000 parts");
    expect_bad_dxf(BLOCK("B", "0 INSERT 2 B "), "0 INSERT 2 B ", "contains itself");
}

#define CORNER(x, y, z) "0 VERTEX 70 192 " POINT(x, y, z)
#define SIDE(a, b, c) "0 VERTEX 70 128 " POINT(0, 0, 0) "71 " #a " 72 " #b " 73 " #c " "

static void each_layer_is_a_part_of_faces_polyfaces_grids_and_meshes(void **state) {
    (void)state;
    expect_dxf("",
               FACE
               "8 flat "
               "0 POLYLINE 8 poly 70 64 " CORNER(0, 0, 0) CORNER(1, 0, 0) CORNER(0, 1, 0) CORNER(0, 0, 6)
                   SIDE(1, -3, 2) SIDE(1, 2, 4) SIDE(1, 4, 3) SIDE(
                       2, 3, 4) "0 SEQEND "
                                "0 POLYLINE 8 grid 70 48 71 2 72 3 " CORNER(0, 0, 0) CORNER(1, 0, 0)
                                    CORNER(0, 1, 0) CORNER(0, 0, 2) CORNER(1, 0, 2) CORNER(
                                        0, 1,
                                        2) "0 SEQEND "
                                           "0 MESH 8 mesh 91 0 92 3 " POINT(0, 0, 0) POINT(3, 0, 0) POINT(
                                               0, 2, 1) "93 4 90 3 90 0 90 1 90 2 94 1 90 0 90 1 95 0 90 0 "
                                                        "0 LINE 8 lines 11 99 0 TEXT 1 note " FACE
                                                        "8 paper 67 1 ",
               "flat,2,,0,0,0,4,1,0\npoly,4,1,0,0,0,1,1,6\ngrid,6,,0,0,0,1,1,2\nmesh,1,,0,0,0,3,2,1\n");
}

static void a_surface_that_is_not_read_is_refused_if_it_is_placed(void **state) {
    (void)state;
    expect_bad_dxf("", FACE "0 3DSOLID ", "'3DSOLID' at line");
    expect_bad_dxf("", FACE "0 CIRCLE 40 1 39 5 ", "has a thickness");
    expect_bad_dxf("", FACE "0 MESH 91 2 ", "is smoothed");
    expect_bad_dxf("", FACE "0 INSERT 2 B ", "a block that the file does not have");
    expect_bad_dxf(BLOCK("B", "70 4 "), FACE "0 INSERT 2 B ", "is another drawing");
    expect_dxf(BLOCK("B", "0 3DSOLID "), FACE, "0,2,,0,0,0,4,1,0\n");
    expect_failure("head -n -2 in.dxf | vicinal info -", 1, "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(an_insert_scales_about_the_base_point_then_turns_and_moves),
        CLI_TEST(inserts_nest_and_repeat),
        CLI_TEST(each_layer_is_a_part_of_faces_polyfaces_grids_and_meshes),
        CLI_TEST(a_surface_that_is_not_read_is_refused_if_it_is_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
