/* A pitch's salience is how well a frame of the spectrum holds its harmonics. The pitches are the spectrum's
 * own bands, a little under a quarter tone apart. */
#ifndef WB_ANALYZER_MELODY_SALIENCE_H
#define WB_ANALYZER_MELODY_SALIENCE_H

#include "analyzer/spectrum.h"

enum {
    WB_LOWEST_PITCH_BAND = 52, /* 109 Hz, which is A2: under it lies the bass line */
    WB_PITCHES = 96,           /* up to 1.1 kHz, over C6. A higher tune is heard an octave down. */
};

typedef struct {
    uint16_t pitches[WB_PITCHES];
    uint16_t noise; /* about the most that a pitch would get if the frame held no tones */
} wb_salience;

/* Returns one for each frame of the spectrum. The caller frees them. */
wb_salience *wb_measure_salience(const wb_spectrum *spectrum, int ceiling);

#endif
