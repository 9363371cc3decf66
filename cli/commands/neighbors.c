// `vicinal neighbors`: which particles of a trajectory lie within a cutoff, in a cell that may wrap around.
#include "commands/commands.h"

#include "particles/radial_distribution.h"
#include "particles/trajectory.h"
#include "render/picture.h"
#include "shell/memory.h"
#include "shell/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <vicinal/particles.h>

enum {
    DEFAULT_PAIR_LIMIT = 200000000, // About a gigabyte. More than this is usually a mistake in the units.
    DEFAULT_BINS = 100,
    MAX_BINS = 100000
};

static const double LARGEST_PAIR_LIMIT = 1e15;

typedef enum report_kind { PAIRS, COUNTS, EVENTS, COORDINATION, DISTRIBUTION, REPORT_COUNT } report_kind;

static const char *const COLUMNS[REPORT_COUNT][8] = {
    [PAIRS] = {"frame", "a", "b", "distance", "shift_x", "shift_y", "shift_z"},
    [COUNTS] = {"frame", "pairs"},
    [EVENTS] = {"frame", "event", "a", "b"},
    [COORDINATION] = {"frame", "id", "neighbors"},
    [DISTRIBUTION] = {"r", "g", "pairs"},
};

typedef struct neighbors_settings {
    const char *path, *picture_path;
    trajectory_options input;
    result_options output;
    report_kind report;
    double cutoff, gap;
    uint64_t bin_count, max_pairs, thread_count;
} neighbors_settings;

typedef struct searched_frame {
    particle_frame frame;
    vcn_neighbor_list *list;
    vcn_neighbor_rows rows;
} searched_frame;

typedef struct neighbors_run {
    const neighbors_settings *settings;
    trajectory *file;
    result_writer *results;
    output_file *picture_file;
    vcn_pool *pool;
    radial_distribution *distribution; // NULL unless it is printed or drawn.

    // Events come from comparing two frames by id. The library's own go by index, which particles that come
    // and go would upset.
    searched_frame now, before;

    int32_t (*shifts)[3]; // Of one row, as are the distances.
    double *distances;
    size_t shift_capacity, distance_capacity;
    size_t frame_count, pair_count;
} neighbors_run;

static const char DESCRIPTION[] =
    "Prints the pairs of particles that lie within --cutoff of each other, frame by frame, also across\n"
    "the faces of a periodic cell. Without --cutoff the particles need radii, and pair if they touch.\n"
    "FILE may be gzipped, or - for standard input:\n"
    "\n"
    "  LAMMPS  a text dump of 'dump atom' or 'dump custom', with its box\n"
    "  XYZ     plain, or extended with Lattice, pbc and Properties\n"
    "  table   x,y[,z] and optionally frame, id and radius; --cell gives it a cell\n"
    "\n"
    "A pair is a, and the image of b that lies shift_x, shift_y and shift_z cell vectors away.";

static const char EXAMPLE[] =
    "printf 'x,y,z\\n0.5,0,0\\n9.5,0,0\\n' | vicinal neighbors - --cutoff 2 --cell 10,10,10";

static bool check_settings(const bool asked[REPORT_COUNT], neighbors_settings *settings) {
    for (report_kind kind = COUNTS; kind < REPORT_COUNT; kind++) {
        if (asked[kind] && settings->report != PAIRS)
            return report_error("choose one of --count, --events, --coordination and --rdf");
        if (asked[kind])
            settings->report = kind;
    }
    settings->input.needs = (particle_needs){.radii = settings->cutoff == 0, .identities = asked[EVENTS]};
    if (settings->cutoff > VCN_PARTICLES_MAX_LENGTH)
        return report_error("--cutoff may be at most %g", VCN_PARTICLES_MAX_LENGTH);
    if (settings->cutoff > 0 && settings->gap > 0)
        return report_error("choose one of --cutoff, between centres, and --gap, between surfaces");
    return settings->cutoff > 0 || (!asked[DISTRIBUTION] && !settings->picture_path) ||
           report_error("the radial distribution needs --cutoff");
}

static bool parse_settings(int count, char **arguments, neighbors_settings *settings, exit_status *status) {
    command_line line = {"neighbors", "FILE", 1, 1, .description = DESCRIPTION, .example = EXAMPLE};
    bool asked[REPORT_COUNT] = {0};
    add_option(&line,
               (option_spec){"cutoff", .value_name = "R", .help = "the greatest distance between centres",
                             .positive = &settings->cutoff});
    add_option(&line, (option_spec){"gap", .value_name = "G",
                                    .help = "with radii, the greatest between surfaces (default: 0)",
                                    .length = &settings->gap});
    add_option(&line, (option_spec){"count", .help = "print only how many pairs each frame has",
                                    .flag = &asked[COUNTS]});
    add_option(&line,
               (option_spec){"events", .help = "print when two particles begin and end being neighbours",
                             .flag = &asked[EVENTS]});
    add_option(&line, (option_spec){"coordination", .help = "print how many neighbours each particle has",
                                    .flag = &asked[COORDINATION]});
    add_option(&line, (option_spec){"rdf", .help = "print the radial distribution g(r) over all frames",
                                    .flag = &asked[DISTRIBUTION]});
    add_picture_option(&line, "plot the radial distribution", &settings->picture_path);
    add_option(&line,
               (option_spec){"bins", .value_name = "N", .help = "of the radial distribution (default: 100)",
                             .least = 1, .most = MAX_BINS, .count = &settings->bin_count});
    add_result_options(&line, &settings->output);
    add_trajectory_options(&line, &settings->input);
    add_option(&line,
               (option_spec){"max-pairs", .value_name = "N",
                             .help = "stop at a frame with more pairs (default: 200000000)", .least = 1,
                             .most = (uint64_t)LARGEST_PAIR_LIMIT, .count = &settings->max_pairs});
    add_threads_option(&line, &settings->thread_count);
    if (!command_line_parse(&line, count, arguments, status))
        return false;
    settings->path = line.operands[0];
    return check_settings(asked, settings);
}

static bool create_list(const neighbors_run *run, vcn_neighbor_list **list) {
    const neighbors_settings *settings = run->settings;
    vcn_neighbor_list_options options = {
        .cutoff = settings->cutoff + settings->gap,
        .is_unsorted = settings->report != PAIRS && settings->report != EVENTS,
        .max_pairs = settings->max_pairs < SIZE_MAX ? (size_t)settings->max_pairs : SIZE_MAX,
        .tasks = vcn_pool_tasks(run->pool)};
    vcn_error error;
    return check_status(vcn_neighbor_list_create(&options, list, &error), &error, NULL);
}

static bool start_run(neighbors_run *run) {
    const neighbors_settings *settings = run->settings;
    run->file = trajectory_open(settings->path, &settings->input);
    run->results = run->file ? results_open(&settings->output, COLUMNS[settings->report]) : NULL;
    if (!run->results)
        return false;
    if (settings->picture_path) {
        run->picture_file = output_file_open(settings->picture_path);
        if (!run->picture_file)
            return false;
    }
    if (settings->picture_path || settings->report == DISTRIBUTION)
        run->distribution = distribution_create(settings->cutoff, (size_t)settings->bin_count);
    return start_threads(settings->thread_count, &run->pool) && create_list(run, &run->now.list) &&
           (settings->report != EVENTS || create_list(run, &run->before.list));
}

static bool search(const neighbors_settings *settings, searched_frame *searched) {
    const particle_frame *frame = &searched->frame;
    vcn_particles particles = {frame->count, .stride = sizeof(particle), .radius_stride = sizeof(particle)};
    if (frame->count > 0) {
        particles.positions = frame->particles->position;
        particles.radii = settings->input.needs.radii ? &frame->particles->radius : NULL;
    }
    vcn_cell cell = {0};
    memcpy(cell.vectors, frame->cell.vectors, sizeof cell.vectors);
    memcpy(cell.is_periodic, frame->cell.is_periodic, sizeof cell.is_periodic);
    vcn_error error;
    vcn_status status = vcn_neighbor_list_update(searched->list, &particles, &cell, &error);
    searched->rows = vcn_neighbor_list_rows(searched->list);
    if (status == VCN_ERROR_LIMIT && strstr(error.message, "pairs"))
        return report_error_at(frame->where,
                               "this frame has more than %" PRIu64 " pairs; check the units of --cutoff, or "
                               "raise the limit with --max-pairs",
                               settings->max_pairs);
    return status == VCN_OK || report_error_at(frame->where, "%s", error.message);
}

// Fills the run's distances, and its shifts if they are printed. Returns their count.
static size_t read_row(neighbors_run *run, size_t row) {
    const vcn_neighbor_rows *rows = &run->now.rows;
    size_t count = rows->offsets[row + 1] - rows->offsets[row];
    run->shifts = reserve(run->shifts, &run->shift_capacity, count, sizeof *run->shifts);
    run->distances = reserve(run->distances, &run->distance_capacity, count, sizeof *run->distances);
    int32_t *shifts = run->settings->report == PAIRS ? *run->shifts : NULL;
    (void)vcn_neighbor_list_read(run->now.list, row, 1, shifts, NULL, run->distances, count); // It has room.
    return count;
}

static bool write_pairs(neighbors_run *run) {
    const particle_frame *frame = &run->now.frame;
    for (size_t a = 0; a < frame->count; a++) {
        const uint32_t *neighbors = run->now.rows.neighbors;
        for (size_t i = 0, count = read_row(run, a); i < count; i++) {
            results_add_number(run->results, frame->number);
            trajectory_write_id(run->file, frame->particles[a].id, run->results);
            trajectory_write_id(run->file, frame->particles[neighbors[run->now.rows.offsets[a] + i]].id,
                                run->results);
            const int32_t *shift = run->shifts[i];
            results_add_numbers(run->results, (double[]){run->distances[i], shift[0], shift[1], shift[2]}, 4);
            if (!results_end_row(run->results))
                return false;
        }
    }
    return true;
}

static bool write_coordination(const neighbors_run *run) {
    const particle_frame *frame = &run->now.frame;
    const vcn_neighbor_rows *rows = &run->now.rows;
    size_t *times_named = allocate(frame->count + 1, sizeof *times_named);
    for (size_t i = 0; i < rows->pair_count; i++)
        times_named[rows->neighbors[i]]++;
    bool is_written = true;
    for (size_t a = 0; is_written && a < frame->count; a++) {
        results_add_number(run->results, frame->number);
        trajectory_write_id(run->file, frame->particles[a].id, run->results);
        results_add_whole(run->results, rows->offsets[a + 1] - rows->offsets[a] + times_named[a]);
        is_written = results_end_row(run->results);
    }
    free(times_named);
    return is_written;
}

// Writes the particles that are neighbours in `with` but not in `without`. Both are sorted by their ids.
static bool write_events(const neighbors_run *run, const searched_frame *with, const searched_frame *without,
                         const char *event) {
    const particle *own = with->frame.particles, *others = without->frame.particles;
    for (size_t a = 0, twin = 0; a < with->rows.row_count; a++) {
        while (twin < without->rows.row_count && others[twin].id < own[a].id)
            twin++;
        bool has_twin = twin < without->rows.row_count && others[twin].id == own[a].id;
        size_t next = has_twin ? without->rows.offsets[twin] : 0;
        size_t end = has_twin ? without->rows.offsets[twin + 1] : 0;
        for (size_t i = with->rows.offsets[a]; i < with->rows.offsets[a + 1]; i++) {
            uint64_t b = own[with->rows.neighbors[i]].id;
            while (next < end && others[without->rows.neighbors[next]].id < b)
                next++;
            bool is_another_image = i > with->rows.offsets[a] && own[with->rows.neighbors[i - 1]].id == b;
            if (is_another_image || (next < end && others[without->rows.neighbors[next]].id == b))
                continue;
            results_add_number(run->results, run->now.frame.number);
            results_add_text(run->results, (text_span){event, strlen(event)});
            trajectory_write_id(run->file, own[a].id, run->results);
            trajectory_write_id(run->file, b, run->results);
            if (!results_end_row(run->results))
                return false;
        }
    }
    return true;
}

static bool write_frame(neighbors_run *run) {
    switch (run->settings->report) {
    case PAIRS:
        return write_pairs(run);
    case COUNTS:
        results_add_number(run->results, run->now.frame.number);
        results_add_whole(run->results, run->now.rows.pair_count);
        return results_end_row(run->results);
    case EVENTS:
        return write_events(run, &run->before, &run->now, "end") &&
               write_events(run, &run->now, &run->before, "begin");
    case COORDINATION:
        return write_coordination(run);
    default:
        return true;
    }
}

static bool add_to_distribution(neighbors_run *run) {
    for (size_t row = 0; row < run->now.rows.row_count; row++) {
        size_t count = read_row(run, row);
        distribution_add_pairs(run->distribution, run->distances, count);
    }
    return distribution_add_frame(run->distribution, &run->now.frame);
}

static bool process_frames(neighbors_run *run) {
    read_result result;
    while ((result = trajectory_next_frame(run->file, &run->now.frame)) == READ_OK) {
        if (!search(run->settings, &run->now) || (run->distribution && !add_to_distribution(run)) ||
            !write_frame(run))
            return false;
        run->frame_count++;
        run->pair_count += run->now.rows.pair_count;
        if (run->before.list) {
            searched_frame spare = run->before;
            run->before = run->now;
            run->now = spare;
        }
    }
    return result == READ_END &&
           (run->settings->report != DISTRIBUTION || distribution_write(run->distribution, run->results));
}

static bool end_run(neighbors_run *run, bool succeeded) {
    succeeded = succeeded && results_flush(run->results) &&
                (!run->picture_file || distribution_plot(run->distribution, run->picture_file));
    succeeded = output_file_close(run->picture_file, succeeded);
    succeeded = results_close(run->results, succeeded);
    vcn_neighbor_list_destroy(run->now.list);
    vcn_neighbor_list_destroy(run->before.list);
    vcn_pool_destroy(run->pool);
    frame_release(&run->now.frame);
    frame_release(&run->before.frame);
    distribution_destroy(run->distribution);
    trajectory_close(run->file);
    free(run->shifts);
    free(run->distances);
    return succeeded;
}

exit_status run_neighbors(int count, char **arguments) {
    neighbors_settings settings = {.bin_count = DEFAULT_BINS, .max_pairs = DEFAULT_PAIR_LIMIT};
    exit_status status;
    if (!parse_settings(count, arguments, &settings, &status))
        return status;
    neighbors_run run = {.settings = &settings};
    if (!end_run(&run, start_run(&run) && process_frames(&run)))
        return STATUS_FAILED;
    report_summary("%zu pair%s in %zu frame%s, %.2f s", run.pair_count, plural(run.pair_count),
                   run.frame_count, plural(run.frame_count), seconds_since_start());
    return STATUS_DONE;
}
