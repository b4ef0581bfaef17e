#include "http/dispatch.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "host/system/process.h"
#include "http/metrics.h"
#include "http/routes.h"
#include "http/upload.h"

/* A body of JSON holds a recipe and a little more. A refusal waits for a modest body to arrive, because
 * many clients read no response until they have sent it all. */
enum { MOST_BODY_BYTES = (4 << 20) + (1 << 12), MOST_DRAINED_BYTES = 64 << 20 };

typedef struct {
    wb_exchange exchange;
    const wb_endpoint *endpoint;
    double began;
    size_t drained;
    bool answered;
    char request_line[200];
} request;

static void add_policy(const request *self) {
    const wb_exchange *exchange = &self->exchange;
    if (!MHD_get_response_header(exchange->response, "Cache-Control"))
        wb_add_header(exchange, "Cache-Control", "private, no-cache");
    wb_add_header(exchange, "X-Content-Type-Options", "nosniff");
    if (self->endpoint->access <= WB_ACCESS_REVISION && exchange->status != MHD_HTTP_FORBIDDEN) {
        wb_add_header(exchange, "Access-Control-Allow-Origin", "*");
        wb_add_header(exchange, "Access-Control-Expose-Headers",
                      "ETag, Link, Content-Location, Content-Range");
    }
    if (!strcmp(exchange->path, "/"))
        wb_add_header(exchange, "Content-Security-Policy",
                      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                      "img-src 'self' blob:; media-src blob:; base-uri 'none'; form-action 'none'; "
                      "frame-ancestors 'none'");
}

static enum MHD_Result answer(wb_front *front, request *self) {
    wb_upload_end(&self->exchange);
    add_policy(self);
    self->answered = true;
    wb_watch_phase(&front->watchdog, self->exchange.connection, WB_ANSWERING);
    return MHD_queue_response(self->exchange.connection, self->exchange.status, self->exchange.response);
}

static bool refuse_size(wb_exchange *exchange) {
    return wb_fail_as(&exchange->error, WB_ERROR_LIMIT,
                      "the body is larger than the limit of 4 MiB for a recipe, script or MIDI file");
}

static enum MHD_Result begin(wb_front *front, request *self) {
    wb_exchange *exchange = &self->exchange;
    const char *header = wb_header(exchange, "Content-Length");
    double length = header ? strtod(header, NULL) : 0;
    self->endpoint = wb_find_endpoint(exchange);
    if (self->endpoint->handle && wb_admit(exchange, self->endpoint->access) &&
        !(self->endpoint->body == WB_BODY_AUDIO ? wb_upload_begin(exchange)
                                                : length <= MOST_BODY_BYTES || refuse_size(exchange)))
        wb_respond_error(exchange), wb_upload_end(exchange);
    if (exchange->response && (length > MOST_DRAINED_BYTES || wb_header(exchange, "Expect")))
        return answer(front, self);
    wb_watch_phase(&front->watchdog, exchange->connection, WB_AWAITING_BODY);
    return MHD_YES;
}

/* libmicrohttpd cannot queue a response in mid-upload, so an endless body gets its refusal by hand. */
static enum MHD_Result cut_off(request *self) {
    const wb_exchange *exchange = &self->exchange;
    const char *reason = MHD_get_reason_phrase_for(exchange->status);
    json_t *problem = wb_json_pack(
        "{ss ss si so}", "type", "about:blank", "title", reason, "status", (int)exchange->status, "detail",
        wb_json_clean_string(exchange->error.kind == WB_ERROR_LIMIT ? exchange->error.message : reason));
    wb_buffer body = {0};
    wb_json_write(problem, &body);
    dprintf(MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: "
            "application/problem+json\r\nContent-Length: %zu\r\n\r\n%s",
            exchange->status, reason, body.count, body.items);
    free(body.items);
    json_decref(problem);
    self->answered = true;
    return MHD_NO;
}

static enum MHD_Result take_body(request *self, const char *bytes, size_t count) {
    wb_exchange *exchange = &self->exchange;
    if (exchange->response)
        return (self->drained += count) > MOST_DRAINED_BYTES ? cut_off(self) : MHD_YES;
    if (!exchange->upload)
        wb_append(&exchange->body, bytes, count);
    if (exchange->upload ? !wb_upload_add(exchange, bytes, count)
                         : exchange->body.count > MOST_BODY_BYTES && !refuse_size(exchange))
        wb_respond_error(exchange), wb_upload_end(exchange);
    return MHD_YES;
}

static bool handle(request *self) {
    wb_exchange *exchange = &self->exchange;
    if (!strcmp(exchange->method, "OPTIONS")) {
        wb_respond(exchange, MHD_HTTP_NO_CONTENT, NULL, "", 0);
        wb_add_header(exchange, "Access-Control-Allow-Methods", "GET, HEAD");
        wb_add_header(exchange, "Access-Control-Allow-Headers",
                      "If-None-Match, If-Range, Range, Authorization");
        wb_add_header(exchange, "Access-Control-Max-Age", "86400");
        return true;
    }
    if (self->endpoint->body != WB_BODY_NONE)
        wb_append(&exchange->body, "", 0);
    if (self->endpoint->body == WB_BODY_JSON) {
        exchange->json = wb_json_parse(exchange->body.items, exchange->body.count, &exchange->error);
        if (exchange->json && !json_is_object(exchange->json))
            wb_error_set(&exchange->error, WB_ERROR_USAGE, "the body must be a JSON object");
        if (!json_is_object(exchange->json))
            return exchange->error.kind = WB_ERROR_USAGE, false;
    }
    return self->endpoint->handle(exchange);
}

enum MHD_Result wb_dispatch(void *front, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *bytes, size_t *count,
                            void **state) {
    (void)version;
    wb_front *owner = front;
    request *self = *state;
    if (!self) {
        *state = self = WB_NEW(request, 1);
        self->exchange = (wb_exchange){
            .service = &owner->service, .connection = connection, .method = method, .path = path};
        self->began = wb_now();
        snprintf(self->request_line, sizeof self->request_line, "%.16s %s", method, path);
        owner->service.requests++;
        return begin(owner, self);
    }
    if (*count) {
        size_t size = *count;
        *count = 0;
        wb_watch_bytes(&owner->watchdog, connection, size);
        return take_body(self, bytes, size);
    }
    wb_watch_phase(&owner->watchdog, connection, WB_ANSWERING);
    if (!self->exchange.response && !handle(self))
        wb_respond_error(&self->exchange);
    return answer(owner, self);
}

static void log_request(const request *self, unsigned status, double seconds) {
    const wb_exchange *exchange = &self->exchange;
    const struct sockaddr *peer =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    char address[INET6_ADDRSTRLEN] = "-";
    inet_ntop(peer->sa_family,
              peer->sa_family == AF_INET ? (const void *)&((const struct sockaddr_in *)peer)->sin_addr
                                         : &((const struct sockaddr_in6 *)peer)->sin6_addr,
              address, sizeof address);
    wb_log("%s %s %03u %zuB %dms %s", address, *exchange->user ? exchange->user : "-", status,
           exchange->response_bytes, (int)(seconds * 1e3), self->request_line);
}

void wb_complete(void *front, struct MHD_Connection *connection, void **state,
                 enum MHD_RequestTerminationCode code) {
    (void)code;
    wb_front *owner = front;
    request *self = *state;
    if (!self)
        return;
    wb_exchange *exchange = &self->exchange;
    double seconds = wb_now() - self->began;
    unsigned status = self->answered ? exchange->status : 0;
    wb_count_request((size_t)(self->endpoint - wb_endpoints), self->endpoint->method, self->endpoint->pattern,
                     status, seconds);
    log_request(self, status, seconds);
    wb_upload_end(exchange);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    json_decref(exchange->json);
    free(exchange->body.items);
    free(self);
    *state = NULL;
    wb_watch_phase(&owner->watchdog, connection, WB_AWAITING_HEADERS);
    owner->service.requests--;
}
