// `vicinal rtree`: picks the action on an index file.
#include "commands/rtree.h"

#include "commands/commands.h"
#include "shell/menu.h"

#include <string.h>

static const command ACTIONS[] = {
    {"build", "make an index of a table of boxes or points", run_rtree_build},
    {"add", "add a table's rows to an index", run_rtree_add},
    {"remove", "remove a table's rows from an index", run_rtree_remove},
    {"compact", "pack an index anew, and give back its free pages", run_rtree_compact},
    {"window", "list the entries in each window of a table", run_rtree_window},
    {"nearest", "list the entries nearest to each point of a table", run_rtree_nearest},
    {"check", "verify every page of an index, and count its entries", run_rtree_check},
};

static const menu MENU = {
    .prefix = "vicinal rtree",
    .usage = "Usage: vicinal rtree COMMAND [OPTION]... INDEX [TABLE]\n\n"
             "Keeps boxes or points in one index file, of which a query reads only the pages it needs.\n"
             "A change happens whole or not at all, even if the process is killed.",
    .example = RTREE_BUILD_EXAMPLE
    " && printf 'min_x,min_y,max_x,max_y\\n1,1,4,4\\n' | vicinal rtree window map.idx -",
    .commands = ACTIONS,
    .command_count = sizeof ACTIONS / sizeof *ACTIONS};

bool parse_index_line(command_line *line, int count, char **arguments, exit_status *status) {
    return command_line_parse(line, count, arguments, status) &&
           (strcmp(line->operands[0], "-") != 0 ||
            report_error("INDEX comes first and must be a file; only a table can be standard input"));
}

exit_status run_rtree(int count, char **arguments) {
    return run_menu(&MENU, count, arguments);
}
