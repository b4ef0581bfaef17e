/* The model's input: 96 mel bands from a 46 ms window. Training calls these same functions. */
#ifndef WB_ANALYZER_SIGNAL_MEL_H
#define WB_ANALYZER_SIGNAL_MEL_H

#include <stddef.h>

enum { WB_MEL_BANDS = 96, WB_MEL_WINDOW = 2048 };

/* One object serves one thread. */
typedef struct wb_mel wb_mel;

wb_mel *wb_mel_create(void);
void wb_mel_destroy(wb_mel *mel);

/* Writes the band powers of `frames` frames, the first centred on samples[0]. Half a window before
 * the first centre and after the last must be readable. */
void wb_mel_power(wb_mel *mel, const float *samples, size_t frames, float *power);

/* The mean square of the loudest 0.4 s among `count` samples. Features are taken relative to it, so
 * the gain of a file changes nothing. */
float wb_loudest_power(const float *samples, size_t count);

/* Turns band powers into the model's input in place: logarithmic down to 60 dB under `reference`. */
void wb_mel_compress(float *power, size_t count, float reference);

/* The centre of a band in Hz. */
double wb_mel_frequency(int band);

#endif
