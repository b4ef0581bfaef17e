/* The thread that finds out about the library's songs. It names all of them before it hears them, but those
 * in view come before either. Songs are numbered from 0 as they are added. Call all of these from one thread.
 */
#ifndef WB_VIEWER_LIBRARY_SCANNER_H
#define WB_VIEWER_LIBRARY_SCANNER_H

#include "host/audio/decode/audio.h"
#include "viewer/library/song_details.h"

typedef struct wb_scanner wb_scanner;

typedef struct {
    size_t song;
    wb_song_details details;
} wb_song_news;

typedef WB_LIST(wb_song_news) wb_news_list;

/* It starts paused. */
wb_scanner *wb_scanner_create(wb_audio_options limits);
/* Stops its work at once. Accepts NULL. */
void wb_scanner_destroy(wb_scanner *scanner);

/* A song that is bad already is passed over. */
void wb_scanner_add(wb_scanner *scanner, const char *source, bool is_bad);
/* Looks at a song again, as its file may have changed. */
void wb_scanner_recheck(wb_scanner *scanner, size_t song);

/* While it is paused it starts on no other song. */
void wb_scanner_pause(wb_scanner *scanner, bool is_paused);
void wb_scanner_set_view(wb_scanner *scanner, const size_t *songs, size_t count);

/* What it has found since the last call. The caller frees the list and its details. */
wb_news_list wb_scanner_take_news(wb_scanner *scanner);

#endif
