// Runs contenders through their scenes in turns, times each frame and checks the pairs.
#ifndef BENCH_WORLD_RACE_H
#define BENCH_WORLD_RACE_H

#include "common/report.h"
#include "common/timings.h"
#include "world/vicinal_driver.h"

namespace bench {

/// Enough for buffers to grow, and for Bullet to move what stands still into its second tree.
constexpr size_t warm_up_frames = 4;

/// A contender with its own copy of a scene.
struct Runner {
    /// Loads the scene and warms up, none of which is timed.
    Runner(Driver its_driver, Scene its_scene);

    void run(size_t frame_count);

    /// Throws unless the pairs of the last frame are those of the reference sweep.
    void check_last_frame() const;

    /// Only for a runner that `vicinal_driver` started.
    VicinalContender &vicinal() const;

    Driver driver;
    Scene scene;
    std::unique_ptr<Contender> contender;
    Timings timings;
    std::vector<PairDigest> digests; ///< One for each timed frame.
    bool is_out = false;
};

/// The first runner is ours. Puts out those of the others that are far behind the best of them.
void drop_slow_peers(std::vector<Runner> &runners, bool is_early);

/// Lets the runners take turns until each has run `frame_count` frames, then checks the first one.
void race(std::vector<Runner> &runners, size_t frame_count, bool drops_slow_peers);

/// Throws unless all runners found the same pairs in each frame.
void require_same_pairs(const std::vector<Runner> &runners);

/// The suite's own columns. `describe` fills all but the floor and the spike.
std::vector<std::string> detail_columns();

/// A row with the time, pairs and memory of a vicinal runner, and no peer yet.
Row describe(const Runner &ours);
Row describe(const VicinalContender &ours, const Timings &timings, const std::vector<PairDigest> &digests);

/// A peer's settings and time, for a row's note.
std::string describe_peer(const Driver &peer, const Timings &timings);

/// Enters the fastest of the runners after the first as the row's peer, and all of them in its note.
void add_fastest_peer(Row &row, const std::vector<Runner> &runners);

} // namespace bench

#endif
