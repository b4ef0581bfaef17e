/* warpbeat: finds the command, and turns its result into an exit status. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/version.h"
#include "cli/cli.h"
#include "host/script/script.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "http/work/child.h"

static const struct {
    const char *name;
    wb_command_function *run;
} functions[] = {
    {"analyze", wb_analyze_command}, {"generate", wb_generate_command}, {"check", wb_check_command},
    {"lock", wb_lock_command},       {"remix", wb_remix_command},       {"recipe", wb_recipe_command},
    {"replay", wb_replay_command},   {"serve", wb_serve_command},       {"token", wb_token_command},
    {"backup", wb_backup_command},   {"export", wb_export_command},     {"worker", wb_worker_command},
    {"migrate", wb_migrate_command}, {"verify", wb_verify_command},
};

/* The viewer is a program of its own, so that everything else runs with no SDL or OpenGL installed. */
static bool start_viewer(char **words, wb_error *error) {
    char *own = wb_own_program(), *viewer = wb_path_beside(own, "warpbeat-view");
    words[0] = viewer;
    execv(viewer, words);
    if (errno == ENOENT)
        wb_error_set(error, WB_ERROR_SYSTEM,
                     "%s is not there; install SDL2, libepoxy, cglm and FreeType, and run make", viewer);
    else
        wb_error_set_system(error, "%s cannot be started", viewer);
    free(own);
    free(viewer);
    return false;
}

static bool run(wb_arguments *arguments, char **words) {
    if (wb_argument(arguments, "help")) {
        wb_buffer text = {0};
        wb_write_help(arguments->command, &text);
        return wb_output(&(wb_arguments){.error = arguments->error}, &text);
    }
    for (size_t i = 0; i < WB_COUNT(functions); i++)
        if (!strcmp(functions[i].name, arguments->command->name))
            return functions[i].run(arguments);
    return start_viewer(words, arguments->error);
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); /* a write past a size limit is then an error with a message */
    if (count > 1 && !strcmp(words[1], "--version"))
        return puts("warpbeat " WB_VERSION) < 0;
    if (count > 1 && !strcmp(words[1], WB_CHILD_COMMAND))
        return wb_run_child(words + 2);
    if (count > 1 && !strcmp(words[1], WB_SCRIPT_COMMAND))
        wb_be_script_child();
    if (count < 2 || wb_word_index(words[1], (const char *[]){"--help", "-h", "help", NULL}) >= 0) {
        wb_buffer text = {0};
        wb_write_help(NULL, &text);
        fputs(text.items, count < 2 ? stderr : stdout);
        free(text.items);
        return count < 2 ? 2 : 0;
    }
    wb_error error;
    wb_arguments arguments;
    bool ok = wb_parse_arguments(words + 1, &arguments, &error) && run(&arguments, words);
    free((void *)arguments.operands.items);
    return ok ? 0 : wb_exit_with(&error);
}
