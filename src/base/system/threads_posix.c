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
    // The 128 KB that musl gives a thread are too little for manifolds.
    enum { LEAST_STACK = 512 << 10 };
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t size = 0;
    bool is_started = pthread_attr_getstacksize(&attributes, &size) == 0 &&
                      (size >= LEAST_STACK || pthread_attr_setstacksize(&attributes, LEAST_STACK) == 0) &&
                      pthread_create(&thread->handle, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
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
