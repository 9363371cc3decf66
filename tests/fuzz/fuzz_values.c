// Short texts, each as a number, a date, a condition, a camera and an option's value. Each line is one.
#include "commands/commands.h"
#include "formats/numbers.h"
#include "fuzz/tool_input.h"
#include "render/camera_options.h"
#include "search/conditions.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_LINES = 20, MAX_OPTION_BYTES = 200 };

static const char LONG_MINUS[] = "\u2212";

// strtod takes more: spaces, hexadecimal, "inf" and "nan".
static void check_number(const char *text) {
    size_t size = strlen(text);
    size_t skipped = strncmp(text, LONG_MINUS, strlen(LONG_MINUS)) == 0 ? strlen(LONG_MINUS) - 1 : 0;
    char *plain = copy_as_text((const uint8_t *)text + skipped, size - skipped), *comma = strchr(plain, ','),
         *end;
    if (skipped > 0)
        *plain = '-';
    if (comma)
        *comma = '.';
    double expected = strtod(plain, &end);
    bool is_number = size > 0 && !*end && strspn(plain, "0123456789+-.eE") == size - skipped;
    free(plain);
    parsed_number number;
    require(parse_number(text, &number) == is_number);
    require(!is_number || same_bytes(&number.value, &expected, sizeof expected));
    if (is_number && isfinite(expected)) {
        char written[NUMBER_TEXT_BYTES];
        size_t written_size = format_number(expected, written);
        require(written_size == strlen(written) && strtod(written, NULL) == expected);
        snprintf(written, sizeof written, "%.25e", expected);
        require(!has_lost_digits(written, expected));
    }
    if (parse_grouped_number(text, &number))
        require(fabs(number.value) >= 1000 || strpbrk(text, "eE"));
    has_lost_digits(text, expected);
    uint64_t whole;
    require(!parse_whole((text_span){text, size}, &whole) || whole == strtoull(text, NULL, 10));
}

// The C library's calendar must lead back to a year that the text holds, and the day must read the same as
// ISO.
static void check_date(const char *text) {
    parsed_date date, again;
    if (parse_lone_date(text, DAY_FIRST, &date) || date.is_shifted)
        return;
    time_t seconds = (time_t)((int64_t)date.day_first / 1000000 - ((int64_t)date.day_first % 1000000 < 0));
    struct tm day;
    char year[16], iso[80];
    require(gmtime_r(&seconds, &day));
    snprintf(year, sizeof year, "%04d", day.tm_year + 1900);
    snprintf(iso, sizeof iso, "%s-%02d-%02dT%02d:%02d:%02d", year, day.tm_mon + 1, day.tm_mday, day.tm_hour,
             day.tm_min, day.tm_sec);
    require(strstr(text, year) && !parse_date(iso, ORDER_UNKNOWN, &again) &&
            again.day_first == (double)seconds * 1e6);
}

static void check_camera_text(const char *text) {
    const camera_options uses[] = {{.eye = text, .target = "0,0,0"}, {.up = text}, {.field_of_view = text}};
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        exact_camera camera;
        if (read_camera(&uses[i], &camera))
            require(fabs(hypot(hypot(camera.up[0], camera.up[1]), camera.up[2]) - 1) < 1e-9 &&
                    camera.field_of_view > 0 && camera.field_of_view < 180);
    }
}

// The files are missing, so a command that takes the option ends right afterwards.
static void try_options(const char *text) {
    static const struct {
        exit_status (*run)(int, char **);
        char *option, *others[2];
    } USES[] = {{run_render, "--size=", {"-o", "missing/out.png"}},
                {run_render, "--order=", {"-o", "missing/out.png"}},
                {run_render, "--s", {"-o", "missing/out.png"}},
                {run_clash, "--fail-on=", {"missing/b", "--json"}},
                {run_clash, "--clearance=", {"missing/b", "--json"}},
                {run_clash, "--threads=", {"missing/b", "--json"}},
                {run_nearest, "--columns=", {"missing/b", "-k1"}}};
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        char option[MAX_OPTION_BYTES],
            *arguments[] = {"command", "missing/a", USES[i].others[0], USES[i].others[1], option, NULL};
        snprintf(option, sizeof option, "%s%s", USES[i].option, text);
        optind = 0; // Restarts getopt_long.
        require(USES[i].run(COUNT_OF(arguments) - 1, arguments) != STATUS_DONE);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = copy_as_text(data, size), *rest = NULL, *line = strtok_r(text, "\n", &rest);
    if (line)
        try_options(line);
    conditions wanted = {0};
    for (int count = 0; line && count < MAX_LINES; count++, line = strtok_r(NULL, "\n", &rest)) {
        check_number(line);
        check_date(line);
        check_camera_text(line);
        if (conditions_add(&wanted, line))
            for (size_t i = 0; i < wanted.columns.count; i++)
                require(!isnan(wanted.ranges[i].min) && !isnan(wanted.ranges[i].max));
    }
    conditions_release(&wanted);
    free(text);
    return 0;
}
