#include "generator/flatten.h"

#include "generator/game_list.h"
#include "generator/recipe/merge.h"

/* Recipes that extend each other in a circle end here. */
enum { LONGEST_CHAIN = 16 };

/* A recipe from a later release may have keys that this one does not know, so this comes before the other
 * checks. People leave "format" and "version" out. */
static bool check_header(json_t *recipe, wb_error *error) {
    wb_json_reader reader = {.error = error};
    json_t *header = wb_json_pack("{ss si}", "format", WB_RECIPE_FORMAT, "version", 1);
    wb_json root = wb_json_root(header, &reader);
    if (!json_is_object(recipe))
        wb_json_fail(&root, "a recipe is an object in { }");
    json_object_update(header, recipe);
    wb_json_check_format(&root, WB_RECIPE_FORMAT, WB_RECIPE_VERSION);
    double revision = json_number_value(json_object_get(header, "generator"));
    if (revision > WB_NEWEST_GENERATOR && revision == floor(revision))
        wb_json_fail(
            &root, "the recipe is written for generator %.15g, and this build has up to %d; upgrade Warpbeat",
            revision, WB_NEWEST_GENERATOR);
    wb_json_text_or(&root, "extends", NULL);
    json_decref(header);
    return !reader.failed;
}

static bool check_difficulties(json_t *flat, wb_error *error) {
    const wb_game *game = wb_game_of_recipe(flat, error);
    return game && wb_recipe_check(flat, game->dialect, error);
}

/* A recipe names its files from where it lies itself, which is forgotten once it is flat. */
static void locate_file(const json_t *recipe, const char *key, const char *full_name,
                        const wb_recipe_source *source, json_t *flat) {
    const char *file = json_string_value(json_object_get(recipe, key));
    if (!file)
        return;
    char *located = source->locate(full_name, file);
    json_object_set_new(flat, key, json_string_nocheck(located));
    wb_free(located);
}

/* The keys of "difficulties" are names, which match in any case. One that is there twice is left to be
 * refused. */
static void respell_difficulties(json_t *recipe) {
    json_t *layers = json_object_get(recipe, "difficulties");
    const char *key;
    json_t *layer;
    void *next;
    json_object_foreach_safe(layers, next, key, layer) {
        int difficulty = wb_name_index(key, wb_difficulty_names);
        if (difficulty < 0 || json_object_get(layers, wb_difficulty_names[difficulty]))
            continue;
        json_object_set(layers, wb_difficulty_names[difficulty], layer);
        json_object_del(layers, key);
    }
}

static json_t *load(const char *name, const char *from, const wb_recipe_source *source, int depth,
                    wb_error *error);

static json_t *flatten(json_t *recipe, const char *full_name, const wb_recipe_source *source, int depth,
                       wb_error *error) {
    if (!check_header(recipe, error))
        return NULL;
    respell_difficulties(recipe);
    const char *extends = json_string_value(json_object_get(recipe, "extends"));
    json_t *base = extends ? load(extends, full_name, source, depth + 1, error) : wb_must(json_object());
    if (!base)
        return NULL;
    json_t *flat = wb_extend_recipe(base, recipe);
    json_decref(base);
    json_object_del(flat, "extends");
    if (!json_object_get(flat, "generator"))
        json_object_set_new(flat, "generator", json_integer(WB_GENERATOR_1));
    locate_file(recipe, "midi", full_name, source, flat);
    locate_file(recipe, "script", full_name, source, flat);
    if (wb_is_look_file(json_string_value(json_object_get(recipe, "look"))))
        locate_file(recipe, "look", full_name, source, flat);

    bool is_built_in = full_name && wb_built_in_recipe(full_name);
    if (is_built_in || check_difficulties(flat, error))
        return flat;
    json_decref(flat);
    return NULL;
}

static json_t *flatten_text(wb_bytes text, const char *full_name, const wb_recipe_source *source, int depth,
                            wb_error *error) {
    json_t *recipe = wb_json_parse(text.items, text.count, error);
    json_t *flat = recipe ? flatten(recipe, full_name, source, depth, error) : NULL;
    if (!flat && !strstr(error->message, full_name))
        wb_error_add_context(error, "%s", full_name);
    json_decref(recipe);
    return flat;
}

/* A version that this build lacks is no misspelling: the one that it has would give another level. */
static void explain_unknown_name(const char *name, wb_error *error) {
    char *bare_name = wb_format("%.*s", (int)strcspn(name, "@"), name);
    const char *newest = wb_built_in_meant(bare_name);
    if (newest)
        wb_error_set(error, WB_ERROR_INPUT,
                     "there is no recipe \"%.80s\", and this build's newest is \"%s\"; if a later release "
                     "wrote that, upgrade Warpbeat",
                     name, newest);
    else
        wb_error_set(error, WB_ERROR_INPUT, "there is no recipe \"%.80s\", built-in or your own%s", name,
                     wb_hint_for(bare_name, wb_built_in_names).text);
    wb_free(bare_name);
}

bool wb_is_ship_recipe(json_t *flat) {
    wb_error ignored;
    const wb_game *game = wb_game_of_recipe(flat, &ignored);
    return game && !strcmp(game->dialect->game, WB_SHIP_GAME);
}

/* Leaves `*flat` NULL if no recipe for the ship has that name. Fails only if the source cannot say. */
static bool load_namesake(const char *name, const char *from, const wb_recipe_source *source, int depth,
                          json_t **flat, wb_error *error) {
    char *full_name = source->locate(from, name);
    wb_buffer text = {0};
    *flat = NULL;
    if (source->read(source->context, full_name, &text, error))
        *flat = flatten_text((wb_bytes){text.items, text.count}, full_name, source, depth, error);
    WB_CLEAR(&text);
    wb_free(full_name);
    if (!*flat)
        return error->kind != WB_ERROR_AWAY && error->kind != WB_ERROR_BUSY;
    if (!wb_is_ship_recipe(*flat)) {
        json_decref(*flat);
        *flat = NULL;
    }
    return true;
}

static json_t *load(const char *name, const char *from, const wb_recipe_source *source, int depth,
                    wb_error *error) {
    if (depth > LONGEST_CHAIN) {
        wb_error_set(error, WB_ERROR_INPUT, "recipes extend each other in a circle, or more than %d deep",
                     LONGEST_CHAIN);
        return NULL;
    }
    json_t *flat = NULL;
    if (wb_built_in_yields(name) && (!load_namesake(name, from, source, depth, &flat, error) || flat))
        return flat;
    const char *built_in = wb_built_in_recipe(name);
    if (built_in)
        return flatten_text((wb_bytes){built_in, strlen(built_in)}, name, source, depth, error);

    char *full_name = source->locate(from, name);
    wb_buffer text = {0};
    bool looks_like_a_file = strpbrk(name, "./") != NULL;
    if (source->read(source->context, full_name, &text, error))
        flat = flatten_text((wb_bytes){text.items, text.count}, full_name, source, depth, error);
    else if (wb_built_in_meant(name))
        flat = load(wb_built_in_meant(name), NULL, source, depth, error);
    else if (!looks_like_a_file)
        explain_unknown_name(name, error);
    WB_CLEAR(&text);
    wb_free(full_name);
    return flat;
}

json_t *wb_flatten_recipe(json_t *recipe, const char *full_name, const wb_recipe_source *source,
                          wb_error *error) {
    return flatten(recipe, full_name, source, 0, error);
}

json_t *wb_load_recipe(const char *name, const wb_recipe_source *source, wb_error *error) {
    return load(name, NULL, source, 0, error);
}

/* A version of a built-in recipe carries its revision, and a recipe that extends nothing has its own for
 * good. What else it extends may change. */
void wb_pin_generator(json_t *own, json_t *flat) {
    const char *extends = json_string_value(json_object_get(own, "extends"));
    if (!extends)
        return;
    const char *version = wb_built_in_version(extends);
    bool is_namesake = wb_built_in_yields(extends) && wb_is_ship_recipe(flat);
    if (version && !is_namesake)
        json_object_set_new(own, "extends", json_string(version));
    else
        json_object_set(own, "generator", json_object_get(flat, "generator"));
}
