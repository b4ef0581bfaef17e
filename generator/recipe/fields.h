/* The fields that every game's recipes have. types.h says how they are described and used. */
#ifndef WB_GENERATOR_RECIPE_FIELDS_H
#define WB_GENERATOR_RECIPE_FIELDS_H

#include "generator/recipe/types.h"

#define WB_RECIPE_FORMAT "warpbeat.recipe"
#define WB_LARGEST_SEED 4294967295.0
#define WB_HIGHEST_HZ 24000.0

enum { WB_RECIPE_VERSION = 1, WB_MOST_SOURCES = 32, WB_MOST_NEIGHBOURS = 256 };

/* In the order of wb_source_kind. Ends with NULL. */
extern const char *const wb_source_names[];

extern const wb_value_type wb_recipe_type;
extern const wb_value_type wb_difficulties_type;
extern const wb_value_type wb_region_type;
extern const wb_value_type wb_placed_spawn_type;
extern const wb_value_type wb_cue_type;

extern const wb_field wb_header_fields[];
extern const wb_field wb_input_fields[];
extern const wb_field wb_layer_fields[];
extern const wb_field wb_setting_fields[]; /* in the order of wb_setting */
extern const wb_field wb_region_fields[];
extern const wb_field wb_rule_fields[];
extern const wb_field wb_source_variants[]; /* in the order of wb_source_kind */
extern const wb_field wb_source_fields[];
extern const wb_field wb_midi_filter_fields[];
extern const wb_field wb_placed_spawn_fields[];
extern const wb_field wb_deletion_fields[];

#endif
