/* The ship game's parts of a level's file. generator/games/game.h says when each is called. */
#ifndef WB_GENERATOR_GAMES_SHIP_WRITE_H
#define WB_GENERATOR_GAMES_SHIP_WRITE_H

#include "base/json_write.h"
#include "level/model.h"

void wb_write_ship_spawns(const wb_level *level, wb_json_writer *writer);
void wb_write_route(const wb_level *level, wb_json_writer *writer);
void wb_write_as_placed_spawn(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer);

#endif
