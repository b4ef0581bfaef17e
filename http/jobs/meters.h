/* A track's meters are measured when they are first asked for, so that no level waits for them, and are then
 * kept as a part of the track. */
#ifndef WB_HTTP_JOBS_METERS_H
#define WB_HTTP_JOBS_METERS_H

#include "http/service.h"

/* Gives the blob of the track's meters. If there is none it measures them, or waits while another request
 * does. */
bool wb_await_meters(wb_service *service, const char *id, wb_requester *requester, char blob[WB_HASH_SIZE],
                     wb_error *error);

#endif
