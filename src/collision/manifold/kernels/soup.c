// Loads the triangles near a shape, tries a shortcut on them, and puts its contacts in order.
#include "collision/manifold/kernels/soup.h"

// Triangles that reach farther than this many sizes from the shape are left to the general code.
static const float MAX_EXTENT = 0x1p12F;

// The cosine up to which a triangle's normal stands in for that of its edge: about five degrees.
static const float NEARLY_ALIKE = 0.996F;

// The position is taken off in two parts, so that only the difference is rounded.
static bool place_triangles(soup *near) {
    const vcni_shortcut_query *query = near->query;
    raw_triangles *raw = &near->raw;
    vec3 high = vec3_of(query->center, 1);
    v8 low = v8_of(vec3_of(vcni_sub(query->center, (vcni_vec){high.x, high.y, high.z}), 1));
    v8 columns[3];
    for (int axis = 0; query->transform && axis < 3; axis++)
        columns[axis] = v8_of(vec3_of(vcni_transform_column(query->transform, axis), near->scale));
    for (int row = 0; row < 10; row++)
        memcpy(raw->rows[row] + raw->count,
               (f8[]){f8_from_bits(i8_set((uint32_t)number_at(raw->rows[row], 0)))}, sizeof(f8));
    near->block_count = (raw->count + 7) / 8;
    v8 extent = v8_zero();
    unsigned have_faces = ALL_LANES;
    for (size_t first = 0; first < raw->count; first += 8) {
        triangle8 *block = &near->blocks[first / 8];
        for (size_t i = 0; i < 3; i++) {
            v8 corner = {f8_load(raw->rows[3 * i] + first), f8_load(raw->rows[3 * i + 1] + first),
                         f8_load(raw->rows[3 * i + 2] + first)};
            corner = v8_sub(v8_sub(corner, v8_of(high)), low);
            extent = v8_max(v8_abs(corner), extent);
            block->corners[i] =
                query->transform ? v8_combine(columns, corner) : v8_times(corner, f8_set(near->scale));
        }
        have_faces &= find_faces(block->corners, &block->face);
        memcpy(&block->ids, raw->rows[9] + first, sizeof block->ids);
        block->lanes = first_lanes(vcni_min_size(raw->count - first, 8));
    }
    if (query->transform)
        extent = v8_combine((v8[]){v8_abs(columns[0]), v8_abs(columns[1]), v8_abs(columns[2])}, extent);
    else
        extent = v8_times(extent, f8_set(near->scale));
    if (have_faces != ALL_LANES || m8_bits(f8_less(v8_sum(extent), f8_set(MAX_EXTENT))) != ALL_LANES)
        return false;
    float own = 2 * near->size + query->offset * near->scale;
    near->error[0] = (f8_highest(extent.x) + own) * 0x1p-22F;
    near->error[1] = (f8_highest(extent.y) + own) * 0x1p-22F;
    near->error[2] = (f8_highest(extent.z) + own) * 0x1p-22F;
    near->doubt = 4 * (near->error[0] + near->error[1] + near->error[2]);
    near->crack = query->crack * near->scale + near->doubt;
    return true;
}

bool VCNI_KERNEL(settle_normal)(const soup *near, vec3 point, vec3 *normal, uint32_t *triangle) {
    float most = 2; // The cosine of the triangle that rises most.

    vec3 settled = *normal;
    f8 crack = f8_set(near->crack);
    for (const triangle8 *block = near->blocks; block < near->blocks + near->block_count; block++) {
        v8 corners[3];
        f8 rise = f8_set(-INFINITY);
        for (int i = 0; i < 3; i++) {
            corners[i] = v8_sub(block->corners[i], v8_of(point));
            rise = f8_max(
                f8_sub(v8_dot(corners[i], v8_of(*normal)), f8_scale(v8_sum(v8_abs(corners[i])), 0x1p-12F)),
                rise);
        }
        m8 counts = m8_and(f8_less(crack, rise), f8_at_most(f8_abs(v8_dot(corners[0], block->face)), crack));
        if (!m8_bits(counts))
            continue;
        for (int i = 0; i < 3; i++) {
            v8 edge = v8_sub(corners[(i + 1) % 3], corners[i]);
            counts = m8_and(counts, f8_at_most(v8_dot(v8_cross(block->face, edge), corners[i]),
                                               f8_mul(crack, v8_highest(v8_abs(edge)))));
        }
        for (unsigned lanes = m8_bits(counts) & block->lanes; lanes;) {
            unsigned lane = take_lane(&lanes);
            vec3 face = vec3_at(&block->face, lane);
            float cosine = vec3_dot(face, *normal);
            uint32_t id = (uint32_t)number_at(&block->ids, lane);
            if (fabsf(cosine) < most || (fabsf(cosine) == most && id < *triangle)) {
                most = fabsf(cosine);
                *triangle = id;
                settled = vec3_times(face, copysignf(1, cosine));
            }
        }
    }
    *normal = settled;
    return most >= NEARLY_ALIKE;
}

void VCNI_KERNEL(add_contact)(soup *near, vec3 point, vec3 normal, float distance, uint32_t triangle,
                              uint32_t feature, uint64_t key, bool is_corner) {
    vcni_shortcut *result = near->result;
    if (result->count == VCNI_SHORTCUT_POINTS) {
        near->is_full = true;
        return;
    }

    size_t at = result->count++;
    for (; at > 0 && result->contacts[at - 1].key > key; at--)
        result->contacts[at] = result->contacts[at - 1];
    point = vec3_times(vec3_along(point, normal, -distance), near->unit);
    result->contacts[at] =
        (vcni_shortcut_contact){{{point.x, point.y, point.z}, distance * near->unit, feature, 0, is_corner},
                                {normal.x + 0, normal.y + 0, normal.z + 0},
                                triangle,
                                key};
}

bool VCNI_KERNEL(take_shortcut)(const vcni_shortcut_query *query, vcni_shortcut *result) {
    soup near;
    result->count = 0;
    result->nearest = INFINITY;
    result->doubt = 0;
    if (!VCNI_KERNEL(copy_triangles)(query->mesh, &query->box, &near.raw))
        return false;
    if (near.raw.count == 0)
        return true;
    if (!(query->size > 0x1p-60F))
        return false;
    near.query = query;
    near.unit = vcni_float_from_bits(vcni_float_bits(query->size) & 0x7f800000);
    near.scale = 1 / near.unit;
    near.size = query->size * near.scale;
    near.margin = query->margin * near.scale;
    near.radius = (float)query->convex->radius * near.scale;
    near.result = result;
    near.is_full = false;
    if (!place_triangles(&near) ||
        !(query->convex->core <= VCNI_CORE_SEGMENT ? VCNI_KERNEL(collide_round)(&near)
                                                   : VCNI_KERNEL(collide_with_slopes)(&near)))
        return false;
    result->nearest *= near.unit;
    result->doubt = near.doubt * near.unit;
    return !near.is_full;
}
