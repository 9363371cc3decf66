// Parses a command's arguments with getopt_long, and prints its help.
#include "shell/options.h"

#include "shell/same_file.h"
#include "shell/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 1024,
    HELP_COLUMN = 28,
    FIRST_LONG_CODE = 256 // Above every letter.
};

void add_option(command_line *line, option_spec option) {
    assert(line->option_count < MAX_OPTIONS);
    line->options[line->option_count++] = option;
}

void add_threads_option(command_line *line, uint64_t *thread_count) {
    add_option(line, (option_spec){"threads", .value_name = "N",
                                   .help = "threads to use (default, or 0: all cores)", .most = MAX_THREADS,
                                   .count = thread_count});
}

void add_unused_threads_option(command_line *line) {
    static uint64_t thread_count;
    add_threads_option(line, &thread_count);
    line->options[line->option_count - 1].help = "has no effect on this command, which uses one";
}

bool start_threads(uint64_t thread_count, vcn_pool **pool) {
    vcn_error error;
    return check_status(vcn_pool_create((unsigned)thread_count, pool, &error), &error, NULL);
}

exit_status finish_printing(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return STATUS_DONE;
    if (errno != EPIPE)
        report_error("cannot write standard output: %s", strerror(errno));
    return STATUS_FAILED;
}

static exit_status print_help(const command_line *line) {
    printf("Usage: vicinal %s [OPTION]... %s\n\n%s\n\nOptions:\n", line->name, line->operand_names,
           line->description);
    for (size_t i = 0; i < line->option_count; i++) {
        const option_spec *option = &line->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        width += printf("--%s %s", option->name, option->flag ? "" : option->value_name);
        printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
    }
    printf("\nExample:\n  %s\n", line->example);
    return finish_printing();
}

static bool store_count(const option_spec *option, const char *value) {
    char *end = NULL;
    double number = strtod(value, &end); // So that 1e9 works too.
    if (!isdigit((unsigned char)*value) || *end || number != floor(number) ||
        number < (double)option->least || number > (double)option->most)
        return report_error("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not %s", option->name,
                            option->least, option->most, quote(value).text);
    *option->count = (uint64_t)number;
    return true;
}

static bool store_positive(const option_spec *option, const char *value) {
    char *end = NULL;
    double number = strtod(value, &end);
    if (*end || !isfinite(number) || number <= 0)
        return report_error("--%s takes a number above 0, not %s", option->name, quote(value).text);
    *option->positive = number;
    return true;
}

static bool store_length(const option_spec *option, const char *value) {
    char *end = NULL;
    double number = strtod(value, &end);
    if (*end || !(number >= 0 && number <= MAX_LENGTH))
        return report_error("--%s takes a number from 0 to 1e15, in the file's units, not %s", option->name,
                            quote(value).text);
    *option->length = number;
    return true;
}

static bool store_choice(const option_spec *option, const char *value) {
    const char *word = option->value_name;
    for (int position = 0; *word; position++) {
        size_t size = strcspn(word, "|");
        if (strlen(value) == size && strncmp(word, value, size) == 0) {
            *option->choice = position;
            return true;
        }
        word += size + (word[size] == '|');
    }
    return report_error("--%s takes one of %s, not %s", option->name, option->value_name, quote(value).text);
}

static bool store(const option_spec *option, const char *value) {
    if (option->flag) {
        *option->flag = true;
        return true;
    }
    if (!*value)
        return report_error("--%s needs a value: %s", option->name, option->value_name);
    if (option->count)
        return store_count(option, value);
    if (option->positive)
        return store_positive(option, value);
    if (option->length)
        return store_length(option, value);
    if (option->choice)
        return store_choice(option, value);
    *option->text = value;
    return !option->accepts || option->accepts(value);
}

static const option_spec *find_option(const command_line *line, int code) {
    if (code >= FIRST_LONG_CODE)
        return &line->options[code - FIRST_LONG_CODE];
    for (size_t i = 0; code != 0 && i < line->option_count; i++)
        if (line->options[i].letter == code)
            return &line->options[i];
    return NULL;
}

// For getopt_long's '?' and ':'. It leaves the option's code in `optopt`, or 0 for an unknown long one.
static bool report_bad_option(const command_line *line, const char *argument) {
    const option_spec *option = find_option(line, optopt);
    if (option)
        return option->flag ? report_error("--%s takes no value", option->name) : store(option, "");

    char typed[64] = {'-', (char)optopt};
    if (optopt == 0)
        snprintf(typed, sizeof typed, "%.*s", (int)strcspn(argument, "="), argument);
    suggestion nearest = {.typed = typed};
    for (size_t i = 0; i < line->option_count; i++)
        suggestion_consider(&nearest, line->options[i].name);
    if (nearest.best)
        return report_error("unknown option %s; did you mean --%s?", quote(typed).text, nearest.best);
    return report_error("unknown option %s; see 'vicinal %s --help'", quote(typed).text, line->name);
}

static bool read_options(const command_line *line, int count, char **arguments) {
    struct option long_options[MAX_OPTIONS + 1] = {0};
    char letters[2 * MAX_OPTIONS + 2] = ":";
    size_t letter_count = 1;
    for (size_t i = 0; i < line->option_count; i++) {
        const option_spec *option = &line->options[i];
        long_options[i] = (struct option){option->name, option->flag ? no_argument : required_argument, NULL,
                                          FIRST_LONG_CODE + (int)i};
        if (option->letter)
            letters[letter_count++] = option->letter;
        if (option->letter && !option->flag)
            letters[letter_count++] = ':';
    }
    for (int code; (code = getopt_long(count, arguments, letters, long_options, NULL)) != -1;) {
        const option_spec *option = find_option(line, code);
        if (!option)
            return report_bad_option(line, arguments[optind - 1]);
        if (!store(option, optarg))
            return false;
    }
    return true;
}

static bool check_operands(const command_line *line) {
    if (line->operand_count < line->least_operands)
        return report_error("%s needs %s; see 'vicinal %s --help'", line->name, line->operand_names,
                            line->name);
    if (line->operand_count > line->most_operands)
        return report_error("unexpected argument %s; see 'vicinal %s --help'",
                            quote(line->operands[line->most_operands]).text, line->name);
    return true;
}

static bool check_outputs(const command_line *line) {
    for (const option_spec *option = line->options; option < line->options + line->option_count; option++) {
        if (!option->is_output || !*option->text)
            continue;
        note_output(option->name, *option->text);
        for (size_t i = 0; i < line->operand_count; i++)
            if (is_same_file(*option->text, line->operands[i]))
                return report_error("--%s would replace the input %s; give it another name", option->name,
                                    quote(line->operands[i]).text);
        for (const option_spec *other = line->options; other < option; other++)
            if (other->is_output && *other->text && is_same_output(*option->text, *other->text))
                return report_error("--%s and --%s would both write %s; give one another name", other->name,
                                    option->name, quote(*option->text).text);
    }
    return true;
}

bool command_line_parse(command_line *line, int count, char **arguments, exit_status *status) {
    static bool wants_help;
    add_option(line, (option_spec){"help", 'h', .help = "show this help", .flag = &wants_help});
    *status = STATUS_USAGE;
    if (!read_options(line, count, arguments))
        return false;
    if (wants_help) {
        *status = print_help(line);
        return false;
    }
    line->operands = arguments + optind;
    line->operand_count = (size_t)(count - optind);
    return check_operands(line) && check_outputs(line);
}

bool check_standard_input(const command_line *line) {
    size_t count = 0;
    for (size_t i = 0; i < line->operand_count; i++)
        count += strcmp(line->operands[i], "-") == 0;
    return count <= 1 || report_error("only one of the files can be standard input");
}
