// Mass properties against numerical integration, and against the formulas of the textbooks.
#include <math.h>
#include <string.h>

#include "support/collision/gap_oracle.h"
#include "support/counting_allocator.h"
#include "support/test.h"

static const double PI = 3.14159265358979323846;

// The tensor takes each axis to a multiple of itself.
static void require_principal_axes(const vcn_mass_properties *found) {
    const double *rotation = found->principal_rotation;
    const double(*rows)[3] = found->inertia;
    vcni_vec half = {rotation[0], rotation[1], rotation[2]};
    require(fabs(vcni_dot(half, half) + rotation[3] * rotation[3] - 1) < 1e-14);
    for (int i = 0; i < 3; i++) {
        vcni_vec axis = {i == 0, i == 1, i == 2};
        vcni_vec swing = vcni_add(vcni_cross(half, axis), vcni_times(axis, rotation[3]));
        axis = vcni_add(axis, vcni_times(vcni_cross(half, swing), 2));
        const double parts[3] = {axis.x, axis.y, axis.z};
        for (int k = 0; k < 3; k++)
            require(fabs(vcni_dot((vcni_vec){rows[k][0], rows[k][1], rows[k][2]}, axis) -
                         found->principal_inertia[i] * parts[k]) <=
                    1e-13 * (rows[0][0] + rows[1][1] + rows[2][2]));
    }
}

static vcn_mass_properties mass_of(const vcn_shape *placed) {
    vcn_mass_properties properties;
    require_ok(vcn_shape_mass(placed, 1, &properties, NULL));
    require_principal_axes(&properties);
    return properties;
}

static void require_near(const vcn_mass_properties *a, const vcn_mass_properties *b, double share) {
    double trace = b->inertia[0][0] + b->inertia[1][1] + b->inertia[2][2];
    require(fabs(a->volume - b->volume) <= share * b->volume);
    for (int i = 0; i < 3; i++) {
        require(fabs(a->center[i] - b->center[i]) <= share * sqrt(trace / b->volume));
        for (int j = 0; j < 3; j++)
            require(fabs(a->inertia[i][j] - b->inertia[i][j]) <= share * trace);
    }
}

// Sums thin cones from a point inside to where rays leave the shape, in directions on a Fibonacci spiral.
static vcn_mass_properties integrate(const vcn_shape *placed, const double inside[3]) {
    enum { RAYS = 6000 };
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, placed, 1, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_ray ray = {.origin = {(float)inside[0], (float)inside[1], (float)inside[2]}, .max_t = INFINITY};
    double volume = 0, first[3] = {0}, second[3][3] = {{0}};
    for (int n = 0; n < RAYS; n++) {
        double z = (2 * n + 1.0) / RAYS - 1, angle = n * PI * (3 - sqrt(5));
        vcni_vec_store(ray.direction,
                       (vcni_vec){sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z});
        vcn_surface_hit hit;
        size_t count;
        require_ok(vcn_scene_cast_ray(scene, &ray, NULL, &hit, 1, &count));
        require(count == 1 && hit.side == VCN_SIDE_BACK);
        double reach = hit.distance, cone = 4 * PI / RAYS * reach * reach * reach;
        volume += cone / 3;
        for (int i = 0; i < 3; i++) {
            first[i] += cone / 4 * reach * ray.direction[i];
            for (int j = 0; j < 3; j++)
                second[i][j] += cone / 5 * reach * reach * ray.direction[i] * ray.direction[j];
        }
    }
    vcn_scene_destroy(scene);
    vcn_mass_properties sums = {.volume = volume};
    for (int i = 0; i < 3; i++) {
        sums.center[i] = ray.origin[i] + first[i] / volume;
        for (int j = 0; j < 3; j++) {
            sums.inertia[i][j] -= second[i][j] - first[i] * first[j] / volume;
            sums.inertia[j][j] += second[i][i] - first[i] * first[i] / volume;
        }
    }
    return sums;
}

// None is so thin that the rays would miss much of it.
static vcn_shape draw_solid(shape_store *store, vcn_shape_kind kind, rng *random) {
    bool is_round = kind <= VCN_SHAPE_CAPSULE || random_one_in(random, 2);
    transform_kind placing =
        (transform_kind)random_below(random, is_round ? TRANSFORM_UNEVEN : TRANSFORM_KIND_COUNT);
    vcn_shape placed = {.kind = kind, .transform = draw_transform(placing, 3, random)};
    placed.radius = is_round ? (float)random_between(random, 0.25, 1) : 0;
    for (int axis = 0; kind != VCN_SHAPE_HULL && kind != VCN_SHAPE_BALL && axis < 3; axis++)
        placed.half_size[axis] =
            is_round && random_one_in(random, 4) ? 0 : (float)random_between(random, 0.5, 1);
    if (is_round && (kind == VCN_SHAPE_CYLINDER || kind == VCN_SHAPE_CONE))
        placed.half_size[2] = placed.half_size[0];
    if (kind == VCN_SHAPE_HULL) {
        cloud_kind form = (cloud_kind)random_below(random, is_round ? CLOUD_KIND_COUNT : CLOUD_CIRCLE);
        shape cloud = make_cloud(form, (is_round ? 1 : 20) + random_below(random, 20), random);
        placed.hull = store_hull(store, &cloud);
        shape_free(&cloud);
    }
    return placed;
}

static void integrate_a_solid(uint64_t seed) {
    static const vcn_shape_kind kinds[] = {VCN_SHAPE_BALL,     VCN_SHAPE_CAPSULE, VCN_SHAPE_BOX,
                                           VCN_SHAPE_CYLINDER, VCN_SHAPE_CONE,    VCN_SHAPE_HULL,
                                           VCN_SHAPE_HULL};
    rng random = {seed};
    shape_store store = {0};
    vcn_shape placed = draw_solid(&store, kinds[seed % COUNT_OF(kinds)], &random);
    vcn_mass_properties found = mass_of(&placed), sums = integrate(&placed, found.center);
    require_near(&found, &sums, placed.radius > 0 ? 2e-4 : 1e-2);

    // A power of two changes no digit, however huge or tiny it makes the shape.
    int exponent = random_one_in(&random, 2) ? 50 : -60;
    placed = scaled_by(placed, ldexpf(1, exponent));
    vcn_mass_properties scaled = mass_of(&placed);
    require(scaled.volume == ldexp(found.volume, 3 * exponent) &&
            scaled.center[1] == ldexp(found.center[1], exponent) &&
            scaled.inertia[0][2] == ldexp(found.inertia[0][2], 5 * exponent));
    shape_store_free(&store);
}

TEST(convex_solids_agree_with_numerical_integration) {
    run_rounds(140, integrate_a_solid);
}

// The box's closed form and the hull's sum over its triangles share no code.
static void compare_box_and_hull(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape box = draw_solid(&store, VCN_SHAPE_BOX, &random);
    float corners[8][3];
    for (int i = 0; i < 24; i++)
        corners[i / 3][i % 3] = i / 3 >> i % 3 & 1 ? box.half_size[i % 3] : -box.half_size[i % 3];
    vcn_hull *hull;
    require_ok(vcn_hull_create(corners[0], 0, 8, NULL, &hull, NULL));
    vcn_shape wrapped = vcn_shape_hull(hull, &box.transform);
    wrapped.radius = box.radius;
    vcn_mass_properties expected = mass_of(&box), found = mass_of(&wrapped);
    require_near(&found, &expected, 1e-13);
    if (box.radius == 0) {
        vcn_mesh_data data = vcn_hull_get_data(hull);
        vcn_mesh *mesh;
        require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
        wrapped = vcn_shape_mesh(mesh, &box.transform);
        found = mass_of(&wrapped);
        require_near(&found, &expected, 1e-13);
        vcn_mesh_destroy(mesh);
    }
    vcn_hull_destroy(hull);
}

TEST(a_box_weighs_the_same_as_a_hull_and_as_a_mesh) {
    run_rounds(300, compare_box_and_hull);
}

// The pieces are a box cut in three, and a flat one that adds nothing.
static void compare_box_and_pieces(uint64_t seed) {
    rng random = {seed};
    const vcn_box boxes[] = {{{1, 1, 1}, {1, 1, 3}},
                             {{-1, -2, -3}, {0.5F, 2, 3}},
                             {{0.5F, -2, -3}, {1, 1, 3}},
                             {{0.5F, 1, -3}, {1, 2, 3}}};
    vcn_shape pieces[COUNT_OF(boxes)];
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        pieces[i] = vcn_shape_from_box(&boxes[i]);
    vcn_compound *compound;
    require_ok(vcn_compound_create(pieces, COUNT_OF(pieces), NULL, &compound, NULL));
    bool is_flat = seed % 2;
    vcn_transform place =
        is_flat ? vcn_transform_make((float[]){1e6F, 0, 0}, (float[]){0, 0, 1, (float)(seed % 7)}, NULL)
                : draw_transform(TRANSFORM_SHEARED, 1e6, &random);
    vcn_shape whole = vcn_shape_box((float[]){1, 2, 3}, &place),
              joined = vcn_shape_compound(compound, &place);
    vcn_mass_properties expected = mass_of(&whole), found = mass_of(&joined);
    require_near(&found, &expected, 1e-6);
    vcn_mass_properties_2d flat;
    require_ok(vcn_shape_mass_2d(&joined, 1, &flat, NULL));
    require(!is_flat || (fabs(flat.area - 8) < 1e-5 && fabs(flat.inertia - 40.0 / 3) < 1e-5));
    require(!is_flat || hypot(flat.center[0] - 1e6, flat.center[1]) < 1e-6);
    vcn_compound_destroy(compound);
}

TEST(a_compound_weighs_what_its_children_do_together) {
    run_rounds(40, compare_box_and_pieces);
    vcn_compound *compound;
    vcn_shape children[] = {vcn_shape_ball(NULL, 1), vcn_shape_cone(1, 1, NULL)};
    children[1].half_size[2] = children[1].radius = 2;
    require_ok(vcn_compound_create(children, 2, NULL, &compound, NULL));
    vcn_shape joined = vcn_shape_compound(compound, NULL);
    vcn_error error;
    require_error(vcn_shape_mass(&joined, 1, &(vcn_mass_properties){0}, &error), &error, VCN_ERROR_GEOMETRY,
                  1);
    require_error(vcn_shape_mass_2d(&joined, 1, &(vcn_mass_properties_2d){0}, &error), &error,
                  VCN_ERROR_ARGUMENT, 1);
    vcn_compound_destroy(compound);
}

TEST(the_textbook_formulas_hold_far_from_the_origin) {
    vcn_shape ball = vcn_shape_ball((float[]){1e12F, 0, 0}, 2);
    vcn_mass_properties found;
    require_ok(vcn_shape_mass(&ball, 3, &found, NULL));
    require(fabs(found.mass - 32 * PI) < 1e-12 && found.center[0] == 1e12F);
    require(fabs(found.inertia[1][1] - 0.4 * found.mass * 4) < 1e-12 && found.inertia[0][1] == 0);
}

static vcn_mesh *mesh_of(const float *positions, const uint32_t *indices, size_t count, vcn_winding winding,
                         const vcn_allocator *allocator) {
    vcn_mesh_data data = {.positions = positions,
                          .vertex_count = 8,
                          .indices = indices,
                          .triangle_count = count,
                          .winding = winding};
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create(&data, &(vcn_bvh_options){.allocator = allocator}, &mesh, NULL));
    return mesh;
}

// Two tetrahedra, the second a cavity in the first.
static const float NESTED[] = {0, 0, 0, 6, 0, 0, 0, 6, 0, 0, 0, 6, 1, 1, 1, 1, 2, 1, 2, 1, 1, 1, 1, 2};
static const uint32_t NESTED_TRIANGLES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3,
                                            4, 6, 5, 4, 5, 7, 4, 7, 6, 5, 6, 7};

TEST(a_cavity_is_taken_out_and_a_failed_allocation_is_reported) {
    counting_allocator *allocator = counting_allocator_create();
    vcn_mesh *mesh =
        mesh_of(NESTED, NESTED_TRIANGLES, 8, VCN_WINDING_COUNTER_CLOCKWISE, &allocator->interface);
    vcn_shape mirrored = vcn_shape_mesh(mesh, &(vcn_transform){{{-1}, {0, 1}, {0, 0, 1}}});
    vcn_mass_properties found = {0};
    vcn_status status = VCN_ERROR_MEMORY;
    for (size_t granted = 0; status == VCN_ERROR_MEMORY; granted++) {
        require(found.volume == 0);
        counting_allocator_refuse_after(allocator, granted);
        status = vcn_shape_mass(&mirrored, 1, &found, NULL);
    }
    require(status == VCN_OK && allocator->refusal_count > 0 && fabs(found.volume - 215.0 / 6) < 1e-12);
    require(fabs(found.center[0] + (216 * 1.5 - 1.25) / 215) < 1e-12);
    vcn_mesh_destroy(mesh);
    counting_allocator_destroy(allocator);
}

static void require_refusal(vcn_shape placed, double density, vcn_status status, const char *cause) {
    vcn_mass_properties properties;
    vcn_error error;
    require(vcn_shape_mass(&placed, density, &properties, &error) == status && strstr(error.message, cause));
}

static void require_mesh_refusal(const uint32_t *indices, size_t count, vcn_winding winding,
                                 const char *cause) {
    vcn_mesh *mesh = mesh_of(NESTED, indices, count, winding, NULL);
    require_refusal(vcn_shape_mesh(mesh, NULL), 1, VCN_ERROR_GEOMETRY, cause);
    vcn_mesh_destroy(mesh);
}

TEST(what_has_no_mass_is_refused_with_the_cause) {
    require_mesh_refusal(NESTED_TRIANGLES, 3, VCN_WINDING_COUNTER_CLOCKWISE, "3 open edges");
    require_mesh_refusal(NESTED_TRIANGLES, 4, VCN_WINDING_CLOCKWISE, "inwards");
    require_mesh_refusal(NESTED_TRIANGLES, 0, VCN_WINDING_CLOCKWISE, "no volume");
    require_mesh_refusal((uint32_t[]){1, 2, 3, 3, 2, 1}, 2, VCN_WINDING_CLOCKWISE, "no volume");
    require_mesh_refusal((uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 3, 2, 1}, 4, VCN_WINDING_CLOCKWISE,
                         "at 3 edges");

    const float apart[] = {0, 0, 0, 6, 0, 0, 0, 6, 0, 0, 0, 6, 9, 1, 1, 9, 2, 1, 10, 1, 1, 9, 1, 2};
    vcn_mesh *one_inverted = mesh_of(apart, NESTED_TRIANGLES, 8, VCN_WINDING_COUNTER_CLOCKWISE, NULL);
    require_refusal(vcn_shape_mesh(one_inverted, NULL), 1, VCN_ERROR_GEOMETRY, "4 triangles");
    vcn_mesh_destroy(one_inverted);

    rng random = {1};
    shape_store store = {0};
    for (int i = 0; i < 30; i++) {
        shape cloud = make_cloud(i % 2 ? CLOUD_PLANE : CLOUD_LINE, 12, &random);
        require_refusal(vcn_shape_hull(store_hull(&store, &cloud), NULL), 1, VCN_ERROR_GEOMETRY, "no volume");
        shape_free(&cloud);
    }
    shape_store_free(&store);
    require_refusal(vcn_shape_box((float[]){1, 1, 0}, NULL), 1, VCN_ERROR_GEOMETRY, "vcn_shape_mass_2d");
    require_refusal(vcn_shape_ball(NULL, -1), 1, VCN_ERROR_GEOMETRY, "radius");
    const double densities[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(densities); i++)
        require_refusal(vcn_shape_ball(NULL, 1), densities[i], VCN_ERROR_GEOMETRY, "density");
    vcn_shape line = vcn_shape_capsule(NULL, (float[]){1, 2, 3}, 0);
    require(vcn_shape_mass(&line, 1, NULL, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_mass_2d(NULL, 1, &(vcn_mass_properties_2d){0}, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_mass_2d(&line, 1, &(vcn_mass_properties_2d){0}, NULL) == VCN_ERROR_GEOMETRY);
}

static vcni_vec farthest_in_the_plane(const convex_body *body, double angle) {
    vcni_vec normal = {cos(angle), sin(angle), 0}, best = body->corners[0];
    for (size_t i = 1; i < body->corner_count; i++)
        best = vcni_dot(body->corners[i], normal) > vcni_dot(best, normal) ? body->corners[i] : best;
    return vcni_add((vcni_vec){best.x, best.y, 0}, vcni_times(normal, body->radius));
}

// Sums the triangles of a polygon whose corners are the farthest points in many directions.
static void integrate_an_outline(uint64_t seed) {
    enum { SIDES = 5000 };
    rng random = {seed};
    shape_store store = {0};
    vcn_shape placed =
        draw_solid(&store, seed % 2 ? VCN_SHAPE_HULL : (vcn_shape_kind)(seed / 2 % 3), &random);
    convex_body body = body_of(&placed, 0);
    double area = 0, inertia = 0;
    vcni_vec first = {0, 0, 0}, from = farthest_in_the_plane(&body, 0);
    for (int n = 1; n <= SIDES; n++) {
        vcni_vec to = farthest_in_the_plane(&body, 2 * PI * (n % SIDES) / SIDES);
        double part = vcni_cross(from, to).z / 2;
        area += part;
        first = vcni_add(first, vcni_times(vcni_add(from, to), part / 3));
        inertia += part / 6 * (vcni_dot(from, from) + vcni_dot(from, to) + vcni_dot(to, to));
        from = to;
    }
    inertia -= vcni_dot(first, first) / area;
    vcn_mass_properties_2d found;
    require_ok(vcn_shape_mass_2d(&placed, 2, &found, NULL));
    require(fabs(found.area - area) < 1e-4 * area && found.mass == 2 * found.area);
    require(hypot(found.center[0] - first.x / area, found.center[1] - first.y / area) < 1e-4);
    require(fabs(found.inertia - 2 * inertia) < 2e-4 * inertia);
    shape_store_free(&store);
}

TEST(shapes_in_the_plane_agree_with_numerical_integration) {
    run_rounds(200, integrate_an_outline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_solids_agree_with_numerical_integration),
        cmocka_unit_test(a_box_weighs_the_same_as_a_hull_and_as_a_mesh),
        cmocka_unit_test(a_compound_weighs_what_its_children_do_together),
        cmocka_unit_test(the_textbook_formulas_hold_far_from_the_origin),
        cmocka_unit_test(a_cavity_is_taken_out_and_a_failed_allocation_is_reported),
        cmocka_unit_test(what_has_no_mass_is_refused_with_the_cause),
        cmocka_unit_test(shapes_in_the_plane_agree_with_numerical_integration),
    };
    return RUN_TESTS(tests);
}
