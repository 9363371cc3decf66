// One frame's manifolds, stored as Jolt's body-pair cache stores them: in each body's own space, by pair.
//
// Jolt's own cache cannot be filled without setting up the solver's constraints, which would be unfair to
// time. This one is also spared its atomic operations, and its second table for the manifolds.
#ifndef BENCH_CONTACTS_JOLT_PAIR_CACHE_H
#define BENCH_CONTACTS_JOLT_PAIR_CACHE_H

#include "common/jolt.h"

#include <Jolt/Physics/Body/BodyPair.h>

#include <vector>

namespace bench {

struct JoltPairCache {
    static constexpr uint32_t none = UINT32_MAX;

    struct Point {
        JPH::Float3 on_a, on_b;
        JPH::Float3 impulses;
    };

    struct Manifold {
        JPH::Float3 normal; ///< From a to b, in the space of b.
        uint32_t first_point, point_count;
    };

    /// Also of bodies whose boxes overlap but which do not touch.
    struct Pair {
        JPH::BodyPair ids;
        JPH::Float3 shift, turn; ///< Of b in the space of a, when the manifolds were made.
        uint32_t first_manifold, manifold_count;
        uint32_t next; ///< In the same bucket.
    };

    void clear(size_t pair_count) {
        buckets.assign(JPH::GetNextPowerOf2(static_cast<uint32_t>(pair_count + 1)), none);
        pairs.clear();
        manifolds.clear();
        points.clear();
    }

    const Pair *find(const JPH::BodyPair &ids, uint64_t hash) const {
        for (uint32_t i = buckets[hash & (buckets.size() - 1)]; i != none; i = pairs[i].next)
            if (pairs[i].ids == ids)
                return &pairs[i];
        return nullptr;
    }

    /// The pair's manifolds are those that are appended next.
    Pair &add(Pair pair, uint64_t hash) {
        uint32_t &bucket = buckets[hash & (buckets.size() - 1)];
        pair.first_manifold = static_cast<uint32_t>(manifolds.size());
        pair.next = bucket;
        bucket = static_cast<uint32_t>(pairs.size());
        return pairs.emplace_back(pair);
    }

    void add_manifold(const JPH::Float3 &normal, uint32_t point_count) {
        manifolds.push_back({normal, static_cast<uint32_t>(points.size()), point_count});
    }

    std::vector<uint32_t> buckets = {none};
    std::vector<Pair> pairs;
    std::vector<Manifold> manifolds;
    std::vector<Point> points;
};

} // namespace bench

#endif
