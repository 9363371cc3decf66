// Finds each rank's ghosts and sends them there.
//
// Every rank learns the regions of all. It lists the periodic images of those regions that meet its own, the
// targets, and sends each body straight to the targets that it reaches, however many ranks away they are.
#include "layout.h"
#include "regions.h"

#include <vicinal/bvh.h>

#include <math.h>
#include <string.h>

// A body that reaches `region` is a ghost on `rank`, moved by `shift`.
typedef struct target {
    reach region;
    int rank;
    int32_t shift[3];
} target;

typedef struct pick {
    uint32_t body, target;
} pick;

typedef struct search {
    rank_team *team;
    survey bodies;
    growing targets; // Those of one rank and shift are next to each other.
    growing picks;
} search;

static vcn_rect bounds_of(const territory *land) {
    vcn_rect bounds = EMPTY_RECT;
    for (int i = 0; i < REGION_COUNT; i++)
        enclose(&bounds, &land->regions[i].bounds);
    return bounds;
}

static bool overlap(const vcn_rect *a, const vcn_rect *b) {
    for (int c = 0; c < 3; c++)
        if (a->min[c] > b->max[c] || b->min[c] > a->max[c])
            return false;
    return true;
}

static void add_image(search *work, const territory *land, const vcn_rect *own, int rank,
                      const int32_t shift[3]) {
    if (rank == work->team->rank && (shift[0] | shift[1] | shift[2]) == 0)
        return;
    const double *periods = work->bodies.input->frame.periods;
    for (int i = 0; i < REGION_COUNT; i++) {
        target image = {land->regions[i], rank, {shift[0], shift[1], shift[2]}};
        for (int c = 0; c < 3; c++) {
            image.region.bounds.min[c] -= shift[c] * periods[c];
            image.region.bounds.max[c] -= shift[c] * periods[c];
        }
        if (!overlap(&image.region.bounds, own))
            continue;
        target *place = vcni_mpi_make_room(work->team, &work->targets, 1, sizeof image, "regions nearby");
        if (!place)
            return;
        *place = image;
        work->targets.count++;
    }
}

static void add_targets(search *work, const territory *land, int rank) {
    vcn_rect own = bounds_of(&work->bodies.own);
    vcn_rect other = bounds_of(land);
    if (is_empty(&own) || is_empty(&other))
        return;
    int32_t first[3] = {0};
    int32_t last[3] = {0};
    for (int c = 0; c < 3; c++) {
        double period = work->bodies.input->frame.periods[c];
        if (period > 0) {
            first[c] = (int32_t)ceil((other.min[c] - own.max[c]) / period);
            last[c] = (int32_t)floor((other.max[c] - own.min[c]) / period);
        }
    }
    for (int32_t i = first[0]; i <= last[0]; i++)
        for (int32_t j = first[1]; j <= last[1]; j++)
            for (int32_t k = first[2]; k <= last[2]; k++)
                add_image(work, land, &own, rank, (const int32_t[3]){i, j, k});
}

static vcn_bvh *index_targets(search *work) {
    rank_team *team = work->team;
    const target *targets = work->targets.items;
    vcn_box *boxes = vcni_mpi_allocate(team, &team->scratch, work->targets.count, sizeof *boxes);
    if (!boxes)
        return NULL;
    for (size_t i = 0; i < work->targets.count; i++)
        boxes[i] = vcni_mpi_box_around(&targets[i].region.bounds);
    vcn_bvh_options options = {.simd = work->bodies.options->simd, .allocator = allocator_of(team)};
    vcn_bvh *tree;
    vcn_error error;
    vcni_mpi_check(team, vcn_bvh_create(boxes, 0, work->targets.count, &options, &tree, &error), &error);
    return tree;
}

static void pick_targets(search *work, const vcn_bvh *tree, uint32_t *found, size_t index) {
    const target *targets = work->targets.items;
    reach body = vcni_mpi_reach_of(&work->bodies, index);
    vcn_box box = vcni_mpi_box_around(&body.bounds);
    size_t count = 0;
    (void)vcn_bvh_overlap_box(tree, &box, NULL, found, work->targets.count, &count);
    const target *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const target *next = &targets[found[i]];
        if (SIZE_RATIO * body.size < next->region.size || !overlap(&body.bounds, &next->region.bounds) ||
            (last && last->rank == next->rank && memcmp(last->shift, next->shift, sizeof next->shift) == 0))
            continue;
        pick *place = vcni_mpi_make_room(work->team, &work->picks, 1, sizeof *place, "ghosts to send");
        if (!place)
            return;
        *place = (pick){(uint32_t)index, found[i]};
        work->picks.count++;
        work->team->counts_out[next->rank]++;
        last = next;
    }
}

// Also counts the picks for each rank.
static void pick_ghosts(search *work) {
    rank_team *team = work->team;
    vcni_mpi_start_counting(team);
    if (work->targets.count == 0)
        return;
    uint32_t *found = vcni_mpi_allocate(team, &team->scratch, work->targets.count, sizeof *found);
    vcn_bvh *tree = index_targets(work);
    for (size_t i = 0; i < work->bodies.input->given.count && is_sound(team); i++)
        pick_targets(work, tree, found, i);
    vcn_bvh_destroy(tree);
}

static void allocate_locals(rank_team *team, const vcn_mpi_domain_options *options, bool has_options,
                            local_layout *layout) {
    arena *memory = &layout->memory;
    size_t count = layout->count;
    if (count > VCN_MPI_MAX_BODIES)
        vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "There are %zu bodies and ghosts; the limit is %d.", count,
                      VCN_MPI_MAX_BODIES);
    layout->ids = vcni_mpi_allocate(team, memory, count, sizeof *layout->ids);
    layout->ranks = vcni_mpi_allocate(team, memory, count, sizeof *layout->ranks);
    layout->shapes = vcni_mpi_allocate(team, memory, count, shape_size(options));
    layout->references = vcni_mpi_allocate(team, memory, layout->owned_count, shape_size(options));
    layout->sources = vcni_mpi_allocate(team, memory, layout->halo.out_count, sizeof *layout->sources);
    layout->outbox = vcni_mpi_allocate(team, memory, layout->halo.out_count,
                                       has_options ? sizeof(vcn_body_options) : shape_size(options));
    if (has_options)
        layout->options = vcni_mpi_allocate(team, memory, count, sizeof *layout->options);
    if (options->kind == VCN_MPI_PARTICLES) {
        layout->shifts = vcni_mpi_allocate_zeros(team, memory, count, sizeof *layout->shifts);
        layout->positions = vcni_mpi_allocate(team, memory, count, sizeof *layout->positions);
        layout->radii = vcni_mpi_allocate(team, memory, count, sizeof *layout->radii);
    }
}

static void copy_owned(const search *work, local_layout *layout) {
    const body_input *input = work->bodies.input;
    for (size_t i = 0; i < layout->owned_count; i++) {
        layout->ids[i] = id_at(input, i);
        layout->ranks[i] = work->team->rank;
        copy_shape(input, i, layout->shapes, i);
        if (input->are_particles)
            copy_shape(input, i, layout->references, i);
        else
            ((vcn_box *)layout->references)[i] = fat_box(box_at(input, i), work->bodies.options->skin);
        if (layout->options)
            layout->options[i] = options_at(input, i);
    }
    if (work->bodies.wraps)
        memcpy(layout->shifts, work->bodies.wraps, layout->owned_count * sizeof *layout->shifts);
}

static void send_ghosts(const search *work, local_layout *layout) {
    rank_team *team = work->team;
    const pick *picks = work->picks.items;
    int32_t(*shifts)[3] = layout->outbox;
    for (size_t i = 0; i < work->picks.count; i++) {
        const target *to = (const target *)work->targets.items + picks[i].target;
        size_t place = next_place(team, to->rank);
        layout->sources[place] = picks[i].body;
        for (int c = 0; c < 3 && work->bodies.wraps; c++)
            shifts[place][c] = work->bodies.wraps[picks[i].body][c] + to->shift[c];
    }
    if (layout->frame.has_period)
        vcni_mpi_send(team, &layout->halo, shifts, layout->shifts + layout->owned_count, sizeof *shifts);
    vcni_mpi_send_to_ghosts(team, layout, layout->ids, sizeof *layout->ids, layout->outbox);
    vcni_mpi_send_to_ghosts(team, layout, layout->shapes, shape_size(work->bodies.options), layout->outbox);
    if (layout->options)
        vcni_mpi_send_to_ghosts(team, layout, layout->options, sizeof *layout->options, layout->outbox);
    for (int rank = 0; rank < team->size; rank++)
        for (size_t i = layout->halo.in[rank]; i < layout->halo.in[rank + 1]; i++)
            layout->ranks[layout->owned_count + i] = rank;
}

bool vcni_mpi_find_ghosts(rank_team *team, const vcn_mpi_domain_options *options, const body_input *input,
                          bool has_options, local_layout *layout) {
    search work = {.team = team};
    territory *lands = vcni_mpi_allocate(team, &team->scratch, (size_t)team->size, sizeof *lands);
    vcni_mpi_survey(team, options, input, &work.bodies);
    if (!vcni_mpi_agree(team))
        return false;
    MPI_Allgather(&work.bodies.own, sizeof *lands, MPI_BYTE, lands, sizeof *lands, MPI_BYTE,
                  team->communicator);
    for (int rank = 0; rank < team->size; rank++) {
        layout->world_count += lands[rank].body_count;
        if (lands[rank].body_count > layout->most_owned)
            layout->most_owned = lands[rank].body_count;
        add_targets(&work, &lands[rank], rank);
    }
    pick_ghosts(&work);
    layout->halo = vcni_mpi_open_route(team, &layout->memory);
    layout->frame = layout->reference_frame = input->frame;
    layout->owned_count = input->given.count;
    layout->count = layout->owned_count + layout->halo.in_count;
    allocate_locals(team, options, has_options, layout);
    if (!vcni_mpi_agree(team))
        return false;
    copy_owned(&work, layout);
    send_ghosts(&work, layout);
    vcni_mpi_release(team, &team->scratch);
    return true;
}

void vcni_mpi_send_to_ghosts(rank_team *team, const local_layout *layout, void *items, size_t item_size,
                             void *outbox) {
    if (!layout->halo.out)
        return;
    for (size_t i = 0; i < layout->halo.out_count; i++)
        memcpy((char *)outbox + i * item_size, item_at(items, item_size, layout->sources[i]), item_size);
    vcni_mpi_send(team, &layout->halo, outbox, (char *)items + layout->owned_count * item_size, item_size);
}
