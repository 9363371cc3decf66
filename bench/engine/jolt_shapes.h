// A recording's shapes and poses in Jolt's terms. Boxes and hulls get its default convex radius.
#ifndef BENCH_ENGINE_JOLT_SHAPES_H
#define BENCH_ENGINE_JOLT_SHAPES_H

#include "common/jolt.h"
#include "engine/recording.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace bench::engine {

inline JPH::Quat rotation_of(const Pose &pose) {
    const auto &[x, y, z, w] = pose.rotation;
    return JPH::Quat(x, y, z, w).Normalized();
}

inline JPH::Shape::ShapeResult try_jolt_shape(const Shape &shape) {
    if (shape.kind == Shape::Kind::ball)
        return JPH::SphereShapeSettings(shape.radius).Create();
    if (shape.kind == Shape::Kind::capsule)
        return JPH::CapsuleShapeSettings(shape.half_height, shape.radius).Create();
    if (shape.kind == Shape::Kind::cylinder)
        return JPH::CylinderShapeSettings(shape.half_height, shape.radius).Create();
    if (shape.kind == Shape::Kind::box)
        return JPH::BoxShapeSettings(to_jolt(shape.half_size.data())).Create();
    if (shape.kind == Shape::Kind::hull) {
        JPH::Array<JPH::Vec3> corners;
        for (const Point &point : shape.points)
            corners.push_back(to_jolt(point.data()));
        return JPH::ConvexHullShapeSettings(corners).Create();
    }
    if (shape.kind == Shape::Kind::heightfield) {
        JPH::HeightFieldShapeSettings settings(shape.heights.data(), JPH::Vec3::sZero(), JPH::Vec3::sOne(),
                                               shape.side);
        settings.mBlockSize = shape.block_size;
        return settings.Create();
    }
    JPH::VertexList vertices;
    for (const auto &[x, y, z] : shape.points)
        vertices.emplace_back(x, y, z);
    JPH::IndexedTriangleList triangles;
    for (const auto &[a, b, c] : shape.triangles)
        triangles.emplace_back(a, b, c, 0);
    return JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)).Create();
}

inline JPH::ShapeRefC jolt_shape(const Shape &shape) {
    const JPH::Shape::ShapeResult result = try_jolt_shape(shape);
    if (result.HasError())
        throw std::runtime_error(std::string("Jolt refuses a shape: ") + result.GetError().c_str());
    return result.Get().GetPtr();
}

} // namespace bench::engine

#endif
