/* The members of a spawn that are worded alike in every game, in a level and in a recipe. */
#ifndef WB_GENERATOR_GAMES_SPAWN_JSON_H
#define WB_GENERATOR_GAMES_SPAWN_JSON_H

#include "base/json_write.h"
#include "level/model.h"

/* Writes nothing for wb_no_properties. */
void wb_write_properties(const char *properties, wb_json_writer *writer);
void wb_write_cause(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer);

#endif
