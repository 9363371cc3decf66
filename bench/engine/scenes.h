// Scenes such as games have, each with about 10,000 dynamic bodies. A call simulates one, which takes some
// seconds, and throws unless the bodies did what is said here.
#ifndef BENCH_ENGINE_SCENES_H
#define BENCH_ENGINE_SCENES_H

#include "engine/recording.h"

namespace bench::engine {

constexpr size_t frame_count = 200;

/// 182 flat pyramids of 55 boxes stand on a floor, with sleeping off.
Recording pyramids();

/// Balls, capsules, boxes and hulls fall into a bumpy basin, which is a mesh, and settle.
Recording heap();

/// Dolls of 11 jointed capsules, each a group, rain on a hilly mesh. In each frame five come and five go.
Recording ragdolls();

/// Boxes tumble in a turning drum. Its staves, paddles and ends are boxes of one group.
Recording drum();

/// 200,000 static shapes, and crates that sleep. In each frame one stack is kicked, so a few hundred are
/// awake.
Recording town();

} // namespace bench::engine

#endif
