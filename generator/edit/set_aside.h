/* The parts of a recipe that a switch has set aside. Each is a record under the recipe's "unplaced". */
#ifndef WB_GENERATOR_EDIT_SET_ASIDE_H
#define WB_GENERATOR_EDIT_SET_ASIDE_H

#include <jansson.h>
#include <stdbool.h>

/* The "kind" of such a record. A new mix adds other kinds. */
#define WB_SET_ASIDE_KIND "other recipe"

/* The members of a layer whose entries or items are each a part. Both end with NULL. */
extern const char *const wb_part_tables[];
extern const char *const wb_part_lists[];

/* Where a part goes. */
typedef struct {
    const char *difficulty; /* or NULL */
    const char *key;
    const char *name; /* in a table, or NULL */
} wb_part_place;

/* The recipe itself, or its layer for a difficulty, which is made if it is not there. */
json_t *wb_layer_of(json_t *recipe, const char *difficulty);

/* The caller releases it. */
json_t *wb_set_aside_record(wb_part_place place, bool is_in_list, json_t *item);
/* Appends a record for each part of a recipe. */
void wb_set_all_aside(json_t *recipe, json_t *records);

/* Returns false if the record is not one of these, or if the recipe has something in its place. */
bool wb_put_back(json_t *own, json_t *record);

#endif
