// Gets a character out of what it was put in, or what has moved into it.
//
// Each round finds the shortest move that clears the planes of all touches, and makes it as far as the other
// pieces allow. So a character that is crushed is never pushed through a wall.
#include "collision/character/planes.h"
#include "collision/character/walker.h"

enum { MAX_ROUNDS = 12, MAX_CONTACTS = 32 };

// In sizes of the character and depths of the overlap: the longest way out between planes that nearly face
// each other. A longer one would shoot it out like a pip.
static const double LONGEST_WAY = 4;

typedef struct overlaps {
    size_t count;
    vcni_touch items[VCNI_MAX_LIMITS];
} overlaps;

static double least_gap(const vcni_walker *walker) {
    const vcni_touches *touches = &walker->stance.touches;
    return touches->count ? touches->items[0].gap : walker->around.skin;
}

static void add_overlap(overlaps *list, vcni_touch touch) {
    for (size_t i = 0; i < list->count; i++)
        if (vcni_dot(list->items[i].normal, touch.normal) > 1 - VCNI_CONTACT_SHARE)
            return;
    if (list->count < VCNI_MAX_LIMITS)
        list->items[list->count++] = touch;
}

// Once the cores meet, the shortest way out of one piece may only lead into the next. Contacts know of seams.
static void list_deep_overlaps(const vcni_walker *walker, const vcn_shape *start, overlaps *list) {
    vcn_shape shape = *start;
    vcni_vec origin = vcni_add(walker->around.shape.origin, walker->stance.place);
    shape.transform.rows[0][3] = (float)origin.x;
    shape.transform.rows[1][3] = (float)origin.y;
    shape.transform.rows[2][3] = (float)origin.z;
    vcn_contact contacts[MAX_CONTACTS];
    size_t count = vcni_find_contacts(&shape, walker->around.targets, (float)walker->around.skin, contacts,
                                      MAX_CONTACTS);
    for (const vcn_contact *contact = contacts; contact < contacts + count; contact++)
        add_overlap(list, (vcni_touch){vcni_unit(vcni_vec_of(contact->normal)), vcni_vec_of(contact->point),
                                       -(double)contact->depth, contact->id, contact->triangle});
}

static void list_overlaps(const vcni_walker *walker, overlaps *list) {
    const vcni_touches *touches = &walker->stance.touches;
    list->count = 0;
    if (least_gap(walker) + walker->around.shape.radius + touches->pieces[0].radius <=
        walker->around.tolerance)
        list_deep_overlaps(walker, walker->shape, list);
    for (size_t i = 0, count = list->count ? 0 : touches->count; i < count; i++)
        add_overlap(list, touches->items[i]);
}

// If `is_square`, gentle slopes push straight up, so that it does not creep down them, and steep ones push
// level, so that it does not creep up.
static bool find_way(const vcni_walker *walker, const overlaps *list, double gap, bool is_square,
                     vcni_vec *way) {
    vcni_limits limits;
    limits.count = 0;
    double depth = 0;
    for (const vcni_touch *touch = list->items; touch < list->items + list->count; touch++) {
        vcni_vec normal = touch->normal;
        if (is_square && touch->gap < gap && vcni_height(walker, normal) > 0) {
            vcni_vec level = vcni_level(walker, normal);
            normal = vcni_is_gentle(walker, touch) ? vcni_sub(normal, level) : level;
        }
        vcni_add_limit(&limits, normal, gap - touch->gap);
        depth = vcni_greater(depth, -touch->gap);
    }
    if (!vcni_nearest_allowed(&limits, (vcni_vec){0, 0, 0}, way) ||
        vcni_length(*way) > LONGEST_WAY * (walker->around.size + depth))
        return false;
    for (const vcni_touch *touch = list->items; touch < list->items + list->count; touch++)
        if (touch->gap + vcni_dot(touch->normal, *way) < gap - walker->around.tolerance)
            return false;
    return true;
}

// Where the whole skin has no room, a part of it may have.
static bool find_best_way(const vcni_walker *walker, const overlaps *list, vcni_vec *way) {
    const vcni_surroundings *around = &walker->around;
    if (find_way(walker, list, around->skin, true, way))
        return true;
    double gap = around->skin;
    for (int halvings = 0; halvings < 6 && gap > least_gap(walker) + 2 * around->tolerance; halvings++) {
        if (find_way(walker, list, gap, false, way))
            return true;
        gap /= 2;
    }
    return false;
}

static bool is_clear(const vcni_walker *walker) {
    return least_gap(walker) >= walker->around.skin - 2 * walker->around.tolerance;
}

bool vcni_depenetrate(vcni_walker *walker) {
    vcni_stance *stance = &walker->stance;
    for (int round = 0; round < MAX_ROUNDS && !is_clear(walker); round++) {
        overlaps list;
        list_overlaps(walker, &list);
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i].gap < walker->around.skin / 2)
                vcni_note_hit(walker, &list.items[i]);
        vcni_advance advance = {.from = stance->place, .touches = &stance->touches, .passes_overlaps = true};
        if (!find_best_way(walker, &list, &advance.motion))
            return false;
        vcni_touch stop;
        vcni_vec way = vcni_times(advance.motion, vcni_free_share(&walker->around, &advance, &stop));
        if (vcni_size(way) == 0)
            return false;
        walker->pushed = vcni_add(walker->pushed, way);
        vcni_go_to(walker, vcni_add(stance->place, way));
    }
    return is_clear(walker);
}
