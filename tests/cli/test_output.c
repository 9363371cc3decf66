// How results are written, and what happens when they cannot be.
#include "harness.h"

#include <signal.h>
#include <unistd.h>

static void json_lines_keep_ids_as_text(void **state) {
    (void)state;
    expect_pairs("frame,id,x,y,radius\n1,007,0,0,1\n1,\"=\"\"é\\\n\t.\",0,0,1\n", "--json --events",
                 "{\"frame\":1,\"event\":\"begin\",\"a\":\"007\",\"b\":\"=\\\"é\\\\\\u000a\\u0009.\"}\n");
    expect_pairs("x,y,radius\n0,0,1\n0,0,1\n", "--json", "{\"a\":0,\"b\":1}\n");
}

static void csv_quotes_text_that_needs_it(void **state) {
    (void)state;
    expect_pairs("id,x,y,radius\n5\" pipe,0,0,1\n\"a,\nb\",0,0,1\n", "", "a,b\n\"5\"\" pipe\",\"a,\nb\"\n");
}

static void formulas_are_guarded_but_numbers_are_not(void **state) {
    (void)state;
    expect_pairs(
        "id,x,y,radius\n=1+1,0,0,1\n-5,0,0,1\n\"@SUM(1,2)\",9,0,1\n-x,9,0,1\n+1+1,19,0,1\na;=b,19,0,1\n", "",
        "a,b\n'=1+1,-5\n\"'@SUM(1,2)\",'-x\n'+1+1,\"a;=b\"\n");
}

static void a_named_file_gets_the_results(void **state) {
    (void)state;
    write_chain("in.csv", 2);
    expect_output("vicinal pairs in.csv -o out.csv && ls -A && cat out.csv",
                  "in.csv\nout.csv\na,b\nbox0,box1\n");
    expect_output("vicinal pairs in.csv -o out.csv.gz && gzip -dc out.csv.gz", "a,b\nbox0,box1\n");
    expect_failure("vicinal pairs in.csv -o missing/out.csv", 1,
                   "cannot write missing/out.csv: No such file");
}

static void links_pipes_and_modes_survive(void **state) {
    (void)state;
    write_chain("in.csv", 2);
    expect_output(
        "touch real && chmod 640 real && ln -s real link && vicinal pairs in.csv --count -o link && "
        "cat real && ls -l real | cut -c1-10",
        "pairs\n1\n-rw-r-----\n");
    expect_output("mkfifo pipe; vicinal pairs in.csv --count -o pipe & cat pipe; wait; test -p pipe",
                  "pairs\n1\n");
}

static void naming_standard_output_keeps_what_it_holds(void **state) {
    (void)state;
    write_chain("in.csv", 2);
    expect_output("echo before; vicinal pairs in.csv --count -o /dev/stdout", "before\npairs\n1\n");
}

static void expect_only_the_old_file(void) {
    expect_output("ls -A && cat out.csv", "in.csv\nout.csv\nold\n");
}

static void bad_input_leaves_the_old_file(void **state) {
    (void)state;
    write_file("in.csv", "frame,x,y,radius\n0,0,0,1\n0,0,0,1\n1,0,0,oops\n");
    expect_failure("echo old >out.csv; vicinal pairs in.csv -o out.csv --picture out.png", 1, "line 4");
    expect_only_the_old_file();
}

static void a_failed_write_leaves_the_old_file(void **state) {
    (void)state;
    write_chain("in.csv", 2000);
    expect_failure("echo old >out.csv; ulimit -f 4; vicinal pairs in.csv -o out.csv", 1,
                   "cannot write out.csv");
    expect_only_the_old_file();
}

static void an_interrupt_leaves_the_old_file(void **state) {
    (void)state;
    // The pipe stays open, and takes that many rows only once the command is past the header.
    outcome result = run("echo old >out.csv; mkfifo in.csv; vicinal pairs in.csv -o out.csv & exec 3>in.csv; "
                         "(echo x,y,radius; yes '' | head -n 2000000) >&3; ls -A | wc -l; kill $!; wait $!");
    assert_string_equal(result.out, "3\n");
    assert_int_equal(result.status, 128 + SIGTERM);
    expect_only_the_old_file();
}

static void a_full_disk_is_reported(void **state) {
    (void)state;
    if (access("/dev/full", W_OK) != 0)
        skip();
    write_chain("in.csv", 2);
    expect_failure("vicinal pairs in.csv >/dev/full", 1, "cannot write standard output: No space left");
    expect_failure("vicinal --help >/dev/full", 1, "No space left");
}

static void a_closed_pipe_stops_the_run_quietly(void **state) {
    (void)state;
    expect_output(
        "(seq inf 2>/dev/null | vicinal pairs - --header frame,x,y,radius --count; echo $? >status) | "
        "head -n 2; cat status",
        "frame,pairs\n1,0\n1\n");
}

static void no_output_replaces_standard_input_or_another_output(void **state) {
    (void)state;
    write_chain("in.csv", 2);
    expect_failure("vicinal pairs - -o in.csv <in.csv", 2, "--output would replace the input");
    expect_failure("vicinal pairs in.csv --picture k.png -o ./k.png", 2, "would both write");
    expect_failure("touch demo.png; vicinal demo -o demo.png", 2, "would both write");
    expect_output("mkdir a && vicinal pairs - --picture k.png -o a/k.png <in.csv && cat a/k.png",
                  "a,b\nbox0,box1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(json_lines_keep_ids_as_text),
        CLI_TEST(csv_quotes_text_that_needs_it),
        CLI_TEST(formulas_are_guarded_but_numbers_are_not),
        CLI_TEST(a_named_file_gets_the_results),
        CLI_TEST(links_pipes_and_modes_survive),
        CLI_TEST(naming_standard_output_keeps_what_it_holds),
        CLI_TEST(bad_input_leaves_the_old_file),
        CLI_TEST(a_failed_write_leaves_the_old_file),
        CLI_TEST(an_interrupt_leaves_the_old_file),
        CLI_TEST(a_full_disk_is_reported),
        CLI_TEST(a_closed_pipe_stops_the_run_quietly),
        CLI_TEST(no_output_replaces_standard_input_or_another_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
