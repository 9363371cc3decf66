// Sorts the parts into shared and joined ones, repairs them, and adds up their winding numbers.
#include "surface/placed_model.h"

#include "models/vector.h"
#include "shell/memory.h"
#include "shell/messages.h"
#include "solids/sides.h"

#include <stdlib.h>

#include <vicinal/mesh_query.h>
#include <vicinal/mesh_tools.h>
#include <vicinal/world_query.h>

enum { MIN_SHARED_TRIANGLES = 8 }; // Fewer cost less to copy than a shape does.

// Each use of a shared open mesh slows every inside test, so it is copied unless that takes more triangles.
enum { MAX_COPIED_OPEN_TRIANGLES = 1 << 16 };

static const double WINDING_ERROR = 0.01; // Of the library's winding numbers.

typedef struct placing {
    placed_model *placed;
    bool has_sides;
    const vcn_tasks *tasks;
    size_t *uses; // Of each mesh.
} placing;

static bool check(const placing *job, vcn_status status, const vcn_error *error) {
    return check_status(status, error, job->placed->source->file);
}

// `view` has the triangles of the mesh.
static bool find_sides(const placing *job, shared_mesh *mesh, const model *view) {
    vcn_error error;
    vcn_mesh_measures measures;
    if (!check(job, vcn_mesh_measure(mesh->rounded.mesh, &measures, &error), &error))
        return false;
    vcn_repair_report report = {.solid_count = (size_t)model_triangle_count(view)};
    bool is_sound = is_plain_solid(&measures) && measures.volume > 0;
    if (!is_sound && !repair_parts(view, mesh->rounded.mesh, job->tasks, &mesh->repaired, &report))
        return false;
    mesh->is_solid = report.open_count == 0;
    mesh->solid_count = report.solid_count;
    mesh->has_cracks = report.has_cracks;
    mesh->is_inside_out = measures.is_consistently_wound && measures.volume < 0;
    return true;
}

static bool share_meshes(const placing *job) {
    const model *source = job->placed->source;
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < source->mesh_count; i++) {
        shared_mesh *shared = &job->placed->shared[i];
        model view = model_of_parts(source, &(model_part){.mesh = i}, 1);
        if (job->uses[i] > 1 && source->meshes[i].triangle_count >= MIN_SHARED_TRIANGLES)
            succeeded = float_mesh_share(source, i, job->tasks, &shared->rounded) &&
                        (!job->has_sides || find_sides(job, shared, &view));
    }
    return succeeded;
}

// The library takes a ball only if it is scaled evenly.
static bool keeps_angles(const vcn_transform *transform) {
    vcn_shape ball = {.kind = VCN_SHAPE_BALL, .radius = 1, .transform = *transform};
    return vcn_shape_check(&ball, NULL) == VCN_OK;
}

// An open mesh's winding number is a solid angle, which is wrong in the space of a mesh that gets stretched.
static bool can_share(const placing *job, const model_part *part) {
    const shared_mesh *shared = &job->placed->shared[part->mesh];
    if (!shared->rounded.mesh)
        return false;
    vcn_shape shape = float_mesh_place(&shared->rounded, &part->where, &job->placed->space);
    size_t copy_cost = job->uses[part->mesh] * job->placed->source->meshes[part->mesh].triangle_count;
    return vcn_shape_check(&shape, NULL) == VCN_OK &&
           (!job->has_sides || (shared->is_solid && !shared->is_inside_out) ||
            (copy_cost > MAX_COPIED_OPEN_TRIANGLES && (shared->is_solid || keeps_angles(&shape.transform))));
}

static bool add_shape(const placing *job, size_t id, const float_mesh *mesh, const placement *where) {
    placed_model *placed = job->placed;
    placed->reach = fmax(placed->reach, float_mesh_magnitude(mesh, where, &placed->space));
    vcn_shape shape = float_mesh_place(mesh, where, &placed->space);
    vcn_error error;
    return check(job, vcn_scene_add(placed->scene, &(uint32_t){(uint32_t)id}, &shape, 1, NULL, &error),
                 &error);
}

static bool find_joined_sides(const placing *job, const model *view) {
    shared_mesh *joined = &job->placed->joined;
    if (!find_sides(job, joined, view))
        return false;
    if ((joined->is_solid && !joined->has_cracks) || view->part_count == 1)
        return true;
    vcn_mesh *apart = NULL;
    size_t solid_count = 0;
    if (!repair_cracked_solids_apart(view, &job->placed->space, job->tasks, &apart, &solid_count))
        return false;
    if (apart) {
        vcn_mesh_destroy(joined->repaired);
        *joined = (shared_mesh){joined->rounded, apart, solid_count,
                                .is_solid = solid_count == vcn_mesh_get_data(apart).triangle_count,
                                .has_cracks = true};
    }
    return true;
}

static bool add_joined_parts(const placing *job) {
    placed_model *placed = job->placed;
    model_part *parts = allocate(placed->joined_count, sizeof *parts);
    for (size_t i = 0, triangle_count = 0; i < placed->joined_count; i++) {
        parts[i] = placed->source->parts[placed->joined_parts[i]];
        placed->first_triangles[i] = triangle_count;
        triangle_count += placed->source->meshes[parts[i].mesh].triangle_count;
    }
    model view = model_of_parts(placed->source, parts, placed->joined_count);
    bool succeeded = float_mesh_join(&view, &placed->space, job->tasks, &placed->joined.rounded) &&
                     (!job->has_sides || find_joined_sides(job, &view)) &&
                     add_shape(job, placed->source->part_count, &placed->joined.rounded, &IN_PLACE);
    free(parts);
    return succeeded;
}

static bool add_parts(const placing *job) {
    placed_model *placed = job->placed;
    for (size_t i = 0; i < placed->source->part_count; i++) {
        const model_part *part = &placed->source->parts[i];
        const shared_mesh *shared = &placed->shared[part->mesh];
        if (!can_share(job, part))
            placed->joined_parts[placed->joined_count++] = i;
        else if (!add_shape(job, i, &shared->rounded, &part->where))
            return false;
        else if (!shared->is_solid)
            placed->open_parts[placed->open_count++] = i;
    }
    return placed->joined_count == 0 || add_joined_parts(job);
}

bool placed_model_create(const model *source, bool has_sides, const vcn_tasks *tasks, placed_model *placed) {
    *placed = (placed_model){.source = source, .bounds = model_bounds(source)};
    placed->space = float_space_around(&placed->bounds);
    placed->shared = allocate(source->mesh_count, sizeof *placed->shared);
    placed->joined_parts = allocate(source->part_count, sizeof *placed->joined_parts);
    placed->first_triangles = allocate(source->part_count, sizeof *placed->first_triangles);
    placed->open_parts = allocate(source->part_count, sizeof *placed->open_parts);
    placing job = {placed, has_sides, tasks, model_mesh_uses(source)};
    vcn_error error;
    bool succeeded =
        check(&job, vcn_scene_create(&(vcn_scene_options){.tasks = tasks}, &placed->scene, &error), &error) &&
        share_meshes(&job) && add_parts(&job) && check(&job, vcn_scene_flush(placed->scene, &error), &error);
    free(job.uses);
    return succeeded;
}

static void release_mesh(shared_mesh *mesh) {
    vcn_mesh_destroy(mesh->rounded.mesh);
    vcn_mesh_destroy(mesh->repaired);
}

void placed_model_release(placed_model *placed) {
    vcn_scene_destroy(placed->scene);
    release_mesh(&placed->joined);
    for (size_t i = 0; i < placed->source->mesh_count; i++)
        release_mesh(&placed->shared[i]);
    free(placed->shared);
    free(placed->joined_parts);
    free(placed->first_triangles);
    free(placed->open_parts);
}

triangle_id placed_model_locate(const placed_model *placed, uint32_t id, uint32_t triangle) {
    if (id < placed->source->part_count)
        return (triangle_id){id, triangle};
    size_t at = 0;
    for (size_t end = placed->joined_count; end - at > 1;) {
        size_t middle = at + (end - at) / 2;
        if (placed->first_triangles[middle] <= triangle)
            at = middle;
        else
            end = middle;
    }
    return (triangle_id){placed->joined_parts[at], triangle - placed->first_triangles[at]};
}

typedef struct winding_sum {
    const placed_model *placed;
    const double *point;
    double total;
    bool is_in_solid;
} winding_sum;

static const vcn_mesh *sides_of(const shared_mesh *mesh) {
    return mesh->repaired ? mesh->repaired : mesh->rounded.mesh;
}

// Along no axis or diagonal.
static const float RAY[3] = {0.3713F, 0.5417F, 0.7541F};

// A hit with a weight below this may be on an edge, and settles nothing.
static const float DOUBT = 1e-4F;

typedef struct crossings {
    size_t solid_count;
    int balance;
    bool is_in_doubt;
} crossings;

static bool count_crossing(void *context, size_t query, const vcn_surface_hit *hit) {
    (void)query;
    crossings *found = context;
    const float *weights = hit->barycentric;
    if (hit->triangle >= found->solid_count)
        return false;
    found->balance += hit->side == VCN_SIDE_BACK ? 1 : -1;
    found->is_in_doubt |=
        hit->distance == 0 || weights[0] < DOUBT || weights[1] < DOUBT || weights[0] + weights[1] > 1 - DOUBT;
    return false;
}

static crossings cast_ray(const shared_mesh *mesh, const float point[3], float sense) {
    vcn_ray ray = {
        {point[0], point[1], point[2]}, {sense * RAY[0], sense * RAY[1], sense * RAY[2]}, .max_t = INFINITY};
    crossings found = {.solid_count = mesh->solid_count};
    if (mesh->solid_count > 0)
        vcn_mesh_cast_ray(sides_of(mesh), &ray,
                          &(vcn_filter){.accept_hit = count_crossing, .context = &found},
                          &(vcn_surface_hit){0}, 1, &(size_t){0});
    return found;
}

// A ray tells whether a solid holds the point far sooner than solid angles do, and no sheet nearby sways it.
// It may slip through a crack, so there two must agree. Returns whether that settles the mesh's share.
static bool settle_by_rays(winding_sum *sum, const shared_mesh *mesh, const float point[3]) {
    crossings found = cast_ray(mesh, point, 1);
    if (found.is_in_doubt || mesh->has_cracks) {
        crossings back = cast_ray(mesh, point, -1);
        if (back.is_in_doubt || (mesh->has_cracks && (found.is_in_doubt || back.balance != found.balance)))
            return false;
        found = back;
    }
    sum->is_in_solid |= found.balance > 0;
    return found.balance > 0 || (found.balance == 0 && mesh->is_solid);
}

static float winding_number(const shared_mesh *mesh, const float point[3]) {
    float turns = 0;
    vcn_mesh_winding_number(sides_of(mesh), point, &turns);
    return turns;
}

static void add_part_winding(winding_sum *sum, size_t index) {
    const model_part *part = &sum->placed->source->parts[index];
    const shared_mesh *mesh = &sum->placed->shared[part->mesh];
    double unplaced[3];
    float mapped[3];
    unplace_point(&part->where, sum->point, unplaced);
    float_space_point(&mesh->rounded.space, unplaced, mapped);
    if (!sum->is_in_solid && !settle_by_rays(sum, mesh, mapped))
        sum->total += winding_number(mesh, mapped);
}

static bool add_solid_winding(void *context, size_t query, uint32_t id) {
    (void)query;
    winding_sum *sum = context;
    const model *source = sum->placed->source;
    if (id < source->part_count && sum->placed->shared[source->parts[id].mesh].is_solid)
        add_part_winding(sum, id);
    return false;
}

bool placed_model_contains(const placed_model *placed, const double point[3]) {
    vcn_ball spot = {0};
    float_space_point(&placed->space, point, spot.center);
    // A solid winds around no point outside its box.
    winding_sum sum = {placed, point, .total = 0};
    size_t count = 0;
    vcn_world_overlap_ball(vcn_scene_world(placed->scene), &spot,
                           &(vcn_filter){.accept = add_solid_winding, .context = &sum}, NULL, 0, &count);
    for (size_t i = 0; i < placed->open_count; i++)
        add_part_winding(&sum, placed->open_parts[i]);
    if (sum.is_in_solid || !placed->joined.rounded.mesh || settle_by_rays(&sum, &placed->joined, spot.center))
        return sum.is_in_solid || fabs(sum.total) >= 0.5;
    if (fabs(sum.total) > WINDING_ERROR)
        return fabs(sum.total + winding_number(&placed->joined, spot.center)) >= 0.5;
    bool is_inside = false; // Several times faster to find than the number.
    vcn_mesh_contains(sides_of(&placed->joined), spot.center, &is_inside);
    return is_inside;
}
