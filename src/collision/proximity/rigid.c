// Rigid moves in `double`.
#include "collision/proximity/elements.h"

vcni_rigid vcni_rigid_inverse(const vcni_rigid *move) {
    const vcni_vec *rows = move->rows;
    return (vcni_rigid){{{rows[0].x, rows[1].x, rows[2].x},
                         {rows[0].y, rows[1].y, rows[2].y},
                         {rows[0].z, rows[1].z, rows[2].z}},
                        move->to,
                        move->from,
                        move->turns};
}

vcni_rigid vcni_rigid_combine(const vcni_rigid *outer, const vcni_rigid *inner) {
    vcni_rigid both = {
        .from = inner->from, .to = vcni_rigid_point(outer, inner->to), .turns = outer->turns || inner->turns};
    for (int row = 0; row < 3; row++)
        both.rows[row] = vcni_combine(inner->rows, outer->rows[row]);
    return both;
}

vcn_transform vcni_rigid_transform(const vcni_rigid *move, const vcn_transform *transform) {
    vcn_transform moved;
    for (int column = 0; column < 4; column++) {
        vcni_vec before = vcni_transform_column(transform, column);
        float after[3];
        vcni_vec_store(after,
                       column < 3 ? vcni_rigid_direction(move, before) : vcni_rigid_point(move, before));
        for (int row = 0; row < 3; row++)
            moved.rows[row][column] = after[row];
    }
    return moved;
}
