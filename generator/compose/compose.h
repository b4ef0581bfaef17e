/* Running the rules: a region's before the recipe's, and those that fill last of all. */
#ifndef WB_GENERATOR_COMPOSE_COMPOSE_H
#define WB_GENERATOR_COMPOSE_COMPOSE_H

#include "generator/plan.h"

void wb_compose(wb_plan *plan);

#endif
