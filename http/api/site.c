/* The page, the schemas, the health check, and who a token is. */
#include "base/json_write.h"
#include "base/version.h"
#include "http/access.h"
#include "http/api/api.h"
#include "http/assets.h"

static const char *asset_type(const char *path) {
    static const struct {
        const char *suffix;
        const char *type;
    } types[] = {
        {".json", "application/json"},       {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"}, {".ogg", "audio/ogg"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < WB_COUNT(types); i++)
        if (wb_has_suffix(path, types[i].suffix))
            return types[i].type;
    return "text/html; charset=utf-8";
}

static const wb_asset *find_asset(const char *request_path) {
    /* The page has one address, where it gets its policy and its relative links hold. */
    if (wb_has_suffix(request_path, ".html"))
        return NULL;
    const char *path = strcmp(request_path, "/") == 0 ? "/studio/index.html" : request_path;
    for (size_t i = 0; wb_assets[i].path; i++)
        if (strcmp(wb_assets[i].path, path) == 0)
            return &wb_assets[i];
    return NULL;
}

bool wb_get_asset(wb_exchange *exchange) {
    const wb_asset *asset = find_asset(exchange->path);
    if (!asset)
        return wb_fail_as(&exchange->error, WB_ERROR_NOT_FOUND, "there is no such file");
    size_t size = (size_t)(asset->end - asset->bytes);
    return wb_respond(exchange, MHD_HTTP_OK, asset_type(asset->path), asset->bytes, size);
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
