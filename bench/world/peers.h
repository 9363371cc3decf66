// The other broad phases, and the settings that change their speed.
#ifndef BENCH_WORLD_PEERS_H
#define BENCH_WORLD_PEERS_H

#include "engine/replay.h"
#include "world/contender.h"

namespace bench {

using engine::JoltSettings;

struct BulletSettings {
    bool is_deferred; ///< Walk the tree against itself, instead of searching for each body that moved.
    float margin;     ///< Around each leaf.
    float prediction; ///< Further margin in the direction of motion, in half sizes of the box.
    int upkeep = 1;   ///< The percentage of the tree of resting bodies that is inserted anew in a frame.
};

// Each exists only if its library was found, which BENCH_HAS_JOLT and BENCH_HAS_BULLET tell.
Driver jolt_driver(const JoltSettings &settings);
Driver bullet_driver(const BulletSettings &settings);

} // namespace bench

#endif
