// Finds the rows of a neighbour list, in two passes over the leaves.
//
// The first counts. So a list that is too long or gets no memory is refused before the last one is
// touched, and the second writes each row straight to its place, from any thread, with no second copy of the
// pairs. It takes what the first found from a cache, as far as that reached.
#ifndef VICINAL_PARTICLES_SEARCH_H
#define VICINAL_PARTICLES_SEARCH_H

#include "base/simd/dispatch.h"
#include "particles/hit_cache.h"
#include "particles/tree.h"

// Compressed rows. `offsets.count` is one more than the rows, or 0 before the first update.
typedef struct vcni_rows {
    VCNI_ARRAY(size_t) offsets;
    vcni_u32_array neighbors;
    size_t longest;
} vcni_rows;

static inline size_t vcni_row_count(const vcni_rows *rows) {
    return rows->offsets.count ? rows->offsets.count - 1 : 0;
}

// Makes room in `rows` without changing or moving what they hold: what must grow is allocated in `grown`,
// which starts out empty. `vcni_rows_take` then puts it in place and gives the contents up; or else free it.
bool vcni_rows_prepare(const vcni_rows *rows, vcni_rows *grown, size_t row_count, size_t pair_count,
                       vcni_memory *memory);
void vcni_rows_take(vcni_rows *rows, vcni_rows *grown, vcni_memory *memory);
void vcni_rows_free(vcni_rows *rows, vcni_memory *memory);

// Which of a particle's neighbours its row holds.
typedef enum vcni_row_rule {
    VCNI_ROW_OF_HIGHER_IDS,
    VCNI_ROW_OF_LATER_LEAVES, // And of higher ids in its own leaf.
    VCNI_ROW_OF_ALL_OTHERS,
    VCNI_ROW_OF_SECOND_SET
} vcni_row_rule;

typedef struct vcni_row_totals {
    uint64_t pair_count;
    uint64_t cache_words; // What a cache of all hits would hold.
} vcni_row_totals;

typedef struct vcni_particle_search {
    vcni_particle_tree trees[2];
    vcni_u32_array counts; // Of each row.
    vcni_hit_cache cache;

    const vcni_particle_step *step;
    const vcni_particle_settings *settings;
    vcni_row_rule rule;
    bool sorts_rows;
    vcni_rows *rows;
    size_t job_count;
    vcni_atomic counted; // The pairs of all jobs so far, in whole batches, to give up early.
    vcni_row_totals totals;
} vcni_particle_search;

// Adds whole batches of `*unreported` pairs to the count of all jobs. Returns false once there are too many.
enum { VCNI_PAIR_BATCH = 1 << 20 };
bool vcni_report_pairs(vcni_particle_search *search, uint64_t *unreported);

// The exact test, for the image of b that lies so many reduced vectors from its wrapped position.
bool vcni_is_particle_pair(const vcni_particle_search *search, uint32_t a, uint32_t b, const double cells[3]);

// How many of its own images a particle's row holds in a half list. The kernels leave those out.
size_t vcni_count_own_images(const vcni_particle_search *search, uint32_t a);

typedef struct vcni_particle_kernels {
    // Each takes the leaves of the first tree from `first` up to `end`. The first gives UINT64_MAX pairs
    // if it gave up.
    vcni_row_totals (*count_rows)(vcni_particle_search *search, size_t first, size_t end);
    void (*fill_rows)(vcni_particle_search *search, size_t first, size_t end);
} vcni_particle_kernels;

VCNI_DECLARE_KERNELS(vcni_particle_kernels, particle_kernels);

// The first pass. Sets `totals`. The search may use `spare` until the second has ended.
vcn_status vcni_particle_search_count(vcni_particle_search *search, vcni_particle_step *step,
                                      vcni_particle_settings *settings, vcni_words spare, vcn_error *error);

// The second, into rows that have room.
void vcni_particle_search_fill(vcni_particle_search *search, vcni_rows *rows);

// After the second: fits the cache to a search like this one.
void vcni_particle_search_end(vcni_particle_search *search, vcni_memory *memory);

void vcni_particle_search_free(vcni_particle_search *search, vcni_memory *memory);

#endif
