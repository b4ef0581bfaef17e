#include "generator/recipe/layers.h"

#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "base/json_write.h"
#include "generator/recipe/merge.h"
#include "generator/recipe/recipe.h"

enum { LONGEST_CHAIN = 16 };

WB_EMBED(hyperspace_1, "generator/recipes/hyperspace.1.json");
WB_EMBED(harvest_1, "generator/recipes/harvest.1.json");
WB_EMBED(assault_1, "generator/recipes/assault.1.json");

const char *const wb_built_in_names[] = {"hyperspace", "harvest", "assault", NULL};

/* A released version stays here unchanged. Newer ones go first, where the bare name finds them. */
static const struct {
    const char *name, *text;
} built_ins[] = {{"hyperspace@1", hyperspace_1}, {"harvest@1", harvest_1}, {"assault@1", assault_1}, {0}};

static size_t find_built_in(const char *name) {
    size_t i = 0, length = strlen(name);
    while (built_ins[i].name &&
           (strncmp(built_ins[i].name, name, length) != 0 || !strchr("@", built_ins[i].name[length])))
        i++;
    return i;
}

const char *wb_built_in_recipe(const char *name) {
    return built_ins[find_built_in(name)].text;
}

const char *wb_built_in_version(const char *name) {
    return built_ins[find_built_in(name)].name;
}

static bool check_header(json_t *recipe, const char **extends, wb_error *error) {
    wb_json_reader reader = {.error = error};
    json_t *header = wb_json_pack("{ss si}", "format", WB_RECIPE_FORMAT, "version", 1);
    wb_json root = wb_json_root(header, &reader);
    if (json_object_update(header, recipe))
        wb_json_fail(&root, "a recipe is an object in { }");
    wb_json_check_format(&root, WB_RECIPE_FORMAT, WB_RECIPE_VERSION);
    *extends = wb_json_text_or(&root, "extends", NULL);
    json_decref(header);
    return !reader.failed;
}

static bool check_difficulties(json_t *flat, wb_error *error) {
    wb_error first = {0};
    int failures = 0, failed = 0;
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        wb_recipe recipe;
        if (wb_recipe_read(flat, difficulty, &recipe, error))
            wb_recipe_free(&recipe);
        else if (!failures++)
            first = *error, failed = difficulty;
    }
    if (failures)
        *error = first;
    if (failures && failures < WB_DIFFICULTIES)
        wb_error_add_context(error, "at %s", wb_difficulty_names[failed]);
    return !failures;
}

static json_t *load(const char *name, const char *from, const wb_recipe_source *source, int depth,
                    wb_error *error);

static json_t *flatten(json_t *recipe, const char *full_name, const wb_recipe_source *source, int depth,
                       wb_error *error) {
    const char *extends;
    if (!check_header(recipe, &extends, error))
        return NULL;
    json_t *base = extends ? load(extends, full_name, source, depth + 1, error) : json_object();
    if (!base)
        return NULL;
    json_t *flat = wb_extend_recipe(base, recipe);
    json_decref(base);
    json_object_del(flat, "extends");
    for (const char *const *key = (const char *[]){"midi", "script", NULL}; *key; key++) {
        const char *file = json_string_value(json_object_get(recipe, *key));
        char *located = file ? source->locate(full_name, file) : NULL;
        if (located)
            json_object_set_new(flat, *key, json_string_nocheck(located));
        free(located);
    }
    if ((full_name && wb_built_in_recipe(full_name)) || check_difficulties(flat, error))
        return flat;
    json_decref(flat);
    return NULL;
}

static json_t *load(const char *name, const char *from, const wb_recipe_source *source, int depth,
                    wb_error *error) {
    if (depth > LONGEST_CHAIN) {
        wb_error_set(error, WB_ERROR_INPUT, "recipes extend each other in a circle, or more than %d deep",
                     LONGEST_CHAIN);
        return NULL;
    }
    const char *built_in = wb_built_in_recipe(name);
    char *full_name = built_in ? wb_copy_text(name) : source->locate(from, name);
    wb_buffer text = {0};
    json_t *flat = NULL;
    if (built_in)
        wb_append(&text, built_in, strlen(built_in));
    if (built_in || source->read(source->context, full_name, &text, error)) {
        json_t *recipe = wb_json_parse(text.items, text.count, error);
        flat = recipe ? flatten(recipe, full_name, source, depth, error) : NULL;
        if (!flat && !strstr(error->message, full_name))
            wb_error_add_context(error, "%s", full_name);
        json_decref(recipe);
    } else if (!strpbrk(name, "./")) {
        wb_error_set(error, WB_ERROR_INPUT, "there is no recipe \"%.80s\"; did you mean the built-in \"%s\"?",
                     name, wb_nearest_word(name, wb_built_in_names));
    }
    free(text.items);
    free(full_name);
    return flat;
}

json_t *wb_flatten_recipe(json_t *recipe, const char *full_name, const wb_recipe_source *source,
                          wb_error *error) {
    return flatten(recipe, full_name, source, 0, error);
}

json_t *wb_load_recipe(const char *name, const wb_recipe_source *source, wb_error *error) {
    return load(name, NULL, source, 0, error);
}
