/* What people type from the habit of other languages, and how it is written in a formula. */
#ifndef WB_VIEWER_FORMULA_HABITS_H
#define WB_VIEWER_FORMULA_HABITS_H

#include <stddef.h>

/* The advice for a word or a symbol, or NULL if there is none. */
const char *wb_advice_on(const char *word, size_t length);

#endif
