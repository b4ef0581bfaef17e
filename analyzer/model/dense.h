/* The one kernel that every layer runs on. It is a matrix product whose input rows may overlap, and that
 * makes it a convolution too:
 *
 *   output[r][c] = bias[c] + sum over t, k of input[r * row_step + t * tap_step + k] * weights[t][k][c] */
#ifndef WB_ANALYZER_MODEL_DENSE_H
#define WB_ANALYZER_MODEL_DENSE_H

#include <stdbool.h>
#include <stddef.h>

/* The kernel computes this many columns at a time: two vectors. */
enum { WB_DENSE_COLUMNS = 16 };

typedef struct {
    const float *weights; /* followed by the biases */
    size_t taps;          /* the range of t */
    size_t depth;         /* the range of k */
    size_t columns;       /* the range of c, a multiple of WB_DENSE_COLUMNS */
} wb_layer;

typedef struct {
    const wb_layer *layer;
    const float *input;
    size_t rows;
    size_t row_step;
    size_t tap_step;
    const float *residual; /* shaped like the output and added to it, or NULL */
    bool rectified;        /* negative results become 0 */
    float *output;
} wb_dense_job;

/* A row's result does not depend on which other rows are computed with it. */
typedef void wb_dense_kernel(const wb_dense_job *job);

wb_dense_kernel wb_dense_portable;
#ifdef __x86_64__
/* Only for processors that have these instructions. */
wb_dense_kernel wb_dense_avx2;
wb_dense_kernel wb_dense_avx512;
#endif
#ifdef __wasm_simd128__
wb_dense_kernel wb_dense_wasm;
#endif

/* The quickest kernel that this processor runs. */
wb_dense_kernel *wb_dense_best(void);

#endif
