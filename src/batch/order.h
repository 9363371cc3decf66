// The order in which the queries of a batch run.
#ifndef VICINAL_BVH_BATCH_ORDER_H
#define VICINAL_BVH_BATCH_ORDER_H

#include "batch/batch.h"

// `request` can locate its queries, and `keys` has room for two each. Returns one half of `keys`, with the
// number of a query in the low 32 bits of each.
const uint64_t *vcni_order_queries(const vcni_batch_request *request, uint64_t *keys);

#endif
