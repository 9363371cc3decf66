// Finds the hits of rays. Several hits of one ray are listed with those on one edge or corner merged. The
// first hit, or whether there is any, is found for rays alone, in groups, or in packets.
#include "mesh/query/rays.h"

#include "mesh/query/flat_ray.h"
#include "mesh/query/nearest_hits.h"

static void test_for_border(vcni_ray_search *search, const vcni_triangle_leaf *leaf, unsigned lanes) {
    const vcni_ray_border *border = search->context;
    for (; lanes; lanes &= lanes - 1) {
        vcni_ray_target target;
        vcni_aim(&target, search->ray, leaf, vcni_lowest_bit(lanes));
        vcni_crossing crossing;
        if (target.id < search->triangle && vcni_find_crossing(border->query, search, &target, &crossing) &&
            crossing.is_on_border && crossing.orientation == border->orientation)
            search->triangle = target.id;
    }
}

// Asking the tree needs no memory of which hits were on borders. The answer is kept for the other triangles
// around a corner.
bool vcni_stands_for_its_border(vcni_ray_borders *known, vcni_ray_query query, const vcn_ray *ray,
                                uint32_t triangle, const vcni_crossing *crossing) {
    for (size_t i = 0; i < vcni_min_size(known->count, VCNI_KNOWN_BORDERS); i++)
        if (known->items[i].t == crossing->t && known->items[i].orientation == crossing->orientation)
            return triangle == known->items[i].lowest_triangle;

    vcni_ray_border *border = &known->items[known->count++ % VCNI_KNOWN_BORDERS];
    *border = (vcni_ray_border){query, crossing->t, crossing->orientation, triangle};
    vcn_ray instant = *ray;
    instant.min_t = crossing->t;
    vcni_ray_search search = {&instant, crossing->t, triangle, border};
    query.mesh->kernels->walk_ray(query.mesh, &search, test_for_border);
    border->lowest_triangle = search.triangle;
    return triangle == search.triangle;
}

typedef struct hit_collector {
    vcni_ray_query query;
    vcni_nearest_hits nearest;
    vcni_ray_borders borders;
} hit_collector;

static void collect_hits(vcni_ray_search *search, const vcni_triangle_leaf *leaf, unsigned lanes) {
    hit_collector *collector = search->context;
    for (; lanes; lanes &= lanes - 1) {
        vcni_ray_target target;
        vcni_aim(&target, search->ray, leaf, vcni_lowest_bit(lanes));
        vcni_crossing crossing;
        if (!vcni_find_crossing(collector->query, search, &target, &crossing) ||
            (crossing.is_on_border && !vcni_stands_for_its_border(&collector->borders, collector->query,
                                                                  search->ray, target.id, &crossing)))
            continue;
        vcn_surface_hit hit;
        vcni_describe_crossing(collector->query.mesh, &target, NULL, &crossing, &hit);
        vcni_nearest_hits_keep(&collector->nearest, &hit);
        search->max_t = vcni_rank_distance(collector->nearest.limit);
        search->triangle = (uint32_t)collector->nearest.limit;
    }
}

// Writes the `max_hits` first hits, at least one, and returns how many there are.
static size_t find_crossings(vcni_ray_query query, const vcn_ray *ray, vcn_surface_hit *hits,
                             size_t max_hits) {
    hit_collector collector;
    collector.query = query;
    collector.nearest = vcni_nearest_hits_in(hits, max_hits, ray->max_t);
    collector.borders.count = 0;
    vcni_ray_search search = vcni_search_along(ray, &collector);
    query.mesh->kernels->walk_ray(query.mesh, &search, collect_hits);
    return vcni_nearest_hits_sort(&collector.nearest);
}

bool vcni_filter_accepts_crossing(vcni_ray_query query, vcni_ray_target target, vcni_crossing crossing) {
    const vcn_filter *filter = query.filter;
    if (filter->accept && !filter->accept(filter->context, query.index, target.id))
        return false;
    if (!filter->accept_hit)
        return true;
    vcn_surface_hit hit;
    vcni_describe_crossing(query.mesh, &target, NULL, &crossing, &hit);
    return filter->accept_hit(filter->context, query.index, &hit);
}

VCNI_ALWAYS_INLINE bool cast_one(vcni_ray_run run) {
    vcni_ray_search search = vcni_search_along(run.rays, &run);
    if (run.mesh->triangle_count)
        run.mesh->kernels->walk_ray(run.mesh, &search, run.mesh->kernels->test_ray);
    return search.triangle != VCNI_NONE;
}

size_t vcni_mesh_cast_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter, size_t query,
                          vcn_surface_hit *hits, size_t max_hits) {
    if (mesh->is_wire)
        return max_hits ? vcni_cast_ray_at_wire(mesh, ray, filter, query, hits, max_hits) : 0;
    if (max_hits == 1)
        return cast_one((vcni_ray_run){mesh, ray, query, filter, 0, hits});
    if (max_hits == 0 || mesh->triangle_count == 0)
        return 0;
    return find_crossings((vcni_ray_query){mesh, filter, query}, ray, hits, max_hits);
}

bool vcni_mesh_blocks_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter, size_t query) {
    if (mesh->is_wire)
        return vcni_cast_ray_at_wire(mesh, ray, filter, query, &(vcn_surface_hit){0}, 1) != 0;
    return cast_one((vcni_ray_run){mesh, ray, query, filter, 0, NULL});
}

static void cast_group(const vcn_mesh *mesh, const vcni_inputs *rays, size_t first, size_t count,
                       vcn_surface_hit *hits, vcni_ray_search *searches) {
    vcni_ray_run run = {
        mesh, vcni_input_at(rays, first), first, vcni_filter_at(rays, first), rays->filter_count > 1, hits};
    for (size_t i = 0; i < count; i++)
        searches[i] = vcni_search_along(&run.rays[i], &run);
    for (size_t i = 0; mesh->is_wire && i < count; i++) {
        vcn_surface_hit spare, *hit = hits ? &hits[i] : &spare;
        if (vcni_cast_ray_at_wire(mesh, &run.rays[i], vcni_filter_at(rays, first + i), first + i, hit, 1))
            searches[i].triangle = hit->triangle;
    }
    if (mesh->triangle_count && !mesh->is_wire &&
        !mesh->kernels->walk_packet(mesh, searches, count, mesh->kernels->test_packet))
        mesh->kernels->walk_rays(mesh, searches, count, mesh->kernels->test_ray);
}

void vcni_mesh_cast_rays(const vcn_mesh *mesh, const vcni_inputs *rays, size_t first, size_t count,
                         vcn_surface_hit *hits, size_t *ends) {
    size_t kept = 0;
    for (size_t done = 0; done < count; done += VCNI_RAY_GROUP) {
        size_t group_size = vcni_min_size(count - done, VCNI_RAY_GROUP);
        vcni_ray_search searches[VCNI_RAY_GROUP];
        const vcn_surface_hit *found = hits + kept;
        cast_group(mesh, rays, first + done, group_size, hits + kept, searches);
        size_t i = 0;
        for (; i < group_size && searches[i].triangle != VCNI_NONE; i++)
            ends[done + i] = ++kept;
        for (; i < group_size; i++) {
            hits[kept] = found[i];
            kept += searches[i].triangle != VCNI_NONE;
            ends[done + i] = kept;
        }
    }
}

void vcni_mesh_blocks_rays(const vcn_mesh *mesh, const vcni_inputs *rays, size_t first, size_t count,
                           bool *is_blocked) {
    for (size_t done = 0; done < count; done += VCNI_RAY_GROUP) {
        size_t group_size = vcni_min_size(count - done, VCNI_RAY_GROUP);
        vcni_ray_search searches[VCNI_RAY_GROUP];
        cast_group(mesh, rays, first + done, group_size, NULL, searches);
        for (size_t i = 0; i < group_size; i++)
            is_blocked[done + i] = searches[i].triangle != VCNI_NONE;
    }
}
