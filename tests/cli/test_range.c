// `vicinal range`.
#include "harness.h"

#include <time.h>

static const char STAFF[] =
    "name,Gross Salary,born\nAda,3000,1955-04-02\nBen,3500,31.12.1959\nCy,4000,1960-01-01\n"
    "Di,4000.5,1959-12-31 23:59:59\n";

// `names` are the first cells of the matching rows.
static void expect_names(const char *table, const char *conditions, const char *names) {
    char command[256];
    write_file("in.csv", table);
    snprintf(command, sizeof command, "vicinal range in.csv %s | tail -n +2 | cut -d, -f1 | tr '\\n' ' '",
             conditions);
    expect_output(command, names);
}

static void expect_error(const char *table, const char *conditions, int status, const char *message) {
    char command[256];
    write_file("in.csv", table);
    snprintf(command, sizeof command, "vicinal range in.csv %s", conditions);
    expect_failure(command, status, message);
}

static void expect_warned(const char *command, const char *out, const char *message) {
    outcome result = run(command);
    expect_contains(result.err, message);
    assert_string_equal(result.out, out);
    assert_int_equal(result.status, 0);
}

static void each_comparison_treats_its_bound_rightly(void **state) {
    (void)state;
    expect_names(STAFF, "'gross salary>3000' 'gross_salary <= 4000'", "Ben Cy ");
    expect_names(STAFF, "'gross salary>=3000' 'gross salary<4000' 'gross salary<=4000'", "Ada Ben ");
    expect_names(STAFF, "'gross salary=4000,5'", "Di ");
    expect_names(STAFF, "'born<1960-01-01' 'gross salary>3000'", "Ben Di ");
    expect_names(STAFF, "'born=31.12.1959'", "Ben Di ");
    expect_names(STAFF, "'born>1959-12-31'", "Cy ");
    expect_names(STAFF, "'born<=1959-12-31' 'born>1959-12-31T00:00'", "Di ");
    expect_warned("vicinal range in.csv 'born>=1960-01-01' 'born<1960-01-01'", "name,Gross Salary,born\n",
                  "no value of 'born' can meet");
}

static void rows_keep_their_text(void **state) {
    (void)state;
    write_file("in.csv", "Pay\n\n=name;pay;note;note\n@Ada;-03,50;\"a \"\"b\"\"\nc\";007\nBen;9;;\n");
    expect_output("vicinal range in.csv 'pay<0'",
                  "'=name,pay,note,note\n'@Ada,\"-03,50\",\"a \"\"b\"\"\nc\",007\n");
    expect_output("vicinal range in.csv 'pay>0' --json",
                  "{\"=name\":\"Ben\",\"pay\":\"9\",\"note\":\"\",\"note#4\":\"\"}\n");
    expect_output("printf ',age\\n0,30\\n1,5\\n' | vicinal range - 'age>9'", ",age\n0,30\n");
    expect_output("printf 'age\\n30\\n5\\n' | vicinal range - 'age>9'", "age\n30\n");
}

static void a_file_with_tabs_may_have_bare_quotes(void **state) {
    (void)state;
    write_file("in.tsv", "name\tage\tnote\n\"rvin\t1\t\n\"a\" b\t2\t\nc\t3\t\"d\ne\"\n");
    expect_output("vicinal range in.tsv 'age>0'",
                  "name,age,note\n\"\"\"rvin\",1,\n\"\"\"a\"\" b\",2,\nc,3,\"d\ne\"\n");
}

static void the_column_decides_between_day_and_month(void **state) {
    (void)state;
    expect_names("n,on\na,01/02/2024\nb,13/01/2024\n", "'on>=2024-02-01'", "a ");
    expect_names("n,on\na,01/02/2024\nb,01/13/2024\n", "'on<2024-01-05'", "a ");
    expect_names("n,on\na,01/02/2024\nb,02/01/2024\n", "'on=2024-02-01' --dates mdy", "b ");
    expect_names(
        "n,on\na,3 Feb 2024\nb,\"February 3rd, 2024\"\nc,2024/2/3\nd,20240203\ne,3. 2. 2024\nf,3-Mar-2024\n",
        "'on=2024-02-03'", "a b c d e ");
    expect_names("n,on\na,2024-02-03 12:30 AM\nb,2024-02-03 12:30 PM\n", "'on<2024-02-03 01:00'", "a ");
    expect_error("n,on\na,01/02/2024\n", "'on>2024-01-01'", 1,
                 "line 2, column 'on': '01/02/2024' could have the day or the month first");
    expect_error("n,on\na,13/02/2024\nb,02/13/2024\n", "'on>2024-01-01'", 1, "on line 2 has the day first");
    expect_error("n,on\na,13.02.24\n", "'on>2024-01-01'", 1, "leaves the century open");
    expect_error("n,on\na,29.02.1900\n", "'on>2024-01-01'", 1, "not a day of the calendar");
    expect_error("n,on\na,2024-01-01T00:30+02:00\n", "'on>2024-01-01'", 1, "has a time zone but");
    expect_error("n,on\na,45000\n", "'on>2024-01-01'", 1, "'45000' is not a date");
}

static void no_cell_is_dropped_in_silence(void **state) {
    (void)state;
    expect_error("pay,n\n5,a\n,b\nn/a,\n", "'pay>1'", 1,
                 "in.csv, line 4, column 'pay': 'n/a' is not a number");
    expect_warned("vicinal range in.csv 'pay>1' --skip-invalid", "pay,n\n5,a\n",
                  "line 4, column 'pay': 'n/a' is not a number, so its row is left out");
    expect_warned("head -n 3 in.csv | vicinal range - 'pay<9'", "pay,n\n5,a\n",
                  "line 3, column 'pay': the cell is empty");
    expect_error(STAFF, "'born<1960'", 1, "is a date, but the condition has a number");
}

static void mistakes_in_conditions_are_named(void **state) {
    (void)state;
    expect_error(STAFF, "born", 2, "in quotes");
    expect_error(STAFF, "'1<born<2'", 2, "for both sides give two");
    expect_error(STAFF, "'born!=1'", 2, "one of < <= > >= =");
    expect_error(STAFF, "name=Ada", 2, "'Ada' is neither a number");
    expect_error(STAFF, "'born>01/02/1950'", 2, "the day or the month first");
    expect_error(STAFF, "'born>3,000'", 2, "decimals or thousands");
    expect_error(STAFF, "'born>1' 'born<1960-01-01'", 2, "both a number and a date");
    expect_error(STAFF, "'gros salary>1'", 1,
                 "line 1: there is no column 'gros salary'; the nearest name is 'Gross Salary'");
    expect_error(STAFF, "'born<1960-01-01' 'kids>1'", 1,
                 "no column 'kids' among 'name', 'Gross Salary', 'born'");
}

// Every day of ten years around 2000, in three spellings, with the C library's calendar as the oracle.
static void random_rows_match_brute_force(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {"%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y"};
    enum { DAY = 86400, FIRST_DAY = 9131, MARCH_1996 = 9556, MARCH_2004 = 12478 };
    FILE *table = create_file("in.csv"), *expected = create_file("expected");
    fputs("on,size\n", table);
    fputs("on,size\n", expected);
    for (time_t day = FIRST_DAY; day < FIRST_DAY + 3653; day++) {
        char date[32];
        strftime(date, sizeof date, SPELLINGS[random_below(3)], gmtime(&(time_t){day * DAY}));
        unsigned size = random_below(10);
        fprintf(table, "%s,%u\n", date, size);
        if (day >= MARCH_1996 && day < MARCH_2004 && size > 0 && size <= 8)
            fprintf(expected, "%s,%u\n", date, size);
    }
    fclose(table);
    fclose(expected);
    expect_output("vicinal range in.csv 'on>29.02.1996' 'on<=2004-02-29' 'size>0' 'size<=8' | cmp - expected",
                  "");
}

static void letter_case_does_not_matter_in_any_alphabet(void **state) {
    (void)state;
    write_file("in.csv", "\u00c4rzte,\u0426\u0435\u043d\u0430\n5,5\n5,1\n1,5\n");
    expect_output("vicinal range in.csv '\u00e4rzte>2' '\u0446\u0415\u041d\u0410>2' | tail -n +2", "5,5\n");
}

static void the_given_order_holds_for_dates_with_points(void **state) {
    (void)state;
    write_file("in.csv", "born\n01.02.1960\n");
    expect_output("vicinal range in.csv born=1960-02-01", "born\n01.02.1960\n");
    expect_output("vicinal range in.csv born=1960-01-02 --dates mdy", "born\n01.02.1960\n");
    expect_failure("echo 31.01.1960 >>in.csv; vicinal range in.csv born=1960-01-02 --dates mdy", 1,
                   "'31.01.1960' is not a day of the calendar with --dates mdy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(each_comparison_treats_its_bound_rightly),
        CLI_TEST(rows_keep_their_text),
        CLI_TEST(a_file_with_tabs_may_have_bare_quotes),
        CLI_TEST(the_column_decides_between_day_and_month),
        CLI_TEST(no_cell_is_dropped_in_silence),
        CLI_TEST(mistakes_in_conditions_are_named),
        CLI_TEST(random_rows_match_brute_force),
        CLI_TEST(letter_case_does_not_matter_in_any_alphabet),
        CLI_TEST(the_given_order_holds_for_dates_with_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
