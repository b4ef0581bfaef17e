/* Registers are given out in one pass. Each result of the setup keeps its own, and one of the body is used
 * again after its last reader, which keeps a long program's registers in the processor's cache. */
#include "viewer/formula/code.h"

#include <limits.h>

typedef struct {
    int register_number;
    int last_reader; /* an operation, or INT_MAX for an output */
    bool is_spread;
} value_use;

static value_use *find_uses(const wb_graph *graph, const bool *is_needed, const int *results, size_t count) {
    value_use *uses = WB_NEW(value_use, graph->count);
    for (size_t index = 0; index < graph->count; index++) {
        const wb_operation *operation = &graph->items[index];
        if (!is_needed[index] || !operation->varies)
            continue;
        for (int i = 0; i < wb_opcodes[operation->opcode].operand_count; i++) {
            uses[operation->operands[i]].last_reader = (int)index;
            uses[operation->operands[i]].is_spread = true;
        }
    }
    for (size_t i = 0; i < count; i++)
        uses[results[i]] = (value_use){.last_reader = INT_MAX, .is_spread = true};
    return uses;
}

static void add_instruction(wb_code *code, const wb_graph *graph, int index, value_use *uses,
                            wb_results *free_registers) {
    const wb_operation *operation = &graph->items[index];
    wb_instruction instruction = {
        .opcode = operation->opcode, .slot = operation->slot, .number = operation->number};
    if (operation->varies && free_registers->count > 0) {
        instruction.target = *WB_LAST(free_registers);
        free_registers->count--;
    } else {
        instruction.target = code->register_count;
        code->register_count++;
    }
    uses[index].register_number = instruction.target;

    for (int i = 0; i < wb_opcodes[operation->opcode].operand_count; i++) {
        value_use *use = &uses[operation->operands[i]];
        instruction.operands[i] = use->register_number;
        if (graph->items[operation->operands[i]].varies && use->last_reader == index) {
            WB_PUSH(free_registers, use->register_number);
            use->last_reader = -1; /* it may be this instruction's next operand too */
        }
    }

    if (operation->varies) {
        WB_PUSH(&code->body, instruction);
        code->cost += wb_opcodes[operation->opcode].cost;
    } else {
        WB_PUSH(&code->setup, instruction);
        if (uses[index].is_spread)
            WB_PUSH(&code->spread, instruction.target);
    }
}

wb_code wb_assemble(const wb_graph *graph, const int *results, size_t count) {
    bool *is_needed = wb_mark_needed(graph, results, count, false);
    value_use *uses = find_uses(graph, is_needed, results, count);
    wb_results free_registers = {0};
    wb_code code = {.register_count = 1}; /* register 0 stands for the operands that an instruction lacks */
    for (size_t index = 0; index < graph->count; index++)
        if (is_needed[index])
            add_instruction(&code, graph, (int)index, uses, &free_registers);
    for (size_t i = 0; i < count; i++)
        WB_PUSH(&code.outputs, uses[results[i]].register_number);
    WB_CLEAR(&free_registers);
    wb_free(uses);
    wb_free(is_needed);
    return code;
}

void wb_code_free(wb_code *code) {
    WB_CLEAR(&code->setup);
    WB_CLEAR(&code->spread);
    WB_CLEAR(&code->body);
    WB_CLEAR(&code->outputs);
}

int wb_first_shared_slot(const wb_code *code) {
    WB_EACH (instruction, &code->setup)
        if (instruction->opcode == WB_OP_SHARED)
            return instruction->slot;
    return -1;
}
