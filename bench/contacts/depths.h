// The cross-check of the contacts suite: both contenders must find the same pairs equally deep.
#ifndef BENCH_CONTACTS_DEPTHS_H
#define BENCH_CONTACTS_DEPTHS_H

#include "engine/recording.h"

#include <vicinal/collision_manifold.h>

#include <functional>
#include <map>
#include <string>

namespace bench {

/// What a contender's manifolds come to.
struct Depths {
    void add_point(uint32_t a, uint32_t b, float depth);
    void add(uint32_t a, uint32_t b, const vcn_manifold &manifold);

    std::map<std::pair<uint32_t, uint32_t>, float> deepest; ///< Of each pair's points.
    size_t manifold_count = 0;
    size_t point_count = 0;
};

/// Jolt rounds the edges of boxes and hulls and smooths those of meshes, which can change a depth by this
/// much.
float rounding_of(const engine::Shape &shape);

class DepthCheck {
public:
    /// A pair that one side lacks counts as being at the margin. `allowance` is for its shapes.
    void compare(const Depths &ours, const Depths &jolts,
                 const std::function<float(uint32_t a, uint32_t b)> &allowance);

    /// A note for the row. Throws unless the depths agreed. `typical_error` is that of the shapes which Jolt
    /// stores.
    std::string verdict(float typical_error = 0);

private:
    std::vector<float> differences_;
    size_t outlier_count_ = 0;
    std::string first_outlier_;
    size_t our_points_ = 0, jolts_points_ = 0;
};

} // namespace bench

#endif
