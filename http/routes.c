#include "http/routes.h"

#include <assert.h>
#include <string.h>

#include "http/api/api.h"
#include "http/metrics.h"
#include "http/respond.h"

#define REVISION "/v1/levels/{name}/revisions/{n}"

const wb_endpoint wb_endpoints[] = {
    {"ANY", "unmatched", WB_ACCESS_ANYONE, WB_BODY_NONE, NULL, NULL},
    {"GET", "/v1/levels/{name}/timeline", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_level_part, "level"},
    {"GET", "/v1/levels/{name}/audio", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_level_part, "audio"},
    {"GET", "/v1/levels/{name}/spectrum", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_level_part, "spectrum"},
    {"GET", REVISION "/timeline", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, "level"},
    {"GET", REVISION "/audio", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, "audio"},
    {"GET", REVISION "/spectrum", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, "spectrum"},
    {"GET", REVISION "/audio.wav", WB_ACCESS_REVISION, WB_BODY_NONE, wb_get_level_part, WB_EXCERPT_PART},
    {"GET", REVISION "/design", WB_ACCESS_READ, WB_BODY_NONE, wb_get_revision_design, NULL},
    {"GET", REVISION "/report", WB_ACCESS_READ, WB_BODY_NONE, wb_get_level_part, "report"},
    {"GET", REVISION "/recipe", WB_ACCESS_READ, WB_BODY_NONE, wb_get_level_part, "recipe"},
    {"GET", REVISION, WB_ACCESS_READ, WB_BODY_NONE, wb_get_revision, NULL},
    {"DELETE", REVISION, WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_draft, NULL},
    {"GET", "/v1/levels/{name}/revisions", WB_ACCESS_READ, WB_BODY_NONE, wb_get_history, NULL},
    {"POST", "/v1/levels/{name}/publish", WB_ACCESS_WRITE, WB_BODY_JSON, wb_post_publish, NULL},
    {"POST", "/v1/levels/{name}/unpublish", WB_ACCESS_WRITE, WB_BODY_NONE, wb_post_unpublish, NULL},
    {"POST", "/v1/levels/{name}/remix", WB_ACCESS_WRITE, WB_BODY_JSON, wb_post_remix, NULL},
    {"GET", "/v1/levels/{name}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_level, NULL},
    {"PUT", "/v1/levels/{name}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_put_level, NULL},
    {"PATCH", "/v1/levels/{name}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_patch_level, NULL},
    {"DELETE", "/v1/levels/{name}", WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_level, NULL},
    {"GET", "/v1/levels", WB_ACCESS_READ, WB_BODY_NONE, wb_get_levels, NULL},
    {"GET", "/v1/drafts", WB_ACCESS_READ, WB_BODY_NONE, wb_get_drafts, NULL},
    {"GET", "/v1/activity/{id}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_activity, NULL},
    {"GET", "/v1/search", WB_ACCESS_READ, WB_BODY_NONE, wb_get_search, NULL},
    {"GET", "/v1/me", WB_ACCESS_READ, WB_BODY_NONE, wb_get_account, NULL},
    {"POST", "/v1/check", WB_ACCESS_READ, WB_BODY_JSON, wb_post_check, NULL},
    {"POST", "/v1/remix", WB_ACCESS_READ, WB_BODY_JSON, wb_post_carry, NULL},
    {"POST", "/v1/merge", WB_ACCESS_READ, WB_BODY_JSON, wb_post_merge, NULL},
    {"POST", "/v1/preview", WB_ACCESS_READ, WB_BODY_JSON, wb_post_preview, NULL},
    {"POST", "/v1/edit", WB_ACCESS_READ, WB_BODY_JSON, wb_post_edit, NULL},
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
    {"GET", "/v1/tracks/{id}/audio.wav", WB_ACCESS_READ, WB_BODY_NONE, wb_get_track_excerpt, NULL},
    {"GET", "/v1/tracks/{id}/meters", WB_ACCESS_READ, WB_BODY_NONE, wb_get_meters, NULL},
    {"GET", "/v1/tracks/{id}/mix", WB_ACCESS_READ, WB_BODY_NONE, wb_get_mix, NULL},
    {"GET", "/v1/tracks/{id}/comparison", WB_ACCESS_READ, WB_BODY_NONE, wb_get_comparison, NULL},
    {"GET", "/v1/tracks/{id}/tempo.mid", WB_ACCESS_READ, WB_BODY_NONE, wb_get_midi, "tempo"},
    {"GET", "/v1/tracks/{id}/melody.mid", WB_ACCESS_READ, WB_BODY_NONE, wb_get_midi, "melody"},
    {"GET", "/v1/tracks/{id}/drums.mid", WB_ACCESS_READ, WB_BODY_NONE, wb_get_midi, "drums"},
    {"GET", "/v1/recipes", WB_ACCESS_READ, WB_BODY_NONE, wb_get_recipes, NULL},
    {"GET", "/v1/recipes/{recipe}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_recipe, NULL},
    {"PUT", "/v1/recipes/{name}", WB_ACCESS_WRITE, WB_BODY_JSON, wb_put_recipe, NULL},
    {"DELETE", "/v1/recipes/{name}", WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_recipe, NULL},
    {"POST", "/v1/files", WB_ACCESS_WRITE, WB_BODY_BYTES, wb_post_file, NULL},
    {"GET", "/v1/files/{id}", WB_ACCESS_READ, WB_BODY_NONE, wb_get_file, NULL},
    {"GET", "/v1/files", WB_ACCESS_READ, WB_BODY_NONE, wb_get_files, NULL},
    {"DELETE", "/v1/files/{id}", WB_ACCESS_WRITE, WB_BODY_NONE, wb_delete_file, NULL},
    {"GET", "/healthz", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_health, NULL},
    {"GET", "/metrics", WB_ACCESS_READ, WB_BODY_NONE, wb_get_metrics, NULL},
    {"GET", "/schemas/{name}", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
    {"GET", "/studio/{name}", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
    {"GET", "/studio/{folder}/{name}", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
    {"GET", "/", WB_ACCESS_ANYONE, WB_BODY_NONE, wb_get_asset, NULL},
};

_Static_assert(WB_COUNT(wb_endpoints) <= WB_MOST_ROUTES, "each route has its own metrics");

enum { MOST_DIGITS = 15 }; /* so that every JSON reader holds the number exactly */

static bool is_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= MOST_DIGITS && text[0] != '0' && text[digits] == '\0';
}

/* A name that may end in @ and a version. */
static bool is_recipe_name(const char *text) {
    const char *at_sign = strchr(text, '@');
    if (!at_sign)
        return wb_is_name(text);
    char *bare_name = wb_format("%.*s", (int)(at_sign - text), text);
    bool ok = wb_is_name(bare_name) && is_number(at_sign + 1);
    free(bare_name);
    return ok;
}

/* `placeholder` is the rest of a pattern, from a brace. */
static bool fits_placeholder(const char *placeholder, const char *value) {
    if (strncmp(placeholder, "{n}", strlen("{n}")) == 0)
        return is_number(value);
    if (strncmp(placeholder, "{recipe}", strlen("{recipe}")) == 0)
        return is_recipe_name(value);
    return wb_is_name(value);
}

typedef enum {
    PATH_DIFFERS,
    PATH_HAS_BAD_VALUE, /* it has the pattern's shape, but a value does not fit its placeholder */
    PATH_MATCHES,
} path_match;

static path_match match_path(const char *pattern, wb_exchange *exchange) {
    const char *path = exchange->path;
    for (size_t i = 0; i < WB_MOST_PATH_VALUES; i++)
        exchange->path_values[i][0] = '\0';
    bool all_fit = true;
    for (size_t index = 0;; index++) {
        size_t literal_length = strcspn(pattern, "{");
        if (strncmp(pattern, path, literal_length) != 0)
            return PATH_DIFFERS;
        pattern += literal_length;
        path += literal_length;
        if (*pattern == '\0')
            break;
        assert(index < WB_MOST_PATH_VALUES);
        char *value = exchange->path_values[index];
        size_t length = strcspn(path, "/");
        if (length < WB_NAME_SIZE) { /* a longer one stays empty, which fits nothing */
            memcpy(value, path, length);
            value[length] = '\0';
        }
        if (!fits_placeholder(pattern, value))
            all_fit = false;
        path += length;
        pattern = strchr(pattern, '}') + 1;
    }
    if (*path != '\0')
        return PATH_DIFFERS;
    return all_fit ? PATH_MATCHES : PATH_HAS_BAD_VALUE;
}

/* HEAD is a GET with no body, and a browser's preflight asks about a GET. */
static bool is_kind_of_get(const char *method) {
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 || strcmp(method, "OPTIONS") == 0;
}

static bool takes_method(const wb_endpoint *endpoint, const char *method) {
    bool is_private = endpoint->access >= WB_ACCESS_READ;
    if (is_private && strcmp(method, "OPTIONS") == 0)
        return false;
    return strcmp(endpoint->method, is_kind_of_get(method) ? "GET" : method) == 0;
}

static void add_allowed_method(wb_buffer *allowed, const char *method) {
    wb_append_format(allowed, "%s%s", allowed->count ? ", " : "", method);
    if (strcmp(method, "GET") == 0)
        wb_append_format(allowed, ", HEAD");
}

static void respond_unmatched(wb_exchange *exchange, const wb_buffer *allowed, bool has_bad_value) {
    if (allowed->count > 0) {
        wb_respond_problem(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "this path does not take that method");
        wb_add_header(exchange, "Allow", "%s", allowed->items);
    } else if (has_bad_value && !is_kind_of_get(exchange->method)) {
        wb_respond_problem(exchange, MHD_HTTP_BAD_REQUEST, WB_NAME_RULE);
    } else {
        wb_respond_problem(exchange, MHD_HTTP_NOT_FOUND,
                           "there is no such route; /schemas/openapi.json lists them");
    }
}

const wb_endpoint *wb_find_endpoint(wb_exchange *exchange) {
    wb_buffer allowed = {0};
    bool has_bad_value = false;
    for (size_t i = 1; i < WB_COUNT(wb_endpoints); i++) {
        const wb_endpoint *endpoint = &wb_endpoints[i];
        path_match match = match_path(endpoint->pattern, exchange);
        if (match == PATH_HAS_BAD_VALUE)
            has_bad_value = true;
        if (match != PATH_MATCHES)
            continue;
        if (takes_method(endpoint, exchange->method)) {
            free(allowed.items);
            exchange->part = endpoint->part;
            return endpoint;
        }
        add_allowed_method(&allowed, endpoint->method);
    }
    respond_unmatched(exchange, &allowed, has_bad_value);
    free(allowed.items);
    return &wb_endpoints[0];
}

bool wb_endpoint_has_room(const wb_endpoint *endpoint, wb_room room) {
    if (room == WB_ROOM_FOR_ALL || endpoint->handle == wb_get_health || endpoint->handle == wb_get_metrics)
        return true;
    return room == WB_ROOM_FOR_TIMELINES && endpoint->part && strcmp(endpoint->part, "level") == 0;
}

bool wb_endpoint_frees_space(const wb_endpoint *endpoint) {
    return strcmp(endpoint->method, "DELETE") == 0 || endpoint->handle == wb_post_unpublish;
}

bool wb_endpoint_needs_alias_resolved(const wb_endpoint *endpoint) {
    static const char prefix[] = "/v1/levels/{name}";
    return endpoint->handle != wb_get_level_part && strncmp(endpoint->pattern, prefix, strlen(prefix)) == 0;
}
