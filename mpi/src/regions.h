// Where a rank's bodies reach, in a few boxes that every other rank is told.
#ifndef VICINAL_MPI_REGIONS_H
#define VICINAL_MPI_REGIONS_H

#include "bodies.h"

// Bodies of very different sizes get regions of their own, so that a large one draws no small ghosts.
enum { REGION_COUNT = 8 };

// In the cell's frame. Two bodies can pair before the next rebuild only if their reaches overlap.
typedef struct reach {
    vcn_rect bounds;
    double size; // Of the body, or of the smallest in a region.
} reach;

typedef struct territory {
    reach regions[REGION_COUNT]; // Empty ones come last.
    uint64_t body_count;
} territory;

typedef struct survey {
    const vcn_mpi_domain_options *options;
    const body_input *input;
    double layers[3];    // How many cells away a pair can be.
    int32_t (*wraps)[3]; // The shift that brings each particle to the others of its rank. NULL in open space.
    territory own;
} survey;

// After a fault, the territory is empty.
void vcni_mpi_survey(rank_team *team, const vcn_mpi_domain_options *options, const body_input *input,
                     survey *result);

// Of a body after its wrap.
reach vcni_mpi_reach_of(const survey *bodies, size_t index);

#endif
