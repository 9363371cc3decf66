// What the cases need of Embree, without its headers, so that they build when it is absent.
#ifndef BENCH_MESH_PEER_H
#define BENCH_MESH_PEER_H

#include "common/queries.h"

#include <functional>
#include <memory>

namespace bench {

class Peer {
public:
    virtual ~Peer() = default;

    virtual void build() = 0;

    /// Takes longer, and may give a tree that is faster to search.
    virtual void build_at_high_quality() = 0;

    /// Builds a tree that `refit` can move to any of `poses`.
    virtual void build_for_refit(const std::vector<Model> &poses) = 0;
    virtual void refit(size_t pose) = 0;

    virtual void drop_tree() = 0;

    /// Without vertices and indices.
    virtual size_t held_bytes() const = 0;

    /// Lays the rays out as the call likes them, and returns what casts them. `rays` and `hits` must outlive
    /// it.
    virtual std::function<void()> prepare_cast(const Rays &rays, RayCall call, Hits &hits) const = 0;

    virtual void find_closest(const Reaches &reaches, Hits &hits) const = 0;

    Hits first_hits(const Rays &rays) const {
        Hits hits;
        prepare_cast(rays, {}, hits)();
        return hits;
    }
};

/// Has no tree yet. `settings` are added to the device's configuration.
std::unique_ptr<Peer> make_embree(const Model &model, const std::string &settings);

} // namespace bench

#endif
