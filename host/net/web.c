#include "host/net/web.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/version.h"
#include "host/system/file.h"

enum { KEPT_HANDLES = 16, MOST_REDIRECTS = 5, MOST_REFUSAL_BYTES = 1 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CURL *idle[KEPT_HANDLES];
static size_t idle_count;

static void start_libcurl(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static CURL *take_handle(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libcurl);
    pthread_mutex_lock(&lock);
    CURL *handle = idle_count ? idle[--idle_count] : wb_must(curl_easy_init());
    pthread_mutex_unlock(&lock);
    return handle;
}

static void give_back(CURL *handle) {
    curl_easy_reset(handle);
    pthread_mutex_lock(&lock);
    bool kept = idle_count < KEPT_HANDLES;
    if (kept)
        idle[idle_count++] = handle;
    pthread_mutex_unlock(&lock);
    if (!kept)
        curl_easy_cleanup(handle);
}

typedef struct {
    const wb_web_request *request;
    wb_web_answer *answer;
    CURL *handle;
    size_t received;
    off_t sent;
    wb_error *error;
    bool failed; /* here, and not on the network */
} transfer;

static size_t take_body(char *bytes, size_t size, size_t count, void *context) {
    transfer *self = context;
    const wb_web_request *request = self->request;
    curl_easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &self->answer->status);
    bool wanted = self->answer->status == 200;
    if ((self->received += count *= size) > (wanted ? request->most_bytes : MOST_REFUSAL_BYTES))
        self->failed = !wb_fail_as(self->error, WB_ERROR_LIMIT, "the answer is too large");
    else if (!wanted || request->download <= 0)
        wb_append(&self->answer->body, bytes, count);
    else if (!wb_write_all(request->download, bytes, count))
        self->failed = !wb_fail_system(self->error, "cannot write what was fetched");
    return self->failed ? 0 : count;
}

static size_t take_header(char *line, size_t size, size_t count, void *context) {
    static const char name[] = "Link: <";
    wb_web_answer *answer = context;
    const char *end = (count *= size) > sizeof name && !strncasecmp(line, name, sizeof name - 1)
                          ? memchr(line, '>', count)
                          : NULL;
    if (end && !*answer->link)
        snprintf(answer->link, sizeof answer->link, "%.*s", (int)(end - line) - (int)sizeof name + 1,
                 line + sizeof name - 1);
    return count;
}

static size_t give_body(char *bytes, size_t size, size_t count, void *context) {
    transfer *self = context;
    ssize_t got = pread(self->request->upload, bytes, size * count, self->sent);
    if (got < 0)
        return self->failed = !wb_fail_system(self->error, "cannot read what is to be sent"),
               CURL_READFUNC_ABORT;
    self->sent += got;
    return (size_t)got;
}

/* A kept connection may have died, and then libcurl sends the body again. */
static int seek_body(void *context, curl_off_t offset, int origin) {
    (void)origin;
    ((transfer *)context)->sent = offset;
    return CURL_SEEKFUNC_OK;
}

#define SET(option, value) curl_easy_setopt(self->handle, CURLOPT_##option, value)

static void configure(transfer *self, struct curl_slist *headers) {
    const wb_web_request *request = self->request;
    SET(URL, request->url), SET(CUSTOMREQUEST, request->method), SET(HTTPHEADER, headers);
    SET(USERAGENT, "warpbeat/" WB_VERSION), SET(NOSIGNAL, 1L);
    SET(FOLLOWLOCATION, (long)request->follow_redirects), SET(MAXREDIRS, (long)MOST_REDIRECTS);
    SET(CONNECTTIMEOUT, request->connect_seconds);
    SET(LOW_SPEED_LIMIT, 1L), SET(LOW_SPEED_TIME, request->stall_seconds);
    SET(WRITEFUNCTION, take_body), SET(WRITEDATA, self);
    SET(HEADERFUNCTION, take_header), SET(HEADERDATA, self->answer);
    if (request->method && !strcmp(request->method, "HEAD"))
        SET(NOBODY, 1L);
    if (request->authorities)
        SET(CAINFO, request->authorities);
    if (request->bearer)
        SET(HTTPAUTH, CURLAUTH_BEARER), SET(XOAUTH2_BEARER, request->bearer);
    if (request->signing)
        SET(AWS_SIGV4, request->signing), SET(USERNAME, request->user), SET(PASSWORD, request->password);
    else
        SET(ACCEPT_ENCODING, "");
    if (request->upload_bytes) {
        SET(UPLOAD, 1L), SET(INFILESIZE_LARGE, (curl_off_t)*request->upload_bytes);
        SET(READFUNCTION, give_body), SET(READDATA, self), SET(SEEKFUNCTION, seek_body), SET(SEEKDATA, self);
    }
}

bool wb_web_ask(const wb_web_request *request, wb_web_answer *answer, wb_error *error) {
    *answer = (wb_web_answer){0};
    wb_append(&answer->body, "", 0);
    transfer self = {.request = request, .answer = answer, .handle = take_handle(), .error = error};
    struct curl_slist *headers = NULL;
    for (const char *const *header = request->headers; header && *header; header++)
        headers = wb_must(curl_slist_append(headers, *header));
    configure(&self, headers);
    CURLcode code = curl_easy_perform(self.handle);
    curl_easy_getinfo(self.handle, CURLINFO_RESPONSE_CODE, &answer->status);
    give_back(self.handle);
    curl_slist_free_all(headers);
    return !self.failed && (!code || wb_fail_as(error, WB_ERROR_AWAY, "%s", curl_easy_strerror(code)));
}
