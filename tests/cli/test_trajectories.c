// The LAMMPS dumps and XYZ files that `vicinal neighbors` reads or refuses.
#include "harness.h"

#define PAIRS "frame,a,b,distance,shift_x,shift_y,shift_z\n"
#define RUN "vicinal neighbors in --cutoff 1.5 "
#define STEP(count) "ITEM: TIMESTEP\n40\nITEM: NUMBER OF ATOMS\n" #count "\n"
#define CUBE(bounds) "ITEM: BOX BOUNDS " bounds "\n0 8\n0 8\n0 8\n"
#define CUBE_OF_TWO STEP(2) CUBE("pp pp pp")
#define TWO_ATOMS "ITEM: ATOMS id x y z\n1 0.5 1 1\n2 7.5 1 1\n"
#define LATTICE "Lattice=\"8 0 0 0 8 0 0 0 8\""
#define TWO_XYZ "H 0.5 1 1\nO 7.5 1 1\n"

// The vectors are (8, 0, 0), (2, 8, 0) and (-4, -2, 8), from (1, 2, 3).
#define TILTED STEP(2) "ITEM: BOX BOUNDS xy xz yz pp pp pp\n-3 11 2\n0 10 -4\n3 11 -2\n"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static void expect_of_each(const char *const *files, size_t count, const char *out) {
    for (size_t i = 0; i < count; i++) {
        write_file("in", files[i]);
        expect_output(RUN, out);
    }
}

static void every_kind_of_coordinate_gives_the_same_pair(void **state) {
    (void)state;
    const char *const files[] = {
        TILTED "ITEM: ATOMS id type x y z\n3 1 5.75 5.875 3.5\n20 1 1.75 3.875 10.5\n",
        TILTED "ITEM: ATOMS zu element id xu yu ix\n10.5 Ar 20 1.75 3.875 4\n3.5 Ar 3 5.75 5.875 0\n",
        TILTED "ITEM: ATOMS id xs ys zs\n3 0.5 0.5 0.0625\n20 0.4453125 0.46875 0.9375\n",
        "ITEM: UNITS\nlj\nITEM: TIME\n0.2\n" TILTED
        "ITEM: ATOMS id xsu ysu zsu\n3 0.5 0.5 0.0625\n20 0.4453125 0.46875 0.9375\n",
        STEP(2) "ITEM: BOX BOUNDS abc origin pp pp pp\n8 0 0 1\n2 8 0 2\n-4 -2 8 3\n"
                "ITEM: ATOMS id xs ys zs x\n3 0.5 0.5 0.0625 0\n20 0.4453125 0.46875 0.9375 0\n"};
    expect_of_each(files, COUNT_OF(files), PAIRS "40,3,20,1,0,0,-1\n");
}

static void a_dump_s_boundaries_and_box_may_change(void **state) {
    (void)state;
    write_file("in", CUBE_OF_TWO TWO_ATOMS STEP(2) CUBE("fm pp pp") TWO_ATOMS STEP(0)
                         CUBE("ss ss ss") "ITEM: ATOMS id x y z\n" STEP(
                             2) "ITEM: BOX BOUNDS pp ff ff\n0 8.5\n0 8\n0 8\n" TWO_ATOMS);
    expect_output(RUN, PAIRS "40,1,2,1,-1,0,0\n40,1,2,1.5,-1,0,0\n");
    expect_output(RUN "--cell 7,7,7 --count", "frame,pairs\n40,1\n40,1\n40,0\n40,1\n");
    write_file("in", STEP(2) CUBE("") TWO_ATOMS);
    expect_failure(RUN, 1, "give --periodic");
    expect_output(RUN "--periodic xyz", PAIRS "40,1,2,1,-1,0,0\n");
}

static void a_simulation_in_2d_has_no_images_along_z(void **state) {
    (void)state;
#define SHEET STEP(2) "ITEM: BOX BOUNDS pp pp pp\n0 8\n0 8\n-0.5 0.5\n"
    write_file("in", SHEET "ITEM: ATOMS x y\n0.5 1\n7.5 1\n");
    expect_output(RUN, PAIRS "40,0,1,1,-1,0,0\n");
    expect_failure(RUN "--events", 1, "needs the column 'id'");
    write_file("in", SHEET "ITEM: ATOMS id xs ys zs\n1 0.0625 0 0.5\n2 0.9375 0 0.5\n");
    outcome result = run(RUN "--count");
    assert_string_equal(result.out, "frame,pairs\n40,1\n");
    expect_contains(result.err, "read as a simulation in 2D");
    expect_output(RUN "--count --periodic xy", "frame,pairs\n40,1\n");
    expect_output(RUN "--count --periodic xyz", "frame,pairs\n40,5\n");
}

static void grains_have_a_radius_or_a_diameter(void **state) {
    (void)state;
    write_file("in", CUBE_OF_TWO "ITEM: ATOMS id x y z radius\n1 1 1 1 1\n2 4 1 1 2\n" CUBE_OF_TWO
                                 "ITEM: ATOMS id x y z diameter\n1 1 1 1 2\n2 4 1 1 3\n");
    expect_output("vicinal neighbors in --count", "frame,pairs\n40,1\n40,0\n");
    write_file("in", "2\nProperties=id:I:1:radius:R:1:pos:R:3\n9 1 0 0 0\n4 2 3 0 0\n");
    expect_output("vicinal neighbors in", PAIRS "0,4,9,3,0,0,0\n");
    write_file("in", CUBE_OF_TWO TWO_ATOMS);
    expect_failure("vicinal neighbors in", 1, "so give --cutoff");
}

static void the_keys_of_extended_xyz_are_found_however_they_are_written(void **state) {
    (void)state;
    const char *const files[] = {
        "2\n" LATTICE "\n" TWO_XYZ,
        "2\nenergy=-1 note=\"not \\\"pbc=F\\\"\" flag " LATTICE
        " Properties=species:S:1:pos:R:3 pbc=\"T F F\"\n" TWO_XYZ,
        "  2\nlattice = [[8, 0, 0], [0, 8, 0], [0, 0, 8]] PBC=[True, True, False]\n" TWO_XYZ "\n\n",
        "2\nO'Neil's Lattice='8 0 0 0 0 0 0 0 0' pbc={T F F}\nH\t5D-1\t1\t1\t0.3\nO\t7.5\t1\t1\t0.3",
        "2\n" LATTICE " Properties=forces:R:3:pos:R:3:Z:I:1\n9 9 9 0.5 1 1 1\n9 9 9 7.5 1 1 8\n"};
    expect_of_each(files, COUNT_OF(files), PAIRS "0,0,1,1,-1,0,0\n");
}

static void plain_xyz_is_open_space_unless_it_is_given_a_cell(void **state) {
    (void)state;
    write_file("in",
               "2\n\n" TWO_XYZ "2\n5\" of ice (T = 250 K\n" TWO_XYZ "2\n" LATTICE " pbc=\"F F F\"\n" TWO_XYZ);
    expect_output(RUN "--count", "frame,pairs\n0,0\n1,0\n2,0\n");
    expect_output(RUN "--count --cell 8,8,8", "frame,pairs\n0,1\n1,1\n2,1\n");
}

static void line_ends_encodings_and_gzip_change_nothing(void **state) {
    (void)state;
    write_file("dump", CUBE_OF_TWO TWO_ATOMS);
    write_file("xyz", "2\n" LATTICE "\n" TWO_XYZ);
    expect_output("for f in dump xyz; do count='vicinal neighbors - --cutoff 1 --count'; "
                  "(printf '\\357\\273\\277'; sed 's/$/ \\r/' $f) | gzip | $count; "
                  "iconv -t UTF-16 $f | $count --encoding UTF-16; done | grep -v frame",
                  "40,1\n40,1\n0,1\n0,1\n");
}

static void bad_files_are_refused_by_line_and_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {STEP(3) CUBE("pp pp pp") TWO_ATOMS,
         "line 11: the file is cut short after 2 of this frame's 3 atoms"},
        {STEP(3) CUBE("pp pp pp") TWO_ATOMS CUBE_OF_TWO, "line 12: atom 3 of 3 should have 4 columns"},
        {STEP(99999999999999) CUBE("pp pp pp") TWO_ATOMS, "cut short"},
        {STEP(2), "the file is cut short"},
        {STEP(2) TWO_ATOMS, "where 'ITEM: BOX BOUNDS' should"},
        {STEP(2) CUBE("pp pf pp") TWO_ATOMS, "three boundaries"},
        {STEP(2) CUBE("xy xz yz pp pp pp") TWO_ATOMS, "line 6: a line of the box should be 3 values"},
        {STEP(2) "ITEM: BOX BOUNDS pp pp pp\n8 0\n0 8\n0 8\n" TWO_ATOMS, "negative"},
        {CUBE_OF_TWO "ITEM: ATOMS id vx vy vz\n", "lacks the positions"},
        {CUBE_OF_TWO "ITEM: ATOMS id x y zs\n", "lacks the positions"},
        {CUBE_OF_TWO "ITEM: ATOMS id x y z\n1 0 0 0\n1 1 1 1\n", "1 is already on line 10"},
        {CUBE_OF_TWO "ITEM: ATOMS id x y z\n1 0 -nan 0\n", "'-nan' is not a finite number"},
        {CUBE_OF_TWO "ITEM: ATOMS id x y z\n1.5 0 0 0\n", "'1.5' is not a whole number"},
        {"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ENTRIES\n1\n", "does not list atoms"},
        {"LAMMPS data file via write_data\n\n2 atoms\n", "write a text dump"},
        {"2\n", "a comment line should follow"},
        {"2\n\nH 0 0 0\nH 0 0\n", "line 4: atom 2 of 2 should have 4 columns"},
        {"2\nLattice=\"8 8 8\"\n" TWO_XYZ, "9 numbers"},
        {"2\n" LATTICE " " LATTICE "\n" TWO_XYZ, "twice"},
        {"2\nsize=5\" " LATTICE "\n" TWO_XYZ, "inside a quote"},
        {"2\n" LATTICE " pbc=\"T T\"\n" TWO_XYZ, "pbc should be like"},
        {"2\npbc=\"T T T\"\n" TWO_XYZ, "give --cell"},
        {"2\nProperties=species:S:1:pos:R\n" TWO_XYZ, "Properties should be like"},
        {"2\nProperties=species:S:1:forces:R:3\n" TWO_XYZ, "lacks pos"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", cases[i][0]);
        expect_failure(RUN, 1, cases[i][1]);
    }
    write_file("in", STEP(1) CUBE("pp pp pp") TWO_ATOMS);
    expect_failure(RUN, 1, "more atoms than it says");
    write_file("in", "1\n\n" TWO_XYZ);
    expect_failure(RUN, 1, "more atoms than it says");
    expect_failure(": | vicinal neighbors - --cutoff 1 --format xyz", 1, "the file is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(every_kind_of_coordinate_gives_the_same_pair),
        CLI_TEST(a_dump_s_boundaries_and_box_may_change),
        CLI_TEST(a_simulation_in_2d_has_no_images_along_z),
        CLI_TEST(grains_have_a_radius_or_a_diameter),
        CLI_TEST(the_keys_of_extended_xyz_are_found_however_they_are_written),
        CLI_TEST(plain_xyz_is_open_space_unless_it_is_given_a_cell),
        CLI_TEST(line_ends_encodings_and_gzip_change_nothing),
        CLI_TEST(bad_files_are_refused_by_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
