#include "http/jobs/stored_recipes.h"

#include "base/json_write.h"
#include "generator/flatten.h"
#include "generator/recipe/recipe.h"

enum { NEWEST_VERSION = 0, NO_SUCH_VERSION = -1 };
enum { MOST_VERSIONS_TRIED = 200 }; /* each takes a millisecond or two */

/* The store, with one recipe that is not in it yet laid over it, so that a circle through that one is found.
 */
typedef struct {
    wb_store *store;
    const char *pending_name; /* may be NULL */
    const json_t *pending_recipe;
} recipe_lookup;

/* `suffix` is what follows the bare name: nothing, or @ and a number. */
static long long parse_version(const char *suffix) {
    if (*suffix == '\0')
        return NEWEST_VERSION;
    char *end;
    long long version = strtoll(suffix + 1, &end, 10);
    return *end == '\0' && version >= 1 ? version : NO_SUCH_VERSION;
}

json_t *wb_find_stored_recipe(wb_store *store, const char *name, wb_error *error) {
    size_t bare_length = strcspn(name, "@");
    char *bare_name = wb_format("%.*s", (int)bare_length, name);
    json_t *record = wb_store_recipe(store, bare_name, parse_version(name + bare_length), error);
    free(bare_name);
    return record;
}

bool wb_means_built_in(wb_store *store, const char *name) {
    if (!wb_built_in_yields(name))
        return wb_built_in_recipe(name) != NULL;
    wb_error error;
    json_t *namesake = wb_find_stored_recipe(store, name, &error);
    bool is_free = !namesake && error.kind == WB_ERROR_NOT_FOUND;
    json_decref(namesake);
    return is_free;
}

const char *wb_extended_built_in(wb_store *store, const json_t *recipe) {
    const char *extends = json_string_value(json_object_get(recipe, "extends"));
    return extends && wb_means_built_in(store, extends) ? wb_built_in_version(extends) : NULL;
}

/* A name means the same whichever recipe uses it. */
static char *locate_recipe(const char *from, const char *name) {
    (void)from;
    return wb_copy_text(name);
}

static bool read_recipe(void *context, const char *name, wb_buffer *text, wb_error *error) {
    const recipe_lookup *lookup = context;
    if (lookup->pending_name && strcmp(name, lookup->pending_name) == 0) {
        wb_json_write_line(lookup->pending_recipe, text);
        return true;
    }
    json_t *record = wb_find_stored_recipe(lookup->store, name, error);
    if (!record && error->kind == WB_ERROR_NOT_FOUND)
        return wb_fail(
            error, "there is no recipe \"%.80s\"; here a recipe can extend only a built-in or a stored one",
            name);
    if (!record)
        return false;
    /* It goes on extending the version that it was stored on, whatever the bare name has come to mean. */
    json_t *recipe = json_object_get(record, "recipe");
    json_t *built_in = json_object_get(record, "built_in");
    if (json_is_string(built_in))
        json_object_set(recipe, "extends", built_in);
    wb_json_write_line(recipe, text);
    json_decref(record);
    return true;
}

static bool check_file_is_stored(wb_store *store, const json_t *flat, const char *key, wb_error *error) {
    const char *id = json_string_value(json_object_get(flat, key));
    if (!id || wb_store_has_file(store, id, error))
        return true;
    if (error->kind == WB_ERROR_NOT_FOUND)
        return wb_fail(error, "\"%s\" must be the id that POST /v1/files gave for it", key);
    return false;
}

static json_t *flatten(recipe_lookup *lookup, json_t *recipe, wb_error *error) {
    size_t bytes = json_dumpb(recipe, NULL, 0, JSON_COMPACT | JSON_REAL_PRECISION(15));
    if (bytes > WB_MOST_RECIPE_BYTES) {
        wb_error_set(error, WB_ERROR_LIMIT, "the recipe is larger than the limit of 4 MiB");
        return NULL;
    }
    wb_recipe_source source = {locate_recipe, read_recipe, lookup};
    json_t *flat = wb_flatten_recipe(recipe, NULL, &source, error);
    if (!flat)
        return NULL;
    if (!check_file_is_stored(lookup->store, flat, "midi", error) ||
        !check_file_is_stored(lookup->store, flat, "script", error)) {
        json_decref(flat);
        return NULL;
    }
    return flat;
}

json_t *wb_flatten_from_store(wb_store *store, json_t *recipe, wb_error *error) {
    recipe_lookup lookup = {.store = store};
    return flatten(&lookup, recipe, error);
}

bool wb_check_recipe_to_store(wb_store *store, const char *name, json_t *recipe, wb_error *error) {
    recipe_lookup lookup = {.store = store, .pending_name = name, .pending_recipe = recipe};
    json_t *flat = flatten(&lookup, recipe, error);
    bool ok = flat != NULL;
    if (ok && wb_built_in_yields(name) && !wb_is_ship_recipe(flat)) {
        wb_error_set(error, WB_ERROR_CONFLICT, "\"%s\" is built in; extend it under another name", name);
        ok = false;
    }
    json_decref(flat);
    return ok;
}

/* By their texts, since a number that has been stored has lost its last digits. */
static bool are_alike(const json_t *a, const json_t *b) {
    size_t flags = JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15);
    char *first = wb_must(json_dumps(a, flags));
    char *second = wb_must(json_dumps(b, flags));
    bool same = strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

/* A mistake in a recipe, or one that has gone, says only that this version is not the one. */
static bool is_fault_of_store(const wb_error *error) {
    return error->kind != WB_ERROR_INPUT && error->kind != WB_ERROR_NOT_FOUND &&
           error->kind != WB_ERROR_LIMIT;
}

bool wb_pin_stored_recipe(wb_store *store, json_t *own, const json_t *flat, bool *is_found, wb_error *error) {
    *is_found = false;
    json_t *record = wb_find_stored_recipe(store, json_string_value(json_object_get(own, "extends")), error);
    if (!record)
        return !is_fault_of_store(error);
    const char *name = json_string_value(json_object_get(record, "name"));
    long long newest = json_integer_value(json_object_get(record, "version"));
    json_t *pinned = wb_must(json_deep_copy(own));
    bool ok = true;
    for (long long version = newest;
         ok && !*is_found && version > 0 && newest - version < MOST_VERSIONS_TRIED; version--) {
        json_object_set_new(pinned, "extends", json_sprintf("%s@%lld", name, version));
        json_t *candidate = wb_flatten_from_store(store, pinned, error);
        ok = candidate || !is_fault_of_store(error);
        *is_found = candidate && are_alike(candidate, flat);
        json_decref(candidate);
    }
    if (*is_found)
        json_object_set(own, "extends", json_object_get(pinned, "extends"));
    json_decref(pinned);
    json_decref(record);
    return ok;
}
