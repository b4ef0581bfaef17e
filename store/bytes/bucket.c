#include "store/bytes/bucket.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "host/net/web.h"
#include "host/system/file.h"
#include "host/system/process.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
#define OWNER_KEY "owner"
#define EMPTY_HASH "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
#define FIRST_PAUSE_SECONDS 0.05
#define RETRY_SECONDS 2.0 /* no try starts later than this, so that an outage gets a prompt answer */

enum { MOST_TRIES = 4, CONNECT_SECONDS = 2, STALL_SECONDS = 4, MOST_LISTING_BYTES = 16 << 20 };
enum { BYTES_A_SECOND_TO_SETTLE = 8 << 20 }; /* a server may be silent while it stores a large object */

struct wb_bucket {
    char *name;    /* s3://bucket/prefix/, for errors */
    char *address; /* of the bucket */
    char *prefix;  /* empty, or ending in a slash */
    char *signing, *session_header;
    const char *key, *secret;
};

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

wb_bucket *wb_bucket_open(const char *url, wb_error *error) {
    const char *name = strncmp(url, "s3://", 5) ? "" : url + 5, *prefix = name + strcspn(name, "/");
    int length = (int)(prefix - name);
    prefix += *prefix == '/';
    const char *key = setting("AWS_ACCESS_KEY_ID", NULL), *secret = setting("AWS_SECRET_ACCESS_KEY", NULL),
               *region = setting("AWS_REGION", setting("AWS_DEFAULT_REGION", "us-east-1")),
               *endpoint = setting("AWS_ENDPOINT_URL_S3", setting("AWS_ENDPOINT_URL", NULL)),
               *session = setting("AWS_SESSION_TOKEN", NULL);
    bool ok =
        ((length && !name[strspn(name, NAME_LETTERS "/")] && !strstr(name, "//") && !strstr(name, "/.")) ||
         wb_fail_as(
             error, WB_ERROR_USAGE,
             "--blobs must be s3://bucket/prefix, in letters, digits, dots, dashes and underscores")) &&
        ((key && secret) ||
         wb_fail(error, "%s: needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment", url)) &&
        (!endpoint || !strncmp(endpoint, "http://", 7) || !strncmp(endpoint, "https://", 8) ||
         wb_fail(error, "AWS_ENDPOINT_URL must start with https:// or http://"));
    if (!ok)
        return NULL;
    wb_bucket *self = WB_NEW(wb_bucket, 1);
    self->key = key, self->secret = secret;
    self->prefix = wb_format("%s%s", prefix, *prefix && !wb_has_suffix(prefix, "/") ? "/" : "");
    self->name = wb_format("s3://%.*s/%s", length, name, self->prefix);
    self->signing = wb_format("aws:amz:%s:s3", region);
    self->session_header = session ? wb_format("x-amz-security-token: %s", session) : NULL;
    /* Amazon's certificate does not cover a bucket's name with a dot in it. */
    self->address =
        endpoint ? wb_format("%s%s%.*s", endpoint, wb_has_suffix(endpoint, "/") ? "" : "/", length, name)
        : memchr(name, '.', (size_t)length)
            ? wb_format("https://s3.%s.amazonaws.com/%.*s", region, length, name)
            : wb_format("https://%.*s.s3.%s.amazonaws.com", length, name, region);
    return self;
}

void wb_bucket_close(wb_bucket *bucket) {
    if (!bucket)
        return;
    free(bucket->name);
    free(bucket->address);
    free(bucket->prefix);
    free(bucket->signing);
    free(bucket->session_header);
    free(bucket);
}

/* Only the code of a refusal is kept, since the rest can repeat the key and the session's token. */
static bool judge(const wb_web_answer *answer, wb_error *error) {
    long status = answer->status;
    const char *tag = strstr(answer->body.items, "<Code>"), *code = tag ? tag + strlen("<Code>") : "";
    /* Credentials that have run out are an outage too. Otherwise one worker would fail the whole queue. */
    bool passing = status >= 500 || status == 429 || status == 408 || status == 401 || status == 403 ||
                   !strncmp(code, "RequestTimeout<", 15) || !strncmp(code, "ExpiredToken<", 13);
    return status / 100 == 2 ||
           wb_fail_as(error,
                      passing         ? WB_ERROR_AWAY
                      : status == 404 ? WB_ERROR_NOT_FOUND
                                      : WB_ERROR_SYSTEM,
                      "the answer was %ld %.*s", status, (int)strspn(code, NAME_LETTERS), code);
}

/* `other` is a key under the prefix, or a query from its "?"; if it is NULL the request is for `blob`. An
 * upload's hash is `blob`, which older libcurls do not send by themselves. */
static bool ask(const wb_bucket *self, wb_web_request request, const char *blob, const char *other,
                wb_buffer *body, wb_error *error) {
    bool listing = other && *other == '?';
    char *key = other ? wb_copy_text(listing ? "" : other) : wb_format("%.2s/%s", blob, blob);
    char *url = wb_format("%s/%s%s", self->address, listing ? other : self->prefix, key);
    char *hash_header = wb_format("x-amz-content-sha256: %s", request.upload_bytes ? blob : EMPTY_HASH);
    request.url = url, request.headers = (const char *[]){hash_header, self->session_header, NULL};
    request.signing = self->signing, request.user = self->key, request.password = self->secret;
    request.authorities = setting("AWS_CA_BUNDLE", NULL);
    request.connect_seconds = CONNECT_SECONDS;
    request.stall_seconds =
        STALL_SECONDS + (request.upload_bytes ? *request.upload_bytes / BYTES_A_SECOND_TO_SETTLE : 0);
    request.most_bytes = request.download ? SIZE_MAX : MOST_LISTING_BYTES;
    bool ok = false;
    double began = wb_now();
    for (unsigned tries = 1; !ok; tries++) {
        wb_web_answer answer;
        ok = wb_web_ask(&request, &answer, error) && judge(&answer, error);
        if (ok && body)
            *body = answer.body;
        else
            free(answer.body.items);
        if (ok || error->kind != WB_ERROR_AWAY || tries == MOST_TRIES || wb_now() > began + RETRY_SECONDS ||
            (request.download && (ftruncate(request.download, 0) || lseek(request.download, 0, SEEK_SET))))
            break;
        double jitter = 1 + (double)((unsigned long long)(1e6 * wb_now()) % 100) / 100;
        usleep((useconds_t)(1e6 * FIRST_PAUSE_SECONDS * jitter * (1U << (tries - 1))));
    }
    if (!ok)
        wb_error_add_context(error, "%s%s", self->name, key);
    if (!ok && error->kind == WB_ERROR_AWAY)
        wb_error_add_context(error, "%s",
                             strchr(self->address, '@') ? strrchr(self->address, '@') + 1 : self->address);
    free(key);
    free(url);
    free(hash_header);
    return ok;
}

/* What a record names must be there, so its absence is the store's fault and not the caller's. */
static bool expected(bool ok, wb_error *error) {
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_SYSTEM;
    return ok;
}

bool wb_bucket_claim(const wb_bucket *bucket, const char *name, wb_error *error) {
    wb_buffer owner = {0};
    if (ask(bucket, (wb_web_request){0}, NULL, OWNER_KEY, &owner, error)) {
        bool own = !strcmp(owner.items, name);
        free(owner.items);
        return own ||
               wb_fail(
                   error,
                   "%s: belongs to another database; give this one a prefix of its own. If that one is gone "
                   "for good, delete the object \"" OWNER_KEY "\" there",
                   bucket->name);
    }
    if (error->kind != WB_ERROR_NOT_FOUND)
        return false;
    char hash[WB_HASH_SIZE];
    wb_hash_bytes(name, strlen(name), hash);
    int file = memfd_create(OWNER_KEY, MFD_CLOEXEC);
    bool ok = ((file >= 0 && wb_write_all(file, name, strlen(name))) ||
               wb_fail_system(error, "cannot make a file")) &&
              ask(bucket,
                  (wb_web_request){
                      .method = "PUT", .upload = file, .upload_bytes = &(long long){(long long)strlen(name)}},
                  hash, OWNER_KEY, NULL, error);
    if (file >= 0)
        close(file);
    return expected(ok, error);
}

bool wb_bucket_put(const wb_bucket *bucket, const char *blob, const char *path, wb_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    bool ok =
        ((file >= 0 && !fstat(file, &status)) || wb_fail_system(error, "%s: cannot read it", path)) &&
        ask(bucket,
            (wb_web_request){.method = "PUT", .upload = file, .upload_bytes = &(long long){status.st_size}},
            blob, NULL, NULL, error);
    if (file >= 0)
        close(file);
    return expected(ok, error);
}

bool wb_bucket_get(const wb_bucket *bucket, const char *blob, const char *path, wb_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return wb_fail_system(error, "%s: cannot create it", path);
    char hash[WB_HASH_SIZE];
    bool ok = ask(bucket, (wb_web_request){.download = file}, blob, NULL, NULL, error) &&
              wb_hash_file(path, hash, error) &&
              (!strcmp(hash, blob) || wb_fail_as(error, WB_ERROR_SYSTEM, "%s%.2s/%s: its bytes have changed",
                                                 bucket->name, blob, blob));
    close(file);
    return expected(ok, error);
}

bool wb_bucket_has(const wb_bucket *bucket, const char *blob, wb_error *error) {
    return ask(bucket, (wb_web_request){.method = "HEAD"}, blob, NULL, NULL, error);
}

bool wb_bucket_delete(const wb_bucket *bucket, const char *blob, wb_error *error) {
    return ask(bucket, (wb_web_request){.method = "DELETE"}, blob, NULL, NULL, error) ||
           error->kind == WB_ERROR_NOT_FOUND;
}

static void add_to_query(wb_buffer *query, const char *name, const char *value, size_t length) {
    if (length)
        wb_append_format(query, "%s%s=", query->count ? "&" : "?", name);
    for (size_t i = 0; i < length; i++)
        wb_append_format(query, strchr(NAME_LETTERS "~", value[i]) ? "%c" : "%%%02X",
                         (unsigned char)value[i]);
}

/* Older libcurls sign the query as it is given, so it is given sorted and encoded. */
static bool list_page(const wb_bucket *self, const char *token, size_t token_length, const char *most,
                      wb_buffer *page, wb_error *error) {
    wb_buffer query = {0};
    add_to_query(&query, "continuation-token", token, token_length);
    add_to_query(&query, "list-type", "2", 1);
    add_to_query(&query, "max-keys", most, strlen(most));
    add_to_query(&query, "prefix", self->prefix, strlen(self->prefix));
    *page = (wb_buffer){0};
    bool ok = ask(self, (wb_web_request){0}, NULL, query.items, page, error) &&
              (strstr(page->items, "<ListBucketResult") ||
               wb_fail(error, "%s: the endpoint does not answer as S3 does", self->name));
    free(query.items);
    return expected(ok, error);
}

bool wb_bucket_check(const wb_bucket *bucket, wb_error *error) {
    wb_buffer page;
    bool ok = list_page(bucket, "", 0, "1", &page, error);
    free(page.items);
    return ok;
}

bool wb_bucket_list(const wb_bucket *bucket, wb_blob_visitor *visit, void *context, wb_error *error) {
    static const char key_tag[] = "<Key>", token_tag[] = "<NextContinuationToken>";
    wb_buffer page = {0};
    bool ok = true;
    for (const char *token = ""; ok && token;) {
        wb_buffer last = page;
        ok = list_page(bucket, token, strcspn(token, "<"), "1000", &page, error);
        free(last.items);
        size_t skip = strlen(bucket->prefix) + strlen("ab/");
        for (const char *key = page.items; ok && (key = strstr(key, key_tag));) {
            key += strlen(key_tag);
            char blob[WB_HASH_SIZE] = "";
            if (strcspn(key, "<") == skip + WB_HASH_SIZE - 1)
                memcpy(blob, key + skip, WB_HASH_SIZE - 1);
            ok = !wb_is_hash(blob) || visit(blob, context, error);
        }
        token = ok && strstr(page.items, "<IsTruncated>true") ? strstr(page.items, token_tag) : NULL;
        token = token ? token + strlen(token_tag) : NULL;
    }
    free(page.items);
    return ok;
}
