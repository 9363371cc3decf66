// The triangles nearest to a point. A kernel proposes them, and one function in `double` ranks them, so the
// result depends on neither the tree nor the instruction set.
#include "mesh/query/nearest.h"

#include "base/float_guard.h"
#include "geometry/closest.h"
#include "geometry/orientation.h"
#include "mesh/kernels.h"
#include "mesh/query/calls.h"
#include "mesh/query/hits.h"
#include "mesh/query/nearest_hits.h"

typedef struct candidate {
    vcni_triangle triangle;
    vcni_closest closest;
    uint64_t rank;
} candidate;

typedef struct nearest_search {
    vcni_near_search base;
    const vcn_mesh *mesh;
    const float *point;
    const vcn_filter *filter;
    size_t query;
    vcni_nearest_hits nearest;
    candidate best; // For one hit that no filter needs to see, which is described only at the end.
} nearest_search;

// Whether the triangle ranks below the limit and the filter accepts its id.
VCNI_ALWAYS_INLINE bool measure(const nearest_search *search, const vcni_triangle_leaf *leaf, unsigned lane,
                                candidate *found) {
    found->triangle = vcni_leaf_triangle(leaf, lane);
    found->closest = vcni_closest_on_triangle(&found->triangle, search->point);
    found->rank = vcni_hit_rank(vcni_closest_distance(&found->closest), leaf->triangles[lane]);
    const vcn_filter *filter = search->filter;
    return found->rank < search->nearest.limit &&
           (!filter->accept || filter->accept(filter->context, search->query, leaf->triangles[lane]));
}

static void describe(const nearest_search *search, const candidate *found, vcn_surface_hit *hit) {
    const float(*corners)[3] = found->triangle.corners;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without room for hits, none is found
    hit->id = hit->triangle = (uint32_t)found->rank;
    hit->distance = vcni_rank_distance(found->rank);
    hit->side =
        vcni_mesh_side(search->mesh, vcni_orient_3d(corners[0], corners[1], corners[2], search->point));
    vcni_facet facet = vcni_facet_of(search->mesh, &found->triangle);
    vcni_describe_hit(search->mesh, &facet, found->closest.u, found->closest.v, hit);
}

static void keep_best(vcni_near_search *base, const vcni_triangle_leaf *leaf, unsigned lane) {
    nearest_search *search = (nearest_search *)base;
    candidate found;
    if (!measure(search, leaf, lane, &found))
        return;
    search->best = found;
    search->nearest.count = 1;
    search->nearest.limit = found.rank;
    base->reach = vcni_rank_distance(found.rank);
}

static void keep_hit(vcni_near_search *base, const vcni_triangle_leaf *leaf, unsigned lane) {
    nearest_search *search = (nearest_search *)base;
    candidate found;
    if (!measure(search, leaf, lane, &found))
        return;
    vcn_surface_hit hit;
    describe(search, &found, &hit);
    const vcn_filter *filter = search->filter;
    if ((filter->skip_side != VCN_SIDE_NONE && hit.side == filter->skip_side) ||
        (filter->accept_hit && !filter->accept_hit(filter->context, search->query, &hit)))
        return;
    vcni_nearest_hits_keep(&search->nearest, &hit);
    base->reach = vcni_rank_distance(search->nearest.limit);
}

static size_t find_nearest(const vcn_mesh *mesh, const vcn_ball *reach, const vcn_filter *filter,
                           size_t query, vcn_surface_hit *hits, size_t max_hits) {
    if (mesh->triangle_count == 0 || max_hits == 0)
        return 0;
    bool is_plain = max_hits == 1 && filter->skip_side == VCN_SIDE_NONE && !filter->accept_hit;
    nearest_search search = {.base = {reach->radius, is_plain ? keep_best : keep_hit},
                             .mesh = mesh,
                             .point = reach->center,
                             .filter = filter,
                             .query = query,
                             .nearest = vcni_nearest_hits_in(hits, max_hits, reach->radius)};
    mesh->kernels->search_near(mesh, reach->center, &search.base);
    if (is_plain && search.nearest.count)
        describe(&search, &search.best, hits);
    return vcni_nearest_hits_sort(&search.nearest);
}

float vcni_mesh_distance(const vcn_mesh *mesh, const float point[3]) {
    vcn_ball reach = {{point[0], point[1], point[2]}, INFINITY};
    vcn_surface_hit hit;
    return find_nearest(mesh, &reach, &vcni_no_filter, 0, &hit, 1) ? hit.distance : INFINITY;
}

typedef struct beyond_search {
    nearest_search nearest;
    float least;
} beyond_search;

static void keep_distance(vcni_near_search *base, const vcni_triangle_leaf *leaf, unsigned lane) {
    keep_best(base, leaf, lane);
    base->reach = base->reach <= ((beyond_search *)base)->least ? 0 : base->reach;
}

float vcni_mesh_distance_beyond(const vcn_mesh *mesh, const float point[3], float least) {
    vcn_surface_hit hit;
    beyond_search search = {{.base = {INFINITY, keep_distance},
                             .mesh = mesh,
                             .point = point,
                             .filter = &vcni_no_filter,
                             .nearest = vcni_nearest_hits_in(&hit, 1, INFINITY)},
                            least};
    if (mesh->triangle_count)
        mesh->kernels->search_near(mesh, point, &search.nearest.base);
    return search.nearest.base.reach;
}

vcn_status vcn_mesh_nearest(const vcn_mesh *mesh, const vcn_ball *reach, const vcn_filter *filter,
                            vcn_surface_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_nearest(mesh, reach, filter, hits, max_hits, count));
    vcn_status status =
        vcni_mesh_begin_list(mesh, reach, vcni_mesh_ball_fault, filter, hits || !max_hits, count);
    if (status == VCN_OK)
        *count = find_nearest(mesh, reach, filter ? filter : &vcni_no_filter, 0, hits, max_hits);
    return status;
}

static size_t answer(const void *context, size_t query, void *results, size_t capacity) {
    const vcni_mesh_batch *queries = context;
    return find_nearest(queries->mesh, vcni_input_at(&queries->inputs, query),
                        vcni_filter_at(&queries->inputs, query), query, results,
                        vcni_min_size(queries->max_hits, capacity));
}

vcn_status vcn_mesh_nearest_batch(const vcn_mesh *mesh, const vcn_ball *reaches, size_t count,
                                  const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                  vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_nearest_batch(mesh, reaches, count, filters, filter_count,
                                                         max_hits, batch, error));
    vcni_mesh_batch queries = {.mesh = mesh,
                               .inputs = {reaches, sizeof *reaches, count, filters, filter_count},
                               .fault_of = vcni_mesh_ball_fault,
                               .answer = answer,
                               .kind = VCNI_RESULT_SURFACE_HIT,
                               .max_hits = max_hits};
    return vcni_mesh_run_batch(&queries, batch, error);
}
