// Checks a robot arm with seven links against itself and its workcell. Lengths are in metres, and y is up.
//
// It asks the three questions of a motion planner: how much room a pose has, how far a move can go, and which
// way leads out of a pose that collides.
#include <vicinal/vicinal.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { JOINTS = 7 };
enum { TABLE, PILLAR, SHELF, BIN, FIXTURE_COUNT };

static const char *const FIXTURE_NAMES[] = {"the table", "the pillar", "the shelf", "the bin"};

// Each link starts at its joint and lies along its own y. Even joints twist about y, and odd ones bend about
// z.
static const float LENGTHS[JOINTS] = {0.2F, 0.22F, 0.2F, 0.2F, 0.2F, 0.1F, 0.16F};
static const float RADII[JOINTS - 1] = {0.07F, 0.06F, 0.055F, 0.05F, 0.045F, 0.035F};
static const float BASE_HEIGHT = 0.15F;
static const float REACH = 1.35F; // No point of the arm is farther from a joint.

// A move is checked in steps in which all joints together turn by this much, in radians.
static const float STEP = 0.05F;

typedef struct pose {
    float angles[JOINTS];
} pose;

typedef struct workcell {
    vcn_mesh *gripper, *bin;
    vcn_scene *fixtures;
} workcell;

// Where the arm is nearest to something.
typedef struct nearest {
    vcn_proximity proximity;
    int link;
    int other_link; // -1 if it is the fixture `proximity.id`.
} nearest;

static void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "arm: %s\n", vcn_status_name(status));
        exit(EXIT_FAILURE);
    }
}

// A closed U that opens upwards: an outline in x and y, drawn out along z.
static vcn_mesh *create_channel(float half_width, float height, float wall, float half_depth) {
    const float outline[8][2] = {{-half_width, 0},
                                 {half_width, 0},
                                 {half_width, height},
                                 {half_width - wall, height},
                                 {half_width - wall, wall},
                                 {wall - half_width, wall},
                                 {wall - half_width, height},
                                 {-half_width, height}};
    static const uint32_t END[6][3] = {{0, 1, 4}, {0, 4, 5}, {1, 2, 3}, {1, 3, 4}, {0, 5, 6}, {0, 6, 7}};
    float positions[16][3];
    uint32_t indices[28][3];
    for (uint32_t i = 0; i < 16; i++) {
        positions[i][0] = outline[i % 8][0];
        positions[i][1] = outline[i % 8][1];
        positions[i][2] = i < 8 ? half_depth : -half_depth;
        indices[i][0] = i < 8 ? i : i - 8;
        indices[i][1] = i < 8 ? i + 8 : (i + 1) % 8 + 8;
        indices[i][2] = i < 8 ? (i + 1) % 8 + 8 : (i + 1) % 8;
    }
    for (int i = 0; i < 6; i++) {
        for (int corner = 0; corner < 3; corner++) {
            indices[16 + i][corner] = END[i][corner];
            indices[22 + i][corner] = END[i][2 - corner] + 8;
        }
    }
    vcn_mesh *mesh;
    const vcn_mesh_data data = {
        .positions = positions[0], .vertex_count = 16, .indices = indices[0], .triangle_count = 28};
    check(vcn_mesh_create(&data, NULL, &mesh, NULL));
    return mesh;
}

static vcn_transform at(float x, float y, float z) {
    return vcn_transform_make((float[]){x, y, z}, NULL, NULL);
}

static workcell create_workcell(void) {
    workcell cell = {create_channel(0.05F, LENGTHS[JOINTS - 1], 0.025F, 0.02F),
                     create_channel(0.18F, 0.25F, 0.02F, 0.2F), NULL};
    const vcn_transform places[] = {at(0, -0.05F, 0), at(0.1F, 0.8F, -0.55F), at(-0.75F, 0.9F, 0),
                                    at(0.65F, 0, 0)};
    const vcn_shape fixtures[FIXTURE_COUNT] = {vcn_shape_box((float[]){1.5F, 0.05F, 1.5F}, &places[TABLE]),
                                               vcn_shape_cylinder(0.8F, 0.03F, &places[PILLAR]),
                                               vcn_shape_box((float[]){0.2F, 0.01F, 0.6F}, &places[SHELF]),
                                               vcn_shape_mesh(cell.bin, &places[BIN])};
    check(vcn_scene_create(NULL, &cell.fixtures, NULL));
    check(vcn_scene_add(cell.fixtures, NULL, fixtures, FIXTURE_COUNT, NULL, NULL));
    check(vcn_scene_flush(cell.fixtures, NULL));
    return cell;
}

static void destroy_workcell(const workcell *cell) {
    vcn_scene_destroy(cell->fixtures);
    vcn_mesh_destroy(cell->gripper);
    vcn_mesh_destroy(cell->bin);
}

// Forward kinematics: the frame of each joint, after it has turned.
static void find_frames(const pose *joints, vcn_transform frames[JOINTS]) {
    for (int i = 0; i < JOINTS; i++) {
        const float sine = sinf(joints->angles[i] / 2), cosine = cosf(joints->angles[i] / 2);
        const vcn_transform own =
            vcn_transform_make((float[]){0, i ? LENGTHS[i - 1] : BASE_HEIGHT, 0},
                               (float[]){0, i % 2 ? 0 : sine, i % 2 ? sine : 0, cosine}, NULL);
        frames[i] = vcn_transform_combine(i ? &frames[i - 1] : NULL, &own);
    }
}

// Six capsules and the gripper, which is a mesh.
static void place_links(const workcell *cell, const pose *joints, vcn_shape links[JOINTS]) {
    vcn_transform frames[JOINTS];
    find_frames(joints, frames);
    for (int i = 0; i < JOINTS - 1; i++) {
        const float middle[3] = {0, LENGTHS[i] / 2, 0};
        links[i] = vcn_shape_capsule(middle, middle, RADII[i]);
        links[i].transform = vcn_transform_combine(&frames[i], &links[i].transform);
    }
    links[JOINTS - 1] = vcn_shape_mesh(cell->gripper, &frames[JOINTS - 1]);
}

// A link always overlaps its neighbour, and at a sharp bend the one after that.
static bool may_collide(int link, int other_link) {
    return link - other_link > 2;
}

static nearest find_nearest(const workcell *cell, const pose *joints) {
    vcn_shape links[JOINTS];
    place_links(cell, joints, links);
    nearest least = {.proximity.distance = INFINITY};
    // The gripper comes first, as it is most often the nearest. That shortens the other queries.
    for (int link = JOINTS - 1; link > 0; link--) {
        vcn_proximity found;
        size_t count;
        check(vcn_scene_signed_distance(cell->fixtures, &links[link], fmaxf(least.proximity.distance, 0),
                                        NULL, &found, 1, &count));
        if (count && found.distance < least.proximity.distance)
            least = (nearest){found, link, -1};
        for (int other = 0; may_collide(link, other); other++) {
            check(vcn_shape_signed_distance(&links[link], &links[other], fmaxf(least.proximity.distance, 0),
                                            &found));
            if (found.distance < least.proximity.distance)
                least = (nearest){found, link, other};
        }
    }
    return least;
}

static pose between(const pose *from, const pose *to, float share) {
    pose joints;
    for (int i = 0; i < JOINTS; i++)
        joints.angles[i] = from->angles[i] + share * (to->angles[i] - from->angles[i]);
    return joints;
}

static float first_impact(const workcell *cell, const pose *from, const pose *to, float skin) {
    vcn_shape starts[JOINTS], ends[JOINTS];
    place_links(cell, from, starts);
    place_links(cell, to, ends);
    vcn_motion motions[JOINTS];
    float t = 1;
    for (int link = 0; link < JOINTS; link++) {
        motions[link] = (vcn_motion){.shape = starts[link]};
        check(vcn_motion_aim(&motions[link], &ends[link].transform, NULL));
        vcn_impact impact;
        check(vcn_scene_time_of_impact(cell->fixtures, &motions[link], skin, NULL, &impact));
        t = fminf(t, impact.t);
        for (int other = 0; may_collide(link, other); other++) {
            check(vcn_shape_time_of_impact(&motions[link], &motions[other], skin, &impact));
            t = fminf(t, impact.t);
        }
    }
    return t;
}

// The share of a move, with all joints turning steadily, that keeps `room` around the arm. It starts with
// more.
static float free_share(const workcell *cell, const pose *from, const pose *to, float room) {
    float total = 0;
    for (int i = 0; i < JOINTS; i++)
        total += fabsf(to->angles[i] - from->angles[i]);
    const int steps = (int)(total / STEP) + 1;
    // A link on its joints strays from the `vcn_motion` between the same two poses by at most a quarter of
    // REACH * STEP * STEP, and two links may both do so.
    const float skin = room + REACH * STEP * STEP / 2;
    for (int step = 0; step < steps; step++) {
        const pose start = between(from, to, (float)step / (float)steps);
        const pose end = between(from, to, (float)(step + 1) / (float)steps);
        const float t = first_impact(cell, &start, &end, skin);
        if (t < 1)
            return ((float)step + t) / (float)steps;
    }
    return 1;
}

// How fast the distance grows with each angle: the witness point's velocity along the normal. Joints that
// carry both links of a pair change nothing.
static pose find_gradient(const pose *joints, const nearest *least) {
    vcn_transform frames[JOINTS];
    find_frames(joints, frames);
    const float *point = least->proximity.points[0], *normal = least->proximity.normal;
    pose gradient = {{0}};
    for (int i = least->other_link + 1; i <= least->link; i++) {
        const int column = i % 2 ? 2 : 1;
        for (int x = 0; x < 3; x++) {
            const int y = (x + 1) % 3, z = (x + 2) % 3;
            gradient.angles[i] += normal[x] * (frames[i].rows[y][column] * (point[z] - frames[i].rows[z][3]) -
                                               frames[i].rows[z][column] * (point[y] - frames[i].rows[y][3]));
        }
    }
    return gradient;
}

// Follows the gradient until the arm has `room`. Returns false if it does not get there.
static bool make_room(const workcell *cell, pose *joints, float room) {
    for (int round = 0; round < 200; round++) {
        const nearest least = find_nearest(cell, joints);
        if (least.proximity.distance >= room)
            return true;
        const pose gradient = find_gradient(joints, &least);
        float squared = 1e-3F; // Keeps the step short where no joint helps much.
        for (int i = 0; i < JOINTS; i++)
            squared += gradient.angles[i] * gradient.angles[i];
        for (int i = 0; i < JOINTS; i++)
            joints->angles[i] +=
                gradient.angles[i] * fminf(1.1F * room - least.proximity.distance, 0.03F) / squared;
    }
    return false;
}

static void print_nearest(const workcell *cell, const char *title, const pose *joints) {
    const nearest least = find_nearest(cell, joints);
    printf("%-26s link %d is %4.0f mm from ", title, least.link, 1000 * least.proximity.distance);
    if (least.other_link < 0)
        printf("%s\n", FIXTURE_NAMES[least.proximity.id]);
    else
        printf("link %d\n", least.other_link);
}

int main(void) {
    const workcell cell = create_workcell();
    const pose over_bin = {{0, -0.7F, 0, -1.1F, 0, -1.3F, 0}},
               behind = {{2.2F, -0.7F, 0, -1.1F, 0, -1.3F, 0}};
    print_nearest(&cell, "Over the bin:", &over_bin);
    print_nearest(&cell, "Swung round:", &behind);

    const float share = free_share(&cell, &over_bin, &behind, 0.01F);
    const pose stopped = between(&over_bin, &behind, share);
    printf("The swing between them is free for %.0f%% of the way.\n", 100 * share);
    print_nearest(&cell, "Where it stops:", &stopped);

    pose folded = {{0, -0.3F, 0, -2.5F, 0, -1.9F, 0.4F}};
    print_nearest(&cell, "Folded too far:", &folded);
    const bool has_room = make_room(&cell, &folded, 0.02F);
    print_nearest(&cell, "After following the normal:", &folded);
    destroy_workcell(&cell);
    return has_room ? EXIT_SUCCESS : EXIT_FAILURE;
}
