/* Finds the route and makes the spawns agree with it. Generated ones are moved or dropped; a fixed one
 * that leaves no way through is an error that names it. */
#ifndef WB_GENERATOR_ROUTE_SETTLE_H
#define WB_GENERATOR_ROUTE_SETTLE_H

#include "generator/plan.h"

/* Leaves the spawns in order of time. */
bool wb_settle(wb_plan *plan, wb_error *error);

#endif
