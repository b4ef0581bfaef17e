/* SQLite: one connection, for one thread at a time. */
#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/statvfs.h>

#include "base/embed.h"
#include "store/records/driver.h"

WB_EMBED(sqlite_schema_1, "store/sql/sqlite-schema-1.sql");
WB_EMBED(sqlite_schema_2, "store/sql/sqlite-schema-2.sql");
WB_EMBED(sqlite_schema_3, "store/sql/sqlite-schema-3.sql");
WB_EMBED(sqlite_queries, "store/sql/sqlite.sql");

/* The write-ahead log lets readers go on during a write, and FULL puts each commit on the disk. */
static const char settings[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; "
    "PRAGMA journal_size_limit = 4194304";

enum {
    /* How long a write waits for another process's, such as the token command's, before it fails as busy. */
    BUSY_MILLISECONDS = 10000,
    /* With less than this free, a failed write is put down to the disk being full. */
    NEARLY_FULL_BYTES = 1 << 20,
};

typedef struct {
    const char *name;
    sqlite3_stmt *statement;
} prepared_query;

typedef struct {
    wb_database database;
    sqlite3 *connection;
    pthread_mutex_t lock; /* recursive, since a transaction holds it around its statements */
    WB_LIST(prepared_query) prepared;
} sqlite_database;

/* SQLite reports a full disk in several ways, depending on which of its files met it. */
static bool failed_on_full_disk(sqlite3 *connection) {
    int code = sqlite3_errcode(connection);
    if (code != SQLITE_IOERR)
        return code == SQLITE_FULL;
    int cause = sqlite3_system_errno(connection);
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || errno == EFBIG)
        return true;
    const char *path = sqlite3_db_filename(connection, "main");
    struct statvfs disk;
    return path && statvfs(path, &disk) == 0 && disk.f_bavail * disk.f_frsize < NEARLY_FULL_BYTES;
}

static bool fail_from_sqlite(sqlite3 *connection, wb_error *error) {
    wb_error_kind kind = WB_ERROR_SYSTEM;
    if (failed_on_full_disk(connection))
        kind = WB_ERROR_FULL;
    else if (sqlite3_errcode(connection) == SQLITE_BUSY)
        kind = WB_ERROR_BUSY;
    return wb_fail_as(error, kind, "the store's database: %s", sqlite3_errmsg(connection));
}

/* Each query is compiled once. Returns NULL on failure. */
static sqlite3_stmt *statement_for(sqlite_database *self, const char *name) {
    WB_EACH (query, &self->prepared)
        if (strcmp(query->name, name) == 0)
            return query->statement;
    const char *text = wb_query_text(&self->database, name);
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v3(self->connection, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) ==
        SQLITE_OK)
        WB_PUSH(&self->prepared, (prepared_query){name, statement});
    return statement;
}

static void bind_parameters(sqlite3_stmt *statement, const json_t *parameters) {
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i) + strlen(":");
        json_t *value = wb_parameter_value(parameters, name);
        if (json_is_string(value))
            sqlite3_bind_text(statement, i, json_string_value(value), -1, SQLITE_TRANSIENT);
        else if (json_is_real(value))
            sqlite3_bind_double(statement, i, json_real_value(value));
        else if (json_is_integer(value))
            sqlite3_bind_int64(statement, i, json_integer_value(value));
        json_decref(value);
    }
}

static json_t *read_value(sqlite3_stmt *statement, int column) {
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, column));
    default:
        return json_string((const char *)sqlite3_column_text(statement, column));
    }
}

static bool visit_rows(sqlite3_stmt *statement, wb_row_visitor *visit, void *context, wb_error *error) {
    while (true) {
        int code = sqlite3_step(statement);
        if (code == SQLITE_DONE)
            return true;
        if (code != SQLITE_ROW)
            return fail_from_sqlite(sqlite3_db_handle(statement), error);
        json_t *row = json_object();
        for (int column = 0; column < sqlite3_column_count(statement); column++)
            wb_set_column(row, sqlite3_column_name(statement, column), read_value(statement, column));
        bool ok = visit(row, context, error);
        json_decref(row);
        if (!ok)
            return false;
    }
}

static bool run(wb_database *database, const char *name, const json_t *parameters, wb_row_visitor *visit,
                void *context, wb_error *error) {
    sqlite_database *self = (sqlite_database *)database;
    pthread_mutex_lock(&self->lock);
    sqlite3_stmt *statement = statement_for(self, name);
    errno = 0; /* which failed_on_full_disk reads */
    bool ok;
    if (statement) {
        bind_parameters(statement, parameters);
        ok = visit_rows(statement, visit, context, error);
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    } else {
        ok = fail_from_sqlite(self->connection, error);
    }
    pthread_mutex_unlock(&self->lock);
    return ok;
}

static bool run_text(wb_database *database, const char *text, wb_error *error) {
    const sqlite_database *self = (sqlite_database *)database;
    if (sqlite3_exec(self->connection, text, NULL, NULL, NULL) != SQLITE_OK)
        return fail_from_sqlite(self->connection, error);
    return true;
}

static void pin(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    pthread_mutex_lock(&self->lock);
}

static void unpin(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    bool is_uncommitted = !sqlite3_get_autocommit(self->connection);
    wb_error ignored;
    if (is_uncommitted)
        run_text(database, "ROLLBACK", &ignored);
    pthread_mutex_unlock(&self->lock);
}

static void close_database(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    WB_EACH (query, &self->prepared)
        sqlite3_finalize(query->statement);
    sqlite3_close(self->connection);
    pthread_mutex_destroy(&self->lock);
    WB_CLEAR(&self->prepared);
    free(self);
}

static const wb_database_driver driver = {
    .queries = sqlite_queries,
    .migrations = {sqlite_schema_1, sqlite_schema_2, sqlite_schema_3},
    .set_version = "PRAGMA user_version =",
    .run = run,
    .run_text = run_text,
    .pin = pin,
    .unpin = unpin,
    .close = close_database,
};

static bool open_file(sqlite_database *self, const char *path, wb_error *error) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &self->connection, flags, NULL) != SQLITE_OK)
        return fail_from_sqlite(self->connection, error);
    sqlite3_busy_timeout(self->connection, BUSY_MILLISECONDS);
    /* The settings write to the file, so a store that is too new is refused before them. */
    wb_database *database = &self->database;
    if (!wb_read_version(database, &database->version, error) || !run_text(database, settings, error))
        return false;
    return database->version > 0 || wb_migrate(database, error);
}

wb_database *wb_open_sqlite(const char *path, wb_error *error) {
    sqlite_database *self = WB_NEW(sqlite_database, 1);
    self->database.driver = &driver;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&self->lock, &recursive);
    if (!open_file(self, path, error)) {
        close_database(&self->database);
        return NULL;
    }
    return &self->database;
}
