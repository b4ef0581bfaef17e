/* The files that the player's viewer keeps so that a song starts sooner the next time: what it heard, and the
 * audio of published levels. They are in $XDG_CACHE_HOME/warpbeat/songs, and are named by their content. Any
 * may go at any time, and one that cannot be written is only missed. Any thread or process may call these. */
#ifndef WB_VIEWER_CONTENT_CACHE_H
#define WB_VIEWER_CONTENT_CACHE_H

#include <stdint.h>

#include "base/error.h"

/* Enough for about 170 songs of four minutes. */
#define WB_CACHE_BYTES ((int64_t)1 << 30U)

/* The path that a file has, if it is there. The caller frees it. */
char *wb_cache_path(const char *name);
/* Notes that it has been used, so that it is the last to go. */
void wb_cache_touch(const char *path);

/* Writes the contents to a path that does not exist yet. */
typedef bool wb_cache_writer(const void *contents, const char *path, wb_error *error);

typedef enum {
    WB_CACHE_WANTED,  /* the player chose the song, so the least recently used files make room for it */
    WB_CACHE_IF_ROOM, /* it was heard in the background, and is the first to go */
} wb_cache_priority;

/* The file appears whole or not at all. The folder is then trimmed to `most_bytes`. */
void wb_cache_add(const char *name, wb_cache_writer *write, const void *contents, wb_cache_priority priority,
                  int64_t most_bytes);

#endif
