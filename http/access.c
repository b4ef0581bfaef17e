#include "http/access.h"

#include <nettle/memops.h>
#include <stdio.h>
#include <string.h>

static bool is_loopback_host(const char *host) {
    static const char *const names[] = {"localhost", "127.0.0.1", "[::1]"};
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (!strncasecmp(host, names[i], length) &&
            (!host[length] ||
             (host[length] == ':' && !host[length + 1 + strspn(host + length + 1, "0123456789")])))
            return true;
    }
    return false;
}

/* With no token, a web page must not be able to drive the server, by a form or by rebinding its own name.
 * A game under development on another local port may still fetch what is public. */
static bool is_foreign(const wb_exchange *exchange, wb_access access) {
    const char *host = wb_header(exchange, "Host"), *origin = wb_header(exchange, "Origin"),
               *site = wb_header(exchange, "Sec-Fetch-Site");
    if (host && !is_loopback_host(host))
        return true;
    if (!origin)
        return access >= WB_ACCESS_READ && site && strcmp(site, "same-origin") != 0 &&
               strcmp(site, "none") != 0;
    if (strncmp(origin, "http://", 7) != 0 || !is_loopback_host(origin + 7))
        return true;
    return access >= WB_ACCESS_READ && (!host || strcasecmp(origin + 7, host) != 0);
}

bool wb_asks_for_tokens(const wb_service *service, bool *asks, wb_error *error) {
    return (*asks = service->options.token || !service->on_loopback) ||
           wb_store_has_tokens(service->store, asks, error);
}

static bool is_same_secret(const char *a, const char *b) {
    char hashes[2][WB_HASH_SIZE];
    wb_hash_bytes(a, strlen(a), hashes[0]);
    wb_hash_bytes(b, strlen(b), hashes[1]);
    return memeql_sec(hashes[0], hashes[1], WB_HASH_SIZE);
}

static json_t *identify(wb_exchange *exchange) {
    const wb_service *service = exchange->service;
    const char *header = wb_header(exchange, "Authorization");
    if (!header || strncasecmp(header, "Bearer ", 7) != 0) {
        wb_error_set(&exchange->error, WB_ERROR_NOT_FOUND,
                     "this needs a token, as \"Authorization: Bearer TOKEN\"");
        return NULL;
    }
    const char *secret = header + 7 + strspn(header + 7, " ");
    if (service->options.token && is_same_secret(secret, service->options.token))
        return wb_must(json_pack("{ss}", "name", "WARPBEAT_TOKEN"));
    return wb_store_find_token(service->store, secret, &exchange->error);
}

bool wb_admit(wb_exchange *exchange, wb_access access) {
    bool foreign = is_foreign(exchange, access);
    if (access == WB_ACCESS_ANYONE && !foreign)
        return true;
    bool asks;
    if (!wb_asks_for_tokens(exchange->service, &asks, &exchange->error))
        return !wb_respond_error(exchange);
    if (!asks) {
        exchange->authorized = !is_foreign(exchange, WB_ACCESS_READ);
        return !foreign || !wb_respond_problem(exchange, MHD_HTTP_FORBIDDEN,
                                               "with no token set, this server answers only its own machine; "
                                               "create one with \"warpbeat token create\"");
    }
    if (access == WB_ACCESS_ANYONE)
        return true;
    json_t *token = identify(exchange);
    bool read_only = json_is_true(json_object_get(token, "read_only"));
    if ((exchange->authorized = token != NULL))
        snprintf(exchange->user, sizeof exchange->user, "%s",
                 json_string_value(json_object_get(token, "name")));
    json_decref(token);
    if (!exchange->authorized && exchange->error.kind != WB_ERROR_NOT_FOUND)
        return !wb_respond_error(exchange);
    if (!exchange->authorized && access != WB_ACCESS_REVISION)
        return !wb_respond_problem(exchange, MHD_HTTP_UNAUTHORIZED, exchange->error.message);
    return access != WB_ACCESS_WRITE || !read_only ||
           !wb_respond_problem(exchange, MHD_HTTP_FORBIDDEN, "this token is read-only");
}
