/* Libraries that are loaded when they are first needed. libcurl and libpq bring thirty more with them, and
 * linking them would add a tenth to the time that a level takes. */
#ifndef WB_BASE_LOADED_H
#define WB_BASE_LOADED_H

#include <stddef.h>

#include "base/error.h"

/* Declares a member that points at the library's function of the same name. */
#define WB_LOADED_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define WB_LOADED_NAME(name) #name,

/* Fills `functions`, a struct of such members, from `names`, which ends with NULL. */
bool wb_load_library(const char *file, const char *const *names, void *functions, wb_error *error);

#endif
