// Takes eight pairs of convex shapes from their poses to their manifolds.
//
// Each step in `float` knows how far it may be off. Where that could change whether the shapes are within the
// margin, or spoil a depth, the code in `double` takes over for that lane.
#include "collision/manifold/kernels/lanes.h"

#include "collision/pair.h"

_Static_assert(sizeof(vcni_fresh_manifold) == 3 * sizeof(float[8]),
               "A manifold is written as three vectors.");

static bool is_within_exactly(const vcni_lane_pairs *pairs, unsigned lane, float margin) {
    vcn_shape first = vcni_unpack_shape(pairs->firsts[lane]);
    vcn_shape second = vcni_unpack_shape(pairs->seconds[lane]);
    return vcni_shapes_within(&first, &second, margin);
}

static void mend_lane(const pair8 *pair, const vcni_lane_pairs *pairs, unsigned lane, gap8 *gap) {
    vcn_shape shapes[2] = {vcni_unpack_shape(pairs->firsts[lane]), vcni_unpack_shape(pairs->seconds[lane])};
    vcni_convex first = vcni_convex_of_shape(&shapes[0]);
    vcni_convex second = vcni_convex_of_shape(&shapes[1]);
    VCNI_KERNEL(find_gap_exactly)(pair, lane, &first, &second, gap);
}

// Returns the lanes that are within the margin, and sets `*apart` to those that surely are not.
static unsigned decide(const pair8 *pair, const gap8 *gap, const vcni_lane_pairs *pairs, unsigned lanes,
                       float margin, unsigned *apart) {
    unsigned measured = lanes & ~gap->failures & ~pair->first.misfits;
    f8 doubt = f8_add(pair->doubt, f8_scale(pair->size, 0x1p-14F));
    *apart = measured & ~gap->overlaps & m8_bits(f8_less(f8_add(pair->reach, doubt), gap->distance));
    unsigned within =
        (lanes & gap->certain & ~pair->first.misfits) |
        (measured & ~gap->overlaps & m8_bits(f8_less(f8_add(gap->distance, doubt), pair->reach)));
    for (unsigned unsure = lanes & ~*apart & ~within; unsure;) {
        unsigned lane = take_lane(&unsure);
        within |= (unsigned)is_within_exactly(pairs, lane, margin) << lane;
    }
    return within;
}

static f8 slack_of(const pair8 *pair, const gap8 *gap, unsigned within, unsigned trusted) {
    f8 room = f8_sub(f8_abs(f8_sub(gap->distance, pair->reach)),
                     f8_add(pair->doubt, f8_scale(pair->size, 0x1p-14F)));
    room = f8_select(m8_of(within), f8_min(room, f8_scale(pair->size, VCNI_CARRY_SHARE)), room);
    return f8_select(m8_of(trusted), f8_mul(f8_max(room, f8_set(0)), pair->unit), f8_set(0));
}

// `points` are on the first core, and `count` of them may be there.
VCNI_ALWAYS_INLINE void write_manifolds(const pair8 *pair, v8 normal, const v8 *points,
                                        const candidate8 *chosen, int count, const vcni_lane_pairs *pairs,
                                        unsigned lanes, float margin) {
    const f8 zero = f8_set(0);
    f8 rows[24];
    for (int i = 0; i < 24; i++)
        rows[i] = zero;
    m8 is_reversed = m8_of(pairs->reversed);
    v8 shown = v8_add(v8_select(is_reversed, v8_negate(normal), normal), v8_zero());
    rows[0] = shown.x;
    rows[1] = shown.y;
    rows[2] = shown.z;
    i8 total = i8_set(0);
    for (int i = 0; i < count; i++) {
        m8 is_there = f8_less(chosen[i].gap, f8_set(INFINITY));
        f8 lift = f8_select(is_reversed, f8_sub(chosen[i].gap, pair->second.radius), pair->first.radius);
        v8 point = v8_add(v8_along(pair->origin, v8_along(points[i], normal, lift), pair->unit), v8_zero());
        f8 depth = f8_mul(f8_sub(f8_add(pair->first.radius, pair->second.radius), chosen[i].gap), pair->unit);
        rows[4 + 4 * i] = f8_select(is_there, point.x, zero);
        rows[5 + 4 * i] = f8_select(is_there, point.y, zero);
        rows[6 + 4 * i] = f8_select(is_there, point.z, zero);
        rows[7 + 4 * i] = f8_select(is_there, f8_add(f8_max(depth, f8_set(-margin)), zero), zero);
        rows[20 + i] = f8_select(is_there, f8_from_bits(chosen[i].feature), zero);
        total = i8_add(total, i8_select(is_there, i8_set(1), i8_set(0)));
    }
    rows[3] = f8_from_bits(total);
    for (int i = 0; i < (count > 1 ? 24 : 8); i += 8)
        f8_transpose(rows + i);
    while (lanes) {
        unsigned lane = take_lane(&lanes);
        for (size_t i = 0; i < 3; i++)
            f8_store((float *)&pairs->results[lane]->manifold + 8 * i, rows[8 * i + lane]);
    }
}

// Returns the lanes whose deepest point it could not find.
static unsigned make_manifolds(const pair8 *pair, const gap8 *gap, const vcni_lane_pairs *pairs,
                               unsigned lanes, float margin) {
    if (pair->first.core == VCNI_CORE_POINT) {
        write_manifolds(pair, gap->normal, gap->points, &(candidate8){.gap = gap->distance}, 1, pairs, lanes,
                        margin);
        return 0;
    }
    patch8 patch;
    VCNI_KERNEL(clip_faces)(pair, gap->normal, gap->points, lanes, &patch);
    unsigned complete = VCNI_KERNEL(fit_patch)(pair, gap, &patch);
    candidate8 chosen[4];
    VCNI_KERNEL(reduce_patch)(patch.items, patch.count, pair->size, chosen);
    v8 points[4];
    for (int i = 0; i < 4; i++)
        points[i] = v8_combine(patch.frame, (v8){chosen[i].x, chosen[i].y, chosen[i].z});
    write_manifolds(pair, gap->normal, points, chosen, 4, pairs, lanes & complete, margin);
    return lanes & ~complete;
}

// Whether the first attempt is the separating axis test, whose result across a gap is only a lower bound.
static bool find_gaps(const pair8 *pair, unsigned lanes, vcni_attempt attempt, bool wants_points, gap8 *gap) {
    lanes &= ~pair->first.misfits;
    if (attempt == VCNI_ATTEMPT_QUICK && pair->first.core == VCNI_CORE_BOX &&
        pair->second.core == VCNI_CORE_BOX) {
        VCNI_KERNEL(separate_boxes)(pair, gap);
        return true;
    }
    if (pair->second.core == VCNI_CORE_CURVED && wants_points && attempt != VCNI_ATTEMPT_EXACT) {
        VCNI_KERNEL(find_curved_gaps)(pair, lanes, attempt == VCNI_ATTEMPT_QUICK, gap);
        return attempt == VCNI_ATTEMPT_QUICK;
    }
    if (pair->first.core <= VCNI_CORE_SEGMENT && pair->second.core < VCNI_CORE_HULL)
        VCNI_KERNEL(find_round_gaps)(pair, gap);
    else
        VCNI_KERNEL(gjk)(pair, attempt == VCNI_ATTEMPT_EXACT ? 0 : lanes, wants_points, NULL, gap);
    gap->overlaps &= lanes;
    if (wants_points)
        VCNI_KERNEL(find_depths)(pair, gap);
    if (attempt == VCNI_ATTEMPT_EXACT)
        gap->failures = ALL_LANES;
    return false;
}

unsigned VCNI_KERNEL(collide_lanes)(const vcni_collider *collider, const vcni_lane_pairs *pairs,
                                    vcni_attempt attempt) {
    if (attempt == VCNI_ATTEMPT_QUICK && pairs->seconds[0]->kind == VCN_SHAPE_BALL)
        return VCNI_KERNEL(collide_balls)(collider, pairs);
    pair8 pair;
    gap8 gap;
    VCNI_KERNEL(load_convex)(pairs->firsts, &pair.first);
    VCNI_KERNEL(load_convex)(pairs->seconds, &pair.second);
    VCNI_KERNEL(frame_pair)(&pair, collider->margin);
    unsigned lanes = first_lanes(pairs->count);
    bool is_bound = find_gaps(&pair, lanes, attempt, collider->wants_points, &gap);
    unsigned again = 0;
    if (is_bound && !collider->wants_points)
        again = lanes & ~gap.certain & m8_bits(f8_at_most(gap.distance, pair.reach));
    unsigned apart;
    unsigned within = decide(&pair, &gap, pairs, lanes & ~again, collider->margin, &apart);
    f8 slack = f8_set(0);
    if (collider->wants_points) {
        VCNI_KERNEL(check_accuracy)(&pair, within, &gap);
        unsigned exact = within & (gap.failures | pair.first.misfits);
        unsigned trusted = lanes & ~gap.failures & ~pair.first.misfits;
        // A lower bound within the margin proves nothing unless the faces have points that near.
        again = is_bound ? exact : 0;
        for (unsigned rest = exact & ~again; rest;)
            mend_lane(&pair, pairs, take_lane(&rest), &gap);
        if (within & ~again)
            again |= make_manifolds(&pair, &gap, pairs, within & ~again, collider->margin);
        slack = slack_of(&pair, &gap, within, trusted | (exact & ~pair.first.misfits));
    }
    for (unsigned lane = 0; lane < pairs->count; lane++) {
        pairs->results[lane]->is_within = within >> lane & 1;
        pairs->results[lane]->slack = f8_lane(&slack, lane);
    }
    return again;
}
