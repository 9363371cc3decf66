// `vicinal overlap`.
#include "harness.h"

static void both_ends_of_a_tables_interval_count(void **state) {
    (void)state;
    write_file("a.csv", "id,start,end\nz,0,5\ny,5,5\nx,5,9\nw,5.000001,6\n");
    expect_output("printf 'End;Start;id\\n5;5;five\\n-1;-2;none\\n' | vicinal overlap a.csv -",
                  "query,id\nfive,z\nfive,y\nfive,x\n");
    expect_output("echo start,end | vicinal overlap - a.csv", "query,id\n");
    expect_failure("printf 'start,end\\n2,1\\n' | vicinal overlap - a.csv", 1,
                   "line 2, column 'start': '2' is above end");
}

static void intervals_may_be_dates(void **state) {
    (void)state;
    write_file("a.csv", "id,start,end\nAda,2024-02-27,29.02.2024\nBen,2024-03-01,2024-03-02\n");
    expect_output("printf 'start,end\\n2024-02-29 23:00,2024-02-29 23:30\\n' | vicinal overlap a.csv -",
                  "query,id\n0,Ada\n");
    expect_failure("printf 'start,end\\n1,2\\n' | vicinal overlap a.csv -", 1,
                   "line 2, column 'start': '1' is not a date");
    expect_failure("printf 'start,end\\n1/2/2024,3/2/2024\\n' | vicinal overlap - a.csv", 1,
                   "the day or the month first");
}

static void bed_is_half_open_and_by_chromosome(void **state) {
    (void)state;
    write_file("a.bed", "browser position chr1:1-9\ntrack name=\"a b\"\n# "
                        "note\nchr1\t0\t5\t\"one\n\nchr1\t5\t9\ttwo b\r\ntrack2 0 9 three\n");
    write_file("q.bed", "chrom\tchromStart\tchromEnd\nchr1\t4\t5\nchr1\t5\t900\nchr3\t0\t9\ntrack2\t0\t1\nchr"
                        "1\t5\t5\nchr1\t9\t12\n");
    expect_output("gzip -k a.bed && vicinal overlap a.bed.gz - <q.bed",
                  "query,id\n0,0\n1,1\n3,2\n4,0\n4,1\n");
    expect_output("echo chr1 4 6 q | vicinal overlap a.bed - --names", "query,id\nq,\"\"\"one\"\nq,two b\n");
}

static void files_that_name_chromosomes_differently_are_refused(void **state) {
    (void)state;
    write_file("a.bed", "chr1 0 9\nchrM 0 9\nGL0001 0 9\n");
    expect_failure("echo 1 0 9 | vicinal overlap a.bed -", 1, "a.bed spells the chromosome '1' another way");
    expect_failure("printf 'GL0001 0 9\\nMT 0 9\\n' | vicinal overlap a.bed -", 1, "line 2: a.bed spells");
    expect_failure("echo NC_000001.11 0 9 | vicinal overlap a.bed -", 1,
                   "none of its chromosomes, such as 'NC_");
    expect_output("printf 'chr2 0 9\\nchr1 0 9\\n' | vicinal overlap a.bed -", "query,id\n1,0\n");
    expect_output("vicinal overlap a.bed - </dev/null", "query,id\n");
}

static void bed_is_read_as_r_and_data_frames_write_it(void **state) {
    (void)state;
    write_file("a.bed", "track 1e+05 100001.0\ntrack 99999 1e+05\n");
    expect_output("echo track 100000 1.2e+07 | vicinal overlap a.bed -", "query,id\n0,0\n");
}

static void bad_bed_is_named(void **state) {
    (void)state;
    write_file("a.bed", "chr1\t0\t5\n");
    expect_failure("printf '#\\nchr1\\t-1\\t5\\n' | vicinal overlap a.bed -", 1,
                   "line 2, column 'start': '-1' is not a position");
    expect_failure("echo chr1 1 2.5 | vicinal overlap a.bed -", 1, "column 'end': '2.5' is not a position");
    expect_failure("echo chr1 6 5 | vicinal overlap - a.bed", 1, "'6' is above end");
    expect_failure("echo chr1,1,5 | vicinal overlap a.bed -", 1, "needs a chromosome, a start and an end");
    expect_failure("vicinal overlap a.bed a.bed --names", 1, "needs a name");
    expect_failure("vicinal overlap a.bed q.csv", 2, "if both are BED, give --bed");
    expect_failure("seq -f 'c%g 0 1000000000000000' 9 | vicinal overlap - a.bed", 1, "together are longer");
}

typedef struct feature {
    int chromosome, start, end;
} feature;

// Returns them as bedtools sees them, with one of no length widened by a base on each side.
static void write_features(const char *name, feature *features, int count, uint32_t chromosome_count,
                           uint32_t length) {
    FILE *file = create_file(name);
    for (int i = 0; i < count; i++) {
        int chromosome = (int)random_below(chromosome_count), start = (int)random_below(length),
            size = (int)random_below(4);
        fprintf(file, "c%d\t%d\t%d\n", chromosome, start, start + size);
        features[i] = (feature){chromosome, start - (size == 0), start + size + (size == 0)};
    }
    fclose(file);
}

static void random_features_match_brute_force(void **state) {
    (void)state;
    enum { FEATURE_COUNT = 300, QUERY_COUNT = 4200 };
    static feature features[FEATURE_COUNT], queries[QUERY_COUNT];
    write_features("a.bed", features, FEATURE_COUNT, 20, 10);
    write_features("q.bed", queries, QUERY_COUNT, 22, 16);
    FILE *file = create_file("expected");
    fputs("query,id\n", file);
    for (int query = 0; query < QUERY_COUNT; query++) {
        for (int i = 0; i < FEATURE_COUNT; i++) {
            feature a = features[i], b = queries[query];
            if (a.chromosome == b.chromosome && a.start < b.end && b.start < a.end)
                fprintf(file, "%d,%d\n", query, i);
        }
    }
    fclose(file);
    expect_output("vicinal overlap a.bed q.bed --threads 3 | cmp - expected", "");
}

// The first 64 queries find more than is held at once, so the tool must ask for fewer at a time.
static void a_flood_of_results_is_printed_in_full(void **state) {
    (void)state;
    expect_output(
        "yes 'c 0 1' | head -n 65600 >a.bed; head -n 64 a.bed | vicinal overlap a.bed - | sed -n '$=;$p'",
        "4198401\n63,65599\n");
}

static void the_order_of_day_and_month_comes_from_earlier_dates_or_the_option(void **state) {
    (void)state;
    write_file("q.csv", "id,start,end\nFeb,2024-02-03,2024-02-03\nMar,2024-03-02,2024-03-02\n");
    write_file("a.csv", "start,end\n13/01/2024,13/01/2024\n02/03/2024,02/03/2024\n");
    expect_output("vicinal overlap a.csv q.csv", "query,id\nMar,1\n");
    expect_output("sed s,13/01,01/13,g a.csv | vicinal overlap - q.csv", "query,id\nFeb,1\n");
    expect_output("sed 2d a.csv | vicinal overlap - q.csv --dates mdy", "query,id\nFeb,0\n");
    expect_failure("sed 2d a.csv | vicinal overlap - q.csv", 1,
                   "no date before it shows which; give --dates");
    expect_failure("(cat a.csv; echo 01/14/2024,01/14/2024) | vicinal overlap - q.csv", 1,
                   "write all dates one way");

    write_file("a.csv", "start,end\n20240130,20240204\n");
    expect_failure("vicinal overlap a.csv q.csv", 1, "'20240130' on line 2 of a.csv is read as a number");
    expect_output("vicinal overlap a.csv q.csv --dates dmy", "query,id\nFeb,0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(both_ends_of_a_tables_interval_count),
        CLI_TEST(intervals_may_be_dates),
        CLI_TEST(bed_is_half_open_and_by_chromosome),
        CLI_TEST(files_that_name_chromosomes_differently_are_refused),
        CLI_TEST(bed_is_read_as_r_and_data_frames_write_it),
        CLI_TEST(bad_bed_is_named),
        CLI_TEST(random_features_match_brute_force),
        CLI_TEST(a_flood_of_results_is_printed_in_full),
        CLI_TEST(the_order_of_day_and_month_comes_from_earlier_dates_or_the_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
