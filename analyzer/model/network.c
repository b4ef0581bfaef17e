#include "analyzer/model/network.h"

#include <string.h>

#include "analyzer/signal/mel.h"
#include "analyzer/signal/vector.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/numbers.h"

#define LEVEL_CENTRE 0.75F
#define FLUX_GAIN 4.0F

enum {
    WIDTH = WB_MODEL_WIDTH,
    PLANES = 16,
    INPUT_ROW = (WB_MEL_BANDS + 2) * 2, /* level and flux of each band, with a zero band on each side */
    FIRST_BANDS = WB_MEL_BANDS / 2,
    SECOND_BANDS = FIRST_BANDS / 2,
    MIDDLE_ROW = (SECOND_BANDS + 2) * PLANES,
    GATHERED = SECOND_BANDS / 2 * PLANES,
    TILE = 48,        /* rows worked at a time, so that they stay in the first cache */
    BACK_PIECE = 960, /* rows that one thread takes */
    BACK_MARGIN = 128 /* zero rows around the sequence: the widest block's reach */
};

static void run(const wb_network *network, const wb_layer *layer, const float *input, size_t rows,
                float *output) {
    network->kernel(&(wb_dense_job){layer, input, rows, layer->depth, 0, NULL, false, output});
}

/* output = state + mix(relu(wide(state))), with the block's reach readable on both sides of `state`. */
static void run_block(const wb_network *network, const wb_block *block, const float *state, size_t rows,
                      bool rectified, float *output) {
    float hidden[TILE * WIDTH];
    size_t tap_step = block->dilation * WIDTH;
    for (size_t row = 0; row < rows; row += TILE) {
        size_t count = WB_MIN((size_t)TILE, rows - row);
        const float *input = state + row * WIDTH, *first_tap = input - block->wide.taps / 2 * tap_step;
        network->kernel(&(wb_dense_job){&block->wide, first_tap, count, WIDTH, tap_step, NULL, true, hidden});
        network->kernel(
            &(wb_dense_job){&block->mix, hidden, count, WIDTH, 0, input, rectified, output + row * WIDTH});
    }
}

/* The larger of each pair of neighbouring groups of `width` values. */
WB_VECTORISED static void pool(const float *restrict input, size_t pairs, size_t width,
                               float *restrict output) {
    for (size_t pair = 0; pair < pairs; pair++, input += 2 * width, output += width)
        for (size_t group = 0; group < width; group += PLANES)
            for (size_t i = group; i < group + PLANES; i++)
                output[i] = WB_MAX(input[i], input[width + i]);
}

WB_VECTORISED static void make_input(const float *restrict mel, float *restrict row) {
    float before[WB_MEL_BANDS + 2] = {0};
    memcpy(before + 1, mel - 2L * WB_MEL_BANDS, WB_MEL_BANDS * sizeof *mel);
    for (size_t band = 0; band < WB_MEL_BANDS; band++) {
        float sides = WB_MAX(before[band], before[band + 2]),
              rise = mel[band] - WB_MAX(sides, before[band + 1]);
        row[2 * band + 2] = mel[band] - LEVEL_CENTRE;
        row[2 * band + 3] = FLUX_GAIN * WB_MAX(rise, 0.0F);
    }
}

/* The two convolutions over time and frequency, for `frames` frames. They reach 4 back and 2 ahead. */
static void run_planes(const wb_network *network, const float *mel, size_t frames, float *state) {
    float *input = WB_NEW(float, (frames + 4) * INPUT_ROW), *middle = WB_NEW(float, (TILE + 2L) * MIDDLE_ROW);
    float wide[FIRST_BANDS * PLANES], gathered[TILE * GATHERED];
    for (size_t row = 0; row < frames + 4; row++)
        make_input(mel + ((ptrdiff_t)row - 2) * WB_MEL_BANDS, input + row * INPUT_ROW);
    for (size_t start = 0; start < frames; start += TILE) {
        size_t count = WB_MIN((size_t)TILE, frames - start);
        for (size_t row = 0; row < count + 2; row++) {
            const float *from = input + (start + row) * INPUT_ROW;
            network->kernel(
                &(wb_dense_job){&network->first, from, FIRST_BANDS, 4, INPUT_ROW, NULL, true, wide});
            pool(wide, SECOND_BANDS, PLANES, middle + row * MIDDLE_ROW + PLANES);
        }
        for (size_t row = 0; row < count; row++) {
            const float *from = middle + row * MIDDLE_ROW;
            network->kernel(
                &(wb_dense_job){&network->second, from, SECOND_BANDS, PLANES, MIDDLE_ROW, NULL, true, wide});
            pool(wide, SECOND_BANDS / 2, PLANES, gathered + row * GATHERED);
        }
        run(network, &network->gather, gathered, count, state + start * WIDTH);
    }
    wb_free(input);
    wb_free(middle);
}

static float sigmoid(float logit) {
    return 1 / (1 + expf(-logit));
}

void wb_network_front(const wb_network *network, const float *mel, size_t frames, wb_event_frame *events,
                      float *summaries) {
    size_t margin = 0;
    for (size_t i = 0; i < WB_FRONT_BLOCKS; i++)
        margin += network->front[i].dilation;
    size_t rows = frames + 2 * margin;
    float *state = WB_NEW(float, rows *WIDTH), *next = WB_NEW(float, rows *WIDTH);
    run_planes(network, mel - margin * WB_MEL_BANDS, rows, state);
    for (size_t i = 0; i < WB_FRONT_BLOCKS; i++) {
        const wb_block *block = &network->front[i];
        rows -= 2 * block->dilation;
        run_block(network, block, state + block->dilation * WIDTH, rows, i + 1 == WB_FRONT_BLOCKS, next);
        float *swapped = state;
        state = next, next = swapped;
    }
    run(network, &network->events, state, frames, next);
    for (size_t frame = 0; frame < frames; frame++)
        for (size_t kind = 0; kind < WB_EVENT_KINDS; kind++)
            events[frame].chance[kind] = sigmoid(next[frame * WB_DENSE_COLUMNS + kind]);
    pool(state, frames / 2, WIDTH, next);
    run(network, &network->slow, next, frames / 2, summaries);
    wb_free(state);
    wb_free(next);
}

typedef struct {
    const wb_network *network;
    size_t block, count;
    float *state, *next;
    wb_pulse_frame *pulse;
} back_pass;

static void run_back_piece(void *context, size_t piece) {
    const back_pass *pass = context;
    size_t start = piece * BACK_PIECE, rows = WB_MIN((size_t)BACK_PIECE, pass->count - start);
    bool last = pass->block + 1 == WB_BACK_BLOCKS;
    float *output = pass->next + (BACK_MARGIN + start) * WIDTH;
    run_block(pass->network, &pass->network->back[pass->block], pass->state + (BACK_MARGIN + start) * WIDTH,
              rows, last, output);
    if (!last)
        return;
    float logits[BACK_PIECE * WB_DENSE_COLUMNS];
    run(pass->network, &pass->network->pulse, output, rows, logits);
    for (size_t row = 0; row < rows; row++)
        pass->pulse[start + row] = (wb_pulse_frame){sigmoid(logits[row * WB_DENSE_COLUMNS]),
                                                    sigmoid(logits[row * WB_DENSE_COLUMNS + 1])};
}

/* The back reaches six seconds each way, so it goes over the whole track one block at a time. */
void wb_network_back(const wb_network *network, const float *summaries, size_t count, int threads,
                     wb_pulse_frame *pulse) {
    size_t size = (count + 2L * BACK_MARGIN) * WIDTH;
    back_pass pass = {network, 0, count, WB_NEW(float, size), WB_NEW(float, size), pulse};
    memcpy(pass.state + (size_t)BACK_MARGIN * WIDTH, summaries, count * WIDTH * sizeof *summaries);
    for (; pass.block < WB_BACK_BLOCKS; pass.block++) {
        wb_host_parallel_for((count + BACK_PIECE - 1) / BACK_PIECE, threads, run_back_piece, &pass);
        float *swapped = pass.state;
        pass.state = pass.next, pass.next = swapped;
    }
    wb_free(pass.state);
    wb_free(pass.next);
}
