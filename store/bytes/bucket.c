#include "store/bytes/bucket.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "store/bytes/s3.h"
#include "store/bytes/xml.h"

#define OWNER_KEY "owner"
#define KEYS_PER_PAGE "1000" /* the most that S3 gives */

/* Between tries of a bucket that seems well. Each costs a request. */
#define PROBE_SECONDS 30.0

struct wb_bucket {
    wb_s3_client client;
    char owner[WB_HASH_SIZE]; /* the name that it has been claimed with */
    double probed_at;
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
        wb_bucket_close(bucket);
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
static bool send_to_existing(wb_bucket *bucket, const wb_s3_request *request, wb_error *error) {
    bool ok = wb_s3_send(&bucket->client, request, error);
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_SYSTEM;
    return ok;
}

static bool upload(wb_bucket *bucket, const char *key, int file, long long bytes, const char *hash,
                   wb_error *error) {
    wb_s3_request request = {
        .method = "PUT", .key = key, .upload_hash = hash, .upload = file, .upload_bytes = bytes};
    return send_to_existing(bucket, &request, error);
}

static bool write_owner(wb_bucket *bucket, const char *name, wb_error *error) {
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

bool wb_bucket_claim(wb_bucket *bucket, const char *name, wb_error *error) {
    snprintf(bucket->owner, sizeof bucket->owner, "%s", name);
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

bool wb_bucket_put(wb_bucket *bucket, const char *blob, const char *path, wb_error *error) {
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

bool wb_bucket_get(wb_bucket *bucket, const char *blob, const char *path, wb_error *error) {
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

bool wb_bucket_has(wb_bucket *bucket, const char *blob, wb_error *error) {
    blob_key key = key_of(blob);
    wb_s3_request request = {.method = "HEAD", .key = key.text};
    return wb_s3_send(&bucket->client, &request, error);
}

bool wb_bucket_delete(wb_bucket *bucket, const char *blob, wb_error *error) {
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

/* Pages follow each other by their last key, and not by S3's continuation token. That may hold a plus sign,
 * which libcurl 8.14 to 8.18 sign wrongly. The caller frees `page` either way. */
static bool fetch_listing(wb_bucket *bucket, const char *after, const char *most_keys, wb_buffer *page,
                          wb_error *error) {
    /* Older libcurls sign the query as it is given, so it is given sorted and encoded. */
    wb_buffer query = {0};
    add_to_query(&query, "list-type", "2");
    add_to_query(&query, "max-keys", most_keys);
    add_to_query(&query, "prefix", bucket->client.prefix);
    add_to_query(&query, "start-after", after);
    *page = (wb_buffer){0};
    wb_s3_request request = {.key = "", .query = query.items, .body = page};
    bool ok = send_to_existing(bucket, &request, error);
    free(query.items);
    wb_texts roots = {0};
    if (ok && (!wb_xml_texts(page, "/ListBucketResult", &roots) || roots.count == 0))
        ok = wb_fail(error, "%s: the endpoint does not answer as S3 does", bucket->client.name);
    wb_texts_free(&roots);
    return ok;
}

bool wb_bucket_check(wb_bucket *bucket, wb_error *error) {
    wb_buffer page;
    bool ok = fetch_listing(bucket, "", "1", &page, error);
    free(page.items);
    return ok;
}

void wb_bucket_be_patient(wb_bucket *bucket) {
    bucket->client.is_patient = true;
}

bool wb_bucket_is_failing(const wb_bucket *bucket) {
    return bucket->client.reads_are_failing || bucket->client.writes_are_failing;
}

void wb_bucket_probe(wb_bucket *bucket) {
    if (bucket->probed_at == 0)
        bucket->probed_at = wb_now(); /* it was checked when it was opened */
    if (!wb_bucket_is_failing(bucket) && wb_now() < bucket->probed_at + PROBE_SECONDS)
        return;
    bucket->probed_at = wb_now();
    wb_error ignored; /* the client notes it */
    if (wb_bucket_check(bucket, &ignored) && bucket->client.writes_are_failing)
        write_owner(bucket, bucket->owner, &ignored);
}

/* NULL for any other object under the prefix. */
static const char *blob_of_key(const wb_bucket *bucket, const char *key) {
    size_t prefix_length = strlen(bucket->client.prefix);
    const char *slash = strrchr(key, '/');
    if (!slash || !wb_is_hash(slash + 1) || strlen(key) < prefix_length)
        return NULL;
    return strcmp(key + prefix_length, key_of(slash + 1).text) == 0 ? slash + 1 : NULL;
}

/* Someone else's key may have a plus sign too. None of ours lies between that and the next letter, a comma.
 */
static char *key_to_start_after(const char *last_key) {
    const char *plus = strchr(last_key, '+');
    return plus ? wb_format("%.*s,", (int)(plus - last_key), last_key) : wb_copy_text(last_key);
}

/* Visits the page's blobs, and replaces `after` by what the next page follows, or by NULL if there is none.
 */
static bool visit_page(wb_bucket *bucket, const wb_buffer *page, char **after, wb_blob_visitor *visit,
                       void *context, wb_error *error) {
    wb_texts keys = {0};
    wb_xml_texts(page, "/ListBucketResult/Contents/Key", &keys);
    char *is_truncated = wb_xml_text(page, "/ListBucketResult/IsTruncated");
    bool has_more = strcmp(is_truncated, "true") == 0;
    bool ok = true;
    if (has_more && (keys.count == 0 || strcmp(*WB_LAST(&keys), *after) <= 0))
        ok = wb_fail(error, "%s: the endpoint does not list its keys in order, as S3 does",
                     bucket->client.name);
    for (size_t i = 0; ok && i < keys.count; i++) {
        const char *blob = blob_of_key(bucket, keys.items[i]);
        ok = !blob || visit(blob, context, error);
    }
    free(*after);
    *after = ok && has_more ? key_to_start_after(*WB_LAST(&keys)) : NULL;
    free(is_truncated);
    wb_texts_free(&keys);
    return ok;
}

bool wb_bucket_list(wb_bucket *bucket, wb_blob_visitor *visit, void *context, wb_error *error) {
    char *after = wb_copy_text("");
    bool ok = true;
    while (ok && after) {
        wb_buffer page;
        ok = fetch_listing(bucket, after, KEYS_PER_PAGE, &page, error) &&
             visit_page(bucket, &page, &after, visit, context, error);
        free(page.items);
    }
    free(after);
    return ok;
}
