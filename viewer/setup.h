/* What `play` and `render` both take from the command line. */
#ifndef WB_VIEWER_SETUP_H
#define WB_VIEWER_SETUP_H

#include "host/options/arguments.h"
#include "viewer/draw/frame.h"

typedef struct {
    wb_stage_order order;
    wb_look look;
    wb_when from, to;
    const char *replay; /* may be NULL */
} wb_setup;

wb_setup wb_read_setup(wb_arguments *arguments);

double wb_seconds_in(const wb_stage *stage, wb_when when, double fallback);

/* Points the game at the setup's replay, if it has one. The caller clears the replay's inputs. */
bool wb_load_playback(const wb_setup *setup, const wb_stage *stage, wb_replay *replay, wb_game *game,
                      wb_error *error);

/* Warns if a level from a file was made for other audio. */
void wb_check_level_fits(const wb_setup *setup, const wb_stage *stage);

#endif
