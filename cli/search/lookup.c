// Streams queries through an index, in slices small enough that their results fit in memory.
#include "search/lookup.h"

#include "formats/numbers.h"
#include "shell/progress.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_HELD_RESULTS = 1 << 22, // Unless a single query finds more.
    FIRST_SLICE_ROWS = 64
};

static const char *const ID_COLUMNS[] = {"query", "id", NULL};
static const char *const NEIGHBOR_COLUMNS[] = {"query", "id", "distance", NULL};

bool parse_two_tables(command_line *line, int count, char **arguments, lookup_settings *settings,
                      exit_status *status) {
    static const char *query_header, *query_encoding;
    static int query_decimal_mark;
    *settings = (lookup_settings){.table.may_have_own_header = true};
    add_result_options(line, &settings->output);
    add_table_options(line, &settings->table);
    add_option(line, (option_spec){"query-header", .value_name = "A,B,...",
                                   .help = "like --header, for QUERIES alone", .text = &query_header});
    add_option(line, (option_spec){"query-encoding", .value_name = "NAME",
                                   .help = "like --encoding, for QUERIES alone", .accepts = check_encoding,
                                   .text = &query_encoding});
    add_option(line,
               (option_spec){"query-decimal", .value_name = "auto|point|comma",
                             .help = "like --decimal, for QUERIES alone", .choice = &query_decimal_mark});
    add_threads_option(line, &settings->thread_count);
    if (!command_line_parse(line, count, arguments, status) || !check_standard_input(line))
        return false;
    settings->query_table = settings->table;
    if (query_decimal_mark)
        settings->query_table.decimal_mark = query_decimal_mark;
    if (query_encoding)
        settings->query_table.encoding = query_encoding;
    if (query_header) {
        settings->query_table.header = query_header;
        settings->query_table.may_have_own_header = false;
    }
    return true;
}

void add_neighbor_options(command_line *line, neighbor_limits *limits) {
    *limits = (neighbor_limits){.radius = INFINITY};
    add_option(line, (option_spec){"neighbors", 'k', "K", "at most the K nearest for each query", .least = 1,
                                   .most = (uint64_t)MAX_EXACT_WHOLE, .count = &limits->count});
    add_option(line, (option_spec){"radius", 'r', "R", "only those at a distance of at most R",
                                   .length = &limits->radius});
}

bool check_neighbor_limits(const command_line *line, neighbor_limits *limits) {
    if (limits->count == 0 && isinf(limits->radius))
        return report_error("%s needs -k K, --radius R or both; -k 1 gives just the nearest", line->name);
    if (limits->count == 0)
        limits->count = UINT64_MAX;
    return true;
}

typedef struct lookup_run {
    const lookup *job;
    result_writer *results;
    vcn_batch *answers;
    row_list queries;
    size_t slice_rows;
    uint64_t found_count;
} lookup_run;

static const size_t *answer_offsets(const lookup_run *run) {
    if (run->job->kind == ANSWER_NEIGHBORS)
        return vcn_batch_neighbors(run->answers).offsets;
    return run->job->kind == ANSWER_IDS ? vcn_batch_ids(run->answers).offsets
                                        : vcn_batch_wide_ids(run->answers).offsets;
}

static vcn_neighbor answer_at(const lookup_run *run, size_t position) {
    if (run->job->kind == ANSWER_NEIGHBORS)
        return vcn_batch_neighbors(run->answers).items[position];
    return (vcn_neighbor){.id = run->job->kind == ANSWER_IDS
                                    ? vcn_batch_ids(run->answers).items[position]
                                    : vcn_batch_wide_ids(run->answers).items[position]};
}

static bool write_answer(const lookup_run *run, size_t query, vcn_neighbor found) {
    row_list_write_id(&run->queries, query, run->results);
    if (run->job->items) {
        row_list_write_id(run->job->items, (size_t)found.id, run->results);
    } else { // As text, since many readers of JSON round a number of 64 bits.
        char text[NUMBER_TEXT_BYTES];
        size_t size = format_whole(found.id, text);
        results_add_text(run->results, (text_span){text, size});
    }
    if (run->job->kind == ANSWER_NEIGHBORS)
        results_add_number(run->results, found.distance);
    return results_end_row(run->results);
}

static bool write_slice(lookup_run *run, size_t first, size_t count) {
    const size_t *offsets = answer_offsets(run);
    for (size_t query = 0; query < count; query++)
        for (size_t i = offsets[query]; i < offsets[query + 1]; i++)
            if (!write_answer(run, first + query, answer_at(run, i)))
                return false;
    run->found_count += offsets[count];
    if (count == run->slice_rows && offsets[count] < MAX_HELD_RESULTS / 8)
        run->slice_rows *= 2;
    return true;
}

static bool answer_batch(lookup_run *run) {
    const lookup *job = run->job;
    for (size_t first = 0; first < run->queries.count;) {
        size_t left = run->queries.count - first, count = left < run->slice_rows ? left : run->slice_rows;
        const char *queries = (const char *)run->queries.items + first * job->queries.item_size;
        vcn_error error;
        vcn_status status = job->ask(job->context, queries, count, run->answers, &error);
        if (status == VCN_ERROR_LIMIT && count > 1) {
            run->slice_rows = count / 2;
            continue;
        }
        if (!check_status(status, &error, job->index_name) || !write_slice(run, first, count))
            return false;
        first += count;
    }
    return true;
}

static bool answer_all(lookup_run *run) {
    for (read_result result = READ_OK; result == READ_OK;) {
        result = row_list_read_batch(&run->queries, &run->job->queries);
        if (result == READ_FAILED || !answer_batch(run))
            return false;
    }
    return true;
}

bool run_lookup(const lookup *job, const result_options *output, vcn_pool *pool) {
    lookup_run run = {job, .slice_rows = FIRST_SLICE_ROWS};
    vcn_batch_options options = {.tasks = vcn_pool_tasks(pool),
                                 .max_results = job->item_count > MAX_HELD_RESULTS ? (size_t)job->item_count
                                                                                   : MAX_HELD_RESULTS};
    vcn_error error;
    if (!check_status(vcn_batch_create(&options, &run.answers, &error), &error, job->index_name))
        return false;
    run.results = results_open(output, job->kind == ANSWER_NEIGHBORS ? NEIGHBOR_COLUMNS : ID_COLUMNS);
    bool succeeded = results_close(run.results, run.results && answer_all(&run));
    uint64_t query_count = run.queries.first_row + run.queries.count;
    if (succeeded)
        report_summary("%" PRIu64 " result%s for %" PRIu64 " %s among %" PRIu64 " item%s, %.2f s",
                       run.found_count, plural(run.found_count), query_count,
                       query_count == 1 ? "query" : "queries", job->item_count, plural(job->item_count),
                       seconds_since_start());
    row_list_release(&run.queries);
    vcn_batch_destroy(run.answers);
    return succeeded;
}
