// Reads a table of boxes or balls, frame by frame and body by body.
#ifndef CLI_FORMATS_BODY_TABLE_H
#define CLI_FORMATS_BODY_TABLE_H

#include "bodies/body.h"
#include "formats/results.h"
#include "formats/table.h"

#include <vicinal/world.h>

/// Grains are balls with no groups, layers or static ones. Points are the same, and their radius is 0.
enum { SHAPE_FROM_COLUMNS, SHAPE_ASKED_BOXES, SHAPE_ASKED_BALLS, SHAPE_ASKED_GRAINS, SHAPE_ASKED_POINTS };

typedef struct body_table_options {
    table_options table;
    int shape;           ///< One of the above.
    bool follows_bodies; ///< From frame to frame, so that their ids matter.
} body_table_options;

typedef struct body_table_layout {
    shape_kind kind;
    bool has_z, has_ids, has_frames;
    bool has_filters;                      ///< A column for static bodies, groups or layers.
    const name_set *ids, *groups, *layers; ///< Those read so far.
} body_table_layout;

typedef struct body_table body_table;

void add_body_table_options(command_line *line, body_table_options *options);

/// Takes over `source`. NULL on failure.
body_table *body_table_open(byte_input *source, const body_table_options *options);

/// Accepts NULL.
void body_table_close(body_table *bodies);

body_table_layout body_table_get_layout(const body_table *bodies);

/// Call it first, and after each frame's bodies. A table without frames is one frame, number 0.
read_result body_table_next_frame(body_table *bodies, double *frame);

/// READ_END at the end of the frame. Ids count from 0 in the order in which they first appear in the file.
read_result body_table_next_body(body_table *bodies, uint32_t *id, body *found);

/// The line on which the current frame starts; just the file if it has no frames.
place body_table_frame_place(const body_table *bodies);

/// Adds two cells, with the names that the bodies of `pairs.items[index]` have in a file with ids.
void body_table_write_ids(const body_table *bodies, vcn_pairs pairs, size_t index, result_writer *results);

#endif
