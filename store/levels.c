/* Levels and their revisions. A level's "state" is its row: its id, its identity, its name, its newest
 * revision, which is called its head, and its published one. Each change to it leaves an event. */
#include "store/levels.h"

#include <limits.h>
#include <stdio.h>

#include "store/files.h"
#include "store/holds.h"
#include "store/names.h"
#include "store/parameters.h"
#include "store/random_name.h"

#define NO_LEVEL "there is no level with that name"

enum {
    IDENTITY_DIGITS = 32, /* as the migration gave the older levels */
    MOST_EVENTS = 100,    /* in one answer; an editor that has missed more needs only the newest */
};

/* `state` is NULL if there is no level with that name. */
static bool check_beliefs(const json_t *state, const wb_level_change *change, wb_error *error) {
    const char *identity = wb_column_text(state, "identity");
    if (change->expected_identity && (!identity || strcmp(identity, change->expected_identity) != 0))
        return wb_fail_as(error, WB_ERROR_STALE, "the level has been renamed or deleted");
    if (!wb_check_expected(wb_column_number(state, "head"), change->expected, error))
        return false;
    long long published = wb_column_number(state, "published");
    if (change->expected_published != WB_EXPECT_ANYTHING && change->expected_published != published)
        return wb_fail_as(error, WB_ERROR_STALE, "someone has published or unpublished it since");
    return true;
}

static bool check_before_saving(wb_database *database, const wb_level_change *change, wb_error *error) {
    json_t *states = wb_query(database, "level_state", wb_name_parameters(change->name), error);
    bool ok = states && check_beliefs(json_array_get(states, 0), change, error);
    json_decref(states);
    return ok;
}

bool wb_store_check_change(wb_store *store, const wb_level_change *change, wb_error *error) {
    return check_before_saving(store->reader, change, error);
}

/* Within a transaction. `revision` is 0 for an action that concerns none. */
static bool add_event(wb_store *store, const json_t *state, const wb_level_change *change, const char *action,
                      long long revision, wb_error *error) {
    json_t *event = wb_json_pack("{sO sO ss ss* ss*}", "identity", json_object_get(state, "identity"), "name",
                                 json_object_get(state, "name"), "action", action, "author", change->author,
                                 "request", change->request);
    if (revision != 0)
        json_object_set_new(event, "revision", json_integer(revision));
    return wb_execute(store->writer, "add_level_event", event, error);
}

/* Within a transaction. It creates the level if there is none. */
static bool insert_revision(wb_store *store, const wb_level_change *change, json_t *draft,
                            const wb_staged_parts *staged, long long *number, wb_error *error) {
    char identity_if_new[WB_HASH_SIZE];
    wb_random_name(identity_if_new);
    json_t *parameters = wb_name_parameters(change->name);
    json_object_set_new(parameters, "identity", json_stringn(identity_if_new, IDENTITY_DIGITS));
    json_t *state = wb_query_one(store->writer, "advance_level", parameters, NO_LEVEL, error);
    if (!state)
        return false;
    *number = wb_column_number(state, "head");
    char *owner = wb_format("%lld/%lld", wb_column_number(state, "id"), *number);
    json_object_update(state, draft);
    if (change->author)
        json_object_set_new(state, "author", json_string(change->author));
    bool ok = wb_execute_one(store->writer, "add_revision", json_incref(state), "the track has been deleted",
                             error) &&
              wb_attach_parts(store, owner, staged, error) && wb_index_level(store, state, error) &&
              add_event(store, state, change, "save", *number, error);
    free(owner);
    json_decref(state);
    return ok;
}

json_t *wb_store_add_revision(wb_store *store, const wb_level_change *change, json_t *draft,
                              const char *folder, wb_error *error) {
    long long number = 0;
    wb_staged_parts staged;
    bool ok = wb_stage_folder(store, folder, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, change->name, error) &&
             check_before_saving(store->writer, change, error) && wb_hold_attachments(store, draft, error) &&
             insert_revision(store, change, draft, &staged, &number, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    if (!ok)
        return NULL;
    return wb_store_revision(store, change->name, number, error);
}

json_t *wb_store_level(wb_store *store, const char *name, wb_error *error) {
    return wb_query_one(store->reader, "find_levels", wb_key_parameters(name), NO_LEVEL, error);
}

json_t *wb_store_levels(wb_store *store, wb_page page, wb_error *error) {
    return wb_query(store->reader, "find_levels", wb_page_parameters(page), error);
}

/* The events are read first, so the level is at least as new as they say. */
json_t *wb_store_level_activity(wb_store *store, const char *identity, long long after, wb_error *error) {
    json_t *parameters =
        wb_json_pack("{ss sI si}", "identity", identity, "after", (json_int_t)after, "limit", MOST_EVENTS);
    json_t *newest_first = wb_query(store->reader, "list_level_events", json_incref(parameters), error);
    json_t *levels = NULL;
    if (newest_first)
        levels = wb_query(store->reader, "find_level_by_identity", json_incref(parameters), error);
    json_t *activity = NULL;
    if (levels) {
        json_t *events = json_array();
        for (size_t i = json_array_size(newest_first); i > 0; i--)
            json_array_append(events, json_array_get(newest_first, i - 1));
        activity = wb_json_pack("{sO? so}", "level", json_array_get(levels, 0), "events", events);
    }
    json_decref(levels);
    json_decref(newest_first);
    json_decref(parameters);
    return activity;
}

static json_t *history_parameters(const char *name, long long before, int limit) {
    return wb_json_pack("{so sI si}", "name", wb_json_clean_string(name), "before", (json_int_t)before,
                        "limit", limit);
}

json_t *wb_store_revision(wb_store *store, const char *name, long long number, wb_error *error) {
    json_t *parameters = history_parameters(name, number + 1, 1);
    json_t *revision = wb_query_one(store->reader, "find_revisions", parameters, WB_NO_REVISION, error);
    if (revision && wb_column_number(revision, "revision") != number) {
        json_decref(revision);
        wb_error_set(error, WB_ERROR_NOT_FOUND, WB_NO_REVISION);
        return NULL;
    }
    return revision;
}

json_t *wb_store_history(wb_store *store, const char *name, long long before, int limit, wb_error *error) {
    if (!wb_execute_one(store->reader, "level_state", wb_name_parameters(name), NO_LEVEL, error))
        return NULL;
    json_t *parameters = history_parameters(name, before ? before : LLONG_MAX, limit);
    json_t *revisions = wb_query(store->reader, "find_revisions", parameters, error);
    for (size_t i = 0; i < json_array_size(revisions); i++)
        json_object_del(json_array_get(revisions, i), "recipe");
    return revisions;
}

json_t *wb_store_revision_part(wb_store *store, const char *name, long long number, const char *part,
                               wb_error *error) {
    json_t *parameters = wb_json_pack("{so ss}", "name", json_string_nocheck(name), "part", part);
    if (number != 0)
        json_object_set_new(parameters, "revision", json_integer(number));
    const char *missing = number ? WB_NO_REVISION : "there is no published level with that name";
    return wb_query_one(store->reader, "find_revision_part", parameters, missing, error);
}

bool wb_store_revision_is_gone(wb_store *store, const char *name, long long number, wb_error *error) {
    json_t *parameters = wb_name_parameters(name);
    json_object_set_new(parameters, "revision", json_integer(number));
    return wb_execute_one(store->reader, "revision_is_gone", parameters, WB_NO_REVISION, error);
}

bool wb_store_resolve_alias(wb_store *store, char *name, size_t size, wb_error *error) {
    json_t *level = wb_query_one(store->reader, "find_alias", wb_name_parameters(name), NO_LEVEL, error);
    if (!level)
        return false;
    snprintf(name, size, "%s", wb_column_text(level, "name"));
    json_decref(level);
    return true;
}

long long wb_store_publication_count(const wb_store *store) {
    return store->uses_postgres ? WB_NOT_COUNTED : store->publications;
}

/* Ends the transaction of a change that may alter what games get. */
static bool end_public_change(wb_store *store, bool ok, wb_error *error) {
    bool committed = wb_end_transaction(store->writer, ok, error);
    store->publications++;
    return committed;
}

json_t *wb_begin_level_change(wb_store *store, const wb_level_change *change, wb_error *error) {
    if (!wb_begin_transaction(store->writer, change->name, error))
        return NULL;
    json_t *state =
        wb_query_one(store->writer, "level_state", wb_name_parameters(change->name), NO_LEVEL, error);
    if (state && !check_beliefs(state, change, error)) {
        json_decref(state);
        return NULL;
    }
    return state;
}

static bool set_published(wb_store *store, json_t *state, long long number, wb_error *error) {
    if (number != 0) {
        json_object_set_new(state, "revision", json_integer(number));
        json_t *revision =
            wb_query_one(store->writer, "mark_published", json_incref(state), WB_NO_REVISION, error);
        if (!revision)
            return false;
        bool is_fair = wb_column_flag(revision, "fair");
        if (!wb_execute(store->writer, "hasten_encoding", revision, error))
            return false;
        if (!is_fair)
            return wb_fail_as(error, WB_ERROR_CONFLICT,
                              "revision %lld is not fair, so it cannot be published; see its report", number);
    }
    return wb_execute(store->writer, "publish", json_incref(state), error);
}

bool wb_store_publish(wb_store *store, const wb_level_change *change, long long number, wb_error *error) {
    json_t *state = wb_begin_level_change(store, change, error);
    bool ok = state && set_published(store, state, number, error);
    if (ok && number != wb_column_number(state, "published"))
        ok = add_event(store, state, change, number ? "publish" : "unpublish", number, error);
    json_decref(state);
    return end_public_change(store, ok, error);
}

static bool check_unpublished(const json_t *state, wb_error *error) {
    if (wb_column_number(state, "published") != 0)
        return wb_fail_as(error, WB_ERROR_CONFLICT,
                          "the level is published, and games depend on its name; unpublish it first");
    return true;
}

/* The name stays free until the transaction ends. A level may take back a name that it was the last to have,
 * since its revisions are the very ones that were served under it. */
static bool reserve_name(wb_store *store, const json_t *state, const char *name, wb_error *error) {
    if (!wb_lock_key(store->writer, name, error))
        return false;
    json_t *parameters = wb_name_parameters(name);
    json_object_set(parameters, "identity", json_object_get(state, "identity"));
    if (wb_execute_one(store->writer, "name_is_taken", parameters, "", error))
        return wb_fail_as(error, WB_ERROR_CONFLICT, "that name is in use, or was once published");
    return error->kind == WB_ERROR_NOT_FOUND;
}

static bool retire_names(wb_store *store, json_t *state, wb_error *error) {
    return wb_execute(store->writer, "retire_name", json_incref(state), error) &&
           wb_execute(store->writer, "retire_alias", json_incref(state), error);
}

static bool rename_level(wb_store *store, json_t *state, const char *new_name, wb_error *error) {
    if (!check_unpublished(state, error) || !reserve_name(store, state, new_name, error))
        return false;
    if (!retire_names(store, state, error))
        return false;
    json_object_set_new(state, "name", wb_json_clean_string(new_name));
    return wb_execute(store->writer, "rename_level", json_incref(state), error) &&
           wb_index_level(store, state, error);
}

bool wb_store_rename_level(wb_store *store, const wb_level_change *change, const char *new_name,
                           wb_error *error) {
    json_t *state = wb_begin_level_change(store, change, error);
    bool ok = state && rename_level(store, state, new_name, error) &&
              add_event(store, state, change, "rename", 0, error);
    json_decref(state);
    return end_public_change(store, ok, error);
}

bool wb_store_add_alias(wb_store *store, const char *name, const char *alias, wb_error *error) {
    wb_level_change change = wb_level_change_defaults(name);
    json_t *state = wb_begin_level_change(store, &change, error);
    json_object_set_new(state, "alias", wb_json_clean_string(alias));
    bool ok = state && reserve_name(store, state, alias, error) &&
              wb_execute(store->writer, "set_alias", json_incref(state), error);
    json_decref(state);
    return wb_end_transaction(store->writer, ok, error);
}

static bool check_never_published(wb_store *store, json_t *state, wb_error *error) {
    if (wb_execute_one(store->writer, "published_revision", json_incref(state), "", error))
        return wb_fail_as(error, WB_ERROR_STALE, "someone has published it since");
    return error->kind == WB_ERROR_NOT_FOUND;
}

static bool delete_level(wb_store *store, json_t *state, wb_error *error) {
    if (!check_unpublished(state, error))
        return false;
    if (!retire_names(store, state, error) ||
        !wb_execute(store->writer, "delete_level", json_incref(state), error))
        return false;
    char *owner = wb_format("%lld", wb_column_number(state, "id")); /* which covers each "id/revision" */
    bool ok = wb_drop_parts(store, owner, error);
    free(owner);
    return ok;
}

bool wb_store_delete_level(wb_store *store, const wb_level_change *change, wb_error *error) {
    json_t *state = wb_begin_level_change(store, change, error);
    bool ok = state && (!change->expects_only_drafts || check_never_published(store, state, error)) &&
              delete_level(store, state, error) && add_event(store, state, change, "delete", 0, error) &&
              wb_execute(store->writer, "forget_level_events", json_incref(state), error);
    json_decref(state);
    if (!end_public_change(store, ok, error))
        return false;
    wb_store_collect_garbage(store);
    return true;
}
