// `vicinal rtree`.
#include "harness.h"

static void build_map(void) {
    write_file("boxes.csv", "id,min_x,min_y,max_x,max_y\n18446744073709551615,0,0,2,2\n9007199254740993,1,1,"
                            "9,9\n7.0,20,0,21,1\n");
    write_file("view.csv", "id,xmin,ymin,xmax,ymax\nview,0,0,3,3\n");
    expect_output("vicinal rtree build map.idx boxes.csv", "");
}

static void expect_entries(const char *count) {
    expect_output("vicinal rtree check map.idx | tail -n 1 | cut -d, -f1", count);
}

static void windows_give_exact_ids_by_relation(void **state) {
    (void)state;
    build_map();
    expect_output("vicinal rtree window map.idx view.csv",
                  "query,id\nview,9007199254740993\nview,18446744073709551615\n");
    expect_output("vicinal rtree window map.idx view.csv --relation within --json",
                  "{\"query\":\"view\",\"id\":\"18446744073709551615\"}\n");
    expect_output("printf 'x,y\\n21,1\\n' | vicinal rtree window map.idx - --relation contains",
                  "query,id\n0,7\n");
    expect_output("printf 'x,y\\n24,5\\n' | vicinal rtree nearest map.idx - -k 2",
                  "query,id,distance\n0,7,5\n0,9007199254740993,15\n");
    expect_output("printf 'x,y\\n24,5\\n' | vicinal rtree nearest map.idx - --radius 5",
                  "query,id,distance\n0,7,5\n");
}

static void changes_last_and_a_build_replaces(void **state) {
    (void)state;
    build_map();
    expect_output("printf 'id,x,y\\n5,3,3\\n' | vicinal rtree add map.idx - && vicinal rtree remove map.idx "
                  "boxes.csv && "
                  "vicinal rtree window map.idx view.csv",
                  "query,id\nview,5\n");
    expect_output("printf 'x,y,z\\n1,2,3\\n1,2,5\\n' >p.csv && vicinal rtree build map.idx p.csv && vicinal "
                  "rtree nearest map.idx p.csv -k 1",
                  "query,id,distance\n0,0,0\n1,1,0\n");
    expect_failure("vicinal rtree window map.idx view.csv", 1,
                   "view.csv, line 1: the table is in 2D but map.idx is in 3D");
    expect_output("echo x,y >p.csv && vicinal rtree build map.idx p.csv && printf 'x,y\\n1,1\\n' | vicinal "
                  "rtree nearest map.idx - -k 1",
                  "query,id,distance\n");
    expect_entries("0\n");
}

static void a_bad_row_changes_nothing(void **state) {
    (void)state;
    build_map();
    expect_failure("cp map.idx before; printf 'id,x,y\\n1,1,1\\n2,1,oops\\n' | vicinal rtree add map.idx -",
                   1, "line 3, column 'y'");
    expect_failure("printf 'id,x,y\\n1,1,1\\n18446744073709551616,1,1\\n' | vicinal rtree build map.idx -", 1,
                   "line 3, column 'id': '18446744073709551616' is not a whole number");
    expect_failure("printf 'id,x,y\\n1.2E+17,1,1\\n' | vicinal rtree build new.idx -", 1, "in plain digits");
    expect_failure("printf 'id,x,y\\n-1,1,1\\n' | vicinal rtree build new.idx -", 1, "is not a whole number");
    expect_failure("(cat boxes.csv; echo; echo 7,20,0,21,2) | vicinal rtree remove map.idx -", 1,
                   "line 6: map.idx has no entry with the id 7");
    expect_output("cmp map.idx before && ls", "before\nboxes.csv\nmap.idx\nview.csv\n");
}

// The limit on file size stops the command in the middle of writing its pages.
static void a_write_that_is_cut_short_changes_nothing(void **state) {
    (void)state;
    build_map();
    expect_output("(echo id,x,y; seq -f '%g,1,1' 20000) >many.csv", "");
    expect_failure("ulimit -f 256; vicinal rtree add map.idx many.csv", 1, "map.idx");
    expect_failure("ulimit -f 256; vicinal rtree build map.idx many.csv", 1, "map.idx");
    expect_entries("3\n");
    expect_output("vicinal rtree add map.idx many.csv", "");
    expect_entries("20003\n");
}

static void rows_without_ids_get_ids_that_are_new(void **state) {
    (void)state;
    write_file("p.csv", "x,y\n1,1\n2,2\n");
    expect_contains(run("vicinal rtree build map.idx p.csv && vicinal rtree add map.idx p.csv").err,
                    "the rows count from 2");
    expect_output("vicinal rtree window map.idx p.csv", "query,id\n0,0\n0,2\n1,1\n1,3\n");
    build_map();
    expect_failure("vicinal rtree add map.idx p.csv", 1, "too few ids are left");
}

static void compacting_shrinks_the_file_and_keeps_the_entries(void **state) {
    (void)state;
    build_map();
    expect_output(
        "(echo id,x,y; seq -f '%g,1,1' 20000) >many.csv; vicinal rtree add map.idx many.csv && "
        "vicinal rtree remove map.idx many.csv && size=$(wc -c <map.idx) && vicinal rtree compact map.idx && "
        "test $((10 * $(wc -c <map.idx))) -lt $size && vicinal rtree window map.idx view.csv",
        "query,id\nview,9007199254740993\nview,18446744073709551615\n");
    expect_entries("3\n");
    expect_failure("ulimit -f 1; vicinal rtree compact map.idx", 1, "map.idx: nothing was changed");
    expect_failure("vicinal rtree compact view.csv", 1, "view.csv");
}

static void a_replaced_file_keeps_its_owner_group_and_mode(void **state) {
    (void)state;
    build_map();
    if (run("echo old >out.csv && chmod 640 out.csv map.idx && chown 123:456 out.csv map.idx").status != 0)
        skip(); // Only root may give a file away.
    expect_output("vicinal rtree build map.idx boxes.csv && vicinal rtree compact map.idx && "
                  "vicinal rtree check map.idx -o out.csv && stat -c '%u %g %a' map.idx out.csv",
                  "123 456 640\n123 456 640\n");
}

static void other_files_are_refused_and_kept(void **state) {
    (void)state;
    build_map();
    expect_failure("cp view.csv before; vicinal rtree build view.csv boxes.csv", 1, "view.csv");
    expect_output("cmp view.csv before", "");
    expect_failure("vicinal rtree add none.idx boxes.csv", 1, "none.idx");
    expect_failure("head -c $(($(wc -c <map.idx) - 100)) map.idx >cut.idx; vicinal rtree check cut.idx", 1,
                   "cut.idx");
    expect_failure("vicinal rtree window map.idx view.csv -o map.idx", 2, "would replace the input");
    expect_failure("vicinal rtree check -", 2, "must be a file");
    expect_failure("vicinal rtree biuld", 2, "did you mean 'build'?");
}

static void each_example_in_the_help_runs(void **state) {
    (void)state;
    expect_output("for action in '' build add remove compact window nearest check; do "
                  "vicinal help rtree $action | tail -n 1 | sh >/dev/null || echo $action; done",
                  "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(windows_give_exact_ids_by_relation),
        CLI_TEST(changes_last_and_a_build_replaces),
        CLI_TEST(a_bad_row_changes_nothing),
        CLI_TEST(a_write_that_is_cut_short_changes_nothing),
        CLI_TEST(rows_without_ids_get_ids_that_are_new),
        CLI_TEST(compacting_shrinks_the_file_and_keeps_the_entries),
        CLI_TEST(a_replaced_file_keeps_its_owner_group_and_mode),
        CLI_TEST(other_files_are_refused_and_kept),
        CLI_TEST(each_example_in_the_help_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
