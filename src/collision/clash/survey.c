// Goes through the cells of each part, noting which are inside the other, until the kind is settled.
//
// Surfaces alone cannot tell a part that fills a cavity from a copy of one piece of the other part. So where
// they coincide, a second round probes the space on either side.
#include "collision/clash/survey.h"

#include "collision/clash/cells.h"
#include "collision/clash/crossing.h"
#include "collision/clash/passage.h"

// How far from a covered triangle a probe may lie, in reaches. The last is clear of any surface that covers
// it.
static const double PROBE_DEPTHS[] = {1.0625, 3};

// A face is buried if its own solid holds the points this many reaches before and behind it.
static const double SKIN = 1.0 / 64;

enum { KNOWN_CORNER_BITS = 8 };

// A corner of a triangle that is far from the other part's surface.
typedef struct known_corner {
    const float *at;
    bool is_inside;
} known_corner;

typedef struct survey {
    vcni_part *parts;
    vcni_cutter cutter;
    vcni_u32_array covered[2]; // The triangles with a covered cell.
    vcni_u32_array near[2];    // Those that may meet the other part's surface.

    bool enters[2];     // Some of its surface is inside the other part.
    bool sticks_out[2]; // Some of its surface or volume is outside the other part.
    bool share_volume;
    vcni_vec point; // Where they were last seen to share space.

    known_corner known[1 << KNOWN_CORNER_BITS]; // A cache, by a hash of the position.
} survey;

static bool may_be_inner(const survey *facts, int own) {
    return vcni_part_is_solid(&facts->parts[1 - own]) && !facts->sticks_out[own];
}

static bool share_space(const survey *facts) {
    return facts->enters[0] || facts->enters[1] || facts->share_volume;
}

static bool is_settled(const survey *facts) {
    return facts->cutter.scratch->has_failed ||
           (share_space(facts) && !may_be_inner(facts, 0) && !may_be_inner(facts, 1));
}

// The sides of the current cell that a part holds. With a reach, they are `depth` reaches away from it.
static unsigned held_sides(const vcni_cutter *cutter, vcni_part *part, double depth) {
    if (cutter->reach == 0) {
        const vcni_corner *corners = cutter->cell.items;
        const vcni_vertex sample[3] = {corners[0].vertex, corners[1].vertex, corners[2].vertex};
        return vcni_part_holds_sides(part, sample, cutter->axis, cutter->triangle);
    }
    vcni_vec center = vcni_cell_center(cutter);
    if (depth == 0)
        return vcni_part_holds(part, center) ? VCNI_ACROSS : 0;
    vcni_vec step = vcni_times(vcni_triangle_unit_normal(cutter->triangle), depth * cutter->reach);
    return (vcni_part_holds(part, vcni_sub(center, step)) ? VCNI_BELOW : 0U) |
           (vcni_part_holds(part, vcni_add(center, step)) ? VCNI_ABOVE : 0U);
}

static known_corner *slot_of(survey *facts, const float at[3]) {
    uint32_t bits[3];
    memcpy(bits, at, sizeof bits);
    return &facts->known[(bits[0] * 0x9E3779B1U + bits[1] * 0x85EBCA77U + bits[2] * 0xC2B2AE3DU) >>
                         (32 - KNOWN_CORNER_BITS)];
}

// Neighbours that are both far from the other part's surface are on the same side of it.
static bool is_cell_inside(survey *facts, vcni_part *other) {
    const vcni_cutter *cutter = &facts->cutter;
    const float(*corners)[3] = cutter->triangle->corners;
    const known_corner *known = NULL;
    for (int i = 0; i < 3 && cutter->is_alone && !known; i++) {
        const known_corner *slot = slot_of(facts, corners[i]);
        known = slot->at && vcni_is_same_point(slot->at, corners[i]) ? slot : NULL;
    }
    bool is_inside = known ? known->is_inside : held_sides(cutter, other, 0) != 0;
    for (int i = 0; i < 3 && cutter->is_alone && !other->is_unsure; i++)
        *slot_of(facts, corners[i]) = (known_corner){corners[i], is_inside};
    return is_inside;
}

static void note_clear_cell(survey *facts, int own) {
    vcni_part *other = &facts->parts[1 - own];
    other->is_unsure = false;
    if (!is_cell_inside(facts, other)) {
        facts->sticks_out[own] |= !other->is_unsure;
        return;
    }
    facts->enters[own] = true;
    facts->point = vcni_cell_center(&facts->cutter);
    // The other part fills both sides of the cell. So does this one, but only where the cell is buried in
    // another of its shells.
    if (may_be_inner(facts, 1 - own) && held_sides(&facts->cutter, &facts->parts[own], 1) != VCNI_ACROSS)
        facts->sticks_out[1 - own] = true;
}

static void survey_surface(survey *facts, int own) {
    const vcni_part *part = &facts->parts[own];
    vcni_cutter *cutter = &facts->cutter;
    vcn_box room = facts->parts[1 - own].bounds;
    for (int axis = 0; axis < 3; axis++) {
        room.min[axis] = nextafterf((float)(room.min[axis] - cutter->reach), -INFINITY);
        room.max[axis] = nextafterf((float)(room.max[axis] + cutter->reach), INFINITY);
    }
    memset(facts->known, 0, sizeof facts->known);
    for (uint32_t id = 0; id < part->count && !is_settled(facts); id++) {
        vcn_box box = vcni_triangle_box(&part->triangles[id]);
        bool is_far = !vcni_boxes_overlap(&box, &room), is_covered = false;
        facts->sticks_out[own] |= is_far && part->has_area[id];
        if (is_far || !part->has_area[id])
            continue;
        vcni_start_cutting(cutter, &part->triangles[id], &facts->parts[1 - own], id);
        while (!is_settled(facts) && vcni_next_cell(cutter)) {
            is_covered |= cutter->is_covered;
            if (!cutter->is_covered)
                note_clear_cell(facts, own);
        }
        if (!cutter->is_alone)
            VCNI_APPEND(cutter->scratch, &facts->near[own], id);
        if (is_covered)
            VCNI_APPEND(cutter->scratch, &facts->covered[own], id);
    }
}

static void note_space(survey *facts, bool in_a, bool in_b, vcni_vec point) {
    if (in_a && in_b)
        facts->point = point;
    if (in_a || in_b)
        *(in_a && in_b ? &facts->share_volume : &facts->sticks_out[in_b]) = true;
}

static void survey_covered_cells(survey *facts, int own, uint32_t id) {
    vcni_cutter *cutter = &facts->cutter;
    vcni_start_cutting(cutter, &facts->parts[own].triangles[id], &facts->parts[1 - own], id);
    while (vcni_next_cell(cutter)) {
        if (!cutter->is_covered)
            continue;
        unsigned in_a = held_sides(cutter, &facts->parts[0], 0),
                 in_b = held_sides(cutter, &facts->parts[1], 0);
        if ((own ? in_a : in_b) == VCNI_ACROSS) {
            facts->enters[own] = true;
            facts->point = vcni_cell_center(cutter);
        }
        for (unsigned side = VCNI_BELOW; side <= VCNI_ABOVE; side++)
            note_space(facts, in_a & side, in_b & side, vcni_cell_center(cutter));
    }
}

// A probe that is clear of both surfaces holds wherever it is.
static bool probe_space(survey *facts, vcni_vec point) {
    vcni_part *parts = facts->parts;
    for (int own = 0; own < 2; own++)
        if (vcni_part_find_near(&parts[own], point, facts->cutter.reach) != VCNI_NONE)
            return false;
    bool in_a = vcni_part_holds(&parts[0], point), in_b = vcni_part_holds(&parts[1], point);
    if (parts[0].is_unsure || parts[1].is_unsure)
        return false;
    note_space(facts, in_a, in_b, point);
    return true;
}

// The middle has the most room; or that of the longest edge, if the triangle is half of a narrow face.
static void probe_around(survey *facts, const vcni_triangle *triangle) {
    const vcni_vec normal = vcni_times(vcni_triangle_unit_normal(triangle), facts->cutter.reach);
    const vcni_obb box = vcni_triangle_obb(triangle);
    vcni_vec feet[2] = {vcni_triangle_point(triangle, 1.0 / 3, 1.0 / 3)};
    for (int i = 0; i < 3; i++) {
        vcni_vec from = vcni_vec_of(triangle->corners[i]), to = vcni_vec_of(triangle->corners[(i + 1) % 3]);
        if (i == 0 || fabs(vcni_dot(vcni_sub(to, from), box.axes[0])) > 1.999 * box.half_sizes[0])
            feet[1] = vcni_times(vcni_add(from, to), 0.5);
    }
    for (int side = -1; side <= 1; side += 2)
        for (int i = 0; i < 4; i++)
            if (probe_space(facts, vcni_add(feet[i / 2], vcni_times(normal, side * PROBE_DEPTHS[i % 2]))))
                break;
}

// Whether a point is deep in a solid, and near its surface only where that is buried in another shell.
static bool is_buried(vcni_part *part, vcni_vec point, vcni_vec normal, double reach) {
    for (int i = 0; i < 8; i++) {
        vcni_vec axis = i < 2 ? normal : (vcni_vec){i / 2 == 1, i / 2 == 2, i / 2 == 3};
        if (!vcni_part_holds(part, vcni_add(point, vcni_times(axis, (i % 2 ? 2 : -2) * reach))))
            return false;
    }
    vcni_part_gather(part, vcni_segment_obb(point, point), reach, &part->found);
    for (size_t i = 0; i < part->found.count; i++) {
        const vcni_triangle *face = &part->triangles[part->found.items[i]];
        vcni_closest closest = vcni_closest_to(face, point);
        if (closest.squared_distance > reach * reach || part->found.items[i] >= part->solid_count)
            continue;
        vcni_vec foot = vcni_triangle_point(face, closest.u, closest.v);
        vcni_vec skin = vcni_times(vcni_triangle_unit_normal(face), SKIN * reach);
        if (!vcni_part_holds(part, vcni_add(foot, skin)) || !vcni_part_holds(part, vcni_sub(foot, skin)))
            return false;
    }
    return true;
}

static void survey_volume(survey *facts, int own) {
    vcni_part *other = &facts->parts[1 - own];
    double reach = facts->cutter.reach;
    bool are_solid = vcni_part_is_solid(&facts->parts[own]) && vcni_part_is_solid(other);
    for (size_t i = 0; i < facts->covered[own].count && !is_settled(facts); i++) {
        uint32_t id = facts->covered[own].items[i];
        const vcni_triangle *triangle = &facts->parts[own].triangles[id];
        vcni_vec middle = vcni_triangle_point(triangle, 1.0 / 3, 1.0 / 3);
        if (reach == 0) {
            if (are_solid || other->may_have_buried_faces)
                survey_covered_cells(facts, own, id);
            continue;
        }
        if (are_solid)
            probe_around(facts, triangle);
        if (other->may_have_buried_faces && !facts->enters[own] &&
            is_buried(other, middle, vcni_triangle_unit_normal(triangle), reach)) {
            facts->enters[own] = true;
            facts->point = middle;
        }
    }
}

static vcn_clash clash_at(vcn_clash_kind kind, vcni_vec point) {
    vcn_clash clash = {.kind = kind};
    vcni_vec_store(clash.point, point);
    return clash;
}

// NULL if there is none.
static const vcni_triangle *first_with_area(const vcni_part *part, uint32_t from) {
    while (from < part->count && !part->has_area[from])
        from++;
    return from < part->count ? &part->triangles[from] : NULL;
}

static vcni_vec first_corner(const vcni_part *part) {
    return vcni_vec_of(first_with_area(part, 0)->corners[0]);
}

// Cells miss the crossing of parts that have none deep within them: open surfaces, and solids that are under
// two reaches thick.
static bool surfaces_cross(survey *facts) {
    vcni_part *parts = facts->parts;
    bool are_open =
        first_with_area(&parts[0], parts[0].solid_count) && first_with_area(&parts[1], parts[1].solid_count);
    if (facts->cutter.reach == 0 && (!are_open || vcni_surfaces_cross(parts)))
        return are_open;
    return vcni_find_passage(parts, facts->near, facts->cutter.reach, &facts->point);
}

static vcn_clash judge(survey *facts) {
    vcni_part *parts = facts->parts;
    survey_surface(facts, 0);
    survey_surface(facts, 1);
    if (!share_space(facts) && !facts->sticks_out[0] && !facts->sticks_out[1])
        return clash_at(VCN_CLASH_DUPLICATE, first_corner(&parts[0]));

    for (int own = 0; own < 2; own++)
        survey_volume(facts, own);

    for (int own = 0; own < 2; own++)
        if (may_be_inner(facts, own) && (facts->enters[own] || facts->share_volume)) {
            vcn_clash clash = clash_at(VCN_CLASH_CONTAINS, first_corner(&parts[own]));
            clash.a_is_inner = own == 0;
            return clash;
        }
    if (share_space(facts))
        return clash_at(VCN_CLASH_OVERLAP, facts->point);
    return (vcn_clash){.kind = surfaces_cross(facts) ? VCN_CLASH_OVERLAP : VCN_CLASH_NONE};
}

vcn_clash vcni_survey_parts(vcni_part parts[2], double reach) {
    if (!first_with_area(&parts[0], 0) || !first_with_area(&parts[1], 0))
        return (vcn_clash){.kind = VCN_CLASH_NONE};
    // With no reach, rays start on the surface, where nothing tells a crack from the outside.
    if (parts[0].has_cracks || parts[1].has_cracks)
        reach = fmax(reach, 0x1p-40 * parts->extent);
    survey facts = {.parts = parts, .cutter = {.scratch = parts->scratch, .reach = reach}};
    vcn_clash clash = judge(&facts);
    vcni_cutter_release(&facts.cutter);
    for (int own = 0; own < 2; own++) {
        VCNI_FREE(&parts->scratch->memory, &facts.covered[own]);
        VCNI_FREE(&parts->scratch->memory, &facts.near[own]);
    }
    return clash;
}
