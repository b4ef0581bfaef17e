/* An events level's cues, sorted into a row for each name. This is the events game's part of a playthrough.
 */
#ifndef WB_VIEWER_GAMES_EVENTS_ROWS_H
#define WB_VIEWER_GAMES_EVENTS_ROWS_H

#include <assert.h>

#include "viewer/playthrough.h"

enum { WB_MOST_CUE_ROWS = 12 }; /* as many as fit. The last takes all the names that are left over. */

typedef struct {
    const char *name;
    WB_LIST(wb_cue) cues; /* in order of time */
    double longest_seconds;
} wb_cue_row;

/* In the order in which the names first come. */
typedef struct {
    wb_cue_row items[WB_MOST_CUE_ROWS];
    size_t count;
} wb_cue_rows;

static inline const wb_cue_rows *wb_cue_rows_of(const wb_playthrough *game) {
    assert(wb_level_is_for(game->content->level, WB_EVENTS_GAME));
    return game->state;
}

/* As wb_viewer_game has them. */
void *wb_cue_rows_open(const wb_playthrough *game);
void wb_cue_rows_close(void *state);

#endif
