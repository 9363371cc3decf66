// Finds the pairs that began and ended, by comparing each keeper's partners with its last ones.
//
// In a rebuild a pair may change its keeper or its rank, and then seems to end in one place and to begin in
// another. So all of a rebuild's events go to the rank that their hash names, where such twins cancel.
#include "layout.h"
#include "table.h"

#include <stdlib.h>

typedef struct id_list {
    const uint64_t *items;
    size_t count;
} id_list;

static id_list row_of(const id_rows *rows, size_t row) {
    return (id_list){rows->items + rows->offsets[row], rows->offsets[row + 1] - rows->offsets[row]};
}

static void list_partners(local_layout *layout) {
    id_rows *partners = &layout->partners;
    size_t count = partners->offsets[0] = 0;
    for (size_t a = 0; a < layout->owned_count; a++) {
        for (size_t i = layout->pairs.offsets[a]; i < layout->pairs.offsets[a + 1]; i++) {
            uint64_t id = layout->ids[layout->pairs.items[i]];
            if (count == partners->offsets[a] || partners->items[count - 1] != id)
                partners->items[count++] = id;
        }
        partners->offsets[a + 1] = count;
    }
}

static vcn_mpi_pair pair_of(uint64_t a, uint64_t b) {
    return a < b ? (vcn_mpi_pair){a, b} : (vcn_mpi_pair){b, a};
}

static void compare_rows(local_layout *layout, uint64_t keeper, id_list before, id_list now) {
    for (size_t i = 0, j = 0; i < before.count || j < now.count;) {
        if (j == now.count || (i < before.count && before.items[i] < now.items[j])) {
            layout->events[layout->event_capacity - ++layout->ended_count] =
                pair_of(keeper, before.items[i++]);
        } else if (i == before.count || now.items[j] < before.items[i]) {
            layout->events[layout->began_count++] = pair_of(keeper, now.items[j++]);
        } else {
            i++;
            j++;
        }
    }
}

static int order_pairs(const void *left, const void *right) {
    const vcn_mpi_pair *a = left;
    const vcn_mpi_pair *b = right;
    return a->a != b->a ? (a->a > b->a) - (a->a < b->a) : (a->b > b->b) - (a->b < b->b);
}

static void sort_events(local_layout *layout) {
    qsort(layout->events, layout->began_count, sizeof *layout->events, order_pairs);
    qsort(layout->events + layout->event_capacity - layout->ended_count, layout->ended_count,
          sizeof *layout->events, order_pairs);
}

void vcni_mpi_step_events(local_layout *layout) {
    id_rows before = layout->partners;
    layout->partners = layout->last_partners;
    layout->last_partners = before;
    list_partners(layout);
    layout->began_count = layout->ended_count = 0;
    for (size_t a = 0; a < layout->owned_count; a++)
        compare_rows(layout, layout->ids[a], row_of(&before, a), row_of(&layout->partners, a));
    sort_events(layout);
}

static void allocate_partners(rank_team *team, local_layout *layout, id_rows *rows) {
    rows->offsets = vcni_mpi_allocate(team, &layout->memory, layout->owned_count + 1, sizeof *rows->offsets);
    rows->items = vcni_mpi_allocate(team, &layout->memory, layout->candidates.offsets[layout->owned_count],
                                    sizeof *rows->items);
}

static void compare_layouts(rank_team *team, const local_layout *last, local_layout *layout) {
    // In a steady step, each candidate can give one event.
    size_t most_steady = layout->candidates.offsets[layout->owned_count];
    size_t most_now = layout->pairs.offsets[layout->owned_count] +
                      (last->owned_count > 0 ? last->partners.offsets[last->owned_count] : 0);
    layout->event_capacity = most_now > most_steady ? most_now : most_steady;
    layout->events = vcni_mpi_allocate(team, &layout->memory, layout->event_capacity, sizeof *layout->events);
    allocate_partners(team, layout, &layout->partners);
    allocate_partners(team, layout, &layout->last_partners);
    key_table last_rows = make_table(team, last->ids, last->owned_count, 1, 1);
    bool *has_stayed = vcni_mpi_allocate_zeros(team, &team->scratch, last->owned_count, sizeof *has_stayed);
    if (!is_sound(team))
        return;
    list_partners(layout);
    // Only the bodies that are not where they were need the table.
    for (size_t a = 0; a < last->owned_count; a++)
        if (a >= layout->owned_count || last->ids[a] != layout->ids[a])
            enter(&last_rows, a);
    for (size_t a = 0; a < layout->owned_count; a++) {
        bool is_in_place = a < last->owned_count && last->ids[a] == layout->ids[a];
        size_t was = is_in_place ? a : look_up(&last_rows, &layout->ids[a]);
        if (was != NOT_FOUND)
            has_stayed[was] = true;
        compare_rows(layout, layout->ids[a], was == NOT_FOUND ? (id_list){0} : row_of(&last->partners, was),
                     row_of(&layout->partners, a));
    }
    for (size_t a = 0; a < last->owned_count; a++)
        if (!has_stayed[a])
            compare_rows(layout, last->ids[a], row_of(&last->partners, a), (id_list){0});
}

// Event `index` of those that began and then those that ended, each in the order that they were found.
static vcn_mpi_pair *event_at(const local_layout *layout, size_t index) {
    return layout->events +
           (index < layout->began_count ? index : layout->event_capacity - 1 - (index - layout->began_count));
}

static int home_of_pair(const rank_team *team, const vcn_mpi_pair *pair) {
    return home_of(team, (const uint64_t[]){pair->a, pair->b}, 2);
}

static bool cancel_twins(rank_team *team, local_layout *layout) {
    size_t count = layout->began_count + layout->ended_count;
    uint64_t *counts = vcni_mpi_start_counting(team);
    for (size_t i = 0; i < count; i++)
        counts[home_of_pair(team, event_at(layout, i))]++;
    route plan = vcni_mpi_open_route(team, &team->scratch);
    size_t *places = vcni_mpi_allocate(team, &team->scratch, count, sizeof *places);
    vcn_mpi_pair *sent = vcni_mpi_allocate(team, &team->scratch, count, sizeof *sent);
    bool *is_cancelled = vcni_mpi_allocate(team, &team->scratch, count, sizeof *is_cancelled);
    vcn_mpi_pair *met = vcni_mpi_allocate(team, &team->scratch, plan.in_count, sizeof *met);
    bool *has_twin = vcni_mpi_allocate_zeros(team, &team->scratch, plan.in_count, sizeof *has_twin);
    key_table table = make_table(team, (const uint64_t *)met, plan.in_count, 2, 2);
    if (!vcni_mpi_agree(team))
        return false;

    for (size_t i = 0; i < count; i++) {
        places[i] = next_place(team, home_of_pair(team, event_at(layout, i)));
        sent[places[i]] = *event_at(layout, i);
    }
    vcni_mpi_send(team, &plan, sent, met, sizeof *met);
    for (size_t i = 0; i < plan.in_count; i++) {
        size_t twin = enter(&table, i);
        if (twin != NOT_FOUND)
            has_twin[i] = has_twin[twin] = true;
    }
    vcni_mpi_send_back(team, &plan, has_twin, is_cancelled, sizeof *has_twin);

    size_t began_count = layout->began_count;
    layout->began_count = layout->ended_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_cancelled[places[i]])
            layout->events[i < began_count ? layout->began_count++
                                           : layout->event_capacity - ++layout->ended_count] =
                sent[places[i]];
    return true;
}

bool vcni_mpi_rebuild_events(rank_team *team, const local_layout *last, local_layout *layout) {
    if (is_sound(team))
        compare_layouts(team, last, layout);
    uint64_t has_ended = layout->ended_count > 0;
    if (!vcni_mpi_agree_on(team, 0, "fallen out of step", &has_ended) ||
        (has_ended && !cancel_twins(team, layout)))
        return false;
    sort_events(layout);
    return true;
}
