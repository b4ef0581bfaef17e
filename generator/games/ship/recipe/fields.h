/* The fields that the ship game adds to a recipe. */
#ifndef WB_GENERATOR_GAMES_SHIP_RECIPE_FIELDS_H
#define WB_GENERATOR_GAMES_SHIP_RECIPE_FIELDS_H

#include "generator/recipe/types.h"

/* The path that every recipe has. */
#define WB_STRAIGHT_NAME "straight"

extern const wb_field wb_ship_layer_fields[];
extern const wb_field wb_ship_setting_fields[]; /* in the order of wb_ship_setting */
extern const wb_field wb_ship_region_fields[];
extern const wb_field wb_ship_rule_fields[];
extern const wb_field wb_ship_placed_spawn_fields[];

extern const wb_field wb_ship_fields[];
extern const wb_field wb_prototype_fields[];
extern const wb_field wb_leg_fields[];
extern const wb_field wb_formation_fields[];
extern const wb_field wb_piece_fields[];
extern const wb_field wb_trait_fields[];   /* in the order of wb_trait */
extern const wb_field wb_burst_variants[]; /* in the order of wb_burst_kind */
extern const wb_field wb_burst_fields[];
extern const wb_field wb_placement_variants[]; /* in the order of wb_place_kind */

#endif
