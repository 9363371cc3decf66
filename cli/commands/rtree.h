// The actions of `vicinal rtree`. Each gets its own name as the first argument.
#ifndef CLI_COMMANDS_RTREE_H
#define CLI_COMMANDS_RTREE_H

#include "shell/options.h"

#define RTREE_BUILD_EXAMPLE                                                                                  \
    "printf 'id,min_x,min_y,max_x,max_y\\n7,0,0,2,2\\n8,5,5,6,9\\n' | vicinal rtree build map.idx -"

#define RTREE_SHAPES_HELP                                                                                    \
    "  min_x,min_y[,min_z],max_x,max_y[,max_z]  a box\n"                                                     \
    "  x,y[,z]                                  or a point\n"

/// Like `command_line_parse`, for a line whose first operand is the index.
bool parse_index_line(command_line *line, int count, char **arguments, exit_status *status);

exit_status run_rtree_build(int count, char **arguments);
exit_status run_rtree_add(int count, char **arguments);
exit_status run_rtree_remove(int count, char **arguments);
exit_status run_rtree_compact(int count, char **arguments);
exit_status run_rtree_window(int count, char **arguments);
exit_status run_rtree_nearest(int count, char **arguments);
exit_status run_rtree_check(int count, char **arguments);

#endif
