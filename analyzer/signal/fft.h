/* Power spectra of Hann-windowed frames. One object serves one thread. */
#ifndef WB_ANALYZER_SIGNAL_FFT_H
#define WB_ANALYZER_SIGNAL_FFT_H

#include <stddef.h>

typedef struct wb_fft wb_fft;

/* Returns NULL when memory runs out. */
wb_fft *wb_fft_create(size_t size);
void wb_fft_destroy(wb_fft *fft);

/* Transforms the `size` samples around `centre`. The size / 2 + 1 bins are scaled so that a sine of
 * amplitude 1 peaks at 1, and stay valid until the next call. */
const float *wb_fft_power(wb_fft *fft, const float *centre);

#endif
