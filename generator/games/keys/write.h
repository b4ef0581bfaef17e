/* A settled chart becomes a level, and a level its file. */
#ifndef WB_GENERATOR_GAMES_KEYS_WRITE_H
#define WB_GENERATOR_GAMES_KEYS_WRITE_H

#include "generator/games/keys/plan.h"

void wb_fill_keys_level(const wb_keys_plan *plan);

/* See wb_game. */
void wb_write_notes(const wb_level *level, wb_json_writer *writer);
void wb_write_as_placed_note(const wb_level *level, const wb_spawn *note, wb_json_writer *writer);

#endif
