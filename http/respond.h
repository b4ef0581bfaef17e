/* Making an exchange's response. A later one replaces an earlier one. */
#ifndef WB_HTTP_RESPOND_H
#define WB_HTTP_RESPOND_H

#include "http/exchange.h"

/* Those that return a bool say whether they responded, so a handler can return what they do. Those that take
 * JSON release it, and take NULL for a failure that has been reported. */
bool wb_respond(wb_exchange *exchange, unsigned status, const char *type, const void *bytes, size_t count);
bool wb_respond_no_content(wb_exchange *exchange);
bool wb_respond_json(wb_exchange *exchange, unsigned status, json_t *json);
/* With the number under `key` as its ETag. */
bool wb_respond_versioned(wb_exchange *exchange, unsigned status, json_t *json, const char *key);
/* {name: rows, "next": the `key` to ask after}, for the rows of a page that wb_read_page gave. */
bool wb_respond_page(wb_exchange *exchange, const char *name, json_t *rows, wb_page page, const char *key);
/* Takes the descriptor. With a `blob`, it has an ETag and answers conditions and ranges. */
bool wb_respond_file(wb_exchange *exchange, int descriptor, const char *type, const char *blob);
bool wb_respond_blob(wb_exchange *exchange, const char *blob, const char *type);

/* A refusal, as application/problem+json. */
void wb_respond_problem(wb_exchange *exchange, unsigned status, const char *detail);
/* The refusal for the exchange's error. */
void wb_respond_error(wb_exchange *exchange);
/* The body of a refusal. */
json_t *wb_problem_json(unsigned status, const char *detail);

/* There must be a response. */
void wb_add_header(const wb_exchange *exchange, const char *name, const char *format, ...) WB_PRINTF(3);

/* For a request with no Range. The response holds the timeline for as long as it needs it. */
void wb_respond_timeline(wb_exchange *exchange, wb_cached_timeline *timeline);

#endif
