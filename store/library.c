/* What levels share: stored recipes, MIDI files and scripts. */
#include "host/system/file.h"
#include "store/holds.h"

static const char no_recipe[] = "there is no stored recipe with that name or version";

static json_t *recipe_key(const char *name, long long version) {
    return wb_json_pack("{so so*}", "name", wb_json_clean_string(name), "version",
                        version ? json_integer(version) : NULL);
}

json_t *wb_store_add_recipe(wb_store *store, const char *name, long long expected, json_t *recipe,
                            wb_error *error) {
    json_t *known = wb_begin(store->writer, name, error)
                        ? wb_query(store->writer, "find_recipe", recipe_key(name, 0), error)
                        : NULL;
    long long newest = wb_column_number(json_array_get(known, 0), "version");
    json_t *values = recipe_key(name, newest + 1);
    json_object_set(values, "recipe", recipe);
    bool ok = known && wb_check_expected(newest, expected, error) &&
              wb_execute(store->writer, "add_recipe", json_incref(values), error);
    json_decref(known);
    json_decref(values);
    return wb_end(store->writer, ok, error) ? wb_store_recipe(store, name, newest + 1, error) : NULL;
}

json_t *wb_store_recipe(wb_store *store, const char *name, long long version, wb_error *error) {
    return wb_query_one(store->reader, "find_recipe", recipe_key(name, version), no_recipe, error);
}

json_t *wb_store_recipes(wb_store *store, wb_page page, wb_error *error) {
    return wb_query(store->reader, "list_recipes", wb_page_values(page), error);
}

bool wb_store_delete_recipe(wb_store *store, const char *name, wb_error *error) {
    return wb_execute_one(store->writer, "delete_recipe", recipe_key(name, 0), no_recipe, error);
}

bool wb_store_add_file(wb_store *store, const void *bytes, size_t count, char id[WB_HASH_SIZE],
                       wb_error *error) {
    char *folder = wb_store_scratch(store, error);
    if (!folder)
        return false;
    char *path = wb_format("%s/file", folder);
    wb_hash_bytes(bytes, count, id);
    wb_intake intake = {0};
    bool ok =
        wb_write_file(path, bytes, count, error) && wb_take_in_file(store, id, path, id, &intake, error);
    if (ok) {
        ok = wb_begin(store->writer, id, error) && wb_adopt_parts(store, "files", &intake, error);
        ok = wb_end(store->writer, ok, error);
    }
    wb_end_intake(store, &intake, ok);
    wb_remove_tree(folder);
    free(folder);
    free(path);
    return ok;
}

bool wb_store_has_file(wb_store *store, const char *id, wb_error *error) {
    return wb_execute_one(store->reader, "find_part",
                          wb_json_pack("{ss so}", "owner", "files", "part", wb_json_clean_string(id)),
                          "there is no stored file with that id", error);
}
