// Reads a tree's pages from its file. Each reader opens the file for itself, so its locks are its own and
// threads share nothing that changes. While the store has changes, the writer's lock keeps the file still,
// and readers look through those changes instead.
#include "base/bitset.h"
#include "base/numbers.h"
#include "index/r_tree/file/file_store.h"
#include "index/r_tree/page.h"

vcn_status vcni_r_file_read_headers(const r_file_store *store, const r_disk *disk, r_headers *headers,
                                    vcn_error *error) {
    vcn_status status = vcni_r_headers_read(disk, headers, error);
    const r_header *header = &headers->copies[headers->newest];
    if (status == VCN_OK && (header->dimensions != store->base.options.dimensions ||
                             header->page_size != store->base.options.page_size))
        return vcni_fail(error, VCN_ERROR_FILE, 0,
                         "The file \"%s\" now has other dimensions or another page size; open it again.",
                         disk->name);
    return status;
}

enum {
    LEAST_CACHED_PAGES = 8,
    BOOKKEEPING_BYTES = 64 // For each cached page, in the frames and the map.
};

typedef struct file_reader {
    vcni_store_reader base;
    r_disk disk;
    r_table table;
    uint64_t store_version; // With `table.header`, what the cached pages belong to.
    bool is_locked;
} file_reader;

static file_reader *reader_of(vcni_store_reader *base) {
    return (file_reader *)base;
}

vcn_status vcni_r_file_create_reader(vcni_store *store, vcni_memory *memory, size_t cache_bytes,
                                     vcni_store_reader **reader, vcn_error *error) {
    const r_file_store *owner = r_file_store_of(store);
    file_reader *made = vcni_allocate(memory, sizeof *made);
    if (!made)
        return vcni_fail_memory(error);
    size_t page_size = owner->geometry.page_size;
    size_t limit = vcni_max_size(cache_bytes / (page_size + BOOKKEEPING_BYTES), LEAST_CACHED_PAGES);
    *made = (file_reader){.base = {.store = store},
                          .disk = owner->file,
                          .table = {.geometry = &owner->geometry,
                                    .cache = {.memory = memory, .page_size = page_size, .limit = limit}}};
    made->disk.file = VCNI_NO_FILE;
    *reader = &made->base;
    return VCN_OK;
}

void vcni_r_file_destroy_reader(vcni_store_reader *base) {
    file_reader *reader = reader_of(base);
    vcni_r_disk_close(&reader->disk);
    vcni_r_cache_free(&reader->table.cache);
    vcni_release(reader->table.cache.memory, reader, sizeof *reader);
}

void vcni_r_file_forget(vcni_store_reader *base) {
    vcni_r_cache_clear(&reader_of(base)->table.cache);
}

void vcni_r_file_end_read(vcni_store_reader *base) {
    file_reader *reader = reader_of(base);
    if (reader->is_locked)
        vcni_r_disk_unlock(&reader->disk, R_LOCK_STATE);
    reader->is_locked = false;
}

static bool is_same_header(const r_header *a, const r_header *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

// A commit writes the first copy first, so one small read shows that there was none.
static vcn_status read_header(file_reader *reader, r_header *header, vcn_error *error) {
    const r_disk *disk = &reader->disk;
    size_t done = 0;
    if (reader->table.header.commit && !disk->system->read(disk->file, 0, header, sizeof *header, &done) &&
        done == sizeof *header && is_same_header(header, &reader->table.header))
        return VCN_OK;
    r_headers headers;
    vcn_status status = vcni_r_file_read_headers(r_file_store_of(reader->base.store), disk, &headers, error);
    *header = headers.copies[headers.newest];
    return status;
}

static vcn_status lock_and_read_header(file_reader *reader, r_header *header, vcn_error *error) {
    vcn_status status = vcni_r_disk_enter(&reader->disk, VCNI_ACCESS_READ, error);
    if (status != VCN_OK)
        return status;
    reader->is_locked = true;
    status = read_header(reader, header, error);
    if (status != VCN_OK)
        vcni_r_file_end_read(&reader->base);
    return status;
}

vcn_status vcni_r_file_begin_read(vcni_store_reader *base, vcn_error *error) {
    file_reader *reader = reader_of(base);
    const r_file_store *store = r_file_store_of(base->store);
    reader->table.disk = store->is_changing ? store->changes.table.disk : &reader->disk;
    r_header header;
    if (store->is_changing) {
        header = store->changes.table.header;
    } else if (store->is_draft) {
        header = vcni_r_header_empty(&store->geometry, store->base.options.dimensions);
    } else {
        vcn_status status = lock_and_read_header(reader, &header, error);
        if (status != VCN_OK)
            return status;
    }
    uint64_t version = base->state.version;
    if (reader->store_version != store->version || !is_same_header(&header, &reader->table.header)) {
        vcni_r_file_forget(base);
        reader->store_version = store->version;
        reader->table.header = header;
        version++;
    }
    base->state = store->is_changing
                      ? r_changes_state(store)
                      : (vcni_store_state){header.root, header.page_count, header.free_page_count, 0};
    base->state.version = version;
    return VCN_OK;
}

static vcn_status find_entry(const r_file_store *store, r_table *table, uint32_t number, uint32_t *entry,
                             vcn_error *error) {
    uint32_t record = store->is_changing ? vcni_map_get(&store->changes.record_of, number) : VCNI_NONE;
    if (record == VCNI_NONE)
        return vcni_r_table_find(table, number, entry, error);
    *entry = r_record_entry(&store->changes.records.items[record]);
    return VCN_OK;
}

static bool is_in_use(uint32_t entry) {
    return (entry & (R_ENTRY_TAGGED | R_ENTRY_FLAGS)) == R_ENTRY_TAGGED;
}

vcn_status vcni_r_file_find_page(const r_file_store *store, r_table *table, uint32_t number, uint32_t *entry,
                                 vcn_error *error) {
    vcn_status status = find_entry(store, table, number, entry, error);
    if (status == VCN_OK && (!is_in_use(*entry) || vcni_r_is_reserved(&store->geometry, number)))
        return r_disk_damage(table->disk, number, "is linked to, but is no page of the tree", error);
    return status;
}

vcn_status vcni_r_file_load(const r_file_store *store, r_table *table, r_cache *cache, uint32_t number,
                            const uint8_t **page, vcn_error *error) {
    uint32_t entry;
    vcn_status status = vcni_r_file_find_page(store, table, number, &entry, error);
    if (status != VCN_OK)
        return status;
    r_frame *frame = vcni_r_cache_add(cache, number);
    if (!frame)
        return vcni_fail_memory(error);
    *page = frame->bytes;
    table->pages_read++;
    status = vcni_r_page_load(table->disk, &store->geometry, number, entry, frame->bytes, error);
    if (status == VCN_OK && vcni_r_page_validate(&store->base, number, frame->bytes, NULL) != VCN_OK)
        status = r_disk_damage(table->disk, number, "holds an invalid count, level or rectangle", error);
    if (status != VCN_OK)
        vcni_r_cache_remove(cache, number);
    return status;
}

vcn_status vcni_r_file_read(vcni_store_reader *base, uint32_t number, const uint8_t **page,
                            vcn_error *error) {
    r_table *table = &reader_of(base)->table;
    r_frame *frame = r_cache_find(&table->cache, number);
    if (frame && !frame->is_table) {
        frame->is_recent = true;
        *page = frame->bytes;
        return VCN_OK;
    }
    const r_file_store *store = r_file_store_of(base->store);
    frame = store->is_changing ? r_cache_find(&store->changes.pages, number) : NULL;
    if (frame && frame->is_dirty) {
        *page = frame->bytes;
        return VCN_OK;
    }
    vcn_status status = vcni_r_file_load(store, table, &table->cache, number, page, error);
    base->pages_read = table->pages_read;
    return status;
}

static vcn_status check_headers(const r_file_store *store, const r_disk *disk, vcn_error *error) {
    r_headers headers;
    vcn_status status = vcni_r_file_read_headers(store, disk, &headers, error);
    for (size_t i = 0; i < 2 && status == VCN_OK; i++)
        if (!vcni_r_header_is_valid(&headers.copies[i]))
            status = r_disk_damage(disk, i * R_HEADER_SPACING / store->geometry.page_size,
                                   "has an invalid header, which the next change restores", error);
    return status;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the store's interface lets it write.
vcn_status vcni_r_file_check(vcni_store_reader *base, uint64_t *used, vcn_error *error) {
    const r_file_store *store = r_file_store_of(base->store);
    r_table *table = &reader_of(base)->table;
    vcn_status status = store->is_draft ? VCN_OK : check_headers(store, table->disk, error);
    uint64_t free_count = 0;
    for (uint32_t number = 0; number < base->state.page_count && status == VCN_OK; number++) {
        uint32_t entry = 0;
        status = find_entry(store, table, number, &entry, error);
        free_count += entry == R_ENTRY_FREE;
        uint32_t idle_entry = vcni_r_is_reserved(&store->geometry, number) ? 0 : R_ENTRY_FREE;
        if (status == VCN_OK && (vcni_bit(used, number) ? !is_in_use(entry) : entry != idle_entry))
            status = r_disk_damage(table->disk, number, "is not used as the page table says", error);
    }
    if (status == VCN_OK)
        status = vcni_r_table_check(table, error);
    base->pages_read = table->pages_read;
    if (status == VCN_OK && free_count != base->state.free_page_count)
        return r_disk_damage(table->disk, 0, "has a wrong count of free pages", error);
    return status;
}
