/* The page, the schemas and the health check. */
#include <string.h>

#include "base/json_write.h"
#include "base/version.h"
#include "http/access.h"
#include "http/api/api.h"
#include "http/assets.h"

bool wb_get_asset(wb_exchange *exchange) {
    const char *path = strcmp(exchange->path, "/") ? exchange->path : "/studio/index.html";
    const char *type = wb_has_suffix(path, ".json")  ? "application/json"
                       : wb_has_suffix(path, ".js")  ? "text/javascript; charset=utf-8"
                       : wb_has_suffix(path, ".css") ? "text/css; charset=utf-8"
                       : wb_has_suffix(path, ".ogg") ? "audio/ogg"
                       : wb_has_suffix(path, ".svg") ? "image/svg+xml"
                                                     : "text/html; charset=utf-8";
    /* The page has one address, where it gets its policy and its relative links hold. */
    for (const wb_asset *asset = wb_assets; asset->path && !wb_has_suffix(exchange->path, ".html"); asset++)
        if (!strcmp(asset->path, path))
            return wb_respond(exchange, MHD_HTTP_OK, type, asset->bytes, (size_t)(asset->end - asset->bytes));
    return wb_fail_as(&exchange->error, WB_ERROR_NOT_FOUND, "there is no such file");
}

bool wb_get_health(wb_exchange *exchange) {
    if (exchange->service->stopping)
        return wb_fail_as(&exchange->error, WB_ERROR_BUSY, "the server is stopping");
    json_t *levels = wb_store_levels(exchange->service->store, (wb_page){"", "", 1}, &exchange->error);
    json_decref(levels);
    bool asks;
    return levels && wb_asks_for_tokens(exchange->service, &asks, &exchange->error) &&
           wb_respond_json(
               exchange, MHD_HTTP_OK,
               wb_json_pack("{ss ss sb}", "status", "ready", "version", WB_VERSION, "needs_token", asks));
}
