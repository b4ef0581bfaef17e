/* Regions laid out in time, and the settings that hold at each moment. */
#ifndef WB_GENERATOR_SCOPES_H
#define WB_GENERATOR_SCOPES_H

#include "generator/plan.h"

/* Fills the plan's scopes and stretches. */
bool wb_lay_out_regions(wb_plan *plan, wb_error *error);

size_t wb_stretch_index(const wb_plan *plan, double time);

/* A setting as the regions, the rule and the recipe leave it. `rule` may be NULL; `at` counts from the
 * region that holds the rule. A rate that nobody sets is infinite. The recipe's own rate and spacing are
 * what its filling rules aim at, so a designer's other rules play as they are written. */
double wb_setting_at(const wb_plan *plan, const wb_rule *rule, wb_setting setting, wb_curve_input at);

#endif
