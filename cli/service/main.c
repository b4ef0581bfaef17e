/* warpbeat-service, which `warpbeat` becomes for the commands that use a network or a store. */
#include "cli/program.h"

static const wb_command_handler handlers[] = {
    {"serve", wb_serve_command},   {"worker", wb_worker_command}, {"migrate", wb_migrate_command},
    {"token", wb_token_command},   {"backup", wb_backup_command}, {"verify", wb_verify_command},
    {"export", wb_export_command}, {"prune", wb_prune_command},   {0},
};

int main(int count, char **words) {
    return wb_program_main(WB_PROGRAM_SERVICE, handlers, count, words);
}
