// Writes and commits a store's changes.
//
// A commit syncs its pages before a header names them. It then writes both copies of the header in turn: if
// one is torn the other is whole, and if one is damaged later the other holds the same commit.
//
// The changes are in from the moment that the first copy is written, or a draft is renamed. No failure after
// that is reported as if they were not.
#include "base/numbers.h"
#include "base/sort.h"
#include "index/r_tree/file/file_store.h"

// The most in one write: few calls, and still within the processor's cache.
enum { RUN_BYTES = 256 << 10 };

static r_record *record_of(const r_changes *changes, uint32_t number) {
    return &changes->records.items[vcni_map_get(&changes->record_of, number)];
}

static vcn_status write_run(r_file_store *store, const uint32_t *numbers, size_t count, vcn_error *error) {
    r_changes *changes = &store->changes;
    size_t page_size = store->geometry.page_size;
    if (!VCNI_RESERVE(&store->base.memory, &changes->run, count * page_size))
        return vcni_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        uint8_t *page = changes->run.items + i * page_size;
        memcpy(page, r_cache_find(&changes->pages, numbers[i])->bytes, page_size);
        r_page_start start = {.commit = changes->table.header.commit + 1, .number = numbers[i]};
        record_of(changes, numbers[i])->entry = vcni_r_page_seal(&store->geometry, page, start);
    }
    vcn_status status = r_disk_write(changes->table.disk, r_size_of_pages(store, numbers[0]),
                                     changes->run.items, count * page_size, error);
    for (size_t i = 0; i < count && status == VCN_OK; i++)
        r_cache_find(&changes->pages, numbers[i])->is_dirty = false;
    return status;
}

vcn_status vcni_r_file_write_pages(r_file_store *store, vcn_error *error) {
    const r_cache *pages = &store->changes.pages;
    if (!VCNI_RESERVE(&store->base.memory, &store->changes.numbers, pages->places.count + 1))
        return vcni_fail_memory(error);
    uint32_t *numbers = store->changes.numbers.items;
    size_t count = 0;
    for (size_t i = 0; i < pages->places.count; i++)
        if (pages->frames.items[i].is_dirty)
            numbers[count++] = pages->frames.items[i].number;
    vcni_sort_ids(numbers, count);
    vcn_status status = VCN_OK;
    for (size_t first = 0, end = 0; first < count && status == VCN_OK; first = end) {
        size_t limit = vcni_min_size(count, first + RUN_BYTES / pages->page_size);
        for (end = first + 1; end < limit && numbers[end] == numbers[end - 1] + 1;)
            end++;
        status = write_run(store, numbers + first, end - first, error);
    }
    return status;
}

static vcn_status write_table(r_file_store *store, r_header *next, vcn_error *error) {
    r_changes *changes = &store->changes;
    size_t count = changes->records.count;
    if (!VCNI_RESERVE(&store->base.memory, &changes->numbers, 2 * count + 1))
        return vcni_fail_memory(error);
    uint32_t *numbers = changes->numbers.items;
    uint32_t *entries = numbers + count;
    for (size_t i = 0; i < count; i++)
        numbers[i] = changes->records.items[i].number;
    vcni_sort_ids(numbers, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = r_record_entry(record_of(changes, numbers[i]));
    return vcni_r_table_write(&changes->table, (r_table_edits){numbers, entries, count}, next, error);
}

// Writes all that no reader can see yet. After a failure it can be tried again.
static vcn_status write_unseen(r_file_store *store, r_header *next, vcn_error *error) {
    const r_changes *changes = &store->changes;
    const r_disk *disk = changes->table.disk;
    *next = changes->table.header;
    next->commit++;
    next->root = changes->root;
    next->page_count = changes->extent.page_count;
    next->free_page_count = changes->extent.free_page_count;
    vcn_status status = vcni_r_file_write_pages(store, error);
    if (status == VCN_OK)
        status = write_table(store, next, error);
    vcni_r_header_seal(next);
    for (size_t i = 0; i < 2 && store->is_draft && status == VCN_OK; i++)
        status = r_disk_write(disk, i * R_HEADER_SPACING, next, sizeof *next, error);
    return status != VCN_OK ? status : r_disk_resize(disk, r_size_of_pages(store, next->page_count), error);
}

static vcn_status rename_draft(r_file_store *store, vcn_error *error) {
    const vcni_file_system *system = store->settings.system;
    int code = system->rename(store->draft_path, store->path);
    if (code == VCNI_FILE_BUSY) {
        // Where an open file cannot be replaced, that rule does the work of the locks. The draft's gate keeps
        // a writer from committing in between, which a compaction would lose.
        code = system->lock(store->draft.file, R_LOCK_GATE, VCNI_EXCLUSIVE, true);
        if (!code) {
            vcni_r_disk_close(&store->file);
            code = system->rename(store->draft_path, store->path);
            vcni_r_disk_unlock(&store->draft, R_LOCK_GATE);
        }
    }
    if (code == VCNI_FILE_BUSY)
        return vcni_fail(error, VCN_ERROR_BUSY, 0, "Cannot replace \"%s\" while another has it open.",
                         store->name);
    store->is_draft = code != 0;
    return vcni_r_disk_status(&store->file, code, "replace", error);
}

static vcn_status fail_unsynced(const r_file_store *store, int code, vcn_error *error) {
    char cause[64] = "It failed";
    if (code > 0)
        store->settings.system->explain(code, cause, sizeof cause);
    return vcni_fail(
        error, VCN_ERROR_UNSYNCED, 0,
        "The change is in, so do not repeat it, but may not be on the disk. Cannot sync \"%s\": %s.",
        store->name, cause);
}

static vcn_status sync_folder(const r_file_store *store, vcn_error *error) {
    int code = store->settings.system->sync_folder_of(store->path);
    return code ? fail_unsynced(store, code, error) : VCN_OK;
}

static int write_header(const r_disk *disk, size_t copy, const r_header *header) {
    return disk->system->write(disk->file, copy * R_HEADER_SPACING, header, sizeof *header);
}

static int write_and_sync_header(const r_disk *disk, size_t copy, const r_header *header) {
    int code = write_header(disk, copy, header);
    return code ? code : disk->system->sync(disk->file);
}

static bool holds_header(const r_disk *disk, const r_header *header) {
    r_header found;
    size_t done = 0;
    return !disk->system->read(disk->file, 0, &found, sizeof found, &done) && done == sizeof found &&
           memcmp(&found, header, sizeof found) == 0;
}

static vcn_status switch_headers(const r_file_store *store, const r_header *next, vcn_error *error) {
    const r_disk *disk = &store->file;
    int code = write_header(disk, 0, next);
    if (code && !holds_header(disk, next))
        return vcni_r_disk_status(disk, code, "write", error);
    // A second sync alone could succeed with nothing written.
    if (code || disk->system->sync(disk->file))
        code = write_and_sync_header(disk, 0, next);
    if (code)
        return fail_unsynced(store, code, error);
    // The commit is durable. If the copies only seemed equal, the next writer would not mend the second.
    if (write_and_sync_header(disk, 1, next))
        (void)write_header(disk, 1, &store->changes.table.header);
    return VCN_OK;
}

static vcn_status exclude_readers(r_file_store *store, vcn_error *error) {
    // Something else may have come to the path since the first change.
    vcn_status status = store->is_draft ? vcni_r_file_claim_old(store, error) : VCN_OK;
    if (status == VCN_OK && store->file.file != VCNI_NO_FILE)
        status = vcni_r_disk_exclude_readers(&store->file, error);
    return status;
}

static vcn_status commit_changes(r_file_store *store, vcn_error *error) {
    r_header next;
    vcn_status status = vcni_r_file_begin_changes(store, error);
    if (status == VCN_OK)
        status = write_unseen(store, &next, error);
    if (status != VCN_OK)
        return status;
    bool syncs_folder = store->is_draft || store->is_unsynced;
    // A sync that fails may have discarded pages, and a second try would not say so.
    status = r_disk_sync(store->changes.table.disk, error);
    if (status == VCN_OK) {
        vcn_status lock_status = exclude_readers(store, error);
        if (lock_status != VCN_OK)
            return lock_status;
        status = store->is_draft ? rename_draft(store, error) : switch_headers(store, &next, error);
        if (status == VCN_ERROR_BUSY && store->is_draft)
            return status;
    }
    if (status == VCN_OK && syncs_folder)
        status = sync_folder(store, error);
    store->has_failed = status != VCN_OK && status != VCN_ERROR_UNSYNCED;
    if (!store->has_failed)
        store->is_unsynced = status != VCN_OK;
    if (store->is_draft)
        vcni_r_file_drop_changes(store);
    else
        vcni_r_file_end_changes(store);
    return status;
}

vcn_status vcni_r_file_commit(vcni_store *base, vcn_error *error) {
    r_file_store *store = r_file_store_of(base);
    if (store->is_changing || store->is_draft || store->has_failed)
        return commit_changes(store, error);
    // A commit of nothing makes the last one durable.
    if (!store->is_unsynced || commit_changes(store, NULL) == VCN_OK)
        return VCN_OK;
    vcni_r_file_rollback(base, NULL);
    return fail_unsynced(store, 0, error);
}
