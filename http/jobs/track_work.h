/* What the jobs on a ready track share: hearing it again, and encoding its audio. */
#ifndef WB_HTTP_JOBS_TRACK_WORK_H
#define WB_HTTP_JOBS_TRACK_WORK_H

#include "http/service.h"

/* The arguments of a task that decodes its upload, or NULL. */
json_t *wb_stored_track_arguments(const wb_service *service, const char *kind, const char *id,
                                  wb_error *error);

/* Whether an error says nothing against the track. */
bool wb_is_transient(const wb_error *error);

/* How to say that the work failed. */
typedef struct {
    const char *in_log; /* after the track's id */
    const char *to_client;
} wb_work_words;

typedef bool wb_claim_abandoner(wb_store *store, const json_t *claim, const char *reason, wb_error *error);

/* Gives up the claim after this error. One that is the track's own goes into its record, and becomes a
 * conflict. */
void wb_abandon_track_work(wb_store *store, const json_t *claim, wb_claim_abandoner *abandon,
                           wb_work_words words, wb_error *error);

#endif
