// Runs shell commands in an empty folder, with the built `vicinal` first on the path, and checks the outcome.
#ifndef TESTS_CLI_HARNESS_H
#define TESTS_CLI_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#define CLI_TEST(name) cmocka_unit_test_setup_teardown(name, enter_new_folder, remove_folder)

int enter_new_folder(void **state);
int remove_folder(void **state);

/// The texts are valid until the next command.
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

outcome run(const char *command);

FILE *create_file(const char *name);
void write_file(const char *name, const char *text);

/// Writes `count` unit squares in a row, each touching the next, whose ids are "box0", "box1" and so on.
void write_chain(const char *name, int count);

void expect_contains(const char *text, const char *part);

/// The command succeeds, prints exactly `out` and has nothing to say on standard error.
void expect_output(const char *command, const char *out);

/// The command ends with `status`, prints no results, and says `message` among other things.
void expect_failure(const char *command, int status, const char *message);

// These run `vicinal pairs in.csv OPTIONS` on a file that holds `table`.
void expect_pairs(const char *table, const char *options, const char *out);
void expect_refusal(const char *table, const char *message);

/// The next of a fixed sequence of numbers below `limit`.
uint32_t random_below(uint32_t limit);
double random_between(double low, double high);

#endif
