// Shades triangles by their slope, and copies the rasteriser's samples to the page.
#include "mesh_painter.h"

#include "picture.h"
#include "render/raster.h"
#include "support.h"

static const double TOWARDS_LIGHT[3] = {-0.36, -0.48, -0.8}; // Right, down and away.

static picture image;
static canvas samples;
static lens optics;

static color color_of(uint32_t pixel) {
    return (color){(float)(pixel & 0xFF), (float)(pixel >> 8 & 0xFF), (float)(pixel >> 16 & 0xFF)};
}

static void aim_lens(const vcn_camera *camera) {
    double target[3];
    for (int axis = 0; axis < 3; axis++) {
        optics.origin[axis] = camera->eye[axis];
        target[axis] = camera->target[axis];
    }
    vector away = unit_vector(difference(target, optics.origin).at);
    vector right = unit_vector(cross(away.at, (double[]){0, 1, 0}).at), down = cross(away.at, right.at);
    for (int axis = 0; axis < 3; axis++) {
        optics.camera.axes[VIEW_RIGHT][axis] = right.at[axis];
        optics.camera.axes[VIEW_DOWN][axis] = down.at[axis];
        optics.camera.axes[VIEW_AWAY][axis] = away.at[axis];
    }
    optics.shift[VIEW_RIGHT] = image.width / 2.0;
    optics.shift[VIEW_DOWN] = image.height / 2.0;
    optics.zoom = image.height / 2.0 / tan(camera->field_of_view * FULL_TURN / 720);
    optics.near_distance = camera->near_distance;
}

void begin_shot(const vcn_camera *camera, double width, double height, double density) {
    picture_fit(&image, width, height, density);
    size_t count = (size_t)image.width * (size_t)image.height;
    samples = (canvas){image.width, image.height, resize(samples.samples, count, sizeof *samples.samples),
                       resize(samples.depths, count, sizeof *samples.depths)};
    uint32_t background = page_color("stage");
    for (size_t i = 0; i < count; i++) {
        for (int channel = 0; channel < 3; channel++)
            samples.samples[i][channel] = (uint8_t)(background >> 8 * channel);
        samples.depths[i] = INFINITY;
    }
    aim_lens(camera);
}

vcn_ray ray_through(spot place) {
    double right = (place.x * image.scale - optics.shift[VIEW_RIGHT]) / optics.zoom;
    double down = (place.y * image.scale - optics.shift[VIEW_DOWN]) / optics.zoom;
    vector direction = advance(optics.camera.axes[VIEW_AWAY], right, optics.camera.axes[VIEW_RIGHT]);
    direction = unit_vector(advance(direction.at, down, optics.camera.axes[VIEW_DOWN]).at);
    vcn_ray ray = {.max_t = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = (float)optics.origin[axis];
        ray.direction[axis] = (float)direction.at[axis];
    }
    return ray;
}

static vector see(const float point[3]) {
    return lens_see(&optics, (double[]){point[0], point[1], point[2]});
}

spot place_on_canvas(const float point[3]) {
    vector seen = see(point), projected = lens_project(&optics, &seen);
    return (spot){projected.at[VIEW_RIGHT] / image.scale, projected.at[VIEW_DOWN] / image.scale};
}

typedef struct seen_triangle {
    raster_corner corners[3];
    double brightness;
    bool is_back;
} seen_triangle;

static seen_triangle see_triangle(const float *a, const float *b, const float *c) {
    seen_triangle made = {.corners = {{.seen = see(a)}, {.seen = see(b)}, {.seen = see(c)}}};
    const double *first = made.corners[0].seen.at;
    vector normal = unit_vector(
        cross(difference(made.corners[1].seen.at, first).at, difference(made.corners[2].seen.at, first).at)
            .at);
    made.is_back = dot(normal.at, first) > 0;
    made.brightness = 0.45 + 0.55 * fmax(0, dot(normal.at, TOWARDS_LIGHT) * (made.is_back ? -1 : 1));
    return made;
}

void paint_triangles(const vcn_mesh *mesh, const uint32_t *triangles, size_t count, uint32_t picked) {
    vcn_mesh_data data = vcn_mesh_get_data(mesh);
    color front = color_of(page_color("surface")), back = color_of(page_color("back"));
    color found = color_of(page_color("found"));
    for (size_t i = 0; i < count; i++) {
        const uint32_t *indices = (const uint32_t *)data.indices + 3 * triangles[i];
        seen_triangle seen = see_triangle(data.positions + 3 * indices[0], data.positions + 3 * indices[1],
                                          data.positions + 3 * indices[2]);
        // Every other triangle is a little darker, so that those of one flat quad show.
        double brightness = seen.brightness * (triangles[i] % 2 ? 0.95 : 1);
        color paint =
            triangles[i] == picked ? found : mix_colors((color){0}, seen.is_back ? back : front, brightness);
        raster_triangle(&samples, &optics, seen.corners, &(brush){paint, .opacity = 1});
    }
}

void paint_front(const float *corners, uint32_t pixel) {
    seen_triangle seen = see_triangle(corners, corners + 3, corners + 6);
    if (!seen.is_back)
        raster_triangle(&samples, &optics, seen.corners,
                        &(brush){mix_colors((color){0}, color_of(pixel), seen.brightness), .opacity = 1});
}

void paint_box(const vcn_box *box, uint32_t pixel, double opacity) {
    vector corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = see((float[]){(i & 1 ? box->max : box->min)[0], (i & 2 ? box->max : box->min)[1],
                                   (i & 4 ? box->max : box->min)[2]});
    brush tool = {color_of(pixel), .opacity = opacity};
    for (int from = 0; from < 8; from++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(from & bit))
                raster_line(&samples, &optics, (vector[]){corners[from], corners[from | bit]}, &tool);
}

void show_shot(void) {
    for (int i = 0, count = image.width * image.height; i < count; i++) {
        const uint8_t *sample = samples.samples[i];
        image.pixels[i] = sample[0] | (uint32_t)sample[1] << 8 | (uint32_t)sample[2] << 16 | 0xFF000000U;
    }
    picture_show(&image);
}
