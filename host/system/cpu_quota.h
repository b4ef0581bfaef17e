/* The share of the processors that a container is given. The list of cores that a process may use does not
 * show it. */
#ifndef WB_HOST_SYSTEM_CPU_QUOTA_H
#define WB_HOST_SYSTEM_CPU_QUOTA_H

/* In cores, which may be a fraction; INFINITY if there is none. `root` is the folder that holds proc and sys.
 */
double wb_cpu_quota(const char *root);

#endif
