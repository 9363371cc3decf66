// Goes through the cells of each part, noting which are inside the other, until the kind is settled.
//
// Surfaces alone cannot tell a part that fills a cavity from a copy of one piece of the other part. So where
// they coincide, a second round probes the space on either side.
#include "collision/clash/survey.h"

#include "collision/clash/cells.h"
#include "collision/clash/crossing.h"

// How far from a covered cell a probe lies, in reaches: enough to be clear of the surface that covers it.
static const double PROBE_DEPTH = 3;

typedef struct survey {
    vcni_part *parts;
    vcni_cutter cutter;
    vcni_u32_array covered[2]; // The triangles with a covered cell.

    bool enters[2];     // Some of its surface is inside the other part.
    bool sticks_out[2]; // Some of its surface or volume is outside the other part.
    bool share_volume;
    vcni_vec point; // Where they were last seen to share space.
} survey;

static bool may_be_inner(const survey *facts, int own) {
    return facts->parts[1 - own].is_solid && !facts->sticks_out[own];
}

static bool share_space(const survey *facts) {
    return facts->enters[0] || facts->enters[1] || facts->share_volume;
}

static bool is_settled(const survey *facts) {
    bool has_solid = facts->parts[0].is_solid || facts->parts[1].is_solid;
    bool overlap = share_space(facts) && !may_be_inner(facts, 0) && !may_be_inner(facts, 1);
    bool differ = facts->sticks_out[0] || facts->sticks_out[1];
    return facts->cutter.scratch->has_failed || (has_solid ? overlap : differ);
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

static void note_clear_cell(survey *facts, int own) {
    if (!held_sides(&facts->cutter, &facts->parts[1 - own], 0)) {
        facts->sticks_out[own] = true;
        return;
    }
    facts->enters[own] = true;
    facts->point = vcni_cell_center(&facts->cutter);
    // The other part fills both sides of the cell. So does this one, but only where the cell is a wall
    // between two of its pieces.
    if (may_be_inner(facts, 1 - own) && held_sides(&facts->cutter, &facts->parts[own], 1) != VCNI_ACROSS)
        facts->sticks_out[1 - own] = true;
}

static void survey_surface(survey *facts, int own) {
    const vcni_part *part = &facts->parts[own];
    vcni_cutter *cutter = &facts->cutter;
    for (uint32_t id = 0; id < part->triangles.count && !is_settled(facts); id++) {
        bool is_covered = false;
        vcni_start_cutting(cutter, &part->triangles.items[id], &facts->parts[1 - own], id);
        while (!is_settled(facts) && vcni_next_cell(cutter)) {
            is_covered |= cutter->is_covered;
            if (!cutter->is_covered)
                note_clear_cell(facts, own);
        }
        if (is_covered)
            VCNI_APPEND(cutter->scratch, &facts->covered[own], id);
    }
}

// Whether the probe on one side of the current cell is beyond the reach of both surfaces.
static bool is_probe_clear(survey *facts, int side) {
    const vcni_cutter *cutter = &facts->cutter;
    if (cutter->reach == 0)
        return true;
    vcni_vec step =
        vcni_times(vcni_triangle_unit_normal(cutter->triangle), side * PROBE_DEPTH * cutter->reach);
    vcni_vec probe = vcni_add(vcni_cell_center(cutter), step);
    return !vcni_part_is_near(&facts->parts[0], probe, cutter->reach) &&
           !vcni_part_is_near(&facts->parts[1], probe, cutter->reach);
}

static void note_covered_cell(survey *facts) {
    unsigned held[2];
    for (int own = 0; own < 2; own++)
        held[own] = held_sides(&facts->cutter, &facts->parts[own], PROBE_DEPTH);
    for (int side = -1; side <= 1; side += 2) {
        bool in_a = held[0] & vcni_side_bit(side);
        bool in_b = held[1] & vcni_side_bit(side);
        bool *fact = in_a && in_b ? &facts->share_volume : &facts->sticks_out[in_b];
        if ((in_a || in_b) && !*fact && is_probe_clear(facts, side)) {
            *fact = true;
            facts->point = vcni_cell_center(&facts->cutter);
        }
    }
}

static void survey_volume(survey *facts, int own) {
    vcni_cutter *cutter = &facts->cutter;
    for (size_t i = 0; i < facts->covered[own].count && !is_settled(facts); i++) {
        uint32_t id = facts->covered[own].items[i];
        const vcni_triangle *triangle = &facts->parts[own].triangles.items[id];
        if (cutter->reach > 0) {
            // A probe that is clear of both surfaces holds wherever it is, and the middle has the most room.
            if (vcni_take_uncut(cutter, triangle))
                note_covered_cell(facts);
            continue;
        }
        vcni_start_cutting(cutter, triangle, &facts->parts[1 - own], id);
        while (vcni_next_cell(cutter))
            if (cutter->is_covered)
                note_covered_cell(facts);
    }
}

static vcn_clash clash_at(vcn_clash_kind kind, vcni_vec point) {
    vcn_clash clash = {.kind = kind};
    vcni_vec_store(clash.point, point);
    return clash;
}

static vcni_vec first_corner(const vcni_part *part) {
    return vcni_vec_of(part->triangles.items[0].corners[0]);
}

// Cells miss the crossing of parts that have none deep within them: open surfaces, and solids that are under
// two reaches thick.
static bool surfaces_cross(survey *facts) {
    if (facts->cutter.reach > 0)
        return vcni_surfaces_cross_deeply(facts->parts, &facts->cutter);
    return !facts->parts[0].is_solid && !facts->parts[1].is_solid && vcni_surfaces_cross(facts->parts);
}

static vcn_clash judge(survey *facts) {
    vcni_part *parts = facts->parts;
    survey_surface(facts, 0);
    survey_surface(facts, 1);
    if (!share_space(facts) && !facts->sticks_out[0] && !facts->sticks_out[1])
        return clash_at(VCN_CLASH_DUPLICATE, first_corner(&parts[0]));

    for (int own = 0; own < 2 && parts[0].is_solid && parts[1].is_solid; own++)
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
    if (parts[0].triangles.count == 0 || parts[1].triangles.count == 0)
        return (vcn_clash){.kind = VCN_CLASH_NONE};
    survey facts = {.parts = parts, .cutter = {.scratch = parts->scratch, .reach = reach}};
    vcn_clash clash = judge(&facts);
    vcni_cutter_release(&facts.cutter);
    for (int own = 0; own < 2; own++)
        VCNI_FREE(&parts->scratch->memory, &facts.covered[own]);
    return clash;
}
