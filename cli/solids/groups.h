// Finds the parts of a model that are pieces of one solid, and makes each such set one part.
#ifndef CLI_SOLIDS_GROUPS_H
#define CLI_SOLIDS_GROUPS_H

#include "solids/assembly.h"

/// As `assembly_create`, but first joins open parts that are closed together, such as an object's groups or
/// materials, and gives the cavities among an object's groups to their solid. The first part of each set gets
/// all its triangles and names, and the others are left empty. `*emptied_count` is their number.
bool assemble_solids(model *models, size_t count, const vcn_tasks *tasks, assembly *whole,
                     size_t *emptied_count);

#endif
