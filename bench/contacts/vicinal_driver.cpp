// A vicinal scene, and a batch of pairs, as contenders.
#include "common/modelled_cores.h"
#include "contacts/contender.h"
#include "contacts/shape_set.h"

#include <vicinal/collision_scene.h>

namespace bench {
namespace {

class VicinalPipeline final : public Pipeline {
public:
    VicinalPipeline(const engine::Recording &recording, const SceneSettings &settings)
        : bodies_(recording.bodies), shapes_(recording.shapes, settings.simd),
          cores_(settings.modelled_cores), tasks_(cores_.tasks()) {
        vcn_scene_options options = {};
        options.margin = engine::margin;
        options.simd = settings.simd;
        options.keeps_manifolds = settings.keeps_manifolds;
        options.tasks = settings.modelled_cores != 0 ? &tasks_ : nullptr;
        vcn_scene *scene = nullptr;
        require_ok(vcn_scene_create(&options, &scene, nullptr));
        scene_.reset(scene);

        const engine::Frame first = {{}, recording.start, {}};
        prepare(first);
        step(first, {});
    }

    void prepare(const engine::Frame &frame) override {
        added_.clear();
        added_options_.clear();
        for (size_t i = 0; i < frame.added.ids.size(); i++) {
            const engine::Body &body = bodies_[frame.added.ids[i]];
            added_.push_back(shapes_.placed(body.shape, frame.added.poses[i]));
            vcn_body_options &options = added_options_.emplace_back();
            options.is_static = body.is_static;
            options.group = body.group;
        }
        moved_.resize(frame.moved.ids.size());
        std::transform(frame.moved.poses.begin(), frame.moved.poses.end(), moved_.begin(), transform_of);
    }

    void step(const engine::Frame &frame, const engine::SleepChanges & /*sleep*/) override {
        vcn_scene *scene = scene_.get();
        require_ok(vcn_scene_remove(scene, frame.removed.data(), frame.removed.size(), nullptr));
        require_ok(vcn_scene_add_each(scene, frame.added.ids.data(), added_.data(), added_.size(),
                                      added_options_.data(), nullptr));
        require_ok(vcn_scene_move(scene, frame.moved.ids.data(), moved_.data(), moved_.size(), nullptr));
        require_ok(vcn_scene_update(scene, nullptr));
        manifolds_ = vcn_scene_manifolds(scene);
    }

    Depths depths() override {
        Depths found;
        for (size_t i = 0; i < manifolds_.count; i++)
            found.add(manifolds_.items[i].a, manifolds_.items[i].b, manifolds_.items[i]);
        return found;
    }

    double now_ms() const override {
        return cores_.now_ms();
    }

    std::string describe() override {
        return "at the end " + std::to_string(vcn_scene_pairs(scene_.get()).count) + " pairs and " +
               std::to_string(manifolds_.count) + " manifolds";
    }

private:
    const std::vector<engine::Body> &bodies_;
    ShapeSet shapes_;
    ModelledCores cores_;
    vcn_tasks tasks_;
    std::unique_ptr<vcn_scene, Destroyer<vcn_scene_destroy>> scene_;

    std::vector<vcn_shape> added_;
    std::vector<vcn_body_options> added_options_;
    std::vector<vcn_transform> moved_;
    vcn_manifolds manifolds_ = {};
};

} // namespace

std::unique_ptr<Pipeline> vicinal_pipeline(const engine::Recording &recording,
                                           const SceneSettings &settings) {
    return std::make_unique<VicinalPipeline>(recording, settings);
}

PairBatch vicinal_batch(const ShapeSet &set, const std::vector<PosedPair> &pairs, vcn_batch *batch) {
    std::vector<vcn_shape> shapes;
    std::vector<vcn_shape> targets;
    for (const PosedPair &pair : pairs) {
        shapes.push_back(set.placed(pair.shapes[0], pair.poses[0]));
        targets.push_back(set.placed(pair.shapes[1], pair.poses[1]));
    }
    if (targets[0].kind == VCN_SHAPE_MESH || targets[0].kind == VCN_SHAPE_HEIGHTFIELD)
        targets.resize(1);
    const auto run = [shapes, targets, batch] {
        require_ok(vcn_shape_manifolds_batch(shapes.data(), shapes.size(), targets.data(), targets.size(),
                                             engine::margin, batch, nullptr));
    };
    const auto depths = [batch] {
        const vcn_manifold_lists lists = vcn_batch_manifolds(batch);
        Depths found;
        for (uint32_t pair = 0; pair < lists.query_count; pair++)
            for (size_t i = lists.offsets[pair]; i < lists.offsets[pair + 1]; i++)
                found.add(pair, pair, lists.items[i]);
        return found;
    };
    return {run, depths};
}

} // namespace bench
