/* The program that tasks run in. It is `warpbeat`, which starts in a fifth of the time that warpbeat-service
 * takes with its libraries, and which holds no code that could reach the store. */
#ifndef WB_HTTP_JOBS_CHILD_PROGRAM_H
#define WB_HTTP_JOBS_CHILD_PROGRAM_H

#include "base/error.h"

/* Once, before any thread starts. It stays open, so children are of this version even after an upgrade has
 * replaced the file. */
bool wb_open_child_program(wb_error *error);

/* A path to start it by. */
const char *wb_child_program(void);

#endif
