// One pass of the seeded run: its settings, its random inputs and the hash of its results.
//
// Inputs come from integers and the four operations alone, and results are hashed by value and never by
// layout, so a difference between two platforms is the library's.
#ifndef TESTS_PORTS_SEEDED_RUN_H
#define TESTS_PORTS_SEEDED_RUN_H

#include "support/random.h"
#include "support/test.h"

enum { QUERIES = 200, PATH_BYTES = 512 };

typedef struct run {
    vcn_simd simd;
    const vcn_tasks *tasks;
    vcn_batch *batch;
    const char *folder; ///< Of the saved files.
    bool is_loading;    ///< The files there are another run's.
    rng random;
    uint64_t hash;
} run;

/// Within a cube of 40 around the origin. Every fourth item lies on whole numbers, to give ties and touches.
typedef struct places {
    vcn_box boxes[QUERIES];
    vcn_ball balls[QUERIES];
    vcn_ray rays[QUERIES]; ///< The first 64 leave one point, and the last 32 come from very far away.
} places;

// inputs.c
void draw_floats(run *pass, float *values, size_t count, double low, double high, bool are_whole);
vcn_box *draw_boxes(run *pass, size_t count);
places draw_places(run *pass);
vcn_transform draw_transform(run *pass);
vcn_mesh *draw_bumpy_sphere(run *pass, float radius, unsigned segments, vcn_builder builder);

// results.c
void hash_number(run *pass, uint64_t number);
void hash_bytes(run *pass, const void *bytes, size_t size); ///< Of numbers with no padding between them.
void hash_pairs(run *pass, vcn_pairs pairs);
void hash_mesh_data(run *pass, vcn_mesh_data data);
void hash_batch(run *pass, vcn_status status); ///< Whichever lists the call filled, which must not be empty.

#define HASH_ARRAY(pass, array) hash_bytes(pass, array, sizeof(array))

/// Room for any structure of the run. The caller frees it.
byte_array saving_buffer(void);
void saved_path(const run *pass, const char *name, char path[PATH_BYTES]);

/// Writes `saved` to the file `name`, unless the pass is loading, and replaces it with what that file holds.
void pass_through_file(const run *pass, const char *name, byte_array *saved);

// One for each module.
void run_world(run *pass);
void run_bvh(run *pass);
void run_mesh(run *pass);
void run_mesh_tools(run *pass);
void run_shapes(run *pass);
void run_clashes(run *pass);
void run_scene(run *pass);
void run_manifolds(run *pass);
void run_heightfields(run *pass);
void run_compounds(run *pass);
void run_characters(run *pass);
void run_impacts(run *pass);
void run_kd_tree(run *pass);
void run_interval_tree(run *pass);
void run_r_tree(run *pass);
void run_culling(run *pass);
void run_bsp(run *pass);
void run_portals(run *pass);
void run_particles(run *pass);
void run_solids(run *pass);
void run_planar(run *pass);

#endif
