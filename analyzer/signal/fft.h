/* Power spectra of Hann-windowed frames, and the bare Fourier transform that the host supplies for them. */
#ifndef WB_ANALYZER_SIGNAL_FFT_H
#define WB_ANALYZER_SIGNAL_FFT_H

#include <stddef.h>

/* One object serves one thread. */
typedef struct wb_fft wb_fft;

/* `size` is a power of two, and at least 32. */
wb_fft *wb_fft_create(size_t size);
void wb_fft_destroy(wb_fft *fft);

/* Transforms the `size` samples around `centre`. The size / 2 + 1 bins are scaled so that a sine of
 * amplitude 1 peaks at 1, and stay valid until the next call. */
const float *wb_fft_power(wb_fft *fft, const float *centre);

/* The host's part, as in base/host.h: the core calls these and the build links one host's. Warpbeat's own
 * programs have theirs in host/audio/fftw.c. Several threads may call them at once, each with its own plan.
 * A plan must give the same bits on every run. */
typedef struct wb_host_fft_plan wb_host_fft_plan;

enum { WB_FFT_ALIGNMENT = 64 }; /* bytes: a cache line, and the widest vector register */

/* Plans the unscaled forward transform of `size` complex values in `input` to as many in `output`. Each is a
 * real and then an imaginary part. Both buffers are the core's, are aligned to WB_FFT_ALIGNMENT, and outlive
 * the plan. Returns NULL when there is no memory. */
wb_host_fft_plan *wb_host_fft_create(size_t size, float *input, float *output);
/* May overwrite the input. */
void wb_host_fft_run(wb_host_fft_plan *plan);
void wb_host_fft_destroy(wb_host_fft_plan *plan);

#endif
