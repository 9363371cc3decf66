// The case that makes the manifolds of boxes which lie all over a large heightfield.
#include "common/point.h"
#include "contacts/cases.h"
#include "contacts/contender.h"
#include "contacts/shape_set.h"
#include "engine/shapes.h"

#include <vicinal/collision_query.h>

namespace bench {
namespace {

constexpr uint32_t side = 512; ///< In samples, 1 m apart. Jolt does best on a power of two.
constexpr uint32_t box_count = 8;
constexpr float deepest_sinking = 0.01F;
constexpr float largest_tilt = 0.01F;
constexpr float drop_height = 3;

/// Jolt has 255 steps for the heights in a block, which on a slope span about 1 m. Its typical error is a
/// quarter step.
constexpr float jolts_rounding = 0.001F;

struct Landscape {
    const char *name;
    float (*height)(float x, float z);
};

/// The ground of `box-mesh`.
float plain(float x, float z) {
    return 0.02F * std::sin(1.3F * x) * std::cos(1.1F * z);
}

/// With slopes of up to about 35 degrees.
float hills(float x, float z) {
    return 8 * std::sin(0.05F * x) * std::cos(0.04F * z) + std::sin(0.21F * x + 1) * std::sin(0.27F * z) +
           0.05F * std::sin(1.3F * x) * std::cos(1.1F * z);
}

engine::Shape heightfield_of(const Landscape &land) {
    engine::Shape shape;
    shape.kind = engine::Shape::Kind::heightfield;
    shape.side = side;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            shape.heights.push_back(land.height(static_cast<float>(column), static_cast<float>(row)));
    return shape;
}

/// Above a spot, with any heading, and its bottom nearly parallel to the slope there.
engine::Pose pose_above(const Landscape &land, Random &random) {
    const float x = random.between(4, side - 5);
    const float z = random.between(4, side - 5);
    const Point up = unit(Point{
        land.height(x - 0.5F, z) - land.height(x + 0.5F, z) + random.between(-largest_tilt, largest_tilt), 1,
        land.height(x, z - 0.5F) - land.height(x, z + 0.5F) + random.between(-largest_tilt, largest_tilt)});
    const Point half_way = unit(up + Point{0, 1, 0});
    const double half_heading = random.between(0, engine::pi);
    const double sine = std::sin(half_heading);
    const double cosine = std::cos(half_heading);
    // The turn about y, and then the shortest one from y to `up`.
    engine::Pose pose = {{x, land.height(x, z) + drop_height, z},
                         {0, 0, 0, static_cast<float>(half_way.y * cosine)}};
    Point{half_way.z * cosine + half_way.x * sine, half_way.y * sine, half_way.z * sine - half_way.x * cosine}
        .store(pose.rotation.data());
    return pose;
}

PosedPair resting_box(const ShapeSet &set, const Landscape &land, Random &random) {
    PosedPair pair = {{random.below(box_count), box_count}, {pose_above(land, random), engine::upright({})}};
    const vcn_sweep drop = {set.placed(pair.shapes[0], pair.poses[0]), {0, -2 * drop_height, 0}, 0, {}};
    const vcn_shape ground = set.placed(box_count, pair.poses[1]);
    vcn_contact contact = {};
    bool is_stopped = false;
    require_ok(vcn_shape_sweep(&drop, &ground, nullptr, &contact, &is_stopped));
    require(is_stopped && contact.t > 0, "a box that was dropped has missed the ground");
    pair.poses[0].position[1] += contact.t * drop.motion[1] - random.between(0.001F, deepest_sinking);
    return pair;
}

Row race_on(const Landscape &land, const Choices &choices) {
    Random random(1);
    std::vector<engine::Shape> shapes;
    shapes.reserve(box_count + 1);
    for (uint32_t i = 0; i < box_count; i++)
        shapes.push_back(engine::box(
            {random.between(0.4F, 0.6F), random.between(0.4F, 0.6F), random.between(0.4F, 0.6F)}));
    shapes.push_back(heightfield_of(land));
    const ShapeSet set(shapes, choices.simd);
    std::vector<PosedPair> pairs(choices.pair_count);
    std::generate(pairs.begin(), pairs.end(), [&] { return resting_box(set, land, random); });

    const Batch batch = make_batch();
    const PairBatch ours = vicinal_batch(set, pairs, batch.get());
    const auto check_all_touch = [&] {
        require(ours.depths().deepest.size() == pairs.size(), "a pair that touches has no manifold");
    };
    std::vector<Entrant> entrants = {{"vicinal", ours.run, check_all_touch}};
    std::vector<PairBatch> jolts;
    for (uint32_t block_size = 2; block_size <= 8 && !choices.skips_peers; block_size *= 2) {
        shapes.back().block_size = block_size;
        jolts.push_back(jolt_batch(shapes, pairs));
        entrants.push_back({"jolt with blocks of " + std::to_string(block_size), jolts.back().run});
    }
    Row row = race(choices, entrants, pairs.size(), "pair");
    row.part_name = land.name;
    if (jolts.empty())
        return row;
    // Larger blocks round the heights more coarsely.
    DepthCheck check;
    check.compare(ours.depths(), jolts.front().depths(), [&](uint32_t, uint32_t) {
        return rounding_of(shapes.front()) + rounding_of(shapes.back());
    });
    add_note(row, check.verdict(jolts_rounding));
    return row;
}

} // namespace

void add_heightfield_cases(std::vector<Case> &cases, const Choices &choices) {
    cases.push_back(
        {"box-heightfield", 2, [&choices] {
             return mean_of({race_on({"plain", plain}, choices), race_on({"hills", hills}, choices)});
         }});
}

} // namespace bench
