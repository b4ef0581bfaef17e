/* The events game, which has no player, no field and no proof: its rules make cues for someone else's game.
 */
#ifndef WB_GENERATOR_GAMES_EVENTS_EVENTS_H
#define WB_GENERATOR_GAMES_EVENTS_EVENTS_H

#include "generator/games/game.h"

extern const wb_game wb_events_game;

#endif
