/* Comparing versions of a design: what one changed, and how two people's changes go together. parts.h says
 * what a design is. */
#ifndef WB_GENERATOR_COMPARE_COMPARE_H
#define WB_GENERATOR_COMPARE_COMPARE_H

#include <jansson.h>

#include "base/text.h"

/* Adds a line for each part that differs, such as "Seed: 1 → 5". */
void wb_list_changes(json_t *before, json_t *after, wb_texts *lines);

typedef struct {
    json_t *base; /* that both of the others grew from */
    json_t *mine;
    json_t *theirs;
} wb_versions;

/* How clashes are to be settled. Each is a list of their ids, or NULL. */
typedef struct {
    const json_t *take_theirs;
    const json_t *keep_both;
} wb_merge_choices;

/* Returns the "design" that has both people's changes, and the "clashes": the parts that they changed in
 * different ways. Each has an "id", what it is "about", and words for "mine" and "theirs", which are null for
 * a part that was taken out. It also says whether one "may_keep_both". The design has mine of those, unless
 * the choices have the id. */
json_t *wb_merge_designs(wb_versions designs, wb_merge_choices choices);

#endif
