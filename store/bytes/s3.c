#include "store/bytes/s3.h"

#include <unistd.h>

#include "host/net/web.h"
#include "host/system/process.h"

#define SHA256_OF_NOTHING "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

/* The limits on time ride out a blip, and still give a request a prompt answer in an outage. */
#define FIRST_PAUSE_SECONDS 0.05 /* each later pause is twice the last */
#define LAST_TRY_SECONDS 2.0     /* no try is begun after a failure later than this */
enum { MOST_TRIES = 4, CONNECT_SECONDS = 2, STALL_SECONDS = 4 };

enum {
    /* A server may be silent while it stores a large object, so each of these allows one more second. */
    UPLOAD_BYTES_PER_STALL_SECOND = 8 << 20,
    /* Far more than a page of 1000 keys. It bounds the memory that a wrong endpoint can take. */
    MOST_BODY_BYTES = 16 << 20,
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *environment_or(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

/* `path` is what follows "s3://". */
static bool is_plain_path(const char *path) {
    bool has_bucket = path[0] != '\0' && path[0] != '/';
    bool is_all_plain = path[strspn(path, WB_S3_PLAIN_LETTERS "/")] == '\0';
    return has_bucket && is_all_plain && !strstr(path, "//") && !strstr(path, "/.");
}

static char *bucket_address(const char *bucket, const char *endpoint, const char *region) {
    if (endpoint)
        return wb_format("%s%s%s", endpoint, wb_has_suffix(endpoint, "/") ? "" : "/", bucket);
    /* Amazon's certificate does not cover a bucket's name with a dot in it. */
    if (strchr(bucket, '.'))
        return wb_format("https://s3.%s.amazonaws.com/%s", region, bucket);
    return wb_format("https://%s.s3.%s.amazonaws.com", bucket, region);
}

bool wb_s3_client_init(wb_s3_client *client, const char *url, wb_error *error) {
    *client = (wb_s3_client){.access_key = environment_or("AWS_ACCESS_KEY_ID", NULL),
                             .secret_key = environment_or("AWS_SECRET_ACCESS_KEY", NULL)};
    const char *region = environment_or("AWS_REGION", environment_or("AWS_DEFAULT_REGION", "us-east-1"));
    const char *endpoint = environment_or("AWS_ENDPOINT_URL_S3", environment_or("AWS_ENDPOINT_URL", NULL));
    const char *session = environment_or("AWS_SESSION_TOKEN", NULL);
    const char *path = starts_with(url, "s3://") ? url + strlen("s3://") : "";
    if (!is_plain_path(path))
        return wb_fail_as(
            error, WB_ERROR_USAGE,
            "--blobs must be s3://bucket/prefix, in letters, digits, dots, dashes and underscores");
    if (!client->access_key || !client->secret_key)
        return wb_fail(error, "%s: needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment",
                       url);
    if (endpoint && !starts_with(endpoint, "http://") && !starts_with(endpoint, "https://"))
        return wb_fail(error, "AWS_ENDPOINT_URL must start with https:// or http://");

    size_t bucket_length = strcspn(path, "/");
    char *bucket = wb_format("%.*s", (int)bucket_length, path);
    const char *prefix = path[bucket_length] == '/' ? path + bucket_length + 1 : "";
    bool needs_slash = *prefix && !wb_has_suffix(prefix, "/");
    client->prefix = wb_format("%s%s", prefix, needs_slash ? "/" : "");
    client->name = wb_format("s3://%s/%s", bucket, client->prefix);
    client->address = bucket_address(bucket, endpoint, region);
    client->signing = wb_format("aws:amz:%s:s3", region);
    if (session)
        client->session_header = wb_format("x-amz-security-token: %s", session);
    free(bucket);
    return true;
}

void wb_s3_client_free(wb_s3_client *client) {
    free(client->name);
    free(client->address);
    free(client->prefix);
    free(client->signing);
    free(client->session_header);
}

/* Credentials that have run out count as an outage too. Otherwise one worker would fail the whole queue. */
static bool is_outage(long status, const char *code) {
    bool is_overloaded = status >= 500 || status == 429;
    bool timed_out = status == 408 || starts_with(code, "RequestTimeout<");
    bool is_unauthorized = status == 401 || status == 403 || starts_with(code, "ExpiredToken<");
    return is_overloaded || timed_out || is_unauthorized;
}

/* Only the code of a refusal is kept, since the rest can repeat the key and the session's token. */
static bool check_status(const wb_web_response *answer, wb_error *error) {
    if (answer->status / 100 == 2)
        return true;
    const char *tag = strstr(answer->body.items, "<Code>");
    const char *code = tag ? tag + strlen("<Code>") : "";
    wb_error_kind kind = WB_ERROR_SYSTEM;
    if (is_outage(answer->status, code))
        kind = WB_ERROR_AWAY;
    else if (answer->status == 404)
        kind = WB_ERROR_NOT_FOUND;
    int code_length = (int)strspn(code, WB_S3_PLAIN_LETTERS);
    return wb_fail_as(error, kind, "the answer was %ld %.*s", answer->status, code_length, code);
}

static bool send_once(const wb_web_request *request, wb_buffer *body, wb_error *error) {
    wb_web_response answer;
    bool ok = wb_web_send(request, &answer, error) && check_status(&answer, error);
    if (ok && body)
        *body = answer.body;
    else
        free(answer.body.items);
    return ok;
}

static bool empty_file(int descriptor) {
    return ftruncate(descriptor, 0) == 0 && lseek(descriptor, 0, SEEK_SET) == 0;
}

/* From 1 to 2, by the clock's last digits, so that processes that failed together do not retry together. */
static double jitter(void) {
    unsigned long long microseconds = (unsigned long long)(1e6 * wb_now());
    return 1 + (double)(microseconds % 100) / 100;
}

static bool send_with_retries(const wb_web_request *request, wb_buffer *body, wb_error *error) {
    double deadline = wb_now() + LAST_TRY_SECONDS;
    double pause_seconds = FIRST_PAUSE_SECONDS;
    for (int tries = 1; !send_once(request, body, error); tries++) {
        if (error->kind != WB_ERROR_AWAY || tries == MOST_TRIES || wb_now() > deadline)
            return false;
        if (request->download && !empty_file(request->download))
            return false;
        usleep((useconds_t)(1e6 * pause_seconds * jitter()));
        pause_seconds *= 2;
    }
    return true;
}

static void add_place_to_error(const wb_s3_client *client, const char *key, wb_error *error) {
    wb_error_add_context(error, "%s%s", client->name, key);
    if (error->kind == WB_ERROR_AWAY) {
        const char *password_end = strrchr(client->address, '@');
        wb_error_add_context(error, "%s", password_end ? password_end + 1 : client->address);
    }
}

bool wb_s3_send(const wb_s3_client *client, const wb_s3_request *request, wb_error *error) {
    char *url =
        wb_format("%s/%s%s", client->address, request->query ? request->query : client->prefix, request->key);
    /* Older libcurls do not send the body's hash by themselves. */
    char *hash_header = wb_format("x-amz-content-sha256: %s",
                                  request->upload_hash ? request->upload_hash : SHA256_OF_NOTHING);
    const char *headers[] = {hash_header, client->session_header, NULL};
    wb_web_request web_request = {
        .method = request->method,
        .url = url,
        .headers = headers,
        .signing = client->signing,
        .user = client->access_key,
        .password = client->secret_key,
        .authorities = environment_or("AWS_CA_BUNDLE", NULL),
        .upload = request->upload,
        .upload_bytes = request->upload_hash ? &request->upload_bytes : NULL,
        .download = request->download,
        .most_bytes = request->download ? SIZE_MAX : MOST_BODY_BYTES,
        .connect_seconds = CONNECT_SECONDS,
        .stall_seconds = STALL_SECONDS + request->upload_bytes / UPLOAD_BYTES_PER_STALL_SECOND,
    };
    bool ok = send_with_retries(&web_request, request->body, error);
    if (!ok)
        add_place_to_error(client, request->key, error);
    free(url);
    free(hash_header);
    return ok;
}
