// The cases that replay an engine scene: poses in, manifolds out.
#include "contacts/cases.h"
#include "contacts/contender.h"
#include "contacts/shape_set.h"
#include "engine/archive.h"

#include <vicinal/collision_query.h>

namespace bench {
namespace {

constexpr size_t warm_up_frames = 4;

/// Depths are compared in every frame that is a multiple of this before the last.
constexpr size_t check_interval = 25;

/// The frames that were chosen, with their warm-up.
engine::Recording excerpt(const std::string &scene, const Choices &choices) {
    require(choices.first_frame + warm_up_frames < engine::frame_count, "--from leaves no frame to time");
    engine::Recording recording = engine::recording_of(scene);
    recording.start = engine::placements_after(recording, choices.first_frame);
    std::vector<engine::Frame> &frames = recording.frames;
    frames.erase(frames.begin(), frames.begin() + static_cast<ptrdiff_t>(choices.first_frame));
    frames.resize(std::min(frames.size(), warm_up_frames + choices.frame_count));
    return recording;
}

/// A contender, and each frame's least time over its replays so far.
struct Player {
    using Start = std::function<std::unique_ptr<Pipeline>(const engine::Recording &)>;

    void replay(const engine::Recording &recording, const std::vector<engine::SleepChanges> &sleep,
                bool keeps_depths) {
        const std::unique_ptr<Pipeline> pipeline = start(recording);
        Timings timings;
        for (size_t frame = 0; frame < recording.frames.size(); frame++) {
            if (frame == warm_up_frames) {
                pipeline->optimize();
                timings = {};
            }
            pipeline->prepare(recording.frames[frame]);
            const double started = pipeline->now_ms();
            pipeline->step(recording.frames[frame], sleep[frame]);
            timings.add(pipeline->now_ms() - started);
            if (keeps_depths && (recording.frames.size() - 1 - frame) % check_interval == 0)
                depths[frame] = pipeline->depths();
        }
        least.keep_least(timings);
        note = pipeline->describe();
    }

    std::string name;
    Start start;
    Timings least = {};
    std::map<size_t, Depths> depths = {}; ///< By frame.
    std::string note = {};
};

Player scene_player(const char *name, const SceneSettings &settings) {
    return {name,
            [settings](const engine::Recording &recording) { return vicinal_pipeline(recording, settings); }};
}

/// Compares the first player with the second, if there is one.
Row race_frames(std::vector<Player> &players, const engine::Recording &recording, const Choices &choices) {
    const std::vector<engine::SleepChanges> sleep = engine::sleep_changes(recording);
    for (size_t replay = 0; replay < choices.repeat_count; replay++)
        for (Player &player : players)
            player.replay(recording, sleep, replay == 0 && players.size() > 1);

    Row row;
    row.our_ms = players[0].least.mean();
    add_note(row, players[0].note);
    add_note(row, "slowest frame " + format_number(players[0].least.percentile(100)) + " ms");
    if (players.size() > 1) {
        row.peer = players[1].name;
        row.peer_ms = players[1].least.mean();
    }
    return row;
}

using Poses = std::vector<engine::Pose>;

/// By id.
Poses poses_after(const engine::Recording &recording, size_t frame_count) {
    const engine::Placements present = engine::placements_after(recording, frame_count);
    Poses poses(recording.bodies.size());
    for (size_t i = 0; i < present.ids.size(); i++)
        poses[present.ids[i]] = present.poses[i];
    return poses;
}

/// Whether the lower end of a capsule's axis has passed through a mesh. Jolt then gives too little depth or
/// none: its triangles have no back, and it measures the way out of each triangle alone, which may lead
/// sideways.
bool pierces(const vcn_shape &limb, const vcn_shape &ground) {
    if (limb.kind != VCN_SHAPE_CAPSULE || ground.kind != VCN_SHAPE_MESH)
        return false;
    const auto &rows = limb.transform.rows;
    const float down = rows[1][1] > 0 ? -limb.half_size[1] : limb.half_size[1];
    const engine::Point low_end = {rows[0][3] + down * rows[0][1], rows[1][3] + down * rows[1][1],
                                   rows[2][3] + down * rows[2][1]};
    const vcn_sweep rise = {vcn_shape_ball(low_end.data(), 0), {0, 1, 0}, 0, {}};
    vcn_contact contact;
    bool is_stopped = false;
    require_ok(vcn_shape_sweep(&rise, &ground, nullptr, &contact, &is_stopped));
    return is_stopped;
}

Row against_jolt(const std::string &scene, const Choices &choices) {
    const engine::Recording recording = excerpt(scene, choices);
    std::vector<Player> players = {scene_player("vicinal", {choices.simd})};
    if (choices.skips_peers)
        return race_frames(players, recording, choices);

    players.push_back(
        {"jolt", [&](auto &frames) { return jolt_pipeline(frames, engine::best_jolt_settings(scene)); }});
    Row row = race_frames(players, recording, choices);
    const ShapeSet shapes(recording.shapes, choices.simd);
    DepthCheck check;
    for (const auto &[frame, ours] : players[0].depths) {
        const Poses poses = poses_after(recording, frame + 1);
        check.compare(ours, players[1].depths.at(frame), [&](uint32_t a, uint32_t b) {
            const uint32_t shape_a = recording.bodies[a].shape;
            const uint32_t shape_b = recording.bodies[b].shape;
            const vcn_shape first = shapes.placed(shape_a, poses[a]);
            const vcn_shape second = shapes.placed(shape_b, poses[b]);
            if (pierces(first, second) || pierces(second, first))
                return INFINITY;
            return rounding_of(recording.shapes[shape_a]) + rounding_of(recording.shapes[shape_b]);
        });
    }
    add_note(row, players[1].note);
    add_note(row, check.verdict());
    return row;
}

Row modelled_against_one_thread(const Choices &choices) {
    std::vector<Player> players = {scene_player("vicinal", {choices.simd, true, 16}),
                                   scene_player("one thread", {choices.simd})};
    Row row = race_frames(players, excerpt("heap", choices), choices);
    for (const auto &[frame, found] : players[0].depths)
        require(found.deepest == players[1].depths.at(frame).deepest, "the depths depend on the threads");
    add_note(row, "modelled on 16 ideal cores");
    return row;
}

Row without_against_with_manifolds(const Choices &choices) {
    std::vector<Player> players = {scene_player("vicinal", {choices.simd, false}),
                                   scene_player("with manifolds", {choices.simd})};
    return race_frames(players, excerpt("heap", choices), choices);
}

} // namespace

void add_frame_cases(std::vector<Case> &cases, const Choices &choices) {
    for (const char *scene : {"pyramids", "heap", "ragdolls", "drum", "town"})
        cases.push_back(
            {std::string("frame-") + scene, 5, [&choices, scene] { return against_jolt(scene, choices); }});
    cases.push_back({"modelled-heap", 11, [&] { return modelled_against_one_thread(choices); }});
    cases.push_back({"pairs-only-heap", 0, [&] { return without_against_with_manifolds(choices); }});
}

} // namespace bench
