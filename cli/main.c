/* warpbeat: the program that users type, the commands that need only local files, and the service's children.
 */
#include <signal.h>
#include <string.h>

#include "cli/program.h"
#include "http/jobs/child/main.h"

static const wb_command_handler handlers[] = {
    {"analyze", wb_analyze_command},   {"compare", wb_compare_command},
    {"generate", wb_generate_command}, {"check", wb_check_command},
    {"edit", wb_edit_command},         {"lock", wb_lock_command},
    {"remix", wb_remix_command},       {"recipe", wb_recipe_command},
    {"replay", wb_replay_command},     {0},
};

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], WB_CHILD_COMMAND) == 0) {
        signal(SIGXFSZ, SIG_IGN); /* a write past a size limit is then an error with a message */
        return wb_run_child(words + 2);
    }
    return wb_program_main(WB_PROGRAM_MAIN, handlers, count, words);
}
