/* Deleting old drafts and files. Each goes as a client's request would take it, so pruning is safe beside a
 * server, and passes over whatever someone has changed meanwhile. */
#include "store/handle.h"

enum { PAGE_ROWS = 500 };

typedef struct {
    wb_store *store;
    const wb_prune_options *options;
    const char *before; /* what was made earlier than this is old */
    json_t *
        spared_uses; /* in a dry run: for each file, how many of the revisions that name it would have gone */
} pruning;

static bool is_old(const pruning *self, const json_t *record) {
    return strcmp(wb_column_text(record, "created"), self->before) < 0;
}

static bool delete_once(const pruning *self, wb_pruned_kind kind, const json_t *record, wb_error *error) {
    if (kind == WB_PRUNED_FILE)
        return wb_store_delete_file(self->store, wb_column_text(record, "id"), self->before, error);
    long long number = wb_column_number(record, "revision");
    wb_level_change change = wb_level_change_defaults(wb_column_text(record, "name"));
    change.expected_identity = wb_column_text(record, "level_id");
    if (kind == WB_PRUNED_DRAFT)
        return wb_store_delete_draft(self->store, &change, number, error);
    change.expected = number;
    change.expects_only_drafts = true;
    change.author = "prune";
    return wb_store_delete_level(self->store, &change, error);
}

static bool prune_one(const pruning *self, wb_pruned_kind kind, const json_t *record, wb_error *error) {
    while (!self->options->is_dry_run && !delete_once(self, kind, record, error)) {
        bool has_changed = error->kind == WB_ERROR_NOT_FOUND || error->kind == WB_ERROR_STALE ||
                           error->kind == WB_ERROR_CONFLICT;
        if (error->kind != WB_ERROR_FULL || !wb_store_release_reserve(self->store))
            return has_changed;
    }
    self->options->report(self->options->context, kind, record);
    return true;
}

static void spare_use(const pruning *self, const char *file) {
    if (file && self->options->is_dry_run)
        json_object_set_new(self->spared_uses, file,
                            json_integer(wb_column_number(self->spared_uses, file) + 1));
}

static bool prune_draft(const pruning *self, const json_t *draft, wb_error *error) {
    bool is_newest = wb_column_flag(draft, "newest");
    bool level_may_go = self->options->with_levels && !wb_column_flag(draft, "level_was_published");
    if (!is_old(self, draft) || (is_newest && !level_may_go))
        return true;
    spare_use(self, wb_column_text(draft, "midi"));
    spare_use(self, wb_column_text(draft, "script"));
    return prune_one(self, is_newest ? WB_PRUNED_LEVEL : WB_PRUNED_DRAFT, draft, error);
}

static bool prune_file(const pruning *self, const json_t *file, wb_error *error) {
    long long spared = wb_column_number(self->spared_uses, wb_column_text(file, "id"));
    bool is_used = wb_column_number(file, "revisions") > spared || wb_column_number(file, "recipes") > 0;
    return is_used || !is_old(self, file) || prune_one(self, WB_PRUNED_FILE, file, error);
}

/* How to go through one kind of record. */
typedef struct {
    json_t *(*list)(wb_store *store, wb_page page, wb_error *error);
    char *(*key_of)(const json_t *record);
    bool (*prune)(const pruning *self, const json_t *record, wb_error *error);
} record_kind;

static char *key_of_file(const json_t *file) {
    return wb_copy_text(wb_column_text(file, "id"));
}

static bool prune_all(const pruning *self, record_kind kind, wb_error *error) {
    char *after = wb_copy_text("");
    bool ok = true;
    while (after) {
        json_t *page =
            kind.list(self->store, (wb_page){.after = after, .search = "", .limit = PAGE_ROWS}, error);
        ok = page != NULL;
        for (size_t i = 0; ok && i < json_array_size(page); i++)
            ok = kind.prune(self, json_array_get(page, i), error);
        free(after);
        const json_t *last = json_array_get(page, PAGE_ROWS - 1);
        after = ok && last ? kind.key_of(last) : NULL;
        json_decref(page);
    }
    return ok;
}

bool wb_store_prune(wb_store *store, const wb_prune_options *options, wb_error *error) {
    json_t *before = wb_timestamp(options->age_seconds);
    pruning self = {store, options, json_string_value(before), json_object()};
    bool ok = prune_all(&self, (record_kind){wb_store_drafts, wb_store_draft_key, prune_draft}, error) &&
              prune_all(&self, (record_kind){wb_store_files, key_of_file, prune_file}, error);
    json_decref(self.spared_uses);
    json_decref(before);
    return ok;
}
