// Parts whose rims meet are candidates, and a repair of them all shows which close a solid.
#include "solids/groups.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "solids/seams.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAMES = 3 }; // In the name of a joined part.

typedef struct edge_use {
    uint64_t hash; // Of the two ends. A collision only adds a candidate.
    size_t part;
    uint32_t ends[2];
} edge_use;

typedef struct edge_list {
    edge_use *items;
    size_t count, capacity;
} edge_list;

// For one model.
typedef struct grouping {
    model *scene;
    const assembly *whole;
    const assembly_part *parts;
    const vcn_tasks *tasks;
    size_t *leaders; // Union-find. A set is named by its first part.
    size_t *next;    // The following part of the same set, or 0.
} grouping;

static size_t leader_of(const grouping *job, size_t part) {
    while (job->leaders[part] != part)
        part = job->leaders[part] = job->leaders[job->leaders[part]];
    return part;
}

static void unite(const grouping *job, size_t a, size_t b) {
    a = leader_of(job, a);
    b = leader_of(job, b);
    job->leaders[a < b ? b : a] = a < b ? a : b;
}

static void separate_all(const grouping *job) {
    for (size_t part = 0; part < job->scene->part_count; part++)
        job->leaders[part] = part;
}

static void link_sets(const grouping *job) {
    memset(job->next, 0, job->scene->part_count * sizeof *job->next);
    for (size_t part = job->scene->part_count; part-- > 0;) {
        size_t leader = leader_of(job, part);
        if (leader != part) {
            job->next[part] = job->next[leader];
            job->next[leader] = part;
        }
    }
}

static void round_vertex(const grouping *job, size_t part, uint32_t vertex, float rounded[3]) {
    double placed[3];
    place_point(&job->scene->parts[part].where, model_part_mesh(job->scene, part)->positions[vertex], placed);
    float_space_point(&job->whole->space, placed, rounded);
}

static void add_edge(const grouping *job, size_t part, const uint32_t ends[2], edge_list *edges) {
    edge_use use = {0, part, {ends[0], ends[1]}};
    for (int end = 0; end < 2; end++) {
        float rounded[3];
        round_vertex(job, part, ends[end], rounded);
        uint64_t hash = 1;
        for (int axis = 0; axis < 3; axis++) {
            uint32_t bits;
            memcpy(&bits, &(float){rounded[axis] + 0.0F}, sizeof bits);
            hash = (hash + bits) * UINT64_C(0xBF58476D1CE4E5B9);
            hash ^= hash >> 31;
        }
        use.hash += hash;
    }
    edges->items = reserve(edges->items, &edges->capacity, edges->count + 1, sizeof use);
    edges->items[edges->count++] = use;
}

static int compare_uses(const void *left, const void *right) {
    const edge_use *a = left, *b = right;
    return a->hash != b->hash ? (a->hash < b->hash ? -1 : 1) : (a->part > b->part) - (a->part < b->part);
}

static void sort_edges(edge_list *edges) {
    if (edges->count > 0)
        qsort(edges->items, edges->count, sizeof *edges->items, compare_uses);
}

static size_t end_of_run(const edge_list *edges, size_t first) {
    size_t end = first;
    while (end < edges->count && edges->items[end].hash == edges->items[first].hash)
        end++;
    return end;
}

// The edges of an odd number of the part's open triangles.
static edge_list find_rim(const grouping *job, size_t part) {
    const measured_mesh *measured = job->parts[part].mesh;
    edge_list edges = {0};
    for (size_t i = 0; i < 3 * measured->repair.open_count; i++) {
        const uint32_t *corners =
            model_part_mesh(job->scene, part)->triangles[measured->open_triangles[i / 3]];
        add_edge(job, part, (const uint32_t[]){corners[i % 3], corners[(i + 1) % 3]}, &edges);
    }
    sort_edges(&edges);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < edges.count; first = end) {
        end = end_of_run(&edges, first);
        if ((end - first) % 2)
            edges.items[kept++] = edges.items[first];
    }
    edges.count = kept;
    return edges;
}

static edge_list list_rims(const grouping *job) {
    edge_list all = {0}, *rims = allocate(job->scene->mesh_count, sizeof *rims);
    for (size_t part = 0; part < job->scene->part_count; part++) {
        edge_list *rim = &rims[job->scene->parts[part].mesh];
        if (!job->parts[part].mesh || job->parts[part].mesh->repair.open_count == 0)
            continue;
        if (!rim->items)
            *rim = find_rim(job, part);
        for (size_t i = 0; i < rim->count; i++)
            add_edge(job, part, rim->items[i].ends, &all);
    }
    for (size_t mesh = 0; mesh < job->scene->mesh_count; mesh++)
        free(rims[mesh].items);
    free(rims);
    sort_edges(&all);
    return all;
}

// The groups of an object follow each other in a file. So where four rims meet, two objects touch.
static bool unite_in_pairs(const grouping *job, const edge_list *rims) {
    separate_all(job);
    for (size_t first = 0, end = 0; first < rims->count; first = end) {
        end = end_of_run(rims, first);
        for (size_t i = first + 1; i < end; i += (end - first) % 2 ? 1 : 2)
            unite(job, rims->items[i - 1].part, rims->items[i].part);
    }
    return true;
}

// For where pairs fail, as when the front and the back of each face are a group each.
static bool unite_all_that_meet(const grouping *job, const edge_list *rims) {
    separate_all(job);
    for (size_t i = 1; i < rims->count; i++)
        if (rims->items[i - 1].hash == rims->items[i].hash)
            unite(job, rims->items[i - 1].part, rims->items[i].part);
    return true;
}

static int compare_parts(const void *left, const void *right) {
    const edge_use *a = left, *b = right;
    return a->part != b->part ? (a->part < b->part ? -1 : 1) : compare_uses(a, b);
}

// Sorts the rims into the file's order, so that an object is whole before the next begins.
static bool unite_across_cracks(const grouping *job, const edge_list *rims) {
    if (rims->count > 0)
        qsort(rims->items, rims->count, sizeof *rims->items, compare_parts);
    seam_edge *edges = allocate(rims->count, sizeof *edges);
    for (size_t i = 0; i < rims->count; i++) {
        edges[i].part = rims->items[i].part;
        for (int end = 0; end < 2; end++)
            round_vertex(job, edges[i].part, rims->items[i].ends[end], edges[i].ends[end]);
    }
    separate_all(job);
    bool succeeded = match_seams(edges, rims->count, job->scene->file);
    for (const seam_edge *edge = edges; succeeded && edge < edges + rims->count; edge++)
        if (edge->before == edge->part || leader_of(job, edge->before) != leader_of(job, edge->part))
            unite(job, edge->part, edge->after != edge->part ? edge->after : edge->before);
    free(edges);
    return succeeded;
}

// `sources` may be NULL.
static bool repair_together(const grouping *job, model_part *parts, size_t count, uint32_t *sources,
                            vcn_repair_report *report) {
    model view = model_of_parts(job->scene, parts, count);
    exact_box bounds = model_bounds(&view);
    float_space space = float_space_around(&bounds);
    float_mesh joined;
    vcn_error error;
    bool succeeded =
        float_mesh_join(&view, &space, job->tasks, &joined) &&
        check_status(vcn_mesh_repair(joined.mesh, NULL, NULL, sources, report, &error), &error, view.file);
    vcn_mesh_destroy(joined.mesh);
    return succeeded;
}

// Marks the parts of a set that bound more of a solid together than they do alone.
static bool mark_closing_parts(const grouping *job, size_t leader, model_part *members, bool *closes) {
    size_t count = 0, triangle_count = 0;
    for (size_t part = leader; count == 0 || part != 0; part = job->next[part]) {
        members[count++] = job->scene->parts[part];
        triangle_count += model_part_mesh(job->scene, part)->triangle_count;
    }
    uint32_t *sources = allocate(triangle_count, sizeof *sources);
    vcn_repair_report report = {0};
    bool succeeded = repair_together(job, members, count, sources, &report);
    for (size_t i = 0, part = leader, end = 0, at = 0; i < count; i++, part = job->next[part]) {
        size_t first = at;
        end += model_part_mesh(job->scene, part)->triangle_count;
        while (at < report.solid_count && sources[at] < end)
            at++;
        closes[part] = at - first > job->parts[part].mesh->repair.solid_count;
    }
    free(sources);
    return succeeded;
}

typedef bool rim_rule(const grouping *job, const edge_list *rims);

static bool find_solids_by(const grouping *job, rim_rule *propose, rim_rule *settle) {
    size_t part_count = job->scene->part_count, kept = 0;
    edge_list rims = list_rims(job);
    bool succeeded = propose(job, &rims);
    link_sets(job);
    model_part *members = allocate(part_count, sizeof *members);
    bool *closes = allocate(part_count, sizeof *closes);
    for (size_t part = 0; succeeded && part < part_count; part++)
        if (job->leaders[part] == part && job->next[part])
            succeeded = mark_closing_parts(job, part, members, closes);
    // A sheet that only borders on a solid stays a part of its own.
    for (size_t i = 0; i < rims.count; i++)
        if (closes[rims.items[i].part])
            rims.items[kept++] = rims.items[i];
    rims.count = kept;
    succeeded = succeeded && settle(job, &rims);
    free(rims.items);
    free(members);
    free(closes);
    return succeeded;
}

static bool find_split_solids(const grouping *job) {
    return find_solids_by(job, unite_in_pairs, unite_in_pairs);
}

static bool find_doubled_solids(const grouping *job) {
    return find_solids_by(job, unite_all_that_meet, unite_in_pairs);
}

static bool find_cracked_solids(const grouping *job) {
    return find_solids_by(job, unite_across_cracks, unite_across_cracks);
}

// 1 or -1 for a solid that is wound all outwards or all inwards, else 0.
static int winding_of(const assembly_part *part) {
    const measured_mesh *mesh = part->mesh;
    if (!mesh || !mesh->measures.is_consistently_wound || mesh->repair.open_count ||
        mesh->repair.dropped_count)
        return 0;
    return mesh->measures.volume > 0 ? 1 : -1;
}

static bool holds_box(const exact_box *outer, const exact_box *inner) {
    for (int axis = 0; axis < 3; axis++)
        if (inner->min[axis] < outer->min[axis] || inner->max[axis] > outer->max[axis])
            return false;
    return true;
}

static bool unite_if_cavity(const grouping *job, size_t a, size_t b) {
    const assembly_part *own[2] = {&job->parts[a], &job->parts[b]};
    if (winding_of(own[1]) <= 0 ||
        !(holds_box(&own[0]->bounds, &own[1]->bounds) || holds_box(&own[1]->bounds, &own[0]->bounds)))
        return true;
    vcn_repair_report report;
    if (!repair_together(job, (model_part[]){job->scene->parts[a], job->scene->parts[b]}, 2, NULL, &report))
        return false;
    if (report.cavity_count > own[0]->mesh->repair.cavity_count + own[1]->mesh->repair.cavity_count)
        unite(job, a, b);
    return true;
}

// A group that lies within another of its object, and is wound against it, is that one's cavity.
static bool find_cavities(const grouping *job) {
    const model_part *parts = job->scene->parts;
    separate_all(job);
    for (size_t first = 0, end = 0; first < job->scene->part_count; first = end) {
        while (end < job->scene->part_count && parts[end].object == parts[first].object)
            end++;
        for (size_t a = first; a < end && parts[first].object; a++)
            for (size_t b = first; b < end && winding_of(&job->parts[a]) < 0; b++)
                if (!unite_if_cavity(job, a, b))
                    return false;
    }
    return true;
}

// Such as "lid+sides". Parts that repeat the first one's name add nothing.
static char *name_set_of_parts(const grouping *job, size_t leader) {
    const model_part *parts = job->scene->parts;
    size_t room = strlen(parts[leader].name) + sizeof "+...", listed = 1;
    for (size_t part = job->next[leader]; part; part = job->next[part])
        room += strlen(parts[part].name) + 1;
    char *name = allocate(room, 1);
    size_t size = (size_t)snprintf(name, room, "%s", parts[leader].name);
    for (size_t part = job->next[leader]; part && listed <= MAX_NAMES; part = job->next[part])
        if (*parts[part].name && strcmp(parts[part].name, parts[leader].name) != 0)
            size += (size_t)snprintf(name + size, room - size, "%s%s", size ? "+" : "",
                                     listed++ < MAX_NAMES ? parts[part].name : "...");
    return name;
}

static void append_part(const model *scene, size_t part, model_mesh *joined) {
    const model_mesh *mesh = model_part_mesh(scene, part);
    const placement *where = &scene->parts[part].where;
    for (size_t i = 0; i < mesh->triangle_count; i++, joined->triangle_count++)
        for (int corner = 0; corner < 3; corner++)
            joined->triangles[joined->triangle_count][corner] =
                (uint32_t)joined->vertex_count + mesh->triangles[i][is_mirrored(where) ? 2 - corner : corner];
    for (size_t i = 0; i < mesh->vertex_count; i++)
        place_point(where, mesh->positions[i], joined->positions[joined->vertex_count++]);
}

// Returns how many parts it emptied.
static size_t join_set(const grouping *job, size_t leader) {
    model *scene = job->scene;
    size_t count = 0, vertex_count = 0, triangle_count = 0;
    for (size_t part = leader; count == 0 || part != 0; part = job->next[part], count++) {
        vertex_count += model_part_mesh(scene, part)->vertex_count;
        triangle_count += model_part_mesh(scene, part)->triangle_count;
    }
    model_mesh joined = {0};
    joined.positions = allocate(vertex_count, sizeof *joined.positions);
    joined.triangles = allocate(triangle_count, sizeof *joined.triangles);
    char *name = name_set_of_parts(job, leader);
    size_t empty = model_add_mesh(scene, (model_mesh){0});
    for (size_t i = 0, part = leader; i < count; i++, part = job->next[part]) {
        append_part(scene, part, &joined);
        scene->parts[part].mesh = empty;
        scene->parts[part].name[0] = '\0';
    }
    free(scene->parts[leader].name);
    scene->parts[leader].name = name;
    scene->parts[leader].mesh = model_add_mesh(scene, joined);
    scene->parts[leader].where = IN_PLACE;
    return count - 1;
}

// The assembly borrows from the model, so it is out of date once a set has been joined.
static bool join_sets(grouping *job, bool (*find_sets)(const grouping *job), size_t *emptied_count) {
    size_t part_count = job->scene->part_count;
    job->leaders = allocate(part_count, sizeof *job->leaders);
    job->next = allocate(part_count, sizeof *job->next);
    bool succeeded = find_sets(job);
    if (succeeded)
        link_sets(job);
    for (size_t part = 0; succeeded && part < part_count; part++)
        if (job->leaders[part] == part && job->next[part])
            *emptied_count += join_set(job, part);
    free(job->leaders);
    free(job->next);
    return succeeded;
}

// Joins what `find_sets` finds in each model, and brings the assembly up to date.
static bool join_all(model *models, size_t count, const vcn_tasks *tasks, assembly *whole,
                     bool (*find_sets)(const grouping *job), size_t *emptied_count) {
    size_t before = *emptied_count;
    for (size_t i = 0, first = 0; i < count; first += models[i++].part_count) {
        grouping job = {&models[i], whole, &whole->parts[first], .tasks = tasks};
        if (models[i].part_count > 1 && !join_sets(&job, find_sets, emptied_count))
            return false;
    }
    if (*emptied_count == before)
        return true;
    assembly_release(whole);
    return assembly_create(models, count, tasks, whole);
}

bool assemble_solids(model *models, size_t count, const vcn_tasks *tasks, assembly *whole,
                     size_t *emptied_count) {
    *emptied_count = 0;
    bool succeeded = assembly_create(models, count, tasks, whole);
    bool (*const finders[])(const grouping *) = {find_split_solids, find_cracked_solids, find_doubled_solids};
    // A repair drops the copies of an object, so they may get their turn only once it has been joined.
    for (size_t i = 0; succeeded && i < sizeof finders / sizeof *finders;) {
        size_t before = *emptied_count;
        succeeded = join_all(models, count, tasks, whole, finders[i], emptied_count);
        i = *emptied_count == before ? i + 1 : 0;
    }
    return succeeded && join_all(models, count, tasks, whole, find_cavities, emptied_count);
}
