/* Runs a designer's Lua script, whose spawns, cues and regions become one more layer of the recipe.
 *
 * It runs in a child process, which makes the limits of docs/scripts.md certain: neither pcall nor a long
 * pattern match can outlast it. The child reads a line of JSON and then the script's bytes from its standard
 * input. It writes the layer or an error's message to its standard output, and its exit status says which. */
#ifndef WB_HOST_SCRIPT_SCRIPT_H
#define WB_HOST_SCRIPT_SCRIPT_H

#include "generator/compile.h"

wb_script_runner wb_run_script;

/* The child is the same program, with this as its only argument. Each main must then call
 * wb_run_script_child.
 */
#define WB_SCRIPT_COMMAND "run-script"
_Noreturn void wb_run_script_child(void);

enum { WB_SCRIPT_SUCCEEDED = 0, WB_SCRIPT_FAILED = 3, WB_SCRIPT_PASSED_A_LIMIT = 4 };

/* Stops what the count of instructions cannot see, such as a pattern match. */
enum { WB_SCRIPT_CPU_SECONDS = 5 };

#endif
