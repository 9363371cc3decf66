// A neighbour list: which particles lie within a cutoff of each other, in a cell that may wrap around.
//
// A pair is (a, b, shift): particle a, and the image of b that lies `shift` cell vectors away. Particles go
// by their index. With the cell's vectors A, B and C, and each step rounded to `double`:
//
//     vector   = (position[b] - position[a]) + ((shift[0] * A + shift[1] * B) + shift[2] * C)
//     distance = sqrt((vector[0] * vector[0] + vector[1] * vector[1]) + vector[2] * vector[2])
//     a pair if  distance <= ((radius[a] + radius[b]) + cutoff) + skin
//
// Results are the same with any threads and instruction set. Any number of threads may use a
// `const vcn_neighbor_list *` at once; a call that takes a `vcn_neighbor_list *` needs the list alone.
#ifndef VICINAL_PARTICLES_H
#define VICINAL_PARTICLES_H

#include <vicinal/base.h>
#include <vicinal/tasks.h>

/// The most particles in one set.
#define VCN_PARTICLES_MAX_COUNT 2000000000

/// The largest magnitude of a coordinate, a radius, the cutoff and the skin.
#define VCN_PARTICLES_MAX_LENGTH 1e100

/// The most images of the cell that the cutoff may reach into.
#define VCN_PARTICLES_MAX_IMAGES 1000000

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_neighbor_list vcn_neighbor_list;

typedef struct vcn_neighbor_list_options {
    double cutoff; ///< With radii, the widest gap between two surfaces; 0 then finds the balls that touch.

    /// Pairs are listed up to this far beyond the cutoff, and an update keeps the list for as long as it is
    /// sure to hold every pair within the cutoff. With 0, every update rebuilds.
    double skin;

    unsigned dimensions; ///< 2 or 3, the coordinates in a position. 0 means 3.

    /// Lists each pair in the rows of both its particles. A half list has it once: with a < b, or with a == b
    /// and a shift whose first non-zero number is positive.
    bool is_full;

    /// Faster, for force loops: a row is in no stated order, and a half list has a pair in either's row.
    bool is_unsorted;

    /// The rows hold exactly the pairs now within the cutoff. The skin then only saves time.
    bool is_exact;

    /// Finds the pairs that began and ended. Implies `is_exact`, and cannot go with `is_unsorted`.
    bool has_events;

    /// An update fails with VCN_ERROR_LIMIT if the rows would hold more, those in the skin included. 0 means
    /// 1,000 million. It may be above 2^32.
    size_t max_pairs;

    vcn_simd simd;                  ///< The best instruction set allowed.
    const vcn_tasks *tasks;         ///< NULL: the calling thread does all the work.
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[8];
} vcn_neighbor_list_options;

/// A set of particles in the caller's arrays. Give `positions` or `float_positions`, and at most one array of
/// radii. Positions may lie outside the cell, wrapped or not.
typedef struct vcn_particles {
    size_t count;
    const double *positions;
    const float *float_positions;
    size_t stride;       ///< In bytes; 0 means packed. So does `radius_stride`.
    const double *radii; ///< Not negative. Without radii, all are 0.
    const float *float_radii;
    size_t radius_stride;
    uint64_t reserved[4];
} vcn_particles;

/// The box that repeats, with any tilt and handedness. Only the vectors of periodic axes are read, and they
/// must be independent. In 2D, the third axis is not periodic and no z is read.
typedef struct vcn_cell {
    double vectors[3][3]; ///< A, B and C, one in each row.
    double origin[3];     ///< The corner where they start. It changes no pair, but helps a skin to last.
    bool is_periodic[3];
    uint64_t reserved[2];
} vcn_cell;

/// Compressed rows: the neighbours of a are `neighbors[offsets[a]]` up to, but not including,
/// `neighbors[offsets[a + 1]]`. They are sorted by index, then by shift. One comes several times if several
/// of its images are near.
typedef struct vcn_neighbor_rows {
    const size_t *offsets; ///< `row_count + 1` of them, from 0 to `pair_count`.
    const uint32_t *neighbors;
    size_t row_count, pair_count;
    size_t longest_row; ///< The most neighbours in one row.
} vcn_neighbor_rows;

/// Two particles: a <= b within one set; between two sets, a is of the first and b of the second.
typedef struct vcn_particle_pair {
    uint32_t a, b;
} vcn_particle_pair;

/// Sorted by a, then b.
typedef struct vcn_particle_pairs {
    const vcn_particle_pair *items;
    size_t count;
} vcn_particle_pairs;

VCN_API vcn_status vcn_neighbor_list_create(const vcn_neighbor_list_options *options,
                                            vcn_neighbor_list **list, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_neighbor_list_destroy(vcn_neighbor_list *list);

/// Brings the list up to date with the particles, which it copies. `cell` is NULL for open space. The count,
/// the radii and the cell may all differ from the last call's. If it fails, the last list stays.
VCN_API vcn_status vcn_neighbor_list_update(vcn_neighbor_list *list, const vcn_particles *particles,
                                            const vcn_cell *cell, vcn_error *error);

/// The same between two sets: a row for each of `particles`, with all its neighbours among `others`.
VCN_API vcn_status vcn_neighbor_list_update_between(vcn_neighbor_list *list, const vcn_particles *particles,
                                                    const vcn_particles *others, const vcn_cell *cell,
                                                    vcn_error *error);

/// Empties the list and keeps its memory. The next update rebuilds, and all its pairs begin.
VCN_API void vcn_neighbor_list_clear(vcn_neighbor_list *list);

// The calls below tell of the last update that succeeded. Their arrays stay valid until the next that does.

/// Whether it searched anew. If not, and without `is_exact`, the rows are as they were.
VCN_API bool vcn_neighbor_list_was_rebuilt(const vcn_neighbor_list *list);

VCN_API vcn_neighbor_rows vcn_neighbor_list_rows(const vcn_neighbor_list *list);

/// Writes the shift, the vector and the distance of each pair in `row_count` rows from `first_row` on, in the
/// order of `neighbors`, for the positions and the cell of the last update. Any of the three may be NULL. A
/// shift and a vector are three numbers, in 2D too. If the rows hold more than `capacity` pairs, the status
/// is VCN_ERROR_BUFFER. Allocates nothing, so a force loop can read a row at a time.
VCN_API vcn_status vcn_neighbor_list_read(const vcn_neighbor_list *list, size_t first_row, size_t row_count,
                                          int32_t *shifts, double *vectors, double *distances,
                                          size_t capacity);

/// With `has_events`: the particles that are now within the cutoff through some image and were through none,
/// and the reverse. Each two come once, in a full list too. Wrapping a particle into the cell gives no event.
VCN_API vcn_particle_pairs vcn_neighbor_list_began(const vcn_neighbor_list *list);
VCN_API vcn_particle_pairs vcn_neighbor_list_ended(const vcn_neighbor_list *list);

/// The index of each row's particle, once, in an order that kept near ones together at the last rebuild.
/// Storing particle `order[i]` at `i` makes updates and force loops faster.
VCN_API const uint32_t *vcn_neighbor_list_order(const vcn_neighbor_list *list);

/// The bytes that the list holds.
VCN_API size_t vcn_neighbor_list_memory(const vcn_neighbor_list *list);

#ifdef __cplusplus
}
#endif

#endif
