// The parts that need no attention come last, as one see-through layer, so that they hide no clash.
#include "render/parts_picture.h"

#include "render/picture.h"
#include "render/raster.h"
#include "surface/triangle.h"

#include <float.h>
#include <string.h>

static const color MARK_COLORS[] = {[MARK_FREE] = {84, 164, 255},
                                    [MARK_TOUCHING] = {120, 205, 165},
                                    [MARK_NEAR] = {250, 222, 70},
                                    [MARK_OVERLAPPING] = {255, 122, 40}};

static const double LIGHT[3] = {0.36, 0.48, 0.8}; // Along the view's axes, of length 1.
static const double AMBIENT = 0.3, SEE_THROUGH_OPACITY = 0.35;

static const double SPOT_RADIUS = 10, SPOT_CORE = 0.7; // In samples, and the white share of that.

typedef struct painter {
    const pictured_parts *parts;
    canvas picture;
    lens optics;
    exact_box seen;
    double opacity, depth_bias;
} painter;

typedef void triangle_fn(painter *job, const exact_triangle *seen, part_mark mark);

static void visit_triangles(painter *job, part_mark least, part_mark most, triangle_fn *visit) {
    const part_mark *mark = job->parts->marks;
    for (const model *scene = job->parts->models; scene < job->parts->models + job->parts->model_count;
         scene++) {
        for (size_t part = 0; part < scene->part_count; part++, mark++) {
            for (size_t i = 0;
                 *mark >= least && *mark <= most && i < model_part_mesh(scene, part)->triangle_count; i++) {
                exact_triangle placed = model_triangle(scene, part, i), seen;
                for (int corner = 0; corner < 3; corner++)
                    memcpy(seen.corners[corner], lens_see(&job->optics, placed.corners[corner]).at,
                           sizeof(vector));
                visit(job, &seen, *mark);
            }
        }
    }
}

static void include_triangle(painter *job, const exact_triangle *seen, part_mark mark) {
    (void)mark;
    for (int corner = 0; corner < 3; corner++)
        include_point(&job->seen, seen->corners[corner]);
}

static void frame_parts(painter *job) {
    exact_box first = model_bounds(job->parts->models);
    for (int axis = 0; axis < 3; axis++)
        job->optics.origin[axis] = first.min[axis];
    visit_triangles(job, MARK_FREE, MARK_OVERLAPPING, include_triangle);
    vector size = difference(job->seen.max, job->seen.min);
    double canvas_size[3] = {job->picture.width, job->picture.height, 0};
    job->optics.zoom = FILLED_SHARE / fmax(fmax(size.at[VIEW_RIGHT] / canvas_size[VIEW_RIGHT],
                                                size.at[VIEW_DOWN] / canvas_size[VIEW_DOWN]),
                                           DBL_MIN);
    for (int axis = 0; axis < 3; axis++)
        job->optics.shift[axis] =
            (canvas_size[axis] - job->optics.zoom * (job->seen.min[axis] + job->seen.max[axis])) / 2;
}

static int first_sample_from(double position, int count) {
    return (int)clamp(ceil(position), 0, count);
}

static void paint_triangle(painter *job, const exact_triangle *seen, part_mark mark) {
    double light = AMBIENT + (1 - AMBIENT) * fabs(dot(triangle_normal(seen).at, LIGHT));
    brush tool = {mix_colors((color){0}, MARK_COLORS[mark], light), job->opacity, job->depth_bias, NULL};
    raster_corner corners[3] = {0};
    for (int corner = 0; corner < 3; corner++)
        memcpy(corners[corner].seen.at, seen->corners[corner], sizeof(vector));
    raster_triangle(&job->picture, &job->optics, corners, &tool);
}

static void paint_parts(painter *job, part_mark least, part_mark most, double opacity, double depth_bias) {
    job->opacity = opacity;
    job->depth_bias = depth_bias;
    visit_triangles(job, least, most, paint_triangle);
}

static void paint_spot(painter *job, const vector *spot) {
    vector offset = lens_see(&job->optics, spot->at), projected = lens_project(&job->optics, &offset);
    const double *seen = projected.at;
    canvas *picture = &job->picture;
    for (int y = first_sample_from(seen[VIEW_DOWN] - SPOT_RADIUS, picture->height);
         y < first_sample_from(seen[VIEW_DOWN] + SPOT_RADIUS, picture->height); y++) {
        for (int x = first_sample_from(seen[VIEW_RIGHT] - SPOT_RADIUS, picture->width);
             x < first_sample_from(seen[VIEW_RIGHT] + SPOT_RADIUS, picture->width); x++) {
            double share = hypot(x - seen[VIEW_RIGHT], y - seen[VIEW_DOWN]) / SPOT_RADIUS;
            if (share <= 1)
                canvas_paint(picture, x, y, -INFINITY,
                             share < SPOT_CORE ? (color){255, 255, 255} : (color){0}, 1);
        }
    }
}

bool write_parts_picture(const pictured_parts *parts, output_file *file) {
    painter job = {parts,
                   blank_picture(),
                   {.camera = tilted_view(choose_up_axis(parts->up_axis, &parts->models->frame))},
                   .seen = NO_BOUNDS};
    frame_parts(&job);
    paint_parts(&job, MARK_NEAR, MARK_OVERLAPPING, 1, 0);
    // The first pass only finds the nearest surface. The bias keeps a face that two parts share from
    // speckling.
    paint_parts(&job, MARK_FREE, MARK_TOUCHING, 0, 0.5);
    paint_parts(&job, MARK_FREE, MARK_TOUCHING, SEE_THROUGH_OPACITY, 0.5);
    for (size_t i = 0; i < parts->spot_count; i++)
        paint_spot(&job, &parts->spots[i]);
    bool is_written = canvas_write_png(&job.picture, file);
    canvas_destroy(&job.picture);
    return is_written;
}
