/* A client that has closed its connection looks like one that has only said that it will send no more, and
 * that one still wants its answer. So it is sent an interim response, which the second skips and the first
 * answers with a reset. */
#include "http/jobs/requester.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#define INTERIM_RESPONSE "HTTP/1.1 100 Continue\r\n\r\n"

bool wb_requester_waits(wb_requester *requester, wb_error *error) {
    if (!requester)
        return true;
    struct pollfd watched = {.fd = requester->socket, .events = POLLRDHUP};
    if (poll(&watched, 1, 0) <= 0)
        return true;
    if (watched.revents & (POLLHUP | POLLERR) || !requester->takes_interim_responses)
        return wb_fail_as(error, WB_ERROR_CANCELLED, "the client has gone");
    if (!requester->is_probed)
        send(requester->socket, INTERIM_RESPONSE, strlen(INTERIM_RESPONSE), MSG_NOSIGNAL | MSG_DONTWAIT);
    requester->is_probed = true;
    return true;
}
