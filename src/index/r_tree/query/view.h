// One state of a tree as a query sees it, and its access to the pages of either store.
#ifndef VICINAL_INDEX_R_TREE_QUERY_VIEW_H
#define VICINAL_INDEX_R_TREE_QUERY_VIEW_H

#include <vicinal/index_r_tree_query.h>

#include "index/r_tree/memory_store.h"

typedef struct r_view {
    const r_layout *layout;
    const struct r_kernels *kernels;
    const vcni_store_state *state;
    uint8_t *const *groups;  // NULL for a file.
    vcni_store_reader *file; // NULL in memory.
    uint64_t visits_left;
    vcn_error *error;
} r_view;

// For a page that the query has visited before. In a file, `*page` is valid until the next is read.
VCNI_ALWAYS_INLINE vcn_status r_revisit(const r_view *view, uint32_t number, size_t level,
                                        const r_page **page) {
    if (!view->file) {
        *page = r_page_in_memory(view->groups, view->layout->page_size, number);
        return VCN_OK;
    }
    const uint8_t *bytes = NULL;
    vcn_status status = view->file->store->calls->read(view->file, number, &bytes, view->error);
    *page = (const r_page *)bytes;
    return status != VCN_OK ? status : r_check_level(*page, number, level, view->error);
}

VCNI_ALWAYS_INLINE vcn_status r_visit(r_view *view, uint32_t number, size_t level, const r_page **page) {
    vcn_status status = r_revisit(view, number, level, page);
    return status != VCN_OK || !view->file ? status : r_spend_visit(&view->visits_left, number, view->error);
}

#endif
