// Checks shapes and finds their AABBs, eight at a time.
// `float` serves the common kinds, in ordinary sizes and clearly valid. Any other goes to the code in
// `double`, which alone refuses a shape.
#include "collision/shape/kernels.h"

#include "base/simd/simd.h"
#include "collision/compound/compound.h"
#include "collision/shape/shape.h"

// Within these no product overflows or underflows, and no shape reaches VCN_MAX_COORDINATE.
static const float MIN_SQUARED_SCALE = 0x1p-32F, MAX_SQUARED_SCALE = 0x1p32F;
static const float MAX_SIZE = 0x1p36F, MAX_POSITION = 0x1p56F;

// The limits of shape.c, with room for the errors of `float`. The first is squared.
static const float SURE_VOLUME = 0x1p-20F, SURE_EVENNESS = 1.9e-3F;

// A child of a compound that is no flatter than this stays valid under any even transform.
static const double MIN_CHILD_VOLUME = 0x1p-16;

// A shape whose coordinates are all smaller would get a box that is mostly padding.
static const float MIN_MAGNITUDE = 0x1p-100F;

typedef struct shape_lanes {
    f8 rows[3][4];
    f8 squares[3];   // Of the scale along each of the shape's axes.
    f8 half_size[3]; // No numbers for a packed hull or mesh.
    f8 radius;
    i8 kind;
} shape_lanes;

// The bounds of hulls and meshes before their transforms, and zeros in the other lanes.
typedef struct local_lanes {
    f8 center[3], half_size[3];
    f8 reach; // From the origin; infinite if it is not known.
} local_lanes;

VCNI_ALWAYS_INLINE f8 sum_of(f8 a, f8 b, f8 c) {
    return f8_add(f8_add(a, b), c);
}

VCNI_ALWAYS_INLINE f8 dot_of(const f8 a[3], const f8 b[3]) {
    return sum_of(f8_mul(a[0], b[0]), f8_mul(a[1], b[1]), f8_mul(a[2], b[2]));
}

// NaN if any is, unlike the greatest of them.
VCNI_ALWAYS_INLINE f8 size_of(f8 a, f8 b, f8 c) {
    return sum_of(f8_abs(a), f8_abs(b), f8_abs(c));
}

VCNI_ALWAYS_INLINE f8 dot_of_columns(const shape_lanes *shapes, int i, int j) {
    const f8(*rows)[4] = shapes->rows;
    return sum_of(f8_mul(rows[0][i], rows[0][j]), f8_mul(rows[1][i], rows[1][j]),
                  f8_mul(rows[2][i], rows[2][j]));
}

VCNI_ALWAYS_INLINE m8 are_of_kind(const shape_lanes *shapes, vcn_shape_kind kind) {
    return i8_equal(shapes->kind, i8_set(kind));
}

VCNI_ALWAYS_INLINE m8 are_among(const shape_lanes *shapes, vcn_shape_kind first, vcn_shape_kind last) {
    return m8_and(i8_less(i8_set((uint32_t)first - 1), shapes->kind),
                  i8_less(shapes->kind, i8_set(last + 1)));
}

// Boxes, and the kinds that fill most of one.
VCNI_ALWAYS_INLINE m8 fill_boxes(const shape_lanes *shapes) {
    return m8_or(are_of_kind(shapes, VCN_SHAPE_BOX), are_among(shapes, VCN_SHAPE_CYLINDER, VCN_SHAPE_CONE));
}

VCNI_ALWAYS_INLINE m8 have_addresses(const shape_lanes *shapes) {
    return m8_or(are_among(shapes, VCN_SHAPE_HULL, VCN_SHAPE_MESH), are_of_kind(shapes, VCN_SHAPE_COMPOUND));
}

VCNI_ALWAYS_INLINE void load_floats(const void *const items[8], size_t offset, f8 columns[6]) {
    const float *rows[8];
    for (int lane = 0; lane < 8; lane++)
        rows[lane] = (const float *)((const char *)items[lane] + offset);
    f8_load_columns(rows, columns);
}

VCNI_ALWAYS_INLINE void load_transforms(const void *const items[8], size_t offset, shape_lanes *shapes) {
    f8 columns[12];
    load_floats(items, offset, columns);
    load_floats(items, offset + 6 * sizeof(float), columns + 6);
    for (int i = 0; i < 12; i++)
        shapes->rows[i / 4][i % 4] = columns[i];
    for (int axis = 0; axis < 3; axis++)
        shapes->squares[axis] = dot_of_columns(shapes, axis, axis);
}

VCNI_ALWAYS_INLINE void load_packed_sizes(const void *const packed[8], shape_lanes *shapes) {
    f8 columns[6];
    load_floats(packed, offsetof(vcni_packed_shape, half_size), columns);
    shapes->radius = columns[3];
    shapes->kind = i8_bits(columns[4]);
    for (int axis = 0; axis < 3; axis++)
        shapes->half_size[axis] = f8_select(have_addresses(shapes), f8_set(0), columns[axis]);
}

// Spare lanes repeat the first.
VCNI_ALWAYS_INLINE void point_at_items(const void *items, size_t size, size_t count, const void *lanes[8]) {
    for (size_t lane = 0; lane < 8; lane++)
        lanes[lane] = (const char *)items + (lane < count ? lane * size : 0);
}

VCNI_ALWAYS_INLINE void copy_pointers(const void *const *items, size_t count, const void *lanes[8]) {
    for (size_t lane = 0; lane < 8; lane++)
        lanes[lane] = items[lane < count ? lane : 0];
}

static const vcn_box NO_BOUNDS = {{0}, {0}};

static inline const vcn_box *bounds_at(vcn_shape_kind kind, const void *address) {
    if (kind == VCN_SHAPE_HULL)
        return &((const vcn_hull *)address)->bounds;
    if (kind == VCN_SHAPE_COMPOUND)
        return &((const vcn_compound *)address)->tree->tree.bounds;
    const vcn_mesh *mesh = address;
    return mesh->triangle_count ? &mesh->tree.bounds : &NO_BOUNDS;
}

VCNI_ALWAYS_INLINE void load_local_bounds(const void *const packed[8], unsigned lanes, local_lanes *local) {
    const void *boxes[8];
    float reaches[8];
    for (int lane = 0; lane < 8; lane++) {
        boxes[lane] = &NO_BOUNDS;
        reaches[lane] = INFINITY;
    }
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        const vcni_packed_shape *shape = packed[lane];
        boxes[lane] = bounds_at(shape->kind, vcni_packed_address(shape));
        if (shape->kind == VCN_SHAPE_HULL)
            reaches[lane] = vcni_packed_hull(shape)->polytope.reach;
    }
    f8 sides[6];
    load_floats(boxes, 0, sides);
    for (int axis = 0; axis < 3; axis++) {
        local->center[axis] = f8_mul(f8_add(sides[axis + 3], sides[axis]), f8_set(0.5F));
        local->half_size[axis] = f8_mul(f8_sub(sides[axis + 3], sides[axis]), f8_set(0.5F));
    }
    local->reach = f8_load(reaches);
}

// Leaves out the size of a hull or mesh.
VCNI_ALWAYS_INLINE m8 are_ordinary(const shape_lanes *shapes) {
    const f8 *squares = shapes->squares;
    const f8 *half = shapes->half_size;
    f8 least = f8_min(f8_min(squares[0], squares[1]), squares[2]);
    m8 scaled = m8_and(f8_at_most(f8_set(MIN_SQUARED_SCALE), least),
                       f8_at_most(sum_of(squares[0], squares[1], squares[2]), f8_set(MAX_SQUARED_SCALE)));
    f8 position = size_of(shapes->rows[0][3], shapes->rows[1][3], shapes->rows[2][3]);
    f8 size = f8_add(size_of(half[0], half[1], half[2]), shapes->radius);
    m8 is_common = m8_or(are_among(shapes, VCN_SHAPE_BALL, VCN_SHAPE_CONE), have_addresses(shapes));
    return m8_and(m8_and(scaled, is_common),
                  m8_and(f8_at_most(position, f8_set(MAX_POSITION)), f8_at_most(size, f8_set(MAX_SIZE))));
}

// For ordinary shapes. An even transform is never flat, so the volume is seldom needed.
VCNI_ALWAYS_INLINE m8 have_sure_transforms(const shape_lanes *shapes) {
    const f8 *squares = shapes->squares;
    f8 least = f8_min(f8_min(squares[0], squares[1]), squares[2]);
    f8 unevenness = f8_sub(f8_max(f8_max(squares[0], squares[1]), squares[2]), least);
    for (int axis = 0; axis < 3; axis++)
        unevenness = f8_max(unevenness, f8_abs(dot_of_columns(shapes, axis, (axis + 1) % 3)));
    m8 even = f8_at_most(unevenness, f8_mul(least, f8_set(SURE_EVENNESS)));
    if (m8_bits(even) == 0xff)
        return even;
    const f8(*rows)[4] = shapes->rows;
    f8 cross[3];
    for (int i = 0; i < 3; i++)
        cross[i] = f8_sub(f8_mul(rows[1][(i + 1) % 3], rows[2][(i + 2) % 3]),
                          f8_mul(rows[1][(i + 2) % 3], rows[2][(i + 1) % 3]));
    f8 volume = dot_of(rows[0], cross);
    f8 span = f8_mul(f8_mul(squares[0], squares[1]), f8_mul(squares[2], f8_set(SURE_VOLUME)));
    f8 radius =
        f8_select(are_of_kind(shapes, VCN_SHAPE_COMPOUND), f8_set(1), shapes->radius); // A child's, maybe.
    return m8_or(even, m8_and(f8_less(span, f8_mul(volume, volume)), f8_at_most(radius, f8_set(0))));
}

static inline bool is_of_ordinary_size(vcn_shape_kind kind, const void *address) {
    if (kind == VCN_SHAPE_HULL)
        return ((const vcn_hull *)address)->polytope.reach <= MAX_SIZE;
    if (kind == VCN_SHAPE_COMPOUND) {
        const vcn_compound *compound = address;
        return compound->magnitude <= MAX_SIZE && compound->least_volume >= MIN_CHILD_VOLUME &&
               compound->least_scale >= 1 / MAX_SIZE && compound->most_scale <= MAX_SIZE;
    }
    const vcn_box *bounds = bounds_at(kind, address);
    bool is_ordinary = true;
    for (int axis = 0; axis < 3; axis++)
        is_ordinary &= (-bounds->min[axis] <= MAX_SIZE) & (bounds->max[axis] <= MAX_SIZE);
    return is_ordinary;
}

static bool passes_check(const vcn_shape *shape) {
    const char *fault;
    return vcni_shape_check(shape, &fault) == VCN_OK;
}

static inline bool has_sure_address(const vcn_shape *shape) {
    if (shape->kind == VCN_SHAPE_HULL)
        return shape->hull && is_of_ordinary_size(VCN_SHAPE_HULL, shape->hull);
    if (shape->kind == VCN_SHAPE_COMPOUND)
        return shape->compound && shape->radius == 0 && !shape->reserved[0] &&
               is_of_ordinary_size(VCN_SHAPE_COMPOUND, shape->compound);
    return shape->kind == VCN_SHAPE_MESH && shape->mesh && shape->radius == 0 &&
           is_of_ordinary_size(VCN_SHAPE_MESH, shape->mesh);
}

VCNI_ALWAYS_INLINE bool check_and_pack_eight(const vcn_shape *shapes, size_t count,
                                             vcni_packed_shape *packed) {
    const void *items[8];
    point_at_items(shapes, sizeof *shapes, count, items);
    shape_lanes lanes;
    f8 front[6];
    load_transforms(items, offsetof(vcn_shape, transform), &lanes);
    load_floats(items, 0, front);
    lanes.kind = i8_bits(front[0]);
    lanes.radius = front[1];
    for (int axis = 0; axis < 3; axis++)
        lanes.half_size[axis] = front[2 + axis];
    f8 least_half = f8_min(f8_min(front[2], front[3]), front[4]);
    f8 least_size = f8_min(f8_select(fill_boxes(&lanes), least_half, f8_set(0)), front[1]);
    m8 signs = f8_at_most(f8_set(0), least_size);
    unsigned sure = m8_bits(m8_and(m8_and(are_ordinary(&lanes), signs), have_sure_transforms(&lanes)));

    // A compound has its address in the word that the others leave unused.
    unsigned sure_compounds = sure & m8_bits(are_of_kind(&lanes, VCN_SHAPE_COMPOUND));
    for (size_t i = 0; i < count; i++)
        sure &= ~((unsigned)((shapes[i].unused | shapes[i].reserved[0]) != 0) << i);
    sure |= sure_compounds;
    for (size_t i = 0; packed && i < count; i++) {
        packed[i].transform = shapes[i].transform;
        memcpy(packed[i].half_size, shapes[i].half_size, sizeof packed->half_size);
        packed[i].radius = shapes[i].radius;
        packed[i].kind = shapes[i].kind;
        packed[i].flags = 0;
    }
    for (unsigned rest = (~sure | m8_bits(have_addresses(&lanes))) & first_lanes(count); rest;
         rest &= rest - 1) {
        unsigned lane = vcni_lowest_bit(rest);
        if (!((sure >> lane & 1) && has_sure_address(&shapes[lane])) && !passes_check(&shapes[lane]))
            return false;
        if (packed)
            packed[lane] = vcni_pack_shape(&shapes[lane]);
    }
    return true;
}

// The loops treat whole vectors apart, for which the compiler drops all tests of the count.
static bool check_and_pack(const vcn_shape *shapes, size_t count, vcni_packed_shape *packed) {
    size_t done = 0;
    for (; done + 8 <= count; done += 8)
        if (!check_and_pack_eight(shapes + done, 8, packed ? packed + done : NULL))
            return false;
    for (; done < count; done++) {
        if (!passes_check(&shapes[done]))
            return false;
        if (packed)
            packed[done] = vcni_pack_shape(&shapes[done]);
    }
    return true;
}

static bool passes_check_at(const vcni_packed_shape *packed, const vcn_transform *transform) {
    vcn_shape shape = vcni_unpack_shape(packed);
    shape.transform = *transform;
    return passes_check(&shape);
}

VCNI_ALWAYS_INLINE bool check_eight_moves(const void *const shapes[8], const vcn_transform *transforms) {
    const void *items[8];
    point_at_items(transforms, sizeof *transforms, 8, items);
    shape_lanes lanes;
    load_transforms(items, 0, &lanes);
    load_packed_sizes(shapes, &lanes);
    unsigned sure = m8_bits(m8_and(are_ordinary(&lanes), have_sure_transforms(&lanes)));
    for (unsigned rest = (~sure & 0xff) | m8_bits(have_addresses(&lanes)); rest; rest &= rest - 1) {
        unsigned lane = vcni_lowest_bit(rest);
        const vcni_packed_shape *shape = shapes[lane];
        if (!((sure >> lane & 1) && is_of_ordinary_size(shape->kind, vcni_packed_address(shape))) &&
            !passes_check_at(shape, &transforms[lane]))
            return false;
    }
    return true;
}

static bool check_moves(const void *const *shapes, const vcn_transform *transforms, size_t count) {
    size_t done = 0;
    for (; done + 8 <= count; done += 8)
        if (!check_eight_moves(shapes + done, transforms + done))
            return false;
    for (; done < count; done++)
        if (!passes_check_at(shapes[done], &transforms[done]))
            return false;
    return true;
}

// Each shape of a pair takes half the margin, and enough more to cover the rounding of distance and box.
static float share_of(float margin) {
    return margin * (0.5F + 0x1p-20F) + FLT_TRUE_MIN;
}

static vcn_box bound_in_double(const vcni_packed_shape *packed, float margin) {
    vcn_shape shape = vcni_unpack_shape(packed);
    vcn_box box = vcni_shape_bounds(&shape);
    for (int axis = 0; margin > 0 && axis < 3; axis++) {
        box.min[axis] -= share_of(margin) + fabsf(box.min[axis]) * 0x1p-22F;
        box.max[axis] += share_of(margin) + fabsf(box.max[axis]) * 0x1p-22F;
    }
    return box;
}

// How far the shapes reach down and up from their origins on one axis, without their radii, and a bound on
// the terms that went into that.
typedef struct axis_reach {
    f8 down, up, magnitude;
} axis_reach;

VCNI_ALWAYS_INLINE axis_reach reach_of_primitives(const shape_lanes *shapes, const f8 row[3]) {
    f8 terms[3];
    for (int i = 0; i < 3; i++)
        terms[i] = f8_mul(row[i], shapes->half_size[i]);
    f8 magnitude = size_of(terms[0], terms[1], terms[2]);
    f8 reach = f8_select(are_of_kind(shapes, VCN_SHAPE_CAPSULE), f8_abs(sum_of(terms[0], terms[1], terms[2])),
                         f8_select(fill_boxes(shapes), magnitude, f8_set(0)));
    m8 is_curved = are_among(shapes, VCN_SHAPE_CYLINDER, VCN_SHAPE_CONE);
    if (m8_bits(is_curved)) {
        // The last term makes up for squares that underflow.
        f8 disc =
            f8_sqrt(sum_of(f8_mul(terms[0], terms[0]), f8_mul(terms[2], terms[2]), f8_set(MIN_MAGNITUDE)));
        reach = f8_select(is_curved, f8_min(f8_add(f8_abs(terms[1]), disc), magnitude), reach);
    }
    return (axis_reach){reach, reach, magnitude};
}

// The turned box of a round hull is up to 1.7 times as wide as the hull, and its bounding ball cuts that off.
// Adds nothing in the other lanes.
VCNI_ALWAYS_INLINE void add_local_reach(const local_lanes *local, const f8 row[3], axis_reach *reach) {
    f8 sizes[3], offsets[3];
    for (int i = 0; i < 3; i++) {
        sizes[i] = f8_abs(row[i]);
        offsets[i] = f8_mul(row[i], local->center[i]);
    }
    f8 extent = dot_of(sizes, local->half_size);
    f8 offset = sum_of(offsets[0], offsets[1], offsets[2]);
    f8 length = f8_sqrt(f8_add(dot_of(row, row), f8_set(MIN_MAGNITUDE)));
    f8 ball = f8_mul(length, local->reach);
    reach->down = f8_add(reach->down, f8_min(f8_sub(extent, offset), ball));
    reach->up = f8_add(reach->up, f8_min(f8_add(extent, offset), ball));
    reach->magnitude = sum_of(reach->magnitude, extent, size_of(offsets[0], offsets[1], offsets[2]));
}

// Returns the lanes in which `sides` is valid. Fewer than a dozen roundings go into a reach, and two into a
// side, which the padding covers with room to spare.
VCNI_ALWAYS_INLINE unsigned bound_eight(const void *const packed[8], float margin, float sides[6][8]) {
    shape_lanes shapes;
    load_transforms(packed, 0, &shapes);
    load_packed_sizes(packed, &shapes);
    const f8 *squares = shapes.squares;
    f8 middle = f8_max(f8_min(squares[0], squares[1]), f8_min(f8_max(squares[0], squares[1]), squares[2]));
    f8 radius = f8_add(f8_mul(shapes.radius, f8_sqrt(middle)), f8_set(share_of(margin)));
    axis_reach reaches[3];
    for (int axis = 0; axis < 3; axis++)
        reaches[axis] = reach_of_primitives(&shapes, shapes.rows[axis]);
    unsigned addressed = m8_bits(have_addresses(&shapes));
    if (addressed) {
        local_lanes local;
        load_local_bounds(packed, addressed, &local);
        for (int axis = 0; axis < 3; axis++)
            add_local_reach(&local, shapes.rows[axis], &reaches[axis]);
    }
    f8 total = f8_set(0);
    for (int axis = 0; axis < 3; axis++) {
        f8 position = shapes.rows[axis][3];
        f8 magnitude =
            f8_add(f8_add(reaches[axis].magnitude, radius), f8_mul(f8_abs(position), f8_set(0.25F)));
        total = f8_add(total, magnitude);
        f8 padding = sum_of(f8_mul(magnitude, f8_set(0x1p-20F)), f8_set(FLT_MIN), radius);
        f8_store(sides[axis], f8_sub(position, f8_add(reaches[axis].down, padding)));
        f8_store(sides[axis + 3], f8_add(position, f8_add(reaches[axis].up, padding)));
    }
    m8 in_range = m8_and(f8_at_most(f8_set(MIN_MAGNITUDE), total), f8_at_most(total, f8_set(MAX_POSITION)));
    return m8_bits(m8_and(are_ordinary(&shapes), in_range));
}

static void bound(void *const *shapes, size_t count, float margin, vcn_box *const *boxes) {
    for (size_t first = 0; first < count; first += 8) {
        size_t lane_total = vcni_min_size(count - first, 8);
        const void *const *packed = (const void *const *)shapes + first;
        const void *last[8];
        if (lane_total < 8) {
            copy_pointers(packed, lane_total, last);
            packed = last;
        }
        float sides[6][8];
        unsigned valid = bound_eight(packed, margin, sides);
        for (size_t i = 0; i < lane_total; i++)
            *boxes[first + i] =
                (vcn_box){{sides[0][i], sides[1][i], sides[2][i]}, {sides[3][i], sides[4][i], sides[5][i]}};
        for (unsigned rest = ~valid & first_lanes(lane_total); rest; rest &= rest - 1)
            *boxes[first + vcni_lowest_bit(rest)] = bound_in_double(packed[vcni_lowest_bit(rest)], margin);
    }
}

const vcni_shape_kernels VCNI_KERNEL(shape_kernels) = {check_and_pack, check_moves, bound};
