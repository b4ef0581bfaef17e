/* dense.c's kernel for AVX-512, whose vectors each hold WB_DENSE_COLUMNS. It adds in the same order as the
 * AVX2 one, and so gives the same bits. */
#include "analyzer/model/dense.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Twenty-four sums and their operands fit the thirty-two registers. A tile of one vector's width has fewer
 * rows than that, since each row needs a register for its address too. */
enum { WIDE_VECTORS = 3, WIDE_ROWS = 8, NARROW_ROWS = 12 };

#define AVX512 __attribute__((target("avx512f")))
#define ALWAYS_INLINE static inline __attribute__((always_inline)) AVX512

ALWAYS_INLINE void store_sum(const wb_dense_job *job, size_t index, __m512 sum) {
    if (job->residual)
        sum = _mm512_add_ps(sum, _mm512_loadu_ps(job->residual + index));
    if (job->rectified)
        sum = _mm512_max_ps(sum, _mm512_setzero_ps());
    _mm512_storeu_ps(job->output + index, sum);
}

ALWAYS_INLINE void multiply_tile(const wb_dense_job *job, size_t first_row, size_t column, size_t rows,
                                 size_t vectors) {
    const wb_layer layer = *job->layer;
    const size_t row_step = job->row_step;
    const float *weights = layer.weights + column;
    const float *bias = weights + layer.taps * layer.depth * layer.columns;
    __m512 sums[NARROW_ROWS][WIDE_VECTORS];
#pragma GCC unroll 12
    for (size_t row = 0; row < rows; row++)
        for (size_t vector = 0; vector < vectors; vector++)
            sums[row][vector] = _mm512_loadu_ps(bias + vector * WB_DENSE_COLUMNS);
    for (size_t tap = 0; tap < layer.taps; tap++) {
        const float *input = job->input + first_row * row_step + tap * job->tap_step;
        for (size_t k = 0; k < layer.depth; k++) {
#pragma GCC unroll 12
            for (size_t row = 0; row < rows; row++) {
                __m512 value = _mm512_set1_ps(input[row * row_step + k]);
                for (size_t vector = 0; vector < vectors; vector++) {
                    __m512 own_weights = _mm512_loadu_ps(weights + vector * WB_DENSE_COLUMNS);
                    sums[row][vector] = _mm512_fmadd_ps(own_weights, value, sums[row][vector]);
                }
            }
            weights += layer.columns;
        }
    }
#pragma GCC unroll 12
    for (size_t row = 0; row < rows; row++)
        for (size_t vector = 0; vector < vectors; vector++)
            store_sum(job, (first_row + row) * layer.columns + column + vector * WB_DENSE_COLUMNS,
                      sums[row][vector]);
}

ALWAYS_INLINE void multiply_columns(const wb_dense_job *job, size_t column, size_t tile_rows,
                                    size_t vectors) {
    size_t row = 0;
    for (; row + tile_rows <= job->rows; row += tile_rows)
        multiply_tile(job, row, column, tile_rows, vectors);
    for (; row < job->rows; row++)
        multiply_tile(job, row, column, 1, vectors);
}

AVX512 void wb_dense_avx512(const wb_dense_job *job) {
    const size_t wide_columns = WIDE_VECTORS * WB_DENSE_COLUMNS;
    size_t column = 0;
    for (; column + wide_columns <= job->layer->columns; column += wide_columns)
        multiply_columns(job, column, WIDE_ROWS, WIDE_VECTORS);
    for (; column < job->layer->columns; column += WB_DENSE_COLUMNS)
        multiply_columns(job, column, NARROW_ROWS, 1);
}
#endif
