#include "support/collision/sweep_oracle.h"

#include <math.h>
#include <string.h>

#include "geometry/vector.h"
#include "support/collision/placed.h"
#include "support/test.h"

// A polytope grown by a radius. A point has one edge, of no length.
typedef struct solid {
    vcni_vec corners[ORACLE_MAX_CORNERS];
    uint32_t edges[3 * ORACLE_MAX_CORNERS][2], faces[2 * ORACLE_MAX_CORNERS][3];
    size_t corner_count, edge_count, face_count;
    double radius;
} solid;

vcn_contact sweep_against(const vcn_sweep *sweep, const vcn_shape *target, const vcn_filter *filter) {
    vcn_contact contact;
    bool is_stopped;
    require_ok(vcn_shape_sweep(sweep, target, filter, &contact, &is_stopped));
    require(!is_stopped || fabs(vcni_length(vcni_vec_of(contact.normal)) - 1) < 1e-6);
    return is_stopped ? contact : (vcn_contact){.t = 1};
}

static void add_corner(solid *made, const vcn_transform *transform, const float point[3]) {
    double placed[3];
    place_point(transform, point, placed);
    require(made->corner_count < ORACLE_MAX_CORNERS);
    made->corners[made->corner_count++] = (vcni_vec){placed[0], placed[1], placed[2]};
}

static void add_edge(solid *made, uint32_t from, uint32_t to) {
    for (size_t i = 0; i < made->edge_count; i++)
        if (made->edges[i][0] + made->edges[i][1] == from + to &&
            (made->edges[i][0] == from || made->edges[i][0] == to))
            return;
    memcpy(made->edges[made->edge_count++], (uint32_t[]){from, to}, sizeof made->edges[0]);
}

static void add_face(solid *made, const uint32_t face[3]) {
    memcpy(made->faces[made->face_count++], face, sizeof made->faces[0]);
    for (int i = 0; i < 3; i++)
        add_edge(made, face[i], face[(i + 1) % 3]);
}

static solid solid_of(const vcn_shape *placed, const vcn_mesh_data *mesh, size_t triangle) {
    const vcn_transform *transform = &placed->transform;
    const float(*rows)[4] = transform->rows;
    const float *half = placed->half_size;
    solid made = {.radius = placed->radius * vcni_length((vcni_vec){rows[0][0], rows[1][0], rows[2][0]})};
    if (placed->kind == VCN_SHAPE_MESH) {
        require(mesh);
        for (size_t i = 0; i < 3; i++)
            add_corner(&made, transform,
                       mesh->positions + 3 * ((const uint32_t *)mesh->indices)[3 * triangle + i]);
        add_face(&made, (uint32_t[]){0, 1, 2});
    } else if (placed->kind == VCN_SHAPE_BOX) {
        shape cube = make_cube();
        for (size_t i = 0; i < cube.vertex_count; i++) {
            const float *unit = cube.positions[i];
            add_corner(&made, transform,
                       (float[]){(2 * unit[0] - 1) * half[0], (2 * unit[1] - 1) * half[1],
                                 (2 * unit[2] - 1) * half[2]});
        }
        for (size_t i = 0; i < cube.triangle_count; i++)
            add_face(&made, cube.indices[i]);
        shape_free(&cube);
    } else if (placed->kind == VCN_SHAPE_HULL) {
        vcn_mesh_data hull = vcn_hull_get_data(placed->hull);
        for (size_t i = 0; i < hull.vertex_count; i++)
            add_corner(&made, transform, hull.positions + 3 * i);
        for (size_t i = 0; i < hull.triangle_count; i++)
            add_face(&made, (const uint32_t *)hull.indices + 3 * i);
    } else {
        add_corner(&made, transform, half);
        add_corner(&made, transform, (float[]){-half[0], -half[1], -half[2]});
    }
    if (!made.edge_count)
        add_edge(&made, 0, (uint32_t)made.corner_count - 1);
    return made;
}

static vcni_vec edge_of(const solid *of, size_t edge) {
    return vcni_sub(of->corners[of->edges[edge][1]], of->corners[of->edges[edge][0]]);
}

static vcni_vec normal_of(const solid *of, size_t face) {
    const uint32_t *corners = of->faces[face];
    return vcni_unit(vcni_cross(vcni_sub(of->corners[corners[1]], of->corners[corners[0]]),
                                vcni_sub(of->corners[corners[2]], of->corners[corners[0]])));
}

static double lowest_along(const solid *of, vcni_vec direction) {
    double lowest = INFINITY;
    for (size_t i = 0; i < of->corner_count; i++) {
        double height = vcni_dot(of->corners[i], direction);
        lowest = height < lowest ? height : lowest;
    }
    return lowest;
}

static double gap_along(const solid *a, const solid *b, vcni_vec normal) {
    return lowest_along(a, normal) + lowest_along(b, vcni_times(normal, -1));
}

// The widest gap so far along a line; a direction of zero changes nothing.
static double widen(double gap, const solid *a, const solid *b, vcni_vec normal) {
    if (gap > 0 || vcni_size(normal) == 0)
        return gap;
    return fmax(gap, fmax(gap_along(a, b, normal), gap_along(b, a, normal)));
}

// Minus the depth of cores that overlap, or else not negative.
static double gap_by_axes(const solid *a, const solid *b) {
    double gap = -INFINITY;
    for (size_t i = 0; i < a->face_count + b->face_count; i++)
        gap = widen(gap, a, b, i < a->face_count ? normal_of(a, i) : normal_of(b, i - a->face_count));
    for (size_t i = 0; i < a->edge_count && gap <= 0; i++)
        for (size_t j = 0; j < b->edge_count; j++) {
            vcni_vec across = vcni_cross(vcni_unit(edge_of(a, i)), vcni_unit(edge_of(b, j)));
            gap = vcni_size(across) > 1e-12 ? widen(gap, a, b, vcni_unit(across)) : gap;
        }
    return gap > -INFINITY ? gap : 0;
}

static double share_of(double part, double whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

// From each corner of `a` to each edge and face of `b`, and between the insides of their edges.
static double distance_of_features(const solid *a, const solid *b) {
    double least = INFINITY;
    for (size_t j = 0; j < b->edge_count; j++) {
        vcni_vec edge = edge_of(b, j);
        for (size_t i = 0; i < a->corner_count + a->edge_count; i++) {
            bool is_corner = i < a->corner_count;
            vcni_vec offset = vcni_sub(a->corners[is_corner ? i : a->edges[i - a->corner_count][0]],
                                       b->corners[b->edges[j][0]]);
            if (!is_corner) {
                vcni_vec own = edge_of(a, i - a->corner_count);
                vcni_vec across = vcni_cross(own, edge);
                double along = share_of(vcni_dot(vcni_cross(edge, offset), across), vcni_dot(across, across));
                offset = vcni_add(offset, vcni_times(own, along));
            }
            offset =
                vcni_sub(offset, vcni_times(edge, share_of(vcni_dot(offset, edge), vcni_dot(edge, edge))));
            least = vcni_dot(offset, offset) < least ? vcni_dot(offset, offset) : least;
        }
    }
    least = sqrt(least);
    for (size_t j = 0; j < b->face_count; j++) {
        vcni_vec normal = normal_of(b, j);
        for (size_t i = 0; i < a->corner_count; i++) {
            double height = fabs(vcni_dot(normal, vcni_sub(a->corners[i], b->corners[b->faces[j][0]])));
            bool is_above = height < least;
            for (int side = 0; side < 3 && is_above; side++) {
                vcni_vec from = b->corners[b->faces[j][side]];
                vcni_vec edge = vcni_sub(b->corners[b->faces[j][(side + 1) % 3]], from);
                is_above = vcni_dot(vcni_cross(edge, vcni_sub(a->corners[i], from)), normal) > 1e-14;
            }
            least = is_above ? height : least;
        }
    }
    return least;
}

static solid moved_by(solid moved, vcni_vec offset) {
    for (size_t i = 0; i < moved.corner_count; i++)
        moved.corners[i] = vcni_add(moved.corners[i], offset);
    return moved;
}

static double gap_at(const solid *start, vcni_vec motion, double t, const solid *b) {
    solid a = moved_by(*start, vcni_times(motion, t));
    double gap = gap_by_axes(&a, b);
    if (gap > -1e-9)
        gap = fmin(distance_of_features(&a, b), distance_of_features(b, &a));
    return gap - a.radius - b->radius;
}

// Whether the gap falls below `level` between two values of t. It is convex, so the lowest of some samples is
// beside its minimum, and it changes no faster than the shape moves.
static bool falls_below(const solid *a, vcni_vec motion, const solid *b, double last_t, double level,
                        double slack) {
    double t = last_t / 2;
    double gap = gap_at(a, motion, t, b);
    for (int halvings = 1; gap >= level; halvings++) {
        double reach = ldexp(last_t, -halvings);
        if (reach * vcni_length(motion) < fmax(gap - level, slack / 4))
            return false;
        double before = gap_at(a, motion, t - reach / 2, b);
        double after = before < gap ? gap : gap_at(a, motion, t + reach / 2, b);
        t += before < gap ? -reach / 2 : after < gap ? reach / 2 : 0;
        gap = fmin(gap, fmin(before, after));
    }
    return true;
}

static void require_contact(const vcn_sweep *sweep, const solid *a, const solid *met, vcn_contact contact,
                            double slack) {
    vcni_vec motion = vcni_vec_of(sweep->motion);
    vcni_vec normal = vcni_vec_of(contact.normal);
    solid point = {.corners = {vcni_vec_of(contact.point)}, .corner_count = 1, .edge_count = 1};
    require(gap_at(&point, motion, 0, met) <= slack);
    double gap = gap_at(a, motion, contact.t, met);
    double parting =
        gap_along(a, met, normal) + contact.t * vcni_dot(normal, motion) - a->radius - met->radius;
    if (contact.depth > 0) {
        // The move by the depth along the normal leaves them just touching.
        require(contact.t == 0 && gap < 0 && fabs(gap_at(a, normal, contact.depth, met)) <= slack);
        return;
    }
    require(contact.depth == 0 && vcni_dot(normal, motion) < 0 && fabs(parting - gap) <= slack);
    require(gap <= sweep->skin + slack && (contact.t == 0 || gap >= sweep->skin - slack));
    require(gap_at(a, motion, contact.t, &point) <= fmax(gap, 0) + slack);
}

void require_right_sweep(const vcn_sweep *sweep, const vcn_shape *target, const vcn_mesh_data *mesh,
                         vcn_contact contact, double slack) {
    solid moving = solid_of(&sweep->shape, NULL, 0);
    vcni_vec motion = vcni_vec_of(sweep->motion);
    size_t count = target->kind == VCN_SHAPE_MESH ? mesh->triangle_count : 1;
    double clearance = sweep->skin;
    for (size_t i = 0; i < count; i++) {
        solid piece = solid_of(target, mesh, i);
        clearance = fmin(clearance, gap_at(&moving, motion, 0, &piece));
    }
    require(contact.t >= 0 && contact.t <= 1 && contact.id == 0 && contact.depth >= -clearance - slack);
    for (size_t i = 0; i < count && contact.depth == 0; i++) {
        solid piece = solid_of(target, mesh, i);
        require(!falls_below(&moving, motion, &piece, contact.t, clearance - slack, slack));
    }
    if (is_free_move(contact))
        return;
    require(target->kind == VCN_SHAPE_MESH ? contact.triangle < count : contact.triangle == VCN_NO_ID);
    solid met = solid_of(target, mesh, contact.triangle);
    require_contact(sweep, &moving, &met, contact, slack);
}
