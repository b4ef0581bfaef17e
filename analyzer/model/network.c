/* Runs the network. Data lies in rows, one for each frame, with the channels side by side. A convolution is
 * then a product with overlapping rows, and zeros that are stored around the data are its padding. */
#include "analyzer/model/network.h"

#include <assert.h>
#include <string.h>

#include "analyzer/signal/mel.h"
#include "analyzer/signal/vector.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/numbers.h"

/* The trainer centres and scales the two input channels by these. */
#define LEVEL_CENTRE 0.75F
#define FLUX_GAIN 4.0F

enum {
    WIDTH = WB_MODEL_WIDTH,
    PLANES = WB_MODEL_PLANES,
    INPUT_CHANNELS = 2,  /* a band's level and its flux */
    FLUX_LAG_FRAMES = 2, /* flux is the rise since this many frames before */

    /* The first convolution takes every other band, and a pooling halves the bands after each of the two. */
    FIRST_STRIDE_BANDS = 2,
    FIRST_BANDS = WB_MEL_BANDS / FIRST_STRIDE_BANDS,
    SECOND_BANDS = FIRST_BANDS / 2,
    GATHERED_BANDS = SECOND_BANDS / 2,

    /* Floats in a row. What a convolution reads has a band of zeros on each side. */
    INPUT_ROW = (WB_MEL_BANDS + 2) * INPUT_CHANNELS,
    SECOND_ROW = (SECOND_BANDS + 2) * PLANES,
    GATHERED_ROW = GATHERED_BANDS * PLANES,

    PLANES_REACH = 2, /* frames each way: one for each of the two convolutions */
    TILE_ROWS = 48,   /* worked at a time, so that they stay in the first cache */
    PIECE_ROWS = 960, /* of a whole track, that one thread takes at a time */
};

/* A layer with one tap. */
static void run_layer(const wb_network *network, const wb_layer *layer, const float *input, size_t rows,
                      float *output) {
    assert(layer->taps == 1);
    wb_dense_job job = {
        .layer = layer, .input = input, .rows = rows, .row_step = layer->depth, .output = output};
    network->kernel(&job);
}

/* Rows each way. */
static size_t block_reach(const wb_residual_block *block) {
    return block->wide.taps / 2 * block->dilation;
}

size_t wb_stack_reach(const wb_block_stack *stack) {
    size_t reach = 0;
    WB_EACH (block, stack)
        reach += block_reach(block);
    return reach;
}

/* The block's reach must be readable on both sides of `input`. */
static void run_block(const wb_network *network, const wb_residual_block *block, const float *input,
                      size_t rows, bool rectified, float *output) {
    float hidden[TILE_ROWS * WIDTH];
    for (size_t row = 0; row < rows; row += TILE_ROWS) {
        size_t count = WB_MIN((size_t)TILE_ROWS, rows - row);
        const float *tile = input + row * WIDTH;
        network->kernel(&(wb_dense_job){
            .layer = &block->wide,
            .input = tile - block_reach(block) * WIDTH,
            .rows = count,
            .row_step = WIDTH,
            .tap_step = block->dilation * WIDTH,
            .rectified = true,
            .output = hidden,
        });
        network->kernel(&(wb_dense_job){
            .layer = &block->mix,
            .input = hidden,
            .rows = count,
            .row_step = WIDTH,
            .residual = tile,
            .rectified = rectified,
            .output = output + row * WIDTH,
        });
    }
}

/* The larger of each pair of neighbouring groups of `width` values. The width is a multiple of PLANES, and
 * the innermost loop has that fixed length so that it vectorises with no remainder. */
WB_VECTORISED static void max_pool(const float *restrict input, size_t pairs, size_t width,
                                   float *restrict output) {
    for (size_t pair = 0; pair < pairs; pair++) {
        const float *first = input + 2 * pair * width;
        const float *second = first + width;
        float *larger = output + pair * width;
        for (size_t start = 0; start < width; start += PLANES)
            for (size_t i = start; i < start + PLANES; i++)
                larger[i] = WB_MAX(first[i], second[i]);
    }
}

/* The flux is SuperFlux's (Böck and Widmer 2013): a band's rise over the loudest of itself and its neighbours
 * a little earlier, so that vibrato makes none. */
WB_VECTORISED static void make_input_row(const float *restrict mel, float *restrict row) {
    float earlier[WB_MEL_BANDS + 2] = {0};
    memcpy(earlier + 1, mel - FLUX_LAG_FRAMES * WB_MEL_BANDS, WB_MEL_BANDS * sizeof *mel);
    for (size_t band = 0; band < WB_MEL_BANDS; band++) {
        float neighbours = WB_MAX(earlier[band], earlier[band + 2]);
        float rise = mel[band] - WB_MAX(neighbours, earlier[band + 1]);
        float *channels = row + (band + 1) * INPUT_CHANNELS;
        channels[0] = mel[band] - LEVEL_CENTRE;
        channels[1] = FLUX_GAIN * WB_MAX(rise, 0.0F);
    }
}

/* One frame of the first convolution, pooled, from the three input rows that start at `input`. */
static void run_first(const wb_network *network, const float *input, float *second_row) {
    float planes[FIRST_BANDS * PLANES];
    network->kernel(&(wb_dense_job){
        .layer = &network->first,
        .input = input,
        .rows = FIRST_BANDS,
        .row_step = FIRST_STRIDE_BANDS * INPUT_CHANNELS,
        .tap_step = INPUT_ROW,
        .rectified = true,
        .output = planes,
    });
    max_pool(planes, SECOND_BANDS, PLANES, second_row + PLANES);
}

/* The same for the second convolution. */
static void run_second(const wb_network *network, const float *input, float *gathered_row) {
    float planes[SECOND_BANDS * PLANES];
    network->kernel(&(wb_dense_job){
        .layer = &network->second,
        .input = input,
        .rows = SECOND_BANDS,
        .row_step = PLANES,
        .tap_step = SECOND_ROW,
        .rectified = true,
        .output = planes,
    });
    max_pool(planes, GATHERED_BANDS, PLANES, gathered_row);
}

/* The two convolutions over time and frequency, and the layer that gathers their bands into one row for each
 * frame. With the flux they reach 4 frames back and 2 ahead. */
static void run_planes(const wb_network *network, const float *mel, size_t frames, float *output) {
    size_t input_rows = frames + 2 * PLANES_REACH;
    float *input = WB_NEW(float, input_rows *INPUT_ROW);
    const float *first_mel = mel - PLANES_REACH * WB_MEL_BANDS;
    for (size_t row = 0; row < input_rows; row++)
        make_input_row(first_mel + row * WB_MEL_BANDS, input + row * INPUT_ROW);

    /* The second convolution reads a row on each side of the tile. */
    float *second_input = WB_NEW(float, (TILE_ROWS + 2) * SECOND_ROW);
    float gathered[TILE_ROWS * GATHERED_ROW];
    for (size_t start = 0; start < frames; start += TILE_ROWS) {
        size_t count = WB_MIN((size_t)TILE_ROWS, frames - start);
        for (size_t row = 0; row < count + 2; row++)
            run_first(network, input + (start + row) * INPUT_ROW, second_input + row * SECOND_ROW);
        for (size_t row = 0; row < count; row++)
            run_second(network, second_input + row * SECOND_ROW, gathered + row * GATHERED_ROW);
        run_layer(network, &network->gather, gathered, count, output + start * WIDTH);
    }
    wb_free(input);
    wb_free(second_input);
}

static float sigmoid(float logit) {
    return 1 / (1 + expf(-logit));
}

static void swap_buffers(float **a, float **b) {
    float *kept = *a;
    *a = *b;
    *b = kept;
}

/* The front starts with extra rows on both sides, and each block uses up its reach of them. */
void wb_network_front(const wb_network *network, const float *mel, size_t frames, wb_event_frame *events,
                      float *summaries) {
    size_t margin = wb_stack_reach(&network->front);
    assert(frames % 2 == 0);
    assert(margin + PLANES_REACH + FLUX_LAG_FRAMES <= WB_FRONT_REACH);

    size_t rows = frames + 2 * margin;
    size_t size = rows * WIDTH;
    float *state = WB_NEW(float, size);
    float *scratch = WB_NEW(float, size);
    run_planes(network, mel - margin * WB_MEL_BANDS, rows, state);
    for (size_t i = 0; i < network->front.count; i++) {
        const wb_residual_block *block = &network->front.items[i];
        size_t reach = block_reach(block);
        bool is_last = i + 1 == network->front.count;
        rows -= 2 * reach;
        run_block(network, block, state + reach * WIDTH, rows, is_last, scratch);
        swap_buffers(&state, &scratch);
    }

    run_layer(network, &network->events, state, frames, scratch);
    for (size_t frame = 0; frame < frames; frame++)
        for (size_t kind = 0; kind < WB_EVENT_KINDS; kind++)
            events[frame].chance[kind] = sigmoid(scratch[frame * WB_DENSE_COLUMNS + kind]);

    max_pool(state, frames / 2, WIDTH, scratch);
    run_layer(network, &network->slow, scratch, frames / 2, summaries);
    wb_free(state);
    wb_free(scratch);
}

/* One block of a stack, over a whole track. Zeros lie before and after both buffers. */
typedef struct {
    const wb_network *network;
    const wb_residual_block *block;
    bool is_last;
    size_t rows;
    float *input;
    float *output;
} stack_pass;

static void run_piece(void *context, size_t piece) {
    const stack_pass *pass = context;
    size_t start = piece * PIECE_ROWS;
    size_t rows = WB_MIN((size_t)PIECE_ROWS, pass->rows - start);
    run_block(pass->network, pass->block, pass->input + start * WIDTH, rows, pass->is_last,
              pass->output + start * WIDTH);
}

/* These stacks reach far, so each goes over the whole track one block at a time. Then comes the output layer.
 */
static void run_stack(const wb_network *network, const wb_block_stack *stack, const wb_layer *output_layer,
                      const float *input, size_t rows, int threads, float *output) {
    size_t margin = wb_stack_reach(stack) * WIDTH;
    size_t size = rows * WIDTH;
    float *memory = WB_NEW(float, 2 * size + 3 * margin);
    stack_pass pass = {
        .network = network,
        .rows = rows,
        .input = memory + margin,
        .output = memory + size + 2 * margin,
    };
    memcpy(pass.input, input, size * sizeof *input);
    size_t pieces = (rows + PIECE_ROWS - 1) / PIECE_ROWS;
    for (size_t i = 0; i < stack->count; i++) {
        pass.block = &stack->items[i];
        pass.is_last = i + 1 == stack->count;
        wb_host_parallel_for(pieces, threads, run_piece, &pass);
        swap_buffers(&pass.input, &pass.output);
    }
    run_layer(network, output_layer, pass.input, rows, output);
    wb_free(memory);
}

void wb_network_back(const wb_network *network, const float *summaries, size_t count, int threads,
                     wb_pulse_frame *pulse) {
    float *logits = WB_NEW(float, count *WB_DENSE_COLUMNS);
    run_stack(network, &network->back, &network->pulse, summaries, count, threads, logits);
    for (size_t row = 0; row < count; row++) {
        pulse[row].beat = sigmoid(logits[row * WB_DENSE_COLUMNS]);
        pulse[row].downbeat = sigmoid(logits[row * WB_DENSE_COLUMNS + 1]);
    }
    wb_free(logits);
}

void wb_network_counter(const wb_network *network, const float *inputs, size_t count, int threads,
                        float *outputs) {
    float *state = WB_NEW(float, count *WIDTH);
    run_layer(network, &network->counter_input, inputs, count, state);
    run_stack(network, &network->counter, &network->counter_output, state, count, threads, outputs);
    wb_free(state);
}
