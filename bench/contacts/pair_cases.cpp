// The cases that make the manifolds of a batch of fresh pairs, in which one shape rests on the other.
#include "contacts/cases.h"
#include "contacts/contender.h"
#include "contacts/shape_set.h"
#include "engine/shapes.h"

#include <vicinal/collision_query.h>

namespace bench {
namespace {

using Rotation = std::array<float, 4>;
using Shapes = std::vector<engine::Shape>;

constexpr float deepest_sinking = 0.01F;
constexpr float largest_tilt = 0.01F; ///< In radians, about x and about z.
constexpr float drop_height = 3;
constexpr uint32_t variant_count = 8;

/// `inner` and then `outer`.
Rotation combined(const Rotation &outer, const Rotation &inner) {
    const Point u = Point::from(outer.data());
    const Point v = Point::from(inner.data());
    Rotation result = {0, 0, 0, outer[3] * inner[3] - static_cast<float>(dot(u, v))};
    (outer[3] * v + inner[3] * u + cross(u, v)).store(result.data());
    return result;
}

/// The shortest turn from one direction to another.
Rotation turning(Point from, Point to) {
    const Point half_way = unit(unit(from) + unit(to));
    Rotation result = {0, 0, 0, static_cast<float>(dot(unit(from), half_way))};
    cross(unit(from), half_way).store(result.data());
    return result;
}

/// Where a shape is to meet the other, and which way it faces there, in its own space.
struct Side {
    Point middle, normal;
};

/// A random face of a hull, the flank of a capsule, the cap, flank or rim of a cylinder, or the top or bottom
/// of anything else.
Side pick_side(const vcn_shape &shape, double up, Random &random) {
    if (shape.kind == VCN_SHAPE_CYLINDER) {
        const std::array<Point, 3> normals = {Point{0, up, 0}, Point{1, 0, 0}, Point{1, up, 0}};
        return {{}, normals[random.below(3)]};
    }
    if (shape.kind != VCN_SHAPE_HULL)
        return {{}, shape.kind == VCN_SHAPE_CAPSULE ? Point{1, 0, 0} : Point{0, up, 0}};
    const vcn_mesh_data data = vcn_hull_get_data(shape.hull);
    const size_t triangle = random.below(static_cast<uint32_t>(data.triangle_count));
    const auto corner = [&](size_t i) {
        return Point::from(data.positions +
                           size_t{3} * static_cast<const uint32_t *>(data.indices)[3 * triangle + i]);
    };
    return {1.0 / 3 * (corner(0) + corner(1) + corner(2)),
            cross(corner(1) - corner(0), corner(2) - corner(0))};
}

/// Has a side face up (1) or down (-1) at `spot`, with any heading and a slight tilt.
engine::Pose facing(const vcn_shape &shape, double up, Point spot, Random &random) {
    const Side side = pick_side(shape, up, random);
    const float half_heading = random.between(0, engine::pi);
    const Point aim = {random.between(-largest_tilt, largest_tilt), up,
                       random.between(-largest_tilt, largest_tilt)};
    engine::Pose pose = {
        {}, combined({0, std::sin(half_heading), 0, std::cos(half_heading)}, turning(side.normal, aim))};
    const vcn_transform turn = transform_of(pose);
    const auto along = [&](int axis) { return dot(Point::from(turn.rows[axis]), side.middle); };
    (spot - Point{along(0), along(1), along(2)}).store(pose.position.data());
    return pose;
}

/// Drops a shape from the first half of the set onto one from the second, and sinks it in a little.
PosedPair resting_pair(const ShapeSet &set, Random &random) {
    PosedPair pair = {{random.below(variant_count), variant_count + random.below(variant_count)}, {}};
    auto &[upper, lower] = pair.poses;
    upper = lower = engine::upright({});
    Point spot = {random.between(-20, 20), 0, random.between(-20, 20)};
    const vcn_shape base = set.placed(pair.shapes[1], lower);
    if (base.kind == VCN_SHAPE_MESH)
        pair.shapes[1] = variant_count; // A level has one ground.
    else
        lower = facing(base, 1, spot, random);
    const float reach = base.kind == VCN_SHAPE_HULL ? 0.05F : 0.3F;
    spot = spot + Point{random.between(-reach, reach), drop_height, random.between(-reach, reach)};
    upper = facing(set.placed(pair.shapes[0], upper), -1, spot, random);

    const vcn_sweep drop = {set.placed(pair.shapes[0], upper), {0, -2 * drop_height, 0}, 0, {}};
    const vcn_shape target = set.placed(pair.shapes[1], lower);
    vcn_contact contact = {};
    bool is_stopped = false;
    require_ok(vcn_shape_sweep(&drop, &target, nullptr, &contact, &is_stopped));
    require(is_stopped && contact.t > 0, "a shape that was dropped has missed the other");
    upper.position[1] += contact.t * drop.motion[1] - random.between(0, deepest_sinking);
    return pair;
}

using MakeShape = engine::Shape (*)(Random &);

Row race_pairs(MakeShape upper, MakeShape lower, const Choices &choices) {
    Random random(1);
    Shapes shapes;
    for (uint32_t i = 0; i < 2 * variant_count; i++)
        shapes.push_back((i < variant_count ? upper : lower)(random));
    const ShapeSet set(shapes, choices.simd);
    std::vector<PosedPair> pairs(choices.pair_count);
    std::generate(pairs.begin(), pairs.end(), [&] { return resting_pair(set, random); });

    const Batch batch = make_batch();
    const PairBatch ours = vicinal_batch(set, pairs, batch.get());
    const auto check_all_touch = [&] {
        require(ours.depths().deepest.size() == pairs.size(), "a pair that touches has no manifold");
    };
    std::vector<Entrant> entrants = {{"vicinal", ours.run, check_all_touch}};
    if (choices.skips_peers)
        return race(choices, entrants, pairs.size(), "pair");

    const PairBatch jolts = jolt_batch(shapes, pairs);
    entrants.push_back({"jolt", jolts.run});
    Row row = race(choices, entrants, pairs.size(), "pair");
    DepthCheck check;
    check.compare(ours.depths(), jolts.depths(), [&](uint32_t, uint32_t) {
        return rounding_of(shapes.front()) + rounding_of(shapes.back());
    });
    add_note(row, check.verdict());
    return row;
}

engine::Shape any_ball(Random &random) {
    return engine::ball(random.between(0.4F, 0.6F));
}

engine::Shape any_capsule(Random &random) {
    const float radius = random.between(0.2F, 0.3F);
    return engine::capsule(radius, random.between(0.3F, 0.5F));
}

engine::Shape any_cylinder(Random &random) {
    engine::Shape shape = engine::capsule(random.between(0.3F, 0.5F), 0);
    shape.kind = engine::Shape::Kind::cylinder;
    shape.half_height = random.between(0.3F, 0.5F);
    return shape;
}

engine::Shape any_box(Random &random) {
    return engine::box({random.between(0.4F, 0.6F), random.between(0.4F, 0.6F), random.between(0.4F, 0.6F)});
}

engine::Shape any_hull(Random &random) {
    return engine::rock(0.6F, random);
}

/// Flat enough for a box to touch several of its triangles.
engine::Shape ground(Random & /*random*/) {
    return engine::terrain(64,
                           [](float x, float z) { return 0.02F * std::sin(1.3F * x) * std::cos(1.1F * z); });
}

} // namespace

void add_pair_cases(std::vector<Case> &cases, const Choices &choices) {
    const auto add = [&](const char *name, double target, MakeShape upper, MakeShape lower) {
        cases.push_back(
            {name, target, [&choices, upper, lower] { return race_pairs(upper, lower, choices); }});
    };
    add("ball-ball", 8, any_ball, any_ball);
    add("box-box", 8, any_box, any_box);
    add("capsule-box", 4, any_capsule, any_box);
    add("cylinder-box", 1.5, any_cylinder, any_box);
    add("box-mesh", 2.5, any_box, ground);
    add("hull-hull", 2, any_hull, any_hull);
    add("ball-mesh", 1.5, any_ball, ground);
}

} // namespace bench
