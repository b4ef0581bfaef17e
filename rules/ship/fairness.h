/* The proof that a level is fair, from the file alone. */
#ifndef WB_RULES_SHIP_FAIRNESS_H
#define WB_RULES_SHIP_FAIRNESS_H

#include "level/model.h"

enum { WB_MOST_FAULTS = 20 };

typedef struct {
    struct wb_fault {
        double time;
        char message[240];
    } faults[WB_MOST_FAULTS];
    size_t fault_count; /* of all, of which the first are kept */
    size_t pickups, pickups_met, threats;
} wb_verdict;

void wb_judge_fairness(const wb_level *level, wb_verdict *verdict);

#endif
