// The cases that replay what a physics engine's bodies did, with the peers' best settings for each scene.
#include "common/require.h"
#include "engine/archive.h"
#include "engine/scenes.h"
#include "world/cases.h"
#include "world/race.h"

namespace bench {
namespace {

constexpr size_t replay_count = 5;

/// A peer that takes this many times as long as another has lost, and sits out the remaining replays.
constexpr double hopeless_factor = 2;

/// A frame is compared with this many on each side of it.
constexpr size_t spike_reach = 5;

struct EngineCase {
    const char *name;
    double target;
    const char *scene;
    BulletSettings bullet;
};

// To check Bullet's settings, race them against others with --bullet.
const EngineCase engine_cases[] = {
    {"engine-pyramids", 10, "pyramids", {false, 0.05F, 0, 0}}, // No box leaves it.
    {"engine-heap", 20, "heap", {false, 0.15F, 0, 0}},
    {"engine-ragdolls", 15, "ragdolls", {false, 0.05F, 1, 0}},
    {"engine-drum", 20, "drum", {true, 0, 0, 0}},
    {"engine-town", 10, "town", {false, 0.2F, 1, 0}},
};

/// A recording as the contenders take it, and the right pairs after each frame.
struct Script {
    Population start;
    std::vector<Changes> frames;
    std::vector<PairDigest> all_pairs, awake_pairs;
};

/// All dynamic bodies count as moving; those that sleep fall asleep in the next frame.
Population population_after(const engine::Recording &recording, size_t frame_count) {
    Population all = {{}, {}, {}, recording.bodies.size(), {}};
    all.moving.ids_count_from_zero = all.fixed.ids_count_from_zero = false;
    for (uint32_t id = 0; id < all.id_count; id++) {
        if (recording.bodies[id].group != 0) {
            all.groups.resize(all.id_count);
            all.groups[id] = recording.bodies[id].group;
        }
    }
    const engine::Placements present = engine::placements_after(recording, frame_count);
    for (size_t i = 0; i < present.ids.size(); i++) {
        Batch &batch = recording.bodies[present.ids[i]].is_static ? all.fixed : all.moving;
        batch.ids.push_back(present.ids[i]);
        batch.boxes.push_back(present.boxes[i]);
    }
    return all;
}

Changes changes_of(const engine::Frame &frame, const engine::SleepChanges &sleep) {
    return {frame.removed,
            {frame.added.ids, frame.added.boxes, false},
            {frame.moved.ids, frame.moved.boxes, false},
            sleep.woke,
            sleep.fell_asleep};
}

/// The pairs come from a world whose whole list is read, which the reference sweep checks at the end.
Script make_script(const engine::Recording &recording, size_t frame_count, const VicinalSettings &settings) {
    Script script = {population_after(recording, 0), {}, {}, {}};
    const std::vector<engine::SleepChanges> sleep = engine::sleep_changes(recording);
    VicinalContender lister(settings);
    lister.populate(script.start);

    for (size_t frame = 0; frame < frame_count; frame++) {
        script.frames.push_back(changes_of(recording.frames[frame], sleep[frame]));
        std::vector<bool> is_awake(script.start.id_count);
        for (const Batch *batch : {&script.frames.back().added, &script.frames.back().moved})
            for (const uint32_t id : batch->ids)
                is_awake[id] = true;
        lister.step(script.frames.back());
        script.all_pairs.push_back(lister.digest());
        PairDigest &awake = script.awake_pairs.emplace_back();
        const vcn_pairs pairs = vcn_world_pairs(lister.world());
        for (const vcn_pair *pair = pairs.items; pair != pairs.items + pairs.count; pair++)
            if (is_awake[pair->a] || is_awake[pair->b])
                awake.add(pair->a, pair->b);
    }
    require(lister.digest() == reference_digest(population_after(recording, frame_count)),
            "the pairs of the last frame are not those of the reference");
    return script;
}

/// A driver, and each frame's least time over its replays so far.
struct Player {
    void replay(const Script &script) {
        contender.reset();
        contender = driver.start(script.start);
        const std::vector<PairDigest> &expected =
            driver.omits_sleeping_pairs ? script.awake_pairs : script.all_pairs;
        Timings timings;
        Changes changes;
        for (size_t frame = 0; frame < script.frames.size(); frame++) {
            if (frame == warm_up_frames) {
                contender->optimize();
                timings = {};
            }
            // The copy is in the cache, as the boxes of an engine that has just computed them are.
            changes = script.frames[frame];
            timings.measure([&] { contender->step(changes); }, thread_ms);
            const PairDigest found = contender->digest();
            require(found == expected[frame], "in frame " + std::to_string(frame) + ", the " +
                                                  std::to_string(found.count) + " pairs of " + driver.name +
                                                  " are not the " + std::to_string(expected[frame].count) +
                                                  " of our list");
        }
        least.keep_least(timings);
    }

    Driver driver;
    std::unique_ptr<Contender> contender;
    Timings least;
};

const Player &fastest(const std::vector<Player> &players) {
    return *std::min_element(players.begin(), players.end(), [](const Player &a, const Player &b) {
        return a.least.mean() < b.least.mean();
    });
}

Row against_peers(const EngineCase &entry, const Choices &choices) {
    const size_t frame_count =
        std::min(engine::frame_count, warm_up_frames + choices.frame_count.value_or(engine::frame_count));
    const Script script = make_script(engine::recording_of(entry.scene), frame_count, choices.vicinal);

    VicinalSettings settings = choices.vicinal;
    settings.reads_only_events = true;
    Player ours = {vicinal_driver(settings), nullptr, {}};
    std::vector<Player> peers;
    for (const Driver &driver : choices.peers(engine::best_jolt_settings(entry.scene), entry.bullet))
        peers.push_back({driver, nullptr, {}});
    for (size_t replay = 0; replay < replay_count; replay++) {
        ours.replay(script);
        for (Player &peer : peers)
            if (replay == 0 || peer.least.mean() < hopeless_factor * fastest(peers).least.mean())
                peer.replay(script);
    }

    Row row = describe(static_cast<const VicinalContender &>(*ours.contender), ours.least, script.all_pairs);
    row.details["spike"] = format_number(ours.least.worst_spike(spike_reach));
    for (const Player &peer : peers)
        row.note += describe_peer(peer.driver, peer.least);
    if (!peers.empty()) {
        row.peer = fastest(peers).driver.name;
        row.peer_ms = fastest(peers).least.mean();
    }
    return row;
}

} // namespace

void add_engine_cases(std::vector<Case> &cases, const Choices &choices) {
    for (const EngineCase &entry : engine_cases)
        cases.push_back({entry.name, entry.target, [&] { return against_peers(entry, choices); }});
}

} // namespace bench
