/* The page, the schemas, the health check, and who a token is. */
#include "base/json_write.h"
#include "base/version.h"
#include "host/net/assets.h"
#include "http/access.h"
#include "http/api/api.h"

bool wb_get_asset(wb_exchange *exchange) {
    const wb_asset *asset = wb_find_asset(exchange->path, "/studio/index.html");
    if (!asset)
        return wb_fail_as(&exchange->error, WB_ERROR_NOT_FOUND, "there is no such file");
    size_t size = (size_t)(asset->end - asset->bytes);
    return wb_respond(exchange, MHD_HTTP_OK, wb_asset_type(asset), asset->bytes, size);
}

static json_t *problems_of(const wb_store_health *health) {
    json_t *problems = json_array();
    if (health->disk_is_full)
        json_array_append_new(problems, json_string("disk_full"));
    if (health->records_are_read_only)
        json_array_append_new(problems, json_string("database_read_only"));
    if (health->bucket_is_failing)
        json_array_append_new(problems, json_string("s3_failing"));
    return problems;
}

/* With any of those problems it still serves games, so a load balancer must not be told to pass it over. */
bool wb_get_health(wb_exchange *exchange) {
    const wb_service *service = exchange->service;
    if (service->stopping)
        return wb_fail_as(&exchange->error, WB_ERROR_BUSY, "the server is stopping");
    bool needs_token;
    wb_store_health store;
    if (!wb_store_check_health(service->store, &store, &exchange->error) ||
        !wb_asks_for_tokens(service, &needs_token, &exchange->error))
        return false;
    json_t *health = wb_json_pack("{ss ss sb so}", "status", "ready", "version", WB_VERSION, "needs_token",
                                  needs_token, "problems", problems_of(&store));
    return wb_respond_json(exchange, MHD_HTTP_OK, health);
}

bool wb_get_account(wb_exchange *exchange) {
    const char *name = *exchange->user ? exchange->user : NULL;
    json_t *account = wb_json_pack("{ss? sb}", "name", name, "read_only", exchange->read_only);
    return wb_respond_json(exchange, MHD_HTTP_OK, account);
}
