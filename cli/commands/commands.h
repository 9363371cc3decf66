// The commands. Each gets its own name as the first argument.
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "shell/messages.h"

exit_status run_clash(int count, char **arguments);
exit_status run_closest(int count, char **arguments);
exit_status run_demo(int count, char **arguments);
exit_status run_info(int count, char **arguments);
exit_status run_nearest(int count, char **arguments);
exit_status run_neighbors(int count, char **arguments);
exit_status run_overlap(int count, char **arguments);
exit_status run_pairs(int count, char **arguments);
exit_status run_range(int count, char **arguments);
exit_status run_raycast(int count, char **arguments);
exit_status run_render(int count, char **arguments);
exit_status run_rtree(int count, char **arguments);
exit_status run_solid(int count, char **arguments);
exit_status run_sweep(int count, char **arguments);
exit_status run_visible(int count, char **arguments);

#endif
