// Keeps the hits that the first pass of a search finds for each leaf, so that the second need not find them
// again.
//
// It has only the memory that the list's budget leaves. A leaf that gets no room is searched twice, with the
// same result.
#ifndef VICINAL_PARTICLES_HIT_CACHE_H
#define VICINAL_PARTICLES_HIT_CACHE_H

#include "base/atomic.h"
#include "base/memory.h"
#include "particles/words.h"

typedef struct vcni_hit_cache {
    vcni_u32_array own;
    vcni_words borrowed;
    size_t share_pages; // How many a job takes at a time.
    vcni_atomic taken_pages;
    VCNI_ARRAY(uint32_t *) records; // For each leaf, the number of hits, their ids and their masks; or NULL.
} vcni_hit_cache;

// Returns false if memory runs out.
bool vcni_hit_cache_begin(vcni_hit_cache *cache, size_t leaf_count, size_t job_count, vcni_memory *memory);

// Takes `count` words from a job's `share`, which starts out empty. Returns NULL if the cache is full.
uint32_t *vcni_hit_cache_take(vcni_hit_cache *cache, vcni_words *share, size_t count);

// Between searches: makes room for `wanted` words as far as `most_bytes` and the allocator allow.
void vcni_hit_cache_grow(vcni_hit_cache *cache, uint64_t wanted, uint64_t most_bytes, vcni_memory *memory);

void vcni_hit_cache_free(vcni_hit_cache *cache, vcni_memory *memory);

#endif
