/* What the parts of the level's loader share. It is linked into games, so running out of memory is a mistake
 * like any other, which goes to the JSON reader. */
#ifndef WB_LEVEL_LOADER_H
#define WB_LEVEL_LOADER_H

#include "level/model.h"

/* Room in the level for `*count` items. The count becomes 0 if there is no memory. */
void *wb_loader_take(wb_level *level, const wb_json *place, size_t *count, size_t size);
/* A copy that lasts as long as the level. */
const char *wb_loader_keep(wb_level *level, const wb_json *place, const char *text);
/* The same for an optional member that games do not depend on: NULL if it is absent or not text. */
const char *wb_loader_keep_if_text(wb_level *level, const wb_json *owner, const char *key);
/* The text of the member "properties". */
const char *wb_loader_properties(wb_level *level, const wb_json *owner);

/* Reads the spawns, and what the level's game needs for them: the ship, prototypes and paths, or the lanes.
 */
void wb_load_spawns(wb_level *level, const wb_json *root);

#endif
