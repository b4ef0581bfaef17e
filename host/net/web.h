/* HTTP requests, through libcurl. Any thread may make one, and connections are kept for the next. */
#ifndef WB_HOST_NET_WEB_H
#define WB_HOST_NET_WEB_H

#include "base/text.h"

typedef struct {
    const char *method, *url;              /* NULL is GET */
    const char *const *headers;            /* ends with NULL; may be NULL */
    const char *bearer;                    /* a token, or NULL */
    const char *signing, *user, *password; /* for AWS signatures, as libcurl takes them; or NULL */
    const char *authorities;               /* a file of certificates to trust, or NULL */
    int upload;                            /* the file to send, if `upload_bytes` is set */
    const long long *upload_bytes;
    int download; /* where a 200's body goes, if it is above 0; else into the answer */
    size_t most_bytes;
    long connect_seconds, stall_seconds;
    bool follow_redirects;
} wb_web_request;

typedef struct {
    long status;
    wb_buffer body;
    char link[256]; /* the target of the first Link header */
} wb_web_answer;

/* Fails as away if no whole answer came. The caller clears the body either way. */
bool wb_web_ask(const wb_web_request *request, wb_web_answer *answer, wb_error *error);

#endif
