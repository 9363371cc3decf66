// Makes the manifolds of two of Jolt's shapes with the calls and settings that its own step uses.
#ifndef BENCH_CONTACTS_JOLT_NARROW_PHASE_H
#define BENCH_CONTACTS_JOLT_NARROW_PHASE_H

#include "common/jolt.h"
#include "engine/recording.h"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/PhysicsSettings.h>

namespace bench {

/// The defaults, whose speculative distance is `engine::margin`.
inline const JPH::PhysicsSettings jolt_defaults;

class JoltNarrowPhase final : private JPH::CollideShapeCollector {
public:
    /// The hits whose normals lie within 5 degrees of the first one's, with at most four points left.
    struct Patch {
        JPH::Vec3 first_normal, normal;
        JPH::ContactPoints on_first, on_second;
    };

    using Patches = JPH::StaticArray<Patch, 32>;

    JoltNarrowPhase() {
        settings_.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
        settings_.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideOnlyWithActive;
        settings_.mMaxSeparationDistance = engine::margin;
    }

    /// The transforms are those of the centres of mass. The result lasts until the next call.
    const Patches &collide(const JPH::Shape *first, JPH::Mat44Arg first_place, const JPH::Shape *second,
                           JPH::Mat44Arg second_place) {
        patches_.clear();
        const JPH::Vec3 unscaled = JPH::Vec3::sOne();
        JPH::CollisionDispatch::sCollideShapeVsShape(first, second, unscaled, unscaled, first_place,
                                                     second_place, {}, {}, settings_, *this);
        for (Patch &patch : patches_) {
            patch.normal = patch.normal.Normalized();
            if (patch.on_first.size() > 4)
                JPH::PruneContactPoints(patch.normal, patch.on_first, patch.on_second);
        }
        return patches_;
    }

private:
    void AddHit(const JPH::CollideShapeResult &hit) override {
        const JPH::Vec3 normal = hit.mPenetrationAxis.Normalized();
        Patch *patch = std::find_if(patches_.begin(), patches_.end(), [&](const Patch &other) {
            return normal.Dot(other.first_normal) >= jolt_defaults.mContactNormalCosMaxDeltaRotation;
        });
        if (patch == patches_.end()) {
            require_room();
            patches_.resize(patches_.size() + 1);
            patch->first_normal = normal;
            patch->normal = JPH::Vec3::sZero();
        }
        patch->normal += normal;
        JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis,
                                     engine::margin + jolt_defaults.mManifoldTolerance, hit.mShape1Face,
                                     hit.mShape2Face, patch->on_first, patch->on_second);
        // The next hit may add as many again as half of the room.
        if (patch->on_first.size() > JPH::ContactPoints::Capacity / 2)
            JPH::PruneContactPoints(patch->first_normal, patch->on_first, patch->on_second);
    }

    void require_room() const {
        if (patches_.size() == Patches::Capacity)
            throw std::runtime_error("a pair has more normals than Jolt keeps");
    }

    JPH::CollideShapeSettings settings_;
    Patches patches_;
};

} // namespace bench

#endif
