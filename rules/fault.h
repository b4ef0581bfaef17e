/* What a game's proof finds wrong with a level. */
#ifndef WB_RULES_FAULT_H
#define WB_RULES_FAULT_H

enum { WB_MOST_FAULTS = 20 };

typedef struct wb_fault {
    double time;
    char message[240];
} wb_fault;

#endif
