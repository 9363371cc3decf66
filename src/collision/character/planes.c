// Projects a vector onto the intersection of half-spaces. The result lies on one, two or three of the planes,
// and there are so few that all choices are tried.
#include "collision/character/planes.h"

// The sine of the angle within which planes count as parallel.
static const double PARALLEL = 1e-4;

// The share of the lengths by which a result may miss a plane. It covers what parallel planes leave open.
static const double NOISE = 1e-7;

typedef struct projection {
    const vcni_limits *limits;
    vcni_vec wanted, best;
    double slack, squared_distance;
} projection;

void vcni_add_limit(vcni_limits *limits, vcni_vec normal, double least) {
    double length = vcni_length(normal);
    if (length < PARALLEL || limits->count == VCNI_MAX_LIMITS)
        return;
    limits->normals[limits->count] = vcni_times(normal, 1 / length);
    limits->least[limits->count++] = least / length;
}

static void offer(projection *search, vcni_vec candidate) {
    vcni_vec change = vcni_sub(candidate, search->wanted);
    double squared_distance = vcni_dot(change, change);
    if (squared_distance >= search->squared_distance)
        return;
    for (size_t i = 0; i < search->limits->count; i++)
        if (vcni_dot(search->limits->normals[i], candidate) < search->limits->least[i] - search->slack)
            return;
    search->best = candidate;
    search->squared_distance = squared_distance;
}

// Takes `*point` along `way` onto a plane, unless that runs beside it.
static bool reach_plane(const vcni_limits *limits, size_t plane, vcni_vec way, vcni_vec *point) {
    double rate = vcni_dot(limits->normals[plane], way);
    if (fabs(rate) < NOISE)
        return false;
    double lack = limits->least[plane] - vcni_dot(limits->normals[plane], *point);
    *point = vcni_add(*point, vcni_times(way, lack / rate));
    return true;
}

static void offer_creases(projection *search, size_t first, vcni_vec on_first) {
    const vcni_limits *limits = search->limits;
    for (size_t second = 0; second < first; second++) {
        vcni_vec crease = vcni_unit(vcni_cross(limits->normals[first], limits->normals[second]));
        vcni_vec on_both = on_first;
        if (!reach_plane(limits, second, vcni_cross(crease, limits->normals[first]), &on_both))
            continue;
        offer(search, on_both);
        for (size_t third = 0; third < second; third++) {
            vcni_vec corner = on_both;
            if (reach_plane(limits, third, crease, &corner))
                offer(search, corner);
        }
    }
}

bool vcni_nearest_allowed(const vcni_limits *limits, vcni_vec wanted, vcni_vec *nearest) {
    double size = vcni_size(wanted);
    for (size_t i = 0; i < limits->count; i++)
        size += fabs(limits->least[i]);
    projection search = {limits, wanted, {0, 0, 0}, NOISE * size, INFINITY};
    offer(&search, wanted);
    for (size_t first = 0; first < limits->count && search.squared_distance > 0; first++) {
        vcni_vec on_first = wanted;
        reach_plane(limits, first, limits->normals[first], &on_first);
        offer(&search, on_first);
        offer_creases(&search, first, on_first);
    }
    *nearest = search.best;
    return search.squared_distance < INFINITY;
}
