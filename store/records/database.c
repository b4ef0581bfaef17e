/* What SQLite and PostgreSQL share: finding queries, converting values, transactions and migrations. */
#include <assert.h>
#include <stdio.h>
#include <time.h>

#include "base/embed.h"
#include "base/json_write.h"
#include "store/records/driver.h"

WB_EMBED(shared_queries, "store/sql/queries.sql");

enum { LONGEST_NAME = 63 }; /* of a column, as in PostgreSQL */

const char *wb_query_text(const wb_database *database, const char *name) {
    char heading[64];
    size_t length = (size_t)snprintf(heading, sizeof heading, "-- name: %s\n", name);
    const char *found = strstr(database->driver->queries, heading);
    if (!found)
        found = strstr(shared_queries, heading);
    assert(found);
    return found + length;
}

static json_t *clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return json_real((double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
}

/* As in "2025-01-31T12:00:00.000Z". */
json_t *wb_timestamp(double seconds_ago) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_sec -= (time_t)seconds_ago;
    struct tm calendar;
    gmtime_r(&now.tv_sec, &calendar);
    char text[40];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &calendar);
    int milliseconds = (int)(now.tv_nsec / 1000000);
    return json_sprintf("%s.%03dZ", text, milliseconds);
}

static json_t *as_json_text(const json_t *value) {
    wb_buffer text = {0};
    wb_json_write_line(value, &text);
    json_t *string = json_stringn_nocheck(text.items, text.count);
    free(text.items);
    return string;
}

json_t *wb_parameter_value(const json_t *parameters, const char *name) {
    if (strcmp(name, "clock") == 0)
        return clock_seconds();
    if (strcmp(name, "now") == 0)
        return wb_timestamp(0);
    json_t *value = json_object_get(parameters, name);
    if (json_is_object(value) || json_is_array(value))
        return as_json_text(value);
    if (json_is_boolean(value))
        return json_integer(json_is_true(value));
    return json_incref(value);
}

void wb_set_column(json_t *row, const char *name, json_t *value) {
    size_t length = strcspn(name, "?{");
    json_t *converted;
    if (name[length] == '?')
        converted = json_boolean(json_integer_value(value));
    else if (name[length] == '{' && json_is_string(value))
        converted = json_loads(json_string_value(value), JSON_DECODE_ANY, NULL);
    else
        converted = json_incref(value);
    char key[LONGEST_NAME + 1];
    assert(length <= LONGEST_NAME);
    memcpy(key, name, length);
    key[length] = '\0';
    json_object_set_new_nocheck(row, key, converted ? converted : json_null());
    json_decref(value);
}

bool wb_query_each(wb_database *database, const char *name, json_t *parameters, wb_row_visitor *visit,
                   void *context, wb_error *error) {
    bool ok = database->driver->run(database, name, parameters, visit, context, error);
    json_decref(parameters);
    return ok;
}

static bool append_row(json_t *row, void *rows, wb_error *error) {
    (void)error;
    return json_array_append(rows, row) == 0;
}

json_t *wb_query(wb_database *database, const char *name, json_t *parameters, wb_error *error) {
    json_t *rows = json_array();
    if (!wb_query_each(database, name, parameters, append_row, rows, error)) {
        json_decref(rows);
        return NULL;
    }
    return rows;
}

json_t *wb_query_one(wb_database *database, const char *name, json_t *parameters, const char *missing,
                     wb_error *error) {
    json_t *rows = wb_query(database, name, parameters, error);
    if (!rows)
        return NULL;
    json_t *row = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    if (!row)
        wb_error_set(error, WB_ERROR_NOT_FOUND, "%s", missing);
    return row;
}

bool wb_execute(wb_database *database, const char *name, json_t *parameters, wb_error *error) {
    json_t *rows = wb_query(database, name, parameters, error);
    bool ok = rows != NULL;
    json_decref(rows);
    return ok;
}

bool wb_execute_one(wb_database *database, const char *name, json_t *parameters, const char *missing,
                    wb_error *error) {
    json_t *row = wb_query_one(database, name, parameters, missing, error);
    bool ok = row != NULL;
    json_decref(row);
    return ok;
}

bool wb_begin_transaction(wb_database *database, const char *key, wb_error *error) {
    database->driver->pin(database);
    return wb_execute(database, "begin", NULL, error) && wb_lock_key(database, key, error);
}

bool wb_lock_key(wb_database *database, const char *key, wb_error *error) {
    return wb_execute(database, "lock", wb_json_pack("{so}", "key", wb_json_clean_string(key)), error);
}

bool wb_begin_snapshot(wb_database *database, wb_error *error) {
    database->driver->pin(database);
    return wb_execute(database, "begin_snapshot", NULL, error) && wb_lift_time_limits(database, error);
}

bool wb_lift_time_limits(wb_database *database, wb_error *error) {
    return wb_execute(database, "lift_time_limits", NULL, error);
}

bool wb_end_transaction(wb_database *database, bool ok, wb_error *error) {
    bool committed = ok && wb_execute(database, "commit", NULL, error);
    database->driver->unpin(database);
    return committed;
}

bool wb_read_version(wb_database *database, int *version, wb_error *error) {
    *version = 0;
    if (!wb_execute_one(database, "find_version", NULL, "", error))
        return error->kind == WB_ERROR_NOT_FOUND;
    json_t *row = wb_query_one(database, "version", NULL, "the store has no version", error);
    if (!row)
        return false;
    long long found = wb_column_number(row, "version");
    json_decref(row);
    if (found < 0 || found > WB_STORE_VERSION)
        return wb_fail(error,
                       "the store has version %lld, and this build knows up to %d; upgrade Warpbeat. "
                       "Nothing was changed",
                       found, WB_STORE_VERSION);
    *version = (int)found;
    return true;
}

/* Within a transaction. It reads the version again, since another process may have migrated meanwhile. */
static bool run_migrations(wb_database *database, wb_error *error) {
    const wb_database_driver *driver = database->driver;
    int version;
    if (!wb_lift_time_limits(database, error) || !wb_read_version(database, &version, error))
        return false;
    bool ok = true;
    for (; ok && version < WB_STORE_VERSION; version++) {
        char *text = wb_format("%s\n%s %d", driver->migrations[version], driver->set_version, version + 1);
        ok = driver->run_text(database, text, error);
        free(text);
    }
    return ok;
}

bool wb_database_is_outdated(const wb_database *database) {
    return database->version < WB_STORE_VERSION;
}

bool wb_database_has_version(const wb_database *database, int version) {
    return database->version >= version;
}

bool wb_database_is_read_only(wb_database *database, bool *read_only, wb_error *error) {
    return database->driver->is_read_only(database, read_only, error);
}

bool wb_migrate(wb_database *database, wb_error *error) {
    bool ok = wb_begin_transaction(database, "schema", error) && run_migrations(database, error);
    if (!wb_end_transaction(database, ok, error))
        return false;
    database->version = WB_STORE_VERSION;
    return true;
}

void wb_database_close(wb_database *database) {
    if (database)
        database->driver->close(database);
}
