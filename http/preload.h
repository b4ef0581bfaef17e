/* Tracks that are given on the command line: each is stored, and gets a published level. */
#ifndef WB_HTTP_PRELOAD_H
#define WB_HTTP_PRELOAD_H

#include "http/exchange.h"

typedef struct {
    char id[WB_HASH_SIZE];
    char name[WB_NAME_SIZE];  /* of its level */
    char alias[WB_NAME_SIZE]; /* which may be the same */
    bool is_published;        /* a level that was there already may not be */
} wb_preloaded;

/* Stores and queues the file, and chooses its level's names. */
bool wb_preload_track(wb_service *service, const char *path, wb_preloaded *preloaded, wb_error *error);
/* Publishes the level, unless it is there already. Fails as busy until the track is ready. */
bool wb_preload_level(wb_service *service, wb_preloaded *preloaded, wb_error *error);

#endif
