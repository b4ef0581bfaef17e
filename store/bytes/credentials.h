/* The credentials for S3, from the first of these that has any: the environment, the standard file, and the
 * program that the profile names as its credential_process. The last two are renewed while the process runs.
 * No address is ever asked for them, and no error holds them. */
#ifndef WB_STORE_BYTES_CREDENTIALS_H
#define WB_STORE_BYTES_CREDENTIALS_H

#include <pthread.h>

#include "base/error.h"

typedef struct {
    char *access_key;
    char *secret_key;
    char *session_token; /* may be NULL */
} wb_credentials;

/* Any thread may use one. */
typedef struct {
    pthread_mutex_t lock;
    wb_credentials current;
    double loaded_at; /* these two are on wb_now's clock */
    double renew_at;
} wb_credential_source;

/* Always close it, even if this fails. */
bool wb_credential_source_open(wb_credential_source *source, wb_error *error);
void wb_credential_source_close(wb_credential_source *source);

/* A copy, which the caller frees. If renewing them fails, the old ones are given, since they may still work.
 */
wb_credentials wb_current_credentials(wb_credential_source *source);
/* After S3 has refused some: looks again, and says whether there are others to try. */
bool wb_replace_credentials(wb_credential_source *source, const wb_credentials *refused);
void wb_credentials_free(wb_credentials *credentials);

/* From the environment, or else the profile. The caller frees it. */
char *wb_aws_region(void);
/* NULL if the variable is unset or empty. */
const char *wb_aws_variable(const char *name);

#endif
