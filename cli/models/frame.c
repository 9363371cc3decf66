// Knows the units, and turns and scales between frames.
#include "models/frame.h"

#include "models/vector.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    double size;
    const char *names[4];
} UNITS[] = {{1, {"um", "micrometre", "micrometer", "micron"}},
             {MILLIMETRE, {"mm", "millimetre", "millimeter"}},
             {10 * MILLIMETRE, {"cm", "centimetre", "centimeter"}},
             {100 * MILLIMETRE, {"dm", "decimetre", "decimeter"}},
             {METRE, {"m", "metre", "meter"}},
             {1000 * METRE, {"km", "kilometre", "kilometer"}},
             {INCH, {"in", "inch", "inches"}},
             {12 * INCH, {"ft", "foot", "feet"}},
             {36 * INCH, {"yd", "yard"}}};

static bool is_word_or_plural(const char *text, const char *word) {
    size_t size = strlen(word);
    return strncasecmp(text, word, size) == 0 &&
           (!text[size] || (size > 2 && strcasecmp(text + size, "s") == 0));
}

double unit_named(const char *name) {
    for (size_t unit = 0; unit < sizeof UNITS / sizeof *UNITS; unit++)
        for (size_t i = 0; i < 4 && UNITS[unit].names[i]; i++)
            if (is_word_or_plural(name, UNITS[unit].names[i]))
                return UNITS[unit].size;
    return 0;
}

static placement turn_and_scale(model_axes source, model_axes target, double scale) {
    int pairs[3][2] = {{target.right, source.right}, {target.up, source.up}, {target.front, source.front}};
    placement change = {{{0}}};
    for (int i = 0; i < 3; i++)
        change.rows[abs(pairs[i][0]) - 1][abs(pairs[i][1]) - 1] =
            pairs[i][0] * pairs[i][1] > 0 ? scale : -scale;
    return change;
}

// In `unit`, with z up.
static placement move_on_map(const map_position *from, const map_position *to, double unit) {
    const double *a = from->x_axis, *b = to->x_axis;
    bool is_parallel = a[0] == b[0] && a[1] == b[1];
    double scale = from->scale / to->scale;
    double c = is_parallel ? scale : scale * (a[0] * b[0] + a[1] * b[1]),
           s = scale * (a[1] * b[0] - a[0] * b[1]);
    vector step = difference(from->origin, to->origin);
    return (placement){{{c, -s, 0, (step.at[0] * b[0] + step.at[1] * b[1]) / to->scale / unit},
                        {s, c, 0, (step.at[1] * b[0] - step.at[0] * b[1]) / to->scale / unit},
                        {0, 0, 1, step.at[2] / unit}}};
}

placement change_of_frame(const model_frame *from, const model_frame *to) {
    double scale = from->unit > 0 && to->unit > 0 ? from->unit / to->unit : 1;
    if (from->axes.up == 0 || to->axes.up == 0)
        return turn_and_scale(Y_UP, Y_UP, scale);
    if (from->map.scale == 0 || to->map.scale == 0)
        return turn_and_scale(from->axes, to->axes, scale);
    placement upright = turn_and_scale(from->axes, Z_UP, scale), back = turn_and_scale(Z_UP, to->axes, 1);
    placement move = move_on_map(&from->map, &to->map, to->unit), moved = place_within(&move, &upright);
    return place_within(&back, &moved);
}

int choose_up_axis(int asked, const model_frame *frame) {
    return asked >= 0 ? asked : frame->axes.up != 0 ? abs(frame->axes.up) - 1 : 1;
}
