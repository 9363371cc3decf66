// Cylinders and cones against their definitions: a search over directions, and tests of single points.
#include <vicinal/collision_scene_query.h>

#include "collision/convex/convex.h"
#include "support/collision/manifold_check.h"
#include "support/test.h"

typedef struct solid {
    vcn_shape placed;
    convex_body body; // For a cylinder or cone, the box around it.
} solid;

static bool is_curved(const vcn_shape *placed) {
    return placed->kind == VCN_SHAPE_CYLINDER || placed->kind == VCN_SHAPE_CONE;
}

static solid solid_of(vcn_shape placed) {
    vcn_shape boxed = placed;
    boxed.kind = is_curved(&placed) ? VCN_SHAPE_BOX : placed.kind;
    return (solid){placed, body_of(&boxed, 0)};
}

static double level_of(const solid *own, vcni_vec normal) {
    double level = -INFINITY;
    for (size_t i = 0; i < own->body.corner_count; i++)
        level = fmax(level, vcni_dot(own->body.corners[i], normal));
    if (is_curved(&own->placed)) {
        double along[4];
        for (int i = 0; i < 4; i++)
            along[i] = vcni_dot(vcni_transform_column(&own->placed.transform, i), normal) *
                       (i < 3 ? own->placed.half_size[i] : 1);
        double disc = hypot(along[0], along[2]);
        level = along[3] + fmax(disc - along[1], along[1] + (own->placed.kind == VCN_SHAPE_CONE ? 0 : disc));
    }
    return level + own->body.radius;
}

// `normal` goes from the first to the second.
static double gap_along(const solid pair[2], vcni_vec normal) {
    return -level_of(&pair[0], normal) - level_of(&pair[1], vcni_times(normal, -1));
}

static vcni_vec any_direction(rng *random) {
    double way[3];
    draw_direction(random, way);
    return (vcni_vec){way[0], way[1], way[2]};
}

static double searched_gap(const solid pair[2], rng *random) {
    vcni_vec best = {0, 1, 0};
    double gap = -INFINITY, spread = 8;
    for (int i = 0; i < 900; i++) {
        spread *= i < 200 ? 1 : 0.98;
        vcni_vec normal = vcni_unit(vcni_add(best, vcni_times(any_direction(random), spread)));
        if (gap_along(pair, normal) > gap) {
            gap = gap_along(pair, normal);
            best = normal;
        }
    }
    return gap;
}

// How far the point is from one of the core. 0 if it is in the core.
static double outside_by(const vcn_shape *placed, vcni_vec point) {
    const vcn_transform *transform = &placed->transform;
    vcni_inverse inverse = vcni_transform_invert(transform);
    vcni_vec local = vcni_inverse_apply(&inverse, vcni_sub(point, vcni_transform_column(transform, 3)));
    const float *half = placed->half_size;
    double y = fmax(-half[1], fmin(half[1], local.y));
    double room = placed->kind == VCN_SHAPE_CONE && half[1] > 0 ? (1 - y / half[1]) / 2 : 1;
    double x = half[0] > 0 ? local.x / half[0] : 0, z = half[2] > 0 ? local.z / half[2] : 0;
    double shrink = hypot(x, z) > room ? room / hypot(x, z) : 1;
    vcni_vec inside = {x * shrink * half[0], y, z * shrink * half[2]};
    return vcni_length(vcni_transform_direction(transform, vcni_sub(inside, local)));
}

static vcn_shape draw_curved(transform_kind placing, rng *random) {
    vcn_shape made = vcn_shape_cylinder(1, 1, NULL);
    made.kind = random_one_in(random, 2) ? VCN_SHAPE_CONE : VCN_SHAPE_CYLINDER;
    made.transform = draw_transform(placing, 1, random);
    for (int i = 0; i < 2; i++)
        made.half_size[i] = random_one_in(random, 16)      ? 0
                            : placing == TRANSFORM_LATTICE ? 0.5F * (float)(1 + random_below(random, 2))
                                                           : (float)random_between(random, 0.05, 1);
    made.half_size[2] =
        random_one_in(random, 10) ? (float)random_between(random, 0.05, 1) : made.half_size[0];
    made.radius = placing < TRANSFORM_UNEVEN && random_one_in(random, 5) ? 0.125F : 0;
    return made;
}

static vcn_shape draw_other(shape_store *store, transform_kind placing, rng *random) {
    if (random_one_in(random, 4))
        return draw_curved(placing, random);
    if (!random_one_in(random, 5))
        return with_small_hull(draw_convex(store, placing, 1, random), store, random);
    return draw_lone_triangle(store, placing, random);
}

static vcni_convex convex_of(const vcn_shape *placed) {
    if (placed->kind != VCN_SHAPE_MESH)
        return vcni_convex_of_shape(placed);
    vcni_triangle triangle = vcni_mesh_triangle(placed->mesh, 0);
    return vcni_convex_of_triangle(&placed->transform, &triangle);
}

static vcni_gap gap_of(const vcn_shape shapes[2]) {
    vcni_convex first = convex_of(&shapes[0]), second = convex_of(&shapes[1]);
    return vcni_convex_gap(&first, &second, INFINITY);
}

// The first is a cylinder or cone. Most pairs nearly touch, and many have parallel faces and axes.
static void draw_pair(shape_store *store, vcn_shape shapes[2], rng *random) {
    bool is_aligned = random_one_in(random, 2);
    for (int side = 0; side < 2; side++) {
        transform_kind placing =
            is_aligned ? TRANSFORM_LATTICE
                       : (transform_kind)random_below(random, random_one_in(random, 3) ? TRANSFORM_KIND_COUNT
                                                                                       : TRANSFORM_UNEVEN);
        shapes[side] = side ? draw_other(store, placing, random) : draw_curved(placing, random);
    }
    if (random_one_in(random, 8)) {
        float factor = ldexpf(16, (int)random_below(random, 6));
        vcn_shape *larger = &shapes[random_below(random, 2)];
        *larger = scaled_by(*larger, factor);
    }
    if (is_aligned && random_one_in(random, 2)) {
        vcn_transform tilt = draw_tilt(pow(10, random_between(random, -7, -1)), random);
        transform_shape(&shapes[0], &tilt);
    }
    vcn_transform both = draw_transform(TRANSFORM_RIGID, 1, random);
    for (int side = 0; side < 2 && random->state % 2; side++)
        transform_shape(&shapes[side], &both);
    if (random_one_in(random, 6))
        return;
    double small = pow(10, random_between(random, -7, -1.5));
    const double gaps[] = {0, small, -small, -small, -0.01, 0.01};
    vcni_gap gap = gap_of(shapes);
    shift_shape(&shapes[0],
                vcni_times(gap.normal, gaps[random_below(random, COUNT_OF(gaps))] - gap.distance));
}

static void describe(const solid pair[2], double distance) {
    const float *half = pair[0].placed.half_size;
    set_context(CONTEXT_SUBJECT, "kinds %d (%g, %g, %g) and %d, sizes %g and %g, radii %g and %g, %.9g apart",
                pair[0].placed.kind, half[0], half[1], half[2], pair[1].placed.kind, body_size(&pair[0].body),
                body_size(&pair[1].body), pair[0].body.radius, pair[1].body.radius, distance);
}

static void play_gap(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape shapes[2];
    draw_pair(&store, shapes, &random);
    const solid pair[2] = {solid_of(shapes[0]), solid_of(shapes[1])};
    vcni_gap gap = gap_of(shapes);
    describe(pair, gap.distance);
    double size = body_size(&pair[0].body) + body_size(&pair[1].body) + 1;
    double rounding = 1e-7 * (pair[0].body.radius + pair[1].body.radius);
    double along = gap_along(pair, vcni_times(gap.normal, -1)), searched = searched_gap(pair, &random);
    set_context(CONTEXT_QUERY, "%.9g along the normal, and %.9g by search", along, searched);
    require(fabs(along - gap.distance) <= 1e-8 * size + rounding);
    require(searched <= gap.distance + 1e-8 * size + rounding);
    for (int side = 0; side < 2; side++) {
        vcni_vec on_core =
            vcni_add(gap.points[side], vcni_times(gap.normal, (side ? -1 : 1) * pair[side].body.radius));
        convex_body speck = point_body(gap.points[side]);
        double off = is_curved(&shapes[side]) ? outside_by(&shapes[side], on_core)
                                              : signed_distance(&speck, &pair[side].body);
        set_context(CONTEXT_QUERY, "point %d is %g off", side, off);
        require(off <= 1e-5 * size);
    }
    vcn_separation separation;
    require_ok(vcn_shape_distance(&shapes[1], &shapes[0], INFINITY, &separation));
    require(fabs(separation.distance - fmax(gap.distance, 0)) <= 1e-7 * (size + fabs(gap.distance)));
    shape_store_free(&store);
}

TEST(no_direction_parts_them_more_than_the_gap_and_its_points_lie_on_them) {
    run_rounds(3000, play_gap);
}

static double distance_to(const vcn_shape *placed, vcni_vec point) {
    vcni_convex convex = convex_of(placed);
    return vcni_convex_gap(&(vcni_convex){.core = VCNI_CORE_POINT, .origin = point}, &convex, INFINITY)
        .distance;
}

static size_t manifold_count, longer_count;

static void play_manifold(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape shapes[2];
    draw_pair(&store, shapes, &random);
    float margin = random_one_in(&random, 3) ? 0 : 0.02F;
    const solid pair[2] = {solid_of(shapes[0]), solid_of(shapes[1])};
    double distance = gap_of(shapes).distance;
    describe(pair, distance);
    double size = fmin(body_size(&pair[0].body), body_size(&pair[1].body));
    double rounding = body_rounding(&pair[0].body) + body_rounding(&pair[1].body) + 1e-6;
    double slack = 1e-4 * size + rounding;

    manifold_list found = manifolds_of(&shapes[0], &shapes[1], margin);
    if (fabs(distance - margin) > rounding && (found.count > 0) != (distance < margin))
        fail_test("There are %zu manifolds.", found.count);
    const vcn_manifold *deepest = found.items;
    for (const vcn_manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        deepest = deepest_of(manifold) > deepest_of(deepest) ? manifold : deepest;
        for (size_t i = 0; i < 2 * manifold->point_count; i++) {
            double off = distance_to(&shapes[i % 2], point_on(manifold, i / 2, (int)(i % 2)));
            double depth = fabsf(manifold->points[i / 2].depth);
            set_context(CONTEXT_QUERY, "point %zu of %u, %g deep, is %g off shape %zu", i / 2,
                        manifold->point_count, depth, off, i % 2);
            require(fabs(off) <=
                    4 * slack + (pair[0].body.radius + pair[1].body.radius > 0 ? 1 : 0.05) * depth);
        }
    }
    if (found.count) {
        double along = gap_along(pair, vcni_unit(vcni_vec_of(deepest->normal)));
        set_context(CONTEXT_QUERY, "a depth of %.9g, and %.9g along the normal", deepest_of(deepest), along);
        double depth = deepest_of(deepest);
        require(along >= -depth - slack - 1e-4 * (body_size(&pair[0].body) + body_size(&pair[1].body)));
        // Where a rim overlaps a corner or another rim, the way out may be a little longer than the shortest.
        require(depth >= -distance - slack && depth <= -distance + fmax(-distance, 0) + slack);
        longer_count += depth > -distance + slack;
        manifold_count++;
    }
    if (seed % 8 == 0)
        require_same_in_scenes(&shapes[0], &shapes[1], margin, &found);
    shape_store_free(&store);
}

TEST(manifolds_have_the_depth_of_the_gap_and_points_on_both_shapes) {
    run_rounds(8000, play_manifold);
    require(longer_count <= 1 + manifold_count / 2000);
}

enum { BATCH = 64 };

static void play_batch(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    int exponent = (int)random_below(&random, 81) - 40;
    vcn_shape shapes[2][BATCH];
    manifold_list expected[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        vcn_shape pair[2];
        draw_pair(&store, pair, &random);
        expected[i] = manifolds_of(&pair[i % 2], &pair[!(i % 2)], 0.02F);
        for (size_t side = 0; side < 2; side++)
            shapes[side][i] = scaled_by(pair[side ^ i % 2], ldexpf(1, exponent));
        for (size_t at = 0; at < 4 * expected[i].count; at++) {
            vcn_manifold_point *point = &expected[i].items[at / 4].points[at % 4];
            point->depth = ldexpf(point->depth, exponent);
            for (int axis = 0; axis < 3; axis++)
                point->point[axis] = ldexpf(point->point[axis], exponent);
        }
    }
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(
        vcn_shape_manifolds_batch(shapes[0], BATCH, shapes[1], BATCH, ldexpf(0.02F, exponent), batch, NULL));
    vcn_manifold_lists lists = vcn_batch_manifolds(batch);
    for (size_t i = 0; i < BATCH; i++) {
        set_context(CONTEXT_STEP, "pair %zu, of kinds %d and %d, times 2^%d", i, shapes[0][i].kind,
                    shapes[1][i].kind, exponent);
        require(are_same_manifolds(&expected[i], lists.items + lists.offsets[i],
                                   lists.offsets[i + 1] - lists.offsets[i]));
    }
    vcn_batch_destroy(batch);
    shape_store_free(&store);
}

TEST(a_huge_or_tiny_batch_gives_the_scaled_bytes_of_single_calls) {
    run_rounds(60, play_batch);
    play_batch(5007); // It has a line that is seen end-on, in the company of a cap.
}

static vcn_scene *scene_of(const vcn_shape *placed) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, placed, 1, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    return scene;
}

static vcni_vec along_ray(const vcn_ray *ray, double t) {
    return vcni_add(vcni_vec_of(ray->origin), vcni_times(vcni_vec_of(ray->direction), t));
}

static void play_ray(uint64_t seed) {
    rng random = {seed};
    transform_kind placing = (transform_kind)random_below(&random, TRANSFORM_KIND_COUNT);
    const solid own = solid_of(draw_curved(placing, &random));
    describe((solid[]){own, own}, 0);
    vcn_scene *scene = scene_of(&own.placed);
    vcn_ray ray = {.max_t = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        // On the lattice, rays run along the side, through the tip and in the plane of a cap.
        float aim = placing == TRANSFORM_LATTICE ? 0.5F * (float)random_below(&random, 5) - 1
                                                 : (float)random_between(&random, -0.7, 0.7);
        ray.direction[axis] = placing == TRANSFORM_LATTICE ? (float)random_below(&random, 3) - 1
                                                           : (float)random_between(&random, -1, 1);
        ray.direction[axis] = axis == (int)(seed % 3) ? 1 : ray.direction[axis];
        ray.origin[axis] = own.placed.transform.rows[axis][3] + aim - 8 * ray.direction[axis];
    }
    vcn_surface_hit hits[2];
    size_t count;
    require_ok(vcn_scene_cast_ray(scene, &ray, NULL, hits, 2, &count));
    require(count != 1);
    for (int step = 0; step <= 256; step++) {
        double t = step / 16.0;
        bool is_between = count && t >= hits[0].distance - 1e-5 && t <= hits[1].distance + 1e-5;
        set_context(CONTEXT_QUERY, "%zu hits, at t = %g", count, t);
        require(is_between || outside_by(&own.placed, along_ray(&ray, t)) > own.body.radius * 0.999);
    }
    for (size_t i = 0; i < count; i++) {
        vcni_vec point = along_ray(&ray, hits[i].distance), normal = vcni_vec_of(hits[i].normal);
        set_context(CONTEXT_QUERY, "hit %zu, at t = %g", i, hits[i].distance);
        require(fabs(distance_to(&own.placed, point)) <= 1e-5);
        require(fabs(level_of(&own, normal) - vcni_dot(point, normal)) <= 1e-4);
    }
    vcn_box bounds;
    require_ok(vcn_shape_bounds(&own.placed, &bounds));
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec way = {axis == 0, axis == 1, axis == 2};
        double spare[2] = {bounds.max[axis] - level_of(&own, way),
                           -bounds.min[axis] - level_of(&own, vcni_times(way, -1))};
        require(fmin(spare[0], spare[1]) >= -1e-7 * own.body.radius && fmax(spare[0], spare[1]) <= 1e-5);
    }
    vcn_scene_destroy(scene);
}

TEST(a_ray_hits_the_surface_with_its_normal_and_misses_no_point_inside) {
    run_rounds(4000, play_ray);
}

static void play_sweep(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape shapes[2];
    draw_pair(&store, shapes, &random);
    int side = shapes[1].kind != VCN_SHAPE_MESH && seed % 2;
    vcni_vec way = vcni_times(any_direction(&random), 3);
    shift_shape(&shapes[side], vcni_times(way, -0.7));
    double start = gap_of(shapes).distance;
    describe((solid[]){solid_of(shapes[0]), solid_of(shapes[1])}, start);
    vcn_sweep sweep = {.shape = shapes[side], .skin = seed % 3 ? 0.01F : 0};
    vcni_vec_store(sweep.motion, way);
    vcn_contact contact;
    bool is_stopped;
    require_ok(vcn_shape_sweep(&sweep, &shapes[!side], NULL, &contact, &is_stopped));
    double slack = 1e-4 + 4 * body_rounding((convex_body[]){solid_of(shapes[!side]).body}) +
                   4 * body_rounding((convex_body[]){solid_of(shapes[side]).body});
    double end = is_stopped ? contact.t : 1, gap = 0;
    for (int step = 0; step <= 10 && start > 0.02; step++) {
        shapes[side] = sweep.shape;
        shift_shape(&shapes[side], vcni_times(way, end * step / 10));
        gap = gap_of(shapes).distance;
        set_context(CONTEXT_QUERY, "%g apart at %d tenths of %g", gap, step, end);
        require(gap >= sweep.skin - slack);
    }
    require(!is_stopped || gap <= sweep.skin + slack);
    shape_store_free(&store);
}

TEST(a_sweep_stops_where_they_first_touch) {
    run_rounds(1500, play_sweep);
}

static vcn_transform turned(float x, float y, float z, int axis, double angle) {
    float rotation[4] = {0, 0, 0, (float)cos(angle / 2)};
    rotation[axis] = (float)sin(angle / 2);
    return vcn_transform_make((float[]){x, y, z}, rotation, NULL);
}

// One manifold straight down, whose points are all 2 mm deep and have their middle under `center`.
static vcn_manifold require_level_rest(const vcn_shape *placed, const vcn_shape *floor,
                                       uint32_t least_points) {
    manifold_list found = manifolds_of(placed, floor, 0.02F);
    require(found.count == 1 && found.items->point_count >= least_points);
    const vcn_manifold *manifold = found.items;
    require(vcni_length(vcni_sub(vcni_vec_of(manifold->normal), (vcni_vec){0, -1, 0})) <= 1e-5);
    for (uint32_t i = 0; i < manifold->point_count; i++)
        require(fabs(manifold->points[i].depth - 0.002) <= 2e-5);
    return *manifold;
}

TEST(they_stand_and_roll_with_no_wobble) {
    shape_store store = {0};
    shape grid = {0};
    add_level_grid(&grid, -4, -4, 0.5, 16);
    vcn_transform below = turned(0, -1, 0, 1, 0.3);
    const vcn_shape floors[] = {vcn_shape_box((float[]){50, 1, 50}, &below), vcn_shape_cylinder(1, 6, &below),
                                vcn_shape_mesh(store_mesh(&store, &grid), NULL)};
    for (size_t at = 0; at < 100 * COUNT_OF(floors); at++) {
        const vcn_shape *floor = &floors[at / 100];
        double angle = 0.0731 * (double)(at % 100);
        float x = (float)(0.4 * angle - 1.5);
        set_context(CONTEXT_STEP, "floor %zu, at an angle of %g", at / 100, angle);
        vcn_transform upright = turned(x, 0.298F, 0.1F, 1, angle);
        for (int is_cone = 0; is_cone < 2; is_cone++) {
            vcn_shape standing = (is_cone ? vcn_shape_cone : vcn_shape_cylinder)(0.3F, 0.4F, &upright);
            vcn_manifold rest = require_level_rest(&standing, floor, 4);
            for (int way = 0; way < 16; way++) { // It has to tip far before it falls.
                double reach = -INFINITY;
                for (int i = 0; i < 4; i++)
                    reach = fmax(reach, (rest.points[i].point[0] - x) * cos(way * 0.4) +
                                            (rest.points[i].point[2] - 0.1) * sin(way * 0.4));
                require(reach >= 0.1);
            }
        }
        vcn_transform lying = turned(x, 0.398F, 0.1F, 0, acos(0)), spin = turned(0, 0, 0, 1, angle);
        lying = vcn_transform_combine(&lying, &spin);
        vcn_shape wheel = vcn_shape_cylinder(0.3F, 0.4F, &lying);
        manifold_list found = manifolds_of(&wheel, floor, 0.02F);
        require(found.count == 1 && fabs(deepest_of(found.items) - 0.002) <= 2e-5);
        require(vcni_length(vcni_sub(vcni_vec_of(found.items->normal), (vcni_vec){0, -1, 0})) <= 1e-5);
        double ends[2] = {INFINITY, -INFINITY};
        for (uint32_t i = 0; i < found.items->point_count; i++) {
            const float *point = found.items->points[i].point;
            // The edge of a triangle may add a point just beside the line, which is less deep by as much.
            double aside = point[0] - x;
            require(fabs(aside) <= (floor->kind == VCN_SHAPE_MESH ? 0.01 : 1e-4));
            require(fabs(found.items->points[i].depth - (0.002 - aside * aside / 0.8)) <= 2e-5);
            ends[0] = fmin(ends[0], point[2]);
            ends[1] = fmax(ends[1], point[2]);
        }
        require(fabs(ends[0] + 0.2) <= 1e-4 && fabs(ends[1] - 0.4) <= 1e-4);
    }
    shape_free(&grid);
    shape_store_free(&store);
}

TEST(logs_side_by_side_touch_at_both_ends) {
    vcn_transform upper = turned(0, 0.998F, 0.25F, 0, acos(0)), lower = turned(0, 0, 0, 0, acos(0));
    vcn_shape logs[2] = {vcn_shape_cylinder(1, 0.5F, &upper), vcn_shape_cylinder(1, 0.5F, &lower)};
    vcn_manifold rest = require_level_rest(&logs[0], &logs[1], 2);
    require(fabsf(fabsf(rest.points[0].point[2] - rest.points[1].point[2]) - 1.75F) <= 1e-4);
}

TEST(bad_sizes_are_refused_by_position) {
    const vcn_shape bad[] = {vcn_shape_cylinder(-1, 1, NULL), vcn_shape_cone(1, -1, NULL),
                             vcn_shape_cone(NAN, 1, NULL), vcn_shape_cylinder(1, 1e19F, NULL)};
    const char *const causes[] = {"cylinder with a negative size", "cone with a negative size", "NaN",
                                  "beyond"};
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        vcn_shape shapes[16];
        for (size_t at = 0; at < COUNT_OF(shapes); at++)
            shapes[at] = at == 9 + i ? bad[i] : vcn_shape_cone(1, 1, NULL);
        vcn_error error;
        require(vcn_scene_add(scene, NULL, shapes, COUNT_OF(shapes), NULL, &error) == VCN_ERROR_GEOMETRY);
        require(error.index == 9 + i && strstr(error.message, causes[i]));
    }
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_direction_parts_them_more_than_the_gap_and_its_points_lie_on_them),
        cmocka_unit_test(manifolds_have_the_depth_of_the_gap_and_points_on_both_shapes),
        cmocka_unit_test(a_huge_or_tiny_batch_gives_the_scaled_bytes_of_single_calls),
        cmocka_unit_test(a_ray_hits_the_surface_with_its_normal_and_misses_no_point_inside),
        cmocka_unit_test(a_sweep_stops_where_they_first_touch),
        cmocka_unit_test(they_stand_and_roll_with_no_wobble),
        cmocka_unit_test(logs_side_by_side_touch_at_both_ends),
        cmocka_unit_test(bad_sizes_are_refused_by_position),
    };
    return RUN_TESTS(tests);
}
