// Takes the writer's lock at a store's first change, and gives it up when the changes end or are dropped.
#include <string.h>

#include "index/r_tree/file/file_store.h"

enum { CACHED_TABLE_PAGES = 64 };

vcn_status vcni_r_file_claim_old(r_file_store *store, vcn_error *error) {
    vcni_file_info info;
    if (store->settings.system->describe_path(store->path, &info) == VCNI_FILE_MISSING)
        return VCN_OK;
    vcn_status status = vcni_r_disk_enter(&store->file, VCNI_ACCESS_WRITE, error);
    if (status == VCN_OK)
        status = vcni_r_headers_allow_replacing(&store->file, error);
    if (status != VCN_OK)
        return status;
    int code = store->settings.system->copy_permissions(store->file.file, store->draft.file);
    if (code == VCNI_FILE_NOT_OWNED)
        return vcni_fail(
            error, VCN_ERROR_FILE, 0,
            "Cannot replace \"%s\" and keep its owner and group; do it as its owner, or delete it first.",
            store->name);
    return vcni_r_disk_status(&store->file, code, "copy the permissions of", error);
}

// A build that was killed leaves a draft, which starts with a header or with the zeros where that would go.
static vcn_status empty_draft(const r_file_store *store, const r_header *header, vcn_error *error) {
    const r_disk *draft = &store->draft;
    uint64_t start = 0;
    size_t done = 0;
    int code = draft->system->read(draft->file, 0, &start, sizeof start, &done);
    if (code || !done)
        return vcni_r_disk_status(draft, code, "read the draft of", error);
    if (start && memcmp(&start, header->magic, sizeof start) != 0)
        return vcni_fail(error, VCN_ERROR_FORMAT, 0,
                         "The file \"%s" R_DRAFT_SUFFIX "\" is in the way, and is no R-tree.", store->name);
    return r_disk_resize(draft, 0, error);
}

// The draft is always locked before the file, so two builds cannot wait for each other.
static vcn_status begin_draft(r_file_store *store, r_header *header, vcn_error *error) {
    *header = vcni_r_header_empty(&store->geometry, store->base.options.dimensions);
    vcn_status status = vcni_r_disk_enter(&store->draft, VCNI_ACCESS_CREATE, error);
    if (status != VCN_OK)
        return status;
    status = empty_draft(store, header, error);
    if (status != VCN_OK)
        return status;
    status = vcni_r_file_claim_old(store, error);
    if (status != VCN_OK)
        store->settings.system->remove(store->draft_path);
    return status;
}

// The gate is held for one try to rename the draft, which fails now that the file is open here.
static void await_rename(const r_file_store *store) {
    const vcni_file_system *system = store->settings.system;
    vcni_file draft = VCNI_NO_FILE;
    if (system->open(store->draft_path, VCNI_ACCESS_READ, &draft))
        return;
    while (system->probe(draft, R_LOCK_GATE) == VCNI_FILE_BUSY)
        system->sleep_a_millisecond();
    system->close(draft);
}

static vcn_status begin_in_place(r_file_store *store, r_header *header, vcn_error *error) {
    r_headers headers;
    vcn_status status = vcni_r_disk_enter(&store->file, VCNI_ACCESS_WRITE, error);
    if (status == VCN_OK)
        status = vcni_r_file_read_headers(store, &store->file, &headers, error);
    if (status != VCN_OK)
        return status;
    await_rename(store);
    *header = headers.copies[headers.newest];
    if (memcmp(&headers.copies[0], &headers.copies[1], sizeof *header) == 0)
        return VCN_OK;
    // The other copy is invalid, or names pages that are about to be reused.
    return vcni_r_headers_write(&store->file, header, headers.newest, error);
}

static vcn_status check_may_change(const r_file_store *store, vcn_error *error) {
    if (!store->is_writable)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The R-tree file \"%s\" is open only for reading.",
                         store->name);
    if (store->has_failed)
        return vcni_fail(error, VCN_ERROR_FILE, 0,
                         "A commit to \"%s\" failed and its changes are not in; roll back to go on.",
                         store->name);
    return VCN_OK;
}

static void unlock(r_file_store *store) {
    vcni_r_disk_close(&store->file);
    vcni_r_disk_close(&store->draft);
}

static void init_changes(r_file_store *store, r_header header) {
    r_cache cache = {.memory = &store->base.memory, .page_size = header.page_size, .limit = SIZE_MAX};
    store->changes = (r_changes){
        .table = {store->is_draft ? &store->draft : &store->file, &store->geometry, header, cache, 0},
        .pages = cache,
        .first_free = VCNI_NONE,
        .first_dropped = VCNI_NONE,
        .first_touched = VCNI_NONE,
        .root = header.root,
        .extent = {header.page_count, header.free_page_count, 0}};
    store->changes.table.cache.limit = CACHED_TABLE_PAGES;
    store->is_changing = true;
}

static void free_changes(r_file_store *store) {
    r_changes *changes = &store->changes;
    vcni_memory *memory = &store->base.memory;
    vcni_r_cache_free(&changes->table.cache);
    vcni_r_cache_free(&changes->pages);
    VCNI_FREE(memory, &changes->records);
    VCNI_FREE(memory, &changes->record_of.entries);
    VCNI_FREE(memory, &changes->numbers);
    VCNI_FREE(memory, &changes->run);
}

vcn_status vcni_r_file_begin_changes(r_file_store *store, vcn_error *error) {
    vcn_status status = check_may_change(store, error);
    if (status != VCN_OK || store->is_changing)
        return status;
    r_header header;
    status = store->is_draft ? begin_draft(store, &header, error) : begin_in_place(store, &header, error);
    if (status == VCN_OK)
        init_changes(store, header);
    else
        unlock(store);
    return status;
}

void vcni_r_file_end_changes(r_file_store *store) {
    free_changes(store);
    store->version += store->changes.has_kept_batch;
    store->is_changing = false;
    unlock(store);
}

// Failing to give space back harms nothing, and the next commit or build does it.
void vcni_r_file_drop_changes(r_file_store *store) {
    if (!store->is_changing)
        return;
    uint64_t size = r_size_of_pages(store, store->changes.table.header.page_count);
    vcni_file_info info;
    if (store->is_draft)
        store->settings.system->remove(store->draft_path);
    else if (!store->settings.system->describe(store->file.file, &info) && info.size > size)
        r_disk_resize(&store->file, size, NULL);
    vcni_r_file_end_changes(store);
}

vcn_status vcni_r_file_rollback(vcni_store *base, vcn_error *error) {
    (void)error;
    r_file_store_of(base)->has_failed = false;
    vcni_r_file_drop_changes(r_file_store_of(base));
    return VCN_OK;
}

vcn_status vcni_r_file_begin_compaction(vcni_store *base, vcni_store_state *state, vcn_error *error) {
    r_file_store *store = r_file_store_of(base);
    vcn_status status = check_may_change(store, error);
    if (status != VCN_OK)
        return status;
    // With changes the file is locked already, and the draft must be locked first.
    if (store->is_changing || store->is_draft)
        return vcni_fail(
            error, VCN_ERROR_ARGUMENT, 0,
            "The R-tree file \"%s\" has changes that are not committed; commit before compacting.",
            store->name);
    r_header header;
    status = begin_draft(store, &header, error);
    if (status == VCN_OK) {
        status = begin_in_place(store, &header, error);
        if (status != VCN_OK)
            store->settings.system->remove(store->draft_path);
    }
    if (status != VCN_OK) {
        unlock(store);
        return status;
    }
    init_changes(store, header);
    *state = r_changes_state(store);
    return VCN_OK;
}

void vcni_r_file_restart(vcni_store *base) {
    r_file_store *store = r_file_store_of(base);
    free_changes(store);
    store->is_draft = true;
    init_changes(store, vcni_r_header_empty(&store->geometry, base->options.dimensions));
}

void vcni_r_file_end_compaction(vcni_store *base) {
    r_file_store *store = r_file_store_of(base);
    store->is_draft = true; // All that was written is in the draft.
    vcni_r_file_drop_changes(store);
    store->is_draft = store->has_failed = false;
}
