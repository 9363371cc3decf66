// What spreadsheets add to a table, and what they would make of the results.
#include "model_files.h"

#include <string.h>

#define BALLS "id,x,y,radius\na,1,2,3\nb,2,2,4\n"
#define A_TOTAL "is named like a total and holds the sum of those above; delete it"
#define AMBIGUOUS "could mark decimals or thousands; give --decimal point or --decimal comma"

static void a_row_of_sums_is_refused(void **state) {
    (void)state;
    expect_refusal(BALLS "Total,3,4,7\n", "line 4, column 'x': the row " A_TOTAL);
    expect_refusal(BALLS "SUM:,1.5,2,7.001\n", A_TOTAL);
    expect_refusal("x,y,radius,note\n1,2,3,\n2,2,4,\n3,4,7,Total (2 rows)\n", A_TOTAL);
    expect_refusal(BALLS "Subtotal,3,4,7\nc,90,1,1\n", A_TOTAL);
    expect_refusal("id,x,y,radius\na,1,2,3\nTotal,1,2,3\n", A_TOTAL);
    expect_pairs(BALLS "Total,3,4,7\n", "--keep-totals --count", "pairs\n3\n");
}

static void a_row_that_is_only_named_like_a_total_is_data(void **state) {
    (void)state;
    write_file("in.csv", "name,age\nLee,34\nSum,34\nKim,20\n");
    expect_output("vicinal range in.csv 'age>30'", "name,age\nLee,34\nSum,34\n");
    expect_pairs(BALLS "Total,2,3,6\n", "", "a,b\na,b\na,Total\nb,Total\n");
    expect_pairs("id,x,y,radius\nTotal,0,0,0\nb,0,0,0\n", "", "a,b\nTotal,b\n");
    expect_pairs(BALLS "Totally,3,4,7\n", "--count", "pairs\n3\n");
}

static void a_total_is_no_ray_no_move_and_no_interval(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, false);
    write_file("in.csv", "id,x,y,z,dx,dy,dz,radius,start,end\na,0.25,0.25,2,0,0,-3,0.1,1,2\n"
                         "b,0.25,0.25,2,0,0,-3,0.1,1,2\nTotal,0.5,0.5,4,0,0,-6,0.2,2,4\n");
    expect_failure("vicinal raycast in.obj in.csv --ignore radius", 1, A_TOTAL);
    expect_failure("vicinal sweep in.obj in.csv", 1, A_TOTAL);
    expect_failure("vicinal overlap in.csv in.csv", 1, A_TOTAL);
}

static void a_mark_that_may_set_off_thousands_needs_the_option(void **state) {
    (void)state;
    static const char *const TABLES[] = {
        "name;salary\nAda;3.500\nBen;950\n", "name\tsalary\nBen\t950\nAda\t3.500\n",
        "name;salary\nAda;3,500\nBen;950\n", "name\tsalary\nAda\t3,500\nBen\t950\n",
        "name,salary\nAda,\"3,500\"\n",      "name;salary\nAda;3.500\nBen;9,5\n",
        "name;salary\nBen;9.5\nAda;3,500\n"};
    for (size_t i = 0; i < sizeof TABLES / sizeof *TABLES; i++) {
        write_file("in.csv", TABLES[i]);
        expect_failure("vicinal range in.csv 'salary>3000'", 1, AMBIGUOUS);
        expect_output(strstr(TABLES[i], "3.5")
                          ? "vicinal range in.csv salary=3500 --decimal comma | cut -c-3"
                          : "vicinal range in.csv salary=3500 --decimal point | cut -c-3",
                      "nam\nAda\n");
    }
    expect_failure("vicinal range in.csv 'salary>0' --decimal comma", 1,
                   "'9.5' is not written with the decimal comma");
    expect_refusal("id;x;y;radius;start;end\na;1.000;0;5;1.000;1.500\nb;999;0;5;1;2\n", AMBIGUOUS);
    expect_failure("echo x,y | vicinal nearest in.csv - -k 1 --ignore radius", 1, AMBIGUOUS);
    expect_failure("vicinal rtree build in.idx in.csv --ignore id,radius", 1, AMBIGUOUS);
    expect_output("printf 'x,y\\n1000.5,0\\n' | vicinal nearest in.csv - -k 1 --ignore radius --decimal "
                  "comma --query-decimal point",
                  "query,id,distance\n0,a,0.5\n");
}

static void three_decimals_are_read_where_the_table_leaves_no_doubt(void **state) {
    (void)state;
    expect_pairs("x;y;radius\n1.000;0;5\n9.000;0;5\n", "", "a,b\n0,1\n");
    expect_pairs("x;y;radius\n1,000;0;5\n9,000;0;5\n", "", "a,b\n0,1\n");
    expect_pairs("x\ty\tradius\n1.125\t0\t5\n9\t0.5\t5\n", "", "a,b\n0,1\n");
    expect_pairs("x,y,radius\n1.125,0,5\n9,0,5\n", "", "a,b\n0,1\n");
}

static void groups_of_thousands_are_read(void **state) {
    (void)state;
    write_file("in.csv", "n;v\na;1,200.5\nb;1.200,5\nc;1 200,5\nd;1\u00A0200,5\ne;1'200.5\nf;-1,200,500\n");
    expect_output("vicinal range in.csv v=1200.5 | cut -c1 | tr -d '\\n'", "nabcde");
    expect_output("vicinal range in.csv v=-1200500 | cut -c1", "n\nf\n");
    expect_pairs("x,y,radius\n\"1,200.5\",0,1\n\"1,202\",0,1\n", "", "a,b\n0,1\n");
    expect_refusal("x;y;radius\n1,20.5;0;1\n", "'1,20.5' is not a finite number");
    expect_refusal("x;y;radius\n1.200.5;0;1\n", "'1.200.5' is not a finite number");
}

static void the_typographic_minus_is_a_sign(void **state) {
    (void)state;
    expect_pairs("x;y;radius\n\u22121,5;0;1\n1,5;0;1\n-3;0;1\n", "", "a,b\n0,2\n");
}

static void a_workbook_is_named_as_such(void **state) {
    (void)state;
    expect_refusal("PK\3\4\x14", "in.csv: this is a workbook or a zip file, not text; save the sheet as CSV");
    expect_refusal("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "save the sheet as CSV");
}

static void no_name_in_a_model_becomes_a_formula(void **state) {
    (void)state;
    write_cube_gltf("in.gltf", "{\"children\":[1,2,3]},{\"mesh\":0,\"name\":\"a\\r=1+1\"},"
                               "{\"mesh\":0,\"name\":\" =1+1\"},{\"mesh\":0,\"name\":\"\\uFF1D1+1\"}");
    expect_output("vicinal info in.gltf --parts | cut -d, -f2", "name\n\"a\r=1+1\"\n' =1+1\n'\uFF1D1+1\n");
}

static void each_file_may_have_its_own_encoding(void **state) {
    (void)state;
    expect_pairs("\xEF\xBB\xBFz,x,y,radius\n0,0,0,1\n100,0,0,1\n", "--encoding windows-1252", "a,b\n");
    expect_output("printf 'id,x,y\\n\u00e4,0,0\\n' | tee b.csv | iconv -f UTF-8 -t UTF-16 >a.csv && "
                  "vicinal nearest a.csv b.csv -k 1 --encoding UTF-16 --query-encoding UTF-8",
                  "query,id,distance\n\u00e4,\u00e4,0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_row_of_sums_is_refused),
        CLI_TEST(a_row_that_is_only_named_like_a_total_is_data),
        CLI_TEST(a_total_is_no_ray_no_move_and_no_interval),
        CLI_TEST(a_mark_that_may_set_off_thousands_needs_the_option),
        CLI_TEST(three_decimals_are_read_where_the_table_leaves_no_doubt),
        CLI_TEST(groups_of_thousands_are_read),
        CLI_TEST(the_typographic_minus_is_a_sign),
        CLI_TEST(a_workbook_is_named_as_such),
        CLI_TEST(no_name_in_a_model_becomes_a_formula),
        CLI_TEST(each_file_may_have_its_own_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
