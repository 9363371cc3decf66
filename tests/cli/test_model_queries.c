// `raycast` and `closest`, on cubes whose answers are known.
#include "model_files.h"

#include <math.h>
#include <string.h>

enum { RANDOM_ROWS = 9000 }; // More than two batches.

static void rays_give_the_first_hit_or_all(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, true);
    write_file("in.csv", "id,x,y,z,dx,dy,dz,max_t\ndiagonals,0.5,0.5,-1,0,0,1,\nmiss,2,2,2,1,0,0,inf\n"
                         "=short,0.5,0.5,-1,0,0,4,0.25\ndiagonals,0.5,0.5,0.5,-1,0,0,9\n");
    expect_output("vicinal raycast in.obj in.csv",
                  HIT_HEADER "diagonals,1,0,0,0.5,0.5,0,0,0,-1\n'=short,0.25,0,0,0.5,0.5,0,0,0,-1\n"
                             "diagonals,0.5,4,0,0,0.5,0.5,-1,0,0\n");
    expect_output("vicinal raycast in.obj in.csv --all | cut -d, -f1-3",
                  "ray,t,part\ndiagonals,1,0\ndiagonals,2,1\n'=short,0.25,0\ndiagonals,0.5,4\n");
    expect_output(
        "echo '0.5;0,5;-1;0;0;1' | tr . , | vicinal raycast in.obj - --header x,y,z,dx,dy,dz --json",
        "{\"ray\":0,\"t\":1,\"part\":0,\"triangle\":0,\"x\":0.5,\"y\":0.5,\"z\":0,\"nx\":0,\"ny\":0,\"nz\":-"
        "1}\n");
}

static void the_ends_of_a_ray_are_decided_in_double(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, true);
    write_file("in.csv", "x,y,z,dx,dy,dz,max_t\n0.5,0.25,1.000000001,0,0,1,\n0.5,0.25,0.999999999,0,0,-1,\n"
                         "0.5,0.25,-1,0,0,1,0.999999999\n0.5,0.25,-0.1,0,0,1,0.1\n0.5,0.25,1,0,0,1,0\n"
                         "0.5,0.25,-1e12,0,0,1e-50,\n-1e9,-999999999.5,0.25,1,1,0,\n");
    expect_output("vicinal raycast in.obj in.csv | cut -d, -f1-3,5-7",
                  "ray,t,part,x,y,z\n1,0.999999999,0,0.5,0.25,0\n3,0.1,0,0.5,0.25,0\n4,0,1,0.5,0.25,1\n"
                  "5,1e+62,0,0.5,0.25,0\n6,1000000000,4,0,0.5,0.25\n");
}

static void the_sign_is_right_beside_the_surface(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, true);
    write_file("in.csv", "x,y,z\n0.5,0.25,1.000000000001\n0.5,0.25,0.999999999999\n0.5,0.25,1\n1e18,0,0\n");
    expect_output("vicinal closest in.obj in.csv --signed | awk -F, 'NR > 1 {printf \"%.2g \", $2}'",
                  "1e-12 -1e-12 0 1e+18 ");
}

static void a_triangle_with_no_area_can_be_closest(void **state) {
    (void)state;
    write_file("in.obj", TRIANGLE_OBJ "v 0 0 5\nv 2 0 5\nf 4 5 5\nf 4 4 4\n");
    write_file("in.csv", "id,x,y,z\nline,1,0,7\nface,0.25,0.25,-0.1\n");
    expect_output("vicinal closest in.obj in.csv",
                  CLOSEST_HEADER "line,2,0,1,1,0,5\nface,0.1,0,0,0.25,0.25,0\n");
}

static void bad_rows_name_their_line_and_column(void **state) {
    (void)state;
    write_file("in.obj", TRIANGLE_OBJ);
    expect_failure("printf 'x,y,z,dx,dy,dz\\n0,0,1,0,0,0\\n' | vicinal raycast in.obj -", 1,
                   "line 2, column 'dx': the ray has no direction");
    expect_failure("printf 'x,y,z,dx,dy,dz,max_t\\n0,0,1,0,0,1,-1\\n' | vicinal raycast in.obj -", 1,
                   "column 'max_t': '-1' is negative");
    expect_failure("printf 'x,y,z,dx,dy\\n' | vicinal raycast in.obj -", 1, "dz");
    expect_failure("printf 'x,y,z\\n0,1e19,0\\n' | vicinal closest in.obj - -o out.csv", 1,
                   "column 'y': '1e19' is beyond");
    expect_failure("printf 'id,x,y,z\\n,0,0,0\\n' | vicinal closest in.obj -", 1,
                   "column 'id': the cell is empty");
    expect_failure("vicinal closest - -", 2, "only one");
    expect_output("ls -A", "in.obj\n");
    expect_output("echo x,y,z >in.xyz; vicinal closest in.obj in.xyz --signed", CLOSEST_HEADER);
}

static void the_points_may_be_a_scan(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, true);
    write_file("scan.obj", "v 0.5 0.5 0.25\nv 0.5 0.5 3\nv 0.5 -1 0.5\nf 3 2 1\n");
    write_file("scan.xyz", "0.5 0.5 0.25\n0.5 0.5 3\n0.5 -1 0.5\n");
    write_file("table.xyz", "z,y,x\n0.25,0.5,0.5\n3,0.5,0.5\n0.5,-1,0.5\n");
    write_file("scan.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                           "property float z\nend_header\n0.5 0.5 0.25\n0.5 0.5 3\n0.5 -1 0.5\n");
    expect_output("for f in scan.obj scan.xyz table.xyz scan.ply; do "
                  "vicinal closest in.obj $f --signed | tail -n +2 | cut -d, -f1-3 | xargs; done | uniq",
                  "0,-0.25,0 1,2,1 2,1,2\n");
    expect_output("vicinal closest in.obj scan.ply --model-unit in.obj=mm --model-unit scan.ply=cm | sed -n "
                  "2p | cut -d, -f5-",
                  "1,1,1\n");
    expect_failure("vicinal raycast in.obj scan.ply", 1, "the second file must be a table");
}

static void a_part_that_float_blurs_gives_distances_but_no_signs_or_hits(void **state) {
    (void)state;
    write_cube_obj("far.obj", 5400000.1, false);
    write_file("in.csv", "x,y,z,dx,dy,dz\n0.25,0.25,1,0,0,-1\n");
    expect_output("(cat far.obj; printf 'v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf -3 -2 -1\\n') >in.obj; "
                  "vicinal closest in.obj in.csv | cut -d, -f2",
                  "distance\n1\n");
    expect_failure("vicinal closest in.obj in.csv --signed", 1, "split the model");
    expect_failure("vicinal raycast in.obj in.csv", 1, "float cannot hold the shape");
    expect_failure("vicinal render in.obj -o out.png", 1, "float cannot hold the shape");
}

static void the_examples_in_the_help_run(void **state) {
    (void)state;
    expect_output("for c in solid info raycast closest sweep clash; do vicinal $c --help | tail -n 1 | sh -e "
                  "| tail -n 1 "
                  "| cut -d, -f1,2; done; ls",
                  "1,8\n0,1\n0,-0.25\n0,0.25\ncube.obj:cube,standard input:sphere\ncube.obj\nsphere.obj\n");
}

typedef struct test_ray {
    double origin[3], direction[3];
} test_ray;

static void write_random_rays(test_ray *rays, double low) {
    FILE *file = create_file("in.csv");
    fputs("x,y,z,dx,dy,dz\n", file);
    for (test_ray *ray = rays; ray < rays + RANDOM_ROWS; ray++) {
        for (int axis = 0; axis < 3; axis++) {
            ray->origin[axis] = random_between(low - 0.5, low + 1.5);
            fprintf(file, "%.17g,", ray->origin[axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            ray->direction[axis] = random_between(-3, 3);
            fprintf(file, "%.17g%c", ray->direction[axis], axis < 2 ? ',' : '\n');
        }
    }
    fclose(file);
}

static void expect_crossings(const char **out, size_t row, const test_ray *ray, double low) {
    double ends[2] = {-INFINITY, INFINITY}, cells[10];
    for (int axis = 0; axis < 3; axis++) {
        double to_low = (low - ray->origin[axis]) / ray->direction[axis];
        double to_high = (low + 1 - ray->origin[axis]) / ray->direction[axis];
        ends[0] = fmax(ends[0], fmin(to_low, to_high));
        ends[1] = fmin(ends[1], fmax(to_low, to_high));
    }
    for (int end = 0; end < 2 && ends[0] < ends[1]; end++) {
        if (ends[end] < 0)
            continue;
        read_numbers(out, cells, 10);
        assert_true(cells[0] == (double)row && cells[1] == ends[end]);
    }
}

static void expect_signed_distance(const char **out, size_t row, const double point[3], double low) {
    double outside = 0, deepest = -INFINITY, cells[7];
    for (int axis = 0; axis < 3; axis++) {
        double beyond = fmax(low - point[axis], point[axis] - (low + 1));
        outside = hypot(outside, fmax(beyond, 0));
        deepest = fmax(deepest, beyond);
    }
    read_numbers(out, cells, 7);
    assert_true(cells[0] == (double)row && fabs(cells[1] - (deepest < 0 ? deepest : outside)) < 1e-14);
}

static void check_random_rows(double low, const char *raycast, const char *closest) {
    static test_ray rays[RANDOM_ROWS];
    write_cube_obj("in.obj", low, true);
    write_random_rays(rays, low);
    const char *out = run(raycast).out;
    assert_memory_equal(out, HIT_HEADER, strlen(HIT_HEADER));
    out += strlen(HIT_HEADER);
    for (size_t i = 0; i < RANDOM_ROWS; i++)
        expect_crossings(&out, i, &rays[i], low);
    assert_string_equal(out, "");
    out = run(closest).out;
    assert_memory_equal(out, CLOSEST_HEADER, strlen(CLOSEST_HEADER));
    out += strlen(CLOSEST_HEADER);
    for (size_t i = 0; i < RANDOM_ROWS; i++)
        expect_signed_distance(&out, i, rays[i].origin, low);
    assert_string_equal(out, "");
}

static void random_rows_match_the_formulas_for_a_cube(void **state) {
    (void)state;
    check_random_rows(0.1, "vicinal raycast in.obj in.csv --all --threads 1",
                      "vicinal closest in.obj in.csv --signed --threads 3");
    check_random_rows(5400000.1, "vicinal raycast in.obj in.csv --all --threads 3",
                      "vicinal closest in.obj in.csv --signed --threads 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(rays_give_the_first_hit_or_all),
        CLI_TEST(the_ends_of_a_ray_are_decided_in_double),
        CLI_TEST(the_sign_is_right_beside_the_surface),
        CLI_TEST(a_triangle_with_no_area_can_be_closest),
        CLI_TEST(bad_rows_name_their_line_and_column),
        CLI_TEST(the_points_may_be_a_scan),
        CLI_TEST(a_part_that_float_blurs_gives_distances_but_no_signs_or_hits),
        CLI_TEST(the_examples_in_the_help_run),
        CLI_TEST(random_rows_match_the_formulas_for_a_cube),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
