// The tree behind the public handle.
#ifndef VICINAL_INDEX_R_TREE_TREE_H
#define VICINAL_INDEX_R_TREE_TREE_H

#include "index/r_tree/memory_store.h"

struct vcn_r_tree {
    vcni_store *store;
    r_layout layout;
    const struct r_kernels *kernels;
    r_word *scratch; // For the rows of two pages.

    // In memory: the pages for each entry beyond which it is packed anew, and the version until which that
    // waits after it has failed.
    double most_pages_per_entry;
    uint64_t repack_version;
};

// NULL for a tree in a file.
static inline r_memory_store *r_in_memory(const vcn_r_tree *tree) {
    return tree->store->groups ? (r_memory_store *)tree->store : NULL;
}

// Makes a tree that owns `store`, whose dimensions and page size are valid by now. On failure it destroys
// the store.
vcn_status vcni_r_tree_adopt(vcni_store *store, vcn_r_tree **tree, vcn_error *error);

#endif
