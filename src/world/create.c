// Creates and destroys a world.
#include "world/world.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "bvh/kernels.h"
#include "world/kernels.h"

enum { DEFAULT_MAX_PAIRS = 100000000, HIGHEST_MAX_PAIRS = 2000000000 };

enum { SMALL_SLOT_STEP = 16 };

static vcn_status check_length(float length, const char *name, vcn_error *error) {
    if (length >= 0 && length <= FLT_MAX)
        return VCN_OK;
    return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The %s is %g; it must be finite and not negative.", name,
                     (double)length);
}

static vcn_status check_options(const vcn_world_options *options, vcn_error *error) {
    if ((unsigned)options->method > VCN_METHOD_TREE)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no method %d.", (int)options->method);
    if (vcni_check_simd(options->simd, error))
        return VCN_ERROR_ARGUMENT;
    if (options->max_pairs > HIGHEST_MAX_PAIRS)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "max_pairs is %zu; it can be at most %d.",
                         options->max_pairs, HIGHEST_MAX_PAIRS);
    vcn_status status = check_length(options->cell_size, "cell size", error);
    if (status == VCN_OK)
        status = check_length(options->padding, "padding", error);
    if (status == VCN_OK)
        status = vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_world_options", error);
    return status;
}

static vcn_status read_options(vcni_settings *settings, const vcn_world_options *options, vcn_error *error) {
    vcn_status status = check_options(options, error);
    if (status != VCN_OK)
        return status;
    vcn_simd simd = vcn_simd_choose(options->simd);
    *settings = (vcni_settings){.method = options->method,
                                .simd = simd,
                                .cell_size = options->cell_size,
                                .padding = options->padding,
                                .max_pairs = options->max_pairs ? options->max_pairs : DEFAULT_MAX_PAIRS,
                                .narrow_phase = options->narrow_phase,
                                .narrow_phase_context = options->narrow_phase_context,
                                .bvh = VCNI_KERNELS(bvh_kernels, simd),
                                .kernels = VCNI_KERNELS(world_kernels, simd)};
    status = vcni_tasks_init(&settings->tasks, options->tasks, error);
    return status == VCN_OK ? vcni_memory_init(&settings->memory, options->allocator, error) : status;
}

static vcn_world *create_with(const vcni_settings *settings) {
    vcni_memory memory = {.allocator = settings->memory.allocator};
    vcn_world *world = vcni_allocate(&memory, sizeof *world);
    if (!world)
        return NULL;
    memset(world, 0, sizeof *world);
    world->settings = *settings;
    world->settings.memory = memory;
    // The kernels of the broad phase take whole words of bodies.
    world->bodies.slot_step = settings->method == VCN_METHOD_AUTO ? SMALL_SLOT_STEP : 64;
    return world;
}

vcn_status vcn_world_create(const vcn_world_options *options, vcn_world **world, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_create(options, world, error));
    if (!world)
        return vcni_fail_null(error, "world");
    *world = NULL;
    vcni_settings settings;
    vcn_status status = read_options(&settings, options ? options : &(vcn_world_options){0}, error);
    if (status != VCN_OK)
        return status;
    *world = create_with(&settings);
    return *world ? VCN_OK : vcni_fail_memory(error);
}

void vcn_world_destroy(vcn_world *world) {
    if (!world)
        return;
    vcni_memory *memory = &world->settings.memory;
    vcni_broad_phase_destroy(world->broad);
    VCNI_FREE(memory, &world->small_tree.nodes);
    vcni_lists_free(&world->lists, memory);
    vcni_bodies_free(&world->bodies, memory);
    vcni_release(memory, world, sizeof *world);
}
