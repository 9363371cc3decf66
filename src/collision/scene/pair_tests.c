// Tests the pairs that have no slack left, or all of them in a scene without manifolds, and stages the
// results.

#include "collision/compound/manifolds.h"
#include "collision/pair.h"
#include "collision/planar/pairs.h"
#include "collision/scene/scene.h"

// Jobs take stripes of the list in turn, since the dear pairs of one mesh lie side by side in it. A
// stripe is a word of `due`.
enum { STRIPE = 32 };

// Fewer tests take less time than waking a thread.
enum { TESTS_PER_JOB = 64 };

// Pairs that were tested together would else run out of slack together, again and again.
static float stagger(float slack, vcn_pair pair) {
    uint32_t hash = (pair.a * 0x9e3779b1U + pair.b) * 0x85ebca77U;
    return slack * (1 - (float)(hash >> 24) * 0x1p-10F);
}

static inline void conclude(vcni_pair_record *record, vcni_pair_plan *plan, float slack, size_t count) {
    record->slack = stagger(slack, record->pair);
    plan->count = (uint8_t)count;
    plan->is_tested = true;
}

static vcni_vec approach_of(const vcni_narrow_phase *narrow, size_t position) {
    return vcni_approach_of(narrow->plans.items[position].old_count ? vcni_old_manifolds(narrow, position)
                                                                    : NULL,
                            vcni_motions_of(vcni_movers_of(narrow), narrow->asked.items[position]));
}

// Each pair of kinds has a batch of its own, so that all lanes are filled. Cylinders and cones share one. The
// last is for the pairs that get no manifolds in a scene that keeps them.
enum {
    BATCH = 128,
    CONVEX_KINDS = VCN_SHAPE_HULL + 1,
    BATCH_COUNT = CONVEX_KINDS * (CONVEX_KINDS + 1) / 2 + 2
};

_Static_assert((int)BATCH <= (int)VCNI_COLLIDE_BATCH, "They are collided in one call.");
_Static_assert(CONVEX_KINDS == 4, "Two kinds are below it if their union is.");

typedef struct convex_batch {
    const vcni_collider *collider;
    bool is_mixed;
    size_t count;
    uint32_t positions[BATCH];
    const vcni_packed_shape *firsts[BATCH], *seconds[BATCH];
} convex_batch;

static const uint8_t BATCH_OF_KINDS[CONVEX_KINDS][CONVEX_KINDS] = {
    {0, 1, 3, 6}, {1, 2, 4, 7}, {3, 4, 5, 8}, {6, 7, 8, 9}};

static inline size_t batch_of(const vcni_packed_shape *a, const vcni_packed_shape *b) {
    return (a->kind | b->kind) < CONVEX_KINDS ? BATCH_OF_KINDS[a->kind][b->kind] : BATCH_COUNT - 2;
}

// `hits` are the items that are within the margin.
static void stage_batch(vcni_narrow_phase *narrow, const convex_batch *batch, const vcni_collision *results,
                        const uint8_t *hits, size_t hit_count) {
    const uint32_t *positions = batch->positions;
    size_t size = hit_count ? vcni_staged_spare(results[hits[hit_count - 1]].manifold.point_count) : 0;
    for (size_t k = 0; k < hit_count; k++)
        size += vcni_staged_size(results[hits[k]].manifold.point_count);
    uint32_t at = size ? vcni_stage_claim(&narrow->stage, size) : 0;
    if (at == VCNI_NONE)
        return;
    vcni_pair_record *records = narrow->next_records.items;
    vcni_pair_plan *plans = narrow->plans.items;
    for (size_t i = 0, count = batch->count; i < count; i++)
        conclude(&records[positions[i]], &plans[positions[i]], results[i].slack, results[i].is_within);
    uint32_t *words = narrow->stage.words.items;
    for (size_t k = 0; k < hit_count; k++) {
        plans[positions[hits[k]]].staged = at;
        at += vcni_stage_put(words + at, &results[hits[k]].manifold);
    }
}

// Returns how many are within the margin, and lists those.
static size_t list_hits(const vcni_narrow_phase *narrow, const convex_batch *batch, vcni_collision *results,
                        uint8_t *hits) {
    bool *keep = narrow->keep.items;
    uint8_t sunk[BATCH];
    size_t hit_count = 0, sunk_count = 0;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        bool is_within = results[i].is_within;
        keep[batch->positions[i]] = is_within;
        hits[hit_count] = sunk[sunk_count] = (uint8_t)i;
        hit_count += is_within;
        sunk_count += results[i].is_sunk_in_plane;
    }
    if (!batch->collider->wants_points)
        return hit_count;
    // In a loop of their own, the reads of the old normals overlap.
    vcni_vec approaches[BATCH];
    for (size_t k = 0; k < sunk_count; k++)
        approaches[k] = approach_of(narrow, batch->positions[sunk[k]]);
    for (size_t k = 0; k < sunk_count; k++)
        vcni_keep_face_on(batch->collider, batch->firsts[sunk[k]], batch->seconds[sunk[k]], approaches[k],
                          &results[sunk[k]]);
    return hit_count;
}

static void test_batch(vcni_narrow_phase *narrow, convex_batch *batch) {
    if (!batch->count)
        return;
    vcni_collision results[BATCH];
    (batch->is_mixed ? vcni_collide_convex : vcni_collide_alike)(batch->collider, batch->firsts,
                                                                 batch->seconds, batch->count, results);
    uint8_t hits[BATCH];
    size_t hit_count = list_hits(narrow, batch, results, hits);
    if (batch->collider->wants_points)
        stage_batch(narrow, batch, results, hits, hit_count);
    batch->count = 0;
}

static void stage_collision(vcni_narrow_phase *narrow, size_t position, const vcni_ground_collision *result,
                            float slack, bool is_ground_first) {
    uint32_t at = result->count ? vcni_stage_claim(&narrow->stage, vcni_staged_ground_size(result)) : 0;
    if (at == VCNI_NONE)
        return;
    conclude(&narrow->next_records.items[position], &narrow->plans.items[position], slack, result->count);
    narrow->plans.items[position].staged = at;
    for (size_t i = 0; i < result->count; i++)
        at = vcni_stage_put_ground(&narrow->stage, at, &result->manifolds[i], is_ground_first);
}

static void test_with_mesh(vcni_narrow_phase *narrow, const vcni_collider *collider, size_t position,
                           const vcni_packed_shape *a, const vcni_packed_shape *b) {
    bool is_mesh_first = vcni_is_ground_first(a, b);
    const vcni_packed_shape *shape = is_mesh_first ? b : a, *mesh = is_mesh_first ? a : b;
    // With a plane, the slack is the whole gap already.
    bool has_clearance = collider->wants_points && vcni_is_convex(shape->kind) && vcni_is_surface(mesh->kind);
    // A shape that was apart is mostly far off still, and then needs no test.
    bool was_apart = has_clearance && !narrow->plans.items[position].old_count;
    float clearance = was_apart ? vcni_clearance(shape, mesh, collider->margin) : 0;
    vcni_ground_collision result;
    result.count = 0;
    result.slack = 0;
    result.is_within = false;
    if (!(clearance > 0)) {
        vcni_collider chosen = collider->wants_points && vcni_is_flat_mesh(mesh)
                                   ? vcni_collider_for_mesh(collider, mesh, approach_of(narrow, position))
                                   : *collider;
        vcni_collide_mesh(&chosen, shape, mesh, &result);
    }
    narrow->keep.items[position] = result.is_within;
    if (has_clearance && !was_apart && !result.is_within)
        clearance = vcni_clearance(shape, mesh, collider->margin);
    if (collider->wants_points)
        stage_collision(narrow, position, &result, vcni_max(result.slack, clearance), is_mesh_first);
}

// A tag is a pair's position, above whether its a is the ground.
typedef struct compound_tests {
    vcni_compound_queue queue;
    vcni_narrow_phase *narrow;
} compound_tests;

static void take_compounds(vcni_compound_queue *queue, size_t tag, const vcni_ground_collision *found) {
    vcni_narrow_phase *narrow = ((compound_tests *)queue)->narrow;
    narrow->keep.items[tag / 2] = found->is_within;
    if (narrow->collider.wants_points)
        stage_collision(narrow, tag / 2, found, found->slack, tag % 2);
}

typedef struct test_jobs {
    vcni_narrow_phase *narrow;
    vcni_collider without_points;
    size_t job_count;
} test_jobs;

// A pair that is about to be tested, and whose shapes are on their way to the cache.
typedef struct due_pair {
    size_t position;
    const vcni_packed_shape *a, *b;
} due_pair;

static inline void add_to_batch(vcni_narrow_phase *narrow, convex_batch *batch, const due_pair *due) {
    size_t count = batch->count++;
    batch->positions[count] = (uint32_t)due->position;
    batch->firsts[count] = due->a;
    batch->seconds[count] = due->b;
    if (count + 1 == BATCH)
        test_batch(narrow, batch);
}

static void test_pair(vcni_narrow_phase *narrow, convex_batch batches[BATCH_COUNT],
                      vcni_compound_queue *compounds, const due_pair *due) {
    size_t position = due->position;
    vcn_pair pair = narrow->asked.items[position];
    const vcni_packed_shape *a = due->a, *b = due->b;
    int mesh_count = !vcni_is_convex(a->kind) + !vcni_is_convex(b->kind);
    mesh_count -= mesh_count == 2 && vcni_has_manifolds(a->kind, b->kind);
    bool is_excluded = vcni_is_excluded(&narrow->scene->exclusions, pair.a, pair.b);
    bool lacks_points = narrow->collider.wants_points &&
                        (is_excluded || mesh_count == 2 || ((a->flags | b->flags) & VCNI_SHAPE_IS_SENSOR));
    if (lacks_points)
        conclude(&narrow->next_records.items[position], &narrow->plans.items[position], 0, 0);
    convex_batch *batch = &batches[lacks_points ? BATCH_COUNT - 1 : mesh_count ? 0 : batch_of(a, b)];
    if (is_excluded) {
        narrow->keep.items[position] = false;
    } else if (mesh_count == 2 || (lacks_points && vcni_has_compound(a, b))) {
        vcn_shape first = vcni_unpack_shape(a), second = vcni_unpack_shape(b);
        narrow->keep.items[position] = vcni_shapes_within(&first, &second, narrow->collider.margin);
    } else if (mesh_count == 1 && vcni_has_compound(a, b)) {
        bool is_first = vcni_is_ground_first(a, b);
        vcni_queue_compounds(compounds, is_first ? b : a, is_first ? a : b, 2 * position + is_first);
    } else if (mesh_count == 1) {
        test_with_mesh(narrow, batch->collider, position, a, b);
    } else {
        add_to_batch(narrow, batch, due);
    }
}

// Most pairs need only be put into the batch of their kinds.
static void test_due(vcni_narrow_phase *narrow, convex_batch batches[BATCH_COUNT],
                     vcni_compound_queue *compounds, const due_pair *next, const due_pair *end) {
    const vcni_exclusions exclusions = narrow->scene->exclusions;
    const vcn_pair *pairs = narrow->asked.items;
    for (; next < end; next++) {
        const vcni_packed_shape *a = next->a, *b = next->b;
        if ((a->kind | b->kind) >= CONVEX_KINDS || (a->flags | b->flags) ||
            (exclusions.count &&
             vcni_is_excluded(&exclusions, pairs[next->position].a, pairs[next->position].b)))
            test_pair(narrow, batches, compounds, next);
        else
            add_to_batch(narrow, &batches[batch_of(a, b)], next);
    }
}

static uint64_t due_in_stripe(const vcni_narrow_phase *narrow, size_t begin) {
    if (!narrow->plans.items)
        return ((uint64_t)1 << vcni_min_size(STRIPE, narrow->asked.count - begin)) - 1;
    uint64_t due = narrow->due.items[begin / STRIPE];

    for (uint64_t rest = narrow->stage.is_rerun ? due : 0; rest;) {
        size_t i = vcni_bit_take(&rest, 0);
        due ^= (uint64_t)narrow->plans.items[begin + i].is_tested << i;
    }
    return due;
}

// Returns the end of the list.
static due_pair *list_stripe(const vcni_narrow_phase *narrow, size_t begin, due_pair *next) {
    const vcn_pair *pairs = narrow->asked.items;
    const vcni_bodies *bodies = narrow->bodies;
    const vcni_packed_shape *shapes = vcni_shape_in(bodies, 0);
    const vcni_pair_record *records = narrow->plans.items ? narrow->next_records.items : NULL;
    bool are_ids = vcni_slots_are_ids(bodies);
    for (uint64_t due = due_in_stripe(narrow, begin); due; next++) {
        size_t position = begin + vcni_bit_take(&due, 0);
        vcn_pair pair = pairs[position];
        const vcni_packed_shape *a = &shapes[are_ids ? pair.a : vcni_find_slot(bodies, pair.a)];
        const vcni_packed_shape *b = &shapes[are_ids ? pair.b : vcni_find_slot(bodies, pair.b)];
        *next = (due_pair){position, a, b};
        vcni_prefetch(&a->flags);
        vcni_prefetch(b);
        vcni_prefetch(&b->flags);
        if (records)
            vcni_prefetch(&records[position]);
    }

    return next;
}

static void test_job(void *argument, size_t job) {
    const test_jobs *jobs = argument;
    vcni_narrow_phase *narrow = jobs->narrow;
    convex_batch batches[BATCH_COUNT];
    for (size_t i = 0; i < BATCH_COUNT; i++) {
        batches[i].collider = i + 1 < BATCH_COUNT ? &narrow->collider : &jobs->without_points;
        batches[i].is_mixed = i + 2 >= BATCH_COUNT;
        batches[i].count = 0;
    }
    compound_tests compounds;
    compounds.narrow = narrow;
    vcni_begin_compound_queue(&compounds.queue, &narrow->collider, take_compounds);
    for (size_t begin = job * STRIPE; begin < narrow->asked.count;) {
        due_pair due[3 * STRIPE], *end = due;
        for (; begin < narrow->asked.count && end - due <= (ptrdiff_t)2 * STRIPE;
             begin += jobs->job_count * STRIPE)
            end = list_stripe(narrow, begin, end);
        test_due(narrow, batches, &compounds.queue, due, end);
    }
    vcni_finish_compound_queue(&compounds.queue);
    for (size_t i = 0; i < BATCH_COUNT; i++)
        test_batch(narrow, &batches[i]);
}

bool vcni_test_pairs(vcni_narrow_phase *narrow) {
    size_t count = narrow->collider.wants_points ? 0 : narrow->asked.count;
    for (size_t job = 0; job < narrow->shares.count; job++)
        count += narrow->shares.items[job].test_count;
    narrow->stage.words.count = 0;
    test_jobs jobs = {narrow, narrow->collider, vcni_job_count(narrow->tasks, count, TESTS_PER_JOB)};
    jobs.without_points.wants_points = false;
    return !count || vcni_run_tests(narrow, test_job, &jobs, jobs.job_count);
}
