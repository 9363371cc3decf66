// Sweep-line triangulation (Hertel and Mehlhorn, "Fast triangulation of simple polygons",
// 1983). The sweep line moves to the right, and "above" is the side that makes the polygon counter-clockwise.
//
// The line meets the inside in strips, each between a lower and an upper edge. Behind the line these two are
// joined by a chain of corners that has no convex one. A new corner extends a chain and cuts off the ears
// that this makes. Only a corner that points into a strip from the right needs a search, and a diagonal.
//
// What is left to cut is kept as loops of nodes. Every step cuts an ear off a loop or one loop in two,
// whatever the geometry says. So even a polygon that crosses itself gives n - 2 triangles, and they fit edge
// to edge.
#include <stdbool.h>

#include "base/numbers.h"
#include "base/sort.h"
#include "mesh/tools/polygon.h"

// The strips are kept in order in a treap (Seidel and Aragon, "Randomized search trees", 1996).
//
// It has no keys. The caller walks down to the place of a new item, so comparisons that contradict each other
// do no harm.

typedef struct vcni_treap_node {
    uint32_t parent, children[2]; // VCNI_NONE where there is none.
} vcni_treap_node;

typedef struct vcni_treap {
    vcni_treap_node *nodes; // By item.
    uint32_t root;          // VCNI_NONE if the sequence is empty.
} vcni_treap;

// Rotations keep each item's priority above those of its children. Priorities are hashes, so runs repeat.
static bool outranks(uint32_t item, uint32_t other) {
    return vcni_mix(item) > vcni_mix(other);
}

// `child` may be VCNI_NONE.
static void attach(vcni_treap *treap, uint32_t child, uint32_t parent, int side) {
    if (parent == VCNI_NONE)
        treap->root = child;
    else
        treap->nodes[parent].children[side] = child;
    if (child != VCNI_NONE)
        treap->nodes[child].parent = parent;
}

static int side_of(const vcni_treap *treap, uint32_t item) {
    uint32_t parent = treap->nodes[item].parent;
    return parent != VCNI_NONE && treap->nodes[parent].children[1] == item;
}

static void rotate_up(vcni_treap *treap, uint32_t item) {
    uint32_t parent = treap->nodes[item].parent;
    int side = side_of(treap, item);
    attach(treap, item, treap->nodes[parent].parent, side_of(treap, parent));
    attach(treap, treap->nodes[item].children[!side], parent, side);
    attach(treap, parent, item, !side);
}

// Adds `item` where `parent` has no child on `side`. The parent of the first item is VCNI_NONE.
static void treap_insert(vcni_treap *treap, uint32_t item, uint32_t parent, int side) {
    treap->nodes[item].children[0] = treap->nodes[item].children[1] = VCNI_NONE;
    attach(treap, item, parent, side);
    while (item != treap->root && outranks(item, treap->nodes[item].parent))
        rotate_up(treap, item);
}

static void treap_remove(vcni_treap *treap, uint32_t item) {
    const uint32_t *children = treap->nodes[item].children;
    while (children[0] != VCNI_NONE && children[1] != VCNI_NONE)
        rotate_up(treap, children[outranks(children[1], children[0])]);
    attach(treap, children[children[0] == VCNI_NONE], treap->nodes[item].parent, side_of(treap, item));
}

// Node i starts out as corner i. Each diagonal adds copies of its two ends.
typedef struct vcni_sweep_node {
    uint32_t corner;
    uint32_t previous, next;
    uint32_t loop;
    // Until the sweep reaches the node: the strips along its edge from `previous` and its edge to `next`.
    uint32_t strip_above, strip_below;
} node;

// An edge is known by its node that the sweep has yet to reach.
typedef struct vcni_sweep_strip {
    uint32_t lower, upper;
    uint32_t rightmost; // Of the chain.
} strip;

typedef struct sweep {
    vcni_polygon *polygon;
    node *nodes;
    strip *strips;
    vcni_treap order; // Of the strips, from the bottom.
    uint32_t node_count, strip_count, loop_count;
} sweep;

// Corners at one place, as at the ends of a doubled edge, are taken in this order. Then strips merge before
// they close, all edges that a search meets go on to the right, and a strip is divided before another opens
// in the gap.
typedef enum corner_kind { MERGING, CLOSING, PASSING, DIVIDING, OPENING } corner_kind;

// An event holds a corner, above that its kind, and in the upper half a coordinate.
enum { KIND_SHIFT = 29, CORNER_MASK = (1 << KIND_SHIFT) - 1 };

// A place in the order of the strips.
typedef struct slot {
    uint32_t below; // The strip before it, or VCNI_NONE.
    uint32_t parent;
    bool side;
} slot;

// Two nodes for each corner that divides, which at most half of them do.
enum { NODES_PER_CORNER = 2 };

bool vcni_sweep_line_allocate(vcni_sweep_line_scratch *scratch, vcni_memory *memory, size_t capacity) {
    *scratch = (vcni_sweep_line_scratch){.capacity = capacity};
    return VCNI_ALLOCATE(memory, &scratch->nodes, NODES_PER_CORNER * capacity) &&
           VCNI_ALLOCATE(memory, &scratch->strips, capacity / 2) &&
           VCNI_ALLOCATE(memory, &scratch->strip_order, capacity / 2) &&
           VCNI_ALLOCATE(memory, &scratch->events, 2 * capacity);
}

void vcni_sweep_line_release(vcni_sweep_line_scratch *scratch, vcni_memory *memory) {
    VCNI_RELEASE(memory, scratch->nodes, NODES_PER_CORNER * scratch->capacity);
    VCNI_RELEASE(memory, scratch->strips, scratch->capacity / 2);
    VCNI_RELEASE(memory, scratch->strip_order, scratch->capacity / 2);
    VCNI_RELEASE(memory, scratch->events, 2 * scratch->capacity);
}

static int turn(const sweep *s, uint32_t a, uint32_t b, uint32_t c) {
    return vcni_polygon_turn(s->polygon, s->nodes[a].corner, s->nodes[b].corner, s->nodes[c].corner);
}

static uint64_t place(const sweep *s, uint32_t at) {
    return vcni_polygon_place(s->polygon, s->nodes[at].corner);
}

static void join(sweep *s, uint32_t from, uint32_t to) {
    s->nodes[from].next = to;
    s->nodes[to].previous = from;
}

static void cut_ear(sweep *s, uint32_t tip) {
    const node *ear = &s->nodes[tip];
    vcni_polygon_add_triangle(s->polygon, s->nodes[ear->previous].corner, ear->corner,
                              s->nodes[ear->next].corner);
    join(s, ear->previous, ear->next);
}

// If a corner is in line with its neighbours and this is false, the outline stands still or doubles back.
static bool runs_on(const sweep *s, uint32_t at) {
    uint64_t from = place(s, s->nodes[at].previous);
    uint64_t via = place(s, at);
    uint64_t to = place(s, s->nodes[at].next);
    return (from < via && via < to) || (from > via && via > to);
}

static int bend_at(const sweep *s, uint32_t at) {
    return turn(s, s->nodes[at].previous, at, s->nodes[at].next);
}

// A corner on a straight stretch is no ear: it will get triangles with an area later. A spike is one, or it
// would hide what lies behind it.
static bool is_ear(const sweep *s, uint32_t tip) {
    int bend = bend_at(s, tip);
    return bend ? bend > 0 : !runs_on(s, tip);
}

static void set_lower_edge(sweep *s, uint32_t which, uint32_t end) {
    s->strips[which].lower = end;
    s->nodes[end].strip_above = which;
}

static void set_upper_edge(sweep *s, uint32_t which, uint32_t end) {
    s->strips[which].upper = end;
    s->nodes[end].strip_below = which;
}

// Cuts the ears that `at` makes as the new lower end of a chain.
static void extend_lower_end(sweep *s, uint32_t which, uint32_t at) {
    const node *end = &s->nodes[at];
    while (s->nodes[end->previous].previous != s->strips[which].upper && is_ear(s, end->previous))
        cut_ear(s, end->previous);
    s->strips[which].rightmost = at;
}

static void extend_upper_end(sweep *s, uint32_t which, uint32_t at) {
    const node *end = &s->nodes[at];
    while (s->nodes[end->next].next != s->strips[which].lower && is_ear(s, end->next))
        cut_ear(s, end->next);
    s->strips[which].rightmost = at;
}

static void close_strip(sweep *s, uint32_t which, uint32_t at) {
    while (s->nodes[at].previous != s->nodes[at].next)
        cut_ear(s, s->nodes[at].previous);
    treap_remove(&s->order, which);
}

static void merge_strips(sweep *s, uint32_t below, uint32_t above, uint32_t at) {
    extend_lower_end(s, above, at);
    extend_upper_end(s, below, at);
    set_upper_edge(s, below, s->strips[above].upper);
    treap_remove(&s->order, above);
}

// 1 if the edge that leaves `at` starts on the inner side of the edge from `from` to `to`, -1 if on the outer
// side, 0 if it runs along it.
static int side_of_edge(const sweep *s, uint32_t from, uint32_t to, uint32_t at) {
    int side = turn(s, from, to, at);
    return side ? side : turn(s, from, to, s->nodes[at].next);
}

static slot find_slot(const sweep *s, uint32_t at) {
    slot found = {VCNI_NONE, VCNI_NONE, false};
    for (uint32_t other = s->order.root; other != VCNI_NONE;
         other = s->order.nodes[other].children[found.side]) {
        uint32_t lower = s->strips[other].lower;
        found.side = side_of_edge(s, s->nodes[lower].previous, lower, at) >= 0;
        found.below = found.side ? other : found.below;
        found.parent = other;
    }
    return found;
}

static uint32_t add_strip(sweep *s, slot where) {
    treap_insert(&s->order, s->strip_count, where.parent, where.side);
    return s->strip_count++;
}

// `at` is above the strip's lower edge. It can be in another loop only if the polygon overlaps itself.
static bool is_in_strip(const sweep *s, uint32_t which, uint32_t at) {
    uint32_t upper = s->strips[which].upper;
    return s->nodes[upper].loop == s->nodes[at].loop && side_of_edge(s, upper, s->nodes[upper].next, at) >= 0;
}

// Gives the shorter of two loops a new number. Walking both in step keeps the total at n log n.
static void renumber_shorter_loop(sweep *s, uint32_t one, uint32_t other) {
    uint32_t in_one = s->nodes[one].next;
    uint32_t in_other = s->nodes[other].next;
    while (in_one != one && in_other != other) {
        in_one = s->nodes[in_one].next;
        in_other = s->nodes[in_other].next;
    }
    uint32_t loop = s->loop_count++;
    for (uint32_t at = in_one == one ? one : other; s->nodes[at].loop != loop; at = s->nodes[at].next)
        s->nodes[at].loop = loop;
}

static uint32_t copy_node(sweep *s, uint32_t original) {
    s->nodes[s->node_count] = s->nodes[original];
    return s->node_count++;
}

// Draws a diagonal from `at` back to the chain of the strip around it. The part above the diagonal gets the
// copies of its ends. Returns false if there is no such strip.
static bool divide_strip(sweep *s, uint32_t at) {
    slot where = find_slot(s, at);
    uint32_t below = where.below;
    if (below == VCNI_NONE || !is_in_strip(s, below, at))
        return false;
    uint32_t above = add_strip(s, where);
    uint32_t rightmost = s->strips[below].rightmost;
    uint32_t rightmost_copy = copy_node(s, rightmost);
    uint32_t copy = copy_node(s, at);
    join(s, s->nodes[rightmost].previous, rightmost_copy);
    join(s, rightmost_copy, copy);
    join(s, copy, s->nodes[at].next);
    join(s, at, rightmost);
    renumber_shorter_loop(s, at, copy);

    set_upper_edge(s, above, s->strips[below].upper);
    set_lower_edge(s, above, s->nodes[copy].next);
    set_upper_edge(s, below, s->nodes[at].previous);
    extend_lower_end(s, above, copy);
    extend_upper_end(s, below, at);
    return true;
}

static void open_strip(sweep *s, uint32_t at) {
    uint32_t added = add_strip(s, find_slot(s, at));
    set_lower_edge(s, added, s->nodes[at].next);
    set_upper_edge(s, added, s->nodes[at].previous);
    s->strips[added].rightmost = at;
}

static void pass_corner(sweep *s, uint32_t at) {
    uint32_t above = s->nodes[at].strip_above;
    uint32_t below = s->nodes[at].strip_below;
    if (above == VCNI_NONE && below == VCNI_NONE) {
        open_strip(s, at);
    } else if (below == VCNI_NONE) {
        extend_lower_end(s, above, at);
        set_lower_edge(s, above, s->nodes[at].next);
    } else if (above == VCNI_NONE) {
        extend_upper_end(s, below, at);
        set_upper_edge(s, below, s->nodes[at].previous);
    } else if (above == below) {
        close_strip(s, above, at);
    } else {
        merge_strips(s, below, above, at);
    }
}

static corner_kind kind_of(const sweep *s, uint32_t at) {
    uint32_t previous = s->nodes[at].previous;
    uint32_t next = s->nodes[at].next;
    int later_count = (place(s, previous) > place(s, at)) + (place(s, next) > place(s, at));
    if (later_count == 1)
        return PASSING;
    if (bend_at(s, at) > 0)
        return later_count ? OPENING : CLOSING;
    return later_count ? DIVIDING : MERGING;
}

// Takes the events at one place. A corner with no strip to divide waits for those that open there, as where a
// doubled edge leaves an island.
static void pass_place(sweep *s, uint64_t *events, uint32_t count) {
    uint32_t waiting_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = events[i] & CORNER_MASK;
        if ((uint32_t)events[i] >> KIND_SHIFT != DIVIDING)
            pass_corner(s, at);
        else if (!divide_strip(s, at))
            events[waiting_count++] = at;
    }
    for (uint32_t i = 0; i < waiting_count; i++)
        if (!divide_strip(s, (uint32_t)events[i]))
            open_strip(s, (uint32_t)events[i]);
}

static void link_corners(sweep *s) {
    uint32_t count = s->polygon->count;
    for (uint32_t i = 0; i < count; i++)
        s->nodes[i] = (node){i, (i ? i : count) - 1, i + 1 < count ? i + 1 : 0, 0, VCNI_NONE, VCNI_NONE};
}

// Cuts off repeated corners and spikes, of which one cannot tell whether they point in or out. Lists the
// corners that are left, and returns their number.
static uint32_t trim_spikes(sweep *s, uint64_t *corners) {
    uint32_t count = s->polygon->count;
    uint32_t at = 0;
    for (uint32_t unchecked = count; unchecked > 0 && count > 2;) {
        if (runs_on(s, at) || bend_at(s, at)) {
            at = s->nodes[at].next;
            unchecked--;
            continue;
        }
        // Both neighbours need another look.
        cut_ear(s, at);
        count--;
        at = s->nodes[at].previous;
        unchecked = unchecked < 2 ? 2 : unchecked;
    }
    for (uint32_t i = 0; i < count; i++, at = s->nodes[at].next)
        corners[i] = at;
    return count;
}

// Turns the list of corners into events. It has room for twice their number.
static uint64_t *sort_events(const sweep *s, uint64_t *events, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)events[i];
        events[i] |= place(s, at) << 32 | (uint64_t)kind_of(s, at) << KIND_SHIFT;
    }
    uint64_t *sorted = vcni_sort_keys(events, events + count, count, KIND_SHIFT, 64);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = place(s, sorted[i] & CORNER_MASK) >> 32 << 32 | (uint32_t)sorted[i];
    return vcni_sort_keys(sorted, sorted == events ? events + count : events, count, 32, 64);
}

void vcni_sweep_line_triangulate(vcni_polygon *polygon, const vcni_sweep_line_scratch *scratch) {
    sweep s = {.polygon = polygon,
               .nodes = scratch->nodes,
               .strips = scratch->strips,
               .order = {scratch->strip_order, VCNI_NONE},
               .node_count = polygon->count,
               .loop_count = 1};
    link_corners(&s);
    uint32_t count = trim_spikes(&s, scratch->events);
    if (count < 3)
        return;
    uint64_t *events = sort_events(&s, scratch->events, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && place(&s, events[end] & CORNER_MASK) == place(&s, events[first] & CORNER_MASK))
            end++;
        pass_place(&s, events + first, end - first);
    }
}
