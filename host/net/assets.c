#include "host/net/assets.h"

#include "base/text.h"

const char *wb_asset_type(const wb_asset *asset) {
    static const struct {
        const char *suffix;
        const char *type;
    } types[] = {
        {".json", "application/json"},       {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"}, {".ogg", "audio/ogg"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < WB_COUNT(types); i++)
        if (wb_has_suffix(asset->path, types[i].suffix))
            return types[i].type;
    return "text/html; charset=utf-8";
}

const wb_asset *wb_find_asset(const char *request_path, const char *page) {
    /* The page has one address, where it gets its policy and its relative links hold. */
    if (wb_has_suffix(request_path, ".html"))
        return NULL;
    const char *path = strcmp(request_path, "/") == 0 ? page : request_path;
    for (size_t i = 0; wb_assets[i].path; i++)
        if (strcmp(wb_assets[i].path, path) == 0)
            return &wb_assets[i];
    return NULL;
}
