// Compares two sorted lists of pairs, on several threads: what is only in the new one began, and what is only
// in the old one ended.
#ifndef VICINAL_WORLD_PAIRS_DIFF_H
#define VICINAL_WORLD_PAIRS_DIFF_H

#include "base/jobs.h"
#include "world/pairs/sorted.h"
#include "world/settings.h"

typedef struct vcni_events {
    vcni_pair_array began, ended;
} vcni_events;

// `parts` is scratch for VCNI_MAX_JOBS jobs, or NULL for one thread. False if memory ran out.
bool vcni_diff(vcni_events *events, vcni_events *parts, vcni_settings *settings, vcn_pairs before,
               vcn_pairs after);

void vcni_events_free(vcni_events *events, vcni_memory *memory);

#endif
