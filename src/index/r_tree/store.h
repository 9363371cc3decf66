// What the R-tree asks of the place that keeps its pages: memory (memory_store.c) or a file (file/).
//
// A store knows nothing of what a page holds. Pages are in the machine's byte order, so a store that saves
// them needs a little-endian machine. They start on a multiple of 8 bytes, and best on a cache line.
#ifndef VICINAL_INDEX_R_TREE_STORE_H
#define VICINAL_INDEX_R_TREE_STORE_H

#include <vicinal/index_r_tree.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/simd/dispatch.h"

enum {
    VCNI_STORE_BYTES = 24, // At the start of each page, for the store alone. The tree never looks at them.
    VCNI_MIN_PAGE_SIZE = 512,
    VCNI_MAX_PAGE_SIZE = 65536,
    VCNI_R_MAX_HEIGHT = 32
};

static inline bool vcni_is_page_size(size_t size) {
    return size >= VCNI_MIN_PAGE_SIZE && size <= VCNI_MAX_PAGE_SIZE && (size & (size - 1)) == 0;
}

// What a commit saves besides the pages. All zeros is an empty tree. The tree checks it before use.
typedef struct vcni_r_root {
    uint64_t entry_count;
    uint32_t page; // Page numbers are below UINT32_MAX.
    uint32_t height;
} vcni_r_root;

// One state of the store: a commit, or the changes since.
typedef struct vcni_store_state {
    vcni_r_root root;
    uint64_t page_count;      // All pages. It bounds the work of a query, so the file must be that long.
    uint64_t free_page_count; // Of those, the ones that later changes reuse.
    uint64_t version;         // Differs after a kept batch, a rollback, or a commit by someone else.
} vcni_store_state;

typedef struct vcni_store vcni_store;

// A store's own reader starts with this.
typedef struct vcni_store_reader {
    vcni_store *store;
    vcni_store_state state; // Set by `begin_read`.
    uint64_t pages_read;
} vcni_store_reader;

// The store in memory has only `destroy`, `commit` and `rollback`. The tree calls the rest of it directly.
typedef struct vcni_store_calls {
    void (*destroy)(vcni_store *store);

    // Reading. Readers work on many threads at once, but never during a batch, a commit or a rollback. They
    // see the batches that were kept.

    // `memory` outlives the reader. `cache_bytes` is not 0, but may be less than a page.
    vcn_status (*create_reader)(vcni_store *store, vcni_memory *memory, size_t cache_bytes,
                                vcni_store_reader **reader, vcn_error *error);
    void (*destroy_reader)(vcni_store_reader *reader);

    // These enclose a query or a hold, and do not nest. A `begin_read` that failed is not ended.
    vcn_status (*begin_read)(vcni_store_reader *reader, vcn_error *error);
    void (*end_read)(vcni_store_reader *reader);

    // `*page` is valid until the next call with this reader. `number` may be anything; one that is no page of
    // the tree is VCN_ERROR_FORMAT.
    vcn_status (*read)(vcni_store_reader *reader, uint32_t number, const uint8_t **page, vcn_error *error);

    // A check lies within a read. It calls `forget`, which empties the cache, and reads the whole tree. Then
    // `check` verifies the store's own pages, and that each other page is either free or in `used`. That is
    // a bitset of `page_count` bits, which `check` may write to.
    void (*forget)(vcni_store_reader *reader);
    vcn_status (*check)(vcni_store_reader *reader, uint64_t *used, vcn_error *error);

    // Changing. Each public call is one batch: `begin_batch`, the five calls below it, and then `keep_batch`
    // or `undo_batch`. A hostile file can make the tree name any number, or free a page twice; that may be
    // VCN_ERROR_FORMAT, but no crash.

    // Takes the writer's lock if need be, and gives the newest state. A store that is only for reading
    // refuses. If this fails, the batch is not ended.
    vcn_status (*begin_batch)(vcni_store *store, vcni_store_state *state, vcn_error *error);

    // Pages from these three stay where they are until `settle` or the end of the batch, even if they are
    // freed. `edit` may give the page a new number and a new place, and frees the old number if so. The tree
    // fills all of a page from `allocate`.
    vcn_status (*fetch)(vcni_store *store, uint32_t number, const uint8_t **page, vcn_error *error);
    vcn_status (*edit)(vcni_store *store, uint32_t *number, uint8_t **page, vcn_error *error);
    vcn_status (*allocate)(vcni_store *store, uint32_t *number, uint8_t **page, vcn_error *error);
    vcn_status (*release)(vcni_store *store, uint32_t number, vcn_error *error);

    // The tree holds no page now, so the store may write some out and drop them. Called after each entry, and
    // after each page that is packed or collected.
    vcn_status (*settle)(vcni_store *store, vcn_error *error);

    // Neither can fail. Undoing brings back the pages, the free pages and the root as they were at
    // `begin_batch`, and gives up the writer's lock if nothing else is waiting for a commit.
    void (*keep_batch)(vcni_store *store, const vcni_r_root *root);
    void (*undo_batch)(vcni_store *store);

    vcn_status (*commit)(vcni_store *store, vcn_error *error);
    vcn_status (*rollback)(vcni_store *store, vcn_error *error);

    // A compaction is a batch with no changes before it. The tree reads all entries and calls `restart`,
    // after which the store is empty and its commit replaces the file. `end_compaction` follows each
    // `begin_compaction` that succeeded, and drops what was not committed.
    vcn_status (*begin_compaction)(vcni_store *store, vcni_store_state *state, vcn_error *error);
    void (*restart)(vcni_store *store);
    void (*end_compaction)(vcni_store *store);
} vcni_store_calls;

// A store's own struct starts with this.
struct vcni_store {
    const vcni_store_calls *calls;
    vcni_memory memory;         // The tree allocates from it too.
    vcn_r_tree_options options; // With the dimensions, page size and instruction set in use; no allocator.
    uint8_t **groups;           // In memory, where the tree finds pages without a call. NULL for a file.
};

// Checks `options`, which may be NULL, and fills `store`. Dimensions and page size stay 0 if not given.
static inline vcn_status vcni_store_init(vcni_store *store, const vcni_store_calls *calls,
                                         const vcn_r_tree_options *options, vcn_error *error) {
    vcn_r_tree_options given = options ? *options : (vcn_r_tree_options){0};
    *store = (vcni_store){.calls = calls, .options = given};
    store->options.simd = vcn_simd_choose(given.simd);
    store->options.allocator = NULL;
    if (given.dimensions == 1 || given.dimensions > 3)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "An R-tree has 2 or 3 dimensions, not %u.",
                         given.dimensions);
    if (vcni_check_simd(given.simd, error))
        return VCN_ERROR_ARGUMENT;
    size_t size = given.page_size;
    if (size && !vcni_is_page_size(size))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The page size is %zu, but must be a power of two from %d to %d.", size,
                         VCNI_MIN_PAGE_SIZE, VCNI_MAX_PAGE_SIZE);
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_r_tree_options", error))
        return VCN_ERROR_ARGUMENT;
    return vcni_memory_init(&store->memory, given.allocator, error);
}

#endif
