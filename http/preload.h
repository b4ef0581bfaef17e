/* Loading a local file into a running service, as `serve TRACK` does. */
#ifndef WB_HTTP_PRELOAD_H
#define WB_HTTP_PRELOAD_H

#include "http/exchange.h"

/* Stores and queues the file. `name` is for a level made from it. */
bool wb_preload_track(wb_service *service, const char *path, char id[WB_HASH_SIZE], char name[WB_NAME_SIZE],
                      wb_error *error);

/* Publishes a level of the track, unless one has that name already. Fails as busy until it is analysed. */
bool wb_preload_level(wb_service *service, const char *id, const char *name, wb_error *error);

#endif
