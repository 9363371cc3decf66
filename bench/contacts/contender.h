// What the suite asks of a collision pipeline, ours or Jolt's. Both have a margin of `engine::margin`.
#ifndef BENCH_CONTACTS_CONTENDER_H
#define BENCH_CONTACTS_CONTENDER_H

#include "common/timings.h"
#include "contacts/depths.h"
#include "engine/replay.h"

#include <memory>

namespace bench {

/// Replays a recording, which must outlive it.
class Pipeline {
public:
    virtual ~Pipeline() = default;

    /// Not timed: puts the frame's poses in the contender's own form, and so in the cache, as those of an
    /// engine that has just computed them are.
    virtual void prepare(const engine::Frame &frame) = 0;

    /// Timed: poses in, manifolds out.
    virtual void step(const engine::Frame &frame, const engine::SleepChanges &sleep) = 0;

    /// Of the pairs that had an awake body in the last step.
    virtual Depths depths() = 0;

    /// Not timed: lets a peer rebuild its trees at leisure, before the clock starts.
    virtual void optimize() {}

    virtual double now_ms() const {
        return thread_ms();
    }

    /// For the row's note, after the last step.
    virtual std::string describe() = 0;
};

struct SceneSettings {
    vcn_simd simd = {};
    bool keeps_manifolds = true;
    unsigned modelled_cores = 0; ///< 0 for the calling thread alone.
};

std::unique_ptr<Pipeline> vicinal_pipeline(const engine::Recording &recording, const SceneSettings &settings);
std::unique_ptr<Pipeline> jolt_pipeline(const engine::Recording &recording,
                                        const engine::JoltSettings &settings);

/// Two of a list of shapes, in their places.
struct PosedPair {
    std::array<uint32_t, 2> shapes;
    std::array<engine::Pose, 2> poses;
};

/// Makes the manifolds of many pairs, remembering nothing. In `depths`, pair i has the ids i and i.
struct PairBatch {
    std::function<void()> run;
    std::function<Depths()> depths;
};

class ShapeSet;

PairBatch vicinal_batch(const ShapeSet &set, const std::vector<PosedPair> &pairs, vcn_batch *batch);
PairBatch jolt_batch(const std::vector<engine::Shape> &shapes, const std::vector<PosedPair> &pairs);

/// One of a list of shapes, in its place within a compound.
struct Child {
    uint32_t shape;
    engine::Pose pose;
};

/// The pairs are of `compounds`, which become `StaticCompoundShape`s. With `are_sharp`, boxes and hulls
/// have no convex radius.
PairBatch jolt_compound_batch(const std::vector<engine::Shape> &shapes,
                              const std::vector<std::vector<Child>> &compounds,
                              const std::vector<PosedPair> &pairs, bool are_sharp);

} // namespace bench

#endif
