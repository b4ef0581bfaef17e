/* warpbeat recipe, edit, lock and remix: the commands that write a recipe. */
#include <assert.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "cli/edit_words.h"
#include "generator/recipe/built_in.h"
#include "host/pipeline/edits.h"
#include "host/pipeline/remix.h"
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
    if (strcmp(key, "look") == 0 && !wb_is_look_file(name))
        return NULL;
    return wb_path_beside(recipe_path, name);
}

/* A recipe finds its files beside itself, so their names follow it to its new place. */
static void relocate_files(const wb_arguments *arguments, json_t *recipe) {
    static const char *const keys[] = {"extends", "midi", "script", "look"};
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
    wb_loaded_track tracks[2]; /* from the first operands */
} edit_inputs;

/* Always free the inputs. */
static bool load_inputs(const wb_arguments *arguments, const wb_request *request, size_t track_count,
                        edit_inputs *inputs) {
    *inputs = (edit_inputs){0};
    if (arguments->failed || !wb_load_design(request, &inputs->design, arguments->error))
        return false;
    inputs->own_recipe = wb_own_recipe(request, arguments->error);
    if (!inputs->own_recipe)
        return false;
    assert(track_count <= WB_COUNT(inputs->tracks));
    for (size_t i = 0; i < track_count; i++)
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

/* A file is named from here, and the recipe will name it from its own place. */
static bool load_new_base(const wb_arguments *arguments, json_t *edit, wb_design *base) {
    wb_request request = wb_request_defaults();
    request.recipe = wb_edit_switches_to(edit);
    if (!request.recipe)
        return true;
    if (!wb_load_design(&request, base, arguments->error))
        return false;
    const char *source = wb_argument(arguments, "recipe");
    const char *built_in = wb_built_in_meant(request.recipe);
    if (wb_is_same_file(request.recipe, source) ||
        wb_is_same_file(request.recipe, wb_argument(arguments, "output")))
        return wb_fail(arguments->error, "%s: a recipe cannot extend itself", request.recipe);
    char *name = built_in ? wb_copy_text(built_in) : wb_relative_path(source ? source : ".", request.recipe);
    if (name)
        json_object_set_new(edit, "recipe", json_string(name));
    free(name);
    return true;
}

static void print_answer(const json_t *answer) {
    size_t index;
    json_t *text;
    json_array_foreach (json_object_get(answer, "notes"), index, text)
        fprintf(stderr, "%s\n", json_string_value(text));
    json_array_foreach (json_object_get(answer, "placed"), index, text)
        fprintf(stderr, "Its id is \"%s\".\n", json_string_value(text));
}

/* Takes the edit. */
static bool apply_edit(wb_arguments *arguments, json_t *edit) {
    wb_request request = wb_request_from(arguments);
    if (json_object_get(edit, "seed")) /* the flag is the passage's, and the level keeps its own */
        request.seed = WB_NOT_GIVEN;
    edit_inputs inputs;
    wb_design base = {0};
    json_t *answer = NULL;
    if (load_inputs(arguments, &request, 1, &inputs) && load_new_base(arguments, edit, &base)) {
        wb_edit_request edit_request = {.edit = edit, .new_base = base.recipe, .checks_level = true};
        answer = wb_edit_recipe(inputs.own_recipe, &inputs.tracks[0], &inputs.design, &edit_request,
                                arguments->error);
    }
    bool ok = answer && output_recipe(arguments, inputs.own_recipe);
    if (ok)
        print_answer(answer);
    json_decref(answer);
    json_decref(edit);
    wb_design_free(&base);
    free_inputs(&inputs);
    return ok;
}

/* Without --recipe an edit starts afresh, so to write it over a file would lose the edits that are there. */
static bool would_lose_edits(const wb_arguments *arguments) {
    const char *output = wb_argument(arguments, "output");
    const char *recipe = wb_argument(arguments, "recipe");
    struct stat status;
    return !recipe && output && stat(output, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool wb_edit_command(wb_arguments *arguments) {
    if (would_lose_edits(arguments))
        wb_arguments_fail(arguments, "%s is there already; to add this edit to it, give it as --recipe too",
                          wb_argument(arguments, "output"));
    return apply_edit(arguments, wb_edit_from_words(arguments));
}

bool wb_lock_command(wb_arguments *arguments) {
    json_t *edit = wb_edit_from_flags(arguments, WB_EDIT_LOCK);
    if (!json_object_get(edit, "name"))
        json_object_set_new(edit, "name", json_string(WB_USUAL_LOCK_NAME));
    return apply_edit(arguments, edit);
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
    bool ok = load_inputs(arguments, &request, 2, &inputs) && remix(arguments, &inputs);
    free_inputs(&inputs);
    return ok;
}
