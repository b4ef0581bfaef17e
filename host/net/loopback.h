/* What a server with no token needs, so that it answers only its own machine and its own page. Otherwise any
 * web page could drive it, by a form or by rebinding its own name to this machine. */
#ifndef WB_HOST_NET_LOOPBACK_H
#define WB_HOST_NET_LOOPBACK_H

#include <stdbool.h>

/* The Content-Security-Policy of our pages. */
#define WB_PAGE_POLICY \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " \
    "media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

/* A request's Host, Origin and Sec-Fetch-Site headers. Each is NULL if it was not sent. */
typedef struct {
    const char *host;
    const char *origin;
    const char *fetch_site;
} wb_origin_headers;

/* Whether it was addressed to a name that is not this machine's. */
bool wb_is_for_foreign_host(const wb_origin_headers *headers);
/* Whether a browser sent it for a page that this server did not serve. */
bool wb_is_from_foreign_page(const wb_origin_headers *headers);

#endif
