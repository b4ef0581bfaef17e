/* The one kernel that every layer runs on: a matrix product whose rows may overlap, which is a convolution.
 */
#ifndef WB_ANALYZER_MODEL_DENSE_H
#define WB_ANALYZER_MODEL_DENSE_H

#include <stdbool.h>
#include <stddef.h>

enum { WB_DENSE_COLUMNS = 16 };

/* output[r][c] = bias[c] + sum over t, k of input[r * row_step + t * tap_step + k] * weights[t][k][c] */
typedef struct {
    const float *weights; /* followed by the biases */
    size_t taps, depth;
    size_t columns; /* a multiple of WB_DENSE_COLUMNS */
} wb_layer;

typedef struct {
    const wb_layer *layer;
    const float *input;
    size_t rows, row_step, tap_step;
    const float *added; /* shaped like the output, or NULL */
    bool rectified;     /* negative results become 0 */
    float *output;
} wb_dense_job;

/* A row's result does not depend on which other rows are computed with it. */
typedef void wb_dense_kernel(const wb_dense_job *job);

wb_dense_kernel wb_dense_portable;

/* The quickest kernel that this processor runs. */
wb_dense_kernel *wb_dense_best(void);

#endif
