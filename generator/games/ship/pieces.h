/* Moments become spawns: each piece of a formation stands on the line or keeps its distance from it. */
#ifndef WB_GENERATOR_GAMES_SHIP_PIECES_H
#define WB_GENERATOR_GAMES_SHIP_PIECES_H

#include "generator/games/ship/line.h"

void wb_place_pieces(wb_ship_plan *plan, const wb_active_rule *active, const wb_line *line);

#endif
