/* /v1/recipes and /v1/files */
#include <string.h>

#include "base/json_write.h"
#include "generator/recipe/layers.h"
#include "generator/recipe/recipe.h"
#include "http/api/api.h"
#include "http/work/designs.h"

bool wb_get_recipes(wb_exchange *exchange) {
    wb_page page;
    return wb_read_page(exchange, &page) &&
           wb_respond_page(exchange, "recipes",
                           wb_store_recipes(exchange->service->store, page, &exchange->error), page.limit,
                           "name");
}

bool wb_get_recipe(wb_exchange *exchange) {
    const char *name = exchange->values[0], *text = wb_built_in_recipe(name),
               *full = wb_built_in_version(name);
    json_t *recipe =
        text ? wb_json_pack("{ss# si so}", "name", full, (int)strcspn(full, "@"), "version",
                            (int)strtol(strchr(full, '@') + 1, NULL, 10), "recipe", json_loads(text, 0, NULL))
             : wb_find_stored_recipe(exchange->service, name, &exchange->error);
    return wb_respond_versioned(exchange, MHD_HTTP_OK, recipe, "version");
}

bool wb_put_recipe(wb_exchange *exchange) {
    const char *name = exchange->values[0];
    if (wb_built_in_recipe(name))
        return wb_fail_as(&exchange->error, WB_ERROR_CONFLICT,
                          "\"%s\" is built in; extend it under another name", name);
    return wb_check_stored_recipe(exchange->service, name, exchange->json, &exchange->error) &&
           wb_respond_versioned(exchange, MHD_HTTP_CREATED,
                                wb_store_add_recipe(exchange->service->store, name,
                                                    wb_expected_version(exchange), exchange->json,
                                                    &exchange->error),
                                "version");
}

bool wb_delete_recipe(wb_exchange *exchange) {
    return wb_store_delete_recipe(exchange->service->store, exchange->values[0], &exchange->error) &&
           wb_respond(exchange, MHD_HTTP_NO_CONTENT, NULL, "", 0);
}

bool wb_post_file(wb_exchange *exchange) {
    char id[WB_HASH_SIZE];
    const char *type = wb_header(exchange, "Content-Type");
    if (type && !strncasecmp(type, "multipart/", 10))
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE,
                          "send the file itself as the body, as curl --data-binary does");
    if (exchange->body.count > WB_MOST_RECIPE_BYTES)
        return wb_fail_as(&exchange->error, WB_ERROR_LIMIT, "the file is larger than the limit of 4 MiB");
    return wb_store_add_file(exchange->service->store, exchange->body.items, exchange->body.count, id,
                             &exchange->error) &&
           wb_respond_json(exchange, MHD_HTTP_CREATED,
                           wb_json_pack("{ss sI}", "id", id, "bytes", (json_int_t)exchange->body.count));
}

bool wb_get_file(wb_exchange *exchange) {
    return wb_store_has_file(exchange->service->store, exchange->values[0], &exchange->error) &&
           wb_respond_blob(exchange, exchange->values[0], "application/octet-stream");
}
