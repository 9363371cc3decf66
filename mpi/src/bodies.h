// The caller's bodies, once checked, and the shapes that stand for them in arrays and messages.
#ifndef VICINAL_MPI_BODIES_H
#define VICINAL_MPI_BODIES_H

#include "frame.h"

typedef struct particle {
    double position[3], radius;
} particle;

// A shape is a `particle` or a `vcn_box`.
static inline size_t shape_size(const vcn_mpi_domain_options *options) {
    return options->kind == VCN_MPI_PARTICLES ? sizeof(particle) : sizeof(vcn_box);
}

typedef struct body_input {
    vcn_mpi_bodies given; // No stride is 0.
    bool are_particles, has_z;
    cell_frame frame;
} body_input;

// Checks every body. After a fault, `input` has none.
bool vcni_mpi_read_bodies(rank_team *team, const vcn_mpi_domain_options *options,
                          const vcn_mpi_bodies *bodies, body_input *input);

// Replaces a stride of 0, and refuses an array that is missing or whose items would overlap or be misaligned.
bool vcni_mpi_check_array(rank_team *team, const void *items, size_t count, size_t *stride, size_t item_size,
                          size_t alignment, const char *name);

bool vcni_mpi_check_payload(rank_team *team, const void *payload, size_t count, size_t item_size);

// Collective. Refuses an id that comes twice, on any ranks.
bool vcni_mpi_check_ids(rank_team *team, const body_input *input);

static inline const void *item_at(const void *items, size_t stride, size_t index) {
    return (const char *)items + index * stride;
}

static inline uint64_t id_at(const body_input *input, size_t index) {
    return *(const uint64_t *)item_at(input->given.ids, input->given.id_stride, index);
}

static inline const vcn_box *box_at(const body_input *input, size_t index) {
    return item_at(input->given.boxes, input->given.box_stride, index);
}

static inline vcn_body_options options_at(const body_input *input, size_t index) {
    return input->given.options ? input->given.options[index] : (vcn_body_options){0};
}

static inline particle particle_at(const body_input *input, size_t index) {
    const vcn_mpi_bodies *given = &input->given;
    const double *position = item_at(given->positions, given->position_stride, index);
    double radius = given->radii ? *(const double *)item_at(given->radii, given->radius_stride, index) : 0;
    return (particle){{position[0], position[1], input->has_z ? position[2] : 0}, radius};
}

static inline void copy_shape(const body_input *input, size_t index, void *shapes, size_t place) {
    if (input->are_particles)
        ((particle *)shapes)[place] = particle_at(input, index);
    else
        ((vcn_box *)shapes)[place] = *box_at(input, index);
}

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

// A body that is more than this many times the size of another never keeps their pair. So a floor's contacts
// are shared among the ranks, and its own rank needs no ghosts for it.
#define SIZE_RATIO 4

static inline double box_size(const vcn_box *box) {
    double size = 0;
    for (int c = 0; c < 3; c++)
        size = greater(size, (double)box->max[c] - box->min[c]);
    return size;
}

static inline double particle_size(double radius, double cutoff) {
    return 2 * radius + cutoff;
}

// A box of finite floats around the part of `rect` that they can reach.
vcn_box vcni_mpi_box_around(const vcn_rect *rect);

static inline vcn_rect rect_of(const vcn_box *box, double margin) {
    return (vcn_rect){{box->min[0] - margin, box->min[1] - margin, box->min[2] - margin},
                      {box->max[0] + margin, box->max[1] + margin, box->max[2] + margin}};
}

// The fat AABB: where a box may move until the next rebuild.
static inline vcn_box fat_box(const vcn_box *box, double skin) {
    vcn_rect rect = rect_of(box, skin / 2);
    return vcni_mpi_box_around(&rect);
}

static inline void enclose(vcn_rect *bounds, const vcn_rect *rect) {
    for (int c = 0; c < 3; c++) {
        bounds->min[c] = lesser(bounds->min[c], rect->min[c]);
        bounds->max[c] = greater(bounds->max[c], rect->max[c]);
    }
}

#define EMPTY_RECT ((vcn_rect){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool is_empty(const vcn_rect *rect) {
    return rect->min[0] > rect->max[0];
}

#endif
