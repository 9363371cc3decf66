// A scene that keeps its hulls and meshes alive, and refuses a shape that `float` cannot place well enough.
#include "bodies.h"
#include "shapes.h"
#include "view.h"

#include <nanobind/stl/vector.h>

#include <map>

namespace {

using sources = std::vector<std::shared_ptr<geometry>>;

class scene {
public:
    scene(float margin, bool keeps_manifolds, double allowed, size_t max_pairs, unsigned thread_count)
        : threads(thread_count), tolerance(allowed) {
        options.margin = margin;
        options.keeps_manifolds = keeps_manifolds;
        options.max_pairs = max_pairs;
        options.tasks = threads;
        create(object, vcn_scene_create, &options);
    }

    const vcn_world *boxes() const {
        return vcn_scene_world(object.get());
    }

    void add(const column<uint32_t> &ids, const shape_rows &given, const option_rows &body_options,
             bool are_sensors) {
        require(given.rows.shape(0) == ids.size());
        without_gil(mutex, [&] {
            std::vector<vcn_shape> shapes = placed(given);
            use *shared = given.source ? &keep(given.source) : nullptr;
            call(vcn_scene_add_each, object.get(), ids.data(), shapes.data(), ids.size(),
                 options_of(body_options, ids.size()).data());
            if (shared)
                shared->count += ids.size();
            if (are_sensors)
                call(vcn_scene_set_sensors, object.get(), ids.data(), ids.size(), true);
        });
    }

    // With `keeps_rotations`, only the transforms' positions are read.
    void move(const column<uint32_t> &ids, const table<double, 12> &given, bool keeps_rotations) {
        require(given.shape(0) == ids.size());
        without_gil(mutex, [&] {
            std::vector<vcn_transform> transforms(ids.size());
            for (size_t i = 0; i < ids.size(); i++) {
                vcn_shape shape{};
                if (vcn_scene_get_body(object.get(), ids(i), &shape, nullptr) != VCN_OK)
                    shape = vcn_shape_ball(nullptr, 0); // The move names the id.
                double rows[12];
                std::copy_n(&given(i, 0), 12, rows);
                for (size_t axis = 0; keeps_rotations && axis < 3; axis++)
                    vector3::of(shape.transform.rows[axis]).store(rows + 4 * axis);
                transforms[i] = shape.transform = rounded_transform(rows, shape.kind, source_of(shape));
                check_place(shape, source_of(shape), i);
            }
            call(vcn_scene_move, object.get(), ids.data(), transforms.data(), ids.size());
        });
    }

    void remove(const column<uint32_t> &ids) {
        without_gil(mutex, [&] {
            std::vector<use *> ended = uses_by(ids.data(), ids.size());
            call(vcn_scene_remove, object.get(), ids.data(), ids.size());
            for (use *shared : ended)
                shared->count--;
        });
    }

    void set_options(const column<uint32_t> &ids, const option_rows &given) {
        without_gil(mutex, [&] {
            call(vcn_scene_set_body_options, object.get(), ids.data(), ids.size(),
                 options_of(given, 1).data());
        });
    }

    template <auto Change> void change_pairs(const table<uint32_t, 2> &pairs) {
        static_assert(sizeof(vcn_pair) == 2 * sizeof(uint32_t));
        without_gil(mutex, [&] {
            call(Change, object.get(), reinterpret_cast<const vcn_pair *>(pairs.data()), pairs.shape(0));
        });
    }

    // Returns the names of the hulls and meshes that it no longer needs.
    std::vector<uintptr_t> update() {
        std::vector<uintptr_t> names;
        sources dropped; // They are Python's objects, so they go once the GIL is back.
        without_gil(mutex, [&] {
            call(vcn_scene_update, object.get());
            for (auto at = uses.begin(); at != uses.end();
                 at = at->second.count ? std::next(at) : uses.erase(at)) {
                if (at->second.count == 0) {
                    names.push_back(reinterpret_cast<uintptr_t>(at->first));
                    dropped.push_back(at->second.source);
                }
            }
        });
        return names;
    }

    // For each manifold: the ids, the triangles, the children, the count and the features; then the normal,
    // and each point with its depth and carried values. With `wants_changed`, those of the last update follow
    // those of `pairs`.
    surface_hits::arrays manifolds(const table<uint32_t, 2> &pairs, bool wants_changed) {
        surface_hits rows;
        without_gil(mutex, [&] {
            for (size_t i = 0; i < pairs.shape(0); i++)
                append(vcn_scene_pair_manifolds(object.get(), pairs(i, 0), pairs(i, 1)), rows);
            if (wants_changed)
                append(vcn_scene_manifolds(object.get()), rows);
        });
        return rows.give_arrays();
    }

    void carry(const table<float, 12> &values) {
        without_gil(mutex, [&] {
            vcn_manifolds all = vcn_scene_manifolds(object.get());
            if (values.shape(0) != all.count)
                throw nb::value_error("The values must be those of the last update's manifolds.");
            for (size_t i = 0; i < all.count; i++)
                for (size_t point = 0; point < all.items[i].point_count; point++)
                    std::copy_n(&values(i, 3 * point), 3, all.items[i].points[point].carried);
        });
    }

    surface_hits::arrays cast_rays(const table<double, 8> &rows, size_t wanted, uint64_t layers,
                                   uint32_t skip_group, unsigned thread_count) {
        surface_hits hits;
        without_gil(mutex, [&] {
            const vcn_scene *target = flushed();
            vcn_box bounds{};
            vcn_world_bounds(boxes(), &bounds);
            std::vector<vcn_ray> rays(rows.shape(0));
            std::vector<double> starts(rays.size());
            for (size_t i = 0; i < rays.size(); i++) {
                exact_ray ray = exact_ray::of(&rows(i, 0));
                starts[i] = ray.start(bounds);
                rays[i] = ray.rounded(starts[i], ray.max_distance);
            }
            hits = find_hits(vcn_scene_cast_ray_batch, target, rays, wanted, filter_of(layers, skip_group),
                             thread_count);
            for (size_t at = 0; at < rays.size() * wanted; at++)
                hits.numbers[7 * at] += starts[at / wanted];
        });
        return hits.give_arrays();
    }

    surface_hits::arrays closest(const table<double, 3> &points, float reach, size_t wanted, uint64_t layers,
                                 uint32_t skip_group, unsigned thread_count) {
        surface_hits hits;
        without_gil(mutex, [&] {
            std::vector<vcn_ball> balls(points.shape(0), vcn_ball{{}, reach});
            for (size_t i = 0; i < balls.size(); i++)
                vector3::of(&points(i, 0)).store(balls[i].center);
            hits = find_hits(vcn_scene_nearest_batch, flushed(), balls, wanted, filter_of(layers, skip_group),
                             thread_count);
        });
        return hits.give_arrays();
    }

    matches overlaps(const shape_rows &given, uint64_t layers, uint32_t skip_group, unsigned thread_count) {
        matches found{make_batch(thread_count), {}, {}};
        without_gil(mutex, [&] {
            std::vector<vcn_shape> shapes = placed(given);
            vcn_filter filter = filter_of(layers, skip_group);
            call(vcn_scene_overlap_batch, flushed(), shapes.data(), shapes.size(), &filter, 1,
                 found.batch.get());
        });
        return found;
    }

    surface_hits::arrays sweep(const shape_rows &given, const table<double, 3> &motions, float skin,
                               uint64_t layers, uint32_t skip_group, unsigned thread_count) {
        require(motions.shape(0) == given.rows.shape(0));
        surface_hits hits;
        without_gil(mutex, [&] {
            std::vector<vcn_sweep> sweeps;
            for (const vcn_shape &shape : placed(given)) {
                sweeps.push_back({shape, {}, skin, {}});
                vector3::of(&motions(sweeps.size() - 1, 0)).store(sweeps.back().motion);
            }
            vcn_filter filter = filter_of(layers, skip_group);
            batch_handle batch = make_batch(thread_count);
            call(vcn_scene_sweep_batch, flushed(), sweeps.data(), sweeps.size(), &filter, 1, batch.get());
            vcn_contact_lists lists = vcn_batch_contacts(batch.get());
            hits.resize(sweeps.size());
            for (size_t i = 0; i < sweeps.size(); i++) {
                if (lists.offsets[i] == lists.offsets[i + 1])
                    continue;
                const vcn_contact &met = lists.items[lists.offsets[i]];
                hits.set(i, met.id, met.triangle, met.t * vector3::of(&motions(i, 0)).length(),
                         vector3::of(met.point), vector3::of(met.normal));
            }
        });
        return hits.give_arrays();
    }

    surface_hits::arrays signed_distances(const shape_rows &given, float reach, size_t wanted,
                                          uint64_t layers, uint32_t skip_group, unsigned thread_count) {
        proximity_rows rows;
        without_gil(mutex, [&] {
            std::vector<vcn_shape> shapes = placed(given);
            vcn_filter filter = filter_of(layers, skip_group);
            batch_handle batch = make_batch(thread_count);
            call(vcn_scene_signed_distance_batch, flushed(), shapes.data(), shapes.size(), reach, &filter, 1,
                 wanted, batch.get());
            vcn_proximity_lists lists = vcn_batch_proximities(batch.get());
            for (size_t i = 0; i < shapes.size(); i++)
                for (size_t at = lists.offsets[i]; at < lists.offsets[i] + wanted; at++)
                    rows.append(at < lists.offsets[i + 1] ? &lists.items[at] : nullptr);
        });
        return rows.give_arrays();
    }

    // A motion is a shift, a turn and a pivot. Gives the proximities, and then each state and time.
    std::tuple<surface_hits::arrays, result<double>> impacts(const shape_rows &given,
                                                             const table<double, 9> &motions, float skin,
                                                             uint64_t layers, uint32_t skip_group,
                                                             unsigned thread_count) {
        require(motions.shape(0) == given.rows.shape(0));
        proximity_rows rows;
        std::vector<double> outcomes;
        without_gil(mutex, [&] {
            std::vector<vcn_shape> shapes = placed(given);
            std::vector<vcn_motion> moves(shapes.size());
            for (size_t i = 0; i < moves.size(); i++) {
                moves[i].shape = shapes[i];
                vector3::of(&motions(i, 0)).store(moves[i].shift);
                vector3::of(&motions(i, 3)).store(moves[i].turn);
                (vector3::of(&motions(i, 6)) - (given.source ? given.source->origin : vector3{}))
                    .store(moves[i].pivot);
            }
            vcn_filter filter = filter_of(layers, skip_group);
            std::vector<vcn_impact> found(moves.size());
            call(vcn_scene_time_of_impact_batch, flushed(), moves.data(), moves.size(), skin, &filter, 1,
                 found.data(), make_batch(thread_count).get());
            for (const vcn_impact &impact : found) {
                rows.append(&impact.proximity);
                outcomes.insert(outcomes.end(), {static_cast<double>(impact.state), impact.t});
            }
        });
        return {rows.give_arrays(), give(outcomes)};
    }

    result<int64_t> cull(const frustum_rows &view, uint64_t layers, uint32_t skip_group) {
        std::vector<int64_t> kept;
        without_gil(mutex, [&] {
            kept = culled(vcn_scene_cull_batch, flushed(), view, filter_of(layers, skip_group));
        });
        return give(kept);
    }

    // A hull or a mesh is named by its address.
    result<uint8_t> save() {
        vcn_geometry_names names{};
        names.name = [](void *, vcn_shape_kind, const void *named, uint64_t *name) {
            *name = reinterpret_cast<uintptr_t>(named);
            return true;
        };
        std::vector<uint8_t> bytes;
        without_gil(mutex, [&] {
            bytes = written_by<uint8_t>(
                [&](auto... buffer) { return vcn_scene_save(object.get(), &names, buffer..., nullptr); });
        });
        return give(bytes);
    }

    void load(const column<uint8_t> &bytes, const column<uint64_t> &old_names, const sources &named) {
        require(old_names.size() == named.size());
        std::map<uint64_t, vcn_shape> shapes;
        for (size_t i = 0; i < named.size(); i++) {
            require(named[i] != nullptr);
            shapes[old_names(i)] = named[i]->shape();
        }
        vcn_geometry_names names{};
        names.context = &shapes;
        names.find = [](void *context, vcn_shape_kind kind, uint64_t name) {
            const auto &known = *static_cast<decltype(shapes) *>(context);
            auto found = known.find(name);
            return found != known.end() && found->second.kind == kind ? object_of(found->second) : nullptr;
        };
        without_gil(mutex, [&] {
            for (const std::shared_ptr<geometry> &source : named)
                keep(source);
            create(object, vcn_scene_load, bytes.data(), bytes.size(), &names, &options);
            std::vector<uint32_t> ids = ids_in(boxes());
            for (use *shared : uses_by(ids.data(), ids.size()))
                shared->count++;
        });
    }

    std::mutex mutex;

private:
    struct use {
        std::shared_ptr<geometry> source;
        size_t count;
    };

    use &keep(const std::shared_ptr<geometry> &source) {
        return uses.try_emplace(object_of(source->shape()), use{source, 0}).first->second;
    }

    const geometry *source_of(const vcn_shape &shape) const {
        return object_of(shape) ? uses.at(object_of(shape)).source.get() : nullptr;
    }

    std::vector<use *> uses_by(const uint32_t *ids, size_t count) {
        std::vector<use *> found;
        vcn_shape shape;
        for (size_t i = 0; i < count && !uses.empty(); i++)
            if (vcn_scene_get_body(object.get(), ids[i], &shape, nullptr) == VCN_OK && object_of(shape))
                found.push_back(&uses.at(object_of(shape)));
        return found;
    }

    void check_place(const vcn_shape &shape, const geometry *source, size_t index) const {
        check_blur(shape, source, index, tolerance, "the scene's origin",
                   "Give the scene a nearer `origin`, or a `tolerance` that allows that.");
    }

    std::vector<vcn_shape> placed(const shape_rows &given) const {
        std::vector<vcn_shape> shapes = given.rounded();
        for (size_t i = 0; i < shapes.size(); i++)
            check_place(shapes[i], given.source.get(), i);
        return shapes;
    }

    const vcn_scene *flushed() {
        call(vcn_scene_flush, object.get());
        return object.get();
    }

    template <class Search, class Query>
    static surface_hits find_hits(Search search, const vcn_scene *target, const std::vector<Query> &queries,
                                  size_t wanted, const vcn_filter &filter, unsigned thread_count) {
        batch_handle batch = make_batch(thread_count);
        call(search, target, queries.data(), queries.size(), &filter, 1, wanted, batch.get());
        vcn_surface_hit_lists lists = vcn_batch_surface_hits(batch.get());
        surface_hits hits;
        hits.resize(queries.size() * wanted);
        for (size_t i = 0; i < queries.size(); i++) {
            for (size_t at = lists.offsets[i]; at < lists.offsets[i + 1]; at++) {
                const vcn_surface_hit &hit = lists.items[at];
                hits.set(i * wanted + at - lists.offsets[i], hit.id, hit.triangle, hit.distance,
                         vector3::of(hit.point), vector3::of(hit.normal));
            }
        }
        return hits;
    }

    static void append(vcn_manifolds found, surface_hits &rows) {
        for (const vcn_manifold *at = found.items; at != found.items + found.count; at++) {
            rows.ids.insert(rows.ids.end(),
                            {at->a, at->b, id_or_none(at->triangles[0]), id_or_none(at->triangles[1]),
                             id_or_none(at->children[0]), id_or_none(at->children[1]), at->point_count});
            rows.numbers.insert(rows.numbers.end(), at->normal, at->normal + 3);
            for (const vcn_manifold_point &point : at->points) {
                rows.ids.push_back(point.feature);
                rows.numbers.insert(rows.numbers.end(),
                                    {point.point[0], point.point[1], point.point[2], point.depth,
                                     point.carried[0], point.carried[1], point.carried[2]});
            }
        }
    }

    workers threads;
    double tolerance;
    vcn_scene_options options{};
    std::map<const void *, use> uses;
    handle<vcn_scene, vcn_scene_destroy> object;
};

} // namespace

void bind_scene(nb::module_ &module) {
    nb::class_<scene> bound(module, "Scene");
    bound.def(nb::init<float, bool, double, size_t, unsigned>())
        .def("add", &scene::add)
        .def("move", &scene::move)
        .def("remove", &scene::remove)
        .def("set_options", &scene::set_options)
        .def("exclude_pairs", &scene::change_pairs<vcn_scene_exclude_pairs>)
        .def("include_pairs", &scene::change_pairs<vcn_scene_include_pairs>)
        .def("update", &scene::update)
        .def("manifolds", &scene::manifolds)
        .def("carry", &scene::carry)
        .def("cast_rays", &scene::cast_rays)
        .def("closest", &scene::closest)
        .def("overlaps", &scene::overlaps)
        .def("sweep", &scene::sweep)
        .def("signed_distances", &scene::signed_distances)
        .def("impacts", &scene::impacts)
        .def("cull", &scene::cull)
        .def("save", &scene::save)
        .def("load", &scene::load);
    bind_lists(bound);
}
