#include "viewer/games/list.h"

#include <assert.h>

#include "level/model.h"

const wb_viewer_game *const wb_viewer_games[WB_VIEWER_GAMES] = {
    &wb_ship_viewer_game,
    &wb_keys_viewer_game,
    &wb_events_viewer_game,
};

const wb_viewer_game *wb_viewer_game_of(const wb_level *level) {
    size_t index = 0;
    while (!wb_level_is_for(level, wb_viewer_games[index]->name)) {
        index++;
        assert(index < WB_VIEWER_GAMES); /* the loader refuses any other game */
    }
    return wb_viewer_games[index];
}
