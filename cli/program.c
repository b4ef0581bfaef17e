#include "cli/program.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/version.h"
#include "host/script/script.h"
#include "host/system/file.h"
#include "host/system/process.h"

static const struct {
    const char *file_name;
    const char *remedy; /* for when the file is missing */
} programs[] = {
    [WB_PROGRAM_MAIN] = {"warpbeat", "run make, or install Warpbeat again"},
    [WB_PROGRAM_SERVICE] = {"warpbeat-service", "run make, or install Warpbeat again"},
    [WB_PROGRAM_VIEWER] = {"warpbeat-view",
                           "install SDL2, libepoxy, cglm, ODE, GLib and FreeType, and run make"},
};

/* Returns only if it fails. The process keeps its id, so signals and the exit status need no passing on. It
 * keeps words[0] too, so that a message can name the program as the user typed it. */
static bool exec_program(wb_program program, char **words, wb_error *error) {
    char *own_path = wb_own_program();
    char *path = wb_path_beside(own_path, programs[program].file_name);
    execv(path, words);
    if (errno == ENOENT)
        wb_error_set(error, WB_ERROR_SYSTEM, "%s is not there; %s", path, programs[program].remedy);
    else
        wb_error_set_system(error, "%s cannot be started", path);
    free(own_path);
    free(path);
    return false;
}

static bool run_handler(const wb_command_handler *handlers, wb_arguments *arguments) {
    size_t index = 0;
    while (handlers[index].name && strcmp(handlers[index].name, arguments->command->name) != 0)
        index++;
    assert(handlers[index].name);
    return handlers[index].run(arguments);
}

static bool run_command(wb_program program, const wb_command_handler *handlers, wb_arguments *arguments,
                        char **words) {
    if (wb_argument(arguments, "help")) {
        wb_buffer text = {0};
        wb_write_command_help(arguments->command, &text);
        return wb_output_to(arguments, "-", &text);
    }
    if (arguments->command->program != program)
        return exec_program(arguments->command->program, words, arguments->error);
    return run_handler(handlers, arguments);
}

static void print_command_list(FILE *stream) {
    wb_buffer text = {0};
    wb_write_command_list(&text);
    fputs(text.items, stream);
    WB_CLEAR(&text);
}

int wb_program_main(wb_program program, const wb_command_handler *handlers, int count, char **words) {
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    signal(SIGXFSZ, SIG_IGN); /* a write past a size limit is then an error with a message */
    if (count < 2) {
        print_command_list(stderr);
        return WB_EXIT_USAGE;
    }
    if (wb_word_index(words[1], help_words) >= 0) {
        print_command_list(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(words[1], "--version") == 0)
        return puts("warpbeat " WB_VERSION) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    if (strcmp(words[1], WB_SCRIPT_COMMAND) == 0)
        wb_run_script_child();

    wb_error error;
    wb_arguments arguments;
    bool ok = wb_parse_arguments(words + 1, &arguments, &error);
    if (ok)
        ok = run_command(program, handlers, &arguments, words);
    WB_CLEAR(&arguments.operands);
    return ok ? EXIT_SUCCESS : wb_exit_with(&error);
}
