// Applies and measures affine maps, in double.
#include "models/placement.h"

#include "models/vector.h"

const placement IN_PLACE = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

void place_point(const placement *where, const double point[3], double placed[3]) {
    for (int axis = 0; axis < 3; axis++)
        placed[axis] = dot(where->rows[axis], point) + where->rows[axis][3];
}

placement place_within(const placement *outer, const placement *inner) {
    placement both;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            both.rows[row][column] =
                dot(outer->rows[row],
                    (double[]){inner->rows[0][column], inner->rows[1][column], inner->rows[2][column]}) +
                (column == 3 ? outer->rows[row][3] : 0);
    return both;
}

void add_weighted_placement(placement *sum, double weight, const placement *added) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum->rows[row][column] += weight * added->rows[row][column];
}

bool is_in_place(const placement *where) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (where->rows[row][column] != IN_PLACE.rows[row][column])
                return false;
    return true;
}

static double determinant(const placement *where) {
    return dot(where->rows[0], cross(where->rows[1], where->rows[2]).at);
}

bool is_mirrored(const placement *where) {
    return determinant(where) < 0;
}

// The volume's stretch is the product of three, and the other two multiply to at most half the sum of
// squares.
double least_stretch(const placement *where) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++)
        squares += dot(where->rows[axis], where->rows[axis]);
    return squares > 0 ? 2 * fabs(determinant(where)) / squares : 0;
}

void unplace_point(const placement *where, const double placed[3], double point[3]) {
    const double(*rows)[4] = where->rows;
    vector sum = {{0}};
    for (int axis = 0; axis < 3; axis++)
        sum = advance(sum.at, placed[axis] - rows[axis][3],
                      cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]).at);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = sum.at[axis] / determinant(where);
}
