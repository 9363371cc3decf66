// Penetration depth by EPA, the expanding polytope algorithm (van den Bergen, 2001): a polytope within the
// Minkowski difference grows at its face nearest the origin, until that is a face of the whole difference.
//
// Corners are put on a grid about as fine as `double` is, so their edges are exact and it can be decided
// exactly which faces a new corner sees. The polytope thus stays convex, however thin its faces get.
#include "collision/convex/difference.h"
#include "geometry/exact.h"

// About 30 KB of stack. Only a deep overlap of round hulls with many corners needs more.
enum { MAX_CORNERS = 256, MAX_FACES = 2 * MAX_CORNERS - 4 };

typedef struct face {
    vcni_vec normal;   // Inwards, which is the way that the first core would move.
    double separation; // Along the normal, of the polytope so far.
    uint8_t corners[3];
} face;

typedef struct polytope {
    const vcni_difference *difference;
    vcni_vec corners[MAX_CORNERS];
    face faces[MAX_FACES];
    int corner_count, face_count;
} polytope;

static vcni_vec on_grid(const vcni_difference *difference, vcni_vec point) {
    double large = 4 * difference->size;
    return (vcni_vec){point.x + large - large, point.y + large - large, point.z + large - large};
}

// What rounding takes from a * b (Dekker, 1971).
static double product_error(double a, double b) {
    double a_high = vcni_high_half(a);
    double b_high = vcni_high_half(b);
    return a_high * b_high - a * b + a_high * (b - b_high) + (a - a_high) * b_high +
           (a - a_high) * (b - b_high);
}

static double minor_of(double a, double b, double c, double d) {
    return (a * b - c * d) + (product_error(a, b) - product_error(c, d));
}

static void add_triple_product(vcni_exact *sum, double a, double b, double c) {
    double parts[2] = {a * b, product_error(a, b)};
    for (int i = 0; i < 2; i++) {
        vcni_exact_add(sum, parts[i] * c);
        vcni_exact_add(sum, product_error(parts[i], c));
    }
}

static bool sees(const polytope *hull, const face *side, vcni_vec point) {
    vcni_vec start = hull->corners[side->corners[0]];
    vcni_vec w = vcni_sub(point, start);
    double height = vcni_dot(side->normal, w);
    if (fabs(height) > hull->difference->noise / 2)
        return height < 0;
    vcni_vec u = vcni_sub(hull->corners[side->corners[1]], start);
    vcni_vec v = vcni_sub(hull->corners[side->corners[2]], start);
    const double terms[6][3] = {{u.y, v.z, w.x},  {-u.z, v.y, w.x}, {u.z, v.x, w.y},
                                {-u.x, v.z, w.y}, {u.x, v.y, w.z},  {-u.y, v.x, w.z}};
    vcni_exact volume;
    volume.count = 0;
    for (int i = 0; i < 6; i++)
        add_triple_product(&volume, terms[i][0], terms[i][1], terms[i][2]);
    return vcni_exact_value(&volume) < 0;
}

static vcni_vec normal_of(vcni_vec a, vcni_vec b, vcni_vec c) {
    vcni_vec u = vcni_sub(b, a);
    vcni_vec v = vcni_sub(c, a);
    return vcni_unit(
        (vcni_vec){minor_of(u.y, v.z, u.z, v.y), minor_of(u.z, v.x, u.x, v.z), minor_of(u.x, v.y, u.y, v.x)});
}

static void add_face(polytope *hull, int a, int b, int c) {
    vcni_vec normal = normal_of(hull->corners[a], hull->corners[b], hull->corners[c]);
    hull->faces[hull->face_count++] =
        (face){normal, vcni_dot(normal, hull->corners[a]), {(uint8_t)a, (uint8_t)b, (uint8_t)c}};
}

// Adds the difference that lies farthest from the first corner, either way along one of the directions.
// Returns false if none is farther than noise.
static bool add_farthest(polytope *hull, const vcni_vec *directions, int count, vcni_axis *best) {
    double farthest = hull->difference->noise;
    for (int i = 0; i < 2 * count; i++) {
        vcni_vec normal = vcni_times(directions[i / 2], i % 2 ? -1 : 1);
        vcni_vec corner = on_grid(hull->difference, vcni_try_axis(hull->difference, normal, best));
        double distance = vcni_dot(vcni_sub(hull->corners[0], corner), normal);
        if (distance > farthest) {
            farthest = distance;
            hull->corners[hull->corner_count] = corner;
        }
    }
    hull->corner_count++;
    return farthest > hull->difference->noise;
}

// Returns false if the differences are flat. An axis square to them has then been tried.
static bool start_tetrahedron(polytope *hull, vcni_axis *best) {
    static const vcni_vec axes[3] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    const vcni_vec *corners = hull->corners;
    hull->corners[0] = on_grid(hull->difference, vcni_try_axis(hull->difference, axes[0], best));
    hull->corner_count = 1;
    hull->face_count = 0;
    if (!add_farthest(hull, axes, 3, best))
        return false;
    vcni_vec edge = vcni_sub(corners[1], corners[0]);
    vcni_vec across[2] = {vcni_square_to(edge), vcni_unit(vcni_cross(edge, vcni_square_to(edge)))};
    if (!add_farthest(hull, across, 2, best))
        return false;
    vcni_vec normal = normal_of(corners[0], corners[1], corners[2]);
    if (!add_farthest(hull, &normal, 1, best))
        return false;
    int b = vcni_dot(normal, vcni_sub(corners[3], corners[0])) > 0 ? 1 : 2;
    int c = 3 - b;
    add_face(hull, 0, b, c);
    add_face(hull, b, 0, 3);
    add_face(hull, c, b, 3);
    add_face(hull, 0, c, 3);
    return true;
}

// Replaces the faces that `corner` sees with a fan from it to their rim.
static bool add_corner(polytope *hull, vcni_vec corner) {
    uint8_t rim[3 * MAX_FACES][2];
    int rim_count = 0;
    for (int i = hull->face_count - 1; i >= 0; i--) {
        if (!sees(hull, &hull->faces[i], corner))
            continue;
        for (int edge = 0; edge < 3; edge++) {
            uint8_t from = hull->faces[i].corners[edge];
            uint8_t to = hull->faces[i].corners[(edge + 1) % 3];
            int twin = 0;
            while (twin < rim_count && (rim[twin][0] != to || rim[twin][1] != from))
                twin++;
            if (twin < rim_count) {
                memmove(rim[twin], rim[--rim_count], sizeof rim[0]);
            } else {
                rim[rim_count][0] = from;
                rim[rim_count++][1] = to;
            }
        }
        hull->faces[i] = hull->faces[--hull->face_count];
    }
    if (rim_count == 0 || hull->face_count + rim_count > MAX_FACES)
        return false;
    hull->corners[hull->corner_count] = corner;
    for (int i = 0; i < rim_count; i++)
        add_face(hull, rim[i][0], rim[i][1], hull->corner_count);
    hull->corner_count++;
    return true;
}

bool vcni_epa(const vcni_difference *difference, vcni_axis *best) {
    polytope hull;
    hull.difference = difference;
    if (!start_tetrahedron(&hull, best))
        return true;
    for (;;) {
        const face *nearest = &hull.faces[0];
        for (int i = 1; i < hull.face_count; i++)
            nearest = hull.faces[i].separation > nearest->separation ? &hull.faces[i] : nearest;
        vcni_vec corner = vcni_try_axis(difference, nearest->normal, best);
        if (nearest->separation - best->separation <= difference->slop)
            return true;
        if (hull.corner_count == MAX_CORNERS || !add_corner(&hull, on_grid(difference, corner)))
            return false;
    }
}
