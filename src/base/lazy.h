// Work that an object puts off until its first reader, of which there may be many at once. One does the work,
// and the others wait for it. The work must need neither memory nor tasks.
#ifndef VICINAL_BASE_LAZY_H
#define VICINAL_BASE_LAZY_H

#include "base/atomic.h"
#include "base/system/threads.h"

// The states of a `vcni_atomic`. The owner sets DUE or UNREAD; a reader leaves it at READ.
enum { VCNI_LAZY_READ, VCNI_LAZY_UNREAD, VCNI_LAZY_DUE, VCNI_LAZY_RUNNING };

// If this returns true, the caller does the work and then calls `vcni_lazy_end`. Otherwise it is done.
static inline bool vcni_lazy_begin(vcni_atomic *lazy) {
    for (long state; (state = vcni_atomic_load(lazy)) != VCNI_LAZY_READ;) {
        if (state == VCNI_LAZY_UNREAD)
            vcni_atomic_store(lazy, VCNI_LAZY_READ);
        else if (state == VCNI_LAZY_RUNNING)
            vcni_thread_yield();
        else if (vcni_atomic_replace(lazy, VCNI_LAZY_DUE, VCNI_LAZY_RUNNING))
            return true;
    }
    return false;
}

static inline void vcni_lazy_end(vcni_atomic *lazy) {
    vcni_atomic_store(lazy, VCNI_LAZY_READ);
}

static inline bool vcni_lazy_is_done(const vcni_atomic *lazy) {
    return vcni_atomic_load((vcni_atomic *)lazy) <= VCNI_LAZY_UNREAD;
}

#endif
