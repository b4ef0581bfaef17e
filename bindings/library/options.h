/* A game's options become a design, with its files from memory. */
#ifndef WB_BINDINGS_LIBRARY_OPTIONS_H
#define WB_BINDINGS_LIBRARY_OPTIONS_H

#include "bindings/library/warpbeat.h"
#include "pipeline/design.h"

/* `given` may be NULL. */
bool wb_design_from_options(const warpbeat_options *given, wb_design *design, wb_error *error);

#endif
