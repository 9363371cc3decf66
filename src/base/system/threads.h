// What the pool asks of the system: threads, and a mutex with a condition.
#ifndef VICINAL_BASE_SYSTEM_THREADS_H
#define VICINAL_BASE_SYSTEM_THREADS_H

#include <stdbool.h>

#if defined(_WIN32)
typedef struct vcni_monitor {
    void *mutex, *condition; // An SRWLOCK and a CONDITION_VARIABLE, each of which is one pointer.
} vcni_monitor;
typedef void *vcni_thread_handle;
enum { VCNI_HAS_THREADS = 1 };
#elif defined(__wasi__)
typedef char vcni_monitor;
typedef char vcni_thread_handle;
enum { VCNI_HAS_THREADS = 0 };
#else
#include <pthread.h>

typedef struct vcni_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} vcni_monitor;
typedef pthread_t vcni_thread_handle;
enum { VCNI_HAS_THREADS = 1 };
#endif

void vcni_monitor_init(vcni_monitor *monitor);
void vcni_monitor_destroy(vcni_monitor *monitor);
void vcni_monitor_enter(vcni_monitor *monitor);
void vcni_monitor_leave(vcni_monitor *monitor);

// Leaves, sleeps and enters again. It may wake for no reason.
void vcni_monitor_wait(vcni_monitor *monitor);
void vcni_monitor_wake_all(vcni_monitor *monitor);

typedef struct vcni_thread {
    void (*run)(void *argument);
    void *argument;
    vcni_thread_handle handle;
} vcni_thread;

// `thread` must stay where it is until it is joined. Returns false if the system refuses.
bool vcni_thread_start(vcni_thread *thread);
void vcni_thread_join(vcni_thread *thread);
void vcni_thread_yield(void);

// The cores that the process may use, within its quota of processor time; at least 1.
unsigned vcni_usable_cores(void);

#endif
