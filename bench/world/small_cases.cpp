// The cases that step thousands of small worlds, as game servers and learning environments do, against the
// double loop that a program would use instead.
#include "common/require.h"
#include "world/cases.h"
#include "world/race.h"
#include "world/scenes.h"

namespace bench {
namespace {

constexpr size_t world_count = 2'000;
constexpr size_t frame_count = 32;

using World = std::unique_ptr<vcn_world, decltype(&vcn_world_destroy)>;

bool overlap(const vcn_box &a, const vcn_box &b) {
    return a.min[0] <= b.max[0] && b.min[0] <= a.max[0] && a.min[1] <= b.max[1] && b.min[1] <= a.max[1] &&
           a.min[2] <= b.max[2] && b.min[2] <= a.max[2];
}

void double_loop(const vcn_box *boxes, uint32_t count, std::vector<vcn_pair> &pairs) {
    pairs.clear();
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = a + 1; b < count; b++)
            if (overlap(boxes[a], boxes[b]))
                pairs.push_back({a, b});
}

World make_world(const VicinalSettings &settings, const vcn_box *boxes, size_t count) {
    vcn_world_options options = {};
    options.method = settings.method;
    options.simd = settings.simd;
    vcn_world *created = nullptr;
    require_ok(vcn_world_create(&options, &created, nullptr));
    World world(created, vcn_world_destroy);
    require_ok(vcn_world_add(created, nullptr, boxes, count, nullptr, nullptr));
    return world;
}

bool are_same(const vcn_pairs &ours, const std::vector<vcn_pair> &expected) {
    return std::equal(ours.items, ours.items + ours.count, expected.begin(), expected.end(),
                      [](const vcn_pair &x, const vcn_pair &y) { return x.a == y.a && x.b == y.b; });
}

Row against_double_loop(uint32_t body_count, const Choices &choices) {
    Scene scene = scenes::small_swarms(body_count, world_count);
    const Population population = scene.population();
    std::vector<World> worlds;
    for (size_t i = 0; i < world_count; i++)
        worlds.push_back(make_world(choices.vicinal, &population.moving.boxes[i * body_count], body_count));

    std::vector<vcn_pairs> found(world_count);
    std::vector<std::vector<vcn_pair>> expected(world_count);
    Timings ours;
    Timings loop;
    size_t pair_sum = 0;
    for (size_t frame = 0; frame < warm_up_frames + choices.frame_count.value_or(frame_count); frame++) {
        if (frame == warm_up_frames) {
            ours = loop = {};
            pair_sum = 0;
        }
        const std::vector<vcn_box> &boxes = scene.advance().moved.boxes;
        loop.measure([&] {
            for (size_t i = 0; i < world_count; i++)
                double_loop(&boxes[i * body_count], body_count, expected[i]);
        });
        ours.measure([&] {
            for (size_t i = 0; i < world_count; i++) {
                vcn_world *world = worlds[i].get();
                require_ok(vcn_world_move(world, nullptr, &boxes[i * body_count], body_count, nullptr));
                require_ok(vcn_world_update(world, nullptr));
                found[i] = vcn_world_pairs(world);
            }
        });
        require(std::equal(found.begin(), found.end(), expected.begin(), are_same),
                "in frame " + std::to_string(frame) + ", a world's pairs are not those of the double loop");
        for (const vcn_pairs &pairs : found)
            pair_sum += pairs.count;
    }

    size_t most_bytes = 0;
    for (const World &world : worlds)
        most_bytes = std::max(most_bytes, vcn_world_get_stats(world.get()).memory_bytes);
    Row row;
    row.peer = "loop";
    row.our_ms = ours.mean();
    row.peer_ms = loop.mean();
    row.details["pairs"] = std::to_string(pair_sum / ours.count());
    row.note = "at most " + std::to_string(most_bytes) + " bytes a world; ";
    return row;
}

} // namespace

void add_small_cases(std::vector<Case> &cases, const Choices &choices) {
    for (const uint32_t body_count : {10, 20, 50, 200})
        cases.push_back({"small-worlds-" + std::to_string(body_count), body_count >= 20 ? 1.0 : 0.0,
                         [&choices, body_count] { return against_double_loop(body_count, choices); }});
}

} // namespace bench
