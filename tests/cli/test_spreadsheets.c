// What spreadsheets add to a table, and what they would make of the results.
#include "model_files.h"

#define BALLS "id,x,y,radius\na,1,2,3\nb,2,2,4\n"
#define LEFT_OUT "only sums up others, so it and any like it are left out"

static void a_row_of_sums_is_left_out(void **state) {
    (void)state;
    expect_warning(BALLS "Total,3,4,7\n", "a,b\na,b\n", "line 4: the row 'Total' " LEFT_OUT);
    expect_warning(BALLS "SUM:,,,7.001\n", "a,b\na,b\n", LEFT_OUT);
    expect_warning("x,y,radius,note\n1,2,3,\n2,2,4,\nTotal,4,7,\n", "a,b\n0,1\n", LEFT_OUT);
    expect_warning("x,y,radius,note\n1,2,3,\n2,2,4,\n3,4,7,Total\n", "a,b\n0,1\n", LEFT_OUT);
    expect_warning("note,id,x,y,radius\n,1,1,2,3\n,2,2,2,4\nTotal,3,3,4,7\n", "a,b\n1,2\n", LEFT_OUT);
    expect_warning(BALLS "Subtotal,3,4,7\nc,90,1,1\nSubtotal,90,1,1\nGrand Total,93,5,8\n", "a,b\na,b\n",
                   LEFT_OUT);
}

static void a_body_that_is_named_total_stays(void **state) {
    (void)state;
    expect_warning(BALLS "Total,3,4,6\n", "a,b\na,b\na,Total\nb,Total\n",
                   "line 4: the row 'Total' does not hold the sums of those above, so it is read as data");
    expect_warning("id,x,y,radius\nTotal,0,0,0\nb,0,0,0\n", "a,b\nTotal,b\n", "read as data");
    expect_pairs(BALLS "Totally,3,4,7\n", "--count", "pairs\n3\n");
}

static void a_total_is_no_ray_and_no_move(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, false);
    write_file("in.csv", "id,x,y,z,dx,dy,dz,radius\na,0.25,0.25,2,0,0,-3,0.1\nb,0.25,0.25,2,0,0,-3,0.1\n"
                         "Total,0.5,0.5,4,0,0,-6,0.2\n");
    expect_output("vicinal raycast in.obj in.csv 2>/dev/null | cut -d, -f1", "ray\na\nb\n");
    expect_output("vicinal sweep in.obj in.csv 2>/dev/null | cut -d, -f1", "move\na\nb\n");
}

static void a_name_may_carry_a_unit(void **state) {
    (void)state;
    expect_pairs("X (m),Y (m),Z [m],R (m)\n0,0,0,1\n0,0,3,1\n0,0,5,1\n", "", "a,b\n1,2\n");
    expect_warning("x (m),y (m),radius (mm)\n0,0,1\n", "a,b\n",
                   "line 1: 'y (m)' and 'radius (mm)' differ in their units");
    expect_refusal("x (m),x (ft),y,radius\n", "columns 1 and 2 both stand for 'x'");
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

static void a_row_that_looks_like_a_total_can_be_kept(void **state) {
    (void)state;
    write_file("in.csv", "company,staff\nShell,100\nTotal,100\nBP,70\n");
    expect_contains(run("vicinal range in.csv 'staff>70'").err, "--keep-totals keeps them");
    expect_output("vicinal range in.csv 'staff>70' --keep-totals", "company,staff\nShell,100\nTotal,100\n");
}

static void points_that_may_mark_thousands_get_a_warning_in_every_command(void **state) {
    (void)state;
    static const char WARNING[] = "in.csv, line 2: numbers such as 1.234 are read with a decimal point";
    expect_warning("id;x;y;radius;start;end\na;1.000;0;5;1.000;1.500\nb;999;0;5;1;2\n", "a,b\n", WARNING);
    expect_contains(run("echo x,y | vicinal nearest in.csv - -k 1").err, WARNING);
    expect_contains(run("echo start,end | vicinal overlap - in.csv").err, WARNING);
    expect_pairs("x;y;radius\n1.000;0;5\n2.5;0;5\n", "", "a,b\n0,1\n");
}

static void a_whole_number_that_is_rounded_gets_a_warning(void **state) {
    (void)state;
    write_file("in.csv", "start,end\n9007199254740992,1700000000000000000\n1,1700000000000000001\n");
    expect_contains(run("vicinal overlap in.csv in.csv").err,
                    "line 3, column 'end': '1700000000000000001' has more digits than a double holds");
    expect_output("vicinal range in.csv 'start=9007199254740992' | wc -l", "2\n");
    expect_contains(run("vicinal range in.csv 'start=9007199254740993'").err,
                    "'9007199254740993' has more digits");
}

static void two_files_in_different_units_get_a_warning(void **state) {
    (void)state;
    write_file("a.csv", "x (mm),y (mm),start (mm),end (mm)\n");
    write_file("b.csv", "x (m),y (m),start (m),end (m)\n");
    expect_contains(run("vicinal nearest a.csv b.csv -k 1").err,
                    "'x (m)' differs in its unit from 'x (mm)' in a.csv");
    expect_contains(run("vicinal overlap a.csv b.csv").err, "'start (m)' differs in its unit");
    expect_output("echo x,y | vicinal nearest a.csv - -k 1", "query,id,distance\n");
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
        CLI_TEST(a_row_of_sums_is_left_out),
        CLI_TEST(a_body_that_is_named_total_stays),
        CLI_TEST(a_total_is_no_ray_and_no_move),
        CLI_TEST(a_name_may_carry_a_unit),
        CLI_TEST(the_typographic_minus_is_a_sign),
        CLI_TEST(a_workbook_is_named_as_such),
        CLI_TEST(no_name_in_a_model_becomes_a_formula),
        CLI_TEST(a_row_that_looks_like_a_total_can_be_kept),
        CLI_TEST(points_that_may_mark_thousands_get_a_warning_in_every_command),
        CLI_TEST(a_whole_number_that_is_rounded_gets_a_warning),
        CLI_TEST(two_files_in_different_units_get_a_warning),
        CLI_TEST(each_file_may_have_its_own_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
