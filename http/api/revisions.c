/* A level's history: its revisions, what each changed, and how to make one again. */
#include <unistd.h>

#include "base/json_write.h"
#include "generator/compare/compare.h"
#include "generator/recipe/revision.h"
#include "http/api/api.h"
#include "http/jobs/stored_recipes.h"

enum { MOST_CHANGE_LINES = 40 }; /* for one revision; the rest are counted */

static const char *level_name(const wb_exchange *exchange) {
    return exchange->path_values[0];
}

/* Only its track, seed and recipe. */
static json_t *design_of_revision(wb_exchange *exchange, long long number) {
    json_t *revision =
        wb_store_revision(exchange->service->store, level_name(exchange), number, &exchange->error);
    if (!revision)
        return NULL;
    json_t *design =
        wb_json_pack("{sO sO sO}", "track", json_object_get(revision, "track"), "seed",
                     json_object_get(revision, "seed"), "recipe", json_object_get(revision, "recipe"));
    json_decref(revision);
    return design;
}

static json_t *changes_between(json_t *before, json_t *after) {
    wb_texts lines = {0};
    wb_list_changes(before, after, &lines);
    json_t *changes = json_array();
    for (size_t i = 0; i < lines.count && i < MOST_CHANGE_LINES; i++)
        json_array_append_new(changes, wb_json_clean_string(lines.items[i]));
    if (lines.count > MOST_CHANGE_LINES)
        json_array_append_new(changes, json_sprintf("And %zu more", lines.count - MOST_CHANGE_LINES));
    wb_texts_free(&lines);
    return changes;
}

/* Drafts may have been deleted, so it need not be the number before. 0 if there is none. */
static bool find_previous(wb_exchange *exchange, long long number, long long *previous) {
    json_t *older =
        wb_store_history(exchange->service->store, level_name(exchange), number, 1, &exchange->error);
    *previous = json_integer_value(json_object_get(json_array_get(older, 0), "revision"));
    bool ok = older != NULL;
    json_decref(older);
    return ok;
}

/* The first revision has nothing before it, and gets null. So does one that is deleted meanwhile. */
static bool add_changes(wb_exchange *exchange, json_t *revision) {
    long long number = json_integer_value(json_object_get(revision, "revision"));
    long long previous;
    if (!find_previous(exchange, number, &previous))
        return false;
    json_t *after = design_of_revision(exchange, number);
    json_t *before = after ? design_of_revision(exchange, previous) : NULL;
    bool ok = before || exchange->error.kind == WB_ERROR_NOT_FOUND;
    json_object_set_new(revision, "changes", before ? changes_between(before, after) : json_null());
    json_decref(before);
    json_decref(after);
    return ok;
}

static bool read_wants_changes(wb_exchange *exchange, bool *wants_changes) {
    static const char *const no[] = {"false", "0", NULL};
    static const char *const yes[] = {"true", "1", NULL};
    const char *text = wb_query_value(exchange, "changes");
    *wants_changes = text && wb_name_index(text, yes) >= 0;
    if (text && !*wants_changes && wb_name_index(text, no) < 0)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "changes: must be true or false");
    return true;
}

bool wb_get_history(wb_exchange *exchange) {
    wb_page page;
    bool wants_changes;
    if (!wb_read_page(exchange, &page) || !read_wants_changes(exchange, &wants_changes))
        return false;
    long long before = strtoll(page.after, NULL, 10); /* the newest come first */
    json_t *revisions = wb_store_history(exchange->service->store, level_name(exchange), before, page.limit,
                                         &exchange->error);
    for (size_t i = 0; wants_changes && i < json_array_size(revisions); i++)
        if (!add_changes(exchange, json_array_get(revisions, i))) {
            json_decref(revisions);
            return false;
        }
    return wb_respond_page(exchange, "revisions", revisions, page, "revision");
}

bool wb_get_revision(wb_exchange *exchange) {
    long long number = strtoll(exchange->path_values[1], NULL, 10);
    json_t *revision =
        wb_store_revision(exchange->service->store, level_name(exchange), number, &exchange->error);
    return wb_respond_json(exchange, MHD_HTTP_OK, revision);
}

static json_t *read_flat_recipe(wb_exchange *exchange, long long number) {
    wb_store *store = exchange->service->store;
    json_t *found = wb_store_revision_part(store, level_name(exchange), number, "recipe", &exchange->error);
    if (!found)
        return NULL;
    const char *blob = json_string_value(json_object_get(found, "blob"));
    int file = blob ? wb_store_open_blob(store, blob, &exchange->error) : -1;
    json_t *flat = file >= 0 ? json_loadfd(file, 0, NULL) : NULL;
    if (!blob || (file >= 0 && !flat))
        wb_error_set(&exchange->error, WB_ERROR_SYSTEM, "level %s lacks its recipe", level_name(exchange));
    if (file >= 0)
        close(file);
    json_decref(found);
    return flat;
}

/* A stored recipe may have changed since the revision was saved on it. */
static bool pin_design(wb_exchange *exchange, long long number, json_t *design) {
    json_t *own = json_object_get(design, "recipe");
    if (!json_object_get(own, "extends") || wb_extended_built_in(exchange->service->store, own))
        return true;
    json_t *flat = read_flat_recipe(exchange, number);
    if (flat && !json_object_get(flat, "generator")) /* as the first release wrote it */
        json_object_set_new(flat, "generator", json_integer(WB_GENERATOR_1));
    bool is_found = false;
    bool ok = flat && wb_pin_stored_recipe(exchange->service->store, own, flat, &is_found, &exchange->error);
    if (ok && !is_found) {
        json_object_set(design, "copy_of", json_object_get(own, "extends"));
        json_object_set(design, "recipe", flat);
    }
    json_decref(flat);
    return ok;
}

bool wb_get_revision_design(wb_exchange *exchange) {
    long long number = strtoll(exchange->path_values[1], NULL, 10);
    json_t *design = design_of_revision(exchange, number);
    if (design && !pin_design(exchange, number, design)) {
        json_decref(design);
        return false;
    }
    return wb_respond_json(exchange, MHD_HTTP_OK, design);
}
