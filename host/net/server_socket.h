/* A server's listening socket. */
#ifndef WB_HOST_NET_SERVER_SOCKET_H
#define WB_HOST_NET_SERVER_SOCKET_H

#include <sys/socket.h>

/* Returns a socket that does not block, or -1 with errno set. Port 0 in `address` becomes the one that the
 * system chose. */
int wb_open_server_socket(struct sockaddr *address, socklen_t length);

#endif
