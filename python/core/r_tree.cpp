// An R-tree with its one reader. It never waits for a file's lock: the Python code does, and can be
// interrupted.
#include "binding.h"

#include <cmath>
#include <cstring>

namespace {

using rects = table<double, 6>;
static_assert(sizeof(vcn_rect) == 6 * sizeof(double));

const vcn_rect *rects_of(const rects &rows, size_t count) {
    require(rows.shape(0) == count);
    return reinterpret_cast<const vcn_rect *>(rows.data());
}

// Whether the inner of a window and an entry lies anywhere but in the outer one's edge.
template <bool IsWindowOuter>
bool is_off_the_edge(void *windows, size_t query, uint64_t, const vcn_rect *entry) {
    const vcn_rect *window = *static_cast<const vcn_rect **>(windows) + query;
    const vcn_rect *outer = IsWindowOuter ? window : entry;
    const vcn_rect *inner = IsWindowOuter ? entry : window;
    for (int axis = 0; axis < 3; axis++)
        if (outer->min[axis] < outer->max[axis] &&
            (inner->max[axis] == outer->min[axis] || inner->min[axis] == outer->max[axis]))
            return false;
    return true;
}

class r_tree {
public:
    // In memory if `path` is empty.
    r_tree(const nb::bytes &path, vcn_open_mode mode, unsigned wanted_dimensions) {
        vcn_r_tree_options options{};
        options.dimensions = wanted_dimensions;
        options.never_waits = true;
        const char *name = path.c_str();
        without_gil([&] {
            if (*name)
                create(tree, vcn_r_tree_open, name, mode, &options);
            else
                create(tree, vcn_r_tree_create, &options);
            create(reader, vcn_r_reader_create, tree.get(), nullptr);
        });
        dimensions = vcn_r_tree_get_options(tree.get()).dimensions;
    }

    unsigned dimensions;

    template <auto Change> void change(const column<uint64_t> &ids, const rects &boxes) {
        without_gil(mutex,
                    [&] { call(Change, tree.get(), ids.data(), rects_of(boxes, ids.size()), ids.size()); });
    }

    void move(const column<uint64_t> &ids, const rects &from, const rects &to) {
        size_t count = ids.size();
        without_gil(mutex, [&] {
            call(vcn_r_tree_move, tree.get(), ids.data(), rects_of(from, count), rects_of(to, count), count);
        });
    }

    template <auto Step> void take_step() {
        without_gil(mutex, [&] { call(Step, tree.get()); });
    }

    void hold() {
        without_gil(mutex, [&] { call(vcn_r_reader_hold, reader.get()); });
    }

    void release() {
        without_gil(mutex, [&] { vcn_r_reader_release(reader.get()); });
    }

    uint64_t size() {
        vcn_r_tree_stats stats{};
        without_gil(mutex, [&] { call(vcn_r_reader_get_stats, reader.get(), &stats); });
        return stats.entry_count;
    }

    matches windows(const rects &boxes, vcn_relation relation, bool is_strict, unsigned thread_count) {
        const vcn_rect *asked = rects_of(boxes, boxes.shape(0));
        vcn_r_filter filter{};
        filter.context = &asked;
        if (is_strict)
            filter.accept = relation == VCN_RELATION_WITHIN ? is_off_the_edge<true> : is_off_the_edge<false>;
        matches found{make_batch(thread_count), {}, {}};
        without_gil(mutex, [&] {
            call(vcn_r_reader_window_batch, reader.get(), asked, boxes.shape(0), relation, &filter, is_strict,
                 found.batch.get());
        });
        return found;
    }

    void nearest(const table<double> &points, size_t wanted, double max_distance, unsigned thread_count,
                 const output<double> &distances, const output<int64_t> &ids) {
        size_t count = points.shape(0);
        require(points.shape(1) == dimensions && ids.size() == count * wanted &&
                distances.size() == ids.size());
        without_gil(mutex, [&] {
            batch_handle batch = make_batch(thread_count);
            call(vcn_r_reader_nearest_batch, reader.get(), points.data(), 0, count, max_distance, nullptr, 0,
                 wanted, batch.get());
            write_neighbors(batch.get(), wanted, -1, distances.data(), ids.data());
        });
    }

    // The first of the entries, as many as fit.
    void read_entries(const output<uint64_t> &ids, const output<double> &boxes) {
        require(boxes.size() == 6 * ids.size());
        struct cursor {
            uint64_t *id, *end;
            double *box;
        } next{ids.data(), ids.data() + ids.size(), boxes.data()};
        vcn_r_filter filter{};
        filter.context = &next;
        filter.accept = [](void *context, size_t, uint64_t id, const vcn_rect *rect) {
            auto *at = static_cast<cursor *>(context);
            if (at->id < at->end) {
                *at->id++ = id;
                std::memcpy(at->box, rect, sizeof *rect);
                at->box += 6;
            }
            return false;
        };
        const vcn_rect all = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
        size_t count = 0;
        without_gil(mutex, [&] {
            call(vcn_r_reader_window, reader.get(), &all, VCN_RELATION_INTERSECTS, &filter, nullptr, 0,
                 &count);
        });
    }

    // A traceback may keep this object alive, so closing cannot be left to its destructor.
    void close() {
        without_gil(mutex, [&] {
            reader.reset();
            tree.reset();
        });
    }

private:
    handle<vcn_r_tree, vcn_r_tree_destroy> tree;
    handle<vcn_r_reader, vcn_r_reader_destroy> reader;
    std::mutex mutex;
};

} // namespace

void bind_r_tree(nb::module_ &module) {
    nb::enum_<vcn_open_mode>(module, "OpenMode")
        .value("READ", VCN_OPEN_READ)
        .value("WRITE", VCN_OPEN_WRITE)
        .value("CREATE", VCN_OPEN_CREATE);
    nb::enum_<vcn_relation>(module, "Relation")
        .value("INTERSECTS", VCN_RELATION_INTERSECTS)
        .value("WITHIN", VCN_RELATION_WITHIN)
        .value("CONTAINS", VCN_RELATION_CONTAINS);
    nb::class_<r_tree>(module, "RTree")
        .def(nb::init<const nb::bytes &, vcn_open_mode, unsigned>())
        .def_ro("dimensions", &r_tree::dimensions)
        .def("add", &r_tree::change<vcn_r_tree_add>)
        .def("remove", &r_tree::change<vcn_r_tree_remove>)
        .def("move", &r_tree::move)
        .def("commit", &r_tree::take_step<vcn_r_tree_commit>)
        .def("rollback", &r_tree::take_step<vcn_r_tree_rollback>)
        .def("compact", &r_tree::take_step<vcn_r_tree_compact>)
        .def("hold", &r_tree::hold)
        .def("release", &r_tree::release)
        .def("size", &r_tree::size)
        .def("windows", &r_tree::windows)
        .def("nearest", &r_tree::nearest)
        .def("read_entries", &r_tree::read_entries)
        .def("close", &r_tree::close);
}
