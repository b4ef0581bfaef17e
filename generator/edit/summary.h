/* Which edits a designer's recipe holds, so that an editor can show them without knowing how they are
 * written. */
#ifndef WB_GENERATOR_EDIT_SUMMARY_H
#define WB_GENERATOR_EDIT_SUMMARY_H

#include <jansson.h>

/* How many spawns are "placed" and "deleted" at the difficulty, where a move counts as one of each; and the
 * names of the "locks" and "rerolls", oldest first. The caller releases it. */
json_t *wb_summarize_edits(const json_t *own, int difficulty);

#endif
