/* What has been found out about songs, in $XDG_CACHE_HOME/warpbeat/library.sqlite. A file is known by its
 * path and its stamp, and a summary by the hash of its file, so a song that has moved is not heard again.
 *
 * It is only a cache. One that is damaged or of another version is made anew, and whatever cannot be read or
 * written is found out again. Every function accepts a NULL index. */
#ifndef WB_VIEWER_LIBRARY_SONG_INDEX_H
#define WB_VIEWER_LIBRARY_SONG_INDEX_H

#include "viewer/library/song_details.h"

typedef struct wb_song_index wb_song_index;

/* Returns NULL, with a warning, if there can be none. */
wb_song_index *wb_song_index_open(void);
void wb_song_index_close(wb_song_index *index);

/* Fills in zeroed details with a file's tags, and with its summary if there is one. */
bool wb_index_find_file(wb_song_index *index, const char *path, uint64_t stamp, wb_song_details *details);
/* Of details that are named or heard. */
void wb_index_add_file(wb_song_index *index, const char *path, uint64_t stamp,
                       const wb_song_details *details);

/* Fills in the summary that has its id. */
bool wb_index_find_summary(wb_song_index *index, wb_song_summary *summary);
void wb_index_add_summary(wb_song_index *index, const wb_song_summary *summary);

#endif
