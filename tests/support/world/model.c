// The oracle's bodies, pairs and events. Every update finds all pairs anew.
#include "support/world/model.h"

#include <stdlib.h>
#include <string.h>

#include "support/random.h"
#include "support/test.h"

static int compare_ids(const void *left, const void *right) {
    uint32_t a = ((const model_body *)left)->id, b = ((const model_body *)right)->id;
    return (a > b) - (a < b);
}

static int compare_min_x(const void *left, const void *right) {
    float a = ((const model_body *)left)->box.min[0], b = ((const model_body *)right)->box.min[0];
    return (a > b) - (a < b);
}

static int compare_pairs(const void *left, const void *right) {
    const vcn_pair *p = left, *q = right;
    return p->a != q->a ? (p->a > q->a) - (p->a < q->a) : (p->b > q->b) - (p->b < q->b);
}

static void sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    if (count > 0)
        qsort(items, count, item_size, compare);
}

static void *assign_array(void *items, const void *source, size_t count, size_t item_size) {
    items = resize_array(items, count, item_size);
    return count > 0 ? memcpy(items, source, count * item_size) : items;
}

static void assign_bodies(body_set *bodies, const body_set *source) {
    bodies->items = assign_array(bodies->items, source->items, source->count, sizeof(model_body));
    bodies->count = source->count;
}

static void assign_pairs(pair_list *list, const pair_list *source) {
    list->items = assign_array(list->items, source->items, source->count, sizeof(vcn_pair));
    list->count = list->capacity = source->count;
}

model_body *find_body(const body_set *bodies, uint32_t id) {
    model_body key = {.id = id};
    return bodies->count ? bsearch(&key, bodies->items, bodies->count, sizeof key, compare_ids) : NULL;
}

void append_pair(pair_list *list, vcn_pair pair) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = resize_array(list->items, list->capacity, sizeof pair);
    }
    list->items[list->count++] = pair;
}

static bool has_pair(const pair_list *list, vcn_pair pair) {
    return list->count > 0 && bsearch(&pair, list->items, list->count, sizeof pair, compare_pairs);
}

uint64_t layers_of(const vcn_body_options *options) {
    return options->layers ? options->layers : 1;
}

bool boxes_overlap(const vcn_box *left, const vcn_box *right) {
    int apart = 0;
    for (int axis = 0; axis < 3; axis++)
        apart |= (left->min[axis] > right->max[axis]) | (right->min[axis] > left->max[axis]);
    return !apart;
}

bool narrow_phase_keeps(const model_rules *rules, vcn_pair pair) {
    return scramble(rules->narrow_phase_salt, (uint64_t)pair.a << 32 | pair.b) % 3 != 0;
}

static bool may_pair(const vcn_body_options *a, const vcn_body_options *b) {
    if (a->is_static && b->is_static)
        return false;
    if (a->group != 0 && a->group == b->group)
        return false;
    return (layers_of(a) & ~b->ignored_layers) && (layers_of(b) & ~a->ignored_layers);
}

/// Tests each body against all others, but for those that start after it ends along x.
static pair_list find_overlaps(const body_set *bodies) {
    body_set along_x = {0};
    assign_bodies(&along_x, bodies);
    sort(along_x.items, along_x.count, sizeof(model_body), compare_min_x);

    pair_list overlaps = {0};
    const model_body *end = along_x.items + along_x.count;
    for (const model_body *p = along_x.items; p < end; p++)
        for (const model_body *q = p + 1; q < end && q->box.min[0] <= p->box.max[0]; q++)
            if (boxes_overlap(&p->box, &q->box) && may_pair(&p->options, &q->options))
                append_pair(&overlaps, p->id < q->id ? (vcn_pair){p->id, q->id} : (vcn_pair){q->id, p->id});
    free(along_x.items);
    sort(overlaps.items, overlaps.count, sizeof(vcn_pair), compare_pairs);
    return overlaps;
}

static void apply_narrow_phase(model *oracle, const model_rules *rules, pair_list *pairs) {
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        vcn_pair pair = pairs->items[i];
        bool is_asked =
            find_body(&oracle->given, pair.a)->is_changed || find_body(&oracle->given, pair.b)->is_changed;
        if (is_asked)
            append_pair(&oracle->asked, pair);
        if (is_asked ? narrow_phase_keeps(rules, pair) : has_pair(&oracle->pairs, pair))
            pairs->items[kept++] = pair;
    }
    pairs->count = kept;
}

/// The pairs of `list` that `other` lacks, or has only by the ids because a body was replaced.
static void find_events(const body_set *bodies, const pair_list *list, const pair_list *other,
                        pair_list *events) {
    events->count = 0;
    for (size_t i = 0; i < list->count; i++) {
        vcn_pair pair = list->items[i];
        if (!has_pair(other, pair) || find_body(bodies, pair.a)->is_new || find_body(bodies, pair.b)->is_new)
            append_pair(events, pair);
    }
}

static vcn_status update(model *oracle, const model_rules *rules) {
    pair_list pairs = find_overlaps(&oracle->given);
    oracle->asked.count = 0;
    if (rules->has_narrow_phase)
        apply_narrow_phase(oracle, rules, &pairs);
    if (rules->max_pairs && (pairs.count > rules->max_pairs || oracle->asked.count > rules->max_pairs)) {
        free(pairs.items);
        return VCN_ERROR_LIMIT;
    }

    find_events(&oracle->given, &pairs, &oracle->pairs, &oracle->began);
    find_events(&oracle->given, &oracle->pairs, &pairs, &oracle->ended);
    free(oracle->pairs.items);
    oracle->pairs = pairs;
    for (size_t i = 0; i < oracle->given.count; i++)
        oracle->given.items[i].is_new = oracle->given.items[i].is_changed = false;
    assign_bodies(&oracle->visible, &oracle->given);
    assign_bodies(&oracle->updated, &oracle->given);
    return VCN_OK;
}

static uint32_t id_at(const change *what, size_t index) {
    return what->ids ? what->ids[index] : (uint32_t)index;
}

static vcn_body_options options_of(const change *what) {
    return what->options ? *what->options : (vcn_body_options){0};
}

static void add_bodies(body_set *bodies, const change *what) {
    bodies->items = resize_array(bodies->items, bodies->count + what->count, sizeof(model_body));
    for (size_t i = 0; i < what->count; i++)
        bodies->items[bodies->count++] =
            (model_body){id_at(what, i), what->boxes[i], options_of(what), true, true};
    sort(bodies->items, bodies->count, sizeof(model_body), compare_ids);
}

static void remove_bodies(body_set *bodies, const change *what) {
    bool *is_removed = allocate_array(bodies->count, sizeof *is_removed);
    for (size_t i = 0; i < what->count; i++) {
        const model_body *body = find_body(bodies, id_at(what, i));
        require(body);
        is_removed[body - bodies->items] = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < bodies->count; i++)
        if (!is_removed[i])
            bodies->items[kept++] = bodies->items[i];
    bodies->count = kept;
    free(is_removed);
}

static void edit_bodies(body_set *bodies, const change *what) {
    for (size_t i = 0; i < what->count; i++) {
        model_body *body = find_body(bodies, id_at(what, i));
        require(body);
        if (what->kind == CHANGE_OPTIONS)
            body->options = options_of(what);
        else
            body->box = what->boxes[i];
        body->is_changed = true;
    }
}

static void shift_bodies(body_set *bodies, const float origin[3]) {
    for (size_t i = 0; i < bodies->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bodies->items[i].box.min[axis] -= origin[axis];
            bodies->items[i].box.max[axis] -= origin[axis];
        }
        bodies->items[i].is_changed = true;
    }
}

vcn_status model_change(model *oracle, const change *what, const model_rules *rules) {
    if (what->kind == CHANGE_UPDATE)
        return update(oracle, rules);
    if (what->kind == CHANGE_FLUSH)
        assign_bodies(&oracle->visible, &oracle->given);
    else if (what->kind == CHANGE_ADD)
        add_bodies(&oracle->given, what);
    else if (what->kind == CHANGE_REMOVE)
        remove_bodies(&oracle->given, what);
    else if (what->kind == CHANGE_SHIFT)
        shift_bodies(&oracle->given, what->boxes->min);
    else
        edit_bodies(&oracle->given, what);
    return VCN_OK;
}

void model_copy(model *oracle, const model *source) {
    assign_bodies(&oracle->given, &source->given);
    assign_bodies(&oracle->visible, &source->visible);
    assign_bodies(&oracle->updated, &source->updated);
    assign_pairs(&oracle->pairs, &source->pairs);
    assign_pairs(&oracle->began, &source->began);
    assign_pairs(&oracle->ended, &source->ended);
}

void model_release(model *oracle) {
    free(oracle->given.items);
    free(oracle->visible.items);
    free(oracle->updated.items);
    free(oracle->pairs.items);
    free(oracle->began.items);
    free(oracle->ended.items);
    free(oracle->asked.items);
}
