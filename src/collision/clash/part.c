// Places a mesh, and finds whether a point is inside it by its winding number: the crossings of a ray along
// an axis, counted with their signs.
#include "collision/clash/part.h"

#include "collision/mesh_pair/mesh_pair.h"
#include "geometry/triangle_pair.h"
#include "mesh/tools/repair/repair.h"

// From this slenderness on, looking for fans pays.
static const double MAY_HAVE_FANS = 8;

// Balancing a fan may move it by the lesser of these shares: of the reach, and of the largest coordinate.
static const double FAN_SLACK_BY_REACH = 0.25, FAN_SLACK_BY_EXTENT = 0x1p-17;

double vcni_slenderness(const vcn_mesh *mesh) {
    enum { SAMPLES = 256, HIGHEST = 2048 };
    // A few slivers among other triangles must not decide.
    double highest = fmin((double)mesh->triangle_count / 4, HIGHEST), sum = 0, count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i += mesh->triangle_count / SAMPLES | 1, count++) {
        vcni_triangle triangle = vcni_mesh_triangle(mesh, i);
        vcn_box box = vcni_triangle_box(&triangle);
        vcni_vec size = vcni_sub(vcni_vec_of(box.max), vcni_vec_of(box.min));
        double area = vcni_length(vcni_triangle_normal(&triangle));
        sum += area > 0 ? fmin((size.x * size.y + size.y * size.z + size.z * size.x) / area, highest) : 0;
    }
    return count > 0 ? sum / count : 0;
}

// One shell, with room inside it.
static bool needs_no_repair(const vcn_mesh *mesh, const vcn_mesh_measures *measures) {
    return measures && measures->is_closed && measures->is_consistently_wound &&
           !measures->branching_edge_count && measures->component_count == 1 &&
           fabs(measures->volume) > 0x1p-22 * mesh->extent * measures->area;
}

static void add_triangle(vcni_part *part, const vcn_shape *shape, vcni_triangle local) {
    part->triangles[part->count++] = vcni_place_triangle(&shape->transform, &local);
}

static void add_repaired(vcni_part *part, const vcn_shape *shape) {
    const struct vcni_scratch_block *mark = part->scratch->top;
    vcni_repair repair;
    if (vcni_repair_mesh(part->scratch, shape->mesh, NULL, &repair)) {
        for (uint32_t i = 0; i < repair.count; i++)
            if (repair.roles[i] == VCNI_ROLE_SOLID)
                add_triangle(part, shape, vcni_repaired_triangle(&repair, i));
        part->solid_count = part->count;
        part->has_cracks = repair.has_cracks;
        part->may_have_buried_faces = repair.may_overlap;
        for (uint32_t i = 0; i < repair.count; i++)
            if (repair.roles[i] == VCNI_ROLE_OPEN || repair.roles[i] == VCNI_ROLE_COLLAPSED)
                add_triangle(part, shape, vcni_repaired_triangle(&repair, i));
    }
    vcni_scratch_rewind(part->scratch, mark);
}

bool vcni_part_find_edges(vcni_part *part) {
    size_t corner_count = 3 * (size_t)part->count;
    if (part->edges.vertices)
        return !part->scratch->has_failed;
    const uint32_t *vertices =
        vcni_weld_to_first(part->scratch, (const float *)part->triangles, corner_count, 0);
    return vcni_find_edges(part->scratch, vertices, part->count, corner_count, NULL, &part->edges);
}

void vcni_part_place(vcni_part *part, const vcn_shape *shape, const vcn_clash_options *options, int own,
                     double reach, double extent) {
    const vcn_mesh *mesh = shape->mesh;
    part->extent = extent;
    part->bounds = vcni_shape_bounds(shape);
    part->triangles = vcni_scratch_take(part->scratch, mesh->triangle_count, sizeof *part->triangles);
    part->has_area = vcni_scratch_take(part->scratch, mesh->triangle_count, sizeof *part->has_area);
    if (!part->has_area)
        return;
    const vcn_repair_report *report = options->repairs[own];
    if (report || needs_no_repair(mesh, options->measures[own])) {
        while (part->count < mesh->triangle_count)
            add_triangle(part, shape, vcni_mesh_triangle(mesh, part->count));
        part->solid_count = report ? (uint32_t)report->solid_count : part->count;
        part->may_have_buried_faces = report && report->may_overlap;
        part->has_cracks = report && report->has_cracks;
    } else {
        add_repaired(part, shape);
    }
    const struct vcni_scratch_block *mark = part->scratch->top;
    if (vcni_slenderness(mesh) >= MAY_HAVE_FANS && vcni_part_find_edges(part))
        vcni_balance_fans(part, fmin(FAN_SLACK_BY_REACH * reach, FAN_SLACK_BY_EXTENT * extent));
    vcni_scratch_rewind(part->scratch, mark);
    part->edges = (vcni_edges){0};
    for (uint32_t i = 0; i < part->count; i++)
        part->has_area[i] = vcni_triangle_has_area(&part->triangles[i]);
    vcni_obb_tree_init(&part->tree, part->scratch, part->triangles, part->count, extent);
}

void vcni_part_release(vcni_part *part) {
    vcni_obb_tree_release(&part->tree);
    VCNI_FREE(&part->scratch->memory, &part->found);
}

void vcni_part_gather(vcni_part *part, vcni_obb box, double reach, vcni_u32_array *ids) {
    vcni_gather_from_obb_tree(&part->tree, box, reach, ids);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++)
        if (part->has_area[ids->items[i]])
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

typedef struct gap_search {
    vcni_obb_search search;
    const vcni_part *parts;
    uint32_t own;
    vcn_separation best;
} gap_search;

// A lower bound on the distance: how far `other` stays from the plane of `own`.
static double plane_gap(const vcni_triangle *own, const vcni_triangle *other) {
    vcni_vec normal = vcni_unit(vcni_triangle_normal(own)), origin = vcni_vec_of(own->corners[0]);
    double low[2] = {DBL_MAX, DBL_MAX}, high[2] = {-DBL_MAX, -DBL_MAX};
    for (int i = 0; i < 6; i++) {
        double height =
            vcni_dot(normal, vcni_sub(vcni_vec_of((i < 3 ? own : other)->corners[i % 3]), origin));
        low[i / 3] = height < low[i / 3] ? height : low[i / 3];
        high[i / 3] = height > high[i / 3] ? height : high[i / 3];
    }
    return low[1] > high[0] ? low[1] - high[0] : low[0] - high[1];
}

static void keep_closest(vcni_obb_search *search, uint32_t other) {
    gap_search *gaps = (gap_search *)search;
    const uint32_t ids[2] = {gaps->own, other};
    const vcni_triangle triangles[2] = {gaps->parts[0].triangles[ids[0]], gaps->parts[1].triangles[ids[1]]};
    // Around the tips of two cones all pairs tie, and one of them is enough.
    for (int own = 0; own < 2 && gaps->best.triangles[0] != VCN_NO_ID; own++)
        if ((float)(plane_gap(&triangles[own], &triangles[1 - own]) - gaps->parts->tree.slack) >=
            gaps->best.distance)
            return;
    vcni_keep_closest_pair(&gaps->best, ids, triangles);
    search->reach = gaps->best.distance == 0 && gaps->best.triangles[0] != VCN_NO_ID
                        ? -1
                        : vcni_reach_for(gaps->best.distance);
}

vcn_separation vcni_parts_distance(vcni_part parts[2], float max_distance) {
    gap_search gaps = {.search = {.reach = vcni_reach_for(max_distance), .visit = keep_closest},
                       .parts = parts,
                       .best = {.distance = max_distance, .triangles = {VCN_NO_ID, VCN_NO_ID}}};
    for (; gaps.own < parts[0].count && gaps.search.reach >= 0; gaps.own++) {
        gaps.search.box = vcni_triangle_obb(&parts[0].triangles[gaps.own]);
        vcni_search_obb_tree(&parts[1].tree, &gaps.search);
    }
    if (gaps.best.triangles[0] == VCN_NO_ID)
        gaps.best.distance = INFINITY;
    return gaps.best;
}

vcni_closest vcni_closest_to(const vcni_triangle *triangle, vcni_vec point) {
    const vcni_vec corners[3] = {vcni_vec_of(triangle->corners[0]), vcni_vec_of(triangle->corners[1]),
                                 vcni_vec_of(triangle->corners[2])};
    return vcni_closest_on_corners(corners, point);
}

bool vcni_triangle_is_near(const vcni_triangle *triangle, vcni_vec point, double reach) {
    return vcni_closest_to(triangle, point).squared_distance <= reach * reach;
}

typedef struct near_search {
    vcni_obb_search search;
    const vcni_part *part;
    vcni_vec point;
    uint32_t found;
} near_search;

static void stop_if_near(vcni_obb_search *search, uint32_t id) {
    near_search *near = (near_search *)search;
    if (near->part->has_area[id] &&
        vcni_triangle_is_near(&near->part->triangles[id], near->point, search->reach)) {
        near->found = id;
        search->reach = -1;
    }
}

uint32_t vcni_part_find_near(vcni_part *part, vcni_vec point, double reach) {
    near_search near = {{vcni_segment_obb(point, point), reach, stop_if_near}, part, point, VCNI_NONE};
    vcni_search_obb_tree(&part->tree, &near.search);
    return near.found;
}

typedef struct ray_search {
    vcni_obb_search search;
    const vcni_part *part;
    const vcni_vertex *sample;
    int axis, direction;
    const vcni_triangle *support;
    int below, above; // The winding numbers on either side of the sample.
} ray_search;

static void count_crossing(vcni_obb_search *search, uint32_t id) {
    ray_search *ray = (ray_search *)search;
    const vcni_triangle *triangle = &ray->part->triangles[id];
    vcni_plane walls[3];
    if (id >= ray->part->solid_count || !vcni_find_walls(triangle, ray->axis, walls))
        return;
    for (int edge = 0; edge < 3; edge++)
        if (vcni_nudged_side(&walls[edge], ray->sample, 3) < 0)
            return;
    vcni_plane face = vcni_face(triangle);
    bool is_level = ray->support && vcni_triangle_sides(&face, ray->support) == 0;
    int height = is_level ? 0 : ray->direction * walls[0].turn * vcni_nudged_side(&face, ray->sample, 3);
    ray->below += height <= 0 ? walls[0].turn : 0;
    ray->above += height < 0 ? walls[0].turn : 0;
}

// The ray goes up the axis, or with `is_down` the other way, where the sides are not told apart.
static unsigned cast_ray(vcni_part *part, const vcni_vertex sample[3], int axis, bool is_down,
                         const vcni_triangle *support) {
    vcn_box start = vcni_vertex_box(&sample[0]);
    if (!vcni_part_is_solid(part) || !vcni_boxes_overlap(&start, &part->bounds))
        return 0;
    vcni_vec end = sample[0].at;
    *(axis == 0   ? &end.x
      : axis == 1 ? &end.y
                  : &end.z) = (is_down ? part->bounds.min : part->bounds.max)[axis];
    ray_search ray = {{vcni_segment_obb(sample[0].at, end), 0, count_crossing},
                      part,
                      sample,
                      axis,
                      is_down ? -1 : 1,
                      support,
                      0,
                      0};
    vcni_search_obb_tree(&part->tree, &ray.search);
    return (ray.below ? VCNI_BELOW : 0U) | (ray.above ? VCNI_ABOVE : 0U);
}

unsigned vcni_part_holds_sides(vcni_part *part, const vcni_vertex sample[3], int axis,
                               const vcni_triangle *support) {
    return cast_ray(part, sample, axis, false, support);
}

// A ray may slip through a crack, so there all six must agree.
bool vcni_part_holds(vcni_part *part, vcni_vec point) {
    double size = vcni_size(point) + 1;
    const vcni_vec steps[3] = {{size, 0, 0}, {0, size, 0}, {0, 0, size}};
    int miss_count = 0;
    for (int ray = 0; ray < (part->has_cracks ? 6 : 1) && miss_count < 2; ray++) {
        int axis = 2 - ray % 3;
        const vcni_vertex sample[3] = {vcni_vertex_at(point),
                                       vcni_vertex_at(vcni_add(point, steps[(axis + 1) % 3])),
                                       vcni_vertex_at(vcni_add(point, steps[(axis + 2) % 3]))};
        miss_count += !cast_ray(part, sample, axis, ray >= 3, NULL);
    }
    part->is_unsure = part->has_cracks && miss_count == 1;
    return miss_count == 0;
}
