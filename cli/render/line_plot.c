// Everything is a line of the rasteriser, the lettering too.
#include "render/line_plot.h"

#include "formats/decimal.h"
#include "render/picture.h"
#include "render/raster.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// In samples. A glyph is drawn on a grid of 5 by 10 points.
enum { MARGIN = 200, GRID_STEP = 5, GLYPH_ADVANCE = 6 * GRID_STEP, GLYPH_MIDDLE = 3 * GRID_STEP };
enum { MOST_TICKS = 8 };

static const color GRID_COLOR = {52, 62, 88}, TEXT_COLOR = {214, 222, 238}, CURVE_COLOR = {255, 132, 48};

// Each stroke is a run of points, with a digit for x and one for y. The baseline is at y = 6.
static const char *const GLYPHS[128] = {
    ['0'] = "103041453616050110",
    ['1'] = "112026 1636",
    ['2'] = "01103041420646",
    ['3'] = "01103041423323 334445361605",
    ['4'] = "36300444",
    ['5'] = "400002324345361605",
    ['6'] = "30100105163645443303",
    ['7'] = "004016",
    ['8'] = "13020110304142331304051636454433",
    ['9'] = "16364541301001021343",
    ['.'] = "1525261615",
    ['-'] = "0343",
    ['+'] = "0343 2125",
    ['e'] = "044443321203051646",
    ['g'] = "45361605031232434248391908",
    ['r'] = "1216 13223243",
    ['('] = "30121537",
    [')'] = "10323517",
};

static void draw_line(canvas *picture, double x, double y, double to_x, double to_y, color paint) {
    raster_line(picture, &(lens){.zoom = 1}, (vector[]){{{x, y, 0}}, {{to_x, to_y, 0}}},
                &(brush){.paint = paint, .opacity = 1});
}

// `anchor` is the share of the text that lies left of x.
static void draw_text(canvas *picture, const char *text, double x, double y, double anchor) {
    x -= anchor * GLYPH_ADVANCE * (double)strlen(text);
    y -= GLYPH_MIDDLE;
    for (; *text; text++, x += GLYPH_ADVANCE) {
        for (const char *at = GLYPHS[*text & 127]; at && at[2]; at += at[2] == ' ' ? 3 : 2)
            if (at[2] != ' ')
                draw_line(picture, x + GRID_STEP * (at[0] - '0'), y + GRID_STEP * (at[1] - '0'),
                          x + GRID_STEP * (at[2] - '0'), y + GRID_STEP * (at[3] - '0'), TEXT_COLOR);
    }
}

// 1, 2 or 5 times a power of ten.
static double tick_step(double range) {
    double power = pow(10, floor(log10(fmax(range / MOST_TICKS, 10 * DBL_MIN)))),
           steps = range / power / MOST_TICKS;
    return power * (steps <= 1 ? 1 : steps <= 2 ? 2 : steps <= 5 ? 5 : 10);
}

static void draw_ticks(canvas *picture, double range, bool is_vertical) {
    double right = picture->width - MARGIN, bottom = picture->height - MARGIN, step = tick_step(range);
    for (int tick = 0; tick <= MOST_TICKS && tick * step / range < 1.001; tick++) {
        char label[NUMBER_TEXT_BYTES];
        snprintf(label, sizeof label, "%.3g", tick * step);
        double share = tick * step / range;
        double x = MARGIN + share * (right - MARGIN), y = bottom - share * (bottom - MARGIN);
        color paint = tick == 0 ? TEXT_COLOR : GRID_COLOR;
        if (is_vertical) {
            draw_line(picture, MARGIN, y, right, y, paint);
            draw_text(picture, label, MARGIN - GLYPH_MIDDLE, y, 1);
        } else {
            draw_line(picture, x, MARGIN, x, bottom, paint);
            draw_text(picture, label, x, bottom + 3 * GLYPH_MIDDLE, 0.5);
        }
    }
}

static void draw_curve(canvas *picture, const line_plot *plot, double height) {
    double bottom = picture->height - MARGIN, step = (picture->width - 2 * MARGIN) / (double)plot->count;
    double last_x = MARGIN, last_y = 0;
    for (size_t i = 0; i <= plot->count; i++) {
        double x = MARGIN + step * fmin((double)i + 0.5, (double)plot->count);
        double y = i < plot->count ? bottom - plot->values[i] / height * (bottom - MARGIN) : last_y;
        for (int offset = -1; offset <= 1; offset++) // For a thicker line.
            draw_line(picture, last_x + offset, (i > 0 ? last_y : y) + offset, x + offset, y + offset,
                      CURVE_COLOR);
        last_x = x;
        last_y = y;
    }
}

bool write_line_plot(const line_plot *plot, output_file *file) {
    double highest = 1;
    for (size_t i = 0; i < plot->count; i++)
        highest = fmax(highest, plot->values[i]);
    double height = fmin(ceil(highest / tick_step(highest)) * tick_step(highest), DBL_MAX);
    canvas picture = sized_picture(PICTURE_WIDTH, PICTURE_HEIGHT, false);
    draw_ticks(&picture, plot->width, false);
    draw_ticks(&picture, height, true);
    draw_text(&picture, plot->x_name, picture.width / 2.0, picture.height - MARGIN / 2.5, 0.5);
    draw_text(&picture, plot->y_name, MARGIN, MARGIN / 1.6, 0.5);
    draw_curve(&picture, plot, height);
    bool is_written = canvas_write_png(&picture, file);
    canvas_destroy(&picture);
    return is_written;
}
