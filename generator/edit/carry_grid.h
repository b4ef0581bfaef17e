/* Giving a new mix the old one's grid wherever their music is the same. That takes a designer's corrections
 * along, and mends a grid that a splice has thrown. */
#ifndef WB_GENERATOR_EDIT_CARRY_GRID_H
#define WB_GENERATOR_EDIT_CARRY_GRID_H

#include "generator/edit/mix_map.h"

/* Each adds to the new mix's corrections, and returns whether it did. Only a map by the clock can tell. */

/* A tempo, meter and offset for the whole, if the longest part of the old grid was heard otherwise. */
bool wb_carry_whole_grid(const wb_mix_map *map, wb_corrections *corrections);
/* A change for each steady passage that was. */
bool wb_carry_passage_grids(const wb_mix_map *map, wb_corrections *corrections);

/* Whether any bars that both mixes have still differ in their beats. */
bool wb_grids_differ(const wb_mix_map *map);

#endif
