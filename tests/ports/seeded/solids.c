// The seeded run of hulls with a limit on their corners, mass properties and planes.
#include "run.h"

enum { KINDS = 7 };

static void weigh(run *pass, const vcn_shape *shape) {
    vcn_mass_properties solid;
    require_ok(vcn_shape_mass(shape, 2.5, &solid, NULL));
    hash_bytes(pass, &solid, sizeof solid);
    vcn_mass_properties_2d flat;
    if (vcn_shape_mass_2d(shape, 2.5, &flat, NULL) == VCN_OK)
        hash_bytes(pass, &flat, sizeof flat);
}

static void query_planes(run *pass, const vcn_shape *planes, const vcn_shape *shapes) {
    require_ok(vcn_shape_manifolds_batch(shapes, QUERIES, planes, QUERIES, 0.5F, pass->batch, NULL));
    vcn_manifold_lists lists = vcn_batch_manifolds(pass->batch);
    require(lists.offsets[QUERIES] > 0);
    hash_bytes(pass, lists.items, lists.offsets[QUERIES] * sizeof *lists.items);

    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.simd = pass->simd, .tasks = pass->tasks}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, planes, 2, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    places at = draw_places(pass);
    hash_batch(pass, vcn_scene_cast_ray_batch(scene, at.rays, QUERIES, NULL, 0, 2, pass->batch, NULL));
    hash_batch(pass, vcn_scene_nearest_batch(scene, at.balls, QUERIES, NULL, 0, 2, pass->batch, NULL));
    for (size_t i = 0; i < QUERIES; i++) {
        vcn_sweep sweep = {.shape = shapes[i], .skin = 0.01F};
        draw_floats(pass, sweep.motion, 3, -20, 20, false);
        vcn_contact contact;
        bool is_stopped;
        if (vcn_scene_sweep(scene, &sweep, NULL, &contact, &is_stopped) == VCN_OK && is_stopped)
            hash_bytes(pass, &contact, sizeof contact);
    }
    vcn_scene_destroy(scene);
}

void run_solids(run *pass) {
    float points[3 * 300];
    draw_floats(pass, points, COUNT_OF(points), -1, 1, false);
    vcn_hull *hull;
    require_ok(vcn_hull_create(points, 0, 300, &(vcn_hull_options){.max_corners = 16}, &hull, NULL));
    hash_mesh_data(pass, vcn_hull_get_data(hull));
    hash_bytes(pass, &(float){vcn_hull_deviation(hull)}, sizeof(float));
    vcn_mesh *mesh = draw_bumpy_sphere(pass, 2, 8, VCN_BUILDER_SAH);

    const float half[3] = {0.5F, 1, 1.5F};
    const vcn_shape kinds[KINDS] = {vcn_shape_mesh(mesh, NULL),       vcn_shape_ball(NULL, 1),
                                    vcn_shape_capsule(NULL, half, 1), vcn_shape_box(half, NULL),
                                    vcn_shape_cylinder(1, 2, NULL),   vcn_shape_cone(2, 1, NULL),
                                    vcn_shape_hull(hull, NULL)};
    static vcn_shape shapes[QUERIES], planes[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        float numbers[13];
        draw_floats(pass, numbers, COUNT_OF(numbers), -2, 2, false);
        shapes[i] = kinds[i % KINDS];
        shapes[i].radius += i % KINDS && i % 2 ? 0.25F : 0;
        shapes[i].transform = vcn_transform_make(numbers, numbers + 3, NULL);
        planes[i] = vcn_shape_plane_through(numbers + 7, numbers + 10);
        weigh(pass, &shapes[i]);
    }
    query_planes(pass, planes, shapes);
    vcn_hull_destroy(hull);
    vcn_mesh_destroy(mesh);
}
