/* A program for the register machine, and how one is taken from the graph. */
#ifndef WB_VIEWER_FORMULA_CODE_H
#define WB_VIEWER_FORMULA_CODE_H

#include "viewer/formula/graph.h"

/* The target and the operands are registers. The target is never one of the operands. */
typedef struct {
    wb_opcode opcode;
    int target;
    int operands[WB_MOST_OPERATION_OPERANDS];
    int slot;
    float number;
} wb_instruction;

typedef WB_LIST(wb_instruction) wb_instructions;

typedef struct {
    wb_instructions setup; /* works out, once in a run, all that is the same for every item */
    wb_results spread;     /* the setup's registers that the body or the outputs read */
    wb_instructions body;  /* is run for each item */
    wb_results outputs;    /* registers */
    int register_count;
    int cost; /* of the body, in instructions of the budget */
} wb_code;

/* The program whose outputs are these operations. */
wb_code wb_assemble(const wb_graph *graph, const int *results, size_t count);
void wb_code_free(wb_code *code);

/* The first shared slot that it reads, or -1. */
int wb_first_shared_slot(const wb_code *code);

#endif
