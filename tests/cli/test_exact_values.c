// Values with more digits than a double holds, and times, give the exact answer or are refused.
#include "harness.h"

#define TOO_FINE "more digits than a double holds"

static void intervals_that_rounding_would_join_are_refused(void **state) {
    (void)state;
    write_file("a.csv", "start,end\n1700000000000000001,1700000000000000010\n");
    write_file("b.csv", "start,end\n1700000000000000050,1700000000000000060\n");
    expect_failure("vicinal overlap a.csv b.csv", 1, TOO_FINE);
    write_file("a.csv", "start,end\n1,1700000000.5\n");
    write_file("b.csv", "start,end\n1700000000.500000001,1800000000\n");
    expect_failure("vicinal overlap a.csv b.csv", 1, TOO_FINE);
    expect_failure("vicinal overlap b.csv a.csv", 1, TOO_FINE);
}

static void lost_digits_that_change_no_answer_are_accepted(void **state) {
    (void)state;
    write_file("a.csv", "start,end\n1700000000000000001,1700000000000005001\n");
    write_file("b.csv", "start,end\n1700000000000002001,1700000000000003001\n1700000000000009001,2e18\n");
    expect_output("vicinal overlap a.csv b.csv", "query,id\n0,0\n");
    expect_output("vicinal range b.csv 'start>1700000000000005001' | cut -d, -f2", "end\n2e18\n");
    expect_output("vicinal range b.csv start=1700000000000009001 | cut -d, -f2", "end\n2e18\n");
    expect_output(
        "printf 'x\\n1.000000000000000056e-01\\n0.1000000000000000000\\n' | vicinal range - x=0.1 | wc -l",
        "3\n");
    expect_pairs("x,y,radius\n3.14159265358979323846,0,1\n4,0,1\n", "", "a,b\n0,1\n");
}

static void a_condition_is_not_met_by_rounding(void **state) {
    (void)state;
    write_file("in.csv", "id\n9007199254740992\n");
    expect_failure("vicinal range in.csv id=9007199254740993", 1, TOO_FINE);
    expect_failure("echo 9007199254740993.0 >>in.csv; vicinal range in.csv 'id>9007199254740992'", 1,
                   TOO_FINE);
    expect_failure("printf 'p\\n1e-400\\n' | vicinal range - 'p>0'", 1, TOO_FINE);
}

static void a_large_coordinate_keeps_all_its_digits(void **state) {
    (void)state;
    expect_refusal("x,y,radius\n9007199254740993,0,0\n", TOO_FINE);
    expect_failure("vicinal nearest in.csv in.csv -k 1 --ignore radius", 1, TOO_FINE);
    expect_failure("vicinal rtree build in.idx in.csv --ignore radius", 1, TOO_FINE);
    expect_refusal("frame,x,y,radius\n1700000000.000000001,0,0,0\n", TOO_FINE);
}

static void times_are_exact_to_the_microsecond(void **state) {
    (void)state;
    write_file("a.csv",
               "start,end\n2024-05-01T23:59:59.999997,2024-05-01T23:59:59.999998\n2024-05-01,2024-05-01\n");
    write_file("b.csv", "start,end\n2024-05-01T23:59:59.999999,9999-12-31T23:59:59.999999\n");
    expect_output("vicinal overlap a.csv b.csv", "query,id\n0,1\n");
    expect_output(
        "vicinal range a.csv 'start>2024-05-01T23:59:59.999996' 'start<2024-05-01T23:59:59.999998' | wc -l",
        "2\n");
    expect_output("vicinal range b.csv end=9999-12-31 | wc -l", "2\n");
    expect_failure("vicinal range b.csv 'start<2024-05-01T23:59:59.9999991'", 1,
                   "round them to microseconds");
    expect_failure("sed s/999999,/9999981,/ b.csv | vicinal overlap a.csv -", 1,
                   "round them to microseconds");
}

static void time_zones_are_converted_unless_a_time_has_none(void **state) {
    (void)state;
    write_file("in.csv", "n,on\na,2024-01-01 00:30:00+00:00\nb,2024-01-01T00:30Z\nc,2024-01-01 00:30 UTC\n");
    expect_output("vicinal range in.csv on=2024-01-01 | cut -c1 | tr -d '\\n'", "nabc");
    expect_output(
        "printf 'd,2024-01-01T02:30+02:00\\ne,2023-12-31 7:00 PM -0530\\nf,2024-01-01T00:30+01\\n' >>in.csv; "
        "vicinal range in.csv on=2024-01-01T00:30Z | cut -c1 | tr -d '\\n'",
        "nabcde");
    expect_failure("vicinal range in.csv on=2024-01-01", 1, "has a time zone but '2024-01-01' has none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(intervals_that_rounding_would_join_are_refused),
        CLI_TEST(lost_digits_that_change_no_answer_are_accepted),
        CLI_TEST(a_condition_is_not_met_by_rounding),
        CLI_TEST(a_large_coordinate_keeps_all_its_digits),
        CLI_TEST(times_are_exact_to_the_microsecond),
        CLI_TEST(time_zones_are_converted_unless_a_time_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
