// Characters on each kind of shape, and at sizes far from a person's.
#include "support/collision/course.h"
#include "support/test.h"

#define V(x, y, z) ((vcni_vec){x, y, z})

static const double EXACT = 2e-3;

static void add_turned(course *run, vcn_shape added) {
    added.transform = vcn_transform_combine(&run->frame, &added.transform);
    require_ok(vcn_scene_add(run->scene, &run->shape_count, &added, 1, NULL, NULL));
    run->shape_count++;
}

static void walk_between_planes(course *run) {
    if (run->material != MATERIAL_HULLS)
        return;
    add_turned(run, vcn_shape_plane(NULL));
    add_turned(run, vcn_shape_plane_through((float[]){0, 0, 0}, (float[]){-1, 4, 0}));
    add_turned(run, vcn_shape_plane_through((float[]){0, 0, 1}, (float[]){0, 0, -1}));
    put_down(run, V(-1, -5, 3));
    take_stride(run, V(0, 0, 0));
    require_feet(run, V(-1, 0, 1 - BODY_REACH), EXACT);
    travel(run, V(2, 0, 1));
    vcni_vec feet = feet_of(run);
    require(fabs(feet.x - 1) < EXACT && feet.y > 0.25 && feet.y < 0.33 &&
            run->character.report.ground.id == 1);
    travel(run, V(-2, 0, 1));
    require_feet(run, V(-1, 0, 1 - BODY_REACH), EXACT);
    require(run->airborne_count == 0);
}

TEST(it_gets_out_of_planes_and_walks_along_them) {
    on_every_course(walk_between_planes);
}

enum { COLUMNS = 12, ROWS = 8 };

// A ramp up to a terrace with a cliff behind it, and a hole in the terrace.
static void walk_on_terrain(course *run) {
    if (run->material != MATERIAL_HULLS)
        return;
    static const float profile[COLUMNS] = {0, 0, 0, 0.25F, 0.5F, 0.5F, 0.5F, 0.5F, 2.5F, 2.5F, 2.5F, 2.5F};
    float heights[ROWS * COLUMNS];
    bool holes[(ROWS - 1) * (COLUMNS - 1)];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = profile[i % COLUMNS];
    for (size_t i = 0; i < COUNT_OF(holes); i++)
        holes[i] = i / (COLUMNS - 1) >= 5;
    vcn_heightfield *field;
    require_ok(vcn_heightfield_create(&(vcn_heightfield_data){.column_count = COLUMNS,
                                                              .row_count = ROWS,
                                                              .cell_size = {0.5F, 0.5F},
                                                              .heights = heights,
                                                              .holes = holes},
                                      NULL, &field, NULL));
    add_turned(run, vcn_shape_heightfield(field, NULL));
    put_down(run, V(0.4, 0, 0.5));
    travel(run, V(4, -0.2, 1));
    vcni_vec feet = feet_of(run);
    require(feet.x > 3.18 && feet.x < 3.27 && fabs(feet.y - 0.5) < EXACT && fabs(feet.z - 1.5) < EXACT);
    require(run->airborne_count == 0 && run->character.report.ground.triangle != VCN_NO_ID);
    travel(run, V(-0.5, -3, 2));
    require(run->character.report.footing == VCN_FOOTING_AIR && feet_of(run).y < -0.3);
    require_ok(vcn_scene_remove(run->scene, NULL, 1, NULL));
    require_ok(vcn_scene_update(run->scene, NULL));
    vcn_heightfield_destroy(field);
}

TEST(it_walks_up_a_heightfield_stops_at_its_cliff_and_falls_into_its_hole) {
    on_every_course(walk_on_terrain);
}

// A deck with a step, a log across it, and walls at both ends.
static void ride_ship(course *run) {
    if (run->material != MATERIAL_HULLS)
        return;
    vcn_transform across = vcn_transform_make((float[]){-1, 0.1F, 0}, (float[]){1, 0, 0, 1}, NULL);
    const vcn_shape parts[] = {vcn_shape_from_box(&(vcn_box){{-3, -1, -2}, {3, 0, 2}}),
                               vcn_shape_from_box(&(vcn_box){{0, 0, -2}, {3, 0.2F, 2}}),
                               vcn_shape_from_box(&(vcn_box){{1, 0, -2}, {1.1F, 2, 2}}),
                               vcn_shape_from_box(&(vcn_box){{-3, 0, -2}, {-2.9F, 2, 2}}),
                               vcn_shape_cylinder(2, 0.1F, &across)};
    vcn_compound *ship;
    require_ok(vcn_compound_create(parts, COUNT_OF(parts), NULL, &ship, NULL));
    add_turned(run, vcn_shape_compound(ship, NULL));
    put_down(run, V(-1.6, 0, 0));
    travel(run, V(2.5, -0.1, 0));
    const vcn_character_report *report = &run->character.report;
    require(run->airborne_count == 0 && report->ground.triangle == 1);
    require(report->hits[report->hit_count - 1].triangle == 2);
    vcn_transform leap = vcn_transform_make((float[]){2, 0, 0}, NULL, NULL);
    leap = vcn_transform_combine(&run->frame, &leap);
    require_ok(vcn_scene_move(run->scene, NULL, &leap, 1, NULL));
    take_stride(run, V(0, 0, 0));
    require_feet(run, V(3 - BODY_REACH, 0.2, 0), EXACT);
    require_ok(vcn_scene_remove(run->scene, NULL, 1, NULL));
    require_ok(vcn_scene_update(run->scene, NULL));
    vcn_compound_destroy(ship);
}

TEST(it_walks_about_a_compound_and_rides_it) {
    on_every_course(ride_ship);
}

// Stairs up to a wall, all scaled by `size`, and mirrored in x if that is negative.
static void climb_stairs_of_size(float size, vcn_shape body, float reach) {
    const float unit = fabsf(size);
    vcn_transform scaled = vcn_transform_make(NULL, NULL, (float[]){size, unit, unit});
    vcn_shape level[] = {vcn_shape_from_box(&(vcn_box){{-9, -1, -9}, {9, 0, 9}}),
                         vcn_shape_from_box(&(vcn_box){{1, 0, -9}, {9, 0.25F, 9}}),
                         vcn_shape_from_box(&(vcn_box){{2, 0, -9}, {9, 0.5F, 9}}),
                         vcn_shape_from_box(&(vcn_box){{4, 0, -9}, {9, 3, 9}})};
    for (size_t i = 0; i < COUNT_OF(level); i++)
        level[i].transform = vcn_transform_combine(&scaled, &level[i].transform);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, level, COUNT_OF(level), NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    body.transform = scaled;
    vcn_character character = vcn_character_make(&body, (float[]){0, 0.95F * unit, 0}, NULL);
    for (int frame = 0; frame < 10; frame++)
        require_ok(vcn_character_move(&character, scene, (float[]){0.5F * size, -0.1F * unit, 0.1F * unit},
                                      NULL, NULL));
    vcni_vec end = vcni_times(vcni_vec_of(character.position), 1.0 / unit);
    if (!(vcni_length(vcni_sub(end, V(copysign(3.99 - reach, size), 1.41, 1))) < EXACT))
        fail_test("at the size %g it ends at %g %g %g", size, end.x, end.y, end.z);
    vcn_scene_destroy(scene);
}

TEST(tiny_huge_mirrored_and_flat_characters_climb_the_same_stairs) {
    static const float sizes[] = {1e-20F, -1e-6F, 1, -37, 1e16F};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        climb_stairs_of_size(sizes[i], vcn_shape_capsule(NULL, (float[]){0, 0.6F, 0}, 0.3F), 0.3F);
        climb_stairs_of_size(sizes[i], vcn_shape_capsule(NULL, (float[]){0, 0.9F, 0}, 0), 0);
        climb_stairs_of_size(sizes[i], vcn_shape_ball(NULL, 0.9F), 0.9F);
        climb_stairs_of_size(sizes[i], vcn_shape_box((float[]){0.3F, 0.9F, 0}, NULL), 0.3F);
        climb_stairs_of_size(sizes[i], vcn_shape_cone(0.9F, 0.3F, NULL), 0.3F);
    }
}

// The rock is low enough for a step, but the rim of a disc keeps the character from its top.
TEST(a_long_move_ends_at_the_foot_of_a_rock_that_it_keeps_slipping_from) {
    const vcn_transform disc_place = {{{-0.378991127F, 0.571405947F, 0.449479163F, 0.106183901F},
                                       {0.274433821F, 0.895992815F, -0.126596749F, 0.616037369F},
                                       {-0.204818204F, 0.143214524F, -1.00133204F, -0.463875622F}}};
    const vcn_transform rock_place = {{{-0.904551387F, 1.0854094F, -0.330570877F, -0.785597503F},
                                       {0.459804416F, -0.0358312875F, -1.37582707F, -0.160301909F},
                                       {-1.0372901F, -0.962396204F, -0.321600497F, -1.6062752F}}};
    vcn_shape shapes[] = {vcn_shape_plane(NULL), vcn_shape_cone(0, 0.583248F, &disc_place),
                          vcn_shape_box((float[]){0.392363F, 0.182329F, 0.177623F}, &rock_place)};
    shapes[2].radius = 0.25F;
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, COUNT_OF(shapes), NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_transform raised = vcn_transform_make((float[]){0, 0.5F, 0}, NULL, NULL);
    vcn_shape body = vcn_shape_cylinder(0.5F, 0.25F, &raised);
    vcn_character hero = vcn_character_make(&body, (float[]){0.43F, 0, -1.3F}, NULL);
    for (int move = 0; move < 4; move++) {
        require_ok(vcn_character_move(&hero, scene, (float[]){-444, -0.02F, 228}, NULL, NULL));
        require(vcni_length(vcni_sub(vcni_vec_of(hero.position), V(0.428, hero.skin, -1.3))) < EXACT);
        require(hero.report.footing == VCN_FOOTING_GROUND && hero.report.ground.id == 0);
    }
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gets_out_of_planes_and_walks_along_them),
        cmocka_unit_test(it_walks_up_a_heightfield_stops_at_its_cliff_and_falls_into_its_hole),
        cmocka_unit_test(it_walks_about_a_compound_and_rides_it),
        cmocka_unit_test(tiny_huge_mirrored_and_flat_characters_climb_the_same_stairs),
        cmocka_unit_test(a_long_move_ends_at_the_foot_of_a_rock_that_it_keeps_slipping_from),
    };
    return RUN_TESTS(tests);
}
