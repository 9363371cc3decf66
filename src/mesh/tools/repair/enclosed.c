// Finds what patches enclose together, where three or more triangles share an edge.
//
// Going round such an edge, the facing sides of two neighbouring patches look into the same cell of space.
// The sides of a cell form a closed surface, whose volume is positive if the cell is enclosed. The solid is
// bounded by the patches between an enclosed cell and the outside (Attene, 2014). Side 2p is the back of
// patch p, and 2p + 1 its front.
#include "mesh/tools/repair/repair.h"

#include "base/heap.h"

// Triangles this close in angle lie on each other. They are ordered as if each patch had been moved outwards
// in step with its number, which gives the same order at all edges, whatever rounding has done.
static const double SAME_ANGLE = 0x1p-12;

// Hollows and solids that alternate more often than this, all joined by edges, count as solid from there on.
enum { MAX_LAYERS = 8 };

// A triangle, as seen along its edge.
typedef struct wing {
    double angle; // From 0 to 4, counter-clockwise.
    double offset;
    uint32_t side; // The one that faces the next wing.
} wing;

typedef enum cell_state { UNKNOWN = 0, EMPTY, FILLED } cell_state;

typedef struct cell {
    double volume, noise;
    bool is_irregular; // It has a duplicated patch, or an edge of an odd number of triangles.
    cell_state state;
} cell;

typedef struct cell_search {
    vcni_repair *repair;
    vcni_patches patches;
    uint32_t *cell_of; // Sets of sides.
    cell *cells;       // By the name of the set.
    wing *wings;
} cell_search;

static inline bool precedes(const void *left, const void *right) {
    const wing *a = left, *b = right;
    return a->angle != b->angle ? a->angle < b->angle : a->offset < b->offset;
}

static void sort_wings(wing *wings, size_t count) {
    const vcni_heap_order order = {sizeof *wings, precedes};
    wing spare;
    vcni_heapsort(order, wings, count, &spare);
}

// Grows with the angle, which it wraps so that ties with the x axis stay together.
static double pseudo_angle(double x, double y) {
    double size = fabs(x) + fabs(y), share = size > 0 ? x / size : 1;
    double angle = y >= 0 ? 1 - share : 3 + share;
    return angle > 4 - SAME_ANGLE ? angle - 4 : angle;
}

static void list_wings(cell_search *search, const uint32_t *halves, uint32_t count) {
    const vcni_repair *repair = search->repair;
    vcni_vec from = vcni_repair_point(repair, halves[0]), x = {0};
    vcni_vec along = vcni_unit(vcni_sub(vcni_repair_point(repair, vcni_next_half(halves[0])), from));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t half = halves[i], patch = search->patches.patch_of[half / 3];
        vcni_vec out =
            vcni_across(vcni_sub(vcni_repair_point(repair, vcni_previous_half(half)), from), along);
        x = vcni_size(x) > 0 ? x : vcni_unit(out);
        bool is_along = repair->vertices[half] == repair->vertices[halves[0]];
        bool faces_next = is_along == (repair->facets[half / 3].sign > 0);
        search->wings[i] = (wing){pseudo_angle(vcni_dot(out, x), vcni_dot(out, vcni_cross(along, x))),
                                  (patch + 1.0) * (faces_next ? 1 : -1), 2 * patch + faces_next};
    }
    sort_wings(search->wings, count);
    for (uint32_t i = 1; i < count; i++)
        if (search->wings[i].angle - search->wings[i - 1].angle < SAME_ANGLE) {
            search->wings[i].angle = search->wings[i - 1].angle;
            repair->facets[halves[i] / 3].is_tied = true;
            for (uint32_t j = 0; j < 4; j++)
                search->cells[search->wings[i - j / 2].side ^ j % 2].is_irregular = true;
        }
    sort_wings(search->wings, count);
}

static void join_sides_at(cell_search *search, uint32_t edge) {
    const vcni_edges *edges = &search->patches.edges;
    const uint32_t *halves = &edges->uses[edges->starts[edge]];
    uint32_t count = vcni_edge_degree(edges, edge);
    bool is_odd = false;
    for (uint32_t i = 0; i < count; i++)
        is_odd ^= !search->repair->facets[halves[i] / 3].is_even;
    list_wings(search, halves, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t side = search->wings[i].side;
        vcni_join_sets(search->cell_of, side, search->wings[(i + 1) % count].side ^ 1);
        search->cells[side].is_irregular |= is_odd;
    }
}

static cell *cell_at(const cell_search *search, uint32_t side) {
    return &search->cells[vcni_find_set(search->cell_of, side)];
}

static void measure_cells(cell_search *search) {
    const vcni_patches *patches = &search->patches;
    for (uint32_t side = 0; side < 2 * patches->count; side++) {
        const vcni_patch *patch = &patches->items[side / 2];
        cell *behind = cell_at(search, side);
        behind->volume += side % 2 ? -patch->sums.volume : patch->sums.volume;
        behind->noise += behind != cell_at(search, side ^ 1) ? patch->sums.noise : 0;
        behind->is_irregular |= search->cells[side].is_irregular ||
                                search->repair->facets[patches->members[patch->first]].is_even;
    }
}

// Gives the state `to` to the cells that have none and lie next to one in the state `from`.
static void spread(cell_search *search, cell_state from, cell_state to) {
    for (uint32_t side = 0; side < 2 * search->patches.count; side++) {
        cell *next = cell_at(search, side);
        if (next->state == UNKNOWN && cell_at(search, side ^ 1)->state == from)
            next->state = to;
    }
}

// An enclosed cell is filled, unless it is a hollow: one that plain surfaces part from filled cells alone.
static void fill_cells(cell_search *search) {
    uint32_t side_count = 2 * search->patches.count;
    for (uint32_t side = 0; side < side_count; side++) {
        cell *own = cell_at(search, side);
        const cell *other = cell_at(search, side ^ 1);
        // The gap between two patches that lie on each other belongs to a solid if it is next to one.
        bool is_enclosed =
            own->volume > own->noise || (own->volume >= -own->noise && other->volume > other->noise);
        if (is_enclosed && (own->is_irregular || own->volume <= own->noise))
            own->state = FILLED;
        else if (own->state == UNKNOWN && own->volume <= own->noise)
            own->state = EMPTY;
    }
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        spread(search, EMPTY, FILLED);
        spread(search, FILLED, EMPTY);
    }
}

static void assign_roles(cell_search *search, uint32_t *shell_of) {
    vcni_repair *repair = search->repair;
    const vcni_patches *patches = &search->patches;
    // A shell is the surface of filled cells that have a wall in common.
    for (uint32_t side = 0; side < 2 * patches->count; side++) {
        if (cell_at(search, side)->state != EMPTY)
            vcni_join_sets(shell_of, side / 2, vcni_find_set(search->cell_of, side) / 2);
    }
    for (uint32_t number = 0; number < patches->count; number++) {
        vcni_patch *patch = &patches->items[number];
        bool is_back_filled = cell_at(search, 2 * number)->state != EMPTY;
        bool is_front_filled = cell_at(search, 2 * number + 1)->state != EMPTY;
        if (is_back_filled != is_front_filled)
            vcni_make_solid(repair, patches, patch, is_front_filled,
                            &patches->items[vcni_find_set(shell_of, number)]);
        for (uint32_t at = patch->first; at < patch->end && is_back_filled && is_front_filled; at++)
            repair->roles[patches->members[at]] = VCNI_ROLE_DROPPED;
    }
}

void vcni_find_enclosed_cells(vcni_repair *repair) {
    cell_search search = {.repair = repair};
    vcni_patches *patches = &search.patches;
    if (!vcni_find_patches(repair, false, patches))
        return;
    uint32_t most = 0;
    for (uint32_t edge = 0; edge < patches->edges.count; edge++)
        most =
            vcni_edge_degree(&patches->edges, edge) > most ? vcni_edge_degree(&patches->edges, edge) : most;
    if (most <= 2)
        return;
    search.cell_of = vcni_make_sets(repair->scratch, 2 * (size_t)patches->count);
    search.cells = vcni_scratch_take(repair->scratch, 2 * (size_t)patches->count, sizeof *search.cells);
    search.wings = vcni_scratch_take(repair->scratch, most, sizeof *search.wings);
    uint32_t *shell_of = vcni_make_sets(repair->scratch, patches->count);
    if (!shell_of)
        return;
    for (uint32_t number = 0; number < patches->count; number++) {
        vcni_patch *patch = &patches->items[number];
        if (vcni_own_volume(repair, patches, patch) < 0)
            vcni_flip_patch(repair, patches, patch);
        if (patch->is_twisted)
            vcni_join_sets(search.cell_of, 2 * number, 2 * number + 1);
    }
    for (uint32_t edge = 0; edge < patches->edges.count; edge++)
        if (vcni_edge_degree(&patches->edges, edge) != 2)
            join_sides_at(&search, edge);
    measure_cells(&search);
    fill_cells(&search);
    assign_roles(&search, shell_of);
}
