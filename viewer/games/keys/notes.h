/* The notes that are on the highway: taps, holds, and the ties between the notes of a chord. */
#ifndef WB_VIEWER_GAMES_KEYS_NOTES_H
#define WB_VIEWER_GAMES_KEYS_NOTES_H

#include "viewer/games/keys/slabs.h"
#include "viewer/playthrough.h"

void wb_add_notes(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway);

#endif
