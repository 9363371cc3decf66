// A mesh that is asked and answers in `double`. The library finds the triangles that may matter, in `float`,
// and the vertices as they were given then decide among them.
#include "shapes.h"
#include "view.h"

namespace {

// Rounding moves a point and a triangle against each other by less than this share of their coordinates.
constexpr double BLUR = 4 * FLT_EPSILON;

// Rounding to `double` moves them by far less than this share of that.
constexpr double SHARPNESS = 0x1p-16;

struct triangle {
    vector3 corners[3];

    vector3 normal() const {
        return (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    }

    // The foot of the perpendicular if it is within every edge, and else the nearest point of an edge that it
    // lies beyond.
    vector3 closest_to(vector3 point) const {
        vector3 up = normal();
        vector3 closest = point - up * (up.dot(point - corners[0]) / up.dot(up));
        double least = HUGE_VAL;
        for (int i = 0; i < 3; i++) {
            vector3 edge = corners[(i + 1) % 3] - corners[i];
            vector3 offset = point - corners[i];
            if (edge.cross(offset).dot(up) > 0)
                continue;
            double along = offset.dot(edge);
            vector3 on_edge = corners[i] + edge * (along > 0 ? std::min(along / edge.dot(edge), 1.0) : 0);
            if (double square = (point - on_edge).dot(point - on_edge); square < least) {
                least = square;
                closest = on_edge;
            }
        }
        return closest;
    }

    // As long as the angle that the triangle spans around `point`, which is none if it is `slack` away.
    vector3 normal_around(vector3 point, double slack) const {
        vector3 up = normal();
        if (up.length() == 0 || (closest_to(point) - point).length() > slack)
            return {};
        double angle = std::acos(-1.0);
        for (int i = 0; i < 3; i++)
            if ((corners[i] - point).length() <= slack)
                angle = std::atan2(
                    up.length(), (corners[(i + 1) % 3] - corners[i]).dot(corners[(i + 2) % 3] - corners[i]));
        return up * (angle / up.length());
    }
};

struct closest_point {
    uint32_t triangle = VCN_NO_ID;
    double distance = HUGE_VAL;
    vector3 point{NAN, NAN, NAN};
};

// A filter that shows each hit to `judge`.
template <class Judge> vcn_filter filter_by(Judge &judge) {
    vcn_filter filter{};
    filter.context = &judge;
    filter.accept_hit = [](void *context, size_t query, const vcn_surface_hit *hit) -> bool {
        return (*static_cast<Judge *>(context))(query, *hit);
    };
    return filter;
}

class mesh : public geometry {
public:
    mesh(const table<double, 3> &given, const table<uint32_t, 3> &faces, const column<double> &their_origin,
         unsigned thread_count) {
        without_gil([&] {
            vertices.assign(given.data(), given.data() + given.size());
            std::vector<float> positions = adopt(given, their_origin);
            vcn_mesh_data data{};
            data.positions = positions.data();
            data.vertex_count = given.shape(0);
            data.indices = faces.data();
            data.triangle_count = faces.shape(0);
            workers threads(thread_count);
            vcn_bvh_options options{};
            options.tasks = threads;
            create(object, vcn_mesh_create, &data, &options);
            indices = static_cast<const uint32_t *>(vcn_mesh_get_data(object.get()).indices);
            vcn_mesh_bounds(object.get(), &bounds);
            for (int axis = 0; axis < 3; axis++)
                blur = std::max({blur, BLUR * -bounds.min[axis], BLUR * bounds.max[axis]});
        });
    }

    vcn_shape shape() const override {
        return vcn_shape_mesh(object.get(), nullptr);
    }

    surface_hits::arrays closest(const table<double, 3> &points, unsigned thread_count) const {
        surface_hits hits;
        without_gil([&] {
            std::vector<closest_point> found = find_closest(points, HUGE_VAL, make_batch(thread_count).get());
            hits.resize(found.size());
            for (size_t i = 0; i < found.size(); i++)
                if (found[i].triangle != VCN_NO_ID)
                    hits.set(i, 0, found[i].triangle, found[i].distance, found[i].point, {});
        });
        return hits.give_arrays();
    }

    // Whether it has solids, whether it has open sheets, and whether neighbours are wound alike.
    std::tuple<bool, bool, bool> describe() {
        without_gil(mutex, [&] { inspect(); });
        return {has_solids, has_sheets, is_wound_alike};
    }

    // Negative inside the solids. With `only_signs`, a distance may come out as infinite.
    result<double> distances_to_solids(const table<double, 3> &points, bool only_signs,
                                       unsigned thread_count) {
        without_gil(mutex, [&] { inspect(); });
        size_t count = points.shape(0);
        std::vector<double> distances(count);
        without_gil([&] {
            batch_handle batch = make_batch(thread_count);
            std::vector<closest_point> found =
                find_closest(points, only_signs ? 2 * blur : HUGE_VAL, batch.get());
            std::vector<float> probes(3 * count);
            for (size_t i = 0; i < count; i++) {
                // Rounding could carry a point this near across the surface, so it first moves away.
                vector3 probe = vector3::of(&points(i, 0));
                if (found[i].distance > 0 && found[i].distance < blur)
                    probe = found[i].point + (probe - found[i].point) * (blur / found[i].distance);
                probe.store(&probes[3 * i]);
            }
            auto is_inside = std::make_unique<bool[]>(count);
            call(vcn_mesh_contains_batch, repaired ? repaired.get() : object.get(), probes.data(), 0, count,
                 is_inside.get(), batch.get());
            for (size_t i = 0; i < count; i++)
                distances[i] = is_inside[i] && found[i].distance > 0 ? -found[i].distance : found[i].distance;
        });
        return give(distances);
    }

    // Negative behind the surface, by the angle-weighted pseudonormal (Baerentzen and Aanaes, 2005).
    result<double> distances_to_fronts(const table<double, 3> &points, unsigned thread_count) const {
        std::vector<double> distances(points.shape(0), HUGE_VAL);
        without_gil([&] {
            batch_handle batch = make_batch(thread_count);
            std::vector<closest_point> found = find_closest(points, HUGE_VAL, batch.get());
            if (found.empty() || found[0].triangle == VCN_NO_ID)
                return;
            std::vector<vcn_ball> balls(found.size(), vcn_ball{{}, static_cast<float>(blur)});
            for (size_t i = 0; i < found.size(); i++)
                found[i].point.store(balls[i].center);
            call(vcn_mesh_overlap_ball_batch, object.get(), balls.data(), balls.size(), nullptr, 0,
                 batch.get());
            vcn_id_lists around = vcn_batch_ids(batch.get());
            for (size_t i = 0; i < found.size(); i++) {
                vector3 normal{};
                for (size_t at = around.offsets[i]; at < around.offsets[i + 1]; at++)
                    normal = normal +
                             triangle_at(around.items[at]).normal_around(found[i].point, blur * SHARPNESS);
                bool is_behind = normal.dot(vector3::of(&points(i, 0)) - found[i].point) < 0;
                distances[i] = is_behind ? -found[i].distance : found[i].distance;
            }
        });
        return give(distances);
    }

    surface_hits::arrays cast_rays(const table<double, 8> &rows, size_t wanted, unsigned thread_count) const {
        surface_hits hits;
        without_gil([&] {
            auto ray_at = [&](size_t i) { return exact_ray::of(&rows(i, 0)); };
            std::vector<vcn_ray> rays(rows.shape(0));
            for (size_t i = 0; i < rays.size(); i++)
                rays[i] =
                    ray_at(i).rounded(ray_at(i).start(bounds) - blur, ray_at(i).max_distance + 4 * blur);
            auto is_in_range = [&](size_t i, const vcn_surface_hit &hit) {
                double distance = distance_along(ray_at(i), hit);
                return distance >= ray_at(i).min_distance && distance <= ray_at(i).max_distance;
            };
            vcn_filter filter = filter_by(is_in_range);
            batch_handle batch = make_batch(thread_count);
            call(vcn_mesh_cast_ray_batch, object.get(), rays.data(), rays.size(), &filter, 1, wanted,
                 batch.get());
            vcn_surface_hit_lists lists = vcn_batch_surface_hits(batch.get());
            hits.resize(rays.size() * wanted);
            for (size_t i = 0; i < rays.size(); i++) {
                for (size_t at = lists.offsets[i]; at < lists.offsets[i + 1]; at++) {
                    double distance = distance_along(ray_at(i), lists.items[at]);
                    vector3 normal = triangle_at(lists.items[at].triangle).normal();
                    hits.set(i * wanted + at - lists.offsets[i], 0, lists.items[at].triangle, distance,
                             ray_at(i).origin + ray_at(i).direction * distance,
                             normal.length() > 0 ? normal * (1 / normal.length()) : normal);
                }
            }
        });
        return hits.give_arrays();
    }

    result<int64_t> cull(const frustum_rows &view, bool skips_back_faces) const {
        vcn_mesh_view drawn{};
        drawn.mesh = object.get();
        vcn_filter filter{};
        filter.skip_side = skips_back_faces ? VCN_SIDE_BACK : VCN_SIDE_NONE;
        std::vector<int64_t> kept;
        without_gil([&] { kept = culled(vcn_mesh_cull_batch, &drawn, view, filter); });
        return give(kept);
    }

private:
    // Once, and only for signs, since it takes as long as building.
    void inspect() {
        if (is_inspected)
            return;
        vcn_mesh_measures measures{};
        call(vcn_mesh_measure, object.get(), &measures);
        is_wound_alike = measures.is_consistently_wound;
        has_solids = measures.is_closed;
        if (!measures.is_closed || !is_wound_alike) {
            vcn_mesh *made = nullptr;
            vcn_repair_report report{};
            call(vcn_mesh_repair, object.get(), nullptr, &made, nullptr, &report);
            repaired.reset(made);
            has_solids = report.solid_count > 0;
            has_sheets = report.open_count > 0;
        }
        is_inspected = true;
    }

    triangle triangle_at(size_t index) const {
        auto corner = [&](size_t i) { return vector3::of(&vertices[size_t{3} * indices[3 * index + i]]); };
        return {{corner(0), corner(1), corner(2)}};
    }

    // To the triangle's plane, unless the ray grazes it and so meets it far from where the library did.
    double distance_along(const exact_ray &ray, const vcn_surface_hit &hit) const {
        triangle met = triangle_at(hit.triangle);
        double exact = met.normal().dot(met.corners[0] - ray.origin) / met.normal().dot(ray.direction);
        double rough = ray.start(bounds) - blur + hit.distance;
        return std::abs(exact - rough) <= 1024 * blur + BLUR * std::abs(rough) ? exact : rough;
    }

    std::vector<closest_point> find_closest(const table<double, 3> &points, double reach,
                                            vcn_batch *batch) const {
        std::vector<vcn_ball> balls(points.shape(0));
        for (size_t i = 0; i < balls.size(); i++) {
            vector3::of(&points(i, 0)).store(balls[i].center);
            balls[i].radius = static_cast<float>(reach);
        }
        call(vcn_mesh_nearest_batch, object.get(), balls.data(), balls.size(), nullptr, 0, 1, batch);

        // A second search sees every triangle that `float` cannot tell from the nearest.
        vcn_surface_hit_lists lists = vcn_batch_surface_hits(batch);
        std::vector<size_t> queries;
        for (size_t i = 0; i < balls.size(); i++) {
            if (lists.offsets[i] == lists.offsets[i + 1])
                continue;
            balls[i].radius = static_cast<float>(lists.items[lists.offsets[i]].distance * (1 + BLUR) + blur);
            balls[queries.size()] = balls[i];
            queries.push_back(i);
        }
        std::vector<closest_point> found(balls.size());
        auto keep_if_closer = [&](size_t query, const vcn_surface_hit &hit) {
            vector3 from = vector3::of(&points(queries[query], 0));
            vector3 point = triangle_at(hit.triangle).closest_to(from);
            double distance = (point - from).length();
            closest_point &best = found[queries[query]];
            if (distance < best.distance || (distance == best.distance && hit.triangle < best.triangle))
                best = {hit.triangle, distance, point};
            return false;
        };
        vcn_filter filter = filter_by(keep_if_closer);
        call(vcn_mesh_nearest_batch, object.get(), balls.data(), queries.size(), &filter, 1, 1, batch);
        return found;
    }

    handle<vcn_mesh, vcn_mesh_destroy> object, repaired;
    bool is_inspected = false, has_solids = false, has_sheets = false, is_wound_alike = false;
    std::mutex mutex;
    std::vector<double> vertices;
    const uint32_t *indices = nullptr;
    vcn_box bounds{};
    double blur = 0;
};

// The kind, the distance, the point, and whether the first is the inner one.
std::tuple<const char *, double, result<double>, bool> clash(const shape_rows &a, const shape_rows &b,
                                                             float clearance, float tolerance) {
    require(a.rows.shape(0) == 1 && b.rows.shape(0) == 1);
    vcn_clash_options options{};
    options.clearance = clearance;
    options.tolerance = tolerance;
    vcn_clash found{};
    without_gil([&] { call(vcn_shape_clash, a.rounded().data(), b.rounded().data(), &options, &found); });
    std::vector<double> point(found.point, found.point + 3);
    return {vcn_clash_kind_name(found.kind), found.distance, give(point), found.a_is_inner};
}

} // namespace

void bind_mesh(nb::module_ &module) {
    nb::class_<mesh, geometry>(module, "Mesh")
        .def(nb::init<const table<double, 3> &, const table<uint32_t, 3> &, const column<double> &,
                      unsigned>())
        .def("closest", &mesh::closest)
        .def("describe", &mesh::describe)
        .def("distances_to_solids", &mesh::distances_to_solids)
        .def("distances_to_fronts", &mesh::distances_to_fronts)
        .def("cast_rays", &mesh::cast_rays)
        .def("cull", &mesh::cull);
    module.def("clash", clash);
}
