/* /v1/tracks */
#include <string.h>

#include "generator/recipe/values.h"
#include "http/api/api.h"
#include "http/upload.h"

enum { LONGEST_TITLE = 255 };

bool wb_post_track(wb_exchange *exchange) {
    char id[WB_HASH_SIZE];
    bool queued;
    if (!wb_upload_finish(exchange, id, &queued) ||
        !wb_respond_json(exchange, queued ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK,
                         wb_store_track(exchange->service->store, id, &exchange->error)))
        return false;
    wb_add_header(exchange, "Location", "/v1/tracks/%s", id);
    if (queued)
        wb_wake_workers(exchange->service);
    return true;
}

bool wb_get_tracks(wb_exchange *exchange) {
    wb_page page;
    return wb_read_page(exchange, &page) &&
           wb_respond_page(exchange, "tracks",
                           wb_store_tracks(exchange->service->store, page, &exchange->error), page.limit,
                           "id");
}

bool wb_get_track(wb_exchange *exchange) {
    return wb_respond_json(exchange, MHD_HTTP_OK,
                           wb_store_track(exchange->service->store, exchange->values[0], &exchange->error));
}

bool wb_patch_track(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "title");
    const char *title = wb_json_text(&body, "title");
    if (!title[strspn(title, " ")] || strlen(title) > LONGEST_TITLE)
        wb_json_fail(&body, "a title has 1 to %d bytes", LONGEST_TITLE);
    return !reader.failed &&
           wb_store_rename_track(exchange->service->store, exchange->values[0], title, &exchange->error) &&
           wb_get_track(exchange);
}

bool wb_delete_track(wb_exchange *exchange) {
    return wb_store_delete_track(exchange->service->store, exchange->values[0], &exchange->error) &&
           wb_respond(exchange, MHD_HTTP_NO_CONTENT, NULL, "", 0);
}

const char *wb_part_type(const char *part) {
    return !strcmp(part, "audio")        ? "audio/ogg"
           : !strcmp(part, "spectrum")   ? "application/octet-stream"
           : wb_has_suffix(part, ".png") ? "image/png"
                                         : "application/json";
}

bool wb_get_track_part(wb_exchange *exchange) {
    char blob[WB_HASH_SIZE];
    return wb_store_track_part(exchange->service->store, exchange->values[0], exchange->detail, blob,
                               &exchange->error) &&
           wb_respond_blob(exchange, blob, wb_part_type(exchange->detail));
}
