// Packs a cell's own bodies into leaves of the tree, eight at a time in the order of the sweep, and the
// leaves into their parents. The boxes are at hand and sorted, so a fresh tree for queries costs little more.
#include "world/kernels/cell.h"

enum { NODES_AHEAD = 4 };

// Lists the positions of the bodies that began in this cell. The last leaf is filled up with copies of its
// last body.
static void list_own_bodies(const loaded_cell *cell, uint32_t *own) {
    size_t count = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        own[count] = i;
        count += cell->bodies[i].earlier == 0;
    }
    i8_store(own + count, i8_set(own[count - 1]));
}

// `bounds` gathers the parent's own, lane by lane.
VCNI_ALWAYS_INLINE void fill_leaf(vcni_node *leaf, const vcni_entry *bodies, const uint32_t *own,
                                  vcni_node *parent, unsigned lane, f8 bounds[6]) {
    const float *rows[VCNI_LANES];
    for (size_t i = 0; i < VCNI_LANES; i++) {
        rows[i] = (const float *)&bodies[own[i]];
        leaf->refs[i] = bodies[own[i]].index;
    }
    f8 columns[6];
    f8_load_columns(rows, columns);
    for (int axis = 0; axis < 3; axis++) {
        f8_store(leaf->min[axis], columns[axis]);
        f8_store(leaf->max[axis], columns[axis + 3]);
        parent->min[axis][lane] = f8_lowest(columns[axis]);
        parent->max[axis][lane] = f8_highest(columns[axis + 3]);
        bounds[axis] = f8_min(bounds[axis], columns[axis]);
        bounds[axis + 3] = f8_max(bounds[axis + 3], columns[axis + 3]);
    }
}

void VCNI_KERNEL(pack_cell)(const vcni_cell_job *job, uint32_t index, const loaded_cell *loaded) {
    uint32_t *own = loaded->bounds;
    list_own_bodies(loaded, own);
    vcni_cell layout = job->hash->cells.items[index];
    uint32_t leaf_count = (uint32_t)vcni_divide_up(layout.own_count, VCNI_LANES);
    uint32_t parent_count = (uint32_t)vcni_divide_up(leaf_count, VCNI_LANES);

    uint32_t leaf = 0;
    for (uint32_t i = 0; i < parent_count; i++) {
        uint32_t parent_index = layout.first_node + leaf_count + i;
        vcni_node *parent = &job->nodes[parent_index];
        uint32_t lanes = (leaf_count - leaf) / (parent_count - i);
        vcni_node_clear_lanes(parent);
        vcni_node_init_header(parent, 1, lanes, VCNI_NONE);
        f8 bounds[6];
        for (int column = 0; column < 6; column++)
            bounds[column] = f8_set(column < 3 ? INFINITY : -INFINITY);
        for (unsigned lane = 0; lane < lanes; lane++, leaf++) {
            size_t first = (size_t)leaf * VCNI_LANES;
            vcni_node *node = &job->nodes[layout.first_node + leaf];
            vcni_node_prefetch(node + NODES_AHEAD);
            fill_leaf(node, loaded->bodies, own + first, parent, lane, bounds);
            vcni_node_init_header(node, 0, (unsigned)vcni_min_size(layout.own_count - first, VCNI_LANES),
                                  vcni_place(parent_index, lane));
            parent->refs[lane] = layout.first_node + leaf;
        }
        vcn_box *top_box = &job->hash->top_boxes.items[layout.first_loose + i];
        for (int axis = 0; axis < 3; axis++) {
            top_box->min[axis] = f8_lowest(bounds[axis]);
            top_box->max[axis] = f8_highest(bounds[axis + 3]);
        }
        job->hash->top_nodes.items[layout.first_loose + i] = parent_index;
    }
    vcni_node *last = &job->nodes[layout.first_node + leaf_count - 1];
    for (unsigned lane = last->count; lane < VCNI_LANES; lane++)
        vcni_set_lane_box(last, lane, &VCNI_EMPTY_BOX);
}
