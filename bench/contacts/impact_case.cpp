// The time of impact of two shapes that both move and turn, for convex shapes and meshes.
#include "common/objects.h"
#include "common/queries.h"
#include "contacts/cases.h"
#include "contacts/fcl_impacts.h"

#include <algorithm>

namespace bench {
namespace {

#ifdef BENCH_HAS_FCL
constexpr bool has_fcl = true;
#else
constexpr bool has_fcl = false;
#endif

/// A peer's time may differ from ours by this and still agree.
constexpr double allowance = 2e-3;

/// The poses before each of our impacts in which FCL must find no collision.
constexpr int sample_count = 32;

using Hull = std::unique_ptr<vcn_hull, Destroyer<vcn_hull_destroy>>;

/// A ring with ripples, 1 m across, of 4,096 triangles.
Model make_ring() {
    constexpr uint32_t around = 64, across = 32;
    const double full_turn = 2 * std::acos(-1.0);
    Model ring;
    for (uint32_t i = 0; i < around * across; i++) {
        const uint32_t u = i / across, v = i % across;
        const double heading = full_turn * u / around, tilt = full_turn * v / across;
        const double thickness = 0.12 + 0.02 * std::sin(5 * heading + 2 * tilt);
        const double radius = 0.38 + thickness * std::cos(tilt);
        for (const double value :
             {radius * std::cos(heading), radius * std::sin(heading), thickness * std::sin(tilt)})
            ring.positions.push_back(static_cast<float>(value));
        const uint32_t next_u = (u + 1) % around * across, next_v = (v + 1) % across;
        ring.indices.insert(ring.indices.end(),
                            {i, next_u + v, next_u + next_v, i, next_u + next_v, u * across + next_v});
    }
    return ring;
}

Hull make_rock(Random &random) {
    std::array<std::array<float, 3>, 20> corners;
    for (auto &corner : corners)
        (0.5 * any_direction(random)).store(corner.data());
    vcn_hull *hull = nullptr;
    require_ok(vcn_hull_create(corners[0].data(), 0, corners.size(), nullptr, &hull, nullptr));
    return Hull(hull);
}

vcn_motion draw_motion(Random &random, const vcn_shape &shape, Point from, Point to) {
    std::array<float, 3> position;
    std::array<float, 4> rotation;
    from.store(position.data());
    any_direction(random).store(rotation.data());
    rotation[3] = random.between(-1, 1);
    vcn_motion motion = {};
    motion.shape = shape;
    motion.shape.transform = vcn_transform_make(position.data(), rotation.data(), nullptr);
    (to - from).store(motion.shift);
    const double angle = random.between(0, 1.5F);
    (angle * any_direction(random)).store(motion.turn);
    return motion;
}

/// They start 2 m apart and pass each other at a random distance, so that about half of them meet.
MotionPairs draw_pairs(const vcn_shape &first, const vcn_shape &second, size_t count) {
    Random random(16);
    MotionPairs pairs(count);
    for (auto &pair : pairs) {
        const Point side = any_direction(random);
        const double miss = random.between(0, 2.4F);
        const Point aside = miss * unit(cross(side, any_direction(random)));
        pair[0] = draw_motion(random, first, 1.5 * side, aside - 0.5 * side);
        pair[1] = draw_motion(random, second, -0.5 * side, 0.5 * side);
    }
    return pairs;
}

/// By FCL's test of single poses, nothing collides before our time, and nearly always something does just
/// after.
void require_confirmed(const FclImpacts &fcl, const std::vector<double> &ours) {
    size_t grazes = 0;
    for (size_t i = 0; i < ours.size(); i++) {
        for (int sample = 1; sample <= sample_count; sample++)
            require(!fcl.collides_at(i, (ours[i] - 1e-4) * sample / sample_count),
                    "pair " + std::to_string(i) + " collides before its time of impact");
        grazes += ours[i] < 1 - allowance && !fcl.collides_at(i, ours[i] + allowance / 4);
    }
    require(grazes <= 1 + ours.size() / 200,
            std::to_string(grazes) + " pairs do not collide after their impact");
}

Row race_pairs(const Choices &choices, const std::string &name, const MotionPairs &pairs) {
    std::vector<double> ours(pairs.size());
    std::vector<Entrant> entrants = {
        {"vicinal", [&] {
             for (size_t i = 0; i < pairs.size(); i++) {
                 vcn_impact impact;
                 require_ok(vcn_shape_time_of_impact(&pairs[i].front(), &pairs[i].back(), 0, &impact));
                 ours[i] = impact.t;
             }
         }}};
    FclImpacts fcl;
    if constexpr (has_fcl)
        fcl = choices.skips_peers ? fcl : fcl_impacts(pairs);
    std::vector<std::vector<double>> theirs(fcl.settings.size(), ours);
    for (size_t peer = 0; peer < theirs.size(); peer++)
        entrants.push_back({fcl.settings[peer].name, [&, peer] {
                                for (size_t i = 0; i < pairs.size(); i++)
                                    theirs[peer][i] = fcl.settings[peer].time_of_impact(i);
                            }});
    Row row = race(choices, entrants, pairs.size(), "pair");
    row.part_name = name;
    const auto hit_count = std::count_if(ours.begin(), ours.end(), [](double t) { return t < 1; });
    add_note(row, describe_share("hits", static_cast<size_t>(hit_count), ours.size()));
    if (fcl.collides_at)
        require_confirmed(fcl, ours);
    for (size_t peer = 0; peer < theirs.size(); peer++) {
        size_t agreeing = 0;
        for (size_t i = 0; i < ours.size(); i++)
            agreeing += std::abs(theirs[peer][i] - ours[i]) <= allowance;
        add_note(row, describe_share(fcl.settings[peer].name + " agrees in", agreeing, ours.size()));
    }
    return row;
}

Row time_of_impact(const Choices &choices) {
    Random random(4);
    vcn_bvh_options options = {};
    options.simd = choices.simd;
    const Mesh mesh = make_mesh(make_ring(), options);
    const Hull hull = make_rock(random);
    const std::array<float, 3> origin = {}, half_size = {0.5F, 0.3F, 0.2F}, half_axis = {0, 0, 0.4F};
    const vcn_shape box = vcn_shape_box(half_size.data(), nullptr),
                    rock = vcn_shape_hull(hull.get(), nullptr);
    const vcn_shape capsule = vcn_shape_capsule(origin.data(), half_axis.data(), 0.15F);
    const vcn_shape ring = vcn_shape_mesh(mesh.get(), nullptr);
    const size_t count = choices.pair_count, mesh_count = count / 64 + 1;
    return mean_of({race_pairs(choices, "box-box", draw_pairs(box, box, count)),
                    race_pairs(choices, "capsule", draw_pairs(capsule, box, count)),
                    race_pairs(choices, "hull-hull", draw_pairs(rock, rock, count)),
                    race_pairs(choices, "mesh-box", draw_pairs(ring, box, mesh_count)),
                    race_pairs(choices, "mesh-mesh", draw_pairs(ring, ring, mesh_count))});
}

} // namespace

void add_impact_case(std::vector<Case> &cases, const Choices &choices) {
    cases.push_back({"time-of-impact", 1, [&choices] { return time_of_impact(choices); }});
}

} // namespace bench
