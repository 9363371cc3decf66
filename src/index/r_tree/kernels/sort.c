// Sorts the 64-bit ids of a window, which may repeat. This is plain C, and a kernel because only the newer
// instruction sets let the compiler compare such numbers in vectors.
#include "base/partition.h"
#include "index/r_tree/kernels/search.h"

// Up to this many ids, counting the smaller ones beats any sort that branches on the data.
enum { RANK_SORT_LIMIT = 32 };

// Unlike the other rank sorts, this one has 64-bit keys and allows ties.
static void sort_by_rank(uint64_t *ids, size_t count) {
    // Signed, since vectors have no unsigned comparison, and padded to whole vectors.
    int64_t keys[RANK_SORT_LIMIT + 4];
    uint8_t placed[RANK_SORT_LIMIT] = {0};
    const uint64_t sign = (uint64_t)1 << 63;
    for (size_t i = 0; i < count; i++)
        keys[i] = (int64_t)(ids[i] ^ sign);
    for (size_t i = 0; i < 4; i++)
        keys[count + i] = INT64_MAX;
    for (size_t first = 0; first < count; first += 4) {
        int64_t ranks[4] = {0};
        for (size_t other = 0; other < count; other++)
            for (size_t lane = 0; lane < 4; lane++)
                ranks[lane] += keys[other] < keys[first + lane];
        for (size_t lane = 0; lane < 4 && first + lane < count; lane++)
            ids[ranks[lane] + placed[ranks[lane]]++] = (uint64_t)keys[first + lane] ^ sign;
    }
}

// Halves the range of values each time, so the recursion is at most 64 deep.
void VCNI_KERNEL(r_sort_ids)(uint64_t *ids, size_t count) {
    if (count <= RANK_SORT_LIMIT) {
        sort_by_rank(ids, count);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = ids[i] < least ? ids[i] : least;
        most = ids[i] > most ? ids[i] : most;
    }
    if (least == most)
        return;
    size_t low_count = vcni_partition_u64(ids, count, least + (most - least) / 2);
    VCNI_KERNEL(r_sort_ids)(ids, low_count);
    VCNI_KERNEL(r_sort_ids)(ids + low_count, count - low_count);
}
