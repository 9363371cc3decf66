// How the library gets threads: from the caller's job system through `vcn_tasks`, or from a `vcn_pool`.
// It starts none by itself, and results never depend on how many there are.
#ifndef VICINAL_TASKS_H
#define VICINAL_TASKS_H

#include <vicinal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One piece of the library's work. It never waits for another piece.
typedef void vcn_task_fn(void *argument, size_t index);

/// An object copies this struct. What `context` points to must outlive the object.
typedef struct vcn_tasks {
    /// Calls `task(argument, i)` once for each i below `count`, in any order and on any threads, and returns
    /// when all have returned and their writes are visible to the caller.
    void (*run)(void *context, vcn_task_fn *task, void *argument, size_t count);

    /// Optional. Starts `task(argument, 0)` in the background, where it may run for many frames, and returns
    /// a handle for `wait`. Returns NULL to decline; the library then spreads the work over its own calls.
    void *(*start)(void *context, vcn_task_fn *task, void *argument);

    /// Required with `start`. Returns when the task has. Called exactly once for each handle.
    void (*wait)(void *context, void *handle);

    void *context;
    unsigned thread_count; ///< How many threads `run` can use, the caller's included. At least 1.
    uint64_t reserved[4];
} vcn_tasks;

/// A ready job system. Any number of objects and threads may share one.
typedef struct vcn_pool vcn_pool;

/// The calling thread counts as one of `thread_count`, which is at most 1024; 0 means one for each core that
/// the process may use, and on Linux no more than its container's CPU quota, rounded up. The threads sleep
/// while there is no work. Where the system has no threads, as in WASI, the caller does all the work. The
/// pool's memory comes from the C library.
VCN_API vcn_status vcn_pool_create(unsigned thread_count, vcn_pool **pool, vcn_error *error);

/// Valid until the pool is destroyed. NULL for a NULL pool, which options read as "no threads".
VCN_API const vcn_tasks *vcn_pool_tasks(vcn_pool *pool);

/// Destroy the objects that use the pool first. Accepts NULL.
VCN_API void vcn_pool_destroy(vcn_pool *pool);

#ifdef __cplusplus
}
#endif

#endif
