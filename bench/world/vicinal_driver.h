// vicinal as a contender.
#ifndef BENCH_WORLD_VICINAL_DRIVER_H
#define BENCH_WORLD_VICINAL_DRIVER_H

#include "common/counting_allocator.h"
#include "common/modelled_cores.h"
#include "world/contender.h"

#include <vicinal/vicinal.h>

#include <optional>

namespace bench {

struct VicinalSettings {
    vcn_method method = VCN_METHOD_AUTO;
    vcn_simd simd = VCN_SIMD_BEST;
    unsigned thread_count = 1;
    unsigned modelled_cores = 0; ///< If not 0, these replace the threads, and steps are timed by their clock.
    bool reads_only_events = false;
    bool moves_one_by_one = false;
    bool batches_queries = false;
};

class VicinalContender final : public Contender {
public:
    /// Starts with an empty world.
    explicit VicinalContender(const VicinalSettings &settings);

    /// Adds the bodies and finds their pairs.
    void populate(const Population &population);

    void step(const Changes &changes) override;
    PairDigest digest() const override;
    double now_ms() const override;
    void overlap_boxes(const std::vector<vcn_box> &boxes, IdLists &found) override;
    void cast_rays(const std::vector<vcn_ray> &rays, std::vector<vcn_hit> &hits) override;

    vcn_world *world() const {
        return world_.get();
    }

    const MemoryUse &memory() const {
        return memory_;
    }

private:
    void add(const Batch &batch, bool is_static);
    void move(const Batch &batch);
    void update();

    VicinalSettings settings_;
    MemoryUse memory_;
    std::vector<uint32_t> groups_;
    PairDigest event_sum_; ///< If only events are read: all pairs that began, less all that ended.
    std::optional<ModelledCores> cores_;
    std::unique_ptr<vcn_pool, decltype(&vcn_pool_destroy)> pool_{nullptr, vcn_pool_destroy};
    std::unique_ptr<vcn_world, decltype(&vcn_world_destroy)> world_{nullptr, vcn_world_destroy};
    std::unique_ptr<vcn_batch, decltype(&vcn_batch_destroy)> batch_{nullptr, vcn_batch_destroy};
};

Driver vicinal_driver(const VicinalSettings &settings);

} // namespace bench

#endif
