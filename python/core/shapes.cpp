// What shapes.h declares, the geometry that shapes share, and their masses.
#include "shapes.h"

#include <nanobind/stl/vector.h>

#include <cstdio>
#include <cstring>

namespace {

// Without a tolerance, rounding may move a shape by this share of its size.
constexpr double MAX_BLUR = 1.0 / 256;

struct hull : geometry {
    handle<vcn_hull, vcn_hull_destroy> object;

    hull(const table<double, 3> &points, const column<double> &their_origin, uint64_t max_corners) {
        vcn_hull_options options{};
        options.max_corners = max_corners;
        without_gil([&] {
            create(object, vcn_hull_create, adopt(points, their_origin).data(), 0, points.shape(0), &options);
        });
    }

    vcn_shape shape() const override {
        return vcn_shape_hull(object.get(), nullptr);
    }

    // The corners, the triangles and the deviation.
    std::tuple<result<double>, result<int64_t>, float> data() const {
        vcn_mesh_data held = vcn_hull_get_data(object.get());
        const auto *indices = static_cast<const uint32_t *>(held.indices);
        std::vector<double> corners(held.positions, held.positions + 3 * held.vertex_count);
        std::vector<int64_t> triangles(indices, indices + 3 * held.triangle_count);
        return {give(corners), give(triangles), vcn_hull_deviation(object.get())};
    }
};

struct heightfield : geometry {
    handle<vcn_heightfield, vcn_heightfield_destroy> object;

    // The heights count from `level`.
    heightfield(const table<float> &heights, const column<float> &cell_size, const table<bool> &holes,
                double level) {
        require(cell_size.size() == 2 && holes.shape(0) + 1 == heights.shape(0) &&
                holes.shape(1) + 1 == heights.shape(1));
        vcn_heightfield_data data{};
        data.row_count = heights.shape(0);
        data.column_count = heights.shape(1);
        std::copy_n(cell_size.data(), 2, data.cell_size);
        data.heights = heights.data();
        data.holes = holes.data();
        origin = {0, level, 0};
        size = std::min(cell_size(0), cell_size(1));
        without_gil([&] { create(object, vcn_heightfield_create, &data, nullptr); });
    }

    vcn_shape shape() const override {
        return vcn_shape_heightfield(object.get(), nullptr);
    }

    result<double> heights_at(const table<float, 2> &places) const {
        std::vector<double> heights(places.shape(0), NAN);
        without_gil([&] {
            for (size_t i = 0; i < heights.size(); i++) {
                float height;
                if (vcn_heightfield_height_at(object.get(), places(i, 0), places(i, 1), &height, nullptr))
                    heights[i] = origin.y + height;
            }
        });
        return give(heights);
    }
};

struct compound : geometry {
    std::vector<std::shared_ptr<geometry>> sources;
    handle<vcn_compound, vcn_compound_destroy> object;

    compound(const std::vector<shape_rows> &groups, const column<double> &their_origin) {
        require(their_origin.size() == 3);
        origin = vector3::of(their_origin.data());
        for (const shape_rows &group : groups)
            sources.push_back(group.source);
        without_gil([&] {
            std::vector<vcn_shape> children;
            size = HUGE_VAL;
            for (const shape_rows &group : groups) {
                for (const vcn_shape &child : group.rounded()) {
                    check_blur(child, group.source.get(), children.size(), 0, "the other children",
                               "Leave it out of the compound.");
                    double own = size_of(child, group.source.get());
                    size = own > 0 ? std::min(size, own) : size;
                    children.push_back(child);
                }
            }
            size = size < HUGE_VAL ? size : 0;
            create(object, vcn_compound_create, children.data(), children.size(), nullptr);
        });
    }

    vcn_shape shape() const override {
        return vcn_shape_compound(object.get(), nullptr);
    }

    size_t child_count() const {
        return vcn_compound_child_count(object.get());
    }

    // The child and its triangle, for each part.
    result<int64_t> find_parts(const column<uint32_t> &parts) const {
        std::vector<int64_t> found;
        for (size_t i = 0; i < parts.size(); i++) {
            vcn_compound_part part = vcn_compound_find_part(object.get(), parts(i));
            found.insert(found.end(), {id_or_none(part.child), id_or_none(part.triangle)});
        }
        return give(found);
    }
};

struct chain : geometry {
    handle<vcn_chain, vcn_chain_destroy> object;

    chain(const table<double, 3> &points, const column<double> &their_origin, bool is_loop) {
        vcn_chain_options options{};
        options.is_loop = is_loop;
        without_gil([&] {
            create(object, vcn_chain_create, adopt(points, their_origin).data(), sizeof(float[3]),
                   points.shape(0), &options);
        });
    }

    vcn_shape shape() const override {
        return vcn_shape_chain(object.get(), nullptr);
    }
};

// Each shape is weighed at the origin, so that no position is rounded. A row is the start of `Properties`.
template <class Properties, auto Weigh>
result<double> weigh(const shape_rows &given, const column<double> &densities, size_t first) {
    require(densities.size() == given.rows.shape(0));
    constexpr size_t width = offsetof(Properties, reserved) / sizeof(double);
    std::vector<double> rows(width * densities.size());
    without_gil([&] {
        std::vector<vcn_shape> shapes = given.rounded();
        for (size_t i = 0; i < shapes.size(); i++) {
            for (float *row : shapes[i].transform.rows)
                row[3] = std::isfinite(given.rows(i, 7) + given.rows(i, 11) + given.rows(i, 15)) ? 0 : NAN;
            Properties found{};
            outcome cause{};
            if (Weigh(&shapes[i], densities(i), &found, &cause) != VCN_OK)
                refuse_item(cause.status, first + i, std::string(": ") + cause.message);
            std::memcpy(&rows[width * i], &found, width * sizeof(double));
        }
    });
    return give(rows);
}

surface_hits::arrays signed_distances(const shape_rows &given, const shape_rows &their_targets, float reach,
                                      unsigned thread_count) {
    proximity_rows rows;
    without_gil([&] {
        std::vector<vcn_shape> shapes = given.rounded();
        std::vector<vcn_shape> targets = their_targets.rounded();
        std::vector<vcn_proximity> found(shapes.size());
        call(vcn_shape_signed_distance_batch, shapes.data(), shapes.size(), targets.data(), targets.size(),
             reach, found.data(), make_batch(thread_count).get());
        for (const vcn_proximity &proximity : found)
            rows.append(&proximity);
    });
    return rows.give_arrays();
}

} // namespace

std::vector<float> geometry::adopt(const table<double, 3> &points, const column<double> &their_origin) {
    require(their_origin.size() == 3);
    origin = vector3::of(their_origin.data());
    for (size_t axis = 0; axis < 3; axis++) {
        double min = HUGE_VAL;
        double max = -HUGE_VAL;
        for (size_t i = 0; i < points.shape(0); i++) {
            min = std::min(min, points(i, axis));
            max = std::max(max, points(i, axis));
        }
        size = std::max(size, (max - min) / 2);
    }
    return std::vector<float>(points.data(), points.data() + points.size());
}

const void *object_of(const vcn_shape &shape) {
    // Heightfields, compounds and chains share their place in the shape.
    const void *other = shape.mesh ? static_cast<const void *>(shape.mesh) : shape.heightfield;
    return shape.hull ? shape.hull : other;
}

vcn_transform rounded_transform(const double *rows, vcn_shape_kind kind, const geometry *source) {
    vector3 position{rows[3], rows[7], rows[11]};
    if (source)
        position = position + vector3{vector3::of(rows).dot(source->origin),
                                      vector3::of(rows + 4).dot(source->origin),
                                      vector3::of(rows + 8).dot(source->origin)};
    // Any of a plane's points will do, and the nearest loses the least.
    vector3 normal = vector3{rows[2], rows[6], rows[10]}.cross({rows[0], rows[4], rows[8]});
    if (kind == VCN_SHAPE_PLANE && normal.length() > 0)
        position = normal * (position.dot(normal) / normal.dot(normal));
    vcn_transform rounded;
    float place[3];
    position.store(place);
    for (size_t axis = 0; axis < 3; axis++) {
        vector3::of(rows + 4 * axis).store(rounded.rows[axis]);
        rounded.rows[axis][3] = place[axis];
    }
    return rounded;
}

double size_of(const vcn_shape &shape, const geometry *source) {
    double scale = 0;
    for (const float *row : shape.transform.rows)
        scale = std::max(scale, vector3::of(row).length());
    return scale * (shape.radius + vector3::of(shape.half_size).length() + (source ? source->size : 0));
}

void refuse_item(vcn_status status, size_t index, const std::string &message) {
    outcome error{};
    error.status = status;
    error.index = index;
    std::snprintf(error.message, sizeof error.message, "Item %zu%s", index, message.c_str());
    error.check(status);
}

// A mere point has no size to judge by. What is not finite is left for the library to refuse.
void check_blur(const vcn_shape &shape, const geometry *source, size_t index, double tolerance,
                const char *origin, const char *advice) {
    double blur = 0;
    for (const float *row : shape.transform.rows)
        blur = std::max<double>(blur, std::abs(row[3]) * FLT_EPSILON / 2);
    double size = size_of(shape, source);
    if (!(size > 0 && std::isfinite(blur) && blur > (tolerance > 0 ? tolerance : MAX_BLUR * size)))
        return;
    char message[sizeof(vcn_error::message)];
    std::snprintf(message, sizeof message, " is so far from %s that float would move it by up to %.2g. %s",
                  origin, blur, advice);
    refuse_item(VCN_ERROR_GEOMETRY, index, message);
}

std::vector<vcn_shape> shape_rows::rounded() const {
    vcn_shape common = source ? source->shape() : vcn_shape{};
    common.kind = kind;
    std::vector<vcn_shape> shapes(rows.shape(0), common);
    for (size_t i = 0; i < shapes.size(); i++) {
        shapes[i].radius = static_cast<float>(rows(i, 0));
        vector3::of(&rows(i, 1)).store(shapes[i].half_size);
        shapes[i].transform = rounded_transform(&rows(i, 4), kind, source.get());
    }
    return shapes;
}

void surface_hits::resize(size_t count) {
    ids.assign(2 * count, -1);
    numbers.assign(7 * count, NAN);
    for (size_t i = 0; i < count; i++)
        numbers[7 * i] = HUGE_VAL;
}

void surface_hits::set(size_t at, uint32_t id, uint32_t triangle, double distance, vector3 point,
                       vector3 normal) {
    ids[2 * at] = id;
    ids[2 * at + 1] = id_or_none(triangle);
    numbers[7 * at] = distance;
    point.store(&numbers[7 * at + 1]);
    normal.store(&numbers[7 * at + 4]);
}

surface_hits::arrays surface_hits::give_arrays() {
    return {give(ids), give(numbers)};
}

void proximity_rows::append(const vcn_proximity *found) {
    if (!found || found->distance == INFINITY) {
        ids.insert(ids.end(), 5, -1);
        numbers.push_back(HUGE_VAL);
        numbers.insert(numbers.end(), 9, NAN);
        return;
    }
    ids.insert(ids.end(), {found->id, id_or_none(found->children[0]), id_or_none(found->children[1]),
                           id_or_none(found->triangles[0]), id_or_none(found->triangles[1])});
    numbers.push_back(found->distance);
    for (const float *vector : {found->normal, found->points[0], found->points[1]})
        numbers.insert(numbers.end(), vector, vector + 3);
}

surface_hits::arrays proximity_rows::give_arrays() {
    return {give(ids), give(numbers)};
}

void bind_shapes(nb::module_ &module) {
    module.attr("MAX_KEPT_CORNERS") = VCN_HULL_MAX_KEPT_CORNERS;
    nb::enum_<vcn_shape_kind>(module, "ShapeKind")
        .value("BALL", VCN_SHAPE_BALL)
        .value("CAPSULE", VCN_SHAPE_CAPSULE)
        .value("BOX", VCN_SHAPE_BOX)
        .value("HULL", VCN_SHAPE_HULL)
        .value("MESH", VCN_SHAPE_MESH)
        .value("CYLINDER", VCN_SHAPE_CYLINDER)
        .value("CONE", VCN_SHAPE_CONE)
        .value("PLANE", VCN_SHAPE_PLANE)
        .value("HEIGHTFIELD", VCN_SHAPE_HEIGHTFIELD)
        .value("COMPOUND", VCN_SHAPE_COMPOUND)
        .value("CHAIN", VCN_SHAPE_CHAIN);
    nb::class_<geometry>(module, "Geometry").def_prop_ro("name", [](const geometry &self) {
        return reinterpret_cast<uintptr_t>(object_of(self.shape()));
    });
    nb::class_<hull, geometry>(module, "Hull")
        .def(nb::init<const table<double, 3> &, const column<double> &, uint64_t>())
        .def("data", &hull::data);
    nb::class_<heightfield, geometry>(module, "Heightfield")
        .def(nb::init<const table<float> &, const column<float> &, const table<bool> &, double>())
        .def("heights_at", &heightfield::heights_at);
    nb::class_<chain, geometry>(module, "Chain")
        .def(nb::init<const table<double, 3> &, const column<double> &, bool>());
    nb::class_<shape_rows>(module, "Shapes")
        .def(nb::init<vcn_shape_kind, std::shared_ptr<geometry>, table<double, 16>>(), nb::arg("kind"),
             nb::arg("source").none(), nb::arg("rows"))
        .def("signed_distances", signed_distances)
        .def("weigh", weigh<vcn_mass_properties, vcn_shape_mass>)
        .def("weigh_2d", weigh<vcn_mass_properties_2d, vcn_shape_mass_2d>);
    nb::class_<compound, geometry>(module, "Compound")
        .def(nb::init<const std::vector<shape_rows> &, const column<double> &>())
        .def("child_count", &compound::child_count)
        .def("find_parts", &compound::find_parts);
}
