// `vicinal nearest`.
#include "harness.h"

static void write_places(void) {
    write_file("places.csv", "id,x,y\nwell,3,4\nmill,-3,4\n=inn,0,1\nfar,30,40\n");
    write_file("here.csv", "x,y\n0,0\n");
}

static void count_and_radius_both_limit_the_answer(void **state) {
    (void)state;
    write_places();
    expect_output("vicinal nearest places.csv here.csv -k 2", "query,id,distance\n0,'=inn,1\n0,well,5\n");
    expect_output("vicinal nearest places.csv - --radius 5 <here.csv",
                  "query,id,distance\n0,'=inn,1\n0,well,5\n0,mill,5\n");
    expect_output("vicinal nearest places.csv here.csv -k 1e12 --radius 4.9 --json",
                  "{\"query\":0,\"id\":\"=inn\",\"distance\":1}\n");
    expect_output("echo x,y | vicinal nearest - here.csv -k 1", "query,id,distance\n");
    expect_output("echo x,y | vicinal nearest here.csv - -k 1", "query,id,distance\n");
}

static void a_printed_distance_as_the_radius_finds_its_point(void **state) {
    (void)state;
    write_file("a.csv",
               "x,y,z\n5400000.1,0.1,0.7\n5400000.2,0.3,0.1\n5400000.7,0.9,0.3\n5400001.3,0.7,1.1\n");
    write_file("q.csv", "x,y,z\n5400000.05,0.2,0.6\n");
    expect_output("vicinal nearest a.csv q.csv -k 4 | tail -n +2 | cut -d, -f3 | while read -r r; do "
                  "vicinal nearest a.csv q.csv --radius $r | grep -c ^0; done",
                  "1\n2\n3\n4\n");
}

static void ties_follow_the_first_appearance_of_repeated_ids(void **state) {
    (void)state;
    write_places();
    write_file("a.csv", "id,x,y\nz,9,9\nb,0,1\nz,1,0\n");
    expect_output("vicinal nearest a.csv here.csv -k 2", "query,id,distance\n0,z,1\n0,b,1\n");
}

static void columns_and_headers_can_be_named(void **state) {
    (void)state;
    write_file("a.tsv", "oak\t1\t7\nelm\t4\t11\n");
    write_file("q.csv", "Tree Age;height\n7,5;1\n");
    write_file("bare.csv", "11,4\n");
    expect_output("vicinal nearest a.tsv q.csv --header id,height,tree_age --columns 'height,tree age' -k 1",
                  "query,id,distance\n0,oak,0.5\n");
    expect_output("vicinal nearest a.tsv bare.csv --header id,x,y --query-header y,x -k 1",
                  "query,id,distance\n0,elm,0\n");
    expect_output("vicinal nearest q.csv q.csv --columns height -k 1", "query,id,distance\n0,0,0\n");
    expect_failure("vicinal nearest q.csv q.csv --columns hight -k 1", 1,
                   "q.csv, line 1: there is no column 'hight'; the nearest name is 'height'");
}

static void vertices_count_as_the_file_lists_them(void **state) {
    (void)state;
    write_file("a.obj", "v 0 0 0\nv 9 9 9\nv 4 0 0\nv 0 4 0\ng a\nf 4 3 1\ng b\nf 1 3 4\n");
    expect_output("printf 'x,y,z\\n0,3,0\\n9,9,9\\n' | vicinal nearest a.obj - --radius 2",
                  "query,id,distance\n0,3,1\n1,1,0\n");
    expect_output("printf 'x,z\\n9,8\\n' | vicinal nearest - a.obj --columns z,x --radius 2",
                  "query,id,distance\n1,0,1\n");
}

static void models_and_tables_are_measured_in_one_unit(void **state) {
    (void)state;
    write_file("m.obj", "v 1 0 0\n");
    write_file("mm.obj", "v 3000 0 0\n");
    expect_output("vicinal nearest m.obj mm.obj -k 1 --model-unit m.obj=m --model-unit mm.obj=mm",
                  "query,id,distance\n0,0,2\n");
    write_file("q.csv", "x (mm),y (mm),z (mm)\n0,0,0\n");
    expect_failure("vicinal nearest m.obj q.csv -k 1 --model-unit m", 1,
                   "the unit differs from that of m.obj");
    expect_output("vicinal nearest q.csv mm.obj -k 1 --model-unit mm", "query,id,distance\n0,0,3000\n");
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_places();
    expect_failure("vicinal nearest places.csv here.csv", 2, "needs -k K, --radius R or both");
    expect_failure("vicinal nearest places.csv here.csv -k 0", 2, "a whole number from 1");
    expect_failure("vicinal nearest places.csv here.csv -k 1 --columns x,X", 2, "names 'x' twice");
    expect_failure("vicinal nearest places.csv here.csv -k 1 --columns $(seq -s, 17)", 2, "the limit is 16");
    expect_failure("printf 'x,y,z\\n' | vicinal nearest - here.csv -k 1", 1,
                   "here.csv, line 1: there is no column 'z'");
    expect_failure("printf 'x,y\\n1,1e200\\n' | vicinal nearest - here.csv -k 1", 1,
                   "line 2, column 'y': '1e200' is beyond the limit of 1e150");
}

enum { POINT_COUNT = 150, QUERY_COUNT = 4200, AXIS_COUNT = 4, GRID_SIZE = 6 }; // Two batches, with many ties.

static void write_grid_points(const char *name, int (*points)[AXIS_COUNT], int count) {
    FILE *file = create_file(name);
    fputs("a,b,c,d\n", file);
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            points[i][axis] = (int)random_below(GRID_SIZE);
            fprintf(file, "%d%c", points[i][axis], axis + 1 < AXIS_COUNT ? ',' : '\n');
        }
    }
    fclose(file);
}

static int squared_distance(const int *a, const int *b) {
    int sum = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sum;
}

static void random_points_match_brute_force(void **state) {
    (void)state;
    static int points[POINT_COUNT][AXIS_COUNT], queries[QUERY_COUNT][AXIS_COUNT];
    write_grid_points("a.csv", points, POINT_COUNT);
    write_grid_points("q.csv", queries, QUERY_COUNT);
    FILE *file = create_file("expected");
    fputs("query,id\n", file);
    for (int query = 0; query < QUERY_COUNT; query++)
        for (int squared = 0, found = 0; squared <= 4; squared++)
            for (int i = 0; i < POINT_COUNT && found < 3; i++)
                if (squared_distance(points[i], queries[query]) == squared)
                    found += fprintf(file, "%d,%d\n", query, i) > 0;
    fclose(file);
    expect_output("vicinal nearest a.csv q.csv --columns a,b,c,d -k 3 --radius 2 --threads 3 | cut -d, -f1,2 "
                  "| cmp - expected",
                  "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(count_and_radius_both_limit_the_answer),
        CLI_TEST(a_printed_distance_as_the_radius_finds_its_point),
        CLI_TEST(ties_follow_the_first_appearance_of_repeated_ids),
        CLI_TEST(columns_and_headers_can_be_named),
        CLI_TEST(vertices_count_as_the_file_lists_them),
        CLI_TEST(models_and_tables_are_measured_in_one_unit),
        CLI_TEST(mistakes_are_named),
        CLI_TEST(random_points_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
