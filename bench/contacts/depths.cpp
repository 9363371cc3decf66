// Compares depths with Jolt's, pair by pair.
#include "contacts/depths.h"

#include "common/report.h"
#include "common/require.h"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr float convex_radius = 0.05F;

/// At an edge that bends by under 5 degrees Jolt takes a face's normal, which is 2 cm off at 25 cm.
constexpr float inactive_edge_error = 0.02F;

/// Jolt's cache keeps points while a pair shifts by 1 mm and turns by 2 degrees, which is 1 cm at 30 cm.
constexpr float cache_drift = 0.01F;

/// The convex radius would excuse a gross error, so the typical pair must agree far better.
constexpr float largest_median = 0.001F;

/// Each side has its own rule for the normal at a mesh's edges, so one pair in this many may differ more.
constexpr size_t pairs_per_outlier = 1000;

float depth_in(const Depths &depths, const std::pair<uint32_t, uint32_t> &pair) {
    const auto found = depths.deepest.find(pair);
    return found == depths.deepest.end() ? -engine::margin : found->second;
}

} // namespace

void Depths::add_point(uint32_t a, uint32_t b, float depth) {
    float &most = deepest.try_emplace({a, b}, depth).first->second;
    most = std::max(most, depth);
    point_count++;
}

void Depths::add(uint32_t a, uint32_t b, const vcn_manifold &manifold) {
    for (uint32_t i = 0; i < manifold.point_count; i++)
        add_point(a, b, manifold.points[i].depth);
    manifold_count++;
}

float rounding_of(const engine::Shape &shape) {
    using Kind = engine::Shape::Kind;
    if (shape.kind == Kind::mesh || shape.kind == Kind::heightfield)
        return inactive_edge_error;
    return shape.kind == Kind::ball || shape.kind == Kind::capsule ? 0 : convex_radius;
}

void DepthCheck::compare(const Depths &ours, const Depths &jolts,
                         const std::function<float(uint32_t, uint32_t)> &allowance) {
    auto either = ours.deepest;
    either.insert(jolts.deepest.begin(), jolts.deepest.end());
    for (const auto &entry : either) {
        const auto [a, b] = entry.first;
        const float our_depth = depth_in(ours, entry.first);
        const float jolts_depth = depth_in(jolts, entry.first);
        differences_.push_back(std::abs(our_depth - jolts_depth));
        const bool agrees = differences_.back() <= allowance(a, b) + cache_drift;
        if (!agrees && outlier_count_++ == 0)
            first_outlier_ = std::to_string(a) + " and " + std::to_string(b) + ", with " +
                             std::to_string(our_depth) + " against Jolt's " + std::to_string(jolts_depth);
    }
    our_points_ += ours.point_count;
    jolts_points_ += jolts.point_count;
}

std::string DepthCheck::verdict(float typical_error) {
    const size_t count = differences_.size();
    require(count > 0, "no shapes touch");
    std::sort(differences_.begin(), differences_.end());
    const float median = differences_[count / 2];
    const std::string outliers =
        std::to_string(outlier_count_) + " of " + std::to_string(count) + " depths differ";
    require(outlier_count_ <= count / pairs_per_outlier,
            outliers + "; the first is that of " + first_outlier_);
    require(median <= largest_median + typical_error,
            "half of the depths differ from Jolt's by " + std::to_string(median) + " or more");
    return outliers + "; median difference " + std::to_string(std::lround(1e6F * median)) + " um; " +
           format_number(static_cast<double>(our_points_) / static_cast<double>(jolts_points_)) +
           " points for each of Jolt's";
}

} // namespace bench
