// Casts a capsule against Jolt's MeshShape, with no body or physics system in between.
#include "collision/peers.h"
#include "common/jolt.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

namespace bench {
namespace {

/// Jolt's advice for speed rather than size.
constexpr JPH::uint triangles_per_leaf = 4;

JPH::ShapeRefC make_mesh_shape(const Model &model) {
    JPH::VertexList vertices;
    for (size_t i = 0; i < model.positions.size(); i += 3)
        vertices.emplace_back(model.positions[i], model.positions[i + 1], model.positions[i + 2]);
    JPH::IndexedTriangleList triangles;
    for (size_t i = 0; i < model.indices.size(); i += 3)
        triangles.emplace_back(model.indices[i], model.indices[i + 1], model.indices[i + 2], 0);
    JPH::MeshShapeSettings settings(std::move(vertices), std::move(triangles));
    settings.mMaxTrianglesPerLeaf = triangles_per_leaf;
    settings.mActiveEdgeCosThresholdAngle = -1; // The casts treat all edges alike.
    const JPH::Shape::ShapeResult result = settings.Create();
    if (result.HasError())
        throw std::runtime_error(std::string("Jolt refuses the model: ") + result.GetError().c_str());
    return result.Get();
}

double cast(const JPH::Shape *capsule, const vcn_sweep &sweep, const JPH::Shape *mesh,
            const JPH::ShapeCastSettings &settings) {
    const auto &rows = sweep.shape.transform.rows;
    const JPH::ShapeCast move(capsule, JPH::Vec3::sOne(),
                              JPH::Mat44::sTranslation({rows[0][3], rows[1][3], rows[2][3]}),
                              {sweep.motion[0], sweep.motion[1], sweep.motion[2]});
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> collector;
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(move, settings, mesh, JPH::Vec3::sOne(), {},
                                                        JPH::Mat44::sIdentity(), {}, {}, collector);
    return collector.HadHit() ? collector.mHit.mFraction : not_stopped;
}

} // namespace

Answerer jolt_answerer(const Model &model, const std::vector<vcn_sweep> &sweeps) {
    start_jolt();
    const vcn_shape &shape = sweeps.front().shape;
    const JPH::ShapeRefC capsule = new JPH::CapsuleShape(shape.half_size[1], shape.radius);
    JPH::ShapeCastSettings settings;
    settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    return [capsule, &sweeps, mesh = make_mesh_shape(model), settings](std::vector<double> &answers) {
        for (size_t i = 0; i < answers.size(); i++)
            answers[i] = cast(capsule, sweeps[i], mesh, settings);
    };
}

} // namespace bench
