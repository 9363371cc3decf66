// Applies many removals or moves to a list of all entries, in time that grows with the two and no faster.
//
// A hash table has a counter for each different entry that the batch removes. The list's copies of those
// entries go into the counters, the batch then plays on the counters in its own order, and what they still
// hold returns to the list.
#include "index/r_tree/change/writer.h"

// Entries are looked up in groups, so that their waits for memory overlap.
enum { GROUP = 32 };

typedef struct counter {
    uint32_t item; // The first of the batch that names this entry, or VCNI_NONE.
    uint32_t hash;
    uint32_t copies;
} counter;

typedef struct counter_table {
    const r_batch *batch;
    size_t dimensions, row_bytes;
    counter *counters;
    size_t size;
    uint32_t *places; // The counter of each item.
} counter_table;

static r_row entry_of(const counter_table *table, const counter *place) {
    r_row row;
    r_batch_entry(table->batch, table->batch->from, place->item, table->dimensions, row.words);
    return row;
}

// A file from elsewhere may hold -0, which equals 0.
static uint64_t hash_of(const counter_table *table, const r_word *entry) {
    uint64_t hash = vcni_mix(entry[2 * table->dimensions].bits);
    for (size_t column = 0; column < 2 * table->dimensions; column++)
        hash = vcni_hash_word(hash, vcni_double_bits(entry[column].real + 0.0));
    return hash;
}

static bool counts(const counter_table *table, const counter *place, const r_word *entry) {
    r_row named = entry_of(table, place);
    bool is_equal = named.words[2 * table->dimensions].bits == entry[2 * table->dimensions].bits;
    for (size_t column = 0; column < 2 * table->dimensions; column++)
        is_equal &= named.words[column].real == entry[column].real;
    return is_equal;
}

// The first counter from `at` on that is unused or has this hash.
static counter *probe(const counter_table *table, counter *at, uint64_t hash) {
    for (;; at++) {
        at = at < table->counters + table->size ? at : table->counters;
        if (at->item == VCNI_NONE || at->hash == (uint32_t)hash)
            return at;
    }
}

static counter *home_of(const counter_table *table, uint64_t hash) {
    return &table->counters[(hash >> 32) * table->size >> 32];
}

// The entry's counter, or else the unused one that it would get.
static counter *find(const counter_table *table, const r_word *entry, uint64_t hash) {
    counter *place = probe(table, home_of(table, hash), hash);
    while (place->item != VCNI_NONE && !counts(table, place, entry))
        place = probe(table, place + 1, hash);
    return place;
}

typedef struct entry_group {
    r_row rows[GROUP];
    uint64_t hashes[GROUP];
    size_t count;
} entry_group;

static void hash_and_fetch(const counter_table *table, entry_group *group) {
    for (size_t i = 0; i < group->count; i++) {
        group->hashes[i] = hash_of(table, group->rows[i].words);
        vcni_prefetch(home_of(table, group->hashes[i]));
    }
    for (size_t i = 0; i < group->count; i++) {
        uint32_t item = probe(table, home_of(table, group->hashes[i]), group->hashes[i])->item;
        if (item == VCNI_NONE)
            continue;
        vcni_prefetch(&table->batch->from[item]);
        vcni_prefetch(&table->batch->from[item].max[2]);
        if (table->batch->ids)
            vcni_prefetch(&table->batch->ids[item]);
    }
}

static void load_items(const counter_table *table, const vcn_rect *rects, size_t first, entry_group *group) {
    group->count = vcni_min_size(table->batch->count - first, GROUP);
    for (size_t i = 0; i < group->count; i++)
        r_batch_entry(table->batch, rects, first + i, table->dimensions, group->rows[i].words);
    hash_and_fetch(table, group);
}

static void append(const counter_table *table, r_rows *entries, const r_row *entry) {
    memcpy(entries->words + entries->count++ * entries->column_count, entry, table->row_bytes);
}

static void put(const counter_table *table, r_rows *entries, const entry_group *group, size_t i) {
    counter *place = find(table, group->rows[i].words, group->hashes[i]);
    if (place->item == VCNI_NONE)
        append(table, entries, &group->rows[i]);
    else
        place->copies++;
}

static void make_counters(const counter_table *table) {
    for (size_t i = 0; i < table->size; i++)
        table->counters[i] = (counter){.item = VCNI_NONE};
    entry_group group = {0};
    for (size_t first = 0; first < table->batch->count; first += GROUP) {
        load_items(table, table->batch->from, first, &group);
        for (size_t i = 0; i < group.count; i++) {
            counter *place = find(table, group.rows[i].words, group.hashes[i]);
            if (place->item == VCNI_NONE)
                *place = (counter){(uint32_t)(first + i), (uint32_t)group.hashes[i], 0};
            table->places[first + i] = (uint32_t)(place - table->counters);
        }
    }
}

static void take_from_list(const counter_table *table, r_rows *entries) {
    size_t old_count = entries->count;
    entries->count = 0;
    entry_group group = {0};
    for (size_t first = 0; first < old_count; first += GROUP) {
        group.count = vcni_min_size(old_count - first, GROUP);
        for (size_t i = 0; i < group.count; i++)
            memcpy(&group.rows[i], entries->words + (first + i) * entries->column_count, table->row_bytes);
        hash_and_fetch(table, &group);
        for (size_t i = 0; i < group.count; i++)
            put(table, entries, &group, i);
    }
}

static vcn_status play_batch(const counter_table *table, r_rows *entries, vcn_error *error) {
    const r_batch *batch = table->batch;
    entry_group group = {0};
    for (size_t item = 0; item < batch->count; item++) {
        if (table->counters[table->places[item]].copies-- == 0)
            return r_fail_missing(error, batch, item);
        if (batch->to && item % GROUP == 0)
            load_items(table, batch->to, item, &group);
        if (batch->to)
            put(table, entries, &group, item % GROUP);
    }
    return VCN_OK;
}

static void return_to_list(const counter_table *table, r_rows *entries) {
    for (const counter *place = table->counters; place < table->counters + table->size; place++) {
        for (uint32_t copy = 0; copy < place->copies; copy++) {
            r_row entry = entry_of(table, place);
            append(table, entries, &entry);
        }
    }
}

vcn_status vcni_r_bulk_update(r_writer *writer, const r_batch *batch, r_rows *entries) {
    vcni_memory *memory = &writer->store->memory;
    counter_table table = {.batch = batch,
                           .dimensions = entries->dimensions,
                           .row_bytes = entries->column_count * sizeof(r_word),
                           .size = 2 * batch->count};
    vcn_status status;
    if (VCNI_ALLOCATE(memory, &table.counters, table.size) &&
        VCNI_ALLOCATE(memory, &table.places, batch->count)) {
        make_counters(&table);
        take_from_list(&table, entries);
        status = play_batch(&table, entries, writer->error);
    } else {
        status = vcni_fail_memory(writer->error);
    }
    if (status == VCN_OK)
        return_to_list(&table, entries);
    VCNI_RELEASE(memory, table.places, batch->count);
    VCNI_RELEASE(memory, table.counters, table.size);
    return status;
}
