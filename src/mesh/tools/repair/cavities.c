// Tells cavities from shells that are only inside out, by what each shell lies within.
//
// All shells face outwards at first. From the largest down, each looks for the smallest that holds it. The
// open triangles together count as one more, since a solid with holes can have cavities too.
#include "mesh/tools/repair/repair.h"

#include <vicinal/mesh_query.h>

#include "base/heap.h"
#include "base/sort.h"

// A cavity may reach through the surface of its solid by this share of the largest coordinate.
static const float ROUNDING = 0x1p-20F;

typedef struct shell {
    uint32_t name;       // As in the facets; `count` of the repair for the open triangles.
    uint32_t first, end; // In `members`.
    vcni_surface_sums sums;
    vcn_box bounds;
    bool is_cavity;
    vcn_mesh *mesh; // Made when first needed.
} shell;

typedef struct nesting {
    vcni_repair *repair;
    uint32_t *members;
    shell *shells;
    uint32_t count;
} nesting;

static uint32_t name_of(const vcni_repair *repair, uint32_t triangle) {
    return repair->roles[triangle] == VCNI_ROLE_SOLID ? repair->facets[triangle].shell : repair->count;
}

static inline bool is_larger(const void *left, const void *right) {
    const shell *a = left, *b = right;
    return a->sums.volume != b->sums.volume ? a->sums.volume > b->sums.volume : a->name < b->name;
}

static void measure_shell(const nesting *nest, shell *own) {
    const vcni_repair *repair = nest->repair;
    own->bounds = VCNI_EMPTY_BOX;
    for (uint32_t at = own->first; at < own->end; at++) {
        vcni_triangle triangle = vcni_mesh_triangle(repair->mesh, nest->members[at]);
        vcn_box box = vcni_triangle_box(&triangle);
        vcni_box_include(&own->bounds, &box);
        vcni_add_to_sums(repair, nest->members[at], &own->sums);
    }
}

// Sorted from the largest down.
static bool list_shells(nesting *nest) {
    const vcni_repair *repair = nest->repair;
    uint32_t *ends = vcni_scratch_take(repair->scratch, repair->count + 1, sizeof *ends);
    nest->members = vcni_scratch_take(repair->scratch, repair->count, sizeof *nest->members);
    if (!nest->members)
        return false;
    size_t count = 0;
    for (uint32_t triangle = 0; triangle < repair->count; triangle++)
        if (repair->roles[triangle] <= VCNI_ROLE_SOLID)
            count += ends[name_of(repair, triangle)]++ == 0;
    vcni_counts_to_starts(ends, repair->count + 1, 1);
    for (uint32_t triangle = 0; triangle < repair->count; triangle++)
        if (repair->roles[triangle] <= VCNI_ROLE_SOLID)
            nest->members[ends[name_of(repair, triangle)]++] = triangle;
    nest->shells = vcni_scratch_take(repair->scratch, count, sizeof *nest->shells);
    if (!nest->shells)
        return false;
    for (uint32_t name = 0, first = 0; name <= repair->count; first = ends[name++])
        if (ends[name] > first) {
            nest->shells[nest->count] = (shell){.name = name, .first = first, .end = ends[name]};
            measure_shell(nest, &nest->shells[nest->count++]);
        }
    const vcni_heap_order order = {sizeof(shell), is_larger};
    shell spare;
    vcni_heapsort(order, nest->shells, count, &spare);
    return true;
}

static const vcn_mesh *mesh_of(const nesting *nest, shell *own) {
    if (own->mesh)
        return own->mesh;
    vcni_scratch *scratch = nest->repair->scratch;
    const struct vcni_scratch_block *mark = scratch->top;
    size_t count = own->end - own->first;
    vcni_triangle *triangles = vcni_scratch_take(scratch, count, sizeof *triangles);
    for (size_t i = 0; triangles && i < count; i++)
        triangles[i] = vcni_repaired_triangle(nest->repair, nest->members[own->first + i]);
    vcn_mesh_data data = {
        .positions = (const float *)triangles, .vertex_count = 3 * count, .triangle_count = count};
    vcn_bvh_options options = {.builder = VCN_BUILDER_MEDIAN, .allocator = &scratch->memory.allocator};
    scratch->has_failed |= !triangles || vcn_mesh_create(&data, &options, &own->mesh, NULL) != VCN_OK;
    vcni_scratch_rewind(scratch, mark);
    return own->mesh;
}

static bool holds_point(const vcn_mesh *mesh, vcni_vec point) {
    vcn_ball ball = {.radius = ROUNDING * mesh->extent};
    vcni_vec_store(ball.center, point);
    bool is_inside = false;
    size_t near_count = 0;
    vcn_mesh_contains(mesh, ball.center, &is_inside);
    if (!is_inside)
        vcn_mesh_overlap_ball(mesh, &ball, NULL, NULL, 0, &near_count);
    return is_inside || near_count > 0;
}

// Tests the start, and each stretch between two places where the edge meets the surface.
static bool holds_edge(const vcn_mesh *mesh, vcni_vec from, vcni_vec to) {
    enum { MAX_HITS = 8 };
    vcn_ray ray = {.max_t = 1};
    vcni_vec along = vcni_sub(to, from);
    vcni_vec_store(ray.origin, from);
    vcni_vec_store(ray.direction, along);
    vcn_surface_hit hits[MAX_HITS];
    size_t count = 0;
    vcn_mesh_cast_ray(mesh, &ray, NULL, hits, MAX_HITS, &count);
    for (size_t i = 1; i < count; i++)
        if (!holds_point(mesh,
                         vcni_add(from, vcni_times(along, (hits[i - 1].distance + hits[i].distance) / 2))))
            return false;
    return holds_point(mesh, from);
}

static bool holds_shell(const nesting *nest, shell *outer, const shell *inner) {
    const vcni_repair *repair = nest->repair;
    vcn_box room = outer->bounds;
    for (int axis = 0; axis < 3; axis++) {
        room.min[axis] -= ROUNDING * repair->mesh->extent;
        room.max[axis] += ROUNDING * repair->mesh->extent;
    }
    // A shell of the same size is a copy, which is cut into other triangles.
    if (!vcni_box_contains(&room, &inner->bounds) ||
        outer->sums.volume - inner->sums.volume <= outer->sums.noise + inner->sums.noise)
        return false;
    const vcn_mesh *mesh = mesh_of(nest, outer);
    for (uint32_t at = 3 * inner->first; mesh && at < 3 * inner->end; at++) {
        uint32_t half = 3 * nest->members[at / 3] + at % 3;
        if (!holds_edge(mesh, vcni_repair_point(repair, half),
                        vcni_repair_point(repair, vcni_next_half(half))))
            return false;
    }
    return mesh;
}

static void place_shell(nesting *nest, const vcn_bvh *tree, uint32_t number, uint32_t *around) {
    shell *own = &nest->shells[number];
    vcn_ball middle = {0};
    for (int axis = 0; axis < 3; axis++)
        middle.center[axis] = vcni_box_center(&own->bounds, axis);
    size_t count = 0;
    vcn_bvh_overlap_ball(tree, &middle, NULL, around, nest->count, &count);
    while (count-- > 0) {
        shell *outer = &nest->shells[around[count]];
        if (around[count] >= number || !holds_shell(nest, outer, own))
            continue;
        const uint32_t *objects = nest->repair->objects;
        bool is_one_object =
            !objects || objects[nest->members[own->first]] == objects[nest->members[outer->first]];
        int agreement = vcni_plain_vote(&own->sums) * vcni_plain_vote(&outer->sums);
        own->is_cavity = !outer->is_cavity && (agreement < 0 || (agreement == 0 && is_one_object));
        // Without the solid around it, a cavity is only a surface.
        bool is_open = (own->is_cavity && outer->name == nest->repair->count);
        for (uint32_t at = own->first; own->is_cavity && at < own->end; at++) {
            vcni_repair_facet *facet = &nest->repair->facets[nest->members[at]];
            facet->sign = (int8_t)-facet->sign;
            nest->repair->roles[nest->members[at]] = is_open ? VCNI_ROLE_OPEN : VCNI_ROLE_SOLID;
        }
        nest->repair->cavity_count += own->is_cavity && !is_open;
        nest->repair->shell_count -= is_open;
        return;
    }
}

void vcni_find_cavities(vcni_repair *repair) {
    vcni_scratch *scratch = repair->scratch;
    nesting nest = {.repair = repair};
    if (!list_shells(&nest))
        return;
    bool are_alike = true;
    for (uint32_t i = 0; i < nest.count; i++) {
        repair->shell_count += nest.shells[i].name != repair->count;
        are_alike &= vcni_plain_vote(&nest.shells[i].sums) * vcni_plain_vote(&nest.shells[0].sums) > 0;
    }
    if (are_alike || nest.count < 2)
        return;
    uint32_t *around = vcni_scratch_take(scratch, nest.count, sizeof *around);
    vcn_bvh_options options = {.builder = VCN_BUILDER_MEDIAN, .allocator = &scratch->memory.allocator};
    vcn_bvh *tree = NULL;
    if (around &&
        vcn_bvh_create(&nest.shells->bounds, sizeof(shell), nest.count, &options, &tree, NULL) != VCN_OK)
        scratch->has_failed = true;
    for (uint32_t i = 1; i < nest.count && !scratch->has_failed; i++)
        if (nest.shells[i].name != repair->count)
            place_shell(&nest, tree, i, around);
    vcn_bvh_destroy(tree);
    for (uint32_t i = 0; i < nest.count; i++)
        vcn_mesh_destroy(nest.shells[i].mesh);
}
