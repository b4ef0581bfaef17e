#include "store/bytes/s3.h"

#include <math.h>
#include <nettle/base16.h>
#include <nettle/base64.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "host/net/web.h"
#include "host/system/errors.h"
#include "host/system/process.h"
#include "store/bytes/xml.h"

#define SHA256_OF_NOTHING "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

/* How long a request goes on being tried. */
typedef struct {
    double last_try_seconds; /* no try is begun later than this */
    double longest_pause_seconds;
    int most_refusals; /* of the connection, which is known at once */
} retry_limits;

/* These ride out a blip, and still give a client an answer in an outage. */
static const retry_limits prompt_limits = {
    .last_try_seconds = 7, .longest_pause_seconds = 1, .most_refusals = 4};
/* These last while S3 scales up, which it does in steps of about a minute. */
static const retry_limits patient_limits = {
    .last_try_seconds = 180, .longest_pause_seconds = 10, .most_refusals = 12};

#define FIRST_PAUSE_SECONDS 0.05 /* each later pause is twice the last */

/* Amazon advises giving up on a silent request after 2 s, and on the next after 4 s, since a new one is
 * likely to take another path. The wait goes on doubling up to the longest. */
enum { CONNECT_SECONDS = 2, FIRST_STALL_SECONDS = 2, LONGEST_STALL_SECONDS = 32 };

enum {
    /* A server may be silent while it stores a large object, so each of these allows one more second. */
    UPLOAD_BYTES_PER_STALL_SECOND = 8 << 20,
    /* Far more than a page of 1000 keys. It bounds the memory that a wrong endpoint can take. */
    MOST_BODY_BYTES = 16 << 20,
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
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

static const char *given_endpoint(void) {
    const char *endpoint = wb_aws_variable("AWS_ENDPOINT_URL_S3");
    return endpoint ? endpoint : wb_aws_variable("AWS_ENDPOINT_URL");
}

bool wb_s3_client_init(wb_s3_client *client, const char *url, wb_error *error) {
    *client = (wb_s3_client){.region = wb_aws_region()};
    const char *endpoint = given_endpoint();
    const char *path = starts_with(url, "s3://") ? url + strlen("s3://") : "";
    if (!is_plain_path(path))
        return wb_fail_as(
            error, WB_ERROR_USAGE,
            "--blobs must be s3://bucket/prefix, in letters, digits, dots, dashes and underscores");
    if (!wb_web_check_signing(error) || !wb_credential_source_open(&client->credentials, error))
        return wb_fail_within(error, "%s", url);
    if (client->region[strspn(client->region, WB_S3_PLAIN_LETTERS)] != '\0')
        return wb_fail(error, "AWS_REGION must be a name such as eu-west-1");
    if (endpoint && !starts_with(endpoint, "http://") && !starts_with(endpoint, "https://"))
        return wb_fail(error, "AWS_ENDPOINT_URL must start with https:// or http://");
    const char *authorities = wb_aws_variable("AWS_CA_BUNDLE");
    if (authorities && access(authorities, R_OK) != 0)
        return wb_fail_system(error, "AWS_CA_BUNDLE: cannot read %s", authorities);

    size_t bucket_length = strcspn(path, "/");
    char *bucket = wb_format("%.*s", (int)bucket_length, path);
    const char *prefix = path[bucket_length] == '/' ? path + bucket_length + 1 : "";
    bool needs_slash = *prefix && !wb_has_suffix(prefix, "/");
    client->prefix = wb_format("%s%s", prefix, needs_slash ? "/" : "");
    client->name = wb_format("s3://%s/%s", bucket, client->prefix);
    client->address = bucket_address(bucket, endpoint, client->region);
    free(bucket);
    return true;
}

void wb_s3_client_free(wb_s3_client *client) {
    free(client->name);
    free(client->address);
    free(client->prefix);
    free(client->region);
    wb_credential_source_close(&client->credentials);
}

/* What a failed try calls for. */
typedef enum { GIVE_UP, TRY_AGAIN, TRY_TO_CONNECT_AGAIN, TRY_OTHER_CREDENTIALS } remedy;

static remedy remedy_for(long status, const char *code) {
    /* Each is a 400 or a 409 that says that the request was harmed on its way, or met another. */
    static const char *const passing_codes[] = {"RequestTimeout",   "IncompleteBody",
                                                "BadDigest",        "XAmzContentSHA256Mismatch",
                                                "OperationAborted", NULL};
    static const char *const credential_codes[] = {"ExpiredToken", "InvalidToken", "TokenRefreshRequired",
                                                   NULL};
    bool is_overloaded = (status >= 500 && status != 501) || status == 429;
    if (is_overloaded || status == 408 || wb_word_index(code, passing_codes) >= 0)
        return TRY_AGAIN;
    if (status == 401 || status == 403 || wb_word_index(code, credential_codes) >= 0)
        return TRY_OTHER_CREDENTIALS;
    return GIVE_UP;
}

static int plain_length(const char *text) {
    return (int)strspn(text, WB_S3_PLAIN_LETTERS);
}

/* Amazon names the region in a header, and other servers in the body. */
static bool check_region(const wb_s3_client *client, const wb_web_response *answer, wb_error *error) {
    char *region =
        *answer->region ? wb_copy_text(answer->region) : wb_xml_text(&answer->body, "/Error/Region");
    region[plain_length(region)] = '\0';
    bool is_right = !*region || strcmp(region, client->region) == 0;
    if (!is_right)
        wb_error_set(error, WB_ERROR_SYSTEM, "the bucket is in the region %s, not %s; set AWS_REGION=%s",
                     region, client->region, region);
    free(region);
    return is_right;
}

/* Only the code of a refusal is kept, since the rest can repeat the key and the session's token. Credentials
 * that have run out count as an outage. Otherwise one worker would fail the whole queue. */
static remedy explain_refusal(const wb_s3_client *client, const wb_web_response *answer, wb_error *error) {
    bool may_be_elsewhere = answer->status == 301 || answer->status == 307 || answer->status == 400;
    if (may_be_elsewhere && !check_region(client, answer, error))
        return GIVE_UP;
    char *code = wb_xml_text(&answer->body, "/Error/Code");
    remedy needed = remedy_for(answer->status, code);
    wb_error_kind lasting_kind = answer->status == 404 ? WB_ERROR_NOT_FOUND : WB_ERROR_SYSTEM;
    wb_error_set(error, needed == GIVE_UP ? lasting_kind : WB_ERROR_AWAY, "the answer was %ld %.*s",
                 answer->status, plain_length(code), code);
    free(code);
    return needed;
}

/* S3 checks the body against this and keeps it with the object. A bucket with Object Lock takes nothing
 * without. */
static char *checksum_header(const char *hash) {
    uint8_t digest[WB_DIGEST_BYTES];
    size_t length;
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    base16_decode_update(&decoder, &length, digest, WB_HASH_SIZE - 1, hash);
    char encoded[BASE64_ENCODE_RAW_LENGTH(sizeof digest) + 1] = "";
    base64_encode_raw(encoded, sizeof digest, digest);
    return wb_format("x-amz-checksum-sha256: %s", encoded);
}

/* The list ends with NULL. */
static wb_texts headers_for(const wb_s3_request *request, const wb_credentials *credentials) {
    wb_texts headers = {0};
    /* Older libcurls do not send the body's hash by themselves. */
    WB_PUSH(&headers, wb_format("x-amz-content-sha256: %s",
                                request->upload_hash ? request->upload_hash : SHA256_OF_NOTHING));
    if (request->upload_hash) {
        WB_PUSH(&headers, wb_copy_text("x-amz-sdk-checksum-algorithm: SHA256"));
        WB_PUSH(&headers, checksum_header(request->upload_hash));
    }
    if (credentials->session_token)
        WB_PUSH(&headers, wb_format("x-amz-security-token: %s", credentials->session_token));
    WB_PUSH(&headers, NULL);
    return headers;
}

/* One try of a request. */
typedef struct {
    wb_credentials credentials;
    long stall_seconds;
    remedy needed; /* if it fails */
} request_try;

static bool send_once(const wb_s3_client *client, const wb_s3_request *request, request_try *try,
                      wb_error *error) {
    char *url =
        wb_format("%s/%s%s", client->address, request->query ? request->query : client->prefix, request->key);
    char *signing = wb_format("aws:amz:%s:s3", client->region);
    wb_texts headers = headers_for(request, &try->credentials);
    wb_web_request web_request = {
        .method = request->method,
        .url = url,
        .headers = (const char *const *)headers.items,
        .signing = signing,
        .user = try->credentials.access_key,
        .password = try->credentials.secret_key,
        .authorities = wb_aws_variable("AWS_CA_BUNDLE"),
        .upload = request->upload,
        .upload_bytes = request->upload_hash ? &request->upload_bytes : NULL,
        .download = request->download,
        .most_bytes = request->download ? SIZE_MAX : MOST_BODY_BYTES,
        .connect_seconds = CONNECT_SECONDS,
        .stall_seconds = try->stall_seconds + request->upload_bytes / UPLOAD_BYTES_PER_STALL_SECOND,
    };
    wb_web_response answer;
    bool is_answered = wb_web_send(&web_request, &answer, error);
    bool ok = is_answered && answer.status / 100 == 2;
    if (is_answered && !ok)
        try->needed = explain_refusal(client, &answer, error);
    else if (!ok && error->kind == WB_ERROR_AWAY)
        try->needed = answer.was_refused ? TRY_TO_CONNECT_AGAIN : TRY_AGAIN;
    if (ok && request->body)
        *request->body = answer.body;
    else
        free(answer.body.items);
    wb_texts_free(&headers);
    free(signing);
    free(url);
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

static bool send_with_retries(wb_s3_client *client, const wb_s3_request *request, wb_error *error) {
    const retry_limits *limits = client->is_patient ? &patient_limits : &prompt_limits;
    double deadline = wb_now() + limits->last_try_seconds;
    double pause_seconds = FIRST_PAUSE_SECONDS;
    long stall_seconds = FIRST_STALL_SECONDS;
    int refusals = 0;
    while (true) {
        double began = wb_now();
        request_try try = {wb_current_credentials(&client->credentials), stall_seconds, GIVE_UP};
        bool ok = send_once(client, request, &try, error);
        if (try.needed == TRY_OTHER_CREDENTIALS &&
            !wb_replace_credentials(&client->credentials, &try.credentials))
            try.needed = GIVE_UP;
        wb_credentials_free(&try.credentials);
        refusals += try.needed == TRY_TO_CONNECT_AGAIN;
        if (try.needed == GIVE_UP || refusals == limits->most_refusals)
            return ok;
        if (wb_now() > began + (double)stall_seconds)
            stall_seconds = WB_MIN(2 * stall_seconds, LONGEST_STALL_SECONDS);
        double pause = pause_seconds * jitter();
        if (wb_now() + pause > deadline || (request->download && !empty_file(request->download)))
            return false;
        usleep((useconds_t)(1e6 * pause));
        pause_seconds = fmin(2 * pause_seconds, limits->longest_pause_seconds);
    }
}

static void add_place_to_error(const wb_s3_client *client, const char *key, wb_error *error) {
    wb_error_add_context(error, "%s%s", client->name, key);
    bool is_about_the_bucket = *key == '\0';
    if (error->kind == WB_ERROR_AWAY || is_about_the_bucket) {
        const char *password_end = strrchr(client->address, '@');
        wb_error_add_context(error, "%s", password_end ? password_end + 1 : client->address);
    }
}

bool wb_s3_send(wb_s3_client *client, const wb_s3_request *request, wb_error *error) {
    bool ok = send_with_retries(client, request, error);
    bool is_failing = !ok && (error->kind == WB_ERROR_AWAY || error->kind == WB_ERROR_SYSTEM);
    if (request->upload_hash)
        client->writes_are_failing = is_failing;
    else
        client->reads_are_failing = is_failing;
    if (!ok)
        add_place_to_error(client, request->key, error);
    return ok;
}
