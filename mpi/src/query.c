// Box and nearest queries, as in ArborX's distributed tree: an R-tree of the ranks' bounds says whom to ask,
// and each rank answers from an R-tree of its own bodies.
//
// A nearest query goes first to the nearest rank, whose answer bounds the distance, and then to all others
// within that.
#include "domain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct question {
    vcn_rect box; // A nearest query's point is its min.
    double max_distance;
    size_t max_hits;
} question;

// One query on its way to one rank.
typedef struct errand {
    uint32_t query;
    int rank;
} errand;

// What came back from a round of errands, in the order in which they were sent.
typedef struct replies {
    errand *errands;
    size_t *hit_counts;
    size_t count;
    vcn_neighbor *hits;
} replies;

typedef struct inquiry {
    vcn_mpi_domain *domain;
    rank_team *team;
    bool is_nearest;
    question *questions;
    size_t count;
    replies rounds[2];
} inquiry;

static void drop_index(rect_index *index) {
    vcn_r_reader_destroy(index->reader);
    vcn_r_tree_destroy(index->tree);
    *index = (rect_index){0};
}

void vcni_mpi_drop_indexes(vcn_mpi_domain *domain) {
    drop_index(&domain->body_index);
    drop_index(&domain->rank_index);
}

static void fill_index(vcn_mpi_domain *domain, rect_index *index, const uint64_t *ids, const vcn_rect *rects,
                       size_t count) {
    rank_team *team = &domain->team;
    vcn_r_tree_options options = {.dimensions = domain->options.dimensions,
                                  .simd = domain->options.simd,
                                  .allocator = allocator_of(team)};
    vcn_r_reader_options reading = {.allocator = allocator_of(team)};
    vcn_error error;
    vcn_status status = vcn_r_tree_create(&options, &index->tree, &error);
    if (status == VCN_OK)
        status = vcn_r_tree_add(index->tree, ids, rects, count, &error);
    if (status == VCN_OK)
        status = vcn_r_reader_create(index->tree, &reading, &index->reader, &error);
    vcni_mpi_check(team, status, &error);
}

static vcn_rect rect_at(const vcn_mpi_domain *domain, size_t index) {
    if (domain->options.kind == VCN_MPI_BOXES)
        return rect_of((const vcn_box *)domain->layout.shapes + index, 0);
    const double *at = ((const particle *)domain->layout.shapes)[index].position;
    return (vcn_rect){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
}

static bool make_indexes(vcn_mpi_domain *domain) {
    rank_team *team = &domain->team;
    size_t count = domain->layout.owned_count;
    vcn_rect *rects = vcni_mpi_allocate(team, &team->scratch, count, sizeof *rects);
    vcn_rect *bounds = vcni_mpi_allocate(team, &team->scratch, (size_t)team->size, sizeof *bounds);
    uint64_t *ranks = vcni_mpi_allocate(team, &team->scratch, (size_t)team->size, sizeof *ranks);
    if (!vcni_mpi_agree(team))
        return false;
    vcn_rect own = EMPTY_RECT;
    for (size_t i = 0; i < count; i++) {
        rects[i] = rect_at(domain, i);
        enclose(&own, &rects[i]);
    }
    MPI_Allgather(&own, sizeof own, MPI_BYTE, bounds, sizeof own, MPI_BYTE, team->communicator);
    size_t rank_count = 0;
    for (int rank = 0; rank < team->size; rank++) {
        if (!is_empty(&bounds[rank])) {
            bounds[rank_count] = bounds[rank];
            ranks[rank_count++] = (uint64_t)rank;
        }
    }
    fill_index(domain, &domain->body_index, domain->layout.ids, rects, count);
    fill_index(domain, &domain->rank_index, ranks, bounds, rank_count);
    if (vcni_mpi_agree(team))
        return true;
    vcni_mpi_drop_indexes(domain);
    return false;
}

// Appends to `hits`, of `vcn_neighbor`, and returns how many. `ids` has room for the `size` items of the
// index.
static size_t search(const inquiry *work, const rect_index *index, size_t size, uint64_t *ids,
                     const question *asked, growing *hits) {
    rank_team *team = work->team;
    vcn_error error;
    size_t count = asked->max_hits < size ? asked->max_hits : size;
    if (!work->is_nearest &&
        !vcni_mpi_check(team,
                        vcn_r_reader_window(index->reader, &asked->box, VCN_RELATION_INTERSECTS, NULL, ids,
                                            size, &count, &error),
                        &error))
        return 0;
    vcn_neighbor *found = vcni_mpi_make_room(team, hits, count, sizeof *found, "hits");
    if (!found)
        return 0;
    for (size_t i = 0; i < count && !work->is_nearest; i++)
        found[i] = (vcn_neighbor){ids[i], 0};
    if (work->is_nearest &&
        !vcni_mpi_check(team,
                        vcn_r_reader_nearest(index->reader, asked->box.min, asked->max_distance, NULL, found,
                                             count, &count, &error),
                        &error))
        return 0;
    hits->count += count;
    return count;
}

// Lists each query with the ranks that it reaches: of a nearest query's, those from place `first` up to
// `end`. Also counts the errands for each rank.
static growing list_errands(const inquiry *work, size_t first, size_t end) {
    rank_team *team = work->team;
    uint64_t *counts = vcni_mpi_start_counting(team);
    uint64_t *ids = vcni_mpi_allocate(team, &team->scratch, (size_t)team->size, sizeof *ids);
    growing errands = {0};
    growing ranks = {0};
    for (size_t query = 0; query < work->count && is_sound(team); query++) {
        question asked = work->questions[query];
        asked.max_hits = end;
        ranks.count = 0;
        size_t count = search(work, &work->domain->rank_index, (size_t)team->size, ids, &asked, &ranks);
        errand *next = vcni_mpi_make_room(team, &errands, count, sizeof *next, "queries to send");
        for (size_t i = first; i < count && next; i++, errands.count++) {
            int rank = (int)((const vcn_neighbor *)ranks.items)[i].id;
            *next++ = (errand){(uint32_t)query, rank};
            counts[rank]++;
        }
    }
    return errands;
}

// Also counts the hits for each rank.
static growing answer(const inquiry *work, const route *plan, const question *received, size_t *hit_counts) {
    rank_team *team = work->team;
    size_t size = work->domain->layout.owned_count;
    uint64_t *counts = vcni_mpi_start_counting(team);
    uint64_t *ids = vcni_mpi_allocate(team, &team->scratch, work->is_nearest ? 0 : size, sizeof *ids);
    growing hits = {0};
    vcni_mpi_make_room(team, &hits, 0, sizeof(vcn_neighbor), "hits");
    for (int rank = 0; rank < team->size; rank++) {
        for (size_t i = plan->in[rank]; i < plan->in[rank + 1] && is_sound(team); i++) {
            hit_counts[i] = search(work, &work->domain->body_index, size, ids, &received[i], &hits);
            counts[rank] += hit_counts[i];
        }
    }
    return hits;
}

static bool ask(const inquiry *work, size_t first, size_t end, replies *round) {
    rank_team *team = work->team;
    arena *scratch = &team->scratch;
    growing errands = list_errands(work, first, end);
    route plan = vcni_mpi_open_route(team, scratch);
    question *sent = vcni_mpi_allocate(team, scratch, plan.out_count, sizeof *sent);
    question *received = vcni_mpi_allocate(team, scratch, plan.in_count, sizeof *received);
    size_t *hit_counts = vcni_mpi_allocate(team, scratch, plan.in_count, sizeof *hit_counts);
    round->count = plan.out_count;
    round->errands = vcni_mpi_allocate(team, scratch, round->count, sizeof *round->errands);
    round->hit_counts = vcni_mpi_allocate(team, scratch, round->count, sizeof *round->hit_counts);
    if (!vcni_mpi_agree(team))
        return false;
    for (size_t i = 0; i < errands.count; i++) {
        errand next = ((const errand *)errands.items)[i];
        size_t place = next_place(team, next.rank);
        round->errands[place] = next;
        sent[place] = work->questions[next.query];
    }
    vcni_mpi_send(team, &plan, sent, received, sizeof *sent);

    growing hits = answer(work, &plan, received, hit_counts);
    route back = vcni_mpi_open_route(team, scratch);
    if (back.in_count > VCN_MPI_MAX_BODIES)
        vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "Its queries have more than %d hits.", VCN_MPI_MAX_BODIES);
    round->hits = vcni_mpi_allocate(team, scratch, back.in_count, sizeof *round->hits);
    if (!vcni_mpi_agree(team))
        return false;
    vcni_mpi_send_back(team, &plan, hit_counts, round->hit_counts, sizeof *hit_counts);
    vcni_mpi_send(team, &back, hits.items, round->hits, sizeof *round->hits);
    return true;
}

static bool ask_nearest(inquiry *work) {
    const replies *first = &work->rounds[0];
    if (!ask(work, 0, 1, &work->rounds[0]))
        return false;
    for (size_t i = 0, end = 0; i < first->count; i++) {
        question *asked = &work->questions[first->errands[i].query];
        end += first->hit_counts[i];
        if (first->hit_counts[i] == asked->max_hits && asked->max_hits > 0)
            asked->max_distance = first->hits[end - 1].distance;
    }
    return ask(work, 1, SIZE_MAX, &work->rounds[1]);
}

static int order_hits(const void *left, const void *right) {
    const vcn_mpi_hit *a = left;
    const vcn_mpi_hit *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

// Files the hits under their queries by a counting sort, then sorts each list and cuts it to length.
static vcn_mpi_hit_lists merge_replies(const inquiry *work, arena *memory) {
    size_t *offsets = vcni_mpi_allocate_zeros(work->team, memory, work->count + 2, sizeof *offsets);
    if (!offsets)
        return (vcn_mpi_hit_lists){0};
    for (const replies *round = work->rounds; round < work->rounds + 2; round++)
        for (size_t i = 0; i < round->count; i++)
            offsets[round->errands[i].query + 2] += round->hit_counts[i];
    for (size_t query = 0; query < work->count; query++)
        offsets[query + 2] += offsets[query + 1];
    vcn_mpi_hit *items = vcni_mpi_allocate(work->team, memory, offsets[work->count + 1], sizeof *items);
    if (!items)
        return (vcn_mpi_hit_lists){0};
    for (const replies *round = work->rounds; round < work->rounds + 2; round++) {
        const vcn_neighbor *hit = round->hits;
        for (size_t i = 0; i < round->count; i++)
            for (size_t k = 0; k < round->hit_counts[i]; k++, hit++)
                items[offsets[round->errands[i].query + 1]++] =
                    (vcn_mpi_hit){.id = hit->id, .distance = hit->distance, .rank = round->errands[i].rank};
    }
    for (size_t query = 0, start = 0; query < work->count; query++) {
        size_t count = offsets[query + 1] - start;
        size_t kept = count < work->questions[query].max_hits ? count : work->questions[query].max_hits;
        qsort(items + start, count, sizeof *items, order_hits);
        memmove(items + offsets[query], items + start, kept * sizeof *items);
        offsets[query + 1] = offsets[query] + kept;
        start += count;
    }
    return (vcn_mpi_hit_lists){items, offsets, work->count};
}

static void inquire(inquiry *work, vcn_mpi_hit_lists *hits) {
    rank_team *team = work->team;
    vcn_mpi_domain *domain = work->domain;
    if (!hits)
        vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The place for the hits is NULL.");
    uint64_t fingerprint = vcni_mpi_fingerprint(work->is_nearest ? CALL_NEAREST : CALL_OVERLAP, NULL, 0);
    if (!vcni_mpi_agree_on(team, fingerprint, "another kind of query", NULL) ||
        !(domain->body_index.tree || make_indexes(domain)) ||
        !(work->is_nearest ? ask_nearest(work) : ask(work, 0, SIZE_MAX, &work->rounds[0])))
        return;
    arena memory = {0};
    vcn_mpi_hit_lists lists = merge_replies(work, &memory);
    if (vcni_mpi_agree(team) && hits) {
        vcni_mpi_replace(team, &domain->hits, &memory);
        *hits = lists;
    }
    vcni_mpi_release(team, &memory);
}

static inquiry begin_inquiry(vcn_mpi_domain *domain, const void *items, size_t count, size_t *stride,
                             size_t item_size) {
    rank_team *team = &domain->team;
    vcni_mpi_begin(team);
    vcni_mpi_check_array(team, items, count, stride, item_size, sizeof(double), "queries");
    question *questions = vcni_mpi_allocate_zeros(team, &team->scratch, count, sizeof *questions);
    return (inquiry){.domain = domain, .team = team, .questions = questions, .count = questions ? count : 0};
}

vcn_status vcn_mpi_domain_overlap_boxes(vcn_mpi_domain *domain, const vcn_rect *boxes, size_t count,
                                        vcn_mpi_hit_lists *hits, vcn_error *error) {
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    inquiry work = begin_inquiry(domain, boxes, count, &(size_t){0}, sizeof *boxes);
    for (size_t i = 0; i < work.count; i++) {
        work.questions[i] = (question){.box = boxes[i], .max_hits = SIZE_MAX};
        for (unsigned c = 0; c < domain->options.dimensions; c++)
            if (!(boxes[i].min[c] <= boxes[i].max[c]))
                vcni_mpi_fail(work.team, VCN_ERROR_GEOMETRY, i, "Query %zu has NaN, or a min above its max.",
                              i);
    }
    inquire(&work, hits);
    return vcni_mpi_end(work.team, error);
}

vcn_status vcn_mpi_domain_nearest(vcn_mpi_domain *domain, const double *points, size_t stride, size_t count,
                                  double max_distance, size_t max_hits, vcn_mpi_hit_lists *hits,
                                  vcn_error *error) {
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    unsigned dimensions = domain->options.dimensions;
    inquiry work = begin_inquiry(domain, points, count, &stride, dimensions * sizeof *points);
    work.is_nearest = true;
    if (!isgreaterequal(max_distance, 0))
        vcni_mpi_fail(work.team, VCN_ERROR_GEOMETRY, 0, "The largest distance is negative or NaN.");
    for (size_t i = 0; i < work.count; i++) {
        const double *point = item_at(points, stride, i);
        work.questions[i] = (question){.max_distance = max_distance, .max_hits = max_hits};
        for (unsigned c = 0; c < dimensions; c++) {
            work.questions[i].box.min[c] = point[c];
            if (!(fabs(point[c]) <= VCN_INDEX_MAX_COORDINATE))
                vcni_mpi_fail(work.team, VCN_ERROR_GEOMETRY, i,
                              "Query %zu has a point that is not finite and within 1e150.", i);
        }
    }
    inquire(&work, hits);
    return vcni_mpi_end(work.team, error);
}
