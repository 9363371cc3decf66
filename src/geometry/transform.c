// Makes a transform from its parts, or from two others.
#include "geometry/transform.h"

#include "base/float_guard.h"

vcn_transform vcn_transform_make(const float position[3], const float rotation[4], const float scale[3]) {
    VCNI_GUARD_FLOATS(vcn_transform, vcn_transform_make(position, rotation, scale));
    vcni_vec axis = rotation ? vcni_vec_of(rotation) : (vcni_vec){0, 0, 0};
    double w = rotation ? rotation[3] : 1;
    double half_norm = (vcni_dot(axis, axis) + w * w) / 2;
    vcn_transform transform;
    for (int column = 0; column < 3; column++) {
        vcni_vec unit = {column == 0, column == 1, column == 2};
        vcni_vec across = vcni_cross(axis, unit);
        vcni_vec shift = vcni_add(vcni_times(across, w), vcni_cross(axis, across));
        // Dividing keeps quarter turns exact, which multiplying by a rounded reciprocal does not.
        vcni_vec turned =
            vcni_add(unit, (vcni_vec){shift.x / half_norm, shift.y / half_norm, shift.z / half_norm});
        float entries[3];
        vcni_vec_store(entries, vcni_times(turned, scale ? scale[column] : 1));
        for (int row = 0; row < 3; row++)
            transform.rows[row][column] = entries[row];
        transform.rows[column][3] = position ? position[column] : 0;
    }
    return transform;
}

vcn_transform vcn_transform_combine(const vcn_transform *outer, const vcn_transform *inner) {
    VCNI_GUARD_FLOATS(vcn_transform, vcn_transform_combine(outer, inner));
    static const vcn_transform IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    outer = outer ? outer : &IDENTITY;
    inner = inner ? inner : &IDENTITY;
    vcn_transform combined;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            double turned = vcni_dot(vcni_vec_of(outer->rows[row]), vcni_transform_column(inner, column));
            combined.rows[row][column] = (float)(column == 3 ? turned + outer->rows[row][3] : turned);
        }
    return combined;
}
