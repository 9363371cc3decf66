// Stretches a box along its motion.
//
// A longer stretch means fewer searches but more candidates to test in each frame. The sum of the two is
// least where the stretch goes with the square root of the speed, up to the reach.
#include "world/store/fat.h"

// A body that would cross the reach in fewer frames gets no fat box. One that takes more than the second
// many gets less than the reach.
static const float MIN_FRAMES = 2;
static const float FULL_REACH_FRAMES = 32;

// A body is taken to hold its direction for so many frames. It gets this share of that way as a margin on all
// sides, and the second share of its way in later frames.
static const float STRAIGHT_FRAMES = 16;
static const float MARGIN_SHARE = 0.15F;
static const float WANDER_SHARE = 0.5F;

// A fat box that has this many times the reach to spare on some axis is cut down.
static const float OVERSIZE = 4;

static float reach_of(const vcni_fat_rule *rule) {
    return rule->fixed > 0 ? rule->fixed : rule->reach;
}

static float margin_in_steps(float frames) {
    float straight = vcni_min(frames, STRAIGHT_FRAMES);
    return straight * MARGIN_SHARE + (frames - straight) * WANDER_SHARE;
}

float vcni_fat_frames(const vcni_fat_rule *rule, float speed, float size) {
    // The bounds keep a body that stands still from dividing by zero, and the frames finite.
    speed = vcni_max(speed, FLT_MIN);
    float most = vcni_min(reach_of(rule) / speed, 1e12F);
    if (!(most >= MIN_FRAMES))
        return 1;
    if (most <= FULL_REACH_FRAMES || rule->fixed > 0)
        return most;
    // A small body that creeps through a dense spot must not trail the room that suits a typical one.
    return sqrtf(FULL_REACH_FRAMES * vcni_max(vcni_min(size / speed, most), FULL_REACH_FRAMES));
}

float vcni_fat_growth(const vcni_fat_rule *rule, float speed, float size) {
    float frames = vcni_fat_frames(rule, speed, size);
    // Along one axis, and with the random share of the frames, about this much of each is left.
    float steps = 0.4F * vcni_min(frames, STRAIGHT_FRAMES) + 1.5F * margin_in_steps(frames);
    float room = rule->fixed > 0 ? 2 * rule->fixed : frames == 1 ? 0 : speed * steps;
    float stretch = 1 + vcni_min(room / vcni_max(size, FLT_MIN), 100);
    return stretch * stretch * stretch;
}

bool vcni_fatten(const vcni_fat_rule *rule, uint32_t slot, const vcn_box *box, const vcn_box *before,
                 const vcn_box *old, vcn_box *fat) {
    float margin = rule->fixed;
    float frames = 0;
    bool may_keep_room = false;
    *fat = *box;
    if (rule->fixed == 0) {
        float speed = vcni_box_speed(box, before);
        frames = vcni_fat_frames(rule, speed, vcni_box_longest_edge(box));
        if (frames == 1 || speed == 0)
            return false;
        float random = (float)(((slot + rule->seed) * 0x9e3779b1U) >> 8) * 0x1p-24F;
        frames *= rule->least_share + (1 - rule->least_share) * random;
        margin = speed * margin_in_steps(frames);
        may_keep_room = old && frames >= FULL_REACH_FRAMES;
        frames = vcni_min(frames, STRAIGHT_FRAMES);
    }
    float most_room = vcni_min(rule->reach, vcni_box_longest_edge(box));
    for (int axis = 0; axis < 3; axis++) {
        // A step that is not finite gives NaN here; this operand order drops it.
        float behind = vcni_min((box->min[axis] - before->min[axis]) * frames, 0);
        float ahead = vcni_max((box->max[axis] - before->max[axis]) * frames, 0);
        float min = vcni_max(box->min[axis] + (behind - margin), -FLT_MAX);
        float max = vcni_min(box->max[axis] + (ahead + margin), FLT_MAX);
        // A slow body that rattles in place keeps the room that it had, and so in the end stops leaving it.
        float joint_min = may_keep_room ? vcni_min(min, old->min[axis]) : min;
        float joint_max = may_keep_room ? vcni_max(max, old->max[axis]) : max;
        bool keeps_room = (box->min[axis] - joint_min) + (joint_max - box->max[axis]) <= most_room;
        fat->min[axis] = keeps_room ? joint_min : min;
        fat->max[axis] = keeps_room ? joint_max : max;
    }
    return true;
}

bool vcni_fat_is_oversized(const vcni_fat_rule *rule, const vcn_box *box, const vcn_box *fat,
                           vcn_box *smaller) {
    float reach = reach_of(rule);
    bool is_oversized = false;
    for (int axis = 0; axis < 3; axis++) {
        is_oversized |=
            (box->min[axis] - fat->min[axis]) + (fat->max[axis] - box->max[axis]) > OVERSIZE * reach;
        smaller->min[axis] = vcni_max(box->min[axis] - reach, fat->min[axis]);
        smaller->max[axis] = vcni_min(box->max[axis] + reach, fat->max[axis]);
    }
    return is_oversized;
}
