// From `double` to the `float` of worlds, meshes and scenes, around an origin that the Python code chooses.
#ifndef PYTHON_CORE_ROUNDING_H
#define PYTHON_CORE_ROUNDING_H

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <vicinal/geometry.h>

struct vector3 {
    double x, y, z;

    static vector3 of(const double *v) {
        return {v[0], v[1], v[2]};
    }
    static vector3 of(const float *v) {
        return {v[0], v[1], v[2]};
    }
    template <class T> void store(T *v) const {
        v[0] = static_cast<T>(x);
        v[1] = static_cast<T>(y);
        v[2] = static_cast<T>(z);
    }
    vector3 operator+(vector3 v) const {
        return {x + v.x, y + v.y, z + v.z};
    }
    vector3 operator-(vector3 v) const {
        return {x - v.x, y - v.y, z - v.z};
    }
    vector3 operator*(double factor) const {
        return {x * factor, y * factor, z * factor};
    }
    double dot(vector3 v) const {
        return x * v.x + y * v.y + z * v.z;
    }
    vector3 cross(vector3 v) const {
        return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
    }
    double length() const {
        return std::sqrt(dot(*this));
    }
};

/// A float at or just below `value`, or above it for a `direction` of 1. Finite values stay finite.
inline float rounded_towards(double value, float direction) {
    double beyond = value + (std::abs(value) * FLT_EPSILON + (value != 0 ? FLT_MIN : 0.0F)) * direction;
    if (std::abs(beyond) <= FLT_MAX)
        return static_cast<float>(beyond);
    return std::isfinite(value) ? (value > 0 ? FLT_MAX : -FLT_MAX) : static_cast<float>(value);
}

/// Boxes that touch still do afterwards, and one that the library would refuse still is.
inline vcn_box box_around(const double *box, const double *origin) {
    vcn_box rounded;
    for (int axis = 0; axis < 3; axis++) {
        bool is_inverted = box[axis] > box[axis + 3];
        rounded.min[axis] = is_inverted ? 1 : rounded_towards(box[axis] - origin[axis], -1);
        rounded.max[axis] = is_inverted ? 0 : rounded_towards(box[axis + 3] - origin[axis], 1);
    }
    return rounded;
}

/// A ray with a direction of length 1, and the distances along it that count.
struct exact_ray {
    vector3 origin, direction;
    double min_distance, max_distance;

    static exact_ray of(const double *numbers) {
        return {vector3::of(numbers), vector3::of(numbers + 3), numbers[6], numbers[7]};
    }

    /// Rounding a far origin would move the whole ray, so the rounded one starts where `bounds` come near.
    double start(const vcn_box &bounds) const {
        vector3 min = vector3::of(bounds.min);
        vector3 max = vector3::of(bounds.max);
        return std::max(min_distance, ((min + max) * 0.5 - origin).dot(direction) - (max - min).length());
    }

    vcn_ray rounded(double from, double to) const {
        vcn_ray ray{};
        (origin + direction * from).store(ray.origin);
        direction.store(ray.direction);
        ray.max_t = static_cast<float>(std::max(to - from, 0.0));
        return ray;
    }
};

#endif
