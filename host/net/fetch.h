/* Levels from the service. WARPBEAT_TOKEN goes with the requests that may need it. Where a function takes
 * `is_cancelled`, another thread can set that to stop it, and it may be NULL. */
#ifndef WB_HOST_NET_FETCH_H
#define WB_HOST_NET_FETCH_H

#include <jansson.h>
#include <stdatomic.h>

#include "base/text.h"

/* What comes before the name in a level's URL. */
#define WB_LEVELS_PATH "/v1/levels/"

bool wb_is_url(const char *text);

/* `url` is a level's or a revision's, with or without "/timeline". A NULL difficulty leaves the URL's own.
 * `revision` becomes the address of the revision that answered, whose parts never change. The caller frees it
 * and the timeline on success. */
bool wb_fetch_timeline(const char *url, const char *difficulty, const atomic_bool *is_cancelled,
                       wb_buffer *timeline, char **revision, wb_error *error);

/* Writes a revision's "audio" or "spectrum" to the descriptor. */
bool wb_fetch_part(const char *revision, const char *part, const atomic_bool *is_cancelled, int descriptor,
                   wb_error *error);

/* Adds the URL of each level that the service at `url` has published. */
bool wb_fetch_published(const char *url, wb_texts *levels, wb_error *error);

#endif
