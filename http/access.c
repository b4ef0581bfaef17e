#include "http/access.h"

#include <nettle/memops.h>
#include <stdio.h>

#include "base/json_write.h"
#include "host/net/loopback.h"
#include "http/respond.h"

/* What is public is for any page, so long as it asks for this machine. */
static bool is_foreign(const wb_exchange *exchange, wb_access access) {
    wb_origin_headers headers = {
        .host = wb_header(exchange, "Host"),
        .origin = wb_header(exchange, "Origin"),
        .fetch_site = wb_header(exchange, "Sec-Fetch-Site"),
    };
    if (wb_is_for_foreign_host(&headers))
        return true;
    return access >= WB_ACCESS_READ && wb_is_from_foreign_page(&headers);
}

bool wb_asks_for_tokens(const wb_service *service, bool *asks, wb_error *error) {
    if (service->options.token || !service->on_loopback) {
        *asks = true;
        return true;
    }
    return wb_store_has_tokens(service->store, asks, error);
}

/* It takes the same time however much of the secret is right. */
static bool is_same_secret(const char *given, const char *known) {
    char given_hash[WB_HASH_SIZE];
    char known_hash[WB_HASH_SIZE];
    wb_hash_bytes(given, strlen(given), given_hash);
    wb_hash_bytes(known, strlen(known), known_hash);
    return memeql_sec(given_hash, known_hash, WB_HASH_SIZE);
}

/* The record of the request's token. Fails as not found if it has none that is valid. */
static json_t *find_token(wb_exchange *exchange) {
    const wb_service *service = exchange->service;
    const char *secret = wb_header_after(exchange, "Authorization", "Bearer ");
    if (!secret) {
        wb_error_set(&exchange->error, WB_ERROR_NOT_FOUND,
                     "this needs a token, as \"Authorization: Bearer TOKEN\"");
        return NULL;
    }
    secret += strspn(secret, " ");
    if (service->options.token && is_same_secret(secret, service->options.token))
        return wb_json_pack("{ss}", "name", "WARPBEAT_TOKEN");
    return wb_store_find_token(service->store, secret, &exchange->error);
}

static bool admit_by_origin(wb_exchange *exchange, wb_access access) {
    exchange->authorized = !is_foreign(exchange, WB_ACCESS_READ);
    if (!is_foreign(exchange, access))
        return true;
    wb_respond_problem(exchange, MHD_HTTP_FORBIDDEN,
                       "with no token set, this server answers only its own machine; "
                       "create one with \"warpbeat token create\"");
    return false;
}

static bool admit_by_token(wb_exchange *exchange, wb_access access) {
    json_t *token = find_token(exchange);
    if (!token && exchange->error.kind != WB_ERROR_NOT_FOUND) {
        wb_respond_error(exchange);
        return false;
    }
    if (!token && access == WB_ACCESS_REVISION)
        return true;
    if (!token) {
        wb_respond_problem(exchange, MHD_HTTP_UNAUTHORIZED, exchange->error.message);
        return false;
    }
    exchange->authorized = true;
    snprintf(exchange->user, sizeof exchange->user, "%s", json_string_value(json_object_get(token, "name")));
    exchange->read_only = json_is_true(json_object_get(token, "read_only"));
    json_decref(token);
    if (access == WB_ACCESS_WRITE && exchange->read_only) {
        wb_respond_problem(exchange, MHD_HTTP_FORBIDDEN, "this token is read-only");
        return false;
    }
    return true;
}

bool wb_admit(wb_exchange *exchange, wb_access access) {
    if (access == WB_ACCESS_ANYONE && !is_foreign(exchange, access))
        return true;
    bool asks_for_tokens;
    if (!wb_asks_for_tokens(exchange->service, &asks_for_tokens, &exchange->error)) {
        wb_respond_error(exchange);
        return false;
    }
    if (!asks_for_tokens)
        return admit_by_origin(exchange, access);
    if (access == WB_ACCESS_ANYONE)
        return true;
    return admit_by_token(exchange, access);
}
