/* Stored recipes, which levels share. Each change adds a version. */
#include "store/handle.h"
#include "store/parameters.h"

#define NO_RECIPE "there is no stored recipe with that name or version"

/* Version 0 is the newest. */
static json_t *recipe_parameters(const char *name, long long version) {
    json_t *parameters = wb_name_parameters(name);
    if (version != 0)
        json_object_set_new(parameters, "version", json_integer(version));
    return parameters;
}

/* Within a transaction. */
static bool insert_version(wb_store *store, const char *name, long long expected, json_t *recipe,
                           const char *built_in, long long *version, wb_error *error) {
    json_t *rows = wb_query(store->writer, "find_recipe", recipe_parameters(name, 0), error);
    if (!rows)
        return false;
    long long newest = wb_column_number(json_array_get(rows, 0), "version");
    json_decref(rows);
    if (!wb_check_expected(newest, expected, error))
        return false;
    *version = newest + 1;
    json_t *row = recipe_parameters(name, *version);
    json_object_set(row, "recipe", recipe);
    if (built_in)
        json_object_set_new(row, "built_in", json_string(built_in));
    return wb_execute(store->writer, "add_recipe", row, error);
}

json_t *wb_store_add_recipe(wb_store *store, const char *name, long long expected, json_t *recipe,
                            const char *built_in, wb_error *error) {
    long long version = 0;
    bool ok = wb_begin_transaction(store->writer, name, error) &&
              insert_version(store, name, expected, recipe, built_in, &version, error);
    if (!wb_end_transaction(store->writer, ok, error))
        return NULL;
    return wb_store_recipe(store, name, version, error);
}

json_t *wb_store_recipe(wb_store *store, const char *name, long long version, wb_error *error) {
    return wb_query_one(store->reader, "find_recipe", recipe_parameters(name, version), NO_RECIPE, error);
}

json_t *wb_store_recipes(wb_store *store, wb_page page, wb_error *error) {
    return wb_query(store->reader, "list_recipes", wb_page_parameters(page), error);
}

/* Within a transaction. */
static bool delete_versions(wb_store *store, const char *name, long long expected, wb_error *error) {
    json_t *newest = wb_query_one(store->writer, "find_recipe", recipe_parameters(name, 0), NO_RECIPE, error);
    bool ok = newest && wb_check_expected(wb_column_number(newest, "version"), expected, error) &&
              wb_execute(store->writer, "delete_recipe", wb_name_parameters(name), error);
    json_decref(newest);
    return ok;
}

bool wb_store_delete_recipe(wb_store *store, const char *name, long long expected, wb_error *error) {
    bool ok =
        wb_begin_transaction(store->writer, name, error) && delete_versions(store, name, expected, error);
    return wb_end_transaction(store->writer, ok, error);
}
