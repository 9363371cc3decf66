// The threads of POSIX.
#define _GNU_SOURCE // For sched_getaffinity.
#include "base/system/threads.h"

#if !defined(_WIN32) && !defined(__wasi__)
#include <sched.h>
#include <unistd.h>

#include "base/system/cpu_quota.h"

void vcni_monitor_init(vcni_monitor *monitor) {
    *monitor = (vcni_monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void vcni_monitor_destroy(vcni_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void vcni_monitor_enter(vcni_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

void vcni_monitor_leave(vcni_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void vcni_monitor_wait(vcni_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void vcni_monitor_wake_all(vcni_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

static void *run_thread(void *context) {
    const vcni_thread *thread = context;
    thread->run(thread->argument);
    return NULL;
}

bool vcni_thread_start(vcni_thread *thread) {
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

void vcni_thread_join(vcni_thread *thread) {
    pthread_join(thread->handle, NULL);
}

void vcni_thread_yield(void) {
    sched_yield();
}

unsigned vcni_usable_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
    long quota = vcni_cpu_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    cores = quota < cores ? quota : cores;
#endif
    return cores < 1 ? 1 : (unsigned)cores;
}
#endif
