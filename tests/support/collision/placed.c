#include "support/collision/placed.h"

#include <math.h>
#include <stdlib.h>

#include "support/mesh/variants.h"
#include "support/test.h"

// A multiple of 1 / `per_unit`, from -`reach` to `reach`.
static double draw_step(rng *random, double reach, double per_unit) {
    double steps = floor(reach * per_unit);
    return ((double)random_below(random, 2 * (size_t)steps + 1) - steps) / per_unit;
}

static double length_of(const double vector[3]) {
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

// In the unit ball of the first `dimensions` axes, or on its rim.
static void draw_round(rng *random, int dimensions, bool is_on_rim, double point[3]) {
    do {
        for (int axis = 0; axis < 3; axis++)
            point[axis] = axis < dimensions ? random_between(random, -1, 1) : 0;
    } while (length_of(point) > 1 || length_of(point) == 0);
    double length = is_on_rim ? length_of(point) : 1;
    for (int axis = 0; axis < 3; axis++)
        point[axis] /= length;
}

void draw_direction(rng *random, double direction[3]) {
    draw_round(random, 3, true, direction);
}

static vcn_transform draw_lattice_transform(double reach, rng *random) {
    vcn_transform transform = {0};
    uint32_t *order = random_order(random, 3);
    for (int axis = 0; axis < 3; axis++) {
        transform.rows[axis][order[axis]] = random_one_in(random, 2) ? -1 : 1;
        transform.rows[axis][3] = (float)draw_step(random, reach, 2);
    }
    free(order);
    return transform;
}

vcn_transform draw_transform(transform_kind kind, double reach, rng *random) {
    if (kind == TRANSFORM_LATTICE)
        return draw_lattice_transform(reach, random);
    float position[3];
    float rotation[4];
    float scale[3];
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)random_between(random, -1, 1);
    float even = kind == TRANSFORM_MIRRORED ? -(float)random_between(random, 0.5, 2) : 1;
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)random_between(random, -reach, reach);
        scale[axis] = kind < TRANSFORM_UNEVEN ? even : (float)random_between(random, 0.25, 2);
    }
    if (kind >= TRANSFORM_UNEVEN && random_one_in(random, 2))
        scale[0] = -scale[0];
    vcn_transform transform = vcn_transform_make(position, rotation, scale);
    for (int column = 0; kind == TRANSFORM_SHEARED && column < 2; column++) {
        float shear = (float)random_between(random, -1, 1);
        for (int row = 0; row < 3; row++)
            transform.rows[row][column] += shear * transform.rows[row][column + 1];
    }
    return transform;
}

void place_point(const vcn_transform *transform, const float point[3], double placed[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const float *row = transform->rows[axis];
        placed[axis] =
            (double)row[0] * point[0] + (double)row[1] * point[1] + (double)row[2] * point[2] + row[3];
    }
}

static void draw_cloud_point(cloud_kind kind, size_t index, rng *random, double point[3]) {
    switch (kind) {
    case CLOUD_BALL:
    case CLOUD_SPHERE:
        draw_round(random, 3, kind == CLOUD_SPHERE, point);
        break;
    case CLOUD_LATTICE:
        for (int axis = 0; axis < 3; axis++)
            point[axis] = draw_step(random, 1, 2);
        break;
    case CLOUD_CYLINDER:
    case CLOUD_CIRCLE:
        draw_round(random, 2, true, point);
        point[2] = kind == CLOUD_CIRCLE ? 0 : index % 2 ? 1 : -1;
        break;
    case CLOUD_CONE:
        draw_round(random, index ? 2 : 1, index > 0, point);
        point[2] = index ? -0.5 : 0.5;
        break;
    case CLOUD_PLANE:
        point[0] = draw_step(random, 1, 4);
        point[2] = draw_step(random, 1, 4);
        point[1] = (point[0] - point[2]) / 2;
        break;
    case CLOUD_NEARLY_FLAT:
        draw_round(random, 2, false, point);
        point[2] = 0.3 * point[0] + 0.6 * point[1];
        break;
    default:
        point[0] = kind == CLOUD_LINE ? draw_step(random, 1, 8) : 0.5;
        point[1] = -point[0];
        point[2] = point[0] / 2;
    }
}

shape make_cloud(cloud_kind kind, size_t count, rng *random) {
    shape cloud = {0};
    for (size_t i = 0; i < count; i++) {
        double point[3];
        draw_cloud_point(kind, i, random, point);
        shape_add_vertex(&cloud, point[0], point[1], point[2]);
    }
    return cloud;
}

void shape_store_free(shape_store *store) {
    for (size_t i = 0; i < store->hull_count; i++)
        vcn_hull_destroy(store->hulls[i]);
    for (size_t i = 0; i < store->mesh_count; i++)
        vcn_mesh_destroy(store->meshes[i]);
    free(store->hulls);
    free(store->meshes);
    *store = (shape_store){0};
}

const vcn_hull *store_hull(shape_store *store, const shape *made) {
    store->hulls = resize_array(store->hulls, store->hull_count + 1, sizeof(vcn_hull *));
    vcn_hull **hull = &store->hulls[store->hull_count++];
    require_ok(vcn_hull_create((const float *)made->positions, 0, made->vertex_count, NULL, hull, NULL));
    return *hull;
}

const vcn_mesh *store_mesh(shape_store *store, const shape *made) {
    vcn_mesh_data data = shape_data(made);
    store->meshes = resize_array(store->meshes, store->mesh_count + 1, sizeof(vcn_mesh *));
    return store->meshes[store->mesh_count++] = create_plain_mesh(&data);
}

static const vcn_hull *draw_hull(shape_store *store, transform_kind placing, rng *random) {
    cloud_kind kind = (cloud_kind)random_below(random, CLOUD_KIND_COUNT);
    if (placing == TRANSFORM_LATTICE && random_one_in(random, 2))
        kind = CLOUD_LATTICE;
    size_t most = random_one_in(random, 4) ? 80 : 14;
    shape cloud = make_cloud(kind, 3 + random_below(random, most), random);
    const vcn_hull *hull = store_hull(store, &cloud);
    shape_free(&cloud);
    return hull;
}

static const vcn_mesh *draw_mesh(shape_store *store, rng *random) {
    shape_kind kind;
    do {
        kind = (shape_kind)random_below(random, SHAPE_KIND_COUNT);
    } while (kind == SHAPE_FAR_SPHERE || kind == SHAPE_MIXED_SCALES);
    shape made = make_shape(kind, 1 + random_below(random, 60), random);
    const vcn_mesh *mesh = store_mesh(store, &made);
    shape_free(&made);
    return mesh;
}

static float draw_size(transform_kind placing, rng *random) {
    if (random_one_in(random, 10))
        return 0;
    return placing == TRANSFORM_LATTICE ? 0.5F * (float)(1 + random_below(random, 2))
                                        : (float)random_between(random, 0.05, 1);
}

vcn_shape draw_placed(shape_store *store, vcn_shape_kind kind, transform_kind placing, double reach,
                      rng *random) {
    bool is_round = kind == VCN_SHAPE_BALL || kind == VCN_SHAPE_CAPSULE;
    if (is_round && placing >= TRANSFORM_UNEVEN)
        placing = TRANSFORM_MIRRORED;
    vcn_shape placed = {.kind = kind, .transform = draw_transform(placing, reach, random)};
    if (is_round || (kind != VCN_SHAPE_MESH && placing < TRANSFORM_UNEVEN && random_one_in(random, 4)))
        placed.radius = draw_size(placing, random);
    int sized_axes = kind == VCN_SHAPE_BOX       ? 3
                     : kind != VCN_SHAPE_CAPSULE ? 0
                                                 : 1 + (int)random_below(random, 3);
    for (int axis = 0; axis < sized_axes; axis++)
        placed.half_size[axis] = draw_size(placing, random);
    if (kind == VCN_SHAPE_HULL)
        placed.hull = draw_hull(store, placing, random);
    if (kind == VCN_SHAPE_MESH)
        placed.mesh = draw_mesh(store, random);
    require_ok(vcn_shape_check(&placed, NULL));
    return placed;
}

vcn_shape draw_convex(shape_store *store, transform_kind placing, double reach, rng *random) {
    return draw_placed(store, (vcn_shape_kind)random_below(random, VCN_SHAPE_MESH), placing, reach, random);
}

vcn_shape draw_any_placed(shape_store *store, transform_kind placing, double reach, rng *random) {
    return draw_placed(store, (vcn_shape_kind)random_below(random, VCN_SHAPE_MESH + 1), placing, reach,
                       random);
}

vcn_shape draw_lone_triangle(shape_store *store, transform_kind placing, rng *random) {
    shape made = make_cloud(placing == TRANSFORM_LATTICE ? CLOUD_LATTICE : CLOUD_BALL, 3, random);
    shape_add_triangle(&made, 0, 1, 2);
    vcn_transform place = draw_transform(placing, 1, random);
    vcn_shape triangle = vcn_shape_mesh(store_mesh(store, &made), &place);
    shape_free(&made);
    return triangle;
}

vcn_shape scaled_by(vcn_shape placed, float factor) {
    for (int i = 0; i < 12; i++)
        placed.transform.rows[i / 4][i % 4] *= factor;
    return placed;
}
