// The cases that make the manifolds of a batch of fresh pairs of compounds, with 20 children each.
#include "contacts/cases.h"
#include "contacts/contender.h"
#include "contacts/shape_set.h"
#include "engine/shapes.h"

#include <vicinal/collision_compound.h>
#include <vicinal/collision_query.h>

namespace bench {
namespace {

using Shapes = std::vector<engine::Shape>;
using Children = std::vector<Child>;

constexpr uint32_t child_count = 20;
constexpr uint32_t variant_count = 16;
constexpr float deepest_sinking = 0.01F;
constexpr float drop_height = 4;

/// Jolt may prune the deepest point of a tilted face.
constexpr float pruning_error = 0.01F;

/// A kind of compound, and how it lies.
struct Family {
    Children (*make)(Shapes &shapes, Random &random);
    engine::Pose (*turn)(const engine::Point &position, Random &random);
};

Child add_child(Shapes &shapes, engine::Shape shape, const engine::Pose &pose) {
    shapes.push_back(std::move(shape));
    return {static_cast<uint32_t>(shapes.size() - 1), pose};
}

engine::Point draw_point(float low, float high, Random &random) {
    return {random.between(low, high), random.between(low, high), random.between(low, high)};
}

/// Five each of balls, capsules, boxes and hulls, at random within about 2 m.
Children clump(Shapes &shapes, Random &random) {
    Children children;
    for (uint32_t i = 0; i < child_count; i++) {
        const engine::Point size = draw_point(0.15F, 0.3F, random);
        const engine::Pose pose = engine::turned_at_random(draw_point(-0.7F, 0.7F, random), random);
        const Shapes kinds = {engine::ball(size[0]), engine::capsule(size[0] / 2, size[1]), engine::box(size),
                              engine::rock(1.3F * size[0], random)};
        children.push_back(add_child(shapes, kinds[i % 4], pose));
    }
    return children;
}

/// Five boards on top, three across beneath them, nine blocks, and three boards as feet.
Children pallet(Shapes &shapes, Random &random) {
    const float half_width = random.between(0.9F, 1.1F);
    const float half_length = random.between(0.7F, 0.9F);
    const float board = 0.12F;
    Children children;
    const auto add = [&](const engine::Point &half_size, float across, float height, float along) {
        const engine::Point position = {across * (half_width - board), height, along * (half_length - board)};
        children.push_back(add_child(shapes, engine::box(half_size), engine::upright(position)));
    };
    for (const float across : {-1.0F, -0.5F, 0.0F, 0.5F, 1.0F})
        add({board, 0.05F, half_length}, across, 0.2F, 0);
    for (const float row : {-1.0F, 0.0F, 1.0F}) {
        add({half_width, 0.05F, board}, 0, 0.1F, row);
        for (const float across : {-1.0F, 0.0F, 1.0F})
            add({board, 0.1F, board}, across, -0.05F, row);
        add({board, 0.05F, half_length}, row, -0.2F, 0);
    }
    return children;
}

/// Any heading, and a tilt of up to 0.8 degrees.
engine::Pose nearly_level(const engine::Point &position, Random &random) {
    const float half_heading = random.between(0, engine::pi);
    const engine::Point tilt = draw_point(-0.005F, 0.005F, random);
    const float length = std::sqrt(1 + tilt[0] * tilt[0] + tilt[2] * tilt[2]);
    return {position,
            {tilt[0] / length, std::sin(half_heading) / length, tilt[2] / length,
             std::cos(half_heading) / length}};
}

class CompoundSet {
public:
    CompoundSet(const Shapes &shapes, const std::vector<Children> &compounds, vcn_simd simd)
        : parts_(shapes, simd) {
        for (const Children &children : compounds) {
            std::vector<vcn_shape> placed;
            for (const Child &child : children)
                placed.push_back(parts_.placed(child.shape, child.pose));
            vcn_compound *compound = nullptr;
            require_ok(vcn_compound_create(placed.data(), placed.size(), nullptr, &compound, nullptr));
            compounds_.emplace_back(compound);
        }
    }

    vcn_shape placed(const PosedPair &pair, size_t side) const {
        const vcn_transform transform = transform_of(pair.poses[side]);
        return vcn_shape_compound(compounds_[pair.shapes[side]].get(), &transform);
    }

private:
    ShapeSet parts_;
    std::vector<std::unique_ptr<vcn_compound, Destroyer<vcn_compound_destroy>>> compounds_;
};

/// Drops one compound onto another off centre, and sinks it in a little.
PosedPair resting_pair(const CompoundSet &set, const Family &family, Random &random) {
    for (;;) {
        const engine::Point spot = {random.between(-20, 20), 0, random.between(-20, 20)};
        const engine::Point aside = draw_point(-0.3F, 0.3F, random);
        PosedPair pair = {{random.below(variant_count), random.below(variant_count)},
                          {family.turn({spot[0] + aside[0], drop_height, spot[2] + aside[2]}, random),
                           family.turn(spot, random)}};
        const vcn_sweep drop = {set.placed(pair, 0), {0, -2 * drop_height, 0}, 0, {}};
        const vcn_shape target = set.placed(pair, 1);
        vcn_contact contact = {};
        bool is_stopped = false;
        require_ok(vcn_shape_sweep(&drop, &target, nullptr, &contact, &is_stopped));
        pair.poses[0].position[1] += contact.t * drop.motion[1] - random.between(0, deepest_sinking);
        if (is_stopped)
            return pair;
    }
}

Depths depths_in(const vcn_batch *batch) {
    const vcn_manifold_lists lists = vcn_batch_manifolds(batch);
    Depths found;
    for (uint32_t pair = 0; pair < lists.query_count; pair++)
        for (size_t i = lists.offsets[pair]; i < lists.offsets[pair + 1]; i++)
            found.add(pair, pair, lists.items[i]);
    return found;
}

Row race_compounds(const Family &family, const Choices &choices) {
    Random random(1);
    Shapes shapes;
    std::vector<Children> compounds(variant_count);
    std::generate(compounds.begin(), compounds.end(), [&] { return family.make(shapes, random); });
    const CompoundSet set(shapes, compounds, choices.simd);
    std::vector<PosedPair> pairs(choices.pair_count);
    std::generate(pairs.begin(), pairs.end(), [&] { return resting_pair(set, family, random); });
    std::array<std::vector<vcn_shape>, 2> sides;
    for (const PosedPair &pair : pairs)
        for (size_t side = 0; side < 2; side++)
            sides[side].push_back(set.placed(pair, side));

    const Batch batch = make_batch();
    const auto run = [&] {
        require_ok(vcn_shape_manifolds_batch(sides[0].data(), pairs.size(), sides[1].data(), pairs.size(),
                                             engine::margin, batch.get(), nullptr));
    };
    const auto check_all_touch = [&] {
        require(depths_in(batch.get()).deepest.size() == pairs.size(), "a pair that touches has no manifold");
    };
    std::vector<Entrant> entrants = {{"vicinal", run, check_all_touch}};
    if (choices.skips_peers)
        return race(choices, entrants, pairs.size(), "pair");

    const PairBatch jolts = jolt_compound_batch(shapes, compounds, pairs, false);
    entrants.push_back({"jolt", jolts.run});
    Row row = race(choices, entrants, pairs.size(), "pair");
    // Most contacts of clumps are at corners, which Jolt is faster for rounding off.
    const PairBatch sharp = jolt_compound_batch(shapes, compounds, pairs, true);
    sharp.run();
    DepthCheck check;
    check.compare(depths_in(batch.get()), sharp.depths(), [](uint32_t, uint32_t) { return pruning_error; });
    add_note(row, check.verdict());
    return row;
}

} // namespace

void add_compound_cases(std::vector<Case> &cases, const Choices &choices) {
    const auto add = [&](const char *name, Family family) {
        cases.push_back({name, 2, [&choices, family] { return race_compounds(family, choices); }});
    };
    add("compound-compound", {clump, engine::turned_at_random});
    add("compound-stacked", {pallet, nearly_level});
}

} // namespace bench
