// Picks a command, lists them all, or suggests the one that was probably meant.
#include "shell/menu.h"

#include "shell/options.h"
#include "shell/spelling.h"

#include <stdio.h>
#include <string.h>

static void print_usage(const menu *choices, FILE *stream) {
    fprintf(stream, "%s\n\nCommands:\n", choices->usage);
    for (size_t i = 0; i < choices->command_count; i++)
        fprintf(stream, "  %-11s%s\n", choices->commands[i].name, choices->commands[i].purpose);
    fprintf(stream, "\n'%s COMMAND --help' gives a command's options.\n\nExample:\n  %s\n", choices->prefix,
            choices->example);
}

static exit_status run_command(const menu *choices, int count, char **arguments) {
    suggestion nearest = {.typed = arguments[0]};
    for (size_t i = 0; i < choices->command_count; i++) {
        if (strcmp(arguments[0], choices->commands[i].name) == 0)
            return choices->commands[i].run(count, arguments);
        suggestion_consider(&nearest, choices->commands[i].name);
    }
    suggestion_consider(&nearest, "--help");
    suggestion_consider(&nearest, "--version");
    if (nearest.best)
        report_error("unknown command %s; did you mean '%s'?", quote(arguments[0]).text, nearest.best);
    else
        report_error("unknown command %s; '%s --help' lists them", quote(arguments[0]).text, choices->prefix);
    return STATUS_USAGE;
}

exit_status run_menu(const menu *choices, int count, char **arguments) {
    if (count < 2) {
        print_usage(choices, stderr);
        return STATUS_USAGE;
    }
    const char *first = arguments[1];
    if (strcmp(first, "help") == 0 && count > 2) { // "help rtree add" becomes "rtree add --help".
        char help[] = "--help",
             *asked[] = {arguments[2], count > 3 ? arguments[3] : help, count > 3 ? help : NULL, NULL};
        return run_command(choices, count > 3 ? 3 : 2, asked);
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_usage(choices, stdout);
    else if (strcmp(first, "--version") == 0)
        printf("vicinal %s (%s)\n", vcn_version(), vcn_simd_name(vcn_simd_choose(VCN_SIMD_BEST)));
    else
        return run_command(choices, count - 1, arguments + 1);
    return finish_printing();
}
