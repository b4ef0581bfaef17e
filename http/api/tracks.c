/* /v1/tracks */
#include <limits.h>

#include "generator/recipe/recipe.h"
#include "http/api/api.h"
#include "http/conditions.h"
#include "http/jobs/encoding.h"
#include "http/upload.h"

enum { LONGEST_TITLE_BYTES = 255 }; /* as much as an analysis holds of one */

static const char *track_id(const wb_exchange *exchange) {
    return exchange->path_values[0];
}

bool wb_post_track(wb_exchange *exchange) {
    char id[WB_HASH_SIZE];
    bool queued;
    if (!wb_upload_finish(exchange, id, &queued))
        return false;
    json_t *track = wb_store_track(exchange->service->store, id, &exchange->error);
    if (!wb_respond_json(exchange, queued ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK, track))
        return false;
    wb_add_header(exchange, "Location", "/v1/tracks/%s", id);
    if (queued)
        wb_wake_workers(exchange->service);
    return true;
}

bool wb_get_tracks(wb_exchange *exchange) {
    wb_page page;
    if (!wb_read_page(exchange, &page))
        return false;
    json_t *tracks = wb_store_tracks(exchange->service->store, page, &exchange->error);
    return wb_respond_page(exchange, "tracks", tracks, page, "id");
}

bool wb_get_search(wb_exchange *exchange) {
    wb_page page;
    long long skipped = 0;
    if (!wb_read_page(exchange, &page) || !wb_read_query_number(exchange, "after", INT_MAX, &skipped))
        return false;
    long long shown = page.limit - 1;
    json_t *found = wb_store_search(exchange->service->store, page.search, (size_t)skipped, (size_t)shown,
                                    &exchange->error);
    if (!found)
        return false;
    bool has_more = json_integer_value(json_object_get(found, "total")) > skipped + shown;
    json_object_set_new(found, "next", has_more ? json_integer(skipped + shown) : json_null());
    return wb_respond_json(exchange, MHD_HTTP_OK, found);
}

bool wb_get_track(wb_exchange *exchange) {
    json_t *track = wb_store_track(exchange->service->store, track_id(exchange), &exchange->error);
    return wb_respond_json(exchange, MHD_HTTP_OK, track);
}

bool wb_patch_track(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "title");
    const char *title = wb_json_text(&body, "title");
    bool is_blank = title[strspn(title, " ")] == '\0';
    if (is_blank || strlen(title) > LONGEST_TITLE_BYTES)
        wb_json_fail(&body, "a title has 1 to %d bytes", LONGEST_TITLE_BYTES);
    if (reader.failed || !wb_check_if_match(exchange, NULL))
        return false;
    if (!wb_store_rename_track(exchange->service->store, track_id(exchange), title, &exchange->error))
        return false;
    return wb_get_track(exchange);
}

bool wb_delete_track(wb_exchange *exchange) {
    if (!wb_check_if_match(exchange, NULL) ||
        !wb_store_delete_track(exchange->service->store, track_id(exchange), &exchange->error))
        return false;
    return wb_respond_no_content(exchange);
}

const char *wb_part_type(const char *part) {
    if (strcmp(part, "audio") == 0)
        return "audio/ogg";
    if (strcmp(part, "spectrum") == 0)
        return "application/octet-stream";
    if (wb_has_suffix(part, ".png"))
        return "image/png";
    return "application/json";
}

static bool find_part(wb_exchange *exchange, const char *part, char blob[WB_HASH_SIZE]) {
    wb_service *service = exchange->service;
    if (strcmp(part, "audio") == 0)
        return wb_await_audio(service, track_id(exchange), &exchange->requester, blob, &exchange->error);
    return wb_store_track_part(service->store, track_id(exchange), part, blob, &exchange->error);
}

bool wb_get_track_part(wb_exchange *exchange) {
    char blob[WB_HASH_SIZE];
    return find_part(exchange, exchange->part, blob) &&
           wb_respond_blob(exchange, blob, wb_part_type(exchange->part));
}

bool wb_get_track_excerpt(wb_exchange *exchange) {
    char blob[WB_HASH_SIZE];
    return find_part(exchange, "audio", blob) && wb_respond_excerpt(exchange, blob);
}
