// Adds, moves and removes points. Each call gets all the memory it needs before it changes a part.
#include "base/error.h"
#include "base/float_guard.h"
#include "index/kd_tree/part.h"

enum { SMALLEST = VCNI_KD_PARTS - 1 };

// A part is rebuilt once holes take one in this many of its slots, which trades memory against removal time.
enum { HOLE_SHARE = 8 };

// The place of an id whose point is in no part yet, and a mark on a place.
static const uint32_t PENDING = 0x7ffffffeU;
static const uint32_t COUNTED = 0x80000000U;

// Newcomers and the parts from `first` up to `end`, on their way into a new part `first`.
typedef struct merge {
    size_t first, end;
    vcni_kd_part made;
    char *records, *next;
} merge;

static bool begin_merge(vcn_kd_tree *tree, merge *plan, size_t count) {
    if (!vcni_kd_part_allocate(tree, &plan->made, count))
        return false;
    plan->records = plan->next = vcni_allocate(&tree->memory, count * vcni_kd_record_size(tree->layout));
    if (!plan->records)
        vcni_release(&tree->memory, plan->made.levels[0], plan->made.bytes);
    return plan->records != NULL;
}

// Chooses the smallest part that holds the newcomers with all smaller parts, less those `leaving` each.
static bool plan_merge(vcn_kd_tree *tree, merge *plan, size_t count, const size_t leaving[VCNI_KD_PARTS]) {
    plan->first = plan->end = VCNI_KD_PARTS;
    do {
        plan->first--;
        count += tree->parts[plan->first].count - leaving[plan->first];
    } while (count > vcni_kd_capacity(plan->first));
    return begin_merge(tree, plan, count);
}

static void add_record(vcni_kd_layout layout, merge *plan, const void *point, uint32_t id) {
    for (size_t axis = 0; axis < layout.dimensions; axis++)
        vcni_kd_set(layout, plan->next, axis, vcni_kd_get(layout, point, axis));
    memcpy(plan->next + vcni_kd_point_size(layout), &id, sizeof id);
    plan->next += vcni_kd_record_size(layout);
}

static void finish_merge(vcn_kd_tree *tree, merge *plan) {
    for (size_t part = plan->first; part < plan->end; part++) {
        plan->next = vcni_kd_part_list(tree, part, plan->next);
        vcni_kd_part_free(tree, part);
    }
    tree->parts[plan->first] = plan->made;
    vcni_kd_part_build(tree, plan->first, plan->records);
    vcni_release(&tree->memory, plan->records, plan->made.count * vcni_kd_record_size(tree->layout));
}

// A part that cannot get the memory keeps its holes until the next change.
static void close_holes(vcn_kd_tree *tree) {
    for (size_t part = 0; part < VCNI_KD_PARTS; part++) {
        size_t count = tree->parts[part].count;
        size_t slots = tree->parts[part].leaf_count * VCNI_KD_LEAF;
        merge plan;
        plan.first = part;
        plan.end = part + 1;
        if (slots && !count)
            vcni_kd_part_free(tree, part);
        else if (slots - count >= slots / HOLE_SHARE + VCNI_KD_LEAF && begin_merge(tree, &plan, count))
            finish_merge(tree, &plan);
    }
}

// The smallest part is one leaf, and takes a point with no rebuilding.
static bool has_free_slots(const vcn_kd_tree *tree, size_t count) {
    return tree->parts[SMALLEST].leaf_count && tree->parts[SMALLEST].count + count <= VCNI_KD_LEAF;
}

static void fill_free_slot(vcn_kd_tree *tree, const void *point, uint32_t id) {
    char *leaf = tree->parts[SMALLEST].levels[0];
    uint32_t lane = 0;
    while (vcni_kd_leaf_ids(tree->layout, leaf)[lane] != VCN_NO_ID)
        lane++;
    vcni_kd_write_point(tree->layout, leaf, lane, point, id);
    vcni_id_move(&tree->ids, id, vcni_kd_first_place(SMALLEST) + lane);
    tree->parts[SMALLEST].count++;
    vcni_kd_part_refit(tree, SMALLEST, 0);
}

// Parts from `first_merged` on are about to be rebuilt, and need no refitting.
static void make_hole(vcn_kd_tree *tree, uint32_t place, size_t first_merged) {
    vcni_kd_slot slot = vcni_kd_slot_at(place);
    vcni_kd_part *part = &tree->parts[slot.part];
    vcni_kd_write_point(tree->layout, vcni_kd_leaf(tree->layout, part, slot.leaf), slot.lane, NULL,
                        VCN_NO_ID);
    part->count--;
    if (slot.part < first_merged)
        vcni_kd_part_refit(tree, slot.part, slot.leaf);
}

static vcn_status check_call(const vcn_kd_tree *tree, size_t count, vcn_error *error) {
    if (!tree)
        return vcni_fail_null(error, "tree");
    if (count > VCN_KD_TREE_MAX_POINTS)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "A call takes at most %d points, not %zu.",
                         VCN_KD_TREE_MAX_POINTS, count);
    return VCN_OK;
}

// Points that the tree is to hold must also lie within its periods.
static vcn_status check_new_points(const vcn_kd_tree *tree, const void *points, size_t *stride, size_t count,
                                   vcn_error *error) {
    vcn_status status = vcni_kd_check_points(tree->layout, points, stride, count, "Point", error);
    for (size_t i = 0; status == VCN_OK && tree->is_periodic && i < count; i++) {
        for (size_t axis = 0; axis < tree->layout.dimensions; axis++) {
            double value = vcni_kd_get(tree->layout, (const char *)points + i * *stride, axis);
            if (tree->periods[axis] > 0 && (value < 0 || value >= tree->periods[axis]))
                return vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                                 "Point %zu is outside the periodic box: on axis %zu it must be 0 or more, "
                                 "and below the period.",
                                 i, axis);
        }
    }
    return status;
}

static bool place_newcomers(vcn_kd_tree *tree, const uint32_t *ids, const char *points, size_t stride,
                            size_t count) {
    if (has_free_slots(tree, count)) {
        for (size_t i = 0; i < count; i++)
            fill_free_slot(tree, points + i * stride, vcni_id_at(ids, i));
        return true;
    }
    merge plan;
    if (!plan_merge(tree, &plan, count, (size_t[VCNI_KD_PARTS]){0}))
        return false;
    for (size_t i = 0; i < count; i++)
        add_record(tree->layout, &plan, points + i * stride, vcni_id_at(ids, i));
    finish_merge(tree, &plan);
    return true;
}

vcn_status vcn_kd_tree_add(vcn_kd_tree *tree, const uint32_t *ids, const void *points, size_t stride,
                           size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_add(tree, ids, points, stride, count, error));
    vcn_status status = check_call(tree, count, error);
    if (status != VCN_OK)
        return status;
    if (count > VCN_KD_TREE_MAX_POINTS - tree->ids.count)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "A kd-tree holds at most %d points, not %zu.",
                         VCN_KD_TREE_MAX_POINTS, tree->ids.count + count);
    status = check_new_points(tree, points, &stride, count, error);
    if (status != VCN_OK || count == 0)
        return status;
    status = vcni_ids_add(&tree->ids, &tree->memory, ids, count, PENDING, error);
    if (status == VCN_OK && !place_newcomers(tree, ids, points, stride, count)) {
        vcni_ids_remove(&tree->ids, ids, count);
        status = vcni_fail_memory(error);
    }
    if (status == VCN_OK)
        tree->version++;
    else
        vcni_id_table_trim(&tree->ids, &tree->memory);
    return status;
}

// Counts the distinct ids, in all and by part.
static size_t count_leaving(vcn_kd_tree *tree, const uint32_t *ids, size_t count,
                            size_t leaving[VCNI_KD_PARTS]) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = vcni_id_place(&tree->ids, vcni_id_at(ids, i));
        if (place & COUNTED)
            continue;
        vcni_id_move(&tree->ids, vcni_id_at(ids, i), place | COUNTED);
        leaving[vcni_kd_slot_at(place).part]++;
        total++;
    }
    for (size_t i = 0; i < count; i++)
        vcni_id_move(&tree->ids, vcni_id_at(ids, i),
                     vcni_id_place(&tree->ids, vcni_id_at(ids, i)) & ~COUNTED);
    return total;
}

static bool move_points(vcn_kd_tree *tree, const uint32_t *ids, const char *points, size_t stride,
                        size_t count) {
    if (has_free_slots(tree, count)) {
        for (size_t i = 0; i < count; i++) {
            make_hole(tree, vcni_id_place(&tree->ids, vcni_id_at(ids, i)), SMALLEST);
            fill_free_slot(tree, points + i * stride, vcni_id_at(ids, i));
        }
        return true;
    }
    size_t leaving[VCNI_KD_PARTS] = {0};
    merge plan;
    if (!plan_merge(tree, &plan, count_leaving(tree, ids, count, leaving), leaving))
        return false;
    // Backwards, so that the last point of an id counts.
    for (size_t i = count; i-- > 0;) {
        uint32_t id = vcni_id_at(ids, i);
        uint32_t place = vcni_id_place(&tree->ids, id);
        if (place == PENDING)
            continue;
        make_hole(tree, place, plan.first);
        vcni_id_move(&tree->ids, id, PENDING);
        add_record(tree->layout, &plan, points + i * stride, id);
    }
    finish_merge(tree, &plan);
    return true;
}

vcn_status vcn_kd_tree_move(vcn_kd_tree *tree, const uint32_t *ids, const void *points, size_t stride,
                            size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_move(tree, ids, points, stride, count, error));
    vcn_status status = check_call(tree, count, error);
    if (status == VCN_OK)
        status = check_new_points(tree, points, &stride, count, error);
    if (status == VCN_OK)
        status = vcni_ids_check(&tree->ids, ids, count, false, error);
    if (status != VCN_OK || count == 0)
        return status;
    if (!move_points(tree, ids, points, stride, count))
        return vcni_fail_memory(error);
    close_holes(tree);
    tree->version++;
    return VCN_OK;
}

vcn_status vcn_kd_tree_remove(vcn_kd_tree *tree, const uint32_t *ids, size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_remove(tree, ids, count, error));
    vcn_status status = check_call(tree, count, error);
    if (status == VCN_OK)
        status = vcni_ids_check(&tree->ids, ids, count, true, error);
    if (status != VCN_OK || count == 0)
        return status;
    for (size_t i = 0; i < count; i++) {
        make_hole(tree, vcni_id_place(&tree->ids, vcni_id_at(ids, i)), VCNI_KD_PARTS);
        vcni_id_remove(&tree->ids, vcni_id_at(ids, i));
    }
    close_holes(tree);
    vcni_id_table_trim(&tree->ids, &tree->memory);
    tree->version++;
    return VCN_OK;
}
