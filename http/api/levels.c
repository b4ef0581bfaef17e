/* /v1/levels, for designers: the routes that read or change records and generate nothing. */
#include "generator/recipe/recipe.h"
#include "http/api/api.h"
#include "http/conditions.h"

static const char *level_name(const wb_exchange *exchange) {
    return exchange->path_values[0];
}

bool wb_get_levels(wb_exchange *exchange) {
    wb_page page;
    if (!wb_read_page(exchange, &page))
        return false;
    json_t *levels = wb_store_levels(exchange->service->store, page, &exchange->error);
    return wb_respond_page(exchange, "levels", levels, page, "name");
}

static bool respond_with_level(wb_exchange *exchange, const char *name) {
    json_t *level = wb_store_level(exchange->service->store, name, &exchange->error);
    return wb_respond_versioned(exchange, MHD_HTTP_OK, level, "revision");
}

bool wb_get_level(wb_exchange *exchange) {
    return respond_with_level(exchange, level_name(exchange));
}

bool wb_patch_level(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "name");
    const char *new_name = wb_json_text(&body, "name");
    if (!wb_is_name(new_name))
        wb_json_fail(&body, WB_NAME_RULE);
    if (reader.failed)
        return false;
    wb_level_change change;
    if (!wb_read_level_change(exchange, &change) ||
        !wb_store_rename_level(exchange->service->store, &change, new_name, &exchange->error))
        return false;
    return respond_with_level(exchange, new_name);
}

bool wb_delete_level(wb_exchange *exchange) {
    wb_level_change change;
    if (!wb_read_level_change(exchange, &change) ||
        !wb_store_delete_level(exchange->service->store, &change, &exchange->error))
        return false;
    return wb_respond_no_content(exchange);
}

bool wb_get_activity(wb_exchange *exchange) {
    long long after = 0;
    if (!wb_read_query_number(exchange, "after", WB_LARGEST_REVISION, &after))
        return false;
    const char *identity = exchange->path_values[0];
    json_t *activity = wb_store_level_activity(exchange->service->store, identity, after, &exchange->error);
    return wb_respond_json(exchange, MHD_HTTP_OK, activity);
}

/* Revision 0 unpublishes. */
static bool publish(wb_exchange *exchange, long long number) {
    wb_level_change change;
    if (!wb_read_level_change(exchange, &change) ||
        !wb_store_publish(exchange->service->store, &change, number, &exchange->error))
        return false;
    wb_wake_workers(exchange->service); /* its audio is urgent now */
    return wb_get_level(exchange);
}

bool wb_post_publish(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "revision");
    long long number = wb_json_whole(&body, "revision", 1, WB_LARGEST_REVISION);
    if (reader.failed)
        return false;
    return publish(exchange, number);
}

bool wb_post_unpublish(wb_exchange *exchange) {
    return publish(exchange, 0);
}
