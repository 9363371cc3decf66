// What shapes.h declares, and convex hulls.
#include "shapes.h"

namespace {

struct hull : geometry {
    handle<vcn_hull, vcn_hull_destroy> object;

    hull(const table<double, 3> &points, const column<double> &their_origin) {
        without_gil([&] {
            create(object, vcn_hull_create, adopt(points, their_origin).data(), 0, points.shape(0), nullptr);
        });
    }

    vcn_shape shape() const override {
        return vcn_shape_hull(object.get(), nullptr);
    }
};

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
    return shape.hull ? static_cast<const void *>(shape.hull) : shape.mesh;
}

vcn_transform rounded_transform(const double *rows, const geometry *source) {
    vcn_transform rounded;
    for (size_t axis = 0; axis < 3; axis++, rows += 4) {
        vector3::of(rows).store(rounded.rows[axis]);
        rounded.rows[axis][3] =
            static_cast<float>(rows[3] + (source ? vector3::of(rows).dot(source->origin) : 0));
    }
    return rounded;
}

std::vector<vcn_shape> shape_rows::rounded() const {
    vcn_shape common = source ? source->shape() : vcn_shape{};
    common.kind = kind;
    std::vector<vcn_shape> shapes(rows.shape(0), common);
    for (size_t i = 0; i < shapes.size(); i++) {
        shapes[i].radius = static_cast<float>(rows(i, 0));
        vector3::of(&rows(i, 1)).store(shapes[i].half_size);
        shapes[i].transform = rounded_transform(&rows(i, 4), source.get());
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

void bind_shapes(nb::module_ &module) {
    nb::enum_<vcn_shape_kind>(module, "ShapeKind")
        .value("BALL", VCN_SHAPE_BALL)
        .value("CAPSULE", VCN_SHAPE_CAPSULE)
        .value("BOX", VCN_SHAPE_BOX)
        .value("HULL", VCN_SHAPE_HULL)
        .value("MESH", VCN_SHAPE_MESH);
    nb::class_<geometry>(module, "Geometry").def_prop_ro("name", [](const geometry &self) {
        return reinterpret_cast<uintptr_t>(object_of(self.shape()));
    });
    nb::class_<hull, geometry>(module, "Hull")
        .def(nb::init<const table<double, 3> &, const column<double> &>());
    nb::class_<shape_rows>(module, "Shapes")
        .def(nb::init<vcn_shape_kind, std::shared_ptr<geometry>, table<double, 16>>(), nb::arg("kind"),
             nb::arg("source").none(), nb::arg("rows"));
}
