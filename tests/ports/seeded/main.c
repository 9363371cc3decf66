// Runs every module on seeded input, and prints a hash for each: seeded_run MODE FOLDER
//
//   save   saves each format into FOLDER, and answers from what it loads back
//   load   answers from the files that another run left there
//   all    saves with each instruction set, on one thread and on three, and fails if any two passes differ
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "run.h"

static const struct {
    const char *name;
    void (*play)(run *pass);
} MODULES[] = {{"world", run_world},
               {"bvh", run_bvh},
               {"mesh", run_mesh},
               {"mesh-tools", run_mesh_tools},
               {"shapes", run_shapes},
               {"clashes", run_clashes},
               {"scene", run_scene},
               {"kd-tree", run_kd_tree},
               {"interval-tree", run_interval_tree},
               {"r-tree", run_r_tree},
               {"culling", run_culling},
               {"bsp", run_bsp},
               {"portals", run_portals},
               {"manifolds", run_manifolds},
               {"particles", run_particles},
               {"solids", run_solids},
               {"heightfields", run_heightfields},
               {"characters", run_characters},
               {"planar", run_planar},
               {"impacts", run_impacts},
               {"compounds", run_compounds}};

static void play_pass(run pass, unsigned thread_count, uint64_t hashes[COUNT_OF(MODULES)]) {
    vcn_pool *pool = NULL;
    if (thread_count > 1)
        require_ok(vcn_pool_create(thread_count, &pool, NULL));
    pass.tasks = vcn_pool_tasks(pool);
    require_ok(vcn_batch_create(&(vcn_batch_options){.tasks = pass.tasks}, &pass.batch, NULL));
    fprintf(stderr, "%s, threads: %u\n", vcn_simd_name(pass.simd), pool ? pass.tasks->thread_count : 1);
    for (size_t i = 0; i < COUNT_OF(MODULES); i++) {
        pass.random = (rng){i};
        pass.hash = 0;
        MODULES[i].play(&pass);
        if (hashes[i] && hashes[i] != pass.hash)
            fail_test("The results of '%s' differ from those of the first pass.", MODULES[i].name);
        hashes[i] = pass.hash;
    }
    vcn_batch_destroy(pass.batch);
    vcn_pool_destroy(pool);
}

static void play_all_passes(run pass, uint64_t hashes[COUNT_OF(MODULES)]) {
    for (pass.simd = VCN_SIMD_SCALAR; strcmp(vcn_simd_name(pass.simd), "unknown") != 0; pass.simd++) {
        if (vcn_simd_choose(pass.simd) == pass.simd) {
            play_pass(pass, 1, hashes);
            play_pass(pass, 3, hashes);
        }
    }
}

int main(int count, char **arguments) {
    const char *mode = count == 3 ? arguments[1] : "";
    run pass = {.simd = vcn_simd_choose(VCN_SIMD_BEST),
                .folder = arguments[count - 1],
                .is_loading = strcmp(mode, "load") == 0};
    uint64_t hashes[COUNT_OF(MODULES)] = {0};
    if (strcmp(mode, "all") == 0) {
        play_all_passes(pass, hashes);
    } else if (strcmp(mode, "save") == 0 || pass.is_loading) {
        play_pass(pass, 3, hashes);
    } else {
        fputs("Usage: seeded_run save|load|all FOLDER\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < COUNT_OF(MODULES); i++)
        printf("%016" PRIx64 " %s\n", hashes[i], MODULES[i].name);
    return 0;
}
