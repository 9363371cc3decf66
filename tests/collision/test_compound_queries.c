// Queries on compounds must give what their children give as separate shapes.
#include <math.h>
#include <string.h>

#include "support/collision/compound_sample.h"

enum { ID = 7, MOST = 400 };

static float scale_of(const vcn_transform *frame) {
    return frame->rows[0][0];
}

static void draw_point(const vcn_transform *frame, bool is_direction, float point[3], rng *random) {
    bool is_on_lattice = random_one_in(random, 3);
    for (int axis = 0; axis < 3; axis++) {
        double value = random_between(random, -4, 4);
        point[axis] = (float)(is_on_lattice ? round(value) / 2 : value) * scale_of(frame) +
                      (is_direction ? 0 : frame->rows[axis][3]);
    }
}

static vcn_separation nearest_children(const compound_sample *a, const compound_sample *b, float most) {
    vcn_separation best = {.distance = INFINITY, .triangles = {VCN_NO_ID, VCN_NO_ID}};
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < b->count; j++) {
            vcn_separation found;
            require_ok(vcn_shape_distance(&a->children[i], &b->children[j], most, &found));
            if (found.distance == INFINITY)
                continue;
            found.triangles[0] = part_in(a, i, found.triangles[0]);
            found.triangles[1] = part_in(b, j, found.triangles[1]);
            if (found.distance < best.distance ||
                (found.distance == best.distance && found.triangles[0] < best.triangles[0]))
                best = found;
        }
    }
    return best;
}

static void compare_distances(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_transform frame = draw_frame(&random);
    compound_sample samples[2] = {draw_compound(&store, 12, seed % 2, &frame, &random)};
    samples[1] = seed % 3 ? draw_compound(&store, 10, seed % 4 == 1, &frame, &random)
                          : draw_plain_sample(&store, true, &frame, &random);
    float most = random_one_in(&random, 2) ? INFINITY : scale_of(&frame) / 2;
    for (int first = 0; first < 2; first++) {
        const compound_sample *a = &samples[first], *b = &samples[!first];
        vcn_separation found, expected = nearest_children(a, b, most);
        bool overlaps;
        require_ok(vcn_shape_distance(&a->whole, &b->whole, most, &found));
        require_ok(vcn_shape_overlap(&a->whole, &b->whole, &overlaps));
        require(same_bytes(&found, &expected, sizeof found) && overlaps == (expected.distance == 0));
    }
    compound_sample_free(&samples[0]);
    compound_sample_free(&samples[1]);
    shape_store_free(&store);
}

TEST(distances_are_those_of_the_nearest_children) {
    run_rounds(300, compare_distances);
}

// The compound in one scene, and its children under their numbers in another.
typedef struct twins {
    rng random;
    shape_store store;
    vcn_transform frame;
    compound_sample sample;
    vcn_scene *whole, *parts;
} twins;

static void create_twins(twins *both, uint64_t seed) {
    *both = (twins){.random = {seed}};
    both->frame = draw_frame(&both->random);
    both->sample = draw_compound(&both->store, SAMPLE_CHILDREN, seed % 2, &both->frame, &both->random);
    require_ok(vcn_scene_create(&(vcn_scene_options){.simd = (vcn_simd)(seed % 5)}, &both->whole, NULL));
    require_ok(vcn_scene_create(NULL, &both->parts, NULL));
    require_ok(vcn_scene_add(both->whole, &(uint32_t){ID}, &both->sample.whole, 1, NULL, NULL));
    require_ok(vcn_scene_add(both->parts, NULL, both->sample.children, both->sample.count, NULL, NULL));
    require_ok(vcn_scene_flush(both->whole, NULL));
    require_ok(vcn_scene_flush(both->parts, NULL));
}

static void destroy_twins(twins *both) {
    vcn_scene_destroy(both->whole);
    vcn_scene_destroy(both->parts);
    compound_sample_free(&both->sample);
    shape_store_free(&both->store);
}

// Takes the id and triangle of a result on a child to those on the compound.
static void rename_result(const twins *both, uint32_t *id, uint32_t *triangle) {
    *triangle = part_in(&both->sample, *id, *triangle);
    *id = ID;
}

static bool has_even_part(void *context, size_t query, const vcn_surface_hit *hit) {
    (void)query;
    const compound_sample *sample = context;
    return (sample ? part_in(sample, hit->id, hit->triangle) : hit->triangle) % 2 == 0;
}

static void require_same_hits(const twins *both, const vcn_surface_hit *hits, size_t count,
                              vcn_surface_hit *expected, size_t expected_count) {
    require(count == expected_count);
    for (size_t i = 0; i < count; i++) {
        rename_result(both, &expected[i].id, &expected[i].triangle);
        // No hit lies before the box of its shape, which may move it by a rounding.
        require(fabsf(hits[i].distance - expected[i].distance) <= 0x1p-20F * expected[i].distance);
        expected[i].distance = hits[i].distance;
    }
    require(same_bytes(hits, expected, count * sizeof *hits));
}

static void compare_rays_and_points(uint64_t seed) {
    twins both;
    create_twins(&both, seed);
    for (int query = 0; query < 40; query++) {
        set_context(CONTEXT_QUERY, "query %d", query);
        vcn_ray ray = {.min_t = query % 5 ? 0 : 0.25F, .max_t = query % 3 ? INFINITY : 1};
        draw_point(&both.frame, false, ray.origin, &both.random);
        draw_point(&both.frame, true, ray.direction, &both.random);
        vcn_filter filter = {.skip_side = query % 7 ? VCN_SIDE_NONE : VCN_SIDE_BACK,
                             .accept_hit = query % 4 == 3 ? has_even_part : NULL};
        vcn_filter of_parts = filter;
        of_parts.context = &both.sample;
        vcn_surface_hit hits[20], expected[20];
        size_t most = query % 8 < 5 ? 1 : COUNT_OF(hits), count, expected_count;
        bool is_blocked;
        require_ok(vcn_scene_cast_ray(both.whole, &ray, &filter, hits, most, &count));
        require_ok(vcn_scene_cast_ray(both.parts, &ray, &of_parts, expected, most, &expected_count));
        require_same_hits(&both, hits, count, expected, expected_count);
        require_ok(vcn_scene_blocks_ray(both.whole, &ray, &filter, &is_blocked));
        require(is_blocked == (count > 0));

        vcn_ball reach = {.radius = query % 2 ? INFINITY : scale_of(&both.frame)};
        memcpy(reach.center, ray.origin, sizeof reach.center);
        require_ok(vcn_scene_nearest(both.whole, &reach, &filter, hits, most, &count));
        require_ok(vcn_scene_nearest(both.parts, &reach, &of_parts, expected, 1, &expected_count));
        require_same_hits(&both, hits, count, expected, expected_count);
    }
    destroy_twins(&both);
}

TEST(rays_and_closest_points_name_their_children) {
    run_rounds(150, compare_rays_and_points);
}

static void require_bounds_hold_children(const compound_sample *sample) {
    vcn_box bounds;
    require_ok(vcn_shape_bounds(&sample->whole, &bounds));
    for (int side = 0; side < 6; side++) {
        // A slab that starts just beyond one side, by more than its own rounding.
        int axis = side % 3;
        vcn_box slab = bounds;
        float width = bounds.max[axis] - bounds.min[axis],
              edge = side < 3 ? bounds.min[axis] : bounds.max[axis];
        float step = 0x1p-20F * (fabsf(edge) + width);
        slab.min[axis] = side < 3 ? edge - step - width : edge + step;
        slab.max[axis] = side < 3 ? edge - step : edge + step + width;
        vcn_shape beyond = vcn_shape_from_box(&slab);
        for (size_t i = 0; i < sample->count && step > 0; i++) {
            bool overlaps;
            require_ok(vcn_shape_overlap(&beyond, &sample->children[i], &overlaps));
            require(!overlaps);
        }
    }
}

static void compare_contacts(const twins *both, const vcn_shape *mover, float margin, size_t most) {
    vcn_contact found[MOST], expected[MOST];
    size_t count, expected_count;
    require_ok(vcn_scene_contacts(both->parts, mover, margin, NULL, expected, most, &expected_count));
    for (size_t i = 0; i < expected_count; i++)
        rename_result(both, &expected[i].id, &expected[i].triangle);
    require_ok(vcn_scene_contacts(both->whole, mover, margin, NULL, found, most, &count));
    require(count == expected_count && same_bytes(found, expected, count * sizeof *found));
    require_ok(vcn_shape_contacts(mover, &both->sample.whole, margin, NULL, found, most, &count));
    for (size_t i = 0; i < count; i++)
        found[i].id += ID;
    require(count == expected_count && same_bytes(found, expected, count * sizeof *found));
}

static void compare_sweeps(const twins *both, const vcn_sweep *sweep) {
    vcn_contact found = {0}, alone = {0}, expected = {0};
    bool are_stopped[3];
    require_ok(vcn_scene_sweep(both->parts, sweep, NULL, &expected, &are_stopped[0]));
    require_ok(vcn_scene_sweep(both->whole, sweep, NULL, &found, &are_stopped[1]));
    require_ok(vcn_shape_sweep(sweep, &both->sample.whole, NULL, &alone, &are_stopped[2]));
    require(are_stopped[0] == are_stopped[1] && are_stopped[0] == are_stopped[2]);
    if (!are_stopped[0])
        return;
    rename_result(both, &expected.id, &expected.triangle);
    alone.id += ID;
    require(same_bytes(&found, &expected, sizeof found) && same_bytes(&alone, &expected, sizeof alone));
}

static void compare_convex_queries(uint64_t seed) {
    twins both;
    create_twins(&both, seed);
    require_bounds_hold_children(&both.sample);
    float scale = scale_of(&both.frame);
    for (int query = 0; query < 6; query++) {
        set_context(CONTEXT_QUERY, "query %d", query);
        vcn_sweep sweep = {.shape = draw_plain_sample(&both.store, false, &both.frame, &both.random).whole,
                           .skin = query % 2 ? scale / 64 : 0};
        compare_contacts(&both, &sweep.shape, sweep.skin, query % 3 ? MOST : 3);
        uint32_t ids[SAMPLE_CHILDREN];
        size_t count, expected_count;
        require_ok(vcn_scene_overlap(both.parts, &sweep.shape, NULL, ids, COUNT_OF(ids), &expected_count));
        require_ok(vcn_scene_overlap(both.whole, &sweep.shape, NULL, ids, COUNT_OF(ids), &count));
        require(count == (expected_count > 0));
        draw_point(&both.frame, true, sweep.motion, &both.random);
        for (int axis = 0; axis < 3; axis++) {
            sweep.shape.transform.rows[axis][3] -= sweep.motion[axis];
            sweep.motion[axis] *= 2;
        }
        compare_sweeps(&both, &sweep);
    }
    destroy_twins(&both);
}

TEST(contacts_and_sweeps_meet_the_children_as_those_of_a_scene) {
    run_rounds(100, compare_convex_queries);
}

static bool is_among(const vcn_contact *contact, const vcn_contact *contacts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (same_bytes(contact, &contacts[i], sizeof *contact))
            return true;
    return false;
}

static void require_contacts_of_children(const vcn_scene *scene, const compound_sample *mover, float margin) {
    static vcn_contact found[8 * MOST], own[MOST], deepest[5];
    size_t count, own_count, total = 0;
    require_ok(vcn_scene_contacts(scene, &mover->whole, margin, NULL, found, COUNT_OF(found), &count));
    for (size_t child = 0; child < mover->count; child++, total += own_count) {
        require_ok(vcn_scene_contacts(scene, &mover->children[child], margin, NULL, own, MOST, &own_count));
        for (size_t i = 0; i < own_count; i++)
            require(is_among(&own[i], found, count));
    }
    require(count == total);
    require_ok(vcn_scene_contacts(scene, &mover->whole, margin, NULL, deepest, COUNT_OF(deepest), &count));
    require(count == (total < 5 ? total : 5) && same_bytes(deepest, found, count * sizeof *found));
}

static void require_first_stop_of_children(const vcn_scene *scene, const compound_sample *mover,
                                           vcn_sweep sweep) {
    vcn_contact found, own;
    bool is_stopped, is_own_stopped, is_matched = false;
    require_ok(vcn_scene_sweep(scene, &sweep, NULL, &found, &is_stopped));
    for (size_t child = 0; child < mover->count; child++) {
        sweep.shape = mover->children[child];
        require_ok(vcn_scene_sweep(scene, &sweep, NULL, &own, &is_own_stopped));
        require(!is_own_stopped || (is_stopped && found.t <= own.t && found.depth >= own.depth));
        is_matched |= is_own_stopped && same_bytes(&found, &own, sizeof own);
    }
    require(is_matched == is_stopped);
}

static void move_compound(uint64_t seed) {
    twins both;
    create_twins(&both, seed);
    compound_sample mover = draw_compound(&both.store, 6, false, &both.frame, &both.random);
    vcn_sweep sweep = {.shape = mover.whole, .skin = seed % 3 ? scale_of(&both.frame) / 64 : 0};
    draw_point(&both.frame, true, sweep.motion, &both.random);
    require_contacts_of_children(both.whole, &mover, sweep.skin);
    require_first_stop_of_children(both.whole, &mover, sweep);
    compound_sample_free(&mover);
    destroy_twins(&both);
}

TEST(a_moving_compound_is_all_its_children) {
    run_rounds(80, move_compound);
}

enum { SIDE = 30, TILES = SIDE * SIDE };

// Far more than are taken as one surface. In the scene, the middle compound begins within such a group.
TEST(each_of_very_many_children_gives_its_contacts_once) {
    static vcn_shape tiles[TILES];
    static vcn_contact contacts[3 * TILES];
    for (int i = 0; i < TILES; i++) {
        int place = i * 7 % TILES, row = place / SIDE;
        tiles[i] = vcn_shape_ball((float[]){(float)(place % SIDE), 0, (float)row}, 0.125F);
    }
    vcn_compound *compounds[2];
    require_ok(vcn_compound_create(tiles, 50, NULL, &compounds[0], NULL));
    require_ok(vcn_compound_create(tiles, TILES, NULL, &compounds[1], NULL));
    vcn_shape targets[3];
    for (int i = 0; i < 3; i++) {
        vcn_transform place = vcn_transform_make((float[]){0.3F * (float)i, 0, 0}, NULL, NULL);
        targets[i] = vcn_shape_compound(compounds[i > 0], &place);
    }
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, targets, 3, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_shape lid = vcn_shape_from_box(&(vcn_box){{-1, 0.1F, -1}, {SIDE + 1, 1, SIDE}});
    size_t count;
    require_ok(vcn_shape_contacts(&lid, &targets[1], 0, NULL, contacts, COUNT_OF(contacts), &count));
    require(count == TILES);
    require_ok(vcn_scene_contacts(scene, &lid, 0, NULL, contacts, COUNT_OF(contacts), &count));
    require(count == 50 + 2 * TILES);
    bool is_seen[3][TILES] = {{false}};
    for (const vcn_contact *contact = contacts; contact < contacts + count; contact++) {
        require(!is_seen[contact->id][contact->triangle]);
        require(fabsf(contact->depth - 0.025F) < 1e-5F && contact->normal[1] > 0.9999F);
        is_seen[contact->id][contact->triangle] = true;
    }
    vcn_scene_destroy(scene);
    vcn_compound_destroy(compounds[0]);
    vcn_compound_destroy(compounds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_are_those_of_the_nearest_children),
        cmocka_unit_test(rays_and_closest_points_name_their_children),
        cmocka_unit_test(contacts_and_sweeps_meet_the_children_as_those_of_a_scene),
        cmocka_unit_test(a_moving_compound_is_all_its_children),
        cmocka_unit_test(each_of_very_many_children_gives_its_contacts_once),
    };
    return RUN_TESTS(tests);
}
