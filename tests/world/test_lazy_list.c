// An update puts off the list of all pairs, and the hash its tree, until someone reads them. Whoever comes
// first, and however late, must find them right.
#include <stdlib.h>

#include "support/threads.h"
#include "support/world/actions.h"
#include "support/world/paths.h"
#include "support/world/random_query.h"

enum { BODY_COUNT = 600, MOST_FRAMES = 200 };

/// Few bodies move in a calm game, which suits the pair store. In a busy one all do, and pairs are retested.
typedef struct game {
    bool is_calm;
    scene stage;
    trial *run;
} game;

static game start_game(uint64_t seed, size_t body_count) {
    game play = {seed % 2 == 0,
                 {.body_count = body_count / 4, .ids = seed / 2 % ID_STYLE_COUNT, .random = {seed}},
                 NULL};
    trial_options options = {seed, .rules.has_narrow_phase = play.is_calm && seed % 3 == 0};
    play.run = start_trial_of_method(play.is_calm ? VCN_METHOD_TREE : VCN_METHOD_HASH, options);
    play.run->reads_only_events = true;
    add_bodies(play.run, &play.stage, body_count, NULL);
    trial_update(play.run);
    return play;
}

static void play_frame(game *play) {
    if (play->is_calm)
        move_bodies(play->run, &play->stage, play->stage.body_count / 10, MOTION_ERRATIC);
    else
        move_crowd(play->run, &play->stage, 0, 1, MOTION_FAST);
    trial_update(play->run);
}

static bool all_put_off_their_lists(const game *play) {
    for (size_t i = 0; i < play->run->world_count; i++) {
        const vcn_world *world = play->run->subjects[i]->world;
        if (!has_unwritten_list(world) || !(play->is_calm ? has_pair_store(world) : has_retested(world)))
            return false;
    }
    return true;
}

static void fall_behind(game *play, size_t frame_count) {
    for (size_t frame = 0, behind = 0; behind < frame_count; frame++) {
        require(frame < MOST_FRAMES);
        play_frame(play);
        behind = all_put_off_their_lists(play) ? behind + 1 : 0;
    }
}

typedef void reader_fn(const vcn_world *world, const model *oracle);

static void read_list(const vcn_world *world, const model *oracle) {
    compare_lists(lists_of(world), oracle);
}

static void read_hash(const vcn_world *world, const model *oracle) {
    uint64_t hash = vcn_world_hash(world);
    read_list(world, oracle);
    require(vcn_world_hash(world) == hash);
}

static void read_saved(const vcn_world *world, const model *oracle) {
    saved_world saved = save_world(world);
    vcn_world *loaded;
    require_ok(vcn_world_load(saved.bytes, saved.size, NULL, &loaded, NULL));
    read_list(loaded, oracle);
    require_same_content(loaded, world);
    vcn_world_destroy(loaded);
    free(saved.bytes);
}

static void read_copy(const vcn_world *world, const model *oracle) {
    vcn_world *copy;
    require_ok(vcn_world_create(NULL, &copy, NULL));
    require_ok(vcn_world_copy(copy, world, NULL));
    require_sound(copy);
    read_list(copy, oracle);
    compare_bodies(copy, oracle, &(rng){0});
    vcn_world_destroy(copy);
}

static void read_partners(const vcn_world *world, const model *oracle) {
    for (size_t i = 0; i < oracle->updated.count; i += oracle->updated.count / 40) {
        uint32_t id = oracle->updated.items[i].id, partners[BODY_COUNT];
        size_t count = 0, expected_count = 0;
        require_ok(vcn_world_partners(world, id, partners, COUNT_OF(partners), &count));
        for (const vcn_pair *pair = oracle->pairs.items; pair < oracle->pairs.items + oracle->pairs.count;
             pair++)
            if (pair->a == id || pair->b == id)
                require(expected_count < count &&
                        partners[expected_count++] == (pair->a == id ? pair->b : pair->a));
        require(count == expected_count);
    }
}

static void read_trees(const vcn_world *world, const model *oracle) {
    rng random = {oracle->pairs.count};
    for (query_kind kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        query question = random_query(kind, &oracle->visible, &random);
        answer expected = ask_model(oracle, &question, NULL, 0, 4);
        answer actual = ask_world(world, &question, NULL, query_gives_hits(kind) ? 4 : expected.count);
        require_same_answer(actual, expected);
        free(actual.items);
        free(expected.items);
    }
}

static reader_fn *const readers[] = {read_list, read_trees, read_copy, read_partners, read_hash, read_saved};

static void read_all_worlds(const trial *run, reader_fn *read) {
    for (size_t i = 0; i < run->world_count; i++) {
        size_t requests = run->subjects[i]->allocator->request_count;
        set_context(CONTEXT_SUBJECT, "%s", run->subjects[i]->description);
        read(run->subjects[i]->world, &run->oracle);
        read_list(run->subjects[i]->world, &run->oracle);
        require(run->subjects[i]->allocator->request_count == requests);
    }
}

static void read_late(uint64_t seed) {
    // One frame behind, the last list is patched with the events.
    const size_t lags[] = {1, 2, 9};
    game play = start_game(seed, BODY_COUNT);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        fall_behind(&play, lags[(i + seed / 2) % COUNT_OF(lags)]);
        read_all_worlds(play.run, readers[i]);
    }
    trial_destroy(play.run);
}

TEST(the_first_reader_after_frames_of_events_finds_the_list_and_allocates_nothing) {
    run_rounds(6, read_late);
}

typedef enum interlude { QUEUED_CHANGES, FLUSHED_CHANGES, IDLE_UPDATES, ROLLBACK, INTERLUDE_COUNT } interlude;

static void play_interlude(game *play, interlude what) {
    if (what == IDLE_UPDATES) {
        trial_update(play->run);
        trial_update(play->run);
    } else if (what == ROLLBACK) {
        continue_on_copy(play->run, CHANGE_COPY);
    } else {
        // The newcomers move the columns, and the ids that they bring change how pairs are sorted.
        scene strangers = {
            .body_count = BODY_COUNT, .ids = IDS_MIXED, .next_id = (uint32_t)play->run->step_count};
        add_bodies(play->run, &strangers, BODY_COUNT / 4, NULL);
        remove_bodies(play->run, &play->stage, 20);
        replace_bodies(play->run, &play->stage, 5);
        move_bodies(play->run, &play->stage, 50, MOTION_TELEPORT);
        if (what == FLUSHED_CHANGES)
            trial_flush(play->run);
    }
}

static void read_after_interludes(uint64_t seed) {
    game play = start_game(seed, BODY_COUNT);
    for (interlude what = INTERLUDE_COUNT; what-- > 0;) {
        fall_behind(&play, 1 + (seed / 2 + what) % 2);
        play_interlude(&play, what);
        read_all_worlds(play.run, readers[(seed / 2 + what) % COUNT_OF(readers)]);
    }
    trial_destroy(play.run);
}

TEST(an_unread_list_outlasts_changes_flushes_idle_updates_and_copies) {
    run_rounds(2 * COUNT_OF(readers), read_after_interludes);
}

static void fail_while_behind(uint64_t seed) {
    // Each failure keeps what it grew, so each try takes a new game.
    for (size_t granted = 0, refusals = 1; refusals > 0; granted += 1 + granted / 4) {
        game play = start_game(seed, BODY_COUNT / 2);
        fall_behind(&play, 1 + granted % 2);
        add_bodies(play.run, &play.stage, BODY_COUNT / 6, NULL);
        for (size_t i = 0; i < play.run->world_count; i++)
            counting_allocator_refuse_after(play.run->subjects[i]->allocator, granted);
        play_frame(&play);
        refusals = 0;
        for (size_t i = 0; i < play.run->world_count; i++) {
            refusals += play.run->subjects[i]->allocator->refusal_count;
            counting_allocator_refuse_none(play.run->subjects[i]->allocator);
        }
        require(refusals > 0 || granted > 0);
        trial_destroy(play.run);
    }
}

TEST(an_unread_list_outlasts_an_update_that_runs_out_of_memory) {
    run_rounds(4, fail_while_behind);
}

static void act_while_behind(uint64_t seed) {
    game play = start_game(seed, BODY_COUNT);
    play.stage.body_count = BODY_COUNT;
    fall_behind(&play, 1);
    for (size_t frame = 0; frame < 60; frame++) {
        while (random_one_in(&play.stage.random, 2))
            act_at_random(play.run, &play.stage);
        play_frame(&play);
    }
    trial_destroy(play.run);
}

TEST(random_calls_match_the_model_when_the_list_is_seldom_read) {
    run_rounds(8, act_while_behind);
}

static void wait_for_unpacked_trees(game *play) {
    for (size_t frame = 0, unpacked = 0; unpacked < play->run->world_count; frame++) {
        require(frame < MOST_FRAMES);
        // Standing still keeps the crowd together, however long a query keeps the trees packed.
        move_crowd(play->run, &play->stage, 0, 1, frame < 2 ? MOTION_FAST : MOTION_NONE);
        trial_update(play->run);
        unpacked = 0;
        for (size_t i = 0; i < play->run->world_count; i++)
            unpacked += has_unpacked_tree(play->run->subjects[i]->world);
    }
}

static void query_unpacked(uint64_t seed) {
    for (interlude what = 0; what <= INTERLUDE_COUNT; what++) {
        game play = start_game(2 * seed + 1, BODY_COUNT);
        wait_for_unpacked_trees(&play);
        if (what < INTERLUDE_COUNT)
            play_interlude(&play, what);
        compare_random_queries(play.run->subjects, play.run->world_count, &play.run->oracle,
                               &play.run->random, 4);
        play_frame(&play);
        trial_destroy(play.run);
    }
}

TEST(queries_see_the_last_update_although_it_left_its_tree_unpacked) {
    run_rounds(ID_STYLE_COUNT, query_unpacked);
}

/// Two threads for each kind of reader.
static void read_on_thread(void *argument, size_t thread) {
    const trial *run = argument;
    for (size_t i = 0; i < run->world_count; i++)
        readers[(thread / 2 + i) % COUNT_OF(readers)](run->subjects[i]->world, &run->oracle);
}

static void read_at_once(uint64_t seed) {
    game play = start_game(seed, (size_t)5 * BODY_COUNT);
    if (!play.is_calm)
        wait_for_unpacked_trees(&play);
    fall_behind(&play, 2);
    require(play.is_calm || has_unpacked_tree(trial_world(play.run)));
    run_on_threads(2 * COUNT_OF(readers), read_on_thread, play.run);
    fall_behind(&play, 1);
    run_on_threads(2 * COUNT_OF(readers), read_on_thread, play.run);
    trial_destroy(play.run);
}

static void read_calm_and_busy_at_once(uint64_t seed) {
    read_at_once(2 * seed);
    read_at_once(2 * seed + 1);
}

TEST(many_threads_may_be_the_first_reader_at_once) {
    run_rounds(2, read_calm_and_busy_at_once);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_reader_after_frames_of_events_finds_the_list_and_allocates_nothing),
        cmocka_unit_test(an_unread_list_outlasts_changes_flushes_idle_updates_and_copies),
        cmocka_unit_test(an_unread_list_outlasts_an_update_that_runs_out_of_memory),
        cmocka_unit_test(random_calls_match_the_model_when_the_list_is_seldom_read),
        cmocka_unit_test(queries_see_the_last_update_although_it_left_its_tree_unpacked),
        cmocka_unit_test(many_threads_may_be_the_first_reader_at_once),
    };
    return RUN_TESTS(tests);
}
