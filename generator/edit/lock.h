/* Locking: a passage's spawns are written into the recipe, so that nothing regenerates them. */
#ifndef WB_GENERATOR_EDIT_LOCK_H
#define WB_GENERATOR_EDIT_LOCK_H

#include "generator/edit/edit.h"

/* The region that locks a passage as it is now, at every difficulty. Returns NULL on failure. */
json_t *wb_make_lock(const wb_editor *editor, const char *name, wb_interval span, wb_json_reader *reader);

/* Cuts some seconds out of each of the recipe's locks that lies on both sides of them. */
void wb_split_locks(json_t *recipe, wb_interval gap);

#endif
