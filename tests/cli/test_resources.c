// Every command with a full disk, a closed pipe or too little memory, and files past the limits.
#include "model_files.h"

#include <string.h>
#include <unistd.h>

#ifndef __has_feature
#define __has_feature(name) 0 // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
#endif

#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define THREAD_SANITIZER true
#else
#define THREAD_SANITIZER false
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER true
#else
#define ADDRESS_SANITIZER false
#endif

#define MEMORY_CAP "ulimit -v 2000000; "

// Each prints its results, or writes them to the file named with -o.
static const char *const COMMANDS[] = {
    "demo --bodies 1 --frames 1 --picture /dev/null",
    "pairs in.csv",
    "neighbors points.csv --cutoff 1",
    "info in.obj",
    "solid cube",
    "raycast in.obj in.csv --ignore radius",
    "closest in.obj in.csv --ignore radius",
    "sweep in.obj in.csv",
    "clash in.obj in.obj",
    "nearest points.csv points.csv -k 1",
    "range in.csv x=0",
    "overlap in.csv in.csv",
    "rtree window in.idx points.csv",
    "rtree nearest in.idx points.csv -k 1",
    "rtree check in.idx",
    "visible portals.csv --room a --eye 0,1,0 --target 0,1,5",
};

static void write_inputs(void) {
    write_cube_obj("in.obj", 0, false);
    write_file("in.csv", "x,y,z,dx,dy,dz,radius,start,end\n0,0,2,0,0,-2,0.5,1,2\n");
    write_file("points.csv", "x,y,z\n0,0,2\n");
    write_file("portals.csv", "portal,room_a,room_b,x,y,z\nd,a,b,-1,0,5\nd,a,b,1,0,5\nd,a,b,0,2,5\n");
    expect_output("vicinal rtree build in.idx points.csv && mkdir out", "");
}

// `script` runs the command as `$run`.
static void expect_of_command(const char *command, const char *script, const char *out) {
    char line[512];
    snprintf(line, sizeof line, "run='vicinal %s'; %s", command, script);
    outcome result = run(line);
    if (strcmp(result.out, out) != 0 || *result.err)
        fail_msg("%s\nprinted \"%s\" and said \"%s\"", line, result.out, result.err);
}

static void expect_of_every_command(const char *script, const char *out) {
    write_inputs();
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        expect_of_command(COMMANDS[i], script, out);
}

static void a_full_disk_is_reported_for_standard_output(void **state) {
    (void)state;
    if (access("/dev/full", W_OK) != 0)
        skip();
    const char *script = "$run 2>&1 >/dev/full; echo $?";
    const char *out = "vicinal: cannot write standard output: No space left on device\n1\n";
    write_inputs();
    expect_of_command("solid cube", script, out);
    expect_of_command("raycast in.obj in.csv --ignore radius", script, out);
    expect_of_command("render in.obj -o /dev/null --size 8x8", script, out);
    expect_of_command("pairs --help", script, out);
}

static void every_command_ends_quietly_at_a_closed_pipe(void **state) {
    (void)state;
    const char *script = "test -p pipe || mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; $run >&4; echo $?";
    expect_of_every_command(script, "1\n");
    expect_of_command("render in.obj -o /dev/null --size 8x8", script, "1\n");
    expect_of_command("--help", script, "1\n");
}

// The message goes through a pipe, as the limit holds for a file of standard error too.
#define WITH_NO_ROOM_FOR(name, option)                                                                       \
    "echo old >out/" name "; (ulimit -f 0; $run " option " out/" name " 2>&1 >/dev/null; echo $?) | cat; "   \
    "ls -A out; cat out/*; rm out/*",                                                                        \
        "vicinal: cannot write out/" name ": File too large\n1\n" name "\nold\n"

static void every_kind_of_file_stays_as_it_was_after_a_failed_write(void **state) {
    (void)state;
    if (THREAD_SANITIZER)
        skip(); // It writes a file of its own before main starts.
    expect_of_every_command(WITH_NO_ROOM_FOR("a", "-o"));
    expect_of_command("info in.obj --json", WITH_NO_ROOM_FOR("a.gz", "-o"));
    expect_of_command("render in.obj --size 8x8", WITH_NO_ROOM_FOR("a.png", "-o"));
    expect_of_command("clash in.obj in.obj", WITH_NO_ROOM_FOR("a.png", "--picture"));
}

static void a_picture_does_not_appear_without_its_results(void **state) {
    (void)state;
    write_inputs();
    expect_of_command("clash in.obj in.obj", "$run --picture out/a.png >&- 2>&-; echo $?; ls -A out", "1\n");
}

static void messages_never_land_in_an_index(void **state) {
    (void)state;
    write_inputs();
    expect_output("vicinal rtree add in.idx points.csv 2>&-; vicinal rtree check in.idx | cut -d, -f1; "
                  "! grep -a warning in.idx",
                  "entries\n2\n");
}

static void skip_under_sanitizers(void) {
    if (ADDRESS_SANITIZER || THREAD_SANITIZER)
        skip(); // They reserve terabytes of addresses.
}

static void a_model_past_the_limit_is_refused_unread(void **state) {
    (void)state;
    skip_under_sanitizers();
    write_file("in.stl", "");
    assert_int_equal(truncate("in.stl", 4000000001), 0);
    expect_failure(MEMORY_CAP "vicinal info in.stl", 1, "in.stl: the model is larger than the limit of 4 GB");
}

static void a_small_gzip_file_cannot_fill_the_memory(void **state) {
    (void)state;
    skip_under_sanitizers();
    expect_failure(
        "head -c 1000000 /dev/zero | gzip >one.gz; cat $(yes one.gz | head -n 100) >in.obj.gz; " MEMORY_CAP
        "vicinal info in.obj.gz",
        1, "in.obj.gz: it unpacks to over 200 times its size");
}

static void a_header_that_promises_too_much_costs_no_memory(void **state) {
    (void)state;
    skip_under_sanitizers();
    write_file("in.off", "OFF\n700000000 200000000 0\n0 0 0\n");
    expect_failure(MEMORY_CAP "vicinal info in.off", 1, "ends after 1 of its 700000000 vertices");
    write_file("in.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 700000000\nproperty float x\n"
                         "property float y\nproperty float z\nend_header\n");
    expect_failure(MEMORY_CAP "vicinal info in.ply", 1, "at least 8400000000 bytes of data, but 0 follow");
    expect_failure("printf '%080d\\0\\0\\0\\10' 0 >in.stl; " MEMORY_CAP "vicinal info in.stl", 1,
                   "counts 134217728 triangles, but the file has room for 0");
}

static void running_out_of_memory_is_a_message_and_leaves_no_file(void **state) {
    (void)state;
    skip_under_sanitizers();
    write_cube_obj("in.obj", 0, false);
    expect_failure("ulimit -v 200000; vicinal render in.obj -o a.png --size 4096x4096 --threads 1", 1,
                   "out of memory");
    expect_failure("ulimit -v 200000; vicinal solid sphere --segments 4096 -o a.obj --threads 1", 1,
                   "memory");
    expect_output("ls -A", "in.obj\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_full_disk_is_reported_for_standard_output),
        CLI_TEST(every_command_ends_quietly_at_a_closed_pipe),
        CLI_TEST(every_kind_of_file_stays_as_it_was_after_a_failed_write),
        CLI_TEST(a_picture_does_not_appear_without_its_results),
        CLI_TEST(messages_never_land_in_an_index),
        CLI_TEST(a_model_past_the_limit_is_refused_unread),
        CLI_TEST(a_small_gzip_file_cannot_fill_the_memory),
        CLI_TEST(a_header_that_promises_too_much_costs_no_memory),
        CLI_TEST(running_out_of_memory_is_a_message_and_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
