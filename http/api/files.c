/* /v1/files: the MIDI files and scripts that recipes name. */
#include "base/json_write.h"
#include "generator/recipe/recipe.h"
#include "http/api/api.h"
#include "http/conditions.h"

bool wb_post_file(wb_exchange *exchange) {
    const wb_buffer *body = &exchange->body;
    if (wb_header_after(exchange, "Content-Type", "multipart/"))
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE,
                          "send the file itself as the body, as curl --data-binary does");
    if (body->count > WB_MOST_RECIPE_BYTES)
        return wb_fail_as(&exchange->error, WB_ERROR_LIMIT, "the file is larger than the limit of 4 MiB");
    char id[WB_HASH_SIZE];
    if (!wb_store_add_file(exchange->service->store, body->items, body->count, id, &exchange->error))
        return false;
    json_t *record = wb_json_pack("{ss sI}", "id", id, "bytes", (json_int_t)body->count);
    return wb_respond_json(exchange, MHD_HTTP_CREATED, record);
}

bool wb_get_file(wb_exchange *exchange) {
    const char *id = exchange->path_values[0];
    if (!wb_store_has_file(exchange->service->store, id, &exchange->error))
        return false;
    return wb_respond_blob(exchange, id, "application/octet-stream");
}

bool wb_get_files(wb_exchange *exchange) {
    wb_page page;
    if (!wb_read_page(exchange, &page))
        return false;
    json_t *files = wb_store_files(exchange->service->store, page, &exchange->error);
    return wb_respond_page(exchange, "files", files, page, "id");
}

bool wb_delete_file(wb_exchange *exchange) {
    const char *id = exchange->path_values[0];
    if (!wb_check_if_match(exchange, id) ||
        !wb_store_delete_file(exchange->service->store, id, NULL, &exchange->error))
        return false;
    return wb_respond_no_content(exchange);
}
