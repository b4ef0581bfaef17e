/* Drafts: revisions that were never published, which no game can depend on. */
#include "store/files.h"
#include "store/holds.h"
#include "store/levels.h"
#include "store/parameters.h"

char *wb_store_draft_key(const json_t *draft) {
    return wb_format("%s/%lld", wb_column_text(draft, "name"), wb_column_number(draft, "revision"));
}

json_t *wb_store_drafts(wb_store *store, wb_page page, wb_error *error) {
    if (!wb_note_older_attachments(store, error))
        return NULL;
    const char *slash = strchrnul(page.after, '/');
    char *name = wb_format("%.*s", (int)(slash - page.after), page.after);
    json_t *parameters = wb_page_parameters(page);
    json_object_set_new(parameters, "name", wb_json_clean_string(name));
    json_object_set_new(parameters, "revision", json_integer(*slash ? strtoll(slash + 1, NULL, 10) : 0));
    free(name);
    return wb_query(store->reader, "list_drafts", parameters, error);
}

/* `state` has the number of the "revision". */
static bool check_is_old_draft(wb_store *store, json_t *state, wb_error *error) {
    json_t *revision =
        wb_query_one(store->writer, "revision_state", json_incref(state), WB_NO_REVISION, error);
    if (!revision)
        return false;
    bool was_published = wb_column_flag(revision, "public");
    json_decref(revision);
    if (was_published)
        return wb_fail_as(
            error, WB_ERROR_CONFLICT,
            "that revision has been published, so games may depend on it; it goes only with its level");
    if (wb_column_number(state, "revision") == wb_column_number(state, "head"))
        return wb_fail_as(error, WB_ERROR_CONFLICT,
                          "that is the level's newest revision, which designers work on; save another first, "
                          "or delete the level");
    return true;
}

/* Within a transaction. */
static bool delete_draft(wb_store *store, json_t *state, long long number, wb_error *error) {
    json_object_set_new(state, "revision", json_integer(number));
    char *owner = wb_format("%lld/%lld", wb_column_number(state, "id"), number);
    bool ok = check_is_old_draft(store, state, error) &&
              wb_execute(store->writer, "delete_revision", json_incref(state), error) &&
              wb_drop_parts(store, owner, error);
    free(owner);
    return ok;
}

bool wb_store_delete_draft(wb_store *store, const wb_level_change *change, long long number,
                           wb_error *error) {
    json_t *state = wb_begin_level_change(store, change, error);
    bool ok = state && delete_draft(store, state, number, error);
    json_decref(state);
    if (!wb_end_transaction(store->writer, ok, error))
        return false;
    wb_store_collect_garbage(store);
    return true;
}
