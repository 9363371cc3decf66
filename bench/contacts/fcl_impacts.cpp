// Drives FCL's continuous collision. Its motions are made beforehand, as vicinal's are.
#include "contacts/fcl_impacts.h"

#include "common/require.h"

#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/continuous_collision.h>

namespace bench {
namespace {

using Geometry = std::shared_ptr<fcl::CollisionGeometryd>;
using Motions = std::vector<std::array<fcl::InterpMotion<double>, 2>>;

fcl::Transform3d pose_at(const vcn_motion &motion, float t) {
    vcn_transform transform;
    require_ok(vcn_motion_transform(&motion, t, &transform));
    fcl::Transform3d pose = fcl::Transform3d::Identity();
    pose.affine() =
        Eigen::Map<const Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(transform.rows[0]).cast<double>();
    return pose;
}

// The constructors that take two transforms leave the reference point or the velocity unset.
fcl::InterpMotion<double> motion_of(const vcn_motion &motion) {
    const fcl::Transform3d from = pose_at(motion, 0), to = pose_at(motion, 1);
    return {from.linear(), from.translation(), to.linear(), to.translation(), fcl::Vector3d::Zero()};
}

std::vector<fcl::Vector3d> vertices_of(const vcn_mesh_data &data) {
    std::vector<fcl::Vector3d> vertices;
    vertices.reserve(data.vertex_count);
    for (size_t i = 0; i < data.vertex_count; i++)
        vertices.emplace_back(data.positions[3 * i], data.positions[3 * i + 1], data.positions[3 * i + 2]);
    return vertices;
}

Geometry convex_of(const vcn_mesh_data &data) {
    const auto *indices = static_cast<const uint32_t *>(data.indices);
    const auto faces = std::make_shared<std::vector<int>>();
    for (size_t i = 0; i < 3 * data.triangle_count; i++) {
        if (i % 3 == 0)
            faces->push_back(3);
        faces->push_back(static_cast<int>(indices[i]));
    }
    return std::make_shared<fcl::Convexd>(std::make_shared<std::vector<fcl::Vector3d>>(vertices_of(data)),
                                          static_cast<int>(data.triangle_count), faces);
}

template <typename Volume> Geometry geometry_of(const vcn_shape &shape) {
    const float *half = shape.half_size;
    if (shape.kind == VCN_SHAPE_BOX)
        return std::make_shared<fcl::Boxd>(2 * half[0], 2 * half[1], 2 * half[2]);
    if (shape.kind == VCN_SHAPE_CAPSULE)
        return std::make_shared<fcl::Capsuled>(shape.radius, 2 * half[2]);
    if (shape.kind == VCN_SHAPE_HULL)
        return convex_of(vcn_hull_get_data(shape.hull));
    const vcn_mesh_data data = vcn_mesh_get_data(shape.mesh);
    const auto *indices = static_cast<const uint32_t *>(data.indices);
    std::vector<fcl::Triangle> triangles;
    for (size_t i = 0; i < 3 * data.triangle_count; i += 3)
        triangles.emplace_back(indices[i], indices[i + 1], indices[i + 2]);
    const auto tree = std::make_shared<fcl::BVHModel<Volume>>();
    require(tree->beginModel() == fcl::BVH_OK &&
                tree->addSubModel(vertices_of(data), triangles) == fcl::BVH_OK &&
                tree->endModel() == fcl::BVH_OK,
            "FCL refuses the mesh");
    return tree;
}

template <typename Volume> std::array<Geometry, 2> geometries_of(const MotionPairs &pairs) {
    std::array<Geometry, 2> both = {geometry_of<Volume>(pairs[0][0].shape),
                                    geometry_of<Volume>(pairs[0][1].shape)};
    both[0]->computeLocalAABB();
    both[1]->computeLocalAABB();
    return both;
}

FclSetting setting_of(const std::string &name, const std::array<Geometry, 2> &both,
                      const std::shared_ptr<Motions> &motions, fcl::GJKSolverType solver) {
    const fcl::ContinuousCollisionRequestd request(10, 1e-4, fcl::CCDM_LINEAR, solver,
                                                   fcl::CCDC_CONSERVATIVE_ADVANCEMENT);
    return {name, [=](size_t pair) {
                // A query leaves its motions where it ended.
                const auto own = (*motions)[pair];
                fcl::ContinuousCollisionResultd result;
                fcl::continuousCollide<double>(both[0].get(), &own.front(), both[1].get(), &own.back(),
                                               request, result);
                return result.is_collide ? result.time_of_contact : 1;
            }};
}

} // namespace

FclImpacts fcl_impacts(const MotionPairs &pairs) {
    const auto motions = std::make_shared<Motions>();
    for (const auto &[a, b] : pairs)
        motions->push_back({motion_of(a), motion_of(b)});
    const std::array<Geometry, 2> both = geometries_of<fcl::OBBRSSd>(pairs);
    FclImpacts impacts;
    impacts.settings.push_back(setting_of("fcl libccd", both, motions, fcl::GST_LIBCCD));
    if (pairs[0][1].shape.kind != VCN_SHAPE_MESH)
        impacts.settings.push_back(setting_of("fcl own GJK", both, motions, fcl::GST_INDEP));
    if (pairs[0][0].shape.kind == VCN_SHAPE_MESH)
        impacts.settings.push_back(
            setting_of("fcl RSS", geometries_of<fcl::RSSd>(pairs), motions, fcl::GST_INDEP));
    impacts.collides_at = [=](size_t pair, double t) {
        const auto own = (*motions)[pair];
        std::array<fcl::Transform3d, 2> poses;
        for (size_t side = 0; side < 2; side++) {
            own[side].integrate(t);
            own[side].getCurrentTransform(poses[side]);
        }
        fcl::CollisionResultd result;
        return fcl::collide(both[0].get(), poses[0], both[1].get(), poses[1], fcl::CollisionRequestd(),
                            result) > 0;
    };
    return impacts;
}

} // namespace bench
