// The shapes and poses that the engine scenes are made of.
#ifndef BENCH_ENGINE_SHAPES_H
#define BENCH_ENGINE_SHAPES_H

#include "common/random.h"
#include "engine/recording.h"

#include <functional>

namespace bench::engine {

constexpr float pi = 3.14159265F;

Shape ball(float radius);
Shape capsule(float radius, float half_height);
Shape box(const Point &half_size);
Shape hull(std::vector<Point> corners);

/// A hull of 20 random corners on a ball.
Shape rock(float radius, Random &random);

/// A mesh of `cell_count` by `cell_count` squares of 1 m around the y axis, each cut in two.
Shape terrain(uint32_t cell_count, const std::function<float(float x, float z)> &height);

Pose upright(const Point &position);
Pose turned_about_z(const Point &position, float angle);
Pose turned_at_random(const Point &position, Random &random);

} // namespace bench::engine

#endif
