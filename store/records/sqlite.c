/* SQLite: one connection, for one thread at a time. */
#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/statvfs.h>

#include "base/embed.h"
#include "base/json_write.h"
#include "store/records/driver.h"

WB_EMBED(sqlite_schema_1, "store/sql/sqlite-schema-1.sql");
WB_EMBED(sqlite_queries, "store/sql/sqlite.sql");

static const char settings[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; "
    "PRAGMA journal_size_limit = 4194304";

enum { BUSY_MILLISECONDS = 10000, NEARLY_FULL_BYTES = 1 << 20 };

typedef struct {
    const char *name;
    sqlite3_stmt *statement;
} prepared;

typedef struct {
    wb_database database;
    sqlite3 *connection;
    pthread_mutex_t lock;
    WB_LIST(prepared) statements;
} sqlite_database;

/* SQLite reports a full disk in several ways, depending on which of its files met it. */
static bool fail(const sqlite_database *self, wb_error *error) {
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

static sqlite3_stmt *statement_for(sqlite_database *self, const char *name) {
    WB_EACH (known, &self->statements)
        if (!strcmp(known->name, name))
            return known->statement;
    sqlite3_stmt *statement = NULL;
    if (!sqlite3_prepare_v3(self->connection, wb_query_text(&self->database, name), -1,
                            SQLITE_PREPARE_PERSISTENT, &statement, NULL))
        WB_PUSH(&self->statements, (prepared){name, statement});
    return statement;
}

static void bind(sqlite3_stmt *statement, const json_t *values) {
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        json_t *value = wb_parameter(values, sqlite3_bind_parameter_name(statement, i) + 1);
        if (json_is_string(value))
            sqlite3_bind_text(statement, i, json_string_value(value), -1, SQLITE_TRANSIENT);
        else if (json_is_real(value))
            sqlite3_bind_double(statement, i, json_real_value(value));
        else if (json_is_integer(value))
            sqlite3_bind_int64(statement, i, json_integer_value(value));
        json_decref(value);
    }
}

static json_t *read_row(sqlite3_stmt *statement) {
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        int type = sqlite3_column_type(statement, i);
        wb_set_column(row, sqlite3_column_name(statement, i),
                      type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
                      : type == SQLITE_FLOAT ? json_real(sqlite3_column_double(statement, i))
                                             : json_string((const char *)sqlite3_column_text(statement, i)));
    }
    return row;
}

static bool run(wb_database *database, const char *name, const json_t *values, wb_row_visitor *visit,
                void *context, wb_error *error) {
    sqlite_database *self = (sqlite_database *)database;
    pthread_mutex_lock(&self->lock);
    sqlite3_stmt *statement = statement_for(self, name);
    int code = SQLITE_ERROR;
    bool ok = true;
    errno = 0;
    if (statement)
        bind(statement, values);
    while (statement && ok && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        json_t *row = read_row(statement);
        ok = visit(row, context, error);
        json_decref(row);
    }
    ok = ok && (code == SQLITE_DONE || fail(self, error));
    if (statement)
        sqlite3_reset(statement), sqlite3_clear_bindings(statement);
    pthread_mutex_unlock(&self->lock);
    return ok;
}

static bool run_text(wb_database *database, const char *text, wb_error *error) {
    sqlite_database *self = (sqlite_database *)database;
    return sqlite3_exec(self->connection, text, NULL, NULL, NULL) == SQLITE_OK || fail(self, error);
}

static void pin(wb_database *database) {
    pthread_mutex_lock(&((sqlite_database *)database)->lock);
}

static void unpin(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    if (!sqlite3_get_autocommit(self->connection))
        run_text(database, "ROLLBACK", &(wb_error){0});
    pthread_mutex_unlock(&self->lock);
}

static void close_database(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    WB_EACH (known, &self->statements)
        sqlite3_finalize(known->statement);
    sqlite3_close(self->connection);
    pthread_mutex_destroy(&self->lock);
    free(self->statements.items);
    free(self);
}

wb_database *wb_open_sqlite(const char *path, wb_error *error) {
    static const wb_driver driver = {.queries = sqlite_queries,
                                     .migrations = {sqlite_schema_1},
                                     .set_version = "PRAGMA user_version =",
                                     .run = run,
                                     .run_text = run_text,
                                     .pin = pin,
                                     .unpin = unpin,
                                     .close = close_database};
    sqlite_database *self = WB_NEW(sqlite_database, 1);
    wb_database *database = &self->database;
    database->driver = &driver;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&self->lock, &recursive);
    int version;
    if ((!sqlite3_open_v2(path, &self->connection,
                          SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL) ||
         fail(self, error)) &&
        !sqlite3_busy_timeout(self->connection, BUSY_MILLISECONDS) &&
        wb_read_version(database, &version, error) && run_text(database, settings, error) &&
        wb_migrate(database, version, error))
        return database;
    close_database(database);
    return NULL;
}
