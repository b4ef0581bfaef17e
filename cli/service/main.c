/* warpbeat-service, which `warpbeat` becomes for the commands that use a network or a store. */
#include <signal.h>
#include <string.h>

#include "cli/program.h"
#include "http/jobs/child/main.h"

static const wb_command_handler handlers[] = {
    {"serve", wb_serve_command},     {"worker", wb_worker_command},
    {"migrate", wb_migrate_command}, {"token", wb_token_command},
    {"backup", wb_backup_command},   {"verify", wb_verify_command},
    {"export", wb_export_command},   {0},
};

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], WB_CHILD_COMMAND) == 0) {
        signal(SIGXFSZ, SIG_IGN); /* a write past a size limit is then an error with a message */
        return wb_run_child(words + 2);
    }
    return wb_program_main(WB_PROGRAM_SERVICE, handlers, count, words);
}
