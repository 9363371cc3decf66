// Derives from a recording what it does not store.
#include "engine/replay.h"

#include "common/suite.h"

namespace bench::engine {

JoltSettings best_jolt_settings(const std::string &scene) {
    return look_up<JoltSettings>(scene, {{"pyramids", {0, 256, 256}},
                                         {"heap", {8, 32, 256}},
                                         {"ragdolls", {8, 32, 256}},
                                         {"drum", {3, 16, 64}},
                                         {"town", {0, 0, 256}}});
}

Placements placements_after(const Recording &recording, size_t frame_count) {
    std::vector<std::pair<const Placements *, size_t>> last_seen(recording.bodies.size());
    const auto note = [&](const Placements &list) {
        for (size_t i = 0; i < list.ids.size(); i++)
            last_seen[list.ids[i]] = {&list, i};
    };
    note(recording.start);
    for (size_t frame = 0; frame < frame_count; frame++) {
        for (const uint32_t id : recording.frames[frame].removed)
            last_seen[id] = {};
        note(recording.frames[frame].added);
        note(recording.frames[frame].moved);
    }

    Placements all;
    for (const auto &[list, i] : last_seen) {
        if (list != nullptr) {
            all.ids.push_back(list->ids[i]);
            all.poses.push_back(list->poses[i]);
            all.boxes.push_back(list->boxes[i]);
        }
    }
    return all;
}

std::vector<SleepChanges> sleep_changes(const Recording &recording) {
    std::vector<SleepChanges> all;
    std::vector<bool> was_awake(recording.bodies.size());
    for (const uint32_t id : recording.start.ids)
        was_awake[id] = !recording.bodies[id].is_static;

    for (const Frame &frame : recording.frames) {
        SleepChanges &changes = all.emplace_back();
        std::vector<bool> is_awake(was_awake.size());
        for (const uint32_t id : frame.removed)
            was_awake[id] = false;
        for (const uint32_t id : frame.added.ids)
            is_awake[id] = true;
        for (const uint32_t id : frame.moved.ids) {
            is_awake[id] = true;
            if (!was_awake[id])
                changes.woke.push_back(id);
        }
        for (uint32_t id = 0; id < is_awake.size(); id++)
            if (was_awake[id] && !is_awake[id])
                changes.fell_asleep.push_back(id);
        was_awake.swap(is_awake);
    }
    return all;
}

} // namespace bench::engine
