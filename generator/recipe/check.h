/* Holds a recipe's JSON to the tables of fields. The first mistake goes to the JSON's reader. */
#ifndef WB_GENERATOR_RECIPE_CHECK_H
#define WB_GENERATOR_RECIPE_CHECK_H

#include "generator/recipe/types.h"

enum { WB_MOST_NAME_BYTES = 64, WB_MIDI_NOTES = 128 };

/* The name of a rule, a region or anything that a recipe defines. It can be part of a spawn's id. */
extern const wb_value_type wb_name_type;

/* Reports a name that could not be one of those at `place`, and returns it. */
const char *wb_checked_name(const wb_json *place, const char *name);

/* An absent value passes. */
void wb_check_value(const wb_json *json, const wb_value_type *type, const wb_game_fields *game);

/* Checks the members that one group lists, and passes over the rest. */
void wb_check_group(const wb_json *object, const wb_field *group, const wb_game_fields *game);

#endif
