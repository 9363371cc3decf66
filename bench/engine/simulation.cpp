// Passes a scene's calls to Jolt, and reads the bodies back after each step.
#include "engine/simulation.h"

#include "engine/jolt_shapes.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <map>
#include <set>

namespace bench::engine {
namespace {

constexpr JPH::uint most_bodies = 1U << 18;
constexpr JPH::uint most_pairs = 1U << 18;
constexpr JPH::uint most_contacts = 1U << 17;
constexpr JPH::uint scratch_bytes = 1U << 28;

// Jolt has no rolling resistance, and with its default damping and friction a ball never comes to rest.
constexpr float friction = 0.6F;
constexpr float angular_damping = 2;

void append(Placements &list, const JPH::Body &body) {
    const JPH::Vec3 position = body.GetPosition();
    const JPH::Quat turn = body.GetRotation();
    JPH::AABox box = body.GetWorldSpaceBounds();
    box.ExpandBy(JPH::Vec3::sReplicate(margin));
    list.ids.push_back(body.GetID().GetIndex());
    list.poses.push_back(
        {{position[0], position[1], position[2]}, {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}});
    list.boxes.push_back({{box.mMin[0], box.mMin[1], box.mMin[2]}, {box.mMax[0], box.mMax[1], box.mMax[2]}});
}

/// A body still moves in the step in which it falls asleep, but is then no longer on the active list.
struct SleepListener final : JPH::BodyActivationListener {
    void OnBodyActivated(const JPH::BodyID & /*body*/, JPH::uint64 /*user_data*/) override {}

    void OnBodyDeactivated(const JPH::BodyID &body, JPH::uint64 /*user_data*/) override {
        fell_asleep.push_back(body);
    }

    JPH::BodyIDVector fell_asleep;
};

} // namespace

struct Simulation::State {
    JPH::BodyInterface &interface() {
        return system.GetBodyInterfaceNoLock();
    }

    void record_frame() {
        Frame &frame = recording.frames.emplace_back();
        frame.removed = removed;
        for (const uint32_t id : added)
            append(frame.added, *bodies[id]);
        JPH::BodyIDVector active;
        system.GetActiveBodies(JPH::EBodyType::RigidBody, active);
        for (const JPH::BodyIDVector *list : {&active, &listener.fell_asleep})
            for (const JPH::BodyID body : *list)
                if (added.count(body.GetIndex()) == 0)
                    append(frame.moved, *bodies[body.GetIndex()]);
    }

    TwoTrees trees;
    JPH::ObjectVsBroadPhaseLayerFilter every_tree;
    JPH::ObjectLayerPairFilter every_layer;
    JoltGroups groups;
    SleepListener listener;
    JPH::TempAllocatorImpl scratch{scratch_bytes};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;

    std::vector<JPH::ShapeRefC> shapes;
    std::vector<JPH::Body *> bodies;
    std::map<uint32_t, JPH::Ref<JPH::Constraint>> joints; ///< By the child's id.

    std::set<uint32_t> added; ///< Since the last step, as is `removed`.
    std::vector<uint32_t> removed;
    size_t step_count = 0;
    bool is_recording = false;
    Recording recording;
};

Simulation::Simulation(bool allows_sleep) {
    start_jolt();
    state_ = std::make_unique<State>();
    JPH::PhysicsSystem &system = state_->system;
    system.Init(most_bodies, 0, most_pairs, most_contacts, state_->trees, state_->every_tree,
                state_->every_layer);
    system.SetBodyActivationListener(&state_->listener);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = allows_sleep;
    system.SetPhysicsSettings(settings);
}

Simulation::~Simulation() = default;

uint32_t Simulation::add_shape(const Shape &shape) {
    state_->shapes.push_back(jolt_shape(shape));
    state_->recording.shapes.push_back(shape);
    return static_cast<uint32_t>(state_->shapes.size() - 1);
}

uint32_t Simulation::create(uint32_t shape, Motion motion, uint32_t group) {
    constexpr JPH::EMotionType types[] = {JPH::EMotionType::Static, JPH::EMotionType::Kinematic,
                                          JPH::EMotionType::Dynamic};
    const bool is_static = motion == Motion::fixed;
    JPH::BodyCreationSettings recipe(state_->shapes.at(shape), JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
                                     types[static_cast<size_t>(motion)],
                                     is_static ? static_layer : dynamic_layer);
    recipe.mCollisionGroup = state_->groups[group];
    recipe.mFriction = friction;
    recipe.mAngularDamping = angular_damping;

    const auto id = static_cast<uint32_t>(state_->bodies.size());
    JPH::Body *body = state_->interface().CreateBodyWithID(JPH::BodyID(id), recipe);
    require(body != nullptr, "Jolt refused a body");
    state_->bodies.push_back(body);
    state_->recording.bodies.push_back({shape, group, is_static});
    return id;
}

void Simulation::add(uint32_t id, const Pose &pose, bool is_awake) {
    JPH::BodyInterface &interface = state_->interface();
    const JPH::BodyID body(id);
    interface.SetPositionAndRotation(body, to_jolt(pose.position.data()), rotation_of(pose),
                                     JPH::EActivation::DontActivate);
    interface.AddBody(body, is_awake ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
    state_->added.insert(id);
}

void Simulation::remove(uint32_t id) {
    if (const auto joint = state_->joints.extract(id))
        state_->system.RemoveConstraint(joint.mapped());
    state_->interface().RemoveBody(JPH::BodyID(id));
    state_->removed.push_back(id);
}

void Simulation::join(uint32_t parent, uint32_t child, const Point &pivot, const Point &axis,
                      float half_angle) {
    JPH::ConeConstraintSettings recipe;
    recipe.mPoint1 = recipe.mPoint2 = to_jolt(pivot.data());
    recipe.mTwistAxis1 = recipe.mTwistAxis2 = to_jolt(axis.data()).Normalized();
    recipe.mHalfConeAngle = half_angle;
    state_->joints[child] = recipe.Create(*state_->bodies[parent], *state_->bodies[child]);
    state_->system.AddConstraint(state_->joints[child]);
}

void Simulation::kick(uint32_t id, const Point &velocity) {
    state_->interface().SetLinearVelocity(JPH::BodyID(id), to_jolt(velocity.data()));
}

void Simulation::drive(uint32_t id, const Pose &pose) {
    state_->interface().MoveKinematic(JPH::BodyID(id), to_jolt(pose.position.data()), rotation_of(pose),
                                      step_seconds);
}

void Simulation::begin_recording() {
    for (const JPH::Body *body : state_->bodies)
        if (body->IsInBroadPhase())
            append(state_->recording.start, *body);
    state_->added.clear();
    state_->removed.clear();
    state_->is_recording = true;
}

void Simulation::step() {
    State &state = *state_;
    if (state.step_count++ == 0)
        state.system.OptimizeBroadPhase();
    state.listener.fell_asleep.clear();
    require(state.system.Update(step_seconds, 1, &state.scratch, &state.jobs) ==
                JPH::EPhysicsUpdateError::None,
            "Jolt ran out of room for pairs or contacts");
    if (state.is_recording)
        state.record_frame();
    state.added.clear();
    state.removed.clear();
}

Recording Simulation::finish() {
    return std::move(state_->recording);
}

} // namespace bench::engine
