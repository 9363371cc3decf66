// A binary space partition of one triangle. Each cell searches the other part for obstacles from its middle
// outwards, and stops once it is covered. So the work follows the cells, not the triangles that are near.
//
// An obstacle is a convex region. With no reach, it is a triangle: one in the same plane covers what is
// inside its walls, and any other only cuts. With a reach, it is a bevelled slab around the triangle.
#include "collision/clash/cells.h"

enum { MAX_BOUNDS = 8 };

// More than the rounding of a cut, as a share of the largest coordinate, and less than any reach.
static const double CUT_ERROR = 0x1p-47;

// The obstacle is on the positive side. With a reach, that is where normal . p > offset.
typedef struct bound {
    vcni_plane plane;
    vcni_vec normal;
    double offset;
} bound;

typedef struct obstacle {
    bound bounds[MAX_BOUNDS];
    int count;
    bool covers;
} obstacle;

static double height_of(const bound *limit, vcni_vec point) {
    return vcni_dot(limit->normal, point) - limit->offset;
}

static void add_bound(obstacle *slab, const vcni_triangle *triangle, vcni_vec inwards, double reach) {
    bound limit = {.plane = {.triangle = triangle}, .normal = vcni_unit(inwards)};
    double lowest = INFINITY;
    for (int corner = 0; corner < 3; corner++) {
        double height = height_of(&limit, vcni_vec_of(triangle->corners[corner]));
        lowest = height < lowest ? height : lowest;
    }
    limit.offset = lowest - reach;
    slab->bounds[slab->count++] = limit;
}

static void find_slab(const vcni_triangle *triangle, double reach, obstacle *slab) {
    vcni_vec normal = vcni_triangle_unit_normal(triangle);
    vcni_vec edges[3];
    add_bound(slab, triangle, normal, reach);
    add_bound(slab, triangle, vcni_times(normal, -1), reach);
    for (int i = 0; i < 3; i++) {
        edges[i] = vcni_unit(
            vcni_sub(vcni_vec_of(triangle->corners[(i + 1) % 3]), vcni_vec_of(triangle->corners[i])));
        add_bound(slab, triangle, vcni_cross(normal, edges[i]), reach);
    }
    // The bounds of two edges would meet far beyond a sharp corner.
    for (int i = 0; i < 3; i++)
        if (vcni_dot(edges[i], edges[(i + 2) % 3]) < 0)
            add_bound(slab, triangle, vcni_sub(edges[i], edges[(i + 2) % 3]), reach);
}

static void find_obstacle(const vcni_cutter *cutter, const vcni_triangle *triangle, obstacle *found) {
    vcni_plane own = vcni_face(cutter->triangle);
    found->count = 0;
    found->covers = cutter->reach > 0 || vcni_triangle_sides(&own, triangle) == 0;
    if (cutter->reach > 0) {
        find_slab(triangle, cutter->reach, found);
    } else if (found->covers) {
        vcni_plane walls[3];
        vcni_find_walls(triangle, cutter->axis, walls);
        for (int edge = 0; edge < 3; edge++)
            found->bounds[found->count++] = (bound){.plane = walls[edge]};
    } else {
        found->bounds[found->count++] = (bound){.plane = vcni_face(triangle)};
    }
}

// Notes the side of each corner of the cell, and returns them all.
static unsigned mark_sides(vcni_cutter *cutter, const bound *limit) {
    unsigned sides = 0;
    for (size_t i = 0; i < cutter->cell.count; i++) {
        vcni_corner *corner = &cutter->cell.items[i];
        if (cutter->reach > 0) {
            // The corners that a bound has made are on it, or it would cut their cell again and again.
            double height = height_of(limit, corner->vertex.at);
            corner->side = fabs(height) > CUT_ERROR * cutter->other->extent ? vcni_sign(height) : 0;
        } else {
            corner->side = vcni_vertex_side(&limit->plane, &corner->vertex);
        }
        sides |= vcni_side_bit(corner->side);
    }
    return sides;
}

static vcni_vertex cut_edge(const vcni_cutter *cutter, const bound *limit, const vcni_corner *from,
                            const vcni_corner *to) {
    if (cutter->reach == 0)
        return vcni_vertex_of_planes(vcni_face(cutter->triangle), from->edge, limit->plane);
    vcni_vec start = from->vertex.at;
    double height = height_of(limit, start);
    double share = height / (height - height_of(limit, to->vertex.at));
    return vcni_vertex_at(vcni_add(start, vcni_times(vcni_sub(to->vertex.at, start), share)));
}

// Gives a corner to the halves that it belongs to. Where a half ends at it, the cut is that half's next edge.
static void deal_corner(vcni_cutter *cutter, const bound *limit, const vcni_corner *corner, int next_side) {
    for (int side = -1; side <= 1; side += 2) {
        if (corner->side == -side)
            continue;
        vcni_corner dealt = *corner;
        if (corner->side == 0 && next_side == -side)
            dealt.edge = limit->plane;
        vcni_corner_array *half = side > 0 ? &cutter->spare : &cutter->waiting_corners;
        VCNI_APPEND(cutter->scratch, half, dealt);
    }
}

// Keeps the positive half of a cell whose sides are marked, and leaves the other waiting.
static void split(vcni_cutter *cutter, const bound *limit) {
    VCNI_APPEND(cutter->scratch, &cutter->waiting, cutter->waiting_corners.count);

    vcni_corner_array whole = cutter->cell;
    cutter->spare.count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        const vcni_corner *from = &whole.items[i];
        const vcni_corner *to = &whole.items[(i + 1) % whole.count];
        deal_corner(cutter, limit, from, to->side);
        if (from->side * to->side < 0)
            deal_corner(cutter, limit, &(vcni_corner){cut_edge(cutter, limit, from, to), from->edge, 0},
                        to->side);
    }
    cutter->cell = cutter->spare;
    cutter->spare = whole;
}

// Cuts the cell down to its part inside the obstacle, if it has one, and says whether that is covered.
static bool cut_by(vcni_cutter *cutter, const vcni_triangle *triangle) {
    obstacle region;
    find_obstacle(cutter, triangle, &region);
    bool is_across[MAX_BOUNDS];
    for (int i = 0; i < region.count; i++) {
        unsigned sides = mark_sides(cutter, &region.bounds[i]);
        if (!(sides & VCNI_ABOVE))
            return false;
        is_across[i] = sides == VCNI_ACROSS;
    }
    for (int i = 0; i < region.count && !cutter->scratch->has_failed; i++) {
        unsigned sides = is_across[i] ? mark_sides(cutter, &region.bounds[i]) : VCNI_ABOVE;
        if (!(sides & VCNI_ABOVE))
            return false;
        if (sides == VCNI_ACROSS)
            split(cutter, &region.bounds[i]);
    }
    return region.covers;
}

static bool covers_all(const vcni_cutter *cutter, const vcni_triangle *triangle) {
    for (int corner = 0; corner < 3; corner++) {
        const float *point = cutter->triangle->corners[corner];
        bool is_covered =
            cutter->reach > 0 && vcni_triangle_is_near(triangle, vcni_vec_of(point), cutter->reach);
        for (int i = 0; i < 3; i++)
            is_covered |= vcni_is_same_point(point, triangle->corners[i]);
        if (!is_covered)
            return false;
    }
    return true;
}

// False only if a plane keeps it away from the inside of the triangle that is being cut.
static bool may_cut_exactly(const vcni_cutter *cutter, const vcni_triangle *triangle) {
    vcni_plane walls[3], face = vcni_face(cutter->triangle);
    vcni_find_walls(cutter->triangle, cutter->axis, walls);
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        if (!(vcni_triangle_sides(&walls[i], triangle) & VCNI_ABOVE))
            return false;
        sum += vcni_point_side(&face, triangle->corners[i]);
    }
    return sum > -2 && sum < 2;
}

// Whether the cell's box and the triangle are beyond the reach along an axis of that box.
static bool is_plainly_apart(const vcni_cutter *cutter, const vcni_triangle *triangle) {
    const vcni_obb *box = &cutter->search.box;
    for (int axis = 3; axis-- > 0;) {
        double limit = box->half_sizes[axis] + cutter->reach + cutter->other->tree.slack;
        int sum = 0;
        for (int corner = 0; corner < 3; corner++) {
            double along =
                vcni_dot(box->axes[axis], vcni_sub(vcni_vec_of(triangle->corners[corner]), box->center));
            sum += (along > limit) - (along < -limit);
        }
        if (sum == 3 || sum == -3)
            return true;
    }
    return false;
}

static vcni_obb fit_cell(const vcni_cutter *cutter) {
    const vcni_corner *corners = cutter->cell.items;
    vcni_vec along = {0};
    for (size_t i = 0; i < cutter->cell.count; i++) {
        vcni_vec edge = vcni_sub(corners[(i + 1) % cutter->cell.count].vertex.at, corners[i].vertex.at);
        along = vcni_dot(edge, edge) > vcni_dot(along, along) ? edge : along;
    }
    vcni_obb_fit fit = vcni_start_obb(along, vcni_triangle_normal(cutter->triangle));
    for (size_t i = 0; i < cutter->cell.count; i++)
        vcni_add_to_obb(&fit, corners[i].vertex.at);
    return vcni_finish_obb(&fit);
}

static void meet_obstacle(vcni_obb_search *search, uint32_t id) {
    vcni_cutter *cutter = (vcni_cutter *)search;
    const vcni_triangle *triangle = &cutter->other->triangles[id];
    if (!cutter->other->has_area[id] || is_plainly_apart(cutter, triangle))
        return;
    cutter->is_alone = false;
    if (cutter->reach == 0 && !may_cut_exactly(cutter, triangle))
        return;
    size_t waiting_count = cutter->waiting.count;
    cutter->is_covered = (cutter->reach == 0 && covers_all(cutter, triangle)) || cut_by(cutter, triangle);
    if (cutter->is_covered || cutter->scratch->has_failed)
        search->reach = -1;
    else if (cutter->waiting.count > waiting_count)
        search->box = fit_cell(cutter);
}

void vcni_start_cutting(vcni_cutter *cutter, const vcni_triangle *triangle, vcni_part *other, size_t hint) {
    cutter->triangle = triangle;
    cutter->axis = vcni_facing_axis(triangle);
    cutter->other = other;
    cutter->is_all_covered =
        hint < other->count && other->has_area[hint] && covers_all(cutter, &other->triangles[hint]);
    cutter->was_alone = cutter->is_alone;
    cutter->is_alone = !cutter->is_all_covered;
    cutter->waiting.count = cutter->waiting_corners.count = 0;
    VCNI_APPEND(cutter->scratch, &cutter->waiting, 0);
    vcni_plane walls[3];
    vcni_find_walls(triangle, cutter->axis, walls);
    for (int i = 0; i < 3; i++) {
        vcni_corner corner = {vcni_vertex_at(vcni_vec_of(triangle->corners[i])), walls[i], 0};
        VCNI_APPEND(cutter->scratch, &cutter->waiting_corners, corner);
    }
}

bool vcni_next_cell(vcni_cutter *cutter) {
    if (cutter->waiting.count == 0 || cutter->scratch->has_failed)
        return false;
    size_t first = cutter->waiting.items[--cutter->waiting.count];
    cutter->cell.count = 0;
    for (size_t i = first; i < cutter->waiting_corners.count; i++)
        VCNI_APPEND(cutter->scratch, &cutter->cell, cutter->waiting_corners.items[i]);
    cutter->waiting_corners.count = first;
    cutter->is_covered = cutter->is_all_covered;
    if (!cutter->is_covered && !cutter->scratch->has_failed) {
        cutter->search = (vcni_obb_search){fit_cell(cutter), cutter->reach, meet_obstacle};
        // What covers its middle covers most, where others would only shave its edges.
        bool may_be_covered = cutter->reach > 0 && !(cutter->is_alone && cutter->was_alone);
        uint32_t middle = may_be_covered
                              ? vcni_part_find_near(cutter->other, vcni_cell_center(cutter), cutter->reach)
                              : VCNI_NONE;
        if (middle != VCNI_NONE)
            meet_obstacle(&cutter->search, middle);
        vcni_search_obb_tree(&cutter->other->tree, &cutter->search);
    }
    return !cutter->scratch->has_failed;
}

vcni_vec vcni_cell_center(const vcni_cutter *cutter) {
    vcni_vec sum = {0};
    for (size_t i = 0; i < cutter->cell.count; i++)
        sum = vcni_add(sum, cutter->cell.items[i].vertex.at);
    return vcni_times(sum, 1 / (double)cutter->cell.count);
}

void vcni_cutter_release(vcni_cutter *cutter) {
    vcni_memory *memory = &cutter->scratch->memory;
    VCNI_FREE(memory, &cutter->cell);
    VCNI_FREE(memory, &cutter->spare);
    VCNI_FREE(memory, &cutter->waiting);
    VCNI_FREE(memory, &cutter->waiting_corners);
}
