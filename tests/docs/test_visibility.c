// Runs the fragments of docs/visibility.md.
#include "support/test.h"

// Three triangles on the z axis, at -5, -9 and -7. The last faces away from the origin.
static const float CORNERS[] = {0,  0, -5, 1,  0, -5, 0,  1, -5, 0,  0, -9, 1, 0,
                                -9, 0, 1,  -9, 0, 0,  -7, 0, 1,  -7, 1, 0,  -7};

static const vcn_camera camera = {.target = {0, 0, -1}};

static vcn_frustum frustum_of_camera(void) {
    vcn_frustum frustum;
    require_ok(vcn_frustum_from_camera(&camera, &frustum, NULL));
    return frustum;
}

TEST(a_back_face_is_culled_unless_it_is_two_sided) {
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create(&(vcn_mesh_data){.positions = CORNERS, .vertex_count = 9, .triangle_count = 3},
                               NULL, &mesh, NULL));
    const vcn_transform transform = vcn_transform_make(NULL, NULL, NULL);
    const vcn_frustum frustum = frustum_of_camera();
    for (size_t hair_count = 0; hair_count < 2; hair_count++) {
        const bool is_hair[] = {false, false, hair_count};
        uint32_t triangles[3];
        size_t capacity = 3, count = 0;
#include "visibility/back-faces.inc"
        require(count == 2 + hair_count && triangles[0] == 0 && triangles[1] == 1);
    }
    vcn_mesh_destroy(mesh);
}

TEST(an_open_portal_shows_only_what_is_behind_it) {
    const vcn_box hall_box = {{-5, -5, -5}, {5, 5, 5}};
    const float door_corners[] = {0, 0, -5, 1, 0, -5, 1, 1, -5, 0, 1, -5};
    const vcn_box boxes[] = {{{-3, 0, -9}, {-2, 1, -8}}, {{0, 0, -9}, {1, 1, -8}}};
    const uint32_t object_rooms[] = {1, 1};
    const size_t object_count = 2;
    const vcn_frustum frustum = frustum_of_camera();
    for (size_t open_count = 0; open_count < 2; open_count++) {
        const bool is_door_open = open_count;
        vcn_rooms *rooms;
        vcn_sight *sight;
        uint32_t room, kept[2];
        size_t kept_count;
#include "visibility/rooms-and-portals.inc"
        require(room == 0 && seen.count == 1 + open_count && kept_count == open_count);
        require(!is_door_open || kept[0] == 1);
        vcn_sight_destroy(sight);
        vcn_rooms_destroy(rooms);
    }
}

static uint32_t painted;

static void paint(const float *corners, uint32_t corner_count, uint32_t polygon) {
    require(corner_count == 3 && corners[2] == CORNERS[9 * polygon + 2]);
    painted = 10 * painted + polygon;
}

TEST(fragments_are_painted_from_back_to_front) {
    const vcn_bsp_data data = {.polygons = {.positions = CORNERS, .vertex_count = 9, .polygon_count = 3}};
    vcn_bsp *bsp;
    require_ok(vcn_bsp_create(&data, NULL, &bsp, NULL));
    const vcn_frustum frustum = frustum_of_camera();
    uint32_t list[3];
    size_t count;
#include "visibility/the-bsp-tree.inc"
    require(painted == 120);
    vcn_bsp_destroy(bsp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_back_face_is_culled_unless_it_is_two_sided),
        cmocka_unit_test(an_open_portal_shows_only_what_is_behind_it),
        cmocka_unit_test(fragments_are_painted_from_back_to_front),
    };
    return RUN_TESTS(tests);
}
