// Cuts each triangle into convex cells, by a BSP of the segments in which other triangles meet it. A cell is
// then buried as a whole or not at all, so its centre decides.
#include "surface/boundary.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "surface/triangle.h"

#include <stdlib.h>
#include <string.h>

#include <vicinal/view_cull.h>

enum { TRIANGLES_PER_RUN = 256 };

typedef struct segment {
    vector ends[2];
    uint32_t source;
} segment;

// A convex polygon, and the segments that cross it.
typedef struct cell {
    vector *corners;
    segment *segments;
    size_t corner_count, segment_count;
} cell;

// In the triangle's plane.
typedef struct line {
    vector point, across;
} line;

typedef struct piece {
    vector corners[3];
    triangle_id source;
} piece;

// A run of triangles, which are cut together.
typedef struct cutting {
    const placed_model *placed;
    double slack;
    const vcn_mesh *all;
    const triangle_id *ids; // Of the triangles of `all`.
    size_t first, end;
    exact_box bounds;
    bool is_done;

    triangle_id own;
    exact_triangle triangle;
    vector normal;
    line sides[3];
    segment *segments;
    cell *stack;
    size_t segment_count, segment_capacity, depth, stack_capacity;

    piece *pieces;
    size_t piece_count, piece_capacity;
} cutting;

double least_gap(const placed_model *placed) {
    return 2 * ROUNDING * placed->reach;
}

bool is_buried(const placed_model *placed, vector point, vector normal) {
    return placed_model_contains(placed, advance(point.at, least_gap(placed), normal.at).at) &&
           placed_model_contains(placed, advance(point.at, -least_gap(placed), normal.at).at);
}

static vector corner_of(const exact_triangle *triangle, int corner) {
    const double *at = triangle->corners[corner % 3];
    return (vector){{at[0], at[1], at[2]}};
}

static double height_over(const line *base, vector point, double slack) {
    double height = dot(base->across.at, difference(point.at, base->point.at).at);
    return fabs(height) > slack ? height : 0;
}

static bool are_opposite(double a, double b) {
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

static vector crossing(vector from, vector to, double from_height, double to_height) {
    return advance(from.at, from_height / (from_height - to_height), difference(to.at, from.at).at);
}

// Its front is to the left.
static line line_through(const cutting *job, vector from, vector to) {
    return (line){from, unit_vector(cross(job->normal.at, difference(to.at, from.at).at).at)};
}

static line reversed(line base) {
    return (line){base.point, advance((double[3]){0}, -1, base.across.at)};
}

static int compare_segments(const void *left, const void *right) {
    const segment *a = left, *b = right;
    return (a->source > b->source) - (a->source < b->source);
}

// Keeps what is in front of the line. False if that is nothing.
static bool clip_segment(const cutting *job, const line *base, segment *part) {
    double first = height_over(base, part->ends[0], job->slack),
           second = height_over(base, part->ends[1], job->slack);
    if (are_opposite(first, second))
        part->ends[second < 0] = crossing(part->ends[0], part->ends[1], first, second);
    return first > 0 || second > 0;
}

// A triangle in the same plane gives no segment: where it ends, its neighbours do.
static bool add_segment(void *context, size_t query, uint32_t id) {
    (void)query;
    cutting *job = context;
    exact_triangle other = model_triangle(job->placed->source, job->ids[id].part, job->ids[id].triangle);
    const line plane = {corner_of(&job->triangle, 0), job->normal};
    vector ends[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        vector from = corner_of(&other, i), to = corner_of(&other, i + 1);
        double first = height_over(&plane, from, 2 * job->slack),
               second = height_over(&plane, to, 2 * job->slack);
        if (first == 0 || are_opposite(first, second))
            ends[count++] = first == 0 ? from : crossing(from, to, first, second);
    }
    if (count != 2)
        return false;
    segment found = {{ends[0], ends[1]}, id};
    for (int i = 0; i < 3; i++)
        if (!clip_segment(job, &job->sides[i], &found))
            return false;
    job->segments = reserve(job->segments, &job->segment_capacity, job->segment_count + 1, sizeof found);
    job->segments[job->segment_count++] = found;
    return false;
}

// What is in front of it, or a little behind, in the space of the rounded mesh.
static vcn_plane loose_plane(const cutting *job, line base) {
    const float_space *space = &job->placed->space;
    const double *normal = base.across.at;
    double offset = dot(normal, difference(space->origin, base.point.at).at) + 3 * job->slack;
    return (vcn_plane){{normal[0], normal[1], normal[2]}, offset * space->scale};
}

// Searches a flat prism, since the AABB of a long, slanted triangle holds far too many others.
static void find_segments(cutting *job) {
    vcn_frustum prism = {.plane_count = 5};
    for (int i = 0; i < 3; i++) {
        job->sides[i] = line_through(job, corner_of(&job->triangle, i), corner_of(&job->triangle, i + 1));
        prism.planes[i] = loose_plane(job, job->sides[i]);
    }
    const line face = {corner_of(&job->triangle, 0), job->normal};
    prism.planes[3] = loose_plane(job, face);
    prism.planes[4] = loose_plane(job, reversed(face));
    job->segment_count = 0;
    vcn_mesh_cull(&(vcn_mesh_view){.mesh = job->all}, &prism,
                  &(vcn_filter){.accept = add_segment, .context = job}, NULL, 0, &(size_t){0});
    // The order of a search depends on the instruction set, and the cuts must not.
    if (job->segment_count > 1)
        qsort(job->segments, job->segment_count, sizeof *job->segments, compare_segments);
}

static void keep_unless_buried(cutting *job, const cell *whole) {
    const vector *corners = whole->corners;
    vector center = corners[0];
    for (size_t i = 1; i < whole->corner_count; i++)
        center = advance(center.at, 1 / (double)(i + 1), difference(corners[i].at, center.at).at);
    if (is_buried(job->placed, center, job->normal))
        return;
    for (size_t i = 2; i < whole->corner_count; i++) {
        job->pieces = reserve(job->pieces, &job->piece_capacity, job->piece_count + 1, sizeof *job->pieces);
        job->pieces[job->piece_count++] = (piece){{corners[0], corners[i - 1], corners[i]}, job->own};
    }
}

static bool reaches_front(const cutting *job, const cell *whole, const line *base) {
    for (size_t i = 0; i < whole->corner_count; i++)
        if (height_over(base, whole->corners[i], job->slack) > 0)
            return true;
    return false;
}

static void push_front(cutting *job, const cell *whole, const line *base) {
    cell front = {.corners = allocate(2 * whole->corner_count, sizeof *front.corners),
                  .segments = allocate(whole->segment_count, sizeof *front.segments)};
    for (size_t i = 0; i < whole->corner_count; i++) {
        vector from = whole->corners[i], to = whole->corners[(i + 1) % whole->corner_count];
        double first = height_over(base, from, job->slack), second = height_over(base, to, job->slack);
        if (first >= 0)
            front.corners[front.corner_count++] = from;
        if (are_opposite(first, second))
            front.corners[front.corner_count++] = crossing(from, to, first, second);
    }
    for (size_t i = 0; i < whole->segment_count; i++) {
        front.segments[front.segment_count] = whole->segments[i];
        front.segment_count += clip_segment(job, base, &front.segments[front.segment_count]);
    }
    job->stack = reserve(job->stack, &job->stack_capacity, job->depth + 1, sizeof front);
    job->stack[job->depth++] = front;
}

// It uses up the cell's segments until one splits it.
static void split_or_keep(cutting *job, cell *whole) {
    while (whole->segment_count > 0) {
        segment *middle = &whole->segments[whole->segment_count / 2];
        line front = line_through(job, middle->ends[0], middle->ends[1]), back = reversed(front);
        *middle = whole->segments[--whole->segment_count];
        if (reaches_front(job, whole, &front) && reaches_front(job, whole, &back)) {
            push_front(job, whole, &front);
            push_front(job, whole, &back);
            return;
        }
    }
    keep_unless_buried(job, whole);
}

static void cut_triangle(cutting *job, triangle_id own) {
    job->own = own;
    job->triangle = model_triangle(job->placed->source, own.part, own.triangle);
    job->normal = triangle_normal(&job->triangle);
    if (largest_magnitude(job->normal.at) == 0)
        return;
    find_segments(job);
    vector corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = corner_of(&job->triangle, i);
    split_or_keep(job, &(cell){corners, job->segments, 3, job->segment_count});
    while (job->depth > 0) {
        cell next = job->stack[--job->depth];
        split_or_keep(job, &next);
        free(next.corners);
        free(next.segments);
    }
}

static void cut_run(void *context, size_t task) {
    cutting *job = ((cutting **)context)[task];
    for (size_t i = job->first; i < job->end; i++)
        cut_triangle(job, job->ids[i]);
    free(job->segments);
    free(job->stack);
    job->is_done = true;
}

bool boundary_extend(model_boundary *boundary, const vector *points, const double *reaches, size_t count,
                     const vcn_tasks *tasks) {
    cutting **due = allocate(boundary->run_count, sizeof(cutting *));
    size_t due_count = 0;
    for (cutting *run = boundary->runs; run < boundary->runs + boundary->run_count; run++)
        for (size_t i = 0; i < count && !run->is_done; i++)
            if (length_of(difference(points[i].at, clamp_to_box(points[i].at, &run->bounds).at).at) <=
                reaches[i] + run->slack) {
                due[due_count++] = run;
                break;
            }
    if (due_count > 0)
        tasks->run(tasks->context, cut_run, (void *)due, due_count);
    free((void *)due);
    return due_count > 0;
}

bool boundary_gather(model_boundary *boundary) {
    const cutting *jobs = boundary->runs;
    size_t job_count = boundary->run_count, count = 0;
    for (size_t i = 0; i < job_count; i++)
        count += jobs[i].piece_count;
    model *pieces = &boundary->pieces;
    model_release(pieces);
    pieces->file = jobs->placed->source->file;
    if (count > VCN_BVH_MAX_ITEMS || 3 * count > VCN_MESH_MAX_VERTICES)
        return report_error_at((place){.file = pieces->file},
                               "its shells cut each other into too many triangles; split the model");
    model_mesh mesh = {.vertex_count = 3 * count, .triangle_count = count};
    mesh.positions = allocate(mesh.vertex_count, sizeof *mesh.positions);
    mesh.triangles = allocate(count, sizeof *mesh.triangles);
    free(boundary->sources);
    boundary->sources = allocate(count, sizeof *boundary->sources);
    uint32_t vertex = 0;
    for (const cutting *job = jobs; job < jobs + job_count; job++)
        for (size_t i = 0; i < 3 * job->piece_count; i++, vertex++) {
            memcpy(mesh.positions[vertex], job->pieces[i / 3].corners[i % 3].at, sizeof *mesh.positions);
            mesh.triangles[vertex / 3][vertex % 3] = vertex;
            boundary->sources[vertex / 3] = job->pieces[i / 3].source;
        }
    model_add_part(pieces, (text_span){"", 0}, model_add_mesh(pieces, mesh), &IN_PLACE);
    return true;
}

bool boundary_create(const placed_model *placed, const vcn_tasks *tasks, model_boundary *boundary) {
    const model *source = placed->source;
    if (!float_mesh_join(source, &placed->space, tasks, &boundary->all))
        return false;
    size_t count = (size_t)model_triangle_count(source), at = 0;
    boundary->ids = allocate(count, sizeof *boundary->ids);
    boundary->run_count = (count + TRIANGLES_PER_RUN - 1) / TRIANGLES_PER_RUN;
    boundary->runs = allocate(boundary->run_count, sizeof *boundary->runs);
    for (size_t part = 0; part < source->part_count; part++)
        for (size_t i = 0; i < model_part_mesh(source, part)->triangle_count; i++, at++) {
            cutting *run = &boundary->runs[at / TRIANGLES_PER_RUN];
            if (at % TRIANGLES_PER_RUN == 0)
                *run = (cutting){placed,        least_gap(placed), boundary->all.mesh,
                                 boundary->ids, .first = at,       .bounds = NO_BOUNDS};
            exact_triangle triangle = model_triangle(source, part, i);
            exact_box bounds = triangle_bounds(&triangle);
            include_box(&run->bounds, &bounds);
            run->end = at + 1;
            boundary->ids[at] = (triangle_id){part, i};
        }
    return true;
}

void boundary_release(model_boundary *boundary) {
    model_release(&boundary->pieces);
    free(boundary->sources);
    for (size_t i = 0; i < boundary->run_count; i++)
        free(boundary->runs[i].pieces);
    free(boundary->runs);
    free(boundary->ids);
    vcn_mesh_destroy(boundary->all.mesh);
}
