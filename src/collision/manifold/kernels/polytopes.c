// The separating axis test (SAT) for two polytopes, and the search for a face.
//
// Every facet is tried against every corner of the other polytope. That bounds the depth, and an edge of the
// answer lies within the depth of the other polytope, so few edges are left to pair. A pair counts only if it
// gives a facet of the Minkowski difference, and then its depth needs no corners.
#include "collision/manifold/kernels/polytopes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "geometry/vector.h"
#include "mesh/kernels/points.h"

// Of lengths that are about 1 at most.
#define ROUNDING 0x1p-20F

// A vector with a smaller square has lost its direction.
#define LEAST_SQUARE 0x1p-100F

// What a plane's distance from the point costs against the cosine of its normal, for each half size.
#define DISTANCE_WEIGHT 128

// Beyond this many tests of a corner against a facet, EPA is quicker.
enum { MAX_FACET_TESTS = 20000 };

enum { MAX_EDGES = 3 * VCNI_POLYTOPE_CORNERS };

static const uint32_t lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};

VCNI_ALWAYS_INLINE void store_rows(float (*rows)[8], v8 a) {
    f8_store(rows[0], a.x);
    f8_store(rows[1], a.y);
    f8_store(rows[2], a.z);
}

// One lane of what `store_rows` wrote, in all lanes.
VCNI_ALWAYS_INLINE v8 spread_lane(float (*rows)[8], size_t lane) {
    return (v8){f8_set(rows[0][lane]), f8_set(rows[1][lane]), f8_set(rows[2][lane])};
}

VCNI_ALWAYS_INLINE v8 combine(const float (*axes)[3], v8 weights) {
    return v8_add(v8_add(v8_times(v8_set(axes[0]), weights.x), v8_times(v8_set(axes[1]), weights.y)),
                  v8_times(v8_set(axes[2]), weights.z));
}

VCNI_ALWAYS_INLINE f8 inverse_length(f8 square) {
    return f8_div(f8_set(1), f8_sqrt(f8_max(square, f8_set(LEAST_SQUARE))));
}

// The best candidate so far in each lane.
typedef struct contest {
    f8 score, number;
    v8 normal;
} contest;

typedef struct candidate {
    float separation; // -FLT_MAX if there is none.
    float normal[3];
    uint32_t number;
} candidate;

VCNI_ALWAYS_INLINE contest open_contest(void) {
    return (contest){f8_set(-FLT_MAX), f8_set(0), {f8_set(0), f8_set(0), f8_set(0)}};
}

VCNI_ALWAYS_INLINE void enter(contest *best, m8 is_valid, f8 score, v8 normal, f8 number) {
    m8 wins = m8_and(is_valid, f8_less(best->score, score));
    best->score = f8_select(wins, score, best->score);
    best->number = f8_select(wins, number, best->number);
    best->normal = (v8){f8_select(wins, normal.x, best->normal.x), f8_select(wins, normal.y, best->normal.y),
                        f8_select(wins, normal.z, best->normal.z)};
}

VCNI_ALWAYS_INLINE size_t first_lane(unsigned bits) {
    return vcni_set_lanes[bits] & 7;
}

VCNI_ALWAYS_INLINE size_t highest_lane(f8 scores) {
    return first_lane(m8_bits(f8_at_most(f8_set(f8_highest(scores)), scores)));
}

VCNI_ALWAYS_INLINE candidate winner_of(const contest *best) {
    float rows[5][8];
    store_rows(rows, best->normal);
    f8_store(rows[3], best->score);
    f8_store(rows[4], best->number);
    size_t lane = highest_lane(best->score);
    return (candidate){rows[3][lane], {rows[0][lane], rows[1][lane], rows[2][lane]}, (uint32_t)rows[4][lane]};
}

// A polytope with its corners in place.
typedef struct body {
    const vcni_placed_polytope *placed;
    size_t block_count;
    float corners[3][VCNI_POLYTOPE_CORNERS];
    size_t edge_count;
    uint32_t edges[MAX_EDGES + 8]; // Those that can be part of the answer.
} body;

VCNI_ALWAYS_INLINE void place(body *made, const vcni_placed_polytope *placed) {
    made->placed = placed;
    made->block_count = (placed->polytope->corner_count + 7) / 8;
    for (size_t block = 0; block < made->block_count; block++) {
        v8 corners = v8_add(combine(placed->axes, v8_load(placed->polytope->corner_lanes[block])),
                            v8_set(placed->origin));
        f8_store(made->corners[0] + 8 * block, corners.x);
        f8_store(made->corners[1] + 8 * block, corners.y);
        f8_store(made->corners[2] + 8 * block, corners.z);
    }
}

// The cofactor matrix, which turns normals even if the axes are flat, and the determinant, which scales
// offsets.
typedef struct cofactors {
    float rows[3][3], determinant;
} cofactors;

// In `double`, which keeps the normal of a sliver and takes axes of any size.
VCNI_ALWAYS_INLINE cofactors cofactors_of(const vcni_placed_polytope *placed) {
    vcni_vec x = vcni_vec_of(placed->axes[0]);
    vcni_vec y = vcni_vec_of(placed->axes[1]);
    vcni_vec z = vcni_vec_of(placed->axes[2]);
    vcni_vec rows[3] = {vcni_cross(y, z), vcni_cross(z, x), vcni_cross(x, y)};
    double determinant = vcni_dot(x, rows[0]);
    double scale =
        copysign(1 / (vcni_size(rows[0]) + vcni_size(rows[1]) + (vcni_size(rows[2]) + DBL_MIN)), determinant);
    cofactors made = {.determinant = (float)(determinant * scale)};
    for (int i = 0; i < 3; i++) {
        made.rows[i][0] = (float)(rows[i].x * scale);
        made.rows[i][1] = (float)(rows[i].y * scale);
        made.rows[i][2] = (float)(rows[i].z * scale);
    }
    return made;
}

VCNI_ALWAYS_INLINE f8 corner_height(const body *of, size_t corner, v8 normal) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `place` has filled whole blocks of corners
    return v8_dot(normal, (v8){f8_set(of->corners[0][corner]), f8_set(of->corners[1][corner]),
                               f8_set(of->corners[2][corner])});
}

// Its normal points out of `placed`.
static candidate best_facet(const vcni_placed_polytope *placed, const cofactors *turn, const body *other) {
    const vcni_polytope *polytope = placed->polytope;
    size_t corner_count = other->placed->polytope->corner_count;
    contest best = open_contest();
    for (size_t block = 0; 8 * block < polytope->facet_count; block++) {
        v8 normal = combine(turn->rows, v8_load(polytope->facet_lanes[block]));
        f8 square = v8_dot(normal, normal);
        f8 scale = inverse_length(square);
        f8 offset = f8_add(f8_mul(f8_load(polytope->facet_lanes[block][3]), f8_set(turn->determinant)),
                           v8_dot(normal, v8_set(placed->origin)));
        f8 lowest = f8_set(FLT_MAX);
        for (size_t i = 0; i < corner_count; i += 2)
            lowest =
                f8_min(lowest, f8_min(corner_height(other, i, normal), corner_height(other, i + 1, normal)));
        enter(&best, f8_less(f8_set(LEAST_SQUARE), square), f8_mul(f8_sub(lowest, offset), scale),
              v8_times(normal, scale), f8_set(0));
    }
    return winner_of(&best);
}

// The heights of a body's corners towards the other body.
typedef struct profile {
    float top;
    float heights[VCNI_POLYTOPE_CORNERS];
} profile;

VCNI_ALWAYS_INLINE void find_profile(const body *of, v8 towards, profile *found) {
    f8 top = f8_set(-FLT_MAX);
    for (size_t i = 0; i < 8 * of->block_count; i += 8) {
        f8 heights = v8_dot(towards, (v8){f8_load(of->corners[0] + i), f8_load(of->corners[1] + i),
                                          f8_load(of->corners[2] + i)});
        f8_store(found->heights + i, heights);
        top = f8_max(heights, top);
    }
    found->top = f8_highest(top);
}

// Returns the separation along a normal from the first body to the second.
VCNI_ALWAYS_INLINE float measure(const body bodies[2], const float normal[3], profile profiles[2]) {
    find_profile(&bodies[0], v8_set(normal), &profiles[0]);
    find_profile(&bodies[1], v8_times(v8_set(normal), f8_set(-1)), &profiles[1]);
    return 0 - (profiles[0].top + profiles[1].top);
}

// As bits, modulo 32.
VCNI_ALWAYS_INLINE uint32_t corners_above(const body *of, const profile *along, float height) {
    uint32_t bits = 0;
    for (size_t i = 0; i < 8 * of->block_count; i += 8)
        bits |= m8_bits(f8_at_most(f8_set(height), f8_load(along->heights + i))) << i % 32;
    return bits;
}

// Lists the edges that have an end in each of two sets of corners.
VCNI_ALWAYS_INLINE void choose_edges(body *of, uint32_t some, uint32_t others) {
    const vcni_polytope *polytope = of->placed->polytope;
    size_t count = 0;
    for (uint32_t first = 0; first < polytope->edge_count; first += 8) {
        i8 ends = i8_load(polytope->edge_ends + first);
        m8 misses = m8_or(i8_equal(i8_and(ends, i8_set(some)), i8_set(0)),
                          i8_equal(i8_and(ends, i8_set(others)), i8_set(0)));
        unsigned bits = m8_bits(misses) ^ 0xff;
        i8_store(of->edges + count, i8_add(i8_set_lanes(bits), i8_set(first)));
        count += lane_count(bits);
    }
    i8_store(of->edges + count, i8_set(0)); // Any edge can fill the last block, as each gives a true axis.
    of->edge_count = count;
}

typedef struct edges {
    v8 start, along, inwards[2];
} edges;

VCNI_ALWAYS_INLINE edges place_edges(const body *of, size_t first) {
    const vcni_placed_polytope *placed = of->placed;
    const float *fronts[8];
    const float *backs[8];
    for (size_t i = 0; i < 8; i++) {
        fronts[i] = (const float *)&placed->polytope->edges[of->edges[first + i]];
        backs[i] = fronts[i] + 6;
    }
    f8 front[6];
    f8 back[6];
    f8_load_columns(fronts, front);
    f8_load_columns(backs, back);
    return (edges){v8_add(combine(placed->axes, (v8){front[0], front[1], front[2]}), v8_set(placed->origin)),
                   combine(placed->axes, (v8){front[3], front[4], front[5]}),
                   {combine(placed->axes, (v8){back[0], back[1], back[2]}),
                    combine(placed->axes, (v8){back[3], back[4], back[5]})}};
}

// Eight edges, to be taken one at a time.
typedef struct single_edges {
    float start[3][8], along[3][8], reciprocal[3][8], outwards[2][3][8];
} single_edges;

VCNI_ALWAYS_INLINE void store_edges(single_edges *stored, const edges *placed) {
    f8 square = f8_max(v8_dot(placed->along, placed->along), f8_set(LEAST_SQUARE));
    store_rows(stored->start, placed->start);
    store_rows(stored->along, placed->along);
    store_rows(stored->reciprocal, v8_times(placed->along, f8_div(f8_set(1), square)));
    for (int side = 0; side < 2; side++)
        store_rows(stored->outwards[side], v8_times(placed->inwards[side], f8_set(-1)));
}

VCNI_ALWAYS_INLINE void pair_edges(contest *best, const edges *own, single_edges *others, size_t lane,
                                   f8 number) {
    // Taking out the common part first keeps the normal square to edges that are nearly parallel.
    v8 along = spread_lane(others->along, lane);
    v8 normal =
        v8_cross(along, v8_sub(own->along,
                               v8_times(along, v8_dot(own->along, spread_lane(others->reciprocal, lane)))));
    f8 rises[4] = {v8_dot(normal, own->inwards[0]), v8_dot(normal, own->inwards[1]),
                   v8_dot(normal, spread_lane(others->outwards[0], lane)),
                   v8_dot(normal, spread_lane(others->outwards[1], lane))};
    f8 square = v8_dot(normal, normal);
    f8 length = f8_sqrt(f8_max(square, f8_set(LEAST_SQUARE)));
    // Rounding decides the rises of a facet that has been squeezed into a line, so they count as level.
    f8 level = f8_mul(length, f8_set(ROUNDING / 4));
    m8 is_forward = f8_at_most(f8_max(f8_max(rises[0], rises[1]), f8_max(rises[2], rises[3])), level);
    m8 is_backward =
        f8_at_most(f8_sub(f8_set(0), level), f8_min(f8_min(rises[0], rises[1]), f8_min(rises[2], rises[3])));
    m8 is_valid = m8_and(m8_or(is_forward, is_backward), f8_less(f8_set(LEAST_SQUARE), square));
    f8 scale = f8_div(f8_select(is_forward, f8_set(1), f8_set(-1)), length);
    f8 separation = f8_mul(v8_dot(normal, v8_sub(spread_lane(others->start, lane), own->start)), scale);
    enter(best, is_valid, separation, v8_times(normal, scale), number);
}

// Its normal points from `wide` to `narrow`, and its number is made of the positions in their lists.
static candidate best_edges(const body *wide, const body *narrow) {
    contest best = open_contest();
    for (size_t first = 0; first < narrow->edge_count; first += 8) {
        single_edges others;
        edges placed = place_edges(narrow, first);
        store_edges(&others, &placed);
        size_t count = narrow->edge_count - first < 8 ? narrow->edge_count - first : 8;
        for (size_t own = 0; own < wide->edge_count; own += 8) {
            placed = place_edges(wide, own);
            f8 numbers =
                f8_from_i8(i8_add(i8_load(lane_numbers), i8_set((uint32_t)(first * MAX_EDGES + own))));
            for (size_t lane = 0; lane < count; lane++, numbers = f8_add(numbers, f8_set(MAX_EDGES)))
                pair_edges(&best, &placed, &others, lane, numbers);
        }
    }
    return winner_of(&best);
}

VCNI_ALWAYS_INLINE void reverse(candidate *axis) {
    for (int i = 0; i < 3; i++)
        axis->normal[i] = 0 - axis->normal[i];
}

VCNI_ALWAYS_INLINE vcni_vec turned(const vcni_placed_polytope *placed, const float own[3]) {
    const vcni_vec axes[3] = {vcni_vec_of(placed->axes[0]), vcni_vec_of(placed->axes[1]),
                              vcni_vec_of(placed->axes[2])};
    return vcni_combine(axes, vcni_vec_of(own));
}

// The share of `along` that comes nearest to `offset`, as measured along `gauge`.
VCNI_ALWAYS_INLINE double share_of(vcni_vec along, vcni_vec offset, vcni_vec gauge) {
    double whole = vcni_dot(along, gauge);
    double part = vcni_dot(offset, gauge);
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

static void set_edge_points(const body bodies[2], const vcni_edge *const pair[2], vcni_sat_axis *axis) {
    vcni_vec starts[2];
    vcni_vec alongs[2];
    for (int side = 0; side < 2; side++) {
        starts[side] = vcni_add(turned(bodies[side].placed, pair[side]->start),
                                vcni_vec_of(bodies[side].placed->origin));
        alongs[side] = turned(bodies[side].placed, pair[side]->along);
    }
    vcni_vec point = starts[1];
    for (int side = 0; side < 2; side++) {
        double share = share_of(alongs[side], vcni_sub(point, starts[side]),
                                side ? alongs[1] : vcni_across(alongs[0], alongs[1]));
        point = vcni_add(starts[side], vcni_times(alongs[side], share));
        vcni_vec_store(axis->points[side], point);
    }
}

VCNI_ALWAYS_INLINE void set_corner_points(const body bodies[2], const profile profiles[2],
                                          vcni_sat_axis *axis) {
    for (int side = 0; side < 2; side++) {
        size_t corner = 0;
        for (size_t block = bodies[side].block_count; block-- > 0;) {
            unsigned bits =
                m8_bits(f8_at_most(f8_set(profiles[side].top), f8_load(profiles[side].heights + 8 * block)));
            corner = bits ? 8 * block + first_lane(bits) : corner;
        }
        for (int i = 0; i < 3; i++)
            axis->points[side][i] = bodies[side].corners[i][corner];
    }
}

// Sets the axis, and returns whether the corners bear out what its facet or edges promised.
VCNI_ALWAYS_INLINE bool accept(const candidate *best, float separation, float tolerance,
                               vcni_sat_axis *axis) {
    memcpy(axis->normal, best->normal, sizeof axis->normal);
    axis->separation = separation;
    return best->separation > -FLT_MAX && fabsf(separation - best->separation) <= tolerance / 4 + ROUNDING;
}

// The best pair among the edges that come within `reach` of the other body along both profiles.
VCNI_ALWAYS_INLINE candidate search_edges(body bodies[2], profile profiles[2][2], float reach,
                                          const vcni_edge *pair[2]) {
    for (int side = 0; side < 2; side++)
        choose_edges(&bodies[side],
                     corners_above(&bodies[side], &profiles[0][side], -profiles[0][!side].top - reach),
                     corners_above(&bodies[side], &profiles[1][side], -profiles[1][!side].top - reach));
    size_t counts[2] = {bodies[0].edge_count, bodies[1].edge_count};
    int wide = (counts[1] + 7) / 8 * counts[0] < (counts[0] + 7) / 8 * counts[1];
    candidate best = best_edges(&bodies[wide], &bodies[!wide]);
    if (wide)
        reverse(&best);
    pair[wide] = bodies[wide].placed->polytope->edges + bodies[wide].edges[best.number % MAX_EDGES];
    pair[!wide] = bodies[!wide].placed->polytope->edges + bodies[!wide].edges[best.number / MAX_EDGES];
    return best;
}

bool VCNI_KERNEL(separate_polytopes)(const vcni_placed_polytope *first, const vcni_placed_polytope *second,
                                     float tolerance, vcni_sat_axis *axis) {
    const vcni_polytope *a = first->polytope;
    const vcni_polytope *b = second->polytope;
    if (!a->corner_lanes || !b->corner_lanes ||
        a->facet_count * b->corner_count + b->facet_count * a->corner_count > MAX_FACET_TESTS)
        return false;
    cofactors turns[2] = {cofactors_of(first), cofactors_of(second)};
    body bodies[2];
    place(&bodies[0], first);
    place(&bodies[1], second);

    // A side without a facet has a normal of zero, whose profile rules out no edge.
    candidate facets[2] = {best_facet(first, &turns[0], &bodies[1]),
                           best_facet(second, &turns[1], &bodies[0])};
    reverse(&facets[1]);
    profile profiles[2][2];
    float separations[2] = {measure(bodies, facets[0].normal, profiles[0]),
                            measure(bodies, facets[1].normal, profiles[1])};
    int side = facets[0].separation <= facets[1].separation + tolerance;
    if (!accept(&facets[side], separations[side], tolerance, axis))
        return false;
    set_corner_points(bodies, profiles[side], axis);

    float to_beat = separations[side] + tolerance;
    if (to_beat >= 0)
        return true;
    const vcni_edge *pair[2];
    candidate crossing = search_edges(bodies, profiles, ROUNDING - separations[side], pair);
    if (crossing.separation <= to_beat)
        return true;
    set_edge_points(bodies, pair, axis);
    return accept(&crossing, measure(bodies, crossing.normal, profiles[0]), tolerance, axis);
}

const vcni_face *VCNI_KERNEL(face_towards)(const vcni_polytope *polytope, const float normal[3],
                                           const float point[3]) {
    if (polytope->facet_count == 0)
        return polytope->faces;
    float unit[3];
    vcni_vec_store(unit, vcni_unit(vcni_vec_of(normal)));
    const float *half = polytope->half_size;
    float size = half[0] > half[1] ? half[0] : half[1];
    size = half[2] > size ? half[2] : size;

    // Scores are lengths, so that nothing is divided by a tiny size.
    f8 top = f8_set(-FLT_MAX);
    f8 top_block = f8_set(0);
    f8 number = f8_set(0);
    for (size_t block = 0; 8 * block < polytope->facet_count; block++, number = f8_add(number, f8_set(1))) {
        v8 normals = v8_load(polytope->facet_lanes[block]);
        f8 distance =
            f8_abs(f8_sub(v8_dot(normals, v8_set(point)), f8_load(polytope->facet_lanes[block][3])));
        f8 excess = f8_max(f8_sub(distance, f8_set(polytope->facet_slop)), f8_set(0));
        f8 score = f8_sub(f8_mul(v8_dot(normals, v8_set(unit)), f8_set(size / DISTANCE_WEIGHT)), excess);
        top_block = f8_select(f8_less(top, score), number, top_block);
        top = f8_max(score, top);
    }
    float blocks[8];
    f8_store(blocks, top_block);
    size_t lane = highest_lane(top);
    return &polytope->faces[polytope->facet_faces[8 * (size_t)blocks[lane] + lane]];
}
