// Lays chromosomes end to end on one axis, so that one interval tree holds the features of them all.
#ifndef CLI_SEARCH_GENOME_H
#define CLI_SEARCH_GENOME_H

#include "formats/bed.h"
#include "formats/row_list.h"

#include <vicinal/index_interval_tree.h>

/// Starts as all zeros.
typedef struct genome {
    bool uses_names; ///< A feature's id is its name, not its row.

    name_set chromosomes;  ///< Those of the features, then those that only queries have.
    name_set short_names;  ///< Of the first: "1" for "chr1".
    vcn_interval *extents; ///< For each of the first, where its base 0 and its last base in use lie.
    size_t extent_count, short_name_count;
    const char *feature_file;
    text_input *input;
    bool has_known_query;
} genome;

void genome_release(genome *layout);

/// Each item of `features` becomes a `vcn_interval`.
bool genome_read_features(genome *layout, text_input *input, row_list *features);

/// Each item is a `vcn_range`. Reading fails if the two files name their chromosomes differently.
row_source genome_queries(genome *layout, text_input *input);

#endif
