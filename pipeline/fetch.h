/* A published level and its audio, from the service. */
#ifndef WB_VIEWER_CONTENT_FETCH_H
#define WB_VIEWER_CONTENT_FETCH_H

#include "base/text.h"

bool wb_is_url(const char *text);

/* `url` is a level's or a revision's, with or without "/timeline". A NULL difficulty leaves the URL's own.
 * The audio of the same revision is written to the descriptor, unless that is -1. */
bool wb_fetch_level(const char *url, const char *difficulty, wb_buffer *timeline, int audio, wb_error *error);

#endif
