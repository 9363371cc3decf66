// What the time-of-impact case needs of FCL, without its headers. It is defined only if FCL was found.
#ifndef BENCH_CONTACTS_FCL_IMPACTS_H
#define BENCH_CONTACTS_FCL_IMPACTS_H

#include <vicinal/collision_impact.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// In a list, all first shapes are the same but for their transforms, and so are all second ones. They are
/// not scaled, and turn by less than half a turn about their origins. A mesh comes before a convex shape, as
/// FCL 0.7 recurses without end in the other order.
using MotionPairs = std::vector<std::array<vcn_motion, 2>>;

struct FclSetting {
    std::string name;
    std::function<double(size_t pair)> time_of_impact; ///< 1 for a free motion.
};

struct FclImpacts {
    /// Conservative advancement with each of FCL's solvers or trees that applies.
    std::vector<FclSetting> settings;

    /// FCL's test of two poses, along its own interpolation of the motions.
    std::function<bool(size_t pair, double t)> collides_at;
};

FclImpacts fcl_impacts(const MotionPairs &pairs);

} // namespace bench

#endif
