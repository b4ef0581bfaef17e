/* Properties: a designer's own values, which pass through a recipe to the game. A level holds them as the
 * text of a JSON object. */
#ifndef WB_GENERATOR_RECIPE_PROPERTIES_H
#define WB_GENERATOR_RECIPE_PROPERTIES_H

#include "generator/recipe/curve.h"

/* Bounds the values of a property's curve, so that they stay finite when they are rounded. */
#define WB_LARGEST_PROPERTY 1e12

typedef struct {
    const char *key;
    const char *json; /* its value as text, or NULL if it is a curve */
    wb_curve curve;
} wb_property;

typedef struct {
    const wb_property *items; /* NULL if the recipe gives no "properties" */
    size_t count;
} wb_properties;

/* Reads the member "properties". */
wb_properties wb_read_properties(const wb_json *owner, wb_arena *arena);

/* What a prototype has in a level: those that are not curves. */
const char *wb_fixed_properties_text(const wb_properties *properties, wb_arena *arena);

/* What a spawn or a cue has in a level: the curves among its prototype's properties, and over them all of its
 * own. Each curve is read at its input. */
const char *wb_properties_text(const wb_properties *inherited, wb_curve_input inherited_input,
                               const wb_properties *own, wb_curve_input own_input, wb_arena *arena);

#endif
