// Penetration depth between shapes that need not be convex, by iterated projection in the space of
// translations (after Je, Tang, Lee, Lee and Kim, "PolyDepth", 2012).
//
// Probes along a few likely directions find translations that are free. Seen from a free one, each pair of
// elements has a separating plane, and the shortest translation on the free side of those planes is free too.
// Repeating that ends in a local minimum. Every translation kept was tested, so the result always parts the
// shapes.
#include "collision/proximity/parting.h"

#include "collision/planar/plane.h"

enum { MAX_PLANES = 12, MAX_DIRECTIONS = 40, MAX_PUSHES = 5, MAX_ROUNDS = 12, MAX_DESCENTS = 4 };

// Each probe is this much longer than the last. Less finds narrower openings, in more time.
static const double GROWTH = 1.5;

// Directions whose cosine is greater than this are not both tried.
static const double ALIKE = 0.97;

// Shapes that only touch are parted within this many clearances, or are a tight fit.
static const double TOUCH_REACH = 16;

// Pushes that add up to more than this many times the deepest pair's depth contradict each other.
static const double MAX_PUSH_SHARE = 4;

// Parts any two shapes.
static const double LONGEST_WAY = 64.0 * VCN_MAX_COORDINATE;

static const vcni_vec ZERO = {0, 0, 0};

typedef struct overlap_test {
    vcni_element_walk walk;
    vcni_vec shift;
} overlap_test;

static void end_if_near(vcni_element_walk *walk, const vcni_element elements[2]) {
    vcni_convex first = vcni_shifted(&elements[0].convex, ((overlap_test *)walk)->shift);
    if (vcni_convex_distance(&first, &elements[1].convex, walk->reach).distance < walk->reach)
        walk->reach = -INFINITY;
}

static bool is_held(const vcni_parting_query *query, vcni_vec shift) {
    return query->is_solid && vcni_find_enclosure(query->shape, shift, query->obstacles, NULL) != VCN_NO_ID;
}

static bool is_free(const vcni_parting_query *query, vcni_vec shift) {
    overlap_test test = {{.reach = query->clearance / 2, .meet = end_if_near}, shift};
    vcni_walk_obstacles(query->shape, shift, query->obstacles, &test.walk);
    return test.walk.reach > 0 && !is_held(query, shift);
}

// The translations T with `normal . T >= height`.
typedef struct plane {
    vcni_vec normal;
    double height;
    double room; // The part of the height that is clearance.
} plane;

typedef struct corner_search {
    const plane *planes;
    int count;
    double tolerance;
    vcni_vec best;
} corner_search;

static void try_corner(corner_search *search, vcni_vec sum, double divisor) {
    if (!(fabs(divisor) > 0x1p-60))
        return;
    vcni_vec corner = vcni_times(sum, 1 / divisor);
    for (int i = 0; i < search->count; i++)
        if (vcni_dot(search->planes[i].normal, corner) < search->planes[i].height - search->tolerance)
            return;
    if (vcni_dot(corner, corner) < vcni_dot(search->best, search->best))
        search->best = corner;
}

// The shortest translation that all planes allow. It lies on up to three of them. `allowed` is any such.
static vcni_vec shortest_allowed(const plane *planes, int count, vcni_vec allowed, double tolerance) {
    corner_search search = {planes, count, tolerance, allowed};
    try_corner(&search, ZERO, 1);
    for (const plane *a = planes; a < planes + count; a++) {
        try_corner(&search, vcni_times(a->normal, a->height), 1);
        for (const plane *b = planes; b < a; b++) {
            vcni_vec line = vcni_cross(a->normal, b->normal);
            vcni_vec mixed = vcni_sub(vcni_times(b->normal, a->height), vcni_times(a->normal, b->height));
            try_corner(&search, vcni_cross(mixed, line), vcni_dot(line, line));
            for (const plane *c = planes; c < b; c++)
                try_corner(&search, vcni_add(vcni_cross(mixed, c->normal), vcni_times(line, c->height)),
                           vcni_dot(line, c->normal));
        }
    }
    return search.best;
}

// Looks from a free translation for the nearest pair of elements that is in the way to a goal.
typedef struct plane_search {
    vcni_element_walk walk;
    double clearance;
    vcni_vec free, goal;
    plane planes[MAX_PLANES];
    int count;
    vcni_element_pair nearest;
} plane_search;

static void keep_blocker(vcni_element_walk *walk, const vcni_element elements[2]) {
    plane_search *search = (plane_search *)walk;
    vcni_convex first = vcni_shifted(&elements[0].convex, search->goal);
    for (int i = 0; i < search->count; i++)
        if (vcni_separation_along(&first, &elements[1].convex, search->planes[i].normal) >=
            search->clearance / 2)
            return;
    vcni_gap gap = vcni_element_gap(elements, search->free, walk->reach);
    double at_goal = gap.distance + vcni_dot(gap.normal, vcni_sub(search->goal, search->free));
    if (gap.distance > walk->reach || at_goal >= search->clearance / 2 ||
        !vcni_beats_pair(gap.distance, walk->id, elements, &search->nearest))
        return;
    search->nearest = (vcni_element_pair){{elements[0], elements[1]}, gap, walk->id};
    walk->reach = gap.distance;
}

static bool add_plane(const vcni_parting_query *query, plane_search *search) {
    double way = vcni_length(vcni_sub(search->goal, search->free));
    search->walk = (vcni_element_walk){.reach = way + query->clearance, .meet = keep_blocker, .roam = way};
    search->nearest.gap.distance = INFINITY;
    vcni_walk_obstacles(query->shape, search->free, query->obstacles, &search->walk);
    const vcni_gap *gap = &search->nearest.gap;
    if (gap->distance == INFINITY)
        return false;
    double room = vcni_lesser(query->clearance, gap->distance);
    search->planes[search->count++] =
        (plane){gap->normal, vcni_dot(gap->normal, search->free) - gap->distance + room, room};
    return true;
}

static vcni_vec without_room(plane_search *search) {
    for (int i = 0; i < search->count; i++)
        search->planes[i].height -= search->planes[i].room;
    vcni_vec tight = shortest_allowed(search->planes, search->count, search->goal, search->clearance / 256);
    // In a narrow wedge it may lie far off, where other elements could be in the way.
    return vcni_length(vcni_sub(tight, search->goal)) <= TOUCH_REACH * search->clearance ? tight
                                                                                         : search->goal;
}

// Halves the way from a free translation to a blocked one, until it is no longer than `rest`.
static vcni_parting bisect(const vcni_parting_query *query, vcni_vec free, vcni_vec blocked, double rest) {
    for (int i = 0; i < 64 && vcni_length(vcni_sub(free, blocked)) > rest; i++) {
        vcni_vec middle = vcni_times(vcni_add(free, blocked), 0.5);
        *(is_free(query, middle) ? &free : &blocked) = middle;
    }
    return (vcni_parting){free, free};
}

static vcni_parting project(const vcni_parting_query *query, vcni_vec free) {
    plane_search search;
    search.clearance = query->clearance;
    search.free = free;
    search.goal = ZERO;
    search.count = 0;
    while (search.count < MAX_PLANES && add_plane(query, &search)) {
        search.goal = shortest_allowed(search.planes, search.count, free, query->clearance / 256);
        if (is_free(query, search.goal))
            return (vcni_parting){search.goal, without_room(&search)};
    }
    // Too many elements are in the way, so it goes as far towards the goal as is free.
    return bisect(query, free, search.goal, vcni_length(vcni_sub(free, search.goal)) / 16);
}

static vcni_parting descend(const vcni_parting_query *query, vcni_vec free) {
    vcni_parting parting = {free, free};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double before = vcni_length(parting.clear);
        parting = project(query, parting.clear);
        if (before - vcni_length(parting.clear) <= 0x1p-16 * before + query->clearance / 16)
            break;
    }
    return parting;
}

// What the elements that touch say about the way out.
typedef struct survey {
    vcni_element_walk walk;
    double clearance;
    vcni_vec fronts[2];  // The sums of each shape's normals.
    vcni_vec samples[6]; // Some of those normals that differ, towards the first shape.
    int sample_count;
    vcni_vec across; // The normal of a plane that the shapes collide in, or zero.
    bool has_depth;  // Some pair is not of two circles.

    // Where meshes on one lattice overlap, no two triangles have a depth. These tell that from a tight fit.
    bool judges_touch;
    bool has_fit;     // Two faces lie against each other, or one of them is of a convex shape.
    bool has_overlap; // Two lie on each other and face the same way, or one leads in behind the other.
} survey;

// Seen along its front: whether no edge of a triangle parts the other element from it.
static bool covers(const vcni_convex *triangle, vcni_vec front, const vcni_convex *other, double clearance) {
    for (int i = 0; i < 3; i++) {
        vcni_vec side =
            vcni_unit(vcni_cross(front, vcni_sub(triangle->vectors[(i + 1) % 3], triangle->vectors[i])));
        if (vcni_separation_along(triangle, other, side) > -clearance ||
            vcni_separation_along(other, triangle, side) > -clearance)
            return false;
    }
    return true;
}

static void judge_touch(survey *seen, const vcni_element elements[2], const vcni_vec fronts[2]) {
    const vcni_convex *both[2] = {&elements[0].convex, &elements[1].convex};
    if (vcni_size(fronts[0]) == 0 || vcni_size(fronts[1]) == 0 || vcni_are_planar(elements)) {
        seen->has_fit = true;
        return;
    }
    double clearance = seen->clearance, cosine = vcni_dot(fronts[0], fronts[1]);
    bool is_covered[2];
    for (int own = 0; own < 2; own++) {
        is_covered[own] = covers(both[!own], fronts[!own], both[own], clearance);
        seen->has_overlap |= is_covered[own] &&
                             vcni_separation_along(both[!own], both[own], fronts[!own]) > -clearance &&
                             vcni_separation_along(both[own], both[!own], fronts[!own]) < -4 * clearance;
    }
    if (is_covered[0] && is_covered[1] && fabs(cosine) > 1 - 0x1p-30)
        *(cosine > 0 ? &seen->has_overlap : &seen->has_fit) = true;
}

static void add_distinct(vcni_vec *directions, int *count, int capacity, vcni_vec direction) {
    direction = vcni_unit(direction);
    for (int i = 0; i < *count; i++)
        if (vcni_dot(directions[i], direction) > ALIKE)
            return;
    if (*count < capacity && vcni_size(direction) > 0)
        directions[(*count)++] = direction;
}

static void survey_pair(vcni_element_walk *walk, const vcni_element elements[2]) {
    survey *seen = (survey *)walk;
    if (vcni_convex_distance(&elements[0].convex, &elements[1].convex, walk->reach).distance > walk->reach)
        return;
    vcni_vec fronts[2] = {vcni_element_front(&elements[0]), vcni_element_front(&elements[1])};
    if (seen->judges_touch)
        judge_touch(seen, elements, fronts);
    const vcni_convex *first = &elements[0].convex, *second = &elements[1].convex;
    seen->has_depth = seen->has_depth || !vcni_are_planar(elements) || !vcni_are_circles(first, second);
    vcni_vec across;
    if (vcni_are_planar(elements) && vcni_collide_in_plane(first, second, &across)) {
        seen->across = across;
        fronts[0] = elements[0].side;
        fronts[1] = elements[1].side;
    }
    if (vcni_size(fronts[0]) + vcni_size(fronts[1]) == 0)
        fronts[1] = vcni_element_gap(elements, ZERO, INFINITY).normal;
    for (int own = 0; own < 2; own++) {
        vcni_vec out = vcni_times(fronts[own], own ? 1 : -1);
        seen->fronts[own] = vcni_add(seen->fronts[own], out);
        add_distinct(seen->samples, &seen->sample_count, sizeof seen->samples / sizeof *seen->samples, out);
    }
}

static int list_directions(const vcni_parting_query *query, const survey *seen,
                           const vcni_element_pair *deepest, vcni_vec directions[MAX_DIRECTIONS]) {
    const vcn_shape *shape = query->shape;
    vcni_vec fronts[2] = {vcni_unit(seen->fronts[0]), vcni_unit(seen->fronts[1])};
    vcni_vec all_samples = ZERO;
    for (int i = 0; i < seen->sample_count; i++)
        all_samples = vcni_add(all_samples, seen->samples[i]);
    vcni_vec likeliest[] = {deepest->gap.normal,
                            vcni_add(fronts[0], fronts[1]),
                            fronts[1],
                            fronts[0],
                            all_samples,
                            shape->kind == VCN_SHAPE_PLANE
                                ? ZERO
                                : vcni_sub(vcni_convex_around(shape).origin, deepest->gap.points[1])};
    int count = 0;
    // A surface may face either way.
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (size_t i = 0; i < sizeof likeliest / sizeof *likeliest; i++)
            add_distinct(directions, &count, MAX_DIRECTIONS,
                         vcni_across(vcni_times(likeliest[i], sign), seen->across));
        for (int i = 0; i < seen->sample_count; i++)
            add_distinct(directions, &count, MAX_DIRECTIONS, vcni_times(seen->samples[i], sign));
    }
    // Deep among convex children, the normals seen are those of the seams between them.
    for (int i = 0; i < 12; i++) {
        const vcni_convex *convex = &deepest->elements[i / 6].convex;
        vcni_vec face = vcni_cross(convex->vectors[i % 3], convex->vectors[(i + 1) % 3]);
        if (deepest->elements[i / 6].child != VCN_NO_ID && convex->core > VCNI_CORE_TRIANGLE)
            add_distinct(directions, &count, MAX_DIRECTIONS,
                         vcni_across(vcni_times(face, i % 2 ? 1 : -1), seen->across));
    }
    const vcn_shape *framed = query->obstacles->shape && !vcni_is_convex(query->obstacles->shape->kind)
                                  ? query->obstacles->shape
                                  : shape;
    for (int i = 0; i < 6; i++) {
        vcni_vec axis = vcni_transform_column(&framed->transform, i % 3);
        add_distinct(directions, &count, MAX_DIRECTIONS,
                     vcni_across(vcni_times(axis, i % 2 ? 1 : -1), seen->across));
    }
    return count;
}

// Keeps the deepest pair apart, and then each that is deepest after that. It is the quick way out of a
// shallow corner, and finds wedges that are too narrow for a probe.
static bool push_out(const vcni_parting_query *query, vcni_gap gap, vcni_vec *shift) {
    plane planes[MAX_PUSHES];
    double longest = MAX_PUSH_SHARE * (fabs(gap.distance) + TOUCH_REACH * query->clearance);
    *shift = ZERO;
    for (int count = 1; count <= MAX_PUSHES && gap.distance < INFINITY; count++) {
        planes[count - 1] =
            (plane){gap.normal, vcni_dot(gap.normal, *shift) - gap.distance + query->clearance, 0};
        *shift = shortest_allowed(planes, count, (vcni_vec){INFINITY, 0, 0}, query->clearance / 256);
        if (!(vcni_length(*shift) <= longest))
            return false;
        if (count > 1 && is_free(query, *shift))
            return true;
        gap = vcni_nearest_elements(query->shape, *shift, query->obstacles, query->clearance).gap;
    }
    return false;
}

// Improves `*best`, whose length may be infinite, by probes with lengths from `length` to `longest`.
static void probe(const vcni_parting_query *query, vcni_vec *directions, int count, double length,
                  double longest, vcni_parting *best) {
    for (int descents = 0; count > 0 && length <= longest; length *= GROWTH) {
        for (int i = 0; i < count && descents < MAX_DESCENTS; i++) {
            double shortest = vcni_length(best->clear);
            if (length > GROWTH * GROWTH * shortest)
                return;
            bool is_known = shortest < INFINITY && vcni_dot(directions[i], best->clear) > ALIKE * shortest;
            if (is_known || vcni_size(directions[i]) == 0 ||
                !is_free(query, vcni_times(directions[i], length)))
                continue;
            vcni_parting found = descend(query, vcni_times(directions[i], length));
            *best = vcni_length(found.clear) < shortest - query->clearance ? found : *best;
            directions[i] = ZERO;
            descents++;
        }
        if (descents == MAX_DESCENTS)
            return;
    }
}

vcni_parting_outcome vcni_find_parting(const vcni_parting_query *query, const vcni_element_pair *deepest,
                                       vcni_parting *parting) {
    const vcni_gap *gap = &deepest->gap;
    double clearance = query->clearance;
    // No way out is shorter than that of the deepest pair.
    *parting = (vcni_parting){vcni_times(gap->normal, clearance - gap->distance),
                              vcni_times(gap->normal, -gap->distance)};
    bool is_enclosed = gap->distance > clearance;
    if (!is_enclosed && is_free(query, parting->clear))
        return VCNI_PARTED;

    vcni_vec pushed;
    *parting = !is_enclosed && push_out(query, *gap, &pushed) ? descend(query, pushed)
                                                              : (vcni_parting){{INFINITY, 0, 0}, ZERO};
    survey seen = {.walk = {.reach = vcni_greater(clearance, gap->distance + clearance), .meet = survey_pair},
                   .clearance = clearance,
                   .judges_touch = fabs(gap->distance) <= clearance};
    vcni_walk_obstacles(query->shape, ZERO, query->obstacles, &seen.walk);
    seen.across = seen.has_depth ? seen.across : (vcni_vec){0, 0, 1};
    vcni_vec directions[MAX_DIRECTIONS];
    int count = list_directions(query, &seen, deepest, directions);
    bool only_touches = seen.has_fit && !seen.has_overlap && !is_held(query, ZERO);
    double longest = only_touches ? TOUCH_REACH * clearance : LONGEST_WAY;
    probe(query, directions, count, GROWTH * (fabs(gap->distance) + clearance), longest, parting);
    if (!(vcni_length(parting->clear) <= longest)) {
        *parting = (vcni_parting){ZERO, ZERO};
        return VCNI_TIGHT_FIT;
    }
    // A descent on a curved surface, or one that was cut short, ends a little off it.
    vcni_vec shorter = vcni_sub(parting->clear, vcni_times(vcni_unit(parting->clear), 2 * clearance));
    if (!only_touches && is_free(query, shorter))
        *parting = bisect(query, shorter, ZERO, clearance / 2);
    return VCNI_PARTED;
}

vcni_element_pair vcni_way_out(const vcni_parting_query *query, const vcni_element_pair *deepest) {
    vcni_parting parting;
    if (vcni_find_parting(query, deepest, &parting) == VCNI_TIGHT_FIT)
        return *deepest;
    vcni_element_pair pair = vcni_nearest_elements(query->shape, parting.clear, query->obstacles, INFINITY);
    if (query->is_solid && pair.gap.distance > TOUCH_REACH * query->clearance) {
        // It got out without passing a surface, so the mesh is not closed after all.
        vcni_parting_query open = {query->shape, query->obstacles, false, query->clearance};
        return deepest->gap.distance > 0 ? *deepest : vcni_way_out(&open, deepest);
    }
    double depth = vcni_length(parting.tight);
    // A move that is as short as a rounding has no direction to speak of.
    pair.gap.normal = vcni_unit(depth > query->clearance ? parting.tight : parting.clear);
    pair.gap.distance = depth > query->clearance ? -depth : vcni_lesser(deepest->gap.distance, 0);
    pair.gap.points[0] = vcni_add(pair.gap.points[1], vcni_times(pair.gap.normal, pair.gap.distance));
    return pair;
}

vcn_proximity vcni_signed_distance(const vcn_shape *shape, const vcn_shape *target, float max_distance) {
    vcni_obstacles obstacles = {.shape = target};
    double reach = max_distance * (1 + 0x1p-23) + FLT_TRUE_MIN;
    vcni_element_pair pair = vcni_nearest_elements(shape, ZERO, &obstacles, reach);
    if (!vcni_is_convex(shape->kind) || !vcni_is_convex(target->kind)) {
        bool is_enclosed = pair.gap.distance > 0 && vcni_is_enclosed(shape, ZERO, target);
        if (is_enclosed && pair.gap.distance == INFINITY)
            pair = vcni_nearest_elements(shape, ZERO, &obstacles, INFINITY);
        if (is_enclosed || pair.gap.distance <= 0) {
            vcni_parting_query query = {shape, &obstacles, true, vcni_clearance_for(shape, target)};
            pair = vcni_way_out(&query, &pair);
        }
    }
    return vcni_describe_pair((float)pair.gap.distance <= max_distance ? &pair : NULL);
}
