/* Describes recipes from the tables of fields that also check them. `make recipe-reference` runs it. */
#ifndef WB_SCRIPTS_RECIPE_REFERENCE_REFERENCE_H
#define WB_SCRIPTS_RECIPE_REFERENCE_REFERENCE_H

#include "generator/game_list.h"

/* A field as one game has it, or several. */
typedef struct {
    const wb_field *field;
    unsigned games; /* a bit for each, in the order of wb_games */
} wb_game_field;

typedef WB_LIST(wb_game_field) wb_field_list;
typedef WB_LIST(const wb_value_type *) wb_type_list;

/* An object's fields in any game, since a file that extends another does not say which game it is for. The
 * caller clears the list. */
wb_field_list wb_fields_in_any_game(const wb_value_type *object);

bool wb_is_in_every_game(const wb_game_field *field);
/* Its meaning, after the names of its games if it is not in all. The caller frees it. */
char *wb_meaning_of(const wb_game_field *field);

/* The recipe and every object that it can hold, each once. The caller clears the list. */
wb_type_list wb_recipe_objects(void);

/* schemas/recipe.schema.json */
void wb_write_recipe_schema(wb_buffer *text);
/* docs/recipe-keys.md */
void wb_write_recipe_page(wb_buffer *text);

#endif
