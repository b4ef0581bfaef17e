/* PostgreSQL: a pool of connections. A statement is never sent twice, since the first may have been done. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "base/embed.h"
#include "host/system/process.h"
#include "store/records/driver.h"
#include "store/records/link.h"

WB_EMBED(postgres_schema_1, "store/sql/postgres-schema-1.sql");
WB_EMBED(postgres_queries, "store/sql/postgres.sql");

enum {
    POOL_SIZE = 10,
    POOL_WAIT_SECONDS = 3,
    PATIENCE_SECONDS = 5,
    LONG_PATIENCE_SECONDS = 3600,
    LISTENING_MILLISECONDS = 200
};

typedef struct {
    wb_database database;
    char *url;
    pthread_mutex_t lock;
    WB_LIST(wb_link *) idle;
    sem_t places;
    pthread_key_t pinned;
    wb_link *listener;
} postgres_database;

/* A thread's use of the pool, for one statement or one transaction. */
typedef struct {
    wb_link *link;
    bool tried, patient;
} loan;

static bool run_plain(postgres_database *self, wb_link *link, const char *name, wb_error *error) {
    return wb_link_run(link, wb_query_text(&self->database, name), json_null(), PATIENCE_SECONDS, NULL, NULL,
                       error);
}

static wb_link *connect_for(postgres_database *self, const char *first_query, wb_error *error) {
    wb_link *link = wb_link_open(self->url, error);
    if (!link || run_plain(self, link, first_query, error))
        return link;
    wb_link_close(link);
    return NULL;
}

static bool borrow(postgres_database *self, loan *own, wb_error *error) {
    if (own->tried)
        return own->link || wb_fail_as(error, WB_ERROR_AWAY, "PostgreSQL: the connection was lost");
    own->tried = true;
    if (!wb_wait_for(&self->places, POOL_WAIT_SECONDS))
        return wb_fail_as(error, WB_ERROR_AWAY, "PostgreSQL: all %d connections are busy", POOL_SIZE);
    pthread_mutex_lock(&self->lock);
    while (!own->link && self->idle.count)
        if (wb_link_check(own->link = self->idle.items[--self->idle.count]) != WB_LINK_IDLE)
            wb_link_close(own->link), own->link = NULL;
    pthread_mutex_unlock(&self->lock);
    if (!own->link && !(own->link = connect_for(self, "settings", error)))
        sem_post(&self->places);
    return own->link;
}

static void give_back(postgres_database *self, loan *own) {
    if (!own->link)
        return;
    if (wb_link_check(own->link) == WB_LINK_IN_TRANSACTION)
        wb_link_run(own->link, "ROLLBACK", NULL, PATIENCE_SECONDS, NULL, NULL, &(wb_error){0});
    pthread_mutex_lock(&self->lock);
    if (wb_link_check(own->link) == WB_LINK_IDLE)
        WB_PUSH(&self->idle, own->link);
    else
        wb_link_close(own->link);
    pthread_mutex_unlock(&self->lock);
    sem_post(&self->places);
}

static bool run(wb_database *database, const char *name, const json_t *values, wb_row_visitor *visit,
                void *context, wb_error *error) {
    postgres_database *self = (postgres_database *)database;
    loan single = {0}, *pinned = pthread_getspecific(self->pinned), *own = pinned ? pinned : &single;
    own->patient |= !strcmp(name, "take_time");
    bool ok = borrow(self, own, error) &&
              wb_link_run(own->link, wb_query_text(database, name), values ? values : json_null(),
                          own->patient ? LONG_PATIENCE_SECONDS : PATIENCE_SECONDS, visit, context, error);
    give_back(self, &single);
    return ok;
}

/* Only within a transaction. */
static bool run_text(wb_database *database, const char *text, wb_error *error) {
    const loan *own = pthread_getspecific(((postgres_database *)database)->pinned);
    return wb_link_run(own->link, text, NULL, LONG_PATIENCE_SECONDS, NULL, NULL, error);
}

static void pin(wb_database *database) {
    pthread_setspecific(((postgres_database *)database)->pinned, WB_NEW(loan, 1));
}

static void unpin(wb_database *database) {
    postgres_database *self = (postgres_database *)database;
    loan *own = pthread_getspecific(self->pinned);
    give_back(self, own);
    pthread_setspecific(self->pinned, NULL);
    free(own);
}

static void close_database(wb_database *database) {
    postgres_database *self = (postgres_database *)database;
    WB_EACH (link, &self->idle)
        wb_link_close(*link);
    wb_link_close(self->listener);
    pthread_key_delete(self->pinned);
    free((void *)self->idle.items);
    free(self->url);
    free(self);
}

wb_database *wb_open_postgres(const char *url, bool create, wb_error *error) {
    static const wb_driver driver = {.queries = postgres_queries,
                                     .migrations = {postgres_schema_1},
                                     .set_version = "UPDATE warpbeat_schema SET version =",
                                     .run = run,
                                     .run_text = run_text,
                                     .pin = pin,
                                     .unpin = unpin,
                                     .close = close_database};
    if (!wb_link_prepare(url, error))
        return NULL;
    postgres_database *self = WB_NEW(postgres_database, 1);
    *self = (postgres_database){
        .database = {&driver}, .url = wb_copy_text(url), .lock = PTHREAD_MUTEX_INITIALIZER};
    sem_init(&self->places, 0, POOL_SIZE);
    pthread_key_create(&self->pinned, NULL);
    int version;
    if (wb_read_version(&self->database, &version, error) &&
        (version || create ||
         wb_fail(error, "there is no store in that database; serve or migrate makes one")) &&
        wb_migrate(&self->database, version, error))
        return &self->database;
    close_database(&self->database);
    return NULL;
}

/* Whatever was announced while it was not listening is lost, so a new connection counts as news. */
bool wb_postgres_hears_job(wb_database *database) {
    postgres_database *self = (postgres_database *)database;
    if (!self->listener) {
        if (!(self->listener = connect_for(self, "listen_for_jobs", &(wb_error){0})))
            sleep(1);
        return self->listener;
    }
    bool heard = wb_link_hears(self->listener, LISTENING_MILLISECONDS);
    if (!heard && wb_link_check(self->listener) == WB_LINK_BROKEN)
        wb_link_close(self->listener), self->listener = NULL;
    return heard;
}
