// A capsule that wanders over floors, up stairs and along walls, jumps now and then, and rides a lift.
//
//     character [FRAMES]
//
// The library moves it through the scene. The game's part is gravity, and where it wants to go. Up is y.
#include <vicinal/vicinal.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RADIUS 0.3F
#define HALF_HEIGHT 0.9F
#define GRAVITY 9.81F
#define JUMP_SPEED 4.0F
#define FRAME_TIME (1.0F / 60)

enum { ROOM_SIZE = 12 };

typedef struct block {
    float center[3], half_size[3];
    float rotation[4];
} block;

static const block BLOCKS[] = {
    // Four thin walls, and one that makes a sharp corner with the first.
    {{0, 3, 6}, {0.01F, 3, 6}, {0, 0, 0, 1}},
    {{12, 3, 6}, {0.01F, 3, 6}, {0, 0, 0, 1}},
    {{6, 3, 0}, {6, 3, 0.01F}, {0, 0, 0, 1}},
    {{6, 3, 12}, {6, 3, 0.01F}, {0, 0, 0, 1}},
    {{1, 3, 4}, {0.1F, 3, 2.5F}, {0, 0.25F, 0, 1}},
    // Stairs, up to a landing of two blocks.
    {{5.25F, 0, 10}, {0.25F, 0.25F, 2}, {0, 0, 0, 1}},
    {{5.75F, 0, 10}, {0.25F, 0.5F, 2}, {0, 0, 0, 1}},
    {{6.25F, 0, 10}, {0.25F, 0.75F, 2}, {0, 0, 0, 1}},
    {{6.75F, 0, 10}, {0.25F, 1, 2}, {0, 0, 0, 1}},
    {{8, 0, 10}, {1, 1.25F, 2}, {0, 0, 0, 1}},
    {{10.5F, 0, 10}, {1.5F, 1.25F, 2}, {0, 0, 0, 1}},
    // A ramp, and a beam just above its head.
    {{8, 0, 3}, {2, 0.1F, 1}, {0, 0, 0.15F, 1}},
    {{4, 2, 3}, {0.2F, 0.1F, 3}, {0, 0, 0, 1}},
};
enum { BLOCK_COUNT = sizeof BLOCKS / sizeof BLOCKS[0] };

static const uint32_t LIFT_ID = BLOCK_COUNT + ROOM_SIZE * ROOM_SIZE;
static const float LIFT_HALF_SIZE[3] = {1, 0.1F, 1};

typedef struct level {
    vcn_mesh *floor;
    vcn_scene *scene;
    long frame;
} level;

static void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "character: %s\n", vcn_status_name(status));
        exit(EXIT_FAILURE);
    }
}

// A platform that turns, and goes up from the floor and down again.
static vcn_transform lift_at(long frame) {
    float angle = 0.005F * (float)(frame % 1257);
    return vcn_transform_make((float[]){6, 0.5F - 0.5F * cosf(2 * angle), 6},
                              (float[]){0, sinf(angle), 0, cosf(angle)}, NULL);
}

// One square of two triangles, placed many times, the blocks and the lift.
static level create_level(void) {
    static const float corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    vcn_mesh_data square = {.positions = corners, .vertex_count = 4, .indices = indices, .triangle_count = 2};
    level made = {0};
    check(vcn_mesh_create(&square, NULL, &made.floor, NULL));

    vcn_shape shapes[BLOCK_COUNT + ROOM_SIZE * ROOM_SIZE];
    size_t count = 0;
    for (const block *next = BLOCKS; next < BLOCKS + BLOCK_COUNT; next++) {
        vcn_transform place = vcn_transform_make(next->center, next->rotation, NULL);
        shapes[count++] = vcn_shape_box(next->half_size, &place);
    }
    for (int x = 0; x < ROOM_SIZE; x++)
        for (int z = 0; z < ROOM_SIZE; z++) {
            vcn_transform place = vcn_transform_make((float[]){(float)x, 0, (float)z}, NULL, NULL);
            shapes[count++] = vcn_shape_mesh(made.floor, &place);
        }
    check(vcn_scene_create(NULL, &made.scene, NULL));
    check(vcn_scene_add(made.scene, NULL, shapes, count, &(vcn_body_options){.is_static = true}, NULL));
    vcn_shape lift = vcn_shape_box(LIFT_HALF_SIZE, (vcn_transform[]){lift_at(0)});
    check(vcn_scene_add(made.scene, &LIFT_ID, &lift, 1, NULL, NULL));
    check(vcn_scene_flush(made.scene, NULL));
    return made;
}

static void destroy_level(const level *made) {
    vcn_scene_destroy(made->scene);
    vcn_mesh_destroy(made->floor);
}

static void advance_level(level *room) {
    vcn_transform lift = lift_at(++room->frame);
    check(vcn_scene_move(room->scene, &LIFT_ID, &lift, 1, NULL));
    check(vcn_scene_flush(room->scene, NULL));
}

typedef struct player {
    vcn_character body;
    float rise_speed;
} player;

// The capsule stands on the character's position.
static player make_player(float x, float y, float z) {
    vcn_shape capsule =
        vcn_shape_capsule((float[]){0, HALF_HEIGHT, 0}, (float[]){0, HALF_HEIGHT - RADIUS, 0}, RADIUS);
    return (player){.body = vcn_character_make(&capsule, (float[]){x, y, z}, NULL)};
}

// One frame, at the speeds that the player asks for along x and z.
static void play(player *hero, const level *room, float speed_x, float speed_z, bool wants_to_jump) {
    const vcn_character_report *last = &hero->body.report;
    if (last->footing == VCN_FOOTING_GROUND)
        hero->rise_speed = wants_to_jump ? JUMP_SPEED : 0;
    else if (last->hit_ceiling && hero->rise_speed > 0)
        hero->rise_speed = 0;
    hero->rise_speed -= GRAVITY * FRAME_TIME;
    float motion[3] = {speed_x * FRAME_TIME, hero->rise_speed * FRAME_TIME, speed_z * FRAME_TIME};
    check(vcn_character_move(&hero->body, room->scene, motion, NULL, NULL));
}

int main(int argc, char **argv) {
    static const char *const FOOTINGS[] = {"in the air", "on the ground", "on a steep slope"};
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 600;
    if (argc > 2 || frames < 1) {
        fputs("usage: character [FRAMES], with at least one frame\n", stderr);
        return EXIT_FAILURE;
    }
    level room = create_level();
    player hero = make_player(3, 1, 10);
    for (long frame = 0; frame < frames; frame++) {
        float heading = 0.006F * (float)frame;
        advance_level(&room);
        play(&hero, &room, 3 * cosf(heading), -3 * sinf(heading), frame % 200 == 190);
        const float *feet = hero.body.position;
        if (frame % 30 == 0)
            printf("frame %ld: feet at %.2f %.2f %.2f, %s\n", frame, feet[0], feet[1], feet[2],
                   FOOTINGS[hero.body.report.footing]);
    }
    destroy_level(&room);
    return EXIT_SUCCESS;
}
