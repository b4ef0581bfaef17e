/* Child programs, started with no shell, and the clock and the waiting that go with them. */
#ifndef WB_HOST_SYSTEM_PROCESS_H
#define WB_HOST_SYSTEM_PROCESS_H

#include <semaphore.h>
#include <sys/types.h>

#include "base/memory.h"
#include "host/system/errors.h"

/* A program's arguments as they are put together. The words belong to someone else. */
typedef WB_LIST(const char *) wb_command_line;

/* `words` ends with NULL, which is not added. */
void wb_add_words(wb_command_line *line, const char *const *words);

/* Descriptors for the child's three streams. -1 is the null device. */
typedef struct {
    int input;
    int output;
    int errors;
} wb_streams;

/* This name stays the running program, even after an upgrade has replaced the file. */
#define WB_THIS_PROGRAM "/proc/self/exe"

/* Looks arguments[0] up on the PATH. Fails as WB_ERROR_NOT_FOUND if there is no such program. Children read
 * untrusted input, so their environment has no tokens, passwords or keys. */
bool wb_spawn_process(const char *const *arguments, wb_streams streams, pid_t *child, wb_error *error);

/* The same with the whole environment, for a program that the operator has named. */
bool wb_spawn_trusted_process(const char *const *arguments, wb_streams streams, pid_t *child,
                              wb_error *error);

/* Waits for the child and returns its status as waitpid gives it. */
int wb_wait_process(pid_t child);

/* The path of the running program. The caller frees it. */
char *wb_own_program(void);

/* Waits on a semaphore for at most this long. False if the time ran out or a signal came. */
bool wb_wait_semaphore(sem_t *semaphore, int seconds);

/* Seconds on a clock that never steps. */
double wb_now(void);

#endif
