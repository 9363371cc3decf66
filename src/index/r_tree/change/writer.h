// A batch of changes in progress, and its access to the pages of either store.
#ifndef VICINAL_INDEX_R_TREE_CHANGE_WRITER_H
#define VICINAL_INDEX_R_TREE_CHANGE_WRITER_H

#include "index/r_tree/change/split.h"
#include "index/r_tree/memory_store.h"

// Either list of rectangles may be absent: entries are removed at `from` and added at `to`.
typedef struct r_batch {
    const uint64_t *ids;
    const vcn_rect *from, *to;
    size_t count;
} r_batch;

static inline uint64_t r_batch_id(const r_batch *batch, size_t item) {
    return batch->ids ? batch->ids[item] : item;
}

// `rects` is one of the batch's lists.
static inline void r_batch_entry(const r_batch *batch, const vcn_rect *rects, size_t item, size_t dimensions,
                                 r_word *row) {
    r_make_entry(&rects[item], r_batch_id(batch, item), dimensions, row);
}

static inline vcn_status r_fail_missing(vcn_error *error, const r_batch *batch, size_t item) {
    return vcni_fail(error, VCN_ERROR_ID, item,
                     "Entry %zu is not in the tree: nothing has the id %llu and that rectangle.", item,
                     (unsigned long long)r_batch_id(batch, item));
}

typedef struct r_writer {
    const r_layout *layout;
    const struct r_kernels *kernels;
    r_word *scratch; // For the rows of two pages.
    vcni_store *store;
    r_memory_store *memory; // NULL for a file.
    vcni_r_root root;
    uint64_t page_count; // At least as many as are in use.
    vcn_error *error;
} r_writer;

// One page on the way from the root to an entry. A path has a step for each level, the leaf first.
typedef struct r_step {
    r_page *page;
    uint32_t number;
    uint32_t slot; // The row that the path takes.
} r_step;

VCNI_ALWAYS_INLINE vcn_status r_fetch(const r_writer *writer, uint32_t number, size_t level,
                                      const r_page **page) {
    if (writer->memory) {
        *page = r_page_in_memory(writer->store->groups, writer->layout->page_size, number);
        return VCN_OK;
    }
    const uint8_t *bytes = NULL;
    vcn_status status = writer->store->calls->fetch(writer->store, number, &bytes, writer->error);
    *page = (const r_page *)bytes;
    return status != VCN_OK ? status : r_check_level(*page, number, level, writer->error);
}

// Makes the child at `parent` writable, or the root if that is NULL, and sets the page and number of `step`.
VCNI_ALWAYS_INLINE vcn_status r_edit(r_writer *writer, const r_step *parent, size_t level, r_step *step) {
    r_word *link = parent ? &parent->page->words[r_column(writer->layout, 1, R_LINK) + parent->slot] : NULL;
    step->number = link ? (uint32_t)link->bits : writer->root.page;
    if (writer->memory) {
        step->page = r_page_in_memory(writer->store->groups, writer->layout->page_size, step->number);
        if (writer->memory->keeps_journal && !vcni_r_memory_save(writer->memory, step->number))
            return vcni_fail_memory(writer->error);
        return VCN_OK;
    }
    uint8_t *bytes = NULL;
    vcn_status status = writer->store->calls->edit(writer->store, &step->number, &bytes, writer->error);
    if (status != VCN_OK)
        return status;
    step->page = (r_page *)bytes;
    if (link)
        link->bits = r_relink(link->bits, step->number);
    else
        writer->root.page = step->number;
    return r_check_level(step->page, step->number, level, writer->error);
}

static inline const r_step *r_parent(const r_writer *writer, const r_step *path, size_t level) {
    return level + 1 < writer->root.height ? &path[level + 1] : NULL;
}

static inline vcn_status r_settle(const r_writer *writer) {
    return writer->memory ? VCN_OK : writer->store->calls->settle(writer->store, writer->error);
}

// Makes a page of `rows`, and gives the row that stands for it.
vcn_status vcni_r_new_page(r_writer *writer, size_t level, const r_word *rows, size_t count, r_row *summary);
vcn_status vcni_r_free_page(r_writer *writer, uint32_t number);

vcn_status vcni_r_insert(r_writer *writer, const r_word *entry);

// Changes nothing if there is no such entry.
vcn_status vcni_r_remove(r_writer *writer, const r_word *entry, bool *is_found);

// Makes all removals and then all additions, each in spatial order. If an entry is missing, which may be one
// that the batch itself adds, this returns VCN_ERROR_ID with no message.
vcn_status vcni_r_change_sorted(r_writer *writer, const r_batch *batch);

// Applies a batch with `from` to `entries`, as if one item after the other.
vcn_status vcni_r_bulk_update(r_writer *writer, const r_batch *batch, r_rows *entries);

typedef enum r_packing {
    R_PACK_FULL,
    R_PACK_ROOMY,        // Pages can take some more.
    R_PACK_INTO_NEW_FILE // Full pages, after `begin_compaction`.
} r_packing;

// Builds the tree anew from its own entries, with the batch applied.
vcn_status vcni_r_pack(r_writer *writer, const r_batch *batch, r_packing way);

// Beyond this, a tree in memory is worth packing again with room left.
double vcni_r_most_pages_per_entry(const r_layout *layout);

#endif
