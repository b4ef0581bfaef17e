#include "host/system/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void wb_add_words(wb_command_line *line, const char *const *words) {
    for (; *words; words++)
        WB_PUSH(line, *words);
}

/* `variable` is "NAME=value". */
static bool is_secret(const char *variable) {
    static const char *const prefixes[] = {"AWS_", "PG", "WARPBEAT_TOKEN=", "WARPBEAT_DATABASE="};
    for (size_t i = 0; i < WB_COUNT(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* The caller frees the list, but not its texts. */
static char **environment_without_secrets(void) {
    wb_texts kept = {0};
    for (size_t i = 0; environ[i]; i++)
        if (!is_secret(environ[i]))
            WB_PUSH(&kept, environ[i]);
    WB_PUSH(&kept, NULL);
    return kept.items;
}

static void redirect(posix_spawn_file_actions_t *actions, int source, int target) {
    if (source < 0)
        posix_spawn_file_actions_addopen(actions, target, "/dev/null", O_RDWR, 0);
    else
        posix_spawn_file_actions_adddup2(actions, source, target);
}

/* The child must not inherit the signals that a server blocks or ignores. */
static void reset_signals(posix_spawnattr_t *attributes) {
    sigset_t blocked;
    sigemptyset(&blocked);
    posix_spawnattr_setsigmask(attributes, &blocked);
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_setsigdefault(attributes, &restored);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

static bool spawn(const char *const *arguments, wb_streams streams, char **environment, pid_t *child,
                  wb_error *error) {
    const char *program = arguments[0];
    assert(program);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, streams.input, STDIN_FILENO);
    redirect(&actions, streams.output, STDOUT_FILENO);
    redirect(&actions, streams.errors, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes);

    int code = posix_spawnp(child, program, &actions, &attributes, (char *const *)arguments, environment);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code == ENOENT)
        return wb_fail_as(error, WB_ERROR_NOT_FOUND, "%s is not installed", program);
    if (code != 0) {
        errno = code;
        return wb_fail_system(error, "cannot start %s", program);
    }
    return true;
}

bool wb_spawn_process(const char *const *arguments, wb_streams streams, pid_t *child, wb_error *error) {
    char **environment = environment_without_secrets();
    bool started = spawn(arguments, streams, environment, child, error);
    free((void *)environment);
    return started;
}

bool wb_spawn_trusted_process(const char *const *arguments, wb_streams streams, pid_t *child,
                              wb_error *error) {
    return spawn(arguments, streams, environ, child, error);
}

int wb_wait_process(pid_t child) {
    int status = 0;
    for (;;) {
        pid_t ended = waitpid(child, &status, 0);
        if (ended >= 0 || errno != EINTR)
            return status;
    }
}

char *wb_own_program(void) {
    char *path = realpath(WB_THIS_PROGRAM, NULL);
    return path ? path : wb_copy_text("warpbeat");
}

bool wb_wait_semaphore(sem_t *semaphore, int seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += seconds;
    return sem_timedwait(semaphore, &until) == 0;
}

double wb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
