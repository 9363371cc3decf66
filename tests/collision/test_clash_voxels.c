// Clashes of solids made of unit cubes and of surfaces made of unit squares, whose kinds follow from sets.
#include "support/collision/clash_check.h"
#include "support/collision/placed.h"

// Places are in half units, so a cube has three odd coordinates, a square two, an edge one and a corner none.
enum { CUBES = 3, SIDE = 2 * CUBES + 5, PLACES = SIDE * SIDE * SIDE, MARGIN = 2 };
static const int STEPS[3] = {1, SIDE, SIDE *SIDE};

typedef struct voxels {
    bool is_solid;
    bool has[PLACES]; // The cubes of a solid, and the squares of either.
} voxels;

static int coordinate(int place, int axis) {
    return place / STEPS[axis] % SIDE;
}

// -1 in the margin.
static int dimension(int place) {
    int odd = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (coordinate(place, axis) < MARGIN || coordinate(place, axis) >= SIDE - MARGIN)
            return -1;
        odd += coordinate(place, axis) % 2;
    }
    return odd;
}

static int first_axis(int place, int parity) {
    return coordinate(place, 0) % 2 == parity ? 0 : coordinate(place, 1) % 2 == parity ? 1 : 2;
}

static int cubes_beside(const voxels *part, int square) {
    int step = STEPS[first_axis(square, 0)];
    return part->has[square - step] + part->has[square + step];
}

static void add_square(shape *made, int square, rng *random) {
    int normal = first_axis(square, 0);
    int u = (normal + 1 + (int)random_below(random, 2)) % 3, v = 3 - normal - u;
    size_t start = random_below(random, 4);
    double corners[4][3], center[3];
    for (int axis = 0; axis < 3; axis++)
        center[axis] = coordinate(square, axis) * 0.5;
    for (size_t i = 0; i < 4; i++) {
        corners[i][normal] = center[normal];
        corners[i][u] = center[u] + ((start + i) % 4 < 2 ? -0.5 : 0.5);
        corners[i][v] = center[v] + ((start + i + 1) % 4 < 2 ? -0.5 : 0.5);
    }
    center[u] += (double)random_below(random, 7) / 8 - 0.375;
    shape_add_quad(made, corners, random_one_in(random, 3) ? center : NULL);
}

// Whether its squares cut some cube off from the margin.
static bool encloses_a_cube(const voxels *part) {
    bool is_reached[PLACES];
    for (int place = 0; place < PLACES; place++)
        is_reached[place] = dimension(place) < 0;
    int left = CUBES * CUBES * CUBES;
    for (int round = 0; round < CUBES * CUBES * CUBES; round++)
        for (int cube = 0; cube < PLACES; cube++)
            for (int way = 0; way < 6 && !is_reached[cube] && dimension(cube) == 3; way++) {
                int step = way % 2 ? STEPS[way / 2] : -STEPS[way / 2];
                is_reached[cube] = !part->has[cube + step] && is_reached[cube + 2 * step];
                left -= is_reached[cube];
            }
    return left > 0;
}

// Often within, around or beside `other`, since two unrelated sets nearly always overlap.
static void choose_cubes(voxels *part, const voxels *other, rng *random) {
    static const size_t EIGHTHS[] = {0, 0, 1, 4, 7, 8, 8};
    size_t within = EIGHTHS[random_below(random, COUNT_OF(EIGHTHS))];
    size_t beyond = EIGHTHS[random_below(random, COUNT_OF(EIGHTHS))];
    for (int place = 0; place < PLACES; place++)
        part->has[place] =
            dimension(place) == 3 && random_below(random, 8) < (other->has[place] ? within : beyond);
}

static shape make_part(voxels *part, const voxels *other, rng *random) {
    for (;;) {
        shape made = {0};
        choose_cubes(part, other, random);
        part->is_solid = !random_one_in(random, 3);
        bool has_walls = part->is_solid && random_one_in(random, 4);
        size_t gaps = 2 + random_below(random, 10);
        for (int place = 0; place < PLACES; place++) {
            int copies = dimension(place) == 2 ? cubes_beside(part, place) % (has_walls ? 3 : 2) : 0;
            if (copies == 0 || (!part->is_solid && random_one_in(random, gaps)))
                continue;
            part->has[place] = copies == 1; // A wall between two cubes is no part of the surface.
            while (copies-- > 0)
                add_square(&made, place, random);
        }
        if (made.triangle_count > 0 && (part->is_solid || !encloses_a_cube(part)))
            return made;
        shape_free(&made);
    }
}

// Whether the place is in the part, its border included.
static bool holds(const voxels *part, int place) {
    for (int i = 0; i < 27; i++) {
        int near = place;
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= 3)
            near += coordinate(place, axis) % 2 ? 0 : (rest % 3 - 1) * STEPS[axis];
        if (part->has[near] && (part->is_solid || dimension(near) == 2))
            return true;
    }
    return false;
}

static bool is_inside(const voxels *part, int place) {
    if (!part->is_solid || dimension(place) < 2)
        return false;
    return dimension(place) == 3 ? part->has[place] : !part->has[place] && cubes_beside(part, place) == 2;
}

// With a tolerance, squares that both have do not count.
static bool crosses_at(const voxels *a, const voxels *b, int edge, bool has_tolerance) {
    int u = STEPS[(first_axis(edge, 1) + 1) % 3], v = STEPS[(first_axis(edge, 1) + 2) % 3];
    bool are_shared = b->has[edge - u] || b->has[edge + u] || a->has[edge - v] || a->has[edge + v];
    return a->has[edge - u] && a->has[edge + u] && b->has[edge - v] && b->has[edge + v] &&
           !(has_tolerance && are_shared);
}

static vcn_clash_kind expected_kind(const voxels parts[2], bool has_tolerance, bool is_inner[2]) {
    bool differ = false, meet = false, overlap = false, sticks_out[2] = {false, false};
    for (int place = 0; place < PLACES; place++) {
        if (dimension(place) < 0)
            continue;
        const bool held[2] = {holds(&parts[0], place), holds(&parts[1], place)};
        differ |= dimension(place) == 2 && parts[0].has[place] != parts[1].has[place];
        meet |= held[0] && held[1];
        for (int own = 0; own < 2; own++) {
            sticks_out[own] |= held[own] && !held[1 - own];
            overlap |= held[own] && is_inside(&parts[1 - own], place);
            if (!parts[0].is_solid && !parts[1].is_solid && dimension(place) == 1)
                overlap |= crosses_at(&parts[own], &parts[1 - own], place, has_tolerance);
        }
    }
    for (int own = 0; own < 2; own++)
        is_inner[own] = overlap && parts[1 - own].is_solid && !sticks_out[own];
    if (!differ)
        return VCN_CLASH_DUPLICATE;
    if (is_inner[0] || is_inner[1])
        return VCN_CLASH_CONTAINS;
    return overlap ? VCN_CLASH_OVERLAP : meet ? VCN_CLASH_TOUCH : VCN_CLASH_NONE;
}

// Open surfaces that share an area may cross over it. They cannot if one's cubes lie in, or apart from, the
// other's.
static bool may_cross_over_an_area(const voxels parts[2]) {
    bool is_seen[2][4] = {{false}}; // For squares and for cubes: which parts have one.
    for (int place = 0; place < PLACES; place++)
        if (dimension(place) >= 2)
            is_seen[dimension(place) - 2][parts[0].has[place] + 2 * parts[1].has[place]] = true;
    return !parts[0].is_solid && !parts[1].is_solid && is_seen[0][3] && is_seen[1][1] && is_seen[1][2] &&
           is_seen[1][3];
}

static void play(uint64_t seed, bool is_turned) {
    rng random = {seed};
    voxels parts[2] = {{0}};
    shape meshes[2];
    for (int i = 0; i < 2; i++)
        meshes[i] = make_part(&parts[i], &parts[1 - i], &random);
    // Off by a third of the tolerance, as well as by the rounding.
    for (size_t i = 0; is_turned && i < meshes[1].vertex_count; i++)
        meshes[1].positions[i][seed % 3] += 0x1p-12F;
    vcn_transform transform =
        is_turned ? draw_transform(TRANSFORM_RIGID, 10, &random) : random_clash_shear(&random);
    bool is_inner[2];
    vcn_clash_kind kind = expected_kind(parts, is_turned, is_inner);
    set_context(CONTEXT_STEP, "solid: %d and %d", parts[0].is_solid, parts[1].is_solid);
    if (kind != VCN_CLASH_TOUCH || !may_cross_over_an_area(parts)) {
        vcn_clash clash = require_clash(meshes, &transform,
                                        &(vcn_clash_options){.tolerance = is_turned ? 0x3p-12F : 0}, kind);
        require(kind != VCN_CLASH_CONTAINS || is_inner[!clash.a_is_inner]);
    }
    for (int i = 0; i < 2; i++)
        shape_free(&meshes[i]);
}

static void play_sheared(uint64_t seed) {
    play(seed, false);
}

static void play_turned(uint64_t seed) {
    play(seed, true);
}

TEST(sheared_voxels_clash_exactly_as_their_sets_do) {
    run_rounds(50, play_sheared);
}

TEST(turned_and_rounded_voxels_do_so_with_a_tolerance) {
    run_rounds(40, play_turned);
}

TEST(surfaces_that_alternate_only_at_a_corner_touch) {
    play_turned(900600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sheared_voxels_clash_exactly_as_their_sets_do),
        cmocka_unit_test(turned_and_rounded_voxels_do_so_with_a_tolerance),
        cmocka_unit_test(surfaces_that_alternate_only_at_a_corner_touch),
    };
    return RUN_TESTS(tests);
}
