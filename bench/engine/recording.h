// What a physics engine's bodies did, frame by frame, so that it can be replayed to any contender.
#ifndef BENCH_ENGINE_RECORDING_H
#define BENCH_ENGINE_RECORDING_H

#include <vicinal/geometry.h>

#include <array>
#include <cstdint>
#include <vector>

namespace bench::engine {

/// Each box is this much larger than its shape's bounds, on every side. Lengths are in metres, and y is up.
constexpr float margin = 0.02F;

using Point = std::array<float, 3>;

struct Shape {
    enum class Kind : uint8_t { ball, capsule, box, hull, mesh, cylinder, heightfield };

    Kind kind = Kind::ball;
    float radius = 0;                               ///< Of a ball, a capsule or a cylinder.
    float half_height = 0;                          ///< Of the axis of either, which lies along y.
    Point half_size = {};                           ///< Of a box.
    std::vector<Point> points;                      ///< A hull's corners, or a mesh's vertices.
    std::vector<std::array<uint32_t, 3>> triangles; ///< Of a mesh, counter-clockwise from outside.

    std::vector<float> heights =
        {};                  ///< Of a square heightfield with cells of 1 m, row by row from the origin.
    uint32_t side = 0;       ///< Its samples in a row.
    uint32_t block_size = 2; ///< The cells on a side of each of Jolt's blocks.
};

struct Body {
    uint32_t shape; ///< An index into the recording's shapes.
    uint32_t group; ///< Bodies of one group never collide, unless it is 0.
    bool is_static;
};

/// Of the shape's own origin, which need not be its centre of mass.
struct Pose {
    Point position;
    std::array<float, 4> rotation; ///< A unit quaternion: x, y, z, w.
};

/// Three lists of one length.
struct Placements {
    std::vector<uint32_t> ids;
    std::vector<Pose> poses;
    std::vector<vcn_box> boxes;
};

/// No id is in two of the lists. Bodies that are added are dynamic and awake.
struct Frame {
    std::vector<uint32_t> removed;
    Placements added;
    Placements moved; ///< Every body that was awake in the step, in the order of the engine's active list.
};

struct Recording {
    std::vector<Shape> shapes;
    std::vector<Body> bodies; ///< By id. An id that is removed and added again keeps its entry.
    Placements start;         ///< The bodies that are there before the first frame.
    std::vector<Frame> frames;
};

} // namespace bench::engine

#endif
