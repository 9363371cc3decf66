// A command's options, each declared once, from which both the parser and the help are made.
#ifndef CLI_SHELL_OPTIONS_H
#define CLI_SHELL_OPTIONS_H

#include "shell/messages.h"

#include <stdint.h>
#include <vicinal/tasks.h>

enum { MAX_OPTIONS = 32 };

/// Of a radius or a margin: small enough to add to a coordinate.
#define MAX_LENGTH 1e15

/// Exactly one of the pointers at the end is set. It says what kind of value the option takes and where that
/// goes; what it points to beforehand is the default.
typedef struct option_spec {
    const char *name;
    char letter;
    const char *value_name; ///< For a choice, the words between bars: "auto|hash|tree".
    const char *help;
    uint64_t least, most;              ///< The range of a count.
    bool (*accepts)(const char *text); ///< Optional check of a text, which reports its own error.
    bool is_output;                    ///< The text names a file that gets replaced.

    bool *flag;
    const char **text;
    uint64_t *count;
    double *positive;
    double *length; ///< From 0 to MAX_LENGTH.
    int *choice;    ///< The position of the word in `value_name`.
} option_spec;

typedef struct command_line {
    const char *name;
    const char *operand_names; ///< Such as "MODEL RAYS".
    size_t least_operands, most_operands;
    const char *description, *example;

    option_spec options[MAX_OPTIONS];
    size_t option_count;

    // Filled by `command_line_parse`.
    char **operands;
    size_t operand_count;
} command_line;

void add_option(command_line *line, option_spec option);

/// `--threads`, and the pool that it asks for.
void add_threads_option(command_line *line, uint64_t *thread_count);
bool start_threads(uint64_t thread_count, vcn_pool **pool);

/// For a command that has no work to share, so that a script may pass `--threads` to every command.
void add_unused_threads_option(command_line *line);

/// `arguments[0]` is the command's name. Returns false if the command should end with `*status` instead of
/// running: the usage was wrong, or the help was printed.
bool command_line_parse(command_line *line, int count, char **arguments, exit_status *status);

/// Reports an error if more than one operand is "-".
bool check_standard_input(const command_line *line);

/// Ends help or version text: fails if standard output could not take it.
exit_status finish_printing(void);

#endif
