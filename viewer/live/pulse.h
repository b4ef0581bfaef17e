/* Runs the listening model over the last seconds of a live input, to learn where its beats have been. */
#ifndef WB_VIEWER_LIVE_PULSE_H
#define WB_VIEWER_LIVE_PULSE_H

#include "analyzer/model/network.h"
#include "analyzer/signal/mel.h"
#include "analyzer/signal/rates.h"

/* Eight seconds, which is two bars at the slowest tempo. */
enum { WB_RECENT_PULSE_FRAMES = 8 * WB_SLOW_RATE };

typedef struct {
    wb_pulse_frame frames[WB_RECENT_PULSE_FRAMES]; /* at WB_SLOW_RATE, the newest last */
    size_t count;                                  /* fewer at the start */
    double age;                                    /* of the newest, in seconds */
} wb_recent_pulse;

typedef struct wb_pulse_finder wb_pulse_finder;

/* Returns NULL on failure. */
wb_pulse_finder *wb_pulse_finder_create(wb_error *error);
void wb_pulse_finder_destroy(wb_pulse_finder *finder);

/* Takes the next frame: the newest WB_MEL_WINDOW samples, and the level of the input's loud moments. Twice a
 * second it returns the pulse, which is valid until the next call, and otherwise NULL. */
const wb_recent_pulse *wb_pulse_finder_step(wb_pulse_finder *finder, const float *samples, double loud_db);

#endif
