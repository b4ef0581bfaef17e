/* The client that waits for a piece of work. The work stops when it leaves. */
#ifndef WB_HTTP_JOBS_REQUESTER_H
#define WB_HTTP_JOBS_REQUESTER_H

#include "base/error.h"

typedef struct {
    int socket;
    bool takes_interim_responses; /* as HTTP/1.1 does */
    bool is_probed;
} wb_requester;

/* Fails as cancelled if it has gone. Work that nobody asked for has NULL, which always waits. */
bool wb_requester_waits(wb_requester *requester, wb_error *error);

#endif
