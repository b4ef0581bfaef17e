/* Where results and warnings go. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "cli/cli.h"
#include "host/pipeline/batch.h"
#include "host/system/file.h"

/* The commands that edit a recipe may write it back. A track is never an output, even if it was not given. */
static bool is_an_input(const wb_arguments *arguments, const char *path) {
    struct stat status;
    bool edits = wb_word_index(arguments->command->name, (const char *[]){"lock", "remix", NULL}) >= 0,
         found = wb_looks_like_audio(path) || wb_is_same_file(path, wb_argument(arguments, "midi")) ||
                 wb_is_same_file(path, wb_argument(arguments, "script")) ||
                 (!edits && wb_is_same_file(path, wb_argument(arguments, "recipe")));
    WB_EACH (operand, &arguments->operands)
        found |= wb_is_same_file(path, *operand);
    return found && !stat(path, &status) && S_ISREG(status.st_mode);
}

bool wb_output(const wb_arguments *arguments, wb_buffer *text) {
    return wb_output_to(arguments, wb_argument(arguments, "output"), text);
}

bool wb_output_to(const wb_arguments *arguments, const char *path, wb_buffer *text) {
    bool ok;
    if (!path || !strcmp(path, "-"))
        ok = wb_write_all(STDOUT_FILENO, text->items, text->count) ||
             wb_fail_system(arguments->error, "standard output cannot be written");
    else if (is_an_input(arguments, path))
        ok = wb_fail_as(arguments->error, WB_ERROR_USAGE,
                        "%s: is an input or a track, and would be lost; give the output another name", path);
    else
        ok = wb_write_file(path, text->items, text->count, arguments->error);
    WB_CLEAR(text);
    return ok;
}

bool wb_output_json(const wb_arguments *arguments, json_t *json) {
    wb_buffer text = {0};
    if (!json)
        return false;
    wb_json_write(json, &text);
    json_decref(json);
    return wb_output(arguments, &text);
}

void wb_warn_of_unused_recipe(const wb_arguments *arguments) {
    char *beside = wb_argument(arguments, "recipe") ? NULL : wb_recipe_beside(arguments->operands.items[0]);
    if (beside)
        fprintf(stderr,
                "warpbeat: warning: %s is used only for a folder of levels; here, give it as --recipe\n",
                beside);
    free(beside);
}

void wb_warn(const char *message) {
    fprintf(stderr, "warpbeat: warning: %s\n", message);
}
