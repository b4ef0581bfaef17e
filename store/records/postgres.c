/* PostgreSQL: a pool of connections. A statement is never sent twice, since the first may have been done.
 *
 * After a failover the old primary may stay up, and refuse writes for ever. So when a server is found to be
 * read-only, every connection is replaced. If no other takes writes the new ones go to it again, since games
 * can still be served from it. */
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/embed.h"
#include "host/system/process.h"
#include "store/records/connection.h"
#include "store/records/driver.h"

WB_EMBED(postgres_schema_1, "store/sql/postgres-schema-1.sql");
WB_EMBED(postgres_schema_2, "store/sql/postgres-schema-2.sql");
WB_EMBED(postgres_schema_3, "store/sql/postgres-schema-3.sql");
WB_EMBED(postgres_schema_4, "store/sql/postgres-schema-4.sql");
WB_EMBED(postgres_queries, "store/sql/postgres.sql");

enum {
    /* Connections of one process. More serve more requests at once, and leave room for fewer processes. */
    POOL_SIZE = 10,
    /* These two bound how long a request hangs in an outage. */
    POOL_WAIT_SECONDS = 3,
    TIMEOUT_SECONDS = 5, /* a second more than the statement_timeout of postgres.sql, so that comes first */
    /* For migrations, copies and checks, which read whole tables. */
    LIFTED_TIMEOUT_SECONDS = 3600,
    /* The listening thread notices within this time that the service is stopping. */
    LISTENING_MILLISECONDS = 200,
    RECONNECT_PAUSE_SECONDS = 1,
    LOOK_ELSEWHERE_SECONDS = 1, /* however often anyone asks whether the server is read-only */
};

typedef struct {
    wb_pg_connection *link;
    long generation; /* the pool's, when it was made */
} pooled_connection;

typedef struct {
    wb_database database;
    char *url;
    pthread_mutex_t lock; /* for `idle` */
    WB_LIST(pooled_connection) idle;
    atomic_long generation; /* rises when every connection is to be replaced */
    _Atomic double looked_elsewhere_at;
    sem_t free_slots;
    pthread_key_t transaction; /* the thread's pool_use while it is in a transaction */
    pooled_connection listener;
} postgres_database;

/* A thread's use of the pool, for one statement or one transaction. */
typedef struct {
    pooled_connection connection;
    bool tried_to_connect;
    bool time_limits_lifted;
} pool_use;

static bool note_row(json_t *row, void *is_found, wb_error *error) {
    (void)row;
    (void)error;
    *(bool *)is_found = true;
    return true;
}

static bool ask_if_read_only(const postgres_database *self, wb_pg_connection *link, bool *read_only,
                             wb_error *error) {
    *read_only = false;
    const char *text = wb_query_text(&self->database, "read_only");
    return wb_pg_run(link, text, json_null(), TIMEOUT_SECONDS, note_row, read_only, error);
}

static wb_pg_connection *connect_to_best_server(const postgres_database *self, wb_error *error) {
    wb_pg_connection *first = wb_pg_connect(self->url, WB_PG_ANY_SERVER, error);
    bool read_only;
    if (!first || !ask_if_read_only(self, first, &read_only, error)) {
        wb_pg_close(first);
        return NULL;
    }
    wb_error ignored;
    wb_pg_connection *writable = read_only ? wb_pg_connect(self->url, WB_PG_WRITABLE_SERVER, &ignored) : NULL;
    if (!writable)
        return first;
    wb_pg_close(first);
    return writable;
}

/* Its link is NULL on failure. */
static pooled_connection connect_and_run(postgres_database *self, const char *query, wb_error *error) {
    pooled_connection connection = {.generation = self->generation};
    connection.link = connect_to_best_server(self, error);
    const char *text = wb_query_text(&self->database, query);
    if (connection.link &&
        !wb_pg_run(connection.link, text, json_null(), TIMEOUT_SECONDS, NULL, NULL, error)) {
        wb_pg_close(connection.link);
        connection.link = NULL;
    }
    return connection;
}

static bool is_usable(const postgres_database *self, pooled_connection connection) {
    return connection.generation == self->generation && wb_pg_state_of(connection.link) == WB_PG_IDLE;
}

/* Closes any that are of no more use on the way. Its link is NULL if none is left. */
static pooled_connection take_idle_connection(postgres_database *self) {
    pooled_connection found = {0};
    pthread_mutex_lock(&self->lock);
    while (!found.link && self->idle.count > 0) {
        self->idle.count--;
        pooled_connection connection = self->idle.items[self->idle.count];
        if (is_usable(self, connection))
            found = connection;
        else
            wb_pg_close(connection.link);
    }
    pthread_mutex_unlock(&self->lock);
    return found;
}

static bool acquire_connection(postgres_database *self, pool_use *use, wb_error *error) {
    if (use->connection.link)
        return true;
    /* A transaction cannot go on in another connection. */
    if (use->tried_to_connect)
        return wb_fail_as(error, WB_ERROR_AWAY, "PostgreSQL: the connection was lost");
    use->tried_to_connect = true;
    if (!wb_wait_semaphore(&self->free_slots, POOL_WAIT_SECONDS))
        return wb_fail_as(error, WB_ERROR_AWAY, "PostgreSQL: all %d connections are busy", POOL_SIZE);
    use->connection = take_idle_connection(self);
    if (!use->connection.link)
        use->connection = connect_and_run(self, "settings", error);
    if (!use->connection.link)
        sem_post(&self->free_slots);
    return use->connection.link != NULL;
}

static void release_connection(postgres_database *self, const pool_use *use) {
    wb_pg_connection *link = use->connection.link;
    if (!link)
        return;
    wb_error ignored; /* a connection that cannot roll back is closed, which does the same */
    if (wb_pg_state_of(link) == WB_PG_IN_TRANSACTION)
        wb_pg_run(link, "ROLLBACK", NULL, TIMEOUT_SECONDS, NULL, NULL, &ignored);
    pthread_mutex_lock(&self->lock);
    if (is_usable(self, use->connection))
        WB_PUSH(&self->idle, use->connection);
    else
        wb_pg_close(link);
    pthread_mutex_unlock(&self->lock);
    sem_post(&self->free_slots);
}

static bool run(wb_database *database, const char *name, const json_t *parameters, wb_row_visitor *visit,
                void *context, wb_error *error) {
    postgres_database *self = (postgres_database *)database;
    pool_use single_statement = {0};
    pool_use *transaction = pthread_getspecific(self->transaction);
    pool_use *use = transaction ? transaction : &single_statement;
    if (strcmp(name, "lift_time_limits") == 0)
        use->time_limits_lifted = true;
    if (!acquire_connection(self, use, error))
        return false;
    int timeout_seconds = use->time_limits_lifted ? LIFTED_TIMEOUT_SECONDS : TIMEOUT_SECONDS;
    bool ok = wb_pg_run(use->connection.link, wb_query_text(database, name),
                        parameters ? parameters : json_null(), timeout_seconds, visit, context, error);
    if (!ok && wb_pg_refused_as_read_only(error))
        self->generation++;
    release_connection(self, &single_statement);
    return ok;
}

static bool run_text(wb_database *database, const char *text, wb_error *error) {
    const postgres_database *self = (postgres_database *)database;
    const pool_use *transaction = pthread_getspecific(self->transaction);
    assert(transaction && transaction->connection.link);
    return wb_pg_run(transaction->connection.link, text, NULL, LIFTED_TIMEOUT_SECONDS, NULL, NULL, error);
}

/* Only a new connection can tell whether some other server has taken over. */
static bool is_read_only(wb_database *database, bool *read_only, wb_error *error) {
    postgres_database *self = (postgres_database *)database;
    *read_only = false;
    if (!run(database, "read_only", NULL, note_row, read_only, error))
        return false;
    if (!*read_only || wb_now() < self->looked_elsewhere_at + LOOK_ELSEWHERE_SECONDS)
        return true;
    self->looked_elsewhere_at = wb_now();
    self->generation++;
    *read_only = false;
    return run(database, "read_only", NULL, note_row, read_only, error);
}

static void pin(wb_database *database) {
    const postgres_database *self = (postgres_database *)database;
    assert(!pthread_getspecific(self->transaction));
    pthread_setspecific(self->transaction, WB_NEW(pool_use, 1));
}

static void unpin(wb_database *database) {
    postgres_database *self = (postgres_database *)database;
    pool_use *transaction = pthread_getspecific(self->transaction);
    assert(transaction);
    release_connection(self, transaction);
    pthread_setspecific(self->transaction, NULL);
    free(transaction);
}

static void close_database(wb_database *database) {
    postgres_database *self = (postgres_database *)database;
    WB_EACH (connection, &self->idle)
        wb_pg_close(connection->link);
    wb_pg_close(self->listener.link);
    pthread_key_delete(self->transaction);
    WB_CLEAR(&self->idle);
    free(self->url);
    free(self);
}

static const wb_database_driver driver = {
    .queries = postgres_queries,
    .migrations = {postgres_schema_1, postgres_schema_2, postgres_schema_3, postgres_schema_4},
    .set_version = "UPDATE warpbeat_schema SET version =",
    .run = run,
    .run_text = run_text,
    .pin = pin,
    .unpin = unpin,
    .is_read_only = is_read_only,
    .close = close_database,
};

static bool prepare_schema(wb_database *database, bool create, wb_error *error) {
    if (!wb_read_version(database, &database->version, error))
        return false;
    if (database->version > 0)
        return true;
    if (!create)
        return wb_fail(error, "there is no store in that database; serve or migrate makes one");
    return wb_migrate(database, error);
}

wb_database *wb_open_postgres(const char *url, bool create, wb_error *error) {
    if (!wb_pg_check_url(url, error))
        return NULL;
    postgres_database *self = WB_NEW(postgres_database, 1);
    self->database.driver = &driver;
    self->url = wb_copy_text(url);
    pthread_mutex_init(&self->lock, NULL);
    sem_init(&self->free_slots, 0, POOL_SIZE);
    pthread_key_create(&self->transaction, NULL);
    if (!prepare_schema(&self->database, create, error)) {
        close_database(&self->database);
        return NULL;
    }
    return &self->database;
}

bool wb_postgres_await_job_notice(wb_database *database) {
    postgres_database *self = (postgres_database *)database;
    pooled_connection *listener = &self->listener;
    if (!listener->link) {
        wb_error ignored;
        *listener = connect_and_run(self, "listen_for_jobs", &ignored);
        if (!listener->link)
            sleep(RECONNECT_PAUSE_SECONDS);
        /* Whatever was announced while it was not listening is lost, so a new connection counts as news. */
        return listener->link != NULL;
    }
    if (wb_pg_await_notification(listener->link, LISTENING_MILLISECONDS))
        return true;
    if (!is_usable(self, *listener)) {
        wb_pg_close(listener->link);
        listener->link = NULL;
    }
    return false;
}
