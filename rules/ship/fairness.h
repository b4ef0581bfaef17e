/* The proof that a level is fair, from the file alone: the ship can fly the level's route, and on it
 * touches no threat and meets nearly every pickup. */
#ifndef WB_RULES_SHIP_FAIRNESS_H
#define WB_RULES_SHIP_FAIRNESS_H

#include "level/model.h"
#include "rules/fault.h"

typedef struct {
    wb_fault faults[WB_MOST_FAULTS]; /* the first that were found */
    size_t fault_count;              /* of all, so it can pass WB_MOST_FAULTS; 0 if the level is fair */
    size_t pickups;                  /* that cross the ship's line */
    size_t pickups_met;              /* by the route */
    size_t threats;
} wb_verdict;

void wb_judge_fairness(const wb_level *level, wb_verdict *verdict);

#endif
