#include "http/dispatch.h"

#include <arpa/inet.h>
#include <stdio.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "host/net/loopback.h"
#include "host/system/process.h"
#include "http/conditions.h"
#include "http/metrics.h"
#include "http/respond.h"
#include "http/routes.h"
#include "http/upload.h"

enum {
    /* A body of JSON holds a recipe and a little more. */
    MOST_BODY_BYTES = (4 << 20) + (1 << 12),
    /* A refusal waits for a body of up to this size, because many clients read no response until they have
     * sent it all. */
    MOST_DISCARDED_BYTES = 64 << 20,
    LOGGED_REQUEST_SIZE = 200,
};

#define PREFLIGHT_CACHE_SECONDS "86400"

typedef struct {
    wb_exchange exchange;
    const wb_endpoint *endpoint;
    double began;
    size_t discarded_bytes;
    bool answered;
    char method_and_path[LOGGED_REQUEST_SIZE];
} open_request;

static void add_policy_headers(const open_request *request) {
    const wb_exchange *exchange = &request->exchange;
    if (!MHD_get_response_header(exchange->response, "Cache-Control"))
        wb_add_header(exchange, "Cache-Control", "private, no-cache");
    wb_add_header(exchange, "X-Content-Type-Options", "nosniff");
    bool is_for_games = request->endpoint->access <= WB_ACCESS_REVISION;
    if (is_for_games && exchange->status != MHD_HTTP_FORBIDDEN) {
        wb_add_header(exchange, "Access-Control-Allow-Origin", "*");
        wb_add_header(exchange, "Access-Control-Expose-Headers",
                      "ETag, Link, Content-Location, Content-Range, Retry-After");
    }
    if (strcmp(exchange->path, "/") == 0)
        wb_add_header(exchange, "Content-Security-Policy", WB_PAGE_POLICY);
}

static enum MHD_Result send_response(wb_dispatcher *dispatcher, open_request *request) {
    wb_exchange *exchange = &request->exchange;
    wb_upload_end(exchange);
    add_policy_headers(request);
    if (wb_room_left(&dispatcher->watchdog) != WB_ROOM_FOR_ALL)
        wb_add_header(exchange, "Connection", "close");
    request->answered = true;
    wb_watch_phase(&dispatcher->watchdog, exchange->connection, WB_SENDING);
    return MHD_queue_response(exchange->connection, exchange->status, exchange->response);
}

static bool check_body_size(wb_exchange *exchange, double bytes) {
    if (bytes <= MOST_BODY_BYTES)
        return true;
    return wb_fail_as(&exchange->error, WB_ERROR_LIMIT,
                      "the body is larger than the limit of 4 MiB for a recipe, script or MIDI file");
}

/* The rest of the body will be discarded. */
static void refuse_body(wb_exchange *exchange) {
    wb_respond_error(exchange);
    wb_upload_end(exchange);
}

static bool prepare_for_body(open_request *request, double declared_bytes) {
    if (request->endpoint->body == WB_BODY_AUDIO)
        return wb_upload_begin(&request->exchange);
    return check_body_size(&request->exchange, declared_bytes);
}

static bool check_room(const wb_dispatcher *dispatcher, open_request *request) {
    if (wb_endpoint_has_room(request->endpoint, wb_room_left(&dispatcher->watchdog)))
        return true;
    wb_respond_problem(&request->exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                       "the server has too many connections; try again");
    return false;
}

static enum MHD_Result take_headers(wb_dispatcher *dispatcher, open_request *request) {
    wb_exchange *exchange = &request->exchange;
    const char *content_length = wb_header(exchange, "Content-Length");
    double declared_bytes = content_length ? strtod(content_length, NULL) : 0;
    request->endpoint = wb_find_endpoint(exchange);
    bool is_admitted = request->endpoint->handle && check_room(dispatcher, request) &&
                       wb_admit(exchange, request->endpoint->access);
    if (is_admitted && !prepare_for_body(request, declared_bytes))
        refuse_body(exchange);
    bool can_skip_body = declared_bytes > MOST_DISCARDED_BYTES || wb_header(exchange, "Expect");
    if (exchange->response && can_skip_body)
        return send_response(dispatcher, request);
    wb_watch_phase(&dispatcher->watchdog, exchange->connection, WB_AWAITING_BODY);
    return MHD_YES;
}

/* libmicrohttpd cannot queue a response in mid-upload, so an endless body gets its refusal by hand. */
static void write_refusal_to_socket(const wb_exchange *exchange) {
    const char *reason = MHD_get_reason_phrase_for(exchange->status);
    const char *detail = exchange->error.kind == WB_ERROR_LIMIT ? exchange->error.message : reason;
    json_t *problem = wb_problem_json(exchange->status, detail);
    wb_buffer body = {0};
    wb_json_write(problem, &body);
    dprintf(exchange->requester.socket,
            "HTTP/1.1 %u %s\r\n"
            "Connection: close\r\n"
            "Content-Type: application/problem+json\r\n"
            "Content-Length: %zu\r\n\r\n%s",
            exchange->status, reason, body.count, body.items);
    free(body.items);
    json_decref(problem);
}

static enum MHD_Result discard_body(open_request *request, size_t count) {
    request->discarded_bytes += count;
    if (request->discarded_bytes <= MOST_DISCARDED_BYTES)
        return MHD_YES;
    write_refusal_to_socket(&request->exchange);
    request->answered = true;
    return MHD_NO;
}

static bool keep_body(wb_exchange *exchange, const char *bytes, size_t count) {
    if (exchange->upload)
        return wb_upload_add(exchange, bytes, count);
    wb_append(&exchange->body, bytes, count);
    return check_body_size(exchange, (double)exchange->body.count);
}

static enum MHD_Result take_body(open_request *request, const char *bytes, size_t count) {
    wb_exchange *exchange = &request->exchange;
    if (exchange->response)
        return discard_body(request, count);
    if (!keep_body(exchange, bytes, count))
        refuse_body(exchange);
    return MHD_YES;
}

static bool respond_to_preflight(wb_exchange *exchange) {
    wb_respond_no_content(exchange);
    wb_add_header(exchange, "Access-Control-Allow-Methods", "GET, HEAD");
    wb_add_header(exchange, "Access-Control-Allow-Headers",
                  "If-Match, If-None-Match, If-Range, Range, Authorization");
    wb_add_header(exchange, "Access-Control-Allow-Private-Network", "true");
    wb_add_header(exchange, "Access-Control-Max-Age", PREFLIGHT_CACHE_SECONDS);
    return true;
}

static bool parse_json_body(wb_exchange *exchange) {
    exchange->json = wb_json_parse(exchange->body.items, exchange->body.count, &exchange->error);
    if (!exchange->json) {
        exchange->error.kind = WB_ERROR_USAGE;
        return false;
    }
    if (!json_is_object(exchange->json))
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "the body must be a JSON object");
    return true;
}

static bool resolve_alias(wb_exchange *exchange) {
    wb_store *store = exchange->service->store;
    return wb_store_resolve_alias(store, exchange->path_values[0], WB_NAME_SIZE, &exchange->error) ||
           exchange->error.kind == WB_ERROR_NOT_FOUND;
}

/* A GET changes nothing, so its If-Match can be held against the answer that it would get. */
static bool check_answer_matches(wb_exchange *exchange) {
    bool is_refusal = exchange->status >= MHD_HTTP_BAD_REQUEST;
    if (is_refusal || !wb_header(exchange, "If-Match"))
        return true;
    const char *quoted = MHD_get_response_header(exchange->response, "ETag");
    char *tag = quoted ? wb_format("%.*s", (int)strlen(quoted) - 2, quoted + 1) : NULL;
    bool matches = wb_check_if_match(exchange, tag);
    free(tag);
    return matches;
}

static bool run_handler(open_request *request) {
    wb_exchange *exchange = &request->exchange;
    if (strcmp(exchange->method, "OPTIONS") == 0)
        return respond_to_preflight(exchange);
    if (request->endpoint->body != WB_BODY_NONE)
        wb_append(&exchange->body, "", 0); /* so that an empty body is not NULL */
    if (request->endpoint->body == WB_BODY_JSON && !parse_json_body(exchange))
        return false;
    if (wb_endpoint_needs_alias_resolved(request->endpoint) && !resolve_alias(exchange))
        return false;
    while (!request->endpoint->handle(exchange)) {
        bool needs_room = exchange->error.kind == WB_ERROR_FULL && wb_endpoint_frees_space(request->endpoint);
        if (!needs_room || !wb_store_release_reserve(exchange->service->store))
            return false;
    }
    return strcmp(request->endpoint->method, "GET") != 0 || check_answer_matches(exchange);
}

enum MHD_Result wb_dispatch(void *context, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *bytes, size_t *count,
                            void **state) {
    wb_dispatcher *dispatcher = context;
    open_request *request = *state;
    if (!request) {
        request = WB_NEW(open_request, 1);
        *state = request;
        request->exchange = (wb_exchange){
            .service = &dispatcher->service, .connection = connection, .method = method, .path = path};
        request->exchange.requester = (wb_requester){
            .socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            .takes_interim_responses = strcmp(version, MHD_HTTP_VERSION_1_0) != 0};
        request->began = wb_now();
        snprintf(request->method_and_path, sizeof request->method_and_path, "%.16s %s", method, path);
        dispatcher->service.open_requests++;
        return take_headers(dispatcher, request);
    }
    if (*count > 0) {
        size_t received = *count;
        *count = 0; /* which tells libmicrohttpd that all were taken */
        wb_watch_bytes(&dispatcher->watchdog, connection, received);
        return take_body(request, bytes, received);
    }
    wb_watch_phase(&dispatcher->watchdog, connection, WB_WORKING);
    if (!request->exchange.response && !run_handler(request))
        wb_respond_error(&request->exchange);
    return send_response(dispatcher, request);
}

static void log_request(const open_request *request, unsigned status, double seconds) {
    const wb_exchange *exchange = &request->exchange;
    const struct sockaddr *peer =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    char address[INET6_ADDRSTRLEN] = "-";
    if (peer->sa_family == AF_INET)
        inet_ntop(AF_INET, &((const struct sockaddr_in *)peer)->sin_addr, address, sizeof address);
    else
        inet_ntop(peer->sa_family, &((const struct sockaddr_in6 *)peer)->sin6_addr, address, sizeof address);
    const char *user = *exchange->user ? exchange->user : "-";
    int milliseconds = (int)(seconds * 1e3);
    wb_log("%s %s %03u %zuB %dms %s", address, user, status, exchange->response_bytes, milliseconds,
           request->method_and_path);
}

static void free_request(open_request *request) {
    wb_exchange *exchange = &request->exchange;
    wb_upload_end(exchange);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    json_decref(exchange->json);
    free(exchange->body.items);
    free(request);
}

void wb_complete(void *context, struct MHD_Connection *connection, void **state,
                 enum MHD_RequestTerminationCode code) {
    (void)code;
    wb_dispatcher *dispatcher = context;
    open_request *request = *state;
    if (!request)
        return;
    const wb_endpoint *endpoint = request->endpoint;
    double seconds = wb_now() - request->began;
    bool client_left = request->exchange.error.kind == WB_ERROR_CANCELLED;
    unsigned status = request->answered && !client_left ? request->exchange.status : 0;
    wb_count_request((size_t)(endpoint - wb_endpoints), endpoint->method, endpoint->pattern, status, seconds);
    log_request(request, status, seconds);
    free_request(request);
    *state = NULL;
    wb_watch_phase(&dispatcher->watchdog, connection, WB_AWAITING_HEADERS);
    dispatcher->service.open_requests--;
}
