// An interval tree.
#include "binding.h"

namespace {

static_assert(sizeof(vcn_interval) == 2 * sizeof(double));

std::vector<vcn_range> ranges_of(const table<double, 2> &ends, bool excludes_min, bool excludes_max) {
    std::vector<vcn_range> ranges(ends.shape(0));
    for (size_t i = 0; i < ranges.size(); i++)
        ranges[i] = {ends(i, 0), ends(i, 1), excludes_min, excludes_max};
    return ranges;
}

class interval_tree {
public:
    interval_tree() {
        create(tree, vcn_interval_tree_create, nullptr);
    }

    template <auto Change> void change(const column<uint32_t> &ids, const table<double, 2> &intervals) {
        require(intervals.shape(0) == ids.size());
        without_gil(mutex, [&] {
            call(Change, tree.get(), ids.data(), reinterpret_cast<const vcn_interval *>(intervals.data()),
                 ids.size());
        });
    }

    void remove(const column<uint32_t> &ids) {
        without_gil(mutex, [&] { call(vcn_interval_tree_remove, tree.get(), ids.data(), ids.size()); });
    }

    size_t size() {
        size_t count = 0;
        without_gil(mutex, [&] { count = vcn_interval_tree_get_stats(tree.get()).item_count; });
        return count;
    }

    result<double> intervals(const column<uint32_t> &ids) {
        std::vector<double> ends(2 * ids.size());
        without_gil(mutex, [&] {
            for (size_t i = 0; i < ids.size(); i++)
                outcome().check(vcn_interval_tree_get_interval(
                    tree.get(), ids(i), reinterpret_cast<vcn_interval *>(&ends[2 * i])));
        });
        return give(ends);
    }

    matches overlaps(const table<double, 2> &ends, bool excludes_min, bool excludes_max,
                     unsigned thread_count) {
        matches found{make_batch(thread_count), {}, {}};
        without_gil(mutex, [&] {
            call(vcn_interval_tree_overlap_range_batch, tree.get(),
                 ranges_of(ends, excludes_min, excludes_max).data(), ends.shape(0), nullptr, 0,
                 found.batch.get());
        });
        return found;
    }

    result<size_t> count(const table<double, 2> &ends, bool excludes_min, bool excludes_max,
                         unsigned thread_count) {
        std::vector<size_t> counts(ends.shape(0));
        without_gil(mutex, [&] {
            call(vcn_interval_tree_count_range_batch, tree.get(),
                 ranges_of(ends, excludes_min, excludes_max).data(), counts.size(), nullptr, 0, counts.data(),
                 make_batch(thread_count).get());
        });
        return give(counts);
    }

private:
    handle<vcn_interval_tree, vcn_interval_tree_destroy> tree;
    std::mutex mutex;
};

} // namespace

void bind_interval_tree(nb::module_ &module) {
    nb::class_<interval_tree>(module, "IntervalTree")
        .def(nb::init<>())
        .def("add", &interval_tree::change<vcn_interval_tree_add>)
        .def("move", &interval_tree::change<vcn_interval_tree_move>)
        .def("remove", &interval_tree::remove)
        .def("size", &interval_tree::size)
        .def("intervals", &interval_tree::intervals)
        .def("count", &interval_tree::count)
        .def("overlaps", &interval_tree::overlaps);
}
