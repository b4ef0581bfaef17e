/* warpbeat recipe, lock and remix: the commands that write a recipe. */
#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "cli/cli.h"
#include "generator/recipe/layers.h"
#include "host/pipeline/edits.h"
#include "host/system/file.h"

bool wb_recipe_command(wb_arguments *arguments) {
    const char *name = arguments->operands.items[0], *recipe = wb_built_in_recipe(name);
    if (!recipe)
        return wb_fail(arguments->error, "there is no built-in recipe \"%.64s\"; did you mean \"%s\"?", name,
                       wb_nearest_word(name, wb_built_in_names));
    wb_buffer text = {0};
    wb_append(&text, recipe, strlen(recipe));
    return wb_output(arguments, &text);
}

/* A recipe finds its files beside itself, so their names follow it to its new place. */
static void relocate_files(const wb_arguments *arguments, json_t *recipe) {
    const char *source = wb_argument(arguments, "recipe"), *target = wb_argument(arguments, "output");
    source = source ? source : ".";
    for (const char *const *key = (const char *[]){"extends", "midi", "script", NULL}; *key; key++) {
        const char *flag = wb_argument(arguments, *key),
                   *name = json_string_value(json_object_get(recipe, *key));
        char *path = flag                                                ? wb_copy_text(flag)
                     : name && *name != '/' && !wb_built_in_recipe(name) ? wb_path_beside(source, name)
                                                                         : NULL;
        char *way = path ? wb_path_from(target ? target : source, path) : NULL;
        if (way)
            json_object_set_new(recipe, *key, json_string(way));
        free(path);
        free(way);
    }
}

static bool output_recipe(const wb_arguments *arguments, json_t *recipe) {
    wb_buffer text = {0};
    relocate_files(arguments, recipe);
    wb_json_write_tidy(recipe, &text);
    if (text.count <= WB_MOST_RECIPE_BYTES)
        return wb_output(arguments, &text);
    free(text.items);
    return wb_fail_as(arguments->error, WB_ERROR_LIMIT,
                      "the recipe would pass the limit of 4 MiB; lock a shorter passage");
}

bool wb_lock_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    wb_error *error = arguments->error;
    wb_lock lock = {wb_argument(arguments, "name"), wb_time_argument(arguments, "from"),
                    wb_time_argument(arguments, "to")};
    if (!lock.from.unit || !lock.to.unit)
        wb_arguments_fail(arguments, "lock needs --from and --to");
    lock.name = lock.name ? lock.name : "locked";
    wb_design design = {0};
    wb_loaded_track heard = {0};
    json_t *own = NULL;
    bool ok = !arguments->failed && wb_load_design(&request, &design, error) &&
              (own = wb_own_recipe(&request, error)) &&
              wb_load_track(arguments->operands.items[0], &request, &heard, error) &&
              wb_lock_passage(own, &heard, &design, &lock, error) && output_recipe(arguments, own);
    json_decref(own);
    wb_loaded_track_free(&heard);
    wb_design_free(&design);
    return ok;
}

bool wb_remix_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    wb_error *error = arguments->error;
    wb_design design = {0};
    wb_loaded_track old = {0}, fresh = {0};
    wb_texts notes = {0};
    json_t *own = NULL, *moved = NULL;
    bool ok = !arguments->failed && wb_load_design(&request, &design, error) &&
              (own = wb_own_recipe(&request, error)) &&
              wb_load_track(arguments->operands.items[0], &request, &old, error) &&
              wb_load_track(arguments->operands.items[1], &request, &fresh, error) &&
              (moved = wb_follow_mix(own, &old, &fresh, &design, &notes, error)) &&
              output_recipe(arguments, moved);
    WB_EACH (note, &notes)
        fprintf(stderr, "%s\n", *note);
    wb_texts_free(&notes);
    json_decref(own);
    json_decref(moved);
    wb_loaded_track_free(&old);
    wb_loaded_track_free(&fresh);
    wb_design_free(&design);
    return ok;
}
