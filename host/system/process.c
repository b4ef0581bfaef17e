#include "host/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"

/* The caller frees the list, but not its texts. */
static char **without_secrets(void) {
    static const char *const starts[] = {"AWS_", "PG", "WARPBEAT_TOKEN=", "WARPBEAT_DATABASE="};
    wb_texts kept = {0};
    for (char **entry = environ; *entry; entry++) {
        bool secret = false;
        for (size_t i = 0; i < WB_COUNT(starts); i++)
            secret |= !strncmp(*entry, starts[i], strlen(starts[i]));
        if (!secret)
            WB_PUSH(&kept, *entry);
    }
    WB_PUSH(&kept, NULL);
    return kept.items;
}

bool wb_spawn_process(const char *const *arguments, wb_streams streams, pid_t *child, wb_error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int sources[] = {streams.input, streams.output, streams.errors};
    for (int target = 0; target < 3; target++)
        if (sources[target] < 0)
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, sources[target], target);
    /* The child must not inherit the signals that a server blocks or ignores. */
    posix_spawnattr_t attributes;
    sigset_t none, defaults;
    sigemptyset(&none);
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    char **environment = without_secrets();
    int code =
        posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments, environment);
    free((void *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code == ENOENT)
        return wb_fail_as(error, WB_ERROR_NOT_FOUND, "%s is not installed", arguments[0]);
    errno = code;
    return code == 0 || wb_fail_system(error, "cannot start %s", arguments[0]);
}

int wb_wait_process(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

char *wb_own_program(void) {
    char *path = realpath(WB_THIS_PROGRAM, NULL);
    return path ? path : wb_copy_text("warpbeat");
}

bool wb_wait_for(sem_t *semaphore, int seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += seconds;
    return !sem_timedwait(semaphore, &until);
}

double wb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
