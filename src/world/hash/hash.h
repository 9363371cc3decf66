// The spatial hash: finds all pairs in a set of boxes in linear time, and can pack their tree on the way.
//
// Cells divide two axes and are endless along the third. A counting sort files each body once, under the cell
// of its lowest corner and by which of that cell's two far sides it crosses. A cell's bodies are then its own
// and the crossers of three neighbours; sweep and prune along the third axis finds their pairs. Only the cell
// in which an overlap begins reports it, so each pair comes once.
#ifndef VICINAL_WORLD_HASH_HASH_H
#define VICINAL_WORLD_HASH_HASH_H

#include "bvh/primitives.h"
#include "bvh/tree.h"
#include "world/hash/scale.h"
#include "world/pairs/search.h"

// The bins of a cell, in an order that keeps together those that cross on u and those that cross on v.
enum {
    VCNI_BIN_INSIDE,
    VCNI_BIN_CROSSES_U,
    VCNI_BIN_CROSSES_BOTH,
    VCNI_BIN_CROSSES_V,
    // A body over more than two cells on an axis is filed in each, and in all but the first as a guest.
    VCNI_BIN_GUESTS,

    VCNI_BIN_BITS = 3,
    VCNI_BINS = 1 << VCNI_BIN_BITS
};

// An entry is a copy of a box, so that a cell's lie together and not on as many pages as it has bodies. It
// fills half a cache line.
typedef struct vcni_entry {
    vcn_box box;
    uint32_t index;   // In the set.
    uint32_t earlier; // Whether the body began in an earlier cell on u and on v.
} vcni_entry;

#define VCNI_EARLIER_U 0x10000000U
#define VCNI_EARLIER_V 0x40000000U

// A cell with fewer bodies of its own leaves them to a builder, rather than waste a leaf and a node on them.
enum { VCNI_MIN_PACKED = 12 };

// Maps coordinates to cells. The map never decreases, which is all that exactness needs.
typedef struct vcni_grid {
    int axes[3]; // u, v, and the axis of the sweep.
    float cell_size, cells_per_unit, large_size;
    float origin[2];
    float first[2], last[2]; // Cells beyond these fall into them.
    uint32_t row_stride;     // A cell's key is u + v * row_stride, in 29 bits.
    bool is_sparse;          // Keys are looked up in a table; otherwise a key is the number of its cell.
} vcni_grid;

typedef struct vcni_cell {
    uint32_t key;
    uint32_t neighbours[3]; // The cells before it on u, on v and on both, or VCNI_NONE.
    uint32_t entry_count, own_count;
    uint32_t first_node;  // Of its leaves, which the nodes above them follow.
    uint32_t first_loose; // Where it lists those nodes, or with too few bodies for any, the bodies.
} vcni_cell;

typedef VCNI_ARRAY(vcni_build_point) vcni_point_array;
typedef VCNI_ARRAY(vcn_box) vcni_box_array;

// All zeros is an empty hash.
typedef struct vcni_hash {
    vcni_box_set set; // Its arrays must last as long as the hash is used.
    vcni_grid grid;
    vcni_u32_array codes;     // For each box, its cell and bin.
    vcni_u64_array large;     // The members that were left out.
    vcni_u64_array wide;      // The bodies with guest entries, whose codes mean nothing.
    vcni_u64_array unplaced;  // In a sparse grid, those whose cells are new.
    vcni_u32_array cursors;   // For each job, cell and bin.
    const uint32_t *bin_ends; // The last job's cursors.
    VCNI_ARRAY(vcni_entry) entries;
    VCNI_ARRAY(vcni_cell) cells;
    vcni_map cell_of_key;
    size_t large_count, empty_cell_count;

    // What the cells leave for the builder: their top nodes, and the bodies of nearly empty cells.
    vcni_box_array top_boxes;
    vcni_u32_array top_nodes;
    vcni_point_array loose;

    // How the cells are shared among jobs, and what they come to.
    size_t job_count, job_starts[VCNI_MAX_JOBS + 1], job_entries[VCNI_MAX_JOBS];
    size_t packed_node_count;
    vcni_u64_array scratch[VCNI_MAX_JOBS];
} vcni_hash;

typedef struct vcni_entries {
    const vcni_entry *items;
    size_t count;
} vcni_entries;

// The entries in the bins `first` to `last` of a cell, which may be VCNI_NONE.
static inline vcni_entries vcni_hash_bins(const vcni_hash *hash, uint32_t cell, unsigned first,
                                          unsigned last) {
    if (cell == VCNI_NONE)
        return (vcni_entries){NULL, 0};
    size_t bin = (size_t)cell * VCNI_BINS + first;
    uint32_t begin = bin ? hash->bin_ends[bin - 1] : 0;
    return (vcni_entries){hash->entries.items + begin, hash->bin_ends[bin + last - first] - begin};
}

// The four lists that make up a cell: its own entries, and those from each of its neighbours.
static inline void vcni_hash_cell_lists(const vcni_hash *hash, uint32_t cell, vcni_entries lists[4]) {
    const uint32_t *neighbours = hash->cells.items[cell].neighbours;
    lists[0] = vcni_hash_bins(hash, cell, VCNI_BIN_INSIDE, VCNI_BIN_GUESTS);
    lists[1] = vcni_hash_bins(hash, neighbours[0], VCNI_BIN_CROSSES_U, VCNI_BIN_CROSSES_BOTH);
    lists[2] = vcni_hash_bins(hash, neighbours[1], VCNI_BIN_CROSSES_BOTH, VCNI_BIN_CROSSES_V);
    lists[3] = vcni_hash_bins(hash, neighbours[2], VCNI_BIN_CROSSES_BOTH, VCNI_BIN_CROSSES_BOTH);
}

// The number, on u (0) or v (1), of the cell that holds a coordinate. The kernels compute just the same.
static inline int32_t vcni_grid_cell(const vcni_grid *grid, int axis, float coordinate) {
    float cell = (coordinate - grid->origin[axis]) * grid->cells_per_unit;
    return (int32_t)vcni_min(vcni_max(cell, grid->first[axis]), grid->last[axis]);
}

// Where a cell begins. Numbers are cut towards zero, so a cell 0 with others below it is twice as wide.
static inline float vcni_grid_cell_start(const vcni_grid *grid, int axis, int32_t cell) {
    return grid->origin[axis] + (float)(cell - (cell <= 0 && grid->first[axis] < 0)) * grid->cell_size;
}

// `chosen_cell_size` may be 0. Sets `*cell_count`, to 0 for a sparse grid.
vcni_grid vcni_plan_grid(const vcni_scale *scale, float chosen_cell_size, size_t *cell_count);

// Whether `old` is sparse and would serve about as well as the sparse `planned`.
bool vcni_grid_is_as_good(const vcni_grid *old, const vcni_grid *planned);

// Files the members of `set`, but for the large ones. Sets `*gave_up` instead if the world may choose its
// method and the bodies span too many cells. False if memory ran out.
bool vcni_hash_fill(vcni_hash *hash, vcni_settings *settings, const vcni_box_set *set,
                    const vcni_scale *scale, bool *gave_up);

// Reserves all that the calls below need, and empties `tree`.
bool vcni_hash_prepare(vcni_hash *hash, vcni_settings *settings, vcni_tree *tree);

// Finds the pairs of the filed bodies, and with a `tree` also packs them into it, without noting their
// places.
vcn_status vcni_hash_search(vcni_hash *hash, vcni_search *search, vcni_tree *tree);

// Packs the tree alone. Allocates nothing.
void vcni_hash_pack(vcni_hash *hash, const vcni_settings *settings, const vcn_tasks *tasks, vcni_tree *tree);

void vcni_hash_free(vcni_hash *hash, vcni_memory *memory);

#endif
