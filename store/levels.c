/* Levels and their revisions. */
#include <limits.h>
#include <stdio.h>

#include "store/holds.h"

static const char no_level[] = "there is no level with that name",
                  no_revision[] = "there is no such level or revision";

static json_t *named(const char *name) {
    return wb_json_pack("{so}", "name", wb_json_clean_string(name));
}

static json_t *with(json_t *values, const char *key, json_t *value) {
    json_t *copy = wb_must(json_copy(values));
    json_object_set_new(copy, key, value);
    return copy;
}

json_t *wb_store_add_revision(wb_store *store, const char *name, long long expected, json_t *draft,
                              const char *folder, wb_error *error) {
    json_t *before = NULL, *state = NULL;
    wb_intake intake;
    if (!wb_take_in_folder(store, folder, &intake, error))
        return wb_end_intake(store, &intake, false), NULL;
    bool ok = wb_begin(store->writer, name, error) &&
              (before = wb_query(store->writer, "level_state", named(name), error)) &&
              wb_check_expected(wb_column_number(json_array_get(before, 0), "head"), expected, error) &&
              (state = wb_query_one(store->writer, "advance_level", named(name), no_level, error));
    long long number = wb_column_number(state, "head");
    char owner[48];
    snprintf(owner, sizeof owner, "%lld/%lld", wb_column_number(state, "id"), number);
    ok = ok && !json_object_update(state, draft) &&
         wb_execute_one(store->writer, "add_revision", json_incref(state), "the track has been deleted",
                        error) &&
         wb_adopt_parts(store, owner, &intake, error);
    ok = wb_end(store->writer, ok, error);
    wb_end_intake(store, &intake, ok);
    json_decref(before);
    json_decref(state);
    return ok ? wb_store_revision(store, name, number, error) : NULL;
}

json_t *wb_store_level(wb_store *store, const char *name, wb_error *error) {
    return wb_query_one(store->reader, "find_levels", wb_key_values(name), no_level, error);
}

json_t *wb_store_levels(wb_store *store, wb_page page, wb_error *error) {
    return wb_query(store->reader, "find_levels", wb_page_values(page), error);
}

static json_t *revisions_before(const char *name, long long before, int limit) {
    return wb_json_pack("{so sI si}", "name", wb_json_clean_string(name), "before", (json_int_t)before,
                        "limit", limit);
}

json_t *wb_store_revision(wb_store *store, const char *name, long long number, wb_error *error) {
    json_t *revision = wb_query_one(store->reader, "find_revisions", revisions_before(name, number + 1, 1),
                                    no_revision, error);
    if (!revision || wb_column_number(revision, "revision") == number)
        return revision;
    json_decref(revision);
    wb_error_set(error, WB_ERROR_NOT_FOUND, no_revision);
    return NULL;
}

json_t *wb_store_history(wb_store *store, const char *name, long long before, int limit, wb_error *error) {
    if (!wb_execute_one(store->reader, "level_state", named(name), no_level, error))
        return NULL;
    json_t *rows = wb_query(store->reader, "find_revisions",
                            revisions_before(name, before ? before : LLONG_MAX, limit), error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_del(json_array_get(rows, i), "recipe");
    return rows;
}

json_t *wb_store_revision_part(wb_store *store, const char *name, long long number, const char *part,
                               wb_error *error) {
    json_t *values = wb_json_pack("{so ss so*}", "name", json_string_nocheck(name), "part", part, "revision",
                                  number ? json_integer(number) : NULL);
    return wb_query_one(store->reader, "find_revision_part", values,
                        number ? no_revision : "there is no published level with that name", error);
}

/* Begins a transaction, and returns the level's state if it is as the writer expects. */
static json_t *begin_change(wb_store *store, const char *name, long long expected, bool even_if_published,
                            wb_error *error) {
    json_t *state = wb_begin(store->writer, name, error)
                        ? wb_query_one(store->writer, "level_state", named(name), no_level, error)
                        : NULL;
    if (state && wb_check_expected(wb_column_number(state, "head"), expected, error) &&
        (even_if_published || !wb_column_number(state, "published") ||
         wb_fail_as(error, WB_ERROR_CONFLICT,
                    "the level is published, and games depend on its name; unpublish it first")))
        return state;
    json_decref(state);
    return NULL;
}

bool wb_store_publish(wb_store *store, const char *name, long long expected, long long number,
                      wb_error *error) {
    json_t *state = begin_change(store, name, expected, true, error), *revision = NULL;
    bool ok = state != NULL;
    if (ok && number) {
        json_object_set_new(state, "revision", json_integer(number));
        revision = wb_query_one(store->writer, "mark_published", json_incref(state), no_revision, error);
        ok = revision &&
             (json_is_true(json_object_get(revision, "fair")) ||
              wb_fail_as(error, WB_ERROR_CONFLICT,
                         "revision %lld is not fair, so it cannot be published; see its report", number));
    }
    ok = ok && wb_execute(store->writer, "publish", json_incref(state), error);
    json_decref(state);
    json_decref(revision);
    return wb_end(store->writer, ok, error);
}

bool wb_store_rename_level(wb_store *store, const char *name, long long expected, const char *new_name,
                           wb_error *error) {
    json_t *state = begin_change(store, name, expected, false, error);
    json_t *taken = state && wb_take_lock(store->writer, new_name, error)
                        ? wb_query(store->writer, "name_is_taken", named(new_name), error)
                        : NULL;
    bool ok =
        taken &&
        (!json_array_size(taken) ||
         wb_fail_as(error, WB_ERROR_CONFLICT, "that name is in use, or was once published")) &&
        wb_execute(store->writer, "retire_name", json_incref(state), error) &&
        wb_execute(store->writer, "rename_level", with(state, "name", wb_json_clean_string(new_name)), error);
    json_decref(state);
    json_decref(taken);
    return wb_end(store->writer, ok, error);
}

bool wb_store_delete_level(wb_store *store, const char *name, long long expected, wb_error *error) {
    json_t *state = begin_change(store, name, expected, false, error);
    char owner[24];
    snprintf(owner, sizeof owner, "%lld", wb_column_number(state, "id"));
    bool ok = state && wb_execute(store->writer, "retire_name", json_incref(state), error) &&
              wb_execute(store->writer, "delete_level", json_incref(state), error) &&
              wb_drop_parts(store, owner, error);
    if ((ok = wb_end(store->writer, ok, error)))
        wb_store_collect(store);
    json_decref(state);
    return ok;
}
