// Small models for the tests of the command.
#ifndef TESTS_CLI_MODEL_FILES_H
#define TESTS_CLI_MODEL_FILES_H

#include "harness.h"

#include <stdbool.h>

#define INFO_HEADER "parts,vertices,triangles,closed,area,volume,min_x,min_y,min_z,max_x,max_y,max_z\n"
#define HIT_HEADER "ray,t,part,triangle,x,y,z,nx,ny,nz\n"
#define CLOSEST_HEADER "point,distance,part,triangle,x,y,z\n"

/// What `info` says of the unit cube as one part.
#define CUBE_INFO INFO_HEADER "1,8,12,true,6,1,0,0,0,1,1,1\n"

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define TRIANGLE_INFO INFO_HEADER "1,3,1,false,0.5,,0,0,0,1,1,0\n"

/// A cube of side 1 from (`low`, `low`, `low`). Its faces come in the order -z, +z, -y, +y, -x, +x.
/// With `has_groups`, each is a part.
void write_cube_obj(const char *name, double low, bool has_groups);
void write_cube_off(const char *name, double low);
void write_cube_text_stl(const char *name, double low);
void write_cube_binary_stl(const char *name, double low, const char *title);

/// Which of the cube's corners is at `position` among the 36 of its triangles. Bits 0 to 2 are x, y and z.
int triangle_corner(int position);

/// `format` is as in the header. Positions are doubles.
void write_cube_ply(const char *name, double low, const char *format);

/// Mesh 0 is the unit cube, as two primitives; its data goes into cube.bin beside the file. `nodes` is the
/// content of that array, and the first is the root.
void write_cube_gltf(const char *name, const char *nodes);

/// Copies the files of tests/cli/models into the working folder.
void copy_sample_models(void);

/// `members` has a name and then a text for each, and ends in NULL.
void write_zip(const char *name, const char *const *members);

/// Checks the rows of `vicinal info --parts ARGUMENTS`, as name, triangles, volume and bounds.
void expect_parts(const char *arguments, const char *rows);

/// Writes the model, and checks the output of `vicinal info`, or its refusal.
void expect_info(const char *name, const char *text, const char *out);
void expect_bad_model(const char *name, const char *text, const char *message);

/// Reads a line of `count` numbers, and moves `*text` past it.
void read_numbers(const char **text, double *values, size_t count);

#endif
