// The `vicinal` command and the list of its subcommands.
#include "commands/commands.h"
#include "formats/output_file.h"
#include "shell/menu.h"
#include "shell/progress.h"

#include <locale.h>

static const command COMMANDS[] = {
    {"demo", "run a moving scene, check it against brute force, and draw it", run_demo},
    {"pairs", "list the boxes or balls of a table, or a model's triangle boxes, that touch", run_pairs},
    {"neighbors", "list the particles within a cutoff, in a cell that may wrap around", run_neighbors},
    {"info", "count and measure a model, or each of its parts", run_info},
    {"solid", "write a cube, a tetrahedron or a sphere as OBJ", run_solid},
    {"raycast", "find where rays hit a model", run_raycast},
    {"closest", "find a model's nearest surface to points, and whether they are inside", run_closest},
    {"sweep", "find how far balls and capsules can move before they meet a model", run_sweep},
    {"clash", "list the parts of models that overlap, touch or come too near", run_clash},
    {"nearest", "find the points nearest to other points, or within a radius", run_nearest},
    {"range", "list the rows of a table whose numbers and dates meet conditions", run_range},
    {"overlap", "list the intervals that overlap others, from tables or BED files", run_overlap},
    {"rtree", "build, change and query an index file of boxes or points", run_rtree},
    {"render", "draw a model, with a depth buffer or in a BSP tree's order", run_render},
    {"visible", "list the rooms that a camera sees through portals", run_visible},
};

static const menu MENU = {.prefix = "vicinal",
                          .usage = "Usage: vicinal COMMAND [OPTION]... [FILE]...\n"
                                   "       vicinal --help | --version\n\n"
                                   "Finds what touches what.",
                          .example = "vicinal demo",
                          .commands = COMMANDS,
                          .command_count = sizeof COMMANDS / sizeof *COMMANDS};

int main(int count, char **arguments) {
    setlocale(LC_CTYPE, "C.UTF-8"); // For the letter case of names beyond ASCII.
    progress_start();
    output_files_guard();
    return run_menu(&MENU, count, arguments);
}
