// Works out what changed since the last frame and tells the library's world, in float. That finds the pairs
// that might touch, and its narrow phase confirms each in double. Plain balls go to a neighbour list instead.
#include "bodies/exact_world.h"

#include "bodies/ball_pairs.h"
#include "bodies/float_space.h"
#include "shell/memory.h"

#include <stdlib.h>
#include <string.h>

// The library's limit counts the pairs that the narrow phase rejects too. About half of the balls whose boxes
// overlap do not touch, and the spare ones keep a small limit from tripping on near misses alone.
enum { CANDIDATES_PER_PAIR = 2, SPARE_CANDIDATES = 1000000, MAX_CANDIDATES = 2000000000 };

// The second bodies of sorted pairs lie all over memory, so they are fetched this many pairs ahead.
enum { PREFETCH_DISTANCE = 32 };

// Bits of a body's state.
enum { IS_IN_WORLD = 1, IS_LISTED = 2, HAS_NEW_SHAPE = 4, HAS_NEW_OPTIONS = 8 };

typedef struct id_list {
    uint32_t *items;
    size_t count, capacity;
} id_list;

// What a body has besides its shape.
typedef struct body_traits {
    uint64_t layers, ignored_layers;
    uint32_t group;
    bool is_static;
} body_traits;

struct exact_world {
    exact_world_options options;
    vcn_world *inner;  // Made with the first bodies, as its cell size depends on their scale.
    ball_pairs *balls; // If not NULL, it takes the place of `inner`.
    float_space space;

    // By id. Memory is much of the time, so a ball takes only its own size, and the traits end with the last
    // body that has had any.
    uint8_t *states;
    double *shapes;
    body_traits *traits;
    size_t id_count, trait_count, shape_size, state_capacity, shape_capacity, trait_capacity;
    id_list listed, present;

    id_list batch;
    vcn_box *boxes;
    size_t box_capacity;
};

static void append_id(id_list *list, uint32_t id) {
    if (list->count == list->capacity)
        list->items = reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = id;
}

static size_t count_candidates(const exact_world_options *options) {
    uint64_t candidates = (uint64_t)options->max_pairs * CANDIDATES_PER_PAIR + SPARE_CANDIDATES;
    return candidates < MAX_CANDIDATES ? (size_t)candidates : MAX_CANDIDATES;
}

exact_world *exact_world_create(const exact_world_options *options) {
    exact_world *world = allocate(1, sizeof *world);
    world->options = *options;
    world->space.scale = 1;
    world->shape_size = options->kind == SHAPE_BALL ? sizeof(exact_ball) : sizeof(exact_box);
    // Only a world skips a crowd that its filters reject, and has a method to choose.
    if (options->kind == SHAPE_BALL && !options->has_filters && options->method == VCN_METHOD_AUTO &&
        options->cell_size == 0)
        world->balls = ball_pairs_create(count_candidates(options), options->tasks);
    return world;
}

void exact_world_destroy(exact_world *world) {
    if (!world)
        return;
    vcn_world_destroy(world->inner);
    ball_pairs_destroy(world->balls);
    free(world->shapes);
    free(world->traits);
    free(world->states);
    free(world->listed.items);
    free(world->present.items);
    free(world->batch.items);
    free(world->boxes);
    free(world);
}

static void *shape_of(const exact_world *world, uint32_t id) {
    return world->shapes + id * (world->shape_size / sizeof(double));
}

static body_traits traits_of(const exact_world *world, uint32_t id) {
    return id < world->trait_count ? world->traits[id] : (body_traits){0};
}

static bool traits_equal(body_traits a, body_traits b) {
    return a.is_static == b.is_static && a.group == b.group && a.layers == b.layers &&
           a.ignored_layers == b.ignored_layers;
}

static void make_room_for(exact_world *world, uint32_t id) {
    // With a shape to spare, so that the last ball is as large as the union that it is read through.
    world->shapes = reserve(world->shapes, &world->shape_capacity, (size_t)id + 2, world->shape_size);
    world->states = reserve(world->states, &world->state_capacity, (size_t)id + 1, sizeof *world->states);
    while (world->id_count <= id)
        world->states[world->id_count++] = 0;
}

static void set_traits(exact_world *world, uint32_t id, body_traits traits) {
    world->traits = reserve(world->traits, &world->trait_capacity, (size_t)id + 1, sizeof traits);
    while (world->trait_count <= id)
        world->traits[world->trait_count++] = (body_traits){0};
    world->traits[id] = traits;
}

void exact_world_put(exact_world *world, uint32_t id, const body *listed) {
    if (id >= world->id_count)
        make_room_for(world, id);
    uint8_t *state = &world->states[id];
    if ((*state & IS_IN_WORLD) && !shapes_equal(world->options.kind, shape_of(world, id), &listed->shape))
        *state |= HAS_NEW_SHAPE;
    memcpy(shape_of(world, id), &listed->shape, world->shape_size);
    body_traits traits = {listed->layers, listed->ignored_layers, listed->group, listed->is_static};
    if (!traits_equal(traits, traits_of(world, id))) {
        set_traits(world, id, traits);
        *state |= *state & IS_IN_WORLD ? HAS_NEW_OPTIONS : 0;
    }
    *state |= IS_LISTED;
    append_id(&world->listed, id);
}

static void confirm_pairs(void *context, const vcn_pair *pairs, size_t count, bool *keep) {
    const exact_world *world = context;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) {
            const char *coming = shape_of(world, pairs[i + PREFETCH_DISTANCE].b);
            __builtin_prefetch(coming);
            __builtin_prefetch(coming + world->shape_size - 1);
        }
        keep[i] = shapes_touch(world->options.kind, shape_of(world, pairs[i].a), shape_of(world, pairs[i].b));
    }
}

static vcn_status create_inner(exact_world *world, vcn_error *error) {
    vcn_world_options options = {
        .method = world->options.method,
        .cell_size = float_space_length(&world->space, world->options.cell_size),
        .tasks = world->options.tasks,
        .max_pairs = count_candidates(&world->options),
        .narrow_phase = confirm_pairs,
        .narrow_phase_context = world,
    };
    return vcn_world_create(&options, &world->inner, error);
}

static exact_box bounds_of(const exact_world *world, uint32_t id) {
    return shape_bounds(world->options.kind, shape_of(world, id));
}

static bool adapt_space(exact_world *world) {
    const id_list *listed = &world->listed;
    exact_box samples[FLOAT_SPACE_SAMPLES];
    size_t count = listed->count < FLOAT_SPACE_SAMPLES ? listed->count : FLOAT_SPACE_SAMPLES;
    for (size_t i = 0; i < count; i++)
        samples[i] = bounds_of(world, listed->items[(uint64_t)i * listed->count / count]);
    return count > 0 && float_space_adapt(&world->space, samples, count);
}

// Makes the batch of those in `from` whose state, of the bits in `mask`, has just `wanted`.
static void select_batch(exact_world *world, const id_list *from, int mask, int wanted) {
    world->batch.count = 0;
    for (size_t i = 0; i < from->count; i++)
        if ((world->states[from->items[i]] & mask) == wanted)
            append_id(&world->batch, from->items[i]);
}

static void map_batch_boxes(exact_world *world) {
    world->boxes = reserve(world->boxes, &world->box_capacity, world->batch.count, sizeof *world->boxes);
    for (size_t i = 0; i < world->batch.count; i++) {
        exact_box bounds = bounds_of(world, world->batch.items[i]);
        world->boxes[i] = float_space_box(&world->space, &bounds);
    }
}

// Adds the batch, or without `boxes` sets its options, with one call for each run of bodies that share them.
static vcn_status send_in_runs(exact_world *world, const vcn_box *boxes, vcn_error *error) {
    const uint32_t *ids = world->batch.items;
    vcn_status status = VCN_OK;
    for (size_t start = 0, end = 0; status == VCN_OK && start < world->batch.count; start = end) {
        body_traits first = traits_of(world, ids[start]);
        while (end < world->batch.count && traits_equal(first, traits_of(world, ids[end])))
            end++;
        vcn_body_options options = {.is_static = first.is_static,
                                    .group = first.group,
                                    .layers = first.layers,
                                    .ignored_layers = first.ignored_layers};
        status = boxes ? vcn_world_add(world->inner, ids + start, boxes + start, end - start, &options, error)
                       : vcn_world_set_body_options(world->inner, ids + start, end - start, &options, error);
    }
    return status;
}

static vcn_status send_changes(exact_world *world, bool has_new_space, vcn_error *error) {
    select_batch(world, &world->present, IS_LISTED, 0);
    vcn_status status = vcn_world_remove(world->inner, world->batch.items, world->batch.count, error);
    if (status != VCN_OK)
        return status;

    int moved = has_new_space ? IS_IN_WORLD : HAS_NEW_SHAPE;
    select_batch(world, &world->listed, moved, moved);
    map_batch_boxes(world);
    status = vcn_world_move(world->inner, world->batch.items, world->boxes, world->batch.count, error);
    if (status != VCN_OK)
        return status;

    select_batch(world, &world->listed, HAS_NEW_OPTIONS, HAS_NEW_OPTIONS);
    status = send_in_runs(world, NULL, error);
    if (status != VCN_OK)
        return status;

    select_batch(world, &world->listed, IS_IN_WORLD, 0);
    map_batch_boxes(world);
    return send_in_runs(world, world->boxes, error);
}

// Most tables have just one frame, and the library's first update can use this memory.
static void release_batch(exact_world *world) {
    free(world->batch.items);
    free(world->boxes);
    world->batch = (id_list){0};
    world->boxes = NULL;
}

static void make_listed_present(exact_world *world) {
    for (size_t i = 0; i < world->present.count; i++)
        world->states[world->present.items[i]] = 0;
    for (size_t i = 0; i < world->listed.count; i++)
        world->states[world->listed.items[i]] = IS_IN_WORLD;
    id_list spare = world->present;
    world->present = world->listed;
    world->listed = (id_list){spare.items, 0, spare.capacity};
}

static vcn_status update_inner(exact_world *world, bool has_new_space, vcn_error *error) {
    bool is_first = !world->inner;
    vcn_status status = is_first ? create_inner(world, error) : VCN_OK;
    if (status == VCN_OK)
        status = send_changes(world, has_new_space, error);
    if (is_first)
        release_batch(world);
    return status == VCN_OK ? vcn_world_update(world->inner, error) : status;
}

vcn_status exact_world_update(exact_world *world, vcn_error *error) {
    if (world->id_count == 0)
        return VCN_OK;
    bool has_new_space = adapt_space(world);
    ball_frame frame = {shape_of(world, 0), world->listed.items, world->listed.count, world->space.scale};
    vcn_status status = world->balls ? ball_pairs_update(world->balls, &frame, error)
                                     : update_inner(world, has_new_space, error);
    make_listed_present(world);
    if (status == VCN_OK && exact_world_pairs(world).count > world->options.max_pairs) {
        *error = (vcn_error){.status = VCN_ERROR_LIMIT, .message = "There are too many pairs."};
        return VCN_ERROR_LIMIT;
    }
    return status;
}

vcn_pairs exact_world_pairs(const exact_world *world) {
    if (world->balls)
        return ball_pairs_all(world->balls);
    return world->inner ? vcn_world_pairs(world->inner) : (vcn_pairs){0};
}

vcn_pairs exact_world_began(const exact_world *world) {
    if (world->balls)
        return ball_pairs_changed(world->balls, true);
    return world->inner ? vcn_world_began(world->inner) : (vcn_pairs){0};
}

vcn_pairs exact_world_ended(const exact_world *world) {
    if (world->balls)
        return ball_pairs_changed(world->balls, false);
    return world->inner ? vcn_world_ended(world->inner) : (vcn_pairs){0};
}

const uint32_t *exact_world_ids(const exact_world *world, size_t *count) {
    *count = world->present.count;
    return world->present.items;
}

body exact_world_body(const exact_world *world, uint32_t id) {
    body_traits traits = traits_of(world, id);
    body found = {.layers = traits.layers, traits.ignored_layers, traits.group, traits.is_static};
    memcpy(&found.shape, shape_of(world, id), world->shape_size);
    return found;
}
