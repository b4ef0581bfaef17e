/* A song's cover art, from its tags or from a file of its own. */
#ifndef WB_VIEWER_CONTENT_COVER_H
#define WB_VIEWER_CONTENT_COVER_H

#include "base/error.h"
#include "viewer/music/source.h"

enum { WB_LARGEST_COVER_SIDE = 1024 }; /* in pixels; a larger picture is scaled down, in proportion */

/* The front cover in an audio file's tags, or else their first picture. It has no pixels if there is none
 * that can be read. The caller frees the pixels. */
wb_image wb_read_embedded_cover(const char *audio_path);
/* A PNG, JPEG or WebP, whatever its name. Errors name the file. */
bool wb_read_cover_file(const char *path, wb_image *cover, wb_error *error);

#endif
