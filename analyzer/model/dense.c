/* The output is computed in tiles whose sums stay in registers, so that each weight that is loaded serves
 * several rows. The one source is inlined into a kernel for each instruction set.
 *
 * This file alone is built with contraction on, so that multiplies and adds fuse where the instruction set
 * can. The kernels therefore differ in their last bits. */
#include "analyzer/model/dense.h"

#include "analyzer/signal/vector.h"

/* Six rows of two vectors are twelve sums, which with their operands fill AVX2's sixteen registers. */
enum { TILE_ROWS = 6 };

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void store_sum(const wb_dense_job *job, size_t index, const wb_lanes *sum) {
    wb_lanes value = *sum;
    if (job->residual)
        value += WB_LANES_AT(job->residual + index);
    if (job->rectified)
        value = (wb_lanes)((wb_lane_masks)value & (value > 0));
    *(wb_lanes *)(job->output + index) = value;
}

ALWAYS_INLINE void multiply_tile(const wb_dense_job *job, size_t first_row, size_t column, size_t rows) {
    const wb_layer *layer = job->layer;
    const size_t columns = layer->columns;
    const size_t depth = layer->depth;
    const size_t row_step = job->row_step;
    const float *weights = layer->weights + column;
    const float *bias = weights + layer->taps * depth * columns;
    wb_lanes left_sums[TILE_ROWS];
    wb_lanes right_sums[TILE_ROWS];
    for (size_t row = 0; row < rows; row++) {
        left_sums[row] = WB_LANES_AT(bias);
        right_sums[row] = WB_LANES_AT(bias + WB_VECTOR_LANES);
    }
    for (size_t tap = 0; tap < layer->taps; tap++) {
        const float *input = job->input + first_row * row_step + tap * job->tap_step;
        for (size_t k = 0; k < depth; k++) {
            wb_lanes left_weights = WB_LANES_AT(weights);
            wb_lanes right_weights = WB_LANES_AT(weights + WB_VECTOR_LANES);
            weights += columns;
#pragma GCC unroll 6
            for (size_t row = 0; row < rows; row++) {
                float value = input[row * row_step + k];
                left_sums[row] += left_weights * value;
                right_sums[row] += right_weights * value;
            }
        }
    }
#pragma GCC unroll 6
    for (size_t row = 0; row < rows; row++) {
        size_t index = (first_row + row) * columns + column;
        store_sum(job, index, &left_sums[row]);
        store_sum(job, index + WB_VECTOR_LANES, &right_sums[row]);
    }
}

ALWAYS_INLINE void multiply(const wb_dense_job *job) {
    for (size_t column = 0; column < job->layer->columns; column += WB_DENSE_COLUMNS) {
        size_t row = 0;
        for (; row + TILE_ROWS <= job->rows; row += TILE_ROWS)
            multiply_tile(job, row, column, TILE_ROWS);
        for (; row < job->rows; row++)
            multiply_tile(job, row, column, 1);
    }
}

void wb_dense_portable(const wb_dense_job *job) {
    multiply(job);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) void wb_dense_avx2(const wb_dense_job *job) {
    multiply(job);
}
#endif

wb_dense_kernel *wb_dense_best(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return wb_dense_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return wb_dense_avx2;
#endif
#ifdef __wasm_simd128__
    return wb_dense_wasm;
#else
    return wb_dense_portable;
#endif
}
