/* The library's songs, those of them that the search shows, and the one that is selected. A song's number is
 * its place in the whole list, and never changes. A row is a place among those that are shown. */
#ifndef WB_VIEWER_LIBRARY_CATALOGUE_H
#define WB_VIEWER_LIBRARY_CATALOGUE_H

#include "viewer/library/song_details.h"
#include "viewer/library/sources.h"

enum { WB_QUERY_SIZE = 128 };

typedef struct {
    char *source;
    char *name; /* as wb_found_song has it */
    wb_song_details details;
    bool is_refused;   /* it was bad when it was found, and must not be tried */
    char *search_text; /* folded; NULL until a search needs it */
} wb_listed_song;

/* Zeroed, it is empty. */
typedef struct {
    WB_LIST(wb_listed_song) songs;
    size_t stage_counts[WB_SONG_BAD + 1];
    char query[WB_QUERY_SIZE];
    WB_LIST(size_t) shown; /* their numbers, in order */
    size_t selected_row;   /* 0 if none is shown */
} wb_catalogue;

void wb_catalogue_free(wb_catalogue *catalogue);

/* Returns its number. It is shown after the next search. */
size_t wb_catalogue_add(wb_catalogue *catalogue, const wb_found_song *found);
/* Takes the details. */
void wb_catalogue_update(wb_catalogue *catalogue, size_t song, wb_song_details details);
void wb_catalogue_mark_bad(wb_catalogue *catalogue, size_t song, const char *message);

/* Shows the songs that have every word of the query in their title, artist or name, whatever the case and the
 * accents. The selected song stays so if it is among them. */
void wb_catalogue_search(wb_catalogue *catalogue);

/* Each gives WB_NO_SONG if there is none. */
size_t wb_selected_song(const wb_catalogue *catalogue);
size_t wb_row_of_song(const wb_catalogue *catalogue, size_t song);

/* From its tags, or else its name. */
const char *wb_listed_title(const wb_listed_song *song);

static inline bool wb_is_song_bad(const wb_catalogue *catalogue, size_t song) {
    return catalogue->songs.items[song].details.stage == WB_SONG_BAD;
}

#endif
