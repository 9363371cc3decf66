// One convex shape against eight triangles at a time: finds them, measures them and clips them.
#include "collision/manifold/kernels/soup.h"

#include "base/sort.h"

typedef struct leaf_walk {
    const vcn_mesh *mesh;
    v8 low, high;
    size_t count;
    uint32_t stack[VCNI_LANES * (VCNI_MAX_HEIGHT + 1)];
    vcni_triangle_leaf scratch;
} leaf_walk;

VCNI_ALWAYS_INLINE void begin_walk(leaf_walk *walk, const vcn_mesh *mesh, const vcn_box *box) {
    walk->mesh = mesh;
    walk->low = v8_set(box->min);
    walk->high = v8_set(box->max);
    walk->count = mesh->triangle_count != 0;
    walk->stack[0] = 0;
}

// Returns NULL at the end, and else sets `*lanes` to the triangles whose boxes overlap.
VCNI_ALWAYS_INLINE const vcni_triangle_leaf *next_leaf(leaf_walk *walk, unsigned *lanes) {
    while (walk->count) {
        uint32_t ref = walk->stack[--walk->count];
        if (ref & VCNI_LEAF) {
            const vcni_triangle_leaf *leaf = vcni_mesh_leaf(walk->mesh, ref, &walk->scratch);
            const v8 corners[3] = {v8_load(leaf->corners[0]), v8_load(leaf->corners[1]),
                                   v8_load(leaf->corners[2])};
            m8 overlaps =
                v8_overlap(v8_min(v8_min(corners[0], corners[1]), corners[2]),
                           v8_max(v8_max(corners[0], corners[1]), corners[2]), walk->low, walk->high);
            // VCNI_NONE counts as -1.
            *lanes = m8_bits(m8_and(overlaps, i8_less(i8_set(VCNI_NONE), i8_load(leaf->triangles))));
            return leaf;
        }
        vcni_node scratch;
        const vcni_node *node = vcni_mesh_node(walk->mesh, ref, &scratch);
        unsigned children =
            m8_bits(v8_overlap(v8_load(node->min), v8_load(node->max), walk->low, walk->high)) &
            first_lanes(node->count);
        copy_set_lanes(walk->stack + walk->count, node->refs, children);
        walk->count += lane_count(children);
    }
    return NULL;
}

// Whether it is a heightfield whose cells beneath the box are quicker to read than its tree.
VCNI_ALWAYS_INLINE bool has_few_cells(const vcn_mesh *mesh, const vcn_box *box, vcni_cell_span *span) {
    if (!mesh->grid)
        return false;
    *span = vcni_grid_cells_in(mesh->grid, box);
    return (span->end[0] - span->first[0]) * (span->end[1] - span->first[1]) <= 4 * SOUP_TRIANGLES;
}

size_t VCNI_KERNEL(gather_triangles)(const vcn_mesh *mesh, const vcn_box *box, uint32_t first, uint32_t *ids,
                                     size_t capacity, uint32_t *next) {
    *next = VCNI_NONE;
    vcni_cell_span span;
    if (first == 0 && capacity >= SOUP_TRIANGLES && has_few_cells(mesh, box, &span)) {
        raw_triangles raw;
        VCNI_KERNEL(copy_cells)(mesh->grid, span, box, &raw);
        if (raw.count <= SOUP_TRIANGLES) {
            memcpy(ids, raw.rows[9], raw.count * sizeof *ids);
            vcni_sort_ids(ids, raw.count);
            return raw.count;
        }
    }
    leaf_walk walk;
    begin_walk(&walk, mesh, box);
    size_t count = 0;
    i8 beyond = i8_set(INT32_MAX);
    unsigned lanes;
    for (const vcni_triangle_leaf *leaf; (leaf = next_leaf(&walk, &lanes)) != NULL;) {
        i8 own = i8_load(leaf->triangles);
        lanes &= m8_bits(m8_and(i8_less(i8_set(first - 1), own), i8_less(own, beyond)));
        copy_set_lanes(ids + count, leaf->triangles, lanes);
        count += lane_count(lanes);
        if (count > capacity) {
            vcni_sort_ids(ids, count);
            count = capacity - capacity / 4;
            *next = ids[count];
            beyond = i8_set(*next);
        }
    }
    vcni_sort_ids(ids, count);
    return count;
}

bool VCNI_KERNEL(copy_triangles)(const vcn_mesh *mesh, const vcn_box *box, raw_triangles *raw) {
    vcni_cell_span span;
    if (has_few_cells(mesh, box, &span)) {
        VCNI_KERNEL(copy_cells)(mesh->grid, span, box, raw);
        return raw->count <= SOUP_TRIANGLES;
    }
    raw->has_no_rim = false;
    leaf_walk walk;
    begin_walk(&walk, mesh, box);
    size_t count = 0;
    unsigned lanes;
    for (const vcni_triangle_leaf *leaf;
         count <= SOUP_TRIANGLES && (leaf = next_leaf(&walk, &lanes)) != NULL;) {
        for (int row = 0; row < 9; row++)
            copy_set_lanes(raw->rows[row] + count, leaf->corners[row / 3][row % 3], lanes);
        copy_set_lanes(raw->rows[9] + count, leaf->triangles, lanes);
        count += lane_count(lanes);
    }
    raw->count = count;
    return count <= SOUP_TRIANGLES;
}

static void load_one(const vcni_packed_shape *shape, convex8 *convex) {
    const vcni_packed_shape *const shapes[8] = {shape, shape, shape, shape, shape, shape, shape, shape};
    VCNI_KERNEL(load_convex)(shapes, convex);
}

// The frames have their origin at the shape's position. `target` may be NULL for triangles.
static void load_pairs(const vcni_packed_shape *shape, const vcni_packed_shape *target,
                       const vcni_ground_piece *const pieces[8], float margin, float size, pair8 *pair) {
    convex8 *second = &pair->second;
    load_one(shape, &pair->first);
    if (target) {
        load_one(target, second);
    } else {
        const float *rows[2][8];
        for (int lane = 0; lane < 8; lane++) {
            rows[0][lane] = (const float *)pieces[lane]->corners;
            rows[1][lane] = rows[0][lane] + 3;
        }
        f8 numbers[9];
        f8_load_columns(rows[0], numbers);
        f8_load_columns(rows[1], numbers + 3);
        second->core = VCNI_CORE_TRIANGLE;
        second->misfits = 0;
        second->origin = pair->first.origin;
        second->radius = f8_set(0);
        second->extent = v8_zero();
        for (size_t i = 0; i < 3; i++) {
            second->vectors[i] = (v8){numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
            v8 sizes = v8_abs(second->vectors[i]);
            second->extent = (v8){f8_max(sizes.x, second->extent.x), f8_max(sizes.y, second->extent.y),
                                  f8_max(sizes.z, second->extent.z)};
        }
    }
    pair->first.size = second->size = f8_set(size);
    VCNI_KERNEL(frame_pair)(pair, margin);
    if (!target)
        pair->first.misfits |= ALL_LANES & ~find_faces(second->vectors, &second->face);
}

static void mend_triangle(const pair8 *pair, const vcni_packed_shape *shape, const vcni_packed_shape *mesh,
                          const vcni_ground_piece *piece, unsigned lane, gap8 *gap) {
    vcn_shape unpacked = vcni_unpack_shape(shape);
    vcni_convex first = vcni_convex_of_shape(&unpacked);
    vcni_triangle triangle = vcni_mesh_triangle(vcni_packed_mesh(mesh), piece->triangle);
    vcni_convex second = vcni_convex_of_triangle(&mesh->transform, &triangle);
    VCNI_KERNEL(find_gap_exactly)(pair, lane, &first, &second, gap);
}

// Returns the lanes that may be within the margin.
static unsigned find_triangle_gaps(const pair8 *pair, unsigned lanes, bool is_exact, gap8 *gap) {
    unsigned fit = is_exact ? 0 : lanes & ~pair->first.misfits;
    if (pair->first.core <= VCNI_CORE_SEGMENT)
        VCNI_KERNEL(find_round_gaps)(pair, gap);
    else if (pair->first.core == VCNI_CORE_CURVED)
        VCNI_KERNEL(find_curved_gaps)(pair, fit, false, gap);
    else
        VCNI_KERNEL(gjk)(pair, fit, true, NULL, gap);
    gap->overlaps &= fit;
    VCNI_KERNEL(find_depths)(pair, gap);
    gap->failures = (gap->failures | ~fit) & lanes;
    unsigned near =
        lanes & (gap->failures | m8_bits(f8_at_most(gap->distance, f8_add(pair->reach, pair->doubt))));
    VCNI_KERNEL(check_accuracy)(pair, near, gap);
    return near;
}

void VCNI_KERNEL(measure_pieces)(const vcni_packed_shape *shape, const vcni_packed_shape *const *meshes,
                                 float margin, float size, bool is_exact, vcni_ground_piece *pieces,
                                 size_t count) {
    const vcni_ground_piece *lanes[8];
    for (size_t lane = 0; lane < 8; lane++)
        lanes[lane] = &pieces[lane < count ? lane : 0];
    pair8 pair;
    gap8 gap;
    load_pairs(shape, NULL, lanes, margin, size, &pair);
    unsigned near = find_triangle_gaps(&pair, first_lanes(count), is_exact, &gap);
    for (unsigned rest = gap.failures; rest;) {
        unsigned lane = take_lane(&rest);
        mend_triangle(&pair, shape, meshes[pieces[lane].target], &pieces[lane], lane, &gap);
    }
    v8 face = pair.second.face;
    v8 corner = pair.second.vectors[0];
    f8 above = v8_dot(v8_sub(VCNI_KERNEL(support)(&pair.first, v8_negate(face), near), corner), face);
    f8 below = v8_dot(v8_sub(corner, VCNI_KERNEL(support)(&pair.first, face, near)), face);
    f8 sign = f8_side(f8_sub(above, below));
    v8 point = v8_times(gap.points[1], pair.unit);
    v8 shape_point = v8_times(gap.points[0], pair.unit);
    face = v8_times(face, sign);
    f8 rows[16] = {f8_negate(gap.normal.x),
                   f8_negate(gap.normal.y),
                   f8_negate(gap.normal.z),
                   f8_mul(f8_sub(gap.distance, pair.first.radius), pair.unit),
                   point.x,
                   point.y,
                   point.z,
                   f8_mul(pair.doubt, pair.unit),
                   face.x,
                   face.y,
                   face.z,
                   f8_mul(f8_sub(f8_max(above, below), pair.first.radius), pair.unit),
                   sign,
                   shape_point.x,
                   shape_point.y,
                   shape_point.z};
    f8_transpose(rows);
    f8_transpose(rows + 8);
    for (size_t lane = 0; lane < count; lane++) {
        f8_store((float *)&pieces[lane], rows[lane]);
        f8_store((float *)&pieces[lane] + 8, rows[lane + 8]);
        pieces[lane].has_point = gap.witnesses >> lane & 1;
    }
}

static void load_requests(const pair8 *pair, const vcni_clip_request *requests, size_t count, gap8 *gap) {
    f8 rows[2][8];
    gap->witnesses = 0;
    for (size_t lane = 0; lane < 8; lane++) {
        const vcni_clip_request *request = &requests[lane < count ? lane : 0];
        const vcni_ground_piece *piece = request->piece;
        const float numbers[16] = {
            request->normal[0],    request->normal[1],    request->normal[2],   request->distance,
            piece->point[0],       piece->point[1],       piece->point[2],      0,
            piece->shape_point[0], piece->shape_point[1], piece->shape_point[2]};
        memcpy(&rows[0][lane], numbers, sizeof(f8));
        memcpy(&rows[1][lane], numbers + 8, sizeof(f8));
        gap->witnesses |= (unsigned)(request->is_contact && piece->has_point) << lane;
    }
    f8_transpose(rows[0]);
    f8_transpose(rows[1]);
    gap->normal = v8_negate((v8){rows[0][0], rows[0][1], rows[0][2]});
    gap->distance = f8_add(f8_mul(rows[0][3], pair->scale), f8_add(pair->first.radius, pair->second.radius));
    gap->points[0] = v8_times((v8){rows[1][0], rows[1][1], rows[1][2]}, pair->scale);
    gap->points[1] = v8_along(v8_times((v8){rows[0][4], rows[0][5], rows[0][6]}, pair->scale), gap->normal,
                              pair->second.radius);
}

size_t VCNI_KERNEL(clip_pieces)(const vcni_packed_shape *shape, const vcni_packed_shape *target, float margin,
                                float size, const vcni_clip_request *requests, size_t count,
                                vcni_clip_point *points) {
    const vcni_ground_piece *pieces[8];
    unsigned own_normals = 0;
    for (size_t lane = 0; lane < 8; lane++) {
        const vcni_clip_request *request = &requests[lane < count ? lane : 0];
        pieces[lane] = request->piece;
        own_normals |= (unsigned)request->is_contact << lane;
    }
    pair8 pair;
    gap8 gap;
    patch8 patch;
    unsigned lanes = first_lanes(count);
    load_pairs(shape, target, pieces, margin, size, &pair);
    load_requests(&pair, requests, count, &gap);
    // Along another normal than its own, a hull turns another face to the piece.
    v8 places[2] = {gap.points[0], gap.points[1]};
    const convex8 *both[2] = {&pair.first, &pair.second};
    for (int i = 0; i < 2; i++)
        if (both[i]->core == VCNI_CORE_HULL && (lanes & ~own_normals))
            places[i] =
                v8_select(m8_of(own_normals), places[i],
                          VCNI_KERNEL(support)(both[i], i ? v8_negate(gap.normal) : gap.normal, lanes));
    VCNI_KERNEL(clip_faces)(&pair, gap.normal, places, lanes, &patch);
    size_t clipped_count = patch.count;
    gap.points[0] = v8_along(gap.points[1], gap.normal, f8_negate(gap.distance));
    VCNI_KERNEL(fit_patch)(&pair, &gap, &patch);

    f8 radii = f8_add(pair.first.radius, pair.second.radius);
    unsigned present[sizeof patch.items / sizeof *patch.items];
    for (size_t i = 0; i < patch.count; i++) {
        candidate8 *item = &patch.items[i];
        present[i] = m8_bits(f8_less(item->gap, f8_set(INFINITY)));
        f8 height = f8_add(item->z, f8_sub(item->gap, pair.second.radius));
        v8 point = v8_times(v8_combine(patch.frame, (v8){item->x, item->y, height}), pair.unit);
        *item = (candidate8){point.x, point.y, point.z, f8_mul(f8_sub(item->gap, radii), pair.unit),
                             item->feature};
    }
    size_t total = 0;
    for (unsigned lane = 0; lane < count; lane++) {
        for (size_t i = 0; i < patch.count; i++) {
            bool is_corner = i < patch.first_count ? patch.corners[i] >> lane & 1 : false;
            if (!(present[i] >> lane & 1) ||
                (requests[lane].wants_corners && !is_corner && i < clipped_count))
                continue;
            const candidate8 *item = &patch.items[i];
            points[total] =
                (vcni_clip_point){{f8_lane(&item->x, lane), f8_lane(&item->y, lane), f8_lane(&item->z, lane)},
                                  f8_lane(&item->gap, lane),
                                  0,
                                  (uint16_t)lane,
                                  is_corner};
            points[total++].feature = (uint32_t)number_at(&item->feature, lane);
        }
    }
    return total;
}

size_t VCNI_KERNEL(reduce_points)(const vcni_clip_point *points, size_t count, const float normal[3],
                                  float size, uint32_t chosen[4]) {
    v8 frame[3];
    frame_around(v8_set(normal), frame);
    f8 scale = f8_set(vcni_working_scale(size) * 0x1p-26F);
    v8 origin = v8_set(points[0].point);
    candidate8 candidates[VCNI_MAX_REDUCED_POINTS];
    size_t added = 0;
    // The shape's corners come first, and so win ties.
    for (int corners = 1; corners >= 0; corners--) {
        for (uint32_t i = 0; i < count; i++) {
            if (points[i].is_corner != corners)
                continue;
            v8 offset = v8_times(v8_sub(v8_set(points[i].point), origin), scale);
            candidates[added++] = (candidate8){v8_dot(offset, frame[0]), v8_dot(offset, frame[1]), f8_set(0),
                                               f8_scale(scale, points[i].distance), i8_set(i)};
        }
    }
    candidate8 kept[4];
    VCNI_KERNEL(reduce_patch)(candidates, added, f8_scale(scale, size), kept);
    size_t kept_count = 0;
    for (; kept_count < 4 && f8_lane(&kept[kept_count].gap, 0) < INFINITY; kept_count++)
        chosen[kept_count] = (uint32_t)number_at(&kept[kept_count].feature, 0);
    return kept_count;
}

const vcni_manifold_kernels VCNI_KERNEL(manifold_kernels) = {
    VCNI_KERNEL(collide_lanes),  VCNI_KERNEL(collide_ball_arrays), VCNI_KERNEL(gather_triangles),
    VCNI_KERNEL(measure_pieces), VCNI_KERNEL(clip_pieces),         VCNI_KERNEL(reduce_points),
    VCNI_KERNEL(take_shortcut)};
