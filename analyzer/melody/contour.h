/* The contour is the likeliest line of held pitches and rests through a track's salience. */
#ifndef WB_ANALYZER_MELODY_CONTOUR_H
#define WB_ANALYZER_MELODY_CONTOUR_H

#include "analyzer/melody/salience.h"
#include "base/numbers.h"

/* Frames in which one pitch leads. It takes in the band on each side of it, so that vibrato stays one note.
 */
typedef struct {
    size_t first, end;
    int pitch; /* an index into a wb_salience, never its first or its last */
} wb_held_pitch;

typedef WB_LIST(wb_held_pitch) wb_contour;

static inline uint16_t wb_salience_near(const wb_salience *salience, int pitch) {
    uint16_t beside = WB_MAX(salience->pitches[pitch - 1], salience->pitches[pitch + 1]);
    return WB_MAX(salience->pitches[pitch], beside);
}

/* Adds the held pitches in order, and leaves the rests out. */
void wb_trace_contour(const wb_salience *saliences, size_t count, wb_contour *contour);

#endif
