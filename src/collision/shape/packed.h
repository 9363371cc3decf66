// A shape without the fields that its kind does not use, as scenes hold it and kernels load it.
#ifndef VICINAL_COLLISION_SHAPE_PACKED_H
#define VICINAL_COLLISION_SHAPE_PACKED_H

#include "collision/shape/kind.h"

// The first sixteen floats are two vectors.
typedef struct vcni_packed_shape {
    _Alignas(8) vcn_transform transform; // So its size suits a payload with 32-bit pointers too.
    float half_size[3];                  // Or the bytes of its address, and then zeros.
    float radius;
    vcn_shape_kind kind;
    uint32_t flags; // Its owner's.
} vcni_packed_shape;

// The flags of a shape in a scene.
enum { VCNI_SHAPE_IS_SENSOR = 1 };

static inline const void *vcni_packed_address(const vcni_packed_shape *packed) {
    const void *address;
    memcpy(&address, packed->half_size, sizeof address);
    return address;
}

static inline const vcn_hull *vcni_packed_hull(const vcni_packed_shape *packed) {
    return vcni_packed_address(packed);
}

static inline const vcn_mesh *vcni_packed_mesh(const vcni_packed_shape *packed) {
    return vcni_packed_address(packed);
}

// Bit for bit.
static inline bool vcni_are_same_shape(const vcni_packed_shape *a, const vcni_packed_shape *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

static inline vcni_packed_shape vcni_pack_shape(const vcn_shape *shape) {
    vcni_packed_shape packed = {.transform = shape->transform, .radius = shape->radius, .kind = shape->kind};
    if (vcni_has_address(shape->kind)) {
        const void *address = vcni_shape_address(shape);
        memcpy(packed.half_size, &address, sizeof address);
    } else {
        memcpy(packed.half_size, shape->half_size, sizeof packed.half_size);
    }
    return packed;
}

static inline vcn_shape vcni_unpack_shape(const vcni_packed_shape *packed) {
    vcn_shape shape = {.kind = packed->kind, .radius = packed->radius, .transform = packed->transform};
    if (vcni_has_address(shape.kind))
        vcni_set_shape_address(&shape, vcni_packed_address(packed));
    else
        memcpy(shape.half_size, packed->half_size, sizeof shape.half_size);
    return shape;
}

#endif
