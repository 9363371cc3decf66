// The reference answer: cuts space into slabs along y, and sweeps each slab along x.
#include "world/pair_digest.h"

#include <cmath>

namespace bench {
namespace {

/// Enough to check a million bodies in about a second.
constexpr size_t slab_count = 64;

struct Item {
    vcn_box box;
    uint32_t id;
    uint32_t group;
    bool is_static;
};

std::vector<Item> items_along_x(const Population &population) {
    std::vector<Item> items;
    for (const Batch *batch : {&population.moving, &population.resting, &population.fixed})
        for (size_t i = 0; i < batch->ids.size(); i++)
            items.push_back({batch->boxes[i], batch->ids[i], population.group_of(batch->ids[i]),
                             batch == &population.fixed});
    std::sort(items.begin(), items.end(),
              [](const Item &a, const Item &b) { return a.box.min[0] < b.box.min[0]; });
    return items;
}

/// The y at which each slab starts, from a sample of the boxes, and one more at which the last ends.
std::vector<float> slab_borders(const std::vector<Item> &items) {
    std::vector<float> borders = {-INFINITY, INFINITY};
    for (size_t i = 0; i < items.size(); i += items.size() / slab_count + 1)
        borders.push_back(items[i].box.min[1]);
    std::sort(borders.begin(), borders.end());
    return borders;
}

/// A pair belongs to the slab in which its overlap starts, so it is counted once.
void sweep_slab(const std::vector<Item> &items, float bottom, PairDigest &digest) {
    for (auto a = items.begin(); a != items.end(); ++a) {
        for (auto b = a + 1; b != items.end() && b->box.min[0] <= a->box.max[0]; ++b) {
            if (std::max(a->box.min[2], b->box.min[2]) > std::min(a->box.max[2], b->box.max[2]))
                continue;
            const float start = std::max(a->box.min[1], b->box.min[1]);
            if (start >= bottom && start <= std::min(a->box.max[1], b->box.max[1]) &&
                !(a->is_static && b->is_static) && (a->group == 0 || a->group != b->group))
                digest.add(a->id, b->id);
        }
    }
}

} // namespace

PairDigest reference_digest(const Population &population) {
    const std::vector<Item> items = items_along_x(population);
    const std::vector<float> borders = slab_borders(items);
    PairDigest digest;
    for (size_t i = 0; i + 1 < borders.size(); i++) {
        std::vector<Item> slab;
        std::copy_if(items.begin(), items.end(), std::back_inserter(slab), [&](const Item &item) {
            return item.box.max[1] >= borders[i] && item.box.min[1] < borders[i + 1];
        });
        sweep_slab(slab, borders[i], digest);
    }
    return digest;
}

} // namespace bench
