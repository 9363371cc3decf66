// Jolt's BroadPhaseQuadTree, driven directly so that none of the rest of its step is timed.
#ifndef BENCH_ENGINE_JOLT_BROAD_PHASE_H
#define BENCH_ENGINE_JOLT_BROAD_PHASE_H

#include "common/jolt.h"
#include "engine/replay.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>

namespace bench::engine {

class JoltBroadPhase {
public:
    using Ids = std::vector<uint32_t>;

    /// Bodies pair if their bounds are within `pair_margin` on each axis.
    JoltBroadPhase(const JoltSettings &settings, size_t id_count, float pair_margin)
        : settings_(settings), margin_(pair_margin) {
        // Jolt sizes its pool of nodes by the most bodies, and frequent adds need spare ones.
        bodies_.Init(static_cast<JPH::uint>(2 * id_count), 1, trees_);
        broad_phase_.Init(&bodies_, trees_);
    }

    /// Makes a body that is not in the tree yet.
    void create(uint32_t id, const JPH::BodyCreationSettings &recipe) {
        require(bodies_.AddBodyWithCustomID(bodies_.AllocateBody(recipe), JPH::BodyID(id)),
                "Jolt refused a body");
    }

    JPH::Body &body(JPH::BodyID id) {
        return bodies_.GetBody(id);
    }

    JPH::BroadPhaseQuadTree &tree() {
        return broad_phase_;
    }

    /// Returns the bodies in the spatial order in which Jolt leaves them.
    std::vector<JPH::BodyID> add(const Ids &ids) {
        std::vector<JPH::BodyID> added(ids.begin(), ids.end());
        if (added.empty())
            return added;
        const JPH::BroadPhase::AddState state = broad_phase_.AddBodiesPrepare(added.data(), size_of(added));
        broad_phase_.AddBodiesFinalize(added.data(), size_of(added), state);
        return added;
    }

    void activate(const std::vector<JPH::BodyID> &list) {
        bodies_.ActivateBodies(list.data(), size_of(list));
        active_.insert(active_.end(), list.begin(), list.end());
    }

    /// Finds the pairs that have an active body. The bodies must have their new bounds.
    void step(const Ids &removed, const Ids &fell_asleep, const Ids &woke, const Ids &added) {
        remove(removed);
        deactivate(fell_asleep);
        activate({woke.begin(), woke.end()});
        in_batches(active_, [&](JPH::BodyID *first, int count) {
            broad_phase_.NotifyBodiesAABBChanged(first, count, true);
        });
        activate(add(added));
        if (is_due(settings_.rebuild_interval))
            rebuild();
        if (is_due(settings_.sort_interval))
            sort_active_list();
        find_pairs(active_);
        frame_++;
    }

    /// Finds the pairs of bodies that are not active, and stay so.
    void find_pairs_once(std::vector<JPH::BodyID> resting) {
        broad_phase_.Optimize();
        bodies_.ActivateBodies(resting.data(), size_of(resting));
        find_pairs(resting);
        bodies_.DeactivateBodies(resting.data(), size_of(resting));
    }

    /// Of the last of those two calls.
    const std::vector<JPH::BodyPair> &pairs() const {
        return found_.pairs;
    }

private:
    struct PairCollector final : JPH::BodyPairCollector {
        void AddHit(const JPH::BodyPair &pair) override {
            pairs.push_back(pair);
        }

        std::vector<JPH::BodyPair> pairs;
    };

    static int size_of(const std::vector<JPH::BodyID> &bodies) {
        return static_cast<int>(bodies.size());
    }

    bool is_due(unsigned interval) const {
        return interval != 0 && frame_ % interval == 0;
    }

    /// Jolt sorts each batch by layer, which costs less in small ones. Its own step uses them too.
    template <typename Call> void in_batches(std::vector<JPH::BodyID> &list, Call call) const {
        const int batch_size =
            settings_.batch_size != 0 ? static_cast<int>(settings_.batch_size) : size_of(list);
        for (int start = 0; start < size_of(list); start += batch_size)
            call(list.data() + start, std::min(batch_size, size_of(list) - start));
    }

    void remove(const std::vector<uint32_t> &ids) {
        if (ids.empty())
            return;
        deactivate(ids);
        std::vector<JPH::BodyID> removed(ids.begin(), ids.end());
        broad_phase_.RemoveBodies(removed.data(), size_of(removed));
    }

    void deactivate(const std::vector<uint32_t> &ids) {
        if (ids.empty())
            return;
        const std::vector<JPH::BodyID> list(ids.begin(), ids.end());
        bodies_.DeactivateBodies(list.data(), size_of(list));
        std::vector<bool> is_listed(bodies_.GetMaxBodies());
        for (const uint32_t id : ids)
            is_listed[id] = true;
        const auto is_gone = [&](JPH::BodyID body) { return is_listed[body.GetIndex()]; };
        active_.erase(std::remove_if(active_.begin(), active_.end(), is_gone), active_.end());
    }

    void rebuild() {
        broad_phase_.FrameSync();
        broad_phase_.LockModifications();
        broad_phase_.UpdateFinalize(broad_phase_.UpdatePrepare());
        broad_phase_.UnlockModifications();
    }

    /// Neighbours then search the same nodes one after another. The codes are taken within the bounds of the
    /// active bodies, as a huge static one would leave them no resolution.
    void sort_active_list() {
        std::vector<JPH::Vec3> centers;
        centers.reserve(active_.size());
        JPH::AABox bounds;
        for (const JPH::BodyID body : active_) {
            centers.push_back(bodies_.GetBody(body).GetWorldSpaceBounds().GetCenter());
            bounds.Encapsulate(centers.back());
        }
        const JPH::Vec3 scale = JPH::Vec3::sReplicate(0x1p20F / bounds.GetSize().ReduceMax());
        std::vector<std::pair<uint64_t, JPH::BodyID>> keyed(active_.size());
        for (size_t i = 0; i < keyed.size(); i++) {
            const JPH::UVec4 cell = ((centers[i] - bounds.mMin) * scale).ToInt();
            keyed[i] = {morton_code(cell.GetX(), cell.GetY(), cell.GetZ()), active_[i]};
        }
        std::sort(keyed.begin(), keyed.end());
        for (size_t i = 0; i < keyed.size(); i++)
            active_[i] = keyed[i].second;
    }

    /// Jolt's own code has 10 bits an axis, too few for clusters in a wide world.
    static uint64_t morton_code(uint32_t x, uint32_t y, uint32_t z) {
        const auto spread = [](uint64_t bits) {
            bits = (bits | bits << 32) & 0x001f00000000ffff;
            bits = (bits | bits << 16) & 0x001f0000ff0000ff;
            bits = (bits | bits << 8) & 0x100f00f00f00f00f;
            bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
            return (bits | bits << 2) & 0x1249249249249249;
        };
        return spread(x) | spread(y) << 1 | spread(z) << 2;
    }

    void find_pairs(std::vector<JPH::BodyID> &list) {
        found_.pairs.clear();
        in_batches(list, [&](JPH::BodyID *first, int count) {
            broad_phase_.FindCollidingPairs(first, count, margin_, {}, {}, found_);
        });
    }

    JoltSettings settings_;
    float margin_;
    TwoTrees trees_;
    JPH::BodyManager bodies_;
    JPH::BroadPhaseQuadTree broad_phase_;
    std::vector<JPH::BodyID> active_;
    PairCollector found_;
    unsigned frame_ = 0;
};

} // namespace bench::engine

#endif
