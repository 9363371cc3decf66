// A domain, and the steps that its public calls share.
#ifndef VICINAL_MPI_DOMAIN_H
#define VICINAL_MPI_DOMAIN_H

#include "layout.h"

#include <vicinal/index_r_tree_query.h>

struct vcn_mpi_field {
    vcn_mpi_domain *domain;
    size_t item_size; // 0 in a free slot.
};

typedef struct rect_index {
    vcn_r_tree *tree;
    vcn_r_reader *reader;
} rect_index;

struct vcn_mpi_domain {
    rank_team team;
    arena memory;                   // Holds this struct too.
    vcn_mpi_domain_options options; // With the dimensions given, and no allocator.
    vcn_tasks tasks;

    local_layout layout;
    kept_list list;
    bool was_rebuilt;
    vcn_mpi_field fields[VCN_MPI_MAX_FIELDS];

    struct Zoltan_Struct *cuts; // NULL until the first balancing.
    arena share;

    rect_index body_index, rank_index; // Made by the first query after an update.
    arena hits;
};

// These are collective, and return whether they succeeded on all ranks.
bool vcni_mpi_update(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies);
bool vcni_mpi_migrate(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies,
                      const vcn_mpi_migration *migration, vcn_mpi_share *share);

// Gives the field with this number its arrays in a layout.
void vcni_mpi_allocate_field(rank_team *team, local_layout *layout, size_t number, size_t item_size);

// These free what only saves time: the memory for the next rebuild, and the trees for queries.
void vcni_mpi_drop_spares(vcn_mpi_domain *domain);
void vcni_mpi_drop_indexes(vcn_mpi_domain *domain);

#endif
