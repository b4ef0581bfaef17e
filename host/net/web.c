#include "host/net/web.h"

#include <assert.h>
#include <curl/curl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/version.h"
#include "host/system/file.h"

enum {
    MOST_IDLE_HANDLES = 16, /* each keeps its connections open, so this bounds the idle sockets */
    MOST_REDIRECTS = 5,
    MOST_ERROR_BODY_BYTES =
        1 << 20, /* the body of anything but a 200 is only a message, and is kept in memory */
};

/* Handles that no request is using. Taking one reuses its connections. */
static struct {
    pthread_mutex_t lock;
    CURL *handles[MOST_IDLE_HANDLES];
    size_t count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void start_libcurl(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static CURL *acquire_handle(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libcurl);
    pthread_mutex_lock(&pool.lock);
    CURL *handle;
    if (pool.count > 0) {
        pool.count--;
        handle = pool.handles[pool.count];
    } else {
        handle = wb_must(curl_easy_init());
    }
    pthread_mutex_unlock(&pool.lock);
    return handle;
}

static void release_handle(CURL *handle) {
    curl_easy_reset(handle);
    pthread_mutex_lock(&pool.lock);
    bool has_room = pool.count < MOST_IDLE_HANDLES;
    if (has_room) {
        pool.handles[pool.count] = handle;
        pool.count++;
    }
    pthread_mutex_unlock(&pool.lock);
    if (!has_room)
        curl_easy_cleanup(handle);
}

/* What libcurl's callbacks share during one request. */
typedef struct {
    const wb_web_request *request;
    wb_web_response *answer;
    CURL *handle;
    size_t received_bytes;
    off_t upload_offset;
    wb_error *error;
    bool callback_failed; /* the fault is on this machine, and `error` has it */
} web_transfer;

static bool store_body(web_transfer *transfer, const char *bytes, size_t count) {
    const wb_web_request *request = transfer->request;
    wb_web_response *answer = transfer->answer;
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &answer->status);
    bool succeeded = answer->status == WB_WEB_OK;
    size_t limit = succeeded ? request->most_bytes : MOST_ERROR_BODY_BYTES;
    transfer->received_bytes += count;
    if (transfer->received_bytes > limit)
        return wb_fail_as(transfer->error, WB_ERROR_LIMIT, "the answer is too large");
    if (!succeeded || request->download <= 0) {
        wb_append(&answer->body, bytes, count);
        return true;
    }
    if (!wb_write_all(request->download, bytes, count))
        return wb_fail_system(transfer->error, "cannot write what was fetched");
    return true;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
    web_transfer *transfer = context;
    if (!store_body(transfer, bytes, size * count)) {
        transfer->callback_failed = true;
        return 0;
    }
    return size * count;
}

/* If the line starts with `prefix`, keeps what follows it up to `ends`, unless something has been kept
 * already. */
static void keep_header(const char *line, const char *prefix, const char *ends, char *value, size_t size) {
    if (*value || strncasecmp(line, prefix, strlen(prefix)) != 0)
        return;
    const char *start = line + strlen(prefix);
    snprintf(value, size, "%.*s", (int)strcspn(start, ends), start);
}

/* `bytes` does not end in a NUL. */
static size_t on_header(char *bytes, size_t size, size_t count, void *context) {
    wb_web_response *answer = context;
    char *line = wb_format("%.*s", (int)(size * count), bytes);
    keep_header(line, "Link: <", ">", answer->link, sizeof answer->link);
    keep_header(line, "x-amz-bucket-region: ", "\r\n", answer->region, sizeof answer->region);
    free(line);
    return size * count;
}

static size_t on_upload_read(char *bytes, size_t size, size_t count, void *context) {
    web_transfer *transfer = context;
    ssize_t read_bytes = pread(transfer->request->upload, bytes, size * count, transfer->upload_offset);
    if (read_bytes < 0) {
        wb_error_set_system(transfer->error, "cannot read what is to be sent");
        transfer->callback_failed = true;
        return CURL_READFUNC_ABORT;
    }
    transfer->upload_offset += read_bytes;
    return (size_t)read_bytes;
}

/* A kept connection may have died, and then libcurl sends the body again. It seeks only from the start. */
static int on_upload_seek(void *context, curl_off_t offset, int origin) {
    (void)origin;
    web_transfer *transfer = context;
    transfer->upload_offset = offset;
    return CURL_SEEKFUNC_OK;
}

/* libcurl calls it at least once a second, even while nothing moves. */
static int on_progress(void *context, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                       curl_off_t sent) {
    (void)to_receive;
    (void)received;
    (void)to_send;
    (void)sent;
    web_transfer *transfer = context;
    if (!atomic_load(transfer->request->is_cancelled))
        return 0;
    wb_error_set(transfer->error, WB_ERROR_CANCELLED, "the request was cancelled");
    transfer->callback_failed = true;
    return 1;
}

static void set_request_options(CURL *handle, const wb_web_request *request, struct curl_slist *headers) {
    curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->method && strcmp(request->method, "HEAD") == 0)
        curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "warpbeat/" WB_VERSION);
    if (!request->signing)
        curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, ""); /* every compression that libcurl knows */
    curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, (long)request->follow_redirects);
    curl_easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);

    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L); /* timing out by a signal is not safe among threads */
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, request->connect_seconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L); /* bytes a second */
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, request->stall_seconds);
}

/* A build on older headers can still fetch levels. It must not give libcurl the key, which would then be sent
 * as a plain password. */
#define CAN_ASK_FOR_SIGNING CURL_AT_LEAST_VERSION(7, 75, 0)

static void set_credentials(CURL *handle, const wb_web_request *request) {
    if (request->authorities)
        curl_easy_setopt(handle, CURLOPT_CAINFO, request->authorities);
    if (request->bearer) {
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, request->bearer);
    }
#if CAN_ASK_FOR_SIGNING
    if (request->signing) {
        curl_easy_setopt(handle, CURLOPT_AWS_SIGV4, request->signing);
        curl_easy_setopt(handle, CURLOPT_USERNAME, request->user);
        curl_easy_setopt(handle, CURLOPT_PASSWORD, request->password);
    }
#endif
}

static void set_callbacks(CURL *handle, web_transfer *transfer) {
    if (transfer->request->is_cancelled) {
        curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
        curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
        curl_easy_setopt(handle, CURLOPT_XFERINFODATA, transfer);
    }
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer->answer);
    if (!transfer->request->upload_bytes)
        return;
    curl_easy_setopt(handle, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(handle, CURLOPT_INFILESIZE_LARGE, (curl_off_t)*transfer->request->upload_bytes);
    curl_easy_setopt(handle, CURLOPT_READFUNCTION, on_upload_read);
    curl_easy_setopt(handle, CURLOPT_READDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_SEEKFUNCTION, on_upload_seek);
    curl_easy_setopt(handle, CURLOPT_SEEKDATA, transfer);
}

bool wb_web_send(const wb_web_request *request, wb_web_response *answer, wb_error *error) {
    assert(request->url);
    *answer = (wb_web_response){0};
    wb_append(&answer->body, "", 0); /* so that no body is an empty text, not NULL */
    struct curl_slist *headers = NULL;
    for (size_t i = 0; request->headers && request->headers[i]; i++)
        headers = wb_must(curl_slist_append(headers, request->headers[i]));

    CURL *handle = acquire_handle();
    web_transfer transfer = {.request = request, .answer = answer, .handle = handle, .error = error};
    set_request_options(handle, request, headers);
    set_credentials(handle, request);
    set_callbacks(handle, &transfer);
    CURLcode code = curl_easy_perform(handle);
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &answer->status);
    release_handle(handle);
    curl_slist_free_all(headers);

    answer->was_refused = code == CURLE_COULDNT_CONNECT;
    if (transfer.callback_failed)
        return false;
    if (code != CURLE_OK)
        return wb_fail_as(error, WB_ERROR_AWAY, "%s", curl_easy_strerror(code));
    return true;
}

bool wb_web_check_signing(wb_error *error) {
    const curl_version_info_data *library = curl_version_info(CURLVERSION_NOW);
    if (library->version_num < CURL_VERSION_BITS(7, 87, 0))
        return wb_fail(error, "S3 needs libcurl 7.87 or newer, and this system has %s", library->version);
    if (!CAN_ASK_FOR_SIGNING)
        return wb_fail(error, "S3 needs libcurl 7.87 or newer, and this was built with " LIBCURL_VERSION
                              "; build it again");
    return true;
}
