/* What games fetch: the parts of the published revision, or those of one numbered revision, which never
 * change. */
#include <stdio.h>

#include "http/api/api.h"
#include "level/model.h"

#define CACHE_FOR_A_YEAR "public, max-age=31536000, immutable"
#define CACHE_WITH_REVALIDATION "public, no-cache"

typedef struct {
    const char *level_name;
    long long revision; /* 0 for the published one */
    const char *difficulty;
    bool is_timeline;
    bool is_excerpt;
    bool is_gzipped;
    char part[32]; /* the store's name for it, such as "hard.level.gz" */
} part_request;

static bool accepts_gzip(const wb_exchange *exchange) {
    const char *header = wb_header(exchange, "Accept-Encoding");
    const char *gzip = header ? strcasestr(header, "gzip") : NULL;
    if (!gzip)
        return false;
    const char *weight = gzip + strlen("gzip");
    weight += strspn(weight, " ;");
    bool has_weight = strncasecmp(weight, "q=", strlen("q=")) == 0;
    return !has_weight || strtod(weight + strlen("q="), NULL) > 0;
}

static bool read_part_request(wb_exchange *exchange, part_request *request) {
    const char *difficulty = wb_query_value(exchange, "difficulty");
    *request = (part_request){.level_name = exchange->path_values[0],
                              .revision = strtoll(exchange->path_values[1], NULL, 10),
                              .difficulty = difficulty && *difficulty ? difficulty : "normal",
                              .is_timeline = strcmp(exchange->part, "level") == 0,
                              .is_excerpt = strcmp(exchange->part, WB_EXCERPT_PART) == 0};
    int index = wb_name_index(request->difficulty, wb_difficulty_names);
    if (index < 0)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE,
                          "difficulty must be easy, normal, hard or expert");
    request->difficulty = wb_difficulty_names[index];
    request->is_gzipped = request->is_timeline && accepts_gzip(exchange);
    bool differs_by_difficulty = request->is_timeline || strcmp(exchange->part, "report") == 0;
    if (differs_by_difficulty)
        snprintf(request->part, sizeof request->part, "%s.%s%s", request->difficulty, exchange->part,
                 request->is_gzipped ? ".gz" : "");
    else
        snprintf(request->part, sizeof request->part, "%s", request->is_excerpt ? "audio" : exchange->part);
    return true;
}

/* The links are relative, so that they hold behind a proxy that adds a prefix. */
static void add_timeline_headers(const wb_exchange *exchange, const part_request *request,
                                 long long revision) {
    wb_add_header(exchange, "Vary", "Accept-Encoding");
    if (request->is_gzipped)
        wb_add_header(exchange, "Content-Encoding", "gzip");
    if (request->revision)
        wb_add_header(exchange, "Content-Location", "timeline?difficulty=%s", request->difficulty);
    else
        wb_add_header(exchange, "Content-Location", "revisions/%lld/timeline?difficulty=%s", revision,
                      request->difficulty);
    const char *up_to_levels = request->revision ? "../../../" : "../";
    wb_add_header(exchange, "Link", "<%s%s/revisions/%lld/audio>; rel=\"enclosure\"; type=\"audio/ogg\"",
                  up_to_levels, request->level_name, revision);
}

static bool respond_with_part(wb_exchange *exchange, const part_request *request, const json_t *found) {
    const char *blob = json_string_value(json_object_get(found, "blob"));
    if (!blob)
        return wb_fail_as(&exchange->error, WB_ERROR_SYSTEM, "level %s lacks its %s", request->level_name,
                          request->part);
    bool responded = request->is_excerpt ? wb_respond_excerpt(exchange, blob)
                                         : wb_respond_blob(exchange, blob, wb_part_type(exchange->part));
    if (!responded)
        return false;
    if (exchange->status >= MHD_HTTP_BAD_REQUEST)
        return true;
    bool is_for_designers = strcmp(exchange->part, "report") == 0 || strcmp(exchange->part, "recipe") == 0;
    if (json_is_true(json_object_get(found, "public")) && !is_for_designers)
        wb_add_header(exchange, "Cache-Control", "%s",
                      request->revision ? CACHE_FOR_A_YEAR : CACHE_WITH_REVALIDATION);
    if (request->is_timeline)
        add_timeline_headers(exchange, request, json_integer_value(json_object_get(found, "revision")));
    return true;
}

bool wb_get_level_part(wb_exchange *exchange) {
    part_request request;
    if (!read_part_request(exchange, &request))
        return false;
    json_t *found = wb_store_revision_part(exchange->service->store, request.level_name, request.revision,
                                           request.part, &exchange->error);
    /* A stranger cannot tell a draft from a revision that does not exist. */
    bool is_missing = !found && exchange->error.kind == WB_ERROR_NOT_FOUND;
    bool is_draft = found && !json_is_true(json_object_get(found, "public"));
    bool responded = true;
    if (request.revision && !exchange->authorized && (is_missing || is_draft))
        wb_respond_problem(exchange, MHD_HTTP_UNAUTHORIZED,
                           "a revision that was never published needs a token");
    else
        responded = found && respond_with_part(exchange, &request, found);
    json_decref(found);
    return responded;
}
