#include "store/database.h"

#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>

#include "base/embed.h"
#include "base/json_write.h"

WB_EMBED(schema_1, "store/sql/schema-1.sql");
WB_EMBED(queries, "store/sql/queries.sql");

enum { BUSY_MILLISECONDS = 10000, NEARLY_FULL_BYTES = 1 << 20 };

typedef struct {
    const char *name;
    sqlite3_stmt *statement;
} prepared;

struct wb_database {
    sqlite3 *connection;
    pthread_mutex_t lock;
    WB_LIST(prepared) statements;
};

/* SQLite reports a full disk in several ways, depending on which of its files met it. */
static bool fail(const wb_database *self, wb_error *error) {
    int code = sqlite3_errcode(self->connection), cause = sqlite3_system_errno(self->connection);
    const char *path = sqlite3_db_filename(self->connection, "main");
    struct statvfs disk;
    bool full = code == SQLITE_FULL ||
                (code == SQLITE_IOERR &&
                 (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || errno == EFBIG ||
                  (path && !statvfs(path, &disk) && disk.f_bavail * disk.f_frsize < NEARLY_FULL_BYTES)));
    return wb_fail_as(error,
                      full                  ? WB_ERROR_FULL
                      : code == SQLITE_BUSY ? WB_ERROR_BUSY
                                            : WB_ERROR_SYSTEM,
                      "the store's database: %s", sqlite3_errmsg(self->connection));
}

static sqlite3_stmt *statement_for(wb_database *self, const char *name) {
    WB_EACH (known, &self->statements)
        if (!strcmp(known->name, name))
            return known->statement;
    char heading[64];
    snprintf(heading, sizeof heading, "-- name: %s\n", name);
    const char *text = strstr(queries, heading);
    sqlite3_stmt *statement = NULL;
    if (text && !sqlite3_prepare_v3(self->connection, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL))
        WB_PUSH(&self->statements, (prepared){name, statement});
    return statement;
}

static void bind_now(sqlite3_stmt *statement, int index) {
    struct timespec now;
    struct tm parts;
    char text[40];
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + length, sizeof text - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
    sqlite3_bind_text(statement, index, text, -1, SQLITE_TRANSIENT);
}

static void bind(sqlite3_stmt *statement, const json_t *values) {
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i) + 1;
        const json_t *value = json_object_get(values, name);
        wb_buffer text = {0};
        if (!strcmp(name, "now"))
            bind_now(statement, i);
        else if (json_is_string(value))
            sqlite3_bind_text(statement, i, json_string_value(value), -1, SQLITE_STATIC);
        else if (json_is_real(value))
            sqlite3_bind_double(statement, i, json_real_value(value));
        else if (json_is_integer(value) || json_is_boolean(value))
            sqlite3_bind_int64(statement, i, json_integer_value(value) + json_is_true(value));
        else if (value && !json_is_null(value))
            wb_json_write_line(value, &text), sqlite3_bind_text(statement, i, text.items, -1, free);
    }
}

static json_t *read_row(sqlite3_stmt *statement) {
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        size_t length = strcspn(name, "?{");
        int type = sqlite3_column_type(statement, i);
        const char *text = type == SQLITE_TEXT ? (const char *)sqlite3_column_text(statement, i) : NULL;
        json_t *value = name[length] == '?'      ? json_boolean(sqlite3_column_int(statement, i))
                        : type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
                        : type == SQLITE_FLOAT   ? json_real(sqlite3_column_double(statement, i))
                        : !text                  ? NULL
                        : name[length] == '{'    ? json_loads(text, JSON_DECODE_ANY, NULL)
                                                 : json_string(text);
        json_object_setn_new_nocheck(row, name, length, value ? value : json_null());
    }
    return row;
}

json_t *wb_query(wb_database *database, const char *name, json_t *values, wb_error *error) {
    pthread_mutex_lock(&database->lock);
    sqlite3_stmt *statement = statement_for(database, name);
    json_t *rows = json_array();
    int code = SQLITE_ERROR;
    errno = 0;
    if (statement) {
        bind(statement, values);
        while ((code = sqlite3_step(statement)) == SQLITE_ROW)
            json_array_append_new(rows, read_row(statement));
    }
    if (code != SQLITE_DONE && !fail(database, error))
        json_decref(rows), rows = NULL;
    if (statement)
        sqlite3_reset(statement), sqlite3_clear_bindings(statement);
    pthread_mutex_unlock(&database->lock);
    json_decref(values);
    return rows;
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

bool wb_begin(wb_database *database, wb_error *error) {
    pthread_mutex_lock(&database->lock);
    return wb_execute(database, "begin", NULL, error);
}

bool wb_end(wb_database *database, bool ok, wb_error *error) {
    ok = ok && wb_execute(database, "commit", NULL, error);
    if (!sqlite3_get_autocommit(database->connection))
        wb_execute(database, "rollback", NULL, &(wb_error){0});
    pthread_mutex_unlock(&database->lock);
    return ok;
}

static bool run_text(wb_database *self, const char *text, wb_error *error) {
    return sqlite3_exec(self->connection, text, NULL, NULL, NULL) == SQLITE_OK || fail(self, error);
}

static bool read_version(wb_database *self, long long newest, long long *version, wb_error *error) {
    json_t *row = wb_query_one(self, "version", NULL, "no version", error);
    *version = wb_column_number(row, "user_version");
    return released(row) && ((*version >= 0 && *version <= newest) ||
                             wb_fail(error,
                                     "the store has version %lld, and this build knows up to %lld; upgrade "
                                     "Warpbeat. Nothing was changed",
                                     *version, newest));
}

static bool migrate(wb_database *self, wb_error *error) {
    const char *const migrations[] = {schema_1};
    const long long newest = WB_COUNT(migrations);
    long long version;
    if (!read_version(self, newest, &version, error) ||
        !run_text(self,
                  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA "
                  "journal_size_limit = 4194304",
                  error))
        return false;
    if (version == newest)
        return true;
    bool ok = wb_begin(self, error) && read_version(self, newest, &version, error);
    for (; ok && version < newest; version++) {
        char *text = wb_format("%s\nPRAGMA user_version = %lld", migrations[version], version + 1);
        ok = run_text(self, text, error);
        free(text);
    }
    return wb_end(self, ok, error);
}

wb_database *wb_database_open(const char *path, wb_error *error) {
    wb_database *self = WB_NEW(wb_database, 1);
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&self->lock, &recursive);
    bool ok = !sqlite3_open_v2(path, &self->connection,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL) ||
              fail(self, error);
    if (ok && !sqlite3_busy_timeout(self->connection, BUSY_MILLISECONDS) && migrate(self, error))
        return self;
    wb_database_close(self);
    return NULL;
}

void wb_database_close(wb_database *database) {
    if (!database)
        return;
    WB_EACH (known, &database->statements)
        sqlite3_finalize(known->statement);
    sqlite3_close(database->connection);
    pthread_mutex_destroy(&database->lock);
    free(database->statements.items);
    free(database);
}
