// A recording's shapes and poses in vicinal's terms.
#ifndef BENCH_CONTACTS_SHAPE_SET_H
#define BENCH_CONTACTS_SHAPE_SET_H

#include "common/objects.h"
#include "engine/recording.h"

#include <vicinal/collision_heightfield.h>

namespace bench {

vcn_transform transform_of(const engine::Pose &pose);

/// Owns the geometry.
class ShapeSet {
public:
    ShapeSet(const std::vector<engine::Shape> &shapes, vcn_simd simd);

    vcn_shape placed(uint32_t shape, const engine::Pose &pose) const;

private:
    vcn_shape convert(const engine::Shape &shape, vcn_simd simd);

    std::vector<std::unique_ptr<vcn_hull, Destroyer<vcn_hull_destroy>>> hulls_;
    std::vector<Mesh> meshes_;
    std::vector<std::unique_ptr<vcn_heightfield, Destroyer<vcn_heightfield_destroy>>> heightfields_;
    std::vector<vcn_shape> shapes_;
};

} // namespace bench

#endif
