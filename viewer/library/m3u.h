/* M3U playlists: a file's name on each line, and comments that start with #. */
#ifndef WB_VIEWER_LIBRARY_M3U_H
#define WB_VIEWER_LIBRARY_M3U_H

#include "base/text.h"

/* By its name. */
bool wb_is_m3u(const char *path);

/* Adds each entry as it is written, but for a file: address, which becomes its path. */
bool wb_parse_m3u(wb_bytes text, wb_texts *entries, wb_error *error);

#endif
