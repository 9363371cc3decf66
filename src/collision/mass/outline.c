// The moments of what a convex shape covers when seen along z.
//
// The outline of the core is traced by asking for its farthest corner across each side found so far. The
// region is a triangle and a strip for each side, and a sector of a disc for each corner.
#include "collision/convex/convex.h"
#include "collision/mass/moments.h"

// A corner that stands out by less than this share of the core's size is taken to lie on the side.
static const double STRAIGHTNESS = 0x1p-48;

typedef struct outline {
    vcni_convex convex;
    vcni_vec start; // The corner that all others are counted from.
    double noise;
    vcni_mass_moments moments;
} outline;

typedef struct extreme {
    vcni_vec corner, normal;
} extreme;

static extreme extreme_along(const outline *traced, vcni_vec normal) {
    vcni_vec corner = vcni_sub(vcni_convex_support(&traced->convex, normal), traced->start);
    return (extreme){{corner.x, corner.y, 0}, normal};
}

static vcni_vec turn_left(vcni_vec a) {
    return (vcni_vec){-a.y, a.x, 0};
}

static void add_triangle(vcni_mass_moments *moments, vcni_vec from, vcni_vec to) {
    double area = vcni_cross(from, to).z / 2;
    vcni_vec sum = vcni_add(from, to);
    moments->measure += area;
    moments->first = vcni_add(moments->first, vcni_times(sum, area / 3));
    vcni_add_product(moments, area / 12, from, from);
    vcni_add_product(moments, area / 12, to, to);
    vcni_add_product(moments, area / 12, sum, sum);
}

static void add_strip(outline *traced, vcni_vec from, vcni_vec to, vcni_vec normal) {
    vcni_vec along = vcni_sub(to, from);
    vcni_vec across = vcni_times(normal, traced->convex.radius);
    double area = vcni_length(along) * traced->convex.radius;
    vcni_add_region_at(&traced->moments, vcni_times(vcni_add(vcni_add(from, to), across), 0.5), area,
                       (vcni_vec){0, 0, 0});
    vcni_add_product(&traced->moments, area / 12, along, along);
    vcni_add_product(&traced->moments, area / 12, across, across);
}

// Without its own second moments, which add up to those of a disc.
static void add_sector(outline *traced, vcni_vec corner, vcni_vec from, vcni_vec to) {
    double square = traced->convex.radius * traced->convex.radius;
    double angle = vcni_angle_of(vcni_cross(from, to).z, vcni_dot(from, to));
    vcni_add_region_at(&traced->moments, corner, angle * square / 2,
                       vcni_times(turn_left(vcni_sub(from, to)), square * traced->convex.radius / 3));
}

// Counter-clockwise, over a quarter turn at most. The gap between a side and the outline shrinks to a quarter
// or less with each level, so the recursion is shallow.
static void trace(outline *traced, extreme from, extreme to) {
    vcni_vec back = vcni_sub(from.corner, to.corner);
    vcni_vec normal = vcni_size(back) > traced->noise ? vcni_unit(turn_left(back)) : from.normal;
    extreme between = extreme_along(traced, normal);
    if (vcni_dot(vcni_sub(between.corner, from.corner), normal) > traced->noise) {
        trace(traced, from, between);
        trace(traced, between, to);
        return;
    }
    add_triangle(&traced->moments, from.corner, to.corner);
    add_sector(traced, from.corner, from.normal, normal);
    add_strip(traced, from.corner, to.corner, normal);
    add_sector(traced, to.corner, normal, to.normal);
}

vcni_mass_moments vcni_outline_moments(const vcn_shape *shape) {
    static const vcni_vec sides[4] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    outline traced = {.convex = vcni_convex_of_shape(shape)};
    for (int i = 0; i < 3; i++)
        traced.convex.vectors[i].z = 0;
    traced.noise = STRAIGHTNESS * vcni_core_size(&traced.convex);
    traced.start = vcni_convex_support(&traced.convex, sides[0]);
    traced.moments.origin = vcni_add(traced.convex.origin, traced.start);
    for (int i = 0; i < 4; i++)
        trace(&traced, extreme_along(&traced, sides[i]), extreme_along(&traced, sides[(i + 1) % 4]));

    double square = traced.convex.radius * traced.convex.radius;
    for (int i = 0; i < 2; i++)
        vcni_add_product(&traced.moments, VCNI_HALF_TURN / 4 * square * square, sides[i], sides[i]);
    // What rounding leaves of a line is no area.
    if (square == 0 && traced.moments.measure <= traced.noise * vcni_core_size(&traced.convex))
        return (vcni_mass_moments){.origin = traced.moments.origin};
    return traced.moments;
}
