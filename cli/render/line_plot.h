// Draws one curve between numbered axes.
#ifndef CLI_RENDER_LINE_PLOT_H
#define CLI_RENDER_LINE_PLOT_H

#include "formats/output_file.h"

/// Both axes start at 0. The values are finite and not negative.
typedef struct line_plot {
    const double *values; ///< At the middles of `count` equal steps from 0 to `width`.
    size_t count;
    double width;
    const char *x_name, *y_name; ///< Of the few letters that it can draw: "g", "r" and brackets.
} line_plot;

bool write_line_plot(const line_plot *plot, output_file *file);

#endif
