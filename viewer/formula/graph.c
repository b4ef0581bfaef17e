#include "viewer/formula/graph.h"

#include <assert.h>

const wb_opcode_info wb_opcodes[WB_OPCODES] = {
    [WB_OP_CONSTANT] = {0, 0}, [WB_OP_SHARED] = {0, 0},      [WB_OP_INPUT] = {0, 1},
    [WB_OP_ADD] = {2, 1},      [WB_OP_SUBTRACT] = {2, 1},    [WB_OP_MULTIPLY] = {2, 1},
    [WB_OP_DIVIDE] = {2, 1},   [WB_OP_MIN] = {2, 1},         [WB_OP_MAX] = {2, 1},
    [WB_OP_LESS] = {2, 1},     [WB_OP_EQUAL] = {2, 1},       [WB_OP_SELECT] = {3, 1},
    [WB_OP_ABS] = {1, 1},      [WB_OP_FLOOR] = {1, 1},       [WB_OP_SQRT] = {1, 1},
    [WB_OP_SIN] = {1, 4},      [WB_OP_EXP] = {1, 10},        [WB_OP_LOG] = {1, 10},
    [WB_OP_POW] = {2, 20},     [WB_OP_ATAN] = {2, 20},       [WB_OP_HASH] = {3, 4},
    [WB_OP_NOISE] = {3, 20},   [WB_OP_FINE_NOISE] = {3, 20}, [WB_OP_MUSIC] = {2, 20},
    [WB_OP_PIXEL] = {1, 1},    [WB_OP_COVER] = {3, 20},
};

bool *wb_mark_needed(const wb_graph *graph, const int *results, size_t count, bool only_varying) {
    bool *is_needed = WB_NEW(bool, graph->count);
    for (size_t i = 0; i < count; i++) {
        assert(results[i] >= 0 && (size_t)results[i] < graph->count);
        is_needed[results[i]] = true;
    }
    for (size_t remaining = graph->count; remaining > 0; remaining--) {
        const wb_operation *operation = &graph->items[remaining - 1];
        if (!is_needed[remaining - 1] || (only_varying && !operation->varies))
            continue;
        for (int i = 0; i < wb_opcodes[operation->opcode].operand_count; i++)
            is_needed[operation->operands[i]] = true;
    }
    return is_needed;
}
