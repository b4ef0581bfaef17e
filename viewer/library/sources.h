/* From what a player names, which may be a song, a folder, a playlist or a service, to the songs in it. No
 * song is opened, so that even a large folder is listed at once. */
#ifndef WB_VIEWER_LIBRARY_SOURCES_H
#define WB_VIEWER_LIBRARY_SOURCES_H

#include "base/text.h"

typedef struct {
    char *source;  /* a path, or the URL of a level */
    char *name;    /* the end of that: from the folder that was named, or else the file's or the level's */
    char *problem; /* why it cannot be played, if that is known already; or NULL */
} wb_found_song;

typedef WB_LIST(wb_found_song) wb_found_songs;

typedef enum { WB_ONE_SONG, WB_FOLDER, WB_PLAYLIST, WB_SERVICE } wb_library_source;

wb_library_source wb_kind_of_source(const char *source);

/* Adds a folder's songs in order of their paths, and a playlist's in its own. It fails only if a playlist or
 * a service cannot be read. */
bool wb_find_songs(const char *source, wb_found_songs *songs, wb_error *error);
void wb_found_songs_free(wb_found_songs *songs);

/* The desktop's music folder, which may not exist. The caller frees it. */
char *wb_music_folder(void);

#endif
