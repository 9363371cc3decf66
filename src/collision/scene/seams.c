// Finds the shapes that lie across a seam between two grounds, and tests them against those as one surface.
//
// A ground is a static shape or a mesh. Tested alone, the edge of one tile gives a normal that would stop a
// box on the next. Such a manifold shows by its points, which lie in the plane of the other tile's.
// Only the deepest grounds are tested together. Each other is then tested with those whose planes cover it.
#include "collision/compound/manifolds.h"
#include "collision/manifold/carry.h"
#include "collision/manifold/cover.h"
#include "collision/scene/scene.h"

enum { MOVERS_PER_JOB = 128, MAX_GROUNDS = VCN_MAX_MANIFOLDS, MAX_COVERS = 8 };

// A shape, and its pairs with the grounds that it touches.
typedef struct ground_group {
    uint32_t id, first_link;
    const vcni_packed_shape *shape;
    double size;
    size_t count;
    uint32_t positions[MAX_GROUNDS];

    // If it touches more than those: the deepest manifold along each normal, and its pair.
    size_t cover_count;
    vcni_fresh_manifold covers[MAX_COVERS];
    uint32_t cover_positions[MAX_COVERS];
} ground_group;

#define FOR_GROUNDS(link, narrow, group)                                                                     \
    for (uint32_t link = (group)->first_link; (link); (link) = (narrow)->next_records.items[(link)-1].first)

// Manifold `index` of an asked pair as it will be, with the ground as its first shape.
static vcni_fresh_manifold manifold_on_ground(const vcni_narrow_phase *narrow, uint32_t id, size_t position,
                                              size_t index) {
    const vcni_pair_plan *plan = &narrow->plans.items[position];
    vcn_pair pair = narrow->asked.items[position];
    vcn_manifold manifold;
    if (plan->is_tested) {
        uint32_t at = plan->staged;
        while (index--)
            at = vcni_staged_end(&narrow->stage, at);
        narrow->stage_kernels->unstage(&narrow->stage, &(vcni_staged_manifold){NULL, at}, 1, &manifold, NULL);
    } else {
        manifold = narrow->manifolds.items[plan->old_first + index];
        narrow->kernels->carry(
            &(vcni_moved_manifold){vcni_motions_of(vcni_movers_of(narrow), pair), &manifold, NULL}, 1);
    }
    vcni_fresh_manifold fresh = {.point_count = manifold.point_count};
    memcpy(fresh.normal, manifold.normal, sizeof fresh.normal);
    for (int k = 0; k < 4; k++)
        memcpy(fresh.points[k], &manifold.points[k], sizeof fresh.points[k]);
    return pair.a == id ? vcni_reverse_manifold(fresh) : fresh;
}

// Sorts the deepest first, and then by position.
static uint64_t rank_of(const vcni_fresh_manifold *manifold, uint32_t position) {
    float depth = -INFINITY;
    for (uint32_t k = 0; k < manifold->point_count; k++)
        depth = vcni_max(depth, manifold->points[k][3] + 0);
    return (uint64_t)~vcni_float_order(depth) << 32 | position;
}

static uint64_t rank_of_pair(const vcni_narrow_phase *narrow, uint32_t id, uint32_t position) {
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < narrow->plans.items[position].count; i++) {
        vcni_fresh_manifold manifold = manifold_on_ground(narrow, id, position, i);
        uint64_t rank = rank_of(&manifold, position);
        least = rank < least ? rank : least;
    }
    return least;
}

// Adds the deepest manifold whose normal is new, and no seam's. False if there is none.
static bool add_cover(const vcni_narrow_phase *narrow, ground_group *group) {
    uint64_t least = UINT64_MAX;
    FOR_GROUNDS (link, narrow, group) {
        for (size_t i = 0; i < narrow->plans.items[link - 1].count; i++) {
            vcni_fresh_manifold manifold = manifold_on_ground(narrow, group->id, link - 1, i);
            uint64_t rank = rank_of(&manifold, link - 1);
            for (size_t other = 0; other < group->cover_count; other++)
                if (vcni_are_alike(&manifold, &group->covers[other]) ||
                    vcni_is_covered(&manifold, &group->covers[other], group->size))
                    rank = UINT64_MAX;
            if (rank < least) {
                least = rank;
                group->covers[group->cover_count] = manifold;
            }
        }
    }
    group->cover_positions[group->cover_count] = (uint32_t)least;
    group->cover_count += least != UINT64_MAX;
    return least != UINT64_MAX;
}

// Puts `key` into a sorted list, which drops its last if it is full.
static void insert_key(uint64_t keys[MAX_GROUNDS + 1], size_t *count, uint64_t key) {
    size_t at = *count;
    for (; at > 0 && keys[at - 1] > key; at--)
        keys[at] = keys[at - 1];
    keys[at] = key;
    *count += *count < MAX_GROUNDS;
}

// The positions ascend, and with them the ids of the grounds. False if no seam can have come about.
static bool gather_grounds(const vcni_narrow_phase *narrow, ground_group *group) {
    size_t touching = 0;
    bool has_news = false;
    FOR_GROUNDS (link, narrow, group) {
        const vcni_pair_plan *plan = &narrow->plans.items[link - 1];
        touching += plan->count > 0;
        has_news |= plan->count > 0 && plan->is_tested;
    }
    if (touching < 2 || !has_news)
        return false;
    uint64_t ranks[MAX_GROUNDS + 1], positions[MAX_GROUNDS + 1];
    size_t count = 0;
    FOR_GROUNDS (link, narrow, group)
        if (narrow->plans.items[link - 1].count)
            insert_key(ranks, &count,
                       touching > MAX_GROUNDS ? rank_of_pair(narrow, group->id, link - 1) : link - 1);
    group->count = 0;
    for (size_t i = 0; i < count; i++)
        insert_key(positions, &group->count, (uint32_t)ranks[i]);
    for (size_t i = 0; i < group->count; i++)
        group->positions[i] = (uint32_t)positions[i];
    group->size = vcni_ball_around(group->shape).radius;
    group->cover_count = 0;
    for (bool has_more = touching > MAX_GROUNDS; has_more && group->cover_count < MAX_COVERS;)
        has_more = add_cover(narrow, group);
    return true;
}

static bool has_seam(const vcni_narrow_phase *narrow, const ground_group *group) {
    vcni_fresh_manifold manifolds[MAX_GROUNDS * VCN_MAX_MANIFOLDS];
    double size = group->size;
    size_t count = 0;
    for (size_t ground = 0; ground < group->count; ground++) {
        size_t of_others = count;
        for (size_t i = 0; i < narrow->plans.items[group->positions[ground]].count; i++, count++) {
            manifolds[count] = manifold_on_ground(narrow, group->id, group->positions[ground], i);
            for (size_t other = 0; other < of_others; other++)
                if (vcni_is_covered(&manifolds[count], &manifolds[other], size) ||
                    vcni_is_covered(&manifolds[other], &manifolds[count], size))
                    return true;
        }
    }
    return false;
}

static const vcni_packed_shape *ground_at(const vcni_narrow_phase *narrow, const ground_group *group,
                                          uint32_t position) {
    vcn_pair pair = narrow->asked.items[position];
    return vcni_shape_of(narrow, pair.a == group->id ? pair.b : pair.a);
}

static void collide_as_one(const vcni_narrow_phase *narrow, const ground_group *group,
                           const uint32_t *positions, size_t count, vcni_ground_collision *result) {
    const vcni_packed_shape *grounds[MAX_GROUNDS];
    bool has_compound = false;
    for (size_t i = 0; i < count; i++) {
        grounds[i] = ground_at(narrow, group, positions[i]);
        has_compound |= vcni_has_compound(group->shape, grounds[i]);
    }
    (has_compound ? vcni_collide_compounds : vcni_collide_ground)(&narrow->collider, group->shape, grounds,
                                                                  count, result);
}

// Replaces the manifolds of the first `count` grounds of a result. Returns the position after them.
static uint32_t stage_grounds(vcni_narrow_phase *narrow, const ground_group *group, const uint32_t *positions,
                              size_t count, const vcni_ground_collision *result, uint32_t at) {
    for (size_t i = 0; i < result->count && result->manifolds[i].target < count; i++) {
        const vcni_ground_manifold *manifold = &result->manifolds[i];
        uint32_t position = positions[manifold->target];
        vcni_pair_plan *plan = &narrow->plans.items[position];
        if (i == 0 || manifold[-1].target != manifold->target) {
            plan->staged = at;
            plan->count = 0;
            plan->is_tested = true;
            narrow->next_records.items[position].slack = 0;
        }
        plan->count++;
        at =
            vcni_stage_put_ground(&narrow->stage, at, manifold, narrow->asked.items[position].a != group->id);
    }
    return at;
}

// Lists a pair that is not among the deepest, and then those that cover it. Returns their number, or 0 if it
// has nothing to fear.
static size_t list_with_covers(const vcni_narrow_phase *narrow, const ground_group *group, uint32_t position,
                               uint32_t positions[1 + MAX_COVERS]) {
    for (size_t i = 0; i < group->count; i++)
        if (group->positions[i] == position)
            return 0;
    size_t count = 1;
    positions[0] = position;
    for (size_t i = 0; i < narrow->plans.items[position].count; i++) {
        vcni_fresh_manifold manifold = manifold_on_ground(narrow, group->id, position, i);
        for (size_t cover = 0; cover < group->cover_count; cover++) {
            bool is_listed = false;
            for (size_t k = 0; k < count; k++)
                is_listed |= positions[k] == group->cover_positions[cover];
            if (!is_listed && vcni_is_covered(&manifold, &group->covers[cover], group->size))
                positions[count++] = group->cover_positions[cover];
        }
    }
    return count > 1 ? count : 0;
}

static size_t most_staged(const vcni_packed_shape *shape, const vcni_packed_shape *ground) {
    size_t count = vcni_is_convex(shape->kind) && vcni_is_convex(ground->kind) ? 1 : VCN_MAX_MANIFOLDS;
    return count * (VCNI_STAGED_FULL + VCNI_STAGED_LONGEST_END);
}

// All the room is claimed at once, so that nothing has changed if the stage is full. It then returns false.
static bool smooth_group(vcni_narrow_phase *narrow, const ground_group *group) {
    vcni_ground_collision result;
    result.count = 0;
    if (has_seam(narrow, group))
        collide_as_one(narrow, group, group->positions, group->count, &result);
    size_t own_size = vcni_staged_ground_size(&result), size = own_size;
    uint32_t positions[1 + MAX_COVERS];
    if (group->cover_count)
        FOR_GROUNDS (link, narrow, group)
            if (list_with_covers(narrow, group, link - 1, positions))
                size += most_staged(group->shape, ground_at(narrow, group, link - 1));
    uint32_t at = size ? vcni_stage_claim(&narrow->stage, size) : 0;
    if (at == VCNI_NONE)
        return false;
    at = stage_grounds(narrow, group, group->positions, group->count, &result, at);
    if (size == own_size)
        return true;
    FOR_GROUNDS (link, narrow, group) {
        size_t count = list_with_covers(narrow, group, link - 1, positions);
        if (count) {
            collide_as_one(narrow, group, positions, count, &result);
            at = stage_grounds(narrow, group, positions, 1, &result, at);
        }
    }
    return true;
}

typedef struct seam_jobs {
    vcni_narrow_phase *narrow;
    size_t job_count;
} seam_jobs;

static void seams_job(void *argument, size_t job) {
    const seam_jobs *jobs = argument;
    vcni_narrow_phase *narrow = jobs->narrow;
    size_t count = narrow->first_grounds.count;
    size_t end = vcni_job_start(count, job + 1, jobs->job_count);
    for (size_t number = vcni_job_start(count, job, jobs->job_count); number < end; number++) {
        vcni_atomic *first = &narrow->first_grounds.items[number];
        uint32_t link = (uint32_t)vcni_atomic_load(first);
        if (!link || !narrow->next_records.items[link - 1].first)
            continue;
        vcn_pair pair = narrow->asked.items[link - 1];
        ground_group group;
        group.id =
            vcni_mover_of(vcni_movers_of(narrow), pair.a) >> VCNI_MOVER_FLAG_BITS == number ? pair.a : pair.b;
        group.first_link = link;
        group.shape = vcni_shape_of(narrow, group.id);
        if (!gather_grounds(narrow, &group) || smooth_group(narrow, &group))
            vcni_atomic_store(first, 0);
    }
}

bool vcni_smooth_seams(vcni_narrow_phase *narrow) {
    bool has_seams = false;
    for (size_t job = 0; job < narrow->shares.count; job++)
        has_seams |= narrow->shares.items[job].has_seams;
    seam_jobs jobs = {narrow, vcni_job_count(narrow->tasks, narrow->first_grounds.count, MOVERS_PER_JOB)};
    return !has_seams || vcni_run_tests(narrow, seams_job, &jobs, jobs.job_count);
}
