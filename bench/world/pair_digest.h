// A fingerprint of a set of pairs that ignores their order, to compare the contenders' answers.
#ifndef BENCH_WORLD_PAIR_DIGEST_H
#define BENCH_WORLD_PAIR_DIGEST_H

#include "world/scene.h"

#include <algorithm>

namespace bench {

struct PairDigest {
    size_t count = 0;
    uint64_t sum = 0;

    void add(uint32_t a, uint32_t b) {
        count++;
        sum += hash(a, b);
    }

    void remove(uint32_t a, uint32_t b) {
        count--;
        sum -= hash(a, b);
    }

    static uint64_t hash(uint32_t a, uint32_t b) {
        return scramble(uint64_t{std::min(a, b)} << 32 | std::max(a, b));
    }

    bool operator==(const PairDigest &other) const {
        return count == other.count && sum == other.sum;
    }
};

/// Finds the pairs by a plain sweep that shares no code with any contender.
PairDigest reference_digest(const Population &population);

} // namespace bench

#endif
