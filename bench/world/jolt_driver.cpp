// Jolt's broad phase as a contender.
#include "engine/jolt_broad_phase.h"
#include "world/peers.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>

namespace bench {
namespace {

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

class JoltContender final : public Contender {
public:
    JoltContender(const JoltSettings &settings, const Population &population)
        : jolt_(settings, population.id_count, 0) {
        create_bodies(population);
        for (const Batch *batch : {&population.fixed, &population.resting, &population.moving})
            write_bounds(*batch);
        jolt_.add(population.fixed.ids);
        // Jolt reports only pairs with an active body. The others never change, so it gets them for free.
        jolt_.find_pairs_once(jolt_.add(population.resting.ids));
        resting_pairs_ = with_found_pairs({});
        jolt_.activate(jolt_.add(population.moving.ids));
        jolt_.tree().Optimize();
    }

    void step(const Changes &changes) override {
        write_bounds(changes.moved);
        write_bounds(changes.added);
        jolt_.step(changes.removed, changes.fell_asleep, changes.woke, changes.added.ids);
    }

    PairDigest digest() const override {
        return with_found_pairs(resting_pairs_);
    }

    void optimize() override {
        jolt_.tree().Optimize();
    }

    // The tree's boxes are exact only after `optimize`, which the query cases call.
    void overlap_boxes(const std::vector<vcn_box> &boxes, IdLists &found) override {
        IdCollector collector(found.ids);
        for (const vcn_box &box : boxes) {
            jolt_.tree().CollideAABox(to_aabox(box), collector, {}, {});
            found.offsets.push_back(found.ids.size());
        }
    }

    void cast_rays(const std::vector<vcn_ray> &rays, std::vector<vcn_hit> &hits) override {
        for (const vcn_ray &ray : rays) {
            FirstHitCollector collector;
            jolt_.tree().CastRay({to_jolt(ray.origin), to_jolt(ray.direction)}, collector, {}, {});
            hits.push_back(collector.hit);
        }
    }

private:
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
            jolt_.create(id, recipe);
        }
    }

    void write_bounds(const Batch &batch) {
        for (size_t i = 0; i < batch.ids.size(); i++)
            set_bounds(jolt_.body(JPH::BodyID(batch.ids[i])), batch.boxes[i]);
    }

    PairDigest with_found_pairs(PairDigest sum) const {
        for (const JPH::BodyPair &pair : jolt_.pairs())
            sum.add(pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex());
        return sum;
    }

    engine::JoltBroadPhase jolt_;
    PairDigest resting_pairs_;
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
