// Makes a hull's polytope: merges its triangles into facets and those into faces, and lays them out for
// vectors.
//
// Both merges grow a region from the largest piece that is left. A newcomer is compared with the plane of the
// whole region and not with its neighbour, so no region creeps round a curved surface.
#include "base/map.h"
#include "base/sort.h"
#include "collision/shape/face_polygon.h"
#include "collision/shape/hull.h"
#include "geometry/box.h"
#include "geometry/orientation.h"

// How far a corner may lie from the plane, as a share of the hull's longest extent.
#define FACET_FLATNESS 0x1p-20
#define FACE_FLATNESS 0x1p-12

// The least cosine between normals, 0.08 and 2.6 degrees. They keep the sides of a thin hull apart.
#define FACET_COSINE (1 - 0x1p-20)
#define FACE_COSINE (1 - 0x1p-10)

// In `facet.face`, with the number of the last face that turned the facet down.
#define FREE 0x80000000U

typedef struct facet {
    uint32_t first, count; // In `triangles`. The first gives the plane, which therefore cuts off no corner.
    uint32_t face;
    float area; // As a share of the longest extent squared, doubled.
    float normal[3];
} facet;

typedef struct plane {
    vcni_vec normal, point;
} plane;

typedef struct face {
    vcni_face polygon;
    float plane[4];
} face;

typedef struct builder {
    vcn_hull *hull;
    const float (*corners)[3];
    const uint32_t (*adjacent)[3];
    double size, slop;

    uint32_t *facet_of;  // By triangle.
    uint32_t *triangles; // By facet.
    facet *facets;
    uint32_t facet_count;

    uint64_t *keys;    // Twice as many as triangles, to sort by area.
    uint32_t *members; // The facets of the face that is growing.
    uint32_t *rim;     // The corners on its rim.
    uint32_t *rim_of;  // By corner, the last face that had it there.
    VCNI_ARRAY(face) faces;
    vcni_u32_array face_corners;
} builder;

static vcni_vec corner_of(const builder *work, uint32_t triangle, int corner) {
    return vcni_vec_of(work->corners[work->hull->triangles[triangle][corner]]);
}

static vcni_triangle triangle_at(const builder *work, uint32_t triangle) {
    vcni_triangle made;
    for (int corner = 0; corner < 3; corner++)
        memcpy(made.corners[corner], work->corners[work->hull->triangles[triangle][corner]],
               sizeof(float[3]));
    return made;
}

static vcni_vec normal_of(const builder *work, uint32_t triangle) {
    vcni_triangle made = triangle_at(work, triangle);
    return vcni_triangle_unit_normal(&made);
}

// Never 0, so that it can serve as a weight.
static float area_of(const builder *work, uint32_t triangle) {
    vcni_triangle made = triangle_at(work, triangle);
    return (float)(vcni_length(vcni_triangle_normal(&made)) / (work->size * work->size) + 0x1p-100);
}

static bool lies_in(const builder *work, uint32_t triangle, const plane *flat, double flatness) {
    for (int corner = 0; corner < 3; corner++)
        if (fabs(vcni_dot(vcni_sub(corner_of(work, triangle, corner), flat->point), flat->normal)) >
            flatness * work->size)
            return false;
    return true;
}

static uint64_t key_of(float area, uint32_t item) {
    uint32_t bits;
    memcpy(&bits, &area, sizeof bits);
    return (uint64_t)~bits << 32 | item;
}

// Only by the exponent, which takes one pass and keeps neighbours close in memory.
static const uint64_t *largest_first(const builder *work, size_t count) {
    return vcni_sort_keys(work->keys, work->keys + count, count, 55, 63);
}

static void grow_facet(builder *work, uint32_t seed, uint32_t first) {
    plane flat = {normal_of(work, seed), corner_of(work, seed, 0)};
    facet made = {.first = first, .count = 1, .face = VCNI_NONE};
    vcni_vec_store(made.normal, flat.normal);
    uint32_t *members = work->triangles + first;
    members[0] = seed;
    work->facet_of[seed] = work->facet_count;
    for (uint32_t i = 0; i < made.count; i++) {
        made.area += area_of(work, members[i]);
        for (int edge = 0; edge < 3; edge++) {
            uint32_t next = work->adjacent[members[i]][edge];
            if (work->facet_of[next] == VCNI_NONE && lies_in(work, next, &flat, FACET_FLATNESS) &&
                vcni_dot(normal_of(work, next), flat.normal) >= FACET_COSINE) {
                work->facet_of[next] = work->facet_count;
                members[made.count++] = next;
            }
        }
    }
    work->facets[work->facet_count++] = made;
}

static void find_facets(builder *work) {
    size_t count = work->hull->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        work->keys[i] = key_of(area_of(work, i), i);
        work->facet_of[i] = VCNI_NONE;
    }
    const uint64_t *seeds = largest_first(work, count);
    for (uint32_t i = 0, taken = 0; i < count; i++) {
        if (work->facet_of[(uint32_t)seeds[i]] == VCNI_NONE) {
            grow_facet(work, (uint32_t)seeds[i], taken);
            taken += work->facets[work->facet_count - 1].count;
        }
    }
}

// A face as it grows. Its plane is the mean of its facets by area, which evens out rounded corners.
typedef struct region {
    uint32_t number, count;
    plane flat;
    vcni_vec normal_sum, point_sum;
    double area;
} region;

static void join(builder *work, region *grown, uint32_t number) {
    facet *piece = &work->facets[number];
    piece->face = grown->number;
    work->members[grown->count++] = number;
    uint32_t seed = work->triangles[piece->first];
    vcni_vec corner_sum =
        vcni_add(vcni_add(corner_of(work, seed, 0), corner_of(work, seed, 1)), corner_of(work, seed, 2));
    grown->area += piece->area;
    grown->normal_sum = vcni_add(grown->normal_sum, vcni_times(vcni_vec_of(piece->normal), piece->area));
    grown->point_sum = vcni_add(grown->point_sum, vcni_times(corner_sum, piece->area));
    grown->flat = (plane){vcni_unit(grown->normal_sum), vcni_times(grown->point_sum, 1 / (3 * grown->area))};
}

static bool fits(const builder *work, const region *grown, const facet *piece) {
    bool is_flat = vcni_dot(vcni_vec_of(piece->normal), grown->flat.normal) >= FACE_COSINE;
    for (uint32_t i = 0; is_flat && i < piece->count; i++)
        is_flat = lies_in(work, work->triangles[piece->first + i], &grown->flat, FACE_FLATNESS);
    return is_flat;
}

// Returns how many corners it put in `rim`.
static size_t grow_face(builder *work, region *grown) {
    size_t rim_count = 0;
    for (uint32_t member = 0; member < grown->count; member++) {
        const facet *piece = &work->facets[work->members[member]];
        for (uint32_t i = 0; i < 3 * piece->count; i++) {
            uint32_t triangle = work->triangles[piece->first + i / 3];
            uint32_t number = work->facet_of[work->adjacent[triangle][i % 3]];
            facet *next = &work->facets[number];
            if (next->face & FREE && next->face != (FREE | grown->number)) {
                next->face = FREE | grown->number;
                if (fits(work, grown, next))
                    join(work, grown, number);
            }
            uint32_t corner = work->hull->triangles[triangle][i % 3];
            if (next->face != grown->number && work->rim_of[corner] != grown->number) {
                work->rim_of[corner] = grown->number;
                work->rim[rim_count++] = corner;
            }
        }
    }
    return rim_count;
}

// The lowest and the highest of a region's corners above a plane.
static void measure(const builder *work, const region *grown, const plane *flat, double heights[2]) {
    heights[0] = heights[1] = 0;
    for (uint32_t member = 0; member < grown->count; member++) {
        const facet *piece = &work->facets[work->members[member]];
        for (uint32_t i = 0; i < 3 * piece->count; i++) {
            vcni_vec corner = corner_of(work, work->triangles[piece->first + i / 3], (int)(i % 3));
            double height = vcni_dot(vcni_sub(corner, flat->point), flat->normal);
            heights[0] = height < heights[0] ? height : heights[0];
            heights[1] = height > heights[1] ? height : heights[1];
        }
    }
}

static float rounded_up(double value) {
    return (float)(value * (1 + 0x1p-22));
}

static bool add_face(builder *work, const vcni_face_polygon *polygon, face made) {
    vcni_memory *memory = &work->hull->memory;
    size_t first = work->face_corners.count;
    if (!VCNI_RESERVE(memory, &work->faces, work->faces.count + 1) ||
        !VCNI_RESIZE(memory, &work->face_corners, first + polygon->count))
        return false;
    memcpy(work->face_corners.items + first, polygon->corners, polygon->count * sizeof *polygon->corners);
    made.polygon.first = (uint32_t)first;
    made.polygon.count = polygon->count;
    work->faces.items[work->faces.count++] = made;
    return true;
}

static bool make_face(builder *work, uint32_t seed) {
    region grown = {.number = (uint32_t)work->faces.count};
    join(work, &grown, seed);
    size_t rim_count = grow_face(work, &grown);
    vcni_face_polygon polygon = {.count = 0};
    if (grown.count > 1 || rim_count > 3)
        polygon = vcni_wrap_face_polygon(work->corners, work->rim, rim_count, grown.flat.normal,
                                         FACE_FLATNESS * work->size);
    plane flat = {.normal = vcni_unit(vcni_face_polygon_area(work->corners, &polygon))};
    if (vcni_dot(flat.normal, grown.flat.normal) <= 0) { // One triangle, or a sliver too thin for `double`.
        uint32_t triangle = work->triangles[work->facets[seed].first];
        memcpy(polygon.corners, work->hull->triangles[triangle], sizeof(uint32_t[3]));
        polygon.count = 3;
        flat.normal = normal_of(work, triangle);
    }
    flat.point = vcni_vec_of(work->corners[polygon.corners[0]]);

    double heights[2];
    measure(work, &grown, &flat, heights);
    face made = {.polygon.thickness = rounded_up(heights[1] - heights[0])};
    vcni_vec_store(made.plane, flat.normal);
    made.plane[3] = (float)(vcni_dot(flat.normal, flat.point) + heights[1]);
    work->slop = made.polygon.thickness > work->slop ? made.polygon.thickness : work->slop;
    return add_face(work, &polygon, made);
}

static bool find_faces(builder *work) {
    memset(work->rim_of, 0xff, work->hull->corner_count * sizeof *work->rim_of);
    for (uint32_t i = 0; i < work->facet_count; i++)
        work->keys[i] = key_of(work->facets[i].area, i);
    const uint64_t *seeds = largest_first(work, work->facet_count);
    for (uint32_t i = 0; i < work->facet_count; i++)
        if (work->facets[(uint32_t)seeds[i]].face & FREE && !make_face(work, (uint32_t)seeds[i]))
            return false;
    return true;
}

static void set_edge(const builder *work, vcni_edge *edge, uint32_t *ends, uint32_t from, uint32_t to,
                     const vcni_vec normals[2]) {
    vcni_vec along = vcni_sub(vcni_vec_of(work->corners[to]), vcni_vec_of(work->corners[from]));
    memcpy(edge->start, work->corners[from], sizeof edge->start);
    vcni_vec_store(edge->along, along);
    vcni_vec_store(edge->inwards[0], vcni_times(vcni_unit(vcni_cross(normals[0], along)), work->size));
    vcni_vec_store(edge->inwards[1], vcni_times(vcni_unit(vcni_cross(along, normals[1])), work->size));
    *ends = 1U << from % 32 | 1U << to % 32;
}

// Only counts them if `edges` is NULL.
static uint32_t list_edges(const builder *work, vcni_edge *edges, uint32_t *ends) {
    if (work->hull->corner_count == 2 && edges)
        set_edge(work, edges, ends, 0, 1, (const vcni_vec[2]){{0, 0, 0}, {0, 0, 0}});
    uint32_t count = work->hull->corner_count == 2;
    for (size_t i = 0; i < 3 * work->hull->triangle_count; i++) {
        uint32_t own = work->facet_of[i / 3];
        uint32_t other = work->facet_of[work->adjacent[i / 3][i % 3]];
        if (own < other && edges) {
            const uint32_t *corners = work->hull->triangles[i / 3];
            const vcni_vec normals[2] = {vcni_vec_of(work->facets[own].normal),
                                         vcni_vec_of(work->facets[other].normal)};
            set_edge(work, edges + count, ends + count, corners[i % 3], corners[(i + 1) % 3], normals);
        }
        count += own < other;
    }
    return count;
}

static size_t in_lanes(size_t count) {
    return (count + 7) / 8 * 8;
}

static void list_planes(const builder *work, bool is_small, float (*lanes)[4][8], uint32_t *faces) {
    uint32_t count = work->hull->polytope.facet_count;
    for (uint32_t i = 0; i < in_lanes(count); i++) {
        uint32_t number = i < count ? i : 0;
        float numbers[4];
        if (is_small) {
            const facet *piece = &work->facets[number];
            memcpy(numbers, piece->normal, sizeof piece->normal);
            numbers[3] =
                (float)vcni_dot(vcni_vec_of(numbers), corner_of(work, work->triangles[piece->first], 0));
            faces[i] = piece->face;
        } else {
            memcpy(numbers, work->faces.items[number].plane, sizeof numbers);
            faces[i] = number;
        }
        for (int part = 0; part < 4; part++)
            lanes[i / 8][part][i % 8] = numbers[part];
    }
}

static void set_bounds(vcn_hull *hull) {
    vcni_polytope *polytope = &hull->polytope;
    for (int axis = 0; axis < 3; axis++) {
        double low = hull->bounds.min[axis];
        double high = hull->bounds.max[axis];
        float center = (float)((low + high) / 2);
        polytope->center[axis] = center;
        polytope->half_size[axis] = rounded_up(high - center > center - low ? high - center : center - low);
    }
    double top = 0;
    for (size_t i = 0; i < hull->corner_count; i++) {
        vcni_vec corner = vcni_vec_of(hull->corners[i]);
        top = vcni_dot(corner, corner) > top ? vcni_dot(corner, corner) : top;
    }
    polytope->reach = rounded_up(sqrt(top));
}

static void *take(char **rest, size_t bytes) {
    *rest += bytes;
    return *rest - bytes;
}

static bool lay_out(const builder *work) {
    vcn_hull *hull = work->hull;
    bool is_small = hull->corner_count <= VCNI_POLYTOPE_CORNERS;
    vcni_polytope *made = &hull->polytope;
    *made = (vcni_polytope){.corner_count = (uint32_t)hull->corner_count,
                            .face_count = (uint32_t)work->faces.count,
                            .corners = work->corners,
                            .facet_count = is_small ? work->facet_count : (uint32_t)work->faces.count,
                            .edge_count = is_small ? list_edges(work, NULL, NULL) : 0};
    set_bounds(hull);
    made->facet_slop = (float)(0x1p-18 * made->reach + (is_small ? 0 : work->slop));

    size_t corner_lanes = is_small ? in_lanes(made->corner_count) : 0;
    size_t facet_lanes = in_lanes(made->facet_count);
    size_t edge_lanes = in_lanes(made->edge_count);
    hull->polytope_bytes = (3 * corner_lanes + 4 * facet_lanes) * sizeof(float) +
                           (edge_lanes + facet_lanes + work->face_corners.count) * sizeof(uint32_t) +
                           made->edge_count * sizeof(vcni_edge) + made->face_count * sizeof(vcni_face);
    char *rest = hull->polytope_block = vcni_allocate(&hull->memory, hull->polytope_bytes);
    if (!rest)
        return false;
    memset(rest, 0, hull->polytope_bytes);
    float(*corners)[3][8] = take(&rest, 3 * corner_lanes * sizeof(float));
    float(*planes)[4][8] = take(&rest, 4 * facet_lanes * sizeof(float));
    uint32_t *edge_ends = take(&rest, edge_lanes * sizeof *edge_ends);
    uint32_t *facet_faces = take(&rest, facet_lanes * sizeof *facet_faces);
    vcni_edge *edges = take(&rest, made->edge_count * sizeof *edges);
    vcni_face *faces = take(&rest, made->face_count * sizeof *faces);

    for (size_t i = 0; i < corner_lanes; i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i / 8][axis][i % 8] = hull->corners[i < made->corner_count ? i : 0][axis];
    list_planes(work, is_small, planes, facet_faces);
    if (is_small)
        list_edges(work, edges, edge_ends);
    for (size_t i = 0; i < made->face_count; i++)
        faces[i] = work->faces.items[i].polygon;
    made->face_corners = memcpy(rest, work->face_corners.items, work->face_corners.count * sizeof(uint32_t));
    made->corner_lanes = is_small ? (const float(*)[3][8])corners : NULL;
    made->facet_lanes = (const float(*)[4][8])planes;
    made->facet_faces = facet_faces;
    made->edges = edges;
    made->edge_ends = edge_ends;
    made->faces = faces;
    return true;
}

bool vcni_hull_make_polytope(vcn_hull *hull, const uint32_t (*adjacent)[3]) {
    vcni_memory *memory = &hull->memory;
    size_t count = hull->triangle_count;
    builder work = {.hull = hull,
                    .corners = (const float(*)[3])hull->corners,
                    .adjacent = adjacent,
                    .size = vcni_box_longest_edge(&hull->bounds)};
    bool is_made =
        VCNI_ALLOCATE(memory, &work.facet_of, count) && VCNI_ALLOCATE(memory, &work.triangles, count) &&
        VCNI_ALLOCATE(memory, &work.facets, count) && VCNI_ALLOCATE(memory, &work.keys, 2 * count) &&
        VCNI_ALLOCATE(memory, &work.members, count) && VCNI_ALLOCATE(memory, &work.rim, hull->corner_count) &&
        VCNI_ALLOCATE(memory, &work.rim_of, hull->corner_count);
    if (is_made && count > 0) {
        find_facets(&work);
        is_made = find_faces(&work);
    } else if (is_made) {
        is_made =
            add_face(&work, &(vcni_face_polygon){{0, 1}, (uint32_t)hull->corner_count}, (face){.plane = {0}});
    }
    is_made = is_made && lay_out(&work);
    VCNI_RELEASE(memory, work.facet_of, count);
    VCNI_RELEASE(memory, work.triangles, count);
    VCNI_RELEASE(memory, work.facets, count);
    VCNI_RELEASE(memory, work.keys, 2 * count);
    VCNI_RELEASE(memory, work.members, count);
    VCNI_RELEASE(memory, work.rim, hull->corner_count);
    VCNI_RELEASE(memory, work.rim_of, hull->corner_count);
    VCNI_FREE(memory, &work.faces);
    VCNI_FREE(memory, &work.face_corners);
    return is_made;
}
