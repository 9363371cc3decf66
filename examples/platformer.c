// A 2D platform level: a hero runs over a hill, hops up through one-way platforms to a coin, drops down
// again, and is stopped by a cliff. The ground and the platforms are chains, and the hero is a rounded
// rectangle.
//
// It prints what happens, and fails if the hero leaves the plane, is held up on the way or misses the coin.
#include <stdio.h>
#include <stdlib.h>

#include <vicinal/vicinal.h>

enum { GROUND, CRATE, LOW_PLATFORM, HIGH_PLATFORM, COIN, SHAPE_COUNT };

static const char *const NAMES[] = {"the ground", "the crate", "the low platform", "the high platform"};

// From right to left, so that it faces up: a cliff, a plain, a hill and the start.
static const float GROUND_POINTS[][2] = {{31, 8},   {30, 0}, {24, 0}, {18, 0}, {14, 0}, {11, 2},
                                         {9, 2.3F}, {7, 2},  {4, 0},  {0, 0},  {-2, 0}};
static const float PLATFORM_POINTS[][2] = {{2, 0}, {-2, 0}};
static const float PLATFORM_HEIGHTS[] = {2, 4};

static const float TIME_STEP = 1.0F / 60, GRAVITY = 25, RUN_SPEED = 5, JUMP_SPEED = 11.5F;

typedef struct game {
    vcn_chain *ground, *platform;
    vcn_scene *scene;
    vcn_character hero;
    float rise; // The hero's speed upwards.
    bool drops; // The player holds "down".
    bool has_coin;
    int frame;
} game;

static vcn_error error;

static void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static vcn_transform at(float x, float y) {
    return vcn_transform_2d(x, y, 1, 0);
}

static void build_level(game *play) {
    check(vcn_chain_create(GROUND_POINTS[0], 0, sizeof GROUND_POINTS / sizeof *GROUND_POINTS, NULL,
                           &play->ground, &error));
    check(vcn_chain_create(PLATFORM_POINTS[0], 0, 2, NULL, &play->platform, &error));
    const vcn_transform places[] = {at(16, 0.1F), at(21, PLATFORM_HEIGHTS[0]), at(21, PLATFORM_HEIGHTS[1]),
                                    at(21, 5), at(0, 0.9F)};
    const vcn_shape shapes[SHAPE_COUNT] = {
        [GROUND] = vcn_shape_chain(play->ground, NULL),
        [CRATE] = vcn_shape_rectangle(0.5F, 0.1F, &places[0]),
        [LOW_PLATFORM] = vcn_shape_chain(play->platform, &places[1]),
        [HIGH_PLATFORM] = vcn_shape_chain(play->platform, &places[2]),
        [COIN] = vcn_shape_circle(0.25F, &places[3]),
    };
    check(vcn_scene_create(NULL, &play->scene, &error));
    check(vcn_scene_add(play->scene, NULL, shapes, SHAPE_COUNT, &(vcn_body_options){.is_static = true},
                        &error));
    check(vcn_scene_set_sensors(play->scene, &(uint32_t){COIN}, 1, true, &error));
    check(vcn_scene_update(play->scene, &error));

    // 1.8 high, with its feet at the hero's position.
    vcn_shape body = vcn_shape_rectangle(0.2F, 0.8F, &places[4]);
    body.radius = 0.1F;
    play->hero = vcn_character_make(&body, (float[]){0, 0.5F, 0}, NULL);
}

// A chain alone would lift the hero onto a platform as soon as his middle is above it. This waits for his
// feet.
static bool is_solid(void *context, size_t query, uint32_t id) {
    (void)query;
    const game *play = context;
    if (id != LOW_PLATFORM && id != HIGH_PLATFORM)
        return true;
    return !play->drops && play->hero.position[1] >= PLATFORM_HEIGHTS[id - LOW_PLATFORM];
}

static void step(game *play, float run) {
    vcn_character *hero = &play->hero;
    uint32_t last_ground = play->frame++ ? hero->report.ground.id : VCN_NO_ID;
    play->rise -= GRAVITY * TIME_STEP;
    const float motion[3] = {run * TIME_STEP, play->rise * TIME_STEP, 0};
    check(vcn_character_move(hero, play->scene, motion, &(vcn_filter){.accept = is_solid, .context = play},
                             &error));
    if (hero->report.footing == VCN_FOOTING_GROUND || hero->report.hit_ceiling)
        play->rise = 0;
    if (hero->report.footing == VCN_FOOTING_GROUND && hero->report.ground.id != last_ground)
        printf("%3d: on %s at %.1f, %.1f\n", play->frame, NAMES[hero->report.ground.id], hero->position[0],
               hero->position[1]);

    vcn_shape body = vcn_character_shape(hero), coin;
    bool touches = false;
    check(vcn_scene_get_body(play->scene, COIN, &coin, NULL));
    check(vcn_shape_overlap(&body, &coin, &touches));
    if (touches && !play->has_coin)
        printf("%3d: takes the coin\n", play->frame);
    play->has_coin |= touches;
}

static uint32_t fall(game *play) {
    int last_frame = play->frame + 300;
    do
        step(play, 0);
    while (play->hero.report.footing != VCN_FOOTING_GROUND && play->frame < last_frame);
    return play->hero.report.ground.id;
}

// Returns whether he kept his feet on the ground and met no wall.
static bool run_for(game *play, int frame_count) {
    bool is_smooth = true;
    for (int i = 0; i < frame_count; i++) {
        step(play, RUN_SPEED);
        is_smooth &= play->hero.report.footing == VCN_FOOTING_GROUND && !play->hero.report.hit_wall;
    }
    return is_smooth;
}

int main(void) {
    game play = {0};
    build_level(&play);
    bool is_right = fall(&play) == GROUND && run_for(&play, 252);
    for (uint32_t platform = LOW_PLATFORM; platform <= HIGH_PLATFORM; platform++) {
        play.rise = JUMP_SPEED;
        is_right &= fall(&play) == platform;
    }
    play.drops = true;
    is_right &= fall(&play) == GROUND;
    play.drops = false;
    is_right &= !run_for(&play, 200);

    const float *position = play.hero.position;
    printf("%3d: stands before the cliff at %.1f, %.1f\n", play.frame, position[0], position[1]);
    is_right &=
        play.has_coin && position[0] > 29 && position[0] < 30 && position[1] < 0.1F && position[2] == 0;
    vcn_scene_destroy(play.scene);
    vcn_chain_destroy(play.ground);
    vcn_chain_destroy(play.platform);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
