// Reads a cell that names a set of layers: a bit mask such as 5 or 0x5, or names such as "player|enemy".
#ifndef CLI_FORMATS_LAYER_CELLS_H
#define CLI_FORMATS_LAYER_CELLS_H

#include "formats/table.h"

/// What a file has said of its layers so far. Starts as all zeros; release its names.
typedef struct layer_reader {
    name_set names; ///< Name i is bit i.
    size_t first_mask_line, first_name_line;
} layer_reader;

/// An empty cell is 0.
bool read_layers(layer_reader *reader, const table_reader *table, size_t column, uint64_t *layers);

#endif
