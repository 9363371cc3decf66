// Boxes that drift and bounce, as the frame-by-frame input of a broad phase.
//
// A scene is a value: a copy goes through the same frames, so each contender can run at its own pace.
#ifndef BENCH_WORLD_SCENE_H
#define BENCH_WORLD_SCENE_H

#include "common/random.h"

#include <vicinal/geometry.h>

#include <array>
#include <cstddef>
#include <vector>

namespace bench {

using Vector = std::array<float, 3>;

enum class Role : uint8_t {
    moving,
    resting, ///< Dynamic, but standing still.
    fixed,   ///< Static.
    absent
};

struct Body {
    vcn_box walls; ///< The centre stays within these. On an axis where they meet, it does not move.
    Vector half_size;
    Vector center;
    Vector velocity;
};

struct Batch {
    std::vector<uint32_t> ids;
    std::vector<vcn_box> boxes;
    bool ids_count_from_zero = true; ///< `ids` is 0, 1, 2, ..., which vicinal lets its caller leave out.
};

struct Population {
    Batch moving, resting, fixed;
    size_t id_count;              ///< How many ids the scene ever uses.
    std::vector<uint32_t> groups; ///< By id, or empty if there are none. Bodies of one group never pair.

    uint32_t group_of(uint32_t id) const {
        return groups.empty() ? 0 : groups[id];
    }
};

/// What happened in one frame. Only moving bodies come and go.
struct Changes {
    std::vector<uint32_t> removed;
    Batch added, moved;
    std::vector<uint32_t> woke;        ///< Those in `moved` that stood still in the frame before.
    std::vector<uint32_t> fell_asleep; ///< Those that stand still now, and did not then.
};

class Scene {
public:
    /// `speed` is the most that a body moves along an axis in one frame.
    explicit Scene(float speed) : speed_(speed) {}

    /// Puts a body at a random place within `walls`, with a random velocity.
    void add(Role role, const vcn_box &walls, const Vector &half_size);

    /// From now on, bodies get a new random velocity in each frame.
    void make_erratic();

    /// From now on, each frame removes `count` random bodies and adds as many at random places, under the ids
    /// that the frame before set free. All bodies must be moving, and alike.
    void make_churn(size_t count);

    /// Spreads the ids over all 32 bits. Call it before the first frame.
    void scatter_ids();

    /// The next frame finds every `stride`th body at a new random place.
    void teleport(size_t stride);

    /// Brings all bodies to rest.
    void stop();

    /// The result is valid until the next call.
    const Changes &advance();

    Population population() const;

private:
    uint32_t id_at(size_t index) const;
    void append(Batch &batch, size_t index) const;
    void place(Body &body);
    void aim(Body &body);
    void remove_random_bodies();

    float speed_;
    bool is_erratic_ = false;
    bool has_scattered_ids_ = false;
    Random random_{1};
    std::vector<Body> bodies_;
    std::vector<Role> roles_;
    std::vector<size_t> free_indices_;
    Changes changes_;
};

} // namespace bench

#endif
