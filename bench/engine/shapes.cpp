// Fills in shapes and poses.
#include "engine/shapes.h"

#include <cmath>

namespace bench::engine {
namespace {

/// Uniform on a sphere, by rejecting the points of a cube that lie outside its ball.
template <size_t dimensions> std::array<float, dimensions> on_sphere(float radius, Random &random) {
    std::array<float, dimensions> point = {};
    float square = 0;
    while (square < 0.01F || square > 1) {
        for (float &coordinate : point)
            coordinate = random.between(-1, 1);
        square = std::inner_product(point.begin(), point.end(), point.begin(), 0.0F);
    }
    for (float &coordinate : point)
        coordinate *= radius / std::sqrt(square);
    return point;
}

} // namespace

Shape ball(float radius) {
    return {Shape::Kind::ball, radius, 0, {}, {}, {}};
}

Shape capsule(float radius, float half_height) {
    return {Shape::Kind::capsule, radius, half_height, {}, {}, {}};
}

Shape box(const Point &half_size) {
    return {Shape::Kind::box, 0, 0, half_size, {}, {}};
}

Shape hull(std::vector<Point> corners) {
    return {Shape::Kind::hull, 0, 0, {}, std::move(corners), {}};
}

Shape rock(float radius, Random &random) {
    std::vector<Point> corners(20);
    for (Point &corner : corners)
        corner = on_sphere<3>(radius, random);
    return hull(corners);
}

Shape terrain(uint32_t cell_count, const std::function<float(float x, float z)> &height) {
    Shape mesh;
    mesh.kind = Shape::Kind::mesh;
    const uint32_t row = cell_count + 1;
    const auto place = [&](uint32_t step) {
        return static_cast<float>(step) - static_cast<float>(cell_count) / 2;
    };
    for (uint32_t i = 0; i < row * row; i++) {
        const float x = place(i % row);
        const float z = place(i / row);
        mesh.points.push_back({x, height(x, z), z});
        if (i % row < cell_count && i / row < cell_count) {
            mesh.triangles.push_back({i, i + row, i + 1});
            mesh.triangles.push_back({i + 1, i + row, i + row + 1});
        }
    }
    return mesh;
}

Pose upright(const Point &position) {
    return {position, {0, 0, 0, 1}};
}

Pose turned_about_z(const Point &position, float angle) {
    return {position, {0, 0, std::sin(angle / 2), std::cos(angle / 2)}};
}

Pose turned_at_random(const Point &position, Random &random) {
    return {position, on_sphere<4>(1, random)};
}

} // namespace bench::engine
