// The reader behind the public handle.
#ifndef VICINAL_INDEX_R_TREE_QUERY_READER_H
#define VICINAL_INDEX_R_TREE_QUERY_READER_H

#include "index/r_tree/query/nearest.h"
#include "index/r_tree/tree.h"

struct vcn_r_reader {
    const vcn_r_tree *tree;
    vcni_memory memory;
    vcni_store_reader *file; // NULL in memory.
    bool is_held;

    r_nearest nearest;
    bool is_started; // Whether `nearest` is one that `next` goes on with, in this version of the tree.
    uint64_t started_version, started_visits_left;
};

// These enclose a query. One that failed to begin is not ended. The second returns `status`.
vcn_status vcni_r_begin_query(vcn_r_reader *reader, r_view *view, vcn_error *error);
vcn_status vcni_r_end_query(vcn_r_reader *reader, vcn_status status);

// The bounds of all entries, or zeros.
vcn_status vcni_r_bounds(r_view *view, vcn_rect *bounds);

#endif
