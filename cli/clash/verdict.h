// How two parts clash, in terms of the file's doubles.
#ifndef CLI_CLASH_VERDICT_H
#define CLI_CLASH_VERDICT_H

#include "models/vector.h"
#include "solids/assembly.h"

#include <vicinal/collision_clash.h>

typedef struct clash_margins {
    double clearance, tolerance;
} clash_margins;

typedef struct verdict {
    size_t a, b;
    vcn_clash_kind kind;
    double distance;
    vector point;
    bool a_is_inner;
} verdict;

/// The most by which rounding can move a part, in any pair, beyond what its partner accounts for.
double part_blur(const assembly_part *part);

/// Fills in the rest from `a` and `b`, which have meshes. Threads may judge at once.
vcn_status judge_pair(const assembly *whole, clash_margins margins, verdict *pair, vcn_error *error);

#endif
