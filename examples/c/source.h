/* Gets a level and its audio: from the service, from the copy on disk when that is down, or from a bundle. */
#ifndef EXAMPLE_SOURCE_H
#define EXAMPLE_SOURCE_H

#include <warpbeat-level.h>

typedef struct {
    char *items;
    size_t count;
} bytes;

typedef struct {
    wb_level *level; /* NULL if there is none */
    bytes ogg;       /* empty if there is none */
    char etag[100];  /* by which the service knows this level */
} song;

/* With a URL, the file is a cache. Without, it may also be a plain level, with an audio.ogg beside it. */
song get_song(const char *path, const char *url);
void free_song(song *self);

#endif
