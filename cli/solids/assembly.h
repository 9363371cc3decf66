// The parts of several models, each with a measured mesh of the library. Repeated parts share theirs.
#ifndef CLI_SOLIDS_ASSEMBLY_H
#define CLI_SOLIDS_ASSEMBLY_H

#include "solids/float_mesh.h"

#include <vicinal/mesh_tools.h>

typedef struct measured_mesh {
    float_mesh rounded;
    vcn_mesh_measures measures;
    vcn_mesh *repaired;       ///< NULL if it needs no repair.
    vcn_repair_report repair; ///< Without one, it only counts all triangles as solid.
    uint32_t *open_triangles;
} measured_mesh;

typedef struct assembly_part {
    model source; ///< Of this part alone.
    exact_box bounds;
    const measured_mesh *mesh; ///< NULL if the part has no triangles.
    const placement *where;    ///< What remains to be applied to `mesh`.
    float_space space;         ///< One in which the part keeps its detail.
    bool is_as_read;           ///< The file gives its vertices where they are, with no transform.
} assembly_part;

typedef struct assembly {
    assembly_part *parts;
    size_t part_count;
    exact_box bounds;
    float_space space;
    measured_mesh *meshes;
    size_t mesh_count;
} assembly;

/// Each model has triangles. They and `tasks` must outlive the assembly. Release it either way.
bool assembly_create(const model *models, size_t count, const vcn_tasks *tasks, assembly *whole);
void assembly_release(assembly *whole);

#endif
