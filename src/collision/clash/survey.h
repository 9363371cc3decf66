// Finds how two placed parts share space.
#ifndef VICINAL_COLLISION_CLASH_SURVEY_H
#define VICINAL_COLLISION_CLASH_SURVEY_H

#include <vicinal/collision_clash.h>

#include "collision/clash/part.h"

// A duplicate, a containment or an overlap, or else VCN_CLASH_NONE. Surfaces within `reach` coincide. Open
// surfaces that cross exactly get no point.
vcn_clash vcni_survey_parts(vcni_part parts[2], double reach);

#endif
