// Queries on parts that share a mesh give what they would on the same parts with a mesh each.
#include "model_files.h"

#include <math.h>

enum { PART_COUNT = 24, ROW_COUNT = 400 };

// The matrices go column by column.
static void make_nodes(char *nodes, size_t room, double offset, const double (*matrices)[12]) {
    size_t size = (size_t)snprintf(nodes, room, "{\"translation\":[%.17g,0,0],\"children\":[1", offset);
    for (int i = 2; i <= PART_COUNT; i++)
        size += (size_t)snprintf(nodes + size, room - size, ",%d", i);
    size += (size_t)snprintf(nodes + size, room - size, "]}");
    for (int part = 0; part < PART_COUNT; part++) {
        size += (size_t)snprintf(nodes + size, room - size, ",{\"mesh\":0,\"matrix\":[");
        for (int i = 0; i < 12; i++)
            size += (size_t)snprintf(nodes + size, room - size, "%.17g%s", matrices[part][i],
                                     i == 11      ? ",1]}"
                                     : i % 3 == 2 ? ",0,"
                                                  : ",");
    }
}

static double determinant(const double m[12]) {
    return m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
           m[2] * (m[3] * m[7] - m[4] * m[6]);
}

static void put_placed_cube(FILE *file, const double matrix[12], double offset) {
    fputs("o part\n", file);
    for (int i = 0; i < 36; i++) {
        int corner = triangle_corner(determinant(matrix) < 0 ? i - i % 3 + 2 - i % 3 : i);
        fputc('v', file);
        for (int axis = 0; axis < 3; axis++)
            fprintf(file, " %.17g",
                    (corner & 1) * matrix[axis] + (corner >> 1 & 1) * matrix[3 + axis] +
                        (corner >> 2) * matrix[6 + axis] + matrix[9 + axis] + (axis == 0) * offset);
        fputs(i % 3 == 2 ? "\nf -3 -2 -1\n" : "\n", file);
    }
}

// The parts are sheared, often mirrored, and now and then flat. All their numbers are exact in float.
static void write_both_models(double offset) {
    static char nodes[PART_COUNT * 400];
    double matrices[PART_COUNT][12];
    FILE *file = create_file("in.obj");
    for (int part = 0; part < PART_COUNT; part++) {
        for (int i = 0; i < 12; i++)
            matrices[part][i] = part % 8 == 7 && i < 3 ? 0 : random_below(1024) / 256.0 - 2;
        put_placed_cube(file, matrices[part], offset);
    }
    fclose(file);
    make_nodes(nodes, sizeof nodes, offset, (const double(*)[12])matrices);
    write_cube_gltf("in.gltf", nodes);
}

static void write_rows(double offset) {
    FILE *file = create_file("in.csv");
    fputs("x,y,z,dx,dy,dz,radius\n", file);
    for (int row = 0; row < ROW_COUNT; row++) {
        for (int i = 0; i < 6; i++)
            fprintf(file, "%.17g,", random_between(-3, 3) + (i == 0) * offset);
        fputs("0.01\n", file);
    }
    fclose(file);
}

// The two sides of a flat part lie on each other, so only the query, the distance and the part are compared.
static void expect_same_answers(const char *command) {
    char line[256];
    snprintf(line, sizeof line,
             "for f in in.obj in.gltf; do vicinal %s $f in.csv 2>err | tail -n +2 | cut -d, -f1-3 >$f.csv; "
             "done; paste -d, in.obj.csv in.gltf.csv",
             command);
    int count = 0;
    for (const char *out = run(line).out; *out; count++) {
        double cells[6];
        read_numbers(&out, cells, 6);
        assert_true(cells[0] == cells[3] && fabs(cells[1] - cells[4]) < 1e-7 && cells[2] == cells[5]);
    }
    assert_true(count > ROW_COUNT / 4);
}

static void shared_meshes_answer_as_copies_do(void **state) {
    (void)state;
    for (int is_far = 0; is_far < 2; is_far++) {
        write_both_models(is_far * 5400000.5);
        write_rows(is_far * 5400000.5);
        expect_same_answers("raycast --ignore radius");
        expect_same_answers("raycast --all --ignore radius");
        expect_same_answers("closest --signed --ignore radius");
        expect_same_answers("sweep");
    }
}

static void a_seam_between_repeated_parts_gives_one_hit(void **state) {
    (void)state;
    write_cube_gltf("in.gltf", "{\"mesh\":0,\"children\":[1]},{\"mesh\":0,\"translation\":[1,0,0]}");
    write_file("in.csv", "x,y,z,dx,dy,dz\n1,0.5,-1,0,0,1\n-1,0.5,0.5,1,0,0\n");
    expect_output("vicinal raycast in.gltf in.csv --all | cut -d, -f1-3",
                  "ray,t,part\n0,1,0\n0,2,0\n1,1,0\n1,2,0\n1,2,1\n1,3,1\n");
}

// The mesh is the cube without its last face, that at x = 1. Two such cups, rim to rim, close a box.
static void repeated_open_parts_enclose_a_point_together(void **state) {
    (void)state;
    write_file("in.csv", "x,y,z\n0.9375,0.5,0.25\n1,0.5,0.25\n1.0625,0.5,0.25\n1,0.5,1.25\n");
    const char *const nodes[] = {
        "{\"mesh\":0,\"children\":[1]},{\"mesh\":0,\"translation\":[2,0,0],\"scale\":[-1,1,1]}",
        "{\"mesh\":0,\"children\":[1]},{\"mesh\":0,\"translation\":[9,0,0],\"scale\":[-8,1,1]}"};
    for (int i = 0; i < 2; i++) {
        write_cube_gltf("in.gltf", nodes[i]);
        // Triangles with no area take the place of the last face, and make the mesh too large to copy.
        expect_output("truncate -s 126 cube.bin; truncate -s 100128 cube.bin; "
                      "sed 's/:24,/:100020,/; s/:36}/:100032}/; s/:132}/:100128}/' in.gltf >cups.gltf; "
                      "vicinal closest cups.gltf in.csv --signed | cut -d, -f2",
                      "distance\n-0.25\n-0.25\n-0.25\n0.25\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(shared_meshes_answer_as_copies_do),
        CLI_TEST(a_seam_between_repeated_parts_gives_one_hit),
        CLI_TEST(repeated_open_parts_enclose_a_point_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
