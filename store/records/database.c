#include <stdio.h>
#include <time.h>

#include "base/embed.h"
#include "base/json_write.h"
#include "store/records/driver.h"

WB_EMBED(shared_queries, "store/sql/queries.sql");

const char *wb_query_text(const wb_database *database, const char *name) {
    char heading[64];
    size_t length = (size_t)snprintf(heading, sizeof heading, "-- name: %s\n", name);
    const char *text = strstr(database->driver->queries, heading);
    text = text ? text : strstr(shared_queries, heading);
    return text ? text + length : name; /* which fails as SQL, and names itself */
}

json_t *wb_parameter(const json_t *values, const char *name) {
    json_t *value = json_object_get(values, name);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (!strcmp(name, "clock"))
        return json_real((double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
    if (!strcmp(name, "now")) {
        char text[40];
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));
        return json_sprintf("%s.%03dZ", text, (int)(now.tv_nsec / 1000000));
    }
    if (!json_is_object(value) && !json_is_array(value))
        return json_is_boolean(value) ? json_integer(json_is_true(value)) : json_incref(value);
    wb_buffer text = {0};
    wb_json_write_line(value, &text);
    value = json_stringn_nocheck(text.items, text.count);
    free(text.items);
    return value;
}

void wb_set_column(json_t *row, const char *name, json_t *value) {
    size_t length = strcspn(name, "?{");
    json_t *meant = name[length] == '?' ? json_boolean(json_integer_value(value))
                    : name[length] == '{' && json_is_string(value)
                        ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL)
                        : json_incref(value);
    json_object_setn_new_nocheck(row, name, length, meant ? meant : json_null());
    json_decref(value);
}

bool wb_query_each(wb_database *database, const char *name, json_t *values, wb_row_visitor *visit,
                   void *context, wb_error *error) {
    bool ok = database->driver->run(database, name, values, visit, context, error);
    json_decref(values);
    return ok;
}

static bool append_row(json_t *row, void *rows, wb_error *error) {
    (void)error;
    return !json_array_append(rows, row);
}

json_t *wb_query(wb_database *database, const char *name, json_t *values, wb_error *error) {
    json_t *rows = json_array();
    if (wb_query_each(database, name, values, append_row, rows, error))
        return rows;
    json_decref(rows);
    return NULL;
}

json_t *wb_query_one(wb_database *database, const char *name, json_t *values, const char *missing,
                     wb_error *error) {
    json_t *rows = wb_query(database, name, values, error), *row = json_incref(json_array_get(rows, 0));
    if (rows && !row)
        wb_error_set(error, WB_ERROR_NOT_FOUND, "%s", missing);
    json_decref(rows);
    return row;
}

static bool released(json_t *result) {
    json_decref(result);
    return result != NULL;
}

bool wb_execute(wb_database *database, const char *name, json_t *values, wb_error *error) {
    return released(wb_query(database, name, values, error));
}

bool wb_execute_one(wb_database *database, const char *name, json_t *values, const char *missing,
                    wb_error *error) {
    return released(wb_query_one(database, name, values, missing, error));
}

bool wb_begin(wb_database *database, const char *key, wb_error *error) {
    database->driver->pin(database);
    return wb_execute(database, "begin", NULL, error) && wb_take_lock(database, key, error);
}

bool wb_take_lock(wb_database *database, const char *key, wb_error *error) {
    return wb_execute(database, "lock", wb_json_pack("{so}", "key", wb_json_clean_string(key)), error);
}

bool wb_begin_snapshot(wb_database *database, wb_error *error) {
    database->driver->pin(database);
    return wb_execute(database, "begin_snapshot", NULL, error) && wb_take_time(database, error);
}

bool wb_take_time(wb_database *database, wb_error *error) {
    return wb_execute(database, "take_time", NULL, error);
}

bool wb_end(wb_database *database, bool ok, wb_error *error) {
    ok = ok && wb_execute(database, "commit", NULL, error);
    database->driver->unpin(database);
    return ok;
}

bool wb_read_version(wb_database *database, int *version, wb_error *error) {
    json_t *tables = wb_query(database, "find_version", NULL, error);
    json_t *row = json_array_size(tables)
                      ? wb_query_one(database, "version", NULL, "the store has no version", error)
                      : NULL;
    long long found = wb_column_number(row, "version");
    bool ok = tables && (row || !json_array_size(tables));
    json_decref(tables);
    json_decref(row);
    *version = (int)found;
    return ok && ((found >= 0 && found <= WB_STORE_VERSION) ||
                  wb_fail(error,
                          "the store has version %lld, and this build knows up to %d; upgrade Warpbeat. "
                          "Nothing was changed",
                          found, WB_STORE_VERSION));
}

bool wb_migrate(wb_database *database, int version, wb_error *error) {
    if (version == WB_STORE_VERSION)
        return true;
    const wb_driver *driver = database->driver;
    bool ok = wb_begin(database, "schema", error) && wb_take_time(database, error) &&
              wb_read_version(database, &version, error);
    for (; ok && version < WB_STORE_VERSION; version++) {
        char *text = wb_format("%s\n%s %d", driver->migrations[version], driver->set_version, version + 1);
        ok = driver->run_text(database, text, error);
        free(text);
    }
    return wb_end(database, ok, error);
}

void wb_database_close(wb_database *database) {
    if (database)
        database->driver->close(database);
}
