/* Regions laid out in time, and the settings that hold at each moment. */
#ifndef WB_GENERATOR_SELECT_SCOPES_H
#define WB_GENERATOR_SELECT_SCOPES_H

#include "generator/select/plan.h"

/* A rule, in one occurrence of the region that holds it. */
typedef struct {
    wb_plan *plan;
    const wb_rule *rule;
    const wb_scope *scope;
    bool makes_cues; /* and not spawns, so it need keep clear of nothing */
} wb_active_rule;

static inline wb_curve_input wb_rule_input_at(const wb_active_rule *active, double time) {
    return wb_curve_input_at(active->plan, active->scope, time);
}

/* Fills the plan's scopes and stretches. */
bool wb_lay_out_regions(wb_plan *plan, wb_error *error);

/* Warns of each region that mutes a rule which does not exist. */
void wb_check_mutes(wb_plan *plan);

size_t wb_stretch_index(const wb_plan *plan, double time);

/* A wb_setting as the regions, the rule and the recipe leave it. `rule` may be NULL; `input` counts from the
 * region that holds the rule. A rate that nobody sets is infinite. The recipe's own rate, spacing and share
 * are what its filling rules aim at, so a designer's other rules play as they are written. */
double wb_setting_at(const wb_plan *plan, const wb_rule *rule, int setting, wb_curve_input input);

static inline double wb_rule_setting(const wb_active_rule *active, int setting, double time) {
    return wb_setting_at(active->plan, active->rule, setting, wb_rule_input_at(active, time));
}

#endif
