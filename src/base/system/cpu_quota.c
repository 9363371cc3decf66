// Finds the process's control group in each mounted hierarchy of version 1 or 2, and takes the least quota
// of that group and those above it. See cgroups(7) and proc_pid_mountinfo(5).
#define _DEFAULT_SOURCE // For getline and strsep.
#include "base/system/cpu_quota.h"

#if defined(__linux__)
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool lists(const char *list, const char *word) {
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

// Word `index` of the file, or 0 if that is no number, as "max" is not.
static long long read_number(const char *folder, const char *name, int index) {
    char path[PATH_MAX];
    char words[2][32] = {{0}};
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    int count = fscanf(file, "%31s %31s", words[0], words[1]);
    (void)fclose(file);
    return index < count ? strtoll(words[index], NULL, 10) : 0;
}

static long quota_in(const char *folder, bool is_version_2) {
    long long time = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_period_us", is_version_2);
    if (time <= 0 || period <= 0)
        return LONG_MAX;
    long long cores = (time - 1) / period + 1;
    return cores < INT_MAX ? (long)cores : LONG_MAX;
}

// A space in a mount's path is written as \040, and so on.
static char *unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; to++) {
        bool is_escape = from[0] == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = (char)(is_escape ? (from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0') : *from);
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return text;
}

// The mount shows the groups from `root` down. A container's own group is often that root.
static long quota_below(const char *mount_point, const char *root, const char *group, bool is_version_2) {
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    char folder[PATH_MAX];
    if (strncmp(group, root, hidden) != 0 || (group[hidden] && group[hidden] != '/') ||
        strncmp(group + hidden, "/../", 4) == 0 ||
        snprintf(folder, sizeof folder, "%s%s", mount_point, group + hidden) >= PATH_MAX)
        return LONG_MAX;
    long least = LONG_MAX;
    for (char *below = folder + strlen(mount_point), *end = below + strlen(below); end;
         end = strrchr(below, '/')) {
        *end = '\0';
        long quota = quota_in(folder, is_version_2);
        least = quota < least ? quota : least;
    }
    return least;
}

// A line is: id parent device root mount-point options [tags] - type source options
static long quota_of_mount(char *line, const char *group, bool is_version_2) {
    char *tail = strstr(line, " - ");
    if (!tail)
        return LONG_MAX;
    *tail = '\0';
    tail += 3;
    char *fields[8];
    for (size_t i = 0; i < 8; i++)
        fields[i] = strsep(i < 5 ? &line : &tail, " \n");
    if (!fields[4] || !fields[7] || strcmp(fields[5], is_version_2 ? "cgroup2" : "cgroup") != 0 ||
        !(is_version_2 || lists(fields[7], "cpu")))
        return LONG_MAX;
    return quota_below(unescape(fields[4]), unescape(fields[3]), group, is_version_2);
}

static long quota_of_group(const char *mounts_path, const char *group, bool is_version_2) {
    FILE *mounts = fopen(mounts_path, "re");
    if (!mounts)
        return LONG_MAX;
    long least = LONG_MAX;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, mounts) > 0;) {
        long quota = quota_of_mount(line, group, is_version_2);
        least = quota < least ? quota : least;
    }
    free(line);
    (void)fclose(mounts);
    return least;
}

// A line is id:controllers:group, with no controllers for version 2.
long vcni_cpu_quota(const char *groups_path, const char *mounts_path) {
    FILE *groups = fopen(groups_path, "re");
    if (!groups)
        return LONG_MAX;
    long least = LONG_MAX;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, groups) > 0;) {
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (!group || (*controllers && !lists(controllers, "cpu")))
            continue;
        long quota = quota_of_group(mounts_path, group, !*controllers);
        least = quota < least ? quota : least;
    }
    free(line);
    (void)fclose(groups);
    return least;
}
#endif
