/* Blobs in an S3 bucket, laid out as in a folder. In an outage each function fails as away. */
#ifndef WB_STORE_BYTES_BUCKET_H
#define WB_STORE_BYTES_BUCKET_H

#include "store/bytes/folder.h"

typedef struct wb_bucket wb_bucket;

/* `url` is s3://bucket or s3://bucket/prefix. It sends nothing yet. */
wb_bucket *wb_bucket_open(const char *url, wb_error *error);
void wb_bucket_close(wb_bucket *bucket);

/* Whether the bucket is there, and takes these credentials. */
bool wb_bucket_check(const wb_bucket *bucket, wb_error *error);

/* Writes the database's name under the prefix, and fails if another's is there: two that shared one would
 * delete each other's blobs. */
bool wb_bucket_claim(const wb_bucket *bucket, const char *name, wb_error *error);

bool wb_bucket_put(const wb_bucket *bucket, const char *blob, const char *path, wb_error *error);
/* Writes a new file, and checks its hash. */
bool wb_bucket_get(const wb_bucket *bucket, const char *blob, const char *path, wb_error *error);
/* Fails as not found if it is not there. */
bool wb_bucket_has(const wb_bucket *bucket, const char *blob, wb_error *error);
bool wb_bucket_delete(const wb_bucket *bucket, const char *blob, wb_error *error);
bool wb_bucket_list(const wb_bucket *bucket, wb_blob_visitor *visit, void *context, wb_error *error);

#endif
