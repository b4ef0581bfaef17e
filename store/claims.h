/* A claim on work that a ready track needs. It is the parameters of the queries on the row that holds its
 * lease. */
#ifndef WB_STORE_CLAIMS_H
#define WB_STORE_CLAIMS_H

#include "store/handle.h"

json_t *wb_new_claim(const char *id, double lease_seconds);
/* A copy, since the thread that renews the lease reads the claim too. */
json_t *wb_claim_parameters(const json_t *claim);
/* Runs a query that gives a row only while the claim holds, and fails as stale otherwise. */
bool wb_execute_as_holder(wb_store *store, const char *query, const json_t *claim, wb_error *error);

#endif
