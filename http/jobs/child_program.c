#include "http/jobs/child_program.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "host/system/file.h"
#include "host/system/process.h"

static char open_path[32];

/* Above the three streams, which are replaced in a child before it is started. Returns -1 on failure. */
static int open_program(const char *path) {
    int opened = open(path, O_PATH | O_CLOEXEC);
    if (opened < 0 || opened > STDERR_FILENO)
        return opened;
    int moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(opened);
    return moved;
}

bool wb_open_child_program(wb_error *error) {
    char *own_path = wb_own_program();
    char *path = wb_path_beside(own_path, "warpbeat");
    int descriptor = open_program(path);
    if (descriptor < 0)
        wb_error_set_system(error, "%s is needed to analyse tracks and make levels, and cannot be opened",
                            path);
    else
        snprintf(open_path, sizeof open_path, "/proc/self/fd/%d", descriptor);
    free(own_path);
    free(path);
    return descriptor >= 0;
}

const char *wb_child_program(void) {
    assert(open_path[0]);
    return open_path;
}
