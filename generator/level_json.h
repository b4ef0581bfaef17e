/* A level as the file of schemas/level.schema.json. level/ reads it back. */
#ifndef WB_GENERATOR_LEVEL_JSON_H
#define WB_GENERATOR_LEVEL_JSON_H

#include "generator/games/game.h"

/* Writes the level as one value, under `key` if that is not NULL. */
void wb_write_level(const wb_level *level, const wb_game *game, wb_json_writer *writer, const char *key);

/* Appends the whole file, for a level of one of this build's games. */
void wb_write_level_file(const wb_level *level, wb_buffer *text);

#endif
