// Hands out the cache in pages: first its own, then the borrowed ones.
#include "particles/hit_cache.h"

#include "base/numbers.h"

// A job wastes the end of each share and half of its last, so many middling shares waste the least.
enum { PAGE_WORDS = 256, SHARES_PER_JOB = 8, MOST_SHARE_PAGES = 64 };

// Keeps the number of pages within a `long`.
#define MOST_BYTES ((uint64_t)1 << 39)

bool vcni_hit_cache_begin(vcni_hit_cache *cache, size_t leaf_count, size_t job_count, vcni_memory *memory) {
    size_t page_count = (cache->own.count + cache->borrowed.count) / PAGE_WORDS;
    cache->share_pages = vcni_min_size(page_count / (SHARES_PER_JOB * job_count), MOST_SHARE_PAGES);
    vcni_atomic_store(&cache->taken_pages, 0);
    return VCNI_RESERVE(memory, &cache->records, leaf_count);
}

static bool take_share(vcni_hit_cache *cache, vcni_words *share, size_t count) {
    size_t own_pages = cache->own.count / PAGE_WORDS;
    size_t all_pages = own_pages + cache->borrowed.count / PAGE_WORDS;
    size_t needed = (count + PAGE_WORDS - 1) / PAGE_WORDS;
    for (;;) {
        long taken = vcni_atomic_load(&cache->taken_pages);
        bool is_own = (size_t)taken + needed <= own_pages;
        size_t first = is_own ? (size_t)taken : vcni_max_size((size_t)taken, own_pages);
        size_t left = (is_own ? own_pages : all_pages) - first;
        size_t pages = vcni_max_size(needed, vcni_min_size(cache->share_pages, left));
        if (pages > left)
            return false;
        if (vcni_atomic_replace(&cache->taken_pages, taken, (long)(first + pages))) {
            share->items = is_own ? cache->own.items + first * PAGE_WORDS
                                  : cache->borrowed.items + (first - own_pages) * PAGE_WORDS;
            share->count = pages * PAGE_WORDS;
            return true;
        }
    }
}

uint32_t *vcni_hit_cache_take(vcni_hit_cache *cache, vcni_words *share, size_t count) {
    return count <= share->count || take_share(cache, share, count) ? vcni_take_words(share, count) : NULL;
}

void vcni_hit_cache_grow(vcni_hit_cache *cache, uint64_t wanted, uint64_t most_bytes, vcni_memory *memory) {
    uint64_t most = (most_bytes < MOST_BYTES ? most_bytes : MOST_BYTES) / sizeof(uint32_t);
    uint64_t count = wanted + wanted / 4 < most ? wanted + wanted / 4 : most;
    // Only a clear gain is worth an allocation, so that a count that wavers makes none.
    if (count < cache->own.count + cache->own.count / 8 + PAGE_WORDS || count > SIZE_MAX / 8)
        return;
    VCNI_FREE(memory, &cache->own);
    if (VCNI_ALLOCATE(memory, &cache->own.items, (size_t)count))
        cache->own.count = cache->own.capacity = (size_t)count;
}

void vcni_hit_cache_free(vcni_hit_cache *cache, vcni_memory *memory) {
    VCNI_FREE(memory, &cache->own);
    VCNI_FREE(memory, &cache->records);
}
