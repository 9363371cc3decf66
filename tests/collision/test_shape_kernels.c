// The checks and boxes of eight shapes at a time, against those of one shape in `double`.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "collision/shape/hull.h"
#include "support/collision/scene_layout.h"
#include "support/test.h"

enum { SHAPES = 43, SETS = 3 };

static const vcn_simd CAPS[SETS] = {VCN_SIMD_SCALAR, VCN_SIMD_SSE2, VCN_SIMD_BEST};

static void draw_shapes(shape_store *store, vcn_shape shapes[SHAPES], uint64_t seed, rng *random) {
    scene_layout layout = {.placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT),
                           .spread = seed % 3 == 0 ? SPREAD_OVER_SCALES : SPREAD_FREELY,
                           .offset = seed % 4 == 1 ? 12345.6F : 0};
    for (size_t i = 0; i < SHAPES; i++) {
        shapes[i] = draw_any_placed(store, layout.placing, 4, random);
        lay_out_shape(&layout, &shapes[i], random);
    }
}

static vcn_scene *create_scene(vcn_simd cap, float margin) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = margin, .simd = cap}, &scene, NULL));
    return scene;
}

static vcn_box box_in(const vcn_scene *scene, size_t id) {
    vcn_box box;
    require_ok(vcn_world_get_body(vcn_scene_world(scene), (uint32_t)id, &box, NULL));
    return box;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double radius_of(const vcn_shape *placed) {
    const float(*rows)[4] = placed->transform.rows;
    double scales[3];
    for (int i = 0; i < 3; i++)
        scales[i] = hypot(hypot((double)rows[0][i], rows[1][i]), rows[2][i]);
    qsort(scales, 3, sizeof *scales, compare_doubles);
    return placed->radius * (double)(float)scales[1]; // The scale of a radius is a `float`.
}

static void require_point_inside(const vcn_shape *placed, const float point[3], float margin,
                                 const vcn_box *box) {
    double at[3];
    place_point(&placed->transform, point, at);
    double reach = radius_of(placed) + margin / 2.0;
    for (int axis = 0; axis < 3; axis++)
        require(box->min[axis] <= at[axis] - reach && at[axis] + reach <= box->max[axis]);
}

static void require_shape_inside(const vcn_shape *placed, float margin, const vcn_box *box) {
    if (placed->kind == VCN_SHAPE_HULL) {
        for (size_t i = 0; i < placed->hull->corner_count; i++)
            require_point_inside(placed, placed->hull->corners[i], margin, box);
        return;
    }
    vcn_shape unplaced = vcn_shape_mesh(placed->mesh, NULL);
    vcn_box local = {{0}, {0}};
    if (placed->kind == VCN_SHAPE_MESH)
        require_ok(vcn_shape_bounds(&unplaced, &local));
    for (int corner = 0; corner < 8; corner++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            bool is_high = corner >> (placed->kind == VCN_SHAPE_CAPSULE ? 0 : axis) & 1;
            point[axis] = is_high ? placed->half_size[axis] : -placed->half_size[axis];
            // The public bounds are a step or two wider than the mesh.
            if (placed->kind == VCN_SHAPE_MESH)
                point[axis] = is_high
                                  ? nextafterf(nextafterf(local.max[axis], local.min[axis]), local.min[axis])
                                  : nextafterf(nextafterf(local.min[axis], local.max[axis]), local.max[axis]);
        }
        require_point_inside(placed, point, margin, box);
    }
}

static void require_tight(const vcn_shape *placed, float margin, const vcn_box *box) {
    vcn_box plain;
    require_ok(vcn_shape_bounds(placed, &plain));
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size += fabsf(plain.min[axis]) + fabsf(plain.max[axis]);
    double allowed = margin * 0.501 + size * 1e-4 + 4 * FLT_TRUE_MIN;
    for (int axis = 0; axis < 3; axis++)
        require(box->min[axis] >= plain.min[axis] - allowed && box->max[axis] <= plain.max[axis] + allowed);
}

static void bound_round(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape shapes[SHAPES];
    draw_shapes(&store, shapes, seed, &random);
    float margin = seed % 2 ? 0.04F : 0;
    vcn_scene *singly = create_scene(VCN_SIMD_BEST, margin);
    for (uint32_t i = 0; i < SHAPES; i++) {
        set_context(CONTEXT_SUBJECT, "shape %u of kind %d", (unsigned)i, (int)shapes[i].kind);
        require_ok(vcn_scene_add(singly, &i, &shapes[i], 1, NULL, NULL));
        vcn_box box = box_in(singly, i);
        require_shape_inside(&shapes[i], margin, &box);
        require_tight(&shapes[i], margin, &box);
    }
    for (size_t set = 0; set < SETS; set++) {
        vcn_scene *scene = create_scene(CAPS[set], margin);
        require_ok(vcn_scene_add(scene, NULL, shapes, SHAPES, NULL, NULL));
        for (size_t i = 0; i < SHAPES; i++) {
            vcn_box boxes[2] = {box_in(scene, i), box_in(singly, i)};
            require(same_bytes(&boxes[0], &boxes[1], sizeof *boxes));
        }
        vcn_scene_destroy(scene);
    }
    vcn_scene_destroy(singly);
    shape_store_free(&store);
}

TEST(a_box_holds_its_shape_and_depends_on_nothing_else) {
    run_rounds(60, bound_round);
}

TEST(a_turned_round_hull_gets_the_box_of_its_ball) {
    rng random = {1};
    shape_store store = {0};
    shape cloud = make_cloud(CLOUD_SPHERE, 200, &random);
    const vcn_hull *hull = store_hull(&store, &cloud);
    vcn_scene *scene = create_scene(VCN_SIMD_BEST, 0);
    for (uint32_t i = 0; i < 20; i++) {
        vcn_transform transform = draw_transform(TRANSFORM_RIGID, 4, &random);
        vcn_shape placed = vcn_shape_hull(hull, &transform);
        require_ok(vcn_scene_add(scene, &i, &placed, 1, NULL, NULL));
        vcn_box box = box_in(scene, i);
        for (int axis = 0; axis < 3; axis++)
            require(box.max[axis] - box.min[axis] < 2.001F);
    }
    vcn_scene_destroy(scene);
    shape_free(&cloud);
    shape_store_free(&store);
}

static float draw_odd_number(rng *random) {
    static const float odd[] = {NAN,       INFINITY, -INFINITY, FLT_MAX,      1.01e18F,
                                -0.99e18F, -1,       -0.0F,     -FLT_TRUE_MIN};
    return random_one_in(random, 2) ? odd[random_below(random, COUNT_OF(odd))]
                                    : ldexpf(1, (int)random_below(random, 200) - 100);
}

// Takes it to one side or the other of some limit.
static void strain_transform(vcn_transform *transform, rng *random) {
    size_t row = random_below(random, 3);
    size_t column = random_below(random, 3);
    size_t way = random_below(random, 5);
    float amount = way == 4   ? ldexpf(1, (int)random_below(random, 140) - 70)
                   : way == 3 ? ldexpf(1, -(int)random_below(random, 26))
                              : (float)random_between(random, 0, 3e-3);
    if (way == 0)
        transform->rows[row][random_below(random, 4)] = draw_odd_number(random);
    for (int i = 0; way > 0 && i < 3; i++) {
        float *entries = transform->rows[i];
        float next = entries[(column + 1) % 3];
        if (way == 3)
            entries[column] = next + amount * entries[column];
        else if (way < 3)
            entries[column] += amount * (way == 1 ? entries[column] : next);
        for (int j = 0; way == 4 && j < 3; j++)
            entries[j] *= amount;
    }
}

static void strain_shape(vcn_shape *placed, rng *random) {
    size_t way = random_below(random, 8);
    size_t choice = random_below(random, 6);
    if (way == 0)
        placed->radius = draw_odd_number(random);
    else if (way == 1)
        placed->half_size[choice % 3] = draw_odd_number(random);
    else if (way == 2)
        placed->kind = (vcn_shape_kind)(const uint32_t[]){2, 3, 4, 99, 0x80000000U, UINT32_MAX}[choice];
    else if (way == 3)
        *(choice % 2 ? &placed->unused : placed->reserved) = (uint64_t)1 << 12 * choice;
    else
        strain_transform(&placed->transform, random);
}

static void require_verdict(vcn_status status, vcn_error *error, const vcn_shape *strained, size_t index) {
    vcn_status expected = vcn_shape_check(strained, NULL);
    if (expected == VCN_OK)
        require_ok(status);
    else
        require_error(status, error, expected, index);
}

static void check_round(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape shapes[SHAPES];
    vcn_transform transforms[SHAPES];
    draw_shapes(&store, shapes, seed, &random);
    for (size_t i = 0; i < SHAPES; i++)
        transforms[i] = shapes[i].transform;
    vcn_scene *scene = create_scene(CAPS[seed / 3 % SETS], 0);
    require_ok(vcn_scene_add(scene, NULL, shapes, SHAPES, NULL, NULL));
    for (size_t step = 0; step < 300; step++) {
        set_context(CONTEXT_STEP, "step %zu", step);
        size_t i = random_below(&random, SHAPES);
        vcn_shape sound = shapes[i];
        vcn_error error;
        strain_transform(&transforms[i], &random);
        shapes[i].transform = transforms[i];
        require_verdict(vcn_scene_move(scene, NULL, transforms, SHAPES, &error), &error, &shapes[i], i);
        shapes[i] = sound;
        strain_shape(&shapes[i], &random);
        require_verdict(vcn_scene_set_shapes(scene, NULL, shapes, SHAPES, &error), &error, &shapes[i], i);
        shapes[i] = sound;
        transforms[i] = sound.transform;
        require_ok(vcn_scene_set_shapes(scene, &(uint32_t){(uint32_t)i}, &sound, 1, NULL));
    }
    vcn_scene_destroy(scene);
    shape_store_free(&store);
}

TEST(a_batch_is_refused_exactly_if_one_of_its_shapes_is) {
    run_rounds(45, check_round);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_box_holds_its_shape_and_depends_on_nothing_else),
                                       cmocka_unit_test(a_turned_round_hull_gets_the_box_of_its_ball),
                                       cmocka_unit_test(a_batch_is_refused_exactly_if_one_of_its_shapes_is)};
    return RUN_TESTS(tests);
}
