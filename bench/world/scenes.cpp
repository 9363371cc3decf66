// Fills the scenes with bodies.
#include "world/scenes.h"

#include <cfloat>
#include <cmath>

namespace bench::scenes {
namespace {

constexpr float speed = 0.1F;
constexpr Vector half_unit = {0.5F, 0.5F, 0.5F};

vcn_box cube(const Vector &corner, float side) {
    return {{corner[0], corner[1], corner[2]}, {corner[0] + side, corner[1] + side, corner[2] + side}};
}

vcn_box cube(float side) {
    return cube({0, 0, 0}, side);
}

/// Walls that hold a body at one place.
vcn_box spot(const Vector &place) {
    return cube(place, 0);
}

Scene uniform(size_t count, const vcn_box &walls, const Vector &half_size) {
    Scene scene(speed);
    for (size_t i = 0; i < count; i++)
        scene.add(Role::moving, walls, half_size);
    return scene;
}

Scene swarm_with_body(const Vector &center, const Vector &half_size) {
    Scene scene = swarm();
    scene.add(Role::moving, spot(center), half_size);
    return scene;
}

} // namespace

float swarm_side(size_t count) {
    return std::cbrt(4 * static_cast<float>(count));
}

Scene swarm(size_t count) {
    return uniform(count, cube(swarm_side(count)), half_unit);
}

Scene small_swarms(size_t count, size_t swarm_count) {
    return uniform(count * swarm_count, cube(swarm_side(count)), half_unit);
}

Scene mixed(size_t count) {
    Scene scene(speed);
    Random random(3);
    const float side = swarm_side(count);
    for (size_t i = 0; i < count; i++) {
        // With an even reciprocal, an edge's frequency falls with its square.
        const float half = 0.5F / random.between(0.1F, 10);
        scene.add(Role::moving, cube(side), {half, half, half});
    }
    scene.add(Role::fixed, spot({side / 2, -0.5F, side / 2}), {100 * side, 0.5F, 100 * side});
    return scene;
}

Scene stadium(size_t count) {
    constexpr size_t cluster_count = 10;
    const size_t cluster_size = count * 9 / 10 / cluster_count;
    const float cluster_side = std::cbrt(static_cast<float>(cluster_size));
    const float side = 1000 * cluster_side;

    Random random(4);
    std::array<vcn_box, cluster_count> clusters = {};
    for (vcn_box &cluster : clusters)
        cluster =
            cube({random.between(0, side), random.between(0, side), random.between(0, side)}, cluster_side);

    Scene scene(speed);
    for (const uint32_t seat : shuffled_indices(count)) {
        const size_t cluster = seat / cluster_size;
        scene.add(Role::moving, cluster < cluster_count ? clusters[cluster] : cube(side), half_unit);
    }
    return scene;
}

Scene rts2d(size_t count) {
    const float side = std::sqrt(2 * static_cast<float>(count));
    return uniform(count, {{0, 0, 0}, {side, side, 0}}, {0.5F, 0.5F, 0});
}

Scene sleepy(size_t count) {
    Scene scene(speed);
    const vcn_box walls = cube(swarm_side(2 * count));
    for (const uint32_t lot : shuffled_indices(count))
        scene.add(lot < count / 20 ? Role::moving : Role::resting, walls, half_unit);
    for (size_t i = 0; i < count; i++)
        scene.add(Role::fixed, walls, half_unit);
    return scene;
}

Scene pile(size_t count) {
    constexpr float spacing = 0.9F;
    constexpr float jitter = 0.1F;
    const auto row = static_cast<uint32_t>(std::ceil(std::cbrt(static_cast<double>(count))));
    const auto start = [](uint32_t step) { return spacing * static_cast<float>(step) - jitter; };

    Scene scene(0.005F);
    for (const uint32_t site : shuffled_indices(count)) {
        const Vector corner = {start(site % row), start(site / row / row), start(site / row % row)};
        scene.add(Role::moving, cube(corner, 2 * jitter), half_unit);
    }
    return scene;
}

Scene erratic(size_t count) {
    Scene scene = swarm(count);
    scene.make_erratic();
    return scene;
}

Scene churn(size_t count) {
    Scene scene = swarm(count);
    scene.make_churn(count / 50);
    return scene;
}

Scene swarm_on_huge_body() {
    return swarm_with_body({0, -FLT_MAX / 2, 0}, {FLT_MAX, FLT_MAX / 2, FLT_MAX});
}

Scene swarm_in_huge_body() {
    return swarm_with_body({0, 0, 0}, {FLT_MAX, FLT_MAX, FLT_MAX});
}

Scene swarm_with_far_body() {
    return swarm_with_body({1e7F, 1e7F, 1e7F}, half_unit);
}

Scene swarm_with_rods() {
    Scene scene = swarm();
    const float side = swarm_side(body_count);
    for (size_t i = 0; i < 2'000; i++) {
        const size_t axis = i % 3;
        vcn_box walls = cube(side);
        Vector half_size = {0.05F, 0.05F, 0.05F};
        walls.min[axis] = walls.max[axis] = half_size[axis] = side / 2;
        scene.add(Role::moving, walls, half_size);
    }
    return scene;
}

Scene swarm_with_scattered_ids() {
    Scene scene = swarm();
    scene.scatter_ids();
    return scene;
}

} // namespace bench::scenes
