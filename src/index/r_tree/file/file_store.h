// The store that keeps an R-tree in a file, and what its parts offer to each other.
//
// It is copy-on-write, by shadow paging: a change goes to a free page, and the header is switched last.
// Each batch copies the pages of earlier batches in the same way, so undoing it only forgets pages.
#ifndef VICINAL_INDEX_R_TREE_FILE_FILE_STORE_H
#define VICINAL_INDEX_R_TREE_FILE_FILE_STORE_H

#include "index/r_tree/file/table.h"

#define R_DRAFT_SUFFIX ".vcn-draft"

// What tests replace.
typedef struct r_file_settings {
    const vcni_file_system *system;
    size_t change_bytes; // The pages that a writer keeps in memory before it writes them out.
} r_file_settings;

typedef enum r_use {
    R_USE_FREE,     // May be allocated.
    R_USE_NEW,      // Allocated by this batch, so it is edited in place.
    R_USE_KEPT,     // Allocated by an earlier batch.
    R_USE_RELEASED, // Was kept, and is free if this batch is.
    R_USE_RETIRED   // Part of the last commit, and free after the next.
} r_use;

// A page whose entry the next commit changes. The links are indices of records.
typedef struct r_record {
    uint32_t number;
    uint32_t entry; // Once the page is written.
    uint32_t next_free, next_touched;
    r_use use, use_before_batch;
    bool is_touched;
} r_record;

// What undoing a batch brings back.
typedef struct r_extent {
    uint32_t page_count, free_page_count;
    uint32_t free_cursor; // The last commit's free pages below this one are taken.
} r_extent;

// All from the first change to the commit.
typedef struct r_changes {
    r_table table; // Of the last commit.
    r_cache pages;
    VCNI_ARRAY(r_record) records;
    vcni_map record_of;
    uint32_t first_free;
    uint32_t first_dropped; // Free, but the tree may still look at them.
    uint32_t first_touched; // By this batch.
    vcni_r_root root;
    r_extent extent, extent_before_batch;
    size_t records_before_batch;
    bool has_kept_batch;
    vcni_u32_array numbers; // Scratch.
    VCNI_ARRAY(uint8_t) run;
} r_changes;

typedef struct r_file_store {
    vcni_store base;
    r_file_settings settings;
    r_geometry geometry;
    bool is_writable;
    bool is_draft;    // Opened to create and not yet committed, or being compacted.
    bool is_changing; // The writer's lock is held, and `changes` is valid.
    bool has_failed;  // A commit lost its changes, and no rollback has followed.
    bool is_unsynced; // The last commit is in, but the system has not confirmed that it is on the disk.
    uint64_t version;
    r_disk file;  // Open only while changing, and for a draft only if there is a file to replace.
    r_disk draft; // Where a new tree grows until its first commit renames it.
    r_changes changes;
    char name[80];
    char path[VCNI_PATH_BYTES], draft_path[VCNI_PATH_BYTES + sizeof R_DRAFT_SUFFIX];
} r_file_store;

static inline r_file_store *r_file_store_of(vcni_store *store) {
    return (r_file_store *)store;
}

static inline uint64_t r_size_of_pages(const r_file_store *store, uint32_t count) {
    return (uint64_t)count * store->geometry.page_size;
}

static inline bool r_use_is_live(r_use use) {
    return use == R_USE_NEW || use == R_USE_KEPT;
}

static inline uint32_t r_record_entry(const r_record *record) {
    return r_use_is_live(record->use) ? record->entry : R_ENTRY_FREE;
}

static inline vcni_store_state r_changes_state(const r_file_store *store) {
    const r_changes *changes = &store->changes;
    return (vcni_store_state){changes->root, changes->extent.page_count, changes->extent.free_page_count,
                              store->version};
}

// open.c
vcn_status vcni_r_file_open(const r_file_settings *settings, const char *path, vcn_open_mode mode,
                            const vcn_r_tree_options *options, vcn_r_tree **tree, vcn_error *error);

// reader.c
// Also refuses a file whose dimensions or page size are no longer those of the store.
vcn_status vcni_r_file_read_headers(const r_file_store *store, const r_disk *disk, r_headers *headers,
                                    vcn_error *error);

vcn_status vcni_r_file_create_reader(vcni_store *store, vcni_memory *memory, size_t cache_bytes,
                                     vcni_store_reader **reader, vcn_error *error);
void vcni_r_file_destroy_reader(vcni_store_reader *base);
vcn_status vcni_r_file_begin_read(vcni_store_reader *base, vcn_error *error);
void vcni_r_file_end_read(vcni_store_reader *base);
vcn_status vcni_r_file_read(vcni_store_reader *base, uint32_t number, const uint8_t **page, vcn_error *error);
void vcni_r_file_forget(vcni_store_reader *base);
vcn_status vcni_r_file_check(vcni_store_reader *base, uint64_t *used, vcn_error *error);

// The entry of a page of the tree, with the store's changes applied. Any other page is damage.
vcn_status vcni_r_file_find_page(const r_file_store *store, r_table *table, uint32_t number, uint32_t *entry,
                                 vcn_error *error);

// Reads a page of the tree into `cache`, which does not hold it.
vcn_status vcni_r_file_load(const r_file_store *store, r_table *table, r_cache *cache, uint32_t number,
                            const uint8_t **page, vcn_error *error);

// batch.c
vcn_status vcni_r_file_begin_batch(vcni_store *base, vcni_store_state *state, vcn_error *error);
vcn_status vcni_r_file_fetch(vcni_store *base, uint32_t number, const uint8_t **page, vcn_error *error);
vcn_status vcni_r_file_edit(vcni_store *base, uint32_t *number, uint8_t **page, vcn_error *error);
vcn_status vcni_r_file_allocate(vcni_store *base, uint32_t *number, uint8_t **page, vcn_error *error);
vcn_status vcni_r_file_release(vcni_store *base, uint32_t number, vcn_error *error);
vcn_status vcni_r_file_settle(vcni_store *base, vcn_error *error);
void vcni_r_file_keep_batch(vcni_store *base, const vcni_r_root *root);
void vcni_r_file_undo_batch(vcni_store *base);

// changes.c

// Does nothing if they have begun.
vcn_status vcni_r_file_begin_changes(r_file_store *store, vcn_error *error);

// Locks the file that a draft will replace, if there is one.
vcn_status vcni_r_file_claim_old(r_file_store *store, vcn_error *error);

// Both give up the memory and the locks. Dropping also takes back what was written.
void vcni_r_file_end_changes(r_file_store *store);
void vcni_r_file_drop_changes(r_file_store *store);

vcn_status vcni_r_file_rollback(vcni_store *base, vcn_error *error);
vcn_status vcni_r_file_begin_compaction(vcni_store *base, vcni_store_state *state, vcn_error *error);
void vcni_r_file_restart(vcni_store *base);
void vcni_r_file_end_compaction(vcni_store *base);

// commit.c

vcn_status vcni_r_file_write_pages(r_file_store *store, vcn_error *error);
vcn_status vcni_r_file_commit(vcni_store *base, vcn_error *error);

#endif
