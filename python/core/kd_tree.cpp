// A kd-tree in `double` that never changes, so any number of threads may ask it at once.
#include "binding.h"

#include <algorithm>

namespace {

class kd_tree {
public:
    kd_tree(const table<double> &points, const column<double> &periods, unsigned thread_count)
        : size(points.shape(0)), dimensions(points.shape(1)) {
        require(dimensions > 0 && periods.size() == dimensions);
        without_gil([&] {
            workers threads(thread_count);
            vcn_kd_tree_options options{};
            options.dimensions = static_cast<unsigned>(dimensions);
            options.precision = VCN_PRECISION_DOUBLE;
            options.tasks = threads;
            options.periods = periods.data();
            create(tree, vcn_kd_tree_create, &options);
            call(vcn_kd_tree_add, tree.get(), nullptr, points.data(), 0, size);
        });
    }

    void nearest(const table<double> &points, size_t wanted, double max_distance, unsigned thread_count,
                 const output<double> &distances, const output<int64_t> &ids) const {
        size_t count = points.shape(0);
        require(points.shape(1) == dimensions && ids.size() == count * wanted &&
                distances.size() == ids.size());
        without_gil([&] {
            batch_handle batch = make_batch(thread_count);
            call(vcn_kd_tree_nearest_batch, tree.get(), points.data(), 0, count, max_distance, nullptr, 0,
                 std::min(wanted, size), batch.get());
            write_neighbors(batch.get(), wanted, static_cast<int64_t>(size), distances.data(), ids.data());
        });
    }

    result<int64_t> within(const table<double> &centers, double radius, unsigned thread_count) const {
        require(centers.shape(1) == dimensions);
        std::vector<int64_t> matches;
        without_gil([&] {
            batch_handle batch = make_batch(thread_count);
            call(vcn_kd_tree_overlap_ball_batch, tree.get(), centers.data(), 0, centers.shape(0), radius,
                 nullptr, 0, batch.get());
            matches = matches_of(vcn_batch_ids(batch.get()));
        });
        return give(matches);
    }

    // A batch has one radius, so balls that have their own are counted, and then listed, one by one.
    result<int64_t> within_each(const table<double> &centers, const column<double> &radii, bool only_counts,
                                unsigned thread_count) const {
        size_t count = centers.shape(0);
        require(centers.shape(1) == dimensions && radii.size() == count);
        std::vector<int64_t> found;
        without_gil([&] {
            // A batch that wants no neighbours only checks the points.
            call(vcn_kd_tree_nearest_batch, tree.get(), centers.data(), 0, count, 0, nullptr, 0, 0,
                 make_batch(1).get());
            std::vector<size_t> offsets(count + 1);
            workers threads(thread_count);
            auto search = [&](size_t i, uint32_t *ids, size_t capacity) {
                size_t inside = 0;
                vcn_kd_tree_overlap_ball(tree.get(), &centers(i, 0), radii(i), nullptr, ids, capacity,
                                         &inside);
                return inside;
            };
            threads.for_each(count, [&](size_t i) { offsets[i + 1] = search(i, nullptr, 0); });
            if (only_counts) {
                found.assign(offsets.begin() + 1, offsets.end());
                return;
            }
            for (size_t i = 0; i < count; i++)
                offsets[i + 1] += offsets[i];
            std::vector<uint32_t> ids(offsets[count]);
            threads.for_each(
                count, [&](size_t i) { search(i, ids.data() + offsets[i], offsets[i + 1] - offsets[i]); });
            found = matches_of(vcn_id_lists{ids.data(), offsets.data(), count});
        });
        return give(found);
    }

private:
    handle<vcn_kd_tree, vcn_kd_tree_destroy> tree;
    size_t size, dimensions;
};

} // namespace

void bind_kd_tree(nb::module_ &module) {
    module.attr("MAX_DIMENSIONS") = VCN_KD_TREE_MAX_DIMENSIONS;
    nb::class_<kd_tree>(module, "KDTree")
        .def(nb::init<const table<double> &, const column<double> &, unsigned>())
        .def("nearest", &kd_tree::nearest)
        .def("within", &kd_tree::within)
        .def("within_each", &kd_tree::within_each);
}
