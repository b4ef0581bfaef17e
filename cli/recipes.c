/* warpbeat recipe, lock and remix: the commands that write a recipe. */
#include <assert.h>
#include <stdio.h>

#include "cli/cli.h"
#include "generator/recipe/built_in.h"
#include "host/pipeline/edits.h"
#include "host/system/file.h"

bool wb_recipe_command(wb_arguments *arguments) {
    const char *name = arguments->operands.items[0];
    const char *version = wb_built_in_meant(name);
    if (!version)
        return wb_fail(arguments->error, "there is no built-in recipe \"%.64s\"%s", name,
                       wb_hint_for(name, wb_built_in_names).text);
    wb_buffer text = {0};
    wb_append_text(&text, wb_built_in_recipe(version));
    return wb_output(arguments, &text);
}

/* The file that a flag or else the recipe gives for the key, or NULL if its name needs no change. The caller
 * frees it. */
static char *relative_file(const wb_arguments *arguments, const json_t *recipe, const char *recipe_path,
                           const char *key) {
    const char *flag = wb_argument(arguments, key);
    if (flag)
        return wb_copy_text(flag);
    const char *name = json_string_value(json_object_get(recipe, key));
    if (!name || *name == '/' || wb_built_in_meant(name))
        return NULL;
    return wb_path_beside(recipe_path, name);
}

/* A recipe finds its files beside itself, so their names follow it to its new place. */
static void relocate_files(const wb_arguments *arguments, json_t *recipe) {
    static const char *const keys[] = {"extends", "midi", "script"};
    const char *source = wb_argument(arguments, "recipe");
    const char *target = wb_argument(arguments, "output");
    if (!source)
        source = ".";
    if (!target)
        target = source;
    for (size_t i = 0; i < WB_COUNT(keys); i++) {
        char *file = relative_file(arguments, recipe, source, keys[i]);
        char *new_name = file ? wb_relative_path(target, file) : NULL;
        if (new_name)
            json_object_set_new(recipe, keys[i], json_string(new_name));
        free(file);
        free(new_name);
    }
}

static bool output_recipe(const wb_arguments *arguments, json_t *recipe) {
    wb_buffer text = {0};
    relocate_files(arguments, recipe);
    wb_json_write_tidy(recipe, &text);
    if (text.count <= WB_MOST_RECIPE_BYTES)
        return wb_output(arguments, &text);
    WB_CLEAR(&text);
    return wb_fail_as(arguments->error, WB_ERROR_LIMIT,
                      "the recipe would pass the limit of 4 MiB; lock a shorter passage");
}

/* What an edit starts from. */
typedef struct {
    wb_design design;
    json_t *own_recipe;
    wb_loaded_track tracks[2]; /* one for each operand */
} edit_inputs;

/* Always free the inputs. */
static bool load_inputs(const wb_arguments *arguments, const wb_request *request, edit_inputs *inputs) {
    *inputs = (edit_inputs){0};
    if (arguments->failed || !wb_load_design(request, &inputs->design, arguments->error))
        return false;
    inputs->own_recipe = wb_own_recipe(request, arguments->error);
    if (!inputs->own_recipe)
        return false;
    assert(arguments->operands.count <= WB_COUNT(inputs->tracks));
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (!wb_load_track(arguments->operands.items[i], request, &inputs->tracks[i], arguments->error))
            return false;
    return true;
}

static void free_inputs(edit_inputs *inputs) {
    json_decref(inputs->own_recipe);
    for (size_t i = 0; i < WB_COUNT(inputs->tracks); i++)
        wb_loaded_track_free(&inputs->tracks[i]);
    wb_design_free(&inputs->design);
}

bool wb_lock_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    const char *name = wb_argument(arguments, "name");
    wb_lock lock = {.name = name ? name : "locked"};
    lock.from = wb_time_argument(arguments, "from");
    lock.to = wb_time_argument(arguments, "to");
    if (lock.from.unit == WB_UNSET || lock.to.unit == WB_UNSET)
        wb_arguments_fail(arguments, "lock needs --from and --to");
    edit_inputs inputs;
    bool ok =
        load_inputs(arguments, &request, &inputs) &&
        wb_lock_passage(inputs.own_recipe, &inputs.tracks[0], &inputs.design, &lock, arguments->error) &&
        output_recipe(arguments, inputs.own_recipe);
    free_inputs(&inputs);
    return ok;
}

static bool remix(const wb_arguments *arguments, const edit_inputs *inputs) {
    wb_texts notes = {0};
    json_t *moved = wb_carry_to_new_mix(inputs->own_recipe, &inputs->tracks[0], &inputs->tracks[1],
                                        &inputs->design, &notes, arguments->error);
    bool ok = moved && output_recipe(arguments, moved);
    WB_EACH (note, &notes)
        fprintf(stderr, "%s\n", *note);
    wb_texts_free(&notes);
    json_decref(moved);
    return ok;
}

bool wb_remix_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    edit_inputs inputs;
    bool ok = load_inputs(arguments, &request, &inputs) && remix(arguments, &inputs);
    free_inputs(&inputs);
    return ok;
}
