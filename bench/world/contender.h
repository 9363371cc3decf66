// What the suite asks of a broad phase, ours or a peer's.
#ifndef BENCH_WORLD_CONTENDER_H
#define BENCH_WORLD_CONTENDER_H

#include "common/timings.h"
#include "world/pair_digest.h"
#include "world/scene.h"

#include <vicinal/query.h>

#include <functional>
#include <memory>
#include <string>

namespace bench {

/// Query i found `ids[offsets[i]]` up to `ids[offsets[i + 1]]`, in any order.
struct IdLists {
    std::vector<uint32_t> ids;
    std::vector<size_t> offsets;
};

class Contender {
public:
    virtual ~Contender() = default;

    /// The timed part of a frame: takes the changes and finds the pairs of the exact boxes.
    virtual void step(const Changes &changes) = 0;

    /// Not timed: sums up the pairs of the last step.
    virtual PairDigest digest() const = 0;

    /// Not timed: lets a peer rebuild its trees at leisure, before the clock starts.
    virtual void optimize() {}

    /// The clock by which steps are timed.
    virtual double now_ms() const {
        return wall_ms();
    }

    /// Appends to `found` the bodies that overlap each box, and where their list ends.
    virtual void overlap_boxes(const std::vector<vcn_box> &boxes, IdLists &found) = 0;

    /// Appends each ray's first hit, or `no_hit`. The rays run from t = 0 to 1.
    virtual void cast_rays(const std::vector<vcn_ray> &rays, std::vector<vcn_hit> &hits) = 0;
};

constexpr vcn_hit no_hit = {VCN_NO_ID, 1};

/// A library with its settings.
struct Driver {
    std::string name;
    std::string settings;
    std::function<std::unique_ptr<Contender>(const Population &)> start;
    bool omits_sleeping_pairs =
        false; ///< Once a body has fallen asleep, only its pairs with awake ones count.
};

} // namespace bench

#endif
