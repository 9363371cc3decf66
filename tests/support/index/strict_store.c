// A page store for an R-tree that takes every liberty which src/index/r_tree/store.h allows.
#include "support/index/strict_store.h"

#include <stdlib.h>

#include "base/bitset.h"
#include "index/r_tree/tree.h"
#include "support/test.h"

typedef struct strict_reader {
    vcni_store_reader base;
    uint8_t *page;
    bool is_reading;
} strict_reader;

static void drop_pages_from(strict_store *store, uint64_t first) {
    for (uint64_t number = first; number < store->state.page_count; number++)
        free(store->pages[number].page);
}

static void destroy(vcni_store *base) {
    strict_store *store = (strict_store *)base;
    require(base->memory.bytes == 0);
    drop_pages_from(store, 0);
    free(store->pages);
    free(store);
}

static vcn_status count_call(vcni_store *base, vcn_error *error) {
    strict_store *store = (strict_store *)base;
    return ++store->call_count == store->failing_call ? vcni_fail(error, VCN_ERROR_FILE, 0, "As planned.")
                                                      : VCN_OK;
}

static vcn_status fetch(vcni_store *base, uint32_t number, const uint8_t **page, vcn_error *error) {
    strict_store *store = (strict_store *)base;
    if (number >= store->state.page_count || !store->pages[number].is_used)
        return r_fail_page(error, number, "is not in use");
    *page = (const uint8_t *)store->pages[number].page;
    if (store->validates && vcni_r_page_validate(base, number, *page, error))
        return VCN_ERROR_FORMAT;
    return count_call(base, error);
}

static vcn_status create_reader(vcni_store *store, vcni_memory *memory, size_t cache_bytes,
                                vcni_store_reader **reader, vcn_error *error) {
    (void)memory;
    (void)cache_bytes;
    (void)error;
    strict_reader *created = allocate_array(1, sizeof *created);
    *created = (strict_reader){.base.store = store, .page = allocate_array(1, store->options.page_size)};
    *reader = &created->base;
    return VCN_OK;
}

static void destroy_reader(vcni_store_reader *base) {
    strict_reader *reader = (strict_reader *)base;
    require(!reader->is_reading);
    free(reader->page);
    free(reader);
}

static vcn_status begin_read(vcni_store_reader *base, vcn_error *error) {
    strict_reader *reader = (strict_reader *)base;
    require(!reader->is_reading);
    base->state = ((const strict_store *)base->store)->state;
    vcn_status status = count_call(base->store, error);
    reader->is_reading = status == VCN_OK;
    return status;
}

static void require_reading(vcni_store_reader *reader) {
    require(((const strict_reader *)reader)->is_reading);
}

static void end_read(vcni_store_reader *reader) {
    require_reading(reader);
    ((strict_reader *)reader)->is_reading = false;
}

static vcn_status read_page(vcni_store_reader *reader, uint32_t number, const uint8_t **page,
                            vcn_error *error) {
    require_reading(reader);
    vcn_status status = fetch(reader->store, number, page, error);
    if (status == VCN_OK)
        *page = memcpy(((strict_reader *)reader)->page, *page, reader->store->options.page_size);
    return status;
}

static vcn_status check(vcni_store_reader *reader, uint64_t *used, vcn_error *error) {
    const strict_store *store = (const strict_store *)reader->store;
    for (uint32_t number = 0; number < store->state.page_count; number++) {
        if (!store->pages[number].is_used)
            continue;
        if (!vcni_bit(used, number))
            return r_fail_page(error, number, "is lost");
        vcni_bit_clear(used, number);
    }
    return VCN_OK;
}

static vcn_status begin_batch(vcni_store *base, vcni_store_state *state, vcn_error *error) {
    strict_store *store = (strict_store *)base;
    *state = store->old_state = store->state;
    store->batch_number++;
    return count_call(base, error);
}

static vcn_status allocate(vcni_store *base, uint32_t *number, uint8_t **page, vcn_error *error) {
    strict_store *store = (strict_store *)base;
    *number = (uint32_t)store->state.page_count++;
    if (*number % 256 == 0)
        store->pages = resize_array(store->pages, *number + 256, sizeof *store->pages);
    *page = allocate_array(1, base->options.page_size);
    store->pages[*number] = (stored_page){(r_page *)*page, true, 0};
    return count_call(base, error);
}

static vcn_status release(vcni_store *base, uint32_t number, vcn_error *error) {
    strict_store *store = (strict_store *)base;
    if (number >= store->state.page_count || !store->pages[number].is_used)
        return r_fail_page(error, number, "is freed twice");
    store->pages[number].is_used = false;
    store->pages[number].freed_in_batch = store->batch_number;
    return count_call(base, error);
}

static vcn_status edit(vcni_store *base, uint32_t *number, uint8_t **page, vcn_error *error) {
    strict_store *store = (strict_store *)base;
    const uint8_t *old = NULL;
    vcn_status status = fetch(base, *number, &old, error);
    if (status != VCN_OK)
        return status;
    *page = (uint8_t *)store->pages[*number].page;
    if (*number >= store->old_state.page_count)
        return VCN_OK;
    status = release(base, *number, error);
    if (status == VCN_OK)
        status = allocate(base, number, page, error);
    if (status == VCN_OK)
        memcpy(*page, old, base->options.page_size);
    return status;
}

static void keep_batch(vcni_store *base, const vcni_r_root *root) {
    strict_store *store = (strict_store *)base;
    store->state.root = *root;
    store->state.version++;
}

static void undo_batch(vcni_store *base) {
    strict_store *store = (strict_store *)base;
    drop_pages_from(store, store->old_state.page_count);
    store->state = store->old_state;
    for (uint64_t number = 0; number < store->state.page_count; number++)
        store->pages[number].is_used |= store->pages[number].freed_in_batch == store->batch_number;
}

vcn_r_tree *strict_tree_create(vcn_r_tree_options options, strict_store **store) {
    static const vcni_store_calls calls = {
        .destroy = destroy,
        .create_reader = create_reader,
        .destroy_reader = destroy_reader,
        .begin_read = begin_read,
        .end_read = end_read,
        .read = read_page,
        .forget = require_reading,
        .check = check,
        .begin_batch = begin_batch,
        .fetch = fetch,
        .edit = edit,
        .allocate = allocate,
        .release = release,
        .settle = count_call,
        .keep_batch = keep_batch,
        .undo_batch = undo_batch,
        .commit = count_call,
        .rollback = count_call,
    };
    *store = allocate_array(1, sizeof **store);
    vcn_r_tree *tree = NULL;
    require_ok(vcni_store_init(&(*store)->base, &calls, &options, NULL));
    require_ok(vcni_r_tree_adopt(&(*store)->base, &tree, NULL));
    return tree;
}
