/* /v1/recipes: the stored ones, and the built-in ones in the same form. */
#include "base/json_write.h"
#include "generator/flatten.h"
#include "http/api/api.h"
#include "http/conditions.h"
#include "http/jobs/stored_recipes.h"

bool wb_get_recipes(wb_exchange *exchange) {
    wb_page page;
    if (!wb_read_page(exchange, &page))
        return false;
    json_t *recipes = wb_store_recipes(exchange->service->store, page, &exchange->error);
    return wb_respond_page(exchange, "recipes", recipes, page, "name");
}

static json_t *built_in_record(const char *name) {
    const char *versioned_name = wb_built_in_version(name);
    int bare_length = (int)strcspn(versioned_name, "@");
    int version = (int)strtol(versioned_name + bare_length + 1, NULL, 10);
    json_t *recipe = json_loads(wb_built_in_recipe(name), 0, NULL);
    return wb_json_pack("{ss# si so}", "name", versioned_name, bare_length, "version", version, "recipe",
                        recipe);
}

bool wb_get_recipe(wb_exchange *exchange) {
    const char *name = exchange->path_values[0];
    json_t *record;
    if (wb_means_built_in(exchange->service->store, name))
        record = built_in_record(name);
    else
        record = wb_find_stored_recipe(exchange->service->store, name, &exchange->error);
    return wb_respond_versioned(exchange, MHD_HTTP_OK, record, "version");
}

bool wb_put_recipe(wb_exchange *exchange) {
    wb_store *store = exchange->service->store;
    const char *name = exchange->path_values[0];
    if (wb_built_in_recipe(name) && !wb_built_in_yields(name))
        return wb_fail_as(&exchange->error, WB_ERROR_CONFLICT,
                          "\"%s\" is built in; extend it under another name", name);
    long long expected;
    if (!wb_read_expected_version(exchange, wb_find_stored_recipe, "version", &expected) ||
        !wb_check_recipe_to_store(store, name, exchange->json, &exchange->error))
        return false;
    json_t *record = wb_store_add_recipe(store, name, expected, exchange->json,
                                         wb_extended_built_in(store, exchange->json), &exchange->error);
    return wb_respond_versioned(exchange, MHD_HTTP_CREATED, record, "version");
}

bool wb_delete_recipe(wb_exchange *exchange) {
    long long expected;
    if (!wb_read_expected_version(exchange, wb_find_stored_recipe, "version", &expected) ||
        !wb_store_delete_recipe(exchange->service->store, exchange->path_values[0], expected,
                                &exchange->error))
        return false;
    return wb_respond_no_content(exchange);
}
