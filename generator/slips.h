/* Warnings of what a designer has likely written by mistake, though it can be read. */
#ifndef WB_GENERATOR_SLIPS_H
#define WB_GENERATOR_SLIPS_H

#include "generator/select/plan.h"

/* The plan's regions must have been laid out. */
void wb_warn_of_slips(wb_plan *plan);

#endif
