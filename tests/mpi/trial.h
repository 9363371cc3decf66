// A domain that plays a scene, and the checks of all that it gives against one machine.
#ifndef TESTS_MPI_TRIAL_H
#define TESTS_MPI_TRIAL_H

#include "mpi/scene.h"

/// Its size is no multiple of a word.
typedef struct label {
    unsigned char bytes[11];
} label;

typedef struct domain_trial {
    random_scene scene;
    MPI_Comm communicator;
    int rank, size;
    vcn_mpi_domain *domain;
    int owners[MOST_SLOTS];

    // What `own_bodies` passes.
    scene_body own[MOST_SLOTS];
    vcn_body_options own_options[MOST_SLOTS];
    label own_labels[MOST_SLOTS];

    // As of the last update.
    scene_body updated[MOST_SLOTS];
    int updated_owners[MOST_SLOTS];
    double sizes[MOST_SLOTS]; ///< At the last rebuild.
    pair_list pairs, last_pairs;
} domain_trial;

/// Has a domain, but no update yet. The bodies are scattered among the ranks.
domain_trial *start_trial(MPI_Comm communicator, uint64_t seed, const vcn_allocator *allocator);
void end_trial(domain_trial *trial);

vcn_mpi_bodies own_bodies(domain_trial *trial);

/// Splits the bodies as a caller might: all on one rank, at random, or in slabs.
void deal_bodies(domain_trial *trial);

/// Checks that the shares hold each body once, with all its data, and makes their ranks the owners.
void adopt_share(domain_trial *trial, const vcn_mpi_share *share);
void migrate_trial(domain_trial *trial, bool rebalances);

/// Works out what an update that has just succeeded must give.
void expect_update(domain_trial *trial);

/// The locals, the pairs and the events. It talks to no other rank.
void check_results(const domain_trial *trial);

/// Updates, expects and checks.
void update_trial(domain_trial *trial);

#endif
