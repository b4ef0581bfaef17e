/* One connection to PostgreSQL, through libpq. No wait on it is endless. */
#ifndef WB_STORE_RECORDS_CONNECTION_H
#define WB_STORE_RECORDS_CONNECTION_H

#include "store/records/database.h"

typedef struct pg_conn wb_pg_connection;

/* Checks only the URL's form. */
bool wb_pg_check_url(const char *url, wb_error *error);
/* Of the URL's hosts it takes the first that answers, or the first that also takes writes. */
typedef enum { WB_PG_ANY_SERVER, WB_PG_WRITABLE_SERVER } wb_pg_target;
wb_pg_connection *wb_pg_connect(const char *url, wb_pg_target target, wb_error *error);
void wb_pg_close(wb_pg_connection *connection);

/* Runs one statement, with its parameters written as :name. With NULL `parameters`, it runs several as they
 * are. It fails if the server is silent for `timeout_seconds`. `visit` may be NULL. */
bool wb_pg_run(wb_pg_connection *connection, const char *text, const json_t *parameters, int timeout_seconds,
               wb_row_visitor *visit, void *context, wb_error *error);

/* Whether a statement failed because the server takes no writes. */
bool wb_pg_refused_as_read_only(const wb_error *error);

typedef enum { WB_PG_IDLE, WB_PG_IN_TRANSACTION, WB_PG_BROKEN } wb_pg_state;

/* It notices a server that has hung up since the last statement. */
wb_pg_state wb_pg_state_of(wb_pg_connection *connection);

/* Waits this long for a notification, takes all that have come, and says whether there were any. */
bool wb_pg_await_notification(wb_pg_connection *connection, int milliseconds);

#endif
