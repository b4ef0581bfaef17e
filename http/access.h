/* Who may do what. */
#ifndef WB_HTTP_ACCESS_H
#define WB_HTTP_ACCESS_H

#include "http/exchange.h"

typedef enum {
    WB_ACCESS_ANYONE,
    WB_ACCESS_REVISION, /* anyone if it was ever published; the handler looks at `authorized` */
    WB_ACCESS_READ,
    WB_ACCESS_WRITE,
} wb_access;

/* Responds and returns false if the request may not go on. */
bool wb_admit(wb_exchange *exchange, wb_access access);

/* Fails if the store cannot tell. */
bool wb_asks_for_tokens(const wb_service *service, bool *asks, wb_error *error);

#endif
