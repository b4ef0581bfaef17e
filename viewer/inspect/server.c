#include "viewer/inspect/server.h"

#include <microhttpd.h>
#include <netinet/in.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "host/net/assets.h"
#include "host/net/loopback.h"
#include "host/net/server_socket.h"
#include "host/system/errors.h"
#include "viewer/inspect/pictures.h"

#define PAGE_PATH "/viewer/inspect/page/index.html"

enum {
    MOST_BODY_BYTES = 1 << 16, /* far more than any formula */
    MOST_CONNECTIONS = 64,     /* each has a thread, and a browser opens up to six */
    IDLE_SECONDS = 30,         /* as the service's default */
};

static const struct {
    const char *method;
    const char *path;
    wb_call_kind kind;
} routes[] = {
    {"GET", "/state", WB_CALL_STATE}, {"POST", "/buffers", WB_CALL_BUFFERS},
    {"POST", "/set", WB_CALL_SET},    {"POST", "/reset", WB_CALL_RESET},
    {"POST", "/save", WB_CALL_SAVE},  {"POST", "/download", WB_CALL_DOWNLOAD},
};

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               wb_bytes body) {
    struct MHD_Response *response =
        wb_must(MHD_create_response_from_buffer(body.count, (void *)body.items, MHD_RESPMEM_MUST_COPY));
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Content-Security-Policy", WB_PAGE_POLICY);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

/* Takes the JSON. */
static enum MHD_Result respond_json(struct MHD_Connection *connection, unsigned status, json_t *json) {
    wb_buffer text = {0};
    wb_json_write_line(json, &text);
    const char *type = status == MHD_HTTP_OK ? "application/json" : "application/problem+json";
    enum MHD_Result result = respond(connection, status, type, (wb_bytes){text.items, text.count});
    WB_CLEAR(&text);
    json_decref(json);
    return result;
}

static enum MHD_Result respond_problem(struct MHD_Connection *connection, unsigned status,
                                       const char *detail) {
    json_t *problem = wb_json_pack("{si so}", "status", (int)status, "detail", wb_json_clean_string(detail));
    return respond_json(connection, status, problem);
}

static unsigned status_of(const wb_error *error) {
    if (error->kind == WB_ERROR_STALE || error->kind == WB_ERROR_CONFLICT)
        return MHD_HTTP_CONFLICT;
    if (error->kind == WB_ERROR_CANCELLED)
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    if (error->kind == WB_ERROR_SYSTEM || error->kind == WB_ERROR_FULL)
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    return 422; /* libmicrohttpd's name for it differs between versions */
}

static enum MHD_Result respond_to_call(struct MHD_Connection *connection, wb_call_queue *queue,
                                       wb_call_kind kind, const wb_buffer *body) {
    if (body->count > MOST_BODY_BYTES)
        return respond_problem(connection, MHD_HTTP_BAD_REQUEST,
                               "the request is larger than the limit of 64 KiB");
    wb_call call = {.kind = kind};
    call.body = body->count ? wb_json_parse(body->items, body->count, &call.error) : wb_must(json_object());
    if (!call.body)
        return respond_problem(connection, MHD_HTTP_BAD_REQUEST, call.error.message);

    wb_make_call(queue, &call);
    if (!call.failed && kind == WB_CALL_BUFFERS)
        call.answer = wb_pictures_json(&call.captures, &call.error);
    wb_captures_free(&call.captures);
    json_decref(call.body);
    if (!call.answer)
        return respond_problem(connection, status_of(&call.error), call.error.message);
    return respond_json(connection, MHD_HTTP_OK, call.answer);
}

/* Another site may link to the page, whose files hold nothing of the user's. It can ask for no more. */
static enum MHD_Result route(struct MHD_Connection *connection, wb_call_queue *queue, const char *method,
                             const char *path, const wb_buffer *body) {
    wb_origin_headers headers = {
        .host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
        .origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"),
        .fetch_site = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Sec-Fetch-Site"),
    };
    bool is_read = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    const wb_asset *asset = is_read ? wb_find_asset(path, PAGE_PATH) : NULL;
    if (wb_is_for_foreign_host(&headers) || (!asset && wb_is_from_foreign_page(&headers)))
        return respond_problem(connection, MHD_HTTP_FORBIDDEN,
                               "the inspector answers only its own page, on its own machine");
    if (asset) {
        wb_bytes bytes = {asset->bytes, (size_t)(asset->end - asset->bytes)};
        return respond(connection, MHD_HTTP_OK, wb_asset_type(asset), bytes);
    }
    for (size_t i = 0; i < WB_COUNT(routes); i++)
        if (strcmp(path, routes[i].path) == 0 && strcmp(method, routes[i].method) == 0)
            return respond_to_call(connection, queue, routes[i].kind, body);
    return respond_problem(connection, MHD_HTTP_NOT_FOUND, "there is no such route");
}

/* It is called once for the headers, once for each piece of the body, and once more at the end. A body that
 * is too large is still drained, or the client would see a broken pipe and not the reason. */
static enum MHD_Result handle(void *queue, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece, size_t *piece_size,
                              void **request_state) {
    (void)version;
    wb_buffer *body = *request_state;
    if (!body) {
        *request_state = WB_NEW(wb_buffer, 1);
        return MHD_YES;
    }
    if (*piece_size == 0)
        return route(connection, queue, method, path, body);
    if (body->count <= MOST_BODY_BYTES)
        wb_append(body, piece, *piece_size);
    *piece_size = 0;
    return MHD_YES;
}

static void complete(void *context, struct MHD_Connection *connection, void **request_state,
                     enum MHD_RequestTerminationCode reason) {
    (void)context;
    (void)connection;
    (void)reason;
    wb_buffer *body = *request_state;
    if (body)
        WB_CLEAR(body);
    free(body);
}

struct MHD_Daemon *wb_inspector_server_start(wb_call_queue *queue, int *port, wb_error *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)*port),
        .sin_addr = {htonl(INADDR_LOOPBACK)},
    };
    int listening_socket = wb_open_server_socket((struct sockaddr *)&address, sizeof address);
    if (listening_socket < 0) {
        wb_error_set_system(error, "the inspector cannot listen on port %d (--inspect 0 takes a free one)",
                            *port);
        return NULL;
    }
    *port = ntohs(address.sin_port);
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    /* clang-format off */
    struct MHD_Daemon *server = MHD_start_daemon(flags, 0, NULL, NULL, handle, queue,
                                                 MHD_OPTION_LISTEN_SOCKET, listening_socket,
                                                 MHD_OPTION_NOTIFY_COMPLETED, complete, NULL,
                                                 MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                                 MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                                                 MHD_OPTION_END);
    /* clang-format on */
    if (!server)
        wb_error_set_system(error, "cannot start the inspector's server");
    return server;
}

void wb_inspector_server_stop(struct MHD_Daemon *server) {
    MHD_stop_daemon(server);
}
