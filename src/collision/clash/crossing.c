// The exact crossing of surfaces: through the insides of two triangles, or along an edge of either part.
#include "collision/clash/crossing.h"

// A piece of surface that leaves the line.
typedef struct wing {
    int owner;
    size_t rank;      // How many come before it, going round.
    const float *tip; // A point of it that is off the line.
} wing;

typedef VCNI_ARRAY(wing) wing_array;

typedef struct edge_search {
    vcni_part *parts;
    const vcni_triangle *triangle;
    vcni_plane wall; // Of the edge.
    const float *from, *to;
    vcni_u32_array nearby;
    wing_array wings;
} edge_search;

// Whether four wings at different angles belong to the two parts in turn.
static bool wings_alternate(const wing_array *wings) {
    for (int first = 0; first < 2; first++) {
        size_t lowest = 0;
        for (int turn = first; turn < first + 4; turn++) {
            size_t next = wings->count;
            for (size_t i = 0; i < wings->count; i++) {
                const wing *own = &wings->items[i];
                if (own->owner == turn % 2 && own->rank >= lowest && own->rank < next)
                    next = own->rank;
            }
            lowest = next + 1;
        }
        if (lowest <= wings->count)
            return true;
    }
    return false;
}

static void find_own_walls(const vcni_triangle *triangle, vcni_plane walls[3]) {
    vcni_find_walls(triangle, vcni_facing_axis(triangle), walls);
}

static bool insides_cross(const vcni_triangle *a, const vcni_triangle *b) {
    vcni_plane faces[2] = {vcni_face(a), vcni_face(b)};
    if (vcni_triangle_sides(&faces[0], b) != VCNI_ACROSS || vcni_triangle_sides(&faces[1], a) != VCNI_ACROSS)
        return false;
    vcni_plane walls[3];
    vcni_vertex ends[3]; // Of the segment in which `a` meets the plane of `b`.
    int count = 0;
    find_own_walls(a, walls);
    for (int i = 0; i < 3; i++) {
        int side = vcni_point_side(&faces[1], a->corners[i]);
        if (side == 0 || side == -vcni_point_side(&faces[1], a->corners[(i + 1) % 3]))
            ends[count++] = side ? vcni_vertex_of_planes(faces[0], faces[1], walls[i])
                                 : vcni_vertex_at(vcni_vec_of(a->corners[i]));
    }
    find_own_walls(b, walls);
    for (int i = 0; i < 3; i++) {
        bool is_inside = false;
        for (int end = 0; end < count; end++)
            is_inside |= vcni_vertex_side(&walls[i], &ends[end]) > 0;
        if (!is_inside)
            return false;
    }
    return true;
}

static bool is_along_edge(const edge_search *search, const vcni_triangle *triangle) {
    vcni_plane face = vcni_face(triangle);
    return vcni_point_side(&face, search->from) == 0 && vcni_point_side(&face, search->to) == 0;
}

// Adds the wings of a triangle that holds the point just past `sample[0]` on the edge.
static void add_wings(edge_search *search, int owner, const vcni_triangle *triangle,
                      const vcni_vertex sample[2]) {
    if (!is_along_edge(search, triangle))
        return;
    vcni_plane walls[3];
    find_own_walls(triangle, walls);
    for (int i = 0; i < 3; i++)
        if (vcni_nudged_side(&walls[i], sample, 2) < 0)
            return;
    for (int i = 0; i < 3; i++) {
        wing added = {owner, 0, triangle->corners[i]};
        if (vcni_orient_2d(search->from, search->to, added.tip, walls[0].axis))
            VCNI_APPEND(search->parts->scratch, &search->wings, added);
    }
}

// Going round the edge: 0 on its own triangle, 1 in the first half turn, 2 opposite, 3 in the second.
static int sector_of(const edge_search *search, const float tip[3]) {
    vcni_plane face = vcni_face(search->triangle);
    int side = vcni_point_side(&face, tip);
    return side ? 2 - side : vcni_point_side(&search->wall, tip) > 0 ? 0 : 2;
}

static bool comes_before(const edge_search *search, const float a[3], const float b[3]) {
    int sectors = sector_of(search, b) - sector_of(search, a);
    return sectors ? sectors > 0 : vcni_orient_3d(search->from, search->to, a, b) > 0;
}

static bool cross_just_past(edge_search *search, vcni_vertex start) {
    const vcni_vertex sample[2] = {start, vcni_vertex_at(vcni_vec_of(search->to))};
    wing_array *wings = &search->wings;
    wings->count = 0;
    for (int owner = 0; owner < 2; owner++) {
        vcni_part *part = &search->parts[owner];
        vcni_part_gather(part, vcni_segment_obb(start.at, start.at), 0, &part->found);
        for (size_t i = 0; i < part->found.count; i++)
            add_wings(search, owner, &part->triangles[part->found.items[i]], sample);
    }
    for (size_t i = 0; i < wings->count; i++)
        for (size_t j = 0; j < wings->count; j++)
            wings->items[i].rank += i != j && comes_before(search, wings->items[j].tip, wings->items[i].tip);
    return wings_alternate(wings);
}

// A crossing along the edge begins at its start, or where it enters some triangle of either part.
static bool cross_along_edge(edge_search *search, int own) {
    vcni_obb box = vcni_segment_obb(vcni_vec_of(search->from), vcni_vec_of(search->to));
    bool is_shared = false;
    for (int turn = 1; turn <= 2; turn++) {
        vcni_part *part = &search->parts[(own + turn) % 2];
        vcni_part_gather(part, box, 0, &search->nearby);
        for (size_t i = 0; i < search->nearby.count; i++) {
            const vcni_triangle *triangle = &part->triangles[search->nearby.items[i]];
            if (!is_along_edge(search, triangle))
                continue;
            is_shared = true;
            vcni_plane walls[3];
            find_own_walls(triangle, walls);
            for (int j = 0; j < 3; j++)
                if (vcni_point_side(&walls[j], search->from) < 0 &&
                    vcni_point_side(&walls[j], search->to) > 0 &&
                    cross_just_past(
                        search, vcni_vertex_of_planes(vcni_face(search->triangle), search->wall, walls[j])))
                    return true;
        }
        if (!is_shared)
            return false;
    }
    return cross_just_past(search, vcni_vertex_at(vcni_vec_of(search->from)));
}

static bool cross_at_triangle(edge_search *search, int own) {
    vcni_part *other = &search->parts[1 - own];
    const vcni_triangle *triangle = search->triangle;
    vcni_plane face = vcni_face(triangle);
    bool has_slant = false;
    vcni_part_gather(other, vcni_triangle_obb(triangle), 0, &search->nearby);
    for (size_t i = 0; i < search->nearby.count; i++) {
        const vcni_triangle *nearby = &other->triangles[search->nearby.items[i]];
        has_slant = has_slant || vcni_triangle_sides(&face, nearby);
        if (own == 0 && insides_cross(triangle, nearby))
            return true;
    }
    vcni_plane walls[3];
    find_own_walls(triangle, walls);
    for (int edge = 0; edge < 3 && has_slant; edge++) {
        search->wall = walls[edge];
        search->from = triangle->corners[edge];
        search->to = triangle->corners[(edge + 1) % 3];
        if (cross_along_edge(search, own))
            return true;
    }
    return false;
}

bool vcni_surfaces_cross(vcni_part parts[2]) {
    edge_search search = {.parts = parts};
    bool cross = false;
    for (int own = 0; own < 2; own++)
        for (size_t i = 0; i < parts[own].count && !cross && !parts->scratch->has_failed; i++) {
            search.triangle = &parts[own].triangles[i];
            cross = parts[own].has_area[i] && cross_at_triangle(&search, own);
        }
    VCNI_FREE(&parts->scratch->memory, &search.nearby);
    VCNI_FREE(&parts->scratch->memory, &search.wings);
    return cross;
}
