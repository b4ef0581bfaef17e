/* One connection to PostgreSQL, through libpq. No wait on it is endless. */
#ifndef WB_STORE_RECORDS_LINK_H
#define WB_STORE_RECORDS_LINK_H

#include "store/records/database.h"

typedef struct pg_conn wb_link;

/* Checks the URL's form. */
bool wb_link_prepare(const char *url, wb_error *error);
wb_link *wb_link_open(const char *url, wb_error *error);
void wb_link_close(wb_link *link);

/* Runs one statement, with its parameters written as :name. With NULL `values`, it runs several as they are.
 * `visit` may be NULL. */
bool wb_link_run(wb_link *link, const char *text, const json_t *values, int patience_seconds,
                 wb_row_visitor *visit, void *context, wb_error *error);

typedef enum { WB_LINK_IDLE, WB_LINK_IN_TRANSACTION, WB_LINK_BROKEN } wb_link_state;

/* It notices a server that has hung up since the last statement. */
wb_link_state wb_link_check(wb_link *link);

/* Waits this long for a notification, and takes all that have come. */
bool wb_link_hears(wb_link *link, int milliseconds);

#endif
