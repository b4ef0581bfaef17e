/* Control groups as containers and systemd lay them out, in a folder of the test's own. */
#include "host/system/cpu_quota.h"

#include <stdlib.h>

#include "host/system/file.h"
#include "tests/unit.h"

/* `files` has a path and a text for each, and ends with NULL. */
static double quota_with(const char *const *files) {
    char *root = wb_temporary_name();
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; files[i]; i += 2) {
        char *path = wb_format("%s/%s", root, files[i]);
        char *folder = wb_path_beside(path, ".");
        wb_error error;
        assert_true(wb_make_folders(folder, &error));
        assert_true(wb_write_scratch_file(path, files[i + 1], strlen(files[i + 1]), &error));
        free(folder);
        free(path);
    }
    double quota = wb_cpu_quota(root);
    wb_remove_tree(root);
    free(root);
    return quota;
}

#define QUOTA_WITH(...) quota_with((const char *const[]){"proc/self/cgroup", __VA_ARGS__, NULL})

TEST(a_container_sees_its_own_group_at_the_top) {
    assert_near(QUOTA_WITH("0::/\n", "sys/fs/cgroup/cpu.max", "150000 100000\n"), 1.5, 0);
}

TEST(the_tightest_group_above_holds) {
    double quota = QUOTA_WITH("0::/a.slice/b/c.service\n", "sys/fs/cgroup/a.slice/b/c.service/cpu.max",
                              "max 100000\n", "sys/fs/cgroup/a.slice/b/cpu.max", "800000 100000\n",
                              "sys/fs/cgroup/a.slice/cpu.max", "100000 50000\n");
    assert_near(quota, 2, 0);
}

TEST(version_1_names_a_path_that_the_container_does_not_have) {
    double quota =
        QUOTA_WITH("5:cpuset:/x\n4:cpu,cpuacct:/docker/ab12\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us",
                   "300000\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_near(quota, 3, 0);
}

TEST(with_no_quota_there_is_no_limit) {
    assert_true(isinf(QUOTA_WITH("0::/\n", "sys/fs/cgroup/cpu.max", "max 100000\n")));
    assert_true(isinf(QUOTA_WITH("1:cpu:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n",
                                 "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n")));
    assert_true(isinf(QUOTA_WITH("")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_sees_its_own_group_at_the_top),
        cmocka_unit_test(the_tightest_group_above_holds),
        cmocka_unit_test(version_1_names_a_path_that_the_container_does_not_have),
        cmocka_unit_test(with_no_quota_there_is_no_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
