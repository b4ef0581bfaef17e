/* SQLite or PostgreSQL, running the named queries of sql/. Any thread may use one. */
#ifndef WB_STORE_RECORDS_DATABASE_H
#define WB_STORE_RECORDS_DATABASE_H

#include <jansson.h>

#include "base/error.h"

typedef struct wb_database wb_database;

/* Each gives an empty database the schema, leaves an older one as it is, and refuses a newer one. */
wb_database *wb_open_sqlite(const char *path, size_t most_connections, wb_error *error);
/* No error repeats the URL, which may hold a password. */
wb_database *wb_open_postgres(const char *url, bool create, wb_error *error);
void wb_database_close(wb_database *database);

/* Whether an older build's schema was found on opening. Most queries need the present one. */
bool wb_database_is_outdated(const wb_database *database);
/* Whether it has the tables that came with this version of the schema. */
bool wb_database_has_version(const wb_database *database, int version);
/* Brings the schema up to date, after which older builds refuse it. */
bool wb_migrate(wb_database *database, wb_error *error);

/* Whether it refuses every write, as a standby does. Asking also makes PostgreSQL's pool look for a server
 * that takes them. */
bool wb_database_is_read_only(wb_database *database, bool *read_only, wb_error *error);

/* Waits a moment on PostgreSQL, and says whether a job may have been queued. For one thread. */
bool wb_postgres_await_job_notice(wb_database *database);

typedef bool wb_row_visitor(json_t *row, void *context, wb_error *error);

/* Each runs the query called `name`, and releases `parameters`. That is an object, or NULL; absent ones are
 * null. */
bool wb_query_each(wb_database *database, const char *name, json_t *parameters, wb_row_visitor *visit,
                   void *context, wb_error *error);
/* Returns the rows. */
json_t *wb_query(wb_database *database, const char *name, json_t *parameters, wb_error *error);
/* The first row. With none it fails as not found, saying `missing`. */
json_t *wb_query_one(wb_database *database, const char *name, json_t *parameters, const char *missing,
                     wb_error *error);
bool wb_execute(wb_database *database, const char *name, json_t *parameters, wb_error *error);
/* Fails as not found unless it gives a row. */
bool wb_execute_one(wb_database *database, const char *name, json_t *parameters, const char *missing,
                    wb_error *error);

/* A transaction belongs to its thread, and excludes all others with the same key, in any process. Always end
 * it: that commits if `ok`, and returns whether all went well. */
bool wb_begin_transaction(wb_database *database, const char *key, wb_error *error);
/* One that only reads, sees one moment, and may take its time. */
bool wb_begin_snapshot(wb_database *database, wb_error *error);
bool wb_end_transaction(wb_database *database, bool ok, wb_error *error);

/* Within a transaction: excludes the transactions of a second key too. */
bool wb_lock_key(wb_database *database, const char *key, wb_error *error);
/* Within a transaction: lifts the limits that keep requests prompt. */
bool wb_lift_time_limits(wb_database *database, wb_error *error);

/* The time so many seconds ago, as records have it. */
json_t *wb_timestamp(double seconds_ago);

static inline const char *wb_column_text(const json_t *row, const char *name) {
    return json_string_value(json_object_get(row, name));
}

static inline long long wb_column_number(const json_t *row, const char *name) {
    return json_integer_value(json_object_get(row, name));
}

static inline bool wb_column_flag(const json_t *row, const char *name) {
    return json_is_true(json_object_get(row, name));
}

#endif
