// Passes frames and queries to a vcn_world.
#include "world/vicinal_driver.h"

#include "common/require.h"

namespace bench {
namespace {

/// Far more than any box of the query cases finds.
constexpr size_t most_ids_per_query = 256;

const uint32_t *ids_of(const Batch &batch) {
    return batch.ids_count_from_zero ? nullptr : batch.ids.data();
}

} // namespace

VicinalContender::VicinalContender(const VicinalSettings &settings) : settings_(settings) {
    if (settings.thread_count > 1) {
        vcn_pool *pool = nullptr;
        require_ok(vcn_pool_create(settings.thread_count, &pool, nullptr));
        pool_.reset(pool);
    }
    if (settings.batches_queries) {
        vcn_batch *batch = nullptr;
        require_ok(vcn_batch_create(nullptr, &batch, nullptr));
        batch_.reset(batch);
    }
    const vcn_allocator allocator = counting_allocator(memory_);
    vcn_world_options options = {};
    options.method = settings.method;
    options.simd = settings.simd;
    options.tasks = vcn_pool_tasks(pool_.get());
    vcn_tasks modelled = {};
    if (settings.modelled_cores > 0)
        modelled = cores_.emplace(settings.modelled_cores).tasks();
    if (settings.modelled_cores > 1)
        options.tasks = &modelled;
    options.allocator = &allocator;
    vcn_world *created = nullptr;
    require_ok(vcn_world_create(&options, &created, nullptr));
    world_.reset(created);
}

void VicinalContender::populate(const Population &population) {
    groups_ = population.groups;
    add(population.moving, false);
    add(population.resting, false);
    add(population.fixed, true);
    update();
}

void VicinalContender::step(const Changes &changes) {
    if (!changes.removed.empty())
        require_ok(vcn_world_remove(world(), changes.removed.data(), changes.removed.size(), nullptr));
    add(changes.added, false);
    move(changes.moved);
    update();
}

PairDigest VicinalContender::digest() const {
    if (settings_.reads_only_events)
        return event_sum_;
    const vcn_pairs pairs = vcn_world_pairs(world());
    PairDigest result;
    for (size_t i = 0; i < pairs.count; i++)
        result.add(pairs.items[i].a, pairs.items[i].b);
    return result;
}

double VicinalContender::now_ms() const {
    return cores_ ? cores_->now_ms() : wall_ms();
}

void VicinalContender::overlap_boxes(const std::vector<vcn_box> &boxes, IdLists &found) {
    if (batch_) {
        require_ok(vcn_world_overlap_box_batch(world(), boxes.data(), boxes.size(), nullptr, 0, batch_.get(),
                                               nullptr));
        const vcn_id_lists lists = vcn_batch_ids(batch_.get());
        found.ids.assign(lists.items, lists.items + lists.offsets[lists.query_count]);
        found.offsets.assign(lists.offsets, lists.offsets + lists.query_count + 1);
        return;
    }
    for (const vcn_box &box : boxes) {
        uint32_t ids[most_ids_per_query];
        size_t count = 0;
        require_ok(vcn_world_overlap_box(world(), &box, nullptr, ids, most_ids_per_query, &count));
        found.ids.insert(found.ids.end(), ids, ids + count);
        found.offsets.push_back(found.ids.size());
    }
}

void VicinalContender::cast_rays(const std::vector<vcn_ray> &rays, std::vector<vcn_hit> &hits) {
    if (batch_) {
        require_ok(vcn_world_cast_ray_batch(world(), rays.data(), rays.size(), nullptr, 0, 1, batch_.get(),
                                            nullptr));
        const vcn_hit_lists lists = vcn_batch_hits(batch_.get());
        for (size_t i = 0; i < lists.query_count; i++)
            hits.push_back(lists.offsets[i] < lists.offsets[i + 1] ? lists.items[lists.offsets[i]] : no_hit);
        return;
    }
    for (const vcn_ray &ray : rays) {
        vcn_hit hit;
        size_t count = 0;
        require_ok(vcn_world_cast_ray(world(), &ray, nullptr, &hit, 1, &count));
        hits.push_back(count > 0 ? hit : no_hit);
    }
}

void VicinalContender::add(const Batch &batch, bool is_static) {
    vcn_body_options options = {};
    options.is_static = is_static;
    // One call for each run of bodies of the same group.
    for (size_t first = 0, end = 0; first < batch.ids.size(); first = end) {
        end = batch.ids.size();
        if (!groups_.empty()) {
            options.group = groups_[batch.ids[first]];
            for (end = first + 1; end < batch.ids.size() && groups_[batch.ids[end]] == options.group;)
                end++;
        }
        require_ok(vcn_world_add(world(), first == 0 ? ids_of(batch) : &batch.ids[first], &batch.boxes[first],
                                 end - first, &options, nullptr));
    }
}

void VicinalContender::move(const Batch &batch) {
    if (settings_.moves_one_by_one) {
        for (size_t i = 0; i < batch.ids.size(); i++)
            require_ok(vcn_world_move(world(), &batch.ids[i], &batch.boxes[i], 1, nullptr));
    } else if (!batch.ids.empty()) {
        require_ok(vcn_world_move(world(), ids_of(batch), batch.boxes.data(), batch.ids.size(), nullptr));
    }
}

void VicinalContender::update() {
    require_ok(vcn_world_update(world(), nullptr));
    if (!settings_.reads_only_events) {
        // Whatever it takes to make the list belongs to the frame.
        vcn_world_pairs(world());
        return;
    }
    const vcn_pairs began = vcn_world_began(world());
    const vcn_pairs ended = vcn_world_ended(world());
    for (size_t i = 0; i < began.count; i++)
        event_sum_.add(began.items[i].a, began.items[i].b);
    for (size_t i = 0; i < ended.count; i++)
        event_sum_.remove(ended.items[i].a, ended.items[i].b);
}

Driver vicinal_driver(const VicinalSettings &settings) {
    return {"vicinal", "", [settings](const Population &population) {
                auto contender = std::make_unique<VicinalContender>(settings);
                contender->populate(population);
                return contender;
            }};
}

} // namespace bench
