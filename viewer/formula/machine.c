#include "viewer/formula/machine.h"

#include <assert.h>
#include <float.h>
#include <string.h>

#include "base/numbers.h"
#include "viewer/formula/noise.h"

/* Logarithms and powers take what is below this as this. It is the same in shaders. */
#define LEAST_POSITIVE 1e-20F

/* The items that are being worked on. */
typedef struct {
    const float *shared;
    const float *const *inputs;
    size_t first;
    size_t count;
} batch;

static float finite_or_zero(float number) {
    return fabsf(number) <= FLT_MAX ? number : 0;
}

static float read_music(const wb_machine *machine, int channel, float band, float distance) {
    float kept_band = (float)wb_clamp(finite_or_zero(band), 0, 1);
    return machine->read_music(machine->context, (wb_music_channel)channel, kept_band,
                               finite_or_zero(distance));
}

/* Sets every lane of the target to an expression of the operands' lanes. */
#define EACH_LANE(expression) \
    for (size_t i = 0; i < count; i++) \
        target[i] = (expression); \
    break

static void execute(const wb_machine *machine, const wb_instruction *instruction, const batch *items,
                    float *restrict target, const float *a, const float *b, const float *c) {
    size_t count = items->count;
    switch (instruction->opcode) {
    case WB_OP_CONSTANT:
        EACH_LANE(instruction->number);
    case WB_OP_SHARED:
        EACH_LANE(items->shared[instruction->slot]);
    case WB_OP_INPUT:
        assert(items->inputs);
        memcpy(target, items->inputs[instruction->slot] + items->first, count * sizeof *target);
        break;
    case WB_OP_ADD:
        EACH_LANE(a[i] + b[i]);
    case WB_OP_SUBTRACT:
        EACH_LANE(a[i] - b[i]);
    case WB_OP_MULTIPLY:
        EACH_LANE(a[i] * b[i]);
    case WB_OP_DIVIDE:
        EACH_LANE(a[i] / b[i]);
    case WB_OP_MIN:
        EACH_LANE(WB_MIN(a[i], b[i]));
    case WB_OP_MAX:
        EACH_LANE(WB_MAX(a[i], b[i]));
    case WB_OP_LESS:
        EACH_LANE(a[i] < b[i] ? 1.0F : 0.0F);
    case WB_OP_EQUAL:
        EACH_LANE(a[i] == b[i] ? 1.0F : 0.0F);
    case WB_OP_SELECT:
        EACH_LANE(a[i] != 0 ? b[i] : c[i]);
    case WB_OP_ABS:
        EACH_LANE(fabsf(a[i]));
    case WB_OP_FLOOR:
        EACH_LANE(wb_lane_floor(a[i]));
    case WB_OP_SQRT:
        EACH_LANE(sqrtf(WB_MAX(a[i], 0.0F)));
    case WB_OP_SIN:
        EACH_LANE(wb_lane_sin(a[i]));
    case WB_OP_EXP:
        EACH_LANE(expf(a[i]));
    case WB_OP_LOG:
        EACH_LANE(logf(WB_MAX(a[i], LEAST_POSITIVE)));
    case WB_OP_POW:
        EACH_LANE(powf(WB_MAX(a[i], LEAST_POSITIVE), b[i]));
    case WB_OP_ATAN:
        EACH_LANE(atan2f(a[i], b[i]));
    case WB_OP_HASH:
        EACH_LANE(wb_lane_hash(a[i], b[i], c[i]));
    case WB_OP_NOISE:
    case WB_OP_FINE_NOISE:
        EACH_LANE(wb_lane_noise(a[i], b[i], c[i]));
    case WB_OP_MUSIC:
        EACH_LANE(read_music(machine, instruction->slot, a[i], b[i]));
    default:
        /* What is worked out before a picture is the same in every pixel of it. */
        assert(instruction->opcode == WB_OP_PIXEL);
        EACH_LANE(0);
    }
}

static void execute_all(wb_machine *machine, const wb_instructions *instructions, const batch *items) {
    wb_register *registers = machine->registers.items;
    WB_EACH (instruction, instructions) {
        const int *operands = instruction->operands;
        execute(machine, instruction, items, registers[instruction->target].lanes,
                registers[operands[0]].lanes, registers[operands[1]].lanes, registers[operands[2]].lanes);
    }
}

static void run_setup(wb_machine *machine, const wb_code *code, const float *shared) {
    WB_RESERVE(&machine->registers, (size_t)code->register_count);
    execute_all(machine, &code->setup, &(batch){.shared = shared, .count = 1});
}

void wb_run_code(wb_machine *machine, const wb_code *code, const float *shared, const float *const *inputs,
                 float *const *outputs, size_t count) {
    if (count == 0)
        return;
    run_setup(machine, code, shared);
    wb_register *registers = machine->registers.items;
    WB_EACH (number, &code->spread)
        for (size_t lane = 1; lane < WB_MIN(count, WB_MACHINE_LANES); lane++)
            registers[*number].lanes[lane] = registers[*number].lanes[0];

    for (size_t first = 0; first < count; first += WB_MACHINE_LANES) {
        batch items = {shared, inputs, first, WB_MIN(count - first, WB_MACHINE_LANES)};
        execute_all(machine, &code->body, &items);
        for (size_t output = 0; output < code->outputs.count; output++) {
            const float *lanes = registers[code->outputs.items[output]].lanes;
            float *column = outputs[output] + first;
            for (size_t lane = 0; lane < items.count; lane++)
                column[lane] = finite_or_zero(lanes[lane]);
        }
    }
}

void wb_evaluate_code(wb_machine *machine, const wb_code *code, const float *shared, float *outputs) {
    assert(code->body.count == 0);
    run_setup(machine, code, shared);
    for (size_t output = 0; output < code->outputs.count; output++)
        outputs[output] = finite_or_zero(machine->registers.items[code->outputs.items[output]].lanes[0]);
}

void wb_machine_free(wb_machine *machine) {
    WB_CLEAR(&machine->registers);
}
