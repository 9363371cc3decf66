// What the commands share that put each row of a file to an index: options, batches, and the results.
#ifndef CLI_SEARCH_LOOKUP_H
#define CLI_SEARCH_LOOKUP_H

#include "formats/row_list.h"
#include "formats/table.h"

#include <vicinal/query.h>

/// For `table_refuse`, where the table's rows are searched all at once.
#define FRAME_NAMES                                                                                          \
    "frame,frame_id,frame_no,frame_number,frame_index,frame_idx,timestep,step,step_id,step_no,time,sim_"     \
    "time,time_index,t,tick,snapshot,iteration"
#define FRAME_CAUSE "sets the rows apart in time, but all are searched together; give one frame at a time"

typedef struct lookup_settings {
    result_options output;
    table_options table, query_table;
    uint64_t thread_count;
} lookup_settings;

/// For a command whose two operands are the items and the queries. `line` has its own options.
bool parse_two_tables(command_line *line, int count, char **arguments, lookup_settings *settings,
                      exit_status *status);

typedef struct neighbor_limits {
    uint64_t count;
    double radius;
} neighbor_limits;

/// `-k` and `--radius`. The check wants one of them, and leaves the other without effect.
void add_neighbor_options(command_line *line, neighbor_limits *limits);
bool check_neighbor_limits(const command_line *line, neighbor_limits *limits);

typedef enum answer_kind { ANSWER_IDS, ANSWER_WIDE_IDS, ANSWER_NEIGHBORS } answer_kind;

typedef struct lookup {
    row_source queries;
    answer_kind kind;
    const row_list *items; ///< What the index's ids are positions in. NULL: they are printed as they are.
    uint64_t item_count;
    const char *index_name;

    vcn_status (*ask)(void *context, const void *queries, size_t count, vcn_batch *batch, vcn_error *error);
    void *context;
} lookup;

/// Prints `query,id`, or `query,id,distance` for neighbours, and the summary.
bool run_lookup(const lookup *job, const result_options *output, vcn_pool *pool);

#endif
