// Looks around the middle of each edge, in a BVH of them all.
#include "solids/seams.h"

#include "models/vector.h"
#include "shell/memory.h"
#include "shell/messages.h"

#include <stdlib.h>

#include <vicinal/bvh.h>

// As for the hairline cracks of `vcn_mesh_repair`, which has the last word.
static const double CRACK_BY_EDGE = 1.0 / 16, LEAST_COSINE = 0.875;

typedef struct seam_search {
    const seam_edge *edges;
    seam_edge *own;
    vector middle, along;
} seam_search;

static vector end_of(const seam_edge *edge, int end) {
    return (vector){{edge->ends[end][0], edge->ends[end][1], edge->ends[end][2]}};
}

static bool note_neighbour(void *context, size_t query, uint32_t id) {
    (void)query;
    const seam_search *search = context;
    const seam_edge *other = &search->edges[id];
    seam_edge *own = search->own;
    vector along = difference(end_of(other, 1).at, end_of(other, 0).at), direction = unit_vector(along.at);
    vector offset = difference(search->middle.at, end_of(other, 0).at);
    double share = dot(offset.at, direction.at) / length_of(along.at), length = length_of(search->along.at);
    if (!(share >= -0.001 && share <= 1.001) ||
        fabs(dot(direction.at, search->along.at)) <= LEAST_COSINE * length ||
        length_of(cross(offset.at, direction.at).at) > CRACK_BY_EDGE * length)
        return false;
    if (other->part < own->part && (own->before == own->part || other->part > own->before))
        own->before = other->part;
    if (other->part > own->part && (own->after == own->part || other->part < own->after))
        own->after = other->part;
    return false;
}

bool match_seams(seam_edge *edges, size_t count, const char *file) {
    vcn_box *boxes = allocate(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            boxes[i].min[axis] = fminf(edges[i].ends[0][axis], edges[i].ends[1][axis]);
            boxes[i].max[axis] = fmaxf(edges[i].ends[0][axis], edges[i].ends[1][axis]);
        }
    vcn_bvh *tree = NULL;
    vcn_error error;
    bool succeeded = check_status(vcn_bvh_create(boxes, 0, count, NULL, &tree, &error), &error, file);
    for (seam_edge *own = edges; succeeded && own < edges + count; own++) {
        own->before = own->after = own->part;
        vector along = difference(end_of(own, 1).at, end_of(own, 0).at);
        seam_search search = {edges, own, advance(end_of(own, 0).at, 0.5, along.at), along};
        vcn_ball ball = {.radius = (float)(CRACK_BY_EDGE * length_of(along.at))};
        for (int axis = 0; axis < 3; axis++)
            ball.center[axis] = (float)search.middle.at[axis];
        vcn_bvh_overlap_ball(tree, &ball, &(vcn_filter){.accept = note_neighbour, .context = &search}, NULL,
                             0, &(size_t){0});
    }
    vcn_bvh_destroy(tree);
    free(boxes);
    return succeeded;
}
