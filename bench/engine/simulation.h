// Steps Jolt's whole PhysicsSystem, at its default settings and 60 Hz, and records what the bodies do.
//
// It runs on one thread, so a scene gives the same recording each time.
#ifndef BENCH_ENGINE_SIMULATION_H
#define BENCH_ENGINE_SIMULATION_H

#include "engine/recording.h"

#include <memory>

namespace bench::engine {

constexpr float step_seconds = 1.0F / 60;

enum class Motion : uint8_t {
    fixed,
    driven, ///< Kinematic. The recording has it as dynamic.
    free
};

class Simulation {
public:
    explicit Simulation(bool allows_sleep);
    ~Simulation();

    uint32_t add_shape(const Shape &shape);

    /// Makes a body that is not in the scene yet. Ids count from 0.
    uint32_t create(uint32_t shape, Motion motion, uint32_t group = 0);

    /// Puts a body into the scene, standing still. Once the recording has begun, it must be awake.
    void add(uint32_t id, const Pose &pose, bool is_awake = true);

    /// Takes out a body and the joint to its parent. It may be added again after the next step.
    void remove(uint32_t id);

    /// A ball joint at `pivot` that lets the bodies swing by `half_angle` from where `axis` points now.
    void join(uint32_t parent, uint32_t child, const Point &pivot, const Point &axis, float half_angle);

    /// Sets a body's velocity, and wakes it.
    void kick(uint32_t id, const Point &velocity);

    /// Has a driven body reach `pose` in the next step.
    void drive(uint32_t id, const Pose &pose);

    /// The steps before this call only lead up to the recording's start.
    void begin_recording();

    void step();

    /// The last call.
    Recording finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace bench::engine

#endif
