// Turns a symmetric matrix until it is diagonal, by Jacobi's rotations. The turns are gathered in a
// quaternion, so the axes stay square and right-handed.
#include <string.h>

#include "collision/mass/moments.h"

// Each sweep squares what is left off the diagonal, and about five leave nothing.
enum { MAX_SWEEPS = 12 };

// What is below this share of the trace is rounding. Turning for it would give a ball any axes at all.
static const double NEGLIGIBLE = 0x1p-50;

// Multiplies by a turn about one axis, given by the cosine and sine of half its angle.
static void append_turn(double rotation[4], int axis, double cosine, double sine) {
    int p = (axis + 1) % 3, q = (axis + 2) % 3;
    const double old[4] = {rotation[0], rotation[1], rotation[2], rotation[3]};
    rotation[axis] = cosine * old[axis] + sine * old[3];
    rotation[p] = cosine * old[p] + sine * old[q];
    rotation[q] = cosine * old[q] - sine * old[p];
    rotation[3] = cosine * old[3] - sine * old[axis];
}

// Clears the entry of the other two axes, by a turn of at most 45 degrees.
static void turn_about(double matrix[3][3], int axis, double rotation[4]) {
    int p = (axis + 1) % 3, q = (axis + 2) % 3;
    double ratio = (matrix[p][p] - matrix[q][q]) / (2 * matrix[p][q]);
    double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    double with_p = matrix[axis][p], with_q = matrix[axis][q];
    matrix[p][p] += tangent * matrix[p][q];
    matrix[q][q] -= tangent * matrix[p][q];
    matrix[p][q] = matrix[q][p] = 0;
    matrix[axis][p] = matrix[p][axis] = cosine * with_p + sine * with_q;
    matrix[axis][q] = matrix[q][axis] = cosine * with_q - sine * with_p;
    double half_cosine = sqrt((1 + cosine) / 2);
    append_turn(rotation, axis, half_cosine, sine / (2 * half_cosine));
}

void vcni_find_principal_axes(vcn_mass_properties *properties) {
    double matrix[3][3], rotation[4] = {0, 0, 0, 1};
    memcpy(matrix, properties->inertia, sizeof matrix);
    double least = NEGLIGIBLE * fabs(matrix[0][0] + matrix[1][1] + matrix[2][2]);
    for (int step = 0; step < 3 * MAX_SWEEPS; step++)
        if (fabs(matrix[(step + 1) % 3][(step + 2) % 3]) > least)
            turn_about(matrix, step % 3, rotation);
    for (int axis = 0; axis < 3; axis++)
        properties->principal_inertia[axis] = matrix[axis][axis];
    memcpy(properties->principal_rotation, rotation, sizeof rotation);
}
