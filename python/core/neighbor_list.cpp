// A neighbour list, read out as one row for each pair.
#include "binding.h"

#include <algorithm>

namespace {

class neighbor_list {
public:
    neighbor_list(double cutoff, double skin, bool is_full, bool has_events, unsigned thread_count)
        : threads(thread_count) {
        vcn_neighbor_list_options options{};
        options.cutoff = cutoff;
        options.skin = skin;
        options.is_full = is_full;
        options.is_exact = true;
        options.has_events = has_events;
        options.tasks = threads;
        create(list, vcn_neighbor_list_create, &options);
    }

    // `radii` is empty for none. Returns whether it searched anew.
    bool update(const table<double, 3> &positions, const column<double> &radii,
                const table<double, 3> &vectors, const column<bool> &is_periodic) {
        vcn_particles particles{};
        particles.count = positions.shape(0);
        particles.positions = positions.data();
        particles.radii = radii.size() ? radii.data() : nullptr;
        require((!particles.radii || radii.size() == particles.count) && vectors.shape(0) == 3 &&
                is_periodic.size() == 3);
        vcn_cell cell{};
        for (size_t axis = 0; axis < 3; axis++) {
            std::copy_n(&vectors(axis, 0), 3, cell.vectors[axis]);
            cell.is_periodic[axis] = is_periodic(axis);
        }
        bool was_rebuilt = false;
        without_gil(mutex, [&] {
            call(vcn_neighbor_list_update, list.get(), &particles, &cell);
            was_rebuilt = vcn_neighbor_list_was_rebuilt(list.get());
        });
        return was_rebuilt;
    }

    size_t size() {
        size_t count = 0;
        without_gil(mutex, [&] { count = vcn_neighbor_list_rows(list.get()).pair_count; });
        return count;
    }

    // Fills those of the arrays that are not empty.
    void read(const output<int64_t> &firsts, const output<int64_t> &seconds, const output<int64_t> &shifts,
              const output<double> &vectors, const output<double> &distances) {
        without_gil(mutex, [&] {
            vcn_neighbor_rows rows = vcn_neighbor_list_rows(list.get());
            auto wanted = [&](const auto &array, size_t width) {
                require(array.size() == 0 || array.size() == width * rows.pair_count);
                return array.size() ? array.data() : nullptr;
            };
            columns all{wanted(firsts, 1), wanted(seconds, 1), wanted(shifts, 3), wanted(vectors, 3),
                        wanted(distances, 1)};
            std::vector<int32_t> narrow_shifts(3 * std::max(rows.longest_row, PAIRS_PER_READ));
            for (size_t first = 0, end = 0; first < rows.row_count; first = end) {
                for (end++;
                     end < rows.row_count && rows.offsets[end + 1] - rows.offsets[first] <= PAIRS_PER_READ;)
                    end++;
                read_rows(rows, first, end, all, narrow_shifts.data());
            }
        });
    }

    result<int64_t> events(bool have_begun) {
        std::vector<int64_t> ids;
        without_gil(mutex, [&] {
            ids = ids_of((have_begun ? vcn_neighbor_list_began : vcn_neighbor_list_ended)(list.get()));
        });
        return give(ids);
    }

private:
    // Few enough that their shifts are still in the cache when they are widened.
    static constexpr size_t PAIRS_PER_READ = 2048;

    struct columns {
        int64_t *firsts, *seconds, *shifts;
        double *vectors, *distances;
    };

    void read_rows(const vcn_neighbor_rows &rows, size_t first, size_t end, const columns &all,
                   int32_t *narrow_shifts) const {
        size_t start = rows.offsets[first];
        size_t count = rows.offsets[end] - start;
        for (size_t row = first; all.firsts && row < end; row++)
            std::fill(all.firsts + rows.offsets[row], all.firsts + rows.offsets[row + 1],
                      static_cast<int64_t>(row));
        if (all.seconds)
            std::copy_n(rows.neighbors + start, count, all.seconds + start);
        if (!all.shifts && !all.vectors && !all.distances)
            return;
        outcome().check(vcn_neighbor_list_read(list.get(), first, end - first,
                                               all.shifts ? narrow_shifts : nullptr,
                                               all.vectors ? all.vectors + 3 * start : nullptr,
                                               all.distances ? all.distances + start : nullptr, count));
        if (all.shifts)
            std::copy_n(narrow_shifts, 3 * count, all.shifts + 3 * start);
    }

    workers threads;
    handle<vcn_neighbor_list, vcn_neighbor_list_destroy> list;
    std::mutex mutex;
};

} // namespace

void bind_neighbor_list(nb::module_ &module) {
    nb::class_<neighbor_list>(module, "NeighborList")
        .def(nb::init<double, double, bool, bool, unsigned>())
        .def("update", &neighbor_list::update)
        .def("size", &neighbor_list::size)
        .def("read", &neighbor_list::read)
        .def("events", &neighbor_list::events);
}
