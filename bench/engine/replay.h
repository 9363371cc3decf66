// What every replay of a recording needs, whichever contender it is for.
#ifndef BENCH_ENGINE_REPLAY_H
#define BENCH_ENGINE_REPLAY_H

#include "engine/recording.h"

#include <string>

namespace bench::engine {

/// What changes the speed of Jolt's broad phase.
struct JoltSettings {
    unsigned rebuild_interval; ///< Frames from one rebuild of the tree to the next; 0 is never.
    unsigned sort_interval;    ///< The same, for putting the active list in spatial order.
    unsigned batch_size;       ///< Bodies in each call that moves them or finds their pairs; 0 is all.
};

/// The fastest that were found for a scene. To check them, race them against others with `bench_world
/// --jolt`.
JoltSettings best_jolt_settings(const std::string &scene);

/// The bodies that are there after `frame_count` frames, by id.
Placements placements_after(const Recording &recording, size_t frame_count);

struct SleepChanges {
    std::vector<uint32_t> woke;        ///< Those that move in this frame, and did not in the one before.
    std::vector<uint32_t> fell_asleep; ///< The reverse.
};

/// For each frame. All dynamic bodies are awake at the start, so those that sleep fall asleep in the first.
std::vector<SleepChanges> sleep_changes(const Recording &recording);

} // namespace bench::engine

#endif
