// A world whose pairs are exact for boxes in `double`. The library gets them rounded outwards, and its narrow
// phase compares them as they were given.
#include "bodies.h"
#include "rounding.h"
#include "view.h"

#include <nanobind/stl/array.h>

#include <unordered_map>

namespace {

using boxes_in = table<double, 6>;
using point = std::array<double, 3>;
using exact_box = std::array<double, 6>;

bool overlap(const double *a, const double *b) {
    return a[0] <= b[3] && b[0] <= a[3] && a[1] <= b[4] && b[1] <= a[4] && a[2] <= b[5] && b[2] <= a[5];
}

// The origin is near enough within this many times the crowd's own spread.
constexpr double MAX_SPREADS = 16;
constexpr size_t SAMPLE_COUNT = 63;

double gap(const double *a, const point &b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

bool is_blurred(const double *box, const point &origin) {
    return 1024 * FLT_EPSILON * gap(box, origin) > gap(box, {box[3], box[4], box[5]});
}

template <class Measure> double median_over(const std::vector<uint32_t> &ids, Measure measure) {
    double samples[SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        samples[i] = measure(ids[i * ids.size() / SAMPLE_COUNT]);
    std::nth_element(samples, samples + SAMPLE_COUNT / 2, samples + SAMPLE_COUNT);
    return samples[SAMPLE_COUNT / 2];
}

// By id: in an array while ids are dense, and beyond that in a hash table.
class box_table {
public:
    const double *at(uint32_t id) const {
        static const exact_box none{};
        if (id < dense.size())
            return dense[id].data();
        auto found = sparse.find(id);
        return (found == sparse.end() ? none : found->second).data();
    }

    // Takes the memory for these ids, so that storing their boxes cannot fail.
    void reserve(const column<uint32_t> &ids) {
        size_t limit = 4 * (count + ids.size()) + 1024;
        size_t size = dense.size();
        for (size_t i = 0; i < ids.size(); i++)
            size = ids(i) < limit && ids(i) < least_sparse ? std::max<size_t>(size, ids(i) + 1) : size;
        dense.resize(size);
        for (size_t i = 0; i < ids.size(); i++) {
            if (ids(i) >= size) {
                sparse.try_emplace(ids(i));
                least_sparse = std::min(least_sparse, ids(i));
            }
        }
    }

    void store(const column<uint32_t> &ids, const boxes_in &boxes) {
        for (size_t i = 0; i < ids.size(); i++)
            std::copy_n(&boxes(i, 0), 6, (ids(i) < dense.size() ? dense[ids(i)] : sparse[ids(i)]).data());
    }

    void erase(const column<uint32_t> &ids) {
        for (size_t i = 0; i < ids.size() && !sparse.empty(); i++)
            sparse.erase(ids(i));
    }

    size_t count = 0;

private:
    std::vector<exact_box> dense;
    std::unordered_map<uint32_t, exact_box> sparse;
    uint32_t least_sparse = VCN_NO_ID;
};

class world {
public:
    // Empty, unless there are `saved` bytes. `restore` must then give the boxes.
    world(const column<uint8_t> &saved, size_t max_pairs, unsigned thread_count) {
        workers threads(thread_count);
        vcn_world_options options{};
        options.tasks = threads;
        options.max_pairs = max_pairs;
        options.narrow_phase_context = &exact;
        options.narrow_phase = [](void *context, const vcn_pair *pairs, size_t count, bool *keep) {
            const auto *given = static_cast<const box_table *>(context);
            for (size_t i = 0; i < count; i++)
                keep[i] = overlap(given->at(pairs[i].a), given->at(pairs[i].b));
        };
        without_gil([&] {
            if (saved.size())
                create(object, vcn_world_load, saved.data(), saved.size(), &options);
            else
                create(object, vcn_world_create, &options);
        });
    }

    const vcn_world *boxes() const {
        return object.get();
    }

    void add(const column<uint32_t> &ids, const boxes_in &given, const option_rows &options) {
        without_gil(mutex, [&] {
            exact.reserve(ids);
            call(vcn_world_add_each, object.get(), ids.data(), rounded(given, ids.size()).data(), ids.size(),
                 options_of(options, ids.size()).data());
            exact.store(ids, given);
            exact.count += ids.size();
            follow(given);
        });
    }

    void restore(const column<uint32_t> &ids, const boxes_in &given, const point &saved_origin) {
        require(given.shape(0) == ids.size());
        without_gil(mutex, [&] {
            exact.reserve(ids);
            exact.store(ids, given);
            exact.count = ids.size();
            origin = saved_origin;
        });
    }

    void move(const column<uint32_t> &ids, const boxes_in &given) {
        without_gil(mutex, [&] {
            call(vcn_world_move, object.get(), ids.data(), rounded(given, ids.size()).data(), ids.size());
            exact.store(ids, given);
            follow(given);
        });
    }

    void remove(const column<uint32_t> &ids) {
        without_gil(mutex, [&] {
            call(vcn_world_remove, object.get(), ids.data(), ids.size());
            exact.erase(ids);
            exact.count -= ids.size();
        });
    }

    void set_options(const column<uint32_t> &ids, const option_rows &options) {
        without_gil(mutex, [&] {
            call(vcn_world_set_body_options, object.get(), ids.data(), ids.size(),
                 options_of(options, 1).data());
        });
    }

    void update() {
        without_gil(mutex, [&] { call(vcn_world_update, object.get()); });
    }

    matches overlaps(const boxes_in &given, uint64_t layers, uint32_t skip_group, unsigned thread_count) {
        std::pair<const box_table *, const double *> sides{&exact, given.data()};
        vcn_filter filter = filter_of(layers, skip_group);
        filter.context = &sides;
        filter.accept = [](void *context, size_t query, uint32_t id) {
            auto [bodies, queries] = *static_cast<decltype(sides) *>(context);
            return overlap(bodies->at(id), queries + 6 * query);
        };
        matches found{make_batch(thread_count), {}, {}};
        without_gil(mutex, [&] {
            size_t count = given.shape(0);
            call(vcn_world_overlap_box_batch, flushed(), rounded(given, count).data(), count, &filter, 1,
                 found.batch.get());
        });
        return found;
    }

    result<int64_t> cull(const frustum_rows &view, uint64_t layers, uint32_t skip_group) {
        std::vector<int64_t> kept;
        without_gil(mutex, [&] {
            kept = culled(vcn_world_cull_batch, flushed(), view, filter_of(layers, skip_group));
        });
        return give(kept);
    }

    // The library's bytes, and the boxes in the order of their ids.
    std::tuple<result<uint8_t>, result<double>> save() {
        std::vector<uint8_t> bytes;
        std::vector<double> given;
        without_gil(mutex, [&] {
            bytes = written_by<uint8_t>([&](auto... buffer) { return vcn_world_save(boxes(), buffer...); });
            for (uint32_t id : ids_in(boxes()))
                given.insert(given.end(), exact.at(id), exact.at(id) + 6);
        });
        return {give(bytes), give(given)};
    }

    point get_origin() {
        point copy;
        without_gil(mutex, [&] { copy = origin; });
        return copy;
    }

    std::mutex mutex;

private:
    std::vector<vcn_box> rounded(const boxes_in &given, size_t count) const {
        require(given.shape(0) == count);
        std::vector<vcn_box> boxes(count);
        for (size_t i = 0; i < count; i++)
            boxes[i] = box_around(given.data() + 6 * i, origin.data());
        return boxes;
    }

    // Far from the origin, boxes blur together in `float`, and the library finds many pairs in vain. So the
    // origin moves to the crowd. Looking costs a pass over the bodies, which as many changes pay for.
    void follow(const boxes_in &changed) {
        change_count += changed.shape(0);
        if (changed.shape(0) == 0 || 2 * change_count < exact.count ||
            !is_blurred(&changed(changed.shape(0) / 2, 0), origin))
            return;
        change_count = 0;
        std::vector<uint32_t> ids = ids_in(boxes());
        point middle;
        for (size_t axis = 0; axis < 3; axis++)
            middle[axis] = median_over(ids, [&](uint32_t id) { return exact.at(id)[axis]; });
        double spread = median_over(ids, [&](uint32_t id) { return gap(exact.at(id), middle); });
        if (gap(middle.data(), origin) <= MAX_SPREADS * spread)
            return;
        std::vector<vcn_box> anew(ids.size());
        for (size_t i = 0; i < ids.size(); i++)
            anew[i] = box_around(exact.at(ids[i]), middle.data());
        // It fails only if a coordinate overflows, and the old origin then serves.
        if (vcn_world_move(object.get(), ids.data(), anew.data(), ids.size(), nullptr) == VCN_OK)
            origin = middle;
    }

    const vcn_world *flushed() {
        call(vcn_world_flush, object.get());
        return object.get();
    }

    point origin{};
    size_t change_count = 0;
    box_table exact;
    handle<vcn_world, vcn_world_destroy> object;
};

} // namespace

void bind_world(nb::module_ &module) {
    nb::class_<world> bound(module, "World");
    bound.def(nb::init<const column<uint8_t> &, size_t, unsigned>())
        .def("add", &world::add)
        .def("origin", &world::get_origin)
        .def("restore", &world::restore)
        .def("move", &world::move)
        .def("remove", &world::remove)
        .def("set_options", &world::set_options)
        .def("update", &world::update)
        .def("overlaps", &world::overlaps)
        .def("cull", &world::cull)
        .def("save", &world::save);
    bind_lists(bound);
}
