#include "host/net/server_socket.h"

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

static bool bind_and_listen(int descriptor, struct sockaddr *address, socklen_t length) {
    const int yes = 1;
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0)
        return false;
    if (bind(descriptor, address, length) != 0 || listen(descriptor, SOMAXCONN) != 0)
        return false;
    return getsockname(descriptor, address, &length) == 0;
}

int wb_open_server_socket(struct sockaddr *address, socklen_t length) {
    int descriptor = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0 || bind_and_listen(descriptor, address, length))
        return descriptor;
    int reason = errno;
    close(descriptor);
    errno = reason;
    return -1;
}
