// Finds the overlapping pairs in one cell of the spatial hash, by sweep and prune.
//
// 1. The cell's bodies are copied into their order along the sweep. The order need not be exact: one counting
//    sort into as many steps as there are bodies leaves about one to a step.
// 2. Each gets quantised bounds across the sweep, in one word.
// 3. Eight consecutive words stay in a register and are tested against the eight that come one later, then
//    two later, and so on until none of those starts before its partner stops. So the loop has one
//    unpredictable exit for eight boxes, and runs only as long as the cell is crowded.
// 4. The few that pass get the exact test.
#include "world/kernels/cell.h"

#include "base/sort.h"

// The quantised bounds are six fields, each with a spare bit above it. From the lowest: the box's min on u
// and on v, in 64ths of the cell; its max on both, counted from the far side; and the two flags of its entry.
//
// Swapping min with max and inverting every field gives the box's limits. Another box can overlap it, and
// this cell be the one to report that, only if no field of the other's bounds exceeds the limit. One
// subtraction tests all six, as a field that does borrows from its spare bit (Lamport, 1975).
enum { LAST_QUANTUM = 63, FIELD_BITS = 7 };
#define SPARE_BITS 0xa8102040U
#define MIN_FIELDS 0x3fffU

// About the mean number of bodies in the same step at which a full sort costs less than the extra tests.
enum { MAX_CROWDING = 24 };

// Steps must be whole numbers in `float`.
enum { MAX_STEPS = 1 << 22 };

// A round is four tests of eight, whose outcomes make one 32-bit mask.
enum { TESTS_PER_ROUND = 4, MAX_ROUNDS = 256, MAX_HITS = 512 };

// In deciding whether a crowded cell is worth going on with: the tests that an exact one counts for, and
// those that a pair pays for.
enum { TESTS_PER_HIT = 4, TESTS_PER_PAIR = 16 };

typedef struct unsorted_cell {
    vcni_entries lists[4];
    float *starts;
    uint32_t *steps, *counts;
} unsorted_cell;

// Maps a coordinate on the sweep's axis to its step.
typedef struct step_scale {
    float origin, steps_per_unit, last;
} step_scale;

static void gather_starts(const unsorted_cell *cell, int axis) {
    float *next = cell->starts;
    for (int list = 0; list < 4; list++)
        for (size_t i = 0; i < cell->lists[list].count; i++)
            *next++ = cell->lists[list].items[i].box.min[axis];
    f8_store(next, f8_set(cell->starts[0]));
}

VCNI_ALWAYS_INLINE f8 in_steps(const step_scale *stepping, f8 coordinates) {
    return f8_mul(f8_sub(coordinates, f8_set(stepping->origin)), f8_set(stepping->steps_per_unit));
}

VCNI_ALWAYS_INLINE i8 step_of(const step_scale *stepping, f8 coordinates) {
    return i8_truncate(f8_min(in_steps(stepping, coordinates), f8_set(stepping->last)));
}

static bool is_crowded(const uint32_t *counts, size_t step_count, size_t body_count) {
    f8 squares = f8_set(0);
    for (size_t first = 0; first < step_count; first += 8) {
        f8 here = f8_from_i8(i8_load(counts + first));
        squares = f8_add(squares, f8_mul(here, here));
    }
    return f8_highest(squares) > (float)body_count * MAX_CROWDING / 2;
}

// Leaves in `counts` where each step begins. False if the bodies bunch up in a few steps.
static bool count_steps(const unsorted_cell *from, size_t count, step_scale *stepping) {
    f8 lowest = f8_load(from->starts);
    f8 highest = lowest;
    for (size_t i = 8; i < count; i += 8) {
        lowest = f8_min(lowest, f8_load(from->starts + i));
        highest = f8_max(highest, f8_load(from->starts + i));
    }
    size_t step_count = vcni_min_size(count, MAX_STEPS);
    stepping->origin = f8_lowest(lowest);
    stepping->steps_per_unit = (float)step_count / (f8_highest(highest) - stepping->origin);
    stepping->last = (float)(step_count - 1);
    if (!(stepping->steps_per_unit >= FLT_MIN && stepping->steps_per_unit <= FLT_MAX))
        return false;

    uint32_t *steps = from->steps;
    uint32_t *counts = from->counts;
    for (size_t i = 0; i < count; i += 8) {
        i8_store(steps + i, step_of(stepping, f8_load(from->starts + i)));
        i8_store(counts + i, i8_set(0));
    }
    for (size_t i = 0; i < count; i++)
        counts[steps[i]]++;
    if (count > MAX_CROWDING && is_crowded(counts, step_count, count))
        return false;
    counts_to_starts(counts, step_count);
    return true;
}

// Gives each entry a step of its own.
static void sort_fully(const unsorted_cell *from, size_t count, uint64_t *scratch) {
    for (size_t i = 0; i < count; i++) {
        uint64_t key = (uint64_t)vcni_float_order(from->starts[i]) << 32 | i;
        memcpy(&scratch[i], &key, sizeof key);
    }
    const uint64_t *keys = vcni_sort_keys(scratch, scratch + count, count, 32, 64);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key;
        memcpy(&key, &keys[i], sizeof key);
        from->steps[(uint32_t)key] = from->counts[i] = i;
    }
}

static void deal_bodies(const vcni_box_set *set, unsorted_cell from, loaded_cell cell) {
    // What each list's entries get in their last word.
    static const uint32_t flags[4][8] = {
        {0}, {[7] = VCNI_EARLIER_U}, {[7] = VCNI_EARLIER_V}, {[7] = VCNI_EARLIER_U | VCNI_EARLIER_V}};
    const uint32_t *step = from.steps;
    for (int list = 0; list < 4; list++) {
        const vcni_entry *entries = from.lists[list].items;
        for (size_t i = 0; i < from.lists[list].count; i++) {
            size_t at = from.counts[*step++]++;
            i8_store((void *)&cell.bodies[at],
                     i8_or(i8_load((const void *)&entries[i]), i8_load(flags[list])));
            cell.bounds[at] = entries[i].earlier | flags[list][7];
        }
    }
    for (size_t i = 0; set->slots && i < cell.count; i++)
        cell.bodies[i].index = set->slots[cell.bodies[i].index];
    for (size_t i = cell.count; i < cell.count + 8; i++)
        cell.bodies[i] = cell.bodies[0];
    i8_store(cell.bounds + cell.count, i8_set(0));
    i8_store(cell.bounds + cell.count + 8, i8_set(0));
}

// Maps coordinates on u or v to a field. Any map that never decreases would be right.
typedef struct field_scale {
    f8 origin, steps_per_unit;
} field_scale;

// Any entry that began in the cell, or ends in it, says where the cell lies.
static field_scale field_scale_of(const vcni_grid *grid, const vcni_entry *entry, int side) {
    const vcn_box *box = &entry->box;
    bool is_earlier = entry->earlier & (side ? VCNI_EARLIER_V : VCNI_EARLIER_U);
    float origin = vcni_grid_cell_start(
        grid, side, vcni_grid_cell(grid, side, (is_earlier ? box->max : box->min)[grid->axes[side]]));
    return (field_scale){f8_set(vcni_min(vcni_max(origin, -FLT_MAX), FLT_MAX)),
                         f8_set(vcni_min(grid->cells_per_unit * (LAST_QUANTUM + 1), FLT_MAX))};
}

VCNI_ALWAYS_INLINE i8 quantize(const field_scale *scale, f8 coordinates, int field) {
    f8 steps = f8_mul(f8_sub(coordinates, scale->origin), scale->steps_per_unit);
    return i8_shift_left(i8_truncate(f8_min(f8_max(steps, f8_set(0)), f8_set(LAST_QUANTUM))),
                         field * FIELD_BITS);
}

// Without `stepping` the boxes are in exact order.
static void describe_boxes(const vcni_hash *hash, const step_scale *stepping, const vcni_entry *any,
                           loaded_cell cell) {
    size_t u = (size_t)hash->grid.axes[0];
    size_t v = (size_t)hash->grid.axes[1];
    size_t axis = (size_t)hash->grid.axes[2];
    field_scale scale_u = field_scale_of(&hash->grid, any, 0);
    field_scale scale_v = field_scale_of(&hash->grid, any, 1);
    i8 max_fields = i8_set((MIN_FIELDS & ~SPARE_BITS) << 2 * FIELD_BITS);
    for (size_t first = 0; first < cell.count; first += 8) {
        const float *rows[8];
        for (size_t i = 0; i < 8; i++)
            rows[i] = (const float *)&cell.bodies[first + i];
        f8 columns[6];
        f8_load_columns(rows, columns);
        i8 mins = i8_or(quantize(&scale_u, columns[u], 0), quantize(&scale_v, columns[v], 1));
        i8 maxes = i8_or(quantize(&scale_u, columns[u + 3], 2), quantize(&scale_v, columns[v + 3], 3));
        i8_store(cell.bounds + first,
                 i8_or(i8_or(mins, i8_xor(maxes, max_fields)), i8_load(cell.bounds + first)));
        f8_store(cell.start + first, stepping ? f8_from_i8(step_of(stepping, columns[axis])) : columns[axis]);
        f8_store(cell.stop + first, stepping ? in_steps(stepping, columns[axis + 3]) : columns[axis + 3]);
    }
    f8_store(cell.start + cell.count, f8_set(NAN));
    f8_store(cell.start + cell.count + 8, f8_set(NAN));
    f8_store(cell.stop + cell.count, f8_set(NAN));
}

// False if no body has a group.
static bool load_groups(const vcni_bodies *bodies, loaded_cell cell) {
    uint32_t any = 0;
    for (size_t i = 0; i < cell.count; i++)
        any |= cell.groups[i] = vcni_class_of(bodies, cell.bodies[i].index)->group;
    i8_store(cell.groups + cell.count, i8_set(0));
    i8_store(cell.groups + cell.count + 8, i8_set(0));
    return any != 0;
}

static loaded_cell load_cell(const vcni_cell_job *job, uint32_t index, const vcni_pair_sink *sink) {
    size_t count = job->hash->cells.items[index].entry_count;
    size_t length = vcni_cell_column_length(count);
    float *floats = job->scratch;
    uint32_t *words = job->scratch;
    // Four columns serve the sort, and then what is made from the sorted boxes.
    unsorted_cell unsorted = {.starts = floats + length, words + 2 * length, words + 3 * length};
    loaded_cell cell = {count,           (void *)(floats + 4 * length),
                        words,           words + 3 * length,
                        floats + length, floats + 2 * length};

    vcni_hash_cell_lists(job->hash, index, unsorted.lists);
    gather_starts(&unsorted, job->hash->grid.axes[2]);
    step_scale stepping;
    bool is_stepped = count_steps(&unsorted, count, &stepping);
    if (!is_stepped)
        sort_fully(&unsorted, count, (void *)cell.bodies);
    deal_bodies(&job->hash->set, unsorted, cell);
    if (sink)
        describe_boxes(job->hash, is_stepped ? &stepping : NULL,
                       unsorted.lists[0].count ? unsorted.lists[0].items : cell.bodies, cell);
    if (!sink || !sink->search->sweeps_groups || !load_groups(sink->search->bodies, cell))
        cell.groups = NULL;
    return cell;
}

// The rounds in which some pair passed. Bit 8 * k + i stands for the boxes at `own + i` and `other + k + i`.
typedef struct round_list {
    uint32_t passed[MAX_ROUNDS + 8];
    uint32_t own[MAX_ROUNDS + 8], other[MAX_ROUNDS + 8];
} round_list;

// Offsets of the cell's bodies, in floats, and then slots.
typedef struct hit_list {
    uint32_t first[MAX_HITS + 8], second[MAX_HITS + 8];
    uint32_t kept_first[MAX_HITS + 8], kept_second[MAX_HITS + 8];
} hit_list;

// The sweep itself reads next to no memory, so it fetches the next cell's entries meanwhile.
VCNI_ALWAYS_INLINE void fetch_upcoming(vcni_entries upcoming, size_t first) {
    for (size_t i = 0; first < upcoming.count && i < 8; i += 2)
        vcni_prefetch_for_later(upcoming.items + first + i);
}

// Takes the lowest bit from each round, eight rounds at a time, and keeps those that have more. So no branch
// depends on a mask. Returns how many are left.
static size_t take_one_hit_each(round_list *rounds, size_t count, uint32_t *first, uint32_t *second) {
    i8 zero = i8_set(0);
    i8_store(rounds->passed + count, zero);
    size_t left = 0;
    for (size_t i = 0; i < count; i += 8) {
        i8 passed = i8_load(rounds->passed + i);
        i8 lowest = i8_and(passed, i8_sub(zero, passed));
        // The exponent of a power of two is its bit's number plus 127, which is 1 less modulo 32.
        i8 bit = i8_add(i8_shift_right(i8_bits(f8_from_i8(lowest)), 23), i8_set(1));
        i8 lane = i8_and(bit, i8_set(7));
        i8 test = i8_and(i8_shift_right(bit, 3), i8_set(3));
        i8_store(first + i, i8_shift_left(i8_add(i8_load(rounds->own + i), lane), 3));
        i8_store(second + i, i8_shift_left(i8_add(i8_load(rounds->other + i), i8_add(lane, test)), 3));

        passed = i8_xor(passed, lowest);
        unsigned has_more = m8_bits(i8_equal(passed, zero)) ^ 0xff;
        i8_store(rounds->passed + i, passed);
        copy_set_lanes(rounds->passed + left, rounds->passed + i, has_more);
        copy_set_lanes(rounds->own + left, rounds->own + i, has_more);
        copy_set_lanes(rounds->other + left, rounds->other + i, has_more);
        left += lane_count(has_more);
    }
    return left;
}

static size_t keep_exact_hits(const loaded_cell *cell, hit_list *hits, size_t count) {
    const float *floats = (const float *)cell->bodies;
    // Past the last hit comes the first body against itself, which the count then leaves out.
    i8_store(hits->first + count, i8_set(0));
    i8_store(hits->second + count, i8_set(0));
    size_t kept = 0;
    for (size_t i = 0; i < count; i += 8) {
        unsigned lanes = overlapping_boxes(floats, 1, hits->first + i, hits->second + i, 1);
        copy_set_lanes(hits->kept_first + kept, hits->first + i, lanes);
        copy_set_lanes(hits->kept_second + kept, hits->second + i, lanes);
        kept += lane_count(lanes);
    }
    kept -= (8 - count % 8) % 8;
    for (size_t i = 0; i < kept; i++) {
        hits->first[i] = ((const vcni_entry *)(floats + hits->kept_first[i]))->index;
        hits->second[i] = ((const vcni_entry *)(floats + hits->kept_second[i]))->index;
    }
    return kept;
}

static bool offer_rounds(vcni_cell_job *job, const loaded_cell *cell, round_list *rounds, size_t count,
                         vcni_pair_sink *sink) {
    while (count) {
        hit_list hits;
        size_t hit_count = 0;
        while (count && hit_count + count <= MAX_HITS) {
            size_t left = take_one_hit_each(rounds, count, hits.first + hit_count, hits.second + hit_count);
            hit_count += count;
            count = left;
        }
        job->tests += hit_count * TESTS_PER_HIT;
        if (!vcni_sink_offer(sink, hits.first, hits.second, keep_exact_hits(cell, &hits, hit_count)))
            return false;
    }
    return true;
}

VCNI_ALWAYS_INLINE i8 limits_of(i8 bounds) {
    i8 mins = i8_and(bounds, i8_set(MIN_FIELDS));
    i8 maxes = i8_and(i8_shift_right(bounds, 2 * FIELD_BITS), i8_set(MIN_FIELDS));
    i8 flags = i8_and(bounds, i8_set(VCNI_EARLIER_U | VCNI_EARLIER_V));
    // Inverting also sets the spare bits.
    return i8_xor(i8_or(i8_or(i8_shift_left(mins, 2 * FIELD_BITS), maxes), flags), i8_set(UINT32_MAX));
}

// Returns false if the search is over.
VCNI_ALWAYS_INLINE bool sweep(vcni_cell_job *job, const loaded_cell *loaded, vcni_entries upcoming,
                              vcni_pair_sink *sink, bool has_groups) {
    loaded_cell cell = *loaded;
    i8 spare_bits = i8_set(SPARE_BITS);
    round_list rounds;
    size_t count = 0;
    for (size_t own = 0; own < cell.count; own += 8) {
        fetch_upcoming(upcoming, own);
        i8 limits = limits_of(i8_load(cell.bounds + own));
        f8 stop = f8_load(cell.stop + own);
        i8 groups = has_groups ? i8_load(cell.groups + own) : limits;
        uint32_t grouped = (m8_bits(i8_equal(groups, i8_set(0))) ^ UINT8_MAX) * 0x01010101U;
        size_t other = own + 1;

        m8 near;
        do {
            m8 passed[TESTS_PER_ROUND];
            m8 alike[TESTS_PER_ROUND];
            for (size_t k = 0; k < TESTS_PER_ROUND; k++) {
                i8 room = i8_sub(limits, i8_load(cell.bounds + other + k));
                near = f8_at_most(f8_load(cell.start + other + k), stop);
                passed[k] = m8_and(near, i8_equal(i8_and(room, spare_bits), spare_bits));
                alike[k] = has_groups ? i8_equal(groups, i8_load(cell.groups + other + k)) : near;
            }
            uint32_t bits =
                m8_bits_of_four(passed) & (has_groups ? ~(m8_bits_of_four(alike) & grouped) : UINT32_MAX);
            rounds.passed[count] = bits;
            rounds.own[count] = (uint32_t)own;
            rounds.other[count] = (uint32_t)other;
            count += bits != 0;

            other += TESTS_PER_ROUND;
            if (count == MAX_ROUNDS) {
                if (!offer_rounds(job, loaded, &rounds, count, sink))
                    return false;
                count = 0;
            }
        } while (m8_bits(near));
        job->tests += other - own;
        if (job->tests > job->spare_tests + sink->allowed * TESTS_PER_PAIR) {
            sink->gave_up = true;
            return false;
        }
    }
    return offer_rounds(job, loaded, &rounds, count, sink);
}

static void list_loose_bodies(const vcni_cell_job *job, uint32_t index) {
    vcni_entries own = vcni_hash_bins(job->hash, index, VCNI_BIN_INSIDE, VCNI_BIN_CROSSES_V);
    vcni_build_point *points = job->hash->loose.items + job->hash->cells.items[index].first_loose;
    for (size_t i = 0; i < own.count; i++)
        points[i] = vcni_build_point_of(&own.items[i].box, own.items[i].index);
}

void VCNI_KERNEL(sweep_cell)(vcni_cell_job *job, uint32_t index, vcni_pair_sink *sink) {
    const vcni_hash *hash = job->hash;
    bool has_leaves = job->nodes && hash->cells.items[index].own_count >= VCNI_MIN_PACKED;
    bool has_pairs = sink && hash->cells.items[index].entry_count > 1;
    if (job->nodes && !has_leaves)
        list_loose_bodies(job, index);
    if (!has_leaves && !has_pairs)
        return;

    loaded_cell cell = load_cell(job, index, sink);
    vcni_entries upcoming = vcni_hash_bins(hash, index + 1 < hash->cells.count ? index + 1 : VCNI_NONE,
                                           VCNI_BIN_INSIDE, VCNI_BIN_GUESTS);
    if (has_pairs &&
        !(cell.groups ? sweep(job, &cell, upcoming, sink, true) : sweep(job, &cell, upcoming, sink, false)))
        return;
    if (has_leaves)
        VCNI_KERNEL(pack_cell)(job, index, &cell);
}
