#include "mpi/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

domain_trial *start_trial(MPI_Comm communicator, uint64_t seed, const vcn_allocator *allocator) {
    domain_trial *trial = allocate_array(1, sizeof *trial);
    trial->communicator = communicator;
    MPI_Comm_rank(communicator, &trial->rank);
    MPI_Comm_size(communicator, &trial->size);
    make_scene(&trial->scene, seed);
    trial->scene.options.allocator = allocator;
    for (size_t slot = 0; slot < MOST_SLOTS; slot++)
        trial->owners[slot] = (int)(scramble(seed, slot) % (uint64_t)trial->size);
    require_ok(vcn_mpi_domain_create(communicator, &trial->scene.options, &trial->domain, NULL));
    return trial;
}

void end_trial(domain_trial *trial) {
    vcn_mpi_domain_destroy(trial->domain);
    free(trial->pairs.items);
    free(trial->last_pairs.items);
    free(trial);
}

static label label_of(uint64_t id) {
    label result;
    for (size_t i = 0; i < sizeof result.bytes; i++)
        result.bytes[i] = (unsigned char)scramble(i, id);
    return result;
}

vcn_mpi_bodies own_bodies(domain_trial *trial) {
    const random_scene *scene = &trial->scene;
    vcn_mpi_bodies bodies = {.ids = &trial->own->id, .id_stride = sizeof(scene_body)};
    for (size_t slot = 0; slot < scene->slot_count; slot++) {
        if (!scene->bodies[slot].exists || trial->owners[slot] != trial->rank)
            continue;
        trial->own_options[bodies.count] = scene->bodies[slot].options;
        trial->own_labels[bodies.count] = label_of(scene->bodies[slot].id);
        trial->own[bodies.count++] = scene->bodies[slot];
    }
    bodies.cell = scene->has_cell ? &scene->cell : NULL;
    if (bodies.count == 0)
        return (vcn_mpi_bodies){.cell = bodies.cell};
    bodies.box_stride = bodies.position_stride = bodies.radius_stride = sizeof(scene_body);
    if (scene->options.kind == VCN_MPI_BOXES) {
        bodies.boxes = &trial->own->box;
        bodies.options = scene->has_options ? trial->own_options : NULL;
    } else {
        bodies.positions = trial->own->position;
        bodies.radii = scene->has_radii ? &trial->own->radius : NULL;
    }
    return bodies;
}

void deal_bodies(domain_trial *trial) {
    random_scene *scene = &trial->scene;
    size_t way = random_below(&scene->random, 4);
    uint64_t salt = random_bits(&scene->random);
    for (size_t slot = 0; slot < scene->slot_count; slot++) {
        double slab = fabs(scene->bodies[slot].position[0] - scene->offset) / scene->side * trial->size;
        uint64_t choice = way == 0   ? salt
                          : way == 1 ? scramble(salt, slot)
                                     : (uint64_t)fmod(slab, trial->size);
        trial->owners[slot] = (int)(choice % (uint64_t)trial->size);
    }
}

static void check_shared_body(const random_scene *scene, const vcn_mpi_share *share, size_t index,
                              const scene_body *body) {
    const vcn_mpi_bodies *given = &share->bodies;
    label expected = label_of(body->id);
    require(share->payload_size == sizeof expected);
    require(same_bytes((const label *)share->payload + index, &expected, sizeof expected));
    if (scene->options.kind == VCN_MPI_PARTICLES) {
        size_t dimensions = scene->options.dimensions;
        require(
            same_bytes(given->positions + index * dimensions, body->position, dimensions * sizeof(double)));
        require(scene->has_radii ? given->radii[index] == body->radius : !given->radii);
        return;
    }
    require(same_bytes(&given->boxes[index], &body->box, sizeof body->box));
    vcn_body_options options = given->options ? given->options[index] : (vcn_body_options){0};
    require(options.is_static == body->options.is_static && options.group == body->options.group);
    require(options.layers == body->options.layers && options.ignored_layers == body->options.ignored_layers);
}

void adopt_share(domain_trial *trial, const vcn_mpi_share *share) {
    const random_scene *scene = &trial->scene;
    int claims[2][MOST_SLOTS] = {{0}};
    for (size_t i = 0; i < share->bodies.count; i++) {
        size_t slot = slot_of(scene, share->bodies.ids[i]);
        check_shared_body(scene, share, i, &scene->bodies[slot]);
        claims[0][slot]++;
        claims[1][slot] = trial->rank;
    }
    MPI_Allreduce(MPI_IN_PLACE, claims, 2 * MOST_SLOTS, MPI_INT, MPI_SUM, trial->communicator);
    for (size_t slot = 0; slot < scene->slot_count; slot++)
        require(claims[0][slot] == scene->bodies[slot].exists);
    memcpy(trial->owners, claims[1], sizeof trial->owners);
}

void migrate_trial(domain_trial *trial, bool rebalances) {
    vcn_mpi_bodies bodies = own_bodies(trial);
    // Weights may be missing, all zero, or very uneven.
    size_t way = random_below(&trial->scene.random, 4);
    double weights[MOST_SLOTS];
    for (size_t i = 0; i < bodies.count; i++)
        weights[i] = way == 0 ? 0 : exp2((double)(scramble(0, trial->own[i].id) % 100));
    vcn_mpi_migration migration = {.payload = trial->own_labels,
                                   .payload_size = sizeof(label),
                                   .rebalances = rebalances,
                                   .weights = way < 2 ? weights : NULL};
    vcn_mpi_share share;
    vcn_error error;
    if (vcn_mpi_domain_migrate(trial->domain, &bodies, &migration, &share, &error) != VCN_OK)
        fail_test("%s", error.message);
    adopt_share(trial, &share);
}

static double size_of(const random_scene *scene, const scene_body *body) {
    if (scene->options.kind == VCN_MPI_PARTICLES)
        return 2 * body->radius + scene->options.cutoff;
    double size = 0;
    for (int c = 0; c < 3; c++)
        size = fmax(size, (double)body->box.max[c] - body->box.min[c]);
    return size;
}

// The rule as mpi.h states it.
static uint64_t keeper_of(const domain_trial *trial, const scene_pair *pair) {
    double of_lower = trial->sizes[slot_of(&trial->scene, pair->a)];
    double of_higher = trial->sizes[slot_of(&trial->scene, pair->b)];
    if (of_lower > 4 * of_higher || of_higher > 4 * of_lower)
        return of_lower < of_higher ? pair->a : pair->b;
    return (pair->a + pair->b) % 2 == 1 ? pair->a : pair->b;
}

void expect_update(domain_trial *trial) {
    const random_scene *scene = &trial->scene;
    memcpy(trial->updated, scene->bodies, sizeof trial->updated);
    memcpy(trial->updated_owners, trial->owners, sizeof trial->owners);
    bool was_rebuilt = vcn_mpi_domain_get_stats(trial->domain).was_rebuilt;
    for (size_t slot = 0; slot < scene->slot_count && was_rebuilt; slot++)
        trial->sizes[slot] = size_of(scene, &scene->bodies[slot]);
    free(trial->last_pairs.items);
    trial->last_pairs = trial->pairs;
    trial->pairs = pairs_on_one_machine(scene);
    for (scene_pair *pair = trial->pairs.items; pair < trial->pairs.items + trial->pairs.count; pair++)
        pair->rank = trial->owners[slot_of(scene, keeper_of(trial, pair))];
}

static void check_locals(const domain_trial *trial, const vcn_mpi_locals *locals) {
    size_t owned_count = 0;
    uint64_t body_count = 0;
    for (size_t slot = 0; slot < trial->scene.slot_count; slot++) {
        body_count += trial->updated[slot].exists;
        owned_count += trial->updated[slot].exists && trial->updated_owners[slot] == trial->rank;
    }
    require(locals->owned_count == owned_count &&
            vcn_mpi_domain_get_stats(trial->domain).body_count == body_count);
    for (size_t i = 0; i < owned_count + locals->ghost_count; i++) {
        size_t slot = slot_of(&trial->scene, locals->ids[i]);
        const scene_body *body = &trial->updated[slot];
        require(body->exists && locals->ranks[i] == trial->updated_owners[slot]);
        require(i >= owned_count || locals->ranks[i] == trial->rank);
        require(!trial->scene.has_options || locals->options[i].group == body->options.group);
        require(locals->boxes ? same_bytes(&locals->boxes[i], &body->box, sizeof body->box)
                              : locals->radii[i] == body->radius);
    }
}

static void check_pairs(const domain_trial *trial, const vcn_mpi_locals *locals) {
    vcn_neighbor_rows rows = vcn_mpi_domain_rows(trial->domain);
    require(rows.row_count == locals->owned_count && rows.offsets[0] == 0);
    require(rows.offsets[rows.row_count] == rows.pair_count);
    pair_list found = {allocate_array(rows.pair_count, sizeof(scene_pair)), rows.pair_count};
    size_t longest_row = 0;
    for (size_t a = 0; a < rows.row_count; a++) {
        for (size_t i = rows.offsets[a]; i < rows.offsets[a + 1]; i++) {
            size_t b = rows.neighbors[i];
            require(b < locals->owned_count + locals->ghost_count);
            int32_t shift[3] = {0};
            for (size_t c = 0; c < 3 && locals->shifts; c++)
                shift[c] = locals->shifts[3 * b + c] - locals->shifts[3 * a + c];
            found.items[i] = ordered_pair(locals->ids[a], locals->ids[b], shift);
            require(keeper_of(trial, &found.items[i]) == locals->ids[a]);
            if (trial->scene.options.has_events && i > rows.offsets[a])
                require(locals->ids[rows.neighbors[i - 1]] <= locals->ids[b]);
        }
        if (rows.offsets[a + 1] - rows.offsets[a] > longest_row)
            longest_row = rows.offsets[a + 1] - rows.offsets[a];
    }
    require(rows.longest_row == longest_row);
    sort_pairs(found);
    size_t count = 0;
    for (size_t i = 0; i < trial->pairs.count; i++) {
        scene_pair pair = trial->pairs.items[i];
        if (pair.rank != trial->rank)
            continue;
        pair.rank = 0;
        require(count < found.count && same_bytes(&found.items[count++], &pair, sizeof pair));
    }
    require(count == found.count);
    free(found.items);
}

// `events` must be the ids that are paired on this rank in `with`, and nowhere in `without`.
static void check_events(const domain_trial *trial, vcn_mpi_pairs events, pair_list with, pair_list without) {
    size_t count = 0;
    for (size_t i = 0, j = 0; i < with.count && trial->scene.options.has_events; i++) {
        const scene_pair *pair = &with.items[i];
        if (pair->rank != trial->rank || (i > 0 && pair[-1].a == pair->a && pair[-1].b == pair->b))
            continue;
        while (j < without.count && (without.items[j].a < pair->a ||
                                     (without.items[j].a == pair->a && without.items[j].b < pair->b)))
            j++;
        if (j < without.count && without.items[j].a == pair->a && without.items[j].b == pair->b)
            continue;
        require(count < events.count && events.items[count].a == pair->a && events.items[count].b == pair->b);
        count++;
    }
    require(count == events.count);
}

void check_results(const domain_trial *trial) {
    vcn_mpi_locals locals = vcn_mpi_domain_locals(trial->domain);
    check_locals(trial, &locals);
    check_pairs(trial, &locals);
    check_events(trial, vcn_mpi_domain_began(trial->domain), trial->pairs, trial->last_pairs);
    check_events(trial, vcn_mpi_domain_ended(trial->domain), trial->last_pairs, trial->pairs);
}

void update_trial(domain_trial *trial) {
    vcn_mpi_bodies bodies = own_bodies(trial);
    vcn_error error;
    if (vcn_mpi_domain_update(trial->domain, &bodies, &error) != VCN_OK)
        fail_test("%s", error.message);
    expect_update(trial);
    check_results(trial);
}
