/* warpbeat: the program that users type, and the commands that need only local files. */
#include "cli/program.h"

static const wb_command_handler handlers[] = {
    {"analyze", wb_analyze_command}, {"generate", wb_generate_command},
    {"check", wb_check_command},     {"lock", wb_lock_command},
    {"remix", wb_remix_command},     {"recipe", wb_recipe_command},
    {"replay", wb_replay_command},   {0},
};

int main(int count, char **words) {
    return wb_program_main(WB_PROGRAM_MAIN, handlers, count, words);
}
