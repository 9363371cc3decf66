// The quota of processor time, from files laid out as Linux and container runtimes do.
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/system/cpu_quota.h"
#include "support/test.h"

// Makes the folders on the way too.
static void write_text(const char *path, const char *text) {
    char folder[128];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "w");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static long quota_with(const char *groups, const char *mounts) {
    write_text("quota/cgroup", groups);
    write_text("quota/mountinfo", mounts);
    return vcni_cpu_quota("quota/cgroup", "quota/mountinfo");
}

TEST(version_2_gives_the_least_quota_from_the_group_upwards_rounded_up) {
    static const char mounts[] = "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
                                 "30 22 0:26 / quota/v\\0402 rw shared:4 master:1 - cgroup2 cgroup2 rw\n";
    write_text("quota/v 2/cpu.max", "max 100000\n");
    write_text("quota/v 2/pod/cpu.max", "250000 100000\n");
    write_text("quota/v 2/pod/wide/cpu.max", "800000 100000\n");
    write_text("quota/v 2/pod/a:b/cpu.max", "10000 100000\n");
    write_text("quota/v 2/pod/two/cpu.max", "100000 50000\n");
    assert_int_equal(quota_with("0::/\n", mounts), LONG_MAX);
    assert_int_equal(quota_with("0::/pod\n", mounts), 3);
    assert_int_equal(quota_with("0::/pod/wide\n", mounts), 3);
    assert_int_equal(quota_with("0::/pod/wide/no-controller\n", mounts), 3);
    assert_int_equal(quota_with("0::/pod/two\n", mounts), 2);
    assert_int_equal(quota_with("0::/pod/a:b\n", mounts), 1);
    assert_int_equal(quota_with("0::/\n", "30 22 0:26 / quota/v\\0402/pod rw - cgroup2 none rw\n"), 3);
}

TEST(version_1_is_read_where_its_cpu_controller_is_mounted) {
    static const char mounts[] = "35 30 0:31 /docker/a quota/cpuset rw - cgroup cgroup rw,cpuset\n"
                                 "36 30 0:32 /docker/a quota/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                                 "37 30 0:33 / quota/unified rw - cgroup2 cgroup2 rw\n";
    write_text("quota/cpuset/cpu.cfs_quota_us", "1000\n");
    write_text("quota/cpuset/cpu.cfs_period_us", "100000\n");
    write_text("quota/cpu/cpu.cfs_quota_us", "400000\n");
    write_text("quota/cpu/cpu.cfs_period_us", "100000\n");
    write_text("quota/cpu/free/cpu.cfs_quota_us", "-1\n");
    write_text("quota/cpu/free/cpu.cfs_period_us", "100000\n");
    write_text("quota/cpu/job/cpu.cfs_quota_us", "150000\n");
    write_text("quota/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(quota_with("3:cpuset:/docker/a/job\n2:cpu,cpuacct:/docker/a\n0::/\n", mounts), 4);
    assert_int_equal(quota_with("2:cpuacct,cpu:/docker/a/free\n", mounts), 4);
    assert_int_equal(quota_with("2:cpu,cpuacct:/docker/a/job\n", mounts), 2);
    assert_int_equal(quota_with("2:cpu,cpuacct:/docker/ab\n", mounts), LONG_MAX);
}

TEST(files_that_are_missing_or_cut_short_set_no_quota) {
    assert_int_equal(vcni_cpu_quota("quota/missing", "quota/missing"), LONG_MAX);
    write_text("quota/odd/cpu.max", "100000\n");
    assert_int_equal(quota_with("0::/\n", "1 2 0:1 / quota/odd rw - cgroup2 none rw\n"), LONG_MAX);
    assert_int_equal(quota_with("\n0\n0:\n0::\n0::/", "\n1 2 - \n1 2 3 4 5 - cgroup2\n - a b c\n"), LONG_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_gives_the_least_quota_from_the_group_upwards_rounded_up),
        cmocka_unit_test(version_1_is_read_where_its_cpu_controller_is_mounted),
        cmocka_unit_test(files_that_are_missing_or_cut_short_set_no_quota),
    };
    return RUN_TESTS(tests);
}
