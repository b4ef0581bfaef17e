#include "store/bytes/bucket.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "host/system/file.h"
#include "store/bytes/s3.h"

#define OWNER_KEY "owner"
#define KEYS_PER_PAGE "1000" /* the most that S3 gives */

struct wb_bucket {
    wb_s3_client client;
};

/* A blob's key under the prefix: its first two digits, a slash, and all of its digits. */
typedef struct {
    char text[sizeof "ab/" - 1 + WB_HASH_SIZE];
} blob_key;

static blob_key key_of(const char *blob) {
    blob_key key;
    snprintf(key.text, sizeof key.text, "%.2s/%s", blob, blob);
    return key;
}

wb_bucket *wb_bucket_open(const char *url, wb_error *error) {
    wb_bucket *bucket = WB_NEW(wb_bucket, 1);
    if (!wb_s3_client_init(&bucket->client, url, error)) {
        free(bucket);
        return NULL;
    }
    return bucket;
}

void wb_bucket_close(wb_bucket *bucket) {
    if (bucket)
        wb_s3_client_free(&bucket->client);
    free(bucket);
}

/* For the bucket itself, or what a record names. Its absence is the store's fault and not the caller's. */
static bool send_to_existing(const wb_bucket *bucket, const wb_s3_request *request, wb_error *error) {
    bool ok = wb_s3_send(&bucket->client, request, error);
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_SYSTEM;
    return ok;
}

static bool upload(const wb_bucket *bucket, const char *key, int file, long long bytes, const char *hash,
                   wb_error *error) {
    wb_s3_request request = {
        .method = "PUT", .key = key, .upload_hash = hash, .upload = file, .upload_bytes = bytes};
    return send_to_existing(bucket, &request, error);
}

static bool write_owner(const wb_bucket *bucket, const char *name, wb_error *error) {
    size_t length = strlen(name);
    char hash[WB_HASH_SIZE];
    wb_hash_bytes(name, length, hash);
    int file = memfd_create(OWNER_KEY, MFD_CLOEXEC);
    bool ok = file >= 0 && wb_write_all(file, name, length);
    if (ok)
        ok = upload(bucket, OWNER_KEY, file, (long long)length, hash, error);
    else
        wb_error_set_system(error, "cannot make a file");
    if (file >= 0)
        close(file);
    return ok;
}

bool wb_bucket_claim(const wb_bucket *bucket, const char *name, wb_error *error) {
    wb_buffer owner = {0};
    wb_s3_request request = {.key = OWNER_KEY, .body = &owner};
    if (!wb_s3_send(&bucket->client, &request, error))
        return error->kind == WB_ERROR_NOT_FOUND && write_owner(bucket, name, error);
    bool is_ours = strcmp(owner.items, name) == 0;
    free(owner.items);
    if (!is_ours)
        return wb_fail(
            error,
            "%s: belongs to another database; give this one a prefix of its own. If that one is gone "
            "for good, delete the object \"" OWNER_KEY "\" there",
            bucket->client.name);
    return true;
}

bool wb_bucket_put(const wb_bucket *bucket, const char *blob, const char *path, wb_error *error) {
    blob_key key = key_of(blob);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    bool ok = file >= 0 && fstat(file, &status) == 0;
    if (ok)
        ok = upload(bucket, key.text, file, status.st_size, blob, error);
    else
        wb_error_set_system(error, "%s: cannot read it", path);
    if (file >= 0)
        close(file);
    return ok;
}

bool wb_bucket_get(const wb_bucket *bucket, const char *blob, const char *path, wb_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return wb_fail_system(error, "%s: cannot create it", path);
    blob_key key = key_of(blob);
    wb_s3_request request = {.key = key.text, .download = file};
    bool downloaded = send_to_existing(bucket, &request, error);
    close(file);
    char hash[WB_HASH_SIZE];
    if (!downloaded || !wb_hash_file(path, hash, error))
        return false;
    if (strcmp(hash, blob) != 0)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "%s%s: its bytes have changed", bucket->client.name,
                          key.text);
    return true;
}

bool wb_bucket_has(const wb_bucket *bucket, const char *blob, wb_error *error) {
    blob_key key = key_of(blob);
    wb_s3_request request = {.method = "HEAD", .key = key.text};
    return wb_s3_send(&bucket->client, &request, error);
}

bool wb_bucket_delete(const wb_bucket *bucket, const char *blob, wb_error *error) {
    blob_key key = key_of(blob);
    wb_s3_request request = {.method = "DELETE", .key = key.text};
    return wb_s3_send(&bucket->client, &request, error) || error->kind == WB_ERROR_NOT_FOUND;
}

/* An empty value is left out. */
static void add_to_query(wb_buffer *query, const char *name, const char *value) {
    if (*value)
        wb_append_format(query, "%s%s=", query->count ? "&" : "?", name);
    for (size_t i = 0; value[i]; i++) {
        if (strchr(WB_S3_PLAIN_LETTERS "~", value[i]))
            wb_append(query, &value[i], 1);
        else
            wb_append_format(query, "%%%02X", (unsigned char)value[i]);
    }
}

/* The caller frees `page` either way. */
static bool fetch_listing(const wb_bucket *bucket, const char *continuation, const char *most_keys,
                          wb_buffer *page, wb_error *error) {
    /* Older libcurls sign the query as it is given, so it is given sorted and encoded. */
    wb_buffer query = {0};
    add_to_query(&query, "continuation-token", continuation);
    add_to_query(&query, "list-type", "2");
    add_to_query(&query, "max-keys", most_keys);
    add_to_query(&query, "prefix", bucket->client.prefix);
    *page = (wb_buffer){0};
    wb_s3_request request = {.key = "", .query = query.items, .body = page};
    bool ok = send_to_existing(bucket, &request, error);
    free(query.items);
    if (ok && !strstr(page->items, "<ListBucketResult"))
        return wb_fail(error, "%s: the endpoint does not answer as S3 does", bucket->client.name);
    return ok;
}

bool wb_bucket_check(const wb_bucket *bucket, wb_error *error) {
    wb_buffer page;
    bool ok = fetch_listing(bucket, "", "1", &page, error);
    free(page.items);
    return ok;
}

/* What follows the first `tag` in the XML, or NULL. */
static const char *after_tag(const char *xml, const char *tag) {
    const char *found = strstr(xml, tag);
    return found ? found + strlen(tag) : NULL;
}

static bool visit_listed_blobs(const wb_bucket *bucket, const char *page, wb_blob_visitor *visit,
                               void *context, wb_error *error) {
    size_t blob_start = strlen(bucket->client.prefix) + strlen("ab/");
    size_t blob_length = WB_HASH_SIZE - 1;
    for (const char *key = after_tag(page, "<Key>"); key; key = after_tag(key, "<Key>")) {
        if (strcspn(key, "<") != blob_start + blob_length)
            continue;
        char blob[WB_HASH_SIZE] = "";
        memcpy(blob, key + blob_start, blob_length);
        if (wb_is_hash(blob) && !visit(blob, context, error))
            return false;
    }
    return true;
}

/* NULL on the last page. The caller frees it. */
static char *next_continuation(const char *page) {
    const char *token = after_tag(page, "<NextContinuationToken>");
    if (!token || !strstr(page, "<IsTruncated>true"))
        return NULL;
    return wb_format("%.*s", (int)strcspn(token, "<"), token);
}

bool wb_bucket_list(const wb_bucket *bucket, wb_blob_visitor *visit, void *context, wb_error *error) {
    char *continuation = wb_copy_text("");
    bool ok = true;
    while (continuation) {
        wb_buffer page;
        ok = fetch_listing(bucket, continuation, KEYS_PER_PAGE, &page, error) &&
             visit_listed_blobs(bucket, page.items, visit, context, error);
        free(continuation);
        continuation = ok ? next_continuation(page.items) : NULL;
        free(page.items);
    }
    return ok;
}
