// Runs the steps of a scene's narrow phase, and looks after its memory.
#include "collision/scene/scene.h"

// Planning or writing fewer pairs takes less time than waking a thread.
enum { PAIRS_PER_SHARE = 256 };

// Memory is given back as by a world: after a window of updates that needed less, which doubles each time.
enum { FIRST_WINDOW = 8, MAX_WINDOW_DOUBLINGS = 6, BYTES_TO_IGNORE = 16384 };

// Such an array has nothing to keep when it grows, and no more headroom than a pair's budget leaves.
#define RESIZE_SCRATCH(memory, array, size)                                                                  \
    ((array)->count = 0,                                                                                     \
     ((size) <= (array)->capacity || VCNI_RESERVE_TIGHTLY(memory, array, (size) + (size) / 32 + 32)) &&      \
         ((array)->count = (size), true))

static bool reserve_plan(vcni_narrow_phase *narrow, size_t count) {
    vcni_memory *memory = &narrow->hook.memory;
    size_t mover_count = narrow->movers.list.count;
    size_t share_count = vcni_job_count(narrow->tasks, count, PAIRS_PER_SHARE);
    // Links between pairs have 31 bits.
    if (count >= INT32_MAX || !RESIZE_SCRATCH(memory, &narrow->plans, count) ||
        !RESIZE_SCRATCH(memory, &narrow->due, vcni_divide_up(count, 32)) ||
        !RESIZE_SCRATCH(memory, &narrow->touching, count) ||
        !RESIZE_SCRATCH(memory, &narrow->next_records, count + 1) ||
        !RESIZE_SCRATCH(memory, &narrow->first_grounds, mover_count) ||
        !RESIZE_SCRATCH(memory, &narrow->shares, share_count))
        return false;
    narrow->next_records.count = count;
    memset(narrow->first_grounds.items, 0, mover_count * sizeof(vcni_atomic));
    return true;
}

static bool plan_update(void *context, vcn_pairs asked, const bool **keep) {
    vcni_narrow_phase *narrow = context;
    vcni_memory *memory = &narrow->hook.memory;
    narrow->asked = asked;
    if (!RESIZE_SCRATCH(memory, &narrow->keep, asked.count))
        return false;
    *keep = narrow->keep.items;
    if (!narrow->collider.wants_points)
        return vcni_test_pairs(narrow);
    if (!vcni_movers_find(&narrow->movers, memory, narrow->bodies, narrow->tasks, narrow->kernels,
                          narrow->collider.margin) ||
        !reserve_plan(narrow, asked.count))
        return false;
    vcni_plan_pairs(narrow);
    return vcni_test_pairs(narrow) && vcni_smooth_seams(narrow) && vcni_prepare_manifolds(narrow);
}

static void free_scratch(vcni_narrow_phase *narrow) {
    vcni_memory *memory = &narrow->hook.memory;
    vcni_movers_free(&narrow->movers, memory);
    VCNI_FREE(memory, &narrow->keep);
    VCNI_FREE(memory, &narrow->plans);
    VCNI_FREE(memory, &narrow->due);
    VCNI_FREE(memory, &narrow->touching);
    VCNI_FREE(memory, &narrow->next_records);
    VCNI_FREE(memory, &narrow->first_grounds);
    VCNI_FREE(memory, &narrow->shares);
    VCNI_FREE(memory, &narrow->stage.words);
    VCNI_FREE(memory, &narrow->spill);
    VCNI_FREE(memory, &narrow->next_manifolds);
}

static size_t bytes_in_demand(const vcni_narrow_phase *narrow) {
    if (!narrow->collider.wants_points)
        return narrow->keep.count;
    size_t staged = vcni_max_size(narrow->manifolds.count * VCNI_STAGED_FULL, narrow->stage.words.count);
    return narrow->keep.count *
               (1 + sizeof(uint32_t) + sizeof(vcni_pair_plan) + 2 * sizeof(vcni_pair_record)) +
           (narrow->manifolds.count + narrow->spill.count + narrow->resting.manifold_count) *
               sizeof(vcn_manifold) +
           staged * sizeof(uint32_t) + narrow->resting.pair_count * 2 * sizeof(vcni_resting_pair) +
           narrow->movers.list.count * (sizeof(vcni_motion) + sizeof(vcni_atomic)) +
           narrow->movers.flushed.count * (sizeof(vcni_flushed_shape) + 3 * sizeof(vcni_map_entry)) +
           narrow->bodies->slot_count * sizeof(uint32_t);
}

static void give_back_memory(vcni_narrow_phase *narrow) {
    vcni_memory *memory = &narrow->hook.memory;
    free_scratch(narrow);
    VCNI_TRIM(memory, &narrow->manifolds);
    vcni_resting_trim(&narrow->resting, memory);
    size_t count = narrow->records.count;
    narrow->records.count += count > 0;
    VCNI_TRIM(memory, &narrow->records);
    narrow->records.count = count;
}

static void commit_update(void *context) {
    vcni_narrow_phase *narrow = context;
    if (narrow->collider.wants_points)
        vcni_publish_manifolds(narrow);
    narrow->recent_demand = vcni_max_size(narrow->recent_demand, bytes_in_demand(narrow));
    vcni_movers_forget_flushes(&narrow->movers);
    if (++narrow->window_age < (unsigned)FIRST_WINDOW << narrow->window_doublings)
        return;
    size_t demand = narrow->recent_demand;
    size_t ignored = narrow->collider.wants_points ? BYTES_TO_IGNORE : BYTES_TO_IGNORE / 4;
    narrow->window_age = 0;
    narrow->recent_demand = 0;
    if (narrow->hook.memory.bytes > demand + demand / 2 + ignored) {
        give_back_memory(narrow);
        narrow->window_doublings += narrow->window_doublings < MAX_WINDOW_DOUBLINGS;
    }
}

void vcni_narrow_phase_init(vcni_narrow_phase *narrow, const vcn_scene *scene, bool keeps_manifolds) {
    vcni_settings *settings = vcni_world_settings(scene->world);
    *narrow =
        (vcni_narrow_phase){.hook = {plan_update, commit_update, narrow, {settings->memory.allocator, 0}},
                            .scene = scene,
                            .bodies = vcni_world_body_table(scene->world),
                            .tasks = &settings->tasks,
                            .kernels = VCNI_KERNELS(carry_kernels, settings->simd),
                            .stage_kernels = VCNI_KERNELS(stage_kernels, settings->simd),
                            .collider = vcni_collider_of(settings->simd, scene->margin, keeps_manifolds)};
    settings->scene = &narrow->hook;
}

void vcni_narrow_phase_free(vcni_narrow_phase *narrow) {
    vcni_memory *memory = &narrow->hook.memory;
    free_scratch(narrow);
    VCNI_FREE(memory, &narrow->records);
    VCNI_FREE(memory, &narrow->manifolds);
    vcni_resting_free(&narrow->resting, memory);
}

bool vcni_narrow_phase_note_flush(vcni_narrow_phase *narrow) {
    return !narrow->collider.wants_points ||
           vcni_movers_note_flush(&narrow->movers, &narrow->hook.memory, narrow->bodies);
}

size_t vcni_records_lower_bound(const vcni_record_array *records, vcn_pair pair) {
    size_t low = 0;
    for (size_t length = records->count; length > 0;) {
        size_t half = length / 2;
        low += vcni_pair_key(records->items[low + half].pair) < vcni_pair_key(pair) ? length - half : 0;
        length = half;
    }
    return low;
}

static vcni_pair_record *find_record(const vcni_record_array *records, vcn_pair pair) {
    size_t at = vcni_records_lower_bound(records, pair);
    return at < records->count && vcni_pair_key(records->items[at].pair) == vcni_pair_key(pair)
               ? &records->items[at]
               : NULL;
}

void vcni_forget_slack(vcni_narrow_phase *narrow, vcn_pair pair) {
    vcni_pair_record *record = find_record(&narrow->records, pair);
    if (record)
        record->slack = 0;
}

vcn_manifolds vcni_manifolds_of_pair(const vcni_narrow_phase *narrow, vcn_pair pair) {
    const vcni_resting_pair *resting = vcni_resting_find(&narrow->resting, pair);
    if (resting)
        return (vcn_manifolds){narrow->resting.pool.items + resting->first, resting->count};
    const vcni_pair_record *record = find_record(&narrow->records, pair);
    if (!record || record[1].first == record->first)
        return (vcn_manifolds){0};
    return (vcn_manifolds){narrow->manifolds.items + record->first, record[1].first - record->first};
}

// The records are copied into the spare array, which has nothing to keep.
bool vcni_narrow_phase_reserve_copy(vcni_narrow_phase *narrow, const vcni_narrow_phase *source) {
    vcni_memory *memory = &narrow->hook.memory;
    size_t count = source->records.count;
    narrow->next_records.count = 0;
    return VCNI_RESERVE(memory, &narrow->next_records, count + (count > 0)) &&
           vcni_reserve_successor(&narrow->manifolds, &narrow->next_manifolds, memory,
                                  source->manifolds.count) &&
           vcni_resting_reserve_copy(&narrow->resting, memory, &source->resting) &&
           vcni_movers_reserve_copy(&narrow->movers, memory, &source->movers);
}

void vcni_narrow_phase_copy(vcni_narrow_phase *narrow, const vcni_narrow_phase *source) {
    vcni_memory *memory = &narrow->hook.memory;
    vcni_record_array records = narrow->next_records;
    records.count = source->records.count;
    if (records.count)
        memcpy(records.items, source->records.items, (records.count + 1) * sizeof *records.items);
    narrow->next_records = narrow->records;
    narrow->records = records;
    vcni_take_successor(&narrow->manifolds, &narrow->next_manifolds, memory);
    VCNI_ASSIGN(&narrow->manifolds, &source->manifolds);
    vcni_resting_copy(&narrow->resting, memory, &source->resting);
    vcni_movers_copy(&narrow->movers, &source->movers);
}
