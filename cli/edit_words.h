/* From the words of a command line to an edit, as generator/edit/edit.h has it. */
#ifndef WB_CLI_EDIT_WORDS_H
#define WB_CLI_EDIT_WORDS_H

#include "generator/edit/edit.h"
#include "host/options/arguments.h"

/* Each reports its mistakes to the arguments. The caller releases the result. */

/* The second operand is the action, and the rest are what it acts on. */
json_t *wb_edit_from_words(wb_arguments *arguments);
/* An action on a passage. */
json_t *wb_edit_from_flags(wb_arguments *arguments, wb_edit_action action);

#endif
