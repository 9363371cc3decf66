// Pairs of boxes or particles that are spread over the ranks of an MPI communicator. Link vicinal::mpi.
//
// Each rank passes the bodies that it owns, and gets ghosts: copies of the nearby bodies of other ranks, and
// periodic images. The pairs of all ranks together are those of one `vcn_world`, or of one exact half
// `vcn_neighbor_list`, and each is on one rank: that of its keeper.
//
// - If one body was more than four times the size of the other at the last rebuild, the smaller is the
//   keeper. A box's size is its longest side, and a particle's its diameter plus the cutoff.
// - Otherwise it is the one with the lower id if the sum of the ids is odd, and else the one with the higher.
// - A particle keeps the pairs with its own images whose shift has a positive first non-zero number.
//
// Creating, loading, and every call that takes a domain or a field that is not `const`, are collective: all
// ranks make the call, in the same order, with one thread at a time. If it fails on one rank, it fails on all
// with the same `vcn_error`, which names the rank, and nothing changes. Only a NULL domain or field and an
// unusable communicator are refused without a word to the other ranks. A failure of MPI ends the program.
#ifndef VICINAL_MPI_H
#define VICINAL_MPI_H

#include <vicinal/index_r_tree.h>
#include <vicinal/particles.h>
#include <vicinal/world.h>

#include <mpi.h>

/// The most bodies on one rank, ghosts included, and the most ghosts, queries or hits that one rank sends.
#define VCN_MPI_MAX_BODIES 100000000

/// The most images of the cell that a particle's diameter, the cutoff and the skin together may reach into.
#define VCN_MPI_MAX_IMAGES 10000

/// The most bytes for one body in a payload or a field, and in a checkpoint's state.
#define VCN_MPI_MAX_ITEM_SIZE 1000000

/// The most fields that one domain has at a time.
#define VCN_MPI_MAX_FIELDS 16

#ifdef __cplusplus
extern "C" {
#endif

/// One rank's part of a distributed world.
typedef struct vcn_mpi_domain vcn_mpi_domain;

typedef enum vcn_mpi_kind { VCN_MPI_BOXES = 0, VCN_MPI_PARTICLES } vcn_mpi_kind;

/// The kind, the dimensions, the cutoff, the skin and `has_events` must be the same on all ranks.
typedef struct vcn_mpi_domain_options {
    vcn_mpi_kind kind;
    unsigned dimensions; ///< Of particles: 2 or 3, the coordinates in a position. 0 means 3.
    double cutoff;       ///< Of particles, as in a neighbour list.

    /// Changes the speed and not the pairs. An update is steady, and much cheaper than a rebuild, at least
    /// while every rank passes the same ids in the same order, with the same body options, and no body has
    /// moved or grown by over half of this since the last rebuild. Moving with a cell that deforms costs
    /// little.
    double skin;

    bool has_events; ///< Finds the pairs that began and ended, and sorts each row by id.

    /// A rebuild fails with VCN_ERROR_LIMIT if this rank's bodies and ghosts have more pairs among them,
    /// those in the skin included. 0 is the default of a world or a neighbour list.
    size_t max_pairs;

    vcn_simd simd;                  ///< The best instruction set allowed.
    const vcn_tasks *tasks;         ///< Shares a rebuild's search. NULL: the calling thread.
    const vcn_allocator *allocator; ///< NULL: the C library's. MPI and Zoltan do not use it.
    uint64_t reserved[8];
} vcn_mpi_domain_options;

/// The bodies that one rank owns, in the caller's arrays. Give the arrays of the domain's kind.
typedef struct vcn_mpi_bodies {
    size_t count;
    const uint64_t *ids; ///< Any values; no two the same, on this rank or across ranks.
    size_t id_stride;

    const vcn_box *boxes;
    size_t box_stride;
    const vcn_body_options *options; ///< One for each box. NULL gives all the defaults.

    const double *positions; ///< They may lie outside the cell, wrapped or not.
    size_t position_stride;
    const double *radii; ///< NULL: all are 0.
    size_t radius_stride;
    const vcn_cell *cell; ///< The same on all ranks, empty ones too. NULL is open space.

    uint64_t reserved[6];
} vcn_mpi_bodies;

/// Works on a duplicate of `communicator`, so the caller's own messages are left alone.
VCN_API vcn_status vcn_mpi_domain_create(MPI_Comm communicator, const vcn_mpi_domain_options *options,
                                         vcn_mpi_domain **domain, vcn_error *error);

/// Call it before `MPI_Finalize`. It destroys the domain's fields too. Accepts NULL.
VCN_API void vcn_mpi_domain_destroy(vcn_mpi_domain *domain);

/// Finds the ghosts, the pairs and the events. `bodies` are all that this rank owns now, and are copied.
/// Between updates bodies may come, go, and change rank by `vcn_mpi_domain_migrate` or by the caller's own
/// means. Any split is right, and one that gives each rank a compact region is fast.
VCN_API vcn_status vcn_mpi_domain_update(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies,
                                         vcn_error *error);

// The calls below tell of the last update that succeeded. Their arrays stay valid until the next that does.

/// A rank's own bodies, in the order given, and then its ghosts. A place in these arrays is a local index,
/// which only a rebuild changes. A particle may be a ghost several times, also on its own rank.
typedef struct vcn_mpi_locals {
    size_t owned_count, ghost_count;
    const uint64_t *ids;
    const int *ranks;                ///< The owners.
    const vcn_box *boxes;            ///< NULL for particles, as the last three arrays are for boxes.
    const vcn_body_options *options; ///< NULL if all are the defaults.

    /// Three numbers each, in 2D too. A position is the given one, moved by its shift in cell vectors; an
    /// owned particle may have a shift too. So the pair (a, b) has the shift `shifts[b] - shifts[a]`, and up
    /// to rounding the vector `positions[b] - positions[a]`.
    const double *positions;
    const int32_t *shifts;
    const double *radii;
    uint64_t reserved[4];
} vcn_mpi_locals;

VCN_API vcn_mpi_locals vcn_mpi_domain_locals(const vcn_mpi_domain *domain);

/// This rank's pairs: a row for each owned body, with the local index of the other body of each pair that it
/// keeps. There are none from the skin. A row is sorted by id with `has_events`, and else not at all.
VCN_API vcn_neighbor_rows vcn_mpi_domain_rows(const vcn_mpi_domain *domain);

/// Two ids, with a <= b.
typedef struct vcn_mpi_pair {
    uint64_t a, b;
} vcn_mpi_pair;

/// Sorted by a, then b.
typedef struct vcn_mpi_pairs {
    const vcn_mpi_pair *items;
    size_t count;
} vcn_mpi_pairs;

/// With `has_events`: a pair begins on the rank that has it now, and ends on the rank that had it last. One
/// that only changes its rank or its image gives no event.
VCN_API vcn_mpi_pairs vcn_mpi_domain_began(const vcn_mpi_domain *domain);
VCN_API vcn_mpi_pairs vcn_mpi_domain_ended(const vcn_mpi_domain *domain);

typedef struct vcn_mpi_stats {
    uint64_t body_count;    ///< On all ranks together.
    uint64_t most_bodies;   ///< On the fullest rank.
    int failed_rank;        ///< The one that the last error names, to which its `index` refers; at first -1.
    bool was_rebuilt;       ///< The same on all ranks.
    size_t neighbor_count;  ///< The other ranks that this one exchanges ghosts with.
    uint64_t sent_bytes;    ///< From this rank to single others since the creation, apart from Zoltan's.
    uint64_t sent_messages; ///< Likewise.
    uint64_t reserved[8];
} vcn_mpi_stats;

VCN_API vcn_mpi_stats vcn_mpi_domain_get_stats(const vcn_mpi_domain *domain);

/// An array with an item of the caller's for each local index, such as a velocity or a force.
typedef struct vcn_mpi_field vcn_mpi_field;

/// `item_size` is in bytes, and the same on all ranks.
VCN_API vcn_status vcn_mpi_field_create(vcn_mpi_domain *domain, size_t item_size, vcn_mpi_field **field,
                                        vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_mpi_field_destroy(vcn_mpi_field *field);

/// The items, packed, to read and write. Each rebuild replaces the array with one of zeros, so ask for it
/// after each update. A steady update leaves the items as they are.
VCN_API void *vcn_mpi_field_items(const vcn_mpi_field *field);

// These two talk only to neighbouring ranks, and allocate nothing.

/// Copies each owned body's item to its ghosts.
VCN_API vcn_status vcn_mpi_field_send_to_ghosts(vcn_mpi_field *field, vcn_error *error);

/// For items that consist of `double`: adds each ghost's to its owner's, in a fixed order, and then zeroes
/// it.
VCN_API vcn_status vcn_mpi_field_sum_doubles(vcn_mpi_field *field, vcn_error *error);

/// `payload_size` and `rebalances` must be the same on all ranks.
typedef struct vcn_mpi_migration {
    const void *payload; ///< What travels with each body, packed.
    size_t payload_size; ///< In bytes for one body.

    /// Has Zoltan cut space anew, into regions of about equal weight. Otherwise the last cuts stay, if there
    /// are any, and only the bodies that crossed them move.
    bool rebalances;

    const double *weights; ///< The work that each body costs: from 0 to 1e100. NULL gives each 1.
    uint64_t reserved[6];
} vcn_mpi_migration;

/// What a rank owns after a migration or a load, in the domain's arrays, which are all packed. They may be
/// passed to any call, and stay valid until the next migration that succeeds.
typedef struct vcn_mpi_share {
    /// Ordered by the rank that they came from, then as they were there. It has radii or options if any rank
    /// gave them.
    vcn_mpi_bodies bodies;

    const void *payload;
    size_t payload_size;
    const void *state; ///< After a load, on every rank.
    size_t state_size;
    uint64_t reserved[4];
} vcn_mpi_share;

/// Sends each body to the rank whose region holds its centre. The results of the last update stay; pass the
/// share to the next.
VCN_API vcn_status vcn_mpi_domain_migrate(vcn_mpi_domain *domain, const vcn_mpi_bodies *bodies,
                                          const vcn_mpi_migration *migration, vcn_mpi_share *share,
                                          vcn_error *error);

typedef struct vcn_mpi_hit {
    uint64_t id;
    double distance; ///< 0 for an overlap.
    int rank;        ///< The owner.
    uint32_t reserved[3];
} vcn_mpi_hit;

/// Query i found `items[offsets[i]]` up to, but not including, `items[offsets[i + 1]]`. The arrays stay valid
/// until the next query that succeeds.
typedef struct vcn_mpi_hit_lists {
    const vcn_mpi_hit *items;
    const size_t *offsets;
    size_t query_count;
} vcn_mpi_hit_lists;

// Each rank asks its own queries, or none, about the bodies of all ranks as of the last update. A particle
// counts as the point where it was given, with no radius and no images.

/// The bodies that touch each box, by ascending id. A box may be infinite.
VCN_API vcn_status vcn_mpi_domain_overlap_boxes(vcn_mpi_domain *domain, const vcn_rect *boxes, size_t count,
                                                vcn_mpi_hit_lists *hits, vcn_error *error);

/// The `max_hits` bodies nearest to each point, within `max_distance`, which may be INFINITY. The nearest
/// comes first, and equal distances go by id. A point has a coordinate for each dimension.
VCN_API vcn_status vcn_mpi_domain_nearest(vcn_mpi_domain *domain, const double *points, size_t stride,
                                          size_t count, double max_distance, size_t max_hits,
                                          vcn_mpi_hit_lists *hits, vcn_error *error);

/// What a checkpoint holds beside the bodies. The sizes must be the same on all ranks.
typedef struct vcn_mpi_checkpoint {
    const void *payload; ///< As in a migration.
    size_t payload_size;
    const void *state; ///< Of the whole run, such as its time. That of rank 0 is saved.
    size_t state_size;
    uint64_t reserved[6];
} vcn_mpi_checkpoint;

/// Writes the bodies of all ranks and their cell into one file. All ranks pass the same path, on a file
/// system that they share. The file is written as `path` plus ".part", and replaces an older one only when it
/// is whole.
VCN_API vcn_status vcn_mpi_domain_save(vcn_mpi_domain *domain, const char *path, const vcn_mpi_bodies *bodies,
                                       const vcn_mpi_checkpoint *checkpoint, vcn_error *error);

/// Creates a domain from a checkpoint of any number of ranks, balances it and updates it. It then has no
/// events, and the next are the changes from the saved bodies' pairs. The options must have the file's kind
/// and dimensions. A damaged file is VCN_ERROR_FORMAT.
VCN_API vcn_status vcn_mpi_domain_load(MPI_Comm communicator, const char *path,
                                       const vcn_mpi_domain_options *options, vcn_mpi_domain **domain,
                                       vcn_mpi_share *share, vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
