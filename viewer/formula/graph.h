/* What formulas are compiled to: a graph of operations on single numbers. A vector is three of them, a loop
 * is unrolled, and a branch is a choice between two results, so the cost of everything is known at load.
 *
 * One graph holds a whole look. Each program for the machine, and each shader, is the part of it that some
 * results depend on. An operation comes after its operands, so the list is also an order to run them in. */
#ifndef WB_VIEWER_FORMULA_GRAPH_H
#define WB_VIEWER_FORMULA_GRAPH_H

#include <stdbool.h>

#include "base/memory.h"

typedef enum {
    WB_OP_CONSTANT,
    WB_OP_SHARED, /* reads a slot that is the same for the whole picture, such as a signal */
    WB_OP_INPUT,  /* reads a slot that each particle, point or pixel has for itself */
    WB_OP_ADD,
    WB_OP_SUBTRACT,
    WB_OP_MULTIPLY,
    WB_OP_DIVIDE,
    WB_OP_MIN,
    WB_OP_MAX,
    WB_OP_LESS,
    WB_OP_EQUAL,
    WB_OP_SELECT, /* the second operand if the first is not 0, and else the third */
    WB_OP_ABS,
    WB_OP_FLOOR,
    WB_OP_SQRT,
    WB_OP_SIN,
    WB_OP_EXP,
    WB_OP_LOG,
    WB_OP_POW,
    WB_OP_ATAN,
    WB_OP_HASH,
    WB_OP_NOISE,
    WB_OP_FINE_NOISE, /* the same, but a shader of low quality leaves it out */
    WB_OP_MUSIC,      /* reads a wb_music_channel at a band and a distance */
    WB_OP_PIXEL,      /* how much its operand changes from one pixel to the next */
    WB_OP_COVER,      /* reads a channel of the cover art */
    WB_OPCODES
} wb_opcode;

/* What can be read of the music along the track. */
typedef enum {
    WB_MUSIC_RELIEF,
    WB_MUSIC_SMOOTH_RELIEF,
    WB_MUSIC_BEAT,
    WB_MUSIC_BAR,
    WB_MUSIC_INTENSITY,
    WB_MUSIC_TINT,                       /* red, and then green and blue */
    WB_MUSIC_ACCENT = WB_MUSIC_TINT + 3, /* the same */
    WB_MUSIC_CHANNELS = WB_MUSIC_ACCENT + 3
} wb_music_channel;

typedef struct {
    int operand_count;
    int cost; /* in instructions of the budget, where an addition is 1 */
} wb_opcode_info;

extern const wb_opcode_info wb_opcodes[WB_OPCODES];

enum { WB_MOST_OPERATION_OPERANDS = 3 };

typedef struct {
    wb_opcode opcode;
    int operands[WB_MOST_OPERATION_OPERANDS];
    int slot;         /* or channel */
    float number;     /* of a constant */
    bool is_built_in; /* a constant of our own functions, which is the same in every look */
    bool varies;      /* from one particle, point or pixel to the next */
} wb_operation;

typedef WB_LIST(wb_operation) wb_graph;

/* Indices of operations. */
typedef WB_LIST(int) wb_results;

/* A flag for each operation: whether the results depend on it. With `only_varying`, what is behind an
 * operation that does not vary is left out. The caller frees them. */
bool *wb_mark_needed(const wb_graph *graph, const int *results, size_t count, bool only_varying);

#endif
