// The cases that time whole frames of the main scenes, with each scene's target and its peers' best settings.
#include "world/cases.h"
#include "world/floor.h"
#include "world/race.h"
#include "world/scenes.h"

namespace bench {
namespace {

struct SceneCase {
    const char *name;
    Scene (*make_scene)(size_t body_count);
    double target;
    size_t frame_count;
    JoltSettings jolt;
    std::optional<BulletSettings> bullet;
    size_t body_count = scenes::body_count;
};

// To check a peer's settings, race them against others with --jolt and --bullet.
const SceneCase scene_cases[] = {
    {"swarm-1k", scenes::swarm, 12, 4096, {8, 32, 256}, {{false, 0.02F, 1.2F}}, 1'000},
    {"swarm", scenes::swarm, 40, 64, {8, 32, 256}, {{false, 0.05F, 1.5F}}},
    {"swarm-1m", scenes::swarm, 40, 16, {8, 32, 256}, std::nullopt, 1'000'000}, // Bullet would take minutes.
    {"mixed", scenes::mixed, 30, 64, {8, 32, 256}, {{false, 0.5F, 0}}},
    {"stadium", scenes::stadium, 20, 64, {8, 32, 256}, {{false, 0.05F, 1}}},
    {"rts2d", scenes::rts2d, 40, 64, {8, 32, 256}, {{false, 0.02F, 2}}},
    {"sleepy", scenes::sleepy, 20, 256, {16, 32, 256}, {{false, 0.05F, 2}}},
    {"pile", scenes::pile, 30, 64, {16, 0, 256}, {{false, 0.2F, 0}}}, // No box ever leaves this margin.
    {"erratic", scenes::erratic, 30, 64, {16, 32, 256}, {{false, 0.5F, 0}}},
    {"churn", scenes::churn, 20, 64, {4, 4, 256}, {{false, 0.05F, 1}}},
};

Row race_on(const Scene &scene, const std::vector<Driver> &drivers, size_t frame_count,
            bool drops_slow_peers) {
    std::vector<Runner> runners;
    runners.reserve(drivers.size());
    for (const Driver &driver : drivers)
        runners.emplace_back(driver, scene);
    race(runners, frame_count, drops_slow_peers);
    require_same_pairs(runners);
    Row row = describe(runners.front());
    add_fastest_peer(row, runners);
    return row;
}

Row against_peers(const SceneCase &entry, const Choices &choices) {
    std::vector<Driver> drivers = choices.peers(entry.jolt, entry.bullet);
    drivers.insert(drivers.begin(), vicinal_driver(choices.vicinal));
    const Scene scene = entry.make_scene(entry.body_count);
    const size_t frame_count = choices.frame_count.value_or(entry.frame_count);
    Row row = race_on(scene, drivers, frame_count, choices.trial_peers.empty());
    row.details["floor_ms"] = format_number(floor_ms(scene, std::stoul(row.details["pairs"]), frame_count));
    return row;
}

Row two_threads_against_one(const Choices &choices) {
    VicinalSettings threaded = choices.vicinal;
    threaded.thread_count = 2;
    Driver alone = vicinal_driver(choices.vicinal);
    alone.name = "one thread";
    return race_on(scenes::swarm(1'000'000), {vicinal_driver(threaded), alone},
                   choices.frame_count.value_or(64), false);
}

Row modelled_cores_against_one(Scene (*make_scene)(size_t body_count), const Choices &choices) {
    const auto on_cores = [&](unsigned count) {
        VicinalSettings settings = choices.vicinal;
        settings.modelled_cores = count;
        return vicinal_driver(settings);
    };
    Driver alone = on_cores(1);
    alone.name = "one thread";
    Row row = race_on(make_scene(scenes::body_count), {on_cores(16), alone},
                      choices.frame_count.value_or(128), false);
    row.note += "modelled on 16 ideal cores; ";
    return row;
}

Row slow_frames_against_mean(const SceneCase &entry, const Choices &choices) {
    Runner ours(vicinal_driver(choices.vicinal), entry.make_scene(entry.body_count));
    ours.run(choices.frame_count.value_or(600));
    ours.check_last_frame();
    Row row = describe(ours);
    row.peer = "mean frame";
    row.peer_ms = ours.timings.mean();
    row.our_ms = ours.timings.percentile(99);
    return row;
}

} // namespace

void add_frame_cases(std::vector<Case> &cases, const Choices &choices) {
    for (const SceneCase &entry : scene_cases)
        cases.push_back({entry.name, entry.target, [&] { return against_peers(entry, choices); }});
    cases.push_back({"threads", 1.6, [&] { return two_threads_against_one(choices); }});
    const auto add_modelled = [&](const char *name, double target, Scene (*make_scene)(size_t)) {
        cases.push_back({name, target,
                         [&choices, make_scene] { return modelled_cores_against_one(make_scene, choices); }});
    };
    add_modelled("modelled-swarm", 9, scenes::swarm);
    add_modelled("modelled-stadium", 6, scenes::stadium);
    add_modelled("modelled-sleepy", 6, scenes::sleepy);
    for (const SceneCase &entry : scene_cases)
        cases.push_back({std::string(entry.name) + "-p99", 0.5,
                         [&] { return slow_frames_against_mean(entry, choices); }});
}

} // namespace bench
