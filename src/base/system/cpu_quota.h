// The share of the processors that Linux's control groups, as of a container, leave to the process.
#ifndef VICINAL_BASE_SYSTEM_CPU_QUOTA_H
#define VICINAL_BASE_SYSTEM_CPU_QUOTA_H

// In cores, rounded up; LONG_MAX if there is no quota. The files are as /proc/self/cgroup and mountinfo.
long vcni_cpu_quota(const char *groups_path, const char *mounts_path);

#endif
