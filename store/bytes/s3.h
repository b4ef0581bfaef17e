/* Signed requests to one prefix of an S3 bucket. A request is tried several times, and then fails as away.
 * No error holds the credentials. */
#ifndef WB_STORE_BYTES_S3_H
#define WB_STORE_BYTES_S3_H

#include <stdatomic.h>

#include "base/text.h"
#include "store/bytes/credentials.h"

/* What a bucket's name and prefix may hold. None needs encoding in a URL. */
#define WB_S3_PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

typedef struct {
    char *name;    /* s3://bucket/prefix/, for errors */
    char *address; /* of the bucket */
    char *prefix;  /* empty, or ending in a slash */
    char *region;
    wb_credential_source credentials;
    bool is_patient; /* it goes on trying for minutes */
    /* Whether the last request of each kind met trouble. A key may be allowed one kind and not the other. */
    atomic_bool reads_are_failing;
    atomic_bool writes_are_failing;
} wb_s3_client;

/* `url` is s3://bucket or s3://bucket/prefix. It sends nothing yet. Always free `client`, even if this fails.
 */
bool wb_s3_client_init(wb_s3_client *client, const char *url, wb_error *error);
void wb_s3_client_free(wb_s3_client *client);

typedef struct {
    const char *method; /* NULL is GET */
    const char *key;    /* under the prefix; empty if there is a query */
    const char *query;  /* from its "?", sorted and encoded, for a request to the bucket itself; or NULL */
    /* If the hash is not NULL, the body is the file `upload`, of this size and SHA-256. */
    const char *upload_hash;
    int upload;
    long long upload_bytes;
    int download;    /* the file for the answer's body, if it is above 0 */
    wb_buffer *body; /* or else it goes here on success, unless this is NULL */
} wb_s3_request;

bool wb_s3_send(wb_s3_client *client, const wb_s3_request *request, wb_error *error);

#endif
