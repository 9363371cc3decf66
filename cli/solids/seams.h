// Finds the rims of other parts that run along a rim without sharing its vertices, as at T-junctions.
#ifndef CLI_SOLIDS_SEAMS_H
#define CLI_SOLIDS_SEAMS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct seam_edge {
    size_t part;
    float ends[2][3];

    /// Of the parts with an edge along it, the last before its own and the first after. Else its own.
    size_t before, after;
} seam_edge;

/// Sets `before` and `after`. `file` is for messages.
bool match_seams(seam_edge *edges, size_t count, const char *file);

#endif
