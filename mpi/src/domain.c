// Creates and destroys a domain, and reads its results.
#include "domain.h"

#include "balance.h"

static const char *why_unusable(MPI_Comm communicator) {
    int has_started;
    int has_ended;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return "MPI is not running: create a domain between MPI_Init and MPI_Finalize.";
    if (communicator == MPI_COMM_NULL)
        return "The communicator is MPI_COMM_NULL.";
    int joins_two_groups;
    MPI_Comm_test_inter(communicator, &joins_two_groups);
    return joins_two_groups ? "The communicator is an intercommunicator." : NULL;
}

static bool check_length(rank_team *team, double length, const char *name) {
    return (length >= 0 && length <= VCN_PARTICLES_MAX_LENGTH) ||
           vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The %s is %g; it must be from 0 to 1e100.", name,
                         length);
}

// The core library judges the options that are passed on to it.
static bool try_core(rank_team *team, const vcn_mpi_domain_options *options) {
    vcn_error error;
    vcn_status status;
    if (options->kind == VCN_MPI_BOXES) {
        vcn_world_options settings = vcni_mpi_world_options(team, options);
        vcn_world *world;
        status = vcn_world_create(&settings, &world, &error);
        vcn_world_destroy(world);
    } else {
        vcn_neighbor_list_options settings = vcni_mpi_list_options(team, options);
        vcn_neighbor_list *list;
        status = vcn_neighbor_list_create(&settings, &list, &error);
        vcn_neighbor_list_destroy(list);
    }
    return vcni_mpi_check(team, status, &error);
}

static bool check_options(rank_team *team, const vcn_mpi_domain_options *options) {
    if (options->allocator && !(options->allocator->allocate && options->allocator->release))
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The allocator lacks a function.");
    if (options->allocator)
        team->allocator = *options->allocator;
    if (options->kind != VCN_MPI_BOXES && options->kind != VCN_MPI_PARTICLES)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "There is no kind %d.", (int)options->kind);
    if (options->dimensions != 2 && options->dimensions != 3)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "There are %u dimensions; there must be 2 or 3.",
                             options->dimensions);
    if (options->kind == VCN_MPI_BOXES && (options->dimensions != 3 || options->cutoff != 0))
        return vcni_mpi_fail(
            team, VCN_ERROR_ARGUMENT, 0,
            "Only particles have a cutoff or 2 dimensions; is the kind VCN_MPI_PARTICLES meant?");
    return check_length(team, options->cutoff, "cutoff") && check_length(team, options->skin, "skin") &&
           vcni_mpi_check_reserved(team, options->reserved, sizeof options->reserved,
                                   "vcn_mpi_domain_options") &&
           try_core(team, options);
}

static vcn_mpi_domain *create(rank_team *team, vcn_mpi_domain_options options) {
    if (options.dimensions == 0)
        options.dimensions = 3;
    check_options(team, &options);
    arena memory = {0};
    size_t rank_count = (size_t)team->size;
    vcn_mpi_domain *domain = vcni_mpi_allocate_zeros(team, &memory, 1, sizeof *domain);
    team->counts_out = vcni_mpi_allocate(team, &memory, rank_count, sizeof *team->counts_out);
    team->counts_in = vcni_mpi_allocate(team, &memory, rank_count, sizeof *team->counts_in);
    team->requests = vcni_mpi_allocate(team, &memory, 2 * rank_count, sizeof(MPI_Request));
    double shared[] = {options.kind, options.dimensions, options.cutoff + 0.0, options.skin + 0.0,
                       options.has_events};
    if (!vcni_mpi_agree_on(team, vcni_mpi_fingerprint(CALL_CREATE, shared, sizeof shared),
                           "another kind, dimensions, cutoff, skin or has_events", NULL)) {
        vcni_mpi_release(team, &memory);
        return NULL;
    }
    domain->team = *team;
    domain->memory = memory;
    domain->options = options;
    domain->options.allocator = NULL;
    if (options.tasks) {
        domain->tasks = *options.tasks;
        domain->options.tasks = &domain->tasks;
    }
    return domain;
}

vcn_status vcn_mpi_domain_create(MPI_Comm communicator, const vcn_mpi_domain_options *options,
                                 vcn_mpi_domain **domain, vcn_error *error) {
    if (domain)
        *domain = NULL;
    const char *refusal = why_unusable(communicator);
    if (refusal)
        return vcni_mpi_refuse(error, refusal);
    rank_team team = {.culprit = -1};
    if (MPI_Comm_dup(communicator, &team.communicator) != MPI_SUCCESS)
        return vcni_mpi_refuse(error, "MPI cannot duplicate the communicator.");
    MPI_Comm_set_errhandler(team.communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(team.communicator, &team.rank);
    MPI_Comm_size(team.communicator, &team.size);
    vcni_mpi_begin(&team);
    if (!domain)
        vcni_mpi_fail(&team, VCN_ERROR_ARGUMENT, 0, "The place for the domain is NULL.");
    vcn_mpi_domain *created = create(&team, options ? *options : (vcn_mpi_domain_options){0});
    if (domain && created)
        *domain = created;
    else
        MPI_Comm_free(&team.communicator);
    return vcni_mpi_end(&team, error);
}

void vcn_mpi_domain_destroy(vcn_mpi_domain *domain) {
    if (!domain)
        return;
    vcni_mpi_drop_spares(domain);
    rank_team team = domain->team;
    arena memory = domain->memory;
    vcni_mpi_drop_indexes(domain);
    vcni_mpi_destroy_cuts(domain->cuts);
    vcni_mpi_release_layout(&team, &domain->layout);
    vcni_mpi_release(&team, &domain->share);
    vcni_mpi_release(&team, &domain->hits);
    vcni_mpi_release(&team, &memory);
    MPI_Comm_free(&team.communicator);
}

vcn_mpi_locals vcn_mpi_domain_locals(const vcn_mpi_domain *domain) {
    if (!domain)
        return (vcn_mpi_locals){0};
    const local_layout *layout = &domain->layout;
    return (vcn_mpi_locals){.owned_count = layout->owned_count,
                            .ghost_count = layout->count - layout->owned_count,
                            .ids = layout->ids,
                            .ranks = layout->ranks,
                            .boxes = domain->options.kind == VCN_MPI_BOXES ? layout->shapes : NULL,
                            .options = layout->options,
                            .positions = (const double *)layout->positions,
                            .shifts = (const int32_t *)layout->shifts,
                            .radii = layout->radii};
}

vcn_neighbor_rows vcn_mpi_domain_rows(const vcn_mpi_domain *domain) {
    static const size_t no_rows[1] = {0};
    if (!domain || !domain->layout.pairs.offsets)
        return (vcn_neighbor_rows){.offsets = no_rows};
    const local_layout *layout = &domain->layout;
    return (vcn_neighbor_rows){.offsets = layout->pairs.offsets,
                               .neighbors = layout->pairs.items,
                               .row_count = layout->owned_count,
                               .pair_count = layout->pairs.offsets[layout->owned_count],
                               .longest_row = layout->longest_row};
}

vcn_mpi_pairs vcn_mpi_domain_began(const vcn_mpi_domain *domain) {
    return domain ? (vcn_mpi_pairs){domain->layout.events, domain->layout.began_count} : (vcn_mpi_pairs){0};
}

vcn_mpi_pairs vcn_mpi_domain_ended(const vcn_mpi_domain *domain) {
    if (!domain || !domain->layout.events)
        return (vcn_mpi_pairs){0};
    const local_layout *layout = &domain->layout;
    return (vcn_mpi_pairs){layout->events + layout->event_capacity - layout->ended_count,
                           layout->ended_count};
}

vcn_mpi_stats vcn_mpi_domain_get_stats(const vcn_mpi_domain *domain) {
    if (!domain)
        return (vcn_mpi_stats){0};
    const rank_team *team = &domain->team;
    vcn_mpi_stats stats = {.body_count = domain->layout.world_count,
                           .most_bodies = domain->layout.most_owned,
                           .failed_rank = team->culprit,
                           .was_rebuilt = domain->was_rebuilt,
                           .sent_bytes = team->sent_bytes,
                           .sent_messages = team->sent_messages};
    const route *halo = &domain->layout.halo;
    for (int rank = 0; rank < team->size && halo->out; rank++)
        stats.neighbor_count += rank != team->rank && (halo->out[rank + 1] > halo->out[rank] ||
                                                       halo->in[rank + 1] > halo->in[rank]);
    return stats;
}
