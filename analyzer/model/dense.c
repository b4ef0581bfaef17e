/* Built with contraction on, so that multiplies and adds fuse where the instruction set can. */
#include "analyzer/model/dense.h"

#include "analyzer/signal/vector.h"

/* Six rows of two vectors are twelve sums, which with their operands fill AVX2's sixteen registers. */
enum { TILE_ROWS = 6, LANES = 8 };

#define INLINE static inline __attribute__((always_inline))

INLINE void finish(const wb_dense_job *job, size_t at, const wb_lanes *sum) {
    typedef int32_t lane_masks __attribute__((vector_size(32)));
    wb_lanes value = *sum;
    if (job->added)
        value += WB_LANES_AT(job->added + at);
    if (job->rectified)
        value = (wb_lanes)((lane_masks)value & (value > 0));
    *(wb_lanes *)(job->output + at) = value;
}

INLINE void tile(const wb_dense_job *job, size_t row, size_t column, size_t rows) {
    const wb_layer *layer = job->layer;
    const size_t columns = layer->columns, row_step = job->row_step;
    const float *weights = layer->weights + column, *bias = weights + layer->taps * layer->depth * columns;
    wb_lanes left[TILE_ROWS], right[TILE_ROWS];
    for (size_t r = 0; r < rows; r++)
        left[r] = WB_LANES_AT(bias), right[r] = WB_LANES_AT(bias + LANES);
    for (size_t tap = 0; tap < layer->taps; tap++) {
        const float *input = job->input + row * row_step + tap * job->tap_step;
        for (const float *end = input + layer->depth; input < end; input++, weights += columns) {
            wb_lanes low = WB_LANES_AT(weights), high = WB_LANES_AT(weights + LANES);
#pragma GCC unroll 6
            for (size_t r = 0; r < rows; r++) {
                left[r] += low * input[r * row_step];
                right[r] += high * input[r * row_step];
            }
        }
    }
#pragma GCC unroll 6
    for (size_t r = 0; r < rows; r++) {
        finish(job, (row + r) * columns + column, &left[r]);
        finish(job, (row + r) * columns + column + LANES, &right[r]);
    }
}

INLINE void multiply(const wb_dense_job *job) {
    for (size_t column = 0; column < job->layer->columns; column += WB_DENSE_COLUMNS) {
        size_t row = 0;
        for (; row + TILE_ROWS <= job->rows; row += TILE_ROWS)
            tile(job, row, column, TILE_ROWS);
        for (; row < job->rows; row++)
            tile(job, row, column, 1);
    }
}

void wb_dense_portable(const wb_dense_job *job) {
    multiply(job);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void dense_avx2(const wb_dense_job *job) {
    multiply(job);
}
#endif

wb_dense_kernel *wb_dense_best(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return dense_avx2;
#endif
    return wb_dense_portable;
}
