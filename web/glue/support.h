// Small things that all views use.
#ifndef WEB_SUPPORT_H
#define WEB_SUPPORT_H

#include "page.h"

#define FULL_TURN 6.283185307179586

/// For every call of the library that takes a `vcn_error *`.
extern vcn_error error;

/// Stops the view unless the status is VCN_OK.
void check(vcn_status status); // NOLINT(readability-redundant-declaration): solver.h has one too

/// Like `realloc`, but stops the view if memory runs out.
void *resize(void *items, size_t count, size_t item_size);

/// Each view restarts the sequence before it makes its scene, so the same settings give the same scene.
void restart_random(void);
double random_between(double low, double high);

/// A point of the unit square. Most lie in one of a few clumps.
spot random_clumped_spot(void);

double limit(double value, double low, double high);

#endif
