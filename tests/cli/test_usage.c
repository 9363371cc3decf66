// Help, version, wrong usage, and what only a terminal is shown.
#include "harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void the_version_names_the_instruction_set(void **state) {
    (void)state;
    expect_output("vicinal --version | grep -cE '^vicinal [0-9]+[.][0-9]+[.][0-9]+ [(][a-z0-9]+[)]$'", "1\n");
}

static void help_lists_commands_and_options(void **state) {
    (void)state;
    expect_contains(run("vicinal --help").out, "pairs");
    // The manual page is written from this list.
    expect_output(
        "vicinal --help | awk '/^  [a-z]/ && !/vicinal/ { print $1 }' | xargs -n 1 vicinal help >/dev/null",
        "");
    expect_contains(run("vicinal pairs --help").out, "--max-pairs N");
    expect_contains(run("vicinal help demo").out, "--frames N");
}

static void the_example_in_the_help_runs(void **state) {
    (void)state;
    expect_output("vicinal pairs --help | tail -n 1 | sh", "a,b\nsun,moon\n");
    expect_output("vicinal nearest --help | tail -n 1 | sh", "query,id,distance\n0,mill,3\n0,well,4\n");
    expect_output("vicinal range --help | tail -n 1 | sh", "name,salary,born\nAda,3500,1955-04-02\n");
    expect_output("vicinal overlap --help | tail -n 1 | sh", "query,id\n0,early\n0,late\n");
}

static void a_mistyped_name_gets_the_nearest(void **state) {
    (void)state;
    expect_failure("vicinal piars", 2, "did you mean 'pairs'?");
    expect_failure("vicinal --verison", 2, "did you mean '--version'?");
    expect_failure("vicinal pairs in.csv --cell_size=2", 2, "did you mean --cell-size?");
    expect_failure("vicinal juggle", 2, "'vicinal --help' lists them");
}

static void wrong_usage_ends_with_status_2(void **state) {
    (void)state;
    expect_failure("vicinal", 2, "Usage:");
    expect_failure("vicinal pairs", 2, "needs FILE");
    expect_failure("vicinal pairs a b", 2, "unexpected argument 'b'");
    expect_failure("vicinal pairs a -q", 2, "unknown option '-q'");
    expect_failure("vicinal pairs a -o", 2, "--output needs a value");
    expect_failure("vicinal pairs a --json=1", 2, "--json takes no value");
    expect_failure("vicinal pairs a --events --count", 2, "choose one");
}

static void a_bad_value_names_its_option(void **state) {
    (void)state;
    expect_failure("vicinal pairs a --threads -1", 2, "--threads takes a whole number");
    expect_failure("vicinal pairs a --threads 1025", 2, "from 0 to 1024");
    expect_failure("vicinal pairs a --max-pairs 1.5", 2, "--max-pairs takes a whole number");
    expect_failure("vicinal pairs a --cell-size 0", 2, "--cell-size takes a number above 0");
    expect_failure("vicinal pairs a --cell-size nan", 2, "--cell-size takes a number above 0");
    expect_failure("vicinal pairs a --method grid", 2, "auto|hash|tree");
    expect_failure("vicinal pairs a --encoding runes", 2, "'runes' is unknown");
}

// What the command, whose standard error goes to $TERMINAL, shows there.
static void expect_on_terminal(const char *command, const char *part) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    setenv("TERMINAL", ptsname(terminal), 1);
    assert_int_equal(run(command).status, 0);
    char shown[4096] = {0};
    size_t size = 0;
    for (ssize_t count; (count = read(terminal, shown + size, sizeof shown - 1 - size)) > 0;)
        size += (size_t)count;
    close(terminal);
    expect_contains(shown, part);
}

static void a_terminal_gets_a_summary(void **state) {
    (void)state;
    write_chain("in.csv", 3);
    expect_on_terminal("vicinal pairs in.csv 2>$TERMINAL", "2 pairs among 3 boxes in 2D");
}

static void a_terminal_gets_progress_on_slow_input(void **state) {
    (void)state;
    // The first part is more than a pipe holds, so the pause starts only once the command is reading.
    expect_on_terminal("(echo x,y,radius; yes '' | head -n 2000000; sleep 1.1) | vicinal pairs - 2>$TERMINAL",
                       "MB read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(the_version_names_the_instruction_set),
        CLI_TEST(help_lists_commands_and_options),
        CLI_TEST(the_example_in_the_help_runs),
        CLI_TEST(a_mistyped_name_gets_the_nearest),
        CLI_TEST(wrong_usage_ends_with_status_2),
        CLI_TEST(a_bad_value_names_its_option),
        CLI_TEST(a_terminal_gets_a_summary),
        CLI_TEST(a_terminal_gets_progress_on_slow_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
