/* The spawns as the route search sees them: boxes that cost or earn, and the times at which the route may
 * turn. */
#ifndef WB_GENERATOR_GAMES_SHIP_COURSE_H
#define WB_GENERATOR_GAMES_SHIP_COURSE_H

#include "generator/games/ship/footprint.h"
#include "generator/games/ship/plan.h"

typedef struct {
    wb_box box;     /* a pickup's lasts no time */
    double horizon; /* the latest end of this one and all before it */
    int64_t cost;   /* of passing through it; negative for a gain */
} wb_cost_box;

typedef struct {
    WB_LIST(wb_cost_box) boxes; /* in order of their start */
    wb_doubles knots;           /* the times, from the start of its span to the end */
    wb_doubles trail_ends;      /* while it is laid out */
} wb_course;

/* The candidates must be in order of time. A thorough course has more knots around fixed spawns. */
wb_course wb_lay_out_course(const wb_ship_plan *plan, wb_interval span, bool thorough);
void wb_course_free(wb_course *course);

#endif
