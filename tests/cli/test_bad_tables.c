// A bad table is refused with its file, line, column and cause.
#include "harness.h"

static void a_file_that_cannot_be_read_is_named(void **state) {
    (void)state;
    expect_failure("vicinal pairs missing.csv", 1, "cannot open missing.csv: No such file");
    expect_failure("mkdir folder && vicinal pairs folder", 1, "cannot read folder: Is a directory");
    expect_refusal("\n", "in.csv: the file is empty");
}

static void a_missing_header_points_to_the_option(void **state) {
    (void)state;
    expect_refusal("0,0,1\n1,0,1\n", "name its columns with --header");
    expect_failure("yes 1,2,3 | vicinal pairs -", 1, "standard input, line 1: found no header");
}

static void a_missing_column_gets_the_nearest_name(void **state) {
    (void)state;
    expect_refusal("x,y,raduis\n", "line 1: there is no column 'radius'; the nearest name is 'raduis'");
    expect_refusal("min_x,min_y,min_z,max_x,max_y\n", "there is no column 'max_z'");
}

static void columns_that_compete_are_refused(void **state) {
    (void)state;
    expect_refusal("x,y,radius,X\n", "columns 1 and 4 both stand for 'x'");
    expect_refusal("x,y,radius,minx,miny,maxx,maxy\n0,0,1,0,0,1,1\n1,0,1,5,5,6,6\n", "--shape");
    expect_output("vicinal pairs in.csv --shape balls; vicinal pairs in.csv --shape boxes",
                  "a,b\n0,1\na,b\n");
}

static void a_bad_number_names_its_place(void **state) {
    (void)state;
    static const char *const CELLS[] = {"NaN",  "inf", "n/a", "1.2.3", "5 m",
                                        "0x10", "-",   "1e",  "1e999", "1 00"};
    for (size_t i = 0; i < sizeof CELLS / sizeof *CELLS; i++) {
        char table[64], message[64];
        snprintf(table, sizeof table, "x,Y,radius\n0,0,1\n\n0,%s,1\n", CELLS[i]);
        snprintf(message, sizeof message, "in.csv, line 4, column 'Y': '%s' is", CELLS[i]);
        expect_refusal(table, message);
    }
    expect_refusal("x,y,radius\n0,,1\n", "line 2, column 'y': the cell is empty");
    expect_refusal("id,x,y,radius\na;0;0;1\n",
                   "column 'x': the row ends before this column, after 'a;0;0;1'");
}

static void titles_and_line_breaks_in_cells_count_as_lines(void **state) {
    (void)state;
    expect_refusal("Title\nid,x,y,radius\n\"two\r\nlines\",0,0,1\nb,0,0,oops\n", "line 5, column 'radius'");
}

static void a_row_with_a_cell_too_many_or_too_few_is_refused(void **state) {
    (void)state;
    expect_refusal("x,y,radius\n0,0,1,5\n", "line 2: the row has 4 cells but the header has 3");
    expect_refusal("x,y,radius,mass\n0,0,1,9\n5,1,9\n", "line 3: the row has 3 cells but the header has 4");
}

static void impossible_shapes_are_refused(void **state) {
    (void)state;
    expect_refusal("xmin,ymin,xmax,ymax\n0,3,1,2\n",
                   "line 2, column 'ymin': '3' is above max_y, which is '2'");
    expect_refusal("x,y,radius\n0,0,-1\n", "line 2, column 'radius': '-1' is negative");
}

static void ids_must_be_there_and_differ(void **state) {
    (void)state;
    expect_refusal("id,x,y,radius\na,0,0,1\nb,0,0,1\na,0,0,1\n",
                   "line 4, column 'id': 'a' is already on line 2");
    write_chain("in.csv", 20000);
    expect_failure("printf 'box777,0,0,1,1\\nbox5,0,0,1,1\\n' >>in.csv; vicinal pairs in.csv", 1,
                   "line 20002, column 'id': 'box777' is already on line 779");
    expect_refusal("id,x,y,radius\n,0,0,1\n", "line 2, column 'id': the cell is empty");
}

static void bad_flags_and_layers_are_refused(void **state) {
    (void)state;
    expect_refusal("x,y,radius,static\n0,0,1,2\n", "column 'static': '2' is not true, false, 1 or 0");
    expect_refusal("x,y,radius,layers\n0,0,1,1|2\n", "column 'layers': '1|2' is neither a mask");
    expect_refusal("x,y,radius,layers\n0,0,1,-1\n", "'-1' is neither a mask");
    expect_refusal("x,y,radius,layers\n0,0,1,18446744073709551616\n", "is neither a mask of 64 bits");
    expect_refusal("x,y,radius,layers\n0,0,1,2\n0,0,1,wall\n",
                   "line 2 gives layers as a mask and line 3 by name");
    expect_failure("seq -f 0,0,1,layer%g 64 | vicinal pairs - --header x,y,radius,layers", 1,
                   "line 64, column 'layers': 'layer64' goes beyond the limit");
}

static void a_stray_quote_swallows_no_rows(void **state) {
    (void)state;
    expect_refusal("id,x,y,radius\n\"a,0,0,1\n\"b\",0,0,1\n", "line 2: the quote in cell 1 is not closed");
    expect_refusal("x,y,radius\n0,0,\"1\n", "line 2: the quote in cell 3 is not closed");
}

static void bytes_that_do_not_fit_name_the_encoding_option(void **state) {
    (void)state;
    expect_refusal("id,x,y,radius\na,0,0,1\nT\xFCr,0,0,1\n",
                   "line 3: byte 0xfc after 'T' is not valid UTF-8");
    expect_refusal("x,y,radius,id\n0,0,1,\xC3", "--encoding");
    expect_failure("printf '\\377\\376x' | vicinal pairs -", 1, "byte 0xff at the start of the line is not");
    expect_failure("echo x,y,radius | iconv -t UTF-16LE | vicinal pairs -", 1, "--encoding");
}

static void control_characters_do_not_reach_the_terminal(void **state) {
    (void)state;
    expect_refusal("x,y,radius\n\x1b[2J,0,1\n", "'\\x1b[2J'");
}

static void damaged_gzip_is_refused(void **state) {
    (void)state;
    write_chain("in.csv", 500);
    expect_failure("gzip <in.csv | head -c 900 | vicinal pairs -", 1, "the gzip data is cut short");
    expect_failure("(gzip <in.csv | head -c -8; echo 12345678) | vicinal pairs -", 1,
                   "the gzip data is damaged");
    expect_failure("(gzip <in.csv; echo extra,0,0,1,1) | vicinal pairs -", 1, "followed by other data");
    expect_failure("(gzip <in.csv; echo) | vicinal pairs -", 1, "the gzip data is");
    expect_output("(head -n 9 in.csv | gzip; tail -n +10 in.csv | gzip) | vicinal pairs - --count",
                  "pairs\n499\n");
    expect_failure(": >a.bed.gz; vicinal overlap a.bed.gz a.bed.gz", 1, "cut short");
}

// Each member is as bgzip writes it, with the subfield BC. The first byte of the second is given.
#define BGZF_MEMBER(text)                                                                                    \
    "printf '\\213\\10\\4\\0\\0\\0\\0\\0\\377\\6\\0BC\\2\\0\\0\\0'; printf '" text "' | gzip | tail -c "     \
    "+11; "
#define BGZF(second)                                                                                         \
    "(printf '\\37'; " BGZF_MEMBER("chr1 10 20\\n") "printf '" second "'; " BGZF_MEMBER("chr1 100 200\\n")
#define BGZF_END "printf '\\37'; " BGZF_MEMBER("")

static void bgzf_is_read_only_if_it_is_whole(void **state) {
    (void)state;
    write_file("q.bed", "chr1 0 999\n");
    expect_output(BGZF("\\37") BGZF_END ") | vicinal overlap - q.bed", "query,id\n0,0\n0,1\n");
    expect_failure(BGZF("\\37") ") | vicinal overlap - q.bed", 1, "it is BGZF, but has no end marker");
    expect_failure(BGZF("\\0") BGZF_END ") | vicinal overlap - q.bed", 1, "the gzip data is damaged");
}

static void endless_input_stops_at_the_limits(void **state) {
    (void)state;
    expect_failure("yes | tr -d '\\n' | vicinal pairs -", 1, "line 1: the line is longer than the limit");
    expect_failure("(printf 'x,y,radius\\n\"'; yes) | vicinal pairs -", 1, "not closed within 1048576 bytes");
    expect_failure("(echo x,y,radius; seq -s, 20000) | vicinal pairs -", 1, "the limit of 16384 cells");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_file_that_cannot_be_read_is_named),
        CLI_TEST(a_missing_header_points_to_the_option),
        CLI_TEST(a_missing_column_gets_the_nearest_name),
        CLI_TEST(columns_that_compete_are_refused),
        CLI_TEST(a_bad_number_names_its_place),
        CLI_TEST(titles_and_line_breaks_in_cells_count_as_lines),
        CLI_TEST(a_row_with_a_cell_too_many_or_too_few_is_refused),
        CLI_TEST(impossible_shapes_are_refused),
        CLI_TEST(ids_must_be_there_and_differ),
        CLI_TEST(bad_flags_and_layers_are_refused),
        CLI_TEST(a_stray_quote_swallows_no_rows),
        CLI_TEST(bytes_that_do_not_fit_name_the_encoding_option),
        CLI_TEST(control_characters_do_not_reach_the_terminal),
        CLI_TEST(damaged_gzip_is_refused),
        CLI_TEST(bgzf_is_read_only_if_it_is_whole),
        CLI_TEST(endless_input_stops_at_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
