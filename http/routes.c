#include "http/routes.h"

#include <stdio.h>
#include <string.h>

#include "http/api/api.h"
#include "http/metrics.h"

#define REVISION "/v1/levels/{name}/revisions/{n}"

const wb_endpoint wb_endpoints[] = {
    {"ANY", "unmatched", WB_ACCESS_ANYONE, WB_BODY_NONE, NULL, NULL},
    {"GET", "/v1/levels/{name}/timeline", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_level_part, "level"},
    {"GET", "/v1/levels/{name}/audio", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_level_part, "audio"},
    {"GET", "/v1/levels/{name}/spectrum", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_level_part, "spectrum"},
    {"GET", REVISION "/timeline", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, "level"},
    {"GET", REVISION "/audio", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, "audio"},
    {"GET", REVISION "/spectrum", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, "spectrum"},
    {"GET", REVISION "/report", WB_ACCESS_READ, WB_BODY_NONE, wb_get_level_part, "report"},
    {"GET", REVISION "/recipe", WB_ACCESS_READ, WB_BODY_NONE, wb_get_level_part, "recipe"},
    {"GET", REVISION, WB_ACCESS_READ, WB_BODY_NONE, wb_get_revision, NULL},
    {"GET", "/v1/levels/{name}/revisions", WB_ACCESS_READ, WB_BODY_NONE, wb_get_history, NULL},
    {"POST", "/v1/levels/{name}/publish", WB_ACCESS_WRITE, WB_BODY_JSON, wb_post_publish, NULL},
    {"POST", "/v1/levels/{name}/unpublish", WB_ACCESS_WRITE, WB_BODY_NONE, wb_post_unpublish, NULL},
    {"POST", "/v1/levels/{name}/remix", WB_ACCESS_WRITE, WB_BODY_JSON, wb_post_remix, NULL},
    {"GET", "/v1/levels/{name}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_level, NULL},
    {"PUT", "/v1/levels/{name}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_put_level, NULL},
    {"PATCH", "/v1/levels/{name}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_patch_level, NULL},
    {"DELETE", "/v1/levels/{name}", WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_level, NULL},
    {"GET", "/v1/levels", WB_ACCESS_READ, WB_BODY_NONE, wb_get_levels, NULL},
    {"POST", "/v1/preview", WB_ACCESS_READ, WB_BODY_JSON, wb_post_preview, NULL},
    {"POST", "/v1/lock", WB_ACCESS_READ, WB_BODY_JSON, wb_post_lock, NULL},
    {"GET", "/v1/tracks", WB_ACCESS_READ, WB_BODY_NONE, wb_get_tracks, NULL},
    {"POST", "/v1/tracks", WB_ACCESS_WRITE, WB_BODY_AUDIO, wb_post_track, NULL},
    {"GET", "/v1/tracks/{id}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track, NULL},
    {"PATCH", "/v1/tracks/{id}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_patch_track, NULL},
    {"DELETE", "/v1/tracks/{id}", WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_track, NULL},
    {"GET", "/v1/tracks/{id}/analysis", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track_part, "analysis"},
    {"GET", "/v1/tracks/{id}/spectrum", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track_part, "spectrum"},
    {"GET", "/v1/tracks/{id}/spectrum.png", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track_part, "spectrum.png"},
    {"GET", "/v1/tracks/{id}/thumbnail.png", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track_part,
     "thumbnail.png"},
    {"GET", "/v1/tracks/{id}/audio", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track_part, "audio"},
    {"GET", "/v1/recipes", WB_ACCESS_READ, WB_BODY_NONE, wb_get_recipes, NULL},
    {"GET", "/v1/recipes/{recipe}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_recipe, NULL},
    {"PUT", "/v1/recipes/{name}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_put_recipe, NULL},
    {"DELETE", "/v1/recipes/{name}", WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_recipe, NULL},
    {"POST", "/v1/files", WB_ACCESS_WRITE, WB_BODY_BYTES, wb_post_file, NULL},
    {"GET", "/v1/files/{id}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_file, NULL},
    {"GET", "/healthz", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_health, NULL},
    {"GET", "/metrics", WB_ACCESS_READ, WB_BODY_NONE, wb_get_metrics, NULL},
    {"GET", "/schemas/{name}", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
    {"GET", "/studio/{name}", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
    {"GET", "/studio/{folder}/{name}", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
    {"GET", "/", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
};

_Static_assert(WB_COUNT(wb_endpoints) <= WB_MOST_ROUTES, "each route has its own metrics");

static bool is_number(const char *text) {
    return *text != '0' && *text && strlen(text) < 16 && !text[strspn(text, "0123456789")];
}

/* "{recipe}" is a name that may end in @ and a version. */
static bool fits(const char *placeholder, char *value) {
    char *at = strncmp(placeholder, "{recipe}", 8) ? NULL : strchr(value, '@');
    if (at)
        *at = '\0';
    bool ok =
        !strncmp(placeholder, "{n}", 3) ? is_number(value) : wb_is_name(value) && (!at || is_number(at + 1));
    if (at)
        *at = '@';
    return ok;
}

static bool matches(const char *pattern, wb_exchange *exchange, bool *bad_name) {
    const char *path = exchange->path;
    bool all_fit = true;
    exchange->values[0][0] = exchange->values[1][0] = '\0';
    for (size_t count = 0; *pattern;) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t length = strcspn(path, "/"), kept = length < WB_NAME_SIZE ? length : 0;
        memcpy(exchange->values[count], path, kept);
        exchange->values[count][kept] = '\0';
        all_fit &= fits(pattern, exchange->values[count++]);
        path += length, pattern = strchr(pattern, '}') + 1;
    }
    *bad_name |= !*path && !all_fit;
    return !*path && all_fit;
}

const wb_endpoint *wb_find_endpoint(wb_exchange *exchange) {
    bool preflight = !strcmp(exchange->method, "OPTIONS"), bad_name = false;
    const char *method = preflight || !strcmp(exchange->method, "HEAD") ? "GET" : exchange->method;
    char allowed[64] = "";
    for (const wb_endpoint *endpoint = wb_endpoints + 1; endpoint < wb_endpoints + WB_COUNT(wb_endpoints);
         endpoint++) {
        if (!matches(endpoint->pattern, exchange, &bad_name))
            continue;
        if (!strcmp(endpoint->method, method) && !(preflight && endpoint->access >= WB_ACCESS_READ))
            return exchange->detail = endpoint->detail, endpoint;
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s%s", used ? ", " : "", endpoint->method,
                 strcmp(endpoint->method, "GET") ? "" : ", HEAD");
    }
    if (*allowed) {
        wb_respond_problem(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "this path does not take that method");
        wb_add_header(exchange, "Allow", "%s", allowed);
    } else if (bad_name && strcmp(method, "GET") != 0) {
        wb_respond_problem(exchange, MHD_HTTP_BAD_REQUEST, WB_NAME_RULE);
    } else {
        wb_respond_problem(exchange, MHD_HTTP_NOT_FOUND,
                           "there is no such route; /schemas/openapi.json lists them");
    }
    return wb_endpoints;
}
