// What every user of Jolt needs first. Include it before Jolt's other headers.
#ifndef BENCH_COMMON_JOLT_H
#define BENCH_COMMON_JOLT_H

#include "common/require.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/RegisterTypes.h>

namespace bench {

inline void start_jolt() {
    if (JPH::Factory::sInstance != nullptr)
        return;
    require(JPH::VerifyJoltVersionID(), "Jolt was built with other definitions than its driver");
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
}

inline JPH::Vec3 to_jolt(const float *vector) {
    return {vector[0], vector[1], vector[2]};
}

constexpr JPH::ObjectLayer static_layer = 0;
constexpr JPH::ObjectLayer dynamic_layer = 1;

/// One tree for static bodies and one for dynamic ones, as Jolt advises.
class TwoTrees final : public JPH::BroadPhaseLayerInterface {
public:
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
    }
};

/// vicinal's groups in Jolt's terms: bodies that share a table, a group and a subgroup never collide.
class JoltGroups {
public:
    JPH::CollisionGroup operator[](uint32_t group) const {
        return group == 0 ? JPH::CollisionGroup() : JPH::CollisionGroup(table_, group, 0);
    }

private:
    JPH::RefConst<JPH::GroupFilter> table_ = new JPH::GroupFilterTable(1);
};

} // namespace bench

#endif
