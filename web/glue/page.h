// What the page offers to the C code of a view. page/library.ts supplies these functions.
//
// Positions are in CSS pixels from the top left of the canvas. Colours, settings and figures go by their
// names in style.css and index.html.
#ifndef WEB_PAGE_H
#define WEB_PAGE_H

#include <vicinal/base.h>

#ifdef __wasm__
#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(name)))
#define FOR_PAGE(name) __attribute__((export_name(#name))) name
#else // Only the linter reads the glue on other targets.
#define FROM_PAGE(name)
#define FOR_PAGE(name) name
#endif

typedef struct spot {
    double x, y;
} spot;

typedef enum finish { OUTLINED, FILLED } finish;

/// The value of a slider or a choice; 0 or 1 for a switch.
FROM_PAGE("setting") double page_setting(const char *name);

FROM_PAGE("set") void page_set(const char *name, double value);

/// Moves the ends of a slider, and its value if that lies beyond them.
FROM_PAGE("slider_range") void page_slider_range(const char *name, double min, double max);

/// Shows a number beside the canvas. NaN shows as a dash.
FROM_PAGE("figure") void page_figure(const char *name, double value);

/// Stops the view and shows the message.
FROM_PAGE("fail") _Noreturn void page_fail(const char *message);

FROM_PAGE("milliseconds") double page_milliseconds(void);

/// In the current theme, as a pixel: red in the lowest byte, then green, blue and opacity.
FROM_PAGE("color") uint32_t page_color(const char *name);

/// For all that is drawn until the next call.
FROM_PAGE("pen") void page_pen(const char *color, double opacity, double line_width);

FROM_PAGE("box") void page_box(double left, double top, double right, double bottom, finish style);
FROM_PAGE("circle") void page_circle(double x, double y, double radius, finish style);
FROM_PAGE("polygon") void page_polygon(const spot *corners, size_t count, finish style);
FROM_PAGE("line") void page_line(double from_x, double from_y, double to_x, double to_y);
FROM_PAGE("label") void page_label(double x, double y, double number);

/// Stretches the pixels over the whole canvas.
FROM_PAGE("picture") void page_picture(const uint32_t *pixels, int width, int height);

/// How many of the screen's pixels lie along one CSS pixel.
FROM_PAGE("density") double page_density(void);

#endif
