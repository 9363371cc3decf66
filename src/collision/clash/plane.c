// The side of a plane: an estimate with an error bound, then homogeneous coordinates with no rounding.
#include "collision/clash/plane.h"

#include "collision/clash/big_integer.h"

// Covers the roundings of a vertex and those of the determinant.
static const double SIDE_ERROR = 0x1p-47;

// Keeps a bound on errors above all that underflow can lose.
static const double TINY = 0x1p-500;

// The points p with normal . p = weight, or the point vector / weight.
typedef struct homogeneous {
    vcni_big vector[3], weight;
} homogeneous;

bool vcni_find_walls(const vcni_triangle *triangle, int axis, vcni_plane walls[3]) {
    int turn = vcni_orient_2d(triangle->corners[0], triangle->corners[1], triangle->corners[2], axis);
    for (int edge = 0; edge < 3; edge++)
        walls[edge] = (vcni_plane){triangle, edge, axis, turn};
    return turn != 0;
}

int vcni_facing_axis(const vcni_triangle *triangle) {
    vcni_vec normal = vcni_triangle_unit_normal(triangle);
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

static void widen(vcni_big big[3], vcni_vec vector) {
    vcni_big_set(&big[0], vector.x);
    vcni_big_set(&big[1], vector.y);
    vcni_big_set(&big[2], vector.z);
}

// The normal is the cross product of `ends[i] - starts[i]`, and `starts[1]` is on the plane.
static void span(const vcni_plane *plane, vcni_vec starts[2], vcni_vec ends[2]) {
    const float(*corners)[3] = plane->triangle->corners;
    if (plane->edge == VCNI_FACE) {
        starts[0] = starts[1] = vcni_vec_of(corners[0]);
        ends[0] = vcni_vec_of(corners[1]);
        ends[1] = vcni_vec_of(corners[2]);
        return;
    }
    float along[3] = {0};
    along[plane->axis] = (float)plane->turn;
    starts[0] = (vcni_vec){0};
    ends[0] = vcni_vec_of(along);
    starts[1] = vcni_vec_of(corners[plane->edge]);
    ends[1] = vcni_vec_of(corners[(plane->edge + 1) % 3]);
}

static void find_equation(const vcni_plane *plane, homogeneous *equation) {
    vcni_vec starts[2], ends[2];
    span(plane, starts, ends);
    vcni_big start[3], end[3], edges[2][3];
    for (int i = 0; i < 2; i++) {
        widen(start, starts[i]);
        widen(end, ends[i]);
        for (int axis = 0; axis < 3; axis++)
            vcni_big_add(&edges[i][axis], &end[axis], -1, &start[axis]);
    }
    vcni_big_cross(equation->vector, edges[0], edges[1]);
    vcni_big_dot(&equation->weight, equation->vector, start);
}

// By Cramer's rule.
static void intersect(const vcni_plane planes[3], homogeneous *point) {
    homogeneous equations[3];
    vcni_big crosses[3][3];
    for (int i = 0; i < 3; i++)
        find_equation(&planes[i], &equations[i]);
    for (int i = 0; i < 3; i++)
        vcni_big_cross(crosses[i], equations[(i + 1) % 3].vector, equations[(i + 2) % 3].vector);
    vcni_big_dot(&point->weight, equations[0].vector, crosses[0]);
    const vcni_big weights[3] = {equations[0].weight, equations[1].weight, equations[2].weight};
    for (int axis = 0; axis < 3; axis++) {
        const vcni_big column[3] = {crosses[0][axis], crosses[1][axis], crosses[2][axis]};
        vcni_big_dot(&point->vector[axis], weights, column);
    }
}

static double flushed(double value) {
    return fabs(value) < FLT_TRUE_MIN ? 0 : value;
}

vcni_vertex vcni_vertex_at(vcni_vec at) {
    return (vcni_vertex){.at = {flushed(at.x), flushed(at.y), flushed(at.z)}};
}

// Planes often meet in a corner of some triangle, and tests of such a point are far cheaper.
static bool is_exactly(const homogeneous *point, const float guess[3]) {
    for (int axis = 0; axis < 3; axis++) {
        vcni_big coordinate, product, difference;
        vcni_big_set(&coordinate, guess[axis]);
        vcni_big_multiply(&product, &coordinate, &point->weight);
        vcni_big_add(&difference, &product, -1, &point->vector[axis]);
        if (difference.sign)
            return false;
    }
    return true;
}

vcni_vertex vcni_vertex_of_planes(vcni_plane first, vcni_plane second, vcni_plane third) {
    vcni_vertex vertex = {.is_rounded = true, .planes = {first, second, third}};
    homogeneous point;
    intersect(vertex.planes, &point);
    vertex.at = (vcni_vec){vcni_big_ratio(&point.vector[0], &point.weight),
                           vcni_big_ratio(&point.vector[1], &point.weight),
                           vcni_big_ratio(&point.vector[2], &point.weight)};
    float guess[3];
    vcni_vec_store(guess, vertex.at);
    return is_exactly(&point, guess) ? vcni_vertex_at(vcni_vec_of(guess)) : vertex;
}

vcn_box vcni_vertex_box(const vcni_vertex *vertex) {
    vcn_box box;
    vcni_vec_store(box.min, vertex->at);
    for (int axis = 0; axis < 3; axis++) {
        box.max[axis] = nextafterf(box.min[axis], INFINITY);
        box.min[axis] = nextafterf(box.min[axis], -INFINITY);
    }
    return box;
}

// One face, or the walls of an edge that two triangles share.
static bool are_plainly_same(const vcni_plane *a, const vcni_plane *b) {
    if (a->edge == VCNI_FACE || b->edge == VCNI_FACE)
        return a->edge == b->edge && a->triangle == b->triangle;
    int shared = 0;
    for (int i = 0; i < 4; i++)
        shared += vcni_is_same_point(a->triangle->corners[(a->edge + i / 2) % 3],
                                     b->triangle->corners[(b->edge + i % 2) % 3]);
    return a->axis == b->axis && shared == 2;
}

static int exact_side(const vcni_plane *plane, const vcni_vertex *vertex) {
    homogeneous equation, point;
    if (vertex->is_rounded) {
        for (int i = 0; i < 3; i++)
            if (are_plainly_same(&vertex->planes[i], plane))
                return 0;
        intersect(vertex->planes, &point);
    } else {
        widen(point.vector, vertex->at);
        vcni_big_set(&point.weight, 1);
    }
    find_equation(plane, &equation);
    vcni_big along, offset, height;
    vcni_big_dot(&along, equation.vector, point.vector);
    vcni_big_multiply(&offset, &equation.weight, &point.weight);
    vcni_big_add(&height, &along, -1, &offset);
    return height.sign * point.weight.sign;
}

int vcni_vertex_side(const vcni_plane *plane, const vcni_vertex *vertex) {
    vcni_vec at = vertex->at;
    const float point[3] = {(float)at.x, (float)at.y, (float)at.z};
    if (!vertex->is_rounded && point[0] == at.x && point[1] == at.y && point[2] == at.z)
        return vcni_point_side(plane, point);

    vcni_vec starts[2], ends[2];
    span(plane, starts, ends);
    vcni_vec u = vcni_sub(ends[0], starts[0]);
    vcni_vec v = vcni_sub(ends[1], starts[1]);
    double estimate = vcni_dot(vcni_cross(u, v), vcni_sub(at, starts[1]));
    double magnitude = vcni_size(u) * vcni_size(v) * (vcni_size(at) + vcni_size(starts[1]) + TINY);
    return fabs(estimate) > SIDE_ERROR * magnitude ? vcni_sign(estimate) : exact_side(plane, vertex);
}

int vcni_nudged_side(const vcni_plane *plane, const vcni_vertex *vertices, int count) {
    int side = 0;
    for (int i = 0; i < count && side == 0; i++)
        side = vcni_vertex_side(plane, &vertices[i]);
    return side;
}

unsigned vcni_triangle_sides(const vcni_plane *plane, const vcni_triangle *triangle) {
    unsigned sides = 0;
    for (int corner = 0; corner < 3 && sides != VCNI_ACROSS; corner++)
        sides |= vcni_side_bit(vcni_point_side(plane, triangle->corners[corner]));
    return sides;
}
