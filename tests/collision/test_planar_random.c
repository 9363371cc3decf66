// Random shapes in one plane against brute force: manifolds, distances, sweeps, rays and closest points.
#include <math.h>
#include <string.h>

#include "collision/manifold/collide.h"
#include "support/collision/flat.h"

typedef struct trial {
    rng random;
    flat_plane plane;
    bool is_level;
    double size, tolerance;
    flat_shape a, b;
} trial;

static trial begin_trial(uint64_t seed) {
    static const double SIZES[] = {1, 1, 1, 0x1p-12, 0x1p12, 0x1p-50, 0x1p50};
    trial run = {.random = {seed}};
    run.size = SIZES[random_below(&run.random, COUNT_OF(SIZES))];
    run.tolerance = 1e-4 * run.size;
    run.is_level = !random_one_in(&run.random, 3);
    run.plane = run.is_level ? level_plane((double)random_below(&run.random, 2) * 7.3 * run.size)
                             : slanted_plane(&run.random);
    run.a = random_flat_shape(&run.random, &run.plane, run.size);
    run.b = random_flat_shape(&run.random, &run.plane, run.size);
    return run;
}

static void end_trial(trial *run) {
    vcn_hull_destroy(run->a.hull);
    vcn_hull_destroy(run->b.hull);
}

static bool is_wire(const flat_shape *shape) {
    return shape->count <= 2 || (shape->count == 4 && !shape->hull && shape->shape.half_size[1] == 0);
}

static bool holds(const flat_shape *outer, const flat_shape *inner, double tolerance) {
    for (size_t i = 0; i < inner->count; i++) {
        flat_shape corner = flat_dot(inner->corners[i]);
        if (flat_distance(outer, &corner) + inner->radius > tolerance)
            return false;
    }
    return true;
}

// Outside a plane of constant z, some pairs whose cores meet keep their answer in space.
static bool may_be_in_space(const trial *run) {
    const flat_shape *a = &run->a, *b = &run->b;
    if (flat_distance(a, b) + a->radius + b->radius > 100 * run->tolerance || run->is_level)
        return false;
    return (is_wire(a) && is_wire(b)) || holds(a, b, 0.3 * run->size) || holds(b, a, 0.3 * run->size);
}

static double distance_to(const trial *run, const flat_shape *shape, const float point[3]) {
    double parts[3];
    in_plane(&run->plane, point, true, parts);
    require(fabs(parts[2]) <= (run->is_level ? 0 : run->tolerance));
    flat_shape dot = flat_dot(parts);
    return flat_distance(shape, &dot);
}

static void require_manifold(const trial *run, const vcn_manifold *manifold, double distance, float margin) {
    double normal[3], deepest = -INFINITY;
    in_plane(&run->plane, manifold->normal, false, normal);
    require(run->is_level ? manifold->normal[2] == 0 : fabs(normal[2]) < 1e-3);
    require(fabs(normal[0] * normal[0] + normal[1] * normal[1] - 1) < 1e-5);
    require(fabs(flat_separation(&run->a, &run->b, normal[0], normal[1]) - distance) <= 10 * run->tolerance);
    require(manifold->point_count == 1 ||
            (manifold->point_count == 2 && manifold->points[0].feature != manifold->points[1].feature));
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        const vcn_manifold_point *point = &manifold->points[i];
        float other[3];
        for (int axis = 0; axis < 3; axis++)
            other[axis] = point->point[axis] - point->depth * manifold->normal[axis];
        // The second point of a rounded shape may lie within the rounding, as its edge is tilted.
        double own[2] = {distance_to(run, &run->a, point->point), distance_to(run, &run->b, other)};
        require(own[0] <= run->tolerance && own[0] >= -run->a.radius - run->tolerance);
        require(own[1] <= run->tolerance && own[1] >= -run->b.radius - run->tolerance);
        require(point->depth >= -margin);
        deepest = fmax(deepest, point->depth);
    }
    require(fabs(deepest + distance) <= run->tolerance);
}

static void play_manifold(uint64_t seed) {
    trial run = begin_trial(seed);
    float margin = (float)(run.size * 0.3 * (double)random_below(&run.random, 2));
    double distance = flat_distance(&run.a, &run.b);
    vcn_manifold manifold;
    vcn_separation separation;
    vcn_contact contacts[4];
    size_t count, contact_count;
    require_ok(vcn_shape_manifolds(&run.a.shape, &run.b.shape, margin, NULL, &manifold, 1, &count, NULL));
    require_ok(vcn_shape_distance(&run.a.shape, &run.b.shape, INFINITY, &separation));
    require_ok(vcn_shape_contacts(&run.a.shape, &run.b.shape, margin, NULL, contacts, 4, &contact_count));
    set_context(CONTEXT_STEP, "%zu and %zu corners, radii %g and %g, distance %g", run.a.count, run.b.count,
                run.a.radius / run.size, run.b.radius / run.size, distance / run.size);
    require(fabs(separation.distance - fmax(distance, 0)) <= run.tolerance);
    require(count == (separation.distance <= margin));
    if (!may_be_in_space(&run) && fabs(distance - margin) > run.tolerance) {
        require(count == (distance < margin) && contact_count == (count ? manifold.point_count : 0));
        if (count) {
            require_manifold(&run, &manifold, distance, margin);
            require(fabs(contacts[0].depth + distance) <= run.tolerance);
        }
    }
    end_trial(&run);
}

TEST(manifolds_and_distances_match_brute_force) {
    run_rounds(20000, play_manifold);
}

static void play_batch(uint64_t seed) {
    enum { COUNT = 64 };
    rng random = {seed};
    flat_plane plane = level_plane(0);
    flat_shape shapes[2][COUNT];
    vcni_packed_shape packed[2][COUNT];
    const vcni_packed_shape *pairs[2][COUNT];
    for (size_t i = 0; i < 2 * (size_t)COUNT; i++) {
        shapes[i % 2][i / 2] = random_flat_shape(&random, &plane, 1);
        packed[i % 2][i / 2] = vcni_pack_shape(&shapes[i % 2][i / 2].shape);
        pairs[i % 2][i / 2] = &packed[i % 2][i / 2];
    }
    vcni_collider plain = vcni_collider_of(vcn_simd_choose(VCN_SIMD_SCALAR), 0.1F, true);
    for (int simd = VCN_SIMD_BEST; simd <= VCN_SIMD_SIMD128; simd++) {
        vcni_collider collider = vcni_collider_of(vcn_simd_choose((vcn_simd)simd), 0.1F, true);
        vcni_collision results[COUNT], alone;
        vcni_collide_convex(&collider, pairs[0], pairs[1], COUNT, results);
        for (size_t i = 0; i < COUNT; i++) {
            vcni_collide_convex(&plain, &pairs[0][i], &pairs[1][i], 1, &alone);
            require(alone.is_within == results[i].is_within && alone.slack == results[i].slack);
            require(!alone.is_within ||
                    same_bytes(&alone.manifold, &results[i].manifold, sizeof alone.manifold));
            require(alone.slack <= fabs(flat_distance(&shapes[0][i], &shapes[1][i]) - 0.1F));
        }
    }
    for (size_t i = 0; i < 2 * (size_t)COUNT; i++)
        vcn_hull_destroy(shapes[i % 2][i / 2].hull);
}

TEST(each_instruction_set_and_each_company_gives_the_same_bytes) {
    run_rounds(40, play_batch);
}

// The gap is convex in t. Returns the first t at which it is `level`, or 2.
static double first_touch(const flat_shape *mover, const flat_shape *target, const double motion[2],
                          double level) {
    double low = 0, high = 1, ts[2], gaps[2];
    for (int step = 0; step < 30; step++) {
        for (int i = 0; i < 2; i++) {
            ts[i] = low + (high - low) * (0.49 + 0.02 * i);
            flat_shape moved = flat_shifted(*mover, motion[0] * ts[i], motion[1] * ts[i]);
            gaps[i] = flat_distance(&moved, target);
        }
        if (gaps[0] <= level || gaps[0] < gaps[1])
            high = gaps[0] <= level ? ts[0] : ts[1];
        else
            low = ts[0];
    }
    flat_shape moved = flat_shifted(*mover, motion[0] * high, motion[1] * high);
    return flat_distance(&moved, target) <= level + 1e-7 * hypot(motion[0], motion[1]) ? high : 2;
}

static void play_sweep(uint64_t seed) {
    trial run = begin_trial(seed);
    double angle = random_one_in(&run.random, 3) ? 0 : random_between(&run.random, 0, 6.283);
    double motion[2] = {8 * run.size * cos(angle), 8 * run.size * sin(angle)};
    vcn_sweep sweep = {.shape = run.a.shape,
                       .skin = (float)(0.01 * run.size * (double)random_below(&run.random, 2))};
    flat_direction(&run.plane, motion[0], motion[1], sweep.motion);
    for (int axis = 0; axis < 3; axis++)
        sweep.shape.transform.rows[axis][3] -= sweep.motion[axis] / 2;
    run.a = flat_shifted(run.a, -motion[0] / 2, -motion[1] / 2);
    vcn_contact contact;
    bool is_stopped;
    require_ok(vcn_shape_sweep(&sweep, &run.b.shape, NULL, &contact, &is_stopped));
    double start = flat_distance(&run.a, &run.b);
    if (start > sweep.skin + run.tolerance) {
        double early = first_touch(&run.a, &run.b, motion, sweep.skin + run.tolerance);
        double late = first_touch(&run.a, &run.b, motion, sweep.skin - run.tolerance);
        require(is_stopped ? contact.t >= early - 1e-5 && contact.t <= late + 1e-5 : late == 2);
        double normal[3];
        in_plane(&run.plane, contact.normal, false, normal);
        if (is_stopped && late < 2 && (run.is_level || !is_wire(&run.a) || !is_wire(&run.b))) {
            flat_shape moved = flat_shifted(run.a, motion[0] * contact.t, motion[1] * contact.t);
            require(fabs(normal[2]) < 1e-3 && normal[0] * motion[0] + normal[1] * motion[1] < 0);
            require(flat_separation(&run.b, &moved, normal[0], normal[1]) >= sweep.skin - 10 * run.tolerance);
            require(distance_to(&run, &run.b, contact.point) <= run.tolerance);
        }
    } else if (start < -run.tolerance && run.is_level) {
        require(is_stopped && contact.t == 0 && fabs(contact.depth + start) <= run.tolerance);
    }
    end_trial(&run);
}

TEST(sweeps_stop_at_the_first_touch) {
    run_rounds(1500, play_sweep);
}

static void require_ray(trial *run, const vcn_scene *scene) {
    double angle = random_between(&run->random, 0, 6.283),
           aside = random_between(&run->random, -1, 1) * run->size;
    double motion[2] = {8 * run->size * cos(angle), 8 * run->size * sin(angle)};
    flat_shape dot = flat_dot((double[]){aside - motion[0] / 2, aside - motion[1] / 2});
    vcn_ray ray = {.max_t = 1};
    flat_point(&run->plane, dot.corners[0][0], dot.corners[0][1], ray.origin);
    flat_direction(&run->plane, motion[0], motion[1], ray.direction);
    if (flat_distance(&dot, &run->b) < run->tolerance)
        return;
    vcn_surface_hit hit;
    size_t count;
    require_ok(vcn_scene_cast_ray(scene, &ray, NULL, &hit, 1, &count));
    // A segment has no inside to go into.
    flat_shape ends[2] = {flat_shifted(dot, 0, 0), flat_shifted(dot, motion[0], motion[1])};
    ends[0].count = 2;
    memcpy(ends[0].corners[1], ends[1].corners[0], sizeof ends[0].corners[1]);
    double crossing = flat_distance(&ends[0], &run->b);
    require(fabs(crossing) < 10 * run->tolerance || count == (crossing < 0));
    if (!count)
        return;
    double normal[3];
    in_plane(&run->plane, hit.normal, false, normal);
    require(fabs(distance_to(run, &run->b, hit.point)) <= run->tolerance && hit.side == VCN_SIDE_FRONT);
    require(fabs(normal[2]) < 1e-3 && normal[0] * motion[0] + normal[1] * motion[1] <= 0);
}

static void play_scene_queries(uint64_t seed) {
    trial run = begin_trial(seed);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &run.b.shape, 1, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require_ray(&run, scene);
    vcn_ball reach = {.radius = INFINITY};
    flat_point(&run.plane, run.a.corners[0][0], run.a.corners[0][1], reach.center);
    vcn_surface_hit hit;
    size_t count;
    require_ok(vcn_scene_nearest(scene, &reach, NULL, &hit, 1, &count));
    double distance = distance_to(&run, &run.b, reach.center);
    require(count == 1 && fabs(hit.distance - fmax(distance, 0)) <= run.tolerance);
    require(!run.is_level || hit.normal[2] == 0);
    vcn_scene_destroy(scene);
    end_trial(&run);
}

TEST(rays_and_closest_points_find_the_outline) {
    run_rounds(5000, play_scene_queries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(manifolds_and_distances_match_brute_force),
        cmocka_unit_test(each_instruction_set_and_each_company_gives_the_same_bytes),
        cmocka_unit_test(sweeps_stop_at_the_first_touch),
        cmocka_unit_test(rays_and_closest_points_find_the_outline),
    };
    return RUN_TESTS(tests);
}
