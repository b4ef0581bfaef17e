/* Finding out about one song, in two steps: a quick one that reads its tags, and a slow one that hears it. */
#ifndef WB_VIEWER_LIBRARY_DESCRIBE_H
#define WB_VIEWER_LIBRARY_DESCRIBE_H

#include "host/audio/listen.h"
#include "viewer/library/song_index.h"

/* The result is at least named, or else bad. A song that the index knows may be heard already. The caller
 * frees the result of each. */
wb_song_details wb_name_song(const char *source, wb_song_index *index, const wb_listen_options *options);
/* The result is heard, or else bad. */
wb_song_details wb_describe_song(const char *source, wb_song_index *index, const wb_listen_options *options);

#endif
