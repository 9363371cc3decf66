// Damaged models end in a message that names the place and the cause.
#include "model_files.h"

#define OFF_VERTICES "0 0 0\n1 0 0\n0 1 0\n"
#define PLY_VERTICES                                                                                         \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES "element face 1\nproperty list uchar int vertex_indices\nend_header\n"

static void a_face_must_use_vertices_that_exist(void **state) {
    (void)state;
    expect_bad_model("in.obj", TRIANGLE_OBJ "f 1 2 4\n",
                     "in.obj, line 5: the face uses vertex 4, but the file has only 3");
    expect_bad_model("in.obj", TRIANGLE_OBJ "f 0 1 2\n",
                     "line 5: expected the number of a vertex, counted from 1");
    expect_bad_model("in.obj", TRIANGLE_OBJ "f 1 2 -4\n", "line 5: the face uses vertex -4");
    expect_bad_model("in.obj", TRIANGLE_OBJ "f 1 2 4294967299\n", "'4294967299'");
    expect_bad_model("in.obj", TRIANGLE_OBJ "f 1 2\n", "line 5: a face has 2 corners");
    expect_bad_model("in.off", "OFF\n3 1 0\n" OFF_VERTICES "3 0 1 3\n", "line 6: face 0 uses vertex 3");
    expect_bad_model("in.ply", PLY_VERTICES PLY_FACES OFF_VERTICES "3 0 1 -1\n",
                     "line 13: face 0 uses vertex -1");
    write_cube_gltf("in.gltf", "{\"mesh\":0}");
    expect_failure("sed 's/\"count\":8/\"count\":7/' in.gltf | vicinal info -", 1,
                   "vertices that their mesh does not have");
}

static void coordinates_must_be_finite(void **state) {
    (void)state;
    expect_bad_model("in.obj", "v 0 0 0\nv 1 nan 0\n",
                     "line 2: expected a finite number for y, but found 'nan'");
    expect_bad_model("in.obj", "v 0 0\n", "line 1: the line ends before a finite number for z");
    expect_bad_model("in.off", "OFF\n1 0 0\n0 0 1e999\n", "line 3: vertex 0 is at (0, 0, inf)");
    expect_bad_model("in.xyz", "0 0 0\n2e18 0 0\n", "line 2: vertex 1 is at (2e+18, 0, 0)");
    expect_bad_model("in.xyz", "0,0,0,7\n1,,2,7\n", "line 2: x, y or z is empty");
    write_cube_binary_stl("in.stl", 1e30, "");
    expect_failure("vicinal info in.stl", 1, "vertex 0 is at (1e+30");
    write_cube_gltf("in.gltf", "{\"name\":\"lost\",\"mesh\":0,\"translation\":[0,1e20,0]}");
    expect_failure("vicinal info in.gltf", 1, "part 0, 'lost', is placed at 1e+20");
}

static void counts_must_match_the_content(void **state) {
    (void)state;
    expect_bad_model("in.off", "OFF\n4000000000 1 0\n" OFF_VERTICES,
                     "ends after 3 of its 4000000000 vertices");
    expect_bad_model("in.off", "OFF\n3 2 0\n" OFF_VERTICES "3 0 1 2\n", "ends after 1 of its 2 faces");
    expect_bad_model("in.off", "OFF\n-3 2 0\n", "line 2: expected the number of vertices");
    expect_bad_model("in.ply", PLY_VERTICES PLY_FACES OFF_VERTICES,
                     "ends after 0 of the 1 items of element 'face'");
    expect_bad_model("in.ply", PLY_VERTICES "element face 1\nend_header\n", "needs the list vertex_indices");
    write_cube_binary_stl("in.stl", 0, "solid");
    expect_failure("head -c 600 in.stl >cut.stl; vicinal info cut.stl", 1,
                   "counts 12 triangles, but the file has room for 10");
    write_cube_ply("in.ply", 0, "binary_little_endian");
    expect_failure("head -c 300 in.ply | vicinal info -", 1, "at least 198 bytes");
}

static void what_would_be_left_out_is_refused(void **state) {
    (void)state;
    expect_bad_model("in.off", "OFF\n3 1 0\n" OFF_VERTICES "3 0 1 2\n3 2 1 0\n",
                     "line 7: the header counts 1 face");
    expect_bad_model("in.ply", PLY_VERTICES PLY_FACES OFF_VERTICES "3 0 1 2\n3 2 1 0\n",
                     "line 14: there is more data");
    write_cube_ply("in.ply", 0, "binary_little_endian");
    expect_failure("sed 's/face 6/face 5/' in.ply | vicinal info -", 1, "there is more data");
    expect_bad_model("in.ac", "AC3Db\nOBJECT poly\nnumvert 1\n0 0 0\nkids 0\n", "no place for mesh 0");
    expect_bad_model("in.obj", TRIANGLE_OBJ "cstype bspline\nsurf 0 1 0 1 1 2 3\n",
                     "line 6: 'surf' is a free-form surface");
    expect_bad_model("in.obj", TRIANGLE_OBJ "call other.obj\n", "line 5: the statement 'call' is not read");
    expect_info("in.obj", TRIANGLE_OBJ "cstype bezier\ndeg 2\ncurv 0 1 1 2 3\nparm u 0 1\nend\n",
                TRIANGLE_INFO);
    write_cube_gltf("in.gltf", "{\"mesh\":0}");
    expect_failure("sed 's/\"count\":24/\"count\":23/' in.gltf | vicinal info -", 1, "23 corners");
    expect_bad_model("in.obj", "v 0 0 0\nv 1e-300 0 0\nv 0 1e-300 0\nf 1 2 3\n", "only 1e-300 across");
}

static void a_file_that_is_cut_anywhere_is_refused(void **state) {
    (void)state;
    write_cube_off("a.off", 0);
    write_cube_text_stl("b.stl", 0);
    write_cube_binary_stl("c.stl", 0, "solid");
    write_cube_ply("d.ply", 0, "ascii");
    write_cube_ply("e.ply", 0, "binary_big_endian");
    write_cube_gltf("f.gltf", "{\"mesh\":0}");
    expect_output(
        "for f in ?.*; do for share in 2 11 50 97; do head -c $(($(wc -c <$f) * share / 100)) $f >cut$f; "
        "vicinal info cut$f 2>&1 >/dev/null | grep -c \"^vicinal: cut$f\"; done; done | uniq",
        "1\n");
}

static void what_is_no_model_is_named_as_such(void **state) {
    (void)state;
    expect_bad_model("in.obj", "", "in.obj: the file is empty");
    expect_bad_model("in.obj", "# nothing\n", "no vertices");
    expect_bad_model("in.csv", "x,y,z\n1,2,3\n", "no model of a known format");
    expect_bad_model("in.glb", "glTF, but not really", "in.glb: ");
    write_file("in.obj", TRIANGLE_OBJ);
    expect_failure("iconv -t UTF-16 in.obj >wide.obj; vicinal info wide.obj", 1, "UTF-16");
    expect_failure("vicinal info missing.obj", 1, "cannot open missing.obj");
    expect_failure("vicinal info in.obj --format cheese", 2, "'cheese' is unknown");
    expect_failure("vicinal raycast in.csv in.obj", 1, "in.obj: this looks like a model");
    write_cube_gltf("in.gltf", "{\"mesh\":0}");
    expect_failure("rm cube.bin; vicinal info in.gltf", 1, "cube.bin");
}

// assimp follows nodes by recursion.
static void a_crash_of_assimp_becomes_a_message(void **state) {
    (void)state;
    expect_failure("ulimit -s 1024; (printf 'xof 0303txt 0032\\n'; yes 'Frame a {' | head -n 100000) >in.x; "
                   "vicinal info in.x",
                   1, "in.x: assimp crashed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_face_must_use_vertices_that_exist),    CLI_TEST(coordinates_must_be_finite),
        CLI_TEST(counts_must_match_the_content),          CLI_TEST(what_would_be_left_out_is_refused),
        CLI_TEST(a_file_that_is_cut_anywhere_is_refused), CLI_TEST(what_is_no_model_is_named_as_such),
        CLI_TEST(a_crash_of_assimp_becomes_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
