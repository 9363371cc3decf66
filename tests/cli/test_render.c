// `vicinal render`: the painter's order against the depth buffer, culling, textures, detail and errors.
#include "model_files.h"
#include "picture_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNTS_HEADER "triangles,drawn,outside_frustum,back_facing,dropped_by_lod\n"

enum { WIDTH = 160, HEIGHT = 120, PIXELS = WIDTH * HEIGHT };
enum { TRIANGLES, DRAWN, OUTSIDE, BACK, SIMPLIFIED, COUNT_COLUMNS };
enum { RED, GREEN, BLUE };

// An edge that was cut may pass on the other side of a sample.
enum { MAX_EDGE_PIXELS = 4 };

typedef struct drawing {
    uint8_t pixels[HEIGHT][WIDTH][3];
    double counts[COUNT_COLUMNS];
} drawing;

static drawing draw(const char *arguments, const char *more) {
    char command[512];
    snprintf(command, sizeof command, "vicinal render -o out.png --size %dx%d %s %s", WIDTH, HEIGHT,
             arguments, more);
    outcome result = run(command);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    assert_memory_equal(result.out, COUNTS_HEADER, strlen(COUNTS_HEADER));
    drawing drawn;
    const char *row = result.out + strlen(COUNTS_HEADER);
    read_numbers(&row, drawn.counts, COUNT_COLUMNS);
    const double *counts = drawn.counts;
    assert_true(counts[TRIANGLES] == counts[DRAWN] + counts[OUTSIDE] + counts[BACK] + counts[SIMPLIFIED]);
    image picture = read_image("out.png");
    assert_true(picture.width == WIDTH && picture.height == HEIGHT);
    memcpy(drawn.pixels, picture.pixels, sizeof drawn.pixels);
    free(picture.pixels);
    return drawn;
}

static int count_differences(const drawing *a, const drawing *b, int tolerance) {
    int count = 0;
    for (int i = 0; i < PIXELS; i++) {
        const uint8_t *left = a->pixels[i / WIDTH][i % WIDTH], *right = b->pixels[i / WIDTH][i % WIDTH];
        count += abs(left[RED] - right[RED]) > tolerance || abs(left[GREEN] - right[GREEN]) > tolerance ||
                 abs(left[BLUE] - right[BLUE]) > tolerance;
    }
    return count;
}

// The background has less red than the darkest shade of the first part.
static int count_covered(const drawing *drawn, int margin) {
    int count = 0;
    for (int y = margin; y < HEIGHT - margin; y++)
        for (int x = margin; x < WIDTH - margin; x++)
            count += drawn->pixels[y][x][RED] > 30;
    return count;
}

static bool is_mostly(const drawing *drawn, int x, int y, int channel) {
    const uint8_t *pixel = drawn->pixels[y][x];
    return pixel[channel] > pixel[(channel + 1) % 3] + 25 && pixel[channel] > pixel[(channel + 2) % 3] + 25;
}

// Rounding may move a texture's colour by a step or two.
static drawing expect_same_in_both_orders(const char *arguments) {
    drawing reference = draw(arguments, "--order depth"), painted = draw(arguments, "--order bsp");
    assert_in_range(count_differences(&reference, &painted, 2), 0, MAX_EDGE_PIXELS);
    assert_true(count_covered(&painted, 0) > PIXELS / 20);
    return painted;
}

// Red and green above, blue and white below.
static void write_texture(void) {
    static const uint8_t QUARTERS[4][3] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}};
    uint8_t pixels[64 * 64][3];
    for (int i = 0; i < 64 * 64; i++)
        memcpy(pixels[i], QUARTERS[2 * (i / 64 / 32) + i % 64 / 32], 3);
    write_image("texture.png", &(image){pixels, 64, 64});
}

// Closed, crossing each other, and each a part. With `has_inverted`, about half are inside out.
static void write_tetrahedra(int count, bool has_inverted) {
    static const int FACES[4][3] = {{-4, -2, -3}, {-4, -3, -1}, {-4, -1, -2}, {-3, -2, -1}};
    FILE *file = create_file("in.obj");
    for (int i = 0; i < count; i++) {
        double base[3] = {random_between(-4, 2), random_between(-4, 2), random_between(-4, 2)};
        fprintf(file, "o part%d\n", i);
        for (int corner = 0; corner < 4; corner++) {
            fputs("v", file);
            for (int axis = 0; axis < 3; axis++)
                fprintf(file, " %.6f", base[axis] + random_between(-0.7, 0.7) + 3 * (axis + 1 == corner));
            fprintf(file, "\nvt %.3f %.3f\n", random_between(0, 1), random_between(0, 1));
        }
        int turn = has_inverted ? (int)random_below(2) : 0;
        for (int face = 0; face < 4; face++) {
            int a = FACES[face][0], b = FACES[face][1 + turn], c = FACES[face][2 - turn];
            fprintf(file, "f %d/%d %d/%d %d/%d\n", a, a, b, b, c, c);
        }
    }
    fclose(file);
}

static void the_painters_order_equals_the_depth_buffer_on_random_scenes(void **state) {
    (void)state;
    static const char *const VIEWS[] = {"in.obj", "in.obj --eye 0.3,0.2,0.1 --target 1,0,-2 --fov 110",
                                        "in.obj --eye -6,-3,2 --up z --no-cull",
                                        "in.obj --texture texture.png"};
    write_texture();
    for (size_t i = 0; i < sizeof VIEWS / sizeof *VIEWS; i++) {
        write_tetrahedra(40, true);
        expect_same_in_both_orders(VIEWS[i]);
    }
}

static void a_small_box_shows_on_a_long_floor_whose_centre_is_nearer(void **state) {
    (void)state;
    write_cube_obj("box.obj", 0, false);
    expect_output("(cat box.obj; printf 'o floor\\nv -9 0 -30\\nv -9 0 40\\nv 9 0 40\\nv 9 0 -30\\n"
                  "f -4 -3 -2 -1\\n') > in.obj",
                  "");
    drawing drawn = expect_same_in_both_orders("in.obj --eye 0.5,3,6 --target 0.5,0.5,0.5");
    assert_false(is_mostly(&drawn, WIDTH / 2, HEIGHT / 2, BLUE));
    assert_true(is_mostly(&drawn, WIDTH / 2, HEIGHT - 1, BLUE)); // The floor runs on behind the eye.
}

static void three_planks_each_lie_over_the_next(void **state) {
    (void)state;
    FILE *file = create_file("in.obj");
    for (int plank = 0; plank < 3; plank++) {
        double sine = sin(plank * 2 * M_PI / 3), cosine = cos(plank * 2 * M_PI / 3);
        fprintf(file, "o plank%d\n", plank);
        for (int corner = 0; corner < 4; corner++) {
            double x = corner % 3 ? 3 : -3, y = corner < 2 ? -1.4 : -0.6;
            fprintf(file, "v %f %f %f\n", x * cosine - y * sine, x * sine + y * cosine, x / 10);
        }
        fputs("f -4 -3 -2 -1\n", file);
    }
    fclose(file);
    // A unit is 15 pixels. The planks are beige, blue and orange.
    drawing drawn = expect_same_in_both_orders("in.obj --eye 0,0,40 --target 0,0,0 --fov 11.42");
    assert_false(is_mostly(&drawn, 106, 75, BLUE));
    assert_true(is_mostly(&drawn, 80, 30, BLUE));
    assert_true(is_mostly(&drawn, 54, 75, RED));
}

static drawing expect_same_without_culling(const char *arguments) {
    drawing culled = draw(arguments, ""), whole = draw(arguments, "--no-cull");
    assert_int_equal(count_differences(&culled, &whole, 0), 0);
    assert_true(whole.counts[DRAWN] == whole.counts[TRIANGLES]);
    return culled;
}

static void culling_changes_no_pixel(void **state) {
    (void)state;
    write_tetrahedra(40, true);
    drawing drawn = expect_same_without_culling("in.obj --eye 1,0,3 --target 0,0,0");
    assert_true(drawn.counts[OUTSIDE] > 0 && drawn.counts[BACK] > 0);

    write_tetrahedra(20, true);
    expect_output("grep -v '^o' in.obj > shells.obj", "");
    assert_true(expect_same_without_culling("shells.obj --order bsp").counts[BACK] > 0);
}

static void only_back_faces_that_a_front_hides_are_culled(void **state) {
    (void)state;
    write_cube_obj("cube.obj", 0, false);
    assert_true(draw("cube.obj", "").counts[BACK] == 6);
    drawing inside = expect_same_without_culling("cube.obj --eye 0.4,0.5,0.6 --target 1,1,0 --fov 140");
    assert_int_equal(count_covered(&inside, 0), PIXELS);
    write_cube_obj("open.obj", 0, true);
    assert_true(draw("open.obj", "").counts[BACK] == 0);
    write_cube_gltf("mirrored.gltf", "{\"mesh\":0,\"scale\":[-1,1,1]}");
    assert_true(expect_same_without_culling("mirrored.gltf").counts[BACK] == 6);
    assert_true(draw("cube.obj", "--eye 0,0,5 --target 0,0,9").counts[OUTSIDE] == 12);
}

static void the_whole_model_is_in_view_wherever_it_lies(void **state) {
    (void)state;
    write_cube_obj("near.obj", 0, false);
    write_cube_obj("far.obj", 1e9, false);
    drawing near = draw("near.obj", ""), far = draw("far.obj", "");
    assert_true(count_covered(&near, 0) > PIXELS / 4);
    assert_int_equal(count_covered(&near, 0), count_covered(&near, 2));
    assert_in_range(count_differences(&near, &far, 2), 0, MAX_EDGE_PIXELS);
}

static void a_texture_follows_the_perspective(void **state) {
    (void)state;
    write_texture();
    write_file("in.obj", "v -4 -1 1\nv 4 -1 1\nv 4 -1 -9\nv -4 -1 -9\nvt 0\nvt 1 0\nvt 1 1 0\nvt 0 1\n"
                         "f 1/1 2/2/7 3/-2 4/4\n");
    // The middle of the floor is 4 away, and so 60 / 4 rows below the horizon.
    drawing drawn =
        expect_same_in_both_orders("in.obj --texture texture.png --eye 0,0,0 --target 0,0,-1 --fov 90");
    assert_true(is_mostly(&drawn, 70, 73, RED) && is_mostly(&drawn, 90, 73, GREEN));
    assert_true(is_mostly(&drawn, 70, 76, BLUE) && is_mostly(&drawn, 70, HEIGHT - 1, BLUE));
}

static void texture_coordinates_come_through_assimp(void **state) {
    (void)state;
    write_texture();
    write_file("in.ac", "AC3Db\nMATERIAL \"m\" rgb 1 1 1 amb 0 0 0 emis 0 0 0 spec 0 0 0 shi 0 trans 0\n"
                        "OBJECT world\nkids 1\nOBJECT poly\ntexture \"texture.png\"\nnumvert 4\n"
                        "-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\nnumsurf 1\nSURF 0x0\nmat 0\nrefs 4\n"
                        "0 0 0\n1 1 0\n2 1 1\n3 0 1\nkids 0\n");
    drawing drawn = draw("in.ac --texture texture.png", "--eye 0,0,2");
    assert_true(is_mostly(&drawn, 55, 35, RED) && is_mostly(&drawn, 105, 35, GREEN));
    assert_true(is_mostly(&drawn, 55, 85, BLUE));
}

#define PLY_SQUARE                                                                                           \
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_WITH_LIST                                                                                        \
    PLY_SQUARE PLY_FACE "property list uchar float texcoord\nend_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n"

static void ply_has_texture_coordinates_at_vertices_or_corners(void **state) {
    (void)state;
    static const char *const FILES[] = {
        PLY_SQUARE "property float s\nproperty float t\n" PLY_FACE
                   "end_header\n1 1 0 1 1\n-1 1 0 0 1\n-1 -1 0 0 0\n1 -1 0 1 0\n4 2 3 0 1\n",
        PLY_WITH_LIST "4 1 2 3 0 8 1 0 1 1 0 1 0 0\n"};
    write_texture();
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        write_file("in.ply", FILES[i]);
        drawing drawn = draw("in.ply --texture texture.png", "--eye 0,0,2");
        assert_true(is_mostly(&drawn, 55, 35, RED) && is_mostly(&drawn, 105, 35, GREEN));
        assert_true(is_mostly(&drawn, 55, 85, BLUE));
    }
    write_file("in.ply", PLY_WITH_LIST "4 0 1 2 3 6 0 0 1 0 1 1\n");
    expect_failure("vicinal render in.ply --texture texture.png -o a.png", 1,
                   "line 15: face 0 has 4 corners, but texture coordinates for 3");
}

static void detail_falls_with_distance(void **state) {
    (void)state;
    expect_output("vicinal solid sphere --segments 64 -o in.obj", "");
    drawing whole = draw("in.obj --eye 0,0,9", ""), reduced = draw("in.obj --eye 0,0,9", "--lod");
    assert_true(reduced.counts[SIMPLIFIED] > reduced.counts[TRIANGLES] / 2);
    int rim = 73; // The pixels around the outline.
    assert_true(abs(count_covered(&whole, 0) - count_covered(&reduced, 0)) < rim);
    assert_true(draw("in.obj --eye 0,0,0.5", "--lod").counts[SIMPLIFIED] == 0);
    write_file("tiny.obj", "v 0 0 0\nv 1e-59 0 0\nv 0 1e-59 0\nf 1 2 3\n");
    drawing tiny = draw("tiny.obj", "--lod");
    assert_true(count_covered(&tiny, 0) > PIXELS / 10);
    drawing speck = draw("in.obj --eye 0,0,9000", "--lod --order bsp --boxes 1");
    assert_true(speck.counts[SIMPLIFIED] == speck.counts[TRIANGLES]);
}

static void deeper_boxes_draw_more_lines(void **state) {
    (void)state;
    write_tetrahedra(40, false);
    drawing plain = draw("in.obj", ""), root = draw("in.obj", "--boxes 0"),
            leaves = draw("in.obj", "--boxes 99");
    assert_in_range(count_differences(&plain, &root, 0), 100, count_differences(&plain, &leaves, 0) / 2);
}

static void wrong_usage_is_refused(void **state) {
    (void)state;
    write_file("in.obj", TRIANGLE_OBJ);
    expect_failure("vicinal render in.obj", 2, "-o PICTURE.png");
    expect_failure("vicinal render in.obj -o a.jpg", 2, "ends in .png");
    expect_failure("vicinal render in.obj -o -", 2, "name of a file");
    expect_failure("vicinal render in.obj -o a.png --size 100000x100000", 2, "from 1 to 4096");
    expect_failure("vicinal render in.obj -o a.png --size 640", 2, "such as 800x600");
    expect_failure("vicinal render in.obj -o a.png --eye 1,nan,2", 2, "--eye takes three numbers");
    expect_failure("vicinal render in.obj -o a.png --eye 1,2,3 --target 1,2,3", 2, "looks nowhere");
    expect_failure("vicinal render in.obj -o a.png --eye 0,2,0 --target 0,0,0", 2, "--up");
    expect_failure("vicinal render in.obj -o a.png --fov 180", 2, "--fov takes degrees");
    write_texture();
    expect_failure("vicinal render in.obj -o texture.png --texture texture.png", 2, "replace the texture");
}

static void bad_input_leaves_no_picture(void **state) {
    (void)state;
    write_texture();
    write_file("in.obj", TRIANGLE_OBJ);
    write_file("bad.obj", TRIANGLE_OBJ "vt 0 0\nf 1/1 2/1 3/2\n");
    expect_failure("vicinal render in.obj -o a.png --texture texture.png", 1, "no texture coordinates");
    expect_failure("vicinal render bad.obj -o a.png --texture texture.png", 1, "texture vertex 2");
    expect_failure("vicinal render in.obj -o a.png --texture in.obj", 1, "cannot read it as PNG");
    expect_failure("head -c 60 texture.png | vicinal render in.obj -o a.png --texture -", 1, "as PNG");
    expect_failure("vicinal render in.obj -o a.png --eye 0.5,0.5,0", 1, "looks nowhere");
    expect_failure("echo v 0 0 0 | vicinal render - --format obj -o a.png", 1, "needs a surface");
    expect_output("ls", "bad.obj\nin.obj\ntexture.png\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(the_painters_order_equals_the_depth_buffer_on_random_scenes),
        CLI_TEST(a_small_box_shows_on_a_long_floor_whose_centre_is_nearer),
        CLI_TEST(three_planks_each_lie_over_the_next),
        CLI_TEST(culling_changes_no_pixel),
        CLI_TEST(only_back_faces_that_a_front_hides_are_culled),
        CLI_TEST(the_whole_model_is_in_view_wherever_it_lies),
        CLI_TEST(a_texture_follows_the_perspective),
        CLI_TEST(texture_coordinates_come_through_assimp),
        CLI_TEST(ply_has_texture_coordinates_at_vertices_or_corners),
        CLI_TEST(detail_falls_with_distance),
        CLI_TEST(deeper_boxes_draw_more_lines),
        CLI_TEST(wrong_usage_is_refused),
        CLI_TEST(bad_input_leaves_no_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
