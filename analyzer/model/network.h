/* The listening model: three convolutional networks, as analyzer/training/network.py defines them.
 *
 * - The front turns mel frames into onset and drum activations, and a summary of each pair of frames. An
 *   activation is a chance, from 0 to 1.
 * - The back turns the summaries of a whole track into beat and downbeat activations.
 * - The counter turns descriptions of half beats into evidence of where each lies in its bar. */
#ifndef WB_ANALYZER_MODEL_NETWORK_H
#define WB_ANALYZER_MODEL_NETWORK_H

#include "analyzer/model/dense.h"
#include "base/error.h"
#include "base/hash.h"

enum {
    WB_MODEL_WIDTH = 48,               /* floats in a summary, and in each row between two blocks */
    WB_MODEL_PLANES = 16,              /* channels of the two convolutions over time and frequency */
    WB_FRONT_REACH = 16,               /* frames that the front needs on each side */
    WB_BACK_REACH = 400,               /* summaries that the back may hear on each side */
    WB_SEAM_REACH = 2 * WB_BACK_REACH, /* those that a loop needs from each end of the track */
    WB_MOST_BLOCKS = 12,
    WB_COUNTER_INPUTS = 97,
    WB_COUNTER_OUTPUTS = 32, /* with the padding that the kernel needs */
};

typedef enum { WB_EVENT_ONSET, WB_EVENT_KICK, WB_EVENT_SNARE, WB_EVENT_HAT, WB_EVENT_KINDS } wb_event_kind;

typedef struct {
    float chance[WB_EVENT_KINDS];
} wb_event_frame;

typedef struct {
    float beat;
    float downbeat;
} wb_pulse_frame;

/* output = input + mix(relu(wide(input))) */
typedef struct {
    wb_layer wide;   /* along time */
    wb_layer mix;    /* within one row */
    size_t dilation; /* rows from one of wide's taps to the next */
} wb_residual_block;

typedef struct {
    wb_residual_block items[WB_MOST_BLOCKS];
    size_t count;
} wb_block_stack;

/* The layers have the trainer's names, and are in the order that they run. */
typedef struct {
    wb_dense_kernel *kernel;
    wb_layer first;  /* over time and frequency */
    wb_layer second; /* over time and frequency */
    wb_layer gather; /* all of a frame's bands into one row */
    wb_block_stack front;
    wb_layer events; /* the front's activations */
    wb_layer slow;   /* the summaries */
    wb_block_stack back;
    wb_layer pulse; /* the back's activations */
    wb_layer counter_input;
    wb_block_stack counter;
    wb_layer counter_output;
} wb_network;

/* The rows that a stack hears on each side. */
size_t wb_stack_reach(const wb_block_stack *stack);

/* Points the network into a weights file, which must be aligned for floats and outlive it. */
bool wb_network_load(const void *bytes, size_t size, wb_network *network, wb_error *error);
/* The same for the weights that are built in. */
bool wb_network_built_in(wb_network *network, wb_error *error);
/* The SHA-256 of the built-in weights file. Each call hashes all of it. */
void wb_network_built_in_digest(char digest[WB_HASH_SIZE]);

/* `mel` holds an even number of `frames`, with WB_FRONT_REACH more before and after them. Writes
 * `frames` events and half as many summaries. */
void wb_network_front(const wb_network *network, const float *mel, size_t frames, wb_event_frame *events,
                      float *summaries);

/* Writes a pulse frame for each of the `count` summaries. The result is the same for any `threads`. */
void wb_network_back(const wb_network *network, const float *summaries, size_t count, int threads,
                     wb_pulse_frame *pulse);

/* Turns `count` rows of WB_COUNTER_INPUTS into as many of WB_COUNTER_OUTPUTS. */
void wb_network_counter(const wb_network *network, const float *inputs, size_t count, int threads,
                        float *outputs);

#endif
