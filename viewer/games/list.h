/* The games that the viewer shows. */
#ifndef WB_VIEWER_GAMES_LIST_H
#define WB_VIEWER_GAMES_LIST_H

#include "level/warpbeat-level.h"
#include "viewer/game.h"

enum { WB_VIEWER_GAMES = 3 };

extern const wb_viewer_game wb_ship_viewer_game;
extern const wb_viewer_game wb_keys_viewer_game;
extern const wb_viewer_game wb_events_viewer_game;
extern const wb_viewer_game *const wb_viewer_games[WB_VIEWER_GAMES];

const wb_viewer_game *wb_viewer_game_of(const wb_level *level);

#endif
