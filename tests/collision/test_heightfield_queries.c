// Every query gives for a heightfield the bytes that it gives for the mesh of the same triangles, whose own
// tests hold it to brute force.
#include <string.h>

#include "support/collision/manifold_check.h"
#include "support/collision/terrain.h"
#include "support/test.h"

enum { MAX_HITS = 24, MAX_PAIRS = 4096 };

typedef struct trial {
    rng random;
    terrain land;
    double scale;
    vcn_shape twins[2]; // The heightfield, then the mesh.
    vcn_scene *scenes[2];
    shape_store store;
} trial;

static size_t met_count; // Of the answers that found something.

static void scale_transform(vcn_transform *transform, double scale, int first_column) {
    for (int row = 0; row < 3; row++)
        for (int column = first_column; column < 4; column++)
            transform->rows[row][column] = (float)(transform->rows[row][column] * scale);
}

static trial begin_trial(uint64_t seed) {
    trial made = {.random = {seed}};
    rng *random = &made.random;
    made.scale = (const double[]){1, 1, 1, 0.37, 1e-12, 1e12}[random_below(random, 6)];
    size_t sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] = 2 + random_below(random, random_one_in(random, 4) ? 70 : 20);
    if (random_one_in(random, 10)) {
        size_t along = random_below(random, 2);
        sides[along] = 600;
        sides[!along] = 3;
    }
    vcn_simd simd = (vcn_simd)(seed % (VCN_SIMD_AVX512 + 1));
    made.land = draw_terrain(sides[0], sides[1], made.scale, simd, random);
    for (size_t edits = random_below(random, 8); edits > 0; edits--)
        edit_terrain(&made.land, random);
    mesh_terrain(&made.land);
    vcn_transform transform = draw_transform(random_below(random, TRANSFORM_KIND_COUNT), 3, random);
    scale_transform(&transform, made.scale, 3);
    const vcn_transform *placing = random_one_in(random, 3) ? NULL : &transform;
    made.twins[0] = vcn_shape_heightfield(made.land.field, placing);
    made.twins[1] = vcn_shape_mesh(made.land.mesh, placing);
    for (int i = 0; i < 2; i++) {
        vcn_scene_options options = {
            .margin = (float)(0.05 * made.scale), .simd = simd, .keeps_manifolds = true};
        require_ok(vcn_scene_create(&options, &made.scenes[i], NULL));
        require_ok(vcn_scene_add(made.scenes[i], NULL, &made.twins[i], 1, NULL, NULL));
        require_ok(vcn_scene_update(made.scenes[i], NULL));
    }
    return made;
}

static void end_trial(trial *done) {
    for (int i = 0; i < 2; i++)
        vcn_scene_destroy(done->scenes[i]);
    terrain_free(&done->land);
    shape_store_free(&done->store);
}

// Within `reach` cells of a sample, in the world.
static void draw_point(trial *at, double reach, float point[3]) {
    size_t column = random_below(&at->random, at->land.columns),
           row = random_below(&at->random, at->land.rows);
    sample_position(&at->land, column, row, point);
    for (int axis = 0; axis < 3; axis++)
        point[axis] += (float)(random_between(&at->random, -reach, reach) * at->scale);
    double placed[3];
    place_point(&at->twins[0].transform, point, placed);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (float)placed[axis];
}

static vcn_shape bring_near(trial *at, vcn_shape solid) {
    double size = (const double[]){0.3, 1, 1, 5}[random_below(&at->random, 4)];
    scale_transform(&solid.transform, size * at->scale, 0);
    float point[3];
    draw_point(at, size, point);
    for (int axis = 0; axis < 3; axis++)
        solid.transform.rows[axis][3] = point[axis];
    return solid;
}

static vcn_shape draw_solid(trial *at) {
    rng *random = &at->random;
    transform_kind placing = random_below(random, TRANSFORM_KIND_COUNT);
    if (random_one_in(random, 6)) {
        vcn_transform turn = draw_transform(placing, 0, random);
        return bring_near(
            at, (random_one_in(random, 2) ? vcn_shape_cylinder : vcn_shape_cone)(0.5F, 0.8F, &turn));
    }
    if (!random_one_in(random, 3))
        return bring_near(at, draw_convex(&at->store, placing, 0, random));
    // Lying flat, which takes the shortcuts.
    return bring_near(at, vcn_shape_box((float[]){1, 0.5F, 0.7F}, NULL));
}

// Turns a triangle of the mesh into the heightfield's.
static void renumber(const trial *at, uint32_t *triangle) {
    met_count += *triangle != VCN_NO_ID;
    if (*triangle != VCN_NO_ID)
        *triangle = at->land.numbers[*triangle];
}

static void compare_distances(const trial *at, const vcn_shape *other, float max_distance, int side) {
    vcn_separation found[2] = {0};
    bool overlaps[2];
    for (int i = 0; i < 2; i++) {
        const vcn_shape *a = side ? other : &at->twins[i], *b = side ? &at->twins[i] : other;
        require_ok(vcn_shape_distance(a, b, max_distance, &found[i]));
        require_ok(vcn_shape_overlap(a, b, &overlaps[i]));
    }
    renumber(at, &found[1].triangles[side]);
    require(overlaps[0] == overlaps[1] && same_bytes(&found[0], &found[1], sizeof *found));
}

// Features are named after triangles, so they agree only where the numbers do.
static void compare_manifolds(const trial *at, manifold_list lists[2], int side) {
    bool has_holes = vcn_heightfield_get_info(at->land.field).hole_count > 0;
    for (size_t i = 0; i < lists[1].count; i++) {
        renumber(at, &lists[1].items[i].triangles[side]);
        for (int point = 0; has_holes && i < lists[0].count && point < 4; point++)
            lists[1].items[i].points[point].feature = lists[0].items[i].points[point].feature;
    }
    require(are_same_manifolds(&lists[0], lists[1].items, lists[1].count));
}

static void compare_contacts(const trial *at, const vcn_shape *solid, float margin,
                             const vcn_filter *filter) {
    vcn_contact contacts[2][MAX_HITS];
    size_t counts[2];
    for (int i = 0; i < 2; i++)
        require_ok(
            vcn_shape_contacts(solid, &at->twins[i], margin, filter, contacts[i], MAX_HITS, &counts[i]));
    for (size_t i = 0; i < counts[1]; i++)
        renumber(at, &contacts[1][i].triangle);
    require(counts[0] == counts[1] && same_bytes(contacts[0], contacts[1], counts[0] * sizeof **contacts));
}

static void compare_sweeps(trial *at, const vcn_shape *solid, const vcn_filter *filter) {
    vcn_sweep sweep = {.shape = *solid, .skin = (float)(0.01 * at->scale)};
    draw_point(at, 2, sweep.motion);
    for (int axis = 0; axis < 3; axis++)
        sweep.motion[axis] -= solid->transform.rows[axis][3];
    vcn_contact contacts[2] = {0};
    bool is_stopped[2];
    for (int i = 0; i < 2; i++)
        require_ok(vcn_scene_sweep(at->scenes[i], &sweep, filter, &contacts[i], &is_stopped[i]));
    if (is_stopped[1])
        renumber(at, &contacts[1].triangle);
    require(is_stopped[0] == is_stopped[1] && same_bytes(&contacts[0], &contacts[1], sizeof *contacts));
}

static vcn_filter draw_filter(rng *random) {
    return (vcn_filter){.skip_side = random_one_in(random, 4) ? VCN_SIDE_BACK : VCN_SIDE_NONE};
}

static void play_solids(uint64_t seed) {
    trial at = begin_trial(seed);
    vcn_box bounds[2];
    for (int i = 0; i < 2; i++)
        require_ok(vcn_shape_bounds(&at.twins[i], &bounds[i]));
    require(same_bytes(&bounds[0], &bounds[1], sizeof *bounds));
    for (int step = 0; step < 16; step++) {
        set_context(CONTEXT_STEP, "solid %d", step);
        vcn_shape solid = draw_solid(&at);
        float margin = (float)(0.1 * at.scale * (step % 3));
        vcn_filter filter = draw_filter(&at.random);
        compare_distances(&at, &solid, step % 4 ? INFINITY : margin, step % 2);
        compare_contacts(&at, &solid, margin, &filter);
        compare_sweeps(&at, &solid, &filter);
        manifold_list lists[2];
        for (int i = 0; i < 2; i++)
            lists[i] = step % 2 ? manifolds_of(&solid, &at.twins[i], margin)
                                : manifolds_of(&at.twins[i], &solid, margin);
        compare_manifolds(&at, lists, step % 2);
        if (step == 0)
            require_same_in_scenes(&at.twins[0], &solid, margin, &lists[0]);
    }
    end_trial(&at);
}

TEST(convex_shapes_meet_it_as_they_meet_its_mesh) {
    met_count = 0;
    run_rounds(140, play_solids);
    require(met_count > scaled_down(140) * 16);
}

static void compare_hits(const trial *at, vcn_surface_hit hits[2][MAX_HITS], const size_t counts[2]) {
    for (size_t i = 0; i < counts[1]; i++)
        renumber(at, &hits[1][i].triangle);
    require(counts[0] == counts[1] && same_bytes(hits[0], hits[1], counts[0] * sizeof **hits));
}

static void play_rays(uint64_t seed) {
    trial at = begin_trial(seed);
    for (int step = 0; step < 60; step++) {
        set_context(CONTEXT_STEP, "ray %d", step);
        vcn_ray ray = {.max_t = step % 5 ? INFINITY : 1};
        draw_point(&at, step % 7 ? 5 : 0, ray.origin);
        draw_point(&at, step % 3 ? 1 : 0, ray.direction);
        for (int axis = 0; axis < 3; axis++)
            ray.direction[axis] -= ray.origin[axis];
        vcn_ball reach = {{ray.origin[0], ray.origin[1], ray.origin[2]},
                          step % 4 ? INFINITY : (float)at.scale};
        vcn_filter filter = draw_filter(&at.random);
        vcn_surface_hit hits[2][MAX_HITS];
        size_t counts[2];
        for (int i = 0; i < 2; i++)
            require_ok(vcn_scene_cast_ray(at.scenes[i], &ray, &filter, hits[i], step % 2 ? MAX_HITS : 1,
                                          &counts[i]));
        compare_hits(&at, hits, counts);
        bool is_blocked;
        require_ok(vcn_scene_blocks_ray(at.scenes[0], &ray, &filter, &is_blocked));
        require(is_blocked == (counts[0] > 0));
        for (int i = 0; i < 2; i++)
            require_ok(vcn_scene_nearest(at.scenes[i], &reach, &filter, hits[i], 1, &counts[i]));
        compare_hits(&at, hits, counts);
    }
    end_trial(&at);
}

TEST(rays_and_closest_points_are_those_of_its_mesh) {
    met_count = 0;
    run_rounds(140, play_rays);
    require(met_count > scaled_down(140) * 30);
}

// From so far above that no slope faces away, at the corners and at the middles of the edges.
static void play_seam_rays(uint64_t seed) {
    trial at = begin_trial(seed);
    size_t cell_count = (at.land.columns - 1) * (at.land.rows - 1);
    memset(at.land.holes, 0, cell_count * sizeof(bool));
    require_ok(vcn_heightfield_set_holes(at.land.field, NULL, at.land.holes, 0, NULL));
    require_ok(vcn_scene_refresh_heightfield(at.scenes[0], 0, NULL, NULL));
    require_ok(vcn_scene_flush(at.scenes[0], NULL));
    for (int step = 0; step < 100 && at.land.columns > 3 && at.land.rows > 3; step++) {
        size_t column = 1 + random_below(&at.random, at.land.columns - 3);
        size_t row = 1 + random_below(&at.random, at.land.rows - 3);
        float ends[2][3], aim[3], eye[3];
        sample_position(&at.land, column, row, ends[0]);
        sample_position(&at.land, column + step % 2, row + step / 2 % 2, ends[1]);
        for (int axis = 0; axis < 3; axis++) {
            aim[axis] = (ends[0][axis] + ends[1][axis]) / 2;
            double lean = step % 3 ? random_between(&at.random, -0.2, 0.2) : 0;
            eye[axis] = (float)(aim[axis] + at.scale * (axis == 1 ? 20 : lean));
        }
        double from[3], to[3];
        place_point(&at.twins[0].transform, eye, from);
        place_point(&at.twins[0].transform, aim, to);
        vcn_ray ray = {.max_t = INFINITY};
        for (int axis = 0; axis < 3; axis++) {
            ray.origin[axis] = (float)from[axis];
            ray.direction[axis] = (float)(to[axis] - from[axis]);
        }
        vcn_surface_hit hits[MAX_HITS];
        size_t count;
        require_ok(vcn_scene_cast_ray(at.scenes[0], &ray, NULL, hits, MAX_HITS, &count));
        require(count == 1 && hits[0].side == VCN_SIDE_FRONT && fabsf(hits[0].distance - 1) < 1e-3F);
    }
    end_trial(&at);
}

TEST(a_ray_through_a_seam_or_a_sample_hits_exactly_once) {
    run_rounds(140, play_seam_rays);
}

static void compare_intersections(const trial *at, const vcn_shape *other) {
    static vcn_triangle_pair pairs[2][MAX_PAIRS];
    size_t counts[2];
    vcn_status status = vcn_shape_intersections(&at->twins[0], other, pairs[0], MAX_PAIRS, &counts[0]);
    require(status == vcn_shape_intersections(&at->twins[1], other, pairs[1], MAX_PAIRS, &counts[1]));
    require(counts[0] == counts[1] && (status == VCN_OK || status == VCN_ERROR_BUFFER));
    for (size_t i = 0; status == VCN_OK && i < counts[1]; i++)
        renumber(at, &pairs[1][i].a);
    require(status != VCN_OK || same_bytes(pairs[0], pairs[1], counts[0] * sizeof **pairs));
}

static void play_surfaces(uint64_t seed) {
    trial at = begin_trial(seed);
    terrain patch = draw_terrain(5, 7, 0.4, VCN_SIMD_BEST, &at.random);
    for (int step = 0; step < 4; step++) {
        set_context(CONTEXT_STEP, "surface %d", step);
        transform_kind placing = random_below(&at.random, TRANSFORM_KIND_COUNT);
        vcn_shape other = draw_placed(&at.store, VCN_SHAPE_MESH, placing, 0, &at.random);
        other = bring_near(&at, step < 2 ? other : vcn_shape_heightfield(patch.field, &other.transform));
        compare_distances(&at, &other, INFINITY, step % 2);
        compare_intersections(&at, &other);
        size_t counts[2];
        for (int i = 0; i < 2; i++)
            require_ok(vcn_scene_overlap(at.scenes[i], &other, NULL, &(uint32_t){0}, 1, &counts[i]));
        require(counts[0] == counts[1]);
    }
    size_t count;
    vcn_shape level = vcn_shape_heightfield(patch.field, NULL);
    require(vcn_shape_self_intersections(&level, NULL, 0, &count) == VCN_OK && count == 0);
    terrain_free(&patch);
    end_trial(&at);
}

TEST(meshes_and_heightfields_meet_it_as_they_meet_its_mesh) {
    met_count = 0;
    run_rounds(140, play_surfaces);
    require(met_count > scaled_down(140) * 4);
}

static void play_other_forms(uint64_t seed) {
    trial at = begin_trial(seed);
    const vcn_shape children[2] = {vcn_shape_box((float[]){1, 0.2F, 0.5F}, NULL),
                                   vcn_shape_ball((float[]){0, 0.6F, 0}, 0.5F)};
    vcn_compound *compound;
    require_ok(vcn_compound_create(children, 2, NULL, &compound, NULL));
    for (int step = 0; step < 4; step++) {
        set_context(CONTEXT_STEP, "shape %d", step);
        vcn_transform turn = draw_transform(TRANSFORM_RIGID, 0, &at.random);
        vcn_shape other =
            bring_near(&at, step < 2 ? vcn_shape_compound(compound, &turn) : vcn_shape_plane(&turn));
        compare_distances(&at, &other, INFINITY, step % 2);
        manifold_list lists[2];
        for (int i = 0; i < 2; i++)
            require_ok(vcn_shape_manifolds(&other, &at.twins[i], 0, NULL, lists[i].items, VCN_MAX_MANIFOLDS,
                                           &lists[i].count, NULL));
        compare_manifolds(&at, lists, 1);
    }
    vcn_compound_destroy(compound);
    end_trial(&at);
}

TEST(compounds_and_planes_meet_it_as_they_meet_its_mesh) {
    met_count = 0;
    run_rounds(100, play_other_forms);
    require(met_count > scaled_down(100) * 4);
}

static void require_way_out(const trial *at, vcn_shape sunk, const vcn_proximity *way) {
    shift_shape(&sunk, vcni_times(vcni_vec_of(way->normal), -way->distance));
    vcn_proximity after;
    require_ok(vcn_shape_signed_distance(&sunk, &at->twins[1], INFINITY, &after));
    require(fabsf(after.distance) <= 2e-3 * at->scale);
}

// The two trees meet the triangles in different orders, so an overlap may get another way out.
static void play_robot_queries(uint64_t seed) {
    trial at = begin_trial(seed);
    for (int step = 0; step < 4; step++) {
        set_context(CONTEXT_STEP, "shape %d", step);
        vcn_motion motion = {.turn = {0.5F, 1, 0}, .shift = {0, (float)(-2 * at.scale), 0}};
        motion.shape =
            step ? draw_solid(&at)
                 : bring_near(&at, draw_placed(&at.store, VCN_SHAPE_MESH, TRANSFORM_RIGID, 0, &at.random));
        vcn_proximity found[2];
        vcn_impact impacts[2];
        for (int i = 0; i < 2; i++) {
            require_ok(vcn_shape_signed_distance(&motion.shape, &at.twins[i], INFINITY, &found[i]));
            require_ok(
                vcn_scene_time_of_impact(at.scenes[i], &motion, (float)(0.01 * at.scale), NULL, &impacts[i]));
        }
        require(fabsf(fmaxf(found[0].distance, 0) - fmaxf(found[1].distance, 0)) <= 1e-3 * at.scale);
        if (found[0].distance < 0)
            require_way_out(&at, motion.shape, &found[0]);
        require(impacts[0].state == impacts[1].state && fabsf(impacts[0].t - impacts[1].t) <= 1e-2F);
        met_count += impacts[0].state == VCN_IMPACT_HIT;
    }
    end_trial(&at);
}

TEST(signed_distances_and_times_of_impact_are_those_of_its_mesh) {
    met_count = 0;
    run_rounds(60, play_robot_queries);
    require(met_count > scaled_down(60) / 8);
}

static void play_walk(uint64_t seed) {
    trial at = begin_trial(seed);
    float scale = (float)at.scale, start[3];
    draw_point(&at, 0, start);
    start[1] += scale;
    vcn_shape capsule = vcn_shape_capsule(NULL, (float[]){0, 0.5F * scale, 0}, 0.3F * scale);
    vcn_character walkers[2] = {vcn_character_make(&capsule, start, NULL),
                                vcn_character_make(&capsule, start, NULL)};
    for (int step = 0; step < 10; step++) {
        float motion[3] = {0, -0.3F * scale, 0};
        motion[0] = (float)random_between(&at.random, -0.5, 0.5) * scale;
        motion[2] = (float)random_between(&at.random, -0.5, 0.5) * scale;
        for (int i = 0; i < 2; i++)
            require_ok(vcn_character_move(&walkers[i], at.scenes[i], motion, NULL, NULL));
        require(same_bytes(walkers[0].position, walkers[1].position, sizeof start));
        met_count += walkers[0].report.footing == VCN_FOOTING_GROUND;
    }
    end_trial(&at);
}

TEST(a_character_walks_on_it_as_on_its_mesh) {
    met_count = 0;
    run_rounds(60, play_walk);
    require(met_count > scaled_down(60));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_shapes_meet_it_as_they_meet_its_mesh),
        cmocka_unit_test(rays_and_closest_points_are_those_of_its_mesh),
        cmocka_unit_test(a_ray_through_a_seam_or_a_sample_hits_exactly_once),
        cmocka_unit_test(compounds_and_planes_meet_it_as_they_meet_its_mesh),
        cmocka_unit_test(signed_distances_and_times_of_impact_are_those_of_its_mesh),
        cmocka_unit_test(a_character_walks_on_it_as_on_its_mesh),
        cmocka_unit_test(meshes_and_heightfields_meet_it_as_they_meet_its_mesh),
    };
    return RUN_TESTS(tests);
}
