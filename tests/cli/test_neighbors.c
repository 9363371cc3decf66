// What `vicinal neighbors` prints. test_trajectories.c has the files that it reads.
#include "picture_files.h"

#include <math.h>
#include <stdlib.h>

#define PAIRS "frame,a,b,distance,shift_x,shift_y,shift_z\n"
#define RUN "vicinal neighbors in.csv "

static void a_pair_reaches_across_periodic_faces_only(void **state) {
    (void)state;
    write_file("in.csv", "id,x,y,z\nleft,0.5,0,0\nright,9.5,0,0\nup,0.5,0,28\n");
    expect_output(RUN "--cutoff 2 --cell 10,10,10", PAIRS "0,left,right,1,-1,0,0\n0,left,up,2,0,0,-3\n");
    expect_output(RUN "--cutoff 2 --cell '10 10 10' --periodic xy --json",
                  "{\"frame\":0,\"a\":\"left\",\"b\":\"right\",\"distance\":1,\"shift_x\":-1,\"shift_y\":0,"
                  "\"shift_z\":0}\n");
    expect_output(RUN "--cutoff 2 --cell 10,10,10 --periodic none", PAIRS);
    expect_output(RUN "--cutoff 9", PAIRS "0,left,right,9,0,0,0\n");
}

static void a_particle_is_the_neighbour_of_its_own_images(void **state) {
    (void)state;
    write_file("in.csv", "x,y\n0.25,0.25\n");
    expect_output(RUN "--cutoff 1 --cell 1,1", PAIRS "0,0,0,1,0,1,0\n0,0,0,1,1,0,0\n");
    expect_output(RUN "--cutoff 1 --cell 1,1 --coordination", "frame,id,neighbors\n0,0,4\n");
    expect_failure(RUN "--cutoff 1 --cell 1,1,1", 1, "--cell is in 3D");
    expect_output(RUN "--cutoff 1.01 --cell 1,0,0.5,0.866 --coordination", "frame,id,neighbors\n0,0,6\n");
    expect_output(RUN "--cutoff 1 --cell 1,1 --events", "frame,event,a,b\n0,begin,0,0\n");
}

static void radii_serve_unless_there_is_a_cutoff(void **state) {
    (void)state;
    write_file("in.csv", "x,y,radius,layer,group_id\n0,0,2,-1,7\n3,0,1,-1,7\n0,4,1,-1,7\n");
    expect_output(RUN, PAIRS "0,0,1,3,0,0,0\n");
    expect_output(RUN "--gap 1 --count", "frame,pairs\n0,2\n");
    expect_output(RUN "--cutoff 2.5 --count", "frame,pairs\n0,0\n");
}

static void events_follow_ids_and_ignore_wrapping(void **state) {
    (void)state;
    write_file("in.csv", "frame,id,x,y\n1,a,0.5,0\n1,b,9.9,0\n1,c,1.4,0\n"
                         "2,d,5,0\n2,b,0.1,0\n2,a,0.5,0\n"
                         "3,b,4.5,0\n3,d,5,0\n3,a,0.5,0\n3,c,5.25,0\n4\n");
    expect_output(
        RUN "--cutoff 1 --cell 10,10 --events",
        "frame,event,a,b\n1,begin,a,b\n1,begin,a,c\n2,end,a,c\n3,end,a,b\n3,begin,b,c\n3,begin,b,d\n"
        "3,begin,c,d\n4,end,b,c\n4,end,b,d\n4,end,c,d\n");
    expect_output(RUN "--cutoff 1 --cell 10,10 --count", "frame,pairs\n1,2\n2,1\n3,3\n4,0\n");
}

enum { RANDOM_COUNT = 60, REACH = 5, SHIFT_SIDE = 2 * REACH + 1 };

static void write_images(FILE *file, double (*points)[3], int a, int b, int neighbor_counts[RANDOM_COUNT]) {
    static const double CELL[3][3] = {{5, 0, 0}, {2, 4, 0}, {-1, 1, 2}};
    enum { SHIFT_COUNT = SHIFT_SIDE * SHIFT_SIDE * SHIFT_SIDE };
    for (int code = a == b ? SHIFT_COUNT / 2 + 1 : 0; code < SHIFT_COUNT; code++) {
        int shift[3] = {code / SHIFT_SIDE / SHIFT_SIDE - REACH, code / SHIFT_SIDE % SHIFT_SIDE - REACH,
                        code % SHIFT_SIDE - REACH};
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double offset = points[b][axis] - points[a][axis];
            for (int i = 0; i < 3; i++)
                offset += shift[i] * CELL[i][axis];
            squared += offset * offset;
        }
        if (squared > 2.5 * 2.5)
            continue;
        fprintf(file, "%d,%d,%.9f,%d,%d,%d\n", a, b, sqrt(squared), shift[0], shift[1], shift[2]);
        neighbor_counts[a]++;
        neighbor_counts[b]++;
    }
}

#define IN_TILTED_CELL RUN "--cutoff 2.5 --cell 5,0,0,2,4,0,-1,1,2 "

static void pairs_and_coordination_agree_with_brute_force(void **state) {
    (void)state;
    double points[RANDOM_COUNT][3];
    int neighbor_counts[RANDOM_COUNT] = {0};
    FILE *table = create_file("in.csv"), *pairs = create_file("pairs"), *counts = create_file("counts");
    fputs("x,y,z\n", table);
    for (int i = 0; i < RANDOM_COUNT; i++) {
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = random_below(24) / 4.0 - 1; // Exact, and many lie just at the cutoff.
        fprintf(table, "%g,%g,%g\n", points[i][0], points[i][1], points[i][2]);
    }
    for (int a = 0; a < RANDOM_COUNT; a++)
        for (int b = a; b < RANDOM_COUNT; b++)
            write_images(pairs, points, a, b, neighbor_counts);
    fputs("frame,id,neighbors\n", counts);
    for (int i = 0; i < RANDOM_COUNT; i++)
        fprintf(counts, "0,%d,%d\n", i, neighbor_counts[i]);
    fclose(table);
    fclose(pairs);
    fclose(counts);
    expect_output(IN_TILTED_CELL
                  "| awk -F, 'NR > 1 { printf \"%d,%d,%.9f,%d,%d,%d\\n\", $2, $3, $4, $5, $6, $7 }'"
                  " | diff - pairs",
                  "");
    expect_output(IN_TILTED_CELL "--coordination --threads 2 | diff - counts", "");
}

static void write_gas(int axis_count) {
    FILE *table = create_file("in.csv");
    fputs(axis_count == 3 ? "frame,x,y,z\n" : "frame,x,y\n", table);
    for (int i = 0; i < 6000; i++) {
        fprintf(table, "%d", i / 2000);
        for (int axis = 0; axis < axis_count; axis++)
            fprintf(table, ",%.6f", random_between(0, 10));
        fputc('\n', table);
    }
    fclose(table);
}

#define ROUNDED " --cutoff 4 --rdf --bins 2 | awk -F, 'NR > 1 { printf \"%s %.1f\\n\", $1, $2 }'"

static void an_ideal_gas_has_a_radial_distribution_of_one(void **state) {
    (void)state;
    write_gas(3);
    expect_output(RUN "--cell 10,0,0,10,10,0,0,0,10" ROUNDED, "1 1.0\n3 1.0\n");
    write_gas(2);
    expect_output(RUN "--cell 10,10" ROUNDED, "1 1.0\n3 1.0\n");
}

static void the_plot_peaks_at_a_lattice_s_spacing(void **state) {
    (void)state;
    write_file("in.csv", "x,y,z\n0,0,0\n");
    expect_output(RUN "--cutoff 1.25 --cell 1,1,1 --bins 62 --count --picture g.png", "frame,pairs\n0,3\n");
    image plot = read_image("g.png");
    size_t at = 0, size = plot.width * plot.height;
    while (at < size && !(plot.pixels[at][0] > 200 && plot.pixels[at][2] < 80))
        at++;
    double across = ((double)(at % plot.width) - 100) / (double)(plot.width - 200);
    assert_true(at < size / 2 && fabs(across - 1 / 1.25) < 0.01);
    free(plot.pixels);
}

static void what_cannot_be_answered_is_refused(void **state) {
    (void)state;
    write_file("in.csv", "x,y,z\n0,0,0\n1,0,0\n2,0,0\n");
    expect_failure(RUN, 1, "no column 'radius', so give --cutoff");
    expect_failure(RUN "--cutoff 2 --max-pairs 2", 1, "raise the limit with --max-pairs");
    expect_failure(RUN "--cutoff 1e6 --cell 1,1,1", 1, "images");
    expect_failure(RUN "--cutoff 1 --cell 1,0,0,2,0,0,0,0,1", 1, "cell");
    expect_failure(RUN "--cutoff 1 --cell 5,5", 1, "--cell is in 2D");
    expect_failure(RUN "--cutoff 1 --cell 5,5,0", 1, "axis z is periodic");
    expect_failure(RUN "--cutoff 1 --periodic x", 1, "give --cell");
    expect_failure(RUN "--cutoff 1 --rdf", 1, "needs a density");
    expect_failure(RUN "--cutoff 1 --cell 5,5,5,90,90,90", 2, "--cell takes");
    expect_failure(RUN "--cutoff 1 --cell 5,-5,5", 2, "--cell takes");
    expect_failure(RUN "--cutoff 1 --periodic ppf", 2, "--periodic takes");
    expect_failure(RUN "--cutoff 1 --count --events", 2, "choose one");
    expect_failure(RUN "--cutoff 1 --gap 1", 2, "choose one");
    expect_failure(RUN "--rdf", 2, "needs --cutoff");
}

static void the_example_in_the_help_runs(void **state) {
    (void)state;
    expect_output("vicinal neighbors --help | tail -n 1 | sh", PAIRS "0,0,1,1,-1,0,0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_pair_reaches_across_periodic_faces_only),
        CLI_TEST(a_particle_is_the_neighbour_of_its_own_images),
        CLI_TEST(radii_serve_unless_there_is_a_cutoff),
        CLI_TEST(events_follow_ids_and_ignore_wrapping),
        CLI_TEST(pairs_and_coordination_agree_with_brute_force),
        CLI_TEST(an_ideal_gas_has_a_radial_distribution_of_one),
        CLI_TEST(the_plot_peaks_at_a_lattice_s_spacing),
        CLI_TEST(what_cannot_be_answered_is_refused),
        CLI_TEST(the_example_in_the_help_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
