/* What callers ask of any kind of record, as the parameters of a query or a check of its result. */
#ifndef WB_STORE_PARAMETERS_H
#define WB_STORE_PARAMETERS_H

#include "base/json_write.h"
#include "store/store.h"

/* For a query that takes only :name. */
json_t *wb_name_parameters(const char *name);
/* One query serves both to list a page and to find one key. */
json_t *wb_page_parameters(wb_page page);
json_t *wb_key_parameters(const char *key);

/* Fails as stale if `newest` is not the revision or version that the writer expected. */
bool wb_check_expected(long long newest, long long expected, wb_error *error);

#endif
