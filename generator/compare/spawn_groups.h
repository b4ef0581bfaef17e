/* A layer's edits to single spawns, by the spawn that they are about. A group is an object with "spawns" and
 * "deleted", as a layer is. A move is a deletion with the placed spawn that it became, and an enemy's group
 * has its shots too. */
#ifndef WB_GENERATOR_COMPARE_SPAWN_GROUPS_H
#define WB_GENERATOR_COMPARE_SPAWN_GROUPS_H

#include <jansson.h>

#include "base/text.h"

/* An object of groups, whose keys are the same in every version of a design. `lists` has a layer's "spawns"
 * and "deleted", and may be NULL. Returns NULL if either is no list. */
json_t *wb_group_spawns(const json_t *lists);

/* The inverse. A spawn that two people added alike is kept once, and an id that both used is replaced by one
 * after `last_edit`. */
json_t *wb_ungroup_spawns(json_t *groups, long *last_edit);

/* Whether it is a spawn that an edit added. Its key is its id. */
bool wb_is_added_spawn(const json_t *group);
/* Whether that id is a bare number, which another editor may give to another spawn. One with a tag is this
 * spawn's alone. */
bool wb_has_reusable_id(const json_t *group);

/* Each appends a few words: which spawn it is, and what has been done to it. */
void wb_name_spawn_group(const json_t *group, wb_buffer *text);
void wb_describe_spawn_group(const json_t *group, wb_buffer *text);

#endif
