/* The register machine, which runs bindings, particle programs and the terrain's formula. */
#ifndef WB_VIEWER_FORMULA_MACHINE_H
#define WB_VIEWER_FORMULA_MACHINE_H

#include "viewer/formula/code.h"

/* A register holds this many items' numbers, so that choosing an instruction is paid for only once for them.
 */
enum { WB_MACHINE_LANES = 64 };

typedef struct {
    float lanes[WB_MACHINE_LANES];
} wb_register;

/* Zeroed, but for how it reads the music, it is ready. */
typedef struct {
    WB_LIST(wb_register) registers;
    /* `band` is from 0 to 1, and both numbers are finite. */
    float (*read_music)(void *context, wb_music_channel channel, float band, float distance);
    void *context;
} wb_machine;

void wb_machine_free(wb_machine *machine);

/* Runs the code on `count` items. Each of `inputs` and `outputs` is a column, with a number for each item,
 * and a column may be both. Every output is finite: what is not becomes 0. */
void wb_run_code(wb_machine *machine, const wb_code *code, const float *shared, const float *const *inputs,
                 float *const *outputs, size_t count);
/* Runs code that has no inputs, and gives its outputs in a row. */
void wb_evaluate_code(wb_machine *machine, const wb_code *code, const float *shared, float *outputs);

#endif
