// Writes one cube in each format.
#include "model_files.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

// Bit i of a corner's number says whether it is high on axis i.
static const int FACES[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};

static double coordinate(double low, int corner, int axis) {
    return low + (corner >> axis & 1);
}

int triangle_corner(int position) {
    static const int ORDER[] = {0, 1, 2, 0, 2, 3};
    return FACES[position / 6][ORDER[position % 6]];
}

static void print_corner(FILE *file, const char *prefix, double low, int corner) {
    fprintf(file, "%s%.17g %.17g %.17g\n", prefix, coordinate(low, corner, 0), coordinate(low, corner, 1),
            coordinate(low, corner, 2));
}

static void print_face(FILE *file, const char *prefix, int face, int first) {
    const int *corners = FACES[face];
    fprintf(file, "%s %d %d %d %d\n", prefix, first + corners[0], first + corners[1], first + corners[2],
            first + corners[3]);
}

static void print_lists(FILE *file, double low) {
    for (int corner = 0; corner < 8; corner++)
        print_corner(file, "", low, corner);
    for (int face = 0; face < 6; face++)
        print_face(file, "4", face, 0);
}

static void put_bits(FILE *file, uint64_t bits, int size, bool is_big_endian) {
    for (int i = 0; i < size; i++)
        fputc((int)(bits >> 8 * (is_big_endian ? size - 1 - i : i) & 0xFF), file);
}

static void put_float_corner(FILE *file, double low, int corner) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)coordinate(low, corner, axis)}, sizeof bits);
        put_bits(file, bits, 4, false);
    }
}

void write_cube_obj(const char *name, double low, bool has_groups) {
    FILE *file = create_file(name);
    for (int corner = 0; corner < 8; corner++)
        print_corner(file, "v ", low, corner);
    for (int face = 0; face < 6; face++) {
        if (has_groups)
            fprintf(file, "g side %d\n", face);
        print_face(file, "f", face, 1);
    }
    fclose(file);
}

void write_cube_off(const char *name, double low) {
    FILE *file = create_file(name);
    fputs("OFF\n8 6 0\n", file);
    print_lists(file, low);
    fclose(file);
}

void write_cube_text_stl(const char *name, double low) {
    FILE *file = create_file(name);
    fputs("solid cube\n", file);
    for (int i = 0; i < 36; i++) {
        print_corner(file, i % 3 == 0 ? "facet normal 0 0 0\nouter loop\nvertex " : "vertex ", low,
                     triangle_corner(i));
        if (i % 3 == 2)
            fputs("endloop\nendfacet\n", file);
    }
    fputs("endsolid cube\n", file);
    fclose(file);
}

void write_cube_binary_stl(const char *name, double low, const char *title) {
    FILE *file = create_file(name);
    fprintf(file, "%-80s", title);
    put_bits(file, 12, 4, false);
    for (int triangle = 0; triangle < 12; triangle++) {
        put_float_corner(file, 0, 0); // As the normal.
        for (int corner = 0; corner < 3; corner++)
            put_float_corner(file, low, triangle_corner(3 * triangle + corner));
        put_bits(file, 0, 2, false);
    }
    fclose(file);
}

void write_cube_ply(const char *name, double low, const char *format) {
    FILE *file = create_file(name);
    fprintf(file,
            "ply\nformat %s 1.0\nelement vertex 8\nproperty double x\nproperty double y\nproperty double z\n"
            "element face 6\nproperty list uchar short vertex_indices\nend_header\n",
            format);
    bool is_text = strcmp(format, "ascii") == 0, is_big_endian = strstr(format, "big");
    if (is_text)
        print_lists(file, low);
    for (int i = 0; !is_text && i < 8 * 3; i++) {
        uint64_t bits;
        memcpy(&bits, &(double){coordinate(low, i / 3, i % 3)}, sizeof bits);
        put_bits(file, bits, 8, is_big_endian);
    }
    for (int face = 0; !is_text && face < 6; face++) {
        fputc(4, file);
        for (int corner = 0; corner < 4; corner++)
            put_bits(file, (uint64_t)FACES[face][corner], 2, is_big_endian);
    }
    fclose(file);
}

void write_cube_gltf(const char *name, const char *nodes) {
    FILE *file = create_file("cube.bin");
    for (int corner = 0; corner < 8; corner++)
        put_float_corner(file, 0, corner);
    for (int i = 0; i < 36; i++)
        fputc(triangle_corner(i), file);
    fclose(file);

    file = create_file(name);
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[%s],\n"
            "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1},\n"
            "{\"attributes\":{\"POSITION\":0},\"indices\":2}]}],\n"
            "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":8,\"type\":\"VEC3\"},\n"
            "{\"bufferView\":1,\"componentType\":5121,\"count\":12,\"type\":\"SCALAR\"},\n"
            "{\"bufferView\":1,\"byteOffset\":12,\"componentType\":5121,\"count\":24,\"type\":\"SCALAR\"}],\n"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":96},{\"buffer\":0,\"byteOffset\":96,"
            "\"byteLength\":36}],\n"
            "\"buffers\":[{\"uri\":\"cube.bin\",\"byteLength\":132}]}\n",
            nodes);
    fclose(file);
}

void copy_sample_models(void) {
    assert_int_equal(setenv("SAMPLE_FOLDER", SAMPLE_FOLDER, 1), 0);
    expect_output("cp -R \"$SAMPLE_FOLDER\"/* . && chmod -R u+w .", "");
}

void write_zip(const char *name, const char *const *members) {
    zip_t *zip = zip_open(name, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (; *members; members += 2)
        assert_true(
            zip_file_add(zip, members[0], zip_source_buffer(zip, members[1], strlen(members[1]), 0), 0) >= 0);
    assert_int_equal(zip_close(zip), 0);
}

void expect_parts(const char *arguments, const char *rows) {
    char command[1024];
    snprintf(command, sizeof command, "vicinal info --parts %s | tail -n +2 | cut -d, -f2,4,7-", arguments);
    expect_output(command, rows);
}

static const char *info_command(const char *name, const char *text) {
    static char command[256];
    write_file(name, text);
    snprintf(command, sizeof command, "vicinal info %s", name);
    return command;
}

void expect_info(const char *name, const char *text, const char *out) {
    expect_output(info_command(name, text), out);
}

void expect_bad_model(const char *name, const char *text, const char *message) {
    expect_failure(info_command(name, text), 1, message);
}

void read_numbers(const char **text, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        values[i] = strtod(*text, &end);
        assert_true(end > *text && *end == (i + 1 < count ? ',' : '\n'));
        *text = end + 1;
    }
}
