/* What games fetch: the parts of the published revision, or those of one numbered revision, which never
 * change. */
#include <stdio.h>
#include <unistd.h>

#include "http/api/api.h"
#include "http/jobs/encoding.h"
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
    char part[32];                        /* the store's name for it, such as "hard.level.gz" */
    char cache_key[WB_TIMELINE_KEY_SIZE]; /* empty unless it is for a whole timeline */
    long long publication_count;          /* the store's, from before any query */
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
    if (request->is_timeline && !wb_header(exchange, "Range"))
        snprintf(request->cache_key, sizeof request->cache_key, "%.64s/%lld/%s", request->level_name,
                 request->revision, request->part);
    request->publication_count = wb_store_publication_count(exchange->service->store);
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

static void add_part_headers(const wb_exchange *exchange, const part_request *request, long long revision,
                             bool is_public) {
    bool is_for_designers = strcmp(exchange->part, "report") == 0 || strcmp(exchange->part, "recipe") == 0;
    if (is_public && !is_for_designers)
        wb_add_header(exchange, "Cache-Control", "%s",
                      request->revision ? CACHE_FOR_A_YEAR : CACHE_WITH_REVALIDATION);
    if (request->is_timeline)
        add_timeline_headers(exchange, request, revision);
}

/* Releases the timeline, which may be NULL. False if it was. */
static bool respond_from_memory(wb_exchange *exchange, const part_request *request,
                                wb_cached_timeline *timeline) {
    if (!timeline)
        return false;
    wb_respond_timeline(exchange, timeline);
    add_part_headers(exchange, request, timeline->revision, true);
    wb_release_timeline_bytes(timeline->bytes);
    return true;
}

/* The cached timeline, if nothing has been published or deleted since it was found. */
static wb_cached_timeline *unchanged_timeline(wb_service *service, const part_request *request) {
    if (!*request->cache_key || request->publication_count == WB_NOT_COUNTED)
        return NULL;
    wb_cached_timeline *timeline = wb_find_cached_timeline(&service->timelines, request->cache_key);
    if (!timeline || timeline->publication_count == request->publication_count)
        return timeline;
    wb_release_timeline_bytes(timeline->bytes);
    return NULL;
}

/* The timeline that the store has just named, from the cache or into it. `*timeline` is NULL if it is too
 * large. */
static bool load_timeline(wb_exchange *exchange, const part_request *request, long long revision,
                          const char *blob, wb_cached_timeline **timeline) {
    wb_timeline_cache *cache = &exchange->service->timelines;
    *timeline = wb_find_cached_timeline(cache, request->cache_key);
    if (*timeline && (*timeline)->revision == revision && strcmp((*timeline)->blob, blob) == 0) {
        (*timeline)->publication_count = request->publication_count;
        return true;
    }
    if (*timeline)
        wb_release_timeline_bytes((*timeline)->bytes);
    *timeline = NULL;
    int file = wb_store_open_blob(exchange->service->store, blob, &exchange->error);
    if (file < 0)
        return false;
    wb_cached_timeline description = {.revision = revision, .publication_count = request->publication_count};
    memcpy(description.key, request->cache_key, sizeof description.key);
    snprintf(description.blob, sizeof description.blob, "%s", blob);
    *timeline = wb_cache_timeline(cache, &description, file);
    close(file);
    return true;
}

static bool find_blob(wb_exchange *exchange, const part_request *request, const json_t *found,
                      char blob[WB_HASH_SIZE]) {
    const char *stored = json_string_value(json_object_get(found, "blob"));
    if (stored) {
        snprintf(blob, WB_HASH_SIZE, "%s", stored);
        return true;
    }
    if (strcmp(request->part, "audio") != 0)
        return wb_fail_as(&exchange->error, WB_ERROR_SYSTEM, "level %s lacks its %s", request->level_name,
                          request->part);
    const char *track = json_string_value(json_object_get(found, "track"));
    return wb_await_audio(exchange->service, track, &exchange->requester, blob, &exchange->error);
}

static bool respond_with_part(wb_exchange *exchange, const part_request *request, const json_t *found) {
    char blob[WB_HASH_SIZE];
    if (!find_blob(exchange, request, found, blob))
        return false;
    long long revision = json_integer_value(json_object_get(found, "revision"));
    bool is_public = json_is_true(json_object_get(found, "public"));
    wb_cached_timeline *timeline = NULL;
    if (is_public && *request->cache_key && !load_timeline(exchange, request, revision, blob, &timeline))
        return false;
    if (respond_from_memory(exchange, request, timeline))
        return true;
    bool responded = request->is_excerpt ? wb_respond_excerpt(exchange, blob)
                                         : wb_respond_blob(exchange, blob, wb_part_type(exchange->part));
    if (responded && exchange->status < MHD_HTTP_BAD_REQUEST)
        add_part_headers(exchange, request, revision, is_public);
    return responded;
}

static json_t *find_part(wb_exchange *exchange, const part_request *request) {
    wb_store *store = exchange->service->store;
    json_t *found = wb_store_revision_part(store, request->level_name, request->revision, request->part,
                                           &exchange->error);
    if (found || exchange->error.kind != WB_ERROR_NOT_FOUND)
        return found;
    char name[WB_NAME_SIZE];
    snprintf(name, sizeof name, "%s", request->level_name);
    wb_error alias_error;
    if (wb_store_resolve_alias(store, name, sizeof name, &alias_error))
        return wb_store_revision_part(store, name, request->revision, request->part, &exchange->error);
    if (alias_error.kind != WB_ERROR_NOT_FOUND)
        exchange->error = alias_error;
    return NULL;
}

/* A stranger cannot tell a draft from a revision that never existed. Only one that is gone is called missing.
 */
static bool refuse_stranger(wb_exchange *exchange, const part_request *request, bool is_draft) {
    wb_store *store = exchange->service->store;
    if (!is_draft &&
        wb_store_revision_is_gone(store, request->level_name, request->revision, &exchange->error))
        return wb_fail_as(&exchange->error, WB_ERROR_NOT_FOUND, "that level has been deleted or renamed");
    if (!is_draft && exchange->error.kind != WB_ERROR_NOT_FOUND)
        return false;
    wb_respond_problem(exchange, MHD_HTTP_UNAUTHORIZED, "a revision that was never published needs a token");
    return true;
}

bool wb_get_level_part(wb_exchange *exchange) {
    part_request request;
    if (!read_part_request(exchange, &request))
        return false;
    if (respond_from_memory(exchange, &request, unchanged_timeline(exchange->service, &request)))
        return true;
    json_t *found = find_part(exchange, &request);
    bool is_missing = !found && exchange->error.kind == WB_ERROR_NOT_FOUND;
    bool is_draft = found && !json_is_true(json_object_get(found, "public"));
    bool responded;
    if (request.revision && !exchange->authorized && (is_missing || is_draft))
        responded = refuse_stranger(exchange, &request, is_draft);
    else
        responded = found && respond_with_part(exchange, &request, found);
    json_decref(found);
    return responded;
}
