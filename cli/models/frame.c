// Knows the units, and turns and scales between frames.
#include "models/frame.h"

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

placement change_of_frame(const model_frame *from, const model_frame *to) {
    double scale = from->unit > 0 && to->unit > 0 ? from->unit / to->unit : 1;
    bool turns = from->axes.up != 0 && to->axes.up != 0;
    model_axes source = turns ? from->axes : Y_UP, target = turns ? to->axes : Y_UP;
    int pairs[3][2] = {{target.right, source.right}, {target.up, source.up}, {target.front, source.front}};
    placement change = {{{0}}};
    for (int i = 0; i < 3; i++)
        change.rows[abs(pairs[i][0]) - 1][abs(pairs[i][1]) - 1] =
            pairs[i][0] * pairs[i][1] > 0 ? scale : -scale;
    return change;
}

int choose_up_axis(int asked, const model_frame *frame) {
    return asked >= 0 ? asked : frame->axes.up != 0 ? abs(frame->axes.up) - 1 : 1;
}
