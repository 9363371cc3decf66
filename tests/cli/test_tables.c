// Tables as people and programs really save them give the same result as a clean one.
#include "harness.h"

static const char SUN_AND_MOON[] = "a,b\nsun,moon\n";

static void expect_sun_and_moon(const char *table) {
    expect_pairs(table, "", SUN_AND_MOON);
}

static void commas_semicolons_and_tabs_all_separate(void **state) {
    (void)state;
    expect_sun_and_moon("id,x,y,radius\nsun,0,0,2\nmoon,3,0,1\n");
    expect_sun_and_moon("id;x;y;radius;a, b, c, d, e\nsun;0;0;2;\nmoon;3;0;1;\n");
    expect_sun_and_moon("id\tnote\tx\ty\tradius\nsun\t\t0\t0\t2\nmoon\t\t3\t0\t1\n");
}

static void line_ends_and_a_byte_order_mark_change_nothing(void **state) {
    (void)state;
    expect_sun_and_moon("\xEF\xBB\xBF\"id\",x,y,radius\r\nsun,0,0,2\r\nmoon,3,0,1\r\n");
    expect_sun_and_moon("id,x,y,radius\rsun,0,0,2\rmoon,3,0,1\r");
    expect_sun_and_moon("id,x,y,radius\nsun,0,0,2\r\nmoon,3,0,1");
}

static void quotes_spaces_and_empty_rows_change_nothing(void **state) {
    (void)state;
    expect_sun_and_moon(
        "\"id\", x , y,radius,\n\n  sun ,\"0\", 0,2,\n   \n,,,,\n\" moon \", \"3\" ,0,1,\n,,,,\n");
}

static void titles_above_the_header_are_skipped(void **state) {
    (void)state;
    expect_sun_and_moon("sep=;\n\"Sky, 5\" wide\nframe;12\n;;;\n\nid;x;y;radius\nsun;0;0;2\nmoon;3;0;1\n");
}

static void a_row_above_the_header_is_refused(void **state) {
    (void)state;
    expect_refusal("star,0,0,1\nid,x,y,radius\nsun,0,0,2\n",
                   "line 1: this looks like data, but stands above the header");
    expect_failure("printf 'name,age\\nLee,34\\nzoe,5\\n' | sort | vicinal range - 'age>1'", 1,
                   "above the header on line 2");
}

static void columns_are_found_in_any_order_and_spelling(void **state) {
    (void)state;
    expect_sun_and_moon("Max Y,XMAX,colour,ymin,MinX,ID\n1,1,red,0,0,sun\n2,2,grey,1,1,moon\n");
    expect_sun_and_moon("# id,Center X,center_y,r\nsun,0,0,2\nmoon,3,0,1\n");
    expect_sun_and_moon("id,x,y,radius,\"two\nlines\"\nsun,0,0,2,\nmoon,3,0,1,\n");
}

static void a_full_name_outranks_a_short_one(void **state) {
    (void)state;
    expect_sun_and_moon("id,x,y,r,radius\nsun,0,0,0,2\nmoon,3,0,0,1\n");
}

static void decimal_commas_are_read_where_they_leave_no_doubt(void **state) {
    (void)state;
    expect_sun_and_moon("id;x;y;radius\nsun;0;0;1,750\nmoon;2,5;0;0,75\nstar;-2,001;0;0,25\n");
    expect_sun_and_moon("id\tx\ty\tradius\nsun\t0\t0\t1,75\nmoon\t2,500\t0\t0,75\n");
    expect_sun_and_moon("id,x,y,radius\nsun,0,0,\"1,75\"\nmoon,2.5,0,\"7,5E-1\"\n");
}

static void the_header_option_names_the_columns(void **state) {
    (void)state;
    expect_pairs("\nsun\ta, b, c, d, e\t0\t0\t2\nmoon\t\t3\t0\t1\n", "--header id,,x,y,radius", SUN_AND_MOON);
    expect_pairs("0;0;1,5\n3;0;1,5\n", "--header x,y,radius", "a,b\n0,1\n");
    expect_pairs("", "--header x,y,radius", "a,b\n");
}

static void gzip_and_standard_input_are_read(void **state) {
    (void)state;
    write_chain("in.csv", 2);
    expect_output("gzip in.csv && vicinal pairs in.csv.gz", "a,b\nbox0,box1\n");
    expect_output("cat in.csv.gz | vicinal pairs -", "a,b\nbox0,box1\n");
}

static void other_encodings_are_converted(void **state) {
    (void)state;
    expect_pairs("id,x,y,radius\nT\xFCr,0,0,2\n\x80,3,0,1\n", "--encoding windows-1252", "a,b\nTür,€\n");
    expect_output("iconv -f windows-1252 -t UTF-16 in.csv | vicinal pairs - --encoding UTF-16",
                  "a,b\nTür,€\n");
}

static void characters_and_line_ends_may_straddle_blocks(void **state) {
    (void)state;
    // Rows of 11 bytes put a block's end at every place within a row, as 11 divides no power of two.
    FILE *file = create_file("in.csv");
    fputs("note,frame,x,y,radius\r\n", file);
    for (int i = 0; i < 80000; i++)
        fputs("€,10,,,\r\n", file);
    fputs(",10,oops,0,1\r\n", file);
    fclose(file);
    expect_contains(run("vicinal pairs in.csv").err, "line 80002, column 'x'");
}

static void a_point_is_spelled_alike_in_every_command(void **state) {
    (void)state;
    expect_pairs("px,py,pz,radius\n0,0,0,1\n0,0,100,1\n", "", "a,b\n");
    expect_output("vicinal solid cube -o cube.obj && printf 'cx,Centre Y,pos_z\\n0,0,-2\\n' | "
                  "vicinal closest cube.obj - | cut -d, -f2",
                  "distance\n2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(commas_semicolons_and_tabs_all_separate),
        CLI_TEST(line_ends_and_a_byte_order_mark_change_nothing),
        CLI_TEST(quotes_spaces_and_empty_rows_change_nothing),
        CLI_TEST(titles_above_the_header_are_skipped),
        CLI_TEST(a_row_above_the_header_is_refused),
        CLI_TEST(columns_are_found_in_any_order_and_spelling),
        CLI_TEST(a_full_name_outranks_a_short_one),
        CLI_TEST(decimal_commas_are_read_where_they_leave_no_doubt),
        CLI_TEST(the_header_option_names_the_columns),
        CLI_TEST(gzip_and_standard_input_are_read),
        CLI_TEST(other_encodings_are_converted),
        CLI_TEST(characters_and_line_ends_may_straddle_blocks),
        CLI_TEST(a_point_is_spelled_alike_in_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
