// Whether one part passes through the other's surface, so that no move within a reach could free it.
#ifndef VICINAL_COLLISION_CLASH_PASSAGE_H
#define VICINAL_COLLISION_CLASH_PASSAGE_H

#include "collision/clash/part.h"

// It is never true of parts that moving their points by up to `reach` would part. `near` lists the triangles
// with area of each part that may meet the other. Sets `point` if true.
bool vcni_find_passage(vcni_part parts[2], const vcni_u32_array near[2], double reach, vcni_vec *point);

#endif
