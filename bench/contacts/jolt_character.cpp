// Jolt's CharacterVirtual, moved as in its own sample.
#include "common/jolt.h"
#include "contacts/character_case.h"
#include "engine/jolt_shapes.h"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace bench {
namespace {

JPH::Vec3 vector_of(Point point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

engine::Shape mesh_of(const Model &model) {
    engine::Shape mesh;
    mesh.kind = engine::Shape::Kind::mesh;
    for (size_t i = 0; i < model.positions.size(); i += 3)
        mesh.points.push_back({model.positions[i], model.positions[i + 1], model.positions[i + 2]});
    for (size_t i = 0; i < model.indices.size(); i += 3)
        mesh.triangles.push_back({model.indices[i], model.indices[i + 1], model.indices[i + 2]});
    return mesh;
}

class JoltRunners final : public Runners {
public:
    explicit JoltRunners(const Model &level) {
        system_.Init(16, 0, 16, 16, trees_, any_tree_, any_pair_);
        system_.GetBodyInterface().CreateAndAddBody(
            JPH::BodyCreationSettings(engine::jolt_shape(mesh_of(level)), JPH::RVec3::sZero(),
                                      JPH::Quat::sIdentity(), JPH::EMotionType::Static, static_layer),
            JPH::EActivation::DontActivate);
        system_.OptimizeBroadPhase();
        settings_.mShape = new JPH::CapsuleShape(runner::height / 2 - runner::radius, runner::radius);
        settings_.mShapeOffset = {0, runner::height / 2, 0};
        settings_.mCharacterPadding = runner::skin;
        settings_.mMaxSlopeAngle = JPH::DegreesToRadians(runner::max_slope);
        settings_.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -runner::radius);
        update_.mStickToFloorStepDown = {0, -runner::snap_distance, 0};
        update_.mWalkStairsStepUp = {0, runner::step_height, 0};
    }

    void line_up(const std::vector<Run> &runs) override {
        characters_.clear();
        for (const Run &run : runs)
            characters_.emplace_back(new JPH::CharacterVirtual(&settings_, vector_of(run.start),
                                                               JPH::Quat::sIdentity(), &system_));
    }

    void step(const std::vector<Run> &runs) override {
        const JPH::Vec3 gravity(0, -runner::gravity, 0);
        for (size_t i = 0; i < runs.size(); i++) {
            JPH::CharacterVirtual &character = *characters_[i];
            const bool is_on_ground =
                character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
            const JPH::Vec3 fall(0, is_on_ground ? 0 : character.GetLinearVelocity().GetY(), 0);
            character.SetLinearVelocity(vector_of(runs[i].velocity) + fall + runner::frame_time * gravity);
            character.ExtendedUpdate(runner::frame_time, gravity, update_, {}, {}, {}, {}, scratch_);
        }
    }

    Point feet(size_t index) const override {
        const JPH::RVec3 position = characters_.at(index)->GetPosition();
        return {position.GetX(), position.GetY(), position.GetZ()};
    }

private:
    TwoTrees trees_;
    JPH::ObjectVsBroadPhaseLayerFilter any_tree_;
    JPH::ObjectLayerPairFilter any_pair_;
    JPH::PhysicsSystem system_;
    JPH::TempAllocatorImpl scratch_{1 << 20};
    JPH::CharacterVirtualSettings settings_;
    JPH::CharacterVirtual::ExtendedUpdateSettings update_;
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters_;
};

} // namespace

std::unique_ptr<Runners> jolt_runners(const Model &level) {
    start_jolt();
    return std::make_unique<JoltRunners>(level);
}

} // namespace bench
