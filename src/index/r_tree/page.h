// The layout of a page: a count, a level, and a table of 8-byte words that is stored column by column.
//
// A row of a leaf is an entry: the minimum on each axis, the maximum on each axis, the id. A row of a branch
// sums up a child: its bounds, its least id, its greatest id, and a link. The link has the child's number in
// its low half and the least size below it in its high half. Ids and sizes tell children apart where bounds
// cannot, as among equal or nested rectangles.
#ifndef VICINAL_INDEX_R_TREE_PAGE_H
#define VICINAL_INDEX_R_TREE_PAGE_H

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "index/r_tree/store.h"

typedef union r_word {
    double real;
    uint64_t bits;
} r_word;

typedef struct r_page {
    uint8_t store_bytes[VCNI_STORE_BYTES];
    uint32_t count;
    uint32_t level; // 0 for a leaf.
    r_word words[];
} r_page;

// The columns after the coordinates.
enum { R_ID, R_LAST_ID, R_LINK, R_MAX_COLUMNS = 9 };

typedef struct r_row {
    r_word words[R_MAX_COLUMNS];
} r_row;

typedef struct r_layout {
    size_t dimensions, page_size;
    size_t leaf_capacity, branch_capacity; // Also the length of a column.
} r_layout;

r_layout vcni_r_layout(const vcn_r_tree_options *options);

static inline size_t r_capacity(const r_layout *layout, size_t level) {
    return level ? layout->branch_capacity : layout->leaf_capacity;
}

// A page with fewer rows is merged, unless it is the root.
static inline size_t r_least_count(const r_layout *layout, size_t level) {
    return r_capacity(layout, level) / 3;
}

static inline size_t r_column_count(const r_layout *layout, size_t level) {
    return 2 * layout->dimensions + (level ? R_LINK : R_ID) + 1;
}

// Where one of the columns after the coordinates starts.
static inline size_t r_column(const r_layout *layout, size_t level, size_t column) {
    return (2 * layout->dimensions + column) * r_capacity(layout, level);
}

static inline uint32_t r_child(const r_layout *layout, const r_page *branch, size_t slot) {
    return (uint32_t)branch->words[r_column(layout, 1, R_LINK) + slot].bits;
}

// The sum of the sides of a row whose words lie `step` apart.
static inline double r_margin(const r_word *row, size_t step, size_t dimensions) {
    double sum = 0;
    for (size_t axis = 0; axis < dimensions; axis++)
        sum += row[(dimensions + axis) * step].real - row[axis * step].real;
    return sum;
}

// A link to page 0, with the leading bits of the margin for a size.
static inline uint64_t r_size_link(const r_word *row, size_t step, size_t dimensions) {
    return (r_word){.real = r_margin(row, step, dimensions)}.bits & ~(uint64_t)UINT32_MAX;
}

static inline uint64_t r_relink(uint64_t link, uint32_t child) {
    return (link & ~(uint64_t)UINT32_MAX) | child;
}

static inline void r_get_row(const r_layout *layout, const r_page *page, size_t slot, r_word *row) {
    size_t capacity = r_capacity(layout, page->level);
    for (size_t column = 0, end = r_column_count(layout, page->level); column < end; column++)
        row[column] = page->words[column * capacity + slot];
}

static inline void r_set_row(const r_layout *layout, r_page *page, size_t slot, const r_word *row) {
    size_t capacity = r_capacity(layout, page->level);
    for (size_t column = 0, end = r_column_count(layout, page->level); column < end; column++)
        page->words[column * capacity + slot] = row[column];
}

// Adding 0 turns -0 into 0, so that equal rectangles have equal bits.
static inline void r_make_entry(const vcn_rect *rect, uint64_t id, size_t dimensions, r_word *row) {
    for (size_t axis = 0; axis < dimensions; axis++) {
        row[axis].real = rect->min[axis] + 0.0;
        row[dimensions + axis].real = rect->max[axis] + 0.0;
    }
    row[2 * dimensions].bits = id;
}

// The row that would stand for a leaf with only this entry.
static inline r_row r_summary_of_entry(const r_word *entry, size_t dimensions) {
    r_row row = {{{0}}};
    for (size_t column = 0; column <= 2 * dimensions; column++)
        row.words[column] = entry[column];
    row.words[2 * dimensions + R_LAST_ID] = entry[2 * dimensions];
    row.words[2 * dimensions + R_LINK].bits = r_size_link(entry, 1, dimensions);
    return row;
}

static inline vcn_rect r_rect_of(const r_word *row, size_t step, size_t dimensions) {
    vcn_rect rect = {{0}, {0}};
    for (size_t axis = 0; axis < dimensions; axis++) {
        rect.min[axis] = row[axis * step].real;
        rect.max[axis] = row[(dimensions + axis) * step].real;
    }
    return rect;
}

// NULL, or words that end a sentence about the rectangle. Coordinates may be as large as `limit`.
static inline const char *r_rect_fault(const vcn_rect *rect, size_t dimensions, double limit) {
    for (size_t axis = 0; axis < dimensions; axis++) {
        double min = rect->min[axis];
        double max = rect->max[axis];
        if (-limit <= min && min <= max && max <= limit)
            continue;
        if (isnan(min) || isnan(max))
            return "has a coordinate that is NaN";
        return min > max ? "has min above max" : "has a coordinate beyond 1e150";
    }
    return NULL;
}

// Replaces all that the page holds. The rows follow each other without gaps.
void vcni_r_page_fill(const r_layout *layout, r_page *page, size_t level, const r_word *rows, size_t count);

// Writes all the page's rows, and returns their end.
r_word *vcni_r_page_rows(const r_layout *layout, const r_page *page, r_word *rows);

// The row that stands for page `number` in its parent.
r_row vcni_r_page_summary(const r_layout *layout, const r_page *page, uint32_t number);

// To be called once for each page that comes from outside, after its checksum has passed. Refuses, as
// VCN_ERROR_FORMAT, one that the tree could not safely work on.
vcn_status vcni_r_page_validate(const vcni_store *store, uint32_t number, const uint8_t *page,
                                vcn_error *error);

static inline vcn_status r_fail_page(vcn_error *error, uint32_t number, const char *fault) {
    return vcni_fail(error, VCN_ERROR_FORMAT, 0, "The R-tree is damaged: page %lu %s.", (unsigned long)number,
                     fault);
}

static inline vcn_status r_fail_count(vcn_error *error, const vcni_r_root *root) {
    return r_fail_page(error, root->page, "has more or fewer entries below it than are counted");
}

// Levels fall by one with each step down, so no path can run in a circle.
static inline vcn_status r_check_level(const r_page *page, uint32_t number, size_t level, vcn_error *error) {
    return page->level == level ? VCN_OK : r_fail_page(error, number, "is on the wrong level");
}

// A search that reads more pages than there are has met one twice.
static inline vcn_status r_spend_visit(uint64_t *visits_left, uint32_t number, vcn_error *error) {
    if (*visits_left == 0)
        return r_fail_page(error, number, "or one before it has several parents");
    --*visits_left;
    return VCN_OK;
}

vcn_status vcni_r_check_root(const r_layout *layout, const vcni_store_state *state, vcn_error *error);

// Asks for all of a small page at once, so that its columns do not each wait for memory in turn.
VCNI_ALWAYS_INLINE void r_prefetch_page(const r_layout *layout, const r_page *page) {
    enum { LINE = 64, MOST_BYTES = 2048, STEP = 8 * LINE };
    for (size_t first = 0, end = vcni_min_size(layout->page_size, MOST_BYTES); first < end; first += STEP)
        for (size_t offset = 0; offset < STEP; offset += LINE)
            vcni_prefetch((const char *)page + first + offset);
}

#endif
