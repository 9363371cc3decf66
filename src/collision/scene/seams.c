// Finds the shapes that lie across a seam between two grounds, and tests them against those as one surface.
//
// A ground is a static shape or a mesh. Tested alone, the edge of one tile gives a normal that would stop a
// box on the next. Such a manifold shows by its points, which lie in the plane of the other tile's.
#include "collision/manifold/carry.h"
#include "collision/scene/scene.h"

enum { MOVERS_PER_JOB = 128, MAX_GROUNDS = VCN_MAX_MANIFOLDS };

// Two normals with a higher cosine count as one.
static const double SAME_NORMAL = 0.9999;

// A point lies in a plane within these shares of the shape's bounding radius and of its coordinates.
static const double SIZE_TOLERANCE = 0x1p-12, PLACE_TOLERANCE = 0x1p-22;

// A shape, and its pairs with the grounds that it touches.
typedef struct ground_group {
    uint32_t id;
    const vcni_packed_shape *shape;
    size_t count;
    uint32_t positions[MAX_GROUNDS];
} ground_group;

// Manifold `index` of an asked pair as it will be, with the ground as its first shape.
static vcni_fresh_manifold manifold_on_ground(const vcni_narrow_phase *narrow, uint32_t id, size_t position,
                                              size_t index) {
    const vcni_pair_plan *plan = &narrow->plans.items[position];
    vcn_pair pair = narrow->asked.items[position];
    vcn_manifold manifold;
    if (plan->state == VCNI_TESTED) {
        uint32_t at = plan->staged;
        do
            at = vcni_stage_get(&narrow->stage, at, pair, &manifold);
        while (index--);
    } else {
        manifold = narrow->manifolds.items[plan->old_first + index];
        narrow->kernels->carry(&(vcni_moved_manifold){vcni_motions_of(narrow, pair), &manifold, NULL}, 1);
    }
    vcni_fresh_manifold fresh = {.point_count = manifold.point_count};
    memcpy(fresh.normal, manifold.normal, sizeof fresh.normal);
    for (int k = 0; k < 4; k++)
        memcpy(fresh.points[k], &manifold.points[k], sizeof fresh.points[k]);
    return pair.a == id ? vcni_reverse_manifold(fresh) : fresh;
}

// Sorts the deepest pair first, and then by position.
static uint64_t rank_of(const vcni_narrow_phase *narrow, uint32_t id, uint32_t position) {
    float depth = -INFINITY;
    for (size_t i = 0; i < narrow->plans.items[position].count; i++) {
        vcni_fresh_manifold manifold = manifold_on_ground(narrow, id, position, i);
        for (uint32_t k = 0; k < manifold.point_count; k++)
            depth = vcni_max(depth, manifold.points[k][3] + 0);
    }
    return (uint64_t)~vcni_float_order(depth) << 32 | position;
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
static bool gather_grounds(const vcni_narrow_phase *narrow, uint32_t first_link, ground_group *group) {
    const vcni_pair_record *records = narrow->next_records.items;
    size_t touching = 0;
    bool has_news = false;
    for (uint32_t link = first_link; link; link = records[link - 1].first) {
        const vcni_pair_plan *plan = &narrow->plans.items[link - 1];
        touching += plan->count > 0;
        has_news |= plan->count > 0 && plan->state == VCNI_TESTED;
    }
    if (touching < 2 || !has_news)
        return false;
    uint64_t ranks[MAX_GROUNDS + 1], positions[MAX_GROUNDS + 1];
    size_t count = 0;
    for (uint32_t link = first_link; link; link = records[link - 1].first)
        if (narrow->plans.items[link - 1].count)
            insert_key(ranks, &count,
                       touching > MAX_GROUNDS ? rank_of(narrow, group->id, link - 1) : link - 1);
    group->count = 0;
    for (size_t i = 0; i < count; i++)
        insert_key(positions, &group->count, (uint32_t)ranks[i]);
    for (size_t i = 0; i < group->count; i++)
        group->positions[i] = (uint32_t)positions[i];
    return true;
}

// Whether the points of `manifold` lie in or beneath the plane of `cover`, though its normal is another.
static bool is_covered(const vcni_fresh_manifold *manifold, const vcni_fresh_manifold *cover, double size) {
    vcni_vec normal = vcni_vec_of(cover->normal);
    if (vcni_dot(normal, vcni_vec_of(manifold->normal)) >= SAME_NORMAL)
        return false;
    double top = -INFINITY;
    for (uint32_t k = 0; k < cover->point_count; k++)
        top = vcni_greater(top, vcni_dot(normal, vcni_vec_of(cover->points[k])));
    top += SIZE_TOLERANCE * size + PLACE_TOLERANCE * vcni_size(vcni_vec_of(cover->points[0]));
    for (uint32_t k = 0; k < manifold->point_count; k++)
        if (vcni_dot(normal, vcni_vec_of(manifold->points[k])) > top)
            return false;
    return true;
}

static bool has_seam(const vcni_narrow_phase *narrow, const ground_group *group) {
    vcni_fresh_manifold manifolds[MAX_GROUNDS * VCN_MAX_MANIFOLDS];
    double size = vcni_ball_around(group->shape).radius;
    size_t count = 0;
    for (size_t ground = 0; ground < group->count; ground++) {
        size_t of_others = count;
        for (size_t i = 0; i < narrow->plans.items[group->positions[ground]].count; i++, count++) {
            manifolds[count] = manifold_on_ground(narrow, group->id, group->positions[ground], i);
            for (size_t other = 0; other < of_others; other++)
                if (is_covered(&manifolds[count], &manifolds[other], size) ||
                    is_covered(&manifolds[other], &manifolds[count], size))
                    return true;
        }
    }
    return false;
}

// False, with nothing changed, if the stage is full.
static bool test_as_one(vcni_narrow_phase *narrow, const ground_group *group) {
    const vcni_packed_shape *grounds[MAX_GROUNDS];
    for (size_t i = 0; i < group->count; i++) {
        vcn_pair pair = narrow->asked.items[group->positions[i]];
        grounds[i] = vcni_shape_of(narrow, pair.a == group->id ? pair.b : pair.a);
    }
    vcni_ground_collision result;
    vcni_collide_ground(&narrow->collider, group->shape, grounds, group->count, &result);
    uint32_t at = vcni_stage_claim(&narrow->stage, vcni_staged_ground_size(&result));
    if (at == VCNI_NONE)
        return false;
    for (size_t i = 0; i < result.count; i++) {
        const vcni_ground_manifold *manifold = &result.manifolds[i];
        uint32_t position = group->positions[manifold->target];
        vcni_pair_plan *plan = &narrow->plans.items[position];
        if (i == 0 || manifold[-1].target != manifold->target) {
            plan->staged = at;
            plan->count = 0;
            plan->state = VCNI_TESTED;
            narrow->next_records.items[position].slack = 0;
        }
        plan->count++;
        at =
            vcni_stage_put_ground(&narrow->stage, at, manifold, narrow->asked.items[position].a != group->id);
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
        uint32_t id = vcni_mover_of(narrow, pair.a) >> VCNI_MOVER_FLAG_BITS == number ? pair.a : pair.b;
        ground_group group = {.id = id, .shape = vcni_shape_of(narrow, id)};
        if (!gather_grounds(narrow, link, &group) || !has_seam(narrow, &group) || test_as_one(narrow, &group))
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
