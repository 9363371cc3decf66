// Sends bodies and their payload to the ranks whose regions hold them.
#include "domain.h"

#include "balance.h"

#include <inttypes.h>
#include <string.h>

typedef struct move {
    const body_input *input;
    const vcn_mpi_migration *migration;
    bool has_extras; // Radii or options.
    route plan;
    const size_t *places;
    char *outbox;
    arena memory; // Of the new share.
} move;

static void check_migration(rank_team *team, const body_input *input, const vcn_mpi_migration *migration) {
    vcni_mpi_check_reserved(team, migration->reserved, sizeof migration->reserved, "vcn_mpi_migration");
    vcni_mpi_check_payload(team, migration->payload, input->given.count, migration->payload_size);
    for (size_t i = 0; i < input->given.count && migration->weights && is_sound(team); i++)
        if (!(migration->weights[i] >= 0 && migration->weights[i] <= VCN_PARTICLES_MAX_LENGTH))
            vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, i,
                          "Body %zu, with the id %" PRIu64 ", has the weight %g; it must be from 0 to 1e100.",
                          i, id_at(input, i), migration->weights[i]);
}

// Returns each body's place among those sent.
static size_t *plan_move(rank_team *team, const body_input *input, struct Zoltan_Struct *cuts, route *plan) {
    size_t *places = vcni_mpi_allocate(team, &team->scratch, input->given.count, sizeof *places);
    uint64_t *counts = vcni_mpi_start_counting(team);
    for (size_t i = 0; i < input->given.count && is_sound(team); i++) {
        places[i] = (size_t)(cuts ? vcni_mpi_rank_for(team, cuts, input, i) : team->rank);
        counts[places[i]]++;
    }
    *plan = vcni_mpi_open_route(team, &team->scratch);
    if (plan->in_count > VCN_MPI_MAX_BODIES)
        vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "Its region holds %zu bodies; the limit is %d.",
                      plan->in_count, VCN_MPI_MAX_BODIES);
    for (size_t i = 0; i < input->given.count && is_sound(team); i++)
        places[i] = next_place(team, (int)places[i]);
    return places;
}

// Sends one of the bodies' arrays. Where this rank has none, its items are zeros.
static void send_array(rank_team *team, const move *work, const void *items, size_t stride, size_t item_size,
                       void *received) {
    for (size_t i = 0; i < work->input->given.count; i++) {
        char *place = work->outbox + work->places[i] * item_size;
        if (items)
            memcpy(place, item_at(items, stride, i), item_size);
        else
            memset(place, 0, item_size);
    }
    vcni_mpi_send(team, &work->plan, work->outbox, received, item_size);
}

static bool move_bodies(vcn_mpi_domain *domain, move *work, struct Zoltan_Struct *cuts,
                        vcn_mpi_share *share) {
    rank_team *team = &domain->team;
    const vcn_mpi_bodies *given = &work->input->given;
    bool are_particles = work->input->are_particles;
    size_t geometry_size = are_particles ? domain->options.dimensions * sizeof(double) : sizeof(vcn_box);
    size_t extra_size = !work->has_extras ? 0 : are_particles ? sizeof(double) : sizeof(vcn_body_options);
    size_t payload_size = work->migration->payload_size;
    work->places = plan_move(team, work->input, cuts, &work->plan);
    size_t count = work->plan.in_count;
    work->outbox =
        vcni_mpi_allocate(team, &team->scratch, given->count,
                          payload_size > sizeof(vcn_body_options) ? payload_size : sizeof(vcn_body_options));
    uint64_t *ids = vcni_mpi_allocate(team, &work->memory, count, sizeof *ids);
    void *geometry = vcni_mpi_allocate(team, &work->memory, count, geometry_size);
    void *extras = vcni_mpi_allocate(team, &work->memory, count, extra_size);
    void *payload = vcni_mpi_allocate(team, &work->memory, count, payload_size);
    vcn_cell *cell = vcni_mpi_allocate(team, &work->memory, 1, sizeof *cell);
    if (!vcni_mpi_agree(team))
        return false;

    send_array(team, work, given->ids, given->id_stride, sizeof *ids, ids);
    send_array(team, work, work->migration->payload, payload_size, payload_size, payload);
    vcn_mpi_bodies arrived = {.count = count, .ids = ids};
    if (are_particles) {
        send_array(team, work, given->positions, given->position_stride, geometry_size, geometry);
        send_array(team, work, given->radii, given->radius_stride, extra_size, extras);
        *cell = work->input->frame.cell;
        arrived.positions = geometry;
        arrived.radii = work->has_extras ? extras : NULL;
        arrived.cell = work->input->frame.has_period ? cell : NULL;
    } else {
        send_array(team, work, given->boxes, given->box_stride, geometry_size, geometry);
        send_array(team, work, given->options, extra_size, extra_size, extras);
        arrived.boxes = geometry;
        arrived.options = work->has_extras ? extras : NULL;
    }
    *share = (vcn_mpi_share){.bodies = arrived, .payload = payload, .payload_size = payload_size};
    return true;
}

bool vcni_mpi_migrate(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies,
                      const vcn_mpi_migration *migration, vcn_mpi_share *share) {
    rank_team *team = &domain->team;
    body_input input;
    vcni_mpi_read_bodies(team, &domain->options, bodies, &input);
    check_migration(team, &input, migration);
    uint64_t fingerprint = vcni_mpi_hash_cell(CALL_MIGRATE, &input.frame);
    fingerprint = mix(mix(fingerprint, migration->payload_size), migration->rebalances);
    uint64_t has_extras = input.given.options || input.given.radii;
    if (!vcni_mpi_agree_on(team, fingerprint, "another cell, payload_size or rebalances", &has_extras))
        return false;

    move work = {.input = &input, .migration = migration, .has_extras = has_extras != 0};
    struct Zoltan_Struct *new_cuts = NULL;
    bool keeps_cuts = domain->cuts && !migration->rebalances;
    if (!(keeps_cuts || vcni_mpi_cut_space(team, &input, migration->weights, &new_cuts)) ||
        !move_bodies(domain, &work, keeps_cuts ? domain->cuts : new_cuts, share)) {
        vcni_mpi_destroy_cuts(new_cuts);
        vcni_mpi_release(team, &work.memory);
        return false;
    }
    if (!keeps_cuts) {
        vcni_mpi_destroy_cuts(domain->cuts);
        domain->cuts = new_cuts;
    }
    vcni_mpi_replace(team, &domain->share, &work.memory);
    return true;
}

vcn_status vcn_mpi_domain_migrate(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies,
                                  const vcn_mpi_migration *migration, vcn_mpi_share *share,
                                  vcn_error *error) {
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    vcni_mpi_begin(&domain->team);
    vcn_mpi_share unused;
    if (!share)
        vcni_mpi_fail(&domain->team, VCN_ERROR_ARGUMENT, 0, "The place for the share is NULL.");
    vcni_mpi_migrate(domain, bodies, migration ? migration : &(vcn_mpi_migration){0},
                     share ? share : &unused);
    return vcni_mpi_end(&domain->team, error);
}
