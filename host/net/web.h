/* HTTP requests, through libcurl. Any thread may make one, and connections are kept for the next. */
#ifndef WB_HOST_NET_WEB_H
#define WB_HOST_NET_WEB_H

#include <stdatomic.h>

#include "base/text.h"

/* Any text but the URL may be NULL. */
typedef struct {
    const char *method; /* NULL is GET */
    const char *url;
    const char *const *headers; /* ends with NULL */
    const char *bearer;         /* a token */
    const char *authorities;    /* a file of the certificate authorities to trust */

    /* For AWS signatures, as libcurl takes them. */
    const char *signing;
    const char *user;
    const char *password;

    int upload; /* the descriptor of the file to send, if `upload_bytes` is set */
    const long long *upload_bytes;
    int download;      /* if above 0, the descriptor that takes a 200's body in place of the answer */
    size_t most_bytes; /* of a 200's body */
    long connect_seconds;
    long stall_seconds; /* it gives up after this long with no bytes moving */
    bool follow_redirects;
    const atomic_bool *is_cancelled; /* another thread sets it to stop the request; may be NULL */
} wb_web_request;

enum { WB_WEB_OK = 200, WB_WEB_UNAUTHORIZED = 401 };

typedef struct {
    long status;
    wb_buffer body;
    char link[256];   /* the target of the first Link header */
    char region[32];  /* of the bucket, if S3 names it */
    bool was_refused; /* nothing listens at that address */
} wb_web_response;

/* Fails as WB_ERROR_AWAY if no whole answer came. The caller clears the body either way. */
bool wb_web_send(const wb_web_request *request, wb_web_response *answer, wb_error *error);

/* Fails unless this libcurl signs a request with the hash of its body that it is given, as S3 needs. */
bool wb_web_check_signing(wb_error *error);

#endif
