// All that a rebuild makes: the local bodies, the way to their ghosts, and room for every steady step after
// it. A rebuild makes a new layout beside the last, so a failure changes nothing; a steady step cannot fail.
#ifndef VICINAL_MPI_LAYOUT_H
#define VICINAL_MPI_LAYOUT_H

#include "bodies.h"
#include "route.h"

typedef struct index_rows {
    size_t *offsets;
    uint32_t *items;
} index_rows;

typedef struct id_rows {
    size_t *offsets;
    uint64_t *items;
} id_rows;

typedef struct field_arrays {
    arena memory;
    void *items, *outbox;
} field_arrays;

typedef struct local_layout {
    arena memory;
    cell_frame frame, reference_frame; // The second as it was at the rebuild.
    uint64_t world_count, most_owned;
    size_t owned_count, count; // The second with the ghosts.

    // By local index.
    uint64_t *ids;
    int *ranks;
    void *shapes;
    vcn_body_options *options; // NULL if no rank has any.
    int32_t (*shifts)[3];      // These three only for particles.
    double (*positions)[3];
    double *radii;

    void *references; // The owned particles as they were at the rebuild, or the fat AABBs.
    double slop;      // How far rounding may have moved a shifted position.
    bool has_radii;

    route halo;        // From the owners to the ghosts.
    uint32_t *sources; // The owned body behind each ghost that is sent.
    void *outbox;      // Room for their shapes.
    field_arrays fields[VCN_MPI_MAX_FIELDS];

    index_rows candidates; // The pairs within the skin, in their keepers' rows.
    index_rows pairs;
    size_t longest_row;

    // With events.
    id_rows partners, last_partners; // The ids in each row of pairs, once each and ascending.
    vcn_mpi_pair *events;            // Those that began fill it from the front, the others from the back.
    size_t event_capacity, began_count, ended_count;
} local_layout;

// The neighbour list of the last rebuild, which is kept only for its memory.
typedef struct kept_list {
    vcn_neighbor_list *list;
    double cutoff;
} kept_list;

static inline void vcni_mpi_release_layout(rank_team *team, local_layout *layout) {
    vcni_mpi_release(team, &layout->memory);
    for (size_t i = 0; i < VCN_MPI_MAX_FIELDS; i++)
        vcni_mpi_release(team, &layout->fields[i].memory);
}

// ghosts.c: Collective. Finds the ghosts and fills the arrays by local index, except positions and radii.
bool vcni_mpi_find_ghosts(rank_team *team, const vcn_mpi_domain_options *options, const body_input *input,
                          bool has_options, local_layout *layout);

// Copies the owned items of an array to their ghosts' places in it.
void vcni_mpi_send_to_ghosts(rank_team *team, const local_layout *layout, void *items, size_t item_size,
                             void *outbox);

// candidates.c: The search, and the options that it gives the core library.
vcn_world_options vcni_mpi_world_options(const rank_team *team, const vcn_mpi_domain_options *options);
vcn_neighbor_list_options vcni_mpi_list_options(const rank_team *team, const vcn_mpi_domain_options *options);
void vcni_mpi_find_candidates(rank_team *team, const vcn_mpi_domain_options *options, kept_list *kept,
                              local_layout *layout);

// pairs.c: Sets positions and radii from the shapes, bounds their rounding, and picks the pairs.
void vcni_mpi_place_particles(local_layout *layout);
void vcni_mpi_find_slop(local_layout *layout, double skin);
void vcni_mpi_pick_pairs(const vcn_mpi_domain_options *options, local_layout *layout);

// events.c: After a steady step, and collectively after a rebuild.
void vcni_mpi_step_events(local_layout *layout);
bool vcni_mpi_rebuild_events(rank_team *team, const local_layout *last, local_layout *layout);

#endif
