#include "bindings/library/options.h"

#include "analyzer/corrections.h"
#include "generator/recipe/fields.h"

/* What messages call a recipe that was given as JSON. */
#define OWN_RECIPE_NAME "the recipe"

static bool is_json(const char *recipe) {
    const char *start = recipe + wb_byte_order_mark_length(recipe, strlen(recipe));
    start += strspn(start, " \t\r\n");
    return *start == '{' || *start == '[';
}

/* Files in memory lie in no folder. */
static char *locate_file(const char *from, const char *name) {
    (void)from;
    return wb_copy_text(name);
}

static bool copy_file(const warpbeat_file *file, wb_buffer *text, wb_error *error) {
    if (file->length > WB_MOST_RECIPE_BYTES)
        return wb_fail_as(error, WB_ERROR_LIMIT, "%.80s: is larger than the limit of %d bytes", file->name,
                          WB_MOST_RECIPE_BYTES);
    wb_append(text, file->bytes, file->length);
    return true;
}

static bool read_file(void *context, const char *name, wb_buffer *text, wb_error *error) {
    const warpbeat_options *options = context;
    if (strcmp(name, OWN_RECIPE_NAME) == 0 && options->recipe && is_json(options->recipe))
        return copy_file(&(warpbeat_file){name, options->recipe, strlen(options->recipe)}, text, error);
    for (size_t i = 0; i < options->file_count; i++)
        if (strcmp(options->files[i].name, name) == 0)
            return copy_file(&options->files[i], text, error);
    return wb_fail(
        error, "\"%.80s\" is not among the files in the options, and the library opens none itself", name);
}

static bool check_files(const warpbeat_options *options, wb_error *error) {
    if (options->file_count > 0 && !options->files)
        return wb_fail(error, "the options have a file_count, but no files");
    for (size_t i = 0; i < options->file_count; i++) {
        const warpbeat_file *file = &options->files[i];
        if (!file->name || (!file->bytes && file->length > 0))
            return wb_fail(error, "files[%zu] must have a name and bytes", i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(options->files[earlier].name, file->name) == 0)
                return wb_fail(error, "two files are called \"%.80s\"", file->name);
    }
    return true;
}

static bool read_overrides(const warpbeat_options *options, wb_recipe_inputs *overrides, wb_error *error) {
    bool has_offset = options->offset != WARPBEAT_NOT_GIVEN;
    *overrides = (wb_recipe_inputs){
        .corrections = {.bpm = options->bpm,
                        .offset = has_offset ? options->offset : 0,
                        .has_offset = has_offset,
                        .meter = options->meter,
                        .loop = options->loop},
        .difficulty = WB_NOT_GIVEN,
        .seed = options->seed == WARPBEAT_NOT_GIVEN ? WB_NOT_GIVEN : options->seed,
    };
    if (options->seed < WARPBEAT_NOT_GIVEN || (double)options->seed > WB_LARGEST_SEED)
        return wb_fail(error, "the seed must be a whole number from 0 to %.0f", WB_LARGEST_SEED);
    if (has_offset && !(options->offset >= 0 && options->offset < WB_LATEST))
        return wb_fail(error, "the offset must be the seconds into the track at which bar 1 starts");
    if (!wb_check_corrections(&overrides->corrections, WB_LATEST, error))
        return false;
    if (!options->difficulty)
        return true;
    overrides->difficulty = wb_name_index(options->difficulty, wb_difficulty_names);
    if (overrides->difficulty < 0)
        return wb_fail(error, "there is no difficulty \"%.80s\"%s", options->difficulty,
                       wb_hint_for(options->difficulty, wb_difficulty_names).text);
    return true;
}

bool wb_design_from_options(const warpbeat_options *given, wb_design *design, wb_error *error) {
    if (given && given->size != sizeof *given)
        return wb_fail(error, "the options must start from warpbeat_default_options(), of a header no newer "
                              "than this library");
    warpbeat_options options = given ? *given : warpbeat_default_options();
    wb_recipe_inputs overrides;
    if (!check_files(&options, error) || !read_overrides(&options, &overrides, error))
        return false;
    const char *name = options.recipe && is_json(options.recipe) ? OWN_RECIPE_NAME : options.recipe;
    if (name && !*name)
        return wb_fail(error, "the recipe is empty; give a name or JSON, or leave it out");
    wb_recipe_source source = {.locate = locate_file, .read = read_file, .context = &options};
    return wb_read_design(name, &overrides, &source, design, error);
}
