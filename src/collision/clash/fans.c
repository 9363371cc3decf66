// Two flat fans of n triangles that lie on each other cut each other into n * n cells. So each fan gives up
// every other vertex of its rim by an edge flip, again and again. That leaves a balanced triangulation, of
// which a line crosses about log n triangles.
#include "collision/clash/part.h"

enum { MIN_FAN_TRIANGLES = 24 };

typedef struct rim_point {
    float at[3];
    uint32_t triangle; // That has the hub, this point and the next one that is left.
    uint32_t next;
} rim_point;

typedef struct fan {
    vcni_part *part;
    double slack;
    float hub[3];
    VCNI_ARRAY(rim_point) rim;
    bool *is_taken; // For each triangle.
} fan;

static vcni_triangle triangle_of(const float a[3], const float b[3], const float c[3]) {
    return (vcni_triangle){{{a[0], a[1], a[2]}, {b[0], b[1], b[2]}, {c[0], c[1], c[2]}}};
}

// Whether all of the rim from `first` to `last` lies in the plane of the wedge.
static bool is_flat(const fan *own, const vcni_triangle *wedge, uint32_t first, uint32_t last) {
    vcni_vec normal = vcni_triangle_unit_normal(wedge), hub = vcni_vec_of(own->hub);
    vcni_plane face = vcni_face(wedge);
    for (uint32_t i = first + 1; i < last; i++) {
        const float *point = own->rim.items[i].at;
        if (own->slack > 0 ? fabs(vcni_dot(normal, vcni_sub(vcni_vec_of(point), hub))) > own->slack
                           : vcni_point_side(&face, point) != 0)
            return false;
    }
    return true;
}

// Flips the edge from the hub to the point after `first`, if its two triangles form a flat, convex
// quadrangle.
static bool cut_ear(fan *own, uint32_t first) {
    rim_point *from = &own->rim.items[first], *tip = &own->rim.items[from->next];
    const rim_point *to = &own->rim.items[tip->next];
    vcni_triangle wedge = triangle_of(own->hub, from->at, to->at);
    int axis = vcni_facing_axis(&wedge), turn = vcni_orient_2d(own->hub, from->at, to->at, axis);
    if (turn == 0 || vcni_orient_2d(own->hub, from->at, tip->at, axis) != turn ||
        vcni_orient_2d(own->hub, tip->at, to->at, axis) != turn ||
        vcni_orient_2d(from->at, tip->at, to->at, axis) == -turn || !is_flat(own, &wedge, first, tip->next))
        return false;
    own->part->triangles[from->triangle] = wedge;
    own->part->triangles[tip->triangle] = triangle_of(from->at, tip->at, to->at);
    from->next = tip->next;
    return true;
}

static void balance(fan *own) {
    // A spiral could give up one point in each round.
    enum { MAX_ROUNDS = 48 };
    const rim_point *rim = own->rim.items;
    uint32_t last = (uint32_t)own->rim.count - 1;
    bool has_cut = true;
    for (int round = 0; round < MAX_ROUNDS && has_cut; round++) {
        has_cut = false;
        for (uint32_t i = 0; i < last && rim[i].next < last; i = rim[i].next)
            has_cut |= cut_ear(own, i);
    }
}

// The other half of the edge, if its triangle is free and winds alike.
static uint32_t cross_edge(const fan *own, uint32_t half) {
    const vcni_edges *edges = &own->part->edges;
    uint32_t twin = vcni_twin_half(edges, half), solid_count = own->part->solid_count;
    return twin != VCNI_NONE && !own->is_taken[twin / 3] && edges->vertices[twin] != edges->vertices[half] &&
                   (twin / 3 < solid_count) == (half / 3 < solid_count)
               ? twin
               : VCNI_NONE;
}

static void add_rim_point(fan *own, uint32_t half) {
    const float *at = own->part->triangles[half / 3].corners[half % 3];
    rim_point point = {{at[0], at[1], at[2]}, half / 3, (uint32_t)own->rim.count + 1};
    VCNI_APPEND(own->part->scratch, &own->rim, point);
}

// `spoke` is a half-edge that leaves the hub.
static void list_rim(fan *own, uint32_t spoke) {
    uint32_t first = spoke;
    for (uint32_t twin; (twin = cross_edge(own, first)) != VCNI_NONE && vcni_next_half(twin) != spoke;)
        first = vcni_next_half(twin);
    memcpy(own->hub, own->part->triangles[first / 3].corners[first % 3], sizeof own->hub);
    own->rim.count = 0;
    for (uint32_t next = first; next != VCNI_NONE; next = cross_edge(own, vcni_previous_half(spoke))) {
        spoke = next;
        own->is_taken[spoke / 3] = true;
        add_rim_point(own, vcni_next_half(spoke));
    }
    add_rim_point(own, vcni_previous_half(spoke));
}

void vcni_balance_fans(vcni_part *part, double slack) {
    const uint32_t *vertices = part->edges.vertices;
    fan own = {.part = part,
               .slack = slack,
               .is_taken = vcni_scratch_take(part->scratch, part->count, sizeof(bool))};
    uint32_t *degrees = vcni_scratch_take(part->scratch, 3 * (size_t)part->count, sizeof *degrees);
    for (uint32_t half = 0; degrees && half < 3 * part->count; half++)
        degrees[vertices[half]]++;
    for (uint32_t half = 0; degrees && half < 3 * part->count; half++) {
        if (own.is_taken[half / 3] || degrees[vertices[half]] < MIN_FAN_TRIANGLES ||
            degrees[vertices[half]] < degrees[vertices[vcni_next_half(half)]] ||
            degrees[vertices[half]] < degrees[vertices[vcni_previous_half(half)]])
            continue;
        list_rim(&own, half);
        if (!part->scratch->has_failed)
            balance(&own);
    }
    VCNI_FREE(&part->scratch->memory, &own.rim);
}
