// The faces of hulls against their triangles, and the separating axis test against every axis in `double`.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collision/manifold/kernels/polytopes.h"
#include "collision/shape/hull.h"
#include "support/collision/gap_oracle.h"
#include "support/test.h"

typedef __typeof__(vcni_separate_polytopes_scalar) separate_fn;
typedef __typeof__(vcni_face_towards_scalar) face_fn;
separate_fn vcni_separate_polytopes_sse2, vcni_separate_polytopes_avx2, vcni_separate_polytopes_neon,
    vcni_separate_polytopes_simd128;
face_fn vcni_face_towards_sse2, vcni_face_towards_avx2, vcni_face_towards_neon, vcni_face_towards_simd128;

static const struct {
    vcn_simd simd;
    separate_fn *separate;
    face_fn *face_towards;
} vector_sets[] = {
#if defined(__x86_64__)
    {VCN_SIMD_SSE2, vcni_separate_polytopes_sse2, vcni_face_towards_sse2},
    {VCN_SIMD_AVX2, vcni_separate_polytopes_avx2, vcni_face_towards_avx2},
#elif defined(__aarch64__)
    {VCN_SIMD_NEON, vcni_separate_polytopes_neon, vcni_face_towards_neon},
#endif
    {VCN_SIMD_SCALAR, vcni_separate_polytopes_scalar, vcni_face_towards_scalar},
};

static const vcni_face *face_towards(const vcni_polytope *polytope, vcni_vec normal, vcni_vec point) {
    float numbers[2][3];
    vcni_vec_store(numbers[0], normal);
    vcni_vec_store(numbers[1], point);
    const vcni_face *face = vcni_face_towards_scalar(polytope, numbers[0], numbers[1]);
    for (size_t i = 0; i < COUNT_OF(vector_sets); i++)
        if (vcn_simd_choose(vector_sets[i].simd) == vector_sets[i].simd)
            require(vector_sets[i].face_towards(polytope, numbers[0], numbers[1]) == face);
    return face;
}

static vcni_vec face_corner(const vcni_polytope *polytope, const vcni_face *face, size_t i) {
    return vcni_vec_of(polytope->corners[polytope->face_corners[face->first + i % face->count]]);
}

static vcni_vec face_area(const vcni_polytope *polytope, const vcni_face *face) {
    vcni_vec area = {0, 0, 0};
    vcni_vec first = face_corner(polytope, face, 0);
    for (size_t i = 2; i < face->count; i++)
        area = vcni_add(area, vcni_cross(vcni_sub(face_corner(polytope, face, i - 1), first),
                                         vcni_sub(face_corner(polytope, face, i), first)));
    return vcni_times(area, 0.5);
}

static double longest_extent(const vcni_polytope *polytope) {
    return 2 * fmaxf(fmaxf(polytope->half_size[0], polytope->half_size[1]), polytope->half_size[2]);
}

static void require_convex_faces(const vcni_polytope *polytope) {
    double size = longest_extent(polytope);
    for (const vcni_face *face = polytope->faces; face < polytope->faces + polytope->face_count; face++) {
        require(face->count >= 3 && face->count <= VCNI_FACE_CORNERS && face->thickness <= 0x1p-10 * size);
        vcni_vec normal = vcni_unit(face_area(polytope, face));
        for (size_t i = 0; i < face->count; i++) {
            vcni_vec corner = face_corner(polytope, face, i);
            vcni_vec turn = vcni_cross(vcni_sub(face_corner(polytope, face, i + 1), corner),
                                       vcni_sub(face_corner(polytope, face, i + 2), corner));
            require(vcni_dot(turn, normal) >= -1e-12 * size * size);
            require(fabs(vcni_dot(vcni_sub(corner, face_corner(polytope, face, 0)), normal)) <=
                    face->thickness + 1e-9 * size);
        }
    }
}

// The middle of each triangle lies in the face that is found for it, unless that face had to be cut down.
static void require_faces_at_triangles(const vcn_hull *hull) {
    const vcni_polytope *polytope = &hull->polytope;
    double size = longest_extent(polytope);
    for (size_t i = 0; i < hull->triangle_count; i += 1 + hull->triangle_count / 100) {
        vcni_vec corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = vcni_vec_of(hull->corners[hull->triangles[i][k]]);
        vcni_vec normal = vcni_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0]));
        if (vcni_length(normal) < 1e-6 * size * size)
            continue;
        vcni_vec middle = vcni_combine(corners, (vcni_vec){1.0 / 3, 1.0 / 3, 1.0 / 3});
        const vcni_face *face = face_towards(polytope, vcni_unit(normal), middle);
        vcni_vec found = vcni_unit(face_area(polytope, face));
        require(vcni_dot(found, vcni_unit(normal)) > 0.99);
        double slop = polytope->facet_slop;
        require(fabs(vcni_dot(vcni_sub(middle, face_corner(polytope, face, 0)), found)) <=
                face->thickness + 2 * slop + 1e-4 * size);
    }
}

static void play_faces(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    cloud_kind kind = (cloud_kind)random_below(&random, CLOUD_KIND_COUNT);
    shape cloud = make_cloud(kind, 1 + random_below(&random, random_one_in(&random, 8) ? 3000 : 60), &random);
    shape_scale(&cloud, (int)random_below(&random, 100) - 50);
    const vcn_hull *hull = store_hull(&store, &cloud);
    const vcni_polytope *polytope = &hull->polytope;
    for (size_t i = 0; i < hull->corner_count; i++) {
        require(vcni_length(vcni_vec_of(hull->corners[i])) <= polytope->reach);
        for (int axis = 0; axis < 3; axis++) {
            require(fabs((double)hull->corners[i][axis] - polytope->center[axis]) <=
                    polytope->half_size[axis]);
            require(!polytope->corner_lanes ||
                    polytope->corner_lanes[i / 8][axis][i % 8] == hull->corners[i][axis]);
        }
    }
    if (hull->corner_count < 3) {
        require(face_towards(polytope, (vcni_vec){1, 0, 0}, vcni_vec_of(hull->corners[0]))->count ==
                hull->corner_count);
    } else {
        require_convex_faces(polytope);
        require_faces_at_triangles(hull);
    }
    shape_free(&cloud);
    shape_store_free(&store);
}

TEST(faces_are_convex_and_thin_and_lie_where_their_triangles_do) {
    run_rounds(300, play_faces);
}

static void add_rounded(shape *cloud, const vcn_transform *transform, double x, double y, double z) {
    double point[3];
    place_point(transform, (float[]){(float)x, (float)y, (float)z}, point);
    shape_add_vertex(cloud, round(point[0] * 1e4) / 1e4, round(point[1] * 1e4) / 1e4,
                     round(point[2] * 1e4) / 1e4);
}

// A turned prism with points on its edges and in its caps too, as a file with four decimals has it.
static void play_rounded_prism(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape cloud = {0};
    vcn_transform turn = draw_transform(TRANSFORM_RIGID, 1, &random);
    size_t sides = 3 + random_below(&random, 30);
    double step = 2 * acos(-1) / (double)sides;
    for (size_t i = 0; i < sides; i++) {
        for (int level = -1; level <= 1; level += 2) {
            add_rounded(&cloud, &turn, cos(step * (double)i), sin(step * (double)i), 0.5 * level);
            add_rounded(&cloud, &turn, 0.3 * cos(step * (double)i), 0.3 * sin(step * (double)i), 0.5 * level);
        }
    }
    const vcni_polytope *polytope = &store_hull(&store, &cloud)->polytope;
    require(polytope->face_count == sides + 2);
    size_t corner_total = 0;
    for (size_t i = 0; i < polytope->face_count; i++)
        corner_total += polytope->faces[i].count;
    require(corner_total == 6 * sides);
    shape_free(&cloud);
    shape_store_free(&store);
}

TEST(sides_that_were_rounded_stay_whole) {
    run_rounds(300, play_rounded_prism);
}

TEST(a_ninth_point_just_below_a_cube_leaves_its_bottom_whole) {
    shape_store store = {0};
    shape cube = make_cube();
    shape_add_vertex(&cube, 0.3, 0.01, -1e-7);
    const vcni_polytope *polytope = &store_hull(&store, &cube)->polytope;
    require(polytope->corner_count == 9 && polytope->face_count == 6);
    const vcni_face *bottom = face_towards(polytope, (vcni_vec){0, 0, -1}, (vcni_vec){0.3, 0.01, -1e-7});
    require(bottom->count == 4 && face_area(polytope, bottom).z == -1);
    require(bottom->thickness >= 1e-7F && bottom->thickness < 2e-7F);
    shape_free(&cube);
    shape_store_free(&store);
}

TEST(a_fine_cylinder_keeps_its_caps_and_stays_round) {
    shape_store store = {0};
    shape cloud = {0};
    for (int i = 0; i < 5000; i++)
        for (int level = 0; level < 2; level++)
            shape_add_vertex(&cloud, cos(i * acos(-1) / 2500), sin(i * acos(-1) / 2500), level);
    const vcni_polytope *polytope = &store_hull(&store, &cloud)->polytope;
    require_convex_faces(polytope);
    require(polytope->face_count > 50 && polytope->face_count < 500);
    const vcni_face *cap = face_towards(polytope, (vcni_vec){0.1, 0, 1}, (vcni_vec){1, 0, 1});
    require(cap->count == VCNI_FACE_CORNERS && face_area(polytope, cap).z > 3.12);
    shape_free(&cloud);
    shape_store_free(&store);
}

typedef struct subject {
    vcni_placed_polytope placed;
    convex_body body;
} subject;

static vcni_vec placed_corner(const vcni_placed_polytope *placed, size_t corner) {
    const vcni_vec axes[3] = {vcni_vec_of(placed->axes[0]), vcni_vec_of(placed->axes[1]),
                              vcni_vec_of(placed->axes[2])};
    return vcni_add(vcni_combine(axes, vcni_vec_of(placed->polytope->corners[corner])),
                    vcni_vec_of(placed->origin));
}

static void place_body(subject *made) {
    for (size_t i = 0; i < made->body.corner_count; i++)
        made->body.corners[i] = placed_corner(&made->placed, i);
}

static subject draw_subject(shape_store *store, transform_kind placing, rng *random) {
    vcn_shape like = {.kind = VCN_SHAPE_BOX, .transform = draw_transform(placing, 0.5, random)};
    subject made = {.placed.polytope = &vcni_unit_cube};
    size_t choice = random_below(random, 5);
    if (choice >= 2) {
        cloud_kind kind = (cloud_kind)random_below(random, CLOUD_KIND_COUNT);
        shape cloud = make_cloud(
            kind, 1 + random_below(random, random_one_in(random, 10) ? BODY_MAX_CORNERS : 14), random);
        like.kind = VCN_SHAPE_HULL;
        like.hull = store_hull(store, &cloud);
        made.placed.polytope = &like.hull->polytope;
        shape_free(&cloud);
    }
    made.body = body_of(&like, 0);
    if (choice == 0) {
        made.placed.polytope = &vcni_unit_triangle;
        made.body = (convex_body){.edges = {{0, 1}, {0, 2}, {1, 2}}, .corner_count = 3, .edge_count = 3};
    }
    float size = random_one_in(random, 8) ? 0x1p-8F : 0.25F;
    for (int column = 0; column < 3; column++) {
        float length = random_one_in(random, 12) ? size * 0x1p-10F * (float)random_below(random, 2) : size;
        for (int row = 0; row < 3; row++)
            made.placed.axes[column][row] = like.transform.rows[row][column] * length;
        made.placed.origin[column] = like.transform.rows[column][3] * size;
    }
    place_body(&made);
    return made;
}

// Turns it by next to nothing, so that edges which were parallel nearly are.
static void nudge(subject *made, rng *random) {
    double axis[3];
    draw_direction(random, axis);
    vcni_vec turn =
        vcni_times((vcni_vec){axis[0], axis[1], axis[2]}, pow(10, random_between(random, -7, -2)));
    for (int i = 0; i < 3; i++) {
        vcni_vec before = vcni_vec_of(made->placed.axes[i]);
        vcni_vec_store(made->placed.axes[i], vcni_add(before, vcni_cross(turn, before)));
    }
    place_body(made);
}

static const float TOLERANCE = 0x1p-19F;
static size_t overlap_count, refusal_count;

// Returns whether `axis` is set.
static bool check_pair(const subject *a, const subject *b, vcni_sat_axis *axis) {
    double expected = signed_distance(&a->body, &b->body);
    bool is_found = vcni_separate_polytopes_scalar(&a->placed, &b->placed, TOLERANCE, axis);
    for (size_t i = 0; i < COUNT_OF(vector_sets); i++) {
        vcni_sat_axis again;
        if (vcn_simd_choose(vector_sets[i].simd) == vector_sets[i].simd) {
            require(vector_sets[i].separate(&a->placed, &b->placed, TOLERANCE, &again) == is_found);
            require(!is_found || same_bytes(axis, &again, sizeof again));
        }
    }
    if (expected >= 0)
        return false;
    overlap_count++;
    refusal_count += !is_found;
    if (!is_found)
        return false;
    set_context(CONTEXT_QUERY, "%.9g for %.9g", axis->separation, expected);
    vcni_vec normal = vcni_vec_of(axis->normal);
    require(fabs(vcni_length(normal) - 1) < 1e-6);
    require(fabs(separation_along(&b->body, &a->body, normal) - axis->separation) < 3e-7);
    require(axis->separation >= expected - TOLERANCE - 1e-6);
    convex_body points[2] = {point_body(vcni_vec_of(axis->points[0])),
                             point_body(vcni_vec_of(axis->points[1]))};
    require(fabs(separation_along(&points[0], &a->body, normal)) < 2e-6);
    require(fabs(separation_along(&b->body, &points[1], normal)) < 2e-6);
    return true;
}

static void play_pair(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)random_below(&random, TRANSFORM_KIND_COUNT);
    subject a = draw_subject(&store, placing, &random);
    subject b = draw_subject(&store, placing, &random);
    if (random_one_in(&random, 2))
        nudge(&b, &random);
    vcni_sat_axis axis;
    for (int step = 0; step < 3 && check_pair(&a, &b, &axis); step++) {
        for (int i = 0; i < 3; i++) // Most of the way out.
            b.placed.origin[i] -= 0.95F * axis.separation * axis.normal[i];
        nudge(&b, &random);
    }
    shape_store_free(&store);
}

TEST(the_separating_axis_is_the_shortest_way_out) {
    run_rounds(3000, play_pair);
    require(overlap_count > 0 && refusal_count <= overlap_count / 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_are_convex_and_thin_and_lie_where_their_triangles_do),
        cmocka_unit_test(sides_that_were_rounded_stay_whole),
        cmocka_unit_test(a_ninth_point_just_below_a_cube_leaves_its_bottom_whole),
        cmocka_unit_test(a_fine_cylinder_keeps_its_caps_and_stays_round),
        cmocka_unit_test(the_separating_axis_is_the_shortest_way_out),
    };
    return RUN_TESTS(tests);
}
