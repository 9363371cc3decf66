// Repairs a model whose solids have cracks, to tell its inside from its outside.
#ifndef CLI_SOLIDS_SIDES_H
#define CLI_SOLIDS_SIDES_H

#include "solids/float_mesh.h"

/// Repairs all parts as one mesh, in which each is an object of its own. The outputs are as for
/// `vcn_mesh_repair`.
bool repair_parts(const model *parts, const vcn_mesh *joined, const vcn_tasks *tasks, vcn_mesh **repaired,
                  vcn_repair_report *report);

/// The same, but each solid with cracks is repaired alone, so that it is not sewn to another that it touches.
/// `*repaired` stays NULL if there is no such solid.
bool repair_cracked_solids_apart(const model *parts, const float_space *space, const vcn_tasks *tasks,
                                 vcn_mesh **repaired, size_t *solid_count);

#endif
