// Drives Embree 4 on one thread, in its watertight (ROBUST) mode.
#include "common/embree.h"
#include "common/random.h"
#include "common/triangle_distance.h"
#include "mesh/peer.h"

#include <algorithm>
#include <atomic>

namespace bench {
namespace {

struct ClosestSearch {
    const float *positions;
    const uint32_t *indices;
    float least_square = INFINITY;
    uint32_t triangle = VCN_NO_ID;

    static bool visit(RTCPointQueryFunctionArguments *arguments) {
        auto &search = *static_cast<ClosestSearch *>(arguments->userPtr);
        RTCPointQuery &query = *arguments->query;
        const auto corner = [&](size_t which) {
            return PointOf<float>::from(search.positions +
                                        size_t{3} * search.indices[size_t{3} * arguments->primID + which]);
        };
        const auto offset =
            offset_from_triangle({query.x, query.y, query.z}, corner(0), corner(1), corner(2));
        const bool is_closer = dot(offset, offset) < search.least_square;
        if (is_closer) {
            search.least_square = dot(offset, offset);
            search.triangle = arguments->primID;
            query.radius = std::sqrt(search.least_square);
        }
        return is_closer;
    }
};

/// Small triangles along the x axis, each at its entry of `places`.
Model row_of_triangles(const std::vector<uint32_t> &places) {
    Model row;
    for (const uint32_t place : places) {
        const auto x = static_cast<float>(place);
        row.positions.insert(row.positions.end(), {x, 0, 0, x + 1, 0, 0, x, 1, 1});
    }
    row.indices.resize(row.vertex_count());
    std::iota(row.indices.begin(), row.indices.end(), 0);
    return row;
}

class Embree final : public Peer {
public:
    Embree(const Model &model, const std::string &settings)
        : settings_(settings), indices_(model.indices), poses_{padded(model.positions)},
          device_(make_device(settings)) {
        const auto count_bytes = [](void *total, ssize_t change, bool /*is_after*/) {
            *static_cast<std::atomic<ssize_t> *>(total) += change;
            return true;
        };
        rtcSetDeviceMemoryMonitorFunction(device_.get(), count_bytes, &held_bytes_);
    }

    void build() override {
        build_scene(RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_MEDIUM, RTC_BUILD_QUALITY_MEDIUM);
    }

    void build_at_high_quality() override {
        build_scene(RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_HIGH, RTC_BUILD_QUALITY_HIGH);
    }

    void build_for_refit(const std::vector<Model> &poses) override {
        require(really_refits(settings_), "Embree builds anew instead of refitting");
        build_movable(poses);
    }

    void refit(size_t pose) override {
        commit(poses_.at(1 + pose));
    }

    void drop_tree() override {
        scene_.reset();
    }

    size_t held_bytes() const override {
        return static_cast<size_t>(held_bytes_);
    }

    std::function<void()> prepare_cast(const Rays &rays, RayCall call, Hits &hits) const override {
        return prepare_embree_cast(scene_.get(), rays, call, hits);
    }

    void find_closest(const Reaches &reaches, Hits &hits) const override {
        hits.resize(reaches.size());
        with_flush_to_zero([&] {
            for (size_t i = 0; i < reaches.size(); i++) {
                ClosestSearch search = {poses_.front().data(), indices_.data()};
                const float distance = visit_within(reaches[i], ClosestSearch::visit, &search);
                hits[i] = {search.triangle, distance};
            }
        });
    }

private:
    /// Returns the radius as `visit` left it.
    float visit_within(const vcn_ball &reach, RTCPointQueryFunction visit, void *state) const {
        RTCPointQuery query = {reach.center[0], reach.center[1], reach.center[2], 0, reach.radius};
        RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        rtcPointQuery(scene_.get(), &query, &context, visit, state);
        return query.radius;
    }

    void build_scene(RTCSceneFlags flags, RTCBuildQuality scene_quality, RTCBuildQuality mesh_quality) {
        scene_.reset(rtcNewScene(device_.get()));
        rtcSetSceneFlags(scene_.get(), flags);
        rtcSetSceneBuildQuality(scene_.get(), scene_quality);
        geometry_ = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry_, mesh_quality);
        rtcSetSharedGeometryBuffer(geometry_, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices_.data(), 0,
                                   3 * sizeof(uint32_t), indices_.size() / 3);
        rtcAttachGeometry(scene_.get(), geometry_);
        rtcReleaseGeometry(geometry_);
        commit(poses_.front());
    }

    /// Only a scene of low quality keeps a tree for each mesh, and so heeds the mesh's own quality.
    void build_movable(const std::vector<Model> &poses) {
        for (const Model &pose : poses)
            poses_.push_back(padded(pose.positions));
        build_scene(RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC, RTC_BUILD_QUALITY_LOW,
                    RTC_BUILD_QUALITY_REFIT);
    }

    void commit(const std::vector<float> &positions) {
        rtcSetSharedGeometryBuffer(geometry_, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions.data(),
                                   0, 3 * sizeof(float), positions.size() / 3);
        rtcCommitGeometry(geometry_);
        commit_scene(device_.get(), scene_.get());
    }

    /// Shuffles a row of triangles. Most leaves of a refitted tree then span its middle; in a new tree few
    /// do.
    static bool really_refits(const std::string &settings) {
        constexpr size_t count = 4096;
        std::vector<uint32_t> in_order(count);
        std::iota(in_order.begin(), in_order.end(), 0);
        Embree trial(row_of_triangles(in_order), settings);
        trial.build_movable({row_of_triangles(shuffled_indices(count))});
        trial.refit(0);

        size_t visits = 0;
        const auto count_visit = [](RTCPointQueryFunctionArguments *arguments) {
            ++*static_cast<size_t *>(arguments->userPtr);
            return false;
        };
        trial.visit_within({{count / 2.0F, 0, 0}, 1}, count_visit, &visits);
        return visits > count / 2;
    }

    std::string settings_;
    std::vector<uint32_t> indices_;
    std::vector<std::vector<float>> poses_; ///< The model's own positions come first.
    std::atomic<ssize_t> held_bytes_ = 0;
    Device device_;
    Scene scene_;
    RTCGeometry geometry_ = nullptr; ///< Owned by the scene.
};

} // namespace

std::unique_ptr<Peer> make_embree(const Model &model, const std::string &settings) {
    return std::make_unique<Embree>(model, settings);
}

} // namespace bench
