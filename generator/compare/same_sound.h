/* Telling when two designers have edited one spawn that stood in another place for each. A group of edits is
 * known by where its spawn stood, and a seed, a reroll or the number of lanes changes that. */
#ifndef WB_GENERATOR_COMPARE_SAME_SOUND_H
#define WB_GENERATOR_COMPARE_SAME_SOUND_H

#include <jansson.h>

/* Each is an object of groups, as wb_group_spawns makes it. A new group of `mine` that may be of the same
 * spawn as a new one of `theirs` takes that one's key, so that the two clash. */
void wb_match_groups_by_sound(const json_t *base, json_t *mine, json_t *theirs);

#endif
