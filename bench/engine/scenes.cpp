// Builds the engine scenes, steps them, and checks that they did what they are meant to.
#include "engine/scenes.h"

#include "common/require.h"
#include "engine/shapes.h"
#include "engine/simulation.h"

#include <algorithm>
#include <cmath>

namespace bench::engine {
namespace {

/// Records `frame_count` steps after `lead_in` others. `prepare` gets the number of each before it runs.
Recording record(
    Simulation &simulation, size_t lead_in, const std::function<void(size_t)> &prepare = [](size_t) {}) {
    for (size_t step = 0; step < lead_in + frame_count; step++) {
        if (step == lead_in)
            simulation.begin_recording();
        prepare(step);
        simulation.step();
    }
    return simulation.finish();
}

uint32_t place(Simulation &simulation, uint32_t shape, Motion motion, const Pose &pose, uint32_t group = 0) {
    const uint32_t id = simulation.create(shape, motion, group);
    simulation.add(id, pose);
    return id;
}

/// The `index`th of `count` places that are `spacing` apart and centred on 0.
float centred(uint32_t index, uint32_t count, float spacing) {
    return (static_cast<float>(index) - static_cast<float>(count - 1) / 2) * spacing;
}

/// Where each dynamic body was last seen in the first `count` frames.
std::vector<Point> positions_after(const Recording &recording, size_t count) {
    std::vector<Point> by_id(recording.bodies.size());
    const auto note = [&](const Placements &list) {
        for (size_t i = 0; i < list.ids.size(); i++)
            by_id[list.ids[i]] = list.poses[i].position;
    };
    note(recording.start);
    for (size_t frame = 0; frame < count; frame++) {
        note(recording.frames[frame].added);
        note(recording.frames[frame].moved);
    }
    std::vector<Point> positions;
    for (size_t id = 0; id < by_id.size(); id++)
        if (!recording.bodies[id].is_static)
            positions.push_back(by_id[id]);
    return positions;
}

/// How far each dynamic body got in the last `count` frames, sorted.
std::vector<float> distances_moved(const Recording &recording, size_t count) {
    const std::vector<Point> from = positions_after(recording, frame_count - count);
    const std::vector<Point> to = positions_after(recording, frame_count);
    std::vector<float> distances(from.size());
    for (size_t i = 0; i < from.size(); i++)
        distances[i] = std::hypot(to[i][0] - from[i][0], to[i][1] - from[i][1], to[i][2] - from[i][2]);
    std::sort(distances.begin(), distances.end());
    return distances;
}

float median_speed_at_end(const Recording &recording) {
    const std::vector<float> distances = distances_moved(recording, 1);
    return distances[distances.size() / 2] / step_seconds;
}

void require_all_end(const Recording &recording, const std::function<bool(const Point &)> &is_inside) {
    const std::vector<Point> positions = positions_after(recording, frame_count);
    require(std::all_of(positions.begin(), positions.end(), is_inside), "a body has left the scene");
}

float bumps(float x, float z) {
    return 0.25F * std::sin(1.3F * x) * std::cos(1.1F * z);
}

/// A capsule of a doll that stands in the plane z = 0 with its arms out. It hangs on its parent by one end.
struct Limb {
    uint32_t parent;
    float x, y;  ///< Of that end.
    float angle; ///< From the y axis to the other end, anticlockwise.
    float length, radius;
    float swing; ///< The joint's half angle.
};

constexpr std::array<Limb, 11> limbs = {{
    {0, 0, 0, 0, 0.3F, 0.13F, 0},                    // Pelvis, the root.
    {0, 0, 0.3F, 0, 0.35F, 0.15F, 0.4F},             // Chest.
    {1, 0, 0.65F, 0, 0.26F, 0.1F, 0.6F},             // Head.
    {1, -0.15F, 0.55F, pi / 2, 0.32F, 0.055F, 1.4F}, // Arms.
    {3, -0.47F, 0.55F, pi / 2, 0.36F, 0.05F, 1.2F},  //
    {1, 0.15F, 0.55F, -pi / 2, 0.32F, 0.055F, 1.4F}, //
    {5, 0.47F, 0.55F, -pi / 2, 0.36F, 0.05F, 1.2F},  //
    {0, -0.1F, 0, pi, 0.45F, 0.08F, 1},              // Legs.
    {7, -0.1F, -0.45F, pi, 0.47F, 0.06F, 1},         //
    {0, 0.1F, 0, pi, 0.45F, 0.08F, 1},               //
    {9, 0.1F, -0.45F, pi, 0.47F, 0.06F, 1},          //
}};

/// The doll's limbs have the ids from `first` on. It is tilted in its plane, and turned about y by `heading`.
void add_doll(Simulation &simulation, uint32_t first, const Point &hips, float tilt, float heading) {
    const auto turned = [&](float x, float y, const Point &origin) {
        const float across = x * std::cos(tilt) - y * std::sin(tilt);
        return Point{origin[0] + across * std::cos(heading),
                     origin[1] + x * std::sin(tilt) + y * std::cos(tilt),
                     origin[2] - across * std::sin(heading)};
    };
    const float sine = std::sin(heading / 2);
    const float cosine = std::cos(heading / 2);
    for (uint32_t i = 0; i < limbs.size(); i++) {
        const Limb &limb = limbs[i];
        const float x = -std::sin(limb.angle) * limb.length / 2;
        const float y = std::cos(limb.angle) * limb.length / 2;
        const Point pivot = turned(limb.x, limb.y, hips);
        const float z = std::sin((limb.angle + tilt) / 2);
        const float w = std::cos((limb.angle + tilt) / 2);
        simulation.add(first + i, {turned(x, y, pivot), {sine * z, sine * w, cosine * z, cosine * w}});
        if (i > 0)
            simulation.join(first + limb.parent, first + i, pivot, turned(x, y, {}), limb.swing);
    }
}

constexpr float lot_size = 16;

/// The 80 static shapes of a lot of the town, around its middle: the ground, a house, a fence and trees.
std::vector<std::pair<uint32_t, Point>> plan_lot(Simulation &simulation) {
    const uint32_t ground = simulation.add_shape(box({lot_size / 2, 0.5F, lot_size / 2}));
    const uint32_t front = simulation.add_shape(box({1, 1.4F, 0.15F}));
    const uint32_t side = simulation.add_shape(box({0.15F, 1.4F, 1}));
    const uint32_t ceiling = simulation.add_shape(box({3.15F, 0.1F, 3.15F}));
    const uint32_t roof = simulation.add_shape(hull(
        {{-3.5F, 0, -3.5F}, {3.5F, 0, -3.5F}, {-3.5F, 0, 3.5F}, {3.5F, 0, 3.5F}, {0, 2, -3}, {0, 2, 3}}));
    const uint32_t post = simulation.add_shape(capsule(0.08F, 0.6F));
    const uint32_t trunk = simulation.add_shape(capsule(0.2F, 1.5F));
    const uint32_t crown = simulation.add_shape(ball(1.3F));

    std::vector<std::pair<uint32_t, Point>> plan = {{ground, {0, -0.5F, 0}}, {roof, {0, 12, 0}}};
    for (const float floor : {0.0F, 3.0F, 6.0F, 9.0F}) {
        plan.push_back({ceiling, {0, floor + 2.9F, 0}});
        for (const float along : {-2.0F, 0.0F, 2.0F}) {
            for (const float out : {-3.0F, 3.0F}) {
                plan.push_back({front, {along, floor + 1.4F, out}});
                plan.push_back({side, {out, floor + 1.4F, along}});
            }
        }
    }
    for (uint32_t i = 0; i < 16; i++)
        plan.push_back({post, {centred(i, 16, 0.8F), 0.5F, 6.5F}});
    for (uint32_t i = 0; i < 5; i++) {
        plan.push_back({trunk, {-6, 1.5F, centred(i, 5, 2.5F)}});
        plan.push_back({crown, {-6, 4, centred(i, 5, 2.5F)}});
    }
    return plan;
}

} // namespace

Recording pyramids() {
    constexpr uint32_t base = 10;
    constexpr uint32_t columns = 13;
    constexpr uint32_t rows = 14;
    Simulation simulation(false);
    place(simulation, simulation.add_shape(box({100, 1, 100})), Motion::fixed, upright({0, -1, 0}));
    const uint32_t cube = simulation.add_shape(box({0.5F, 0.5F, 0.5F}));
    for (uint32_t site = 0; site < columns * rows; site++)
        for (uint32_t level = 0; level < base; level++)
            for (uint32_t i = 0; i < base - level; i++)
                place(simulation, cube, Motion::free,
                      upright({centred(site % columns, columns, 12) + centred(i, base - level, 1),
                               static_cast<float>(level) + 0.5F, centred(site / columns, rows, 4)}));

    Recording recording = record(simulation, 10);
    require(distances_moved(recording, frame_count).back() < 0.1F, "a pyramid has not stood");
    require(recording.frames.back().moved.ids.size() == recording.bodies.size() - 1, "a pyramid sleeps");
    return recording;
}

Recording heap() {
    constexpr uint32_t row = 29;
    constexpr float spacing = 0.66F;
    const auto basin = [](float x, float z) {
        return bumps(x, z) + 1.5F * std::max(0.0F, std::max(std::abs(x), std::abs(z)) - 10);
    };
    Simulation simulation(true);
    Random random(1);
    place(simulation, simulation.add_shape(terrain(28, basin)), Motion::fixed, upright({}));

    // None reaches further from its centre than half the spacing.
    std::vector<uint32_t> shapes;
    for (int variant = 0; variant < 8; variant++) {
        const auto size = [&] { return random.between(0.15F, 0.19F); };
        for (const Shape &shape : {ball(random.between(0.2F, 0.3F)), capsule(size(), 0.14F),
                                   box({size(), size(), size()}), rock(0.33F, random)})
            shapes.push_back(simulation.add_shape(shape));
    }
    for (uint32_t i = 0; i < 10'000; i++) {
        const uint32_t level = i / row / row;
        const Point position = {centred(i % row, row, spacing), 0.7F + spacing * static_cast<float>(level),
                                centred(i / row % row, row, spacing)};
        const uint32_t shape = shapes[random.below(static_cast<uint32_t>(shapes.size()))];
        place(simulation, shape, Motion::free, turned_at_random(position, random));
    }

    Recording recording = record(simulation, 0);
    require_all_end(recording, [&](const Point &at) { return at[1] > basin(at[0], at[2]) - 0.5F; });
    require(median_speed_at_end(recording) < 0.05F, "the heap has not settled");
    return recording;
}

Recording ragdolls() {
    constexpr uint32_t dolls_per_frame = 5;
    constexpr uint32_t lifetime = 182;
    constexpr auto limb_count = static_cast<uint32_t>(limbs.size());
    constexpr uint32_t wave_size = dolls_per_frame * limb_count;
    const auto hills = [](float x, float z) { return bumps(x, z) + 6 * bumps(x / 6, z / 6); };
    Simulation simulation(true);
    Random random(2);

    std::vector<uint32_t> shapes;
    shapes.reserve(limb_count);
    for (const Limb &limb : limbs)
        shapes.push_back(simulation.add_shape(capsule(limb.radius, (limb.length - limb.radius) / 2)));
    // One wave more than are ever in the scene, so that an id rests for a frame before it comes back.
    for (uint32_t id = 0; id < (lifetime + 1) * wave_size; id++)
        simulation.create(shapes[id % limb_count], Motion::free, id / limb_count + 1);
    place(simulation, simulation.add_shape(terrain(64, hills)), Motion::fixed, upright({}));

    Recording recording = record(simulation, lifetime, [&](size_t step) {
        const auto wave = [](size_t at) { return static_cast<uint32_t>(at % (lifetime + 1)) * wave_size; };
        for (uint32_t i = 0; step >= lifetime && i < wave_size; i++)
            simulation.remove(wave(step - lifetime) + i);
        for (uint32_t doll = 0; doll < dolls_per_frame; doll++) {
            const Point hips = {random.between(-24, 24), random.between(4, 7), random.between(-24, 24)};
            const float tilt = random.between(-pi, pi);
            add_doll(simulation, wave(step) + doll * limb_count, hips, tilt, random.between(-pi, pi));
        }
    });
    // A thin limb may pass through the mesh, and then hangs from its doll.
    require_all_end(recording, [&](const Point &at) { return at[1] > hills(at[0], at[2]) - 2; });
    return recording;
}

Recording drum() {
    constexpr float radius = 8;
    constexpr float half_length = 6;
    constexpr float turn_per_step = 0.6F * step_seconds;
    constexpr uint32_t stave_count = 40;
    constexpr uint32_t paddle_count = 8;
    constexpr uint32_t group = 1;
    Simulation simulation(true);
    Random random(3);

    const auto pose_of_part = [&](uint32_t part, size_t step) {
        const bool is_stave = part < stave_count;
        const auto count = static_cast<float>(is_stave ? stave_count : paddle_count);
        const float angle =
            2 * pi * static_cast<float>(part) / count + turn_per_step * static_cast<float>(step);
        const float out = is_stave ? radius + 0.5F : radius - 0.5F;
        return turned_about_z({out * std::cos(angle), out * std::sin(angle), 0}, angle);
    };
    const uint32_t stave = simulation.add_shape(box({0.5F, 0.75F, half_length}));
    const uint32_t paddle = simulation.add_shape(box({0.6F, 0.15F, half_length}));
    for (uint32_t part = 0; part < stave_count + paddle_count; part++)
        place(simulation, part < stave_count ? stave : paddle, Motion::driven, pose_of_part(part, 0), group);
    const uint32_t end = simulation.add_shape(box({radius + 1, radius + 1, 0.5F}));
    for (const float z : {-half_length - 0.5F, half_length + 0.5F})
        place(simulation, end, Motion::fixed, upright({0, 0, z}), group);

    // A lattice fills the drum from the bottom up, clear of the paddles.
    constexpr uint32_t row = 29;
    constexpr uint32_t depth = 26;
    constexpr float spacing = 0.45F;
    const uint32_t cube = simulation.add_shape(box({0.18F, 0.18F, 0.18F}));
    for (uint32_t site = 0, count = 0; count < 10'000; site++) {
        const float x = centred(site / depth % row, row, spacing) + random.between(-0.04F, 0.04F);
        const float y = centred(site / depth / row, row, spacing);
        if (std::hypot(x, y) > radius - 1.4F)
            continue;
        place(simulation, cube, Motion::free, upright({x, y, centred(site % depth, depth, spacing)}));
        count++;
    }

    Recording recording = record(simulation, 120, [&](size_t step) {
        for (uint32_t part = 0; part < stave_count + paddle_count; part++)
            simulation.drive(part, pose_of_part(part, step + 1));
    });
    require_all_end(recording, [&](const Point &at) { return std::hypot(at[0], at[1]) < radius + 1; });
    require(median_speed_at_end(recording) > 1, "the boxes in the drum do not tumble");
    return recording;
}

Recording town() {
    constexpr uint32_t row = 50;
    constexpr uint32_t crates_per_lot = 4;
    Simulation simulation(true);
    Random random(4);
    const std::vector<std::pair<uint32_t, Point>> plan = plan_lot(simulation);
    const uint32_t crate = simulation.add_shape(box({0.3F, 0.3F, 0.3F}));

    std::vector<uint32_t> first_crates;
    for (uint32_t lot = 0; lot < row * row; lot++) {
        const float x = centred(lot % row, row, lot_size);
        const float z = centred(lot / row, row, lot_size);
        for (const auto &[shape, at] : plan)
            place(simulation, shape, Motion::fixed, upright({x + at[0], at[1], z + at[2]}));
        // Two on two, between the house and the fence.
        const Point yard = {x + random.between(-3, 3), 0.6F, z + random.between(3.5F, 6)};
        for (uint32_t i = 0; i < crates_per_lot; i++) {
            const uint32_t id = simulation.create(crate, Motion::free);
            simulation.add(
                id, upright({yard[0] + centred(i % 2, 2, 0.61F), yard[1] + centred(i / 2, 2, 0.6F), yard[2]}),
                false);
            if (i == 0)
                first_crates.push_back(id);
        }
    }

    Recording recording = record(simulation, 120, [&](size_t) {
        const uint32_t first = first_crates[random.below(row * row)];
        for (uint32_t id = first; id < first + crates_per_lot; id++)
            simulation.kick(id, {random.between(-2, 2), random.between(1, 3), random.between(-2, 2)});
    });
    require_all_end(recording, [](const Point &at) { return at[1] > 0; });
    for (const Frame &frame : recording.frames)
        require(frame.moved.ids.size() >= 200 && frame.moved.ids.size() <= 600,
                std::to_string(frame.moved.ids.size()) + " crates are awake, not a few hundred");
    return recording;
}

} // namespace bench::engine
