/* Linux keeps a quota in the folder of a control group, as microseconds in each period. The tightest of a
 * process's own group and those above it holds. */
#include "host/system/cpu_quota.h"

#include <math.h>
#include <stdio.h>

#include "host/system/file.h"

enum { MOST_FILE_BYTES = 1 << 20 };

/* Empty if it cannot be read. The caller frees it. */
static char *read_text(const char *folder, const char *name) {
    char *path = wb_format("%s/%s", folder, name);
    wb_buffer text;
    wb_error ignored;
    bool is_read = wb_read_file(path, MOST_FILE_BYTES, &text, &ignored);
    free(path);
    return is_read ? text.items : wb_copy_text("");
}

/* Version 2 has both numbers in one file, and version 1 a file for each. With no quota the first is "max" or
 * -1. */
static double quota_of_group(const char *folder) {
    char *files[] = {read_text(folder, "cpu.max"), read_text(folder, "cpu.cfs_quota_us"),
                     read_text(folder, "cpu.cfs_period_us")};
    char *numbers = wb_format("%s %s %s", files[0], files[1], files[2]);
    char *rest;
    double quota = strtod(numbers, &rest);
    double period = strtod(rest, NULL);
    free(numbers);
    for (size_t i = 0; i < WB_COUNT(files); i++)
        free(files[i]);
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/* In a container the mount's own folder is its group, whatever the path says, so that is always read too. */
static double tightest_quota(const char *mount, const char *group) {
    char *folder = wb_format("%s%s", mount, group);
    double quota = quota_of_group(folder);
    for (char *slash = strrchr(folder, '/'); slash >= folder + strlen(mount); slash = strrchr(folder, '/')) {
        *slash = '\0';
        quota = fmin(quota, quota_of_group(folder));
    }
    free(folder);
    return quota;
}

/* The line is "0::/group" in version 2, and like "4:cpu,cpuacct:/group" in version 1. */
static double quota_of_line(const char *root, char *line) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line)
        return INFINITY;
    char *listed = wb_format(",%s,", controllers);
    bool is_version_1 = strstr(listed, ",cpu,") != NULL;
    free(listed);
    if (*controllers && !is_version_1)
        return INFINITY;
    char *mount = wb_format("%s/sys/fs/cgroup%s", root, is_version_1 ? "/cpu" : "");
    double quota = tightest_quota(mount, line);
    free(mount);
    return quota;
}

double wb_cpu_quota(const char *root) {
    char *groups = read_text(root, "proc/self/cgroup");
    double quota = INFINITY;
    for (char *rest = groups; rest;)
        quota = fmin(quota, quota_of_line(root, strsep(&rest, "\n")));
    free(groups);
    return quota;
}
