// A kd-tree in `double` that never changes, so any number of threads may ask it at once.
#include "binding.h"

#include <algorithm>
#include <numeric>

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

    matches within(const table<double> &centers, double radius, unsigned thread_count) const {
        require(centers.shape(1) == dimensions);
        matches found{make_batch(thread_count), {}, {}};
        without_gil([&] {
            call(vcn_kd_tree_overlap_ball_batch, tree.get(), centers.data(), 0, centers.shape(0), radius,
                 nullptr, 0, found.batch.get());
        });
        return found;
    }

    result<int64_t> count_within(const table<double> &centers, const column<double> &radii,
                                 unsigned thread_count) const {
        std::vector<int64_t> counts(radii.size());
        without_gil([&] { count_each(centers, radii, thread_count, counts.data()); });
        return give(counts);
    }

    // A batch has one radius, so balls that have their own are counted, and then listed, one by one.
    matches within_each(const table<double> &centers, const column<double> &radii,
                        unsigned thread_count) const {
        matches found{{}, {}, std::vector<size_t>(radii.size() + 1)};
        std::vector<size_t> &offsets = found.offsets;
        without_gil([&] {
            count_each(centers, radii, thread_count, offsets.data() + 1);
            std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
            if (offsets.back() > MAX_RESULTS)
                throw nb::value_error("The queries find too many results. Ask fewer at a time.");
            found.items.resize(offsets.back());
            workers(thread_count).for_each(radii.size(), [&](size_t i) {
                search(&centers(i, 0), radii(i), found.items.data() + offsets[i],
                       offsets[i + 1] - offsets[i]);
            });
        });
        return found;
    }

private:
    size_t search(const double *center, double radius, uint32_t *ids, size_t capacity) const {
        size_t count = 0;
        vcn_kd_tree_overlap_ball(tree.get(), center, radius, nullptr, ids, capacity, &count);
        return count;
    }

    // The Python code has checked the radii, and a batch that wants no neighbours checks the centres.
    template <class Count>
    void count_each(const table<double> &centers, const column<double> &radii, unsigned thread_count,
                    Count *counts) const {
        require(centers.shape(1) == dimensions && centers.shape(0) == radii.size());
        call(vcn_kd_tree_nearest_batch, tree.get(), centers.data(), 0, radii.size(), 0, nullptr, 0, 0,
             make_batch(1).get());
        workers(thread_count).for_each(radii.size(), [&](size_t i) {
            counts[i] = static_cast<Count>(search(&centers(i, 0), radii(i), nullptr, 0));
        });
    }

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
        .def("count_within", &kd_tree::count_within)
        .def("within_each", &kd_tree::within_each);
}
