// The public calls on characters: the checks, what a character remembers, and the steps of a move.
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "collision/character/walker.h"
#include "collision/scene/queries.h"

// The least skin, as a share of the coordinates: sixteen roundings to `float` or more.
static const double LEAST_SKIN = 0x1p-19;

// In skins: how far off a gap may be and still be a touch.
static const double TOLERANCE = 1.0 / 128;

// A slope that is meant to be at the limit may be steeper by this much, in the cosine, from rounding.
static const double SLOPE_SLACK = 1e-5;

// What `opaque` holds.
typedef struct memory {
    float position[3];  // After the last move. The rest is void if the caller has changed that.
    float remainder[3]; // What rounding took from it, so that the tiniest strides add up.
    float foothold;     // Above the position.
    uint32_t is_walking, is_riding, ground_id, ground_mark;
    vcn_transform ground_transform;
} memory;

_Static_assert(sizeof(memory) <= sizeof((vcn_character *)0)->opaque, "A character has room for its memory.");

static memory recall(const vcn_character *character) {
    memory kept;
    memcpy(&kept, character->opaque, sizeof kept);
    bool is_teleported =
        vcni_size(vcni_sub(vcni_vec_of(kept.position), vcni_vec_of(character->position))) != 0;
    if (character->report.footing != VCN_FOOTING_GROUND)
        kept.is_walking = kept.is_riding = false;
    return is_teleported ? (memory){0} : kept;
}

// By Taylor's series, since the C library's differs between machines.
static double cosine_of(double degrees) {
    double square = degrees * degrees * (VCNI_PI * VCNI_PI / (180 * 180));
    double sum = 1;
    for (int power = 14; power > 0; power -= 2)
        sum = 1 - sum * square * (1.0 / (power * (power - 1)));
    return sum;
}

static bool is_length(float value) {
    return value >= 0 && value <= VCN_MAX_COORDINATE;
}

static const char *settings_fault(const vcn_character *character, const float motion[3]) {
    if (!vcni_is_within(character->position, VCN_MAX_COORDINATE))
        return "has a position that is NaN or beyond VCN_MAX_COORDINATE, 1e18";
    if (!vcni_is_within(character->up, FLT_MAX) || vcni_size(vcni_vec_of(character->up)) == 0)
        return "has an `up` that is zero, NaN or infinite; start from vcn_character_make";
    if (!(character->max_slope_degrees >= 0 && character->max_slope_degrees <= 89))
        return "has a max_slope_degrees that is not from 0 to 89";
    if (!is_length(character->step_height))
        return "has a step_height that is negative, NaN or beyond VCN_MAX_COORDINATE, 1e18";
    if (!is_length(character->snap_distance))
        return "has a snap_distance that is negative, NaN or beyond VCN_MAX_COORDINATE, 1e18";
    if (!is_length(character->skin) || character->skin == 0)
        return "has a skin that is not above 0, or is beyond VCN_MAX_COORDINATE, 1e18";
    if (!vcni_is_within(motion, VCN_MAX_COORDINATE))
        return "has a motion that is NaN or beyond VCN_MAX_COORDINATE, 1e18";
    return NULL;
}

static double longest_stride(const vcni_convex *shape, vcni_vec up, double skin) {
    return VCN_CHARACTER_MAX_STRIDE * (vcni_convex_width(shape, up) + 2 * skin);
}

static vcn_status check_shape(const vcn_shape *shape, const char **fault) {
    if (!shape || shape->kind != VCN_SHAPE_COMPOUND)
        return vcni_convex_check(shape, fault);
    *fault = "is a compound, where a single convex shape is needed";
    return VCN_ERROR_ARGUMENT;
}

static vcn_status check(const vcn_character *character, const float motion[3], const vcn_filter *filter,
                        size_t index, vcn_error *error) {
    const char *fault;
    vcn_status status = check_shape(&character->shape, &fault);
    if (status != VCN_OK)
        return vcni_fail(error, status, index, "The shape of character %zu %s.", index, fault);
    const uint64_t *reserved = character->reserved;
    fault = reserved[0] | reserved[1] | reserved[2] | reserved[3] ? "has reserved words that are not zero"
                                                                  : vcni_filter_fault(filter);
    if (fault)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, index, "Character %zu %s.", index, fault);
    fault = settings_fault(character, motion);
    if (fault)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, index, "Character %zu %s.", index, fault);
    vcni_convex shape = vcni_convex_of_shape(&character->shape);
    if (vcni_length(vcni_vec_of(motion)) >
        longest_stride(&shape, vcni_unit(vcni_vec_of(character->up)), character->skin))
        return vcni_fail(error, VCN_ERROR_LIMIT, index,
                         "Character %zu has a motion of over %d times its height; to teleport it, set its "
                         "position.",
                         index, VCN_CHARACTER_MAX_STRIDE);
    return VCN_OK;
}

// How far the shape can go before it has left what it stood on. A needle counts as a little wider.
static double size_along(const vcni_walker *walker, vcni_vec motion) {
    const vcni_convex *shape = &walker->around.shape;
    double height = vcni_convex_width(shape, walker->up);
    vcni_vec forward = vcni_unit(vcni_level(walker, motion));
    if (vcni_size(forward) == 0)
        forward = vcni_square_to(walker->up);
    double width = vcni_greater(vcni_convex_width(shape, forward), height / 16);
    return vcni_lesser(width, height) / 2 + walker->around.skin;
}

static void begin(vcni_walker *walker, const vcn_character *character, vcni_vec position, vcni_vec motion) {
    vcni_surroundings *around = &walker->around;
    around->shape = vcni_convex_of_shape(&character->shape);
    around->shape.origin = vcni_add(around->shape.origin, position);
    vcni_vec sizes = vcni_convex_magnitudes(&around->shape);
    around->magnitude = vcni_greater(vcni_greater(sizes.x, sizes.y), sizes.z);
    around->skin = vcni_greater(character->skin, LEAST_SKIN * around->magnitude);
    around->tolerance = TOLERANCE * around->skin;
    around->heading = motion;
    around->ignored_id = VCN_NO_ID;
    around->center = (vcni_vec){0, 0, 0};
    around->reach = -1;
    around->count = 0;

    walker->shape = &character->shape;
    walker->up = vcni_unit(vcni_vec_of(character->up));
    walker->least_rise = cosine_of(character->max_slope_degrees) - SLOPE_SLACK;
    walker->max_gradient = sqrt(1 - walker->least_rise * walker->least_rise) / walker->least_rise;
    walker->step_height = character->step_height;
    walker->snap_distance = character->snap_distance;
    vcni_vec lowest = vcni_convex_support(&around->shape, vcni_times(walker->up, -1));
    walker->feet =
        vcni_height(walker, vcni_add(around->shape.origin, lowest)) - around->shape.radius - around->skin;
    around->size = size_along(walker, motion);
    walker->spent = 0;
    walker->pushed = walker->stance.place = (vcni_vec){0, 0, 0};
    walker->stance.is_walking = false;
    walker->stance.foothold = walker->feet;
    memset(&walker->report, 0, sizeof walker->report);
    walker->report.turn[3] = 1;
}

// Tells a shape that has moved from another that has taken its id. It holds no address, so that a character
// is the same bytes in any process.
static uint32_t mark_of(const vcni_packed_shape *packed) {
    vcn_shape shape = vcni_unpack_shape(packed);
    vcn_box bounds = vcni_shape_local_bounds(&shape);
    uint64_t mark = (uint64_t)shape.kind << 32 | vcni_float_bits(shape.radius);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t sides =
            (uint64_t)vcni_float_bits(bounds.min[axis]) << 32 | vcni_float_bits(bounds.max[axis]);
        mark = (mark * 0x9e3779b97f4a7c15U + sides) * 0x9e3779b97f4a7c15U +
               vcni_float_bits(shape.half_size[axis]);
    }
    return (uint32_t)vcni_mix(mark);
}

// The half-way direction between two level ones gives the quaternion without an angle.
static void report_turn(vcni_walker *walker, vcni_vec from, vcni_vec to) {
    vcni_vec half = vcni_add(from, vcni_unit(vcni_level(walker, to)));
    half = vcni_size(half) > 0 ? vcni_unit(half) : vcni_cross(walker->up, from);
    vcni_vec_store(walker->report.turn, vcni_times(walker->up, vcni_height(walker, vcni_cross(from, half))));
    walker->report.turn[3] = (float)vcni_dot(from, half);
}

// Takes the point under the character to where the ground has taken it, as far as other shapes allow.
static void ride(vcni_walker *walker, const vcn_scene *scene, const memory *kept) {
    const vcn_transform *before = &kept->ground_transform;
    if (!vcni_world_shows(scene->world, kept->ground_id))
        return;
    const vcni_packed_shape *ground = vcni_world_visible_payload(scene->world, kept->ground_id);
    const vcn_transform *now = &ground->transform;
    if (memcmp((const char *)now, (const char *)before, sizeof *now) == 0 ||
        mark_of(ground) != kept->ground_mark)
        return;
    vcni_surroundings *around = &walker->around;
    vcni_vec sole = vcni_add(vcni_level(walker, around->shape.origin), vcni_times(walker->up, walker->feet));
    vcni_inverse inverse = vcni_transform_invert(before);
    vcni_vec local = vcni_inverse_apply(&inverse, vcni_sub(sole, vcni_transform_column(before, 3)));
    vcni_vec carry = vcni_sub(vcni_transform_point(now, local), sole);
    if (!(vcni_length(carry) <= longest_stride(&around->shape, walker->up, around->skin)))
        return;
    vcni_vec forward = vcni_square_to(walker->up);
    report_turn(walker, forward, vcni_transform_direction(now, vcni_inverse_apply(&inverse, forward)));
    around->ignored_id = kept->ground_id;
    vcni_go_to(walker, walker->stance.place);
    vcni_slide(walker, carry, false);
    around->ignored_id = VCN_NO_ID;
    walker->spent = 0;
    for (size_t i = 0; i < walker->report.hit_count; i++)
        walker->report.hits[i].t = 0;
}

static void report_footing(vcni_walker *walker, bool is_rising) {
    const vcni_stance *stance = &walker->stance;
    const vcni_touch *ground = NULL;
    double most = VCNI_UPRIGHT;
    for (size_t i = 0; i < stance->touches.count && !is_rising; i++) {
        double upward = vcni_height(walker, stance->touches.items[i].normal);
        if (upward > most && (!stance->is_walking || (stance->grounds >> i & 1))) {
            ground = &stance->touches.items[i];
            most = upward;
        }
    }
    vcn_character_report *report = &walker->report;
    report->ground.id = report->ground.triangle = VCN_NO_ID;
    if (ground) {
        report->ground = vcni_contact_of(ground, 1);
        bool is_borne = stance->is_walking || vcni_length(vcni_way_down(walker)) < VCNI_UPRIGHT;
        report->footing = is_borne ? VCN_FOOTING_GROUND : VCN_FOOTING_STEEP;
    }
    report->is_stuck = stance->touches.count && stance->touches.items[0].gap < 0;
}

static void set_position(vcn_character *character, memory *kept, vcni_vec position) {
    vcni_vec_store(character->position, position);
    memcpy(kept->position, character->position, sizeof kept->position);
    vcni_vec_store(kept->remainder, vcni_sub(position, vcni_vec_of(character->position)));
    memcpy(character->opaque, kept, sizeof *kept);
}

typedef struct solid_visit {
    vcni_target_visit visit;
    const vcn_scene *scene;
    vcni_target_visit *receiver;
} solid_visit;

static void meet_unless_sensor(vcni_target_visit *visit, uint32_t id, const vcn_shape *target) {
    const solid_visit *relay = (const solid_visit *)visit;
    const vcni_packed_shape *packed = vcni_world_visible_payload(relay->scene->world, id);
    relay->receiver->first_part = visit->first_part;
    if (!(packed->flags & VCNI_SHAPE_IS_SENSOR))
        relay->receiver->meet(relay->receiver, id, target);
    visit->path.max_t = relay->receiver->path.max_t;
}

static void visit_solids(const vcni_targets *targets, vcni_target_visit *visit) {
    solid_visit relay = {*visit, targets->owner, visit};
    relay.visit.meet = meet_unless_sensor;
    vcni_targets all =
        vcni_scene_targets((vcni_scene_query){targets->owner, targets->filter, targets->query});
    all.visit(&all, &relay.visit);
}

static void move(vcn_character *character, vcni_scene_query query, vcni_vec motion) {
    memory kept = recall(character);
    vcni_vec position = vcni_add(vcni_vec_of(character->position), vcni_vec_of(kept.remainder));
    vcni_targets targets = vcni_scene_targets(query);
    targets.visit = visit_solids;
    vcni_walker walker;
    vcni_stance *stance = &walker.stance;
    walker.around.targets = &targets;
    begin(&walker, character, position, motion);
    if (kept.is_riding)
        ride(&walker, query.scene, &kept);
    vcni_vec carried = stance->place;

    // A level motion is level only to within rounding, if `up` is along no axis.
    bool is_rising = vcni_height(&walker, motion) > VCNI_CONTACT_SHARE * vcni_size(motion);
    stance->is_walking = kept.is_walking && !is_rising;
    stance->foothold = vcni_height(&walker, vcni_add(position, carried)) + kept.foothold;
    vcni_gather_pieces(&walker.around, carried, vcni_lesser(vcni_length(motion), walker.around.size));
    vcni_go_to(&walker, carried);
    vcni_slide(&walker, motion, !is_rising);

    report_footing(&walker, is_rising);
    vcni_vec_store(walker.report.carried, carried);
    vcni_vec_store(walker.report.pushed, walker.pushed);
    vcni_vec_store(walker.report.walked, vcni_sub(vcni_sub(stance->place, carried), walker.pushed));
    memcpy(&character->report, &walker.report, sizeof walker.report);
    position = vcni_add(position, stance->place);
    kept =
        (memory){.is_walking = stance->is_walking, .is_riding = walker.report.footing == VCN_FOOTING_GROUND};
    if (kept.is_riding) {
        kept.foothold = (float)(stance->foothold - vcni_height(&walker, position));
        kept.ground_id = walker.report.ground.id;
        const vcni_packed_shape *ground = vcni_world_visible_payload(query.scene->world, kept.ground_id);
        kept.ground_transform = ground->transform;
        kept.ground_mark = mark_of(ground);
    }
    set_position(character, &kept, position);
}

vcn_character vcn_character_make(const vcn_shape *shape, const float position[3], const float up[3]) {
    VCNI_GUARD_FLOATS(vcn_character, vcn_character_make(shape, position, up));
    vcn_character character;
    memset(&character, 0, sizeof character);
    character.up[1] = character.report.turn[3] = 1;
    character.max_slope_degrees = 45;
    character.report.ground.id = character.report.ground.triangle = VCN_NO_ID;
    if (position)
        memcpy(character.position, position, sizeof character.position);
    if (up)
        memcpy(character.up, up, sizeof character.up);
    if (shape)
        character.shape = *shape;
    const char *fault;
    if (check_shape(shape, &fault) == VCN_OK && vcni_is_within(character.up, FLT_MAX)) {
        vcni_convex convex = vcni_convex_of_shape(shape);
        double height = vcni_convex_width(&convex, vcni_unit(vcni_vec_of(character.up)));
        character.step_height = character.snap_distance = (float)(height / 6);
        character.skin = (float)(height / 180);
    }
    return character;
}

vcn_status vcn_character_move(vcn_character *character, const vcn_scene *scene, const float motion[3],
                              const vcn_filter *filter, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_character_move(character, scene, motion, filter, error));
    if (!character || !scene || !motion)
        return vcni_fail_null(error, !character ? "character" : !scene ? "scene" : "motion");
    vcn_status status = check(character, motion, filter, 0, error);
    if (status == VCN_OK)
        move(character, (vcni_scene_query){scene, filter ? filter : &vcni_no_filter, 0}, vcni_vec_of(motion));
    return status;
}

typedef struct crowd {
    vcn_character *characters;
    const vcn_scene *scene;
    vcni_inputs motions;
} crowd;

static size_t move_one(const void *context, size_t index, void *results, size_t capacity) {
    const crowd *all = context;
    (void)results;
    move(&all->characters[index], (vcni_scene_query){all->scene, vcni_filter_at(&all->motions, index), index},
         vcni_vec_of(vcni_input_at(&all->motions, index)));
    return capacity;
}

vcn_status vcn_character_move_batch(vcn_character *characters, size_t count, const vcn_scene *scene,
                                    const float *motions, const vcn_filter *filters, size_t filter_count,
                                    vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_character_move_batch(characters, count, scene, motions, filters,
                                                           filter_count, batch, error));
    if (!scene || (count && (!characters || !motions)))
        return vcni_fail_null(error, !scene ? "scene" : !characters ? "characters" : "motions");
    crowd all = {characters, scene, {motions, 3 * sizeof(float), count, filters, filter_count}};
    vcn_status status = vcni_inputs_check(&all.motions, NULL, batch, error);
    for (size_t i = 0; status == VCN_OK && i < count; i++)
        status = check(&characters[i], motions + 3 * i, NULL, i, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_CONTACT, .context = &all, .answer = move_one};
    return vcni_batch_run_unlisted(batch, &request, error);
}

vcn_shape vcn_character_shape(const vcn_character *character) {
    VCNI_GUARD_FLOATS(vcn_shape, vcn_character_shape(character));
    if (!character)
        return (vcn_shape){0};
    vcn_shape shape = character->shape;
    for (int axis = 0; axis < 3; axis++)
        shape.transform.rows[axis][3] += character->position[axis];
    return shape;
}

void vcn_character_shift_origin(vcn_character *character, const float origin[3]) {
    VCNI_GUARD_FLOATS_VOID(vcn_character_shift_origin(character, origin));
    if (!character || !origin)
        return;
    memory kept = recall(character);
    for (int axis = 0; axis < 3; axis++)
        kept.ground_transform.rows[axis][3] -= origin[axis];
    vcni_vec position = vcni_sub(vcni_vec_of(character->position), vcni_vec_of(origin));
    set_position(character, &kept, vcni_add(position, vcni_vec_of(kept.remainder)));
}
