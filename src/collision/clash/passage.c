// Proves that a part goes through another, however thin either is.
//
// The proof is a path on the one, and a sheet of triangles of the other. If the path crosses the sheet an odd
// number of times, while its ends are beyond the reach of the sheet and the rim of the sheet is beyond the
// reach of the path, then no move within the reach can change that number to zero.
//
// A path starts where two triangles meet, and climbs away from the other's plane on both sides. The sheet
// grows from that triangle across each edge near the path. So it takes in the front of a thin board but not
// its back, unless the path is near the board's edge or in a hole; and there the two crossings cancel. A
// path that is too near the edge is tried again in the middle of its solid, where it may have more room.
#include "collision/clash/passage.h"

#include "base/heap.h"
#include "base/map.h"

// How far a path climbs, in reaches. The second try is for a sheet that curves after it.
static const double HEIGHTS[] = {1.0625, 2.5};

// Below this share of the coordinates, `double` cannot keep the proof apart from rounding.
static const double LEAST_REACH = 0x1p-32;

// Paths start at most this many times in each reach, along each axis.
static const double STARTS_PER_REACH = 2;

// Triangles that meet at a smaller angle are mostly faces that lie on each other.
static const double SHALLOW = 1.0 / 64;

// A climb from a steep meeting passes this many edges freely. Beyond that, each edge serves only a few climbs
// in each of six directions, which keeps the time linear where large areas touch.
enum { FREE_EDGES = 48, CLIMBS_PER_EDGE = 3, DIRECTIONS = 6 };

typedef struct waypoint {
    vcni_vec at;
    uint32_t edge, previous;
} waypoint;

typedef struct waiting {
    int level; // Of the top of its edge, in quarters of a reach.
    uint32_t waypoint;
} waiting;

// An edge or triangle has been seen by the current search if it has that search's stamp.
typedef struct passage_search {
    vcni_scratch *scratch;
    vcni_part *climber, *barrier;
    double reach;
    vcni_map starts;
    uint64_t stamp, *climber_edges, *barrier_edges, *barrier_triangles;
    uint8_t (*climb_counts)[DIRECTIONS];

    vcni_vec start, up;
    VCNI_ARRAY(waypoint) waypoints;
    VCNI_ARRAY(waiting) queue;
    VCNI_ARRAY(vcni_vec) path;
    vcni_u32_array sheet, met, walls;
} passage_search;

static vcni_vec corner_at(const vcni_part *part, uint32_t half) {
    return vcni_vec_of(part->triangles[half / 3].corners[half % 3]);
}

static vcni_vec mix(vcni_vec from, vcni_vec to, double share) {
    return vcni_add(from, vcni_times(vcni_sub(to, from), share));
}

static double height_of(const passage_search *search, vcni_vec point) {
    return vcni_dot(search->up, vcni_sub(point, search->start));
}

static int main_axis(vcni_vec direction) {
    vcni_vec size = vcni_abs(direction);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Cuts a segment down to its part over a triangle with area. Returns false if there is none.
static bool clip_to_triangle(const vcni_triangle *triangle, vcni_vec ends[2]) {
    vcni_vec normal = vcni_triangle_normal(triangle);
    for (int i = 0; i < 3; i++) {
        vcni_vec from = vcni_vec_of(triangle->corners[i]);
        vcni_vec inwards = vcni_cross(normal, vcni_sub(vcni_vec_of(triangle->corners[(i + 1) % 3]), from));
        double first = vcni_dot(inwards, vcni_sub(ends[0], from)),
               second = vcni_dot(inwards, vcni_sub(ends[1], from));
        if (first < 0 && second < 0)
            return false;
        if (first < 0 || second < 0)
            ends[second < 0] = mix(ends[0], ends[1], first / (first - second));
    }
    return true;
}

// Ends the climb within the triangle, if that is high enough: straight uphill, or else towards its top.
static bool reach_height(passage_search *search, uint32_t triangle, vcni_vec from, double height) {
    const vcni_triangle *own = &search->climber->triangles[triangle];
    vcni_vec top = vcni_vec_of(own->corners[0]);
    for (int i = 1; i < 3; i++)
        if (height_of(search, vcni_vec_of(own->corners[i])) > height_of(search, top))
            top = vcni_vec_of(own->corners[i]);
    if (height_of(search, top) <= height)
        return false;
    double rise = height - height_of(search, from);
    vcni_vec end =
        rise > 0 ? mix(from, top, rise / (height_of(search, top) - height_of(search, from))) : from;
    vcni_vec uphill = vcni_across(search->up, vcni_triangle_unit_normal(own));
    double slope = vcni_dot(uphill, search->up);
    if (rise > 0 && slope > 0x1p-40) {
        vcni_vec straight = vcni_add(from, vcni_times(uphill, rise / slope));
        end = vcni_triangle_is_near(own, straight, search->climber->tree.slack) ? straight : end;
    }
    VCNI_APPEND(search->scratch, &search->path, end);
    return true;
}

static inline bool comes_later(const void *left, const void *right) {
    const waiting *a = left, *b = right;
    return a->level != b->level ? a->level < b->level : a->waypoint > b->waypoint;
}

static const vcni_heap_order BEST_FIRST = {sizeof(waiting), comes_later};

// A path passes an edge in the middle of what is not far below the start.
static void queue_edge(passage_search *search, uint32_t half, uint32_t previous, size_t free_count) {
    uint32_t edge = search->climber->edges.edge_of[half];
    if (edge == VCNI_NONE || search->climber_edges[edge] == search->stamp)
        return;
    search->climber_edges[edge] = search->stamp;
    // Two pieces of a solid that meet in an edge do not hold together there.
    if (half / 3 < search->climber->solid_count && vcni_edge_degree(&search->climber->edges, edge) % 4 == 0)
        return;
    vcni_vec ends[2] = {corner_at(search->climber, half), corner_at(search->climber, vcni_next_half(half))};
    const double heights[2] = {height_of(search, ends[0]) / search->reach,
                               height_of(search, ends[1]) / search->reach};
    int low = heights[1] < heights[0];
    if (heights[!low] <= -0.5)
        return;
    if (heights[low] < -1)
        ends[low] = mix(ends[low], ends[!low], (-1 - heights[low]) / (heights[!low] - heights[low]));
    int axis = main_axis(search->up);
    bool is_negative = (axis == 0 ? search->up.x : axis == 1 ? search->up.y : search->up.z) < 0;
    uint8_t *climbs = &search->climb_counts[edge][2 * axis + is_negative];
    if (search->waypoints.count > free_count) {
        if (*climbs == CLIMBS_PER_EDGE)
            return;
        ++*climbs;
    }
    waiting entry = {(int)(4 * heights[!low]), (uint32_t)search->waypoints.count};
    VCNI_APPEND(search->scratch, &search->waypoints,
                ((waypoint){mix(ends[0], ends[1], 0.5), edge, previous}));
    VCNI_APPEND(search->scratch, &search->queue, entry);
    if (!search->scratch->has_failed)
        vcni_heap_push(BEST_FIRST, search->queue.items, search->queue.count - 1, &entry);
}

// Returns true once the path has its way from the height back to the start.
static bool climb_across(passage_search *search, uint32_t triangle, uint32_t from, double height,
                         size_t free_count) {
    if (search->scratch->has_failed)
        return false;
    if (reach_height(search, triangle, search->waypoints.items[from].at, height)) {
        for (; from != VCNI_NONE; from = search->waypoints.items[from].previous)
            VCNI_APPEND(search->scratch, &search->path, search->waypoints.items[from].at);
        return true;
    }
    for (uint32_t half = 3 * triangle; half < 3 * triangle + 3; half++)
        queue_edge(search, half, from, free_count);
    return false;
}

// A best-first search over the climber's edges.
static bool climb(passage_search *search, uint32_t triangle, double height, size_t free_count) {
    const vcni_edges *edges = &search->climber->edges;
    search->stamp++;
    search->waypoints.count = search->queue.count = 0;
    VCNI_APPEND(search->scratch, &search->waypoints, ((waypoint){search->start, VCNI_NONE, VCNI_NONE}));
    if (climb_across(search, triangle, 0, height, free_count))
        return true;
    while (search->queue.count > 0 && !search->scratch->has_failed) {
        uint32_t from = search->queue.items[0].waypoint, edge = search->waypoints.items[from].edge;
        waiting last = search->queue.items[--search->queue.count];
        vcni_heap_replace(BEST_FIRST, search->queue.items, search->queue.count, 0, &last);
        for (uint32_t use = edges->starts[edge]; use < edges->starts[edge + 1]; use++)
            if (climb_across(search, edges->uses[use] / 3, from, height, free_count))
                return true;
    }
    return false;
}

static bool find_path(passage_search *search, uint32_t triangle, vcni_vec normal, double height,
                      size_t free_count) {
    search->path.count = 0;
    search->up = normal;
    if (!climb(search, triangle, height, free_count))
        return false;
    size_t first = search->path.count;
    search->up = vcni_times(normal, -1);
    if (!climb(search, triangle, height, free_count) || search->scratch->has_failed)
        return false;
    for (size_t last = search->path.count - 1; first < last; first++, last--) {
        vcni_vec point = search->path.items[first];
        search->path.items[first] = search->path.items[last];
        search->path.items[last] = point;
    }
    return true;
}

static double squared_gap(vcni_vec point, vcni_vec from, vcni_vec to) {
    vcni_vec gap =
        vcni_sub(point, mix(from, to, vcni_closest_on_segment(vcni_sub(to, from), vcni_sub(point, from))));
    return vcni_dot(gap, gap);
}

// The nearest points of two segments are an end of one, or lie where the lines are nearest.
static bool is_near_path(const passage_search *search, vcni_vec from, vcni_vec to) {
    double limit = search->reach * search->reach;
    for (size_t i = 1; i < search->path.count; i++) {
        vcni_vec a = search->path.items[i - 1], b = search->path.items[i];
        vcni_vec along = vcni_sub(to, from);
        double share = vcni_closest_on_segment(vcni_across(vcni_sub(b, a), along),
                                               vcni_across(vcni_sub(from, a), along));
        if (squared_gap(mix(a, b, share), from, to) <= limit || squared_gap(a, from, to) <= limit ||
            squared_gap(b, from, to) <= limit || squared_gap(from, a, b) <= limit ||
            squared_gap(to, a, b) <= limit)
            return true;
    }
    return false;
}

// The path is shifted a little, in a direction along which no model has an edge or a face.
static bool crosses_oddly(const passage_search *search, const vcni_triangle *triangle) {
    vcni_vec shift = vcni_times((vcni_vec){0.0307, 0.0211, 0.0433}, search->reach);
    vcni_vec normal = vcni_triangle_normal(triangle), origin = vcni_vec_of(triangle->corners[0]);
    bool is_odd = false;
    for (size_t i = 1; i < search->path.count; i++) {
        vcni_vec from = vcni_add(search->path.items[i - 1], shift),
                 to = vcni_add(search->path.items[i], shift);
        if ((vcni_dot(normal, vcni_sub(from, origin)) > 0) == (vcni_dot(normal, vcni_sub(to, origin)) > 0))
            continue;
        int turns = 0;
        for (int corner = 0; corner < 3; corner++)
            turns += vcni_sign(
                vcni_dot(vcni_sub(to, from),
                         vcni_cross(vcni_sub(vcni_vec_of(triangle->corners[corner]), from),
                                    vcni_sub(vcni_vec_of(triangle->corners[(corner + 1) % 3]), from))));
        is_odd ^= turns == 3 || turns == -3;
    }
    return is_odd;
}

static void add_to_sheet(passage_search *search, uint32_t triangle) {
    if (search->barrier_triangles[triangle] != search->stamp)
        VCNI_APPEND(search->scratch, &search->sheet, triangle);
    search->barrier_triangles[triangle] = search->stamp;
}

// Returns false at an open edge near the path.
static bool grow_sheet(passage_search *search, uint32_t half) {
    const vcni_part *barrier = search->barrier;
    uint32_t edge = barrier->edges.edge_of[half];
    if (edge == VCNI_NONE || search->barrier_edges[edge] == search->stamp)
        return true;
    search->barrier_edges[edge] = search->stamp;
    if (!is_near_path(search, corner_at(barrier, half), corner_at(barrier, vcni_next_half(half))))
        return true;
    for (uint32_t use = barrier->edges.starts[edge]; use < barrier->edges.starts[edge + 1]; use++)
        add_to_sheet(search, barrier->edges.uses[use] / 3);
    return vcni_edge_degree(&barrier->edges, edge) % 2 == 0;
}

static bool is_path_caught(passage_search *search, uint32_t first_triangle) {
    search->stamp++;
    search->sheet.count = 0;
    add_to_sheet(search, first_triangle);
    bool is_odd = false;
    for (size_t i = 0; i < search->sheet.count; i++) {
        uint32_t id = search->sheet.items[i];
        const vcni_triangle *triangle = &search->barrier->triangles[id];
        if (vcni_triangle_is_near(triangle, search->path.items[0], search->reach) ||
            vcni_triangle_is_near(triangle, search->path.items[search->path.count - 1], search->reach))
            return false;
        for (uint32_t half = 3 * id; half < 3 * id + 3; half++)
            if (!grow_sheet(search, half))
                return false;
        is_odd ^= crosses_oddly(search, triangle);
    }
    return is_odd;
}

// The share of the step at which it first meets the climber's surface, or 1.
static double free_share(passage_search *search, vcni_vec from, vcni_vec step) {
    vcni_part *part = search->climber;
    vcni_part_gather(part, vcni_segment_obb(from, vcni_add(from, step)), 0, &search->walls);
    double least = 1;
    for (size_t i = 0; i < search->walls.count; i++) {
        const vcni_triangle *wall = &part->triangles[search->walls.items[i]];
        vcni_vec normal = vcni_triangle_normal(wall);
        double gap = vcni_dot(normal, vcni_sub(vcni_vec_of(wall->corners[0]), from)),
               rate = vcni_dot(normal, step);
        if (vcni_sign(gap) * vcni_sign(rate) > 0 && fabs(gap) < least * fabs(rate) &&
            vcni_triangle_is_near(wall, vcni_add(from, vcni_times(step, gap / rate)), part->tree.slack))
            least = gap / rate;
    }
    return least;
}

// The middle of the climber's chord through a point within it, as far as two reaches each way.
static vcni_vec chord_middle(passage_search *search, vcni_vec point, vcni_vec direction) {
    vcni_vec step = vcni_times(direction, 2 * search->reach);
    double lead = free_share(search, point, step) - free_share(search, point, vcni_times(step, -1));
    return vcni_add(point, vcni_times(step, lead / 2));
}

// Moves the path along the barrier to the middle of the solid, and straightens its halves. Returns false
// unless it then lies within the solid.
static bool center_path(passage_search *search, uint32_t triangle, vcni_vec normal) {
    vcni_part *part = search->climber;
    vcni_vec across = vcni_across(vcni_triangle_unit_normal(&part->triangles[triangle]), normal);
    if (triangle >= part->solid_count || vcni_length(across) <= SHALLOW)
        return false;
    across = vcni_unit(across);
    vcni_vec nudge = vcni_times(across, SHALLOW * search->reach), middle = vcni_add(search->start, nudge);
    if (!vcni_part_holds(part, middle))
        middle = vcni_sub(search->start, nudge);
    middle = chord_middle(search, chord_middle(search, middle, across), vcni_cross(normal, across));
    const vcni_vec halves[2] = {vcni_sub(search->path.items[0], search->start),
                                vcni_sub(search->path.items[search->path.count - 1], search->start)};
    if (!vcni_part_holds(part, middle) || free_share(search, middle, halves[0]) < 1 ||
        free_share(search, middle, halves[1]) < 1)
        return false;
    search->path.count = 0;
    VCNI_APPEND(search->scratch, &search->path, vcni_add(middle, halves[0]));
    VCNI_APPEND(search->scratch, &search->path, middle);
    VCNI_APPEND(search->scratch, &search->path, vcni_add(middle, halves[1]));
    return !search->scratch->has_failed;
}

// Sets the start to the middle of where the triangles meet. Returns false if they do not, or lie in one
// plane.
static bool find_start(passage_search *search, const vcni_triangle *own, const vcni_triangle *other) {
    vcni_vec normal = vcni_triangle_unit_normal(other), ends[3];
    double heights[3];
    for (int i = 0; i < 3; i++) {
        heights[i] = vcni_dot(normal, vcni_sub(vcni_vec_of(own->corners[i]), vcni_vec_of(other->corners[0])));
        heights[i] = fabs(heights[i]) > search->climber->tree.slack ? heights[i] : 0;
    }
    int count = 0;
    for (int i = 0; i < 3; i++) {
        double from = heights[i], to = heights[(i + 1) % 3];
        if (from == 0 || vcni_sign(from) == -vcni_sign(to))
            ends[count++] = mix(vcni_vec_of(own->corners[i]), vcni_vec_of(own->corners[(i + 1) % 3]),
                                from == 0 ? 0 : from / (from - to));
    }
    if (count != 2 || !clip_to_triangle(other, ends))
        return false;
    search->start = mix(ends[0], ends[1], 0.5);
    return true;
}

// Whether no path has started nearby, between triangles that face the same axes.
static bool is_new_start(passage_search *search, int facings) {
    const double at[3] = {search->start.x, search->start.y, search->start.z};
    uint64_t hash = (uint64_t)facings;
    for (int axis = 0; axis < 3; axis++) {
        hash += (uint64_t)(int64_t)(at[axis] * STARTS_PER_REACH / search->reach);
        hash = (hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    }
    uint32_t key = (uint32_t)(hash >> 33);
    if (vcni_map_get(&search->starts, key) != VCNI_NONE)
        return false;
    search->scratch->has_failed |= !vcni_map_put(&search->starts, &search->scratch->memory, key, 0);
    return true;
}

// Most parts that only touch never get this far.
static bool prepare(passage_search *search) {
    vcni_scratch *scratch = search->scratch;
    if (search->climb_counts || !vcni_part_find_edges(search->climber) ||
        !vcni_part_find_edges(search->barrier))
        return !scratch->has_failed;
    search->climber_edges = vcni_scratch_take(scratch, search->climber->edges.count, sizeof search->stamp);
    search->barrier_edges = vcni_scratch_take(scratch, search->barrier->edges.count, sizeof search->stamp);
    search->barrier_triangles = vcni_scratch_take(scratch, search->barrier->count, sizeof search->stamp);
    search->climb_counts =
        vcni_scratch_take(scratch, search->climber->edges.count, sizeof *search->climb_counts);
    return search->climb_counts;
}

static bool passes_at(passage_search *search, uint32_t own_id, uint32_t other_id) {
    const vcni_triangle *own = &search->climber->triangles[own_id],
                        *other = &search->barrier->triangles[other_id];
    if (!find_start(search, own, other))
        return false;
    vcni_vec own_normal = vcni_triangle_unit_normal(own), normal = vcni_triangle_unit_normal(other);
    bool is_steep = vcni_length(vcni_cross(own_normal, normal)) > SHALLOW;
    if (!is_new_start(search, 9 * is_steep + 3 * main_axis(own_normal) + main_axis(normal)) ||
        !prepare(search))
        return false;
    for (size_t i = 0; i < sizeof HEIGHTS / sizeof *HEIGHTS; i++) {
        if (!find_path(search, own_id, normal, HEIGHTS[i] * search->reach, is_steep ? FREE_EDGES : 0))
            return false;
        if (is_path_caught(search, other_id) ||
            (center_path(search, own_id, normal) && is_path_caught(search, other_id)))
            return true;
    }
    return false;
}

static bool passes(passage_search *search, const vcni_u32_array *near) {
    const vcni_part *climber = search->climber;
    for (size_t at = 0; at < near->count && !search->scratch->has_failed; at++) {
        uint32_t own = near->items[at];
        vcni_part_gather(search->barrier, vcni_triangle_obb(&climber->triangles[own]), 0, &search->met);
        for (size_t i = 0; i < search->met.count; i++)
            if (passes_at(search, own, search->met.items[i]))
                return true;
    }
    return false;
}

bool vcni_find_passage(vcni_part parts[2], const vcni_u32_array near[2], double reach, vcni_vec *point) {
    vcni_memory *memory = &parts->scratch->memory;
    bool is_found = false;
    for (int own = 0; own < 2 && !is_found; own++) {
        passage_search search = {parts->scratch, &parts[own], &parts[1 - own],
                                 .reach = fmax(reach, LEAST_REACH * parts->extent)};
        is_found = passes(&search, &near[own]);
        *point = search.start;
        VCNI_FREE(memory, &search.starts.entries);
        VCNI_FREE(memory, &search.waypoints);
        VCNI_FREE(memory, &search.queue);
        VCNI_FREE(memory, &search.path);
        VCNI_FREE(memory, &search.sheet);
        VCNI_FREE(memory, &search.met);
        VCNI_FREE(memory, &search.walls);
    }
    return is_found;
}
