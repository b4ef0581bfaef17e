/* Finding things in a recipe's JSON as designers write it, with errors that suggest what was meant. */
#ifndef WB_GENERATOR_RECIPE_LOOKUP_H
#define WB_GENERATOR_RECIPE_LOOKUP_H

#include "base/arena.h"
#include "base/json_read.h"

/* Any object may have this key, for a designer's remarks. */
#define WB_NOTE_KEY "note"

/* The index of a name in a list that ends with NULL. A name that is not there is reported, and gives 0. */
int wb_read_name(const wb_json *place, const char *name, const char *const *names, const char *noun);

/* Reports the first key that is not in the list, with the nearest that is. */
void wb_check_keys(const wb_json *object, const char *const *keys);
#define WB_CHECK_KEYS(object, ...) wb_check_keys(object, (const char *const[]){__VA_ARGS__, NULL})

/* Where a list is wanted, one item may stand on its own. An absent value has none. */
size_t wb_one_or_list_count(const wb_json *json);
wb_json wb_one_or_list_item(const wb_json *json, size_t index);

/* An item of a list of rules or regions. Errors call it by its name, since its number changes as recipes are
 * merged. */
wb_json wb_named_item(const wb_json *list, size_t index);

/* A text or a list of them, as a list that ends with NULL. NULL if the member is absent. */
const char *const *wb_read_texts(const wb_json *owner, const char *key, wb_arena *arena);

#endif
