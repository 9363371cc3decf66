// Makes vicinal's shapes from those of a recording.
#include "contacts/shape_set.h"

namespace bench {

vcn_transform transform_of(const engine::Pose &pose) {
    return vcn_transform_make(pose.position.data(), pose.rotation.data(), nullptr);
}

ShapeSet::ShapeSet(const std::vector<engine::Shape> &shapes, vcn_simd simd) {
    for (const engine::Shape &shape : shapes)
        shapes_.push_back(convert(shape, simd));
}

vcn_shape ShapeSet::placed(uint32_t shape, const engine::Pose &pose) const {
    vcn_shape result = shapes_.at(shape);
    result.transform = transform_of(pose);
    return result;
}

vcn_shape ShapeSet::convert(const engine::Shape &shape, vcn_simd simd) {
    using Kind = engine::Shape::Kind;
    const engine::Point origin = {};
    const engine::Point half_axis = {0, shape.half_height, 0};
    if (shape.kind == Kind::ball)
        return vcn_shape_ball(origin.data(), shape.radius);
    if (shape.kind == Kind::capsule)
        return vcn_shape_capsule(origin.data(), half_axis.data(), shape.radius);
    if (shape.kind == Kind::cylinder)
        return vcn_shape_cylinder(shape.half_height, shape.radius, nullptr);
    if (shape.kind == Kind::box)
        return vcn_shape_box(shape.half_size.data(), nullptr);
    if (shape.kind == Kind::heightfield) {
        const vcn_heightfield_data data = {shape.side, shape.side, {1, 1}, shape.heights.data(),
                                           0,          nullptr,    0,      {}};
        const vcn_heightfield_options options = {simd, nullptr, {}};
        vcn_heightfield *heightfield = nullptr;
        require_ok(vcn_heightfield_create(&data, &options, &heightfield, nullptr));
        return vcn_shape_heightfield(heightfields_.emplace_back(heightfield).get(), nullptr);
    }

    Model model;
    for (const engine::Point &point : shape.points)
        model.positions.insert(model.positions.end(), point.begin(), point.end());
    if (shape.kind == Kind::hull) {
        vcn_hull *hull = nullptr;
        require_ok(vcn_hull_create(model.positions.data(), 0, model.vertex_count(), nullptr, &hull, nullptr));
        return vcn_shape_hull(hulls_.emplace_back(hull).get(), nullptr);
    }
    for (const auto &corners : shape.triangles)
        model.indices.insert(model.indices.end(), corners.begin(), corners.end());
    vcn_bvh_options options = {};
    options.simd = simd;
    return vcn_shape_mesh(meshes_.emplace_back(make_mesh(model, options)).get(), nullptr);
}

} // namespace bench
