// Projects portals onto the image plane.
//
// A portal is thickened by some roundings of `float`, so each true sight line lies well inside its windows,
// and roundings in `double` cannot lose it. Windows get no margin of their own, which would grow in a loop.
// The near plane never cuts a portal, since what is beyond it shows through one that is nearer.
#include "view/portals/projection.h"

#include "base/numbers.h"

// Half the width of the front and back screens, at a distance of 1: they take in 172 degrees.
static const double FRONT_EXTENT = 16;

// A plane passes through the eye if it misses by no more than this share of their numbers.
static const double THROUGH_EYE = 0x1p-40;

// As shares of the size of a screen.
static const double LEAST_MARGIN = 0x1p-28, TOLERANCE = 0x1p-44;

// A parallel view runs along a plane if the sine between them is below this.
static const double GRAZING = 0x1p-30;

static void add_screen(vcni_projection *projection, const vcni_vec axes[3], double width, double height,
                       const vcni_vec *sides, size_t side_count) {
    vcni_screen *screen = &projection->screens[projection->screen_count];
    *screen = (vcni_screen){
        axes[0],
        axes[1],
        axes[2],
        {4, {{-width, -height, 0}, {width, -height, 0}, {width, height, 0}, {-width, height, 0}}}};
    vcni_half_space lines[VCN_FRUSTUM_MAX_PLANES];
    for (size_t i = 0; i < side_count; i++)
        lines[i] = (vcni_half_space){{vcni_dot(sides[i], axes[0]), vcni_dot(sides[i], axes[1]), 0},
                                     vcni_dot(sides[i], axes[2])};
    projection->screen_count +=
        vcni_window_cut(&screen->view, lines, side_count, FRONT_EXTENT * LEAST_MARGIN);
}

// Every sight line leaves the eye towards the front of all `sides`.
static void add_screens(vcni_projection *projection, const vcni_vec *sides, size_t count) {
    vcni_vec sum = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        sum = vcni_add(sum, sides[i]);
    vcni_vec z = vcni_size(sum) > GRAZING ? vcni_unit(sum) : (vcni_vec){0, 0, 1};
    vcni_vec x = vcni_perpendicular(z), y = vcni_cross(z, x);
    double rim = 1 + LEAST_MARGIN, front = FRONT_EXTENT * rim, depth = rim / FRONT_EXTENT;
    for (int sign = 1; sign >= -1; sign -= 2) {
        add_screen(projection, (vcni_vec[]){x, y, vcni_times(z, sign)}, front, front, sides, count);
        add_screen(projection, (vcni_vec[]){y, z, vcni_times(x, sign)}, rim, depth, sides, count);
        add_screen(projection, (vcni_vec[]){x, z, vcni_times(y, sign)}, rim, depth, sides, count);
    }
}

static void init_perspective(vcni_projection *projection, const vcn_frustum *frustum) {
    projection->eye = (vcni_vec){frustum->eye[0], frustum->eye[1], frustum->eye[2]};
    projection->tolerance = TOLERANCE;
    projection->ends.plane_count = 0;
    vcni_vec sides[VCN_FRUSTUM_MAX_PLANES];
    size_t side_count = 0;
    for (size_t i = 0; i < frustum->plane_count; i++) {
        vcni_half_space half = vcni_half_space_of(&frustum->planes[i]);
        double height = vcni_height_in(half, projection->eye),
               rounding = THROUGH_EYE * vcni_size(projection->eye);
        if (height > rounding)
            projection->limits[projection->limit_count++] = (vcni_half_space){half.normal, height + rounding};
        else
            sides[side_count++] = half.normal;
        if (fabs(height) > rounding)
            projection->ends.planes[projection->ends.plane_count++] = frustum->planes[i];
    }
    add_screens(projection, sides, side_count);
}

static void init_parallel(vcni_projection *projection, const vcn_frustum *frustum, double magnitude) {
    vcn_plane ahead = {{-frustum->eye[0], -frustum->eye[1], -frustum->eye[2]}, 0};
    vcni_vec z = vcni_half_space_of(&ahead).normal, x = vcni_perpendicular(z);
    projection->tolerance = TOLERANCE * magnitude;
    for (size_t i = 0; i < frustum->plane_count; i++) {
        vcni_half_space half = vcni_half_space_of(&frustum->planes[i]);
        if (vcni_dot(half.normal, z) < GRAZING)
            projection->limits[projection->limit_count++] = vcni_widened(half, 2 * GRAZING * magnitude);
    }
    add_screen(projection, (vcni_vec[]){x, vcni_cross(z, x), z}, 2 * magnitude, 2 * magnitude, NULL, 0);
}

void vcni_projection_init(vcni_projection *projection, const vcn_frustum *frustum, double magnitude) {
    *projection = (vcni_projection){.is_parallel = frustum->eye[3] == 0, .ends = *frustum};
    if (projection->is_parallel)
        init_parallel(projection, frustum, magnitude);
    else
        init_perspective(projection, frustum);
}

// How far from its stored shape the portal may be.
static double slack_of(const vcni_projection *projection, const vcni_opening *opening) {
    double farthest = 0;
    for (size_t i = 0; i < opening->corner_count; i++)
        farthest = vcni_greater(farthest, vcni_size(vcni_sub(opening->corners[i], projection->eye)));
    return opening->thickness + VCNI_FLOAT_SLACK * farthest + 0x1p-48 * opening->magnitude;
}

// An eye that is this near stands in the portal, as far as floats can tell.
static double reach_of(const vcni_opening *opening, double slack) {
    return slack + VCNI_FLOAT_SLACK * opening->magnitude;
}

static double height_over_eye(const vcni_projection *projection, const vcni_opening *opening) {
    return vcni_dot(opening->normal, vcni_sub(opening->corners[0], projection->eye));
}

// Where sight lines are once they have passed `entry`. Returns false if it is seen edge on.
static bool find_beyond(const vcni_projection *projection, const vcni_opening *entry,
                        vcni_half_space *beyond) {
    double slack = slack_of(projection, entry), height = height_over_eye(projection, entry);
    double facing =
        projection->is_parallel ? vcni_dot(entry->normal, projection->screens[0].forward) : height;
    double sign = facing > 0 ? 1 : -1;
    *beyond = (vcni_half_space){vcni_times(entry->normal, sign), slack - sign * height};
    return fabs(facing) > (projection->is_parallel ? GRAZING : reach_of(entry, slack));
}

// The sight lines through a half plane of the screen, with a normal of length 1.
static vcni_half_space lifted(const vcni_projection *projection, const vcni_screen *screen,
                              vcni_half_space side) {
    vcni_vec across =
        vcni_add(vcni_times(screen->right, side.normal.x), vcni_times(screen->up, side.normal.y));
    if (projection->is_parallel)
        return (vcni_half_space){across, side.offset};
    return (vcni_half_space){vcni_unit(vcni_add(across, vcni_times(screen->forward, side.offset))), 0};
}

static size_t load_corners(const vcni_projection *projection, const vcni_opening *opening, vcni_vec *points) {
    for (size_t i = 0; i < opening->corner_count; i++)
        points[i] = vcni_sub(opening->corners[i], projection->eye);
    return opening->corner_count;
}

static bool holds_eye(const vcni_projection *projection, const vcni_opening *opening, double reach,
                      vcni_vec *points) {
    if (projection->is_parallel || fabs(height_over_eye(projection, opening)) > reach)
        return false;
    vcni_vec u = vcni_perpendicular(opening->normal), v = vcni_cross(opening->normal, u);
    vcni_vec normals[4] = {u, v, vcni_times(u, -1), vcni_times(v, -1)};
    size_t count = load_corners(projection, opening, points);
    for (size_t i = 0; i < 4; i++)
        count = vcni_polygon_clip(points, count, (vcni_half_space){normals[i], reach});
    return count > 0;
}

// Moves the points onto the screen. Returns what `slack` comes to there: infinity, right at the eye.
static double project(const vcni_projection *projection, const vcni_screen *screen, vcni_vec *points,
                      size_t count, double slack) {
    double margin = 0;
    for (size_t i = 0; i < count; i++) {
        double depth = projection->is_parallel ? 1 : vcni_dot(points[i], screen->forward);
        if (!projection->is_parallel && depth <= 2 * slack)
            return INFINITY;
        points[i] = (vcni_vec){vcni_dot(points[i], screen->right) / depth,
                               vcni_dot(points[i], screen->up) / depth, 0};
        margin = vcni_greater(
            margin, projection->is_parallel ? slack : slack * (1 + vcni_size(points[i])) / (depth - slack));
    }
    return margin + projection->tolerance * (LEAST_MARGIN / TOLERANCE);
}

bool vcni_narrow_window(const vcni_projection *projection, const vcni_screen *screen,
                        const vcni_opening *entry, const vcni_opening *opening, vcni_window *window,
                        vcni_opening_scratch *scratch) {
    double slack = slack_of(projection, opening);
    vcni_half_space beyond, sides[4 + VCNI_BOUNDING_SIDES];
    bool has_entry = entry && find_beyond(projection, entry, &beyond);
    vcni_vec *points = scratch->points;
    if (!has_entry && holds_eye(projection, opening, reach_of(opening, slack), points))
        return true;

    size_t count = load_corners(projection, opening, points);
    if (has_entry)
        count = vcni_polygon_clip(points, count, vcni_widened(beyond, slack));
    for (size_t i = 0; i < projection->limit_count; i++)
        count = vcni_polygon_clip(points, count, vcni_widened(projection->limits[i], slack));
    vcni_polygon_bounds(window->corners, window->count, sides);
    for (size_t i = 0; i < 4 && count; i++)
        count = vcni_polygon_clip(points, count, vcni_widened(lifted(projection, screen, sides[i]), slack));
    if (!count)
        return false;

    double margin = project(projection, screen, points, count, slack);
    if (margin == INFINITY)
        return true;
    count = vcni_polygon_hull(points, count, scratch->hull);
    vcni_polygon_bounds(scratch->hull, count, sides);
    return vcni_window_cut(window, sides, 4 + vcni_polygon_bounding_sides(scratch->hull, count, sides + 4),
                           margin);
}

// A plane that does not fit is left out, which only widens the frustum.
static void add_plane(vcn_frustum *frustum, vcni_half_space half, vcni_vec eye) {
    double offset = half.offset - vcni_dot(half.normal, eye) + 0x1p-48 * vcni_size(eye);
    if (frustum->plane_count < VCN_FRUSTUM_MAX_PLANES)
        frustum->planes[frustum->plane_count++] =
            (vcn_plane){{half.normal.x, half.normal.y, half.normal.z}, offset};
}

vcn_frustum vcni_window_frustum(const vcni_projection *projection, const vcni_screen *screen,
                                const vcni_opening *entry, const vcni_window *window) {
    vcn_frustum frustum = projection->ends;
    vcni_half_space beyond, sides[VCNI_BOUNDING_SIDES];
    if (find_beyond(projection, entry, &beyond))
        add_plane(&frustum, beyond, projection->eye);
    size_t count = vcni_polygon_bounding_sides(window->corners, window->count, sides);
    for (size_t i = 0; i < count; i++)
        add_plane(&frustum, lifted(projection, screen, sides[i]), projection->eye);
    return frustum;
}
