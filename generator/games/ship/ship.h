/* The ship game: a ship flies along a line at the foot of a field, collects pickups and dodges threats. */
#ifndef WB_GENERATOR_GAMES_SHIP_SHIP_H
#define WB_GENERATOR_GAMES_SHIP_SHIP_H

#include "generator/games/game.h"

extern const wb_game wb_ship_game;

#endif
