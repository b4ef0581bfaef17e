/* Where results and warnings go. */
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/json_write.h"
#include "cli/cli.h"
#include "host/pipeline/batch.h"
#include "host/system/file.h"

/* The commands that edit a recipe may write it back, so to them it does not count. */
static bool is_an_input(const wb_arguments *arguments, const char *path) {
    static const char *const recipe_editors[] = {"edit", "lock", "remix", NULL};
    WB_EACH (operand, &arguments->operands)
        if (wb_is_same_file(path, *operand))
            return true;
    if (wb_is_same_file(path, wb_argument(arguments, "midi")))
        return true;
    if (wb_is_same_file(path, wb_argument(arguments, "script")))
        return true;
    if (wb_is_same_file(path, wb_argument(arguments, "reference")))
        return true;
    bool edits_recipe = wb_word_index(arguments->command->name, recipe_editors) >= 0;
    return !edits_recipe && wb_is_same_file(path, wb_argument(arguments, "recipe"));
}

/* A track is never an output, even if it was not given. A device or a pipe loses nothing. */
static bool would_lose_a_file(const wb_arguments *arguments, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    return wb_looks_like_audio(path) || is_an_input(arguments, path);
}

static bool write_output(const wb_arguments *arguments, const char *path, const wb_buffer *text) {
    wb_error *error = arguments->error;
    if (!path || strcmp(path, "-") == 0)
        return wb_write_standard_output(text->items, text->count, error);
    if (would_lose_a_file(arguments, path))
        return wb_fail_as(error, WB_ERROR_USAGE,
                          "%s: is an input or a track, and would be lost; give the output another name",
                          path);
    return wb_write_file(path, text->items, text->count, error);
}

bool wb_output_to(const wb_arguments *arguments, const char *path, wb_buffer *text) {
    bool ok = write_output(arguments, path, text);
    WB_CLEAR(text);
    return ok;
}

bool wb_output(const wb_arguments *arguments, wb_buffer *text) {
    return wb_output_to(arguments, wb_argument(arguments, "output"), text);
}

bool wb_output_json(const wb_arguments *arguments, json_t *json) {
    if (!json)
        return false;
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    return wb_output(arguments, &text);
}

void wb_warn_of_unused_recipe(const wb_arguments *arguments) {
    assert(arguments->operands.count > 0);
    if (wb_argument(arguments, "recipe"))
        return;
    char *recipe = wb_recipe_beside(arguments->operands.items[0]);
    if (!recipe)
        return;
    char *message = wb_format("%s is used only for a folder of levels; here, give it as --recipe", recipe);
    wb_warn(message);
    free(message);
    free(recipe);
}

void wb_warn(const char *message) {
    fprintf(stderr, "warpbeat: warning: %s\n", message);
}
