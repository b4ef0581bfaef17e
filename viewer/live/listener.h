/* Listens to sound as it arrives, with no knowledge of what follows. It uses no device and no clock but the
 * count of its samples, so the same samples give the same history however they are cut up. */
#ifndef WB_VIEWER_LIVE_LISTENER_H
#define WB_VIEWER_LIVE_LISTENER_H

#include "viewer/live/gain.h"
#include "viewer/live/history.h"

typedef struct wb_listener wb_listener;

/* Returns NULL on failure. */
wb_listener *wb_listener_create(wb_error *error);
/* Accepts NULL. */
void wb_listener_destroy(wb_listener *listener);

/* Takes the next mono samples, at WB_SAMPLE_RATE. */
void wb_listener_hear(wb_listener *listener, const float *samples, size_t count);

/* These last as long as the listener, and are kept up to date. */
const wb_live_history *wb_listener_history(const wb_listener *listener);
const wb_gain *wb_listener_gain(const wb_listener *listener);

#endif
