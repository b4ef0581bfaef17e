/* dense.c's kernel for WebAssembly, whose vectors each hold four floats. It adds in the same order as the
 * portable one, and so gives the same bits. */
#include "analyzer/model/dense.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

/* Eight sums and their six operands fit the sixteen registers of x86. A browser loads every operand before it
 * multiplies, so a larger tile or an unrolled loop spills, and runs at half the speed. */
enum { LANES = 4, VECTORS = WB_DENSE_COLUMNS / LANES, TILE_ROWS = 2 };

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void store_sum(const wb_dense_job *job, size_t index, v128_t sum) {
    if (job->residual)
        sum = wasm_f32x4_add(sum, wasm_v128_load(job->residual + index));
    if (job->rectified)
        sum = wasm_f32x4_pmax(wasm_f32x4_splat(0), sum);
    wasm_v128_store(job->output + index, sum);
}

ALWAYS_INLINE void add_products(v128_t sums[VECTORS], const float *weights, const float *input) {
    v128_t value = wasm_v128_load32_splat(input);
#pragma unroll
    for (size_t vector = 0; vector < VECTORS; vector++)
        sums[vector] =
            wasm_f32x4_add(sums[vector], wasm_f32x4_mul(wasm_v128_load(weights + vector * LANES), value));
}

ALWAYS_INLINE void multiply_tile(const wb_dense_job *job, size_t first_row, size_t column, size_t rows) {
    const wb_layer layer = *job->layer;
    const size_t row_step = job->row_step;
    const float *weights = layer.weights + column;
    const float *bias = weights + layer.taps * layer.depth * layer.columns;
    v128_t sums[TILE_ROWS][VECTORS];
    for (size_t row = 0; row < rows; row++)
        for (size_t vector = 0; vector < VECTORS; vector++)
            sums[row][vector] = wasm_v128_load(bias + vector * LANES);
    for (size_t tap = 0; tap < layer.taps; tap++) {
        const float *input = job->input + first_row * row_step + tap * job->tap_step;
        const float *end = input + layer.depth;
#pragma nounroll
        for (; input < end; input++) {
            for (size_t row = 0; row < rows; row++)
                add_products(sums[row], weights, input + row * row_step);
            weights += layer.columns;
        }
    }
    for (size_t row = 0; row < rows; row++)
        for (size_t vector = 0; vector < VECTORS; vector++)
            store_sum(job, (first_row + row) * layer.columns + column + vector * LANES, sums[row][vector]);
}

void wb_dense_wasm(const wb_dense_job *job) {
    for (size_t column = 0; column < job->layer->columns; column += WB_DENSE_COLUMNS) {
        size_t row = 0;
        for (; row + TILE_ROWS <= job->rows; row += TILE_ROWS)
            multiply_tile(job, row, column, TILE_ROWS);
        for (; row < job->rows; row++)
            multiply_tile(job, row, column, 1);
    }
}
#endif
