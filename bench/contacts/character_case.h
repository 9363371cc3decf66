// The case of characters that run about a level, and what it asks of a contender.
#ifndef BENCH_CONTACTS_CHARACTER_CASE_H
#define BENCH_CONTACTS_CHARACTER_CASE_H

#include "common/models.h"

#include <memory>

namespace bench {

namespace runner {

// An upright capsule, in metres and seconds. The skin is Jolt's default padding.
constexpr float radius = 0.4F, height = 1.7F, skin = 0.02F;
constexpr float max_slope = 45, step_height = 0.55F, snap_distance = 0.55F;
constexpr float gravity = 9.81F, frame_time = 1.0F / 60;

} // namespace runner

/// From a place on the floor, with a level velocity.
struct Run {
    Point start, velocity;
};

class Runners {
public:
    virtual ~Runners() = default;

    /// Not timed: puts a character at the start of each run.
    virtual void line_up(const std::vector<Run> &runs) = 0;

    /// Timed: moves each by one frame, with gravity.
    virtual void step(const std::vector<Run> &runs) = 0;

    /// Where the bottom of its skin is.
    virtual Point feet(size_t index) const = 0;
};

std::unique_ptr<Runners> jolt_runners(const Model &level);

} // namespace bench

#endif
