// Sets a model up for queries, which are in rays.c, points.c and moves.c.
#include "surface/surface.h"

#include "shell/memory.h"
#include "shell/messages.h"

#include <stdlib.h>

surface *surface_create(const model *scene, surface_use use, const vcn_tasks *tasks) {
    bool is_signed = use == SURFACE_FOR_SIGNED_DISTANCES;
    surface *target = allocate(1, sizeof *target);
    *target = (surface){.tasks = tasks, .is_signed = is_signed};
    vcn_error error;
    if (!placed_model_create(scene, is_signed, tasks, &target->placed) ||
        // Distances alone are settled in double, however blurred the triangles are.
        (use != SURFACE_FOR_DISTANCES &&
         !require_sharp_parts(scene, &target->placed.bounds, &target->placed.space)) ||
        !check_status(vcn_batch_create(&(vcn_batch_options){.tasks = tasks}, &target->batch, &error), &error,
                      NULL)) {
        surface_destroy(target);
        return NULL;
    }
    return target;
}

static void free_surface(surface *target) {
    if (!target)
        return;
    vcn_batch_destroy(target->batch);
    placed_model_release(&target->placed);
    boundary_release(&target->boundary);
    free(target->found);
    free(target);
}

// The outer surface borrows the boundary's pieces, so it goes first. It has no outer one of its own.
void surface_destroy(surface *target) {
    free_surface(target ? target->outer : NULL);
    free_surface(target);
}

exact_triangle surface_triangle(const surface *target, uint32_t id, uint32_t triangle, surface_point *found) {
    triangle_id located = placed_model_locate(&target->placed, id, triangle);
    found->part = located.part;
    found->triangle = located.triangle;
    return model_triangle(target->placed.source, located.part, located.triangle);
}

int compare_surface_points(const void *left, const void *right) {
    const surface_point *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    if (a->part != b->part)
        return a->part < b->part ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}
