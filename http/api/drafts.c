/* Drafts: the revisions that were never published. */
#include "base/json_write.h"
#include "http/api/api.h"
#include "http/conditions.h"

bool wb_get_drafts(wb_exchange *exchange) {
    wb_page page;
    if (!wb_read_page(exchange, &page))
        return false;
    json_t *drafts = wb_store_drafts(exchange->service->store, page, &exchange->error);
    size_t index;
    json_t *draft;
    json_array_foreach (drafts, index, draft) {
        char *key = wb_store_draft_key(draft);
        json_object_set_new(draft, "key", json_string(key));
        free(key);
    }
    return wb_respond_page(exchange, "drafts", drafts, page, "key");
}

bool wb_delete_draft(wb_exchange *exchange) {
    long long number = strtoll(exchange->path_values[1], NULL, 10);
    wb_level_change change;
    if (!wb_read_level_change(exchange, &change) ||
        !wb_store_delete_draft(exchange->service->store, &change, number, &exchange->error))
        return false;
    return wb_respond_no_content(exchange);
}
