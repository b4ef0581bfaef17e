/* A Lua script becomes a layer of the recipe: one region that holds its spawns, cues and regions. */
#ifndef WB_HOST_SCRIPT_SCRIPT_H
#define WB_HOST_SCRIPT_SCRIPT_H

#include "generator/generate.h"

/* Runs it in a child process, under the caps of docs/scripts.md. Returns NULL on failure. */
json_t *wb_run_script(const wb_generate_options *options, wb_error *error);

/* That child is the same program, with this as its only argument. Each main must then call this. */
#define WB_SCRIPT_COMMAND "run-script"
_Noreturn void wb_be_script_child(void);

#endif
