// Casts a ray at a scene, and keeps the hits that need more than a kernel does: those on convex shapes, those
// that a callback must see, and all but the first.
#include "collision/scene/cast.h"

#include "collision/convex/ray.h"
#include "collision/planar/plane.h"
#include "collision/scene/kernels.h"
#include "mesh/query/flat_ray.h"

static void place_hit(const vcni_cast *cast, uint32_t slot, vcn_surface_hit *hit) {
    const vcn_transform *transform =
        &(cast->child ? cast->child : vcni_visible_shape(&cast->view, slot))->transform;
    hit->id = vcni_view_id(&cast->view, slot);
    hit->triangle = vcni_part_of(cast->first_part, hit->triangle);
    vcni_vec_store(hit->point, vcni_transform_point(transform, vcni_vec_of(hit->point)));
    vcni_place_normal(transform, hit->normal);
}

// `hits` is NULL if any hit will do; `max_hits` is at least 1.
static void begin_cast(vcni_cast *cast, vcni_scene_query query, const vcn_ray *ray, vcn_surface_hit *hits,
                       size_t max_hits) {
    cast->query = query;
    cast->view = vcni_world_view_of(query.scene->world);
    cast->ray = ray;
    cast->nearest = vcni_nearest_hits_in(hits, max_hits, ray->max_t);
    cast->max_t = vcni_rank_distance(cast->nearest.limit);
    cast->is_plain = max_hits == 1 && !query.filter->accept_hit;
    cast->first.slot = VCNI_NONE;
    cast->borders = NULL;
    cast->child = NULL;
    cast->first_part = VCN_NO_ID;
}

// Puts the hits in order, and returns how many there are.
static size_t end_cast(vcni_cast *cast) {
    const vcni_first_crossing *first = &cast->first;
    if (!cast->nearest.hits)
        return cast->nearest.count;
    if (first->slot == VCNI_NONE)
        return vcni_nearest_hits_sort(&cast->nearest);
    const vcn_mesh *mesh = vcni_packed_mesh(vcni_visible_shape(&cast->view, first->slot));
    vcni_ray_target target;
    target.id = first->triangle;
    target.triangle =
        first->leaf ? vcni_leaf_triangle(first->leaf, first->lane) : vcni_mesh_triangle(mesh, target.id);
    vcni_describe_crossing(mesh, &target, NULL, &first->crossing, cast->nearest.hits);
    place_hit(cast, first->slot, cast->nearest.hits);
    return 1;
}

// For a hit that is within the range and passed the filter.
static void offer(vcni_cast *cast, const vcn_surface_hit *hit) {
    vcni_nearest_hits *nearest = &cast->nearest;
    if (cast->is_plain || !nearest->hits) {
        bool is_tie = cast->child && nearest->hits && vcni_hit_rank(hit->distance, hit->id) == nearest->limit;
        if (!(is_tie ? vcni_nearest_hits_want(nearest, hit)
                     : vcni_cast_takes(cast, hit->distance, hit->triangle)))
            return;
        cast->first.slot = VCNI_NONE;
        if (nearest->hits)
            nearest->hits[0] = *hit;
    } else if (vcni_nearest_hits_want(nearest, hit)) {
        vcni_nearest_hits_keep(nearest, hit);
        cast->max_t = vcni_rank_distance(nearest->limit);
    }
}

void vcni_cast_at_convex(vcni_cast *cast, const vcni_packed_shape *shape) {
    float entry = vcni_cast_box_entry(cast);
    if (entry > cast->max_t)
        return;
    vcn_shape unpacked = vcni_unpack_shape(shape);
    vcni_convex convex = vcni_convex_of_shape(&unpacked);
    vcn_surface_hit hits[2];
    size_t count = vcni_convex_cast_ray(&convex, cast->ray, hits);
    for (vcn_surface_hit *hit = hits; hit < hits + count; hit++) {
        hit->id = cast->id;
        hit->triangle = cast->first_part;
        hit->distance = vcni_max(hit->distance, entry);
        if (hit->distance <= cast->max_t && vcni_scene_accepts_hit(cast->query, hit))
            offer(cast, hit);
    }
}

// Takes a hit in the mesh's space into the scene's, and says whether it counts.
static bool place_and_filter(const vcni_cast *cast, vcn_surface_hit *hit) {
    hit->distance = vcni_cast_scene_t(cast, hit->distance);
    if (hit->distance > cast->max_t)
        return false;
    place_hit(cast, cast->slot, hit);
    return vcni_scene_accepts_hit(cast->query, hit);
}

typedef struct flat_cast {
    vcni_flat_ray ray;
    vcni_cast *cast;
} flat_cast;

static void meet_outline(vcni_flat_ray *ray, vcn_surface_hit *hit) {
    vcni_cast *cast = ((flat_cast *)ray)->cast;
    if (place_and_filter(cast, hit))
        offer(cast, hit);
    ray->max_t = vcni_cast_local_max_t(cast);
}

bool vcni_cast_in_plane(vcni_cast *cast, const vcn_transform *transform) {
    int axis = vcni_axis_of_flat_ray(cast->mesh, transform, cast->ray);
    if (axis < 0)
        return false;
    vcni_inverse inverse = vcni_transform_invert(transform);
    vcni_vec origin = vcni_sub(vcni_vec_of(cast->ray->origin), vcni_transform_column(transform, 3));
    cast->start = 0;
    cast->pace = cast->speed = 1;
    flat_cast flat = {{cast->mesh, axis, vcni_inverse_apply(&inverse, origin),
                       vcni_inverse_apply(&inverse, vcni_vec_of(cast->ray->direction)),
                       vcni_cast_local_max_t(cast), meet_outline, NULL},
                      cast};
    vcni_cast_flat_ray(&flat.ray);
    return true;
}

static bool accept_local_hit(void *context, size_t query, const vcn_surface_hit *local) {
    (void)query;
    vcn_surface_hit hit = *local;
    return place_and_filter(context, &hit);
}

// With room for one hit, the lowest triangle around a border wins anyway.
static bool is_merged_away(vcni_cast *cast, uint32_t triangle, const vcni_crossing *crossing) {
    if (!crossing->is_on_border || !cast->borders)
        return false;
    vcn_filter local_filter = {.accept_hit = accept_local_hit, .context = cast};
    vcni_ray_query query = {cast->mesh, cast->query.filter->accept_hit ? &local_filter : &vcni_no_filter, 0};
    return !vcni_stands_for_its_border(cast->borders, query, &cast->local_ray, triangle, crossing);
}

void vcni_cast_collect(vcni_ray_search *search, const vcni_triangle_leaf *leaf, unsigned lanes) {
    vcni_cast *cast = search->context;
    for (; lanes && search->max_t >= 0; lanes &= lanes - 1) {
        vcni_ray_target target;
        vcni_aim(&target, search->ray, leaf, vcni_lowest_bit(lanes));
        vcni_crossing crossing;
        if (!vcni_ray_crosses(search->ray, search->max_t, &target.triangle, &target.sight, &crossing))
            continue;
        vcn_surface_hit hit;
        vcni_describe_crossing(cast->mesh, &target, NULL, &crossing, &hit);
        if (place_and_filter(cast, &hit) && !is_merged_away(cast, target.id, &crossing))
            offer(cast, &hit);
        search->max_t = vcni_cast_local_max_t(cast);
    }
}

size_t vcni_scene_cast_ray(vcni_scene_query query, const vcn_ray *ray, vcn_surface_hit *hits,
                           size_t max_hits) {
    if (max_hits == 0)
        return 0;
    vcni_cast cast;
    begin_cast(&cast, query, ray, hits, max_hits);
    vcni_ray_borders borders;
    cast.borders = max_hits > 1 ? &borders : NULL;
    query.scene->kernels->walk_scene(&cast);
    return end_cast(&cast);
}

bool vcni_scene_blocks_ray(vcni_scene_query query, const vcn_ray *ray) {
    return vcni_scene_cast_ray(query, ray, NULL, 1) != 0;
}
