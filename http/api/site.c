/* The page, the schemas and the health check. */
#include <string.h>

#include "base/embed.h"
#include "base/json_write.h"
#include "base/version.h"
#include "http/api/api.h"

WB_EMBED(index_html, "http/studio/index.html");
WB_EMBED(openapi_json, "schemas/openapi.json");
WB_EMBED(analysis_schema, "schemas/analysis.schema.json");
WB_EMBED(level_schema, "schemas/level.schema.json");
WB_EMBED(recipe_schema, "schemas/recipe.schema.json");
WB_EMBED(report_schema, "schemas/report.schema.json");
WB_EMBED(replay_schema, "schemas/replay.schema.json");

bool wb_get_asset(wb_exchange *exchange) {
    static const struct {
        const char *path, *text;
    } assets[] = {
        {"/", index_html},
        {"/schemas/openapi.json", openapi_json},
        {"/schemas/analysis.schema.json", analysis_schema},
        {"/schemas/level.schema.json", level_schema},
        {"/schemas/recipe.schema.json", recipe_schema},
        {"/schemas/report.schema.json", report_schema},
        {"/schemas/replay.schema.json", replay_schema},
    };
    const char *path = exchange->path;
    const char *type = wb_has_suffix(path, ".json") ? "application/json" : "text/html; charset=utf-8";
    for (size_t i = 0; i < WB_COUNT(assets); i++)
        if (!strcmp(assets[i].path, path))
            return wb_respond(exchange, MHD_HTTP_OK, type, assets[i].text, strlen(assets[i].text));
    return wb_fail_as(&exchange->error, WB_ERROR_NOT_FOUND, "there is no such file");
}

bool wb_get_health(wb_exchange *exchange) {
    if (exchange->service->stopping)
        return wb_fail_as(&exchange->error, WB_ERROR_BUSY, "the server is stopping");
    json_t *levels = wb_store_levels(exchange->service->store, (wb_page){"", "", 1}, &exchange->error);
    json_decref(levels);
    return levels && wb_respond_json(exchange, MHD_HTTP_OK,
                                     wb_json_pack("{ss ss}", "status", "ready", "version", WB_VERSION));
}
