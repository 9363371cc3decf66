// Recordings: bodies that come, go and change from frame to frame.
#include "harness.h"

#include <stdbool.h>
#include <string.h>

static const char RECORDING[] = "frame,id,x,y,radius\n"
                                "1,a,0,0,1\n1,b,1,0,1\n1,c,9,0,1\n"
                                "2,c,1,0,1\n2.0,a,0,0,1\n"
                                "3\n"
                                "4,,,,\n"
                                "4.5,b,1,0,1\n4.5,a,0,0,1\n";

static void each_frame_lists_its_pairs(void **state) {
    (void)state;
    expect_pairs(RECORDING, "", "frame,a,b\n1,a,b\n2,a,c\n4.5,a,b\n");
}

static void empty_frames_are_counted_too(void **state) {
    (void)state;
    expect_pairs(RECORDING, "--count", "frame,pairs\n1,1\n2,1\n3,0\n4,0\n4.5,1\n");
    expect_pairs("frame,x,y,radius\n-7\n", "--count", "frame,pairs\n-7,0\n");
    expect_pairs("frame,x,y,radius\n", "--count", "frame,pairs\n");
}

static void ends_come_before_begins(void **state) {
    (void)state;
    expect_pairs(RECORDING, "--events",
                 "frame,event,a,b\n1,begin,a,b\n2,end,a,b\n2,begin,a,c\n3,end,a,c\n4.5,begin,a,b\n");
}

static void a_table_without_frames_is_frame_0(void **state) {
    (void)state;
    expect_pairs("x,y,radius\n0,0,1\n0,0,1\n", "--events", "frame,event,a,b\n0,begin,0,1\n");
}

static void without_ids_rows_count_within_their_frame(void **state) {
    (void)state;
    expect_pairs("frame,x,y,radius\n0,0,0,1\n0,1,0,1\n1,0,0,1\n1,2,0,1\n2,0,0,1\n", "--events",
                 "frame,event,a,b\n0,begin,0,1\n2,end,0,1\n");
}

static void frames_must_ascend_and_list_a_body_once(void **state) {
    (void)state;
    expect_refusal("frame,x,y,radius\n2,0,0,1\n1,0,0,1\n", "line 3, column 'frame': '1' comes after frame 2");
    expect_refusal("frame,id,x,y,radius\n1,a,0,0,1\n2,a,0,0,1\n2,a,0,0,1\n",
                   "already on line 3, in the same frame");
    expect_refusal("frame,x,y,radius\n1700000000000000000,0,0,1\n", "frames must be below 2^53");
}

enum { BODY_COUNT = 150, FRAME_COUNT = 25 };

// Whole numbers, so that the check is exact and many balls just touch.
typedef struct ball {
    int x, y, radius;
    unsigned is_static, group, layers, ignored_layers;
    bool exists;
} ball;

static void change_randomly(ball *changed, bool is_first) {
    if (is_first || random_below(3) == 0) {
        changed->x = (int)random_below(60);
        changed->y = (int)random_below(60);
        changed->radius = (int)random_below(5);
    }
    if (is_first || random_below(4) == 0) {
        changed->is_static = random_below(3) == 0;
        changed->group = random_below(4);
        changed->layers = 1 + random_below(7);
        changed->ignored_layers = random_below(3);
    }
    changed->exists = is_first || random_below(8) > 0;
}

static bool are_paired(const ball *a, const ball *b) {
    int x = a->x - b->x, y = a->y - b->y, reach = a->radius + b->radius;
    return a->exists && b->exists && x * x + y * y <= reach * reach && !(a->is_static && b->is_static) &&
           (a->group == 0 || a->group != b->group) && (a->layers & ~b->ignored_layers) &&
           (b->layers & ~a->ignored_layers);
}

// Ids in a scrambled order, so that neither short cut of the table of names applies.
static int name_of(int index) {
    return index * 37 % BODY_COUNT;
}

static void write_events(FILE *file, int frame, const char *event, const ball *with, const ball *without) {
    for (int a = 0; a < BODY_COUNT; a++)
        for (int b = a + 1; b < BODY_COUNT; b++)
            if (are_paired(&with[a], &with[b]) && !are_paired(&without[a], &without[b]))
                fprintf(file, "%d,%s,%d,%d\n", frame, event, name_of(a), name_of(b));
}

static void a_random_recording_matches_brute_force_with_every_method(void **state) {
    (void)state;
    FILE *table = create_file("in.csv"), *expected = create_file("expected.csv");
    fputs("frame,id,x,y,radius,static,group,layers,ignored_layers\n", table);
    fputs("frame,event,a,b\n", expected);
    ball now[BODY_COUNT] = {0}, before[BODY_COUNT];
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        memcpy(before, now, sizeof now);
        for (int row = 0; row < BODY_COUNT; row++) {
            int index = frame % 2 ? BODY_COUNT - 1 - row : row;
            ball *listed = &now[index];
            change_randomly(listed, frame == 0);
            if (listed->exists)
                fprintf(table, "%d,%d,%d,%d,%d,%u,%u,%u,%u\n", frame, name_of(index), listed->x, listed->y,
                        listed->radius, listed->is_static, listed->group, listed->layers,
                        listed->ignored_layers);
        }
        write_events(expected, frame, "end", before, now);
        write_events(expected, frame, "begin", now, before);
    }
    fclose(table);
    fclose(expected);
    expect_output(
        "for how in --threads=1 --threads=3 --method=tree --method=hash '--method=hash --cell-size=0.5'; "
        "do vicinal pairs in.csv --events $how | diff - expected.csv || exit 1; done",
        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(each_frame_lists_its_pairs),
        CLI_TEST(empty_frames_are_counted_too),
        CLI_TEST(ends_come_before_begins),
        CLI_TEST(a_table_without_frames_is_frame_0),
        CLI_TEST(without_ids_rows_count_within_their_frame),
        CLI_TEST(frames_must_ascend_and_list_a_body_once),
        CLI_TEST(a_random_recording_matches_brute_force_with_every_method),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
