// Poses that are hard for a manifold, with answers that can be worked out by hand. The shape is always b.
#include "support/collision/manifold_check.h"
#include "support/test.h"

static const float MARGIN = 0.02F;
static const float HALF[3] = {0.5F, 0.5F, 0.5F};
static const vcni_vec UP = {0, 1, 0};

enum { MAX_CONTACTS = 64 };

static vcn_shape box_at(const float half[3], const float position[3], const float rotation[4]) {
    vcn_transform place = vcn_transform_make(position, rotation, NULL);
    return vcn_shape_box(half, &place);
}

// These two free `made`.
static vcn_shape mesh_of(shape_store *store, shape made) {
    vcn_shape mesh = vcn_shape_mesh(store_mesh(store, &made), NULL);
    shape_free(&made);
    return mesh;
}

static vcn_shape hull_of(shape_store *store, shape made) {
    vcn_shape hull = vcn_shape_hull(store_hull(store, &made), NULL);
    shape_free(&made);
    return hull;
}

static vcn_manifold only_manifold(const vcn_shape *ground, const vcn_shape *solid) {
    manifold_list found = manifolds_of(ground, solid, MARGIN);
    require(found.count == 1);
    return found.items[0];
}

static bool has_point(const vcn_manifold *manifold, vcni_vec point, double slack) {
    bool is_there = false;
    for (size_t i = 0; i < manifold->point_count; i++)
        is_there |= vcni_length(vcni_sub(point_on(manifold, i, 1), point)) <= slack;
    return is_there;
}

// Of a level square around `middle`, both as a manifold and as contacts.
static void require_four_corners(const vcn_shape *ground, const vcn_shape *solid, vcni_vec middle,
                                 double half) {
    vcn_manifold manifold = only_manifold(ground, solid);
    vcn_contact contacts[MAX_CONTACTS];
    size_t count;
    require_ok(vcn_shape_contacts(solid, ground, MARGIN, NULL, contacts, MAX_CONTACTS, &count));
    require(manifold.point_count == 4 && manifold.normal[1] > 0.99999F && count == 4);
    for (int i = 0; i < 4; i++) {
        vcni_vec corner = vcni_add(middle, (vcni_vec){i % 2 ? half : -half, 0, i < 2 ? half : -half});
        require(has_point(&manifold, corner, 1e-3));
        double nearest = INFINITY;
        for (size_t j = 0; j < count; j++)
            nearest = fmin(nearest, vcni_length(vcni_sub(vcni_vec_of(contacts[j].point), corner)));
        require(nearest < 3e-3);
    }
}

// The manifolds, the contacts and a sweep all give a depth up to `most`, and the deepest along `normal`.
static void require_shallow(const vcn_shape *ground, const vcn_shape *solid, double most, vcni_vec normal,
                            double cosine) {
    manifold_list found = manifolds_of(ground, solid, MARGIN);
    require(found.count > 0);
    const vcn_manifold *deepest = found.items;
    for (size_t i = 1; i < found.count; i++)
        deepest = deepest_of(&found.items[i]) > deepest_of(deepest) ? &found.items[i] : deepest;
    require(deepest_of(deepest) > 0 && deepest_of(deepest) <= most);
    require(vcni_dot(vcni_vec_of(deepest->normal), vcni_unit(normal)) > cosine);

    vcn_contact contacts[2];
    size_t count;
    bool is_stopped;
    require_ok(vcn_shape_contacts(solid, ground, MARGIN, NULL, &contacts[0], 1, &count));
    require_ok(vcn_shape_sweep(&(vcn_sweep){.shape = *solid, .motion = {0, -1}}, ground, NULL, &contacts[1],
                               &is_stopped));
    require(count == 1 && is_stopped);
    for (int i = 0; i < 2; i++) {
        set_context(CONTEXT_QUERY, "%s with a depth of %g", i ? "the sweep" : "the contact",
                    contacts[i].depth);
        require(contacts[i].depth > 0 && contacts[i].depth <= most);
        require(vcni_dot(vcni_vec_of(contacts[i].normal), vcni_unit(normal)) > cosine);
    }
}

TEST(a_cube_that_rocks_by_next_to_nothing_keeps_its_four_points) {
    vcn_shape below = vcn_shape_box(HALF, NULL);
    vcn_manifold first = {0};
    for (int step = -50; step <= 50; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        vcn_shape above =
            box_at(HALF, (float[]){0.01F, 0.999F, 0}, (float[]){(float)step * 1e-7F, 0.1F, 5e-5F, 1});
        vcn_manifold manifold = only_manifold(&below, &above);
        first = first.point_count ? first : manifold;
        require(manifold.point_count == 4);
        for (size_t i = 0; i < 4; i++) {
            require(manifold.points[i].feature == first.points[i].feature);
            require(has_point(&manifold, point_on(&first, i, 1), 1e-4));
        }
    }
}

TEST(a_cube_beside_a_stair_is_pushed_off_its_corner) {
    shape_store store = {0};
    vcn_shape stair = mesh_of(&store, extrude_profile((const double[][2]){{-1, 0}, {0, 0}, {0, 1}}, 3, 1));
    vcn_shape cube = box_at(HALF, (float[]){-0.39F, -0.05F, 1.58F}, (float[]){0, 0.1F, 0, 1});
    require_shallow(&stair, &cube, 0.009, (vcni_vec){0.2, 0, 0.98}, 0.999);
    shape_store_free(&store);
}

TEST(a_plank_over_a_chamfer_is_pushed_up) {
    shape_store store = {0};
    vcn_shape ledge = mesh_of(
        &store, extrude_profile((const double[][2]){{-5, 0}, {0, 0}, {0.05, -0.05}, {0.05, -2}}, 4, 5));
    vcn_shape plank = box_at((float[]){1, 0.05F, 0.15F}, (float[]){0.33435F, -0.00434F, 1.8996F},
                             (float[]){-0.06343F, -0.82105F, -0.03144F, 0.28261F});
    require_shallow(&ledge, &plank, 0.011, UP, 0.7);
    shape_store_free(&store);
}

TEST(a_cube_on_a_ridge_has_a_short_way_out) {
    shape_store store = {0};
    vcn_shape ridge = mesh_of(&store, extrude_profile((const double[][2]){{-5, -3}, {0, 0}, {5, -3}}, 3, 5));
    vcn_shape cube = box_at(HALF, (float[]){0.45423F, 0.60441F, 1.38462F},
                            (float[]){0.2399F, 0.18573F, 0.12552F, -0.83287F});
    require_shallow(&ridge, &cube, 0.011, UP, 0.7);
    shape_store_free(&store);
}

TEST(a_box_near_a_blunt_corner_of_a_wide_hull_gets_its_four_corners) {
    static const double outline[5][2] = {{-10, 0}, {10, 0}, {10, 6.6}, {0, 10}, {-10, 10.5}};
    shape_store store = {0};
    shape slab = {0};
    for (int i = 0; i < 10; i++)
        shape_add_vertex(&slab, outline[i / 2][0], -(i % 2), outline[i / 2][1]);
    vcn_shape ground = hull_of(&store, slab);
    vcn_shape box = box_at((float[]){0.4F, 0.4F, 0.4F}, (float[]){0, 0.399F, 9.3F}, NULL);
    require_four_corners(&ground, &box, (vcni_vec){0, -0.001, 9.3}, 0.4);
    shape_store_free(&store);
}

// Two floors whose tops are y = 0.
static vcn_shape wide_floor(shape_store *store, bool is_mesh) {
    if (!is_mesh)
        return box_at((float[]){4, 1, 4}, (float[]){0, -1, 0}, NULL);
    shape grid = {0};
    add_level_grid(&grid, -4, -4, 1, 8);
    return mesh_of(store, grid);
}

TEST(a_ninth_point_just_below_a_cube_leaves_it_on_its_four_corners) {
    shape_store store = {0};
    for (int i = 0; i < 6; i++) {
        vcn_shape ground = wide_floor(&store, i % 2);
        shape cube = make_cube();
        shape_add_vertex(&cube, i < 2 ? 0.5 : 0.3, -1e-7, i < 4 ? 0.5 : 0.02);
        vcn_shape hull = hull_of(&store, cube);
        shift_shape(&hull, (vcni_vec){0.25, -0.001, 0.25});
        require_four_corners(&ground, &hull, (vcni_vec){0.75, -0.001, 0.75}, 0.5);
    }
    shape_store_free(&store);
}

// The file holds the cube turned, with four decimals, and its transform turns it back.
static void play_rounded_cube(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_transform turn = draw_transform(TRANSFORM_RIGID, 0, &random);
    shape cube = make_cube();
    for (size_t i = 0; i < cube.vertex_count; i++) {
        double turned[3];
        place_point(&turn, cube.positions[i], turned);
        for (int axis = 0; axis < 3; axis++)
            cube.positions[i][axis] = (float)(round(turned[axis] * 1e4) / 1e4);
    }
    vcn_shape hull = hull_of(&store, cube);
    for (int i = 0; i < 9; i++)
        hull.transform.rows[i / 3][i % 3] = turn.rows[i % 3][i / 3];
    shift_shape(&hull, (vcni_vec){0.25, -0.001, 0.25});
    vcn_shape ground = wide_floor(&store, seed % 2);
    require_four_corners(&ground, &hull, (vcni_vec){0.75, -0.001, 0.75}, 0.5);
    shape_store_free(&store);
}

TEST(and_so_do_sides_that_were_rounded_in_a_file) {
    run_rounds(100, play_rounded_cube);
}

TEST(a_cube_on_a_fine_grid_has_one_manifold_at_its_four_corners) {
    shape_store store = {0};
    for (int i = 0; i < 4; i++) {
        int cells = i % 2 ? 8 : 40;
        double aside = i < 2 ? 0 : 0.013;
        set_context(CONTEXT_SUBJECT, "%d cells, %g aside", cells, aside);
        shape grid = {0};
        add_level_grid(&grid, -1, -1, 2.0 / cells, cells);
        vcn_shape ground = mesh_of(&store, grid);
        vcn_shape cube = box_at(HALF, (float[]){(float)aside, 0.499F, (float)aside}, NULL);
        require_four_corners(&ground, &cube, (vcni_vec){aside, -0.001, aside}, 0.5);
    }
    shape_store_free(&store);
}

static bool count_call(void *context, size_t query, uint32_t triangle) {
    (void)query;
    (void)triangle;
    ++*(size_t *)context;
    return true;
}

// Whatever searches the mesh again for each triangle asks the filter a million times.
TEST(a_capsule_on_the_hub_of_a_fan_meets_each_triangle_a_few_times) {
    enum { BLADES = 1024 };
    shape_store store = {0};
    for (int i = 0; i < 4; i++) {
        shape fan = {0};
        shape_add_vertex(&fan, 0, 0, 0);
        for (uint32_t blade = 0; blade < BLADES; blade++) {
            double angle = 2 * acos(-1) * blade / BLADES;
            shape_add_vertex(&fan, 2 * cos(angle), i < 2 ? 0 : -0.5, 2 * sin(angle));
            shape_add_triangle(&fan, 0, 1 + (blade + 1) % BLADES, 1 + blade);
        }
        vcn_shape ground = mesh_of(&store, fan);
        vcn_shape capsule = i % 2 ? vcn_shape_capsule((float[]){0, 0.199F, 0}, (float[]){0.5F, 0, 0}, 0.2F)
                                  : vcn_shape_capsule((float[]){0, 0.699F, 0}, (float[]){0, 0.5F, 0}, 0.2F);
        size_t calls = 0;
        vcn_contact contacts[MAX_CONTACTS];
        size_t count;
        require_ok(vcn_shape_contacts(&capsule, &ground, MARGIN,
                                      &(vcn_filter){.accept = count_call, .context = &calls}, contacts,
                                      MAX_CONTACTS, &count));
        set_context(CONTEXT_SUBJECT, "pose %d: %zu calls and %zu contacts", i, calls, count);
        require(calls >= BLADES && calls <= (size_t)16 * BLADES && count >= 1 && count <= 4);
        vcn_manifold manifold = only_manifold(&ground, &capsule);
        require(manifold.normal[1] > 0.9999F && fabs(deepest_of(&manifold) - 0.001) < 1e-5);
    }
    shape_store_free(&store);
}

TEST(the_points_of_a_tilted_capsule_lie_on_it_and_on_the_box) {
    vcn_shape box = box_at(HALF, (float[]){0, -0.5F, 0}, NULL);
    size_t touching = 0;
    for (int i = 0; i < 900; i++) {
        const int steps[2] = {i / 30, i % 30};
        float angle = 0.002F * (float)(steps[0] * steps[0]);
        float axis[3] = {0.6F * cosf(angle), 0.6F * sinf(angle), 0};
        set_context(CONTEXT_STEP, "pose %d", i);
        vcn_shape capsule =
            vcn_shape_capsule((float[]){-0.04F * (float)steps[1] + 0.6F, 3, 0.1F}, axis, 0.2F);
        vcn_contact contact;
        bool is_stopped;
        require_ok(vcn_shape_sweep(&(vcn_sweep){.shape = capsule, .motion = {0, -4}}, &box, NULL, &contact,
                                   &is_stopped));
        if (!is_stopped)
            continue;
        shift_shape(&capsule, vcni_times(UP, -4 * contact.t - 0.002));
        vcn_manifold manifold = only_manifold(&box, &capsule);
        require_on_surface(&capsule, &manifold, 1, 1e-4);
        require_on_surface(&box, &manifold, 0, 1e-4);
        touching++;
    }
    require(touching > 800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_that_rocks_by_next_to_nothing_keeps_its_four_points),
        cmocka_unit_test(a_cube_beside_a_stair_is_pushed_off_its_corner),
        cmocka_unit_test(a_plank_over_a_chamfer_is_pushed_up),
        cmocka_unit_test(a_cube_on_a_ridge_has_a_short_way_out),
        cmocka_unit_test(a_box_near_a_blunt_corner_of_a_wide_hull_gets_its_four_corners),
        cmocka_unit_test(a_ninth_point_just_below_a_cube_leaves_it_on_its_four_corners),
        cmocka_unit_test(and_so_do_sides_that_were_rounded_in_a_file),
        cmocka_unit_test(a_cube_on_a_fine_grid_has_one_manifold_at_its_four_corners),
        cmocka_unit_test(a_capsule_on_the_hub_of_a_fan_meets_each_triangle_a_few_times),
        cmocka_unit_test(the_points_of_a_tilted_capsule_lie_on_it_and_on_the_box),
    };
    return RUN_TESTS(tests);
}
