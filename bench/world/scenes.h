// The scenes of the world suite. Unless it says otherwise, each has `count` or 100,000 unit boxes in random
// id order, which all move up to 0.1 along each axis in a frame and bounce off the walls.
#ifndef BENCH_WORLD_SCENES_H
#define BENCH_WORLD_SCENES_H

#include "world/scene.h"

namespace bench::scenes {

constexpr size_t body_count = 100'000;

/// The side of the cube in which `count` unit boxes form about one pair each.
float swarm_side(size_t count);

/// Spread evenly over a cube, with about one pair for each box.
Scene swarm(size_t count = body_count);

/// `swarm_count` swarms of `count` boxes in the same cube. Each has a run of ids, and is meant for its own
/// world.
Scene small_swarms(size_t count, size_t swarm_count);

/// Cubes with edges from 0.1 to 10 by a power law, over one huge static floor.
Scene mixed(size_t count);

/// 90% in ten clusters with one box per unit of volume; the rest spread 1,000 times wider than a cluster.
Scene stadium(size_t count);

/// Squares in the plane z = 0, with about one pair each.
Scene rts2d(size_t count);

/// As many static boxes as well. The same 5% of the dynamic ones move in each frame.
Scene sleepy(size_t count);

/// A lattice of spacing 0.9. Each box stays within 0.1 of its place and moves up to 0.005 a frame.
Scene pile(size_t count);

/// The swarm, with a new random velocity for each box in each frame.
Scene erratic(size_t count);

/// The swarm, with 2% removed and 2% added in each frame.
Scene churn(size_t count);

/// The swarm and one dynamic slab under it, which spans nearly the whole range of `float`.
Scene swarm_on_huge_body();

/// The swarm inside one body that spans the whole range of `float`, which doubles the pairs.
Scene swarm_in_huge_body();

/// The swarm and one unit box at 1e7.
Scene swarm_with_far_body();

/// The swarm and 2,000 moving rods, 0.1 thick, each of which spans it along one axis.
Scene swarm_with_rods();

Scene swarm_with_scattered_ids();

} // namespace bench::scenes

#endif
