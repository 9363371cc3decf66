// Shapes from rows of numbers, and the geometry that they share.
//
// A new kind of shape needs a value in `bind_shapes`, a constructor in `Shapes` of _shapes.py, and a class
// derived from `geometry`, with its twin in _geometry.py, if it refers to an object.
#ifndef PYTHON_CORE_SHAPES_H
#define PYTHON_CORE_SHAPES_H

#include "binding.h"
#include "rounding.h"

#include <nanobind/stl/shared_ptr.h>

#include <string>

/// Never changes once it is made. Its coordinates are relative to `origin`.
struct geometry {
    vector3 origin{};
    double size = 0; ///< What rounding is judged by: half its width, or that of its least part.

    virtual ~geometry() = default;

    /// A shape of it, at the origin.
    virtual vcn_shape shape() const = 0;

    /// Sets the fields above, and rounds the points.
    std::vector<float> adopt(const table<double, 3> &points, const column<double> &their_origin);
};

/// The library's object that a shape refers to, or NULL.
const void *object_of(const vcn_shape &shape);

/// Rounds the 12 numbers of a transform, which then applies to `source` around its origin if there is one.
vcn_transform rounded_transform(const double *rows, vcn_shape_kind kind, const geometry *source);

/// About half its width, as placed.
double size_of(const vcn_shape &shape, const geometry *source);

/// Throws an error whose message is "Item N" and then `message`.
void refuse_item(vcn_status status, size_t index, const std::string &message);

/// Refuses a shape so far from `origin` that rounding moves it by more than `tolerance`, or if that is 0 by a
/// small share of its size.
void check_blur(const vcn_shape &shape, const geometry *source, size_t index, double tolerance,
                const char *origin, const char *advice);

/// Shapes of one kind. Each row is the radius, the half size and the transform.
struct shape_rows {
    vcn_shape_kind kind;
    std::shared_ptr<geometry> source;
    table<double, 16> rows;

    std::vector<vcn_shape> rounded() const;
};

/// A place for each hit that was asked for. Where there is none, ids are -1, the distance infinite and the
/// rest NaN.
struct surface_hits {
    std::vector<int64_t> ids;    ///< The shape and the triangle.
    std::vector<double> numbers; ///< The distance, the point and the normal.

    using arrays = std::tuple<result<int64_t>, result<double>>;

    void resize(size_t count);
    void set(size_t at, uint32_t id, uint32_t triangle, double distance, vector3 point, vector3 normal);
    arrays give_arrays();
};

/// A row for each proximity: the id, the children and the triangles; then the distance, the normal and the
/// points. With no proximity, or one out of range, they are as for a missing hit.
struct proximity_rows {
    std::vector<int64_t> ids;
    std::vector<double> numbers;

    void append(const vcn_proximity *found);
    surface_hits::arrays give_arrays();
};

inline int64_t id_or_none(uint32_t id) {
    return id == VCN_NO_ID ? -1 : static_cast<int64_t>(id);
}

#endif
