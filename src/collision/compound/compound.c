// Creates a compound, with those within it flattened, and checks one in its place.
#include "collision/compound/compound.h"

#include "base/float_guard.h"
#include "collision/shape/shape.h"

// A radius takes the middle one of three scales that may differ by a thousandth, in a child and again in its
// compound. This share of it covers the difference.
static const double RADIUS_SLACK = 0x1p-8;

// So few children are all tested anyway, and splits at the median put them in the fewest leaves.
enum { FEW_CHILDREN = 32 };

// Well within what a shape's check and `float` allow.
static const double SURE_VOLUME = 0x1p-18, MIN_SURE_SCALE = 0x1p-100, MAX_SURE_SCALE = 0x1p100;

static vcn_box bounds_of_compound(const vcn_shape *shape) {
    return shape->compound->tree->tree.bounds;
}

static size_t children_of_compound(const void *compound) {
    return ((const vcn_compound *)compound)->child_count;
}

// Two valid transforms may combine into one that is flat or out of range. Mostly a bound rules that out.
static bool are_children_surely_valid(const vcn_shape *shape) {
    const vcn_compound *compound = shape->compound;
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec row = vcni_transform_row(&shape->transform, axis);
        squares += vcni_dot(row, row);
    }
    double most = sqrt(squares), least = fabs(vcni_transform_determinant(&shape->transform)) / squares;
    return least * compound->least_volume > SURE_VOLUME * most &&
           least * compound->least_scale > MIN_SURE_SCALE && most * compound->most_scale < MAX_SURE_SCALE;
}

static const char *fault_of_compound(const vcn_shape *shape) {
    if (shape->compound->has_radius && vcni_transform_fault(&shape->transform, true))
        return "is a compound with a rounded child, and has a transform that scales it unevenly";
    if (are_children_surely_valid(shape))
        return NULL;
    for (uint32_t child = 0; child < shape->compound->child_count; child++) {
        vcni_packed_shape placed = vcni_place_child(shape->compound, child, &shape->transform);
        if (vcni_transform_fault(&placed.transform, false))
            return "is a compound, and has a transform that flattens a child or makes it infinite";
    }
    return NULL;
}

const vcni_kind_functions vcni_compound_functions = {
    .fault = fault_of_compound, .local_bounds = bounds_of_compound, .part_count = children_of_compound};

static vcni_sleeve sleeve_of(const vcn_shape *shape, const vcn_box *local, double radius) {
    const vcn_transform *transform = &shape->transform;
    vcni_vec low = vcni_vec_of(local->min), high = vcni_vec_of(local->max);
    vcni_vec center = vcni_times(vcni_add(low, high), 0.5), half = vcni_times(vcni_sub(high, low), 0.5);
    // A round hull is much smaller than its box.
    double ball = shape->hull ? shape->hull->polytope.reach * vcni_greatest_stretch(transform) : INFINITY;
    if (ball * ball * ball < 2 * half.x * half.y * half.z * fabs(vcni_transform_determinant(transform))) {
        center = half = (vcni_vec){0, 0, 0};
        radius += ball;
    }
    vcni_sleeve sleeve = {.radius = (float)radius};
    vcni_vec_store(sleeve.center, vcni_transform_point(transform, center));
    if (shape->kind == VCN_SHAPE_CAPSULE) {
        vcni_vec_store(sleeve.half_edges[0],
                       vcni_transform_direction(transform, vcni_vec_of(shape->half_size)));
        return sleeve;
    }
    const double lengths[3] = {half.x, half.y, half.z};
    for (int axis = 0; axis < 3; axis++)
        vcni_vec_store(sleeve.half_edges[axis],
                       vcni_times(vcni_transform_column(transform, axis), lengths[axis]));
    return sleeve;
}

double vcni_bound_child(vcni_child *child) {
    vcn_shape shape = vcni_unpack_shape(&child->shape);
    vcn_box local = vcni_shape_local_bounds(&shape);
    vcni_vec extent = {vcni_max(-local.min[0], local.max[0]), vcni_max(-local.min[1], local.max[1]),
                       vcni_max(-local.min[2], local.max[2])};
    double radius = vcni_shape_radius(&shape), most = 4 * FLT_TRUE_MIN;
    child->box = vcni_shape_bounds(&shape);
    child->sleeve = sleeve_of(&shape, &local, radius * (1 + RADIUS_SLACK));
    for (int axis = 0; axis < 3; axis++) {
        double magnitude = vcni_dot(vcni_abs(vcni_transform_row(&shape.transform, axis)), extent) +
                           fabsf(shape.transform.rows[axis][3]) + radius;
        double slack = 0x1p-22 * magnitude + RADIUS_SLACK * radius;
        child->box.min[axis] = (float)(child->box.min[axis] - slack);
        child->box.max[axis] = (float)(child->box.max[axis] + slack);
        most = vcni_greater(magnitude, most);
    }
    return most;
}

static void measure_child(vcn_compound *compound, vcni_child *child) {
    compound->magnitude = vcni_greater(vcni_bound_child(child), compound->magnitude);
    double volume = fabs(vcni_transform_determinant(&child->shape.transform));
    for (int axis = 0; axis < 3; axis++) {
        double scale = vcni_length(vcni_transform_column(&child->shape.transform, axis));
        volume /= scale;
        compound->least_scale = vcni_lesser(scale, compound->least_scale);
        compound->most_scale = vcni_greater(scale, compound->most_scale);
    }
    compound->least_volume = vcni_lesser(volume, compound->least_volume);
}

static void measure_children(vcn_compound *compound) {
    compound->magnitude = compound->most_scale = 0;
    compound->least_scale = compound->least_volume = INFINITY;
    vcn_box bounds = VCNI_EMPTY_BOX;
    for (size_t i = 0; i < compound->child_count; i++) {
        measure_child(compound, &compound->children[i]);
        vcni_box_include(&bounds, &compound->children[i].box);
    }
    vcni_polytope *envelope = &compound->envelope;
    for (int axis = 0; axis < 3; axis++) {
        double center = envelope->center[axis] = vcni_box_center(&bounds, axis);
        envelope->half_size[axis] =
            (float)(vcni_greater(bounds.max[axis] - center, center - bounds.min[axis]) * (1 + 0x1p-22));
    }
    envelope->reach = (float)(2 * compound->magnitude);
}

static uint64_t parts_of(const vcn_shape *shape) {
    if (vcni_is_compound(shape->kind))
        return shape->compound->part_count;
    return vcni_is_convex(shape->kind)
               ? 1
               : vcni_kinds[shape->kind].functions->part_count(vcni_shape_address(shape));
}

static size_t children_of(const vcn_shape *shape) {
    return vcni_is_compound(shape->kind) ? shape->compound->child_count : 1;
}

static vcn_shape child_of(const vcn_shape *shape, uint32_t child) {
    return vcni_is_compound(shape->kind) ? vcni_child_shape(shape, child) : *shape;
}

// Checks the shapes, and sets the counts and the depth.
static vcn_status count_children(const vcn_shape *shapes, size_t count, vcn_compound *compound,
                                 vcn_error *error) {
    uint64_t part_count = 0;
    compound->depth = 1;
    for (size_t i = 0; i < count; i++) {
        const vcn_shape *shape = &shapes[i];
        const char *fault;
        vcn_status status = vcni_shape_check(shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Shape %zu %s.", i, fault);
        if (vcni_form_of(shape->kind) == VCNI_FORM_HALF_SPACE)
            return vcni_fail(error, VCN_ERROR_ARGUMENT, i,
                             "Shape %zu is a plane, which has no bounds and cannot be a child.", i);
        unsigned depth = vcni_is_compound(shape->kind) ? shape->compound->depth + 1 : 1;
        if (depth > VCN_COMPOUND_MAX_DEPTH)
            return vcni_fail(error, VCN_ERROR_LIMIT, i,
                             "Shape %zu nests compounds deeper than VCN_COMPOUND_MAX_DEPTH, %d.", i,
                             VCN_COMPOUND_MAX_DEPTH);
        compound->depth = depth > compound->depth ? depth : compound->depth;
        compound->child_count += children_of(shape);
        if (compound->child_count > VCN_COMPOUND_MAX_CHILDREN)
            return vcni_fail(error, VCN_ERROR_LIMIT, i,
                             "Shape %zu makes more children than VCN_COMPOUND_MAX_CHILDREN, %d.", i,
                             VCN_COMPOUND_MAX_CHILDREN);
        part_count += parts_of(shape);
        if (part_count >= VCN_NO_ID)
            return vcni_fail(error, VCN_ERROR_LIMIT, i,
                             "Shape %zu makes more parts than 32 bits can number; each triangle is one.", i);
    }
    return VCN_OK;
}

// The children of a compound are checked again, since the unevenness of two transforms adds up.
static vcn_status copy_children(const vcn_shape *shapes, size_t count, vcn_compound *compound,
                                vcn_error *error) {
    vcni_child *next = compound->children;
    compound->is_all_convex = true;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < children_of(&shapes[i]); k++) {
            vcn_shape shape = child_of(&shapes[i], k);
            const char *fault;
            if (vcni_is_compound(shapes[i].kind) && vcni_shape_check(&shape, &fault) != VCN_OK)
                return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Child %lu of shape %zu %s.", (unsigned long)k,
                                 i, fault);
            *next++ = (vcni_child){
                .shape = vcni_pack_shape(&shape), .first_part = compound->part_count, .source = (uint32_t)i};
            compound->part_count += (uint32_t)parts_of(&shape);
            compound->has_radius |= shape.radius > 0;
            compound->is_all_convex &= vcni_is_convex(shape.kind);
        }
    }
    return VCN_OK;
}

static vcn_status fill(const vcn_shape *shapes, size_t count, const vcn_allocator *allocator,
                       vcn_compound *compound, vcn_error *error) {
    if (!VCNI_ALLOCATE(&compound->memory, &compound->children, compound->child_count))
        return vcni_fail_memory(error);
    vcn_status status = copy_children(shapes, count, compound, error);
    if (status != VCN_OK)
        return status;
    measure_children(compound);
    vcn_builder builder = compound->child_count <= FEW_CHILDREN ? VCN_BUILDER_MEDIAN : VCN_BUILDER_SAH;
    return vcn_bvh_create(
        &compound->children->box, sizeof(vcni_child), compound->child_count,
        &(vcn_bvh_options){.builder = builder, .simd = VCN_SIMD_SCALAR, .allocator = allocator},
        &compound->tree, error);
}

vcn_status vcn_compound_create(const vcn_shape *shapes, size_t count, const vcn_compound_options *options,
                               vcn_compound **compound, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_compound_create(shapes, count, options, compound, error));
    if (!compound)
        return vcni_fail_null(error, "compound");
    *compound = NULL;
    if (count == 0)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "A compound needs at least one shape.");
    if (!shapes)
        return vcni_fail_null(error, "shapes");
    vcn_compound counted = {0};
    vcn_status status = VCNI_MEMORY_FROM_OPTIONS(&counted.memory, options, "vcn_compound_options", error);
    status = status == VCN_OK ? count_children(shapes, count, &counted, error) : status;
    if (status != VCN_OK)
        return status;
    vcn_compound *created = vcni_allocate(&counted.memory, sizeof counted);
    if (!created)
        return vcni_fail_memory(error);
    *created = counted;
    status = fill(shapes, count, options ? options->allocator : NULL, created, error);
    if (status == VCN_OK)
        *compound = created;
    else
        vcn_compound_destroy(created);
    return status;
}

void vcn_compound_destroy(vcn_compound *compound) {
    if (!compound)
        return;
    vcni_memory memory = compound->memory;
    vcn_bvh_destroy(compound->tree);
    VCNI_RELEASE(&memory, compound->children, compound->child_count);
    vcni_release(&memory, compound, sizeof *compound);
}

vcn_status vcn_compound_refit(vcn_compound *compound, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_compound_refit(compound, error));
    if (!compound)
        return vcni_fail_null(error, "compound");
    for (size_t i = 0; i < compound->child_count; i++) {
        vcn_shape shape = vcni_unpack_shape(&compound->children[i].shape);
        const char *fault;
        vcn_status status = vcni_shape_check(&shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Child %zu %s.", i, fault);
    }
    measure_children(compound);
    return vcn_bvh_refit(compound->tree, &compound->children->box, sizeof(vcni_child), compound->child_count,
                         error);
}

vcn_shape vcn_shape_compound(const vcn_compound *compound, const vcn_transform *transform) {
    vcn_shape shape = vcn_shape_box(NULL, transform);
    shape.kind = VCN_SHAPE_COMPOUND;
    shape.compound = compound;
    return shape;
}

size_t vcn_compound_child_count(const vcn_compound *compound) {
    return compound ? compound->child_count : 0;
}

vcn_status vcn_compound_get_child(const vcn_compound *compound, uint32_t child,
                                  const vcn_transform *transform, vcn_shape *shape) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_compound_get_child(compound, child, transform, shape));
    if (!compound || !shape)
        return VCN_ERROR_ARGUMENT;
    if (child >= compound->child_count)
        return VCN_ERROR_ID;
    vcn_shape whole = vcn_shape_compound(compound, transform);
    *shape = vcni_child_shape(&whole, child);
    return VCN_OK;
}

uint32_t vcn_compound_child_source(const vcn_compound *compound, uint32_t child) {
    return child < vcn_compound_child_count(compound) ? compound->children[child].source : VCN_NO_ID;
}

vcn_compound_part vcn_compound_find_part(const vcn_compound *compound, uint32_t part) {
    if (!compound || part >= compound->part_count)
        return (vcn_compound_part){VCN_NO_ID, VCN_NO_ID};
    // The last child that starts no later, which passes over empty meshes.
    size_t low = 0, high = compound->child_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (compound->children[middle].first_part <= part)
            low = middle;
        else
            high = middle;
    }
    const vcni_child *child = &compound->children[low];
    return (vcn_compound_part){(uint32_t)low,
                               vcni_is_convex(child->shape.kind) ? VCN_NO_ID : part - child->first_part};
}
