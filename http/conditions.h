/* Conditional requests, as RFC 9110, section 13, has them. A tag is given here without its quotes. */
#ifndef WB_HTTP_CONDITIONS_H
#define WB_HTTP_CONDITIONS_H

#include "http/exchange.h"

/* Fails as stale unless If-Match is absent or names what is there. `tag` is NULL for a thing that has none.
 */
bool wb_check_if_match(wb_exchange *exchange, const char *tag);
/* Whether If-None-Match says that the client has these bytes. */
bool wb_client_has(const wb_exchange *exchange, const char *tag);
/* Whether If-Range lets a part of them be sent. */
bool wb_range_applies(const wb_exchange *exchange, const char *tag);

/* What If-Match and If-None-Match expect of a record whose tags are its versions, for the store. `find` gives
 * the record, whose member `key` is its newest version. */
typedef json_t *wb_record_finder(wb_store *store, const char *name, wb_error *error);
bool wb_read_expected_version(wb_exchange *exchange, wb_record_finder *find, const char *key,
                              long long *expected);

/* What the request believes of the level that its path names, and who sends it. */
bool wb_read_level_change(wb_exchange *exchange, wb_level_change *change);

#endif
