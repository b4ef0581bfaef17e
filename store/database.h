/* A SQLite connection that runs the named queries of sql/queries.sql, for one thread at a time. */
#ifndef WB_STORE_DATABASE_H
#define WB_STORE_DATABASE_H

#include <jansson.h>

#include "base/error.h"

typedef struct wb_database wb_database;

/* Brings the schema up to date, and refuses a newer one untouched. */
wb_database *wb_database_open(const char *path, wb_error *error);
void wb_database_close(wb_database *database);

/* Each takes `values`, which holds the parameters by name, and may be NULL; absent ones are null.
 * Returns the rows. */
json_t *wb_query(wb_database *database, const char *name, json_t *values, wb_error *error);
/* The first row. With none it fails as not found, saying `missing`. */
json_t *wb_query_one(wb_database *database, const char *name, json_t *values, const char *missing,
                     wb_error *error);
bool wb_execute(wb_database *database, const char *name, json_t *values, wb_error *error);
/* Fails as not found unless it gives a row. */
bool wb_execute_one(wb_database *database, const char *name, json_t *values, const char *missing,
                    wb_error *error);

/* A transaction keeps the connection to its thread, and excludes writers in other processes too. Always
 * end it: that commits if `ok`, and returns whether all went well. */
bool wb_begin(wb_database *database, wb_error *error);
bool wb_end(wb_database *database, bool ok, wb_error *error);

static inline const char *wb_column_text(const json_t *row, const char *name) {
    return json_string_value(json_object_get(row, name));
}

static inline long long wb_column_number(const json_t *row, const char *name) {
    return json_integer_value(json_object_get(row, name));
}

#endif
