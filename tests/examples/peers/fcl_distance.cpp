#include "fcl_distance.h"

#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include <map>

namespace {

using Geometry = std::shared_ptr<fcl::CollisionGeometryd>;

Geometry tree_of(const vcn_mesh *mesh) {
    static std::map<const vcn_mesh *, Geometry> trees;
    if (trees.count(mesh) != 0)
        return trees[mesh];
    const vcn_mesh_data data = vcn_mesh_get_data(mesh);
    const auto *indices = static_cast<const uint32_t *>(data.indices);
    const auto corner = [&](size_t index) -> fcl::Vector3d {
        return Eigen::Map<const Eigen::Vector3f>(data.positions + size_t{3} * indices[index]).cast<double>();
    };
    const auto tree = std::make_shared<fcl::BVHModel<fcl::OBBRSSd>>();
    tree->beginModel();
    for (size_t i = 0; i < 3 * data.triangle_count; i += 3)
        tree->addTriangle(corner(i), corner(i + 1), corner(i + 2));
    tree->endModel();
    return trees[mesh] = tree;
}

fcl::CollisionObjectd object_of(const vcn_shape &shape) {
    fcl::Transform3d place = fcl::Transform3d::Identity();
    place.affine() =
        Eigen::Map<const Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(shape.transform.rows[0]).cast<double>();
    const fcl::Vector3d size = 2 * Eigen::Map<const Eigen::Vector3f>(shape.half_size).cast<double>();
    if (shape.kind == VCN_SHAPE_MESH)
        return {tree_of(shape.mesh), place};
    if (shape.kind == VCN_SHAPE_BOX)
        return {std::make_shared<fcl::Boxd>(size), place};
    // FCL's round shapes lie along z.
    place.rotate(Eigen::AngleAxisd(fcl::constants<double>::pi() / 2, fcl::Vector3d::UnitX()));
    if (shape.kind == VCN_SHAPE_CAPSULE)
        return {std::make_shared<fcl::Capsuled>(shape.radius, size.y()), place};
    return {std::make_shared<fcl::Cylinderd>(size.x() / 2, size.y()), place};
}

} // namespace

double fcl_distance(const vcn_shape *a, const vcn_shape *b) {
    const fcl::CollisionObjectd first = object_of(*a), second = object_of(*b);
    fcl::CollisionResultd collision;
    if (fcl::collide(&first, &second, fcl::CollisionRequestd(), collision) > 0)
        return 0;
    fcl::DistanceRequestd request;
    request.distance_tolerance = 1e-10;
    fcl::DistanceResultd result;
    fcl::distance(&first, &second, request, result);
    return std::max(result.min_distance, 0.0);
}
