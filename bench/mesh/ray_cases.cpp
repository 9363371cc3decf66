// The cases that cast rays. vicinal's single calls give the answers that all others are held to.
#include "common/answers.h"
#include "common/objects.h"
#include "mesh/cases.h"

#include <vicinal/mesh_query.h>

#include <list>

namespace bench {
namespace {

/// A model's mesh and rays, and the entrants that cast them. vicinal's own comes first.
class RayRace {
public:
    RayRace(const Choices &choices, const Model &model, Rays rays)
        : choices_(choices), model_(model), rays_(std::move(rays)), mesh_(make_mesh(model, choices.vicinal)),
          expected_(first_hits(mesh_.get(), rays_)) {}

    RayRace(const Choices &choices, const Model &model)
        : RayRace(choices, model, incoherent_rays(model, choices.ray_count)) {}

    /// A null `mesh` is the default one.
    void add_single_calls(const std::string &name, const vcn_mesh *mesh = nullptr) {
        Hits &hits = answers_.emplace_back(rays_.size());
        entrants_.push_back(
            {name, [this, mesh, &hits] { cast_singly(mesh != nullptr ? mesh : mesh_.get(), rays_, hits); },
             [this, &hits] { require_same(expected_, hits); }});
    }

    /// Returns the batch that gets the hits.
    const vcn_batch *add_batch(const std::string &name, size_t max_hits = 1,
                               const vcn_tasks *tasks = nullptr) {
        vcn_batch *batch = batches_.emplace_back(make_batch(tasks)).get();
        const auto run = [this, batch, max_hits] {
            require_ok(vcn_mesh_cast_ray_batch(mesh_.get(), rays_.data(), rays_.size(), nullptr, 0, max_hits,
                                               batch, nullptr));
        };
        entrants_.push_back({name, run, [this, batch] { require_same(expected_, first_hits(batch)); }});
        return batch;
    }

    void add_shadow_batch() {
        vcn_batch *batch = batches_.emplace_back(make_batch()).get();
        is_blocked_ = std::make_unique<bool[]>(rays_.size());
        const auto run = [this, batch] {
            require_ok(vcn_mesh_blocks_ray_batch(mesh_.get(), rays_.data(), rays_.size(), nullptr, 0,
                                                 is_blocked_.get(), batch, nullptr));
        };
        const auto check = [this] {
            for (size_t i = 0; i < rays_.size(); i++)
                if (is_blocked_[i] != (expected_[i].id != VCN_NO_ID))
                    throw std::runtime_error("any hit and first hit disagree on ray " + std::to_string(i));
        };
        entrants_.push_back({"vicinal", run, check});
    }

    /// At both qualities of its tree.
    void add_peer(std::initializer_list<size_t> widths, RayCall call) {
        peer_ = choices_.peer(model_);
        if (!peer_)
            return;
        peer_->build();
        high_peer_ = choices_.peer(model_);
        high_peer_->build_at_high_quality();
        for (const size_t width : widths) {
            call.width = width;
            add_cast("embree x" + std::to_string(width), *peer_, call);
            add_cast("embree x" + std::to_string(width) + " high", *high_peer_, call);
        }
    }

    Row run() const {
        Row row = race(choices_, entrants_, rays_.size(), "ray");
        add_note(row, describe_hits(expected_));
        return row;
    }

private:
    void add_cast(const std::string &name, const Peer &peer, RayCall call) {
        Hits &hits = answers_.emplace_back();
        const auto check = [this, call, &hits, &peer] {
            require_close_hits(model_, rays_, expected_, call.wants_any_hit ? locate(peer, hits) : hits);
        };
        entrants_.push_back({name, peer.prepare_cast(rays_, call, hits), check});
    }

    /// Gives each ray that the peer found blocked a first hit, so that a difference can be judged.
    Hits locate(const Peer &peer, Hits any_hits) const {
        for (size_t i = 0; i < rays_.size(); i++) {
            if (any_hits[i].id == VCN_NO_ID)
                continue;
            any_hits[i] = expected_[i].id != VCN_NO_ID ? expected_[i] : peer.first_hits({rays_[i]}).front();
            require(any_hits[i].id != VCN_NO_ID, "a ray is blocked, but has no first hit");
        }
        return any_hits;
    }

    const Choices &choices_;
    const Model &model_;
    Rays rays_;
    Mesh mesh_;
    Hits expected_;
    std::unique_ptr<Peer> peer_, high_peer_;
    std::list<Hits> answers_; ///< A list, as the entrants point into it.
    std::vector<Batch> batches_;
    std::unique_ptr<bool[]> is_blocked_;
    std::vector<Entrant> entrants_;
};

Row single_rays(const Choices &choices, const Model &model) {
    RayRace rays(choices, model);
    rays.add_single_calls("vicinal");
    rays.add_peer({1}, {});
    return rays.run();
}

Row batch_of_rays(const Choices &choices, const Model &model) {
    RayRace rays(choices, model);
    rays.add_batch("vicinal");
    rays.add_peer({1, 4, 8, 16}, {});
    return rays.run();
}

Row camera(const Choices &choices, const Model &model) {
    RayRace rays(choices, model, camera_rays(model));
    rays.add_batch("vicinal");
    RayCall call;
    call.is_coherent = true;
    rays.add_peer({4, 8, 16}, call);
    return rays.run();
}

Row shadow(const Choices &choices, const Model &model) {
    RayRace rays(choices, model);
    rays.add_shadow_batch();
    RayCall call;
    call.wants_any_hit = true;
    rays.add_peer({1, 4, 8, 16}, call);
    return rays.run();
}

Row all_hits(const Choices &choices, const Model &model) {
    RayRace rays(choices, model);
    const vcn_batch *batch = rays.add_batch("vicinal", SIZE_MAX);
    rays.add_batch("first-hit");
    Row row = rays.run();
    const vcn_surface_hit_lists lists = vcn_batch_surface_hits(batch);
    const double per_ray =
        static_cast<double>(lists.offsets[lists.query_count]) / static_cast<double>(lists.query_count);
    add_note(row, format_number(per_ray) + " hits a ray");
    return row;
}

Row rays_in_median_tree(const Choices &choices, const Model &model) {
    const Mesh median = make_mesh(model, choices.with_median_builder());
    RayRace rays(choices, model);
    rays.add_single_calls("median", median.get());
    rays.add_single_calls("default");
    return rays.run();
}

Row batch_on_two_threads(const Choices &choices, const Model &model) {
    const Pool pool = make_pool(2);
    RayRace rays(choices, model);
    rays.add_batch("two-threads", 1, vcn_pool_tasks(pool.get()));
    rays.add_batch("one-thread");
    return rays.run();
}

} // namespace

std::vector<ModelCase> ray_cases() {
    return {
        {"rays-single", 1, single_rays},
        {"rays-batch", 1.1, batch_of_rays},
        {"rays-camera", 0.9, camera},
        {"shadow", 1, shadow},
        {"all-hits", 0, all_hits},
        {"median-rays", 0, rays_in_median_tree},
        {"threads-rays", 0, batch_on_two_threads},
    };
}

} // namespace bench
