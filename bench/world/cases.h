// The groups of cases in the world suite, and the choices from the command line that they follow.
#ifndef BENCH_WORLD_CASES_H
#define BENCH_WORLD_CASES_H

#include "common/suite.h"
#include "world/peers.h"
#include "world/vicinal_driver.h"

#include <optional>

namespace bench {

/// The cases keep a reference to this, and read it when they run.
struct Choices {
    VicinalSettings vicinal;
    std::optional<size_t> frame_count; ///< Replaces each case's own.
    bool skips_peers = false;
    std::vector<Driver> trial_peers; ///< If there are any, they replace each case's own.

    /// The peers to run in a case whose best settings are these.
    std::vector<Driver> peers(const JoltSettings &jolt, const std::optional<BulletSettings> &bullet) const;
};

/// Whole frames against the peers and on several cores, and each scene's slow frames against its mean.
void add_frame_cases(std::vector<Case> &cases, const Choices &choices);

/// Recordings of a physics engine against the peers. They exist only with Jolt, which simulates them.
void add_engine_cases(std::vector<Case> &cases, const Choices &choices);

/// Thousands of small worlds against a double loop.
void add_small_cases(std::vector<Case> &cases, const Choices &choices);

/// Boxes and rays against the peers.
void add_query_cases(std::vector<Case> &cases, const Choices &choices);

/// Input that slows many broad phases down, against vicinal's own time on ordinary input.
void add_hard_cases(std::vector<Case> &cases, const Choices &choices);

} // namespace bench

#endif
