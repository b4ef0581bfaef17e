/* Blobs in an S3 bucket, laid out as in a folder. In an outage each function fails as away. */
#ifndef WB_STORE_BYTES_BUCKET_H
#define WB_STORE_BYTES_BUCKET_H

#include "store/bytes/folder.h"

typedef struct wb_bucket wb_bucket;

/* `url` is s3://bucket or s3://bucket/prefix. It sends nothing yet. */
wb_bucket *wb_bucket_open(const char *url, wb_error *error);
void wb_bucket_close(wb_bucket *bucket);

/* Whether the bucket is there, and takes these credentials. */
bool wb_bucket_check(wb_bucket *bucket, wb_error *error);

/* Makes it go on trying each request for minutes. Call it before other threads use the bucket. */
void wb_bucket_be_patient(wb_bucket *bucket);

/* Whether the last read or the last write failed. */
bool wb_bucket_is_failing(const wb_bucket *bucket);
/* For one thread, every few seconds. It sends a request if one is due, so that that answer stays true. */
void wb_bucket_probe(wb_bucket *bucket);

/* Writes the database's name under the prefix, and fails if another's is there: two that shared one would
 * delete each other's blobs. */
bool wb_bucket_claim(wb_bucket *bucket, const char *name, wb_error *error);

bool wb_bucket_put(wb_bucket *bucket, const char *blob, const char *path, wb_error *error);
/* Writes a new file, and checks its hash. */
bool wb_bucket_get(wb_bucket *bucket, const char *blob, const char *path, wb_error *error);
/* Fails as not found if it is not there. */
bool wb_bucket_has(wb_bucket *bucket, const char *blob, wb_error *error);
bool wb_bucket_delete(wb_bucket *bucket, const char *blob, wb_error *error);
bool wb_bucket_list(wb_bucket *bucket, wb_blob_visitor *visit, void *context, wb_error *error);

#endif
