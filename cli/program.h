/* From a command line to an exit status.
 *
 * Warpbeat is three programs in one folder, so that each loads only the libraries that it uses: libcurl and
 * libpq slow every start, and a server has no SDL or OpenGL. Users type only `warpbeat`. The table of
 * commands says which program runs each, and a program that is given another's command replaces itself with
 * that one. */
#ifndef WB_CLI_PROGRAM_H
#define WB_CLI_PROGRAM_H

#include "cli/cli.h"

typedef struct {
    const char *name;
    wb_command_function *run;
} wb_command_handler;

/* Does the work of main() for `program`, and returns the exit status. `handlers` has a row for each of that
 * program's commands, and ends with a NULL name. */
int wb_program_main(wb_program program, const wb_command_handler *handlers, int count, char **words);

#endif
