// Jolt's BroadPhaseQuadTree as a contender, driven directly so that none of the rest of its step is timed.
#include "common/jolt.h"
#include "world/peers.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>

namespace bench {
namespace {

struct PairCollector final : JPH::BodyPairCollector {
    void AddHit(const JPH::BodyPair &pair) override {
        pairs.push_back(pair);
    }

    std::vector<JPH::BodyPair> pairs;
};

struct IdCollector final : JPH::CollideShapeBodyCollector {
    explicit IdCollector(std::vector<uint32_t> &output) : ids(output) {}

    void AddHit(const JPH::BodyID &body) override {
        ids.push_back(body.GetIndex());
    }

    std::vector<uint32_t> &ids;
};

struct FirstHitCollector final : JPH::RayCastBodyCollector {
    void AddHit(const JPH::BroadPhaseCastResult &result) override {
        hit = {result.mBodyID.GetIndex(), std::max(result.mFraction, 0.0F)};
        // A negative fraction means that the ray starts inside, and nothing can be nearer.
        if (result.mFraction > 0)
            UpdateEarlyOutFraction(result.mFraction);
        else
            ForceEarlyOut();
    }

    vcn_hit hit = no_hit;
};

JPH::AABox to_aabox(const vcn_box &box) {
    return {to_jolt(box.min), to_jolt(box.max)};
}

/// Jolt would derive the bounds from a shape and a transform. Writing them spares it that, and keeps them
/// exact.
void set_bounds(JPH::Body &body, const vcn_box &box) {
    const_cast<JPH::AABox &>(body.GetWorldSpaceBounds()) = to_aabox(box);
}

int size_of(const std::vector<JPH::BodyID> &bodies) {
    return static_cast<int>(bodies.size());
}

class JoltContender final : public Contender {
public:
    JoltContender(const JoltSettings &settings, const Population &population) : settings_(settings) {
        // Jolt sizes its pool of nodes by the most bodies, and frequent adds need spare ones.
        bodies_.Init(static_cast<JPH::uint>(2 * population.id_count), 1, trees_);
        broad_phase_.Init(&bodies_, trees_);
        create_bodies(population);
        add(population.fixed);
        keep_resting_pairs(add(population.resting));
        activate(add(population.moving));
        broad_phase_.Optimize();
    }

    void step(const Changes &changes) override {
        remove(changes.removed);
        deactivate(changes.fell_asleep);
        activate({changes.woke.begin(), changes.woke.end()});
        move(changes.moved);
        activate(add(changes.added));
        if (is_due(settings_.rebuild_interval))
            rebuild();
        if (is_due(settings_.sort_interval))
            sort_active_list();
        find_pairs(active_);
        frame_++;
    }

    PairDigest digest() const override {
        return with_found_pairs(resting_pairs_);
    }

    void optimize() override {
        broad_phase_.Optimize();
    }

    // The tree's boxes are exact only after `optimize`, which the query cases call.
    void overlap_boxes(const std::vector<vcn_box> &boxes, IdLists &found) override {
        IdCollector collector(found.ids);
        for (const vcn_box &box : boxes) {
            broad_phase_.CollideAABox(to_aabox(box), collector, {}, {});
            found.offsets.push_back(found.ids.size());
        }
    }

    void cast_rays(const std::vector<vcn_ray> &rays, std::vector<vcn_hit> &hits) override {
        for (const vcn_ray &ray : rays) {
            FirstHitCollector collector;
            broad_phase_.CastRay({to_jolt(ray.origin), to_jolt(ray.direction)}, collector, {}, {});
            hits.push_back(collector.hit);
        }
    }

private:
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

    /// One for each id that the scene will use, as making bodies is not the broad phase's work.
    void create_bodies(const Population &population) {
        std::vector<bool> is_static(population.id_count);
        for (const uint32_t id : population.fixed.ids)
            is_static[id] = true;
        const JoltGroups groups;
        JPH::BodyCreationSettings recipe;
        recipe.SetShape(new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F)));
        for (uint32_t id = 0; id < population.id_count; id++) {
            recipe.mMotionType = is_static[id] ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic;
            recipe.mObjectLayer = is_static[id] ? static_layer : dynamic_layer;
            recipe.mCollisionGroup = groups[population.group_of(id)];
            require(bodies_.AddBodyWithCustomID(bodies_.AllocateBody(recipe), JPH::BodyID(id)),
                    "Jolt refused a body");
        }
    }

    void write_bounds(const Batch &batch) {
        for (size_t i = 0; i < batch.ids.size(); i++)
            set_bounds(bodies_.GetBody(JPH::BodyID(batch.ids[i])), batch.boxes[i]);
    }

    /// Returns the bodies in the spatial order in which Jolt leaves them.
    std::vector<JPH::BodyID> add(const Batch &batch) {
        std::vector<JPH::BodyID> added(batch.ids.begin(), batch.ids.end());
        if (added.empty())
            return added;
        write_bounds(batch);
        const JPH::BroadPhase::AddState state = broad_phase_.AddBodiesPrepare(added.data(), size_of(added));
        broad_phase_.AddBodiesFinalize(added.data(), size_of(added), state);
        return added;
    }

    void activate(const std::vector<JPH::BodyID> &list) {
        bodies_.ActivateBodies(list.data(), size_of(list));
        active_.insert(active_.end(), list.begin(), list.end());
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

    /// `batch` holds just the active bodies.
    void move(const Batch &batch) {
        write_bounds(batch);
        in_batches(active_, [&](JPH::BodyID *first, int count) {
            broad_phase_.NotifyBodiesAABBChanged(first, count, true);
        });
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
            broad_phase_.FindCollidingPairs(first, count, 0, {}, {}, found_);
        });
    }

    /// Jolt reports only pairs with an active body. The others never change, so it gets them for free.
    void keep_resting_pairs(std::vector<JPH::BodyID> resting) {
        broad_phase_.Optimize();
        bodies_.ActivateBodies(resting.data(), size_of(resting));
        find_pairs(resting);
        bodies_.DeactivateBodies(resting.data(), size_of(resting));
        resting_pairs_ = with_found_pairs({});
    }

    PairDigest with_found_pairs(PairDigest sum) const {
        for (const JPH::BodyPair &pair : found_.pairs)
            sum.add(pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex());
        return sum;
    }

    JoltSettings settings_;
    TwoTrees trees_;
    JPH::BodyManager bodies_;
    JPH::BroadPhaseQuadTree broad_phase_;
    std::vector<JPH::BodyID> active_;
    PairCollector found_;
    PairDigest resting_pairs_;
    unsigned frame_ = 0;
};

} // namespace

Driver jolt_driver(const JoltSettings &settings) {
    start_jolt();
    return {"jolt",
            std::to_string(settings.rebuild_interval) + "," + std::to_string(settings.sort_interval) + "," +
                std::to_string(settings.batch_size),
            [settings](const Population &population) {
                return std::make_unique<JoltContender>(settings, population);
            },
            true};
}

} // namespace bench
