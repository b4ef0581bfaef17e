/* The proof that two hands can play a chart, from the file alone: it keeps the limits of its difficulty. A
 * loop keeps them across its seam too. */
#ifndef WB_RULES_KEYS_PROOF_H
#define WB_RULES_KEYS_PROOF_H

#include "level/model.h"
#include "rules/fault.h"

typedef struct {
    wb_fault faults[WB_MOST_FAULTS]; /* the first that were found */
    size_t fault_count;              /* of all, so it can pass WB_MOST_FAULTS; 0 if it can be played */
} wb_chart_verdict;

void wb_judge_chart(const wb_level *level, wb_chart_verdict *verdict);

#endif
