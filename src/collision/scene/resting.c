// Keeps the manifolds of resting pairs. The table probes linearly, and removal shifts entries back.
#include "collision/scene/resting.h"

#include "base/map.h"

bool vcni_reserve_successor(const vcni_manifold_array *array, vcni_manifold_array *next, vcni_memory *memory,
                            size_t needed) {
    VCNI_FREE(memory, next);
    // Positions have 32 bits.
    return needed <= array->capacity ||
           (needed < UINT32_MAX / 2 &&
            VCNI_RESERVE_TIGHTLY(memory, next, needed + vcni_min_size(needed / 4, 16)));
}

void vcni_take_successor(vcni_manifold_array *array, vcni_manifold_array *next, vcni_memory *memory) {
    if (!next->items)
        return;
    VCNI_FREE(memory, array);
    *array = *next;
    *next = (vcni_manifold_array){0};
}

static size_t home_of(const vcni_resting *resting, vcn_pair pair) {
    return (size_t)((vcni_mix((uint64_t)pair.a << 32 | pair.b) >> 32) * resting->table.count >> 32);
}

static size_t next_entry(const vcni_resting *resting, size_t at) {
    return at + 1 == resting->table.count ? 0 : at + 1;
}

// The entry that holds `pair`, or the empty one where it would go.
static vcni_resting_pair *locate(const vcni_resting *resting, vcn_pair pair) {
    vcni_resting_pair *entries = resting->table.items;
    size_t at = home_of(resting, pair);
    while (entries[at].count && (entries[at].pair.a != pair.a || entries[at].pair.b != pair.b))
        at = next_entry(resting, at);
    return &entries[at];
}

const vcni_resting_pair *vcni_resting_find(const vcni_resting *resting, vcn_pair pair) {
    const vcni_resting_pair *entry = resting->pair_count ? locate(resting, pair) : NULL;
    return entry && entry->count ? entry : NULL;
}

static bool resize_table(vcni_resting *resting, vcni_memory *memory, size_t size) {
    vcni_resting resized = {0};
    if (size >= UINT32_MAX || !VCNI_ALLOCATE(memory, &resized.table.items, size))
        return false;
    resized.table.count = resized.table.capacity = size;
    memset(resized.table.items, 0, size * sizeof(vcni_resting_pair));
    for (size_t i = 0; i < resting->table.count; i++)
        if (resting->table.items[i].count)
            *locate(&resized, resting->table.items[i].pair) = resting->table.items[i];
    VCNI_FREE(memory, &resting->table);
    resting->table = resized.table;
    return true;
}

static size_t table_size_for(size_t pairs) {
    return 2 * pairs + pairs / 2 + 4;
}

static bool reserve_table(vcni_resting *resting, vcni_memory *memory, size_t pairs) {
    return 3 * pairs <= 2 * resting->table.count || resize_table(resting, memory, table_size_for(pairs));
}

bool vcni_resting_reserve(vcni_resting *resting, vcni_memory *memory, size_t pairs, size_t manifolds) {
    if (!reserve_table(resting, memory, resting->pair_count + pairs))
        return false;
    // The free runs may all be of the wrong lengths. A new pool has none, and room to last.
    size_t needed = resting->manifold_count + manifolds;
    bool fits = resting->pool.count + manifolds <= resting->pool.capacity;
    return vcni_reserve_successor(&(vcni_manifold_array){0}, &resting->next_pool, memory,
                                  fits ? 0 : needed + needed / 8);
}

void vcni_resting_move_in(vcni_resting *resting, vcni_memory *memory) {
    vcni_manifold_array *next = &resting->next_pool;
    if (!next->items)
        return;
    for (size_t i = 0; i < resting->table.count; i++) {
        vcni_resting_pair *entry = &resting->table.items[i];
        if (!entry->count)
            continue;
        memcpy(next->items + next->count, resting->pool.items + entry->first,
               entry->count * sizeof(vcn_manifold));
        entry->first = (uint32_t)next->count;
        next->count += entry->count;
    }
    memset(resting->free_runs, 0, sizeof resting->free_runs);
    vcni_take_successor(&resting->pool, next, memory);
}

void vcni_resting_add(vcni_resting *resting, const vcn_manifold *manifolds, size_t count) {
    uint32_t *free_run = &resting->free_runs[count - 1];
    uint32_t first = *free_run ? *free_run - 1 : (uint32_t)resting->pool.count;
    if (*free_run)
        *free_run = resting->pool.items[first].a;
    else
        resting->pool.count += count;
    memcpy(resting->pool.items + first, manifolds, count * sizeof *manifolds);
    vcn_pair pair = {manifolds->a, manifolds->b};
    *locate(resting, pair) = (vcni_resting_pair){pair, first, (uint32_t)count};
    resting->pair_count++;
    resting->manifold_count += count;
}

void vcni_resting_remove(vcni_resting *resting, vcn_pair pair) {
    const vcni_resting_pair *found = vcni_resting_find(resting, pair);
    if (!found)
        return;
    resting->pool.items[found->first].a = resting->free_runs[found->count - 1];
    resting->free_runs[found->count - 1] = found->first + 1;
    resting->manifold_count -= found->count;
    if (--resting->pair_count == 0) {
        resting->pool.count = 0;
        memset(resting->free_runs, 0, sizeof resting->free_runs);
    }
    vcni_resting_pair *entries = resting->table.items;
    size_t hole = (size_t)(found - entries);
    for (size_t at = next_entry(resting, hole); entries[at].count; at = next_entry(resting, at)) {
        if (vcni_probe_passed(home_of(resting, entries[at].pair), hole, at, resting->table.count)) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole].count = 0;
}

void vcni_resting_trim(vcni_resting *resting, vcni_memory *memory) {
    if (!resting->pair_count) {
        vcni_resting_free(resting, memory);
        return;
    }
    if (resting->table.count > table_size_for(resting->pair_count))
        (void)resize_table(resting, memory, table_size_for(resting->pair_count));
    size_t count = resting->manifold_count;
    if (resting->pool.capacity > count + count / 4 + 16 &&
        vcni_reserve_successor(&(vcni_manifold_array){0}, &resting->next_pool, memory, count))
        vcni_resting_move_in(resting, memory);
}

bool vcni_resting_reserve_copy(vcni_resting *resting, vcni_memory *memory, const vcni_resting *source) {
    return VCNI_RESERVE_TIGHTLY(memory, &resting->table, source->table.count) &&
           vcni_reserve_successor(&resting->pool, &resting->next_pool, memory, source->pool.count);
}

void vcni_resting_copy(vcni_resting *resting, vcni_memory *memory, const vcni_resting *source) {
    vcni_take_successor(&resting->pool, &resting->next_pool, memory);
    VCNI_ASSIGN(&resting->pool, &source->pool);
    VCNI_ASSIGN(&resting->table, &source->table);
    resting->pair_count = source->pair_count;
    resting->manifold_count = source->manifold_count;
    memcpy(resting->free_runs, source->free_runs, sizeof resting->free_runs);
}

void vcni_resting_free(vcni_resting *resting, vcni_memory *memory) {
    VCNI_FREE(memory, &resting->table);
    VCNI_FREE(memory, &resting->pool);
    VCNI_FREE(memory, &resting->next_pool);
    *resting = (vcni_resting){0};
}
