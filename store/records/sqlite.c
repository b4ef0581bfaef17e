/* SQLite: a pool of connections, each for one thread at a time. They are opened as they are needed. */
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/embed.h"
#include "store/records/driver.h"

WB_EMBED(sqlite_schema_1, "store/sql/sqlite-schema-1.sql");
WB_EMBED(sqlite_schema_2, "store/sql/sqlite-schema-2.sql");
WB_EMBED(sqlite_schema_3, "store/sql/sqlite-schema-3.sql");
WB_EMBED(sqlite_schema_4, "store/sql/sqlite-schema-4.sql");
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
    sqlite3 *handle;
    WB_LIST(prepared_query) prepared;
} sqlite_connection;

typedef struct {
    wb_database database;
    char *path;
    size_t most_connections;
    pthread_mutex_t lock; /* for the next three */
    pthread_cond_t one_is_free;
    size_t connections_in_use;
    WB_LIST(sqlite_connection *) idle;
    pthread_key_t transaction; /* the thread's pool_use while it is in a transaction */
} sqlite_database;

/* A thread's use of the pool, for one statement or one transaction. */
typedef struct {
    sqlite_connection *connection;
} pool_use;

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

static void close_connection(sqlite_connection *connection) {
    WB_EACH (query, &connection->prepared)
        sqlite3_finalize(query->statement);
    sqlite3_close(connection->handle);
    WB_CLEAR(&connection->prepared);
    free(connection);
}

static sqlite_connection *open_connection(const char *path, wb_error *error) {
    sqlite_connection *connection = WB_NEW(sqlite_connection, 1);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &connection->handle, flags, NULL) != SQLITE_OK) {
        fail_from_sqlite(connection->handle, error);
        close_connection(connection);
        return NULL;
    }
    sqlite3_busy_timeout(connection->handle, BUSY_MILLISECONDS);
    return connection;
}

/* Gives up the place in the pool, with its connection if it has one. */
static void leave_pool(sqlite_database *self, sqlite_connection *connection) {
    pthread_mutex_lock(&self->lock);
    if (connection)
        WB_PUSH(&self->idle, connection);
    self->connections_in_use--;
    pthread_cond_signal(&self->one_is_free);
    pthread_mutex_unlock(&self->lock);
}

static bool acquire_connection(sqlite_database *self, pool_use *use, wb_error *error) {
    if (use->connection)
        return true;
    pthread_mutex_lock(&self->lock);
    while (self->connections_in_use == self->most_connections)
        pthread_cond_wait(&self->one_is_free, &self->lock);
    self->connections_in_use++;
    if (self->idle.count > 0) {
        use->connection = *WB_LAST(&self->idle);
        self->idle.count--;
    }
    pthread_mutex_unlock(&self->lock);
    if (!use->connection)
        use->connection = open_connection(self->path, error);
    if (!use->connection)
        leave_pool(self, NULL);
    return use->connection != NULL;
}

static void release_connection(sqlite_database *self, const pool_use *use) {
    if (!use->connection)
        return;
    bool is_uncommitted = !sqlite3_get_autocommit(use->connection->handle);
    if (is_uncommitted)
        sqlite3_exec(use->connection->handle, "ROLLBACK", NULL, NULL, NULL);
    leave_pool(self, use->connection);
}

/* Each query is compiled once on each connection. Returns NULL on failure. */
static sqlite3_stmt *statement_for(const wb_database *database, sqlite_connection *connection,
                                   const char *name) {
    WB_EACH (query, &connection->prepared)
        if (strcmp(query->name, name) == 0)
            return query->statement;
    const char *text = wb_query_text(database, name);
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v3(connection->handle, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) ==
        SQLITE_OK)
        WB_PUSH(&connection->prepared, (prepared_query){name, statement});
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
    pool_use single_statement = {0};
    pool_use *transaction = pthread_getspecific(self->transaction);
    pool_use *use = transaction ? transaction : &single_statement;
    if (!acquire_connection(self, use, error))
        return false;
    sqlite3_stmt *statement = statement_for(database, use->connection, name);
    errno = 0; /* which failed_on_full_disk reads */
    bool ok;
    if (statement) {
        bind_parameters(statement, parameters);
        ok = visit_rows(statement, visit, context, error);
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    } else {
        ok = fail_from_sqlite(use->connection->handle, error);
    }
    release_connection(self, &single_statement);
    return ok;
}

static bool run_text(wb_database *database, const char *text, wb_error *error) {
    const sqlite_database *self = (sqlite_database *)database;
    const pool_use *use = pthread_getspecific(self->transaction);
    assert(use && use->connection);
    if (sqlite3_exec(use->connection->handle, text, NULL, NULL, NULL) != SQLITE_OK)
        return fail_from_sqlite(use->connection->handle, error);
    return true;
}

static void pin(wb_database *database) {
    const sqlite_database *self = (sqlite_database *)database;
    assert(!pthread_getspecific(self->transaction));
    pthread_setspecific(self->transaction, WB_NEW(pool_use, 1));
}

static void unpin(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    pool_use *transaction = pthread_getspecific(self->transaction);
    assert(transaction);
    release_connection(self, transaction);
    pthread_setspecific(self->transaction, NULL);
    free(transaction);
}

static bool is_read_only(wb_database *database, bool *read_only, wb_error *error) {
    const sqlite_database *self = (sqlite_database *)database;
    *read_only = access(self->path, W_OK) != 0;
    return wb_execute(database, "version", NULL, error);
}

static void close_database(wb_database *database) {
    sqlite_database *self = (sqlite_database *)database;
    assert(self->connections_in_use == 0);
    WB_EACH (connection, &self->idle)
        close_connection(*connection);
    pthread_key_delete(self->transaction);
    WB_CLEAR(&self->idle);
    free(self->path);
    free(self);
}

static const wb_database_driver driver = {
    .queries = sqlite_queries,
    .migrations = {sqlite_schema_1, sqlite_schema_2, sqlite_schema_3, sqlite_schema_4},
    .set_version = "PRAGMA user_version =",
    .run = run,
    .run_text = run_text,
    .pin = pin,
    .unpin = unpin,
    .is_read_only = is_read_only,
    .close = close_database,
};

/* Only this first connection gets the settings, so a pool that writes must have no other. */
static bool open_file(wb_database *database, wb_error *error) {
    pin(database);
    /* The settings write to the file, so a store that is too new is refused before them. */
    bool ok = wb_read_version(database, &database->version, error) && run_text(database, settings, error);
    unpin(database);
    return ok && (database->version > 0 || wb_migrate(database, error));
}

wb_database *wb_open_sqlite(const char *path, size_t most_connections, wb_error *error) {
    sqlite_database *self = WB_NEW(sqlite_database, 1);
    self->database.driver = &driver;
    self->path = wb_copy_text(path);
    self->most_connections = most_connections;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->one_is_free, NULL);
    pthread_key_create(&self->transaction, NULL);
    if (!open_file(&self->database, error)) {
        close_database(&self->database);
        return NULL;
    }
    return &self->database;
}
