// The shell, files and checks behind the tests of the command.
#include "harness.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[4096];
static char *last_out, *last_err;

// Commands run in `work`, so that the captured streams are not among their files.
int enter_new_folder(void **state) {
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/vicinal-test-XXXXXX", temporary ? temporary : "/tmp");
    return !mkdtemp(folder) || chdir(folder) || system("mkdir work") || chdir("work") ||
           setenv("TOOL_FOLDER", TOOL_FOLDER, 1);
}

int remove_folder(void **state) {
    (void)state;
    return chdir(folder) || system("rm -rf work out err") || rmdir(folder);
}

static const char *read_into(char **text, const char *name) {
    FILE *file = fopen(name, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    free(*text);
    *text = calloc(size + 1, 1);
    assert_int_equal(fread(*text, 1, size, file), size);
    fclose(file);
    return *text;
}

outcome run(const char *command) {
    assert_int_equal(setenv("COMMAND", command, 1), 0);
    int status = system("PATH=\"$TOOL_FOLDER:$PATH\" sh -c \"$COMMAND\" </dev/null >../out 2>../err");
    outcome result = {WEXITSTATUS(status), read_into(&last_out, "../out"), read_into(&last_err, "../err")};
    // A sanitizer exits with 1, just like bad input.
    if (strstr(result.err, "Sanitizer") || strstr(result.err, "runtime error"))
        fail_msg("%s\n%s", command, result.err);
    return result;
}

FILE *create_file(const char *name) {
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    return file;
}

void write_file(const char *name, const char *text) {
    FILE *file = create_file(name);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void write_chain(const char *name, int count) {
    FILE *file = create_file(name);
    fputs("id,min_x,min_y,max_x,max_y\n", file);
    for (int i = 0; i < count; i++)
        fprintf(file, "box%d,%d,0,%d,1\n", i, i, i + 1);
    assert_int_equal(fclose(file), 0);
}

void expect_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" is missing from \"%s\"", part, text);
}

void expect_output(const char *command, const char *out) {
    outcome result = run(command);
    assert_string_equal(result.err, "");
    assert_string_equal(result.out, out);
    assert_int_equal(result.status, 0);
}

void expect_failure(const char *command, int status, const char *message) {
    outcome result = run(command);
    expect_contains(result.err, message);
    assert_string_equal(result.out, "");
    assert_int_equal(result.status, status);
}

void expect_pairs(const char *table, const char *options, const char *out) {
    char command[256];
    snprintf(command, sizeof command, "vicinal pairs in.csv %s", options);
    write_file("in.csv", table);
    expect_output(command, out);
}

void expect_refusal(const char *table, const char *message) {
    write_file("in.csv", table);
    expect_failure("vicinal pairs in.csv", 1, message);
}

uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(state >> 32) % limit;
}

double random_between(double low, double high) {
    return low + (high - low) * random_below(1000000007) / 1000000007;
}
